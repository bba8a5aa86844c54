"""What holds for Spit and for Spite and Malice, under every house rule."""

import copy
from collections import Counter
from dataclasses import replace
from itertools import islice

from hypothesis import given
from hypothesis import strategies as st

from cardref.referee import Record, Role, parse_record
from cardref.referee.events import Doubt, Forfeit, Foul, Mismatch, Penalty
from tests.support.players import SEATS, SpitePlayers, SpitPlayers
from tests.support.rules import house_rules

LONGEST = 900


@st.composite
def games(draw):
    """A record with no action yet, and the players who will play it."""
    rules = draw(house_rules())
    is_spit = draw(st.booleans())
    seats = SEATS[: 2 if is_spit else 4 if rules.partners else draw(st.integers(2, 6))]
    players = (SpitPlayers if is_spit else SpitePlayers)(draw(st.integers(0, 10**6)), seats, rules)
    return Record(
        "spit" if is_spit else "spite-and-malice", dict.fromkeys(seats, ""), rules
    ), players


def state(game):
    table = game.table
    piles = {at: pile[:] for at, pile in table.face_up.items() if pile}
    counts = {at: count for at, count in table.face_down.items() if count}
    return piles, counts, game.outcome, game.disputed, [game.plays(seat) for seat in game.seats]


@given(games())
def test_no_card_appears_or_vanishes(game_and_players):
    record, players = game_and_players
    game = record.new_game()
    cards = game.table.count()
    for action in islice(players.actions(), LONGEST):
        game.apply(action)
        table = game.table
        assert (table.count(), table.missing, table.uncounted) == (cards, [], 0)
        if not players.dealing:
            in_play = (
                pile
                for at, pile in table.face_up.items()
                if record.game == "spit" or at.role is not Role.CENTRE or game.height(at)
            )
            assert Counter(card for pile in in_play for card in pile) == Counter(players.face_up())


@given(games())
def test_legal_play_draws_no_foul_and_finds_its_winner(game_and_players):
    record, players = game_and_players
    game = record.new_game()
    for action in islice(players.actions(), LONGEST):
        assert not [
            event for event in game.apply(action) if isinstance(event, Foul | Doubt | Mismatch)
        ]
    if players.winner and len(game.history) < LONGEST:
        assert game.outcome.seat is players.winner
        assert bool(game.points(players.winner)) == (
            record.game != "spit" and record.rules.scoring != "none"
        )
    elif len(game.history) < LONGEST and (
        record.game == "spit" or record.rules.side_order == "any"
    ):
        assert game.outcome.seat is None  # after a pass, nothing shows that the stock ran out


@given(games(), st.integers(5, 200))
def test_a_planted_foul_is_always_called_and_never_when_unsure(game_and_players, length):
    record, players = game_and_players
    game = record.new_game()
    for action in islice(players.actions(), length):
        game.apply(action)
    for rule, action in dict(players.fouls()).items():
        if not action or game.outcome or getattr(game, "round_end", None):
            continue
        called = [rule] * (rule not in record.rules.ignore)
        for changes, fouls in (({}, called), ({"sure": False}, []), ({"overruled": True}, [])):
            cards = game.table.total()
            events = game.apply(replace(action, **changes))
            assert [event.rule for event in events if isinstance(event, Foul)] == fouls
            assert game.table.total() == cards
            if not game.outcome or record.rules.foul_limit == 1:
                assert_punished(record.rules, events, is_foul=bool(fouls))
            game.undo()


def assert_punished(rules, events, is_foul):
    loses = is_foul and rules.foul_limit == 1
    assert any(isinstance(event, Forfeit) for event in events) == loses
    cards = sum(event.cards for event in events if isinstance(event, Penalty))
    assert cards <= rules.penalty_cards * (is_foul and not loses)


@given(games(), st.integers(5, 200))
def test_a_player_who_must_put_a_card_back_may_play_again_only_afterwards(game_and_players, length):
    record, players = game_and_players
    record.rules = replace(record.rules, ignore=(), foul_limit=0, penalty_cards=0)
    game = record.new_game()
    for action in islice(players.actions(), length):
        game.apply(action)
    if game.deal_is_over or not (foul := dict(players.fouls()).get("wrong_rank")):
        return
    game.apply(foul)
    assert game.must_put_back(foul.seat) == record.rules.must_put_back
    game.apply(replace(foul, t=players.now(), source=foul.target, target=foul.source))
    assert not game.must_put_back(foul.seat)


@given(games(), st.integers(1, 200))
def test_undo_restores_the_state(game_and_players, length):
    record, players = game_and_players
    game, states = record.new_game(), []
    for action in islice(players.actions(), length):
        states.append(copy.deepcopy(state(game)))
        game.apply(action)
    for before in states[:-6:-1]:
        game.undo()
        assert state(game) == before


@given(games(), st.integers(0, 300), st.text(max_size=12), st.booleans())
def test_a_record_read_back_gives_the_same_events(game_and_players, length, name, exact):
    record, players = game_and_players
    record.actions += islice(players.actions(), length)
    if length > 4 and not players.winner:
        record.actions += [action for _, action in islice(players.fouls(), 1) if action]
    record.players[SEATS[0]], record.exact = name, exact
    again = parse_record(str(record))
    assert again == record
    assert list(again.judged()) == list(record.judged())
