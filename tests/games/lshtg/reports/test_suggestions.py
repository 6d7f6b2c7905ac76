"""What a letter tells a player to do, and what it warns of."""

import pytest

from pbem.engine import Example
from pbem.engine.dice import Stream
from pbem.games.lshtg.model import facts
from pbem.games.lshtg.model.figures import tables
from pbem.games.lshtg.reports import help_topics
from tests.games.lshtg.scenarios import GRAMMAR, RULES, given, new_game, side, town, u


def tries(game, title="What you can do"):
    [section] = [section for section in game.sections("ada") if section.title == title]
    return [block.order for block in section.blocks if isinstance(block, Example)]


def test_following_the_letters_alone_mines_founds_cities_and_raises_an_army():
    game = new_game("Ada", "Ben", map="small", map_seed=5).when("ada", "hero Andy").when("ben", "hero Andy")
    for move in range(28):
        orders = dict.fromkeys([*(tries(game) if game.asked == ["ada"] else []), "end"])
        game.when(game.asked[0], "\n".join(orders), dice=Stream(b"", [], move))
    assert len(game.state.cities_of(0)) >= 3
    assert sum(unit.working for unit in game.units("ada")) >= 10
    assert sum(bool(unit.army) for unit in game.units("ada")) >= 10


def test_spells_and_free_shots_are_suggested():
    game = given(side("Scout 5,5", "Archer 3,3", "2 Crafter 1,1", "Looker 1,1"), side("3 Warrior 5,5"))
    assert {"attack 5,5 with U2", "cast Dirt Golem with Crafter every turn", "cast Scry at 12,12 with U5"} <= set(
        tries(game)
    )


def test_no_assault_is_suggested_on_a_capital_known_to_be_stronger():
    weak, strong = (
        given(side("Scout 12,12", u("16 Warrior 3,3", army="North")), side(f"{n} Archer 12,12")) for n in (2, 12)
    )
    assert ["capture 12,12 with North" in tries(game) for game in (weak, strong)] == [True, False]


def test_every_waiting_choice_is_shown_and_can_be_made_in_one_reply():
    game = given(side(u("Blaster 4,4", exp=9), "Scout 5,5"), side("Citizen 5,5"))
    game.when("ada", "cast blast at 5,5", high=True)
    offered = tries(game, "Needs your attention")
    assert [order.removeprefix("plan Blaster: ") for order in offered] == [
        *("Wand of Embers", "Wand of Snow", "Staff of Defense"),
        *("Wand of Flares", "Wand of Ice", "Blade of Spellcutting"),
    ]
    assert all(f"// {order}" in game.files("ada")["orders-round-1.txt"] for order in offered)
    game.when("ada", f"{offered[1]}\n{offered[4]}")
    assert (game.unit("ada", "Blaster").abilities, tries(game, "Needs your attention")) == (
        ("Wand of Snow", "Wand of Ice"),
        [],
    )


def test_a_warning_says_how_great_the_danger_is():
    ada = side("Scout 3,3", "Scout 9,9", "2 Citizen 2,2", cities=[town("Home", "1,1", walls=[240])])
    report = given(ada, side("Scout 1,1", "9 Warrior 3,3", "9 Warrior 9,9")).report("ada")
    assert "Enemies are at Home, your capital: 1 Scout. Its walls have 240 HP, and you have nobody there." in report
    assert "Ben's 9 Warrior were seen at 3,3, 2 squares from Home." in report
    assert "were seen at 9,9" not in report
    assert "No work has been given to 2 Citizen at" in report


def test_miners_are_said_to_mine_from_their_arrival_and_warned_of_the_last_turn():
    game = given(side("Citizen 1,1"), map=["1 $ . . . . . 2"]).when("ada", "work 2,1 with Citizen").rounds()
    assert "mining, 10 turns left" in game.report("ada")
    assert "last turn of mining" not in game.rounds(8).report("ada")
    assert "This is the last turn of mining at 2,1." in game.rounds().report("ada")


def test_sealed_orders_are_not_nagged_about_what_they_may_have_settled():
    game = given(cy=side())
    assert "Nothing is being produced" in game.report("ada")
    assert "Nothing is being produced" not in game.when("ada", "build 10 citizens").report("ada")


def test_a_battle_tells_who_struck_first_and_of_a_heros_death():
    game = given(side("Katie Van Winkle 7,7"), side("20 Warrior 8,8")).when("ada", "move Katie to 8,8", high=True)
    assert "Ben struck first." in game.report("ada")
    assert "Your hero, Katie Van Winkle, is dead." in game.report("ada")


def test_routine_news_and_like_units_share_lines():
    game = given(side("2 Crafter 1,1", *(f"Warrior {x},3" for x in range(2, 6))))
    report = game.when("ada", "cast dirt golem with crafters; move Warrior to 9,9").report("ada")
    assert "At 1,1, Crafter U1 and Crafter U2 cast Dirt Golem" in report
    assert "4 parties went on their way." in report
    assert "Crafter U1 and U2 at 1,1: level 1" in report


def test_arrivals_one_after_another_are_told_together():
    game = given(side("Citizen 5,5"), side("Citizen 4,4", "Citizen 6,6"), turn=1).when("ben", "move all to 5,5")
    assert "At 5,5 you saw Ben's 2 Citizen arrive." in game.report("ada")


