"""The opening, both kinds of round, the end, and changes made from outside."""

import pytest

from pbem.engine import IllegalOrder, UnreadableOrder
from pbem.games.lshtg.model import facts
from tests.games.lshtg.scenarios import RULES, given, new_game, side, town


def test_heroes_are_chosen_secretly_and_may_be_the_same():
    game = new_game("Ada", "Ben", map="small")
    assert game.refuses("ada", "queue Home Warrior").code == "hero.first"
    game.when("ben", "hero andy").when("ada", "hero Andy McCombs")
    assert [game.unit(name).kind for name in ("ada", "ben")] == ["Andy McCombs"] * 2
    assert (game.asked, game.coin("ada"), game.coin("ben")) == (["ada"], 1060, 1000)
    assert game.refuses("ada", "hero Katie").code == "hero.too_late"


def test_shadlith_is_a_hero_as_printed_and_otherwise_only_for_all():
    assert (
        new_game("Ada", "Ben", map="small").when("ada", "hero Shadlith").when("ben", "end").unit("ada").kind
        == "Shadlith"
    )
    assert new_game("Ada", "Ben", map="small", rules="balanced").refuses("ada", "hero Shadlith").code == "hero.unknown"
    game = new_game("Ada", "Ben", map="small", rules="balanced", dragons=True)
    assert (game.unit("ben").kind, game.coin("ben")) == ("Shadlith", 20_000)


@pytest.mark.parametrize(
    ("seats", "turns", "asked"), [(2, "default", 1), (3, "default", 3), (3, "alternating", 1), (2, "simultaneous", 2)]
)
def test_rounds_are_simultaneous_from_three_seats(seats, turns, asked):
    assert len(new_game(*["Ada", "Ben", "Cy"][:seats], map="small", turns=turns, dragons=True).asked) == asked


def test_sealed_orders_run_when_the_last_are_in_and_the_order_rotates():
    game = given(side("Scout 5,5"), cy=side())
    before = game.desk("ben")
    game.when("ada", "move Scout to 6,6")
    assert (game.outcomes, game.unit("ada").square, game.desk("ben")) == (["waiting"], "5,5", before)
    orders = []
    for _ in range(3):
        while game.when(game.asked[0], "end").asked != ["ada", "ben", "cy"]:
            pass
        orders.append([fact.seat for fact in game.told("ada", facts.TurnBegan)])
    assert (game.unit("ada").square, orders) == ("6,6", [[0, 1, 2], [1, 2, 0], [2, 0, 1]])


def test_sealed_orders_are_checked_at_once_and_skipped_if_events_forbid_them():
    game = given(side("Battering Ram 9,3"), side("Scout 9,3", "Warrior 8,8"), cy=side())
    assert game.refuses("ben", "move Scout to 10,3; move Warrior to 9,9; unlock Beast").code == "coin.short"
    game.when("ben", "name Scout as Eyes; move Scout, Warrior to 9,9").when("cy", "end")
    game.when("ada", "attack with all", high=True)
    assert [result.outcome for result in game.last.results if result.seat == 1] == ["skipped", "done"]
    assert game.unit("ben").square == "9,9"


def test_a_turn_without_end_stays_open_and_nothing_in_it_asks_anyone_else():
    game = given(side("Scout 8,8"), side("Blaster 8,8")).when("ada", "attack with all", 1, high=True)
    assert (game.asked, game.unit("ben").level) == (["ada"], 2)


def test_a_policy_may_name_an_army_formed_in_the_same_mail_and_passes_to_newcomers():
    game = given(side("2 Warrior 5,5")).when("ada", "army North U1; stance North hold; army north U2")
    assert [(unit.army, unit.policy.stance) for unit in game.units("ada")] == [("North", "hold")] * 2
    game.when("ada", "stance Scout fight; queue Home Scout").rounds()
    assert game.unit("ada", "Scout").policy.stance == "fight"


def test_a_condition_is_judged_when_its_turn_comes_and_is_false_for_the_unseen():
    game = given(side("Scout 7,3", "Archer 7,3"), side("Citizen 9,3"))
    shot = "if enemies at 9, 3 <= 8: attack Archer 9,3"
    assert game.when("ada", shot).outcomes == ["skipped"]
    assert game.refuses("ada", "if enemies at 9,3 > 0 then attack 9,3 with Merlin").line == 1
    assert game.when("ada", f"move Scout to 9,3 hide\n{shot}", 100, high=True).units("ben") == []


def test_after_the_last_round_levels_win_and_then_coin():
    def winners(ada, ben):
        return given(ada, ben, options={"round_limit": 1}).rounds().winners

    assert winners(side(cities=[town("Port", "5,5")]), side(coin=9999)) == ["ada"]
    assert (winners(side(), side()), winners(side(coin=1100), side())) == (["ben"], ["ada", "ben"])


def test_a_resignation_does_not_hold_the_round_up():
    game = given(cy=side("Warrior 5,5")).when("ada", "end").when("ben", "end").when("cy", "resign confirm")
    assert (game.state.round, game.asked, game.units("cy")) == (2, ["ada", "ben"], [])


def test_rulings_put_things_right():
    game = given(side("2 Warrior 5,5"), side("Andy McCombs 9,9"))
    for ruling in (
        "set Ada's coin to 1,234",
        "set wounds of ben's Andy to 7",
        "set walls at 12,12 to 250",
        "move Ada's U1 to 9,9",
        "remove Ada's U2",
        "restore Ben's 2 Archer at 3,3 level 2",
    ):
        grammar = RULES.grammar(game.last.play.setup)
        assert grammar.correction(str(grammar.correction(ruling))) == grammar.correction(ruling)
        game.ruling(ruling)
    assert (game.coin("ada"), game.unit("ada").square, game.city("12,12").walls) == (1234, "9,9", (250,))
    assert [(unit.wounds, unit.abilities) for unit in game.units("ben")] == [(7, ()), *[(0, ("Longbow",))] * 2]
    assert game.asked == ["ada"] and game.ledger("ada")["A ruling"] == "234"


@pytest.mark.parametrize(
    "ruling", ["remove Ada's U9", "set wounds of Ada's U1 to 10", "move Ada's U1 to 40,1", "set walls at 1,1 to 1001"]
)
def test_a_ruling_that_does_not_fit_is_refused(ruling):
    with pytest.raises(IllegalOrder):
        given(side("Warrior 5,5")).ruling(ruling)


def test_a_ruling_must_name_its_player():
    with pytest.raises(UnreadableOrder, match="PLAYER's UNITS"):
        given().ruling("remove my Warrior")


def test_a_new_player_inherits_no_standing_orders():
    game = given(side("Warrior 5,5")).when("ada", "move all to 9,9; stance all hold; queue Home Warrior repeat")
    game.intervene(lambda run: run.unseat(0))
    unit = game.unit("ada")
    assert (unit.task, unit.policy.stance, game.city("1,1").works.cycle, game.state.sides[0].doctrines) == (
        None,
        None,
        (),
        (),
    )
