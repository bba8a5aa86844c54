"""The game of Spit. seeds/spit.md states its rules."""

from collections import Counter
from copy import deepcopy

from cardref.catalogue import tr
from cardref.referee import actions, events
from cardref.referee.actions import Action, Claim, Deal, Move, Take, TurnUp, Wait
from cardref.referee.cards import Card
from cardref.referee.errors import ActionError
from cardref.referee.events import Cause, Event, Foul, Rule, Verdict
from cardref.referee.fouls import FoulSheet
from cardref.referee.racing import CENTRES, TIME_TO_PLAY, Landed, RacingGame, are_neighbours
from cardref.referee.rules import share_of
from cardref.referee.spit_cards import SpitCards
from cardref.referee.table import Place, Role, Seat


class Spit(RacingGame):
    name = "spit"
    _SHARED = frozenset({Role.CENTRE, Role.STOCK})
    _OWN = frozenset({Role.ROW, Role.STOCK})

    def _set_up(self) -> None:
        self.cards = SpitCards(self.table, self.seats, self.rules, exact=self.exact)
        self.rounds_won = Counter[Seat]()
        self.round_end: events.RoundOver | None = None
        self._begun = False
        self._begin_racing()
        self._owe_a_flip: set[Seat] = set()
        self._has_played = False
        """Since the last flip."""

    @property
    def deal_is_over(self) -> bool:
        return self.round_end is not None

    @property
    def flip_is_due(self) -> bool:
        """Whether play waits for a spit card."""
        is_owed = not self._has_played and any(map(self.cards.in_stock, self._owe_a_flip))
        return is_owed and not self.cards.one_spits_alone

    @property
    def both_owe_a_flip(self) -> bool:
        return len(self._owe_a_flip) == len(self.seats)

    def fits(self, card: Card, onto: Card | None) -> bool | None:
        """One rank up or down. Unless the house says not, the ace is next to the king."""
        if onto is None:
            return False
        fits = are_neighbours(card, onto, wrap=self.rules.wrap, equal=self.rules.play_equal)
        if not fits or not self.rules.alternate_colours:
            return fits
        return card.is_red != onto.is_red if card.suit and onto.suit else None

    def plays(self, seat: Seat) -> list[tuple[Place, Place]]:
        centres = [(centre, self.table.top(centre)) for centre in CENTRES]
        return [
            (place, centre)
            for place, card in self.table.tops(Role.ROW, seat).items()
            for centre, onto in centres
            if self.fits(card, onto)
        ]

    def cards_left(self, seat: Seat) -> int:
        return self.cards.in_layout(seat)

    def time_to_play(self, seat: Seat) -> float:
        """The seconds for which a player may overlook a play."""
        return TIME_TO_PLAY + share_of(seat, self.rules.extra_time)

    def would_be_misdeal(self, deal: Deal) -> bool:
        return self.gathered().is_misdeal(deal)

    def gathered(self) -> SpitCards:
        """The counts as they would be, were the round gathered up now."""
        cards = deepcopy(self.cards)
        if self._begun:
            cards.settle(self.round_end)
        return cards

    def _supply(self, place: Place) -> Place | None:
        if not place.seat:
            return None
        return place if place.role is Role.STOCK else self.cards.covered[place.seat]

    def _other(self, action: Action) -> list[Event]:
        match action:
            case Deal():
                return self._deal(action)
            case actions.CallSpit():
                if not self.exact or not self._any_play():
                    self._owe_a_flip, self.disputed = set(self.seats), None
                return [events.Spit(action.t)]
            case Wait():
                return self._wait(action)
            case Take():
                return self._take(action)
            case Claim():
                return self._claim(action)
            case actions.Out() if not self.round_end:
                return self._end_round(action.t, action.seat)
            case actions.Count():
                self.cards.recount(action.place, action.cards, is_sure=action.sure)
            case actions.SetTurn():
                raise ActionError(tr("referee.no_turns", game=self.name))
        return []

    def _deal(self, deal: Deal) -> list[Event]:
        if self.outcome and self.exact:
            raise ActionError(tr("referee.game_over"))
        is_unsettled = self._out_by_a_foul() and not self.round_end
        found = self._end_round(deal.t, None) if is_unsettled else []
        if self._begun:
            self.cards.settle(self.round_end)
        self._begun, self.round_end, self.fouls = False, None, FoulSheet(self.table)
        self._begin_racing()
        self._owe_a_flip = set(self.seats)
        wrong = not deal.joined and self.cards.is_misdeal(deal)
        self.cards.deal(deal)
        return found + (self._call(deal, Foul(deal.t, Rule.MISDEAL, deal.seat)) if wrong else [])

    def _move(self, move: Move) -> list[Event]:
        source, target = move.source or self._find(move), move.target
        if target.role is Role.STOCK or (target.role is Role.CENTRE and target not in CENTRES):
            raise ActionError(tr("referee.no_such_move", target=target))
        seat = move.seat or (source and source.seat)
        if source and source.role is Role.STOCK and not target.seat:
            return self._flip(move, seat) + self._ending(move.t, None)
        if not source or not seat:
            self._last_on.pop(target, None)
            self.cards.lose_count()
            self.table.reveal(move.card, None, target)
            return [events.Unexplained(move.t, move.card, target=target)]
        if not target.seat:
            self._begun = self._has_played = True
            return self._play(move, seat, source) + self._ending(move.t, seat)
        if source.role is Role.CENTRE:
            return self._put_back(move, seat, source)
        return self._within_row(move, seat, source) + self._ending(move.t, None)

    def _turn_up(self, turn: TurnUp) -> list[Event]:
        found = super()._turn_up(turn)
        self.cards.turned[turn.place] += 1
        return found + self._ending(turn.t, None)

    def _find(self, move: Move) -> Place | None:
        if not move.seat:
            return None
        card, tops = move.card, self.table.tops(Role.ROW, move.seat).items()
        alike = [place for place, top in tops if top.may_be(card) and not (top.suit and card.suit)]
        places = [place for place, top in tops if top == card] or alike
        if len(places) != 1:
            shown = " ".join(str(top) for _, top in sorted(tops)) or tr("referee.no_card_yet")
            key = "referee.twice_in_row" if places else "referee.not_in_row"
            raise ActionError(tr(key, card=card, seat=move.seat, shown=shown))
        return places[0]

    def _wrong_rank(self, move: Move, seat: Seat, onto: Card | None) -> Foul:
        is_one_colour = onto and onto.suit and onto.is_red == move.card.is_red
        clashes = True if self.rules.alternate_colours and is_one_colour else None
        return Foul(move.t, Rule.WRONG_RANK, seat, move.card, onto, same_colour=clashes)

    def _within_row(self, move: Move, seat: Seat, source: Place) -> list[Event]:
        card, target = move.card, move.target
        onto = self.table.top(target) if source != target else None
        mismatch = self._carry(move, source)
        rule, sure = None, not mismatch
        if onto and not (self.rules.stack_equal and card.may_be(onto)):
            rule = Rule.LAYOUT_STACK
        elif not onto and target.number > self.cards.piles:
            piles = len(self.table.tops(Role.ROW, seat))
            # The pile that it left may still hold face-down cards.
            if piles + self.cards.may_cover_more(source) > self.cards.piles:
                rule = Rule.SIXTH_PILE
        undone = self._last_on.pop(source, None)
        if undone and undone.move.card == card and undone.move.source == target:
            return [*mismatch, events.PutBack(move.t, seat, card, source=source, target=target)]
        calls: list[Event] = []
        if rule and not self.round_end:
            self._last_on[target] = Landed(move, onto, Verdict.ILLEGAL, on_disputed=False)
            calls = self._call(move, Foul(move.t, rule, seat, card, onto), sure=sure)
        return [*mismatch, events.Fill(move.t, seat, card, source=source, target=target), *calls]

    def _flip(self, move: Move, seen: Seat | None) -> list[Event]:
        seat = seen or max(sorted(self._owe_a_flip) or self.seats, key=self.cards.in_stock)
        calls: list[Event] = []
        if not self._owe_a_flip:
            if not self.disputed and (missed := self._any_play()):
                card, onto = map(self.table.top, missed)
                foul = Foul(move.t, Rule.EARLY_SPIT, seat, move.card, onto, card)
                calls = self._call(move, foul, sure=seen is not None)
            self._owe_a_flip = set(self.seats)
        # A player who spits alone may flip for both.
        self._owe_a_flip.remove(seat if seat in self._owe_a_flip else self.cards.opponent[seat])
        self.cards.flip(seat, move.target, seen=seen is not None)
        self._has_played = False
        self.table.reveal(move.card, self.cards.stock[seat], move.target)
        self._last_on.pop(move.target, None)
        self._begun, self.disputed = True, None
        stock = self.cards.stock[seat]
        return [events.Flip(move.t, seat, move.card, source=stock, target=move.target), *calls]

    def _wait(self, wait: Wait) -> list[Event]:
        plays = self.plays(wait.seat)
        has_time = (wait.seconds or TIME_TO_PLAY) < self.time_to_play(wait.seat)
        if not plays or self.disputed or self.round_end or self.flip_is_due or has_time:
            return []
        card, onto = map(self.table.top, plays[0])
        return self._call(wait, Foul(wait.t, Rule.MISSED_PLAY, wait.seat, None, onto, card))

    def _take(self, take: Take) -> list[Event]:
        if take.place not in CENTRES:
            raise ActionError(tr("referee.not_takeable", place=take.place))
        size = len(self.table.face_up[take.place])
        empty = [seat for seat in self.seats if not self.cards_left(seat)]
        is_won = empty and self.exact and not self.round_end
        found = self._end_round(take.t, empty[0]) if is_won else []
        source = take.place if take.seat and self.round_end else None
        found.append(events.Collect(take.t, take.seat, size, source=source))
        if not take.seat:
            return found
        if not self.round_end:  # the pile is put back, or the next deal shows otherwise
            return found + self._call(take, Foul(take.t, Rule.EARLY_SLAP, take.seat))
        self.cards.take(take.seat, take.place)
        return found

    def _claim(self, claim: Claim) -> list[Event]:
        if claim.place not in CENTRES:
            raise ActionError(tr("referee.not_claimable", place=claim.place))
        if not self.round_end or self.rules.slap != "both":
            return []
        sizes = {centre: len(self.table.face_up[centre]) for centre in CENTRES}
        if seat := claim.seat or self.round_end.seat:
            self.cards.claim(seat, claim.place)
        return [events.Slap(claim.t, claim.seat, sizes.pop(claim.place), *sizes.values())]

    def _penalise(self, t: float, seat: Seat, cards: int) -> events.Penalty:
        source = self.cards.stock[self.cards.opponent[seat]] if self.cards.refilled else None
        return events.Penalty(t, seat, self.cards.penalise(seat, cards), source)

    def _forfeit(self, t: float, seat: Seat, cause: Cause) -> list[Event]:
        won = self._award(t, self.cards.opponent[seat], wins_game=self.cards.refilled)
        return [events.Forfeit(t, seat, cause), *won]

    def _out_by_a_foul(self) -> Seat | None:
        return next((s for s in sorted(self._last_was_illegal) if not self.cards_left(s)), None)

    def _ending(self, t: float, player: Seat | None) -> list[Event]:
        """The round's end, where the counts can be trusted to tell it."""
        cards = self.cards
        if not self.exact or self.round_end or self.disputed or not self._begun:
            return []
        is_uncovered = player and not self.table.face_down[cards.covered[player]]
        if player and is_uncovered and not cards.in_layout(player):
            return self._end_round(t, player)
        if any(map(cards.in_stock, self.seats)) or self._any_play():
            return []
        return [] if any(map(self._has_chore, self.seats)) else self._end_round(t, None)

    def _has_chore(self, seat: Seat) -> bool:
        """A card to turn, or a space that can be filled."""
        return len(self.table.tops(Role.ROW, seat)) < min(self.cards.piles, self.cards_left(seat))

    def _any_play(self) -> tuple[Place, Place] | None:
        return next((play for seat in self.seats for play in self.plays(seat)), None)

    def _end_round(self, t: float, seat: Seat | None) -> list[Event]:
        """`seat` has no cards left, or else nobody can go on."""
        out = seat or self._out_by_a_foul()
        if out and out in self._last_was_illegal:
            return self._forfeit(t, out, Cause.ILLEGAL_LAST_CARD)
        if not seat:
            return self._award(t, None, wins_game=False)
        cards = self.cards
        is_clear = cards.had_no_spit_cards(seat) and not cards.penalty_of(seat)
        is_at_the_deal = self.exact and not self._begun
        had_no_cards = is_at_the_deal and cards.in_layout(seat) + cards.in_stock(seat) == 0
        return self._award(t, seat, wins_game=cards.refilled or is_clear or had_no_cards)

    def _award(self, t: float, seat: Seat | None, *, wins_game: bool) -> list[Event]:
        self._begun, self.round_end = True, events.RoundOver(t, seat)
        if seat:
            self.rounds_won[seat] += 1
        if not wins_game:
            return [self.round_end]
        self.outcome = events.GameOver(t, seat)
        return [self.round_end, self.outcome]
