"""The policies that answer for the bot's units in battle, and their level-up plans."""

from pbem.games.lshtg.bot.turn_plan import SCOUT, TurnPlan, each
from pbem.games.lshtg.model import orders
from pbem.games.lshtg.model.orders import EVERYONE, Pick
from pbem.games.lshtg.model.pieces import Policy
from pbem.games.lshtg.rules import levels, policies

# A blast strikes a whole army, so casters must die first.
TARGETS = ("caster", "weakest")
PLANS = {
    "Katie Van Winkle": ("Rural Druid", "Shape Shift Bear", "Herbalist", "Queen of Nature"),
    "Antonious De Vesco": ("Quicken", "Armor Plating", "Deshell", "Bite"),
    "Andy McCombs": ("Battle Axe", "Iron Wall", "Light Horse"),
    "Nikhil Vinay": ("Fire Arrows", "Dual Knives", "Composite Shortbow", "Longbow"),
    "Blaster": ("Wand of Embers", "Wand of Flares", "Cloak of Chaos", "Wand of the Inferno"),
    "Deather": ("Lesser Spirit Binding", "True Spirit Binding", "Greater Spirit Binding", "Great Unkilling"),
}


def instruct(turn_plan: TurnPlan) -> None:
    """Each is given once, to a whole type, and passes to those who come later."""

    def given(scope: str) -> Policy:
        return policies.doctrine(turn_plan.state, turn_plan.seat, scope)

    if not given(EVERYONE).targets:
        turn_plan.attempt(orders.Target((Pick(EVERYONE),), TARGETS))
    for kind in dict.fromkeys(unit.kind for unit in turn_plan.side.units.values()):
        who = (Pick(kind),)
        if kind in PLANS and not given(kind).plan:
            turn_plan.attempt(orders.Plan(who, PLANS[kind]))
        elif kind == SCOUT and not given(kind).stance:
            turn_plan.attempt(orders.Stance(who, "return"))
        elif kind == "Healer" and not given(kind).permits:
            turn_plan.attempt(orders.Allow(who, "Heal"))
    for unit in turn_plan.units(lambda unit: unit.owed)[:3]:
        options = levels.open_options(turn_plan.data.unit[unit.kind], unit.abilities, unit.owed[0])
        turn_plan.attempt(orders.Plan(each([unit]), tuple(dict.fromkeys((*options[:1], *unit.policy.plan)))))
