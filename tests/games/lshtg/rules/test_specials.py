"""Specials and abilities that change how a unit fights."""

import pytest

from pbem.games.lshtg.model import facts
from tests.games.lshtg.scenarios import covers, given, odds, side, strip, town, u

DUMMY = "Airship 9,3"
BEN_THEN_ADA = ("ben", None), ("ada", None)


def ailments(unit):
    return [affliction.ailment for affliction in unit.afflictions]


@covers(("Warrior", "Phalanx"))
def test_phalanx_counts_the_other_warriors_still_standing():
    assert [odds(given(side(f"{n} Warrior 9,3", "Archer 9,3"), side(DUMMY))) for n in (1, 4)] == [
        (40, 1, 6),
        (25, 4, 9),
    ]
    game = given(side("3 Warrior 8,8"), side("Battering Ram 8,8"), turn=1).when("ben", "attack with all", high=True)
    assert [blow.damage for blow in game.blows(by="Warrior")[:3]] == [7, 7, 6]


@covers(("Warrior", "Bash"), ("Warforged", "Slam"))
@pytest.mark.parametrize(("kind", "ability"), [("Warrior", "Bash"), ("Warforged", "Slam")])
def test_a_hit_earns_one_more_attack_which_stuns(kind, ability):
    game = given(side(u(f"{kind} 9,3", ability)), side("Siege Turtle 9,3")).when("ada", "attack with all", 90, 6, 90, 6)
    assert [blow.damage is not None for blow in game.blows()[:4]] == [True, True, False, False]
    assert game.blows(by="Siege Turtle") == []
    assert "is stunned" in game.when("ada", "end").refuses("ben", "attack with all").reason
    assert ailments(game.when("ben", "end").unit("ben")) == []


@covers(("Antonious De Vesco", "Intimidate"))
def test_each_hit_on_the_same_enemy_deals_five_more():
    game = given(side("Antonious De Vesco 9,3"), side(DUMMY)).when("ada", "attack with all", high=True)
    assert [blow.damage for blow in game.blows()[:3]] == [11, 16, 21]


@covers(("Antonious De Vesco", "Bite"), ("Archer", "Fire Arrows"))
@pytest.mark.parametrize(
    ("kind", "ability", "damage"), [("Antonious De Vesco", "Bite", (5, 15)), ("Archer", "Fire Arrows", (4, 16))]
)
def test_other_damage_dice(kind, ability, damage):
    assert odds(given(side(u(f"{kind} 9,3", ability)), side(DUMMY)))[1:] == damage


@covers(("Archery Turtle", "Bite"), ("Elven Warrior", "2 Weapon Fight"), ("Rouge", "Sneak Attack"))
@pytest.mark.parametrize(
    ("kind", "abilities", "far", "close"),
    [
        ("Archery Turtle", [], (30, 1, 6), (30, 1, 8)),
        ("Elven Warrior", ["2 Weapon Fight"], (30, 2, 12), (20, 2, 12)),
        ("Rouge", ["Sneak Attack"], (30, 1, 1), (30, 2, 2)),
    ],
)
def test_some_fight_better_in_their_own_square(kind, abilities, far, close):
    assert [odds(given(side(u(f"{kind} {at}", *abilities)), side(DUMMY))) for at in ("8,3", "9,3")] == [far, close]


@covers(("Nikhil Vinay", "Frost Arrows"))
def test_frost_arrows_hold_their_target_for_three_turns():
    game = given(side(u("Nikhil Vinay 7,3", "Frost Arrows"), "Citizen 9,3"), side(DUMMY))
    game.when("ada", "attack 9,3 with Nikhil; end", 50).when("ben", "walk Airship to 10,3")
    assert [game.rounds().unit("ben").square for _ in range(4)] == ["9,3", "9,3", "9,3", "10,3"]


@covers(("Andy McCombs", "Iron Wall"))
def test_iron_wall():
    game = given(side(u("Andy McCombs 9,3", "Iron Wall"), "3 Archer 9,3"), side("Battering Ram 9,3"))
    assert [10 - odds(game, ("ben", None), ("ada", kind))[1] for kind in ("Andy McCombs", "Archer")] == [13, 1]


