"""Warleader: tactical fantasy battles on hexes, for two. docs/games/warleader.md has the rules as played."""

from collections.abc import Mapping, Sequence
from random import Random

from pbem.engine import (
    Block,
    Condition,
    Consequences,
    Context,
    Correction,
    Desk,
    Ending,
    Fact,
    Grammar,
    IllegalOrder,
    Order,
    Out,
    Picture,
    Ruleset,
    Seat,
    Section,
    Setup,
    Shelf,
    Step,
    Types,
    defined_in,
    secret,
)
from pbem.games.warleader import bot, parsing
from pbem.games.warleader.content import modules
from pbem.games.warleader.model import corrections, evolve, facts, orders, view
from pbem.games.warleader.model.data import Data
from pbem.games.warleader.model.figures import UnitFigures
from pbem.games.warleader.model.options import Options
from pbem.games.warleader.model.state import Standing, State
from pbem.games.warleader.model.view import View
from pbem.games.warleader.reports import picture, story
from pbem.games.warleader.reports import position as report
from pbem.games.warleader.rules import (
    combat,
    correcting,
    foresight,
    magic,
    melee,
    morale,
    movement,
    naming,
    opening,
    retreat,
    standing,
    turn,
)
from pbem.games.warleader.testing import random_play, staging


class Warleader(Ruleset[State, View]):
    id = "warleader"
    name = "Warleader"
    summary = (
        "Lead a fantasy army through a tactical battle on hexes: shoot, charge, and hold the line. "
        "Its scenarios are drovers-ford, toll-hill and cold-kilns."
    )
    version = 1
    seats = range(2, 3)
    types = Types(
        options=Options,
        data=Data,
        view=View,
        catalog_entry=UnitFigures,
        position=staging.Position,
        orders=defined_in(Order, orders, but=[orders.Private]),
        conditions=defined_in(Condition, orders),
        corrections=defined_in(Correction, corrections),
        facts=defined_in(Fact, facts),
        steps=defined_in(Step, combat, magic, melee, morale, movement, opening, retreat, standing, turn),
    )

    def data(self, options: Options, seats: int, shelf: Shelf) -> Data:
        return modules.data(options, shelf)

    def inspect(self, shelf: Shelf) -> tuple[Sequence[str], Sequence[str]]:
        return modules.inspect(shelf)

    def likely_turns(self, setup: Setup[Options, Data]) -> int:
        return 2 + 2 * setup.data.scenario.turns

    def catalog(self) -> list[UnitFigures]:
        return modules.shipped().own("units")

    def grammar(self, setup: Setup) -> Grammar:
        return parsing.grammar(setup)

    def initial(self, setup: Setup) -> State:
        return evolve.initial(setup)

    def opening(self) -> Step:
        return opening.Muster(1)

    def stage(self, position: staging.Position) -> Step:
        return staging.Stage(position)

    def evolve(self, state: State, fact: Fact) -> None:
        evolve.evolve(state, fact)

    def interrupt(self, state: State, seat: Seat, order: Order) -> Consequences:
        if isinstance(order, orders.Private):
            return standing.set_privately(state, seat, order)
        return [Out(seat), Ending((1 - seat,), f"The {state.data.sides[seat]} gave up the field.")]

    def correct(self, context: Context[State], correction: Correction) -> Consequences:
        return correcting.correct(context.state, correction)

    def forget(self, state: State, seat: Seat) -> Consequences:
        return [secret(facts.StandingOrdersSet(seat, Standing()), seat)]

    def shows_dice(self, fact: Fact) -> bool:
        return isinstance(fact, facts.AttackMade | facts.Checked | facts.InvocationRolled)

    def holds(self, state: State, seat: Seat, condition: Condition) -> bool:
        return naming.holds(state, condition)

    def foresee(self, state: State, seat: Seat, sent: Sequence[Order]) -> Mapping[int, IllegalOrder]:
        return foresight.faults(state, seat, sent)

    def view(self, state: State, seat: Seat | None) -> View:
        return view.view(state, seat)

    def imagine(self, setup: Setup, seen: View) -> State:
        return view.imagine(setup, seen)

    def turn(self, seen: View) -> int:
        return seen.turn.number

    def narrate(self, setup: Setup, seat: Seat | None, facts: Sequence[Fact]) -> Sequence[Block]:
        return story.narrate(setup, seat, facts)

    def report(self, desk: Desk[View]) -> Sequence[Section]:
        return report.report(desk)

    def picture(self, desk: Desk[View], facts: Sequence[Fact]) -> Picture:
        return picture.picture(desk, facts)

    def bot(self, desk: Desk[View]) -> Sequence[Order]:
        return bot.bot(desk)

    def spar(self, desk: Desk[View], random: Random) -> Sequence[Order]:
        return random_play.spar(desk, random)

    def features(self) -> Sequence[str]:
        return random_play.features()

    def feature_used(self, fact: Fact) -> Sequence[str]:
        return random_play.feature_used(fact)

    def random_orders(self, desk: Desk[View], random: Random) -> Sequence[Order]:
        return random_play.random_orders(desk, random)

    def random_correction(self, state: State, random: Random) -> Correction:
        return random_play.random_correction(state, random)

    def scramble(self, state: State, seat: Seat, random: Random) -> None:
        random_play.scramble(state, seat, random)
