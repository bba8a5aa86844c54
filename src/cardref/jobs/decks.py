"""`decks`: lists the taught decks, and forgets them."""

import json

from cardref.messages.console import note, show
from cardref.storage.decks import deck_files, forget_deck
from cardref.storage.outputs import as_others_see


def list_decks(*, as_json: bool) -> None:
    paths = list(map(as_others_see, deck_files()))
    if as_json:
        show(*(json.dumps({"name": path.stem, "file": str(path)}) for path in paths))
    elif paths:
        show(*(f"{path.stem}: {path}" for path in paths))
    else:
        note("No deck has been learned. `cardref learn-deck` learns one.")


def forget(name: str) -> None:
    forget_deck(name)
    note(f"Forgot the deck {name}.")
