"""What the referee refuses. To a `Game`, an illegal move is no error: it is judged."""

from cardref.catalogue import tr


class RefereeError(ValueError):
    """The base of the others. Its message is one line that names the cause."""


class RulesError(RefereeError):
    """A house rule, or its value, is unknown."""


class ActionError(RefereeError):
    """An action has no meaning, or more than one, in this game."""


class IllegalMoveError(ActionError):
    """A `Board` was given a move that is not among its legal ones."""


class RecordError(RefereeError):
    """A record cannot be read."""

    def __init__(self, cause: str, line: int | None = None) -> None:
        super().__init__(tr("record.on_line", line=line, words=cause) if line else cause)
        self.line = line
