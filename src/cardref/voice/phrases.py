"""Every phrase that a call can be made of, but for the players' names."""

from cardref.calibration.advice import Advice
from cardref.games import GAMES
from cardref.referee.cards import Rank
from cardref.referee.events import Cause, Rule
from cardref.referee.table import Role, Seat
from cardref.umpire.notices import Chore, Custom, Measure

FOUL, SPIT, COUNTDOWN = "Foul,", "Spit!", ("3,", "2,", "1,")
TAKE_IT_BACK, PLAY_ON, THANKS = "Take it back.", "Play on.", "Thank you. Play on."
NO_ACE, HAD_A_PLAY, TAKE_BACK_DISCARD = (
    "can't start a stack.", "you had a card to play.", "Take back your discard.",
)  # fmt: skip
FOULS = {
    Rule.MISSED_PLAY: "you have a card to play.",
    Rule.TAKE_BACK: "no taking back.",
    Rule.SIXTH_PILE: "that is one pile too many.",
    Rule.LAYOUT_STACK: "move a card only to a space.",
    Rule.EARLY_SPIT: "you flipped too soon.",
    Rule.EARLY_SLAP: "the round is not over.",
    Rule.TWO_HANDS: "one card at a time.",
    Rule.MISDEAL: "that is not the right deal.",
    Rule.SIDE_TO_SIDE: "not from one side stack to another.",
    Rule.SIDE_TO_PAYOFF: "nothing goes on a pay-off pile.",
    Rule.PAYOFF_TO_SIDE: "a pay-off card goes only to the centre.",
    Rule.FOURTH_CENTRE: "too many centre stacks.",
    Rule.FIFTH_SIDE: "too many side stacks.",
    Rule.OUT_OF_TURN: "it is not your turn.",
    Rule.OTHER_PLAYERS_PILE: "that is not your pile.",
    Rule.NO_DRAW: "you forgot to draw.",
    Rule.SIDE_ORDER: "discard only on an equal or higher card.",
    Rule.PLAYED_ON: "your wrong card must go back first.",
}
REMEDIES = {
    Rule.TAKE_BACK: "Play it again.",
    Rule.EARLY_SPIT: PLAY_ON,
    Rule.EARLY_SLAP: "Put the pile back.",
    Rule.TWO_HANDS: PLAY_ON,
    Rule.MISDEAL: "Deal again.",
    Rule.NO_DRAW: "Draw now.",
    Rule.PLAYED_ON: "Take both back.",
}
"""Where it is other than to take the card back."""
PENALTY, CARD, CARDS = "Penalty:", "card", "cards"
AFTER_THE_ROUND, FROM_THE_STOCK, FROM_THE_OPPONENT = (
    "after this round.", "from the stock, under your pay-off pile.", "from your opponent.",
)  # fmt: skip
FORFEITS = {
    Cause.TOO_MANY_FOULS: "has made too many fouls.",
    Cause.ILLEGAL_LAST_CARD: "ended with a wrong card.",
}
QUESTIONS = {
    Custom.STACK_EQUAL: "Do you allow stacking equal cards?",
    Custom.KINGS_WILD: "Do you play with kings wild?",
    Custom.FOUR_STACKS: "Do you allow four centre stacks?",
}
HOW_TO_ANSWER, IF_NOT = "Press Y or N.", "if not, take it back."
RED_ON_RED, BLACK_ON_BLACK = "red on red.", "black on black."
LOST_RACE = "just too late."
SMALLER, BIGGER, EITHER = (
    "was first, on the smaller pile.", "was first, on the bigger pile.", "was first.",
)  # fmt: skip
TOO_CLOSE = "Too close to tell. The round's winner chooses."
CHORES = {
    Chore.TURN_CARD: "turn your card over.",
    Chore.FILL_SPACE: "fill your space.",
    Chore.SHOW_PILE: "let me see your cards.",
    Chore.PUT_DOWN: "put your card down.",
    Chore.TAKE_BACK: "take your wrong card back first.",
    Chore.TAKE_BACK_LAST: "a wrong last card can't win. Take it back, or you lose.",
    Chore.WAIT_FOR_WINNER: "wait. The winner chooses first.",
}
GLARE = "There is glare on it."
UNREADABLE = {
    Role.CENTRE: "I can't read a centre card. Please straighten it.",
    Role.PAYOFF: "I can't read your pay-off card.",
    Role.SIDE: "I can't read one of your side stacks.",
    Role.ROW: "I can't read one of your cards.",
}
UNREADABLE_NTH = {
    number: f"I can't read the {nth} card from your left."
    for number, nth in enumerate(("first", "second", "third", "fourth", "fifth"), 1)
}

