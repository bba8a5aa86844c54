"""Calibrates the calls: what weighs for blame, how much is enough, and how often each is right."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace
from math import inf, log
from typing import NamedTuple
from unittest.mock import patch

import numpy as np

from benchmarks.refereeing import events_of
from benchmarks.scoring import SAME_MOMENT, calls_by_kind, is_deserved
from cardref.referee.events import Rule
from cardref.tracking.grounds import CALLS, Assertion, CallModel, Charge, Grounds
from cardref.tracking.weights import WEIGHTS
from training.fitting.games import Game, Source
from training.fitting.loglinear import Choice, Choices

BLAME = [*Rule, Assertion.CHALLENGE, Assertion.RACE]
EXPECTED = Grounds(*[-1] * len(Grounds._fields))._replace(log_odds=1)
SPREADS = Grounds(*[1] * len(Grounds._fields))._replace(log_odds=0, held=2, doubtful=2, bias=2)
"""The belief's odds are taken at their word, since its weights have been fitted already."""
PROMPT_SECONDS = 0.4
KIND_SPREAD = 1.0
FALSE_CALL_COST = 80
"""In fouls that are missed. Families forgive those, and not a false accusation."""
THRESHOLD_SHIFTS = np.linspace(-1, 4, 51)
"""Those that are tried. A shift of one costs as much as a false call, since cases are few."""
POOLED_CALLS = 20
"""A kind of foul that is called less often than this takes after the others."""

Outcome = tuple[str, bool]
"""A kind of call, and whether it was right."""


class Case(NamedTuple):
    """One suspicion, with its grounds at each time for which it lasted."""

    charge: Charge
    grounds: list[tuple[float, Grounds]]
    is_true: bool

    def strongest(self) -> Grounds:
        """A false one does harm whenever it is spoken, but a true one must be spoken promptly."""
        deadline = self.grounds[0][0] + PROMPT_SECONDS if self.is_true else inf
        in_time = (grounds for t, grounds in self.grounds if t <= deadline)
        return max(in_time, key=lambda grounds: np.dot(grounds, EXPECTED))


def cases(weights: Mapping[str, float], source: Source) -> list[Case]:
    """Follows a game and blames nobody, so that each suspicion runs its course."""
    game, found, charges = Game.of(source), list[Case](), list[Charge]()
    with patch.dict(vars(WEIGHTS), weights), patch.object(CALLS, "warrants", charges.append):
        for umpire in game.followed():
            now = umpire.now if umpire else inf
            for charge in dict.fromkeys(charges) if umpire else ():
                case = next((each for each in found if _is_same(each.charge, charge)), None)
                if not case:
                    is_true = is_deserved(charge.kind, charge.seat, charge.t, game.truth)
                    found.append(case := Case(charge, [], is_true))
                case.grounds.append((now, charge.grounds))
            charges.clear()
    return without_the_harmless(found, weights, source)


def without_the_harmless(
    found: list[Case], weights: Mapping[str, float], source: Source
) -> list[Case]:
    """Drops the false suspicions that no threshold would let out, since the referee disagrees."""
    if all(case.is_true for case in found):
        return found
    game = Game.of(source)
    with patch.dict(vars(WEIGHTS), weights), patch.object(CALLS, "warrants", lambda _: True):
        events = events_of(game.scenes, game.truth[0]["rules"])
    spoken = [
        (event["rule"] if event["type"] == "foul" else event["type"], event["t"])
        for event in events
        if not event.get("too_close")
    ]
    return [
        case
        for case in found
        if case.is_true
        or any(
            kind == case.charge.kind and abs(t - case.charge.t) < SAME_MOMENT for kind, t in spoken
        )
    ]


def fitted_model(examples: Iterable[Case]) -> CallModel:
    """Each kind has an offset of its own, which goes into its threshold."""
    choices = []
    for case in examples:
        features = np.array([*case.strongest(), *(kind == case.charge.kind for kind in BLAME)])
        is_right = np.array([case.is_true, not case.is_true])
        choices.append(Choice(np.zeros(2), np.array([features, 0 * features]), is_right))
    expected = np.array([*EXPECTED, *[0] * len(BLAME)])
    spreads = np.array([*SPREADS, *[KIND_SPREAD] * len(BLAME)])
    weights, offsets = np.split(Choices(choices).fitted(expected, spreads), [len(EXPECTED)])
    return CallModel(
        dict(zip(Grounds._fields, weights.round(2).tolist(), strict=True)),
        dict(zip(BLAME, (log(FALSE_CALL_COST) - offsets).tolist(), strict=True)),
        dict.fromkeys([*Rule, *Assertion], 0.5),
    )


def with_thresholds_for(model: CallModel, examples: Iterable[Case]) -> CallModel:
    """Each threshold is moved to where its false calls and its misses cost least."""
    costs = {kind: FALSE_CALL_COST * np.abs(THRESHOLD_SHIFTS) for kind in model.thresholds}
    for case in examples:
        kind = case.charge.kind
        score = max(model.score(grounds) for _, grounds in case.grounds)
        is_called = score >= model.thresholds[kind] + THRESHOLD_SHIFTS
        costs[kind] += ~is_called if case.is_true else FALSE_CALL_COST * is_called
    thresholds = {
        kind: round(threshold + float(THRESHOLD_SHIFTS[costs[kind].argmin()]), 2)
        for kind, threshold in model.thresholds.items()
    }
    return replace(model, thresholds=thresholds)


def calls_made(
    weights: Mapping[str, float], call_model: CallModel, source: Source
) -> Counter[Outcome]:
    """The calls of each kind that are right and wrong, when a game is refereed in earnest."""
    game = Game.of(source)
    with patch.dict(vars(WEIGHTS), weights), patch.dict(vars(CALLS), vars(call_model)):
        events = events_of(game.scenes, game.truth[0]["rules"])
    return Counter((call.kind, call.is_right) for call in calls_by_kind(game.truth, events))


def frequencies(made: Counter[Outcome]) -> dict[str, float]:
    """By Laplace's rule, so that none is certain."""
    fouls = Counter[bool]()
    for (kind, is_right), count in made.items():
        fouls[is_right] += count * (kind in set(Rule))
    pooled = (fouls[True] + 1) / (fouls[True] + fouls[False] + 2)
    found = {}
    for kind in [*Rule, Assertion.SPIT, Assertion.END]:
        expected, calls = (pooled, POOLED_CALLS) if isinstance(kind, Rule) else (0.5, 2)
        right, wrong = made[kind, True], made[kind, False]
        found[str(kind)] = round((right + expected * calls) / (right + wrong + calls), 3)
    return found


def _is_same(charge: Charge, other: Charge) -> bool:
    is_alike = charge.kind == other.kind and charge.seat in {None, other.seat}
    return is_alike and abs(charge.t - other.t) < SAME_MOMENT
