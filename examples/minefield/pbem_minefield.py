"""Minefield: race your Scout to the far row, past mines that only your opponent can see."""

import re
from collections.abc import Sequence
from random import Random

from msgspec import Struct

from pbem import engine
from pbem.engine.boards import SquareGrid
from pbem.engine.render import TerrainStyle, Token, board_picture, text_map

GRID = SquareGrid(7, 7, upward=True)
ROCKS = ("b4", "d3", "d5", "f4")
STARTS, FAR_ROWS = ("d1", "d7"), ("7", "1")
FIELD = [square for square in GRID if square[1] not in FAR_ROWS and square not in ROCKS]
MINES, SPEED, LAST_TURN = 6, 2, 60
ROCK, CRATER = TerrainStyle("#8a8a8a", name="rock"), TerrainStyle("#c9a27c", name="crater")
MINE = TerrainStyle("#f2b8a8", mark="m-8-8l16 16m0-16l-16 16", name="your mine")


class State(Struct):
    scouts: list[str]
    mines: list[list[str]]
    craters: tuple[str, ...] = ()
    turn: int = 0


class View(engine.Shape, frozen=True):
    scouts: tuple[str, ...]
    seat: engine.Seat | None
    own_mines: tuple[str, ...]
    craters: tuple[str, ...]
    turn: int


class Move(engine.Order, frozen=True):
    square: str

    def __str__(self) -> str:
        return f"move to {self.square}"


class MinesLaid(engine.Fact, frozen=True):
    seat: engine.Seat
    squares: tuple[str, ...]


class TurnBegan(engine.Fact, frozen=True):
    turn: int


class Moved(engine.Fact, frozen=True):
    seat: engine.Seat
    square: str


class Exploded(engine.Fact, frozen=True):
    seat: engine.Seat
    square: str


class LayMines(engine.Step, frozen=True):
    def run(self, context: engine.Context[State]) -> engine.Consequences:
        laid = [MinesLaid(seat, tuple(sorted(context.shuffled(FIELD)[:MINES]))) for seat in (0, 1)]
        return [*(engine.secret(fact, fact.seat) for fact in laid), TurnBegan(1), Turn(0)]


class Turn(engine.Step, frozen=True):
    seat: engine.Seat

    def run(self, context: engine.Context[State]) -> engine.Consequences:
        context.ask(engine.Question(self.seat, "move", f"Turn {context.state.turn}: where does your Scout go?"))
        path: tuple[str, ...] = ()
        while order := context.take(self.seat, "move"):
            if isinstance(order, Move):
                if path:
                    raise engine.IllegalOrder("move.twice", "Your Scout moves once a turn.")
                routes = GRID.reach(context.state.scouts[self.seat], SPEED, blocked=ROCKS)
                if order.square not in routes:
                    raise engine.IllegalOrder("move.too_far", f"Your Scout cannot reach {order.square} this turn.")
                path = routes[order.square].path
        return [*([Walk(self.seat, path)] if path else []), EndTurn(self.seat)]


class Walk(engine.Step, frozen=True):
    seat: engine.Seat
    path: tuple[str, ...]

    def run(self, context: engine.Context[State]) -> engine.Consequences:
        context.consult_hidden()
        for square in self.path:
            if square in context.state.mines[1 - self.seat]:
                return [Exploded(self.seat, square)]
        return [Moved(self.seat, self.path[-1])]


class EndTurn(engine.Step, frozen=True):
    seat: engine.Seat

    def run(self, context: engine.Context[State]) -> engine.Consequences:
        if context.state.scouts[self.seat][1] == FAR_ROWS[self.seat]:
            return [engine.Ending((self.seat,), "A Scout reached the far row.")]
        if context.state.turn == LAST_TURN:
            return [engine.Ending((0, 1), "Night fell.")]
        return [TurnBegan(context.state.turn + 1), Turn(1 - self.seat)]


