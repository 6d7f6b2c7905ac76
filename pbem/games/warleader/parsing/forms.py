"""The orders of a Player Turn and of the deployment, as forms."""

from collections.abc import Callable, Sequence
from typing import Any

from msgspec.structs import replace

from pbem.engine import During, If, Order, UnreadableOrder, listed
from pbem.engine.parsing import shared
from pbem.engine.parsing.english import (
    AIMED,
    AS_FAR,
    AT,
    ATTACK,
    BESIDE,
    EXCEPT,
    FROM,
    IN_PLACE,
    MOVE,
    ON_THE_MAP,
    ON_THE_WAY,
    SHOOT,
    STAY,
    TO,
    TOWARD,
    VIA,
    WITH,
    phrases,
)
from pbem.engine.parsing.forms import ANY_VERB, Clause, Form, Role, flag
from pbem.engine.parsing.scope import Noun, Side
from pbem.games.warleader import orders
from pbem.games.warleader.figures import UnitFigures
from pbem.games.warleader.hexes import DIRECTIONS, OPPOSITE, Direction, is_hex
from pbem.games.warleader.orders import NEAREST, PHASES
from pbem.games.warleader.parsing.scope import WarleaderScope

LONGEST_PATH = 20
Stack = tuple[str, ...]
_NEARING = phrases(f"{TOWARD} | for")
_HEADS_FOR = phrases("approach | close in | make for | chase | pursue | follow")
_SEIZES = "take | retake | capture | seize | occupy | grab | claim | secure | storm | cross"
PHASE_WORDS: dict[Any, str] = {phase: f"{phase} [phase]" for phase in PHASES} | {
    "order": "order/orders [phase]",
    "defense": "defense/defence [phase]",
    "movement": "movement/move/moves/moving [phase]",
    "retreat": "retreat/retreats [phase]",
}


def units_of(clause: Clause, *, freely: bool = False, able: Callable[[UnitFigures], object] | None = None) -> list[str]:
    """With `freely`, a type with no number means them all."""
    scope: WarleaderScope = clause.scope
    found: list[str] = []
    for noun in clause.all("units"):
        if "elsewhere" in noun.marks and not scope.moved.intersection(noun.value):
            clause.doubt = f"{listed(noun.value, 'or')} is not at {noun.at and noun.at.value}."
        is_group = noun.kind != "unit" or noun.every or noun.count == len(noun.value) > 1
        ids = scope.own(noun.value) if noun.kind == "unit" else [id for id in scope.army() if id not in scope.ordered]
        if able and (len(ids) > 1 or "inherited" in noun.marks):
            ids = [id for id in ids if able(scope.figures(id))] or ids
        if not ids:
            raise UnreadableOrder("which_unit", 'Name the units. A list will do, and so will "all" before a type.')
        if len(ids) > 1 and not (is_group or freely):
            every = f"{'both' if len(ids) == 2 else 'all'} {scope.figures(ids[0]).name}"
            if not scope.view or noun.count:
                raise UnreadableOrder("which_unit", f'Say which you mean: {listed(ids, "or")}. "{every}" orders each.')
            clause.doubt = f"It could mean any or all of {listed(ids)}."
        if (noun.kind != "unit" and not freely) or (noun.every == "both" and len(ids) != 2) or "unsure" in noun.marks:
            clause.doubt = f"It is taken to mean {listed(ids)}."
        is_fit = [id for id in ids if id not in scope.units or scope.units[id].stands]
        found += is_fit if len(ids) > 1 and is_fit else ids
    spared = {id for noun in clause.all("except") for id in noun.value}
    return [id for id in dict.fromkeys(found) if id not in spared]


def stacks_of(clause: Clause, *, freely: bool = False) -> list[Stack]:
    """One GC and two ICs go together, if they stand together."""
    scope: WarleaderScope = clause.scope
    stacks: list[list[str]] = []
    for id in units_of(clause, freely=freely):
        for stack in stacks if scope.view else stacks[-1:]:
            groups = sum(scope.figures(each).is_group for each in (*stack, id))
            is_apart = scope.distance(id, stack[0]) and not (scope.is_deploying and stack is stacks[-1])
            is_apart = is_apart and not scope.moved.intersection((id, *stack))
            if groups < 2 and len(stack) - groups < 2 and not is_apart:
                stack.append(id)
                break
        else:
            stacks.append([id])
    return [tuple(stack) for stack in stacks]


