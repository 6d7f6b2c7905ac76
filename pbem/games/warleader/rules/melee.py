"""Melee, and the blow of a completed charge (3.15, H5, H7)."""

from collections.abc import Sequence

from pbem.engine import Consequences, Context, IllegalOrder, Seat, Step, listed
from pbem.games.warleader.model import facts, orders
from pbem.games.warleader.model.facts import Odds, Term
from pbem.games.warleader.model.hexes import Aspect, Hex, aspect
from pbem.games.warleader.model.state import State, Unit
from pbem.games.warleader.rules import combat, naming, standing
from pbem.games.warleader.rules.queries import (
    attack_terms,
    cover,
    defenses,
    enemies_beside,
    facing_of,
    lead,
    led,
    quality,
    terms,
    total,
)

CHARGE_AF = 6
EXPOSURE = {"Front": 0, "Flank": -4, "Rear": -6}


def struck_through(state: State, origin: Hex, hex: Hex) -> Aspect:
    return aspect(facing_of(state, hex), state.board.hexside(hex, origin))


def charge_broken_by(state: State, origin: Hex, hex: Hex) -> str | None:
    """What cancels both benefits of a charge from `origin`."""
    if state.board.terrain[hex].breaks_charge:
        return f"the {state.board.terrain[hex].id}"
    if works := defenses(state, origin, hex):
        return f"the {works}"
    pikes = any(unit.status == "fit" and "pike" in state.figures(unit).traits for unit in state.at(hex))
    return "the pikes" if pikes and struck_through(state, origin, hex) == "Front" else None


def blow(state: State, stack: Sequence[Unit], hex: Hex, *, charging: bool = False) -> Odds:
    """The stack has its lead unit first. It need not be in the state yet, so that a move can be weighed."""
    first, strikers = stack[0], [unit for unit in stack if unit.stands]
    strength = [
        *(term for unit in strikers for term in attack_terms(state, unit)),
        *terms(("charge", CHARGE_AF * charging)),
    ]
    if aspect(first.facing, state.board.hexside(first.hex, hex)) != "Front":
        strength.append(Term("halved, not in Front", -(total(strength) // 2)))
    own = terms(("Pinned", combat.PINNED * ("pinned" in first.markers)), quality(state, first))
    modifiers = (*own, *cover(state, first.hex, hex, melee=True))
    side = struck_through(state, first.hex, hex)
    exposure = terms((side, EXPOSURE[side]))
    return combat.odds(state, "charge" if charging else "melee", stack, hex, strength, modifiers, exposure)


def legal_targets(state: State, first: Unit) -> list[Unit]:
    """Those in the lead unit's Front, if there are any."""
    beside = enemies_beside(state, first.hex, first.seat)
    ahead = [e for e in beside if aspect(first.facing, state.board.hexside(first.hex, e.hex)) == "Front"]
    return ahead or beside


def aim(state: State, seat: Seat, order: orders.Strike) -> Consequences:
    unit, target = naming.able(state, seat, order.unit), naming.enemy(state, seat, order.target)
    first = lead(state, state.at(unit.hex))
    if first.done.charge and first.done.charge.target != target.hex:
        raise IllegalOrder("strike.charging", f"{first.id} must strike the target of its charge (rule H5).")
    if target not in (legal := legal_targets(state, first)):
        if state.board.distance(unit.hex, target.hex) > 1:
            why = f"{unit.id} at {unit.hex} is not next to {target.id} at {target.hex}"
        else:
            why = f"{unit.id} must strike an enemy in its Front: {listed((e.id for e in legal), 'or')}"
        instead = orders.Strike(unit.id, legal[0].id) if legal else None
        raise IllegalOrder("strike.target", f"{why} (rule H7).", instead)
    return [facts.Aimed(other.id, target.id) for other in state.at(unit.hex)]


def _strike(context: Context[State], stack: list[Unit]) -> Odds:
    state = context.state
    legal = legal_targets(state, stack[0])
    if len({enemy.hex for enemy in legal}) > 1:
        aimed = [enemy for enemy in legal if any(unit.done.aim == enemy.id for unit in stack)]
        legal = aimed or standing.preferred_in_melee(context, stack, legal) or legal
    return max((blow(state, stack, enemy.hex) for enemy in legal), key=lambda odds: odds.edge)


class Melee(Step, frozen=True):
    """Charges strike one by one. Then every other strength is fixed before any is rolled."""

    struck: tuple[Hex, ...] = ()

    def run(self, context: Context[State]) -> Consequences:
        state = context.state
        for unit in state.units.values():
            if charge := unit.done.charge:
                return self._charge(state, unit, charge.target)
        blows = []
        for seat in (state.turn.attacker, state.turn.defender):
            for hex in dict.fromkeys(unit.hex for unit in state.army(seat) if unit.stands):
                if hex not in self.struck and enemies_beside(state, hex, seat):
                    blows.append(combat.RollAttack(_strike(context, led(state, state.at(hex)))))
        return blows

    def _charge(self, state: State, unit: Unit, hex: Hex) -> Consequences:
        targets = [enemy for enemy in legal_targets(state, unit) if enemy.hex == hex]
        if not targets:
            return [facts.ChargeEnded(unit.id, "its target was gone"), self]
        if obstacle := charge_broken_by(state, unit.hex, hex):
            return [facts.ChargeEnded(unit.id, f"it met {obstacle}"), facts.Aimed(unit.id, targets[0].id), self]
        attack = blow(state, led(state, state.at(unit.hex)), hex, charging=True)
        return [facts.ChargeEnded(unit.id), combat.RollAttack(attack), Melee((*self.struck, unit.hex))]
