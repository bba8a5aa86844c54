"""Follows a rendered game under each house rule: `python -m benchmarks.house_rules [NAME...]`.

Each game is the shortest of some deals in which its rule makes a difference, and its players are
tidy. It needs ffmpeg, and the art from `python -m training.art`.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import takewhile
from math import inf

import click

from benchmarks.scenes import scenes_of
from benchmarks.scoring import Json, Score
from benchmarks.soak import filmed
from cardref.events import Advice, AnyEvent, event_json
from cardref.referee import HouseRules, parse_record
from cardref.session.session import Session
from cardref.session.setup import Setup
from cardref.vision.sighting import Scene
from training.simulator.house import House
from training.simulator.production import Production

SPIT = Production(view="overhead", table="felt", fps=15, fouls=0, seconds=30)
SPITE = replace(SPIT, game="spite-and-malice", seconds=60)
SHORT_SPIT, SHORT_SPITE = replace(SPIT, seconds=1), replace(SPITE, payoff=1, seconds=200)
DEALS, AFTERMATH = 40, 7.0
RULINGS = ("penalty", "forfeit", "slap", "match_over")
"""What is compared besides plays, fouls, ends, counts, and a loser's being told to wait."""


def _with_fouls(game: Production, rule: str, house: House) -> Production:
    return replace(game, fouls=0.6, only=(rule,), house=house)


CASES = {
    "wrap": _with_fouls(SPIT, "wrong_rank", House(wrap=False)),
    "extra-time": _with_fouls(SPIT, "missed_play", House(extra_time=4)),
    "ignore": _with_fouls(SPIT, "take_back", House(ignore=("take_back",))),
    "must-put-back in spit": _with_fouls(SPIT, "played_on", House(must_put_back=True)),
    "penalty-cards in spit": _with_fouls(SPIT, "wrong_rank", House(penalty_cards=2)),
    "foul-limit in spit": _with_fouls(SPIT, "wrong_rank", House(foul_limit=2)),
    "handicap in spit": replace(SHORT_SPIT, house=House(handicap=23)),
    "an illegal last card": replace(SHORT_SPIT, only=("last_card",)),
    "a disputed slap": replace(SHORT_SPIT, house=House(slap="both")),
    "a dead heat": replace(SHORT_SPIT, only=("dead_heat",), house=House(slap="both")),
    "a loser who grabs": replace(SHORT_SPIT, only=("grab",)),
    "centre-stacks": replace(SPITE, house=House(centre_stacks=4)),
    "side-stacks": _with_fouls(SPITE, "fifth_side", House(side_stacks=2)),
    "side-order": _with_fouls(SPITE, "side_order", House(side_order="descending")),
    "hand-size and decks": replace(SPITE, house=House(hand_size=7, decks=3)),
    "wild": replace(SPITE, house=House(wild=(2, 7))),
    "must-play": _with_fouls(SPITE, "missed_play", House(must_play="aces-and-twos")),
    "must-put-back": _with_fouls(SPITE, "played_on", House(must_put_back=True)),
    "penalty-cards": _with_fouls(SPITE, "wrong_rank", House(penalty_cards=2)),
    "foul-limit": _with_fouls(SPITE, "wrong_rank", House(foul_limit=2)),
    "handicap and scoring": replace(SPITE, house=House(handicap=19, scoring="cards-plus-five")),
    "best-of": replace(SHORT_SPITE, house=House(best_of=3)),
    "resuming spit": replace(SHORT_SPIT, only=("break",)),
    "resuming": replace(SHORT_SPITE, payoff=2, only=("break",)),
}


def chosen(name: str, place: int = 1) -> Production:
    """The deal that is soonest to make its point, or second soonest and so on, cut just after."""
    deals = (replace(CASES[name], seed=seed) for seed in range(DEALS))
    game = sorted(deals, key=lambda deal: _point_of(deal.truth()))[place - 1]
    return replace(game, cut=_point_of(game.truth()) + AFTERMATH)


def _point_of(truth: Sequence[Json]) -> float:
    return float(next((event["t"] for event in truth if event["type"] == "point"), inf))


def heard(
    scenes: Iterable[Scene], truth: Sequence[Json], names: tuple[str, ...] = ()
) -> Iterator[tuple[list[AnyEvent], Session, float]]:
    """Each moment's reports. At a `break`, a new referee takes over from the stored record."""
    setup = Setup(rules=HouseRules().with_settings(truth[0]["rules"]), names=names)
    session = Session(setup)
    breaks = [event["t"] for event in truth if event["type"] == "break"]
    for scene in scenes:
        if breaks and scene.t > breaks[0] and session.sheet:
            del breaks[0]
            record = parse_record(str(session.sheet.stored))
            session = Session(start=scene.t)
            session.resume(record)
        if reports := session.update(scene):
            yield reports, session, scene.t


def faults(scenes: Iterable[Scene], truth: Sequence[Json]) -> list[str]:
    """What the referee missed, and what it said that was not so."""
    until = _point_of(truth) + 0.5
    assert until < inf, "the rule made no difference to this game"
    watched = takewhile(lambda scene: scene.t < until + AFTERMATH, scenes)
    events = [
        event_json(report, now)
        for reports, _, now in heard(watched, truth)
        for report in reports
        if not isinstance(report, Advice) and report.t < until
    ]
    true, score = [event for event in truth if event["t"] < until], Score()
    score.add(true, events)
    said, meant = (_rulings(each, true) for each in (events, true))
    found = [f"missed {e}" for e in score.missed] + [f"false {e}" for e in score.false]
    return found + ([f"said {said}, and not {meant}"] if said != meant else [])


def _rulings(events: Sequence[Json], truth: Sequence[Json]) -> list[object]:
    measures = {event["of"] for event in truth if event["type"] == "standing"}
    return [
        (e["type"], e.get("seat") or list(e.get("seats", ())), e.get("counts"))
        for e in events
        if e["type"] in RULINGS or e.get("of") in measures or e.get("chore") == "wait_for_winner"
    ]


@click.command(help=__doc__)
@click.argument("names", nargs=-1, type=click.Choice(list(CASES)))
@click.option("--deal", default=1, type=click.IntRange(1, DEALS), help="2 is the second shortest.")
def main(names: Sequence[str], deal: int) -> None:
    for name in names or CASES:
        game = chosen(name, deal)
        found = faults(scenes_of(filmed(game)), game.truth())
        print(
            f"{name}, {game.truth()[0]['seconds']:.0f} s: {'; '.join(found) or 'right'}", flush=True
        )


if __name__ == "__main__":
    main()
