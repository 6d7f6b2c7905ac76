"""Treasure: an example with simultaneous turns, options, a ruling, and a secret that no player knows.

A chest lies under one square of an island. Each round everyone secretly picks a
square to dig. A digger alone learns how far off the chest is; whoever hits it wins.
"""

import re
from collections.abc import Sequence
from random import Random
from typing import Annotated, TypeAlias

from msgspec import Meta, Struct

from pbem.engine import (
    Block,
    Choice,
    Consequence,
    Consequences,
    Context,
    Correction,
    Count,
    Desk,
    End,
    Ending,
    Example,
    Fact,
    Grammar,
    IllegalOrder,
    Items,
    Order,
    Out,
    Preview,
    Question,
    Ruleset,
    Seat,
    Section,
    Setup,
    Shape,
    Shelf,
    Step,
    Types,
    Verb,
    counted,
    secret,
)
from pbem.engine.boards import SquareGrid
from pbem.engine.render import text_map

# The largest island. A smaller one lies in its corner, with sea in the other squares.
CHART = SquareGrid(9, 9, upward=True)
Square: TypeAlias = Annotated[str, Meta(pattern="^[a-i][1-9]$")]


class Options(Shape, frozen=True):
    size: Annotated[int, Meta(ge=3, le=9, description="Squares along each side of the island.")] = 6
    rounds: Annotated[int, Meta(ge=1, le=100, description="Rounds until the tide comes in and nobody wins.")] = 12


class Island(Shape, frozen=True):
    squares: tuple[Square, ...]


class Position(Shape, frozen=True):
    chest: Square


class Hole(Shape, frozen=True):
    seat: Seat
    square: Square
    distance: Count


class State(Struct):
    setup: Setup[Options, Island]
    digging: list[Seat]
    holes: list[Hole]
    round: int = 0
    chest: Square | None = None


class View(Shape, frozen=True):
    round: Count
    digging: tuple[Seat, ...]
    holes: tuple[Hole, ...]


class Dig(Order, frozen=True):
    square: Square

    def __str__(self) -> str:
        return f"dig {self.square}"


class SetRound(Correction, frozen=True):
    round: Annotated[int, Meta(ge=1, le=100)]

    def __str__(self) -> str:
        return f"set round to {self.round}"


class ChestBuried(Fact, frozen=True):
    square: Square


class RoundBegan(Fact, frozen=True):
    round: Count


class Dug(Fact, frozen=True):
    hole: Hole


class SailedAway(Fact, frozen=True):
    seat: Seat


class Bury(Step, frozen=True):
    square: Square | None = None

    def run(self, context: Context[State]) -> Consequences:
        squares = context.state.setup.data.squares
        square = self.square or squares[context.roll(len(squares))[0] - 1]
        return [secret(ChestBuried(square)), RoundBegan(1), Round()]


class Round(Step, frozen=True):
    def run(self, context: Context[State]) -> Consequences:
        state = context.state
        context.ask(*(Question(seat, "dig", f"Round {state.round}: where do you dig?") for seat in state.digging))
        chosen = {seat: square for seat in state.digging if (square := self.choice(context, seat))}
        context.consult_hidden()
        assert state.chest
        holes = [Hole(seat, square, CHART.distance(square, state.chest)) for seat, square in chosen.items()]
        told: list[Consequence] = [secret(Dug(hole), hole.seat) for hole in holes]
        if finders := tuple(hole.seat for hole in holes if hole.distance == 0):
            return [*told, Ending(finders, f"The chest was at {state.chest}.")]
        if state.round == state.setup.options.rounds:
            return [*told, Ending((), f"The tide came in. The chest was at {state.chest}.")]
        return [*told, RoundBegan(state.round + 1), Round()]

    def choice(self, context: Context[State], seat: Seat) -> Square | None:
        chosen = None
        while isinstance(order := context.take(seat, "dig"), Dig):
            if chosen:
                raise IllegalOrder("dig.twice", "There is time for one hole a round.")
            if order.square not in context.state.setup.data.squares:
                raise IllegalOrder("dig.at_sea", f"{order.square} is in the sea.")
            chosen = order.square
        return chosen


def _read_dig(words: str) -> Order | None:
    found = re.fullmatch(r"(?:at )?([a-i][1-9])", words.lower())
    return Dig(found[1]) if found else None


def _read_set(words: str) -> Correction | None:
    found = re.fullmatch(r"round (?:to )?([1-9][0-9]?|100)", words.lower())
    return SetRound(int(found[1])) if found else None


def _possible(setup: Setup[Options, Island], holes: Sequence[Hole]) -> list[Square]:
    return [at for at in setup.data.squares if all(CHART.distance(at, hole.square) == hole.distance for hole in holes)]


