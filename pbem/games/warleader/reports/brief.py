"""The position as a letter gives it: a line for each unit, and an explanation only of what is new to the reader."""

from collections.abc import Sequence

from msgspec.structs import replace

from pbem.engine import (
    Block,
    Brief,
    Desk,
    Example,
    Fact,
    Paragraph,
    Row,
    Seat,
    Section,
    Story,
    Table,
    counted,
    listed,
    listing,
)
from pbem.games.warleader.model.state import State, Unit
from pbem.games.warleader.model.view import View
from pbem.games.warleader.reports import brief_story, position, reference, summary, text_map
from pbem.games.warleader.reports.suggestions import ADVICE, ONE_A_LINE
from pbem.games.warleader.rules import magic, victory
from pbem.games.warleader.rules.queries import is_engaged
from pbem.games.warleader.rules.turn import TURN

_MOST_EXAMPLES = 2


def brief(desk: Desk[View], earlier: Desk[View], happened: Sequence[Fact], report: Sequence[Section]) -> Brief | None:
    state: State = desk.imagine()
    before: State = earlier.imagine()
    if (seat := desk.seat) is None or not state.turn.number:
        return None
    sections = {section.title: section for section in report}
    is_taught = desk.question and (desk.question.kind != TURN or state.turn.number == 1)
    advice = sections[ADVICE] if is_taught else _advice(sections[ADVICE])
    known, standing = position.states(before), sections[position.STANDING_ORDERS]
    notes = [Paragraph(line) for line in position.states(state) if line not in known]
    enemy = _army(state, 1 - seat, seat)
    parts = [
        advice,
        Section("", [*text_map.draw(state, seat, footer=False), *_objectives(state, seat)]),
        _army(state, seat, seat),
        replace(enemy, blocks=[*enemy.blocks, *notes]),
        sections[position.FIXTURES],
        *[standing] * (state.standing[seat] != before.standing[seat]),
        listing(position.REPERTOIRE, _repertoire(state, seat) if desk.question else []),
    ]
    news = " ".join(summary.by_side(Story(desk.setup, seat), state.data, happened)) or summary.QUIET.capitalize()
    points = f"you have {counted(victory.points(state, seat), 'point')} to {victory.points(state, 1 - seat)}."
    return Brief(f"{points} {news}", brief_story.narrate(desk.setup, seat, happened), parts)


def _advice(advice: Section) -> Section:
    """What each unit can do, and the first examples. Their notes came with the first turn."""
    ideas = [Example(block.order) for block in advice.blocks if isinstance(block, Example)]
    stated = [block for block in advice.blocks if not isinstance(block, Example) and block != Paragraph(ONE_A_LINE)]
    return Section(ADVICE, [*stated, *ideas[:_MOST_EXAMPLES]])


def _army(state: State, side: Seat, reader: Seat) -> Section:
    rows = [_row(state, unit) for unit in state.army(side)]
    blocks: list[Block] = [Table(position.COLUMNS, rows) if rows else Paragraph("No unit is left.")]
    whose, (lost, started) = (
        "Your" if side == reader else f"{state.setup.names[side]}'s",
        victory.groups_lost(state, side),
    )
    losses = f": {lost} of {started} GCs gone or Fleeing, {(started + 1) // 2} is collapse" * bool(started)
    return Section(f"{whose} army{losses}", blocks)


def _objectives(state: State, reader: Seat) -> list[Block]:
    """The last turn is when it matters how points are counted."""
    holders = {reader: "yours", 1 - reader: f"{state.setup.names[1 - reader]}'s", None: "free"}
    held = {name: [hex for hex, holder in state.objectives.items() if holder == seat] for seat, name in holders.items()}
    words = "; ".join(f"{name} {', '.join(hexes)}" for name, hexes in held.items() if hexes)
    is_last = state.turn.number == state.data.scenario.turns
    return [*[Paragraph(f"Objectives: {words}.")] * bool(words), *[Paragraph(position.how_to_win(state))] * is_last]


def _row(state: State, unit: Unit) -> Row:
    """A unit's grade, class and printed figures never change, and the table in HTML still has them."""
    row, figures, ground = position.unit_row(state, unit), state.figures(unit), state.board.ground(unit.hex)
    name, hex, facing, factors, morale = row.cells
    words = [f"{factors}, Morale {morale}", *position.conditions(unit)]
    words += ["engaged"] * is_engaged(state, unit)
    words += [f"{figures.role.title()} {figures.rating or ''}".strip()] if figures.role else []
    words += [special.replace(" at range", ", range") for special in reference.specials(figures, [])]
    words += [counted(unit.spell_points, "spell point")] * bool(magic.starting_points(state, unit.id))
    place = f"{hex} {facing}" + f", {ground}" * (ground not in ("clear", "road"))
    return replace(row, line=f"{name} {place}: {', '.join(words)}")


def _repertoire(state: State, seat: Seat) -> list[str]:
    """What each spell does was told before the battle."""
    lines = []
    for unit in state.army(seat):
        if spells := state.data.repertoire(state.figures(unit)):
            names = listed(reference.spell_heading(spell) for spell in spells)
            lines.append(" ".join([*position.chances(state, unit), f"It has {names}."]))
    return lines
