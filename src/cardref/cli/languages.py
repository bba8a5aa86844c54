"""`languages`: lists the languages, and begins a translation."""

import json

import click

from cardref.catalogue import CATALOGUE, ENGLISH, tr
from cardref.cli import options
from cardref.console import note, show
from cardref.errors import InputError
from cardref.referee.text import quoted
from cardref.reports.history import table_text
from cardref.storage import translations
from cardref.storage.files import as_others_see


@options.command("languages")
@click.option("--add", metavar="CODE")
@options.json_option
def languages_command(add: str | None, *, as_json: bool) -> None:
    if add is not None:
        _begin(add)
        return
    found = [(*each, _untranslated(each[0])) for each in translations.language_names().items()]
    if as_json:
        show(*(json.dumps({"code": c, "name": name, "untranslated": n}) for c, name, n in found))
    else:
        lacking = {count: tr("language.lacks", count=count) for *_, count in found if count}
        show(*table_text([(code, name, lacking.get(count, "")) for code, name, count in found]))


def _begin(typed: str) -> None:
    if not (code := translations.language_code(typed)) or code == ENGLISH.code:
        raise InputError("--add", tr("language.no_code", text=quoted(typed)))
    path = translations.own_folder() / f"{code}.po"
    translations.bring_up_to_date(path, translations.translation_files().get(code))
    note(tr("language.begun", file=as_others_see(path), code=code))


def _untranslated(code: str) -> int:
    if not (path := translations.translation_files().get(code)):
        return 0
    try:
        return len(translations.untranslated(translations.read_translation(path)))
    except InputError as error:
        note(tr("settings.unused", error=error))
        return len(CATALOGUE)