OPENINGS = {name: f"This is a game of {game.title}." for name, game in GAMES.items()}
WHEREABOUTS = {
    Seat.BOTTOM: "is nearest to me.",
    Seat.BOTTOM_LEFT: "is near me, on my left.",
    Seat.LEFT: "is on my left.",
    Seat.TOP_LEFT: "is across, on my left.",
    Seat.TOP: "is across from me.",
    Seat.TOP_RIGHT: "is across, on my right.",
    Seat.RIGHT: "is on my right.",
    Seat.BOTTOM_RIGHT: "is near me, on my right.",
}
BEST_OF, GAME_NUMBER, RESUMED = "Best of", "Game", "We carry on with your game."
YOUR_TURN, AND = "your turn.", "and"
WINS_ROUND, STALLED = "wins the round.", "No spit cards are left. The round is over."
WINS_GAME, WIN_GAME, DRAWN = "wins the game!", "win the game!", "The game is a draw."
WINS_MATCH, WIN_MATCH = "wins the match!", "win the match!"
SINGLE_PILE = "has no spit cards, and can win the game. Play on one centre pile."
NO_FOULS = "No fouls."
MEASURES = {
    Measure.CARDS: "Cards, by my count:",
    Measure.PENALTY_CARDS: "Penalty cards to take from your opponent:",
    Measure.ROUNDS: "Rounds won:",
    Measure.PAYOFF: "Pay-off cards left:",
    Measure.FOULS: "Fouls:",
    Measure.GAMES: "Games won:",
    Measure.POINTS: "Points:",
}
HUNDRED = "hundred"


def seat_name(seat: Seat) -> str:
    return f"{seat.capitalize()} player"


def rank_name(rank: Rank) -> str:
    return rank.name.lower()


def on(rank: Rank) -> str:
    """It is apart from the card before it: in one breath, "ten on" is heard as "turn on"."""
    return f"on {_with_article(rank)}."


def stands_for(rank: Rank) -> str:
    return f"That is {_with_article(rank)}."


def _with_article(rank: Rank) -> str:
    return f"{'an' if rank in {Rank.ACE, Rank.EIGHT} else 'a'} {rank_name(rank)}"


def fixed_phrases() -> list[str]:
    tables = FOULS, REMEDIES, FORFEITS, QUESTIONS, CHORES, UNREADABLE, UNREADABLE_NTH
    return [
        *(FOUL, SPIT, TAKE_IT_BACK, THANKS, NO_ACE, HAD_A_PLAY, TAKE_BACK_DISCARD, GLARE),
        *(PENALTY, CARD, CARDS, AFTER_THE_ROUND, FROM_THE_STOCK, FROM_THE_OPPONENT),
        *(RED_ON_RED, BLACK_ON_BLACK),
        *(HOW_TO_ANSWER, IF_NOT, LOST_RACE, SMALLER, BIGGER, EITHER, TOO_CLOSE),
        *(BEST_OF, GAME_NUMBER, RESUMED, YOUR_TURN, AND, WINS_ROUND, STALLED, SINGLE_PILE),
        *(WINS_GAME, WIN_GAME, DRAWN, WINS_MATCH, WIN_MATCH, NO_FOULS, HUNDRED),
        *(
            phrase
            for table in (*tables, OPENINGS, WHEREABOUTS, MEASURES)
            for phrase in table.values()
        ),
        *(advice.value for advice in Advice),
        *map(seat_name, Seat),
        *map(rank_name, Rank),
        *(rank_name(rank).capitalize() for rank in Rank),
        *(stands_for(rank) for rank in Rank if rank is not Rank.JOKER),
        *map(on, Rank),
        *map(str, range(100)),
    ]
