"""Spanish, German and French, and a language that a user adds."""

import json
import re
import shutil
from itertools import product

import pytest

from cardref.catalogue import CATALOGUE, language, message_id, template, tr, use_language
from cardref.console import warnings
from cardref.errors import InputError
from cardref.referee import Card, Rank, Seat, parse_record
from cardref.referee.events import Foul, GameOver, Mistake, Penalty, Rule
from cardref.reports.page import report_html
from cardref.storage import translations
from cardref.storage.language import language_named, use_usual_language
from cardref.storage.settings import remember
from cardref.storage.translations import BUNDLED, load_language, read_translation
from cardref.voice.script import Script, card_text
from tests.support.fixtures import FIXTURES

CODES = "es", "de", "fr"
RECORD = FIXTURES.parent.parent / "seeds" / "examples" / "spit.wrong_rank.txt"
SCRIPT = Script({Seat.BOTTOM: "Kim", Seat.TOP: "Alex"})
ITALIAN = """msgid ""
msgstr "Plural-Forms: nplurals=2; plural=(n != 1);\\n"

msgctxt "voice.wins_round"
msgid "{name} wins the round."
msgstr "%s"
"""


def words_in(text):
    return set(re.findall(r"[^\W\d_]{2,}", re.sub(r"\{.*?\}", " ", text).lower()))


def english_in(text, code):
    """The catalogue's English words that it has, but for those of the language's own too."""
    own = (
        form for message in read_translation(BUNDLED / f"{code}.po") for form in [message.string]
    )
    return words_in(text) & words_in(str(list(CATALOGUE.values()))) - words_in(str(list(own)[1:]))


def add_italian(sentence, encoding="utf-8"):
    translations.own_folder().mkdir(parents=True, exist_ok=True)
    (path := translations.own_folder() / "it.po").write_text(ITALIAN % sentence, encoding)
    return path


@pytest.mark.parametrize("path", sorted(BUNDLED.glob("*.po")), ids=lambda path: path.stem)
def test_every_sentence_is_translated_with_the_fields_of_its_english(path):
    catalog = read_translation(path)
    assert [message.context for message in translations.faulty(catalog)] == []
    assert translations.untranslated(catalog) == []
    assert len(catalog) == len(CATALOGUE)


@pytest.mark.parametrize("code", CODES)
def test_no_longer_sentence_is_only_a_copy_of_the_english(code):
    use_language(load_language(code))
    copies = [key for key in CATALOGUE if template(key) in message_id(key)]
    assert [key for key in copies if len(words_in(template(key))) > 3] == []


@pytest.mark.parametrize(
    "sentence", ["", "Vince.", "{nome} vince.", "{name.__class__} vince.", "{name!r}", "{name"]
)
def test_a_sentence_that_is_missing_or_has_other_fields_is_found_and_stays_in_english(sentence):
    path = add_italian(sentence)
    use_language(load_language("it"))
    assert "voice.wins_round" in translations.untranslated(read_translation(path))
    assert tr("voice.wins_round", name="Kim") == "Kim wins the round."
    assert len(warnings) == bool(sentence)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_language_is_added_by_a_file_however_that_is_saved(encoding):
    add_italian("{name} è il vincitore.", encoding)
    use_language(language_named("Italiano"))
    assert tr("voice.wins_round", name="Kim") == "Kim è il vincitore."
    assert tr("voice.take_it_back") == "Take it back."


def test_the_file_to_translate_has_every_sentence_and_keeps_what_is_done(cardref):
    path = add_italian("{name} vince.")
    assert cardref("languages", "--add", "it").returncode == 0
    assert len(read_translation(path)) == len(CATALOGUE)
    listed = map(json.loads, cardref("languages", "--json").stdout.splitlines())
    assert {each["code"]: each["untranslated"] for each in listed} == {
        **dict.fromkeys(("en", *CODES), 0),
        "it": len(CATALOGUE) - 1,
    }


def test_a_translation_of_english_that_has_changed_is_kept_and_not_used():
    path = add_italian("{name} vince.")
    path.write_text(path.read_text().replace("wins the round", "has won"))
    translations.bring_up_to_date(path, path)
    use_language(load_language("it"))
    assert "{name} vince." in path.read_text()
    assert tr("voice.wins_round", name="Kim") == "Kim wins the round."


@pytest.mark.parametrize(
    "text", ['msgid "a"\nmsgstr "b', "hello\n", ITALIAN.replace("(n != 1)", "import os")]
)
def test_a_damaged_translation_is_refused_by_name(text):
    add_italian("").write_text(text)
    with pytest.raises(InputError, match=r"it\.po: (line|is not a translation)"):
        load_language("it")


