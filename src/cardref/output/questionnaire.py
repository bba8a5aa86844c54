"""The house rules in a player's words: a question for each, and a name for each foul."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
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
    statement: str
    """The rule once it is answered, with a gap for the answer or for one of `_VERBS`."""
    answers: Mapping[Written, str] = field(default_factory=lambda: {False: "No", True: "Yes"})
    """The usual values of its setting, each in words."""
    answered: Answered = Answered.ONCE


def _numbers(numbers: Iterable[int]) -> dict[Written, str]:
    return {number: str(number) for number in numbers}


_VERBS = {
    True: {"may": "may", "must": "must", "are": "are"},
    False: {"may": "may not", "must": "need not", "are": "are not"},
}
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
        "How long is a match?",
        "A match is the {}.",
        {1: "One game", **{n: f"Best of {n}" for n in range(3, 16, 2)}},
    ),
    "must-put-back": Question(
        "Must a wrong card go back before you play on?", "A wrong card {must} go back first."
    ),
    "penalty-cards": Question(
        "How many cards does a foul cost?", "Penalty cards for a foul: {}.", _numbers(range(6))
    ),
    "foul-limit": Question(
        "How many fouls make you lose?",
        "Fouls that make you lose: {}.",
        {NONE: "No limit", **_numbers(range(1, 6))},
    ),
    "handicap": Question(
        "Does anybody start with fewer cards?",
        "Cards fewer at the start: {}.",
        _numbers(range(11)),
        Answered.FOR_EACH_PLAYER,
    ),
    "ignore": Question(
        "Which fouls do you let go?",
        "Never called: {}.",
        {rule.value: words for rule, words in FOULS.items()},
        Answered.WITH_SEVERAL,
    ),
    "layout": Question(
        "What does each player deal?",
        "Each player deals {}.",
        {"five-piles": "Five piles", "four-piles": "Four piles", "row-of-four": "A row of four"},
    ),
    "slap": Question(
        "Who chooses a pile after a round?",
        "After a round, {}.",
        {"winner": "The winner chooses", "both": "Both slap for a pile"},
    ),
    "wrap": Question(
        "May an ace go on a king, and a king on an ace?", "Aces and kings {may} go on each other."
    ),
    "stack-equal": Question(
        "May you stack equal cards in your own row?", "You {may} stack equal cards in your row."
    ),
    "play-equal": Question(
        "May you play a card on an equal one?", "You {may} play a card on an equal one."
    ),
    "alternate-colours": Question(
        "Must red go on black, and black on red?", "Colours {must} alternate."
    ),
    "two-hands": Question("May you play with both hands?", "You {may} play with both hands."),
    "extra-time": Question(
        "Does anybody get more seconds to spot a play?",
        "Extra seconds to spot a play: {}.",
        _numbers((0, 3, 5, 10, 20, 30)),
        Answered.FOR_EACH_PLAYER,
    ),
    "payoff": Question(
        "How many cards are in a pay-off pile?",
        "Cards in a pay-off pile: {}.",
        _numbers(range(1, 31)),
    ),
    "kings-wild": Question("Are kings wild?", "Kings {are} wild."),
    "jokers-wild": Question("Do you play with jokers, as wild cards?", "Jokers {are} wild."),
    "wild": Question(
        "Are any other cards wild?",
        "Wild cards: {}.",
        {rank_text(rank): rank.name.capitalize() for rank in Rank},
        Answered.WITH_SEVERAL,
    ),
    "must-play": Question(
        "Which cards must you play before you discard?",
        "Before a discard, you have to play {}.",
        {
            "always": "Every card that fits",
            "aces": "Your aces",
            "aces-and-twos": "Your aces and twos",
            "never": "Nothing",
        },
    ),
    "centre-stacks": Question(
        "How many centre stacks may there be?",
        "Centre stacks: {}.",
        {**_numbers(range(1, 7)), "any": "Any number"},
    ),
    "side-stacks": Question(
        "How many side stacks may each player have?", "Side stacks: {}.", _numbers(range(1, 7))
    ),
    "side-order": Question(
        "What may you discard on?",
        "A discard goes on {}.",
        {"any": "Any card", "descending": "An equal or higher card"},
    ),
    "hand-size": Question(
        "How many cards do you draw up to?", "Cards in a hand: {}.", _numbers(range(3, 9))
    ),
    "decks": Question(
        "How many decks do you shuffle together?",
        "Decks: {}.",
        {"one-each": "One each", **_numbers(range(1, 7))},
    ),
    "starts": Question(
        "Who starts?",
        "The first turn goes to {}.",
        {"anyone": "Anyone", "higher-payoff": "The highest pay-off card"},
    ),
    "scoring": Question(
        "What does the winner score?",
        "The winner scores {}.",
        {
            NONE: "No points",
            "cards": "The pay-off cards left",
            "cards-plus-five": "The pay-off cards left, and five",
        },
    ),
    "partners": Question("Do four of you play as partners?", "Opposite players {are} partners."),
}


def in_words(setting: Setting, players: Mapping[Seat, str]) -> str:
    """As one sentence."""
    question = QUESTIONS[setting.name]
    if isinstance(setting.value, bool):
        return question.statement.format_map(_VERBS[setting.value])
    items = str(setting.value).split(",")
    if question.answered is Answered.FOR_EACH_PLAYER:
        names = {seat.value: Script(players).name(seat) for seat in players}
        shares = (item.rpartition(":") for item in items)
        answers = [f"{names.get(who, who)} {number}" for who, _, number in shares]
    else:
        known = {str(value): words.lower() for value, words in question.answers.items()}
        answers = [known.get(item, item) for item in items]
    return question.statement.format("; ".join(answers))


def rules_in_force(record: Record) -> list[str]:
    """Those of its game that are not the standard ones."""
    changed = (each for each in record.rules.changed() if record.game in each.games)
    return [in_words(setting, record.players) for setting in changed]
