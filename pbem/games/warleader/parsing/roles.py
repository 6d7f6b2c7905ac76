"""What the forms of Warleader share: who acts, and where."""

from collections.abc import Callable, Sequence
from typing import Any

from pbem.engine import During, If, Order, UnreadableOrder, listed
from pbem.engine.parsing import Clause, Noun, Role, flag
from pbem.engine.parsing.english import EACH_TURN, EXCEPT, ON_THE_MAP, THE_REST, TOWARD, WITH, phrases
from pbem.games.warleader.model import orders
from pbem.games.warleader.model.figures import UnitFigures
from pbem.games.warleader.model.hexes import DIRECTIONS, OPPOSITE, Direction
from pbem.games.warleader.model.orders import PHASES
from pbem.games.warleader.parsing.scope import WarleaderScope

LONGEST_PATH = 20
Stack = tuple[str, ...]
NEARING = phrases(f"{TOWARD} | for")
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
        if (
            "them" in noun.marks
            and noun.kind == "unit"
            and len(clause.all("units")) == 1
            and not scope.figures(noun.value[0]).is_group
        ):
            # In "the Chief prays for the Axes, and they strike", one man is not "they".
            others = clause.previous.all("target") if clause.previous else []
            noun = next((other for other in others if other.kind == "unit" and other.side == "own"), noun)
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
    if found and spared.issuperset(found):
        raise UnreadableOrder("which_unit", "It leaves out every unit that it names.")
    return [id for id in dict.fromkeys(found) if id not in spared]


def stacks_of(clause: Clause, *, freely: bool = False) -> list[Stack]:
    """One GC and two ICs go together, if they stand together by then."""
    scope: WarleaderScope = clause.scope
    stacks: list[list[str]] = []
    for id in units_of(clause, freely=freely):
        for stack in stacks if scope.view else stacks[-1:]:
            groups = sum(scope.figures(each).is_group for each in (*stack, id))
            is_apart = scope.distance(id, stack[0]) and not (scope.is_deploying and stack is stacks[-1])
            if scope.moved.intersection((id, *stack)):
                hexes = {scope.hex_by_then(id), scope.hex_by_then(stack[0])}
                is_apart = len(hexes) > 1 and None not in hexes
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
    if "elsewhere" in noun.marks and not scope.moved.intersection(noun.value):
        clause.doubt = f"{listed(noun.value, 'or')} is not at {noun.at and noun.at.value}."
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


def hexside(clause: Clause, heading: Noun, unit: str) -> Direction:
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


def facing_of(clause: Clause, unit: str) -> Direction | None:
    if not (noun := clause.get("facing")):
        return None
    clause.cost += 5 * bool(noun.value[1])
    return hexside(clause, noun, unit)


def short_path(path: Sequence[Any]) -> tuple[Any, ...]:
    if len(path) > LONGEST_PATH:
        raise UnreadableOrder("too_many", f"A path has at most {LONGEST_PATH} hexes.")
    return tuple(path)


def goals_of(clause: Clause, stacks: list[Stack], role: str = "goal") -> list[list[Noun]]:
    """Two stacks sent "to G11 and G13" get a hex each."""
    goals = clause.all(role)
    return [[goal] for goal in goals] if len(goals) == len(stacks) > 1 else [goals] * len(stacks)


def mind_cover(clause: Clause, units: Sequence[str]) -> None:
    """ "Shelter the Spears" is for their hex, which is surely not meant if they then march off."""
    for id in (id for id in units if id in clause.scope.covered):
        spell, hex = clause.scope.covered[id], clause.scope.units[id].hex
        clause.doubt = f"{spell} stays on {hex}, which {id} leaves. To cover it, name the hex where it will stop."


def if_unbroken(clause: Clause, order: Order) -> Order:
    """With no desk, "all" cannot tell who is Broken, and leaves that to the rules."""
    is_for_all = any(noun.every == "all" for noun in clause.all("units")) and not clause.conditions
    unit = getattr(order, "unit", None) or getattr(order, "units", ("",))[0]
    return If(orders.UnitIs(unit, "unbroken"), order) if is_for_all and not clause.scope.view else order


def held_for(clause: Clause, order: Order, *phases: str) -> Order:
    """For the phase that it names, or else under the heading of one in which it has a choice."""
    phase = clause.value("phase") or (clause.heading if clause.heading in phases else None)
    return During(phase, order) if phase else order


def repeatable(build: Callable[[Clause], Any]) -> Callable[[Clause], Any]:
    """For a form with the role EVERY_TURN."""

    def repeated(clause: Clause) -> Any:
        built = build(clause)
        if not built or EVERY_TURN.name not in clause:
            return built
        plain = [order.then if isinstance(order, If) else order for order in built]
        if clause.conditions or not all(isinstance(order, orders.Repeatable) for order in plain):
            kinds = "A move, an attack, a shot, building, a spell or a prayer"
            raise UnreadableOrder("every_turn", f"{kinds} can be for every turn, with no phase and no condition.")
        return [orders.EveryTurn(order) for order in plain]

    return repeated


def actors(markers: str = WITH, bare: float = 0, *, optional: bool = False) -> Role:
    return Role("units", "unit everyone", markers, bare, "own", True, True, optional, {"the rest": THE_REST})


EVERY_TURN = flag(
    "every turn",
    f"{EACH_TURN} | and keep/keeps going [every/each turn] | until it/they arrives/arrive/gets/get [there]",
)
LEFT_OUT = Role("except", "unit", EXCEPT, None, plural=True, optional=True)
FACING = """face | facing | faces | [still/keep] facing | turn [to] [face] | turning [to] [face] | looking [to] | f
    | fc | fac"""
FACES = Role("facing", "heading", FACING, None, optional=True)
PLACES = "hex landmark unit:0.25"
PHASE = Role("phase", optional=True, choices={p: f"in/during [the] {words}" for p, words in PHASE_WORDS.items()})
