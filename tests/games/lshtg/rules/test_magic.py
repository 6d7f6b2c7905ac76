import pytest

from tests.games.lshtg.scenarios import covers, given, odds, side, strip, u

DUMMY = "Airship 9,3"
SPOTTER = u("Scout 9,3", hidden=True)


def ailments(game, name="ben"):
    return [[affliction.ailment for affliction in unit.afflictions] for unit in game.units(name)]


def test_a_blast_rolls_against_each_enemy_and_more_mana_only_aims_better():
    game = given(side(u("Blaster 8,3", level=2), SPOTTER), side("2 Airship 9,3"))
    # 20 + Attack 5 + level 2 + 3 mana, against 50.
    game.when("ada", "cast Blast at 9,3 mana 3 with Blaster", 19, 20, 6, 5)
    assert [unit.wounds for unit in game.units("ben")] == [0, 11] and game.unit("ada", "Blaster").mana == 2
    assert game.rounds().unit("ada", "Blaster").mana == 5


def test_a_spell_needs_mana_range_and_an_action():
    game = given(side("Blaster 8,3"))
    assert game.refuses("ada", "cast Blaster Blast 9,3 mana 6").reason == "That takes 6 mana, and Blaster U1 has 5."
    assert game.refuses("ada", "cast Blaster Blast 10,3").code == "cast.range"
    assert game.refuses("ada", "cast Blaster Blast 9,3; cast Blaster Blast 9,3").code == "cast.unable"
    assert game.refuses("ada", "cast Blaster Scry 9,3").code == "cast.unknown"


@pytest.mark.parametrize(
    ("order", "left"), [("stance all fight", 0), ("allow all Blast reserve 3", 3), ("forbid all Blast", 5)]
)
def test_in_battle_blasters_blast_as_their_policy_allows(order, left):
    assert given(side("Blaster 9,3"), side(DUMMY)).when("ada", f"{order}; attack with all").unit("ada").mana == left


@covers(("Blaster", "Wand of Embers"), ("Blaster", "Wand of Flares"))
@pytest.mark.parametrize(("wands", "damage"), [(["Wand of Embers"], 3), (["Wand of Embers", "Wand of Flares"], 8)])
def test_fire_wands_strengthen_blasts(wands, damage):
    game = given(side(u("Blaster 8,3", *wands)), side(DUMMY)).when("ada", "cast Blaster Blast 9,3", 90, 1)
    assert game.unit("ben").wounds == damage


@covers(("Blaster", "Wand of Snow"), ("Elven SpellWeaver", "Wand of Roots"))
@pytest.mark.parametrize(("kind", "wand"), [("Blaster", "Wand of Snow"), ("Elven SpellWeaver", "Wand of Roots")])
def test_one_enemy_is_stunned_until_the_casters_next_turn_ends(kind, wand):
    game = given(side(u(f"{kind} 8,3", wand), "Citizen 9,3"), side(DUMMY, "Airship 9,3", "Scout 9,3"))
    mana = game.unit("ada", kind).mana
    game.when("ada", f"cast {wand} at 9,3 on Airship with U1", 24)
    assert (ailments(game), game.unit("ada", kind).mana, game.units("ben")[0].wounds) == (
        [["stunned"], [], []],
        mana - 2,
        0,
    )
    assert ailments(game.rounds())[0] == ["stunned"] and ailments(game.when("ada", "end"))[0] == []


@covers(("Blaster", "Wand of Ice"), ("Elven SpellWeaver", "Wand of Seeds"))
@pytest.mark.parametrize(("kind", "wand"), [("Blaster", "Wand of Ice"), ("Elven SpellWeaver", "Wand of Seeds")])
def test_every_enemy_in_range_is_stunned(kind, wand):
    game = given(side(u(f"{kind} 2,3", wand)), side("Warrior 3,3", "Warrior 3,4", "Warrior 3,4", "Warrior 9,3"))
    assert ailments(game.when("ada", f"cast U1 {wand}", 24, 23, 24)) == [["stunned"], [], ["stunned"], []]


