"""What the referee says about itself and its view, and what to change."""

from enum import Enum

from cardref.calibration.look import Look
from cardref.referee.cards import Rank
from cardref.vision.sighting import Reading

MOST_JOKERS = 4


class Advice(Enum):
    TOO_DARK = "It is too dark for me to see cards. Turn on a light, or uncover the lens."
    NO_CARDS = "I can't see any cards. Point the camera at the table, and deal."
    TOO_SMALL = "The cards are too small for me to read. Bring the camera closer, or raise it."
    TILT_DOWN = "Tilt the lid down: I can't see the nearest cards."
    TILT_UP = "Tilt the lid up: I can't see the farthest cards."
    CUT_OFF = "Move the camera back: some cards are outside the picture."
    GLARE_LEFT = "There is glare on my left. Move the lamp, or the cards."
    GLARE_MIDDLE = "There is glare in the middle. Move the lamp, or the cards."
    GLARE_RIGHT = "There is glare on my right. Move the lamp, or the cards."
    NOT_SPIT = "I can't see a game. Deal two facing rows of piles, with room between them."
    NOT_SPITE = "I can't see a game. Deal a pay-off pile each, and put the stock in the middle."
    NOT_SPEED = "I can't see a game. Lay four piles in a line, and turn over the middle two."
    NOT_A_DEAL = "I can't see a new game. Deal, and turn up the first cards."
    FACE_DOWN = "Turn up the top card of every pile."
    UNKNOWN_DECK = "I can't read this deck. You can teach it to me, on my page."
    MIRRORED = "The picture is mirrored. I will allow for that."
    READY = "Ready."
    JOINED = "I have joined your game."
    SHOW_PAYOFF = "Which are the pay-off piles? Please lift the top card of each, and put it back."
    DEAD_HEAT = "Too close to tell who was out first. You decide."
    TURN_CENTRE = "A card is face down in the centre. Please turn it over."
    STRAIGHTEN = "A card has missed its pile. Please straighten it."
    LOST_SIGHT = "I can't see the table. Check that nothing is in front of the camera."
    LOST_TRACK = "I lost track, and carry on from the table as it is."
    CAMERA_GONE = "The camera has stopped. I will carry on when it is back."
    FROZEN = "The picture has frozen. I will carry on when it moves."
    STAND_BY = "I see no cards, and the picture never changes. It may be a stand-by picture."
    FEW_FRAMES = "The frame rate is too low for me to follow the game. I may miss plays."
    TOO_SLOW = "This computer can't keep up, so I may miss plays. Close other programs."
    SLOW_MOTION = "I take this stretch for slow motion, so a long wait is no foul."
    TIME_LAPSE = "This looks like a time-lapse. It is too fast for me to judge."
    BLURRED = "The picture is blurred, so I can't judge. Turn off background blur, or focus."
    GAP = "I missed some of the play, so my counts may be out. I carry on from the table as it is."
    BACK = "I can see again."
    LAY_SPADES = "Lay out the spades: ace to seven in a row, and eight to king beneath it."
    LAY_HEARTS = "Thank you. Clear those away, and lay out the hearts."
    LAY_DIAMONDS = "Thank you. Clear those away, and lay out the diamonds."
    LAY_CLUBS = "Thank you. Clear those away, and lay out the clubs."
    DECK_LEARNED = "I have learned this deck."
    UNFINISHED = "Your last game is not finished. Press R to carry on with it."
    OTHER_TABLE = "These are not the cards of that game, so this is a new one."
    RESULT_WITHDRAWN = "That result no longer stands. Play on."
    ALLOWED = "Then it is no foul, and costs nothing. I will remember that."
    NOT_ALLOWED = "Then it is a foul. I will remember that."
    DISK_FULL = "I can't save to the disk. I will keep trying."


def is_unknown_deck(tops: list[Look]) -> bool:
    return are_unreadable([top.reading for top in tops if top.reading and top.let_go])


def are_unreadable(faces: list[Reading]) -> bool:
    """Whether most have no name. A strange face can pass for a joker, but jokers are few."""
    ranks = [face.named.rank for face in faces]
    jokers = ranks.count(Rank.JOKER)
    unread = ranks.count(None) + jokers * (jokers > MOST_JOKERS)
    return len(ranks) >= 2 and 2 * unread > len(ranks)
