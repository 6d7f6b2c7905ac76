import pytest

from tests.games.lshtg.scenarios import given, new_game, side, strip, u
from tests.support.choices import Choosing

MAP = strip(".", ".", "$", "*", "m", ".")


def choosing(game, draft=""):
    return Choosing(game.desk("ada"), draft)


def test_citizens_work_a_mine_and_one_of_them_a_farm():
    ada = choosing(given(side("4 Citizen 1,2"), map=MAP))
    at = {place: [c for c in ada.of("Citizens") if c.place == place and not c.unlikely] for place in ("3,2", "4,2")}
    assert [[choice.verb for choice in choices] for choices in at.values()] == [["work"], ["work"]]
    for place, workers in (("3,2", 4), ("4,2", 1)):
        after = choosing(given(side("4 Citizen 1,2"), map=MAP), str(at[place][0].order)).preview.state
        assert sum(bool(unit.task) for unit in after.sides[0].units.values()) == workers


@pytest.mark.parametrize(("verb", "form"), [("move", "move Citizen to {}"), ("work", "work {} with Citizen")])
def test_a_piece_has_exactly_the_squares_that_pass(verb, form):
    game = given(side("4 Citizen 1,2"), map=MAP)
    ada, squares = choosing(game), set(game.state.board.grid) - {"1,2"}
    assert ada.places("1,2", verb) == {square for square in squares if ada.passes(form.format(square))}
    assert ada.refused("1,2") == []


def test_a_city_builds_and_a_draft_spends_its_coin():
    game = given(side(coin=10_000))
    assert {"build 10 Citizen in Home", "upgrade Home"} <= set(choosing(game).likely())
    assert choosing(game).of(verb="unlock")
    poor = choosing(game, "upgrade Home")
    assert {choice.verb for choice in poor.of()} == {"build", "end"}


def test_a_unit_that_produces_builds_too():
    ada = choosing(given(side("Shadlith 5,5")))
    assert ada.likely("Shadlith", "build")
    assert [choice for choice in ada.of("Shadlith", "build") if not ada.passes(choice.order)] == []


def test_each_part_of_a_mark_has_its_own_choices():
    ada = choosing(given(side(u("3 Warrior 5,5", army="North"), "2 Scout 5,5")))
    moves = [choice for choice in ada.of("all at 5,5", "move") if choice.place == "5,6"]
    assert {choice.piece for choice in moves} == {"all at 5,5"}
    assert {choice.part for choice in moves} >= {"North", "all at 5,5"}
    assert len(moves) == 3
    assert {choice.part for choice in ada.of("North")} == {"North"}


def test_archers_shoot_only_at_what_is_seen_and_in_range():
    game = given(side(u("3 Archer 5,5", army="Bows"), "Scout 6,5", "Scout 9,9"), side("Warrior 6,5", "Warrior 9,9"))
    assert [(choice.place, choice.target) for choice in choosing(game).of("Bows", "attack")] == [("6,5", "6,5")]


def test_squares_that_differ_only_by_their_comma_are_told_apart():
    ada = choosing(given(side(u("Scout 1,12", army="West"), u("Scout 11,2", army="East"))))
    assert {choice.piece for choice in ada.of("1,12")} == {"West"}


def test_the_opening_offers_one_hero():
    game = new_game("Ada", "Ben")
    assert len(heroes := choosing(game).likely(verb="hero")) == len(game.state.data.settings.heroes)
    assert choosing(game, heroes[1]).likely() == ["end"]
