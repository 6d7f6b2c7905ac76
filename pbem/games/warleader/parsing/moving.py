"""Deploying and moving, as forms."""

from collections.abc import Sequence
from functools import partial

from msgspec.structs import replace

from pbem.engine import Order, UnreadableOrder
from pbem.engine.parsing import ANY_VERB, Clause, Form, Noun, Role, flag, passed, shared, waypoints
from pbem.engine.parsing.english import (
    ARROW,
    AS_FAR,
    AT,
    BESIDE,
    FROM,
    IN_PLACE,
    MOVE,
    ON_THE_WAY,
    STAY,
    TO,
    TOWARD,
    phrases,
)
from pbem.games.warleader.model import orders
from pbem.games.warleader.parsing.roles import (
    EVERY_TURN,
    FACING,
    LEFT_OUT,
    NEARING,
    PLACES,
    Stack,
    actors,
    facing_of,
    goals_of,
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

_HEADS_FOR = phrases("approach | close in | make for | chase | pursue | follow")
_ARROWS = phrases(ARROW)
_SEIZES = "take | retake | capture | seize | occupy | grab | claim | secure | storm | cross"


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
        orders.Deploy(stack, place_of(clause, goals[0], None), facing_of(clause, stack[0]))
        for stack, goals in zip(stacks, goals_of(clause, stacks), strict=True)
    ]


def _stakes(clause: Clause) -> list[Order] | None:
    if not clause.is_plain and ((clause.scope.view and not clause.scope.is_deploying) or "stakes" not in clause.noise):
        return None
    anyone = next(iter(clause.scope.army() or clause.scope.data.roster))
    return [orders.Stakes(place_of(clause, noun, None), facing_of(clause, anyone)) for noun in clause.all("goal")]


def _move(clause: Clause) -> list[Order] | None:
    scope: WarleaderScope = clause.scope
    clause.drop_heading("goal")
    kinds = {goal.kind for goal in clause.all("goal")}
    # With no word for it, a facing comes after the hex.
    is_faced = "facing" in clause and "facing" not in clause.markers
    if is_faced and (kinds != {"hex"} or list(clause.fills)[-1] != "facing"):
        return None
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
    # In "the Reeve goes with them", they have had their order.
    units = [*clause.all("units"), *clause.all("escort")]
    units = [n for n in units if "pronoun" not in n.marks or n is units[0] or not clause.previous]
    # In "move him in with Veils 1 at 1J18", they are there already.
    there = [n for n in clause.all("escort") if kinds == {"hex"} and _stands_on(scope, n, clause.value("goal"))]
    clause.fills["units"] = [n for n in units if n not in there]
    stacks = stacks_of(clause)
    goals = [clause.all("goal")] * len(stacks) if kinds == {"heading"} else goals_of(clause, stacks)
    moves = [_moved(clause, stack, own) for stack, own in zip(stacks, goals, strict=True)]
    # "Ride for the ford and take it" is one move.
    clause.replaces = bool(clause.previous and _aims(clause.previous.built) == _aims(moves) and _aims(moves)[0])
    clause.cost += clause.verb == "advance"
    mind_cover(clause, [id for stack in stacks for id in stack])
    return [if_unbroken(clause, move) for move in _escorted(scope, _converging(scope, moves))]


def _stands_on(scope: WarleaderScope, noun: Noun, hex: str) -> bool:
    return all(id not in scope.moved and scope.distance(id, hex) == 0 for id in noun.value)


def _converging(scope: WarleaderScope, moves: list[Order]) -> list[Order]:
    """A hex holds one GC. Of several that are sent to it the nearest goes first, and the others get near."""
    exact = [m for m in moves if isinstance(m, orders.Move) and not m.toward and scope.labelled(m.goal)]
    groups = [move for move in exact if any(scope.figures(id).is_group for id in move.units)]
    if len(groups) < 2 or len({move.goal for move in groups}) > 1 or not scope.view:
        return moves
    first = min(groups, key=lambda move: scope.distance(move.units[0], move.goal) or 0)
    return [first, *(replace(move, toward=True) if move in groups else move for move in moves if move is not first)]


def _escorted(scope: WarleaderScope, moves: list[Order]) -> list[Order]:
    """An IC that is sent toward a place with troops keeps to them. It is faster, and would get there alone."""
    nearing = [move for move in moves if isinstance(move, orders.Move) and move.toward]
    troops = [move for move in nearing if any(scope.figures(id).is_group for id in move.units)]
    following: dict[Order, Order] = {}
    for move in nearing if scope.view else ():
        if move not in troops and (along := [other.units[0] for other in troops if other.goal == move.goal]):
            nearest = min(along, key=partial(_apart, scope, move.units[0]))
            following[move] = orders.Move(move.units, nearest, toward=True)
    return [*(move for move in moves if move not in following), *following.values()]


def _apart(scope: WarleaderScope, one: str, other: str) -> int:
    return scope.distance(one, other) or 0


def _accompany(clause: Clause) -> list[Order] | None:
    """In "move the Champion with Axes 2", the Axes have had their order."""
    scope, troops = clause.scope, clause["troops"].value
    if len(troops) > 1 or troops[0] not in scope.moved or any(scope.figures(id).is_group for id in units_of(clause)):
        return None
    return [orders.Move(stack, troops[0], toward=True) for stack in stacks_of(clause)]


def _aims(moves: Sequence[Order]) -> list[object]:
    return [(move.units, move.goal) if isinstance(move, orders.Move) else None for move in moves]


