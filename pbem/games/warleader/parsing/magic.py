"""Spells, prayers and pauses, as forms."""

from pbem.engine import Order, UnreadableOrder
from pbem.engine.parsing import Clause, Form, Role, Side, shared
from pbem.engine.parsing.english import AIMED, WITH
from pbem.games.warleader.model import orders
from pbem.games.warleader.model.orders import NEAREST, PHASES
from pbem.games.warleader.parsing.roles import (
    EVERY_TURN,
    PHASE,
    PHASE_WORDS,
    PLACES,
    actors,
    held_for,
    place_of,
    repeatable,
    units_of,
)
from pbem.games.warleader.parsing.scope import WarleaderScope


def _magic_side(clause: Clause) -> Side | None:
    spell = clause.scope.data.spells.get(clause.value("spell"))
    return {"friend": "own", "enemy": "enemy"}.get(spell.target) if spell else None  # type: ignore[return-value]


def _invoke(clause: Clause) -> list[Order] | None:
    """Whether it is cast or prayed for follows from what it is, whichever verb was used."""
    scope: WarleaderScope = clause.scope
    figures = scope.data.spells[clause.value("spell")]
    kind = orders.Pray if figures.kind == "prayer" else orders.Cast
    is_other_form = (kind is orders.Pray) != (clause.form is PRAY) and clause.verb not in clause.form.words
    if clause.heading == "standing" or clause.is_waiting or is_other_form:
        return None
    clause.cost += 3 * (clause.verb == "drop" and "target" not in clause.markers)
    casters = units_of(clause, able=lambda unit: figures in scope.data.repertoire(unit))
    if casters and figures not in scope.data.repertoire(scope.figures(casters[0])):
        if "inherited" in clause["units"].marks:
            casters = []
        else:
            clause.cost += 3
    if "target" not in clause:
        form = kind(figures.name, "HEX" if "hex" in figures.target else "UNIT")
        clause.cost += 3
        raise UnreadableOrder("where", f'Name its target, as "{form}". Its range is {figures.range}.')
    caster = next(iter(casters), None)
    if "hex" in figures.target:
        clause.fills["target"] = [noun.at or noun for noun in clause.all("target")]
    targets = [place_of(clause, noun, caster if figures.target == "enemy" else None) for noun in clause.all("target")]
    if len(casters) > 1 or (NEAREST in targets and figures.target != "enemy"):
        return None
    clause.cost += 1.5 * (len(targets) > 1)
    for id in (id for id in targets if id in scope.moved and scope.is_left_behind(kind(figures.name, id))):
        if (goal := scope.hex_by_then(id)) not in (None, scope.units[id].hex) and "phase" not in clause:
            clause.doubt = f"{figures.name} is for a hex, and {id} moves. It is taken to mean {goal}, where it stops."
            targets = [goal or id if target == id else target for target in targets]
    return [
        held_for(clause, kind(figures.name, t, caster), "skirmish", "movement", "defense", "battle") for t in targets
    ]


def _no_magic(clause: Clause) -> None:
    if not clause.scope.data.spells:
        raise UnreadableOrder("no_magic", "This scenario has no spells or prayers.")


def _release(clause: Clause) -> Order:
    target = place_of(clause, clause["target"], None, loose=False) if "target" in clause else None
    # "Drop some Fog on the ford" casts it.
    clause.cost += 3 * (clause.verb == "drop" and "target" in clause.markers and clause.marked("target", ("on", "at")))
    return orders.Release(clause.value("spell"), target)


def _pause(clause: Clause) -> Order | None:
    phase = clause.value("phase")
    if not clause.is_plain and not phase:
        return None
    if "before" in clause.noise:
        return orders.Pause(PHASES[PHASES.index(phase) - 1]) if phase in PHASES[1:] else None
    return orders.Pause(phase) if phase or "after" not in clause.noise else None


_MAGIC = (
    Role("spell", "spell", "for | of | with", is_verb=True),
    Role("target", f"{PLACES} mark", f"{AIMED} | for | over", 0.5, _magic_side, plural=True, optional=True),
    actors(f"{WITH} | from", 1.5, optional=True),
    PHASE,
    EVERY_TURN,
)
PRAY = Form(
    ("pray",),
    "pray PRAYER on TARGET [with UNIT]",
    "Once a turn for each side.",
    repeatable(_invoke),
    _MAGIC,
    everyday="prey | say | offer | invoke | call [down] | use | put | give | ask",
    noise="prayer",
    verbless=1.5,
)
FORMS = (
    Form(
        ("cast",),
        "cast SPELL on TARGET [with UNIT]",
        "Once each in Skirmish, Movement and Battle.",
        repeatable(_invoke),
        _MAGIC,
        everyday="""use | put | throw | give | drop | lay | make | do | try | hit | scare | zap | blast | protect
            | bless""",
        noise="spell | something",
        verbless=1.5,
    ),
    PRAY,
    Form((), "cast SPELL", "", _no_magic, [Role("spell", "new_name"), _MAGIC[1]], everyday="cast | pray"),
    Form(
        ("release",),
        "release SPELL [on TARGET]",
        "Stop paying for a lasting spell.",
        _release,
        [Role("spell", "spell"), Role("target", PLACES, "on | at | from | off", 0.5, optional=True)],
        everyday="stop [paying for] | drop | dismiss | cancel | end | let go of | lift",
        noise="spell",
    ),
    Form(
        ("pause",),
        "pause [after PHASE]",
        "See the results so far, and then go on.",
        _pause,
        [Role("phase", optional=True, choices=PHASE_WORDS)],
        everyday="stop | wait",
        noise="after | before | here | there",
    ),
    Form(
        (),
        "pause after retreat",
        "",
        lambda clause: orders.Pause("retreat"),
        everyday="see [how] the fighting/melee/battle [goes] | let me see the fighting/melee/battle",
        noise="first | before i finish/end/advance | before i finish/end my/the turn | and | let me",
    ),
    shared.sparing("unit"),
)
