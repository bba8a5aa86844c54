"""The house rules in a player's words: a question for each, and a name for each foul."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import StrEnum, auto

from cardref.referee.cards import Rank, rank_text
from cardref.referee.events import Rule
from cardref.referee.forms import NONE, Written
from cardref.referee.record import Record
from cardref.referee.rules import Setting
from cardref.referee.table import Seat
from cardref.voice.script import Script


class Answered(StrEnum):
    ONCE = auto()
    WITH_SEVERAL = auto()
    FOR_EACH_PLAYER = auto()


@dataclass(frozen=True)
class Question:
    words: str
    answers: Mapping[Written, str]
    """The usual values of its setting, each in words."""
    answered: Answered = Answered.ONCE


def _numbers(numbers: Iterable[int]) -> dict[Written, str]:
    return {number: str(number) for number in numbers}


YES_OR_NO: Mapping[Written, str] = {False: "No", True: "Yes"}
FOULS = {
    Rule.WRONG_RANK: "A card that does not fit",
    Rule.MISSED_PLAY: "Missing a play",
    Rule.TAKE_BACK: "Taking a card back",
    Rule.SIXTH_PILE: "One pile too many in a row",
    Rule.LAYOUT_STACK: "Stacking cards in your row",
    Rule.EARLY_SPIT: "Flipping too soon",
    Rule.EARLY_SLAP: "Taking a pile too soon",
    Rule.TWO_HANDS: "Two cards at once",
    Rule.MISDEAL: "A wrong deal",
    Rule.SIDE_TO_SIDE: "From one side stack to another",
    Rule.SIDE_TO_PAYOFF: "From a side stack to a pay-off pile",
    Rule.PAYOFF_TO_SIDE: "From a pay-off pile to a side stack",
    Rule.FOURTH_CENTRE: "Too many centre stacks",
    Rule.FIFTH_SIDE: "Too many side stacks",
    Rule.OUT_OF_TURN: "Playing out of turn",
    Rule.OTHER_PLAYERS_PILE: "Using another player's pile",
    Rule.NO_DRAW: "Forgetting to draw",
    Rule.SIDE_ORDER: "Discarding on a lower card",
    Rule.PLAYED_ON: "Playing on before a wrong card goes back",
}
PRESETS = {
    "standard": "Standard",
    "gentle": "Gentle, for children",
    "quick": "Quick games",
    "playground": "Playground Spit",
    "kings-wild": "Kings wild",
    "four-stacks": "Four centre stacks",
    "tournament": "Tournament",
}
QUESTIONS = {
    "best-of": Question(
        "How long is a match?", {1: "One game", **{n: f"Best of {n}" for n in (3, 5, 7)}}
    ),
    "must-put-back": Question("Must a wrong card go back before you play on?", YES_OR_NO),
    "penalty-cards": Question("How many cards does a foul cost?", _numbers(range(6))),
    "foul-limit": Question(
        "How many fouls make you lose?", {NONE: "No limit", **_numbers(range(1, 6))}
    ),
    "handicap": Question(
        "Does anybody start with fewer cards?", _numbers(range(11)), Answered.FOR_EACH_PLAYER
    ),
    "ignore": Question(
        "Which fouls do you let go?",
        {rule.value: words for rule, words in FOULS.items()},
        Answered.WITH_SEVERAL,
    ),
    "layout": Question(
        "What does each player deal?",
        {
            "five-piles": "Five piles",
            "four-piles": "Four piles",
            "row-of-four": "A row of four cards",
        },
    ),
    "slap": Question(
        "Who chooses a pile after a round?", {"winner": "The winner", "both": "Both slap for one"}
    ),
    "wrap": Question("May an ace go on a king, and a king on an ace?", YES_OR_NO),
    "stack-equal": Question("May you stack equal cards in your own row?", YES_OR_NO),
    "play-equal": Question("May you play a card on an equal one?", YES_OR_NO),
    "alternate-colours": Question("Must red go on black, and black on red?", YES_OR_NO),
    "two-hands": Question("May you play with both hands?", YES_OR_NO),
    "extra-time": Question(
        "Does anybody get more seconds to spot a play?",
        _numbers((0, 3, 5, 10, 20, 30)),
        Answered.FOR_EACH_PLAYER,
    ),
    "payoff": Question("How many cards are in a pay-off pile?", _numbers(range(1, 31))),
    "kings-wild": Question("Are kings wild?", YES_OR_NO),
    "jokers-wild": Question("Do you play with jokers, as wild cards?", YES_OR_NO),
    "wild": Question(
        "Are any other cards wild?",
        {rank_text(rank): rank.name.capitalize() for rank in Rank},
        Answered.WITH_SEVERAL,
    ),
    "must-play": Question(
        "Which cards must you play before you discard?",
        {
            "always": "Any that fit",
            "aces": "Aces",
            "aces-and-twos": "Aces and twos",
            "never": "None",
        },
    ),
    "centre-stacks": Question(
        "How many centre stacks may there be?", {**_numbers(range(1, 7)), "any": "Any number"}
    ),
    "side-stacks": Question("How many side stacks may each player have?", _numbers(range(1, 7))),
    "side-order": Question(
        "What may you discard on?", {"any": "Any card", "descending": "An equal or higher card"}
    ),
    "hand-size": Question("How many cards do you draw up to?", _numbers(range(3, 9))),
    "decks": Question(
        "How many decks do you shuffle together?", {"one-each": "One each", **_numbers(range(1, 7))}
    ),
    "starts": Question(
        "Who starts?", {"anyone": "Anyone", "higher-payoff": "The highest pay-off card"}
    ),
    "scoring": Question(
        "What does the winner score?",
        {
            NONE: "No points",
            "cards": "The others' pay-off cards",
            "cards-plus-five": "Those cards, and five",
        },
    ),
    "partners": Question("Do four of you play as partners?", YES_OR_NO),
}


def in_words(setting: Setting, players: Mapping[Seat, str]) -> str:
    """Its question, with the answer."""
    question = QUESTIONS[setting.name]
    if question.answered is Answered.ONCE:
        return f"{question.words} {question.answers.get(setting.value, setting.value)}."
    items = str(setting.value).split(",")
    if question.answered is Answered.WITH_SEVERAL:
        answers = [question.answers.get(item, item.capitalize()) for item in items]
    else:
        names = {seat.value: Script(players).name(seat) for seat in players}
        shares = (item.rpartition(":") for item in items)
        answers = [f"{names.get(who, who)}, {number}" for who, _, number in shares]
    return f"{question.words} {'; '.join(answers)}."


def rules_in_force(record: Record) -> list[str]:
    """Those of its game that are not the standard ones."""
    changed = (each for each in record.rules.changed() if each.game in {None, record.game})
    return [in_words(setting, record.players) for setting in changed]
