"""What one track says, before any explanation of it."""

from functools import cache, cached_property, partial
from math import inf

import numpy as np

from cardref.referee.cards import Card, Rank, Suit
from cardref.referee.table import Place
from cardref.tracking.hands import HandTracks
from cardref.tracking.state import Pile, State
from cardref.tracking.tokens import ANY_CARD, CARDS, Token, probabilities
from cardref.tracking.track import AIMING_FRAMES, CardTrack, Shows
from cardref.tracking.weights import WEIGHTS, decay
from cardref.vision import quads
from cardref.vision.sighting import COURTS

STILL = 0.01
"""The error in the corners of a card that has not moved, in shares of the card."""
SCATTER_MM = 18.0
"""How far from a pile's middle its cards land."""
_ACE_OF_SPADES = Card(Rank.ACE, Suit.SPADES)
_ON_STRAYS = np.array([card.rank is Rank.JOKER or card == _ACE_OF_SPADES for card in CARDS], float)


class Evidence:
    """Remembers what it works out, since most states share their piles and cards."""

    def __init__(
        self, track: CardTrack, hands: HandTracks, *, is_flat: bool, blind_at: float
    ) -> None:
        """`blind_at` is when the table was last out of sight."""
        self.track, self.t = track, track.first_seen
        self.read = probabilities(track.reading) if track.reading else ANY_CARD
        self._is_flat, self._blind_at = is_flat, blind_at
        self.missed_hands = hands.missed
        self.carry_of = cache(hands.carry_of)
        self.nearest_approach = cache(hands.nearest_approach)
        self.likeness = cache(partial(Token.likeness, read=self.read))
        self.of = cache(partial(Token.seen_again, track=track, read=self.read))
        """A known card, as this track shows it."""
        self._distances: dict[Pile, float] = {}
        self._stillnesses: dict[CardTrack, float] = {}

    @cached_property
    def held(self) -> float:
        """How likely the track is if the card is in a hand, beside its lying on the pile."""
        track = self.track
        each_frame = WEIGHTS.frame_let_go if self._is_flat else WEIGHTS.frame_let_go_tilted
        against = track.let_go * each_frame + has_settled(track) * WEIGHTS.has_settled
        against += self.rests_under_a_finger * WEIGHTS.rests_under_a_finger
        with_no_hand = 0 if track.came_by_hand else WEIGHTS.held_with_no_hand_near
        unseen_hand = max(self.missed_hands * WEIGHTS.held_by_a_missed_hand, with_no_hand)
        floor = WEIGHTS.held_floor if track.is_left else max(unseen_hand, WEIGHTS.held_floor)
        return max(WEIGHTS.held * decay(against), floor)

    @property
    def held_out(self) -> float:
        """The same over a pile that it may be meant for, where a grip lingers with it."""
        return max(self.held, WEIGHTS.held_by_a_grip_nearby * self.track.seems_gripped)

    @property
    def rests_under_a_finger(self) -> bool:
        """Whether one card has lain flat and still for longer than any is held out."""
        has_lasted = self.track.frames >= 2 * AIMING_FRAMES
        return self._is_flat and has_lasted and not self.track.is_crowded

    @cached_property
    def buried(self) -> float:
        """The same if it lies under other cards, or is no card at all."""
        frames = min(self.track.on_top, 6 * self.track.on_top / self.track.frames)
        is_plain = self.track.is_plain and frames > 1
        against = frames * (WEIGHTS.plain_frame_on_top if is_plain else WEIGHTS.frame_on_top)
        against += WEIGHTS.read_plainly * is_plain
        against += WEIGHTS.stays_on_top * stays_on_top(self.track)
        return max(WEIGHTS.buried * decay(against), WEIGHTS.buried_floor)

    @property
    def has_lain(self) -> bool:
        """Whether the same card lay just here before, so that it has hardly come anew."""
        previous = self.track.previous
        return previous is not None and previous.is_left and previous.let_go > AIMING_FRAMES

    @cached_property
    def hidden(self) -> float:
        """How likely a bare spot is if a hand hides the cards, beside their being gone."""
        lasts = decay(self.track.frames / WEIGHTS.hiding_frames) + WEIGHTS.hidden_for_long
        briefly = decay((self.track.frames - 0.5) * WEIGHTS.frame_bare)
        return max(briefly, WEIGHTS.hidden_by_a_missed_hand * self.missed_hands * lasts)

    @cached_property
    def strayness(self) -> float:
        """How much likelier its face is on a stray, such as a joker or the box, than in play."""
        return 1 + WEIGHTS.stray_face * float(self.read.dot(_ON_STRAYS))

    @cached_property
    def new(self) -> Token:
        """The card, if it has not been seen before."""
        return Token(self.read, self.track)

    def rereading(self, card: Token) -> float:
        """The likeness of a card that is read again where it lies, and so repeats its errors."""
        likeness = self.likeness(card)
        was, now = CARDS[card.likeliest], CARDS[int(self.read.argmax())]
        if {was.rank, now.rank} <= COURTS and was.is_red == now.is_red:
            return max(likeness, WEIGHTS.court_read_as_another)
        return likeness * min(1, likeness / 2)

    def stillness(self, card: Token) -> float:
        """How likely these corners are if the card lay there already."""
        if not (earlier := card.track):
            return 1
        # An outline may flicker between a few poses, and each counts as evidence only once.
        is_flicker = self.track.is_repeat and self.track.distance(earlier) < SCATTER_MM
        if is_flicker and self.likeness(card) > 1:
            return WEIGHTS.unmoved
        if earlier not in self._stillnesses:
            shift = quads.distance(earlier.quad, self.track.quad) / STILL
            self._stillnesses[earlier] = WEIGHTS.moved + WEIGHTS.unmoved / (1 + shift**2) ** 1.5
        return self._stillnesses[earlier]

    def distance(self, pile: Pile) -> float:
        """In millimetres."""
        if self.track.shows is Shows.BARE and not self._is_flat:
            # The outline is that of a card which was held up, and is no measure of the table.
            return pile.track.distance(self.track)
        if pile not in self._distances:
            nearest = min(self.track.millimetres_to(*at) for at in pile.footprint)
            # A card that was last seen in a hand is a poor mark of the spot that it has left bare.
            was_held = pile.track.reading and not pile.track.let_go
            error = SCATTER_MM if was_held and self.track.shows is Shows.BARE else 0
            self._distances[pile] = max(nearest - error, 0)
        return self._distances[pile]

    def nearby(self, state: State) -> dict[Place, float]:
        """The piles that it may be a track at, each with its distance, and the nearest first."""
        found = [
            (distance, place)
            for place, pile in state.piles.items()
            if (distance := self.distance(pile)) < 7 * SCATTER_MM and not pile.is_gone
        ]
        return {place: distance for distance, place in sorted(found, key=lambda pair: pair[0])}

    def has_left(self, earlier: CardTrack | None) -> bool:
        """Whether what an earlier track showed can have gone by now."""
        margin = 0 if self.track.shows is Shows.FACE else 0.1
        return not earlier or earlier.last_seen < self.t + margin

    def gap(self, pile: Pile | None) -> float:
        """The seconds for which a pile was not seen before this track."""
        return max(self.t - pile.track.last_on_top, 0) if pile else inf

    def was_blind(self, since: float) -> bool:
        return since < self._blind_at <= self.t


def has_settled(track: CardTrack) -> bool:
    """Whether a card was let go or built on, or has lain under a hand for longer than any aim."""
    return track.let_go >= 0.5 or track.is_left or track.frames >= AIMING_FRAMES


def stays_on_top(track: CardTrack) -> bool:
    return track.on_top >= AIMING_FRAMES and track.on_top > 0.8 * track.frames


def unseen(seconds: float) -> float:
    """The probability of one more move in a gap."""
    share = 1 - decay((max(min(seconds, 10), 0) / WEIGHTS.unseen_seconds) ** 3)
    return min(WEIGHTS.unseen_move * share + WEIGHTS.unseen_floor, 1)
