"""Ranged and defensive fire (3.12 to 3.15, H7)."""

from pbem.engine import Consequences, IllegalOrder, Seat, listed
from pbem.games.warleader.model import orders
from pbem.games.warleader.model.facts import Odds, Term
from pbem.games.warleader.model.hexes import Hex
from pbem.games.warleader.model.state import State, Unit
from pbem.games.warleader.rules import combat, naming
from pbem.games.warleader.rules.queries import cover, facing_of, in_front_arc, is_engaged, obstruction, quality, terms

FIRE, LONG_RANGE, HURRIED = 20, 10, 10


def half_range(state: State, unit: Unit) -> int:
    ranged = state.figures(unit).fire
    return (ranged.range + 1) // 2 if ranged else 0


def why_not_ready(state: State, unit: Unit) -> str | None:
    """What keeps the unit from firing at anything in this phase."""
    figures, done = state.figures(unit), unit.done
    if not figures.fire:
        return "has no ranged attack"
    if not unit.stands:
        return f"is {unit.status.title()}"
    if "spent" in unit.markers:
        return "is Spent until its next Order Phase"
    attacking, artillery = unit.seat == state.turn.attacker, figures.class_ == "artillery"
    if done.fired and (attacking or artillery or state.turn.phase in done.fired):
        return "has fired already"
    if artillery and done.moved:
        return "is Artillery, which never fires after moving"
    return "is engaged" if attacking and is_engaged(state, unit) else None


def why_no_shot(state: State, unit: Unit, target: Unit) -> str | None:
    ranged, away = state.figures(unit).fire, state.board.distance(unit.hex, target.hex)
    assert ranged
    if away > ranged.range:
        return f"has a range of {ranged.range}, and {target.id} is {away} hexes away"
    if not in_front_arc(state, unit, target.hex):
        return f"faces {facing_of(state, unit.hex)}, so {target.id} is outside its Front arc"
    if away > 1 and is_engaged(state, unit):
        return "is engaged, so it may fire only at an adjacent enemy"
    if away > 1 and is_engaged(state, target):
        return f"may not fire at {target.id}, which is engaged"
    hidden = obstruction(state, unit.hex, target.hex)
    return hidden and f"cannot see {target.id}: {hidden}"


def targets(state: State, unit: Unit) -> list[Unit]:
    """Whom it could fire at now, nearest first."""
    if why_not_ready(state, unit):
        return []
    legal = [enemy for enemy in state.army(1 - unit.seat) if not why_no_shot(state, unit, enemy)]
    return sorted(legal, key=lambda enemy: state.board.distance(unit.hex, enemy.hex))


def shot(state: State, unit: Unit, hex: Hex) -> Odds:
    ranged = state.figures(unit).fire
    assert ranged
    strength = Term(unit.id, ranged.strength), *terms(("Shaken", -(unit.status == "shaken")))
    modifiers = terms(
        ("fire", FIRE),
        ("long range", LONG_RANGE * (state.board.distance(unit.hex, hex) > half_range(state, unit))),
        ("moved", HURRIED * unit.done.moved),
        ("second shot", HURRIED * bool(unit.done.fired)),
        ("Pinned", combat.PINNED * ("pinned" in unit.markers)),
        quality(state, unit),
    )
    return combat.odds(state, "fire", [unit], hex, strength, (*modifiers, *cover(state, unit.hex, hex, melee=False)))


def fire(state: State, seat: Seat, order: orders.Fire) -> Consequences:
    unit = naming.able(state, seat, order.unit)
    if why := why_not_ready(state, unit):
        raise IllegalOrder("fire.unable", f"{unit.id} {why} (rule H7).")
    target = naming.enemy(state, seat, order.target)
    if why := why_no_shot(state, unit, target):
        others = [enemy.id for enemy in targets(state, unit)]
        choice = f"Its targets are {listed(others)}." if others else "It has no target from there."
        instead = orders.Fire(unit.id, others[0]) if others else None
        raise IllegalOrder("fire.no_shot", f"{unit.id} {why} (rule H7). {choice}", instead)
    return [combat.RollAttack(shot(state, unit, target.hex))]
