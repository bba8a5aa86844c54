"""What the players can read: the calls that stand in the record, and all that was said."""

from collections import deque
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, replace
from enum import StrEnum, auto

from cardref.catalogue import language, tr
from cardref.events import AnyEvent, Hint, MatchOver, Question
from cardref.referee import events
from cardref.referee.events import (
    Breach,
    Collect,
    Event,
    Foul,
    GameOver,
    Mistake,
    Race,
    RoundOver,
    Slap,
    Spit,
)
from cardref.referee.scoresheet import Scoresheet
from cardref.storage.replays import climax
from cardref.voice.script import Script

CAPTIONS_KEPT = 30
CAPTION_SECONDS, GO_SECONDS, LETTERS_A_SECOND = 5.0, 2.5, 12


@dataclass(frozen=True)
class Call:
    action: int
    """Its index in the record."""
    key: Hashable
    """Stays the same while the record is amended."""
    event: Event
    words: str
    said_at: float

    @property
    def is_foul(self) -> bool:
        return isinstance(self.event, Foul)

    @property
    def is_disputable(self) -> bool:
        """Whether it is worth a replay."""
        return isinstance(self.event, Breach | Race | Slap | Collect)


class CallList:
    """Follows a record, so that the page and the record cannot disagree."""

    def __init__(self) -> None:
        self.calls: list[Call] = []
        """The newest first."""
        self._known: dict[Hashable, Call] = {}
        """Also those that were withdrawn, and may come back."""
        self._followed: Hashable = None

    def follow(self, sheet: Scoresheet, script: Script, now: float) -> list[Call]:
        """Returns the calls that are new."""
        if (sheet.version, language()) == self._followed:
            return []
        script = replace(script, names=sheet.record.players)
        is_history = self._followed is None and sheet.was_resumed
        calls, outcome = [], sheet.game.outcome
        for index, action in enumerate(sheet.record.actions):
            key = type(action).__name__, action.t, getattr(action, "seat", None)
            told = sheet.events_unless_overruled(index) if action.overruled else sheet.events[index]
            known, event = self._known.get(key), _main_event(told)
            is_superseded = isinstance(event, GameOver) and event != outcome
            if event and (action.overruled or not is_superseded):
                said_at = known.said_at if known else climax(action) if is_history else now
                calls.append(Call(index, key, event, _words(told, event, script), said_at))
        news = [call for call in calls if call.key not in self._known and not is_history]
        self._known |= {call.key: call for call in calls}
        self.calls, self._followed = calls[::-1], (sheet.version, language())
        return news

    def of_action(self, action: int) -> Call | None:
        return next((call for call in self.calls if call.action == action), None)

    @property
    def last_foul(self) -> Call | None:
        """Or a learner's mistake, which the players may dispute just as quickly."""
        fouls = (call for call in self.calls if isinstance(call.event, Breach))
        return max(fouls, key=lambda call: call.said_at, default=None)


def _main_event(told: list[Event]) -> Event | None:
    """A pile that nobody takes is only a finished stack."""
    listed = [event for event in told if not isinstance(event, Collect) or event.seat]
    kinds = Breach, GameOver, RoundOver, Race, Slap, Collect, Spit
    return next((event for kind in kinds for event in listed if isinstance(event, kind)), None)


def _words(told: list[Event], main: Event, script: Script) -> str:
    """As the voice has them. It says nothing of a close race, or of a pile that is taken."""
    if words := script.words([e for e in told if not isinstance(e, events.NextTurn | events.Play)]):
        return words
    if isinstance(main, Collect) and main.seat:
        return tr("live.takes_a_pile", name=script.name(main.seat))
    return tr("live.close_race")


class Tone(StrEnum):
    """From the most pressing to the least."""

    QUESTION = auto()
    FOUL = auto()
    WIN = auto()
    GO = auto()
    HINT = auto()
    PLAIN = auto()


_TONES = {
    Question: Tone.QUESTION,
    Foul: Tone.FOUL,
    **dict.fromkeys((RoundOver, GameOver, MatchOver), Tone.WIN),
    **dict.fromkeys((Hint, Mistake), Tone.HINT),
    Spit: Tone.GO,
}


@dataclass(frozen=True)
class Caption:
    number: int
    words: str
    tone: Tone
    said_at: float

    def is_fresh(self, now: float) -> bool:
        shortest = GO_SECONDS if self.tone is Tone.GO else CAPTION_SECONDS
        return now - self.said_at < max(shortest, len(self.words) / LETTERS_A_SECOND)


class Captions:
    """All that the voice says, for those who cannot hear it."""

    def __init__(self) -> None:
        self.latest: deque[Caption] = deque(maxlen=CAPTIONS_KEPT)
        """The newest first."""

    def add(self, words: str, now: float, told: Iterable[AnyEvent] = ()) -> None:
        """The most pressing of the events that are `told` gives its tone."""
        if words:
            tones = (_TONES.get(type(event), Tone.PLAIN) for event in told)
            tone = min(tones, key=list(Tone).index, default=Tone.PLAIN)
            number = self.latest[0].number + 1 if self.latest else 1
            self.latest.appendleft(Caption(number, words, tone, now))
