"""Why the bot gives each order, for a hint: by the duty that gave it, and its kind."""

from collections.abc import Callable

from pbem.engine import End, Order
from pbem.games.lshtg.bot import armies, assignments, building, raiding, recruiting, scouting, sieges, spells, workers
from pbem.games.lshtg.bot.turn_plan import SCOUT, WORKER, TurnPlan
from pbem.games.lshtg.model import orders

Duty = Callable[[TurnPlan], None]

_BY_KIND: dict[type[Order], str] = {
    End: "Nothing else is worth its coin or its risk.",
    orders.Hero: "Any hero will do, and this is the usual one for your seat.",
    orders.Target: "One blast hits a whole army, so casters must die first.",
    orders.Plan: "New levels are then spent without asking you.",
    orders.Stance: "Scouts are for looking, so they only return fire.",
    orders.Allow: "Healers then heal without being told.",
    orders.Work: "That site has room, and workers bring in your coin.",
    orders.Repair: "You lose if your capital falls, so keep its walls whole.",
    orders.Found: "Each city is one more place to make units.",
    orders.Upgrade: "You have coin to spare, and cities enough.",
    orders.Unlock: "You must unlock a type before a city can make it.",
    orders.Rally: "New recruits then go where they are needed.",
    orders.Stack: "A Raven's damage grows with its stack.",
    orders.Enter: "Idle troops are safest in a Garrison, and fire first.",
}
_BY_BOTH: dict[tuple[Duty, type[Order]], str] = {
    (recruiting.produce, orders.Buy): "The city needs that for what it is to make.",
    (scouting.scout, orders.Attack): "Those enemies are easy prey for a Scout.",
    (scouting.scout, orders.Assault): "That city looks empty, so a Scout can walk in.",
    (raiding.raid, orders.Move): "The flock goes to its best prey, or waits for some.",
    (armies.campaign, orders.Army): "Troops are stronger, and easier to order, as one army.",
    (armies.campaign, orders.Move): "The army is strong enough for what it should find there.",
    (armies.campaign, orders.Halt): "It has nothing to fight, and is too weak to march.",
}
_BY_DUTY: dict[Duty, str] = {
    assignments.enrol: "It puts them with the army that suits their kind.",
    workers.work: "They are better used at another site.",
    building.fortify: "You lose if your capital falls, so arm it.",
    building.expand: "That is a good site for a city, close to home.",
    spells.blast: "A blast strikes all the enemies in a square.",
    spells.craft: "It turns spare mana into golems.",
    spells.unkill: "It raises the dead to fight for you.",
    spells.shoot: "They can hit those enemies from where they stand.",
    spells.scry: "It shows you a square that you cannot see.",
    assignments.post_wardens: "Your mines and capital each need a guard.",
    assignments.fetch_item: "Your hero has time to fetch the item there.",
    scouting.scout: "It finds out what the enemy has, from hiding.",
    raiding.raid: "The flock should win that fight.",
    armies.campaign: "The army is strong enough to strike there.",
    sieges.ride: "It is part of a strike at the nearest capital.",
    assignments.shelter: "They have no task, so they gather near home.",
}
_RECRUITS = {WORKER: "Your sites have room for more workers.", SCOUT: "You need Scouts to see what is coming."}


def reason(duty: Duty | None, order: Order) -> str:
    """With no `duty`, it was added once they were all done."""
    if isinstance(order, orders.Queue):
        usual = "It builds up your army, turn after turn."
        return next((why for kind, why in _RECRUITS.items() if order.batches[0].kind == kind), usual)
    kind = type(order)
    if duty is None:
        return _BY_KIND.get(kind, "It strikes any enemies that turn out to be there.")
    return _BY_BOTH.get((duty, kind)) or _BY_KIND.get(kind) or _BY_DUTY.get(duty, "")
