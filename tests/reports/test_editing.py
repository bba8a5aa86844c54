"""Each change to a saved game: what it does, when it is refused, and its undoing."""

from random import Random

import pytest

from cardref.errors import RefusalError
from cardref.referee import Card, Place, Role, Seat, read_record
from cardref.referee.cards import DECK
from cardref.referee.corrections import changes_in
from cardref.referee.events import Foul, Race
from cardref.reports import archive
from cardref.reports.figures import figures
from cardref.reports.page import report_html
from cardref.reports.story import Story
from tests.support.records import CAMERA_SPEED, CAMERA_SPIT, lines, played_out, said

ANN, BOB = Seat.BOTTOM, Seat.TOP
FIRST, SECOND = Place(Role.CENTRE, 1), Place(Role.CENTRE, 2)
SPIT = CAMERA_SPIT + lines(
    """3 Ann plays 6S from row1 to centre1; 3.4 Bob plays 6D from row1 to centre1;
    4.5 Bob moves 6D from centre1 to row1; 6 Ann plays 7H from row2 to centre1;
    7 Ann turns 3S on row2; 9 Bob plays 2H from row4 to centre2 (unsure);
    11 Bob moves 2H from centre2 to row4; 13 Bob plays TC from row2 to centre2"""
)
SPEED = CAMERA_SPEED + lines(
    """3 Ann plays 6S from hand to centre1; 5 Bob plays KD from hand to centre1 (probability=0.97);
    7 Bob moves KD from centre1 to hand; 9 Bob plays 7D from hand to centre1; 12 Ann is out"""
)


class Saved:
    def __init__(self, home, text):
        self.path = home / "games" / "game.txt"
        self.path.parent.mkdir(parents=True, exist_ok=True)
        self.path.write_text(text, "utf-8")

    @property
    def story(self):
        return Story.of(read_record(self.path))

    def at(self, t):
        return max(n for n, action in enumerate(self.story.record.actions) if action.t == t)

    def edit(self, name, *arguments, **more):
        with archive.editing(self.path) as editor:
            getattr(editor, name)(*arguments, **more)

    def said(self, *kinds):
        return said(self.path.read_text("utf-8"), *kinds)

    def plays(self):
        return [own.plays for own in figures(self.story).values()]


def test_a_card_is_renamed_from_its_deal_to_its_last_move(home):
    game = Saved(home, SPIT)
    game.edit("rename_card", game.at(0), Place(Role.ROW, 4, BOB), Card.parse("3H"))
    text = game.path.read_text("utf-8")
    assert (text.count(" 3H "), text.count(" 2H ")) == (3, 0)


def test_a_card_that_is_renamed_lifts_its_foul(home):
    game = Saved(home, SPEED)
    game.edit("rename_card", game.at(5), FIRST, Card.parse("5D"))
    assert game.said("foul") == []


def test_a_play_is_given_to_the_other_player_with_its_return(home):
    game = Saved(home, SPEED)
    game.edit("give_move", game.at(9), ANN)
    assert game.plays() == [2, 0]
    game.edit("give_move", game.at(5), ANN)
    assert game.said("foul", "put_back") == ["foul wrong_rank bottom KD 6S", "put_back bottom KD"]


def test_a_change_is_not_taken_back_from_under_one_that_replaced_its_move(home):
    game = Saved(home, SPEED)
    game.edit("give_move", game.at(9), ANN)
    game.edit("call_two_hands", game.at(9))
    with pytest.raises(RefusalError, match="A later change"):
        game.edit("take_back", 1)
    assert game.plays() == [2, 0]


def test_a_move_is_added_from_where_its_card_lies_or_from_hiding(home):
    game = Saved(home, SPIT)
    game.edit("add_move", game.at(13), ANN, Card.parse("8D"), FIRST, is_a_flip=False)
    game.edit("add_move", game.at(14), BOB, Card.parse("JC"), SECOND, is_a_flip=False)
    assert game.said("play", "turn")[-3:] == [
        "play bottom 8D 7H legal",
        "turn top JC",
        "play top JC TC legal",
    ]


def test_a_move_is_struck_with_its_return(home):
    game = Saved(home, SPEED)
    game.edit("strike", game.at(5))
    assert game.said("foul", "put_back") == []


def test_a_doubt_becomes_the_players_own_foul(home):
    game = Saved(home, SPIT)
    game.edit("call_foul", game.at(9))
    page = report_html([read_record(game.path)], "game", None, []).decode()
    assert game.said("foul") == ["foul wrong_rank top 2H 9S"]
    assert "the players&#39; own correction" in page
    assert "have been right" not in page


@pytest.mark.parametrize(
    ("name", "arguments", "rule"),
    [("call_two_hands", (), "two_hands"), ("call_missed_play", (BOB,), "missed_play")],
)
def test_a_foul_that_the_camera_missed_is_added(home, name, arguments, rule):
    game = Saved(home, SPIT)
    game.edit(name, game.at(6), *arguments)
    assert [foul.rule for foul in game.story.all(Foul)] == [rule]


def test_a_race_is_turned_round_and_the_table_goes_on_as_it_did(home):
    game = Saved(home, SPIT)
    table = game.story.moments[-1].piles
    game.edit("turn_race_round", game.at(3.4))
    assert [race.winner for race in game.story.all(Race)] == [BOB]
    assert (game.story.moments[-1].piles, game.plays(), game.said("foul")) == (table, [2, 1], [])
    assert (
        "The players say that Bob was first."
        in report_html([game.story.record], "", None, []).decode()
    )


