"""Speed: how its table looks, how likely each move is, and how it is umpired and shown."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import combinations
from math import exp, inf, log, prod

from cardref.events import Advice, Measure
from cardref.games import racing
from cardref.games.description import Description, Display
from cardref.games.racing import FLIPPED_FROM, LATE_FLIP, ON_ITS_WAY, ONE_PAIR
from cardref.games.spread import PlacedPile, Spread, as_point
from cardref.games.tactics import Tactics
from cardref.games.umpire import Phase, Umpire
from cardref.referee import HouseRules, Place, Role, Seat, SpeedBoard
from cardref.referee.actions import Action, Count, Deal, Move, Out, Take
from cardref.referee.events import Event, Penalty, Rule
from cardref.referee.racing import CENTRES
from cardref.referee.speed import HAND_SIZE, Speed, draw_pile_of
from cardref.referee.table import hand_of
from cardref.tracking.decisions import AGREED, LIKELY, Decision
from cardref.tracking.hands import BLINK
from cardref.tracking.layout import Layout
from cardref.tracking.moves import HAND, Ruling
from cardref.tracking.state import Kind, State, Step
from cardref.tracking.tokens import Token
from cardref.tracking.touches import nearness
from cardref.tracking.track import CardTrack
from cardref.tracking.weights import WEIGHTS

# How the table looks: four piles in a line, and a draw pile on each side of that.
PITCH_MM, PITCH_SPREAD, OFF_LINE_MM = 100, 0.3, 30
"""Between two piles of the line, the spread of its logarithm, and how far they lie out of line."""
DRAW_DEPTHS_MM, DRAW_REACH_MM, USUAL_DEPTH_MM = (65, 340), 340, 170
IN_THE_LINE, A_DRAW_PILE = 4.5, 2.0
"""The log-odds for a pile that lies just where it should, against a stray."""
A_STRAY, ANOTHER_FACE, ONE_SIDE_PILE, JOINED = 0.5, 0.02, 0.01, 0.1
"""How usual it is to find a stray or another face, to see one side pile, and to come late."""

# How the game is played.
WOBBLE_MM = 30
"""How far a flip strays from the line of piles."""
FLIP_SECONDS = 4.0
"""From a side pile to the centre, at most: players hold the card while they count to three."""
NEXT_CARD_SECONDS = 0.3
"""From one of a player's cards to the next, in a quick run."""
STUCK_SECONDS = 1.0
"""For which no card is played, at the least, before both players agree to flip."""
MISCOUNT = 3
"""The cards by which a count may be out, when a draw pile is seen to be gone."""
WIN_WAIT, UNSURE_WIN_WAIT = 2.0, 4.5
"""Seconds in which a last card may go back, and in which play would go on after a miscount."""


def layouts(spread: Spread, _: HouseRules) -> Iterator[Layout]:
    for centres in combinations([face for face in spread.faces if face.track.let_go], 2):
        first, second = centres
        along = (second.at - first.at) / abs(second.at - first.at or 1)
        if _neighbour_fit(first, second, along) > 0:
            ends = (_beside(first, -along, spread.backs), _beside(second, along, spread.backs))
            if sides := dict(filter(None, ends)):
                yield _layout(spread, centres, sides)


def _neighbour_fit(pile: PlacedPile, other: PlacedPile, along: complex) -> float:
    step = (other.at - pile.at) / along if along else 0j
    if step.real <= 0:
        return -inf
    errors = log(step.real / PITCH_MM) / PITCH_SPREAD, step.imag / OFF_LINE_MM
    return IN_THE_LINE - sum(error**2 for error in errors) / 2


def _beside(
    centre: PlacedPile, along: complex, backs: Sequence[PlacedPile]
) -> tuple[PlacedPile, float] | None:
    """The side pile that lies this way from a centre pile, with its log-odds."""
    fits = [(back, _neighbour_fit(centre, back, along)) for back in backs]
    return max((pair for pair in fits if pair[1] > 0), key=lambda pair: pair[1], default=None)


