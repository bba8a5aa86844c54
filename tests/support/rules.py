"""Any mix of house rules."""

from hypothesis import strategies as st

from cardref.referee import HouseRules, Rank
from cardref.referee.events import Rule
from tests.support.players import SEATS

SHARES = st.dictionaries(st.sampled_from(SEATS[:2]), st.integers(0, 10))
VALUES = {
    "penalty-cards": st.integers(0, 3),
    "foul-limit": st.integers(0, 3),
    "ignore": st.sets(st.sampled_from(Rule), max_size=3),
    "best-of": st.sampled_from([1, 3, 5]),
    "handicap": SHARES,
    "extra-time": SHARES,
    "centre-stacks": st.sampled_from([3, 4, 1, "any"]),
    "side-stacks": st.integers(1, 6),
    "hand-size": st.integers(3, 7),
    "decks": st.sampled_from(["one-each", 5, 6]),
    "wild": st.sets(st.sampled_from(Rank), max_size=2),
    "payoff": st.integers(1, 30),
}
"""For each setting that is neither a switch nor a choice."""


def house_rules():
    choices = {
        setting.name: st.sampled_from(setting.choices) if setting.choices else st.booleans()
        for setting in HouseRules().settings()
    }
    return st.fixed_dictionaries(choices | VALUES).map(HouseRules().with_settings)
