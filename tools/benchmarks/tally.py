"""Tally, the trivial ruleset of the benchmarks: two seats take turns to add one, for ever."""

from msgspec import Struct
from pbem_treasure import Treasure

from pbem.engine import Count, Fact, Grammar, Order, Question, Shape, Step, Types, Verb
from pbem.history.formats import Format, installed


class Nothing(Shape, frozen=True):
    pass


class State(Struct):
    total: Count = 0


class View(Shape, frozen=True):
    total: Count


class Add(Order, frozen=True):
    def __str__(self):
        return "add"


class Added(Fact, frozen=True):
    total: Count


class Turn(Step, frozen=True):
    def run(self, context):
        seat = context.state.total % 2
        context.ask(Question(seat, "add", "Add one."))
        context.take(seat, "add")
        return [Added(context.state.total + 1), Turn()]


class Tally(Treasure):
    id = name = "tally"
    types = Types(
        options=Nothing,
        data=Nothing,
        view=View,
        catalog_entry=Nothing,
        position=Nothing,
        orders=[Add],
        facts=[Added],
        steps=[Turn],
        corrections=Treasure.types.corrections,
    )

    def data(self, options, seats, shelf):
        return Nothing()

    def grammar(self, setup):
        return Grammar([Verb(("add",), "add", "Add one.", lambda words: None if words else Add())], lambda text: False)

    def initial(self, setup):
        return State()

    def opening(self):
        return Turn()

    def evolve(self, state, fact):
        state.total = fact.total

    def view(self, state, seat):
        return View(state.total)

    def imagine(self, setup, view):
        return State(view.total)

    def turn(self, view):
        return view.total

    def report(self, desk):
        return []

    def bot(self, desk):
        return [Add()]


def install():
    installed().setdefault("tally", Format(Tally()))
