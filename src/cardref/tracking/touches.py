"""What the hands did at a spot: who picked a card, who let it go, who slapped, and when."""

from cmath import phase
from dataclasses import dataclass, replace
from enum import StrEnum, auto
from functools import lru_cache, partial
from itertools import chain, groupby
from math import cos, exp

import numpy as np

from cardref.referee.table import Seat
from cardref.tracking import releases
from cardref.tracking.hands import BLINK, HandPose, HandTrack
from cardref.tracking.layout import Layout
from cardref.tracking.releases import PINCH_MM, Approach, Clues
from cardref.tracking.seating import Seating
from cardref.tracking.track import CardTrack, Shows
from cardref.tracking.tracker import OVERLAP_MM, CardTracker
from cardref.tracking.weights import WEIGHTS
from cardref.vision.types import Floats

FRAME_SECONDS = 1 / 15
PLAIN_FLIGHT_MM = 40
"""How far a card must be seen to come, for its heading to be plain."""
PICK_SECONDS, GRIP_ERROR_MM = 0.9, 35
HIDING_SECONDS = 0.6
"""For which a hand that has laid a card seldom keeps all of it hidden."""
THROW_SPEED = 900
"""In millimetres a second."""
NUDGE_MM = 8
"""By which a card that has landed may shift as its fingers leave it."""
ARRIVING_MM = 25
"""A hand has arrived when it is within this of its nearest."""
PLAIN_VISIT = 10
"""The odds of a visit that leave no doubt that a hand came."""
OFTEN_MISSED = 0.2
"""The share of frames without its hand, at which a card may well come with none seen."""
UNSEEN_HAND = 0.002
"""How likely it is that the hand which took a card was not seen, beside one that plainly was."""
DRAGGED_DEPTH = 0.5
"""The share of the way from the middle to a row, past which a pile is that player's."""
PALM_MM, SLAP_SECONDS = 50, 0.8
"""From a pile to a hand that lies on it, and for how long. Laying a card is quicker."""


class TouchKind(StrEnum):
    PICK = auto()
    RELEASE = auto()
    HOVER = auto()
    DRAG = auto()
    SLAP = auto()


@dataclass(frozen=True, eq=False)
class Touch:
    kind: TouchKind
    at: complex
    """The middle of the card or the pile, in the steady picture."""
    hand: HandTrack | None
    """The likeliest, if any was seen."""
    t: float
    error: float
    """Of that time, in seconds."""
    makers: dict[Seat, float]
    """For each player, how likely the hands are if that player made it. The likeliest has 1."""
    seen: float
    """How plainly any hand was seen to make it, from 0 to 1."""

    @property
    def seat(self) -> Seat:
        return max(self.makers, key=self.makers.__getitem__)

    @property
    def seat_probability(self) -> float:
        return 1 / sum(self.makers.values())


