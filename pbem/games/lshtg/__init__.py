"""Lets See How This Goes: cities and armies under fog of war. docs/games/lshtg.md has the rules as played."""

from collections.abc import Sequence
from random import Random

from msgspec.structs import replace

from pbem.engine import (
    Block,
    Condition,
    Consequences,
    Context,
    Correction,
    Desk,
    Fact,
    Grammar,
    Order,
    Picture,
    Ruleset,
    Seat,
    Section,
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
from pbem.games.lshtg.reports import picture, story
from pbem.games.lshtg.reports import position as report
from pbem.games.lshtg.rules import commands, conquest, correcting, naming, opening, turn
from pbem.games.lshtg.rules.draft import Draft
from pbem.games.lshtg.testing import random_play, staging


class LetsSeeHowThisGoes(Ruleset[State, View]):
    id = "lshtg"
    name = "Lets See How This Goes"
    summary = "Found cities, raise armies and take the enemy capitals, under fog of war."
    version = 1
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

    def data(self, options: Options, seats: int, shelf: Shelf) -> Data:
        return replace(tables(options.rules), board=map_files.named(options.map, seats, shelf))

    def inspect(self, shelf: Shelf) -> tuple[Sequence[str], Sequence[str]]:
        return map_files.inspect(shelf)

    def likely_turns(self, setup: Setup) -> int:
        seats, board = len(setup.names), setup.data.board
        quick = max(board.width, board.height) < 18 if board else map_files.is_small(setup.options.map)
        rounds = min(last_round(setup), 20 + 5 * seats if quick else 30 + 8 * seats)
        return 1 + rounds * (1 if is_simultaneous(setup) else seats)

    def catalog(self) -> tuple[UnitFigures, ...]:
        return tables().units

    def grammar(self, setup: Setup) -> Grammar:
        return parsing.grammar(setup)

    def initial(self, setup: Setup) -> State:
        return evolve.initial(setup)

    def opening(self) -> Step:
        return opening.DrawMap()

    def stage(self, position: staging.Position) -> Step:
        return staging.Stage(position)

    def evolve(self, state: State, fact: Fact) -> None:
        evolve.evolve(state, fact)

    def interrupt(self, state: State, seat: Seat, order: Order) -> Consequences:
        draft = Draft(state)
        if isinstance(order, orders.Standing):
            commands.carry_out(draft, seat, order)
        else:
            conquest.eliminate(draft, seat, resigned=True)
        return draft.consequences()

    def correct(self, context: Context[State], correction: Correction) -> Consequences:
        return correcting.correct(context, correction)

    def forget(self, state: State, seat: Seat) -> Consequences:
        return correcting.forget(state, seat)

    def shows_dice(self, fact: Fact) -> bool:
        return story.shows_dice(fact)

    def holds(self, state: State, seat: Seat, condition: Condition) -> bool:
        return naming.holds(state, seat, condition)

    def check_names(self, state: State, seat: Seat, order: Order, earlier: list[Order]) -> None:
        naming.check_names(state, seat, order, earlier)

    def view(self, state: State, seat: Seat | None) -> View:
        return view.view(state, seat)

    def imagine(self, setup: Setup, seen: View) -> State:
        return view.imagine(setup, seen)

    def turn(self, seen: View) -> int:
        return seen.round

    def narrate(self, setup: Setup, seat: Seat | None, facts: Sequence[Fact]) -> Sequence[Block]:
        return story.narrate(setup, seat, facts)

    def report(self, desk: Desk[View]) -> Sequence[Section]:
        return report.report(desk)

    def picture(self, desk: Desk[View], facts: Sequence[Fact]) -> Picture | None:
        return picture.picture(desk, facts)

    def bot(self, desk: Desk[View]) -> Sequence[Order]:
        return bot.bot(desk)

    def spar(self, desk: Desk[View], random: Random) -> Sequence[Order]:
        return random_play.spar(desk, random)

    def features(self) -> Sequence[str]:
        return [figures.name for figures in self.catalog()]

    def feature_used(self, fact: Fact) -> Sequence[str]:
        return random_play.feature_used(fact)

    def random_orders(self, desk: Desk[View], random: Random) -> Sequence[Order]:
        return random_play.random_orders(desk, random)

    def random_correction(self, state: State, random: Random) -> Correction:
        return random_play.random_correction(state, random)

    def scramble(self, state: State, seat: Seat, random: Random) -> None:
        random_play.scramble(state, seat, random)
