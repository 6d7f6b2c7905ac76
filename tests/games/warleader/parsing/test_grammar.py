"""The ways people write an order."""

import pytest

from pbem.engine import UnreadableOrder
from pbem.engine.parsing.reader import read
from tests.games.warleader.scenarios import WARLEADER, army, given, new_game

_ARMIES = {
    "south": army("weir-league", "spears spears crossbows lancers reeve"),
    "north": army("heath-clans", "axes axes levy"),
}
FORD = WARLEADER.ruleset.grammar(given(map=[[{"sheet": 1}]], magic=False, **_ARMIES).state.setup)
KILNS = WARLEADER.ruleset.grammar(new_game(scenario="cold-kilns").state.setup)


def orders_in(text, grammar=FORD, chat=False):
    reading = read(grammar, text.splitlines(), chat=chat)
    assert not reading.problems
    return [str(line.order) for line in reading.lines]


@pytest.mark.parametrize(
    ("meant", "typed"),
    [
        (
            "move Spears 1 to 1H8",
            "MOVE sp1 h8|march my spear #1 into hex 1H08|move Spears1 from I7 to H8|move SP1 -> H8",
        ),
        ("move Spears 1 to 1H8", "move Spearmen 1 (SP1) to 1h8.|1. Please move the Spears-1 to H8"),
        ("move Spears 1 to 1G8 via 1H8 face N", "move SP1 1H8 1G8 face N|move SP1 via H8 to G8, facing north"),
        ("move Spears 1 to 1G8 via 1H8 face N", "move SP1 H8-G8 and face N|move SP1 to H8 then G8 then turn to north"),
        ("move Reeve S", "move Reeve S|move reeve south 1|move RE1 1 S"),
        (
            "move Lancers N N NE",
            "move Lancers 2 N 1 NE|move lancer north 2, north-east|move LA two north then north east",
        ),
        (
            "move Spears 1 and Reeve toward Axes 2",
            "move Spears 1, Reeve towards AX2|move SP1 with the Reeve toward Axes 2",
        ),
        ("face Lancers NE", "move Lancers face NE|rotate Lancers to the northeast"),
        ("fire Crossbows at Levy", "fire CR1 LE1|shoot at the enemy Levy with crossbow|fire at Levy|shoot Levy"),
        ("fire Crossbows at Levy", "fire Crossbows at Levy at 1C6|fire with Crossbows at Levy"),
        (
            "charge Lancers at Axes 1 via 1H10 1G10",
            "charge LA1 AX1 via 1H10 1G10|charge Axes 1 with Lancers through H10, G10",
        ),
        ("strike Axes 2 with Spears 1", "SP1 strike AX2 else any|melee Spears 1 against Axes 2"),
        ("attack 1E10 with Spears 1 and Reeve", "attack E10 with Spears 1 & Reeve"),
        ("build with Spears 2", "build SP2|build stakes with Spears 2|dig in Spears 2"),
        ("advance Lancers to 1E10 face NW", "advance LA1 1E10 face NW|advance: Lancers into E10, then face NW"),
        ("advance Lancers", "advance Lancers forward|advance the Lancers straight ahead"),
        ("deploy Reeve at 1J3 facing NE", "place Reeve in J3 NE|deploy Reeve J3 facing north-east"),
        ("pause after retreat", "pause after the Retreat Phase|pause before advance"),
        ("standing Crossbows fire chargers within 2", "standing: CR1 fire at chargers within two hexes"),
        ("standing Crossbows fire any within 4 in defense", "standing order: fire Crossbows in defence within 4"),
        ("standing Crossbows fire never", "standing Crossbows hold fire"),
        ("cancel all", "cancel standing orders|cancel all standing orders"),
        ("if Levy is not gone then fire Crossbows at Levy", "if the Levy aren't eliminated, shoot Levy"),
    ],
)
def test_these_all_mean_the_same(meant, typed):
    assert [orders_in(text) for text in typed.split("|")] == [[meant]] * len(typed.split("|"))


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("cast GL1 scorch VE1", "cast Scorch on Veils 1 with Glasswright"),
        ("cast Courage on the Walker", "pray Courage on Clay Walker"),
        ("pray for Herald at 2c4", "pray Herald on 2C4"),
        ("cast the Fog spell at 3A19 using Lampthief", "cast Fog on 3A19 with Lampthief"),
        ("charge beetle rider 2 at clay walker", "charge Beetle Riders 2 at Clay Walker"),
        (
            "standing GL1 cast Harden in defense on weakest engaged keep 1",
            "standing Glasswright cast Harden on weakest engaged in defense keep 1",
        ),
    ],
)
def test_spells_and_long_names(typed, meant):
    assert orders_in(typed, KILNS) == [meant]


