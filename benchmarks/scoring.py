"""Compares a referee's events with a simulated game's true ones."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

Json = dict[str, Any]
KINDS = {
    "play": "plays",
    "discard": "plays",
    "foul": "fouls",
    "spit": "spits",
    "round_over": "ends",
    "game_over": "ends",
}
SAME_MOMENT = 1.5
GATHERING = 10.0
"""Seconds from the end of a round, within which its piles are taken."""
PLAIN_MARGIN = 0.14
"""Seconds by which a race must be won, for its order to be owed."""
IN_TIME = 2.5
"""Seconds within which a call is of use."""
AFTER_A_LULL = {
    "missed_play": 7.5,
    "misdeal": 5.0,
    "spit": 4.0,
    "round_over": 3.0,
    "game_over": 6.0,
}


@dataclass
class Score:
    true: Counter[str] = field(default_factory=Counter)
    found: Counter[str] = field(default_factory=Counter)
    """Both count each kind of event, and each rule."""
    missed: list[Json] = field(default_factory=list)
    false: list[Json] = field(default_factory=list)
    delays: defaultdict[str, list[float]] = field(default_factory=lambda: defaultdict(list))

    players: Counter[bool] = field(default_factory=Counter)
    """Of the plays that were told, those with the right player and those with another."""
    races: Counter[tuple[bool, str]] = field(default_factory=Counter)
    """What was said of the races that were won plainly, and of the others."""
    counts: Counter[bool] = field(default_factory=Counter)
    """Of the counts that were given between rounds, those that were right and the others."""
    challenged: int = 0
    """The fouls that were not called, and whose card was stopped by a challenge."""

    def add(self, truth: Sequence[Json], events: Sequence[Json], source: str = "") -> None:
        """Scores one game. A true event that is `optional` may be reported or not."""
        left = [event for event in events if event["type"] in KINDS]
        scored = [event for event in truth if event["type"] in KINDS]
        for true in sorted(scored, key=lambda event: event.get("optional", False)):
            near = (event for event in left if _is_about(event, true))
            sheet = min(near, key=lambda event: abs(event["t"] - true["t"]), default=None)
            if sheet:
                left.remove(sheet)  # late, or with its card unread, it is a miss but is not false
            if true.get("optional"):
                continue
            names = [KINDS[true["type"]], *([true["rule"]] if "rule" in true else [])]
            self.true.update(names)
            if sheet and _is_of_use(sheet, true):
                self.found.update(names)
                if true["t"] and _lull(true) not in {"missed_play", "misdeal"}:
                    self.delays[names[0]].append(sheet["decided"] - true["t"])
            else:
                self.missed.append({"in": source, **true})
        self.false += [{"in": source, **event} for event in left]
        self._add_challenges(scored, events, source)
        self.true["counts"] += sum(true["type"] == "counts" for true in truth)
        self.counts.update(_counts(truth, events))
        self.players.update(_players(scored, events))
        self.races.update(_races(scored, events))

    def _add_challenges(self, truth: Sequence[Json], events: Sequence[Json], source: str) -> None:
        illegal = [e for e in truth if e["type"] == "foul" or ("card" in e and e.get("optional"))]
        missed = [event for event in self.missed if event["in"] == source and "rule" in event]
        for challenge in (event for event in events if event["type"] == "challenge"):
            if not any(_is_same_card(challenge, true) for true in illegal):
                self.false.append({"in": source, **challenge, "type": "foul"})
            in_time = (true for true in missed if challenge["decided"] - true["t"] <= IN_TIME)
            self.challenged += any(_is_same_card(challenge, true) for true in in_time)

    def share(self, name: str) -> float:
        return self.found[name] / self.true[name] if self.true[name] else 1

    def false_count(self, kind: str) -> int:
        return sum(KINDS[event["type"]] == kind for event in self.false)


class Called(NamedTuple):
    kind: str
    """A foul's rule, "spit" or "end"."""
    stated: float | None
    is_right: bool


