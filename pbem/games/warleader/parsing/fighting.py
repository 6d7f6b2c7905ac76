"""Melee, fire and what follows them, as forms."""

from collections.abc import Callable

from msgspec.structs import replace

from pbem.engine import During, Order, UnreadableOrder
from pbem.engine.parsing import ANY_VERB, Clause, Form, Role, waypoints
from pbem.engine.parsing.english import AIMED, ATTACK, SHOOT, TO, WITH, phrases
from pbem.games.warleader.model import orders
from pbem.games.warleader.model.figures import UnitFigures
from pbem.games.warleader.model.hexes import is_hex
from pbem.games.warleader.parsing.roles import (
    EVERY_TURN,
    FACES,
    FACING,
    LEFT_OUT,
    NEARING,
    PHASE,
    Stack,
    actors,
    facing_of,
    goals_of,
    held_for,
    hexside,
    if_unbroken,
    mind_cover,
    place_of,
    repeatable,
    short_path,
    stacks_of,
    units_of,
)
from pbem.games.warleader.parsing.scope import WarleaderScope


def _all_facing(clause: Clause) -> list[Order] | None:
    """A facing at the end of a sentence, for all that it has placed or moved."""
    earlier, before = list[Order](), clause.previous
    while before:
        earlier, before = [*before.built, *earlier], before.previous
    placed = [order for order in earlier if isinstance(order, orders.Deploy | orders.Move)]
    if len(placed) < max(2, len(earlier)):
        return None
    sides = [(order, hexside(clause, clause["facing"], order.units[0])) for order in placed]
    return [
        replace(o, facing=side) if isinstance(o, orders.Deploy) else orders.Face(o.units, side) for o, side in sides
    ]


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
        side = None if is_ahead or not goal else hexside(clause, goal, stack[0])
        found.append(if_unbroken(clause, orders.Advance(stack, hex, side, facing_of(clause, stack[0]))))
    return found


def _face(clause: Clause) -> list[Order]:
    faced = [orders.Face(stack, hexside(clause, clause["facing"], stack[0])) for stack in stacks_of(clause)]
    clause.cost += 5 * bool(clause.value("facing")[1])
    return [held_for(clause, order, "advance") for order in faced]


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
    return [held_for(clause, if_unbroken(clause, shot), "skirmish", "defense", "battle") for shot in shots]


def _charge(clause: Clause) -> list[Order]:
    via = short_path([clause.scope.hex(noun.value) for noun in clause.all("via")])
    pairs = _aimed(clause, lambda figures: figures.class_ == "cavalry")
    if clause.scope.view and len(pairs) == 1 and clause.scope.figures(pairs[0][0]).class_ != "cavalry":
        clause.cost -= 2
        raise UnreadableOrder(
            "charge", f"{pairs[0][0]} is not Cavalry, and so cannot charge.", orders.Attack(pairs[0][:1], pairs[0][1])
        )
    mind_cover(clause, [pair[0] for pair in pairs])
    return [if_unbroken(clause, orders.Charge(*pair, via)) for pair in pairs]


def _goes_for(clause: Clause, stack: Stack, target: str) -> bool:
    aimed = orders.Attack(stack, target), orders.Charge(stack[0], target), orders.Fire(stack[0], target)
    move = orders.Move(stack, target, toward=clause.marked("goal", NEARING))
    return "goal" in clause and len(clause.built) == 1 and clause.built[0] in (move, *aimed)


def _attack(clause: Clause) -> list[Order] | None:
    scope: WarleaderScope = clause.scope
    stacks, found, before = stacks_of(clause), list[Order](), clause.previous
    is_inherited = bool(clause["units"].marks & {"inherited", "pronoun"})
    if clause.heading == "standing" or len(clause.all("target")) not in (1, len(stacks)):
        return None
    for stack, targets in zip(stacks, goals_of(clause, stacks, "target"), strict=True):
        target = place_of(clause, targets[0], stack[0])
        if scope.view and is_hex(target) and not any(scope.distance(id, target) == 0 for id in scope.units):
            clause.cost += 2
        is_apart = (scope.distance(stack[0], target) or 1) > 1
        if scope.figures(stack[0]).fire and is_apart and clause.verb not in clause.form.words:
            found.append(orders.Fire(stack[0], target))
        elif before and _goes_for(before, stack, target):
            # An attacker moves into contact by itself.
            clause.replaces = True
            found.append(orders.Attack(stack, target))
        elif clause.form is STRIKE or (not clause.is_plain and (stack[0] in scope.moved or (before and is_inherited))):
            found.append(orders.Strike(stack[0], target))
        elif clause.verb != "attack" and scope.is_off_front(stack[0], target):
            clause.doubt = f'{target} is not in front of {stack[0]}. "attack" would turn to face it first.'
            found.append(orders.Strike(stack[0], target))
        elif clause.verb not in ("attack", "") and not is_apart and scope.distance(stack[0], target) == 1:
            found.append(orders.Strike(stack[0], target))
        else:
            found.append(orders.Attack(stack, target))
    attacks = (order for order in found if isinstance(order, orders.Attack))
    mind_cover(clause, [id for order in attacks for id in order.units if clause.scope.distance(id, order.target) != 1])
    return [if_unbroken(clause, order) for order in found]


