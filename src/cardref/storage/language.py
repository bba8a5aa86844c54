"""Which language is used: the one that was chosen, or else the browser's, or else the system's."""

from collections.abc import Iterable
from contextlib import suppress

from cardref.catalogue import ENGLISH, Language, language, tr, use_language
from cardref.console import warn
from cardref.errors import InputError
from cardref.referee.text import unknown
from cardref.storage.settings import stored_settings
from cardref.storage.translations import (
    language_code,
    language_codes,
    language_names,
    load_language,
)
from cardref.system import preferred_languages


def language_named(typed: str) -> Language:
    """By its code, or by its own name. Raises InputError."""
    names = language_names()
    by_name = (code for code, name in names.items() if name.casefold() == typed.strip().casefold())
    if (code := next(by_name, None) or language_code(typed) or "") not in names:
        raise InputError("--language", unknown("language", typed, names))
    return load_language(code)


def chosen_language() -> str | None:
    """The code of the one that was chosen on the page."""
    with suppress(InputError):  # whatever needs the other settings says what is wrong with them
        return stored_settings().language
    return None


def use_usual_language(of_the_browser: Iterable[str] = ()) -> None:
    """`of_the_browser` are the languages that it asks for, with the best first."""
    wanted = filter(None, (chosen_language(), *of_the_browser, *preferred_languages()))
    known = (code for code in map(language_code, wanted) if code in language_codes())
    if (code := next(known, None) or ENGLISH.code) != language().code:
        try:
            use_language(load_language(code))
        except InputError as error:
            warn(tr("settings.unused", error=error))
