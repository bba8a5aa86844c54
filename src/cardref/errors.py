"""The errors that users see."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

from cardref.catalogue import tr
from cardref.referee.errors import RefereeError
from cardref.referee.text import is_showable


class InputError(Exception):
    """Input that cannot be used. The message is one line that names it and the cause."""

    def __init__(self, subject: object, cause: object) -> None:
        super().__init__(printable(tr("list.labelled", label=subject, text=cause)))
        self.cause = printable(str(cause))


class RefusalError(Exception):
    """What the players asked of the page cannot be done. The message is a sentence for them."""


def printable(text: str) -> str:
    """Users' text must not break a line, or steer the terminal."""
    if is_showable(text):
        return text
    return "".join(char if is_showable(char) else repr(char)[1:-1] for char in text)


@contextmanager
def blamed_on(subject: object, failure: str = "file.unreadable") -> Iterator[None]:
    """`failure` is the key of what is said if the system refuses."""
    try:
        yield
    except RefereeError as error:
        raise InputError(subject, error) from None
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(subject, tr(failure, why=error.strerror or error)) from None


def writing(subject: object) -> AbstractContextManager[None]:
    return blamed_on(subject, "file.unwritable")


def readable(name: str | Path) -> Path:
    """The path of an ordinary file that has something in it."""
    path = Path(name)
    with blamed_on(name):
        if not path.exists():
            raise InputError(name, tr("file.missing"))
        refuse_unless_ordinary(path)
        with path.open("rb") as file:
            if not file.read(1):
                raise InputError(name, tr("file.empty"))
    return path


def refuse_unless_ordinary(path: Path) -> None:
    if not path.is_file():
        raise InputError(path, tr("file.folder" if path.is_dir() else "file.special"))
