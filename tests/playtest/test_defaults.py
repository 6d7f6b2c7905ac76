"""A game with only the mandatory hooks can be played, and no default lets a game pass unchecked."""

import runpy
from dataclasses import replace

import pytest
from msgspec import Struct

from pbem.engine import (
    Correction,
    Ending,
    Fact,
    Grammar,
    Items,
    Order,
    Question,
    Ruleset,
    Shape,
    Step,
    Types,
    Verb,
    secret,
)
from pbem.history.formats import Format, installed
from pbem.playtest import check_conformance
from pbem.playtest.scenario import BadScenario, Scenario
from tests.support.paths import FIXTURES
from tests.support.system import to


class State(Struct):
    stones: int = 0


class View(Shape, frozen=True):
    stones_left: int


class Take(Order, frozen=True):
    count: int

    def __str__(self):
        return f"take {self.count}"


class Left(Fact, frozen=True):
    stones: int


class Heap(Step, frozen=True):
    def run(self, context):
        return [Left(12 + context.roll(6)[0]), Turn(0)]


class Turn(Step, frozen=True):
    seat: int

    def run(self, context):
        context.ask(Question(self.seat, "take", f"How many of the {context.state.stones}?", default="take 1"))
        orders = list(iter(lambda: context.take(self.seat, "take"), None))
        left = context.state.stones - next((order.count for order in orders if isinstance(order, Take)), 1)
        return [Left(left), Turn(1 - self.seat) if left > 0 else Ending((self.seat,), "They took the last stone.")]


class Nim(Ruleset):
    id = name = summary = "nim"
    version, seats = 1, range(2, 4)
    types = Types(view=View, orders=[Take], facts=[Left], steps=[Heap, Turn])

    def initial(self, setup):
        return State()

    def opening(self):
        return Heap()

    def evolve(self, state, fact):
        state.stones = fact.stones

    def view(self, state, seat):
        return View(state.stones)

    def imagine(self, setup, view):
        return State(view.stones_left)

    def grammar(self, setup):
        return Grammar([Verb(("take",), "take 1|2", "Take stones.", {"1": Take(1), "2": Take(2)}.get)])

    def narrate(self, setup, seat, facts):
        return [Items([f"{fact.stones} are left." for fact in facts])] if facts else []


class RandomNim(Nim):
    def random_orders(self, desk, random):
        return [Take(random.randint(1, 2))]


@pytest.fixture
def install(monkeypatch):
    def install(ruleset):
        monkeypatch.setitem(installed(), ruleset.id, format := Format(ruleset()))
        return format

    return install


def test_seven_hooks_are_mandatory():
    assert Ruleset.__abstractmethods__ == {name for name in vars(Nim) if callable(vars(Nim)[name])}
    assert len(Ruleset.__abstractmethods__) == 7


def test_types_without_a_view_or_steps_say_so():
    with pytest.raises(TypeError, match="lacks the game's view and steps"):
        Types(facts=[Left])


@pytest.mark.parametrize("ruleset", [Nim, RandomNim])
def test_the_mandatory_hooks_are_enough_to_play_the_bot_by_mail(install, system, ruleset):
    install(ruleset)
    system.create("nim", "Ada", "Bot")
    [letter] = system.letters()
    assert f"stones left: {system.game.play.state.stones}" in letter.words
    while system.asked:
        [letter] = system.answer(letter, letter.examples[0])
    assert "They took the last stone." in letter.words
    assert system.audit().game.status == "finished"


@pytest.mark.parametrize(("names", "winners"), [(("Ada", "Ben"), (1,)), (("Ada", "Ben", "Cy"), (1, 2))])
def test_a_resignation_ends_the_game_in_favour_of_the_others(install, system, names, winners):
    install(Nim)
    system.create("nim", *names)
    system.send(0, "resign confirm")
    assert system.game.play.pending.ending == Ending(winners, "Ada resigned.")


def test_a_ruling_is_refused_with_the_reason(install, system):
    install(Nim)
    system.create("nim")
    letters = system.answer(to("Ada", system.letters()), "ruling set stones to 3")
    assert "This game takes no corrections" in to("Ada", letters).words


def test_a_scenario_starts_from_the_beginning_or_says_why_not(install):
    assert Scenario(install(Nim), ["Ada", "Ben"], {}, None).desk(0).view == View(13)
    with pytest.raises(BadScenario, match="leave the position out"):
        Scenario(install(Nim), ["Ada", "Ben"], {}, {})


def test_a_game_without_secrets_conforms_without_scramble(install):
    install(RandomNim)
    assert check_conformance("nim", 2, 1).moves >= 20


def test_a_game_without_random_orders_does_not_conform(install):
    install(Nim)
    with pytest.raises(AssertionError, match=r"write random_orders\(desk, random\)"):
        check_conformance("nim", 2, 1)


@pytest.mark.parametrize(("blind", "reader"), [(None, "the public"), (1, "seat 1")])
def test_a_view_that_hides_something_needs_scramble(install, blind, reader):
    class Hidden(RandomNim):
        def view(self, state, seat):
            return View(9 if seat == blind else state.stones)

    install(Hidden)
    with pytest.raises(AssertionError, match=rf"view of {reader} hides state.stones, .* write scramble\(state, seat"):
        check_conformance("nim", 2, 1)


def test_a_secret_fact_needs_scramble(install, monkeypatch):
    install(RandomNim)
    monkeypatch.setattr(Heap, "run", lambda self, context: [secret(Left(0), 0), Left(12), Turn(0)])
    with pytest.raises(AssertionError, match=r"the fact Left\(stones=0\) is secret, .* write scramble\(state, seat"):
        check_conformance("nim", 2, 1)


def test_corrections_need_random_correction(install):
    class Refill(Correction, frozen=True):
        pass

    class Corrected(RandomNim):
        types = replace(Nim.types, corrections=[Refill])

    install(Corrected)
    with pytest.raises(AssertionError, match=r"write random_correction\(state, random\)"):
        check_conformance("nim", 2, 1)


@pytest.mark.parametrize("file", sorted(FIXTURES.glob("*/pbem_treasure.py")), ids=lambda file: file.parent.name)
def test_a_ruleset_written_to_a_released_manual_still_conforms_and_plays(install, system, file):
    install(runpy.run_path(file)["Treasure"])
    assert check_conformance("treasure", 3, 1).scrambles > 0
    system.create("treasure", "Ada", "Bot")
    assert "You dug at b2" in system.answer(system.letters()[0], "dig b2")[0].words
