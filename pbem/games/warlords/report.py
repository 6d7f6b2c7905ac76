"""The position as one seat sees it: board, pieces, hand, and orders that would work now."""

from collections import Counter

from pbem.engine import Block, Desk, Items, Paragraph, Seat, Section, counted, listed
from pbem.games.warlords.advice import advise
from pbem.games.warlords.drawing import draw, token
from pbem.games.warlords.figures import KEYWORD_TEXTS, CardFigures
from pbem.games.warlords.rules.cardbook import CARDS, traits
from pbem.games.warlords.rules.casting import price
from pbem.games.warlords.rules.responses import describe
from pbem.games.warlords.state import Piece, State
from pbem.games.warlords.view import View

WARLORD_DICE = (
    "A Warlord rolls a second die. For strength it adds 1 to 4, or slays a creature (Kill), or wins it over "
    "(Control). For speed it adds 2 or 3, or a second d8, or a jump to any square (Warp). For mind points it adds "
    "1 or 2, or doubles (X2), or takes 2 off each card that turn (Discount)."
)


def report(desk: Desk[View]) -> list[Section]:
    state: State = desk.imagine()
    seat = desk.seat
    advice = Section("What you can do", advise(desk, state))
    board = Section("The board", draw(state))
    if state.turn.number == 0:
        sides = [
            f"{name} plays {player.colour}." for name, player in zip(state.setup.names, state.players, strict=True)
        ]
        return [advice, Section(board.title, [*board.blocks, Items(sides)])]
    waiting = [f"{describe(state, casting, seat)}. {state.figures(casting.card.name).text}" for casting in state.stack]
    sections = [Section("Being cast", [Items(waiting)] if waiting else [])]
    sides_first_mine = sorted(state.living, key=lambda other: other != seat)
    table = [board, *(_side(state, other, seat) for other in sides_first_mine)]
    hand = [_hand(state, seat)] if seat in state.living and seat is not None else []
    # An answer is about the hand, so the board can wait.
    sections += [*hand, advice, *table] if state.stack else [*table, *hand, advice]
    return [*sections, Section("Abilities", _glossary(state, seat) if desk.question or seat is None else [])]


def _side(state: State, seat: Seat, reader: Seat | None) -> Section:
    player, mind = state.players[seat], state.mind_of(seat)
    purse = (
        f"{counted(mind.points, 'mind point')}, {counted(len(mind.hand), 'card')} in hand, "
        f"{len(state.decks[player.deck])} in the deck."
    )
    if state.turn.discount and state.turn.seat == seat:
        purse += f" Discount: cards cost {state.turn.discount} less this turn."
    blocks: list[Block] = [Paragraph(purse), Items([_piece(state, piece) for piece in state.controlled_by(seat)])]
    if player.discard:
        blocks.append(Paragraph(f"Discarded: {listed(_tally([card.name for card in player.discard]).values())}."))
    return Section(f"{'You' if seat == reader else state.setup.names[seat]} ({player.colour})", blocks)


def _piece(state: State, piece: Piece) -> str:
    now = traits(state, piece)
    strength = now.strength + (f"+{now.strength_bonus}" if now.strength_bonus else "")
    parts = [f"life {piece.life}", f"strength {strength}" + (" + die" if piece.is_warlord else "")]
    if piece.controller != state.turn.seat:
        parts.append(f"speed {now.speed}" + (" + die" if piece.is_warlord else ""))
    elif now.held_by:
        parts.append("held this turn")
    else:
        parts.append("may Warp to any free square" if piece.warp else f"{counted(piece.moves_left, 'step')} left")
        parts += ["has attacked"] if piece.attacks >= now.attacks else []
    parts += now.keywords
    for effect in state.effects:
        if effect.bearer == piece.id:
            parts.append(f"bears {effect.name}" if effect.card else f"in the grip of {effect.name}")
    text = "" if piece.is_warlord else state.figures(piece.name).text
    name = piece.name if piece.is_warlord else piece.id
    return f"{name} on {piece.square} [{token(state, piece)}]: {', '.join(parts)}. {text}".strip()


def _tally(names: list[str]) -> dict[str, str]:
    return {name: f"{name} (x{count})" if count > 1 else name for name, count in Counter(names).items()}


def card_text(card: CardFigures) -> str:
    if card.type == "spell":
        return f"{'Fast' if card.fast else 'Slow'} spell. {card.text}"
    figures = [f"Life {card.life}", f"strength {card.strength}", f"speed {card.speed}", *card.keywords]
    return f"{', '.join(figures)}. {card.text}".strip()


def _hand(state: State, seat: Seat) -> Section:
    mind = state.mind_of(seat)
    lines = [
        f"{label}, cost {price(state, seat, name)}{'+X' if CARDS[name].x_price else ''}: "
        f"{card_text(state.figures(name))}"
        for name, label in _tally(sorted((c.name for c in mind.hand), key=lambda n: state.figures(n).cost)).items()
    ]
    empty = "Empty." if state.players[seat].turns else "Your first cards come with your first turn."
    return Section(f"Your hand ({counted(mind.points, 'mind point')})", [Items(lines) if lines else Paragraph(empty)])


def _glossary(state: State, seat: Seat | None) -> list[Block]:
    hand = [] if seat is None else state.mind_of(seat).hand
    seen = {keyword for card in hand for keyword in state.figures(card.name).keywords}
    seen |= {keyword for piece in state.pieces.values() for keyword in traits(state, piece).keywords}
    lines = [f"{keyword}: {text}." for keyword, text in KEYWORD_TEXTS.items() if keyword in seen]
    return [Items([*lines, WARLORD_DICE])]