def _layout(
    spread: Spread, centres: Sequence[PlacedPile], sides: dict[PlacedPile, float]
) -> Layout:
    middle = (centres[0].at + centres[1].at) / 2
    ends = max(combinations([*centres, *sides], 2), key=lambda two: abs(two[0].at - two[1].at))
    along = (ends[1].at - ends[0].at) / abs(ends[1].at - ends[0].at)
    seats = spread.seats(middle, [way * along * USUAL_DEPTH_MM for way in (1j, -1j)])
    in_order = spread.from_the_left(centres, next(iter(seats.values())))
    roles = dict(zip(CENTRES, in_order, strict=True))
    roles |= {Place(Role.STOCK, number): side for number, side in enumerate(sides, 1)}
    for seat, way in seats.items():
        outward = complex(*way) / USUAL_DEPTH_MM
        for back in sorted(spread.backs, key=lambda back: -abs(back.at - middle)):
            at = (back.at - middle) / outward
            if DRAW_DEPTHS_MM[0] < at.real < DRAW_DEPTHS_MM[1] and abs(at.imag) < DRAW_REACH_MM:
                roles[Place(Role.STOCK, 0, seat)] = back
    draw_piles = len(roles) - len(centres) - len(sides)
    fit = sum(IN_THE_LINE - pile.strayness / 2 for pile in centres) + sum(sides.values())
    is_fresh = not any(pile.track.is_crowded for pile in centres)
    lying = (p for p in (*spread.faces, *spread.backs) if p.track.let_go and not p.track.is_crowded)
    others = (pile for pile in lying if pile not in roles.values())
    prior = prod(A_STRAY if p.strayness or not p.track.reading else ANOTHER_FACE for p in others)
    if len(sides) < len(CENTRES):  # unless both draw piles show, it may be another game's stock
        prior *= JOINED if draw_piles == len(seats) else ONE_SIDE_PILE
    return Layout(
        game="speed",
        plane=spread.plane,
        middle=as_point(middle),
        rows=seats,
        roles=[{place: pile.track for place, pile in roles.items()}],
        fit=fit + A_DRAW_PILE * draw_piles,
        prior=prior if is_fresh else prior * JOINED,
        is_fresh=is_fresh,
    )


