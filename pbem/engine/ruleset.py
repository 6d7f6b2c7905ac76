"""What a game supplies to the engine. docs/rulesets.md walks through an example."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from random import Random
from types import ModuleType
from typing import Any, ClassVar, Generic, TypeVar

from pbem.engine.desk import Desk
from pbem.engine.grammar import Grammar
from pbem.engine.records import Condition, Consequences, Fact, Order, Seat, Setup, Shape, Step
from pbem.engine.report import Block, Section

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
    conditions: Sequence[type[Condition]] = ()


def defined_in(base: type[T], *modules: ModuleType) -> list[type[T]]:
    """The subclasses of `base` that these modules define, so that none is left out of Types."""
    found = ((module, value) for module in modules for value in vars(module).values() if isinstance(value, type))
    return [cls for module, cls in found if issubclass(cls, base) and cls.__module__ == module.__name__]


class Ruleset(ABC, Generic[StateT, ViewT]):
    id: ClassVar[str]
    name: ClassVar[str]
    summary: ClassVar[str]
    # Raise it whenever the same orders and dice could give other facts.
    version: ClassVar[int]
    seats: ClassVar[range]
    types: ClassVar[Types]

    @abstractmethod
    def data(self, options: Any) -> Shape:
        """The figures a new game records, so that later edits never change it."""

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

    def holds(self, state: StateT, seat: Seat, condition: Condition) -> bool:
        """Judge an `if`, on a state imagined from the seat's view. Needed only with `types.conditions`."""
        raise NotImplementedError

    def check_names(self, state: StateT, seat: Seat, order: Order, earlier: list[Order]) -> None:
        """Raise IllegalOrder if an order beyond a roll could not work, whatever comes of the `earlier` ones."""
        return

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
        """Tell the facts that reached this seat as a story."""

    @abstractmethod
    def report(self, desk: Desk[ViewT]) -> Sequence[Section]:
        """The position, and what the seat can do about it."""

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
    def scramble(self, state: StateT, seat: Seat, random: Random) -> None:
        """Change in place all that the rules hide from this seat. Write it from the rulebook, not from `view`."""
