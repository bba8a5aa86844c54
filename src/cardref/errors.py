"""The one error that users see."""


class InputError(Exception):
    """Input that cannot be used. The message is one line that names it and the cause."""

    def __init__(self, subject: object, cause: str) -> None:
        name = "".join(char if char.isprintable() else repr(char)[1:-1] for char in str(subject))
        super().__init__(f"{name}: {cause}")