class SpeedMoves(racing.RacingMoves):
    own_role = Role.HAND
    face_down_roles = frozenset[Role]()

    @property
    def choice(self) -> float:
        return WEIGHTS.chosen_to_fit

    def reach_mm(self, role: Role) -> float:  # noqa: ARG002
        return PITCH_MM

    def hidden_sources(self, target: Place) -> Iterable[Place]:  # noqa: ARG002
        return [HAND, FLIPPED_FROM]

    def taking(self, state: State, centre: Place) -> float:  # noqa: ARG002
        return WEIGHTS.centre_taken_with_side_piles if state.standing(Role.STOCK) else 1

    def running_out(self, state: State, place: Place) -> float:  # noqa: ARG002
        return 1

    def new_piles(self, state: State, track: CardTrack) -> Iterator[tuple[float, Place]]:
        """No pile is ever begun, but for a centre pile that was taken to be shuffled."""
        nearest = min(CENTRES, key=lambda centre: track.distance(state.piles[centre].track))
        found = {place: weight for weight, place in super().new_piles(state, track)}
        for centre in CENTRES:
            if centre in found or centre == nearest:
                yield max(found.get(centre, 0), WEIGHTS.unknown_step**2), centre

    def returning(self, state: State, card: Token) -> float:
        """The odds are high, since it has nowhere else to go. The other player may play on."""
        later = (s for s in state.steps if s.kind is Kind.MOVE and s.t > card.landed_at)
        may_return = card.disputed or not any(step.seat is card.by for step in later)
        return WEIGHTS.returns_to_the_hand if may_return else 0

    def waiting(self, state: State, now: float) -> float:
        """Both players flip together, so a flip that stays alone was more likely a play."""
        if not (centre := self.awaited_flip(state, now)):
            return 1
        flipped_at = max(step.t for step in state.steps if step.source == FLIPPED_FROM)

        def still_to_come(t: float) -> float:
            return exp(-2 * (max(t - flipped_at, 0) / ONE_PAIR) ** 2)

        seen_without = still_to_come(state.piles[centre].track.last_on_top)
        overlooked = max(seen_without, WEIGHTS.flip_overlooked)
        return max(still_to_come(now), WEIGHTS.lone_flip) * overlooked

    def _approach(self, track: CardTrack) -> float:
        """Millimetres that a card came from the first seat's side, since it was first seen."""

        def depth(track: CardTrack) -> float:
            seat, depth, _ = self.position(track)
            return depth * USUAL_DEPTH_MM * (1 if seat is self.layout.seats[0] else -1)

        carry = self.tracker.hands.carry_of(track)
        return depth(carry.first) - depth(track) if carry else 0

    def _by_a_side_pile(self, state: State, move: Step) -> float:
        """How likely a hand's last way is, if it brought the card from a side pile."""
        release = self.touches.release(move.track)
        if not (move.is_seen and release.hand):
            return 1
        played = (step.t + STUCK_SECONDS for step in state.steps if step.source == HAND)
        since = min(max([release.t - FLIP_SECONDS, *played]), release.t - STUCK_SECONDS)
        way = release.hand.during(since, release.t - BLINK / 2)
        sides = state.standing(Role.STOCK).values()
        gaps = [side.track.reach_to(pose.grip) for side in sides for pose in way]
        if len(sides) < len(CENTRES) or not gaps:
            return 1
        return max(nearness(min(gaps)), WEIGHTS.flip_from_afar)

    def rulings(self, state: State, move: Step) -> Iterator[Ruling]:
        source, card = move.source, move.card
        if move.target == HAND:
            is_owed = card.disputed or ((top := source and state.top(source)) and top.disputed)
            foul = None if is_owed else Rule.TAKE_BACK
            yield Ruling(1 if is_owed else WEIGHTS.take_back, state, card.by, foul)
        elif source == FLIPPED_FROM:
            came = self._approach(move.track) if move.is_seen else 0
            along_the_line = max(exp(-((came / WOBBLE_MM) ** 2) / 2), WEIGHTS.flip_off_the_line)
            prior = self._flipping(state, move) * along_the_line
            yield Ruling(prior * self._by_a_side_pile(state, move), state)
        elif source == HAND and move.onto:
            seats = self.layout.seats
            sight = move.track if move.is_seen else card.held
            makers = self.makers(sight) if sight else dict.fromkeys(seats, 1 / len(seats))
            # Players flip because no card fits, so nobody plays on a pile that awaits its flip.
            is_stuck = self.awaited_flip(state, move.t) == move.target
            prior = self.choice * (WEIGHTS.play_before_a_flip if is_stuck else 1)
            for seat, likelihood in makers.items():
                fitting = Ruling(1, state, seat, cards=self.fitting_on(move.onto))
                misfits = self._misfits(state, move, move.onto, seat, Rule.WRONG_RANK)
                weight = prior * likelihood * _has_had_time(state, seat, move)
                yield from (each.times(weight) for each in (fitting, *misfits))
        elif source in CENTRES and card.disputed and move.onto:  # it was meant for the other pile
            yield Ruling(1, state, card.by, cards=self.fitting_on(move.onto))

    def _flipping(self, state: State, move: Step) -> float:
        """How likely a flip is now. It comes after a lull, from a pile that a hand has been on."""
        if not move.onto:
            return 1
        if self.awaited_flip(state, move.t) == move.target:
            return WEIGHTS.second_flip
        tops = filter(None, map(state.top, CENTRES))
        is_stuck = min((_has_lain_for_a_lull(top, move.t) for top in tops), default=1)
        if any(s.source == FLIPPED_FROM and move.t - s.t < ONE_PAIR for s in state.steps):
            return WEIGHTS.first_flip * is_stuck  # that flip accounts for how the side piles look
        sides = state.standing(Role.STOCK).values()
        handled = prod(self._flipped_from(side.track, move.track.first_seen) for side in sides)
        return WEIGHTS.first_flip * is_stuck * handled

    def _flipped_from(self, side: CardTrack, t: float) -> float:
        """How much likelier a side pile is to look so if both flip at `t`, than if one plays."""
        if side.last_seen < t - ONE_PAIR:  # it is hard to see
            return 1
        if side.last_seen < t or max(side.first_seen, side.held_at) > t - ONE_PAIR / 2:
            return WEIGHTS.side_pile_handled
        # A card that is taken by its edge leaves the pile looking as it did.
        gap = self.tracker.hands.nearest_approach(side, t - ONE_PAIR / 2, t)
        return max(nearness(gap), WEIGHTS.side_pile_untouched)


def _has_had_time(state: State, seat: Seat, move: Step) -> float:
    """How likely it is that a player has fetched another card from the hand by now."""
    own = (step.t for step in state.steps if step.seat is seat and step.source == HAND)
    seconds = move.t - max(own, default=-inf)
    return max(min(abs(seconds) / NEXT_CARD_SECONDS, 1) ** 4, WEIGHTS.two_cards_at_once)