def _is_at(scope: WarleaderScope, clause: Clause, hex: Noun) -> bool:
    return not scope.view or any(scope.distance(id, hex.value) == 0 for id in units_of(clause))


def _moved(clause: Clause, stack: Stack, goals: list[Noun]) -> Order:
    is_nearing = clause.marked("goal", NEARING) or "far" in clause or clause.verb in _HEADS_FOR
    facing = facing_of(clause, stack[0])
    if goals[0].kind != "heading":
        path = [place_of(clause, noun, stack[0]) for noun in (*clause.all("via"), *goals)]
        is_thrust = clause.marked("goal", ("against", "into")) or (not clause.verb and clause.marked("goal", _ARROWS))
        if is_thrust and goals[0].side == "enemy" and not facing:
            is_shot = clause.scope.figures(stack[0]).fire and (clause.scope.distance(stack[0], path[-1]) or 1) > 1
            return orders.Fire(stack[0], path[-1]) if is_shot and not clause.verb else orders.Attack(stack, path[-1])
        is_aimed = (
            clause.marked("goal", phrases(f"{AT} | after"))
            or "down" in clause.noise
            or clause.verb in ("chase", "pursue")
            or (not clause.verb and clause.marked("goal", ("to",)))
        )
        if goals[0].side == "enemy" and is_aimed and clause.verb not in ("advance", "march"):
            clause.doubt = f'It does not say how. To go there and not fight, write "move {stack[0]} toward {path[-1]}".'
            figures = clause.scope.figures(stack[0])
            if figures.fire and not clause.verb and clause.marked("goal", ("at", "@")):
                clause.doubt = ""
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
        return orders.Move(stack, path[-1], short_path(via), is_nearing, facing)
    steps = [side for goal in goals for side in [hexside(clause, goal, stack[0])] * min(goal.value[1] or 1, 99)]
    is_spelt_out = len(steps) == 1 and not goals[0].value[1] and "spelt" in goals[0].marks
    if is_spelt_out and not is_nearing:
        reason = f'Say how far: "{steps[0]} 1" is one hex, and "toward {steps[0]}" as far as it can go.'
        raise UnreadableOrder("how_far", reason, orders.March(stack, (steps[0],), facing, True))
    return orders.March(stack, short_path(steps), facing, is_nearing and len(steps) == 1 and not goals[0].value[1])


def _halt(clause: Clause) -> list[Order] | None:
    if ending := shared.leaving_it(clause, "units"):
        return ending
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


FORMS = (
    Form(
        ("move", "march", "withdraw"),
        "move UNIT [and UNIT] to|toward HEX|UNIT [via HEX ...] [face DIRECTION]",
        'The route is found for you. Steps such as "N N NE" will do instead.',
        repeatable(_move),
        [
            actors("with"),
            Role("origin", "hex", FROM, 0.5, optional=True),
            Role(
                "goal",
                f"{PLACES} mark heading",
                f"{TO} | {TOWARD} | {BESIDE} | {AT} | for | [to] join | against | to hold/guard/defend/take",
                0.5,
                plural=True,
            ),
            waypoints("hex"),
            passed("unit:1"),
            Role("escort", "unit:0.5", "with | taking | accompanied by", None, "own", optional=True),
            Role("facing", "heading", FACING, 1.5, optional=True),
            flag("far", AS_FAR),
            LEFT_OUT,
            EVERY_TURN,
        ],
        everyday=f"""{MOVE} | {_SEIZES} | m | wd | disengage | retire | break off and retire
            | make a withdraw/withdrawal | w / d | join | chase | pursue | follow [him/them] | wheel | swing | swap
            | switch | close up | fly""",
        guesses=f"wait | guard | defend | hold | cover | support | {ANY_VERB}",
        noise=f"""{ON_THE_WAY} | each | up/down/along/by the road | across/over the river
            | [to] join/joins/joining him/her/it/them | and take/takes it back
            | behind/by/near the stakes/river/wall/hill/trees/woods/ford/line""",
        verbless=1,
    ),
    Form(
        (),
        "move UNIT toward UNIT",
        "",
        _accompany,
        [actors(""), Role("troops", "unit", "with | along with", None, "own")],
        everyday="move | go",
    ),
    Form(
        ("halt",),
        "halt UNIT",
        "Stand still, and end any move for every turn.",
        _halt,
        [actors("")],
        everyday=f"{STAY} | h | fight where they are/stand | keep fighting | stand and fight",
        noise=f"""{IN_PLACE} | and/to recover/rally/rest/regroup | and keep/keeps fighting | and fight/fights on
            | and/to get/catch their/his breath [back]""",
    ),
    Form(
        ("deploy", "place"),
        "deploy UNIT at HEX [facing DIRECTION]",
        "Before the battle.",
        _deploy,
        [
            actors(""),
            Role("goal", PLACES, f"{AT} | {TO} | with | join", 0.5, plural=True),
            Role("facing", "heading", FACING, 1, optional=True),
        ],
        everyday=f"{MOVE} | set up | start | stand | want | like | swap | switch | dep | be | join | stack | sit",
        noise=ON_THE_WAY,
        verbless=1,
    ),
    Form(
        ("stakes",),
        "stakes at HEX [facing DIRECTION]",
        "Before the battle, if the scenario gives you any.",
        _stakes,
        [
            Role("goal", PLACES, f"{AT} | {TO} | for | in front of | with", 0.25, plural=True),
            Role("facing", "heading", FACING, 1, optional=True),
        ],
        everyday="place | deploy | put | plant | set | want | like | stake | build",
        noise="stakes | go | free | set of",
    ),
)