@covers(("Andy McCombs", "Coordinated Attack"))
def test_coordinated_attack():
    game = given(side(u("Andy McCombs 9,3", "Coordinated Attack"), "3 Archer 9,3"), side(DUMMY))
    assert [odds(game, ("ada", kind))[:2] for kind in ("Andy McCombs", "Archer")] == [(17, 10), (15 - 5 - 1, 4)]


@covers(("Andy McCombs", "Slow"), ("Catapult", "Slow"))
@pytest.mark.parametrize(("kind", "at"), [("Andy McCombs", "9,3"), ("Catapult", "8,3")])
def test_the_slow_move_or_attack(kind, at):
    game = given(side(f"{kind} 8,2", "Citizen 9,3"), side(DUMMY)).when("ada", f"move U1 to {at}")
    assert game.blows() == [] and "is Slow" in game.refuses("ada", "attack 9,3 with U1").reason
    game = given(side(f"{kind} {at}", "Citizen 9,3"), side("Scout 9,3"))
    assert game.when("ada", "attack 9,3 with U1; move U1 to 8,2", high=True).units("ada")[0].square == at


@pytest.mark.parametrize(("enemies", "reached"), [(["Citizen 1,1"], "1,1"), ([], "2,2")])
def test_the_slow_stay_after_a_battle_that_used_up_no_action(enemies, reached):
    game = given(side(u("Andy McCombs 1,1", section="garrison")), side(*enemies))
    game.when("ada", "enter hero outside; move hero to 2,2", high=True)
    assert (game.units("ben"), game.unit("ada").square) == ([], reached)


@covers(("Rouge", "Stealth"), ("Assassin", "Stealth"))
@pytest.mark.parametrize(("kind", "damage"), [("Rouge", 1), ("Assassin", 3)])
def test_stealth_ignores_block(kind, damage):
    assert odds(given(side(f"{kind} 9,3"), side("Mage Carrier 9,3")))[1:] == (damage, damage)


@covers(("Rouge", "Poison"))
def test_a_rouge_may_die_to_stop_its_victim_healing_for_ten_turns():
    assert given(side("Rouge 9,3"), side(DUMMY)).when("ada", "attack with all", 50).units("ada")
    game = given(side("Rouge 9,3"), side(DUMMY)).when("ada", "allow Rogue Poison; attack with all", 50)
    assert (game.units("ada"), game.rounds(10).unit("ben").wounds, game.rounds().unit("ben").wounds) == ([], 1, 0)


@covers(("Assassin", "Poison"))
def test_an_assassin_may_spend_an_ally_to_wound_and_strip_block():
    game = given(side("Assassin 9,3", "Citizen 9,3", "Airship 9,3"), side(u("Siege Turtle 9,3", "Claws")))
    game.when("ben", "stance all hold").when("ada", "allow Assassin: Poison using Citizen; attack with Assassin", 50)
    assert [blow.damage for blow in game.blows()[:2]] == [3, 10] and game.units("ada", "Citizen") == []
    game = given(side("Assassin 8,8", "Citizen 8,8", "Archer 8,8"), side("Shadlith 8,8", "Siege Turtle 8,8"))
    game.when("ben", "stance all hold").when("ada", "allow Assassin: Poison; attack with Assassin", 50, 50, 8)
    assert game.blows(by="Archer")[0].damage == 10


@covers(("Assassin", "Backstab"))
def test_backstab_spends_an_ally_for_an_attack_of_its_hp():
    game = given(side(u("Assassin 9,3", "Backstab"), "Battering Ram 9,3"), side(DUMMY))
    game.when("ada", "allow Assassin Backstab; attack with Assassin", 1, 50)
    assert [blow.damage for blow in game.blows()[:3]] == [None, 30, None] and game.units("ada", "Battering Ram") == []


@covers(("Scout", "Scout"), ("Mounted Scout", "Scout"))
@pytest.mark.parametrize("kind", ["Scout", "Mounted Scout"])
def test_scouts_are_led_wherever_they_are(kind):
    game = given(side(f"{kind} 8,3"), side("Citizen 9,3")).when("ada", "move all to 9,3")
    assert game.blows() == [] and game.when("ada", "attack with all").units("ben") == []