def _has_lain_for_a_lull(top: Token, t: float) -> float:
    """How likely that is. A card that seems to be laid anew may have been covered by its like."""

    def since(landed_at: float, least: float) -> float:
        return max(min(max(t - landed_at, 0) / STUCK_SECONDS, 1) ** 4, least)

    by_its_look = since(top.track.lain_since, WEIGHTS.flip_on_a_like_card) if top.track else 1
    return min(since(top.landed_at, WEIGHTS.flip_without_a_lull), by_its_look)


class SpeedUmpire(Umpire):
    game: Speed
    moves: SpeedMoves
    moves_type = SpeedMoves

    def _set_up(self) -> None:
        self._last_play: dict[Seat, float] = {}
        self._landed_at = self.now
        tops, centres = self.layout.roles[0], CENTRES if self.layout.is_fresh else ()
        self._opening = {at: self.moves.touches.release(tops[at].first) for at in centres}
        """How each of the first two cards was turned up, which was before the game was found."""
        self._is_counted = self.layout.is_fresh
        """Every card so far was plainly seen, and so was its player."""
        self._written_off: dict[Seat, int] = {}
        """For each draw pile that seems to be gone, the cards that were taken off its count."""

    def _deals(self) -> list[Deal]:
        flipped = (release.t for release in self._opening.values())
        t, joined = round(min([self._dealt.moved_at, *flipped]), 2), not self.layout.is_fresh
        return [Deal(t, seat, (None,), joined) for seat in self.game.seats]

    def _begin(self) -> None:
        if self.sheet.is_resuming:
            self._catch_up()
            return
        self._record_the_deal()
        for centre, seat in self._openers().items():
            if top := self._dealt.top(centre):
                t = round(self._opening[centre].t, 2)
                self.apply(Move(t, seat, top.card, FLIPPED_FROM._replace(seat=seat), centre))
        if not self.layout.is_fresh:
            for centre in CENTRES:
                if top := self._dealt.top(centre):
                    self._see(self.began_at, centre, top.card, quietly=True)
            self.say_once(Advice.JOINED)

    def _openers(self) -> dict[Place, Seat]:
        """Who turned each of the first cards, in the order that they did. Each turned one."""
        centres = sorted(self._opening, key=lambda centre: self._opening[centre].t)
        seats = self.game.seats
        ways = (dict(zip(CENTRES, each, strict=True)) for each in (seats, seats[::-1]))
        best = max(ways, key=lambda way: prod(self._opening[at].makers[way[at]] for at in centres))
        return {centre: best[centre] for centre in centres}

    def _must_wait(self, step: Step) -> bool:
        """Holds back a flip that has no partner yet, which may prove to be from a hand."""
        is_new_flip = step.source == FLIPPED_FROM and self.now - step.t < LATE_FLIP / 2
        is_alone = is_new_flip and self.moves.awaited_flip(self.belief.best, self.now)
        return bool(is_alone) or super()._must_wait(step)

    def _follow(self, decision: Decision) -> None:
        step, seat = decision.step, decision.step.seat
        self.open_the_record()
        if not self.is_following:
            return
        t = round(step.t, 2)
        self._is_counted &= decision.probability > LIKELY and step.kind is Kind.MOVE
        self._landed_at = max(self._landed_at, step.t)
        if step.target == HAND and seat:
            back = Move(t, seat, step.card.card, step.source, hand_of(seat))
            if step.foul:  # it may have lost a race to a card that never showed
                back = replace(back, sure=False)
                self.accuse(back, step.foul, decision.probability, decision.alternative, step)
            else:
                self.apply(back)
        elif step.source == FLIPPED_FROM:
            if not step.onto and self.game.table.top(step.target):
                self.apply(Take(t, None, step.target))
            release = self.moves.touches.release(step.track)
            is_plain = step.is_seen and release.seat_probability > LIKELY
            flipper = release.seat if is_plain else None
            self._move(decision, flipper, FLIPPED_FROM._replace(seat=flipper))
        elif step.source and seat:
            self._move(decision, seat, hand_of(seat) if step.source == HAND else step.source)
            self._last_play[seat] = step.t
        elif step.target in CENTRES:
            self.apply(Move(t, None, step.card.card, None, step.target, sure=False))

    def _call(self) -> None:
        if self.phase is Phase.DEALT and not self.layout.is_fresh and self.standing > LIKELY:
            self.open_the_record()
        if self.phase is not Phase.PLAYING or not self.is_settled:
            return
        self._ask_about_the_centre()
        for centre in self.game.table.tops(Role.CENTRE):
            if self.gone(centre) > AGREED:
                self.apply(Take(round(self.still_since, 2), None, centre))
        for seat in self.game.seats:
            self._watch_draw_pile(seat)
            self._watch_for_the_win(seat)

    def _draw_pile_is_gone(self, seat: Seat) -> bool | None:
        """None if it has never been in view."""
        place = Place(Role.STOCK, 0, seat)
        return self.gone(place) > LIKELY if place in self.belief.best.piles else None

    def _watch_draw_pile(self, seat: Seat) -> None:
        """Corrects the count when it goes, unless that is so high that it was picked up.

        If it shows again, it was only overlooked, and the correction is undone.
        """
        place, is_gone = draw_pile_of(seat), self._draw_pile_is_gone(seat)
        counted = cards = self.game.table.face_down[place]
        if is_gone and seat not in self._written_off:
            cards = 0 if counted <= MISCOUNT or not self.layout.is_fresh else counted
            self._written_off[seat] = counted - cards
        elif not is_gone:
            cards += self._written_off.pop(seat, 0)
        if cards != counted:
            self.apply(Count(round(self.now, 2), cards, place))

    def _watch_for_the_win(self, seat: Seat) -> None:
        """Ends the game by the count, once play has come to a stop."""
        game, played_at = self.game, self._last_play.get(seat, -inf)
        last = [each for each, t in self._last_play.items() if self._landed_at - t <= ON_ITS_WAY]
        if seat not in last or self._draw_pile_is_gone(seat) is False:
            return
        could_flip = bool(self.belief.best.standing(Role.STOCK))
        may_be_one_out = not self._is_counted and could_flip and played_at == self._landed_at
        if game.cards_left(seat) > (1 if may_be_one_out else 0):
            return
        is_disputed = game.disputed is not None and game.disputed.seat is seat
        if is_disputed and (game.cards_left(seat) or self.waits_for_last_card(seat, played_at)):
            return
        rival = game.opponent(seat)  # who had cards left, whatever the count, if play went on
        # Play stops at the winner's card, so a count must be far ahead to outweigh a later one.
        margin = MISCOUNT if self._last_play.get(rival, -inf) > played_at else 0
        is_ahead = rival not in last or game.cards_left(seat) + margin < game.cards_left(rival)
        if not (is_ahead or self._is_counted):
            return
        if self.now - played_at >= (WIN_WAIT if self._is_counted else UNSURE_WIN_WAIT):
            self.apply(Out(round(played_at, 2), seat))