def place_of(clause: Clause, noun: Noun, actor: str | None, *, loose: bool = True) -> str:
    """A unit, a hex or "nearest". Of several that a name fits, one that alone can be reached is meant."""
    scope: WarleaderScope = clause.scope
    if noun.kind == "hex":
        return scope.hex(noun.value, loose=loose)
    if noun.kind == "landmark":
        start = scope.units[actor].hex if actor in scope.units else None
        meant = scope.landmarks(noun, start)
        if noun.at and noun.value and meant[0] not in scope.roster.grounds[noun.value]:
            clause.doubt = f"There is no {noun.value} at {meant[0]}."
        if len(meant) > 1 and not scope.view:
            raise UnreadableOrder("which_hex", "Name that place by its hex.")
        if len(meant) > 1:
            clause.doubt = f"The {noun.value} could be {listed(meant[:3], 'or')}."
        return scope.hex(meant[0], loose=loose)
    if noun.kind != "unit":
        return str(noun.value)
    ids = [id for id in noun.value if actor and scope.data.roster[id].seat != scope.data.roster[actor].seat]
    ids = sorted(ids or noun.value, key=lambda id: scope.distance(actor or "", id) or 0)
    if len(ids) > 1:
        first, second = (scope.distance(actor or "", id) for id in ids[:2])
        if first is None:
            if noun.at and noun.at.kind == "hex":
                return scope.hex(noun.at.value, loose=loose)
            raise UnreadableOrder("which_unit", f"Say which you mean: {listed(ids, 'or')}.")
        if first == second or not (first == 1 or "nearest" in noun.marks):
            clause.doubt = f"It could mean {listed(ids, 'or')}."
    return str(ids[0])


def _side(clause: Clause, heading: Noun, unit: str) -> Direction:
    scope: WarleaderScope = clause.scope
    way: Any = ON_THE_MAP.get(heading.value[0], heading.value[0])
    if way in ("forward", "back"):
        ahead: Direction = "S" if scope.data.roster[unit].seat else "N"
        if unit not in scope.units or scope.units[unit].facing != ahead:
            clause.doubt = f'"{way.title()}" may be by the way that {unit} faces, or its army.'
        return ahead if way == "forward" else OPPOSITE[ahead]
    if way not in DIRECTIONS:
        clause.cost += 1
        raise UnreadableOrder("direction", f"No hexside lies due {way}: use N{way} or S{way}.")
    side: Direction = way
    return side


def _facing(clause: Clause, unit: str) -> Direction | None:
    if not (noun := clause.get("facing")):
        return None
    clause.cost += 5 * bool(noun.value[1])
    return _side(clause, noun, unit)


def _short(path: Sequence[Any]) -> tuple[Any, ...]:
    if len(path) > LONGEST_PATH:
        raise UnreadableOrder("too_many", f"A path has at most {LONGEST_PATH} hexes.")
    return tuple(path)


def _goals(clause: Clause, stacks: list[Stack], role: str = "goal") -> list[list[Noun]]:
    """Two stacks sent "to G11 and G13" get a hex each."""
    goals = clause.all(role)
    return [[goal] for goal in goals] if len(goals) == len(stacks) > 1 else [goals] * len(stacks)


def _deploy(clause: Clause) -> list[Order] | None:
    scope: WarleaderScope = clause.scope
    if not (clause.verb in clause.form.words or scope.is_deploying):
        return None
    if not clause.verb and clause["goal"].kind == "unit" and "goal" not in clause.markers:
        return None
    stacks = stacks_of(clause)
    if len(clause.all("goal")) not in (1, len(stacks)):
        return None
    return [
        orders.Deploy(stack, place_of(clause, goals[0], None), _facing(clause, stack[0]))
        for stack, goals in zip(stacks, _goals(clause, stacks), strict=True)
    ]