def test_several_gcs_in_one_line_get_an_order_each():
    assert orders_in("move Spears 1 and Reeve, Spears 2 north 2") == [
        "move Spears 1 and Reeve N N",
        "move Spears 2 N N",
    ]
    assert orders_in("build with Spears 1 and Spears 2") == ["build with Spears 1", "build with Spears 2"]
    assert orders_in("attack Levy with Spears 1 and Lancers") == [
        "attack Levy with Spears 1",
        "attack Levy with Lancers",
    ]


def test_a_mail_may_be_laid_out_under_headings_among_chat():
    mail = """Hi Ben,

    SKIRMISH
      charge LA1 AX1
    MOVEMENT:
      move SP1 H8 G8 face N
    Battle phase
      fire CR1 LE1
    ADVANCE
      face LA1 NE
    STANDING
      CR1 fire chargers within 2
      ask never
    END

    Good luck at the ford!
    Ada"""
    assert orders_in(mail, chat=True) == [
        "charge Lancers at Axes 1",
        "move Spears 1 to 1G8 via 1H8 face N",
        "battle: fire Crossbows at Levy",
        "advance: face Lancers NE",
        "standing Crossbows fire chargers within 2",
        "ask never",
        "end",
    ]


def test_a_heading_does_not_bind_an_order_that_its_phase_has_no_place_for():
    assert orders_in("Movement:\nmove Crossbows N\nfire at Levy") == ["move Crossbows N", "fire Crossbows at Levy"]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("move Lancres to H8", "move Lancers to 1H8"),
        ("move Speers 2 to H8", "move Spears 2 to 1H8"),
        ("mvoe Lancers to H8", "move Lancers to 1H8"),
        ("fire Crossbows at chargers within 2", "standing Crossbows fire chargers within 2"),
    ],
)
def test_a_near_miss_is_read_as_the_order_that_was_meant(typed, meant):
    assert orders_in(typed) == [meant]


def test_holding_fire_may_be_for_good_and_so_is_asked_about():
    [problem] = read(FORD, ["Crossbows hold fire"]).problems
    assert problem.suggestion == "standing Crossbows fire never"


@pytest.mark.parametrize(
    ("grammar", "typed", "reason"),
    [
        (FORD, "move Spears to H8", "Spears 1 or Spears 2"),
        (FORD, "move Spears 3 to H8", "Spears 1 or Spears 2"),
        (FORD, "move SP3 to H8", "Spears 1 or Spears 2"),
        (FORD, "move Lancers to L8", '"L8" is not a name'),
        (FORD, "move Lancers to 2H8", 'no hex "2H8"'),
        (FORD, "move Lancers east", "use NE or SE"),
        (FORD, "move Lancers N 21", "at most 20"),
        (FORD, "cast Whet on Lancers", "no spells or prayers"),
        (KILNS, "if H8 is empty then move Veils 1 N", "1H8, 2H8, 3H8 or 4H8"),
        (KILNS, "cast Xyzzy on 1H8", '"Xyzzy" is not a name'),
    ],
)
def test_an_unreadable_order_is_told_why(grammar, typed, reason):
    with pytest.raises(UnreadableOrder, match=reason):
        grammar.parse(typed)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("ND2", "Needlers: Veteran Infantry. AF 4, DF 1, MF 5, Morale 55, Leadership 30; shoots 4 at range 5."),
        ("dread", "Dread (2 points, range 5): An enemy takes a PR Check at +20."),
        ("marsh", "Marsh: cost 3, mounted 4, -10 in melee."),
    ],
)
def test_units_spells_and_terrain_can_be_looked_up(name, text):
    assert KILNS.lookup(name) == text


def test_mixing_up_who_acts_on_whom_is_explained():
    assert "the enemy's" in given("Crossbows G10", "Levy E10").refuses("ada", "fire Levy at Crossbows").reason
