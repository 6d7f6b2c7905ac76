"""All that a seat may do next, for each kind of question."""

from collections.abc import Iterable, Iterator
from contextlib import suppress

from pbem.engine import Choice, ChoiceGroup, Desk, IllegalOrder, Preview, Seat
from pbem.games.warlords.content.catalog import codes
from pbem.games.warlords.model import orders
from pbem.games.warlords.model.board import PLACES, in_board_order, quadrant_of
from pbem.games.warlords.model.orders import Named
from pbem.games.warlords.model.state import Piece, State
from pbem.games.warlords.model.view import View
from pbem.games.warlords.reports.card_choices import PlayChoices
from pbem.games.warlords.reports.text_map import piece_marks
from pbem.games.warlords.rules import combat, plays, routes
from pbem.games.warlords.rules.choosing import CHOICE, Pick, on_offer
from pbem.games.warlords.rules.naming import name_of, name_of_mark
from pbem.games.warlords.rules.opening import SET_UP, check_blockades
from pbem.games.warlords.rules.queries import deed_objection
from pbem.games.warlords.rules.responses import RESPONSE
from pbem.games.warlords.rules.turn import excess


def choices(desk: Desk[View], preview: Preview) -> Iterable[Choice | ChoiceGroup]:
    assert desk.question and desk.seat is not None
    kind, seat = desk.question.kind, desk.seat
    if kind == SET_UP:
        return _setting_up(desk.imagine(), seat, preview)
    if kind == CHOICE:
        return [] if preview.orders else _answers(desk, preview.state, seat)
    if kind == RESPONSE:
        return _responses(desk, seat, preview)
    state: State = preview.state
    # A preview that has stopped at a secret is still in the middle of a spell.
    state.stack = []
    return _groups(desk, state, seat, in_turn=True) if (state.turn.seat, state.turn.phase) == (seat, "main") else []


def usual_choices(desk: Desk[View]) -> Iterator[Choice]:
    for each in choices(desk, desk.preview(())):
        yield from each.usual if isinstance(each, ChoiceGroup) else [each]


def _setting_up(state: State, seat: Seat, preview: Preview) -> Iterator[Choice]:
    if not any(isinstance(order, orders.ChooseDeck | orders.BuildDeck) for order in preview.orders):
        yield from (Choice(orders.ChooseDeck(deck.name)) for deck in state.data.decks)
    walls = [square for order in preview.orders if isinstance(order, orders.Blockade) for square in order.squares]
    for square in PLACES:
        if quadrant_of(square) == state.players[seat].colour and square not in walls:
            with suppress(IllegalOrder):
                check_blockades(state, seat, [*walls, square])
                yield Choice(orders.Blockade((square,)), place=square)


def _answers(desk: Desk[View], state: State, seat: Seat) -> list[ChoiceGroup]:
    """Each card judges its own answer, so these are tried."""
    if search := next((step for step in desk.pending.steps[-2:] if isinstance(step, Pick)), None):
        there = on_offer(state, seat, search.zone, search.creatures)
        return [ChoiceGroup((), (Choice(orders.Choose((Named(name),))) for name in there))]
    asked = [
        *(Choice(orders.Choose((name_of(piece),)), target=piece.id) for piece in state.visible),
        *(Choice(orders.Choose((Named(effect.name, effect.id),))) for effect in state.effects),
        *(Choice(orders.Choose((name_of_mark(state, mark),))) for action in state.stack for mark in action.marks),
        Choice(orders.Choose((orders.NOBODY,))),
    ]
    once = {choice.order: choice for choice in reversed(asked)}
    return [ChoiceGroup((), (c for c in reversed(once.values()) if desk.allows(c.order)), partial=True)]


def _responses(desk: Desk[View], seat: Seat, preview: Preview) -> Iterable[ChoiceGroup]:
    """All of a reply's answers go on the stack before any resolves, so a second is tried and not read off a preview."""

    def tried(found: Iterable[Choice]) -> Iterable[Choice]:
        return (choice for choice in found if desk.allows(*preview.orders, choice.order))

    groups = _groups(desk, desk.imagine(), seat, in_turn=False)
    return [ChoiceGroup(g.names, tried(g.usual), partial=True) for g in groups] if preview.orders else groups


def _groups(desk: Desk[View], state: State, seat: Seat, *, in_turn: bool) -> Iterator[ChoiceGroup]:
    letters, held = codes(state.data.cards), dict[str, list[ChoiceGroup]]()
    for offer in plays.offers(state, seat):
        group = PlayChoices(offer, desk.view.serial).group()
        held.setdefault(group.names[0], []).append(group)
    signs = piece_marks(state)
    for piece in sorted(state.controlled_by(seat), key=lambda piece: piece.is_warlord):
        mark = "" if piece.is_warlord else letters[piece.name] + piece.id.rpartition(" ")[2]
        names = [*filter(None, (piece.id, piece.name, mark, signs.get(piece.id), state.lair(piece)))]
        usual, further = (_deeds(state, piece), _rare_deeds(state, piece)) if in_turn else ((), ())
        yield ChoiceGroup(names, usual, further)
        yield from (ChoiceGroup(names, g.usual, g.further, g.partial) for g in held.pop(piece.id, ()))
    for mind in state.minds_of(seat):
        hand = sorted(state.minds[mind].hand, key=lambda card: -state.figures(card.name).cost)
        for name in dict.fromkeys(card.name for card in hand):
            yield from held.pop(name, ())
            yield ChoiceGroup([name], [Choice(orders.Discard(name), card=name)] * (in_turn and excess(state, mind) > 0))
    yield from (group for groups in held.values() for group in groups)


def _deeds(state: State, piece: Piece) -> Iterator[Choice]:
    yield from _attacks(state, piece, friends=False)
    if deed_objection(state, piece, "Move"):
        return
    named, halts = name_of(piece), routes.halting(state, piece)
    for square in in_board_order(routes.free_squares(state, piece) & routes.within_reach(state, piece).keys()):
        if square != piece.square:
            yield Choice(orders.Move(named, Named(square=square)), piece.id, square, unlikely=square in halts)


def _rare_deeds(state: State, piece: Piece) -> Iterator[Choice]:
    yield from _attacks(state, piece, friends=True)
    if deed_objection(state, piece, "Move") or len(reach := routes.within_reach(state, piece)) < 2:
        return
    for other in state.visible:
        if other.id != piece.id and routes.approach(state, piece, other.square, reach) != piece.square:
            order = orders.Move(name_of(piece), name_of(other), toward=True)
            yield Choice(order, piece.id, target=other.id, unlikely=other.controller == piece.controller)


def _attacks(state: State, piece: Piece, *, friends: bool) -> Iterator[Choice]:
    others = (other for other in state.visible if (other.controller == piece.controller) == friends)
    for other in combat.attackable(state, piece, others):
        yield Choice(orders.Attack(name_of(other), name_of(piece)), piece.id, target=other.id, unlikely=friends)
