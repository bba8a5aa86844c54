"""The habits that show in the same way in every game."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cached_property

from training.chance import Rng, chance, pick
from training.simulator.actor import Actor
from training.simulator.game import SimulatedGame, Style
from training.simulator.habits import Habit
from training.simulator.hand import Hand
from training.simulator.stage import FACE_DOWN, FACE_UP, Heap
from training.simulator.untidy_actor import UntidyActor


class UntidyGame(SimulatedGame):
    """In its truth, a card that had to be put right has the time of that as `until`."""

    @property
    def hands(self) -> list[Hand]:
        is_watched = Habit.THIRD_PERSON in self.style.habits
        return super().hands + (self._onlooker.hands if is_watched else [])

    @cached_property
    def _onlooker(self) -> UntidyActor:
        """Across from a camera that stands on the table, or at a corner if the sides are taken."""
        bearing = 90 if len(self.actors) == 2 else 135
        return UntidyActor(self.rng, bearing + self.rng.uniform(-12, 12), 620, Style(pace=1.4))

    def _does(self, habit: Habit, probability: float = 1) -> bool:
        return habit in self.style.habits and chance(self.rng, probability)

    def _plant(self, fouls: Mapping[str, Callable[[], bool]]) -> bool:
        """Favours the wrong rank, which is the commonest foul at a real table."""
        if "wrong_rank" in fouls and not self.style.only and chance(self.rng, 0.35):
            return super()._plant({"wrong_rank": fouls["wrong_rank"]})
        return super()._plant(fouls)

    def _meddle(self, actor: Actor, centre: Heap) -> None:
        """What may happen at a centre pile before this actor plays on it."""
        if len(centre.props) > 2 and self._does(Habit.SQUARING, 0.14):
            self.look_alikes["early_slap"] += 1
            actor.square_up(centre)
        elif self._does(Habit.THIRD_PERSON, 0.12):
            self._onlooker.wait(0, until=actor.free_at - 0.4)
            if len(centre.props) > 1 and chance(self.rng, 0.4):
                self._onlooker.square_up(centre)
            else:
                self._onlooker.point_at(centre)
        elif self._does(Habit.POINTING, 0.12):
            idler = pick(self.rng, [each for each in self.actors if each is not actor])
            assert isinstance(idler, UntidyActor)
            idler.wait(0, until=actor.free_at - 0.4)
            if chance(self.rng, 0.7):
                idler.point_at(centre)
            else:
                idler.reach_aside()

    def _thinking_time(self) -> float:
        return 0 if self._does(Habit.RUNS, 0.6) else super()._thinking_time()

    def _fumble(self, actor: Actor, centre: Heap, play: Callable[[float], float]) -> bool:
        """Sometimes plays a card badly and puts it right. `play` takes the way up that it lands."""
        assert isinstance(actor, UntidyActor)
        if self._does(Habit.FACE_DOWN, 0.08):
            play(FACE_DOWN)
            lying = centre
        elif centre.props and self._does(Habit.FALLING, 0.08):
            play(FACE_UP)
            lying = actor.spill(centre)
        else:
            return False
        self.look_alikes.update(["take_back", "early_slap"])
        actor.wait(self.rng.uniform(0.3, 1.6))
        self.truth[-1]["until"] = round(actor.carry(lying, centre), 3)
        return True


def centre_spacing(rng: Rng, style: Style, tidy: float) -> float:
    """Millimetres between the middles of neighbouring centre piles."""
    if Habit.TOUCHING in style.habits:
        return rng.uniform(62, 72)
    return rng.uniform(100, 120) if Habit.HEAPS in style.habits else tidy


def centre_heap(rng: Rng, style: Style, heap: Heap, spacing: float) -> Heap:
    """A centre pile whose cards, however wide they land, lie nearer to it than to the next."""
    if Habit.HEAPS in style.habits:
        heap = replace(heap, slip=rng.uniform(7, 15), twist=rng.uniform(15, 35))
    return replace(heap, widest=0.27 * spacing)
