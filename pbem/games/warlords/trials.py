"""What the conformance suite needs: orders at random, and the secrets of the game to scramble."""

from random import Random

from pbem.engine import Desk, End, If, Order, Seat
from pbem.games.warlords import orders
from pbem.games.warlords.advice import spell_orders, summons
from pbem.games.warlords.board import PLACES, quadrant_of
from pbem.games.warlords.figures import Copies
from pbem.games.warlords.orders import Named
from pbem.games.warlords.rules.opening import SET_UP
from pbem.games.warlords.state import Ask, Card, Choices, State
from pbem.games.warlords.view import View

_ASKS: tuple[Ask, ...] = ("default", "always", "never")


def random_orders(desk: Desk[View], random: Random) -> list[Order]:
    assert desk.question and desk.seat is not None
    state: State = desk.imagine()
    seat, cards = desk.seat, state.data.cards
    if desk.question.kind == SET_UP:
        home = [square for square in PLACES if quadrant_of(square) == state.players[seat].colour]
        own = orders.BuildDeck(tuple(Copies(card.name, 5 if card.type == "spell" else 1) for card in cards))
        deck = random.choice([own, own, orders.ChooseDeck(random.choice(state.data.decks).name)])
        return [deck, *(orders.Blockade((square,)) for square in random.sample(home, 8))]
    everyone = [Named.of(piece) for piece in state.pieces.values()]
    enemies = [Named.of(piece) for piece in state.pieces.values() if piece.controller != seat]
    chosen: list[Order] = [*summons(state, seat), *spell_orders(state, seat), orders.SetAsk(random.choice(_ASKS))]
    for piece in map(Named.of, state.controlled_by(seat)):
        square = Named(square=random.choice(list(PLACES)))
        chosen += [orders.Attack(target, piece) for target in (*random.choices(enemies, k=2), random.choice(everyone))]
        chosen += [orders.Move(piece, random.choice(enemies), True), orders.Move(piece, square, random.random() < 0.5)]
    condition = random.choice(
        [orders.IsAlive(everyone[-1]), orders.LifeIs(everyone[-1], "<=", 4), orders.MindPointsAre(">", 3)]
    )
    chosen += [orders.Discard(random.choice(cards).name), If(condition, orders.Attack(enemies[0]), End())]
    chosen = random.sample(chosen, min(len(chosen), random.randint(2, 12)))
    return [*chosen, End()] if random.random() < 0.85 else chosen


def scramble(state: State, seat: Seat, random: Random) -> None:
    def anything(cards: list[Card]) -> list[Card]:
        return [Card(random.choice(state.data.cards).name, card.owner) for card in cards]

    state.decks = [anything(deck) for deck in state.decks]
    for other in state.living:
        if other != seat:
            state.mind_of(other).hand = anything(state.mind_of(other).hand)
            state.players[other].choices = Choices(
                deck=random.choice(state.data.decks).name,
                cards=random.choice(state.data.decks).cards,
                blockades=state.players[other].choices.blockades if state.turn.number else ("c11",),
                ask=random.choice(_ASKS),
                asked=state.players[other].choices.asked,
                waits=random.randrange(3),
            )
