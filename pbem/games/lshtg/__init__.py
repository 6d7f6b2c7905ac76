"""Lets See How This Goes: cities and armies under fog of war. docs/games/lshtg.md has the rules as played."""

from collections.abc import Sequence

from msgspec.structs import replace

from pbem.engine import (
    Condition,
    Consequences,
    Correction,
    Fact,
    Order,
    Ruleset,
    Seat,
    Setup,
    Shelf,
    Step,
    Types,
    defined_in,
)
from pbem.games.lshtg import bot, parsing
from pbem.games.lshtg.content import map_files
from pbem.games.lshtg.model import corrections, evolve, facts, orders, view
from pbem.games.lshtg.model.figures import Data, UnitFigures, tables
from pbem.games.lshtg.model.options import Options
from pbem.games.lshtg.model.state import State, is_simultaneous, last_round
from pbem.games.lshtg.model.view import View
from pbem.games.lshtg.reports import brief, choices, picture, position, story
from pbem.games.lshtg.rules import commands, conquest, correcting, naming, opening, turn, viewing
from pbem.games.lshtg.rules.draft import Draft
from pbem.games.lshtg.testing import random_play, staging


class LetsSeeHowThisGoes(Ruleset[State, View]):
    id = "lshtg"
    name = "Lets See How This Goes"
    summary = "Found cities, raise armies and take the enemy capitals, under fog of war."
    version = 2
    seats = range(2, 7)
    types = Types(
        options=Options,
        data=Data,
        view=View,
        catalog_entry=UnitFigures,
        position=staging.Position,
        orders=defined_in(Order, orders, but=(orders.Command, orders.Standing)),
        conditions=defined_in(Condition, orders),
        corrections=defined_in(Correction, corrections),
        facts=defined_in(Fact, facts),
        steps=defined_in(Step, opening, turn),
    )

    inspect = staticmethod(map_files.inspect)
    grammar = staticmethod(parsing.grammar)
    initial = staticmethod(evolve.initial)
    evolve = staticmethod(evolve.evolve)
    correct = staticmethod(correcting.correct)
    forget = staticmethod(correcting.forget)
    shows_dice = staticmethod(story.shows_dice)
    holds = staticmethod(naming.holds)
    check_names = staticmethod(naming.check_names)
    imagine = staticmethod(view.imagine)
    view = staticmethod(viewing.view)
    narrate = staticmethod(story.narrate)
    report = staticmethod(position.report)
    brief = staticmethod(brief.brief)
    picture = staticmethod(picture.picture)
    preview = staticmethod(choices.preview)
    choices = staticmethod(choices.choices)
    explain = staticmethod(bot.explain)
    easy_bot = staticmethod(bot.easy_bot)
    plans = staticmethod(bot.plans)
    bot = staticmethod(bot.bot)
    spar = staticmethod(random_play.spar)
    feature_used = staticmethod(random_play.feature_used)
    random_orders = staticmethod(random_play.random_orders)
    random_correction = staticmethod(random_play.random_correction)
    scramble = staticmethod(random_play.scramble)

    def data(self, options: Options, seats: int, shelf: Shelf) -> Data:
        return replace(tables(options.rules), board=map_files.named(options.map, seats, shelf))

    def likely_turns(self, setup: Setup) -> int:
        seats, board = len(setup.names), setup.data.board
        quick = max(board.width, board.height) < 18 if board else map_files.is_small(setup.options.map)
        rounds = min(last_round(setup), 20 + 5 * seats if quick else 30 + 8 * seats)
        return 1 + rounds * (1 if is_simultaneous(setup) else seats)

    def catalog(self) -> tuple[UnitFigures, ...]:
        return tables().units

    def opening(self) -> Step:
        return opening.DrawMap()

    def stage(self, position: staging.Position) -> Step:
        return staging.Stage(position)

    def interrupt(self, state: State, seat: Seat, order: Order) -> Consequences:
        draft = Draft(state)
        if isinstance(order, orders.Standing):
            commands.carry_out(draft, seat, order)
        else:
            conquest.eliminate(draft, seat, resigned=True)
        return draft.consequences()

    def turn(self, view: View) -> int:
        return view.round

    def features(self) -> Sequence[str]:
        return [figures.name for figures in self.catalog()]