def test_a_wand_reaches_a_square_further_from_airspace():
    game = given(side(u("Blaster 2,3", "Wand of Ice"), "Hawk 2,3"), side("Warrior 4,3", u("Hawk 4,3", aloft=True)))
    game.when("ada", "load Blaster on Hawk; fly Hawk; cast U1 Ice", high=True)
    assert ailments(game) == [["stunned"], []]


@pytest.mark.parametrize(("turn", "neighbour"), [(0, ["stunned"]), (1, [])])
def test_a_wand_reaches_past_its_square_only_in_its_own_turn(turn, neighbour):
    game = given(side(u("Blaster 5,5", "Wand of Ice")), side("Mage Carrier 5,5", "Warrior 6,5"), turn=turn)
    game.when("ada", "allow Blaster: Wand of Ice").when(game.asked[0], "attack 5,5 with U1", *[1] * turn, high=True)
    assert ailments(game)[-1] == neighbour


def test_the_stunned_cannot_attack_but_can_still_craft():
    game = given(side(u("Blaster 2,3", "Wand of Ice")), side("Crafter 3,3")).when("ada", "cast U1 Ice; end", 90)
    assert "is stunned" in game.refuses("ben", "attack with Crafter").reason
    assert game.when("ben", "cast Crafter Dirt Golem").unit("ben").crafting


@covers(("Blaster", "Wand of Flame"))
def test_the_wand_of_flame_weakens_without_wounding():
    game = given(side(u("Blaster 8,3", "Wand of Flame")), side("Warrior 9,3")).when("ada", "cast U1 Flame 9,3", 23)
    assert (odds(game)[0], odds(game, ("ben", None), ("ada", None))[0], game.unit("ben").wounds) == (40, 55, 0)


@covers(("Blaster", "Wand of Glaciers"), ("Elven SpellWeaver", "Wand of Storms"))
@pytest.mark.parametrize(("kind", "wand"), [("Blaster", "Wand of Glaciers"), ("Elven SpellWeaver", "Wand of Storms")])
def test_a_zone_destroys_those_who_begin_any_of_five_turns_in_it(kind, wand):
    def cast(face):
        return given(side(u(f"{kind} 2,3", wand), "Warrior 3,3"), side("Shadlith 3,4", "Airship 9,3", coin=9000)).when(
            "ada", f"cast U1 {wand}", face
        )

    assert len(cast(20).rounds().units("ben")) == 2
    game = cast(21).rounds()
    assert [unit.kind for unit in game.units("ben")] == ["Airship"] and len(game.units("ada")) == 2
    assert cast(21).rounds(4).ruling("move Ben's Airship to 3,2").rounds().units("ben") == []
    assert cast(21).rounds(5).ruling("move Ben's Airship to 3,2").rounds().units("ben")


@covers(("Blaster", "Blade of Spellcutting"), ("Elven SpellWeaver", "Blade of Spellcutting"))
@pytest.mark.parametrize("kind", ["Blaster", "Elven SpellWeaver"])
def test_a_blade_cuts_a_spell_within_range_and_both_pay(kind):
    game = given(side("Crafter 8,3"), side(u(f"{kind} 9,3", "Blade of Spellcutting", mana=3)))
    game.when("ada", "cast Crafter Dirt Golem")
    assert (game.unit("ada").mana, game.unit("ada").crafting, game.unit("ben").mana) == (0, None, 2)
    assert "was cut" in game.report("ada") and kind not in game.report("ada")


@covers(("Shadlith", "Fireball"))
def test_a_fireball_burns_all_but_its_caster_within_three():
    game = given(side("Shadlith 6,3", "Airship 6,3"), side(u(DUMMY, hidden=True), "Airship 10,3", "Siege Turtle 3,3"))
    game.when("ada", "cast Shadlith Fireball")
    assert [unit.wounds for unit in game.units("ada") + game.units("ben")] == [0, 30, 30, 0, 25]
    assert game.unit("ada", "Shadlith").mana == 40


