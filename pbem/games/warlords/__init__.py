"""Warlords: a duel of cards and creatures for two to four. docs/games/warlords.md has the rules as played."""

from collections.abc import Sequence
from importlib import import_module
from pkgutil import iter_modules
from random import Random
from types import ModuleType

from pbem.engine import (
    Block,
    Condition,
    Consequences,
    Context,
    Correction,
    Desk,
    Fact,
    Grammar,
    Names,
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
from pbem.games.warlords import bot, cards, parsing, rules
from pbem.games.warlords.model import corrections, evolve, facts, orders, view
from pbem.games.warlords.model.figures import CardFigures, Data
from pbem.games.warlords.model.options import Options
from pbem.games.warlords.model.state import State
from pbem.games.warlords.model.view import View
from pbem.games.warlords.parsing.decklist import ready_decks
from pbem.games.warlords.reports import picture, story
from pbem.games.warlords.reports import position as report
from pbem.games.warlords.rules import correcting, life, naming, opening, private
from pbem.games.warlords.rules.cardbook import CARDS, Happening
from pbem.games.warlords.testing import random_play, staging


def _modules(package: ModuleType) -> list[ModuleType]:
    """Importing the cards' modules also enters them in the card book."""
    return [import_module(f"{package.__name__}.{module.name}") for module in iter_modules(package.__path__)]


class Warlords(Ruleset[State, View]):
    id = "warlords"
    name = "Warlords"
    summary = "Summon creatures and cast spells to bring down the enemy Warlords."
    version = 1
    seats = range(2, 5)
    types = Types(
        options=Options,
        data=Data,
        view=View,
        catalog_entry=CardFigures,
        position=staging.Position,
        orders=defined_in(Order, orders, but=[orders.Private]),
        conditions=defined_in(Condition, orders),
        corrections=defined_in(Correction, corrections),
        facts=defined_in(Fact, facts),
        steps=defined_in(Step, *_modules(rules), *_modules(cards), but=[Happening]),
    )

    def data(self, options: Options, seats: int, shelf: Shelf) -> Data:
        catalog = self.catalog()
        return Data(catalog, ready_decks(Names("card", {card.name: card.aliases for card in catalog})))

    def likely_turns(self, setup: Setup) -> int:
        return 10 * len(setup.names)

    def catalog(self) -> tuple[CardFigures, ...]:
        return tuple(CARDS[name].figures for name in sorted(CARDS))

    def grammar(self, setup: Setup) -> Grammar:
        return parsing.grammar(setup)

    def initial(self, setup: Setup) -> State:
        return evolve.initial(setup)

    def opening(self) -> Step:
        return opening.PlaceWarlords()

    def stage(self, position: staging.Position) -> Step:
        return staging.Stage(position)

    def evolve(self, state: State, fact: Fact) -> None:
        evolve.evolve(state, fact)

    def interrupt(self, state: State, seat: Seat, order: Order) -> Consequences:
        if isinstance(order, orders.Private):
            return private.set_privately(state, seat, order)
        return [life.Eliminate((seat,), resigned=True)]

    def correct(self, context: Context[State], correction: Correction) -> Consequences:
        return correcting.correct(context, correction)

    def reshuffle(self, context: Context[State]) -> Consequences:
        return correcting.reshuffle(context)

    def forget(self, state: State, seat: Seat) -> Consequences:
        return correcting.forget(state, seat)

    def shows_dice(self, fact: Fact) -> bool:
        return isinstance(fact, facts.DiceRolled | facts.CoinFlipped)

    def holds(self, state: State, seat: Seat, condition: Condition) -> bool:
        return naming.holds(state, seat, condition)

    def check_names(self, state: State, seat: Seat, order: Order, earlier: list[Order]) -> None:
        naming.check_names(state, seat, order, earlier)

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
