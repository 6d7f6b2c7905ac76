"""What a seat can do now, shown by examples that the rules have just accepted."""

import re
from collections import defaultdict
from collections.abc import Iterable

from pbem.engine import Block, Choice, Desk, Example, Order, Paragraph, Seat, counted, listed
from pbem.games.warlords.model import orders
from pbem.games.warlords.model.board import CASTLES, CENTRE, PLACES, SEATING, quadrant_of, summoning_squares
from pbem.games.warlords.model.figures import WARLORD
from pbem.games.warlords.model.orders import Named
from pbem.games.warlords.model.state import State
from pbem.games.warlords.model.view import View
from pbem.games.warlords.reports.choices import usual_choices
from pbem.games.warlords.rules import plays
from pbem.games.warlords.rules.choosing import CHOICE
from pbem.games.warlords.rules.decks import limits_copies
from pbem.games.warlords.rules.naming import name_of
from pbem.games.warlords.rules.opening import SET_UP, default_deck
from pbem.games.warlords.rules.responses import RESPONSE
from pbem.games.warlords.rules.turn import excess

ADVICE = "What you can do"
_SAMPLE_WALLS = {"Red": "c11-e11", "Blue": "i11-k11", "Green": "i3-k3", "Yellow": "c3-e3"}
_PACES = {
    "express": "The game never waits for an answer: only standing orders act in another's turn.",
    "default": "The game waits for your answer to the first spell aimed at you in a turn, and to a deadly attack.",
    "full": "The game waits for your answer to every enemy card, ability, attack and move.",
}


def is_learning(state: State, seat: Seat) -> bool:
    """The whole report spells the rules out for a player's first two turns."""
    return state.players[seat].turns <= 2


def advise(desk: Desk[View], state: State) -> list[Block]:
    if not desk.question or desk.seat is None:
        return []
    advice = {SET_UP: _setting_up, RESPONSE: _answering, CHOICE: _choosing}.get(desk.question.kind, _taking_a_turn)
    return advice(desk, state, desk.seat)


def _setting_up(desk: Desk[View], state: State, seat: Seat) -> list[Block]:
    colour, usual = SEATING[len(state.players)][seat], default_deck(state, seat)
    corners = [square for square in PLACES if quadrant_of(square) == colour]
    limits = ", with at most 4 of a common card, 3 of an uncommon and 2 of a rare" if limits_copies(state.setup) else ""
    return [
        Paragraph(
            f"You are {colour}. Bring the enemy Warlord from {state.data.warlord_life} life to 0 to win. "
            "Each turn you gain mind points and a card, and spend the points on creatures and spells. "
            "One word will do for now:"
        ),
        Example("ready", f"you get the {usual.name} deck, {usual.plan}, and no blockades"),
        Paragraph("Or make your own choices, all in the one reply."),
        *(Example(f"deck {deck.name}", deck.plan) for deck in state.data.decks if deck != usual),
        Example(
            f"block {_SAMPLE_WALLS[colour]}",
            f"walls anywhere in your quadrant, {corners[0]} to {corners[-1]}, except on "
            f"{listed(summoning_squares(colour))}; nobody sees them until all have chosen",
        ),
        Paragraph(
            f"For a deck of your own, list at least {state.data.smallest_deck} cards with a count and a name on "
            f"each line{limits}. {_PACES[state.pace]}"
        ),
        Example(f"card {usual.name}", 'see what is in a deck or what a card does; "card list" names them all'),
    ]


def _answering(desk: Desk[View], state: State, seat: Seat) -> list[Block]:
    acting, apt = state.stack[-1].piece if state.stack else None, dict[object, Order]()
    for choice in _likely(desk):
        if not _stops_a_piece(state, choice.order) or choice.target == acting:
            apt.setdefault(choice.card or str(choice.order).split(" on ")[0], choice.order)
    answers = desk.examples(apt.values(), most=4)
    note = "" if answers else " You seem to have nothing that would help, but are asked so that nobody can tell."
    return [
        Paragraph(f"A fast spell or an ability would take effect first.{note}"),
        *answers,
        Example("pass", "do nothing"),
        Example("ask never; pass", "and stop being asked"),
    ]


def _likely(desk: Desk[View]) -> list[Choice]:
    """The rules allow a shield on an enemy and a curse on a friend, but a letter should suggest neither."""
    return [choice for choice in usual_choices(desk) if not choice.unlikely]


def _stops_a_piece(state: State, order: Order) -> bool:
    """Whether the card is meant for an enemy piece in the middle of its deed, as Sleep is."""
    usage = state.figures(order.card).usage[:1] if isinstance(order, orders.Cast) and len(order.targets) == 1 else ()
    return any(re.fullmatch("if enemy .+ on it", form) for form in usage)


def _choosing(desk: Desk[View], state: State, seat: Seat) -> list[Block]:
    return [*desk.examples(choice.order for choice in _likely(desk)), Example("pass", "leave it to the card")]


def _taking_a_turn(desk: Desk[View], state: State, seat: Seat) -> list[Block]:
    kinds = defaultdict[type[Order], list[Order]](list)
    for choice in (choice for choice in _likely(desk) if not _stops_a_piece(state, choice.order)):
        kinds[type(choice.order)].append(choice.order)
    creatures = [name_of(piece) for piece in state.controlled_by(seat) if not piece.is_warlord]
    goal, lord = name_of(state.warlord_of(state.clockwise_after(seat)[0])), Named(WARLORD, side="my")
    waiting = {each.order.card for each in state.players[seat].choices.standing if isinstance(each.order, orders.Cast)}
    standing = (
        each
        for each in plays.standing_orders(desk)
        if not (
            isinstance(each, orders.Standing) and isinstance(each.order, orders.Cast) and each.order.card in waiting
        )
    )
    arrival = "it can walk at once, but this turn it only attacks inside your quadrant"
    if state.warlord_of(seat).square == CASTLES[state.players[seat].colour]:
        arrival += "; it arrives beside your Warlord, so move one of them before a second walls the Warlord in"
    income = "it earns more mind points away from home: 1d6 on neutral ground, 1d8 on g7, against 1d4"
    ideas: list[tuple[Iterable[Order], str]] = [
        (kinds[orders.Summon], arrival),
        (kinds[orders.Cast], ""),
        (kinds[orders.Activate], ""),
        (kinds[orders.Attack], "it walks into range first, if need be"),
        ((orders.Move(piece, goal, True) for piece in creatures), 'or "to" a square; the route is found for you'),
    ]
    learning, blocks = is_learning(state, seat), list[Block]()
    if learning:
        blocks.append(
            Paragraph("Reply with all your orders, one a line. Each piece can walk, not diagonally, and attack once.")
        )
        ideas.append(([orders.Move(lord, Named(square=CENTRE), True)], income))
    for candidates, note in ideas:
        blocks += desk.examples(candidates, note if learning else "")
    blocks += desk.examples(standing, "a secret standing order, which acts by itself when the time comes")
    if len(creatures) > 1 and not any(each.cue == orders.EVERY_TURN for each in state.players[seat].choices.standing):
        onslaught = orders.Standing(orders.EVERY_TURN, orders.Attack(goal, orders.EVERYONE), repeat=True)
        blocks += desk.examples([onslaught], "creatures with no other order then close in and strike by themselves")
    if extra := excess(state, state.players[seat].mind):
        note = f"you hold {counted(extra, 'card')} too many; unless you choose, the cheapest goes"
        blocks.append(Example(str(orders.Discard(state.mind_of(seat).hand[0].name)), note))
    return [*blocks, Example("end", "write this last, or the turn stays open")]