@covers(("Katie Van Winkle", "Herbalist"), ("Shadlith", "Arcane Genius"), ("Elven SpellWeaver", "Wand of Restoration"))
@pytest.mark.parametrize(
    ("healer", "healed"),
    [
        (u("Healer 5,5"), 3),
        (u("Katie Van Winkle 5,5"), 3),
        (u("Katie Van Winkle 5,5", "Herbalist"), 6),
        (u("Shadlith 5,5", "Arcane Genius"), 3),
        (u("Elven SpellWeaver 5,5", "Wand of Restoration"), 3),
    ],
)
def test_healing(healer, healed):
    game = given(side(healer, u("Warrior 5,5", wounds=9))).when("ada", "cast U1 Heal on Warrior mana 3")
    assert game.unit("ada", "Warrior").wounds == 9 - healed


def test_a_healer_heals_in_battle_only_if_allowed():
    def left(order):
        game = given(side("Healer 9,3", u("Warrior 9,3", wounds=9)), side(DUMMY))
        return game.when("ada", f"{order}; attack with all").unit("ada", "Warrior").wounds

    assert (left("stance all fight"), left("allow Healer Heal")) == (9, 4)


GOLEMS = [f"{stuff} Golem" for stuff in ("Dirt", "Stone", "Iron", "Steel", "Diamond")]


@covers(*((golem, "Crafted") for golem in GOLEMS))
@pytest.mark.parametrize("kind", [*GOLEMS, "Catapult"])
def test_constructs_are_mended_by_crafters_and_not_by_healers(kind):
    game = given(side("Healer 5,5", "Crafter 5,5", u(f"{kind} 5,5", wounds=4)))
    assert game.refuses("ada", "cast Healer Heal").code == "cast.nobody"
    assert (game.when("ada", "cast Crafter Mend").unit("ada", kind).wounds, game.unit("ada", "Crafter").mana) == (0, 1)


@covers(*(("Crafter", f"Craft {golem}s") for golem in GOLEMS))
@pytest.mark.parametrize(("golem", "mana"), list(zip(GOLEMS, (5, 10, 15, 20, 25), strict=True)))
def test_a_golem_costs_mana_and_comes_next_turn(golem, mana):
    recipes = [f"Craft {golem}s"] * (mana > 5)
    assert recipes == [] or given(side("Crafter 5,5")).refuses("ada", f"cast Crafter {golem}").code == "cast.unknown"
    game = given(side(u("Crafter 5,5", *recipes, mana=30))).when("ada", f"cast Crafter {golem}")
    assert (game.unit("ada").mana, game.rounds().unit("ada", golem).square) == (30 - mana, "5,5")


@covers(("Warforged Wizard", "Craft Warforged Warrior"))
def test_a_wizard_spends_five_rounds_on_a_warforged():
    game = given(side(u("Warforged Wizard 5,5", "Craft Warforged Warrior")))
    game.when("ada", "cast Wizard Warforged Warrior; move Wizard to 5,6", 6)
    assert (game.unit("ada").mana, game.rounds(4).unit("ada").square) == (0, "5,5")
    assert game.rounds().unit("ada", "Warforged").square == "5,5"


@covers(("Warforged Wizard", "Iron Body"), ("Warforged Wizard", "Warforged Fire Channeling"))
@pytest.mark.parametrize(("face", "wounds"), [(5, 0), (6, 6)])
def test_a_wizards_blast_fizzles_one_time_in_twenty(face, wounds):
    game = given(side(u("Warforged Wizard 9,3", "Warforged Fire Channeling")), side(DUMMY))
    game.when("ada", "stance all hold; cast Wizard Blast", face, high=True)
    assert (game.unit("ada").mana, game.unit("ben").wounds) == (19, wounds)


@covers(("Diamond Golem", "Energy Storage"))
def test_a_diamond_golem_saves_thirty_mana_for_later_turns():
    game = given(side(u("Diamond Golem 5,5", "Energy Storage"), "Katie Van Winkle 5,5", "Blaster 5,5"))
    game.when("ada", "cast Katie Store").rounds().when("ada", "cast Katie Store")
    assert (game.unit("ada", "Diamond Golem").stored, game.unit("ada", "Katie Van Winkle").mana) == (30, 20)
    assert game.when("ada", "cast Blaster Blast 5,6 mana 12").unit("ada", "Diamond Golem").stored == 23