def _stakes(clause: Clause) -> list[Order] | None:
    if not clause.is_plain and ((clause.scope.view and not clause.scope.is_deploying) or "stakes" not in clause.noise):
        return None
    anyone = next(iter(clause.scope.army() or clause.scope.data.roster))
    return [orders.Stakes(place_of(clause, noun, None), _facing(clause, anyone)) for noun in clause.all("goal")]


def _move(clause: Clause) -> list[Order] | None:
    scope: WarleaderScope = clause.scope
    kinds = {goal.kind for goal in clause.all("goal")}
    is_seizing = clause.verb in phrases(_SEIZES) and "goal" not in clause.markers
    if (len(kinds) > 1 or (len(clause.all("goal")) > 1 and "unit" in kinds)) or (is_seizing and "unit" in kinds):
        return None
    if "unit" in kinds and "goal" not in clause.markers and clause.verb not in (*_HEADS_FOR, "join"):
        return None
    # In "Spears 2 north", the number is the unit's.
    clause.cost += 3 * (
        kinds == {"heading"} and any(len(n.value or ()) > 1 and not n.every for n in clause.all("units"))
    )
    if not clause.verb and any(noun.kind != "unit" for noun in clause.all("units")) and "landmark" in kinds:
        return None
    if scope.is_deploying and kinds != {"heading"} and not clause.is_plain:
        clause.cost += 1
    if any(each.kind == "hex" and not _is_at(scope, clause, each) for each in clause.all("origin")):
        clause.cost, clause.doubt = clause.cost + 3, "The hex that it moves from is not where it stands."
    stacks = stacks_of(clause)
    goals = [clause.all("goal")] * len(stacks) if kinds == {"heading"} else _goals(clause, stacks)
    moves = [_moved(clause, stack, own) for stack, own in zip(stacks, goals, strict=True)]
    # "Ride for the ford and take it" is one move.
    clause.replaces = bool(clause.previous and _aims(clause.previous.built) == _aims(moves) and _aims(moves)[0])
    clause.cost += clause.verb == "advance"
    return [_unbroken(clause, move) for move in moves]


def _aims(moves: Sequence[Order]) -> list[object]:
    return [(move.units, move.goal) if isinstance(move, orders.Move) else None for move in moves]


def _all_facing(clause: Clause) -> list[Order] | None:
    """A facing at the end of a sentence, for all that it has placed or moved."""
    earlier, before = list[Order](), clause.previous
    while before:
        earlier, before = [*before.built, *earlier], before.previous
    placed = [order for order in earlier if isinstance(order, orders.Deploy | orders.Move)]
    if len(placed) < max(2, len(earlier)):
        return None
    sides = [(order, _side(clause, clause["facing"], order.units[0])) for order in placed]
    return [
        replace(o, facing=side) if isinstance(o, orders.Deploy) else orders.Face(o.units, side) for o, side in sides
    ]


def _is_at(scope: WarleaderScope, clause: Clause, hex: Noun) -> bool:
    return not scope.view or any(scope.distance(id, hex.value) == 0 for id in units_of(clause))