@covers(("Goblin Scout", "Scout"))
def test_a_goblin_scout_cannot_attack_and_dies_to_any_attack():
    game = given(side("Goblin Scout 9,3"), side(u("Nikhil Vinay 9,3", "Frost Arrows")))
    assert "unarmed" in game.refuses("ada", "attack with all").reason and game.profile("ada").self_led
    assert game.when("ada", "end").when("ben", "attack with all").units("ada") == [] and game.last.rolls == ()


@covers(("Airship", "Unarmed"), ("Citizen", "Unarmed"))
@pytest.mark.parametrize("kind", ["Airship", "Citizen"])
def test_the_unarmed_never_attack(kind):
    game = given(side(u(f"{kind} 9,3", aloft=False), "Andy McCombs 9,3"), side("Siege Turtle 9,3"))
    assert "unarmed" in game.refuses("ada", f"attack with {kind}").reason
    assert game.when("ada", "attack with all", high=True).blows(by=kind) == []


@covers(("Citizen", "Defenseless"))
def test_citizens_are_attacked_only_when_nobody_else_is_left():
    game = given(side("Iron Golem 5,5"), side("2 Citizen 5,5", "Archer 5,5")).when("ada", "attack with all", high=True)
    assert [blow.target for blow in game.blows(by="Iron Golem")] == ["Archer", "Citizen", "Citizen"]


@covers(("Horseman", "Spears"))
def test_spears_make_three_attacks_next_door():
    game = given(side(u("Horseman 8,3", "Spears"), "Horseman 8,3", "Citizen 9,3"), side(DUMMY))
    assert game.refuses("ada", "attack 9,3 with U2").code == "attack.out_of_reach"
    assert len(game.when("ada", "attack 9,3 with U1").blows()) == 3


@covers(("Warforged Flier", "Repeating Crossbow"))
def test_a_repeating_crossbow_shoots_twice():
    game = given(side(u("Warforged Flier 8,3", "Repeating Crossbow"), "Citizen 9,3"), side(DUMMY))
    assert len(game.when("ada", "attack 9,3 with Flier").blows()) == 2


@covers(("Warforged Flier", "Automatic Repair"))
def test_automatic_repair_mends_a_point_each_exchange():
    game = given(side(u("Warforged Flier 9,3", "Automatic Repair", wounds=9)), side("Raven 9,3"))
    game.when("ada", "attack with all", 1, 1, 1, 1, 100, 1)
    assert game.told("ada", facts.Fought)[0].exchanges == 3 and game.unit("ada").wounds == 9 - 3


@covers(("Warforged Flier", "Firebomb"))
def test_a_firebomb_is_for_the_ground_only():
    bomber = u("Warforged Flier 9,3", "Firebomb", aloft=True)
    assert [odds(given(side(bomber), side(u(DUMMY, aloft=up))))[1:] for up in (False, True)] == [(10, 55), (3, 12)]


@covers(("Catapult", "Attack Arc"))
def test_a_catapult_cannot_hit_its_own_square():
    game = given(side("Catapult 9,3", "Catapult 6,3"), side(DUMMY))
    assert game.refuses("ada", "attack with U1").code == "attack.out_of_reach"
    assert game.when("ada", "attack 9,3 with U2", high=True).unit("ben").wounds == 100


@covers(("Catapult", "Anti-air"))
def test_a_catapult_reaches_airspace_even_from_a_garrison():
    inside = [u(f"{kind} 1,1", section="garrison") for kind in ("Catapult", "Archer")]
    game = given(side(*inside, "Citizen 2,2"), side(u("Airship 2,2", aloft=True)))
    assert [blow.by for blow in game.when("ada", "attack 2,2 with all").blows()] == ["Catapult"]


