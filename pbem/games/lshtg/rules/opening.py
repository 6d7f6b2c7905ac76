"""The map, the order of play, and the heroes."""

from pbem.engine import Consequences, Context, End, IllegalOrder, Question, Seat, Step, listed
from pbem.games.lshtg.content import map_files
from pbem.games.lshtg.content.map_generator import generate
from pbem.games.lshtg.model import facts, orders
from pbem.games.lshtg.model.board import Board
from pbem.games.lshtg.model.pieces import WALL_HP, City, Glimpse
from pbem.games.lshtg.model.state import State
from pbem.games.lshtg.rules import production, stacks
from pbem.games.lshtg.rules.draft import Draft
from pbem.games.lshtg.rules.turn import NextRound

HERO = "hero"
CAPITAL = "Home"


class DrawMap(Step, frozen=True):
    def run(self, context: Context[State]) -> Consequences:
        setup = context.state.setup
        board = setup.data.board
        if board is None:
            seed = setup.options.map_seed or context.roll(999_999_999)[0]
            context.explain(lambda: "" if setup.options.map_seed else "for the number from which the map is drawn")
            board = generate(len(setup.names), map_files.is_small(setup.options.map), seed)
        board = Board(board.rows, board.features, tuple(context.shuffled(board.capitals, "the capitals")))
        draft = Draft(context.state, context)
        draft.announce(facts.MapDrawn(board, tuple(context.shuffled(setup.seats, "the order of play"))))
        found_capitals(draft)
        for seat in setup.seats:
            settings = setup.data.settings
            draft.earn(seat, settings.dragon_coin if setup.options.dragons else settings.coin, "Starting coin")
        return [*draft.consequences(), ChooseHeroes(), NextRound()]


def capital(board: Board, seat: Seat) -> City:
    return City(board.capitals[seat], CAPITAL, seat, walls=(WALL_HP,), capital=True)


def found_capitals(draft: Draft) -> None:
    board, seats = draft.state.board, draft.state.setup.seats
    for seat in seats:
        draft.set_city(city := capital(board, seat))
        draft.record(facts.Unlocked(seat, draft.data.settings.unlocked), seat)
        for other in seats:
            if other != seat:
                draft.remember(other, city.square, Glimpse(city.square, 0, city=city))


class ChooseHeroes(Step, frozen=True):
    def run(self, context: Context[State]) -> Consequences:
        state = context.state
        settings, seats = state.data.settings, sorted(state.living)
        if state.setup.options.dragons:
            heroes = dict.fromkeys(seats, settings.dragon)
        else:
            default = str(orders.Hero(settings.heroes[0]))
            context.ask(*(Question(seat, HERO, "Choose your hero.", default) for seat in seats))
            heroes = {seat: self._choice(context, seat) for seat in seats}
        context.consult_hidden()
        draft = Draft(state, context)
        for seat, kind in heroes.items():
            hero = production.enlist(draft, seat, kind, state.board.capitals[seat], section="garrison")
            stacks.fall_in(draft, [hero])
        return draft.consequences()

    def _choice(self, context: Context[State], seat: Seat) -> str:
        heroes, chosen = context.state.data.settings.heroes, None
        while order := context.take(seat, HERO):
            if isinstance(order, End):
                continue
            if not isinstance(order, orders.Hero):
                raise IllegalOrder(
                    "hero.first", "Only your hero is chosen now. Other orders come with the first round."
                )
            if chosen:
                raise IllegalOrder("hero.twice", "You have one hero.")
            if order.kind not in heroes:
                raise IllegalOrder(
                    "hero.unknown", f"The heroes of this game are {listed(heroes)}.", orders.Hero(heroes[0])
                )
            chosen = order.kind
        return chosen or heroes[0]
