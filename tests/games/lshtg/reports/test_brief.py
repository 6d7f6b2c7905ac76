"""A letter's short form of the story and the position, the forecast of income, and the map in text."""

from fractions import Fraction

import pytest

from pbem.engine.render.report import lines_of
from pbem.games.lshtg.reports import text_map
from pbem.games.lshtg.reports.sections.forecast import forecast
from tests.games.lshtg.scenarios import given, side, town
from tests.support.briefs import after, brief_of


@pytest.mark.parametrize("turns", ["alternating", "simultaneous"])
def test_the_forecast_is_what_the_next_turn_brings(turns):
    ada = side("6 Citizen 2,1", "2 Citizen 4,1", "Citizen 1,1", "Katie Van Winkle 1,1")
    game = given(ada, map=["1 $ * . . . . 2"], options={"turns": turns})
    game.when("ada", "work 2,1 with Citizen at 2,1; work 3,1 with Citizen at 4,1; work 2,1 with Citizen at 1,1; end")
    game.when("ben", "end")
    incomes = set()
    for _ in range(12):
        income, upkeep = forecast(game.desk("ada").imagine(), 0)
        before = game.coin("ada")
        game.when("ada", "end")
        assert turns == "simultaneous" or forecast(game.desk("ada").imagine(), 0) == (income, upkeep)
        game.when("ben", "end")
        assert game.coin("ada") - before == income - upkeep
        incomes.add(Fraction(income))
    assert len(incomes) > 1 and upkeep == 50


def test_the_summary_has_the_coin_the_income_and_an_enemy_at_the_gates():
    game = given(side("Katie Van Winkle 1,1"), side("9 Warrior 1,1"))
    assert "Next turn's income is 110, less 50 upkeep. Enemies are at Home." in after(game, "ada")
    assert "next turn's income is 110, and its upkeep 50." in game.report("ada")


def drawn(rows, ben=()):
    game = given(side("Citizen 2,1", "Citizen 3,1", "Scout 5,1"), side(*ben, cities=[town("Far", "5,1")]), map=rows)
    return lines_of(text_map.drawn(game.desk("ada").view))


def test_a_narrow_map_shows_the_worksites_and_cities_under_units():
    assert drawn(["1 $ * . . . . 2"], ["Warrior 1,1"])[1].split() == ["1", "CX", "$U", "*U", ".", "KU", ".", ".", "K"]


def test_a_wide_map_lists_them():
    key = drawn(["1 $ * " + ". " * 20 + "2"], ["Warrior 1,1"])[-1]
    assert "Under the marks: your city at 1,1; mine at 2,1; farm at 3,1; enemy city at 5,1." in key


def test_the_key_and_the_policies_come_when_they_are_new():
    game = given(side("2 Scout 2,1"), side("Warrior 3,1"), map=["1 . . . . . . 2"])
    letter = after(game, "ada", ("ada", "stance Scout return; move Scout to 3,1"))
    assert "Marks: X enemy in sight." in letter and "'stance Scout return'" in letter and "Terrain:" not in letter
    again = after(game, "ada")
    assert "Marks:" not in again and "stance Scout" not in again


def test_a_large_realm_takes_few_lines_and_what_is_left_out_is_counted():
    squares = [f"{x},{y}" for x in range(2, 20) for y in range(2, 20)]
    rows = ["1 " + ". " * 18 + "2", *[". " * 20] * 19]
    game = given(side(*(f"4 Warrior {square}" for square in squares)), map=rows)
    letter = brief_of(game.desk("ada"), game.desk("ada"))
    idle = " ".join(letter.split()).partition("- Idle: ")[2].partition(" more.")[0]
    assert len(letter.splitlines()) < 60
    assert idle.count(" at ") + int(idle.rpartition(" ")[2]) == len(squares)