def _moved(clause: Clause, stack: Stack, goals: list[Noun]) -> Order:
    is_nearing = clause.marked("goal", _NEARING) or "far" in clause or clause.verb in _HEADS_FOR
    facing = _facing(clause, stack[0])
    if goals[0].kind != "heading":
        path = [place_of(clause, noun, stack[0]) for noun in (*clause.all("via"), *goals)]
        if clause.marked("goal", ("against",)) and goals[0].side == "enemy" and not facing:
            return orders.Attack(stack, path[-1])
        is_aimed = clause.marked("goal", phrases(AT)) or "down" in clause.noise or clause.verb in ("chase", "pursue")
        if goals[0].side == "enemy" and is_aimed and clause.verb not in ("advance", "march"):
            clause.doubt = "It may mean a move, an attack, a charge or a shot."
            figures = clause.scope.figures(stack[0])
            if figures.fire or figures.class_ == "cavalry":
                return (orders.Fire if figures.fire else orders.Charge)(stack[0], path[-1])
            return orders.Attack(stack, path[-1])
        is_nearing |= clause.marked("goal", ("on", "against")) and clause.verb in (
            "advance",
            "march",
            "move",
            "close in",
        )
        via = [hex for hex in path[:-1] if hex != path[-1] and clause.scope.distance(stack[0], hex) != 0]
        if clause.verb in ("follow", "join") and path[-1] in clause.scope.moved:
            clause.doubt = f"It goes to where {path[-1]} is by then."
        return orders.Move(stack, path[-1], _short(via), is_nearing, facing)
    steps = [side for goal in goals for side in [_side(clause, goal, stack[0])] * min(goal.value[1] or 1, 99)]
    is_spelt_out = len(steps) == 1 and not goals[0].value[1] and "spelt" in goals[0].marks
    if is_spelt_out and not is_nearing:
        reason = f'Say how far: "{steps[0]} 1" is one hex, and "toward {steps[0]}" as far as it can go.'
        raise UnreadableOrder("how_far", reason, orders.March(stack, (steps[0],), facing, True))
    return orders.March(stack, _short(steps), facing, is_nearing and len(steps) == 1 and not goals[0].value[1])


def _unbroken(clause: Clause, order: Order) -> Order:
    """With no desk, "all" cannot tell who is Broken, and leaves that to the rules."""
    is_for_all = any(noun.every == "all" for noun in clause.all("units")) and not clause.conditions
    unit = getattr(order, "unit", None) or getattr(order, "units", ("",))[0]
    return If(orders.UnitIs(unit, "unbroken"), order) if is_for_all and not clause.scope.view else order


def _advance(clause: Clause) -> list[Order] | None:
    """The rulebook's advance is one hex. In everyday English it is any move."""
    scope: WarleaderScope = clause.scope
    stacks, goal = stacks_of(clause), clause.get("goal")
    if goal and goal.kind == "heading" and goal.value[1] not in (None, 1):
        return None
    found: list[Order] = []
    for stack in stacks:
        hex = place_of(clause, goal, stack[0]) if goal and goal.kind != "heading" else None
        is_far = hex and (scope.distance(stack[0], hex) or 0) > 1
        if is_far and not (
            stack[0] in scope.moved
            or clause.heading
            or clause.conditions
            or clause["units"].marks & {"inherited", "pronoun"}
        ):
            return None
        is_ahead = not goal or hex or goal.value[0] == "forward"
        side = None if is_ahead or not goal else _side(clause, goal, stack[0])
        found.append(_unbroken(clause, orders.Advance(stack, hex, side, _facing(clause, stack[0]))))
    return found


def _face(clause: Clause) -> list[Order]:
    faced = [orders.Face(stack, _side(clause, clause["facing"], stack[0])) for stack in stacks_of(clause)]
    clause.cost += 5 * bool(clause.value("facing")[1])
    return [_held(clause, order, "advance") for order in faced]


def _held(clause: Clause, order: Order, *phases: str) -> Order:
    """For the phase that it names, or else under the heading of one in which it has a choice."""
    phase = clause.value("phase") or (clause.heading if clause.heading in phases else None)
    return During(phase, order) if phase else order


def _halt(clause: Clause) -> list[Order] | None:
    clause.spared, clause.focus = clause.all("units"), []
    if clause.scope.is_deploying and not clause.is_plain:
        return []
    if any(noun.kind != "unit" for noun in clause.all("units")):
        clause.spared = ()
        return [orders.Halt()]
    if clause.verb in ("keep", "leave") and not clause.noise:
        return None
    clause.spared = [noun for noun in clause.spared if not clause.is_plain]
    return [orders.Halt(stack) for stack in stacks_of(clause, freely=True)]


def _only(clause: Clause, target: str, able: Callable[[UnitFigures], object]) -> list[str]:
    """Whoever acts may be left out, if just one unit could be meant."""
    roster, scope = clause.scope.data.roster, clause.scope
    foes = [u.id for u in roster.values() if target in roster and u.seat != roster[target].seat and able(u.figures)]
    foes = [id for id in scope.army() if able(scope.figures(id))] if scope.view else foes
    if len(foes) != 1:
        clause.cost += 3
        raise UnreadableOrder("whom", f'Say which unit does it. The form is "{clause.form.usage}".')
    return foes


