"""The conformance suite names the cause of the mistakes that a game's author is likely to make."""

import sys
from types import ModuleType

import pytest

from pbem.engine import Question, Resign
from pbem.history.formats import Format, installed
from pbem.history.referee import RulesCrashed
from pbem.history.schemas import SchemaViolation
from pbem.playtest import check_conformance
from tests.manual.pages import blocks

[TURN] = [block.text for block in blocks("python") if block.page.name == "hooks.md" and "class Turn(" in block.text]
# A race round the manual's turn of several orders. Each seat has a secret goal.
RACE = f"""
{TURN}
from msgspec import Struct
from pbem.engine import *

START = [0, 0]

class State(Struct):
    at: list[int]
    goals: list[int]
    seen: set[int]
    turn: int = 0

class View(Shape, frozen=True):
    at: list[int]
    goals: tuple[int, ...]
    seen: tuple[int, ...]
    turn: int

class Hop(Order, frozen=True):
    def __str__(self): return "hop"

class Hopped(Fact, frozen=True):
    seat: int

class Began(Fact, frozen=True):
    turn: int

class NextTurn(Step, frozen=True):
    def run(self, context):
        return [Began(context.state.turn + 1), Turn(context.state.turn % 2)]

class Finish(Step, frozen=True):
    def run(self, context):
        context.consult_hidden()
        home = tuple(seat for seat in (0, 1) if context.state.at[seat] >= context.state.goals[seat])
        return [Ending(home, "Home.")] if home else []

def carry_out(context, seat, order):
    if context.state.at[seat] >= context.state.turn // 2:
        raise IllegalOrder("hop.tired", "You are tired.")
    return [Hopped(seat), Finish()]

class Race(Ruleset):
    id = name = summary = "race"
    version, seats = 1, range(2, 3)
    types = Types(view=View, orders=[Hop], facts=[Began, Hopped], steps=[Turn, NextTurn, Finish])

    def initial(self, setup): return State(list(START), [7, 8], set())
    def opening(self): return NextTurn()
    def imagine(self, setup, view): return State(list(view.at), list(view.goals), set(view.seen), view.turn)
    def grammar(self, setup): return Grammar([Verb(("hop",), "hop", "Hop.", lambda words: Hop())])
    def narrate(self, setup, seat, facts): return []
    def random_orders(self, desk, random): return [Hop()] * random.randint(1, 2) + [End()] * random.randrange(3)
    def scramble(self, state, seat, random): state.goals[1 - seat] = random.randint(9, 12)

    def view(self, state, seat):
        goals = tuple(goal * (owner == seat) for owner, goal in enumerate(state.goals))
        return View(list(state.at), goals, tuple(sorted(state.seen)), state.turn)

    def evolve(self, state, fact):
        if isinstance(fact, Began):
            state.turn = fact.turn
        else:
            state.at[fact.seat] += 1
            state.seen ^= {{state.at[fact.seat]}}
"""
ASK = 'Question(self.seat, "turn", f"Turn {context.state.turn} is yours."'
TAKE = 'order = context.take(self.seat, "turn")'


@pytest.fixture
def conform(monkeypatch):
    def conform(old="", new=""):
        assert not old or RACE.count(old) == 1
        monkeypatch.setitem(sys.modules, "race", module := ModuleType("race"))
        exec(RACE.replace(old, new), vars(module))
        monkeypatch.setitem(installed(), "race", Format(module.Race()))
        return check_conformance("race", 2, 1)

    return conform


def test_the_manuals_turn_of_several_orders_conforms_with_a_set_in_the_state(conform):
    assert conform().refusals > 0


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("State(list(view.at)", "State(view.at", r"imagine returns share state\.at,"),
        ("State(list(START)", "State(START", r"initial returns share state\.at,"),
        ("[7, 8], set())", "[7, 8, ([],)], set())", r"a move works on share state\.goals\[2\]\[0\],"),
        (ASK, f'{ASK}, "skip"', r'default of the question "Turn 1 is yours\." is "skip", which is no order'),
        (ASK, f'{ASK}, "hop"', r'is "hop", which is refused: You are tired\.'),
        (TAKE, f"context.ask({ASK})); {TAKE}", r'asked "Turn \d+ is yours\." again while its order "(hop|end)" waits'),
        ("context.consult_hidden()", "pass", r'ends the game \("Home\."\) .* call context\.consult_hidden'),
        (
            "    def opening",
            "    def choices(self, desk, preview): return [Choice(Hop())]\n    def bot(self, desk): return [End()]\n"
            "    def opening",
            r'the choices offer "hop".*, which is refused: You are tired\.',
        ),
        (
            "    def opening",
            "    def report(self, desk): return [Section('Try', [Example('hop')])]\n    def opening",
            r'the report suggests "hop", which is refused: You are tired\.',
        ),
        (
            "    def opening",
            "    def bot(self, desk): return [Hop()]\n    def opening",
            r"the bot's orders are refused: hop: You are tired\.",
        ),
    ],
)
def test_a_mistake_is_named(conform, old, new, words):
    with pytest.raises(AssertionError, match=words):
        conform(old, new)


@pytest.mark.parametrize(
    ("old", "new", "name"),
    [("[Hop],", "[],", "Hop"), ("Began, Hopped]", "Began]", "Hopped"), ("=[Turn, ", "=[", "Turn")],
)
def test_a_class_that_types_lacks_is_named(conform, old, new, name):
    with pytest.raises((SchemaViolation, RulesCrashed)) as raised:
        conform(old, new)
    assert str(raised.value.__cause__ or raised.value) == f"{name} is not listed in the Types of race"


def test_a_default_that_is_not_text_is_refused_at_once():
    with pytest.raises(TypeError, match=r"as a player would type it, not Resign\("):
        Question(0, "turn", "Your turn.", default=Resign())
