"""A small beam of explanations, each weighed by how well it accounts for the tracks."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, replace
from math import log
from typing import NamedTuple

from cardref.referee.table import Place, Role
from cardref.tracking.blanks import SAME_PILE_MM, explain_blank
from cardref.tracking.evidence import Evidence, has_settled, stays_on_top
from cardref.tracking.faces import FAINTEST, FaceExplainer
from cardref.tracking.moves import Explanation, Moves
from cardref.tracking.state import Beneath, Pile, State
from cardref.tracking.tokens import Token, probabilities
from cardref.tracking.track import AIMING_FRAMES, CardTrack, Shows

WIDTH = 12
OPEN_SECONDS = 2.5
"""For how long a track may sharpen, and be scored again."""
KEEP_STEP, KEEP_FLIGHT, KEEP_CARRIED = 6.0, 15.0, 2.5
"""Seconds for which a state keeps a step, a card that never landed, and one seen only in a hand."""
FORGET_EVERY = 2.0
"""Old steps are dropped in batches, since each time the state is copied."""
SURE = 0.999
"""The probability of the best explanation, past which little more evidence is sought."""
OUT_OF_PLAY = 0.02
"""The likelihood of a card that lies beyond the layout."""

Beam = list[Explanation]


@dataclass
class _Scored:
    """A track, and the beam from before it, so that its score can be replaced."""

    track: CardTrack
    before: Beam
    blind_at: float
    sharpness: Hashable = None
    firmness: Hashable = None
    evidence: float = 0
    is_plain: bool = False
    """Every state had the card there already, so there is nothing more to learn."""

    def is_stale(self, now: float, *, is_unsure: bool) -> bool:
        """That a card has stayed where it lay is worth scoring only while the belief is unsure."""
        is_sharper = self.sharpness != _sharpness(self.track, now)
        is_firmer = is_unsure and self.firmness != _firmness(self.track)
        return not self.is_plain and (is_sharper or is_firmer)


class _Candidate(NamedTuple):
    weight: float
    timeliness: float
    """The part of that weight which time may still change."""
    state: State


class Belief:
    def __init__(self, moves: Moves, strays: Iterable[CardTrack], t: float) -> None:
        self._moves = moves
        aside = {Place(Role.ASIDE, n): track for n, track in enumerate(strays, 1)}
        tops = ({**aside, **roles} for roles in moves.layout.roles)
        tables = [{place: _pile(place, track) for place, track in each.items()} for each in tops]
        self._beam = [(1 / len(tables), State(each, t, turn=moves.first_turn)) for each in tables]
        self._open: list[_Scored] = []
        self._closed_evidence = 0.0
        self.beam = self._beam
        """Each explanation with its probability as of now, the best first."""

    @property
    def best(self) -> State:
        return self.beam[0][1]

    @property
    def evidence(self) -> float:
        """The log-likelihood of all the tracks, by which layouts are compared."""
        return self._closed_evidence + sum(scored.evidence for scored in self._open)

    def probability(self, holds: Callable[[State], float]) -> float:
        return sum(weight * holds(state) for weight, state in self.beam)

    def update(self, opened: Iterable[CardTrack], now: float) -> None:
        for track in opened:
            if self._moves.is_in_play(track):
                self._open.append(_Scored(track, self._beam, self._moves.tracker.breaks.at))
            elif track.reading and track.let_go and not track.is_repeat:
                self._closed_evidence += log(OUT_OF_PLAY)
        is_unsure = self.beam[0][0] < SURE or any(step.foul for step in self.best.steps)
        stale = [n for n, each in enumerate(self._open) if each.is_stale(now, is_unsure=is_unsure)]
        if stale:
            self._beam = self._open[stale[0]].before
            for scored in self._open[stale[0] :]:
                self._score(scored, now)
        while self._open and now - self._open[0].track.first_seen > OPEN_SECONDS:
            self._closed_evidence += self._open.pop(0).evidence
        weighed = [(weight * self._timeliness(state, now), state) for weight, state in self._beam]
        total = sum(weight for weight, _ in weighed)
        self.beam = sorted(((w / total, state) for w, state in weighed), key=lambda pair: -pair[0])

    def amend(self, amended: Callable[[State], State]) -> None:
        """Changes every explanation, as the players say. Earlier tracks are not scored again."""
        self._closed_evidence, self._open = self.evidence, []
        self._beam = self.beam = [(weight, amended(state)) for weight, state in self.beam]

    def _timeliness(self, state: State, t: float) -> float:
        """How likely it is that what a state awaits has not come yet."""
        return state.survival(t) * self._moves.waiting(state, t)

    def _score(self, scored: _Scored, now: float) -> None:
        track, moves = scored.track, self._moves
        scored.before, scored.sharpness = self._beam, _sharpness(track, now)
        scored.firmness = _firmness(track)
        is_flat = track.shows is Shows.BACK or moves.layout.plane.holds(track.quad)
        seen = Evidence(track, moves.tracker.hands, is_flat=is_flat, blind_at=scored.blind_at)
        if track.shows is Shows.BARE or (track.previous and track.shows is Shows.FACE):
            states = [_seen_again(state, seen) for _, state in self._beam]
            scored.is_plain = all(states)
            if scored.is_plain:  # as is usual, nobody thought that it had moved
                self._beam = [(w, s) for (w, _), s in zip(self._beam, states, strict=True) if s]
                return
        found: list[_Candidate] = []
        best = 0.0
        for prior, earlier in self._beam:
            weight, state = _aged(prior, earlier, seen.t)
            if track.shows is Shows.FACE:
                least = best * FAINTEST / weight
                explanations = FaceExplainer(state, seen, moves, least).explanations()
            else:
                explanations = list(explain_blank(state, seen, moves))
            for likelihood, after in explanations:
                timeliness = self._timeliness(after, seen.t)
                best = max(best, weight * likelihood * timeliness)
                found.append(_Candidate(weight * likelihood * timeliness, timeliness, after))
        beam = _pruned(found, best, seen.t)
        total = sum(weight for weight, _ in beam)
        scored.evidence = 0 if track.is_repeat or not track.reading else log(total)
        self._beam = [(weight / total, state) for weight, state in beam]


def _pile(place: Place, track: CardTrack) -> Pile:
    if not track.reading:
        return Pile(track, beneath=Beneath.BACKS)
    card = Token(probabilities(track.reading), track)
    return Pile(track, (card,), Beneath.TABLE if place.role is Role.ASIDE else Beneath.UNKNOWN)


def _seen_again(state: State, seen: Evidence) -> State | None:
    """The state after a track that tells it nothing new, or None."""
    if seen.track.shows is Shows.BARE:
        return None if any(mm < SAME_PILE_MM for mm in seen.nearby(state).values()) else state
    for place, pile in state.piles.items():
        if pile.track is seen.track.previous and pile.top and pile.top.track is pile.track:
            cards = (*pile.cards[:-1], seen.of(pile.top))
            return state.with_pile(place, Pile(seen.track, cards, pile.beneath))
    return None


def _sharpness(track: CardTrack, now: float) -> Hashable:
    """Changes whenever the track says enough more to be worth scoring again."""
    if track.shows is Shows.BARE:
        return track.frames > 4, track.frames > 12, track.frames > 26
    if not track.reading:
        return track.on_top > 3, track.let_go >= 4.5
    was_brief = 2 <= track.let_go < 4.5 and track.last_seen < now
    lingers = track.let_go < 4.5 and track.frames >= 2 * AIMING_FRAMES
    is_free = track.let_go >= 4.5, track.seems_gripped
    return has_settled(track), was_brief, lingers, is_free, track.is_plain


def _firmness(track: CardTrack) -> Hashable:
    return track.reading and (track.is_left, stays_on_top(track))


def _aged(weight: float, state: State, t: float) -> Explanation:
    """Without the steps and the cards in the air that are too old to matter."""
    if state.steps and t - state.steps[0].t > KEEP_STEP + FORGET_EVERY:
        state = replace(state, steps=tuple(s for s in state.steps if t - s.t < KEEP_STEP))
    for flight in state.air:
        if flight.unseen_for(t) > (KEEP_FLIGHT if flight.source else KEEP_CARRIED):
            weight *= flight.survival(t)
            state = state.without(flight)
    return weight, state


def _pruned(found: list[_Candidate], best: float, t: float) -> Beam:
    """Merges equal states, and keeps the best. The best innocent one always stays."""
    merged: dict[Hashable, _Candidate] = {}
    has_innocent = False
    for each in sorted((each for each in found if each.weight > 0), key=lambda each: -each.weight):
        is_faint = each.weight < best * FAINTEST
        if is_faint and has_innocent:
            break
        is_innocent = not any(step.foul and t - step.t < OPEN_SECONDS for step in each.state.steps)
        key = each.state.key(t - OPEN_SECONDS)
        if key in merged:
            merged[key] = merged[key]._replace(weight=merged[key].weight + each.weight)
        elif (len(merged) < WIDTH and not is_faint) or (is_innocent and not has_innocent):
            merged[key] = each
        has_innocent |= is_innocent
    return [(each.weight / each.timeliness, each.state) for each in merged.values()]