def test_scrying_shows_even_the_hidden_until_the_next_turn_and_takes_the_round():
    game = given(side("Looker 2,2"), side(u("Rouge 11,9", hidden=True), "Citizen 11,10"))
    game.when("ada", "cast Looker Scry 11,9; move Looker to 2,3")
    assert "11,9: Ben's 1 Rouge (hidden)" in game.report("ada") and game.unit("ada").square == "2,2"
    game.when("ada", "end").when("ben", "move Citizen to 11,9")
    assert "you saw Ben's 1 Citizen arrive" in game.report("ada")
    assert "11,9, round 2: Ben's 1 Citizen, 1 Rouge" in game.when("ben", "end").report("ada")


@covers(("Looker", "Scrying Pool"))
def test_a_scrying_pool_attacks_the_scried_square():
    orders = "cast Looker Scry 9,3; attack 9,3 with Looker"
    assert given(side("Looker 1,9"), side(DUMMY)).refuses("ada", orders).code == "attack.unable"
    assert given(side(u("Looker 1,9", "Scrying Pool")), side(DUMMY)).when("ada", orders, 49).unit("ben").wounds == 2


@covers(("Looker", "Through the Looking Glass"))
def test_six_units_a_turn_step_through_the_glass():
    game = given(side(u("Looker 1,9", "Through the Looking Glass"), "7 Warrior 1,9")).when(
        "ada", "cast Looker Scry 9,3"
    )
    assert game.refuses("ada", "cast Looker Looking Glass on Warrior").code == "cast.crowd"
    game.when("ada", "cast Looker Looking Glass on 6 Warrior")
    assert [unit.square for unit in game.units("ada", "Warrior")] == ["9,3"] * 6 + ["1,9"]
    assert game.refuses("ada", "cast Looker Looking Glass on U8").code == "cast.unable"


def test_the_glass_takes_no_walker_onto_a_mountain():
    units = u("Looker 1,2", "Through the Looking Glass"), "Warrior 1,2", u("Hawk 1,2", aloft=True)
    game = given(side(*units), map=strip(".")).when("ada", "cast Looker Scry 3,3")
    assert game.refuses("ada", "cast Looker Looking Glass on Warrior").code == "cast.mountain"
    assert game.when("ada", "cast Looker Looking Glass on Hawk").unit("ada", "Hawk").square == "3,3"


@covers(("Looker", "Mind Catching Orb"))
@pytest.mark.parametrize(("second", "owner"), [(48, "ben"), (49, "ada")])
def test_two_hits_with_the_orb_turn_a_unit(second, owner):
    game = given(side(u("Looker 1,9", "Mind Catching Orb")), side(u("Knight 9,3", level=2), "Scout 9,3"))
    game.when("ada", "cast Looker Scry 9,3; cast Looker Orb on Knight", 49, second)
    assert (game.unit(owner, "Knight").level, game.unit(owner, "Knight").wounds) == (2, 0)
    assert len(game.units("ada") + game.units("ben")) == 3


@covers(("Katie Van Winkle", "Queen of Skies"))
def test_the_queen_of_skies_takes_her_stack_to_a_square_once_seen():
    stack = u("Katie Van Winkle 2,2", "Queen of Skies", stack="Van"), u("Warrior 2,2", stack="Van")
    game = given(side(*stack, "Warrior 2,2", "Scout 9,3")).when("ada", "move Scout to 10,3")
    assert game.refuses("ada", "cast Katie Queen of Skies 9,4").code == "cast.unknown_square"
    game.when("ada", "cast Katie Queen of Skies to 9,3")
    assert [unit.square for unit in game.units("ada")[:3]] == ["9,3", "9,3", "2,2"] and game.units("ada")[0].mana == 5


def graveyard(*abilities, deather="Deather 3,3", others=(), foes=(), **more):
    """Ada's ram has just killed an Iron Golem (HP 20, Attack 40, Defense 50) at 9,3."""
    game = given(side(u(deather, *abilities, **more), "Battering Ram 9,3", *others), side("Iron Golem 9,3", *foes))
    return game.when("ada", "attack with Battering Ram", high=True)


