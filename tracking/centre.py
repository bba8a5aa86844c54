"""Explains each new card on a centre pile: where it came from, and what it landed on."""

from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise, permutations

from cardref.referee.cards import Card, Rank
from cardref.referee.observations import Move
from cardref.referee.table import Place
from cardref.tracking.origins import Origin, Origins
from cardref.tracking.pile import Look
from cardref.vision.sighting import Reading

Fits = Callable[[Card, Card], bool]

PATIENCE = 1.8
"""Seconds for which a doubtful card waits for the players' piles to come into view."""
IN_THE_AIR = 0.5
"""Seconds for which a card that left a pile may yet turn up elsewhere."""
LET_GO_FRAMES, SURE_FRAMES = 2, 3
MATCH, PLAIN_MATCH = 0.1, 0.45
LIKELY_RANK = 0.6
# For how long a pile may be hidden before one card, or several, could land on it unseen.
ONE_UNSEEN, MANY_UNSEEN = 1.3, 2.0
MOST_UNSEEN = 3


@dataclass(frozen=True)
class Arrival:
    look: Look
    hidden_since: float
    interrupted: bool
    """Frames were lost, or the camera moved, while the pile was hidden."""
    unturned: tuple[Place, ...]
    """Hidden piles from which a card could have been turned and played unseen."""

    @property
    def reading(self) -> Reading:
        assert self.look.reading, "only face-up cards arrive"
        return self.look.reading

    @property
    def hidden_for(self) -> float:
        return self.look.first_seen - self.hidden_since


@dataclass
class _Layer:
    """A card in the pile: as it was seen there, as it was seen before, or both."""

    look: Look | None
    origin: Origin | None = None

    @property
    def reading(self) -> Reading:
        here, before = self.look and self.look.reading, self.origin and self.origin.reading
        if here and before:
            return here.confirmed_by(before)
        either = here or before
        assert either, "a layer was seen somewhere"
        return either

    @property
    def card(self) -> Card:
        return self.reading.card(LIKELY_RANK)

    @property
    def sure(self) -> bool:
        if not self.look or not self.look.reading:
            return False
        agree = not self.origin or self.origin.reading.same_rank(self.look.reading) > 0.5
        seen_enough = self.look.plain_frames >= SURE_FRAMES or self.origin is not None
        return agree and seen_enough and self.reading.beyond_doubt


