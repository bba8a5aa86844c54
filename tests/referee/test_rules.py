import pytest

from cardref.referee import HouseRules, RulesError

WILD = HouseRules(kings_wild=True, must_play="never", payoff=13)


@pytest.mark.parametrize(
    "toml",
    [
        'preset = "kings-wild"\npayoff = 13',
        'version = 1\n[spite-and-malice]\nkings_wild = true\nMust-Play = "Never"\npayoff = "13"',
        "\n".join(map(str, WILD.settings())),
    ],
)
def test_toml(toml):
    assert HouseRules().with_toml(toml) == WILD


def test_a_setting_overrides_its_preset():
    rules = HouseRules().with_settings({"must-play": "aces", "preset": "kings-wild"})
    assert (rules.kings_wild, rules.must_play) == (True, "aces")


@pytest.mark.parametrize(
    ("toml", "message"),
    [
        ("king-wild = true", "unknown setting 'king-wild'; did you mean 'kings-wild'"),
        ('must-play = "ace"', "did you mean 'aces'"),
        ('preset = "kings"', "did you mean 'kings-wild'"),
        ("[spti]", "did you mean 'spit'"),
        ("partners = 1", "true or false"),
        ("payoff = 0", "from 1 to 200"),
        ("payoff = true", "from 1 to 200"),
        ("payoff", "is not TOML"),
        ("version = 2", "format version"),
    ],
)
def test_a_wrong_setting_is_an_error_that_suggests_the_nearest(toml, message):
    with pytest.raises(RulesError, match=message):
        HouseRules().with_toml(toml)


def test_a_file_is_read_as_people_type_it():
    typed = 'version = "1"\nplay-equal = True\ntwo-hands =\xa0yes\nlayout = four-piles  # ours\n'
    meant = HouseRules(play_equal=True, two_hands=True, layout="four-piles")
    assert HouseRules().with_toml(typed) == meant
