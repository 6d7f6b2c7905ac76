"""What each unit can do in what is left of the turn, and what it cannot, so that no reply is spent finding out."""

from pbem.engine import listed
from pbem.games.warleader.model.orders import Attack, EveryTurn, March, Move
from pbem.games.warleader.model.state import Activity, Standing, State, Unit
from pbem.games.warleader.rules import advance, fire, melee, movement, retreat
from pbem.games.warleader.rules.queries import enemies_beside, is_engaged, lead
from pbem.games.warleader.rules.repeating import Repeat
from pbem.games.warleader.rules.routes import Routes
from pbem.games.warleader.rules.sequence import ACTIVITIES


def to_come(state: State, activity: Activity) -> bool:
    return ACTIVITIES.index(state.turn.awaiting) <= ACTIVITIES.index(activity)


def can_move(state: State, unit: Unit) -> bool:
    return to_come(state, "movement moves") and unit.stands and not movement.why_no_move(unit)


def charges(state: State, unit: Unit) -> list[str]:
    """The enemies that it can charge with the bonus."""
    return [id for id, obstacle in _chargeable(state, unit).items() if not obstacle]


def _chargeable(state: State, unit: Unit) -> dict[str, str | None]:
    """Each with what would break the charge."""
    found = movement.chargeable(state, unit) if to_come(state, "skirmish charges") else []
    return {enemy.id: melee.charge_broken_by(state, charge.path[-1], enemy.hex) for enemy, charge in found}


def _peril(state: State, unit: Unit) -> str:
    """There are two Retreat Phases, one for each side, between a unit's rallies."""
    phases = retreat.phases_left(state, unit, 3 + to_come(state, "battle fire"))
    if phases is None:
        return ""
    if unit.status == "fleeing":
        return " It will soon leave the map, and be lost."
    if phases <= 1 + to_come(state, "battle fire"):
        return " It will leave the map before its next rally, and be lost."
    return " It is near the edge, and is lost if it fails its next rally. A Leader within two hexes helps."


def _exposure(state: State, unit: Unit) -> list[str]:
    """An IC alone is easy prey, and a hex's ICs do not go with its GC unless they are told to."""
    if any(state.figures(other).is_group for other in state.at(unit.hex)) or state.figures(unit).is_being:
        return []
    troops = (enemy for enemy in state.army(1 - unit.seat) if enemy.stands and state.figures(enemy).is_group)
    near = [enemy.id for enemy in troops if state.board.distance(unit.hex, enemy.hex) <= state.figures(enemy).mf + 1]
    return [f"has no troops in its hex, and is within a move of {listed(near[:3])}"] * bool(near)


def _pressing_on(state: State, unit: Unit) -> list[str]:
    """An order for every turn was given to fresh troops, and would take rallied ones straight back into the fight."""
    if unit.status != "shaken" or not state.figures(unit).is_group:
        return []
    clauses = (given.clause for given in (state.standing[unit.seat] or Standing()).clauses)
    own = (clause.order for clause in clauses if isinstance(clause, EveryTurn) and unit.id in clause.units)
    marches = (order for order in own if isinstance(order, Move | March | Attack))
    steps = (step for order in marches for step in Repeat("movement moves", order).consequences(state))
    goes_on = any(isinstance(step, movement.Walk) and step.path for step in steps)
    return [f'is Shaken, but will march on unless you write "halt {unit.id}"'] * goes_on


def reachable(state: State, unit: Unit) -> list[str]:
    """The enemies that troops without shots could move up to and strike, nearest first."""
    figures = state.figures(unit)
    if not can_move(state, unit) or figures.fire or not figures.is_group or is_engaged(state, unit):
        return []
    away = {
        e: state.board.distance(unit.hex, e.hex) for e in state.army(1 - unit.seat) if e == lead(state, state.at(e.hex))
    }
    near = sorted((enemy for enemy in away if away[enemy] <= figures.mf + 1), key=away.__getitem__)
    routes = Routes(state, [unit])
    return [enemy.id for enemy in near if movement.best_contact(routes, routes.ways((), enemy.hex, 1), enemy)]


def shooting(state: State, unit: Unit) -> str | None:
    ranged = state.figures(unit).fire
    if not ranged or not unit.stands:
        return None
    if targets := fire.targets(state, unit):
        return f"can shoot at {listed((enemy.id for enemy in targets), 'or')}"
    # Only one that seems to have a shot needs telling that it has none.
    near = any(state.board.distance(unit.hex, enemy.hex) <= ranged.range for enemy in state.army(1 - unit.seat))
    return "has no shot from where it stands" if near else None


def _in_contact(state: State, unit: Unit) -> list[str]:
    first = lead(state, state.at(unit.hex))
    if unit != first or not enemies_beside(state, unit.hex, unit.seat):
        return []
    targets = listed((enemy.id for enemy in melee.legal_targets(state, first)), "or")
    found = [f"fights {targets} with no order"] * to_come(state, "battle melee")
    if can_move(state, unit) and (routes := Routes(state, [unit])).held:
        ends = listed((way.hex for way in routes.ways() if way.path), "or")
        found.append(f"can only turn or withdraw to {ends}" if ends else "has nowhere to withdraw to")
    return found


def _objectives(state: State, unit: Unit) -> list[str]:
    figures = state.figures(unit)
    wanted = [hex for hex, holder in state.objectives.items() if holder != unit.seat]
    if not figures.is_group or figures.is_being or not can_move(state, unit):
        return []
    near = [hex for hex in wanted if state.board.distance(unit.hex, hex) <= figures.mf]
    return [hex for hex in near if Routes(state, [unit]).ways((), hex)]


def of(state: State, unit: Unit) -> str | None:
    if not unit.stands:
        return f"{unit.id} is {unit.status.title()}, and takes no orders.{_peril(state, unit)}"
    found = _in_contact(state, unit) + (
        [*_pressing_on(state, unit), *_exposure(state, unit)] if can_move(state, unit) else []
    )
    if to_come(state, "battle fire") and not unit.done.fired and not is_engaged(state, unit):
        found += filter(None, [shooting(state, unit)])
    chargeable = _chargeable(state, unit)
    lists = {
        "can charge": [id for id, obstacle in chargeable.items() if not obstacle],
        "can reach": reachable(state, unit),
        "can take the objective at": _objectives(state, unit),
    }
    if unit.status == "fit" and state.figures(unit).is_group and not to_come(state, "battle melee"):
        still = to_come(state, "advance moves") and not unit.done.advanced and not unit.done.rotated
        lists["can advance to"] = advance.open_hexes(state, [unit]) if still else []
    found += [f"{words} {listed(names, 'or')}" for words, names in lists.items() if names]
    for obstacle in dict.fromkeys(filter(None, chargeable.values())):
        names = listed((id for id, each in chargeable.items() if each == obstacle), "or")
        found.append(f"would lose a charge at {names} to {obstacle}")
    return f"{unit.id} {'; it '.join(found)}." if found else None
