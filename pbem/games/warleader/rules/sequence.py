"""The sequence of play as a table (3.11 to 3.17), and where in it each order belongs.

A mail's orders run in this sequence, whatever their order on the page. Only among
those of one activity, and for a shot or spell that could come before or after its
unit's move, does the page decide.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any, Literal, cast

from pbem.engine import Consequences, During, End, If, IllegalOrder, Order, Seat, listed, plain_orders
from pbem.games.warleader.model import facts, orders
from pbem.games.warleader.model.orders import PHASES, Phase
from pbem.games.warleader.model.state import Activity, State
from pbem.games.warleader.rules import advance, fire, locating, magic, melee, morale, movement, retreat
from pbem.games.warleader.rules.standing import DefensiveFire, DefensiveSpells

Role = Literal["Attacker", "Defender"]


@dataclass(frozen=True)
class Slot:
    """One activity: who may give which orders, and then what happens by itself."""

    role: Role | None = None
    orders: Mapping[type[Order], Callable[[State, Seat, Any], Consequences]] = field(default_factory=dict)
    then: Callable[[State], Consequences] = lambda state: ()


def _opening_order_phase(state: State) -> Consequences:
    rested = [facts.Unmarked(unit.id, "spent") for unit in state.army(state.turn.attacker) if "spent" in unit.markers]
    return [*rested, *magic.lapsing_prayers(state), *morale.rallies(state), magic.GainSpellPoints()]


_MOVES: dict[type[Order], Any] = {
    orders.Move: movement.move,
    orders.March: movement.march,
    orders.Halt: movement.halt,
    orders.Attack: movement.attack,
    orders.Face: movement.turn,
}
SEQUENCE: dict[Activity, Slot] = {
    "order rally": Slot(then=_opening_order_phase),
    "order prayers": Slot("Attacker", {orders.Pray: magic.invoke}),
    "order upkeep": Slot(
        "Attacker", {orders.Release: magic.release}, lambda s: [*magic.upkeep(s), *magic.planar_checks(s)]
    ),
    "skirmish spells": Slot("Attacker", {orders.Cast: magic.invoke}),
    "skirmish fire": Slot("Attacker", {orders.Fire: fire.fire}),
    "skirmish charges": Slot("Attacker", {orders.Charge: movement.declare_charge}),
    "movement spells": Slot("Attacker", {orders.Cast: magic.invoke}, movement.charges),
    "movement moves": Slot("Attacker", _MOVES),
    "movement building": Slot("Attacker", {orders.Build: movement.build}),
    "defense contact": Slot(),
    "defense fire": Slot("Defender", {orders.Fire: fire.fire}, lambda state: [DefensiveFire()]),
    "defense spells": Slot("Defender", {orders.Cast: magic.invoke}, lambda state: [DefensiveSpells()]),
    "battle strikes": Slot("Attacker", {orders.Strike: melee.aim}),
    "battle melee": Slot("Defender", {orders.Strike: melee.aim}, lambda state: [melee.Melee()]),
    "battle spells": Slot("Attacker", {orders.Cast: magic.invoke}),
    "battle counterspells": Slot("Defender", {orders.Cast: magic.invoke}, lambda state: [DefensiveSpells()]),
    "battle fire": Slot("Attacker", {orders.Fire: fire.fire}),
    "retreat moves": Slot(then=lambda state: [*retreat.retreats(state), magic.Vanish()]),
    "advance markers": Slot(then=advance.unpinning),
    "advance moves": Slot("Attacker", {orders.Advance: advance.advance, orders.Face: advance.rotate}),
    "advance end": Slot("Attacker"),
}
ACTIVITIES = list(SEQUENCE)


def phase_of(activity: Activity) -> Phase:
    return cast(Phase, activity.split()[0])


def beginning(state: State, activity: Activity) -> facts.PhaseBegan:
    return facts.PhaseBegan(phase_of(activity), state.turn.number, state.turn.attacker)


def role_of(state: State, seat: Seat) -> Role:
    return "Attacker" if seat == state.turn.attacker else "Defender"


def actor(state: State, activity: Activity) -> Seat | None:
    role = SEQUENCE[activity].role
    return None if role is None else state.turn.attacker if role == "Attacker" else state.turn.defender


def bare(order: Order) -> Order:
    """Without its phase, and for an `if`, its first branch."""
    return next(plain_orders(order))


def actors(state: State, seat: Seat, order: Order) -> set[str]:
    """The units that an order may set going."""
    found: set[str] = set()
    for branch in plain_orders(order):
        if isinstance(branch, orders.Cast | orders.Pray):
            found.update(magic.casters(state, seat, branch))
        else:
            found.update(getattr(branch, "units", None) or filter(None, [getattr(branch, "unit", None)]))
    return found


def carry_out(state: State, seat: Seat, now: Activity, order: Order) -> Consequences:
    units = [unit for unit in state.army(seat) if unit.id in actors(state, seat, order)]
    return SEQUENCE[now].orders[type(order)](state, seat, locating.located(state, units, order))


def pause_after(order: Order) -> str | None:
    pause = bare(order)
    assert isinstance(pause, orders.Pause)
    return pause.after or (order.phase if isinstance(order, During) else None)


@cache
def _allowing(role: str, kinds: frozenset[type[Order]]) -> tuple[Activity, ...]:
    return tuple(a for a, slot in SEQUENCE.items() if slot.role == role and slot.orders.keys() >= kinds)


def activity_for(state: State, seat: Seat, now: Activity, order: Order, above: Sequence[Order]) -> Activity | None:
    """When an order is to run, from `now` on; None for `end` and `pause`. `above` wait above it on the page."""
    role, plain = role_of(state, seat), bare(order)
    branches = list(plain_orders(order))
    if isinstance(order.order if isinstance(order, During) else order, If) and any(
        isinstance(b, End | orders.Pause) for b in branches
    ):
        raise IllegalOrder("sequence.conditional", '"end" and "pause" cannot depend on a condition.')
    if isinstance(plain, End):
        return None
    if isinstance(plain, orders.Pause):
        _check_pause(role, now, order)
        return None
    allowed: Sequence[Activity] = _allowing(role, frozenset(map(type, branches)))
    if not allowed:
        moving = orders.Move(plain.units, plain.at, facing=plain.facing) if isinstance(plain, orders.Deploy) else None
        raise IllegalOrder("sequence.never", _never(role, branches), moving if role == "Attacker" else None)
    phases = listed(dict.fromkeys(phase_of(activity).title() for activity in allowed), "or")
    if isinstance(order, During) and not (allowed := [a for a in allowed if phase_of(a) == order.phase]):
        rule = f"3.1{PHASES.index(cast(Phase, order.phase)) + 1}"
        reason = f"The {role} does that in the {phases} Phase, not the {order.phase.title()} Phase (rule {rule})."
        raise IllegalOrder("sequence.phase", reason, order.order)
    if not (coming := [a for a in allowed if ACTIVITIES.index(a) >= ACTIVITIES.index(now)]):
        raise IllegalOrder("sequence.late", f"That belongs earlier in the turn, in the {phases} Phase (rule 3.1).")
    return coming[0] if len(coming) == 1 else _soonest(state, seat, order, above, coming)


def _soonest(state: State, seat: Seat, order: Order, above: Sequence[Order], coming: list[Activity]) -> Activity:
    plain, units = bare(order), actors(state, seat, order)
    before = [bare(other) for other in above if actors(state, seat, other) & units]
    if isinstance(plain, orders.Face):
        # Below its unit's move it waits for that, which comes first in the same activity.
        late = any(isinstance(other, orders.Advance) for other in before) or not movement.can_turn(state, seat, plain)
        return coming[-1] if late else coming[0]
    if any(isinstance(other, orders.Move | orders.March | orders.Attack | orders.Face) for other in before):
        return coming[-1]
    if isinstance(plain, orders.Cast):
        casters = state.present(tuple(sorted(units)))
        return next((a for a in coming if any(phase_of(a) not in unit.done.cast for unit in casters)), coming[-1])
    return coming[0]


def _check_pause(role: Role, now: Activity, order: Order) -> None:
    if role == "Defender":
        raise IllegalOrder("sequence.never", "Only the Attacker may pause (rule H15).")
    if now == ACTIVITIES[-1]:
        raise IllegalOrder("sequence.late", "Every phase of your turn is over.", End())
    if (after := pause_after(order)) and PHASES.index(cast(Phase, after)) < PHASES.index(phase_of(now)):
        raise IllegalOrder("sequence.late", f"The {after.title()} Phase is over already.")


def _never(role: Role, branches: list[Order]) -> str:
    if any(isinstance(branch, orders.Deploy | orders.Stakes) for branch in branches):
        return "The deployment is over."
    if role == "Defender":
        return "It is the enemy's turn. The Defender may only fire, cast and choose whom to strike (rules 3.14, 3.15)."
    return 'Both branches of an "if" must be for the same moment of the turn. Give each an "if" of its own.'


def next_due(state: State, seat: Seat, now: Activity, waiting: Sequence[Order]) -> int | None:
    """The first order to run now, or to be refused now because its time can never come."""
    for index, order in enumerate(waiting):
        try:
            if activity_for(state, seat, now, order, waiting[:index]) == now:
                return index
        except IllegalOrder:
            return index
    return None


def pause_due(now: Activity, waiting: Sequence[Order]) -> int | None:
    """The pause to take once `now` is over, if a phase ends with it."""
    following = ACTIVITIES[min(ACTIVITIES.index(now) + 1, len(ACTIVITIES) - 1)]
    if now != "advance moves" and (phase_of(following) == phase_of(now)):
        return None
    for index, order in enumerate(waiting):
        if isinstance(bare(order), orders.Pause):
            after = pause_after(order)
            if after == phase_of(now) or (after is None and index == 0):
                return index
    return None
