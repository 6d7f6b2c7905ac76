"""Which rule carries out which order."""

from collections.abc import Callable
from typing import Any

from pbem.engine import IllegalOrder, Order, Seat
from pbem.games.lshtg.model import orders
from pbem.games.lshtg.rules import (
    aiming,
    attacks,
    carrying,
    casting,
    cities,
    economy,
    founding,
    policies,
    production,
    sections,
    stacks,
    tasks,
)
from pbem.games.lshtg.rules.draft import Draft

_RULES: dict[type[Order], Callable[[Draft, Seat, Any], None]] = {
    orders.Stack: stacks.form_stack,
    orders.Army: stacks.form_army,
    orders.Rename: stacks.rename,
    orders.Disband: tasks.disband,
    orders.Load: carrying.load,
    orders.Unload: carrying.unload,
    orders.Fly: carrying.fly,
    orders.Land: carrying.land,
    orders.Move: tasks.move,
    orders.Explore: tasks.explore,
    orders.Patrol: tasks.patrol,
    orders.Halt: tasks.halt,
    orders.Work: tasks.work,
    orders.Assault: tasks.assault,
    orders.Enter: sections.enter,
    orders.Attack: attacks.attack,
    orders.Bombard: attacks.bombard,
    orders.Cast: casting.cast,
    orders.Fertilise: economy.fertilise,
    orders.Unlock: production.unlock,
    orders.Queue: production.queue,
    orders.Rally: production.rally,
    orders.Found: founding.found,
    orders.CancelFounding: founding.cancel,
    orders.Upgrade: cities.upgrade,
    orders.Buy: cities.buy,
    orders.Repair: cities.repair,
}


def carry_out(draft: Draft, seat: Seat, order: Order) -> None:
    """If it raises IllegalOrder, which it does before any roll, the draft must be thrown away."""
    if isinstance(order, orders.Hero):
        raise IllegalOrder("hero.too_late", "Heroes are chosen once, before the first round.")
    if not draft.state.round:
        raise IllegalOrder("hero.first", "Only your hero is chosen now. Other orders come with the first round.")
    order = aiming.resolved(draft.state, seat, order)
    if isinstance(order, orders.Standing):
        policies.set_policy(draft, seat, order)
    else:
        _RULES[type(order)](draft, seat, order)
