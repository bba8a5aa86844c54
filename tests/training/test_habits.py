"""The truth of untidy games is checked against the cards' own motion, and against the rules."""

from functools import cache
from itertools import pairwise

import numpy as np
import pytest

from cardref.referee import Card, Seat, Spit
from cardref.referee.events import Rule
from tests.support.truth import HOUSES
from training.simulator.habits import COMMON, EVENING, HELD_OUT, Habit, mixed_habits
from training.simulator.production import Production
from training.simulator.stage import IN_THE_AIR

SPIT, SPITE = "spit", "spite-and-malice"
SEEDS = range(12)
RACE, STILL = 1.3, 5
fits = Spit([Seat.LEFT, Seat.RIGHT]).fits


@cache
def played(seed, game=SPIT, fouls=0.12):
    habits = mixed_habits(seed, held_out=True)
    return Production(seed, game, payoff=5, seconds=80, fouls=fouls, habits=habits).played()


def events(game, kind):
    found = (event for event in game.truth if kind in {event["type"], event.get("rule")})
    return sorted(found, key=lambda event: event["t"])


def lying_near(game, t, place, reach):
    """The cards within reach of a place, from the lowest up."""
    near = [
        prop
        for prop in game.props
        if prop.layer(t) < IN_THE_AIR and np.abs(prop.track.at(t)[:2] - place[:2]).max() < reach
    ]
    return sorted(near, key=lambda prop: (prop.layer(t), prop.track.at(t)[2]))


def piles_at(game, t):
    """The cards on each pile in Spit, as their tracks have it: each is on the nearest."""
    heaps = [heap for player in game.players for heap in (*player.row, player.centre)]
    piles = {heap: [] for heap in heaps}
    for prop in lying_near(game, t, np.zeros(2), 400):
        gaps = [np.linalg.norm(heap.home - prop.track.at(t)[:2]) for heap in heaps]
        if min(gaps) < 62:
            piles[heaps[np.argmin(gaps)]].append(prop)
    return piles


@pytest.mark.parametrize("game", [SPIT, SPITE])
@pytest.mark.parametrize("habit", Habit)
def test_each_habit_works_alone_and_is_no_foul(habit, game):
    production = Production(3, game, payoff=5, seconds=40, fouls=0, habits=frozenset({habit}))
    header, *truth = production.truth()
    assert header["habits"] == [habit]
    assert {"play", "discard"} & {event["type"] for event in truth}
    assert "foul" not in {event["type"] for event in truth}


def test_an_unknown_habit_is_refused():
    with pytest.raises(ValueError, match="juggling"):
        Production(habits=frozenset({"juggling"})).played()


def test_mixes_hold_out_two_habits_unless_asked():
    assert set().union(*map(mixed_habits, range(40))) == set(Habit) - HELD_OUT
    assert set().union(*(mixed_habits(seed, held_out=True) for seed in range(40))) == set(Habit)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_play_lands_when_and_on_what_the_truth_says(seed):
    game = played(seed)
    for play in events(game, "play"):
        piles = piles_at(game, t := play["t"] + 0.001)
        tops = {tuple(str(prop.card) for prop in pile[-2:]): pile for pile in piles.values()}
        assert tops[play["onto"], play["card"]][-1].layer(t) == pytest.approx(t, abs=0.002)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_misfit_is_a_foul_unless_it_lost_a_race(seed):
    game = played(seed)
    plays, fouls = events(game, "play"), []
    for play in plays:
        card = Card.parse(play["card"])
        is_race = any(
            0 < play["t"] - first["t"] <= RACE
            and (first["card"], first["seat"] != play["seat"]) == (play["onto"], True)
            and fits(card, Card.parse(first["onto"]))
            for first in plays
        )
        is_misfit = not fits(card, Card.parse(play["onto"]))
        assert play.get("optional", False) == (is_misfit and is_race)
        fouls += [play["t"]] * (is_misfit and not is_race)
    assert fouls == [foul["t"] for foul in events(game, "wrong_rank")]


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("fouls", [0, 0.12])
def test_a_long_stillness_is_a_missed_play_unless_there_is_none_to_make(seed, fouls):
    game = played(seed, fouls=fouls)
    changes = sorted(change for prop in game.props for change in prop.layers[1:])
    lulls = [start for (start, _), (end, _) in pairwise(changes) if end - start > STILL - 0.3]
    missed = [foul["t"] for foul in events(game, "missed_play")]
    stuck = [e["t"] for kind in ("spit", "round_over", "misdeal") for e in events(game, kind)]
    assert all(any(abs(t - start) < 0.6 for start in lulls) for t in missed)
    assert all(any(-0.6 < t - start < 3.3 for t in missed + stuck) for start in lulls)
    assert fouls or not events(game, "foul")