class CentrePile:
    def __init__(self, place: Place, origins: Origins, fits: Fits) -> None:
        self._place, self._origins, self._fits = place, origins, fits
        self._layers: deque[_Layer] = deque(maxlen=8)
        self.waiting: deque[Arrival] = deque()

    def begin_with(self, look: Look) -> None:
        self._layers.append(_Layer(look))

    def has_on_top(self, reading: Reading) -> bool:
        return bool(self._layers) and self._layers[-1].reading.same_card(reading) > PLAIN_MATCH

    def moves(self, now: float, spoken_for: list[Reading]) -> Iterator[Move]:
        """The moves that can be told by now. `spoken_for` are the cards waiting on any pile."""
        while (
            self.waiting and (moves := self._explain(self.waiting[0], now, spoken_for)) is not None
        ):
            self.waiting.popleft()
            yield from moves

    def _explain(
        self, arrival: Arrival, now: float, spoken_for: list[Reading]
    ) -> list[Move] | None:
        """None if it is too soon to say."""
        if self._layers and _is(arrival, self._layers[-1]):
            self._layers[-1].look = arrival.look
            return []
        origin = self._origins.best_for(arrival.reading, arrival.look.first_seen, MATCH)
        origin = origin or self._origins.glimpsed(arrival.reading, arrival.look.first_seen)
        if arrival.look.plain_frames < LET_GO_FRAMES:
            if len(self.waiting) == 1:
                return None
            if not origin or self._only_hovered(self.waiting[1]):
                return []
        plain_match = origin and origin.reading.same_card(arrival.reading) > PLAIN_MATCH
        if len(self._layers) > 1 and _is(arrival, self._layers[-2]) and not plain_match:
            return self._take_back(arrival, now)
        patient = now - arrival.look.first_seen < PATIENCE
        if origin and (origin.noticed_gone or plain_match):
            return self._play(arrival, origin, now, spoken_for)
        if patient and (origin or self._could_be_misread(arrival, now)):
            return None
        return [self._without_origin(arrival, origin, now)]

    def _only_hovered(self, following: Arrival) -> bool:
        """Whether the next card makes sense without the one that was never seen let go."""
        if not self._layers:
            return True
        top = self._layers[-1]
        return _is(following, top) or self._fits(following.reading.likeliest(), top.card)

    def _take_back(self, arrival: Arrival, now: float) -> list[Move]:
        taken = self._layers.pop()
        self._layers[-1].look = arrival.look
        if not taken.origin:
            return []
        home = taken.origin.place
        if not self._origins.lies_in_layout(taken.reading):
            self._origins.gone.append(Origin(home, taken.reading, arrival.hidden_since, now))
        return [Move(arrival.look.first_seen, taken.card, self._place, home)]

    def _play(
        self, arrival: Arrival, origin: Origin, now: float, spoken_for: list[Reading]
    ) -> list[Move] | None:
        layer = _Layer(arrival.look, origin)
        waited = now - arrival.look.first_seen
        others = [
            other
            for other in self._origins.gone
            if other is not origin
            and other.in_flight(arrival.hidden_since)
            and other.last_seen < arrival.look.first_seen
            and all(other.reading.same_card(reading) < PLAIN_MATCH for reading in spoken_for)
        ]
        between = self._bridge(layer.card, others)
        if between is None:
            return self._misfit(arrival, origin, others, waited)
        if between and waited < IN_THE_AIR:
            return None
        return self._land(arrival, [*_unseen(between), layer], sure=False)

    def _misfit(
        self, arrival: Arrival, origin: Origin, others: list[Origin], waited: float
    ) -> list[Move] | None:
        """A card that does not fit is sure only once every innocent explanation is ruled out."""
        layer = _Layer(arrival.look, origin)
        hidden = self._origins.hidden_since(arrival.look.first_seen)
        suspects = others + [other for other in hidden if other.place != origin.place]
        doubtful = self._bridge(layer.card, suspects) is not None
        let_go = arrival.look.plain_frames >= SURE_FRAMES or self._is_built_on(layer)
        beneath = next(self._runs(others))
        settled = origin.noticed_gone is not None and let_go and not doubtful and not beneath
        if not settled and waited < PATIENCE:
            return None
        sure = (
            not doubtful
            and let_go
            and layer.sure
            and self._nothing_came_between(arrival, layer.card)
        )
        return self._land(arrival, [*_unseen(beneath), layer], sure=sure)

    def _is_built_on(self, layer: _Layer) -> bool:
        return len(self.waiting) > 1 and self._fits(self.waiting[1].reading.likeliest(), layer.card)

    def _bridge(self, card: Card, candidates: list[Origin]) -> tuple[Origin, ...] | None:
        """The longest run of cards that leads legally from the top card to `card`, if any."""
        if not self._layers:
            return ()
        for run in self._runs(candidates):
            if self._fits(card, (run[-1] if run else self._layers[-1]).reading.likeliest()):
                return run
        return None

    def _runs(self, candidates: list[Origin]) -> Iterator[tuple[Origin, ...]]:
        """Every way to play some of these cards legally on the pile, longest first."""
        names = {origin: origin.reading.likeliest() for origin in candidates}
        top = self._layers[-1].reading.likeliest()
        for count in range(MOST_UNSEEN, -1, -1):
            for run in permutations(names, count):
                cards = pairwise([top, *(names[origin] for origin in run)])
                if all(self._fits(upper, lower) for lower, upper in cards):
                    yield run

    def _nothing_came_between(self, arrival: Arrival, card: Card) -> bool:
        top = self._layers[-1]
        one_would_do = any(
            self._fits(card, Card(rank)) and self._fits(Card(rank), top.card) for rank in Rank
        )
        longest = ONE_UNSEEN if one_would_do and arrival.unturned else MANY_UNSEEN
        watched = not arrival.interrupted and arrival.hidden_for < longest
        return watched and top.sure and not self._top_may_be_gone(card)

    def _top_may_be_gone(self, card: Card) -> bool:
        """Whether the top card may have been put back unseen, before this one was played."""
        *below, top = self._layers
        if self._origins.lies_in_layout(top.reading):
            return True
        was_illegal = bool(below and top.origin) and not self._fits(top.card, below[-1].card)
        return was_illegal and self._fits(card, below[-1].card)

    def _could_be_misread(self, arrival: Arrival, now: float) -> bool:
        """Whether waiting may yet show a player's card to be gone."""
        in_flight = any(origin.in_flight(now) for origin in self._origins.gone)
        return in_flight or bool(arrival.unturned or self._origins.hidden_since(now))

    def _without_origin(self, arrival: Arrival, likeliest: Origin | None, now: float) -> Move:
        """A spit card, a card turned and played unseen, or one that was misread where it lay."""
        layer = _Layer(arrival.look)
        fits = bool(self._layers) and self._fits(layer.card, self._layers[-1].card)
        source = None
        misread = [
            origin
            for origin in self._origins.gone
            if origin.in_flight(now)
            and origin.last_seen < arrival.look.first_seen
            and origin.reading.same_rank(arrival.reading) > 0.01
        ]
        if origin := (likeliest if fits else None) or next(iter(misread), None):
            layer.origin = origin
        elif fits and len({place.seat for place in arrival.unturned}) == 1:
            source = arrival.unturned[0]
        (move,) = self._land(arrival, [layer], sure=False, source=source)
        return move

    def _land(
        self, arrival: Arrival, layers: list[_Layer], *, sure: bool, source: Place | None = None
    ) -> list[Move]:
        """Lay the cards on the pile, at even steps through the time that it was hidden."""
        end = arrival.look.first_seen
        step = min(arrival.hidden_for, MANY_UNSEEN) / (len(layers) + 1)
        moves = []
        for steps_back, layer in zip(range(len(layers), 0, -1), layers, strict=True):
            t = end - step * (steps_back - 0.5)
            if layer.origin:
                self._origins.claim(layer.origin)
                source = layer.origin.place
            onto = self._layers[-1].card if self._layers else None
            moves.append(Move(t, layer.card, source, self._place, onto, sure))
            self._layers.append(layer)
        return moves


def _is(arrival: Arrival, layer: _Layer) -> bool:
    return arrival.reading.same_card(layer.reading) > 0.3


def _unseen(run: tuple[Origin, ...]) -> list[_Layer]:
    return [_Layer(None, origin) for origin in run]
