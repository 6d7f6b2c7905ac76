"""Changes made from outside the game: rulings, and a new player in a seat."""

from fractions import Fraction

from msgspec.structs import replace

from pbem.engine import Consequences, Context, Correction, IllegalOrder, Seat
from pbem.games.lshtg.model import corrections, facts, orders
from pbem.games.lshtg.model.board import IMPASSABLE, Square
from pbem.games.lshtg.model.pieces import WALL_HP, Policy, Unit, Works
from pbem.games.lshtg.model.state import State
from pbem.games.lshtg.rules import carrying, casualties, levels, naming, production, stacks
from pbem.games.lshtg.rules.draft import Draft


def correct(context: Context[State], correction: Correction) -> Consequences:
    state = context.state
    if not state.round:
        raise IllegalOrder("ruling.too_soon", "Play has not begun, so there is nothing to put right.")
    draft = Draft(state, context)
    if isinstance(correction, corrections.SetWalls):
        _set_walls(context, draft, correction)
        return draft.consequences()
    name: str = getattr(correction, "player")  # noqa: B009
    if name not in state.setup.names or (seat := state.setup.names.index(name)) not in state.living:
        raise IllegalOrder("ruling.no_side", f"{name} is not in the game.")
    match correction:
        case corrections.SetCoin():
            draft.earn(seat, Fraction(correction.coin) - state.sides[seat].coin, "A ruling")
        case corrections.SetWounds():
            units = _units(context, seat, correction.units)
            if any(correction.wounds >= draft.profile(unit).hp for unit in units):
                raise IllegalOrder("ruling.fatal", "So many wounds would kill. Remove the unit instead.")
            for here in stacks.by_square(draft.change(units, wounds=correction.wounds)):
                casualties.settle(draft, seat, here[0].square)
        case corrections.ShiftUnits():
            _shift(draft, _footing(state, correction.to), _units(context, seat, correction.units))
        case corrections.RemoveUnits():
            casualties.bury(draft, _units(context, seat, correction.units), died=False)
        case corrections.RestoreUnits():
            _restore(draft, seat, correction)
    return draft.consequences()


def _units(context: Context[State], seat: Seat, pick: orders.Pick) -> list[Unit]:
    state = context.state
    if state.viewer != seat:
        context.consult_hidden()
    try:
        units = naming.matching(state, seat, pick)
    except IllegalOrder:
        units = []
    # Everyone may read this refusal, so it says no more than that the ruling does not fit.
    if len(units) < (pick.count or 1):
        raise IllegalOrder("ruling.no_units", f"{state.setup.names[seat]} has no {pick}.")
    return units[: pick.count]


def _footing(state: State, square: Square) -> Square:
    if (terrain := state.board.terrain(naming.on_map(state, square))) in IMPASSABLE:
        raise IllegalOrder("ruling.no_footing", f"The map shows {terrain} at {square}. Choose a square to stand on.")
    return square


def _shift(draft: Draft, square: Square, units: list[Unit]) -> None:
    for here in stacks.by_square(units):
        party = carrying.with_riders(draft, draft.fresh(here))
        numbers = {unit.number for unit in party}
        draft.change((unit for unit in party if unit.carrier not in numbers), carrier=0)
        party = stacks.split_off(draft, draft.fresh(party))
        draft.change(party, square=square, section="outside", hidden=False, task=None, working=False, banked=0)
    casualties.settle(draft, units[0].owner, square)


def _restore(draft: Draft, seat: Seat, correction: corrections.RestoreUnits) -> None:
    figures, square = draft.data.unit[correction.kind], _footing(draft.state, correction.at)
    if correction.level > len(figures.levels) + 1:
        raise IllegalOrder("ruling.level", f"{figures.name} goes no higher than level {len(figures.levels) + 1}.")
    exp = sum(level.exp for level in figures.levels[: correction.level - 1])
    units = [production.enlist(draft, seat, figures.name, square, exp=exp) for _ in range(correction.count)]
    levels.advance(draft, stacks.fall_in(draft, units))


def _set_walls(context: Context[State], draft: Draft, correction: corrections.SetWalls) -> None:
    if not (city := draft.state.cities.get(naming.on_map(draft.state, correction.at))):
        context.consult_hidden()
    if not city or correction.hp > WALL_HP * len(city.walls):
        raise IllegalOrder("ruling.no_walls", f"No city at {correction.at} has walls that hold so much.")
    layers = [max(0, min(WALL_HP, correction.hp - WALL_HP * inner)) for inner in range(len(city.walls))]
    draft.set_city(replace(city, walls=tuple(reversed(layers))))


def forget(state: State, seat: Seat) -> Consequences:
    draft = Draft(state)
    for unit in list(state.sides[seat].units.values()):
        works = unit.works and Works(started=unit.works.started, progress=unit.works.progress)
        # Work already done is still paid for, so workers keep their task until the new player has seen them.
        draft.put([replace(unit, policy=Policy(), task=unit.task if unit.working else None, banked=0, works=works)])
    for city in state.cities_of(seat):
        draft.set_city(replace(city, works=Works(started=city.works.started, progress=city.works.progress)))
    draft.record(facts.DoctrinesSet(seat))
    if state.sides[seat].usual_works != Works():
        draft.record(facts.UsualWorksSet(seat))
    if state.sides[seat].planned:
        draft.record(facts.CitiesPlanned(seat))
    return draft.consequences()