@pytest.mark.parametrize("seed", SEEDS)
def test_spit_is_due_only_when_no_card_fits(seed):
    game = played(seed)
    for t in (event["t"] + 0.001 for event in events(game, "spit")):
        piles = {heap: pile[-1] for heap, pile in piles_at(game, t).items() if pile}
        centres = [piles.pop(player.centre) for player in game.players if player.centre in piles]
        tops = piles.values()
        assert all(top.pose(t).tilt == 0 for top in tops)
        assert not any(fits(top.card, centre.card) for top in tops for centre in centres)


@pytest.mark.parametrize("seed", SEEDS)
def test_spite_and_malice_builds_up_by_one_unless_it_is_a_foul(seed):
    game = played(seed, SPITE)
    misfits = [
        play["t"]
        for play in events(game, "play")
        if Card.parse(play["card"]).rank
        != (Card.parse(play["onto"]).rank if play["onto"] else 0) + 1
    ]
    assert misfits == [foul["t"] for foul in events(game, "wrong_rank")]


@pytest.mark.parametrize("name", [SPIT, SPITE])
@pytest.mark.parametrize("seed", SEEDS[:6])
def test_no_card_is_taken_from_under_another(seed, name):
    game = played(seed, name)
    hands = [player.hand.home for player in game.players if name == SPITE]
    for prop in game.props:
        assert [t for t, _ in prop.layers] == sorted(t for t, _ in prop.layers)
        for t in (t for t, layer in prop.layers if layer == IN_THE_AIR):
            place = prop.track.at(t)
            if all(np.linalg.norm(place[:2] - hand) > 70 for hand in hands):
                order = prop.layer(t - 1e-6), place[2]
                left = lying_near(game, t, place, 20)
                assert not left or (left[-1].layer(t), left[-1].track.at(t)[2]) < order


def test_every_foul_is_planted_and_some_in_the_thick_of_play():
    games = [played(seed, name, 0.3) for seed in range(16) for name in (SPIT, SPITE)]
    games.append(
        Production(1, SPITE, seconds=200, fouls=0.5, only=("out_of_turn",), habits=COMMON).played()
    )
    free_hands = COMMON - {Habit.HOLDING}
    games.append(Production(1, SPIT, fouls=0.5, only=("two_hands",), habits=free_hands).played())
    planted = {foul["rule"] for game in games for foul in events(game, "foul")}
    assert planted == set(Rule) - HOUSES.keys()
    assert any(
        play["seat"] != foul["seat"] and abs(play["t"] - foul["t"]) < 0.5
        for game in games
        for foul in events(game, "wrong_rank")
        for play in events(game, "play")
    )


def test_clutter_changes_nothing_in_the_game():
    bare = Production(2, habits=frozenset({Habit.HEAPS}))
    cluttered = Production(2, habits=bare.habits | {Habit.CLUTTER})
    assert cluttered.played().strays
    assert cluttered.played().truth == bare.played().truth


@pytest.mark.parametrize("game", [SPIT, SPITE, "speed"])
def test_every_play_was_picked_and_released_by_a_hand_of_its_player(game):
    production = Production(1, game, payoff=3, seconds=60, habits=EVENING)
    hands = list(production.hands_truth())
    for play in events(production.played(), "play"):
        own = [touch for hand in hands if hand["seat"] == play["seat"] for touch in hand["touches"]]
        its = sorted(
            (touch["t"], touch["kind"])
            for touch in own
            if touch["cards"] == [play["card"]] and touch["t"] <= play["t"]
        )
        assert [kind for _, kind in its[-2:]] == ["pick", "release"]
        assert play["t"] - its[-1][0] < 0.3  # a thrown card flies on


def test_an_evenings_game_of_spit_runs_from_the_deal_to_the_win():
    production = Production(2, split=20, seconds=3600, fouls=0, habits=EVENING)
    kinds = {touch["kind"] for hand in production.hands_truth() for touch in hand["touches"]}
    assert production.truth()[-1]["type"] == "game_over"
    assert kinds == {"pick", "release", "hover", "drag"}
