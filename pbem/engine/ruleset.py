"""What a game supplies to the engine. docs/developing/rulesets.md walks through an example."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from random import Random
from types import ModuleType
from typing import Any, ClassVar, Generic, TypeVar

from pbem.engine.context import Context
from pbem.engine.desk import Desk
from pbem.engine.orders import IllegalOrder
from pbem.engine.parsing.grammar import Grammar
from pbem.engine.records import Condition, Consequences, Correction, Fact, Order, Seat, Setup, Shape, Step
from pbem.engine.render.picture import Picture
from pbem.engine.render.report import Block, Section
from pbem.engine.shelf import Shelf

T = TypeVar("T")
StateT = TypeVar("StateT")
ViewT = TypeVar("ViewT")


@dataclass(frozen=True)
class Types:
    """The classes a ruleset stores or shows. Its schemas are generated from these."""

    options: type[Shape]
    data: type[Shape]
    view: type[Shape]
    catalog_entry: type[Shape]
    # A position for `pbem scenario` to start from.
    position: type[Shape]
    orders: Sequence[type[Order]]
    facts: Sequence[type[Fact]]
    steps: Sequence[type[Step]]
    corrections: Sequence[type[Correction]]
    conditions: Sequence[type[Condition]] = ()


def defined_in(base: type[T], *modules: ModuleType, but: Sequence[type] = ()) -> list[type[T]]:
    """The subclasses of `base` that these modules define, so that none is left out of Types. `but` is for bases."""
    found = ((module, value) for module in modules for value in vars(module).values() if isinstance(value, type))
    defined = (cls for module, cls in found if cls.__module__ == module.__name__)
    return [cls for cls in defined if issubclass(cls, base) and cls not in but]


class Ruleset(ABC, Generic[StateT, ViewT]):
    id: ClassVar[str]
    name: ClassVar[str]
    summary: ClassVar[str]
    # Raise it whenever the same orders and dice could give other facts.
    version: ClassVar[int]
    seats: ClassVar[range]
    types: ClassVar[Types]

    @property
    def seat_range(self) -> str:
        return f"{self.seats[0]} to {self.seats[-1]}" if len(self.seats) > 1 else str(self.seats[0])

    @abstractmethod
    def data(self, options: Any, seats: int, shelf: Shelf) -> Shape:
        """The figures a new game records, so that later edits never change it. May raise BadSetup."""

    def inspect(self, shelf: Shelf) -> tuple[Sequence[str], Sequence[str]]:
        """A line for each map or module that a game can name, and one for each mistake, by file and field."""
        return (), [f"{path}: {self.name} takes no files of a host's own." for path in shelf]

    @abstractmethod
    def likely_turns(self, setup: Setup) -> int:
        """How many turns, one after another, a game usually waits for. Invitations tell its length from this."""

    @abstractmethod
    def catalog(self) -> Sequence[Shape]:
        """The cards or units, each with `name` and `aliases`."""

    @abstractmethod
    def grammar(self, setup: Setup) -> Grammar: ...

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
    def interrupt(self, state: StateT, seat: Seat, order: Order) -> Consequences:
        """Carry out `Resign`, or another order that needs no prompt. What follows may not ask anyone."""

    @abstractmethod
    def correct(self, context: Context[StateT], correction: Correction) -> Consequences:
        """Carry out a ruling, at any pause in play, or raise IllegalOrder. What follows may not ask anyone.

        A player's proposal is first tried on their imagined game, so consult_hidden before judging what it lacks.
        """

    def reshuffle(self, context: Context[StateT]) -> Consequences:
        """After a rewind or fork, draw afresh whatever chance has fixed but no seat knows, such as a deck's order.

        Draw from a sorted list and not from the present order, which the new dice would otherwise give away.
        """
        return ()

    def forget(self, state: StateT, seat: Seat) -> Consequences:
        """Drop the standing orders of a seat whose player has been replaced."""
        return ()

    def shows_dice(self, fact: Fact) -> bool:
        """Whether this fact tells its audience how dice fell. Those who vote on a rewind are shown these."""
        return False

    def holds(self, state: StateT, seat: Seat, condition: Condition) -> bool:
        """Judge an `if`, on a state imagined from the seat's view. Needed only with `types.conditions`."""
        raise NotImplementedError

    def check_names(self, state: StateT, seat: Seat, order: Order, earlier: list[Order]) -> None:
        """Raise IllegalOrder if an order beyond a roll could not work, whatever comes of the `earlier` ones."""
        return

    def foresee(self, state: StateT, seat: Seat, orders: Sequence[Order], /) -> Mapping[int, IllegalOrder]:
        """Like `check_names`, but of a whole submission at once: its faults, by index. It may change `state`."""
        return {}

    @abstractmethod
    def view(self, state: StateT, seat: Seat | None) -> ViewT:
        """Build up what this seat, or the public, may know."""

    @abstractmethod
    def imagine(self, setup: Setup, view: ViewT, /) -> StateT:
        """A state that agrees with the view, with blanks for what it hides."""

    @abstractmethod
    def turn(self, view: ViewT, /) -> int:
        """The number of the current turn, 0 before the first."""

    @abstractmethod
    def narrate(self, setup: Setup, seat: Seat | None, facts: Sequence[Fact]) -> Sequence[Block]:
        """Tell as a story any selection, in order, of the facts that reached this seat."""

    @abstractmethod
    def report(self, desk: Desk[ViewT]) -> Sequence[Section]:
        """The position, and what the seat can do about it."""

    def picture(self, desk: Desk[ViewT], facts: Sequence[Fact], /) -> Picture | None:
        """The position drawn. `facts` are those that reached the seat lately, in order, for arrows."""
        return None

    @abstractmethod
    def bot(self, desk: Desk[ViewT]) -> Sequence[Order]:
        """A legal answer to the desk's question."""

    def spar(self, desk: Desk[ViewT], random: Random) -> Sequence[Order]:
        """What a seat plays in `pbem simulate`: the bot's orders, varied so that the whole game gets exercised."""
        return self.bot(desk)

    def features(self) -> Sequence[str]:
        """The cards, abilities or units whose use `pbem simulate` counts."""
        return ()

    def feature_used(self, fact: Fact) -> Sequence[str]:
        """Those of `features` that this fact shows in use."""
        return ()

    @abstractmethod
    def stage(self, position: Any) -> Step:
        """A step to use in place of `opening`, which lays out a scenario's position and plays on from it."""

    @abstractmethod
    def random_orders(self, desk: Desk[ViewT], random: Random) -> Sequence[Order]:
        """Orders of every kind, legal or not, for the conformance suite to play."""

    @abstractmethod
    def random_correction(self, state: StateT, random: Random) -> Correction:
        """A correction of any kind, usually one that can be made, for the conformance suite to rule."""

    @abstractmethod
    def scramble(self, state: StateT, seat: Seat, random: Random) -> None:
        """Change in place all that the rules hide from this seat. Write it from the rulebook, not from `view`."""
