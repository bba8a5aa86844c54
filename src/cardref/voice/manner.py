"""How the players want the referee to sound."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from cardref.referee.names import name_key

SLOWEST, FASTEST = 0.6, 1.6


@dataclass(frozen=True)
class Manner:
    voice: str | None = None
    """Part of the name of one of this computer's voices. None for the bundled one."""
    speed: float = 1
    volume: int = 100
    """In per cent."""
    countdown: bool = False
    pronunciations: Mapping[str, str] = field(default_factory=dict)
    """Each name that the speech engine gets wrong, spelt as it sounds."""

    def sound_of(self, name: str) -> str:
        spellings = {name_key(each): sound for each, sound in self.pronunciations.items()}
        return spellings.get(name_key(name), name)
