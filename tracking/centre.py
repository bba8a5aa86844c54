"""Explains each new card on a centre pile: where it came from, and what it landed on."""

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product, starmap
from math import inf

from cardref.referee.cards import DECK, Card, Rank
from cardref.referee.table import Place, Role
from cardref.tracking.arrivals import (
    LET_GO_FRAMES,
    MATCH,
    PATIENCE,
    PLAIN_MATCH,
    SURE_FRAMES,
    Arrival,
    Habits,
    Witness,
)
from cardref.tracking.layers import Layer, fewest_between, runs
from cardref.tracking.look import Look
from cardref.tracking.observations import Happening, Landing, Removal, Top
from cardref.tracking.origins import Origin, Origins
from cardref.vision.sighting import Reading

IN_THE_AIR = 0.5
"""Seconds for which a card that left a pile may yet turn up elsewhere."""
# For how long a pile may be hidden before one card, or several, could land on it unseen.
ONE_UNSEEN, MANY_UNSEEN = 1.3, 2.0
EACH_FROM_A_HAND = 0.28
LAY_FRAMES = 7
"""In plain view, after which a card was surely played and not just held there."""


class CentrePile:
    def __init__(self, place: Place, origins: Origins, witness: Witness, habits: Habits) -> None:
        self._place, self._origins, self._witness, self._habits = place, origins, witness, habits
        self._layers: deque[Layer] = deque(maxlen=8)
        self._removed: list[Layer] = []
        self.waiting: deque[Arrival] = deque()

    @property
    def is_sure(self) -> bool:
        """Of its top card."""
        return bool(self._layers) and self._layers[-1].sure

    def name_of(self, look: Look) -> Top:
        """A card that is hard to read here may have been plain where it came from."""
        is_known = self.is_sure and self._layers[-1].look is look
        return self._layers[-1].reading.named if is_known else look.top

    def begin_with(self, look: Look) -> None:
        self._layers.append(Layer(look))

    def has_on_top(self, reading: Reading) -> bool:
        return bool(self._layers) and self._layers[-1].reading.same_card(reading) > PLAIN_MATCH

    def happenings(self, now: float, spoken_for: list[Reading]) -> Iterator[Happening]:
        """What can be told by now. `spoken_for` are the cards waiting on any centre pile."""
        while (
            self.waiting and (told := self._explain(self.waiting[0], now, spoken_for)) is not None
        ):
            self.waiting.popleft()
            yield from told

    @property
    def _top(self) -> Card | None:
        return self._layers[-1].reading.likeliest() if self._layers else None

    def _fits(self, card: Card, onto: Card | None) -> bool:
        return bool(self._habits.fits(card, onto))

    def _fitting(self) -> frozenset[Rank | None]:
        cards = DECK if self.is_sure else ()
        return frozenset(card.rank for card in cards if self._fits(card, self._top))

    def _explain(
        self, arrival: Arrival, now: float, spoken_for: list[Reading]
    ) -> list[Happening] | None:
        """None if it is too soon to say."""
        layers, origins, t = self._layers, self._origins, arrival.look.first_seen
        if not arrival.look.reading:
            return self._emptied(arrival, now)
        if self._is_as_before(arrival):
            layers[-1].look = arrival.look
            return []
        origin = origins.best_for(arrival.reading, t, MATCH) or origins.glimpsed(arrival.reading, t)
        if arrival.look.plain_frames < LET_GO_FRAMES:
            if len(self.waiting) == 1:
                return None
            if not (origin or self._habits.has_hands) or self._only_hovered(self.waiting[1]):
                return []
        plain_match = origin and origin.reading.same_card(arrival.reading) > PLAIN_MATCH
        known = origin and (origin.noticed_gone or (plain_match and origins.one_deck))
        if self._uncovers(arrival) and not (known and plain_match):
            return self._take_back(arrival, now)
        patient = now - t < PATIENCE
        if known:
            return self._play(arrival, origin, now, spoken_for)
        if patient and (origin or self._could_be_misread(arrival, now)):
            return None
        if self._habits.has_hands:
            return self._play(arrival, None, now, spoken_for)
        return self._without_origin(arrival, origin, now)

    def _is_as_before(self, arrival: Arrival) -> bool:
        """Whether it is the top card again. A pile that has come back is restored."""
        pile = list(self._layers) or self._removed
        if not pile:
            return False
        top = pile[-1]
        was_vague = top.look is None or not top.look.plain_frames or not top.sure
        alike = was_vague and top.reading.same_rank(arrival.reading) > PLAIN_MATCH
        alike |= arrival.may_be_a_better_look
        if not (self._is_new(arrival) if alike else arrival.is_card(top.reading)):
            return False
        self._layers.extend(() if self._layers else pile)
        return True

    def _uncovers(self, arrival: Arrival) -> bool:
        if len(self._layers) < 2:
            return False
        return arrival.reading.same_card(self._layers[-2].reading) > PLAIN_MATCH

    def _is_new(self, arrival: Arrival) -> bool:
        """No such card has left a player's pile."""
        return not self._origins.best_for(arrival.reading, arrival.look.first_seen, PLAIN_MATCH)

    def _only_hovered(self, following: Arrival) -> bool:
        """Whether the next card makes sense without the one that was never seen let go."""
        if not self._layers or not following.look.reading:
            return True
        top = self._layers[-1]
        return following.is_card(top.reading) or self._fits(following.reading.likeliest(), top.card)

    def _emptied(self, arrival: Arrival, now: float) -> list[Happening] | None:
        if not self._layers:
            return []
        self._removed = []
        if len(self._layers) == 1 and (self._layers[0].origin or self._habits.has_hands):
            return self._take_back(arrival, now)
        # The card that finishes a stack may be swept away with it, in one reach.
        flying = self._origins.flying(now)
        swept = next(runs(self._habits, self._top, flying if self._habits.has_hands else []))
        last = self._land(arrival, _unseen(swept), sure=False)
        self._removed = list(self._layers)
        self._layers.clear()
        # A pile also seems gone under a card that does not stand out from the table.
        sure = not (arrival.interrupted or arrival.muddled or flying)
        return [*last, Removal(arrival.landed_at, self._place, arrival.by, sure)]

    def _take_back(self, arrival: Arrival, now: float) -> list[Happening] | None:
        taken = self._layers[-1]
        home = self._origins.lying(taken.reading)
        had_lain = taken.sure and taken.look is not None and taken.look.plain_frames >= LAY_FRAMES
        is_home = home is not None and home.plain_frames >= LET_GO_FRAMES
        may_be_foul = (
            had_lain and len(self._layers) > 1 and self._fits(taken.card, self._layers[-2].card)
        )
        patient = now - arrival.look.first_seen < PATIENCE and len(self.waiting) == 1
        if may_be_foul and taken.origin and not is_home and patient:
            return None
        self._layers.pop()
        if self._layers:
            self._layers[-1].look = arrival.look
        if taken.origin:
            self._origins.add(Origin(taken.origin.place, taken.reading, arrival.hidden_since, now))
        elif not self._habits.has_hands:
            return []
        target = taken.origin.place if taken.origin else Place(Role.HAND)
        sure = had_lain and is_home and not arrival.interrupted
        odds = taken.reading.rank_odds
        return [
            Landing(
                arrival.landed_at, taken.card, self._place, target, None, sure, arrival.by, odds
            )
        ]

    def _play(
        self, arrival: Arrival, origin: Origin | None, now: float, spoken_for: list[Reading]
    ) -> list[Happening] | None:
        layer, t = Layer(arrival.look, origin, self._fitting()), arrival.look.first_seen
        others = [
            other
            for other in self._origins.flying(arrival.hidden_since)
            if other is not origin
            and other.last_seen < t
            and all(other.reading.same_card(reading) < PLAIN_MATCH for reading in spoken_for)
        ]
        seen = True
        if self._habits.has_hands:  # a turn-based game can wait for a good look
            seen = arrival.look.plain_frames >= SURE_FRAMES
            seen &= bool(self._layers) or self._witness(self._place, t)
            if not seen and now - t < PATIENCE and len(self.waiting) == 1:
                return None
        between = self._bridge(layer.card, others)
        if between is None:
            return self._misfit(arrival, layer, others, now - t, seen=seen)
        if between and now - t < IN_THE_AIR:
            return None
        sure = seen and self._is_another(layer) and not between and not arrival.interrupted
        return self._land(arrival, [*_unseen(between), layer], sure=sure)

    def _misfit(
        self, arrival: Arrival, layer: Layer, others: list[Origin], waited: float, *, seen: bool
    ) -> list[Happening] | None:
        """A card that does not fit is sure only once every innocent explanation is ruled out."""
        origin, hidden = layer.origin, self._origins.hidden_since(arrival.look.first_seen)
        suspects = others + [other for other in hidden if not origin or other.place != origin.place]
        doubtful = self._bridge(layer.card, suspects) is not None
        let_go = arrival.look.plain_frames >= SURE_FRAMES or self._is_built_on(layer)
        beneath = next(runs(self._habits, self._top, others))
        has_left = not origin or origin.noticed_gone is not None
        is_read = layer.candidates or arrival.look.topmost_frames >= SURE_FRAMES
        is_plain = has_left and let_go and not doubtful and not beneath
        if waited < PATIENCE and not (is_plain and (is_read or len(self.waiting) > 1)):
            return None
        tops: Sequence[Card | None] = self._layers[-1].candidates if self._layers else [None]
        pairs = list(product(layer.candidates, tops))
        sure = seen and let_go and not doubtful and (len(pairs) == 1 or not suspects)
        # On a wild card only the game knows what fits, and it is told just one name.
        fits = list(starmap(self._habits.fits, pairs))
        sure = sure and (fits == [None] or set(fits) == {False})
        sure = sure and not self._may_be_the_top_again(arrival, layer)
        sure = sure and all(self._nothing_came_between(arrival, origin, *pair) for pair in pairs)
        return self._land(arrival, [*_unseen(beneath), layer], sure=sure)

    def _may_be_the_top_again(self, arrival: Arrival, layer: Layer) -> bool:
        """Read as another suit: no arm brought it, or it left before the top card showed."""
        top = self._layers[-1] if self._layers else None
        if not top or top.card.rank is not layer.card.rank:
            return False
        left_early = layer.origin and top.look and layer.origin.last_seen < top.look.first_seen
        return bool(left_early or not (arrival.by or layer.origin))

    def _is_built_on(self, layer: Layer) -> bool:
        following = self.waiting[1].look.reading if len(self.waiting) > 1 else None
        return following is not None and self._fits(following.likeliest(), layer.card)

    def _bridge(self, card: Card, candidates: list[Origin]) -> tuple[Origin, ...] | None:
        """The longest run of cards that leads legally from the top card to `card`, if any."""
        for run in runs(self._habits, self._top, candidates):
            if self._fits(card, run[-1].reading.likeliest() if run else self._top):
                return run
        return None

    def _nothing_came_between(
        self, arrival: Arrival, origin: Origin | None, card: Card, top: Card | None
    ) -> bool:
        needed = fewest_between(self._habits, top, card)
        if self._habits.has_hands:
            longest = EACH_FROM_A_HAND * (needed + 1) if needed else inf
            longest = 0 if needed == 1 and not origin else longest  # two laid as one
        else:
            longest = ONE_UNSEEN if needed == 1 and arrival.unturned else MANY_UNSEEN
        watched = not arrival.interrupted and not arrival.muddled and arrival.hidden_for < longest
        if not self._layers:
            return watched and not arrival.crowded
        return watched and not self._top_may_be_gone(card)

    def _top_may_be_gone(self, card: Card) -> bool:
        """Whether the top card may have been put back unseen, before this one was played."""
        *below, top = self._layers
        if self._origins.one_deck and self._origins.lying(top.reading):
            return True
        was_played = bool(below) and (top.origin is not None or self._habits.has_hands)
        return (
            was_played
            and not self._fits(top.card, below[-1].card)
            and self._fits(card, below[-1].card)
        )

    def _could_be_misread(self, arrival: Arrival, now: float) -> bool:
        """Whether waiting may yet show a player's card to be gone."""
        if self._habits.has_hands:
            return False
        origins = self._origins
        return bool(origins.flying(now) or arrival.unturned or origins.hidden_since(now))

    def _without_origin(
        self, arrival: Arrival, likeliest: Origin | None, now: float
    ) -> list[Happening] | None:
        """A spit card, a card turned and played unseen, or one that was misread where it lay."""
        layer, t = Layer(arrival.look), arrival.look.first_seen
        is_glimpsed = arrival.look.plain_frames < SURE_FRAMES
        if is_glimpsed and len(self.waiting) == 1 and now - t < PATIENCE:
            return None
        fits = self._fits(layer.card, self._top)
        in_flight = self._origins.flying(now)
        misread = (
            o for o in in_flight if o.last_seen < t and o.reading.same_rank(arrival.reading) > 0.01
        )
        layer.origin = (likeliest if fits else None) or next(misread, None)
        from_no_row = not (likeliest or in_flight or arrival.unturned or arrival.interrupted)
        sure = from_no_row and self._is_another(layer) and not self._origins.hidden_since(t)
        (landing,) = self._land(arrival, [layer], sure=sure)
        assert isinstance(landing, Landing)
        if not layer.origin and fits and len({place.seat for place in arrival.unturned}) == 1:
            return [replace(landing, source=arrival.unturned[0])]
        return [landing]

    def _is_another(self, layer: Layer) -> bool:
        """Whether it is surely not the top card, whichever card it is."""
        ranks = {card.rank for card in layer.candidates}
        tops = self._layers[-1].candidates if self._layers else []
        return len(ranks) == 1 or bool(ranks and tops and ranks.isdisjoint(t.rank for t in tops))

    def _land(self, arrival: Arrival, layers: list[Layer], *, sure: bool) -> list[Happening]:
        """Lay the cards on the pile. Those that were not seen share the time that it was hidden."""
        hidden_for = min(arrival.hidden_for, MANY_UNSEEN)
        step = hidden_for / (len(layers) + 1)
        landings: list[Happening] = []
        for steps_back, layer in zip(reversed(range(len(layers))), layers, strict=True):
            origin = layer.origin
            if origin:
                self._origins.claim(origin)
            is_overlooked = not (origin or self._layers) and arrival.may_have_lain_unseen
            left_by = self._origins.in_the_air_since(origin, arrival.landed_at) if origin else inf
            landings.append(
                Landing(
                    arrival.landed_at - step * steps_back,
                    layer.card,
                    origin.place if origin else None,
                    self._place,
                    self._layers[-1].card if self._layers else None,
                    sure and not steps_back and not is_overlooked,
                    None if steps_back else arrival.by,
                    layer.reading.rank_odds,
                    hidden_for / 2,
                    (left_by, arrival.hidden_since),
                    tuple(layer.candidates),
                )
            )
            self._layers.append(layer)
        return landings


def _unseen(run: tuple[Origin, ...]) -> list[Layer]:
    return [Layer(None, origin) for origin in run]