def test_battles_in_a_row_in_one_square_are_summed():
    game = given(side("9 Warrior 5,5"), side("Warrior 4,4", "2 Warrior 6,6"), turn=1)
    report = game.when("ben", "move all to 5,5", high=True).report("ada")
    assert "There were 2 battles at 5,5. Your side lost none, and had 9 Warrior left. Ben lost 3 Warrior" in report


def test_a_level_gained_between_battles_does_not_part_them():
    game = given(side(u("Nikhil Vinay 5,5", exp=4)), side("Scout 4,4", "Scout 6,6"), turn=1)
    report = game.when("ben", "move all to 5,5", high=True).report("ada")
    assert report.index("There were 2 battles at 5,5") < report.index("reached level 2")


def test_a_unit_put_in_an_army_from_afar_is_pointed_out_with_the_order_that_brings_it():
    game = given(side(u("2 Warrior 3,3", army="North"), "Archer 4,4")).when("ada", "add the archer to North; end")
    order = "move North at 4,4 to 3,3"
    assert f'North has 1 Archer standing apart at 4,4. To gather it: "{order}".' in game.report("ada")
    assert "standing apart" not in game.when("ben", "end").when("ada", order).report("ada")


def test_an_army_that_attacks_in_parts_is_warned_of():
    game = given(side(u("Warrior 2,5", army="North"), u("Warrior 5,2", army="North")))
    assert "each part marches" not in game.report("ada")
    assert "North is in 2 squares, and each part" in game.when("ada", "capture Ben with North").report("ada")
    order = game.report("ada").split('To gather it: "')[1].split('"')[0]
    assert len({unit.square for unit in game.when("ada", order).rounds(4).units("ada")}) == 1


def test_with_no_mine_near_idle_workers_are_sent_to_dig_one():
    assert "work 3,1 with 5 idle Citizen" in tries(given(side("5 Citizen 1,1"), map=["1 . m . . . . 2", ". " * 8]))


def test_an_item_is_told_with_what_it_does():
    found = facts.Happened(0, "found item", "2,2", "Katie", "Sword, Boots")
    [news] = RULES.narrate(given().state.setup, 0, [found])
    assert news.lines == ["At 2,2, Katie picked up Sword (+5 Attack) and Boots (+1 Move)."]


def test_the_first_letter_says_how_to_play_by_this_games_figures():
    assert "a mine pays 100 a turn for each miner" in new_game("Ada", "Ben").report("ada")
    assert "each of up to 6 miners" in " ".join(help_topics.basics(tables("balanced")))


@pytest.mark.parametrize(
    ("asked", "words"),
    [
        ("mines", "After 10 turns it is an old mine"),
        ("city", "10,000, or 5,000 with no walls"),
        ("found", 'The form is "found NAME at X,Y'),
        ("walls", "1,000 HP for each level"),
        ("basics", "You win by"),
    ],
)
def test_topics_and_verbs_can_be_looked_up(asked, words):
    assert words in GRAMMAR.lookup(asked)


def test_every_topic_that_the_basics_name_has_an_answer():
    topics = help_topics.basics(tables())[-1].split("topic: ")[1].split(".")[0].replace(" or ", ", ").split(", ")
    assert len({GRAMMAR.lookup(topic) for topic in topics}) == len(topics) == 10


def test_gathering_an_army_leaves_its_workers_at_work():
    ada = side(u("Citizen 2,1", army="Miners"), u("Healer 2,1", army="Miners"), u("5 Warrior 4,1", army="Miners"))
    game = given(ada, map=["1 $ . . . . . 2"]).when("ada", "work 2,1 with Citizen").rounds()
    game.when("ada", game.report("ada").split('To gather it: "')[1].split('"')[0])
    assert (game.unit("ada", "Citizen").task.kind, game.unit("ada", "Healer").task.goal) == ("work", "4,1")


@pytest.mark.parametrize(
    ("mine", "others", "enemies", "warning"),
    [
        (4, (), (), None),
        (6, (), (), "to 6,1, which you cannot see"),
        (6, ("Citizen 6,1",), (), None),
        (4, ("Citizen 4,1",), ("Warrior 4,1",), "to 4,1, where you see Ben's 1 Warrior"),
        (4, ("Archer 4,1",), ("Warrior 4,1",), None),
    ],
)
def test_workers_that_go_unguarded_into_danger_are_warned_of(mine, others, enemies, warning):
    row = " ".join("$" if x == mine else {1: "1", 9: "2"}.get(x, ".") for x in range(1, 10))
    game = given(side("9 Citizen 1,1", *others), side(*enemies), map=[row])
    report = game.when("ada", f"work {mine},1 with Citizen at 1,1").report("ada")
    assert f"9 Citizen are going unguarded {warning}" in report if warning else "unguarded" not in report


def test_recruits_that_would_walk_out_into_a_siege_are_warned_of():
    game = given(side(), side("9 Warrior 1,1")).when("ada", "queue Home 1 Warrior repeat; rally Home to 5,5")
    order = game.report("ada").split('To keep them in: "')[1].split('"')[0]
    assert "as they leave" not in game.when("ada", order).report("ada")


def test_an_army_that_moves_in_parts_onto_an_enemy_is_warned_of():
    ada = side(u("Warrior 5,5", army="North"), u("Warrior 1,7", army="North"))
    assert "each part marches" not in given(ada).when("ada", "move North to Home").report("ada")
    assert "each part marches" in given(ada, side("Warrior 1,1")).when("ada", "move North to Home").report("ada")
