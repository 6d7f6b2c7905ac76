"""The position as a letter gives it: a line for each piece, and an explanation only of what is new to the reader."""

from collections.abc import Sequence

from msgspec.structs import replace

from pbem.engine import Block, Brief, Desk, Example, Fact, Items, Paragraph, Row, Seat, Section, Table, examples
from pbem.games.warlords.model.state import Piece, State
from pbem.games.warlords.model.view import View
from pbem.games.warlords.reports import brief_story, position, text_map
from pbem.games.warlords.reports.reference import WARLORD_DICE
from pbem.games.warlords.reports.suggestions import ADVICE
from pbem.games.warlords.rules.choosing import CHOICE

_MOST_EXAMPLES = 2


def brief(desk: Desk[View], earlier: Desk[View], happened: Sequence[Fact], report: Sequence[Section]) -> Brief | None:
    state: State = desk.imagine()
    before: State = earlier.imagine()
    if (seat := desk.seat) not in state.living or seat is None or not state.turn.number:
        return None
    is_first = not before.turn.number or not before.players[seat].turns
    sections = {section.title: section for section in report}
    table = [
        Section("", text_map.draw(state, None if is_first else before)),
        *(_side(state, other, seat) for other in sorted(state.living, key=lambda other: other != seat)),
        sections[position.EFFECTS],
    ]
    known = position.glossary(before, seat)
    notes = [line for line in position.glossary(state, seat) if line not in known] + [WARLORD_DICE] * is_first
    *others, hand = (_hand(state, before, mind) for mind in state.minds_of(seat))
    own = [*others, replace(hand, blocks=[*hand.blocks, *map(Paragraph, notes)]), _standing_orders(state, before, seat)]
    if desk.question and desk.question.pace == "response":
        parts = [*own, sections[ADVICE], *table]
    elif desk.question and desk.question.kind == CHOICE:
        parts = [*table, *own, sections[ADVICE]]
    else:
        parts = [*table, *own, sections[ADVICE] if is_first else _advice(sections[ADVICE])]
    story = brief_story.narrate(desk.setup, seat, happened)
    return Brief(brief_story.summary(state, seat, happened), story, [sections[position.UNDER_WAY], *parts])


def _advice(advice: Section) -> Section:
    """A warning to discard is kept with its note. The other notes have been read before."""
    orders = [example for example in examples([advice]) if example.order != "end"]
    warnings = [example for example in orders if example.order.startswith("discard ")]
    ideas = [Example(example.order) for example in orders if example not in warnings][:_MOST_EXAMPLES]
    return Section("", [*ideas, *warnings])


def _side(state: State, seat: Seat, reader: Seat) -> Section:
    player, pieces, marks = state.players[seat], state.controlled_by(seat), text_map.piece_marks(state)
    acting = seat == reader == state.turn.seat and not state.stack
    rows = [
        _row(state, piece, marks, brief=any(p.parts == piece.parts for p in pieces[:place]), reach=acting)
        for place, piece in enumerate(pieces)
    ]
    blocks: list[Block] = [Table(position.COLUMNS, rows)]
    if remarks := [*position.boons(state, seat), *position.absentees(state, seat)]:
        blocks.append(Paragraph(" ".join(remarks)))
    texts = (state.figures(card.name).text for mind in state.minds_of(reader) for card in state.minds[mind].hand)
    blocks += position.discarded(state, seat) if any("discard" in text for text in texts) else []
    name = "You" if seat == reader else state.setup.names[seat]
    return Section(f"{name} ({player.colour}): {position.purse(state, seat).replace(' in hand', '')}", blocks)


def _row(state: State, piece: Piece, marks: dict[str, str], *, brief: bool, reach: bool) -> Row:
    """In text a piece's targets go by their marks, as on the map above."""
    bare, enemies = (
        position.piece_row(state, piece, marks, brief=brief),
        position.in_reach(state, piece) if reach else [],
    )
    name, square, life, strength, _ = bare.cells
    pace = position.pace(state, piece)[0].removesuffix(" left")
    targets = [marks[enemy] for enemy in enemies]
    name += f" [{marks[piece.id]}]" if piece.id in marks else ""
    words = [f"{name} {square}: life {life}, str {strength}, {pace}.".replace(" + ", "+"), bare.note]
    words = [*words, f"Reaches {' '.join(targets)}." * bool(targets)]
    return replace(position.with_reach(bare, enemies), line=" ".join(filter(None, words)))


def _hand(state: State, before: State, mind: int) -> Section:
    """How a card is ordered is shown when it is drawn."""
    seat = state.minds[mind].seat
    held = {card.name for other in before.minds_of(seat) for card in before.minds[other].hand}
    return position.hand(state, mind, familiar=held)


def _standing_orders(state: State, before: State, seat: Seat) -> Section:
    lines = position.standing_orders(state, seat)
    if lines != position.standing_orders(before, seat):
        return Section(position.STANDING_ORDERS, [Items(lines or ["None are left."])])
    return Section("", [])