@pytest.mark.parametrize(
    ("chosen", "browser", "system", "code"),
    [
        (None, [], "de_AT.UTF-8", "de"),
        (None, [], "pt:fr", "fr"),
        (None, [], "C", "en"),
        (None, ["ja", "es-MX", "en"], "de", "es"),
        (None, ["en-GB", "de"], "de", "en"),
        (None, ["ja"], "de", "de"),
        ("fr", ["es"], "de", "fr"),
    ],
)
def test_the_choice_comes_first_then_the_browser_then_the_system(
    monkeypatch, chosen, browser, system, code
):
    monkeypatch.setenv("LANGUAGE", system)
    remember(language=chosen)
    use_usual_language(browser)
    assert language().code == code


@pytest.mark.parametrize(
    ("code", "on_a_queen", "on_a_jack", "index"),
    [
        ("es", "sobre una reina", "sobre una jota", "Q♥"),
        ("de", "auf eine Dame", "auf einen Buben", "D♥"),
        ("fr", "sur une dame", "sur un valet", "D♥"),
    ],
)
def test_a_card_has_its_name_its_gender_and_its_letter(code, on_a_queen, on_a_jack, index):
    use_language(load_language(code))
    for kind, (onto, words) in product((Foul, Mistake), [("QH", on_a_queen), ("JH", on_a_jack)]):
        more = {"fitting": (Rank.TEN,)} if kind is Mistake else {}
        event = kind(0, Rule.WRONG_RANK, Seat.BOTTOM, Card.parse("5C"), Card.parse(onto), **more)
        assert words in SCRIPT.words([event])
    assert card_text(Card.parse("QH")) == index


@pytest.mark.parametrize(
    ("code", "one", "two"),
    [
        ("es", "una carta", "2 cartas"),
        ("de", "eine Karte", "2 Karten"),
        ("fr", "une carte", "2 cartes"),
    ],
)
def test_a_count_chooses_the_plural(code, one, two):
    use_language(load_language(code))
    assert one in SCRIPT.words([Penalty(0, Seat.TOP, 1, None)]).replace("Eine", "eine")
    assert two in SCRIPT.words([Penalty(0, Seat.TOP, 2, None)])


def test_marks_and_numbers_are_written_as_each_language_writes_them():
    use_language(load_language("es"))
    assert SCRIPT.words([GameOver(0, Seat.TOP)]) == "¡Alex gana la partida!"
    use_language(load_language("fr"))
    assert SCRIPT.words([Foul(0, Rule.OUT_OF_TURN, Seat.TOP)]).startswith("Faute, Alex\xa0: ")
    assert "99,5\xa0%" in tr("report.sure.of_card", odds=0.995)
    assert tr("page.play.cards_left", count=0) == tr("page.play.cards_left", count=1).replace(
        "1", "0"
    )


@pytest.mark.parametrize("code", CODES)
def test_the_demo_prints_no_english(cardref, code):
    done = cardref("demo", "--language", code)
    assert done.stdout.count("\n") > 20
    assert not words_in(done.stdout) & {"the", "plays", "player", "wins", "take", "back", "round"}
    assert english_in(re.sub(r"\(.*?\)", "", done.stderr) + done.stdout, code) == set()


@pytest.mark.parametrize("code", CODES)
def test_a_report_has_no_english(code):
    use_language(load_language(code))
    page = report_html([parse_record(RECORD.read_text())], "", None, []).decode()
    shown = re.sub(r"(?s)<(script|style).*?</\1>|<.*?>", " ", page)
    assert f'<html lang="{code}">' in page
    assert english_in(shown, code) - {"ann", "bob"} == set()


def test_records_and_json_are_the_same_in_every_language(cardref, home, tmp_path, monkeypatch):
    (home / "games").mkdir(parents=True)
    nameless = re.sub(r"(?m)^(bottom|top):.*", r"\1:", RECORD.read_text())
    (home / "games" / "a.txt").write_text(nameless.replace("Ann", "bottom").replace("Bob", "top"))
    video = shutil.copy(FIXTURES / "foul.mp4", tmp_path)
    printed = []
    for code in ("en", "de"):
        monkeypatch.setenv("LANGUAGE", code)
        commands = ["games"], ["stats", home / "games" / "a.txt"], ["check", RECORD], ["rules"]
        runs = [cardref(*each, "--json") for each in (*commands, ["replay", video, "--save", code])]
        assert all(run.stdout for run in runs)
        printed.append([*(run.stdout for run in runs), (tmp_path / code).read_text()])
    assert printed[0] == printed[1]


def test_an_unknown_language_is_refused_with_those_that_there_are(cardref):
    done = cardref("--language", "klingon", "rules")
    assert (done.returncode, done.stdout) == (2, "")
    assert "choose from en, de, es, fr" in done.stderr
