"""What `live` writes a line at a time."""

from cardref.referee import Record, Seat, read_record
from cardref.referee.actions import CallSpit
from cardref.referee.scoresheet import Scoresheet
from cardref.storage.keeping import RecordKeeper
from cardref.storage.trace import TraceFile
from tests.support.table import begun


def test_a_record_that_grows_line_by_line_names_its_format_and_is_read_whole(tmp_path):
    path, sheet = tmp_path / "game.txt", Scoresheet(Record("spit", {Seat.BOTTOM: "", Seat.TOP: ""}))
    keeper = RecordKeeper(path)
    for action in (CallSpit(1), CallSpit(2, probability=0.99), CallSpit(3)):
        sheet.apply(action)
        keeper.keep(sheet)
        assert path.read_text().startswith("cardref record 3\n")
        assert read_record(path).actions == sheet.record.actions


def test_a_trace_that_cannot_be_written_is_said_once_and_the_game_goes_on(tmp_path, capsys):
    table, trace = begun(), TraceFile(tmp_path / "why.jsonl")
    table.session.trace = trace.add
    trace.path.unlink()
    trace.path.mkdir()
    table.move("b0", "c0", then=1)
    table.move("t1", "c1", then=3)
    assert len(table.said("play")) == 2
    assert capsys.readouterr().err.count("The trace has stopped") == 1