class Touches:
    """Reads the hands' tracks for one layout's players."""

    def __init__(self, tracker: CardTracker, layout: Layout, unseen_hand: float) -> None:
        """`unseen_hand` is the odds that one laid a card, where hands are seldom missed."""
        self._unseen_hand = unseen_hand
        self.hand_tracks, self._tracker, self._layout = tracker.hands, tracker, layout
        self.seating = Seating(layout)
        self.release = lru_cache(maxsize=128)(self._release)
        self.reachers = lru_cache(maxsize=128)(self._reachers)
        self.visitors = lru_cache(maxsize=128)(self._visitors)
        self.arrivals = lru_cache(maxsize=128)(self._arrivals)
        self.pick = lru_cache(maxsize=128)(self._pick)
        self._slaps: dict[CardTrack, list[Touch]] = {}

    def since(self, t: float) -> list[Touch]:
        """Every touch of the last few seconds whose hand was seen, in order."""
        later = (track for track in self._tracker.recent if track.first_seen > t)
        tracks = (track for track in later if not track.is_repeat)
        made = [*map(self._as_it_proved, tracks), *chain(*self._slaps.values())]
        plain = (touch for touch in made if touch.seen > 0.5 and touch.t > t - HIDING_SECONDS)
        return sorted(plain, key=lambda touch: touch.t)

    def at(self, track: CardTrack) -> Touch:
        """What brought a face, or what took away the card that lay on a back or the table."""
        return self.release(track) if track.shows is Shows.FACE else self.pick(track)

    def features(self, track: CardTrack) -> tuple[list[releases.Visit], Floats, Floats, Floats]:
        """The visits to a card's spot as it first came there, and the arguments of `odds`."""
        carry = self.hand_tracks.carry_of(track)
        track = carry.arrival if carry else track
        visits, approaches, owners = self._visits(track)
        clues = np.array([self._clues(track, seat) for seat in self._layout.seats])
        return visits, approaches, owners, clues

    def slap(self, pile: CardTrack, since: float) -> list[Touch]:
        """Each hand that has come to rest on a pile, with the first first."""
        found = []
        for hand in self.hand_tracks:
            poses = hand.during(since, self.hand_tracks.now)
            for is_on_it, group in groupby(poses, lambda pose: _palm_to(pile, pose) < PALM_MM):
                run = list(group)
                if is_on_it and run[-1].t - run[0].t >= SLAP_SECONDS:
                    t = run[0].t
                    makers = self._makers(self._owners(hand, t), UNSEEN_HAND)
                    found.append(Touch(TouchKind.SLAP, pile.at, hand, t, FRAME_SECONDS, makers, 1))
                    break
        self._slaps[pile] = sorted(found, key=lambda touch: touch.t)
        return self._slaps[pile]

    def reach(self, seat: Seat, spot: CardTrack, start: float, end: float) -> float:
        """How plainly a hand of one player was at a spot between two times, from 0 to 1."""
        plainest = 0.0
        for hand in self.hand_tracks:
            if poses := hand.during(start, end):
                pose = min(poses, key=lambda each: spot.reach_to(each.grip))
                is_theirs = self.seating.of(hand, pose.t)[seat]
                plainest = max(plainest, nearness(spot.reach_to(pose.grip)) * is_theirs)
        return plainest

    def takers(self, top: CardTrack, bare: CardTrack) -> dict[Seat, float]:
        """For each player, how likely the hands are if that player took a pile away.

        Both often reach at once, but a pile that is dragged shows its top card on its way.
        """
        later = (track for track in self._tracker.recent if track.first_seen > top.last_seen)
        places = [self._layout.position(track) for track in later if track.is_same_card(top)]
        towards = {place.seat for place in places if place.depth > DRAGGED_DEPTH}
        makers = self.pick(bare).makers
        return {seat: makers[seat] * (UNSEEN_HAND if towards - {seat} else 1) for seat in makers}

    def _as_it_proved(self, track: CardTrack) -> Touch:
        """A hand that brings a face may only hold it there, or may have pushed it from nearby."""
        touch = self.at(track)
        if touch.kind is not TouchKind.RELEASE:
            return touch
        if not track.let_go:
            return replace(touch, kind=TouchKind.HOVER)
        carry = self.hand_tracks.carry_of(track)
        has_slid = carry and carry.first.is_left and track.distance(carry.first) < OVERLAP_MM
        return replace(touch, kind=TouchKind.DRAG) if has_slid else touch

    def _release(self, track: CardTrack) -> Touch:
        visits, approaches, owners, clues = self.features(track)
        by_visit, by_seat = self._odds(approaches, owners, clues)
        makers = self._makers(by_seat, 0)
        seen = min(float(by_visit.sum()) / PLAIN_VISIT, 1)
        carry = self.hand_tracks.carry_of(track)
        track = carry.arrival if carry and _has_lain_at(carry.arrival, track) else track
        on_its_way = carry.last_away if carry and carry.last_away < track.first_seen else 0
        earliest = max(track.hidden_since, track.first_seen - HIDING_SECONDS, on_its_way, 0)
        if not visits or by_visit.max() < 1:
            t = (earliest + track.first_seen) / 2
            return Touch(TouchKind.RELEASE, track.at, None, t, track.first_seen - t, makers, seen)
        hand, nearest, _ = visits[by_visit.argmax()]
        flown = max(track.reach_to(nearest.grip) - PINCH_MM, 0) / THROW_SPEED
        latest = max(track.first_seen - FRAME_SECONDS / 2, earliest)
        t = max(min(_arrival(hand, nearest, track) + flown, latest), earliest)
        if latest - earliest < BLINK:  # the frames tell it better than the hand does
            t = max(t, (earliest + latest) / 2)
        error = min(FRAME_SECONDS / 2 + (latest - earliest) / 4, 2 * FRAME_SECONDS)
        return Touch(TouchKind.RELEASE, track.at, hand, t, error, makers, seen)

    def _reachers(self, track: CardTrack) -> dict[Seat, float]:
        """Like a release's makers, but only by the hands that came as the card showed."""
        return self._makers(self._odds_by_hands(track), 0)

    def _visitors(self, track: CardTrack) -> dict[Seat, float]:
        """How plainly each player's hand came as a card showed, whoever else's did too."""
        plainness = np.minimum(self._odds_by_hands(track) / PLAIN_VISIT, 1)
        return dict(zip(self._layout.seats, plainness.tolist(), strict=True))

    def _odds_by_hands(self, track: CardTrack) -> Floats:
        _, approaches, owners = self._visits(track)
        no_clues = np.zeros((len(self._layout.seats), len(Clues._fields)))
        return self._odds(approaches, owners, no_clues)[1]

    def _arrivals(self, track: CardTrack) -> dict[Seat, float]:
        """When each player's hand came to a card's spot, if it plainly did."""
        visits, approaches, owners = self._visits(track)
        by_visit = np.exp(approaches @ releases.fitted_weights().approach)
        found = {}
        for seat, odds in zip(self._layout.seats, (by_visit[:, None] * owners).T, strict=True):
            if odds.max(initial=0) > PLAIN_VISIT:
                hand, nearest, _ = visits[odds.argmax()]
                found[seat] = max(_arrival(hand, nearest, track), track.hidden_since)
        return found

    def _odds(self, approaches: Floats, owners: Floats, clues: Floats) -> tuple[Floats, Floats]:
        unseen = self._unseen_hand + (self.hand_tracks.missed / OFTEN_MISSED) ** 2
        return releases.odds(releases.fitted_weights(), approaches, owners, clues, unseen)

    def _visits(self, track: CardTrack) -> tuple[list[releases.Visit], Floats, Floats]:
        visits = releases.visits(self.hand_tracks, track)
        approaches = np.array([visit.approach for visit in visits])
        owners = np.array([self._owners(visit.hand, visit.nearest.t) for visit in visits])
        seats = len(self._layout.seats)
        return visits, approaches.reshape(-1, len(Approach._fields)), owners.reshape(-1, seats)

    def _pick(self, track: CardTrack) -> Touch:
        """It was made by a hand that was at the spot while that was hidden."""
        t = track.first_seen
        since = max(track.hidden_since - 2 * FRAME_SECONDS, t - 2 * PICK_SECONDS)

        def fit(pose: HandPose) -> float:
            return nearness(_palm_to(track, pose)) * exp(-abs(t - pose.t) / PICK_SECONDS)

        paths = {hand: hand.during(since, t + FRAME_SECONDS) for hand in self.hand_tracks}
        nearest = {hand: max(poses, key=fit) for hand, poses in paths.items() if poses}
        weights = {hand: fit(pose) for hand, pose in nearest.items()}
        by_hand = (weights[hand] * self._owners(hand, pose.t) for hand, pose in nearest.items())
        makers = self._makers(sum(by_hand, np.zeros(len(self._layout.seats))), UNSEEN_HAND)
        hand = max(weights, key=weights.__getitem__, default=None)
        picked = partial(Touch, TouchKind.PICK, track.at)
        if not hand or weights[hand] < UNSEEN_HAND:
            return picked(None, (since + t) / 2, (t - since) / 2, makers, 0)
        return picked(hand, nearest[hand].t, 2 * FRAME_SECONDS, makers, min(2 * weights[hand], 1))

    def _clues(self, track: CardTrack, seat: Seat) -> Clues:
        if not (carry := self.hand_tracks.carry_of(track)):
            return Clues(0, 0)
        # In the picture, since on the table a card in the air seems to lie far behind its place.
        layout, pixel = self._layout, np.array([track.x, track.y])
        step = layout.plane.to_picture(layout.plane.to_table(pixel) + layout.rows[seat] / 10)
        way, start = complex(*(step - pixel)), carry.first.at
        came = track.reach_to(start) * cos(phase((start - track.at) / way)) ** 3
        holder = carry.hand and self.seating.of(carry.hand, carry.first.first_seen)[seat]
        return Clues(holder or 0, float(np.clip(came / PLAIN_FLIGHT_MM, -1, 1)))

    def _owners(self, hand_track: HandTrack, t: float) -> Floats:
        return np.array([*self.seating.of(hand_track, t).values()])

    def _makers(self, by_seat: Floats, unseen: float) -> dict[Seat, float]:
        shares = ((by_seat + unseen) / (by_seat.max() + unseen)).tolist()
        likelihoods = (max(share**WEIGHTS.hand_evidence, WEIGHTS.wrong_hand) for share in shares)
        return dict(zip(self._layout.seats, likelihoods, strict=True))