def during(phase: str, order: Order) -> Order:
    """An attack ends in Battle, and so may be listed under it, though it begins with a move."""
    return order if phase == "battle" and isinstance(order, orders.Attack) else During(phase, order)


def _build(clause: Clause) -> list[Order] | None:
    is_clear = clause.verb in (*clause.form.words, "fortify", "entrench") or clause.verb.startswith("keep")
    if not (is_clear or clause.noise.intersection(phrases(_WORKS))):
        return None
    if not (clause.verb or clause.noise & {"stakes", "earthwork", "earthworks"}):
        return None
    clause.cost += 3 * clause.scope.is_deploying
    return [if_unbroken(clause, orders.Build(id)) for id in units_of(clause)]


_ENEMY = Role("target", "unit hex:0.25 mark landmark:0.5", AIMED, 0, "enemy", plural=True)
_WORKS = "stakes | earthwork | earthworks | [field] defenses/defences | fortifications | works | in"
_MELEE = (_ENEMY, actors(bare=1), LEFT_OUT)
_CLOSE_BY = """next to it/him/them | in front [of it/him/them] | beside it/him/them | adjacent | else any | back
    | from there/behind | in the back/rear/flank/side | [that] they're/it's/he's [already] fighting/facing
    | [that] they are [already] fighting/facing"""
STRIKE = Form(
    ("strike", "melee"),
    "strike ENEMY with UNIT",
    "Choose a melee target. Otherwise the best is taken.",
    _attack,
    _MELEE,
    everyday="concentrate | focus",
    noise=f"{_CLOSE_BY} | in [the] melee",
)
FORMS = (
    Form(
        ("attack",),
        "attack ENEMY with UNIT",
        "Get into contact by the best side, and strike.",
        repeatable(_attack),
        (*_MELEE, EVERY_TURN),
        everyday=f"""{ATTACK} | gang up | go after | chase/hunt/run down | go in [against/on] | storm
            | turn/move and attack | finish [off] | keep fighting | deal with | throw | aim their/his/its blows""",
        guesses=f"kill | destroy | get | try for | flank | outflank | {ANY_VERB}",
        noise=f"{_CLOSE_BY} | in | off",
    ),
    Form(
        ("charge",),
        "charge UNIT at ENEMY [via HEX ...]",
        "Fit Cavalry, from three hexes or more.",
        _charge,
        [actors(optional=True), _ENEMY, waypoints("hex"), LEFT_OUT],
        everyday="chg | chrg | ride down",
        noise="straight | home",
    ),
    Form(
        ("fire", "shoot"),
        "fire UNIT at ENEMY",
        "In the Skirmish Phase or, below its move, in Battle.",
        repeatable(_fire),
        [actors(optional=True), _ENEMY, PHASE, LEFT_OUT, EVERY_TURN],
        everyday=f"{SHOOT} | aim for | target | return fire | sling | bombard | f | aim",
        noise="away | back",
    ),
    STRIKE,
    Form(
        ("face", "rotate"),
        "face UNIT DIRECTION",
        "In the Movement Phase if it can, or else in Advance.",
        _face,
        [actors(), Role("facing", "heading", f"to [face] | {FACING} | toward | towards"), PHASE],
        everyday="turn | about face/turn | rot | wheel | pivot | look | point | swing",
        noise="round | around | when/once they/he/she/it get/gets there | on arrival",
    ),
    Form((), "face UNIT DIRECTION", "", _all_facing, [Role("facing", "heading")], "all/both/each facing/face"),
    Form(
        ("build", "dig"),
        "build with UNIT",
        "Infantry spends its move on stakes, then on an earthwork.",
        repeatable(_build),
        [actors(f"{WITH} | for"), EVERY_TURN],
        everyday="fortify | entrench | put up | plant | set up | throw up | make | raise | keep building/digging",
        noise=f"{_WORKS} | where it/he is | where they are/stand | there | in place",
        verbless=1.5,
    ),
    Form(
        ("advance",),
        "advance UNIT [to HEX|DIRECTION] [face DIRECTION]",
        "One more hex, after the fighting.",
        _advance,
        [actors("with"), Role("goal", "hex landmark heading", f"{TO} | on", 0.25, optional=True), FACES, LEFT_OUT],
        everyday="adv | make [an] advance",
        noise="up | one [hex/step] | a hex/step | after the fighting/battle/melee/combat | at the end of the/my turn",
    ),
)
