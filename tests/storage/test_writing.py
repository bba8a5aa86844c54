"""What `live` writes a line at a time."""

from cardref.referee import Record, Seat, read_record
from cardref.referee.actions import CallSpit
from cardref.storage.keeping import RecordKeeper
from cardref.storage.trace import TraceFile
from cardref.umpire.match import Match
from tests.support.table import begun


def test_a_record_names_the_newer_format_once_a_line_needs_it(tmp_path):
    path, match = tmp_path / "game.txt", Match(Record("spit", {Seat.BOTTOM: "", Seat.TOP: ""}))
    keeper, heads = RecordKeeper(path), []
    for action in (CallSpit(1), CallSpit(2, probability=0.99), CallSpit(3)):
        match.apply(action)
        keeper.keep(match)
        heads.append(path.read_text().splitlines()[0])
    assert heads == ["cardref record 1", "cardref record 2", "cardref record 2"]
    assert read_record(path).actions == match.record.actions


def test_a_trace_that_cannot_be_written_is_said_once_and_the_game_goes_on(tmp_path, capsys):
    table, trace = begun(), TraceFile(tmp_path / "why.jsonl")
    table.session.trace = trace.add
    trace.path.unlink()
    trace.path.mkdir()
    table.move("b0", "c0", then=1)
    table.move("t1", "c1", then=3)
    assert len(table.said("play")) == 2
    assert capsys.readouterr().err.count("The trace has stopped") == 1