def nearness(millimetres: float) -> float:
    """How likely a grip is to be seen so far from a card's middle, if it was at that card."""
    return exp(-((max(millimetres - PINCH_MM, 0) / GRIP_ERROR_MM) ** 2) / 2)


def _has_lain_at(earlier: CardTrack, track: CardTrack) -> bool:
    """Whether a card lay free at this spot until a moment ago, and so has only been nudged."""
    has_lasted = earlier.last_seen - earlier.first_seen > BLINK and earlier.let_go > 0
    is_unbroken = track.first_seen - earlier.last_seen <= BLINK
    return has_lasted and is_unbroken and track.reach_to(earlier.at) < NUDGE_MM


def _arrival(hand: HandTrack, nearest: HandPose, track: CardTrack) -> float:
    """When a hand's last run towards a card ended."""
    t, limit = nearest.t, max(track.reach_to(nearest.grip), PINCH_MM) + ARRIVING_MM
    for pose in reversed(hand.during(t - releases.BEFORE, t)):
        if track.reach_to(pose.grip) > limit:
            break
        t = pose.t
    return t + FRAME_SECONDS / 2


def _palm_to(track: CardTrack, pose: HandPose) -> float:
    """Millimetres from a card's middle to the line from a hand's grip to its wrist."""
    span = pose.wrist - pose.grip
    along = ((track.at - pose.grip) / (span or 1)).real
    return track.reach_to(pose.grip + span * min(max(along, 0), 0.8))