class Treasure(Ruleset[State, View]):
    id = "treasure"
    name = "Treasure"
    summary = "A five-minute example: everyone digs at once for a hidden chest."
    version = 1
    seats = range(2, 7)
    types = Types(
        options=Options,
        data=Island,
        view=View,
        position=Position,
        orders=[Dig],
        facts=[ChestBuried, RoundBegan, Dug, SailedAway],
        steps=[Bury, Round],
        corrections=[SetRound],
    )

    def data(self, options: Options, seats: int, shelf: Shelf) -> Island:
        return Island(tuple(SquareGrid(options.size, options.size)))

    def likely_turns(self, setup: Setup) -> int:
        return 4

    def grammar(self, setup: Setup) -> Grammar:
        dig = Verb(("dig",), "dig SQUARE", "Dig one hole.", _read_dig)
        set_round = Verb(("set",), "set round to NUMBER", "Hold back or hurry the tide.", _read_set)
        return Grammar(
            [dig], mentions=lambda text: bool(re.search(r"\b[a-i][1-9]\b", text, re.I)), corrections=[set_round]
        )

    def initial(self, setup: Setup) -> State:
        return State(setup, digging=list(setup.seats), holes=[])

    def opening(self) -> Step:
        return Bury()

    def stage(self, position: Position) -> Step:
        return Bury(position.chest)

    def evolve(self, state: State, fact: Fact) -> None:
        match fact:
            case ChestBuried():
                state.chest = fact.square
            case RoundBegan():
                state.round = fact.round
            case Dug():
                state.holes.append(fact.hole)
            case SailedAway():
                state.digging.remove(fact.seat)

    def interrupt(self, state: State, seat: Seat, order: Order) -> Consequences:
        left = tuple(other for other in state.digging if other != seat)
        return [SailedAway(seat), Out(seat), *([Ending(left, "Everyone else sailed away.")] if len(left) == 1 else [])]

    def correct(self, context: Context[State], correction: Correction) -> Consequences:
        assert isinstance(correction, SetRound)
        if correction.round > (last := context.state.setup.options.rounds):
            raise IllegalOrder("round.too_late", f"The last round is {last}.")
        return [RoundBegan(correction.round)]

    def reshuffle(self, context: Context[State]) -> Consequences:
        squares = _possible(context.state.setup, context.state.holes)
        return [secret(ChestBuried(squares[context.roll(len(squares))[0] - 1]))]

    def view(self, state: State, seat: Seat | None) -> View:
        return View(state.round, tuple(state.digging), tuple(hole for hole in state.holes if hole.seat == seat))

    def imagine(self, setup: Setup, view: View) -> State:
        return State(setup, list(view.digging), list(view.holes), view.round)

    def turn(self, view: View) -> int:
        return view.round

    def narrate(self, setup: Setup, seat: Seat | None, facts: Sequence[Fact]) -> list[Block]:
        lines = []
        for fact in facts:
            match fact:
                case Dug(hole):
                    lines.append(f"You dug at {hole.square}: the chest is {counted(hole.distance, 'step')} from there.")
                case SailedAway():
                    lines.append(f"{setup.names[fact.seat]} sailed away.")
        return [Items(lines)] if lines else []

    def report(self, desk: Desk[View]) -> list[Section]:
        known, size = {hole.square: str(hole.distance) for hole in desk.view.holes}, range(desk.setup.options.size)
        island = Section("The island", text_map(CHART, known, columns=size, rows=size))
        example = Example("dig b2", "each hole shows the steps to the chest, not counting diagonals")
        return [island, Section("What you can do", [example] if desk.question else [])]

    def choices(self, desk: Desk[View], preview: Preview) -> list[Choice]:
        possible, squares = _possible(desk.setup, desk.view.holes), () if preview.orders else desk.setup.data.squares
        return [Choice(Dig(square), place=square, unlikely=square not in possible) for square in squares]

    def bot(self, desk: Desk[View]) -> list[Order]:
        possible = _possible(desk.setup, desk.view.holes)
        return [Dig(possible[(desk.seat or 0) * 5 % len(possible)])]

    def guess(self, desk: Desk[View], random: Random) -> State:
        """For the hard bot. The others have been digging too, and would seem slow if they had no holes."""
        guessed: State = desk.imagine()
        guessed.chest = chest = random.choice(_possible(desk.setup, desk.view.holes))
        for rival in (other for other in guessed.digging if other != desk.seat):
            dug: list[Hole] = []
            for _ in desk.view.holes:
                if misses := [at for at in _possible(desk.setup, dug) if at != chest]:
                    dug.append(Hole(rival, miss := random.choice(misses), CHART.distance(miss, chest)))
            guessed.holes += dug
        return guessed

    def random_orders(self, desk: Desk[View], random: Random) -> list[Order]:
        return [*(Dig(random.choice("abcdefg") + random.choice("1234567")) for _ in range(2)), End()]

    def random_correction(self, state: State, random: Random) -> Correction:
        return SetRound(random.randint(1, 14))

    def scramble(self, state: State, seat: Seat, random: Random) -> None:
        squares = state.setup.data.squares
        state.chest = random.choice(squares)
        state.holes = [
            hole if hole.seat == seat else Hole(hole.seat, random.choice(squares), random.randrange(1, 9))
            for hole in state.holes
        ]
