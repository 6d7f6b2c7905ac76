"""The position as one seat sees it: what it can do, the map, both armies, the score and its secrets."""

from pbem.engine import Block, Desk, Items, Paragraph, Row, Seat, Section, Table, counted, listed, listing
from pbem.games.warleader.model.orders import StandingFire
from pbem.games.warleader.model.state import State, Unit
from pbem.games.warleader.model.view import View
from pbem.games.warleader.reports import glossary, reference, text_map
from pbem.games.warleader.reports.suggestions import ADVICE, advise
from pbem.games.warleader.rules import magic, victory
from pbem.games.warleader.rules.queries import attack_terms, defense, enemies_beside, total
from pbem.games.warleader.rules.turn import TURN

FIXTURES = "Spells and field defenses"
STANDING_ORDERS, REPERTOIRE = "Your standing orders", "Your spells and prayers"
COLUMNS = "Unit", "Hex", "Facing", "Factors", "Morale"
_MARKERS = {"pinned": "Pinned", "retreat": "to retreat", "spent": "Spent", "fading": "Fading", "anchored": "anchored"}


def report(desk: Desk[View]) -> list[Section]:
    state: State = desk.imagine()
    seat, scenario = desk.seat, state.data.scenario
    when = f"turn {state.turn.number} of {scenario.turns}" if state.turn.number else "before the battle"
    score, advice = Section("The score", _score(state, seat)), Section(ADVICE, advise(desk, state))
    return [
        # One word will do for a deployment or a call to the Defender, so that is said first.
        *([advice, score] if desk.question and desk.question.kind != TURN else [score, advice]),
        Section(f"The map: {scenario.name}, {when}", [*text_map.draw(state, seat), text_map.letters(state, seat)]),
        *(_army(state, side, seat) for side in ((1, 0) if seat else (0, 1))),
        listing("What those states mean", states(state)),
        listing(FIXTURES, _fixtures(state, seat)),
        listing(STANDING_ORDERS, _secrets(state, seat) if not desk.pending.ending else []),
        listing(REPERTOIRE, _repertoire(state, seat) if desk.question else []),
        Section("Reading the map", text_map.key(state)),
    ]


def states(state: State) -> list[str]:
    present = {word.title() for unit in state.units.values() for word in (unit.status, *unit.markers)}
    return [f"{name}: {meaning}" for name, meaning in glossary.STATES.items() if name in present]


def conditions(unit: Unit) -> list[str]:
    return [
        *[unit.status.upper()] * (unit.status != "fit"),
        *(_MARKERS[marker] for marker in unit.markers),
        *([f"charging {unit.done.charge.target}"] if unit.done.charge else []),
    ]


def unit_row(state: State, unit: Unit) -> Row:
    figures, ground = state.figures(unit), state.board.ground(unit.hex)
    place = f"{unit.hex} facing {unit.facing}" + f", {ground}" * (ground != "clear")
    now = f"{total(attack_terms(state, unit))}-{defense(state, unit)}-{figures.mf}"
    changed = f" (printed {reference.factors(figures)})" * (now != reference.factors(figures))
    values = [f"{reference.kind_of(figures)}, {now}{changed}, Morale {figures.morale}"]
    if unit.status in ("shaken", "broken") and figures.leadership is not None:
        values.append(f"rallies on {figures.leadership} with no Leader near")
    values += reference.specials(figures, [])
    if magic.starting_points(state, unit.id):
        values.append(counted(unit.spell_points, "spell point"))
    foes = listed(enemy.id for enemy in enemies_beside(state, unit.hex, unit.seat))
    notes = [*conditions(unit), *[f"engaged with {foes}"] * bool(foes)]
    code = state.data.roster[unit.id].code
    line = f"{unit.id} ({code}) at {', '.join([place, *notes])}. {', '.join(values)}."
    particulars = [notes, [reference.kind_of(figures) + changed, *values[1:]], [ground] * (ground != "clear")]
    cells = [f"{unit.id} ({code})", unit.hex, unit.facing, now, str(figures.morale)]
    sentences = (", ".join(words) for words in particulars if words)
    return Row(line, cells, " ".join(f"{words[0].upper()}{words[1:]}." for words in sentences))


