"""Tells who is who when the players' names change."""

from collections.abc import Mapping

from cardref.referee.table import Seat


def seats_now(before: Mapping[Seat, str], now: Mapping[Seat, str]) -> dict[Seat, Seat]:
    """Where each seat's player sits now. One whose name is gone has had it spelt anew."""
    seats = {name: seat for seat, name in now.items() if name}
    moves = {seat: seats.pop(name) for seat, name in before.items() if name in seats}
    moves |= {
        seat: seat for seat in now if seat in before.keys() - moves.keys() - {*moves.values()}
    }
    free = (seat for seat in now if seat not in moves.values())
    return moves | dict(zip((seat for seat in before if seat not in moves), free, strict=True))
