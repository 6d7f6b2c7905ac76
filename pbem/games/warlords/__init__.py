"""Warlords: a duel of cards and creatures for two to four. docs/games/warlords.md has the rules as played."""

from importlib import import_module
from pkgutil import iter_modules
from types import ModuleType

from pbem.engine import (
    Condition,
    Consequences,
    Correction,
    Fact,
    Names,
    Order,
    Ruleset,
    Seat,
    Setup,
    Shelf,
    Step,
    Types,
    defined_in,
)
from pbem.games.warlords import bot, cards, parsing, rules
from pbem.games.warlords.bot import hard, reasons
from pbem.games.warlords.model import corrections, evolve, facts, orders, view
from pbem.games.warlords.model.figures import CardFigures, Data
from pbem.games.warlords.model.options import Options
from pbem.games.warlords.model.state import State
from pbem.games.warlords.model.view import View
from pbem.games.warlords.parsing.decklist import ready_decks
from pbem.games.warlords.reports import brief, choices, picture, position, story
from pbem.games.warlords.rules import correcting, life, naming, opening, private, viewing
from pbem.games.warlords.rules.definitions import CARDS, Replaceable
from pbem.games.warlords.rules.undoing import Undoable
from pbem.games.warlords.testing import random_play, staging


def _modules(package: ModuleType) -> list[ModuleType]:
    """Importing the cards' modules also enters them in `CARDS`."""
    return [import_module(f"{package.__name__}.{module.name}") for module in iter_modules(package.__path__)]


class Warlords(Ruleset[State, View]):
    id = "warlords"
    name = "Warlords"
    summary = "Summon creatures and cast spells to bring down the enemy Warlords."
    version = 2
    seats = range(2, 5)
    open_dice = True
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
        steps=defined_in(Step, *_modules(rules), *_modules(cards), but=[Replaceable, Undoable]),
    )

    grammar = staticmethod(parsing.grammar)
    initial = staticmethod(evolve.initial)
    evolve = staticmethod(evolve.evolve)
    correct = staticmethod(correcting.correct)
    reshuffle = staticmethod(correcting.reshuffle)
    forget = staticmethod(correcting.forget)
    holds = staticmethod(naming.holds)
    check_names = staticmethod(naming.check_names)
    imagine = staticmethod(view.imagine)
    view = staticmethod(viewing.view)
    narrate = staticmethod(story.narrate)
    report = staticmethod(position.report)
    brief = staticmethod(brief.brief)
    picture = staticmethod(picture.picture)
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
        catalog = self.catalog()
        decks = ready_decks(Names("card", {card.name: card.aliases for card in catalog}))
        return Data(catalog, decks, limits_copies=options.copy_limit, limits_life=options.rules == "balanced")

    def likely_turns(self, setup: Setup) -> int:
        return 10 * len(setup.names)

    def catalog(self) -> tuple[CardFigures, ...]:
        return tuple(CARDS[name].figures for name in sorted(CARDS))

    def opening(self) -> Step:
        return opening.PlaceWarlords()

    def stage(self, position: staging.Position) -> Step:
        return staging.Stage(position)

    def interrupt(self, state: State, seat: Seat, order: Order) -> Consequences:
        if isinstance(order, orders.Private):
            return private.set_privately(state, seat, order)
        return [life.Eliminate((seat,), resigned=True)]

    def shows_dice(self, fact: Fact) -> bool:
        return isinstance(fact, facts.DiceRolled | facts.CoinFlipped)

    def turn(self, view: View) -> int:
        return view.turn.number
