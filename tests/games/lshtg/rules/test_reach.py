"""What an attack can reach. One that cannot says why, and offers the order that would."""

import pytest

from pbem.games.lshtg.model.pieces import SECTIONS
from tests.games.lshtg.scenarios import given, side, u

KEEP = {"section": "garrison"}


@pytest.mark.parametrize(
    "ours, theirs, why, better",
    [
        (u("Warrior 1,1", **KEEP), [u("Scout 1,1")], 'cannot be attacked from "garrison"', "enter U1 outside"),
        (u("Warrior 12,12"), [u("Scout 12,12", **KEEP)], 'in the section "garrison"', "capture 12,12 with U1"),
        (u("Archer 11,12"), [u("Scout 12,12", **KEEP)], "from another square", "capture 12,12 with U1"),
        (u("Archer 5,5"), [u("Scout 9,3")], "is 4 away, and Archer U1 has a Range of 2", "move U1 to 9,3"),
        (u("Warrior 9,3"), [u("Hawk 9,3", aloft=True)], "takes a Range of 2", None),
        (u("Archer 1,1", **KEEP), [u("Hawk 1,1", aloft=True)], "Tall Tower", "enter U1 courtyard"),
        (u("Catapult 9,3"), [u("Scout 9,3")], "its own square", None),
        (u("Warrior 9,3"), [u("Citizen 9,3"), u("Hawk 9,3", aloft=True)], "Defenseless", None),
    ],
)
def test_the_refusal_names_what_is_in_the_way(ours, theirs, why, better):
    square = theirs[0]["at"]
    problem = given(side(ours, f"Scout {square}"), side(*theirs)).refuses("ada", f"attack {square} with U1")
    assert why in problem.reason and (problem.suggestion or None) == better


@pytest.mark.parametrize(("rules", "left"), [("printed", []), ("balanced", ["courtyard", "garrison", "dungeon"])])
@pytest.mark.parametrize(
    ("attacker", "orders"),
    [
        (u("Shadlith 11,12"), "cast Fireball"),
        (u("Catapult 10,12"), "bombard 12,12 with Catapult"),
        (u("Warforged Siege Engine 10,12"), "bombard 12,12 with all"),
        (u("Blaster 11,12", "Wand of Glaciers", level=5), "cast Wand of Glaciers; end"),
    ],
)
def test_what_strikes_all_in_a_square_reaches_into_a_city_unless_the_rules_are_balanced(attacker, orders, rules, left):
    ben = side(*(u("Archer 12,12", section=section) for section in SECTIONS))
    game = given(side(attacker), ben, options={"rules": rules}).when("ada", orders, high=True)
    assert [unit.section for unit in game.units("ben")] == left


def test_a_blast_attacks_each_unit_and_so_keeps_to_the_sections_that_it_can_reach():
    ben = side(*(u("Archer 12,12", section=section) for section in SECTIONS))
    game = given(side("Blaster 11,12"), ben).when("ada", "cast Blast at 12,12", high=True)
    assert [unit.section for unit in game.units("ben")] == ["courtyard", "garrison", "dungeon"]