@covers(("Catapult", "Artillery"))
def test_artillery_deals_a_tenth_to_all_in_a_square():
    def wounds(face):
        game = given(side("Catapult 6,3", "Airship 9,3"), side(u("Battering Ram 9,3", hidden=True), "Siege Turtle 9,3"))
        game.when("ada", "bombard 9,3 with Catapult", face, high=True)
        return [unit.wounds for unit in (game.unit("ada", "Airship"), *game.units("ben"))]

    assert (wounds(50), wounds(51)) == ([0, 0, 0], [10, 10, 5])


def test_a_bombardment_from_airspace_has_its_bonuses():
    def wounds(*faces):
        game = given(side("Catapult 5,3", "Airship 5,3"), side("Battering Ram 9,3"))
        game.when("ada", "load Catapult on Airship; fly Airship; bombard 9,3 with Catapult", *faces, high=True)
        return game.unit("ben").wounds

    # The dice come to 95.
    assert (wounds(45), wounds(46, 5)) == (0, 10)


@covers(("Warforged Siege Engine", "Rocket Launchers"))
def test_rockets_wipe_out_two_squares():
    game = given(side("Warforged Siege Engine 5,3"), side("Shadlith 9,3", "3 Airship 10,3", "Airship 8,3"))
    assert "Range of 5" in game.refuses("ada", "bombard 11,3 with U1").reason
    assert [unit.square for unit in game.when("ada", "bombard 9,3 and 10,3 with U1", 51, 51).units("ben")] == ["8,3"]


@covers(("Siege Turtle", "Siege"), ("Warforged", "Iron Body"))
@pytest.mark.parametrize(
    ("unit", "damage"),
    [(u("Siege Turtle 12,12"), 30), (u("Warforged 12,12", "Iron Body"), 14), (u("Battering Ram 12,12"), 390)],
)
def test_siege_does_fourfold_damage_to_buildings(unit, damage):
    assert given(side(unit)).when("ada", "attack walls with all", high=True).city("12,12").walls == (1000 - damage,)


@covers(("Warforged Beast", "Long Legs"))
def test_long_legs_fight_from_airspace_but_walk():
    game = given(side("Warforged Beast 1,2"), side("Battering Ram 3,2"), map=["1 . . 2", ". h . m"])
    assert game.refuses("ada", "move Beast to 4,2").code == "move.no_way"
    assert game.when("ada", "move Beast to 3,2 via 2,2").blows() == [] and game.unit("ada").spent >= 3
    assert game.when("ada", "land Beast", high=True).blows()[0].by == "Battering Ram"


@covers(("Raven", "Murder"))
def test_ravens_flock_ten_to_a_place_and_share_their_exp():
    game = given(side("61 Raven 9,3"), side("Citizen 9,3"))
    assert [unit.stack for unit in game.units("ada")].count("S1") == 60 and odds(game)[1:] == (59, 62)
    assert [unit.exp for unit in game.when("ada", "attack with all").units("ada")] == [1] * 10 + [0] * 51


@covers(("Raven", "Oh look, it's a dead guy!"))
def test_ravens_fall_on_the_wounded_after_every_wound_even_their_own():
    game = given(side("Archer 7,3", u("2 Raven 9,3", "Oh look, it's a dead guy!")), side("Battering Ram 9,3"))
    game.when("ada", "attack 9,3 with Archer", high=True)
    assert [blow.by for blow in game.blows()] == ["Archer", *["Raven"] * 5] and game.units("ben") == []


def test_ravens_fall_on_the_victim_of_a_bombardment():
    game = given(side(DUMMY), side("Catapult 7,3", u("Raven 9,3", "Oh look, it's a dead guy!")), turn=1)
    assert "Raven" in [blow.by for blow in game.when("ben", "bombard 9,3 with Catapult", high=True).blows()]


def test_balanced_ravens_fall_on_the_wounded_once_an_exchange():
    ravens = u("2 Raven 9,3", "Oh look, it's a dead guy!")
    game = given(side("2 Archer 7,3", ravens), side(DUMMY), options={"rules": "balanced"})
    game.when("ada", "attack 9,3 with Archer", high=True)
    assert [blow.by for blow in game.blows()] == ["Archer", "Raven", "Raven", "Archer"]


