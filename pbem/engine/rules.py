"""The hooks that play a game: all that the engine needs to decide a move. Ruleset adds the rest."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, Generic

from typing_extensions import TypeVar

from pbem.engine.context import Context
from pbem.engine.orders import IllegalOrder
from pbem.engine.records import Condition, Correction, Fact, Order, Seat, Setup
from pbem.engine.steps import Consequences, Step

StateT = TypeVar("StateT")
ViewT = TypeVar("ViewT")

NO_CORRECTIONS = "This game takes no corrections. A mistake can be undone by a rewind."


class Rules(ABC, Generic[StateT, ViewT]):
    @abstractmethod
    def initial(self, setup: Setup) -> StateT:
        """The state before any fact."""

    @abstractmethod
    def opening(self) -> Step:
        """The step that sets the game up and leads to all the others."""

    @abstractmethod
    def evolve(self, state: StateT, fact: Fact) -> None:
        """Apply a result in place, consulting no rule."""

    @abstractmethod
    def view(self, state: StateT, seat: Seat | None) -> ViewT:
        """Build up what this seat, or the public, may know."""

    @abstractmethod
    def imagine(self, setup: Setup, view: ViewT, /) -> StateT:
        """A state that agrees with the view, with blanks for what it hides."""

    def turn(self, view: ViewT, /) -> int:
        """The number of the current turn, 0 before the first. By default the whole game is one turn."""
        return 1

    def interrupt(self, state: StateT, seat: Seat, order: Order) -> Consequences | None:
        """Carry out `Resign`, or another order that needs no prompt. What follows may not ask anyone.

        None leaves `Resign` to the engine, which ends the game in favour of the other seats.
        """
        return None

    def correct(self, context: Context[StateT], correction: Correction) -> Consequences:
        """Carry out a ruling, at any pause in play, or raise IllegalOrder. What follows may not ask anyone.

        A player's proposal is first tried on their imagined game, so consult_hidden before judging what it lacks.
        """
        raise IllegalOrder("no_corrections", NO_CORRECTIONS)

    def reshuffle(self, context: Context[StateT]) -> Consequences:
        """After a rewind or fork, draw afresh whatever chance has fixed but no seat knows, such as a deck's order.

        Draw from a sorted list and not from the present order, which the new dice would otherwise give away.
        """
        return ()

    def forget(self, state: StateT, seat: Seat) -> Consequences:
        """Drop the standing orders of a seat whose player has been replaced."""
        return ()

    def holds(self, state: StateT, seat: Seat, condition: Condition) -> bool:
        """Judge an `if`, on a state imagined from the seat's view. Needed only with `types.conditions`."""
        raise NotImplementedError("A game with conditions must write `holds`.")

    def check_names(self, state: StateT, seat: Seat, order: Order, earlier: list[Order]) -> None:
        """Raise IllegalOrder if an order beyond a roll could not work, whatever comes of the `earlier` ones."""
        return

    def foresee(self, state: StateT, seat: Seat, orders: Sequence[Order], /) -> Mapping[int, IllegalOrder]:
        """Like `check_names`, but of a whole submission at once: its faults, by index. It may change `state`."""
        return {}


# Whatever holds the rules may be told which kind they are, as in Play[Ruleset[Any, Any]].
RulesT = TypeVar("RulesT", bound=Rules[Any, Any], default=Any, covariant=True)