def calls_by_kind(truth: Sequence[Json], events: Sequence[Json]) -> Iterator[Called]:
    score = Score()
    score.add(truth, events)
    for event in events:
        if KINDS.get(event["type"], "plays") != "plays":
            kind = event.get("rule", "spit" if event["type"] == "spit" else "end")
            yield Called(kind, event.get("probability"), {"in": "", **event} not in score.false)


def is_deserved(kind: str, seat: str | None, t: float, truth: Sequence[Json]) -> bool:
    """Whether a player, or any if None, broke this rule then, or had to take a card back."""
    is_about_the_card = kind in {"race", "challenge"}
    return any(
        true.get("rule") == ("wrong_rank" if is_about_the_card else kind)
        or (is_about_the_card and true["type"] == "play" and true.get("optional", False))
        for true in truth
        if seat in {None, true.get("seat")}
        and true["t"] - SAME_MOMENT <= t <= (true.get("until") or true["t"]) + SAME_MOMENT
    )


def _is_same_card(event: Json, true: Json) -> bool:
    is_alike = event["card"][0] == true.get("card", "?")[0]
    return bool(is_alike and abs(event["t"] - true["t"]) <= SAME_MOMENT)


def _counts(truth: Sequence[Json], events: Sequence[Json]) -> Iterator[bool]:
    """For each count between two rounds, whether it is within a card of the truth."""
    for true in (each for each in truth if each["type"] == "counts"):
        for event in events:
            if event.get("of") == "cards" and abs(event["t"] - true["t"]) < GATHERING:
                yield all(abs(event["counts"][s] - n) <= 1 for s, n in true["cards"].items())


def _players(truth: Sequence[Json], events: Sequence[Json]) -> Iterator[bool]:
    """For each play that was told, whether the player that it named laid such a card then."""
    for event in (each for each in events if KINDS.get(each["type"]) == "plays"):
        plays = (true for true in truth if KINDS[true["type"]] == "plays")
        seats = {t["seat"] for t in plays if _is_about(event | {"seat": t["seat"]}, t)}
        if seats and event["card"][0] != "?":
            yield event["seat"] in seats


def _races(truth: Sequence[Json], events: Sequence[Json]) -> Iterator[tuple[bool, str]]:
    plays = [true for true in truth if true["type"] == "play"]
    for late in (play for play in plays if play.get("optional")):
        ahead = (late["t"] - play["t"] for play in plays if play["card"] == late.get("onto"))
        is_plain = min((margin for margin in ahead if margin > 0), default=0) >= PLAIN_MARGIN
        told = [e for e in events if e["type"] == "race" and abs(e["t"] - late["t"]) < SAME_MOMENT]
        if not told:
            yield is_plain, "untold"
        elif (race := min(told, key=lambda event: abs(event["t"] - late["t"])))["too_close"]:
            yield is_plain, "too close"
        else:
            yield is_plain, "right" if race["seat"] == late["seat"] else "wrong"


def _lull(true: Json) -> str | None:
    name = true.get("rule", true["type"])
    return name if name in AFTER_A_LULL and "card" not in true else None


def _is_about(event: Json, true: Json) -> bool:
    if any(event.get(key) != true.get(key) for key in ("type", "seat", "rule")):
        return False
    if KINDS[true["type"]] == "plays" and event["card"][0] not in {"?", true["card"][0]}:
        return False
    if true["type"] == "spit":
        is_overtaken = true.get("optional") and true["t"] > 0
        latest = IN_TIME if is_overtaken else AFTER_A_LULL["spit"]
        return bool(-0.2 <= event["decided"] - true["t"] <= latest)
    # A card that landed badly may be dated from any time until it was put right.
    until = true.get("until") or true["t"]
    return bool(true["t"] - SAME_MOMENT <= event["t"] <= until + SAME_MOMENT)


def _is_of_use(event: Json, true: Json) -> bool:
    if KINDS[true["type"]] == "plays":
        return bool(event["card"][0] == true["card"][0])
    is_later_spit = true["type"] == "spit" and true["t"] > 0
    limit = IN_TIME if is_later_spit else AFTER_A_LULL.get(_lull(true) or "", IN_TIME)
    return bool(event["decided"] - true["t"] <= limit + true.get("waited", 0))