@covers(("Blaster", "Cloak of Chaos"), ("Elven SpellWeaver", "Cloak of Chaos"))
@pytest.mark.parametrize("kind", ["Blaster", "Elven SpellWeaver"])
@pytest.mark.parametrize(("face", "victim"), [(10, "Archer"), (11, None)])
def test_a_cloak_turns_one_attack_in_ten_back(kind, face, victim):
    game = given(side("Archer 7,3", "Citizen 9,3"), side(u(f"{kind} 9,3", "Cloak of Chaos")))
    [blow] = game.when("ada", "attack 9,3 with Archer", face, high=True).blows()
    assert (blow.target, blow.killed) == (victim or kind, True)


@covers(*(("Goblin Hexer", f"Curse of {name}") for name in ("Inaccuracy", "Weakness", "Defenselessness")))
@pytest.mark.parametrize(
    ("curse", "change"), [("Inaccuracy", (5, 0, 0)), ("Weakness", (0, -1, 0)), ("Defenselessness", (0, 0, -5))]
)
def test_a_hexer_curses_what_it_damages_until_its_next_turn_ends(curse, change):
    game = given(side(u("Goblin Hexer 8,3", f"Curse of {curse}"), "Citizen 9,3"), side("Battering Ram 9,3"))

    def figures():
        return *odds(game, *BEN_THEN_ADA)[:2], odds(game)[0]

    before = figures()
    game.when("ada", "attack 9,3 with Hexer; end", 50)
    assert tuple(now - was for now, was in zip(figures(), before, strict=True)) == change
    assert game.when("ben", "end") and figures() == before


@covers(("Goblin Hexer", "Lifestealer"))
def test_whoever_damages_the_leeched_regains_half():
    game = given(
        side(u("Goblin Hexer 8,3", "Lifestealer"), u("Katie Van Winkle 8,3", wounds=9), "Citizen 9,3"), side(DUMMY)
    )
    game.when("ada", "attack 9,3 with Hexer; attack 9,3 with Katie", high=True)
    assert game.unit("ada", "Katie Van Winkle").wounds == 9 - 4


@covers(("Steel Golem", "Autonomous Guidance Systems"))
def test_a_guided_golem_is_a_leader():
    def fires(*abilities):
        game = given(side(u("Steel Golem 9,3", *abilities)), side("Citizen 9,4"), turn=1).when("ada", "stance all hold")
        return bool(game.when("ben", "move Citizen to 9,3").blows())

    assert (fires(), fires("Autonomous Guidance Systems")) == (True, False)


@covers(("Warforged Wizard", "Battlefield Analysis"), ("Warforged Wizard", "Radio"))
def test_a_wizard_leads_its_stack_and_by_radio_all_within_five():
    def bonus(at, *abilities):
        wizard = u(f"Warforged Wizard {at}", "Battlefield Analysis", *abilities)
        return 15 - odds(given(side("Archer 9,3", wizard), side(DUMMY)))[0]

    assert [bonus("9,3"), bonus("8,3"), bonus("9,3", "Radio"), bonus("4,3", "Radio"), bonus("3,3", "Radio")] == [
        3,
        0,
        6,
        6,
        0,
    ]


@covers(("Warforged Wizard", "Enchant Armor"))
def test_enchant_armor_wards_the_warforged_it_leads():
    game = given(
        side("Warforged 9,3", "Warrior 9,3", u("Warforged Wizard 4,3", "Radio", "Enchant Armor")),
        side("Battering Ram 9,3"),
    )
    assert [odds(game, ("ben", None), ("ada", kind))[:2] for kind in ("Warforged", "Warrior")] == [(60, 0), (50, 10)]


@covers(("Airship", "Helium"))
def test_an_airship_comes_down_at_300_hp():
    game = given(side(u(DUMMY, aloft=True, wounds=96)), side("2 Archer 7,3", "Citizen 9,3"), turn=1)
    assert game.when("ben", "attack 9,3 with U1", 50, 1).unit("ada").aloft
    assert not game.when("ben", "attack 9,3 with U2", 50, 1).unit("ada").aloft


