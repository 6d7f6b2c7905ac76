import pytest
from msgspec.structs import replace

from pbem.games.lshtg.model.figures import tables
from pbem.games.lshtg.model.pieces import Policy
from pbem.games.lshtg.rules import levels
from pbem.games.lshtg.rules.draft import Draft
from tests.games.lshtg.scenarios import covers, given, side, u


def risen(kind, *plan):
    """A unit with exp for every level."""
    draft = Draft(given(side(f"{kind} 5,5")).state)
    levels.advance(draft, [replace(draft.state.sides[0].units[1], exp=999, policy=Policy(plan=plan))])
    return draft.state.sides[0].units[1]


def test_exp_is_the_victims_worth_at_its_level_and_counts_afresh_for_each():
    game = given(side("Warrior 5,5"), side(u("Scout 5,5", level=2), "2 Citizen 5,5"))
    unit = game.when("ada", "attack with all", high=True).unit("ada")
    assert (unit.level, unit.exp, unit.abilities) == (2, 10 + 2 - 5, ("Bash",))
    # It levelled only once the battle was over.
    assert len(game.blows(by="Warrior")) == 3


def test_killing_allies_earns_nothing():
    game = given(side("Shadlith 5,5", "9 Scout 5,5")).when("ada", "cast Shadlith Fireball")
    assert game.unit("ada").exp == 0


def test_a_choice_is_banked_until_a_plan_comes_even_between_turns():
    game = given(side(u("Nikhil Vinay 5,5", exp=4)), side("Citizen 5,5")).when("ada", "attack with all; end")
    assert (game.unit("ada").level, game.unit("ada").abilities) == (2, ())
    assert "Try: plan U1: Fire Arrows" in game.report("ada")
    assert "The choices are Fire Arrows" in game.refuses("ada", "plan Nikhil Bash").reason
    assert (game.when("ada", "plan Nikhil Frost Arrows").unit("ada").abilities, game.asked) == (
        ("Frost Arrows",),
        ["ben"],
    )


@pytest.mark.parametrize("figures", [figures for figures in tables().units if figures.levels], ids=lambda f: f.name)
def test_every_ability_can_be_reached_by_a_plan(figures):
    for ability in figures.abilities:
        plan = [ability.name]
        while need := figures.ability(plan[-1]).needs:
            plan.append(need)
        fillers = [name for level in figures.levels for name in level.choice]
        unit = risen(figures.name, *plan, *fillers)
        assert ability.name in unit.abilities and not unit.owed and unit.level == len(figures.levels) + 1


def test_a_prerequisite_must_be_met_and_nothing_is_chosen_twice():
    assert (
        risen("Antonious De Vesco", "Longbow", "Sneak", "Armor Plating", "Deshell", "Shortbow").abilities[-1]
        == "Shortbow"
    )
    taken = risen("Nikhil Vinay", "Fire Arrows", "Composite Shortbow", "Longbow").abilities
    assert taken == ("Fire Arrows", "Composite Shortbow", "Longbow")
    assert risen("Healer").abilities == ("Mana Boost",) * 4


def test_fixed_gains_come_while_choices_wait():
    unit = risen("Mage Carrier")
    assert (unit.abilities, len(unit.owed)) == (("Rune of Harnessing", "Rune of Channeling", "Rune of Magecraft"), 1)


@covers(("Blaster", "Eclective Learning"), ("Elven SpellWeaver", "Eclective Learning"))
@pytest.mark.parametrize(
    ("kind", "plan"),
    [
        (
            "Blaster",
            ["Staff of Defense", "Blade of Spellcutting", "Cloak of Chaos", "Wand of Embers", "Wand of the Inferno"],
        ),
        (
            "Elven SpellWeaver",
            ["Staff of Defense", "Blade of Spellcutting", "Cloak of Chaos", "Wand of Roots", "Wand of Restoration"],
        ),
    ],
)
def test_eclective_learning_brings_a_first_wand_before_the_last_choice(kind, plan):
    assert sorted(risen(kind, *plan).abilities) == sorted([*plan, "Eclective Learning"])


def test_a_choice_left_waiting_cannot_build_on_a_later_level():
    unit = risen("Blaster", "Wand of Snow", "Wand of Blizzards", "Wand of Embers")
    assert "Wand of Blizzards" in unit.abilities and "Wand of Embers" not in unit.abilities
    assert [owed.level for owed in unit.owed] == [3, 5, 5]


def test_the_example_for_a_waiting_choice_keeps_the_plan_for_later_levels():
    game = given(side(u("Nikhil Vinay 8,3", exp=4)), side("Scout 8,3"))
    game.when("ada", "plan hero: Longsword; attack with hero", high=True)
    assert "Try: plan U1: Fire Arrows, Longsword" in game.report("ada")


def test_a_unit_fights_on_with_the_level_that_it_gains_in_a_battle():
    game = given(side(u("Hawk 9,3", exp=4)), side("2 Citizen 9,3")).when("ada", "attack with Hawk", high=True)
    assert [blow.damage for blow in game.blows()] == [6, 6 + 5] and game.unit("ada").level == 2