def test_names_rules_and_the_result_are_changed(home):
    game = Saved(home, SPEED.replace("KD", "6D"))
    game.edit("rename_players", {ANN: "Zoë #1", BOB: "Ann"})
    game.edit("change_rule", "play-equal", True)
    game.edit("give_result", BOB)
    story = game.story
    assert (list(story.record.players.values()), story.all(Foul), story.outcome.seat) == (
        ["Zoë #1", "Ann"],
        [],
        BOB,
    )


@pytest.mark.parametrize(
    ("text", "name", "t", "arguments", "reason"),
    [
        (SPIT, "rename_card", 6, (FIRST, Card.parse("TD")), "would be in two places"),
        (SPIT, "rename_card", 6, (FIRST, Card.parse("7H")), "would change nothing"),
        (SPIT, "rename_card", 6, (Place(Role.CENTRE, 3), Card.parse("7S")), "No card lies there"),
        (SPIT, "give_move", 6, (BOB,), "7♥ was seen among Ann's cards"),
        (SPIT, "strike", 6, (), "would then not match what was seen at 0:07.0"),
        (SPIT, "strike", 0, (), "no move of a card"),
        (SPIT, "call_foul", 6, (), "breaks no such rule"),
        (SPIT, "call_missed_play", 3.4, (BOB,), "Bob had no play to miss"),
        (SPIT, "turn_race_round", 6, (), "lost no race"),
        (SPIT, "give_round", 6, (BOB,), "No round ended there"),
        (SPEED, "call_missed_play", 3, (BOB,), "means nothing|no meaning"),
    ],
)
def test_an_edit_that_makes_no_sense_is_refused_and_loses_nothing(
    home, text, name, t, arguments, reason
):
    game = Saved(home, text)
    with pytest.raises(RefusalError, match=reason):
        game.edit(name, game.at(t), *arguments)
    assert game.path.read_text("utf-8") == text


@pytest.mark.parametrize(
    ("text", "t", "card", "reason"),
    [
        (SPEED, 12, "8C", "Play had ended"),
        (SPEED, 9, "6S", "two places"),
        (SPIT, 2, "4C", "had no such card"),
    ],
)
def test_a_move_that_cannot_have_been_made_is_not_added(home, text, t, card, reason):
    game = Saved(home, text)
    with pytest.raises(RefusalError, match=reason):
        game.edit("add_move", game.at(t), ANN, Card.parse(card), FIRST, is_a_flip=False)
    assert game.path.read_text("utf-8") == text


def any_edit(chance, story):
    moment, seat = chance.randrange(len(story.moments)), chance.choice(story.game.seats)
    place, card = chance.choice([FIRST, *story.moments[moment].piles]), chance.choice(DECK)
    return chance.choice(
        [
            ("rename_card", moment, place, card),
            *((name, moment, seat) for name in ("give_move", "call_missed_play", "give_round")),
            *(
                (name, moment)
                for name in (
                    "strike",
                    "confirm",
                    "call_foul",
                    "call_two_hands",
                    "overrule",
                    "turn_race_round",
                )
            ),
            ("add_move", moment, seat, card, place),
            ("give_result", seat),
            (
                "change_rule",
                chance.choice(["wrap", "play-equal", "kings-wild"]),
                chance.random() < 0.5,
            ),
            (
                "rename_players",
                dict(
                    zip(story.game.seats, chance.sample(["Ann", "Bob", "Cy", ""], 2), strict=True)
                ),
            ),
        ]
    )


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("kind", ["spit", "speed", "spite-and-malice"])
def test_any_edits_are_refused_or_can_all_be_taken_back(home, kind, seed):
    record, chance = played_out(kind, seed), Random(seed)
    del record.actions[70:]
    game = Saved(home, str(record))
    before = game.story.record
    for _ in range(40):
        name, *arguments = any_edit(chance, game.story)
        text, more = (
            game.path.read_text("utf-8"),
            {"is_a_flip": False} if name == "add_move" else {},
        )
        try:
            game.edit(name, *arguments, **more)
        except RefusalError:
            assert game.path.read_text("utf-8") == text
    assert len(changes_in(game.story.record)) > 5
    while changes := changes_in(game.story.record):
        try:
            game.edit("take_back", chance.choice(changes).number)
        except RefusalError:  # a later change rests on it
            game.edit("take_back", changes[-1].number)
    assert game.story.record == before


TYPED = """game: spit
players: Ann, Bob
Ann deals 6S 7H 8D KC 2S
Bob deals 6D TC TD 2H 2C  # he dealt slowly
spit
Ann flips 5H to centre1; Bob flips 9S to centre2
# and then
Ann plays 6S, 7H to centre1
"""


@pytest.mark.parametrize(
    ("edit", "plays"),
    [
        (("rename_players", {ANN: "Bob", BOB: "Cy"}), ["6S", "7H"]),
        (("strike", 6), ["6S"]),
        (("rename_card", 5, FIRST, Card.parse("6C")), ["6C", "7H"]),
    ],
)
def test_a_typed_record_keeps_its_moves_its_comments_and_its_lack_of_times(home, edit, plays):
    game = Saved(home, TYPED)
    game.edit(*edit)
    text = game.path.read_text("utf-8")
    assert [words.split()[1:3] for words in game.said("play")] == [["bottom", e] for e in plays]
    assert (text.count("#"), len(game.said("flip")), game.story.record.timed) == (2, 2, False)


def test_the_lines_of_a_typed_record_keep_their_times_when_one_is_added_above(home):
    game = Saved(home, TYPED)
    times = [action.t for action in game.story.record.actions]
    game.edit("add_move", 4, BOB, Card.parse("TC"), SECOND, is_a_flip=False)
    assert [action.t for action in game.story.record.actions if not action.edits] == times