def _aimed(clause: Clause, able: Callable[[UnitFigures], object]) -> list[tuple[str, str]]:
    """Each unit, and its target."""
    targets = clause.all("target")
    units = units_of(clause, able=able) or _only(clause, place_of(clause, targets[0], None), able)
    if len(targets) not in (1, len(units)):
        clause.cost, clause.doubt = clause.cost + 4, "It has more targets than units."
    clause.cost += 2 * sum(not able(clause.scope.figures(id)) for id in units)
    return [(id, place_of(clause, targets[place % len(targets)], id)) for place, id in enumerate(units)]


def _fire(clause: Clause) -> list[Order] | None:
    if clause.heading == "standing" or clause.is_waiting:
        return None
    shots = [orders.Fire(*pair) for pair in _aimed(clause, lambda figures: figures.fire)]
    if not clause.verb and not all(clause.scope.figures(shot.unit).fire for shot in shots):
        return None
    return [_held(clause, _unbroken(clause, shot), "skirmish", "defense", "battle") for shot in shots]


def _charge(clause: Clause) -> list[Order]:
    via = _short([clause.scope.hex(noun.value) for noun in clause.all("via")])
    pairs = _aimed(clause, lambda figures: figures.class_ == "cavalry")
    if clause.scope.view and len(pairs) == 1 and clause.scope.figures(pairs[0][0]).class_ != "cavalry":
        clause.cost -= 2
        raise UnreadableOrder(
            "charge", f"{pairs[0][0]} is not Cavalry, and so cannot charge.", orders.Attack(pairs[0][:1], pairs[0][1])
        )
    return [_unbroken(clause, orders.Charge(*pair, via)) for pair in pairs]


def _attack(clause: Clause) -> list[Order] | None:
    scope: WarleaderScope = clause.scope
    stacks, found, before = stacks_of(clause), list[Order](), clause.previous
    is_inherited = bool(clause["units"].marks & {"inherited", "pronoun"})
    if clause.heading == "standing" or len(clause.all("target")) not in (1, len(stacks)):
        return None
    for stack, targets in zip(stacks, _goals(clause, stacks, "target"), strict=True):
        target = place_of(clause, targets[0], stack[0])
        if scope.view and is_hex(target) and not any(scope.distance(id, target) == 0 for id in scope.units):
            clause.cost += 2
        is_apart = (scope.distance(stack[0], target) or 1) > 1
        if scope.figures(stack[0]).fire and is_apart and clause.verb not in clause.form.words:
            found.append(orders.Fire(stack[0], target))
        elif before and before.built == [orders.Move(stack, target, toward=before.marked("goal", _NEARING))]:
            # An attacker moves into contact by itself.
            clause.replaces = True
            found.append(orders.Attack(stack, target))
        elif clause.form is STRIKE or (not clause.is_plain and (stack[0] in scope.moved or (before and is_inherited))):
            found.append(orders.Strike(stack[0], target))
        elif clause.verb != "attack" and scope.is_off_front(stack[0], target):
            clause.doubt = f'{target} is not in front of {stack[0]}. "attack" would turn to face it first.'
            found.append(orders.Strike(stack[0], target))
        else:
            found.append(orders.Attack(stack, target))
    return [_unbroken(clause, order) for order in found]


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
    return [_held(clause, kind(figures.name, t, caster), "skirmish", "movement", "defense", "battle") for t in targets]


def _no_magic(clause: Clause) -> None:
    if not clause.scope.data.spells:
        raise UnreadableOrder("no_magic", "This scenario has no spells or prayers.")


def _release(clause: Clause) -> Order:
    target = place_of(clause, clause["target"], None, loose=False) if "target" in clause else None
    return orders.Release(clause.value("spell"), target)


