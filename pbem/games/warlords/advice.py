"""What a seat can do now, shown by examples that the rules have just accepted."""

from collections.abc import Iterable, Iterator

from pbem.engine import Block, Desk, Example, Order, Paragraph, Seat, counted, listed
from pbem.games.warlords import orders
from pbem.games.warlords.board import CENTRE, PLACES, SEATING, quadrant_of, summoning_squares
from pbem.games.warlords.figures import WARLORD
from pbem.games.warlords.orders import Named
from pbem.games.warlords.rules.cardbook import CARDS, traits
from pbem.games.warlords.rules.casting import largest_x
from pbem.games.warlords.rules.opening import SET_UP, default_deck
from pbem.games.warlords.rules.responses import RESPONSE
from pbem.games.warlords.state import Piece, State
from pbem.games.warlords.view import View

_SAMPLE_WALLS = {"Red": "c11-e11", "Blue": "i11-k11", "Green": "i3-k3", "Yellow": "c3-e3"}


def advise(desk: Desk[View], state: State) -> list[Block]:
    if not desk.question or desk.seat is None:
        return []
    if desk.question.kind == SET_UP:
        return _setting_up(state, desk.seat)
    if desk.question.kind == RESPONSE:
        return _answering(desk, state, desk.seat)
    return _taking_a_turn(desk, state, desk.seat)


def name_for(piece: Piece, seat: Seat) -> Named:
    """The shortest name that is sure to mean this piece."""
    return Named(WARLORD, side="my") if piece.is_warlord and piece.controller == seat else Named.of(piece)


def spell_orders(state: State, seat: Seat) -> Iterator[orders.Cast]:
    """Each spell in hand, on each piece of the side it is meant for. Not all of them are legal."""
    for name in dict.fromkeys(card.name for card in state.mind_of(seat).hand):
        definition = CARDS[name]
        if definition.target == "card being cast":
            yield orders.Cast(name)
        elif definition.target:
            for piece in reversed(state.pieces.values()):
                if (piece.controller == seat) == definition.friendly:
                    x = min(largest_x(state, seat, name, piece), piece.life) if definition.x_price else None
                    if x != 0:
                        yield orders.Cast(name, name_for(piece, seat), x)


def summons(state: State, seat: Seat) -> list[orders.Summon]:
    """Each creature in hand, dearest first."""
    cards = [state.figures(name) for name in dict.fromkeys(card.name for card in state.mind_of(seat).hand)]
    return [orders.Summon(card.name) for card in sorted(cards, key=lambda c: -c.cost) if card.type == "creature"]


def _setting_up(state: State, seat: Seat) -> list[Block]:
    colour, usual = SEATING[len(state.players)][seat], default_deck(state, seat)
    corners = [square for square in PLACES if quadrant_of(square) == colour]
    limits = " Decks of your own have limits on copies." if state.setup.options.rules == "balanced" else ""
    return [
        Paragraph(
            f"You are {colour}. Bring the enemy Warlord from {state.data.warlord_life} life to 0 to win. "
            "Each turn you gain mind points and a card, and spend the points on creatures and spells. "
            "One word will do for now:"
        ),
        Example("ready", f"you get the {usual.name} deck, {usual.plan}, and no blockades"),
        Paragraph(f"Or choose for yourself, an order a line.{limits}"),
        *(Example(f"deck {deck.name}", deck.plan) for deck in state.data.decks if deck != usual),
        Example(
            f"block {_SAMPLE_WALLS[colour]}",
            f"walls anywhere in your quadrant, {corners[0]} to {corners[-1]}, except on "
            f"{listed(summoning_squares(colour))}; nobody sees them until all have chosen",
        ),
    ]


def _answering(desk: Desk[View], state: State, seat: Seat) -> list[Block]:
    answers = _first_legal(desk, spell_orders(state, seat), "a fast spell takes effect first")
    note = "" if answers else " You have no fast spell you can pay for, but you are asked so that nobody can tell."
    return [
        Paragraph(f"Answer with a fast spell, or do nothing.{note}"),
        *answers,
        Example("pass", "the card takes effect"),
        Example("ask never; pass", "and stop being asked"),
    ]


def _taking_a_turn(desk: Desk[View], state: State, seat: Seat) -> list[Block]:
    mine = sorted(state.controlled_by(seat), key=lambda piece: piece.is_warlord)
    enemies = [piece for piece in state.pieces.values() if piece.controller != seat]
    goal, centre = Named.of(state.warlord_of(state.clockwise_after(seat)[0])), Named(square=CENTRE)
    attacks = (orders.Attack(Named.of(enemy), name_for(piece, seat)) for piece in mine for enemy in enemies)
    marches = (orders.Move(Named.of(piece), goal, True) for piece in mine if not piece.is_warlord)
    arrival = "it can walk at once, but this turn it only attacks inside your quadrant"
    income = "it earns more mind points away from home: 1d6 on neutral ground, 1d8 on g7, against 1d4"
    blocks: list[Block] = [
        Paragraph("Reply with as many orders as you like, one a line. Each piece can walk and attack once."),
        *_first_legal(desk, summons(state, seat), arrival),
        *_first_legal(desk, spell_orders(state, seat)),
        *_first_legal(
            desk,
            attacks if any(not traits(state, p).held_by for p in mine) else (),
            "it walks into range first, if need be",
        ),
        *_first_legal(desk, marches, 'or "to" a square; the route is found for you'),
        *_first_legal(desk, [orders.Move(Named(WARLORD, side="my"), centre, True)], income),
    ]
    hand = state.mind_of(seat).hand
    if (extra := len(hand) - state.data.hand_limit) > 0:
        note = f"you hold {counted(extra, 'card')} too many; unless you choose, the cheapest goes"
        blocks.append(Example(str(orders.Discard(hand[0].name)), note))
    if state.players[seat].choices.ask == "default" and any(state.figures(card.name).fast for card in hand):
        blocks.append(Example("ask always", "to be offered a fast spell against any card, not only those aimed at you"))
    return [*blocks, Example("end", "write this last, or the turn stays open and you see the results first")]


def _first_legal(desk: Desk[View], candidates: Iterable[Order], note: str = "") -> list[Block]:
    return next(([Example(str(order), note)] for order in candidates if desk.allows(order)), [])
