"""Warleader: tactical fantasy battles on hexes, for two. docs/games/warleader.md has the rules as played."""

from pbem.engine import (
    Condition,
    Consequences,
    Context,
    Correction,
    Ending,
    Fact,
    Order,
    Out,
    Ruleset,
    Seat,
    Setup,
    Shelf,
    Step,
    Types,
    defined_in,
    secret,
)
from pbem.games.warleader import bot, parsing
from pbem.games.warleader.bot import hard, reasons
from pbem.games.warleader.content import modules
from pbem.games.warleader.model import corrections, evolve, facts, orders, view
from pbem.games.warleader.model.data import Data
from pbem.games.warleader.model.figures import UnitFigures
from pbem.games.warleader.model.options import Options
from pbem.games.warleader.model.state import Standing, State
from pbem.games.warleader.model.view import View
from pbem.games.warleader.reports import brief, choices, picture, position, story
from pbem.games.warleader.rules import (
    combat,
    correcting,
    dry_run,
    magic,
    melee,
    morale,
    movement,
    naming,
    opening,
    repeating,
    retreat,
    standing,
    turn,
    viewing,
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
    open_dice = True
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
        steps=defined_in(Step, combat, magic, melee, morale, movement, opening, repeating, retreat, standing, turn),
    )

    inspect = staticmethod(modules.inspect)
    grammar = staticmethod(parsing.grammar)
    initial = staticmethod(evolve.initial)
    evolve = staticmethod(evolve.evolve)
    foresee = staticmethod(dry_run.faults)
    imagine = staticmethod(view.imagine)
    view = staticmethod(viewing.view)
    narrate = staticmethod(story.narrate)
    report = staticmethod(position.report)
    brief = staticmethod(brief.brief)
    picture = staticmethod(picture.picture)
    preview = staticmethod(choices.preview)
    choices = staticmethod(choices.choices)
    explain = staticmethod(reasons.explain)
    easy_bot = staticmethod(bot.easy_bot)
    plans = staticmethod(hard.plans)
    bot = staticmethod(bot.bot)
    spar = staticmethod(random_play.spar)
    features = staticmethod(random_play.features)
    feature_used = staticmethod(random_play.feature_used)
    random_orders = staticmethod(random_play.random_orders)
    random_correction = staticmethod(random_play.random_correction)
    scramble = staticmethod(random_play.scramble)

    def data(self, options: Options, seats: int, shelf: Shelf) -> Data:
        return modules.data(options, shelf)

    def likely_turns(self, setup: Setup[Options, Data]) -> int:
        return 2 + 2 * setup.data.scenario.turns

    def catalog(self) -> list[UnitFigures]:
        return modules.shipped().own("units")

    def opening(self) -> Step:
        return opening.Muster(1)

    def stage(self, position: staging.Position) -> Step:
        return staging.Stage(position)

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

    def turn(self, view: View) -> int:
        return view.turn.number