def figures(game, kind="Iron Golem"):
    own = game.profile("ada", kind)
    return own.hp, own.attack, own.defense, own.damage, game.unit("ada", kind).unkilled.turns


@pytest.mark.parametrize(
    ("mana", "risen"), [(1, (10, 36, 5, 3, 5)), (9, (18, 40, 25, 3, 21)), (25, (20, 40, 50, 3, 53))]
)
def test_more_mana_unkills_stronger_and_for_longer(mana, risen):
    assert figures(graveyard(mana=25).when("ada", f"cast Deather Unkill at 9,3 mana {mana}")) == risen


def test_a_corpse_rises_once_within_two_rounds_and_the_unkilled_crumble():
    game = graveyard(others=["Deather 3,3"]).rounds().when("ada", "cast U1 Unkill Iron Golem at 9,3")
    assert game.refuses("ada", "cast U3 Unkill at 9,3").code == "cast.no_corpse"
    assert game.rounds(4).units("ada", "Iron Golem") and not game.rounds().units("ada", "Iron Golem")
    assert graveyard().rounds(2).refuses("ada", "cast Deather Unkill at 9,3").code == "cast.no_corpse"


def test_arcane_genius_also_unkills():
    game = graveyard("Arcane Genius", deather="Shadlith 6,3").when("ada", "cast Shadlith Unkill at 9,3")
    assert figures(game) == (10, 36, 5, 3, 5)


@covers(*(("Deather", f"{degree} Enhancements") for degree in ("Lesser", "True", "Greater")))
@pytest.mark.parametrize(
    ("degree", "risen"), [("Lesser", (10, 36, 5, 4, 5)), ("True", (11, 36, 5, 3, 5)), ("Greater", (10, 41, 10, 3, 5))]
)
def test_enhancements_strengthen_the_unkilled(degree, risen):
    assert figures(graveyard(f"{degree} Enhancements").when("ada", "cast Deather Unkill at 9,3")) == risen


@covers(("Deather", "Great Unkilling"))
def test_great_unkilling_makes_a_whole_warrior_with_more_damage():
    assert figures(graveyard("Great Unkilling").when("ada", "cast U1 Great Unkilling at 9,3"), "Warrior") == (
        10,
        10,
        50,
        5,
        5,
    )


@covers(("Deather", "Lord of Death"))
def test_the_lord_of_death_leads_the_unkilled_by_four_a_level():
    game = graveyard(deather="Deather 9,3", level=3, foes=["Airship 10,3"])
    game.when("ada", "cast Deather Unkill; stack Court all at 9,3")
    assert [50 - odds(game, ("ada", kind))[0] for kind in ("Iron Golem", "Battering Ram")] == [36 + 12, 0]


@covers(("Deather", "Sacrifice"))
@pytest.mark.parametrize(("verb", "wounds"), [("forbid", [3, 0]), ("allow", [0, 3])])
def test_a_deather_may_pass_its_wounds_to_its_unkilled(verb, wounds):
    game = graveyard("Sacrifice", foes=["Archer 3,5", u("Scout 3,3", hidden=True)])
    game.when("ada", f"cast Deather Unkill at 9,3; {verb} Deather Sacrifice; end", 100, 1)
    game.when("ben", "attack 3,3 with Archer", 90, 1)
    assert [game.unit("ada", kind).wounds for kind in ("Deather", "Iron Golem")] == wounds


@covers(("Deather", "Death Harvest"))
def test_a_death_in_range_lends_mana_until_the_next_turn_ends():
    game = graveyard("Death Harvest")
    assert [
        game.units("ada")[0].mana,
        game.rounds().units("ada")[0].mana,
        game.when("ada", "end").units("ada")[0].mana,
    ] == [6, 6, 5]


def carried(caster, *runes, others=(), foes=()):
    game = given(side(caster, u("Mage Carrier 8,3", *runes), *others), side(*foes))
    return game.when("ada", "load U1 on Mage Carrier")


@covers(*(("Mage Carrier", rune) for rune in ("Shellcarved Runes", "Rune of Harnessing", "Rune of Channeling")))
@pytest.mark.parametrize(
    ("runes", "mana"), [([], 15), (["Rune of Harnessing"], 25), (["Rune of Harnessing", "Rune of Channeling"], 35)]
)
def test_runes_give_a_carried_caster_mana(runes, mana):
    assert carried("Healer 8,3", *runes).rounds().unit("ada", "Healer").mana == mana