def _army(state: State, side: Seat, reader: Seat | None) -> Section:
    roster = [unit for unit in state.data.roster.values() if unit.seat == side]
    rows = [unit_row(state, unit) for unit in state.army(side)]
    blocks: list[Block] = [Table(COLUMNS, rows)] if rows else []
    if not state.turn.number and not state.army(side):
        blocks.append(Paragraph(f"Still to be deployed: {listed(u.id for u in roster if not u.figures.is_being)}."))
    if lost := [unit.id for unit in roster if unit.id in state.eliminated]:
        blocks.append(Paragraph(f"Lost: {listed(lost)}."))
    whose = "Your army" if side == reader else f"{state.setup.names[side]}'s army"
    return Section(f"{whose}: the {state.data.sides[side]}", blocks)


def _score(state: State, reader: Seat | None) -> list[Block]:
    lines = []
    for side in (1, 0) if reader else (0, 1):
        lost, started = victory.groups_lost(state, side)
        held = listed(hex for hex, holder in state.objectives.items() if holder == side)
        name, points = (
            "You" if side == reader else state.setup.names[side],
            counted(victory.points(state, side), "point"),
        )
        losses = f" GCs gone or Fleeing: {lost} of {started}; at {(started + 1) // 2} the army collapses."
        lines.append(f"{name}: {points}{f', holding {held}' * bool(held)}.{losses * bool(started)}")
    if free := listed(hex for hex, holder in state.objectives.items() if holder is None):
        lines.append(f"Objectives that nobody holds: {free}.")
    scenario = state.data.scenario
    sight = f" Nobody sees farther than {scenario.sight} hexes." * bool(scenario.sight)
    rule = Paragraph(f"{scenario.summary} {how_to_win(state)}{sight}".strip())
    return [Items(lines), *([rule] if not 1 < state.turn.number < scenario.turns - 1 else [])]


def how_to_win(state: State) -> str:
    return (
        f"Unless an army collapses, the most points after {counted(state.data.scenario.turns, 'turn')} win: 3 "
        "for an objective, 2 for an enemy gone or Fleeing (3 if Elite or a Leader), and 1 for a Broken one."
    )


def _fixtures(state: State, reader: Seat | None) -> list[str]:
    """Those that have the same share a line."""
    bearers = dict[tuple[str, str], list[str]]()
    for each in state.lasting:
        whose = "yours" if each.seat == reader else f"{state.setup.names[each.seat]}'s"
        bearers.setdefault(("", f"{each.spell} ({whose})"), []).append(each.target)
    for works in state.works.values():
        kinds = ("stakes", works.stakes), ("an earthwork", works.earthwork)
        built = listed(f"{kind} ({listed(sides)})" for kind, sides in kinds if sides)
        bearers.setdefault(("Hex", built), []).append(works.hex)
    return [
        f"{listed(names)} have {what}." if len(names) > 1 else f"{noun} {names[0]} has {what}.".lstrip()
        for (noun, what), names in bearers.items()
    ]


def _secrets(state: State, seat: Seat | None) -> list[str]:
    if seat is None or not (standing := state.standing[seat]):
        return []
    clauses = [given.clause for given in standing.clauses if given.clause.unit not in state.eliminated]
    lines = [f'In force: "{clause}".' for clause in clauses]
    told = {clause.unit for clause in clauses if isinstance(clause, StandingFire)}
    if untold := listed(unit.id for unit in state.army(seat) if state.figures(unit).fire and unit.id not in told):
        lines.append(f"By default {untold} will shoot at a mover within half range, and then at the nearest enemy.")
    return [*lines, *["You will be woken when the enemy makes contact."] * standing.ask_contact]


def _repertoire(state: State, seat: Seat | None) -> list[str]:
    lines = []
    for unit in [] if seat is None else state.army(seat):
        if spells := state.data.repertoire(state.figures(unit)):
            lines += [*chances(state, unit), *(f"{unit.id} has {reference.spell_text(spell)}" for spell in spells)]
    return lines


def chances(state: State, unit: Unit) -> list[str]:
    figures, lines = state.figures(unit), []
    if figures.magic:
        points = f"{counted(unit.spell_points, 'spell point')}, gains {figures.magic.power} a turn"
        lines.append(f"{unit.id} has {points}, and succeeds on {figures.magic.skill} or less.")
    if figures.faith:
        needed = figures.faith.piety - magic.PER_PRAYER * state.prayers_granted[unit.seat]
        lines.append(f"The next prayer of {unit.id} is granted on {max(0, needed)} or less.")
    return lines
