"""The policies that answer for the bot's units in battle, and their level-up plans."""

from pbem.games.lshtg import orders
from pbem.games.lshtg.bot.council import SCOUT, Council, each
from pbem.games.lshtg.orders import EVERYONE, Pick
from pbem.games.lshtg.pieces import Policy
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


def instruct(council: Council) -> None:
    """Each is given once, to a whole type, and passes to those who come later."""

    def given(scope: str) -> Policy:
        return policies.doctrine(council.state, council.seat, scope)

    if not given(EVERYONE).targets:
        council.attempt(orders.Target((Pick(EVERYONE),), TARGETS))
    for kind in dict.fromkeys(unit.kind for unit in council.side.units.values()):
        who = (Pick(kind),)
        if kind in PLANS and not given(kind).plan:
            council.attempt(orders.Plan(who, PLANS[kind]))
        elif kind == SCOUT and not given(kind).stance:
            council.attempt(orders.Stance(who, "return"))
        elif kind == "Healer" and not given(kind).permits:
            council.attempt(orders.Allow(who, "Heal"))
    for unit in council.units(lambda unit: unit.owed)[:3]:
        options = levels.open_options(council.data.unit[unit.kind], unit.abilities, unit.owed[0])
        council.attempt(orders.Plan(each([unit]), tuple(dict.fromkeys((*options[:1], *unit.policy.plan)))))
