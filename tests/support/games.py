"""Games in front of a live referee, which a test plays by hand and drives through the routes."""

from cardref.referee import read_record
from cardref.referee.events import Foul
from tests.support.browser import client_of
from tests.support.scenes import BACK
from tests.support.table import Table
from tests.support.watching import go_live

NAMES = "Ann", "Bob"


def spit(record, **options):
    table = Table("6S 8H KD KC 2S", "7D TC TD 2H 2C")
    app = go_live(table, record, NAMES, **options)
    table.wait(2.5)
    table.flip("5H", "9S")
    return table, app, client_of(app)


def spite(record, **options):
    table = Table("", "")
    app = go_live(table, record, NAMES, **options)
    deal_spite(table)
    return table, app, client_of(app)


def speed(record, **options):
    table = Table("", "")
    app = go_live(table, record, NAMES, **options)
    deal_speed(table)
    return table, app, client_of(app)


def deal_spite(table, bottom="9H", top="QC"):
    for place, name in (("s", BACK), ("b0", BACK), ("b0", bottom), ("t4", BACK), ("t4", top)):
        table.put(place, name)
    table.wait(2)


def deal_speed(table, first="5H", second="9S"):
    for place in ("s", "c2", "b4", "t0"):
        table.put(place, BACK)
    table.flip(first, second)
    table.wait(2)


def clear(table):
    for pile in table.piles.values():
        pile.clear()
    table.wait(3)


def fouls_in(record):
    judged = read_record(record).judged()
    return [event.rule for events in judged for event in events if isinstance(event, Foul)]


def state_of(app):
    return client_of(app).get("/state").json
