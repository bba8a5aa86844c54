"""The command line: its commands and their options."""

from cardref.cli.commands import cardref, main

__all__ = ["cardref", "main"]