class SpeedAuditor(racing.RacingAuditor):
    def __init__(self, game: Speed) -> None:
        super().__init__(game)
        self._dealt = {seat: game.cards_left(seat) for seat in game.seats}

    def read(self, action: Action) -> list[Event]:
        is_joined = isinstance(action, Deal) and action.joined
        is_recounted = isinstance(action, Count) and action.edits
        found = super().read(action)
        if is_joined or is_recounted or any(isinstance(event, Penalty) for event in found):
            self._dealt = {}
        return found

    def dealt(self, seat: Seat) -> int | None:
        return self._dealt.get(seat)


class SpeedDisplay(Display):
    measure = Measure.CARDS

    def own_places(self, seat: Seat) -> list[Place]:
        return [draw_pile_of(seat)]

    def counted_place(self, seat: Seat) -> Place:
        has_drawn_all = self.game.cards_left(seat) <= HAND_SIZE
        return hand_of(seat) if has_drawn_all else draw_pile_of(seat)

    def centre_places(self) -> list[Place]:
        return list(CENTRES)


class SpeedTactics(Tactics):
    board, lead_counts, horizon = SpeedBoard, 1.9, 16


DESCRIPTION = Description(
    name="speed",
    layouts=layouts,
    umpire=SpeedUmpire,
    auditor=SpeedAuditor,
    display=SpeedDisplay,
    tactics=SpeedTactics,
    figures=("plays", "fouls", "plays_a_minute", "longest_run", "races_won"),
    no_deal=Advice.NOT_SPEED,
    has_hidden_hands=True,
    has_rounds=False,
    deal_tells_piles=False,
    leniency_for=racing.leniency_for,
)
