"""Passes events on to the terminal and the voice."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from itertools import product
from typing import Self

from cardref import events as notices
from cardref.catalogue import tr
from cardref.console import NobodyReadsError, OutputError, note, show
from cardref.events import TOO_LATE, Advice, AnyEvent, Json, clock, event_json
from cardref.referee import Record, Seat, events
from cardref.referee.cards import index_of
from cardref.referee.events import Breach, Foul, Rule
from cardref.storage.settings import load_settings
from cardref.voice.relay import Relay
from cardref.voice.script import Script, card_text
from cardref.voice.speaker import NoSpeakerError, Speaker
from cardref.voice.voice import Voice

_BOLD: dict[str, object] = {"bold": True}
_STYLES = {
    Foul | notices.Challenge | events.Penalty | events.Forfeit: _BOLD | {"fg": "red"},
    events.RoundOver | events.GameOver | notices.MatchOver | notices.TargetReached: _BOLD
    | {"fg": "green"},
    notices.Opening | notices.NewRound | notices.Question: _BOLD,
    events.Spit: _BOLD | {"reverse": True},
}


@dataclass
class Announcer:
    script: Script = field(default_factory=Script)
    names: Sequence[str] = ()
    as_json: bool = False
    aloud: bool = True
    voice: Voice | None = None
    writes_files: bool = False
    """The job goes on, whether or not anybody reads its lines."""
    has_other_work: bool = False
    """The job goes on though its lines cannot be written, unless their reader has left."""
    listeners: list[Callable[[Json], None]] = field(default_factory=list)
    """Each is given every event."""
    has_speaker: bool = False
    _fouls_cost: bool = False
    _payoff_said: dict[Seat, int] = field(default_factory=dict)

    def __enter__(self) -> Self:
        if self.aloud and not self.voice:
            try:
                self.voice = Voice(self.names, Speaker(), load_settings().voice)
                self.has_speaker = True
            except NoSpeakerError as error:
                note(tr("terminal.no_speaker", why=error))
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        if not failure:
            self.finish_speaking()
        if self.voice:
            self.voice.speaker.close()

    def relay(self) -> Relay:
        """From now on, pages can play the voice too, even if this computer is silent."""
        self.voice = self.voice or Voice(self.names, Relay(None), load_settings().voice)
        if not isinstance(self.voice.speaker, Relay):
            self.voice.speaker = Relay(self.voice.speaker)
        return self.voice.speaker

    def learn(self, names: Sequence[str]) -> None:
        """Takes the names of the players to come."""
        if self.voice and not set(names) <= {"", *self.names}:
            self.voice.learn(names)
        self.names = names

    def learn_again(self) -> None:
        """The language has changed, or the recording of a name."""
        if self.voice:
            self.voice.learn_again(list({*self.names, *self.script.names.values()}))

    def say_name(self, name: str) -> None:
        """As the calls have it. It takes a few seconds, if that is yet to be rendered."""
        if self.voice:
            self.voice.say_name(name)

    def introduce(self, record: Record) -> None:
        """Takes a new game's seats and rules."""
        names, rules = [name for name in record.players.values() if name], record.rules
        if self.voice and not set(names) <= set(self.names):  # those of a game that is resumed
            self.voice.learn(names)
        if any(self.names) and not names:
            note(tr("terminal.wrong_names", names=len(self.names), seats=len(record.players)))
        self.script, self._payoff_said = replace(self.script, names=record.players), {}
        self._fouls_cost = bool(rules.must_put_back or rules.penalty_cards or rules.foul_limit)

    def announce(self, moment: Sequence[AnyEvent], now: float) -> None:
        for listener, event in product(self.listeners, moment):
            if not isinstance(event, Advice):
                listener(event_json(event, now))
        news = list(map(self._news_in, moment))
        if self.voice:
            self.voice.say([e for e in news if self._fouls_cost or _matters(e, now)], self.script)
        try:
            for event, call in zip(moment, self.script.calls(news), strict=True):
                self._print(event, " ".join(call), now)
        except NobodyReadsError:
            if not self.writes_files:
                raise
        except OutputError as error:
            if not (self.writes_files or self.has_other_work):
                raise
            note(tr("terminal.goes_on", error=error))

    def say_at_once(self, *moment: AnyEvent) -> str:
        """Says what the players have asked to hear, and returns the words."""
        script = replace(self.script, say_turns=True)
        if self.voice:
            self.voice.say(moment, script)
        return script.words(moment)

    def hush(self) -> None:
        if self.voice:
            self.voice.speaker.hush()

    @property
    def is_speaking(self) -> bool:
        return self.voice is not None and self.voice.speaker.is_playing

    def finish_speaking(self) -> None:
        if self.voice:
            self.voice.speaker.wait()

    def _news_in(self, event: AnyEvent) -> AnyEvent:
        """A new turn, without the counts that have not changed since they were said."""
        if not isinstance(event, events.NextTurn):
            return event
        said, self._payoff_said = self._payoff_said, dict(event.payoff)
        return replace(event, payoff=tuple((s, n) for s, n in event.payoff if said.get(s) != n))

    def _print(self, event: AnyEvent, words: str, now: float) -> None:
        if isinstance(event, Advice):
            if words:
                note(words)
        elif self.as_json:
            show(json.dumps(event_json(event, now)))
            if self.aloud and not self.voice and words:
                note(words)
        elif line := self._move_line(event) or (words and f"{clock(now)}  > {words}"):
            is_later_round = isinstance(event, notices.NewRound) and event.number > 1
            if is_later_round or isinstance(event, notices.Opening):
                show("")
            show(line, **next((it for kind, it in _STYLES.items() if isinstance(event, kind)), {}))

    def _move_line(self, event: AnyEvent) -> str:
        if isinstance(event, notices.NewRound):
            return tr("terminal.round", number=event.number)
        if not isinstance(event, events.Play | events.Discard):
            return ""
        name, card = self.script.name(event.seat), card_text(event.card)
        if isinstance(event, events.Discard):
            line = tr("terminal.discard", name=name, card=card)
        else:
            key = "terminal.play_on" if event.onto else "terminal.play"
            rank, onto = event.stands_for and index_of(event.stands_for), card_text(event.onto)
            line = tr(f"{key}_as" if rank else key, name=name, card=card, onto=onto, rank=rank)
            if event.verdict is events.Verdict.UNSURE:
                line = tr("terminal.unsure", move=line)
        return f"{clock(event.t)}    {line}"


def _matters(event: AnyEvent, now: float) -> bool:
    """A missed play or a misdeal is dated from when the table stilled, and still stands."""
    if isinstance(event, Breach) and (event.card or event.rule is Rule.EARLY_SLAP):
        return now - event.t <= TOO_LATE
    return True