@covers(("Mage Carrier", "Rune of Magecraft"))
def test_magecraft_improves_every_school():
    rune, hurt = "Rune of Magecraft", [u("2 Warrior 8,3", wounds=3), u("2 Dirt Golem 8,3", wounds=3)]
    assert (
        carried("Blaster 8,3", rune, foes=[DUMMY]).when("ada", "cast U1 Blast 9,3", high=True).unit("ben").wounds == 12
    )
    assert carried("Looker 8,3", rune).when("ada", "cast U1 Scry 9,9").units("ada")[0].mana == 4
    assert carried("Crafter 8,3", rune).when("ada", "cast U1 Dirt Golem").units("ada")[0].mana == 2
    for caster, spell, wounds in (("Healer", "Heal", [1, 1, 3, 3]), ("Crafter", "Mend", [3, 3, 1, 1])):
        game = carried(f"{caster} 8,3", rune, others=hurt).when("ada", f"cast U1 {spell} mana 2")
        assert [unit.wounds for unit in game.units("ada")[2:]] == wounds
    game = graveyard(others=[u("Mage Carrier 3,3", rune)]).when("ada", "load U1 on U3; cast U1 Unkill 9,3 mana 3")
    assert figures(game) == (20, 40, 50, 3, 15)


def test_death_harvest_counts_a_death_that_its_side_cannot_see():
    game = given(side(u("Deather 5,3", "Death Harvest"), "Catapult 6,3"), side("Citizen 9,3"))
    game.when("ada", "bombard 9,3 with Catapult", high=True)
    assert (game.units("ben"), game.unit("ada", "Deather").mana) == ([], 6)


def test_enemies_attack_whoever_leaves_through_the_glass():
    game = given(side(u("Looker 1,9", "Through the Looking Glass"), "Horseman 1,9"), side("Goblin Slasher 1,9"))
    game.when("ada", "cast Looker Scry 9,3; cast Looker Looking Glass on Horseman", high=True)
    assert (game.blows()[0].by, game.unit("ada", "Horseman").square) == ("Goblin Slasher", "9,3")


def test_a_step_through_the_glass_costs_what_the_terrain_does():
    game = given(side(u("Looker 1,2", "Through the Looking Glass"), "Horseman 1,2"), map=strip(".", ".", "f"))
    game.when("ada", "cast Looker Scry 3,2; cast Looker Looking Glass on Horseman")
    assert (game.unit("ada", "Horseman").square, game.unit("ada", "Horseman").spent) == ("3,2", 2)


@pytest.mark.parametrize(("rules", "lucky"), [("printed", "HC"), ("balanced", None)])
def test_a_crafted_golem_gets_the_lucky_roll_unless_the_rules_are_balanced(rules, lucky):
    game = given(side("Crafter 9,3"), options={"rules": rules}).when("ada", "cast Dirt Golem").rounds(high=True)
    assert game.unit("ada", "Dirt Golem").lucky == lucky


def test_the_unkilled_gain_by_an_enhancement_that_their_master_learns_later():
    game = graveyard(exp=4, foes=["Citizen 4,3"], others=["Citizen 4,3"])
    game.when("ada", "cast Deather Unkill at 9,3").rounds().when("ada", "attack 4,3 with Deather", high=True)
    assert figures(game)[3] == 3
    assert figures(game.when("ada", "choose Lesser Enhancements"))[3] == 4


def test_the_unkilled_earn_exp():
    game = graveyard(foes=["Citizen 10,3"]).when("ada", "cast Deather Unkill at 9,3").rounds()
    assert game.when("ada", "move Iron Golem to 10,3", high=True).unit("ada", "Iron Golem").exp == 1


def test_a_wizard_crafts_dirt_golems_as_any_crafter_does():
    game = given(side("Warforged Wizard 5,5")).when("ada", "cast Dirt Golem with Wizard", 6)
    assert game.rounds().unit("ada", "Dirt Golem").square == "5,5"
