"""Before the first turn: decks, secret blockades, and who goes first (Parts Three, Four and Fourteen)."""

from pbem.engine import (
    Consequence,
    Consequences,
    Context,
    Count,
    End,
    IllegalOrder,
    Question,
    Seat,
    Step,
    listed,
    secret,
)
from pbem.games.warlords.model import board, facts, orders
from pbem.games.warlords.model.board import Square
from pbem.games.warlords.model.figures import WARLORD, ReadyDeck
from pbem.games.warlords.model.state import Card, Part, Piece, State, warlord_id
from pbem.games.warlords.rules.decks import deck_faults
from pbem.games.warlords.rules.rolls import Roll
from pbem.games.warlords.rules.routes import connected
from pbem.games.warlords.rules.schedule import OpenSlot
from pbem.games.warlords.rules.zones import restacking

SET_UP = "setup"


def default_deck(state: State, seat: Seat) -> ReadyDeck:
    return state.data.decks[seat % len(state.data.decks)]


def warlord(state: State, seat: Seat) -> Piece:
    colour = state.players[seat].colour
    life, part = state.data.warlord_life, Part(WARLORD, "1d8", "1d8")
    return Piece(warlord_id(colour), WARLORD, (part,), (), seat, seat, board.CASTLES[colour], life, life, mind=seat)


class PlaceWarlords(Step, frozen=True):
    def run(self, context: Context[State]) -> Consequences:
        return [*(facts.PieceEntered(warlord(context.state, seat)) for seat in context.state.living), Prepare()]


class Prepare(Step, frozen=True):
    def run(self, context: Context[State]) -> Consequences:
        seats = context.state.living
        context.ask(
            *(Question(seat, SET_UP, "The game begins with your deck and blockades.", "ready") for seat in seats)
        )
        return [*map(TakeChoices, seats), Reveal(), *map(ShuffleDeck, seats), RollForFirst(tuple(seats))]


class TakeChoices(Step, frozen=True):
    seat: Seat

    def run(self, context: Context[State]) -> Consequences:
        state, seat = context.state, self.seat
        deck: facts.DeckChosen | None = None
        blockades: list[Square] = []
        while (order := context.take(seat, SET_UP)) and not isinstance(order, End):
            if isinstance(order, orders.Blockade):
                blockades = board.in_board_order({*blockades, *order.squares})
                check_blockades(state, seat, blockades)
            elif not isinstance(order, orders.ChooseDeck | orders.BuildDeck):
                raise IllegalOrder("order.too_early", "Play has not begun: first come decks and blockades.")
            elif deck:
                raise IllegalOrder("deck.twice", "You have already named a deck. A list of your own is one order.")
            elif isinstance(order, orders.ChooseDeck):
                cards = next(ready.cards for ready in state.data.decks if ready.name == order.name)
                deck = facts.DeckChosen(seat, order.name, cards)
            else:
                if faults := deck_faults(state.setup, order.cards):
                    raise IllegalOrder("deck.illegal", " ".join(faults))
                deck = facts.DeckChosen(seat, None, order.cards)
        context.drop(seat, SET_UP, "Play had not begun.")
        deck = deck or facts.DeckChosen(seat, default_deck(state, seat).name, default_deck(state, seat).cards)
        return [secret(deck, seat), secret(facts.BlockadesPlanned(seat, tuple(blockades)), seat)]


def check_blockades(state: State, seat: Seat, squares: list[Square]) -> None:
    colour = state.players[seat].colour
    quadrant = [square for square in board.PLACES if board.quadrant_of(square) == colour]
    if outside := [square for square in squares if square not in quadrant]:
        reason = f"Your quadrant runs from {quadrant[0]} to {quadrant[-1]}, which leaves out {listed(outside)}."
        raise IllegalOrder("blockade.outside", reason)
    if kept := [square for square in squares if square in board.summoning_squares(colour)]:
        raise IllegalOrder("blockade.castle", f"Your castle and summoning squares stay open: {listed(kept)}.")
    if board.CASTLES[colour] not in connected(state.board - set(squares)):
        reason = f"Your castle needs a way to the centre, and that would cut off {board.CASTLES[colour]}."
        raise IllegalOrder("blockade.cut_off", reason)


class Reveal(Step, frozen=True):
    def run(self, context: Context[State]) -> Consequences:
        context.consult_hidden()
        state = context.state
        return [facts.BlockadesPlaced(seat, state.players[seat].choices.blockades) for seat in state.living]


class ShuffleDeck(Step, frozen=True):
    seat: Seat

    def run(self, context: Context[State]) -> Consequences:
        player = context.state.players[self.seat]
        cards = [Card(copies.card, self.seat) for copies in player.choices.cards for _ in range(copies.count)]
        return restacking(context, player.decks[0], cards)


class RollForFirst(Step, frozen=True):
    """Each rolls a d6 in turn; those tied for highest roll again. `rolls` holds the results noted so far."""

    seats: tuple[Seat, ...]
    rolls: tuple[Count, ...] = ()
    rolled: bool = False

    def run(self, context: Context[State]) -> Consequences:
        rolls = (*self.rolls, context.state.roll.total) if self.rolled else self.rolls
        steps: list[Consequence]
        if len(rolls) < len(self.seats):
            steps = [Roll(self.seats[len(rolls)], "first turn", "1d6"), RollForFirst(self.seats, rolls, True)]
        else:
            best = tuple(seat for seat, roll in zip(self.seats, rolls, strict=True) if roll == max(rolls))
            steps = [OpenSlot(best[0]) if len(best) == 1 else RollForFirst(best)]
        return steps
