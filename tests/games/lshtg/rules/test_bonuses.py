"""Level-up abilities and items that only change figures. The expected changes are the rulebook's, typed out here."""

import pytest

from pbem.games.lshtg.rules.movement import moves_left
from tests.games.lshtg.scenarios import covers, given, odds, side, u

WAND = {"range": 5, "damage": -1}
ORB = {"range": 1, "spot": 5}
BONUSES = {
    "Shadlith": {"Battle Claws": {"damage": 30}, "Scales": {"block": 10}, "Arcane Storage": {"mana": 450}},
    "Antonious De Vesco": {
        "Quicken": {"attack": 2, "move": 1},
        "Sneak": {"hide": 10},
        "Armor Plating": {"block": 3, "hide": -1},
        "Shortbow": {"range": 1},
        "Siege": {"damage": 5},
        "Deshell": {"move": 2, "block": -2},
        "Greater Shell": {"move": -2, "block": 2},
        "Longbow": {"range": 2, "damage": 1},
    },
    "Katie Van Winkle": {
        "Wild Druid": {"damage": 5},
        "Rural Druid": {"damage": 2},
        "Shape Shift Bear": {"damage": 10},
        "Shape Shift Wolf": {"move": 3},
    },
    "Andy McCombs": {
        "Full Plate Armor": {"block": 2},
        "Steel Shield": {"block": 1},
        "Battle Axe": {"damage": 5},
        "Warhorse": {"move": 1, "attack": 5},
        "Light Horse": {"move": 2},
    },
    "Nikhil Vinay": {
        "Fire Arrows": {"damage": 3},
        "Frost Arrows": {"damage": -2},
        "Dual Knives": {"block": 1},
        "Composite Shortbow": {"range": 2},
        "Longsword": {"attack": 2},
        "Longbow": {"damage": 2, "range": 2},
    },
    "Warrior": {"Bash": {"attack": 5, "defense": 10}, "Tower Shield": {"attack": 10, "defense": 5, "block": 3}},
    "Archer": {"Longbow": {"range": 1, "damage": 1}},
    "Mounted Scout": {"Horseshoes": {"move": 1}},
    "Scout": {"Camouflage Cloak": {"defense": 5, "hide": 10}},
    "Horseman": {"Lances": {"attack": 1}},
    "Knight": {"Charge": {"damage": 1}, "Plate Armor": {"block": 1}},
    "Blaster": {
        "Wand of Embers": {"damage": 1},
        "Staff of Defense": {"defense": 1},
        "Wand of Flares": {"damage": 3},
        "Wand of Blizzards": WAND,
        "Wand of the Inferno": {"range": 1},
    },
    "Looker": {
        "Scrying Pool": {"damage": 1},
        "Orb of Ice": ORB,
        "Glass Mirror": {"damage": 1},
        "Glass Orb": ORB,
        "Diamond Mirror": {"damage": 1},
        "Diamond Orb": ORB,
    },
    "Deather": {
        "Lesser Spirit Binding": {"mana": 5},
        "True Spirit Binding": {"mana": 10},
        "Greater Spirit Binding": {"mana": 15},
    },
    "Healer": {"Mana Boost": {"mana": 5}},
    "Crafter": {"Mana Boost": {"mana": 5}},
    "Stone Golem": {"Stone Weapon": {"damage": 2}},
    "Iron Golem": {"Worked Iron": {"block": 1}},
    "Goblin Slasher": {"Longsword": {"damage": 2}},
    "Worg": {"Artillery": {"damage": 5}},
    "Hawk": {"Battle Claws": {"attack": 5, "damage": 5}, "Iron Beak": {"attack": 10, "damage": 5, "block": 1}},
    "War Turtle": {"Iron Plating": {"defense": 10}, "Diamond Shell": {"defense": 20, "block": 5}},
    "Siege Turtle": {"Claws": {"damage": 10}},
    "Archery Turtle": {"Shell Tower": {"range": 1, "damage": 4}, "Shell Mounted Ballista": {"block": -1, "damage": 10}},
    "Mage Carrier": {"Rune of Blocking": {"block": 1}, "Rune of Speed": {"move": 2}},
    "Elven Warrior": {"Longbow": {"range": 1}},
    "Elven SpellWeaver": {"Staff of Defense": {"defense": 1}, "Wand of Trees": WAND},
    "Warforged": {"Slam": {"attack": 5, "damage": 10}, "Iron Body": {"attack": 10, "defense": 5, "block": 3}},
    "Warforged Wizard": {"Warforged Fire Channeling": {"mana": 10}, "Mana Boost": {"mana": 15}},
    "Warforged Beast": {"Drill": {"attack": -10, "damage": 10}, "Rocket Propelled Drill": {"range": 5, "attack": -20}},
}
PAIRS = [(kind, ability) for kind, abilities in BONUSES.items() for ability in abilities]
# These do more besides, and are covered only by the test of that.
PARTLY = {
    "Rural Druid", "Shape Shift Wolf", "Frost Arrows", "Bash", "Wand of Embers", "Wand of Flares", "Scrying Pool",
    "Artillery", "Slam", "Iron Body", "Warforged Fire Channeling",
}  # fmt: skip


def measured(kind, *abilities, **more):
    """What the unit's figures come to in a fight, on the march and in its purse of mana."""
    game = given(side(u(f"{kind} 9,3", *abilities, **more)), side("Battering Ram 9,3"))
    (need, damage, _), (taken_at, taken, _) = odds(game), odds(game, ("ben", None), ("ada", None))
    unit, own = game.unit("ada"), game.profile("ada")
    figures = {"attack": -need, "damage": damage, "defense": taken_at, "block": -taken, "move": moves_left(own, unit)}
    return figures | {"mana": unit.mana, "range": own.range, "spot": own.spot, "hide": own.hide}


def changes(before, after):
    return {figure: after[figure] - value for figure, value in before.items() if after[figure] != value}


@covers(*(pair for pair in PAIRS if pair[1] not in PARTLY))
@pytest.mark.parametrize(("kind", "ability"), PAIRS)
def test_the_ability_changes_these_figures_and_no_others(kind, ability):
    assert changes(measured(kind), measured(kind, ability)) == BONUSES[kind][ability]


@pytest.mark.parametrize(
    ("item", "change"),
    [
        ("Sword", {"attack": 5}),
        ("Cloak", {"defense": 5}),
        ("Whetstone", {"damage": 2}),
        ("Buckler", {"block": 1}),
        ("Boots", {"move": 1}),
        ("Spyglass", {"spot": 10}),
    ],
)
def test_the_item_improves_its_hero(item, change):
    assert changes(measured("Nikhil Vinay"), measured("Nikhil Vinay", items=[item])) == change


@pytest.mark.parametrize(("rules", "bonus"), [("printed", 8), ("balanced", 5)])
def test_units_outside_a_stack_get_half_of_both_its_leaders(rules, bonus):
    ada = side("Archer 9,3", "Andy McCombs 9,3", "Nikhil Vinay 9,3")
    game = given(ada, side("Warrior 9,3"), options={"rules": rules}).when("ada", "stack Andy, Nikhil as Staff")
    assert odds(game, ("ada", "Archer"))[0] == 50 - 35 - bonus