@pytest.mark.parametrize(("wounds", "third"), [(89, "Archer"), (90, "Warrior")])
def test_an_airship_that_sinks_in_battle_can_be_reached_from_the_next_exchange(wounds, third):
    game = given(side("Archer 9,3", "Warrior 9,3"), side(u(DUMMY, aloft=True, wounds=wounds)))
    game.when("ada", "attack with Archer", 50, 8, 1, high=True)
    assert [blow.by for blow in game.blows()[:3]] == ["Archer", "Archer", third]


def test_an_airship_that_sinks_over_lava_takes_its_passengers_with_it():
    ben = side(u("Airship 2,2", aloft=True, wounds=90), u("Hawk 2,2", aloft=True), u("Raven 2,2", aloft=True))
    game = given(side(u("Katie Van Winkle 2,2", "Queen of Nature", "Wild Druid")), ben, map=strip(".", "l"), turn=1)
    game.when("ben", "load Raven on Airship; end").when("ada", "target all: Airship; attack with hero", 50, 3)
    assert [(unit.kind, unit.aloft) for unit in game.units("ben")] == [("Hawk", True)]


@covers(("Airship", "Sailed"))
@pytest.mark.parametrize(("wounds", "reached"), [(99, "7,2"), (100, "4,2"), (200, "2,2")])
def test_an_airship_slows_for_each_hundred_lost(wounds, reached):
    assert given(side(u("Airship 2,2", wounds=wounds))).when("ada", "move all to 12,2").unit("ada").square == reached


@covers(("Katie Van Winkle", "Rural Druid"))
def test_the_rural_druid_raises_all_income_by_a_tenth():
    druid, rows = u("Katie Van Winkle 4,1", "Rural Druid"), ["1 * $ . . 2"]
    game = given(side(druid, "Citizen 2,1", "2 Citizen 3,1"), map=rows).when("ada", "work with Citizen").rounds()
    assert list(game.ledger("ada").values())[:3] == ["110", "110", "220"]


@covers(("Raven", "Look at the Shiny!"))
@pytest.mark.parametrize(("ravens", "income"), [(7, "107"), (130, "200")])
def test_ravens_enrich_their_town(ravens, income):
    assert given(side(u(f"{ravens} Raven 1,1", "Look at the Shiny!"))).rounds().ledger("ada")["City of Home"] == income


@covers(("Raven", "My Shiny!"))
def test_ravens_rob_an_enemy_town_of_a_tenth_at_most():
    game = given(side(u("3 Raven 9,9", "My Shiny!")), side(cities=[town("Mint", "9,9", level=2)]))
    assert game.when("ada", "end").ledger("ben")["City of Mint"] == "180"
    game.when("ben", "build 10 Citizen in Mint; end").when("ada", "end")
    assert len(game.units("ben")) == 9


@covers(("Dirt Golem", "Fertile Dirt"))
def test_a_dirt_golem_enriches_a_farm_for_one_harvest():
    game = given(side(u("Dirt Golem 2,1", "Fertile Dirt"), "Citizen 2,1"), map=["1 * . 2"])
    game.when("ada", "work with Citizen; use Dirt Golem Fertile Dirt")
    assert [game.rounds().ledger("ada")["Farm at 2,1"] for _ in range(2)] == ["110", "100"] and len(
        game.units("ada")
    ) == 1


def test_intimidate_counts_the_hits_of_earlier_turns():
    game = given(side(u("Antonious De Vesco 8,3", "Shortbow"), "Citizen 9,3"), side("Airship 9,3"))
    first = game.when("ada", "attack 9,3 with Antonious", high=True).blows()[0].damage
    assert game.rounds().when("ada", "attack 9,3 with Antonious", high=True).blows()[0].damage == first + 5


@pytest.mark.parametrize(("rules", "first"), [("printed", ["Assassin"] * 3), ("balanced", ["Battering Ram"])])
def test_backstab_with_a_named_type_comes_first_and_as_often_as_it_can(rules, first):
    ada = side(u("Assassin 8,3", "Backstab"), "4 Warrior 8,3")
    game = given(ada, side("Battering Ram 9,3"), options={"rules": rules})
    game.when("ada", "allow Assassin: Backstab using Warrior; move all to 9,3", high=True)
    assert [blow.by for blow in game.blows()][: len(first)] == first