class Minefield(engine.Ruleset[State, View]):
    id = "minefield"
    name = "Minefield"
    summary = "Race your Scout to the far row, past mines that only your opponent can see."
    version = 1
    seats = range(2, 3)
    types = engine.Types(
        view=View,
        orders=[Move],
        facts=[MinesLaid, TurnBegan, Moved, Exploded],
        steps=[LayMines, Turn, Walk, EndTurn],
    )

    def initial(self, setup: engine.Setup) -> State:
        return State(list(STARTS), mines=[[], []])

    def opening(self) -> engine.Step:
        return LayMines()

    def evolve(self, state: State, fact: engine.Fact) -> None:
        match fact:
            case MinesLaid(seat, squares):
                state.mines[seat] = list(squares)
            case TurnBegan(turn):
                state.turn = turn
            case Moved(seat, square):
                state.scouts[seat] = square
            case Exploded(seat, square):
                state.scouts[seat] = STARTS[seat]
                state.mines[1 - seat].remove(square)
                state.craters += (square,)

    def view(self, state: State, seat: engine.Seat | None) -> View:
        own_mines = () if seat is None else tuple(state.mines[seat])
        return View(tuple(state.scouts), seat, own_mines, state.craters, state.turn)

    def imagine(self, setup: engine.Setup, view: View) -> State:
        mines = [list(view.own_mines) if seat == view.seat else [] for seat in setup.seats]
        return State(list(view.scouts), mines, view.craters, view.turn)

    def grammar(self, setup: engine.Setup) -> engine.Grammar:
        def read_move(words: str) -> Move:
            return Move(GRID.parse(words.lower().removeprefix("to ")))

        move = engine.Verb(("move", "go"), "move to SQUARE", "Move your Scout one or two squares.", read_move)
        return engine.Grammar(
            [move], mentions=lambda text: any(word in GRID for word in re.findall(r"\w+", text.lower()))
        )

    def narrate(
        self, setup: engine.Setup, seat: engine.Seat | None, facts: Sequence[engine.Fact]
    ) -> list[engine.Block]:
        story = engine.Story(setup, seat)
        for fact in facts:
            match fact:
                case Moved(mover, square):
                    story.lines.append(f"{story.owner(mover)} Scout moved to {square}.")
                case Exploded(mover, square):
                    story.lines.append(f"{story.owner(mover)} Scout hit a mine on {square}, and had to start again.")
        return story.blocks()

    def turn(self, view: View) -> int:
        return view.turn

    def report(self, desk: engine.Desk[View]) -> list[engine.Section]:
        marks = (
            dict.fromkeys(ROCKS, "#") | dict.fromkeys(desk.view.craters, "o") | dict.fromkeys(desk.view.own_mines, "*")
        )
        marks |= dict(zip(desk.view.scouts, "AB", strict=True))
        key = "A is {}'s Scout, B is {}'s, # a rock, o a crater and * a mine of yours.".format(*desk.setup.names)
        field: list[engine.Block] = [*text_map(GRID, marks), engine.Paragraph(key, sketch=True)]
        examples = desk.examples(self.bot(desk)) if desk.question else []
        return [engine.Section("The field", field), engine.Section("What you can do", examples)]

    def picture(self, desk: engine.Desk[View], facts: Sequence[engine.Fact]) -> engine.Picture:
        tokens = [Token("Scout", at, seat, on_place="move to {place}") for seat, at in enumerate(desk.view.scouts)]
        terrain = dict.fromkeys(ROCKS, ROCK) | dict.fromkeys(desk.view.craters, CRATER)
        terrain |= dict.fromkeys(desk.view.own_mines, MINE)
        return board_picture(GRID, tokens, players=desk.setup.names, reader=desk.seat, terrain=terrain)

    def choices(self, desk: engine.Desk[View], preview: engine.Preview) -> list[engine.Choice]:
        start = desk.view.scouts[desk.seat or 0]
        squares = [] if preview.orders else GRID.reach(start, SPEED, blocked=ROCKS)
        return [engine.Choice(Move(square), piece="Scout", place=square) for square in squares if square != start]

    def bot(self, desk: engine.Desk[View]) -> list[engine.Order]:
        assert desk.seat is not None
        goals = [square for square in GRID if square[1] == FAR_ROWS[desk.seat]]
        route = GRID.route(desk.view.scouts[desk.seat], goals, blocked=ROCKS)
        return [Move(route.path[:SPEED][-1])] if route else [engine.End()]

    def random_orders(self, desk: engine.Desk[View], random: Random) -> list[engine.Order]:
        near = GRID.within(desk.view.scouts[desk.seat or 0], SPEED + 1)
        return [Move(random.choice(near)), Move(random.choice(near)), engine.End()]

    def scramble(self, state: State, seat: engine.Seat, random: Random) -> None:
        state.mines[1 - seat] = sorted(random.sample(FIELD, len(state.mines[1 - seat])))
