"""Translations of the catalogue: gettext's .po files, which are bundled or the user's own."""

import io
import re
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from gettext import GNUTranslations
from pathlib import Path
from string import Formatter

from babel import Locale, localedata
from babel.messages import Catalog, Message
from babel.messages.mofile import write_mo
from babel.messages.pofile import PoFileError, read_po, write_po
from babel.numbers import format_percent, get_decimal_symbol, get_group_symbol

import cardref
from cardref.catalogue import CATALOGUE, ENGLISH, Language, capitalised, message_id, tr
from cardref.console import warn
from cardref.errors import InputError, blamed_on, readable
from cardref.referee.text import decoded, quoted
from cardref.storage.files import write_whole
from cardref.storage.folders import data_folder

BUNDLED = Path(cardref.__file__).with_name("translations")
VERSION, PROJECT = "1", "cardref"
LARGEST_FILE = 2_000_000
_WHOLE_LINE = re.compile(r'\s*(#.*|(msg\w+(\[\d+\])?\s+)?".*")?\s*')
USUAL_COUNTS = (*range(1, 112), 0)


def own_folder() -> Path:
    return data_folder() / "translations"


def translation_files() -> dict[str, Path]:
    """By language code. One of the user's own takes the place of a bundled one."""
    paths = (path for at in (BUNDLED, own_folder()) for path in sorted(at.glob("[!.]*.po")))
    return {code: path for path in paths if (code := language_code(path.stem))}


def language_code(typed: str) -> str | None:
    """The language's own code, from the like of `de`, `de-AT` or `de_DE.UTF-8`."""
    code = re.split(r"[-_.@]", typed.strip().lower())[0]
    return code if re.fullmatch("[a-z]{2,3}", code) and localedata.exists(code) else None


def language_codes() -> list[str]:
    return list(dict.fromkeys((ENGLISH.code, *translation_files())))


def language_names() -> dict[str, str]:
    """Each language that there is, by its code, in that language."""
    return {code: name_of_language(code) for code in language_codes()}


def name_of_language(code: str) -> str:
    return capitalised(Locale(code).get_display_name() or code)


def load_language(code: str) -> Language:
    """A sentence whose translation is missing or faulty stays in English. Raises InputError."""
    if not (path := translation_files().get(code)):
        return ENGLISH
    catalog, locale, compiled = read_translation(path), Locale(code), io.BytesIO()
    for message in list(faulty(catalog)):
        warn(tr("language.faulty", file=path.name, key=quoted(message.context)))
        catalog.delete(message.id, message.context)
    write_mo(compiled, catalog)
    try:
        translations = GNUTranslations(io.BytesIO(compiled.getvalue()))
    except (ValueError, LookupError) as error:  # in its head
        raise InputError(path, tr("language.damaged", why=error)) from None
    marks = {
        ".": get_decimal_symbol(locale),
        ",": get_group_symbol(locale),
        "%": format_percent(1, locale=locale).replace("100", ""),
    }
    plurals = {locale.plural_form(count): count for count in reversed(USUAL_COUNTS)}
    return Language(code, translations, {"other": 2} | plurals, str.maketrans(marks))


def read_translation(path: Path) -> Catalog:
    """Raises InputError."""
    with blamed_on(path):
        if readable(path).stat().st_size > LARGEST_FILE:
            raise InputError(path, tr("file.too_large", most=LARGEST_FILE // 1000))
        lines = decoded(path.read_bytes()).split("\n")
    for number, line in enumerate(lines, 1):
        if not _WHOLE_LINE.fullmatch(line):  # Babel would take it, and drop its last letter
            raise InputError(path, tr("language.bad_line", line=number))
    try:
        catalog = read_po(lines, language_code(path.stem), abort_invalid=True)
    except (PoFileError, ValueError, LookupError) as error:
        raise InputError(path, tr("language.damaged", why=error)) from None
    if catalog.project == PROJECT and catalog.version != VERSION:
        raise InputError(path, tr("file.newer", version=quoted(catalog.version), newest=VERSION))
    catalog.charset, catalog.fuzzy = "utf-8", False
    return catalog


def untranslated(catalog: Catalog) -> list[str]:
    """The keys of the sentences that would stay in English."""
    found = ((key, catalog.get(message_id(key), key)) for key in CATALOGUE)
    wrong = {message.context for message in faulty(catalog)}
    return [k for k, it in found if not it or it.fuzzy or not all(_forms(it.string)) or k in wrong]


def faulty(catalog: Catalog) -> Iterator[Message]:
    """Those whose fields differ from the English. A plural form may spell its count out."""
    for message in catalog:
        key, given = message.context, [form for form in _forms(message.string) if form]
        if key and key in CATALOGUE and not message.fuzzy:
            wanted = _fields(_forms(message_id(key))[-1])
            allowed = wanted, wanted - {("count", "", None)}
            if any(_fields(form) not in allowed[: 1 + message.pluralizable] for form in given):
                yield message


def bring_up_to_date(path: Path, start_from: Path | None = None) -> None:
    """Writes a translation with every sentence of the catalogue, and all that it has already.

    Where the English has changed or the fields differ, the old translation stays, marked as fuzzy.
    """
    old = read_translation(start_from) if start_from else _blank(path.stem)
    new = Catalog(path.stem, header_comment=old.header_comment, fuzzy=False)
    new.mime_headers = [*old.mime_headers, ("Project-Id-Version", f"{PROJECT} {VERSION}")]
    had = {each.context: each for each in (*old.obsolete.values(), *old) if each.context}
    wrong = {message.context for message in faulty(old)}
    for key in CATALOGUE:
        last = had.pop(key, Message(message_id(key)))
        needs_a_look = key in wrong or _forms(last.id) != _forms(message_id(key))
        flags = ["fuzzy"] if any(_forms(last.string)) and (last.fuzzy or needs_a_look) else []
        new.add(message_id(key), last.string, (), flags, (), last.user_comments, context=key)
    new.obsolete = {key: each for key, each in had.items() if any(_forms(each.string))}
    write_po(text := io.BytesIO(), new, width=0, ignore_obsolete=path.parent == BUNDLED)
    write_whole(path, text.getvalue())


def _blank(code: str) -> Catalog:
    catalog = Catalog(code, header_comment="#", revision_date=datetime.now(UTC))
    catalog.msgid_bugs_address = catalog.last_translator = catalog.language_team = PROJECT
    return catalog


def _forms(text: str | Iterable[str] | None) -> tuple[str, ...]:
    return (text,) if isinstance(text, str) else tuple(text or [""])


def _fields(form: str) -> set[tuple[str | None, ...]]:
    try:
        return {tuple(field) for _, *field in Formatter().parse(form) if field[0] is not None}
    except ValueError:  # a brace is not closed
        return {(form,)}