def _build(clause: Clause) -> list[Order] | None:
    if not (clause.verb in (*clause.form.words, "fortify", "entrench") or clause.noise.intersection(phrases(_WORKS))):
        return None
    clause.cost += 3 * clause.scope.is_deploying
    return [_unbroken(clause, orders.Build(id)) for id in units_of(clause)]


def _pause(clause: Clause) -> Order | None:
    phase = clause.value("phase")
    if not clause.is_plain and not phase:
        return None
    if "before" in clause.noise:
        return orders.Pause(PHASES[PHASES.index(phase) - 1]) if phase in PHASES[1:] else None
    return orders.Pause(phase) if phase or "after" not in clause.noise else None


def actors(markers: str = WITH, bare: float = 0, *, optional: bool = False) -> Role:
    return Role("units", "unit everyone", markers, bare, "own", True, True, optional, {"the rest": shared.THE_REST})


_EXCEPT = Role("except", "unit", EXCEPT, None, plural=True, optional=True)
_FACING = """face | facing | faces | [still/keep] facing | turn [to] [face] | turning [to] [face] | looking [to] | f
    | fc | fac"""
_FACES = Role("facing", "heading", _FACING, None, optional=True)
_PLACES = "hex landmark unit:0.25"
_ENEMY = Role("target", "unit hex:0.25 mark landmark:0.5", AIMED, 0, "enemy", plural=True)
_PHASE = Role("phase", optional=True, choices={p: f"in/during [the] {words}" for p, words in PHASE_WORDS.items()})
_WORKS = "stakes | earthwork | earthworks | [field] defenses/defences | fortifications | works | in"
_MAGIC = (
    Role("spell", "spell", "for | of", is_verb=True),
    Role("target", f"{_PLACES} mark", f"{AIMED} | for | over", 0.5, _magic_side, plural=True, optional=True),
    actors(f"{WITH} | from", 1.5, optional=True),
    _PHASE,
)
_MELEE = (_ENEMY, actors(bare=1), _EXCEPT)
_CLOSE_BY = "next to it/him/them | in front [of it/him/them] | beside it/him/them | adjacent | else any | back"
STRIKE = Form(
    ("strike", "melee"),
    "strike ENEMY with UNIT",
    "Choose a melee target. Otherwise the best is taken.",
    _attack,
    _MELEE,
    everyday="concentrate | focus",
    noise=f"{_CLOSE_BY} | in [the] melee",
)
PRAY = Form(
    ("pray",),
    "pray PRAYER on TARGET [with UNIT]",
    "Once a turn for each side.",
    _invoke,
    _MAGIC,
    everyday="prey | say | offer | invoke | call [down] | use | put | give | ask",
    noise="prayer",
    verbless=1.5,
)
FORMS = (
    Form(
        ("deploy", "place"),
        "deploy UNIT at HEX [facing DIRECTION]",
        "Before the battle.",
        _deploy,
        [
            actors(""),
            Role("goal", _PLACES, f"{AT} | {TO} | with | join", 0.5, plural=True),
            Role("facing", "heading", _FACING, 1, optional=True),
        ],
        everyday=f"{MOVE} | set up | start | stand | want | like | dep | be | join | stack | sit",
        noise=ON_THE_WAY,
        verbless=1,
    ),
    Form(
        ("stakes",),
        "stakes at HEX [facing DIRECTION]",
        "Before the battle, if the scenario gives you any.",
        _stakes,
        [
            Role("goal", _PLACES, f"{AT} | {TO} | for | in front of | with", 0.25, plural=True),
            Role("facing", "heading", _FACING, 1, optional=True),
        ],
        everyday="place | deploy | put | plant | set | want | like | stake | build",
        noise="stakes | go | free | set of",
    ),
    Form(
        ("move", "march", "withdraw"),
        "move UNIT [and UNIT] to|toward HEX|UNIT [via HEX ...] [face DIRECTION]",
        'The route is found for you. Steps such as "N N NE" will do instead.',
        _move,
        [
            actors("with"),
            Role("origin", "hex", FROM, 0.5, optional=True),
            Role(
                "goal",
                f"{_PLACES} mark heading",
                f"{TO} | {TOWARD} | {BESIDE} | {AT} | for | [to] join | against",
                0.5,
                plural=True,
            ),
            Role("via", "hex", VIA, None, plural=True, optional=True),
            _FACES,
            flag("far", AS_FAR),
            _EXCEPT,
        ],
        everyday=f"""{MOVE} | {_SEIZES} | m | wd | disengage | retire | break off and retire
            | make a withdraw/withdrawal | w / d | join | chase | pursue | follow | wheel | swing | close up | fly""",
        guesses=f"guard | defend | hold | cover | support | {ANY_VERB}",
        noise=f"{ON_THE_WAY} | up/down/along/by the road | across/over the river",
        verbless=1,
    ),
    Form(
        ("halt",),
        "halt UNIT",
        "Stand still, as a unit does with no order.",
        _halt,
        [actors("")],
        everyday=f"{STAY} | h | fight where they are/stand | keep fighting | stand and fight",
        noise=IN_PLACE,
    ),
    Form(
        ("attack",),
        "attack ENEMY with UNIT",
        "Get into contact by the best side, and strike.",
        _attack,
        _MELEE,
        everyday=f"""{ATTACK} | gang up | go after | chase/hunt/run down | go in [against/on] | storm
            | turn/move and attack | finish off | keep hitting/attacking/fighting""",
        guesses=f"kill | destroy | flank | outflank | throw | {ANY_VERB}",
        noise=f"{_CLOSE_BY} | in",
    ),
    Form(
        ("charge",),
        "charge UNIT at ENEMY [via HEX ...]",
        "Fit Cavalry, from three hexes or more.",
        _charge,
        [actors(optional=True), _ENEMY, Role("via", "hex", VIA, None, plural=True, optional=True), _EXCEPT],
        everyday="chg | chrg | ch | ride down",
        noise="straight | home",
    ),
    Form(
        ("fire", "shoot"),
        "fire UNIT at ENEMY",
        "In the Skirmish Phase or, below its move, in Battle.",
        _fire,
        [actors(optional=True), _ENEMY, _PHASE, _EXCEPT],
        everyday=f"{SHOOT} | aim for | target | return fire | sling | bombard | f | keep firing/shooting | aim",
        noise="away | back",
    ),
    STRIKE,
    Form(
        ("face", "rotate"),
        "face UNIT DIRECTION",
        "In the Movement Phase if it can, or else in Advance.",
        _face,
        [actors(), Role("facing", "heading", f"to [face] | {_FACING} | toward | towards"), _PHASE],
        everyday="turn | rot | wheel | pivot | look | point | swing",
        noise="round | around",
    ),
    Form((), "face UNIT DIRECTION", "", _all_facing, [Role("facing", "heading")], "all/both/each facing/face"),
    Form(
        ("build", "dig"),
        "build with UNIT",
        "Infantry spends its move on stakes, then on an earthwork.",
        _build,
        [actors(f"{WITH} | for")],
        everyday="fortify | entrench | put up | plant | set up | throw up | make | raise | keep building/digging",
        noise=f"{_WORKS} | where it/he is | where they are/stand | there | in place",
    ),
    Form(
        ("advance",),
        "advance UNIT [to HEX|DIRECTION] [face DIRECTION]",
        "One more hex, after the fighting.",
        _advance,
        [actors("with"), Role("goal", "hex landmark heading", f"{TO} | on", 0.25, optional=True), _FACES, _EXCEPT],
        everyday="adv | make [an] advance",
        noise="up | one [hex/step] | a hex/step | after the fighting/battle/melee/combat",
    ),
    Form(
        ("cast",),
        "cast SPELL on TARGET [with UNIT]",
        "Once each in Skirmish, Movement and Battle.",
        _invoke,
        _MAGIC,
        everyday="use | put | throw | give | drop | lay | make | do | try",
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
        [Role("spell", "spell"), Role("target", _PLACES, "on | at | from | off", 0.5, optional=True)],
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
        noise="before i finish/end/advance | before i finish/end my/the turn | and | let me",
    ),
    shared.sparing("unit"),
)
