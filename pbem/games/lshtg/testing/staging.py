"""Lay out a position in the middle of a game, for `pbem scenario`, tests and benchmarks."""

from fractions import Fraction
from typing import Annotated

from msgspec import Meta
from msgspec.structs import replace

from pbem.engine import Consequences, Context, Seat, Shape, Step
from pbem.games.lshtg.content import map_files
from pbem.games.lshtg.model import facts
from pbem.games.lshtg.model.board import Board, Square
from pbem.games.lshtg.model.figures import Amount, Data, Exact, Name
from pbem.games.lshtg.model.pieces import GARRISON_HP, WALL_HP, City, CitySection, Number, Unit
from pbem.games.lshtg.model.powers import UnitClass
from pbem.games.lshtg.model.state import State, is_simultaneous
from pbem.games.lshtg.rules import opening, production, stacks, turn
from pbem.games.lshtg.rules.cities import no_walls
from pbem.games.lshtg.rules.draft import Draft

OPEN_FIELD = Board(("." * 12,) * 12, (), ("1,1", "12,12", "12,1", "1,12", "1,6", "12,7"))


class Placed(Shape, frozen=True):
    """Units of one type. They have `abilities` whatever their level, and full mana unless it is given."""

    kind: Name
    at: Square
    count: Number = 1
    level: Annotated[int, Meta(ge=1, le=5)] = 1
    abilities: tuple[Name, ...] = ()
    exp: Amount = 0
    wounds: Amount = 0
    mana: Amount | None = None
    section: CitySection = "outside"
    aloft: bool = False
    hidden: bool = False
    lucky: UnitClass | None = None
    items: tuple[Name, ...] = ()
    name: str = ""
    stack: str = ""
    army: str = ""


class Town(Shape, frozen=True):
    """One on the seat's capital square takes the place of its capital. Walls are whole unless given."""

    name: Name
    at: Square
    level: Annotated[int, Meta(ge=1, le=5)] = 1
    walls: tuple[Amount, ...] | None = None
    garrison: Amount = GARRISON_HP
    enhancements: tuple[Name, ...] = ()


class Realm(Shape, frozen=True):
    coin: Exact = "1000"
    unlocked: tuple[Name, ...] = ()
    cities: tuple[Town, ...] = ()
    units: tuple[Placed, ...] = ()


class Position(Shape, frozen=True):
    """Round 1, after the start of the turn of the seat in `turn`. `map` is the lines of a map file.

    Without one, the map is 12 by 12 and all plain, with the first two capitals at 1,1 and 12,12.
    """

    sides: tuple[Realm, ...] = ()
    map: tuple[str, ...] = ()
    turn: Seat = 0


class Stage(Step, frozen=True):
    position: Position

    def run(self, context: Context[State]) -> Consequences:
        setup, position = context.state.setup, self.position
        board, mistakes = map_files.read("\n".join(position.map)) if position.map else (OPEN_FIELD, [])
        seats = tuple(setup.seats)
        if mistakes:
            raise ValueError(" ".join(mistakes))
        if max(len(position.sides), position.turn + 1) > len(seats) or len(seats) > len(board.capitals):
            raise ValueError(f"the position and its map do not suit the game's {len(seats)} seats")
        draft = Draft(context.state, context)
        draft.announce(facts.MapDrawn(replace(board, capitals=board.capitals[: len(seats)]), seats))
        opening.found_capitals(draft)
        draft.announce(facts.RoundBegan(1))
        for seat, realm in enumerate([*position.sides, *[Realm()] * (len(seats) - len(position.sides))]):
            _lay_out(draft, seat, realm)
        if is_simultaneous(setup):
            return [*draft.consequences(), turn.GatherOrders(), turn.NextRound()]
        later = [turn.Turns(seats[position.turn + 1 :])] if position.turn + 1 < len(seats) else []
        first = turn.TakeOrder(position.turn, first=True)
        return [*draft.consequences(), facts.TurnBegan(position.turn), first, *later, turn.NextRound()]


def _lay_out(draft: Draft, seat: Seat, realm: Realm) -> None:
    state, data = draft.state, draft.data
    _check(state.board, data, realm)
    draft.earn(seat, Fraction(realm.coin), "Starting coin")
    draft.record(facts.Unlocked(seat, realm.unlocked), seat)
    for town in realm.cities:
        whole = () if no_walls(data).name in town.enhancements else (WALL_HP,) * town.level
        walls, capital = whole if town.walls is None else town.walls, town.at == state.board.capitals[seat]
        draft.set_city(City(town.at, town.name, seat, town.level, walls, town.garrison, capital, town.enhancements))
    for placed in realm.units:
        shared = {
            field: getattr(placed, field) for field in Placed.__struct_fields__ if field in Unit.__struct_fields__
        }
        del shared["kind"], shared["mana"]
        units = [production.enlist(draft, seat, placed.kind, placed.at, **shared) for _ in range(placed.count)]
        if placed.wounds >= draft.profile(units[0]).hp:
            raise ValueError(f"{placed.wounds} wounds would kill the {placed.kind}")
        units = [unit if placed.mana is None else replace(unit, mana=placed.mana) for unit in units]
        draft.put(units) if placed.stack else stacks.fall_in(draft, units)


def _check(board: Board, data: Data, realm: Realm) -> None:
    for square in (*(town.at for town in realm.cities), *(placed.at for placed in realm.units)):
        if square not in board:
            raise ValueError(f"{square} is off the map")
    for kind in (*realm.unlocked, *(placed.kind for placed in realm.units)):
        if kind not in data.unit:
            raise ValueError(f'there is no unit called "{kind}"')
    for name in (name for town in realm.cities for name in town.enhancements if name not in data.enhancement):
        raise ValueError(f'there is no enhancement called "{name}"')
    for placed in realm.units:
        figures = data.unit[placed.kind]
        wrong = {*placed.abilities} - {ability.name for ability in figures.abilities}
        wrong |= {*placed.items} - {item.name for item in data.items}
        if wrong or placed.level > len(figures.levels) + 1:
            raise ValueError(f"the {placed.kind} cannot have {min(wrong, default=f'level {placed.level}')}")
