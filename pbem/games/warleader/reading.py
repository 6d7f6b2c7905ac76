"""The words after each verb. A reader returns None if they are not in its form."""

import re
from collections.abc import Callable, Sequence
from typing import Any, get_args

from pbem.engine import Condition, Order, UnreadableOrder
from pbem.games.warleader import orders
from pbem.games.warleader.figures import UnitClass, UnitFigures
from pbem.games.warleader.hexes import Direction, Hex, is_hex
from pbem.games.warleader.orders import ANY, CHARGERS, NEAREST, NEAREST_OBJECTIVE, NEVER, PHASES, WEAKEST
from pbem.games.warleader.words import Phrase

LONGEST_PATH = 20
_FILTERS = {
    **dict.fromkeys(("any", "anyone", "anything", "all", "will", "nearest"), ANY),
    **dict.fromkeys(("chargers", "charger", "charges", "charging"), CHARGERS),
    **dict.fromkeys(("never", "nobody", "nothing", "none"), NEVER),
    **{word: name for name in get_args(UnitClass) for word in (name, name + "s")},
}
PHASE_WORDS: dict[str, str] = {
    **{phase: phase for phase in PHASES},
    "defence": "defense",
    "orders": "order",
    "move": "movement",
}
_STANDING = "standing orders", "standing order", "standing"
_FAR = [f"as far as {who}" for who in ("it can go", "they can go", "it can", "they can", "possible")]
_FAR += ["at full speed", "full speed"]


def _stack(p: Phrase) -> tuple[str, ...] | None:
    if not (units := p.friends()):
        p.stuck()
        return None
    groups = sum(p.words.data.roster[id].figures.is_group for id in units)
    if groups > 1 or len(units) - groups > 2:
        raise UnreadableOrder("stack", "Only one GC and two ICs go together. Give the others a line of their own.")
    return tuple(units)


def _unit(p: Phrase) -> str | None:
    if not (unit := p.unit()):
        p.stuck()
    return unit


def _target(p: Phrase) -> str | None:
    if not (target := p.target()):
        p.stuck()
    return target


def _mark(p: Phrase) -> str | None:
    """A target, or the word for whichever is nearest when the order runs."""
    if not p.word("nearest", "closest"):
        return p.target()
    if p.word("objective"):
        return NEAREST_OBJECTIVE
    p.word("target")
    return NEAREST


def _facing(p: Phrase) -> Direction | None:
    before = list(p.left)
    p.word("and", "then")
    if p.word("face", "facing", "turn", "turning", "rotate"):
        p.word("to face", "to")
        if facing := p.direction():
            return facing
    p.left = before
    return None


def _hexes(p: Phrase) -> list[Hex]:
    hexes: list[Hex] = []
    while True:
        before = list(p.left)
        p.word("and", "then", "to")
        if not (hex := p.hex()):
            p.left = before
            return hexes
        hexes.append(hex)


def _short(path: Sequence[Any]) -> tuple[Any, ...]:
    if len(path) > LONGEST_PATH:
        raise UnreadableOrder("too_many", f"A path has at most {LONGEST_PATH} hexes.")
    return tuple(path)


def _via(p: Phrase) -> list[Hex]:
    return _hexes(p) if p.word("via", "through", "by way of", "along") else []


def _steps(p: Phrase) -> list[Direction]:
    """Either "3 N 2 NE" or "N 3 NE 2"; a bare direction is one step."""
    steps: list[Direction] = []
    counts_first = None
    while True:
        before = list(p.left)
        if steps:
            p.word("and", "then")
        count = p.number()
        p.word("steps", "step", "spaces", "space")
        if not (side := p.direction()):
            p.left = before
            return steps
        counts_first = count is not None if counts_first is None else counts_first
        count = p.number() if count is None and not counts_first else count
        steps += [side] * (1 if count is None else count)


def move(p: Phrase) -> Order | None:
    p.word("with")
    if not (units := _stack(p)):
        return None
    if (doubt := re.search(r"\d, ?(\d) [ns]", p.text, re.I)) and p.left[:1] == [doubt[1]] and p.sibling(units[-1]):
        raise UnreadableOrder(
            "which_unit", f'Is "{doubt[1]}" a unit or a distance? Write "and {doubt[1]}" or "{doubt[1]} hexes".'
        )
    if p.word("from") and not p.hex():
        return None
    back = p.word("back", "up", "down", "over", "across", "forward") == "back"
    via, far = _via(p), p.word(*_FAR)
    link = p.word("towards", "toward", "to join", "to", "into", "onto", "at", "on", "in")
    toward = bool(far) or link in ("toward", "towards")
    steps = [] if via else _steps(p)
    goal = None
    if not steps:
        path = _hexes(p)
        goal = path.pop() if path else _mark(p) or (via.pop() if via and not link else None)
        via += [*path, *_via(p)]
        via = via[:-1] if via and via[-1] == goal else via
    toward = bool(p.word(*_FAR)) or toward
    facing = _facing(p)
    if steps:
        return None if toward and len(steps) > 1 else orders.March(units, _short(steps), facing, toward)
    if goal:
        return orders.Move(units, goal, _short(via), toward, facing)
    p.stuck()
    return orders.Face(units, facing) if facing and not link and not back else None


def halt(p: Phrase) -> Order | None:
    if p.word("all others", "everyone else", "everybody else", "rest", "others"):
        return orders.Halt()
    return orders.Halt(units) if (units := _stack(p)) else None


def face(p: Phrase) -> Order | None:
    units = _stack(p)
    p.word("to face", "facing", "to", "toward", "towards")
    return orders.Face(units, facing) if units and (facing := p.direction()) else None


def advance(p: Phrase) -> Order | None:
    p.word("with")
    if not (units := _stack(p)):
        return None
    p.word("back", "up", "one", "1")
    link = p.word("to", "into", "onto", "on")
    hex = p.hex()
    side = None if hex else p.direction()
    p.word("straight ahead", "ahead", "forward")
    return orders.Advance(units, hex, side, _facing(p)) if hex or side or not link else None


def _actor_and_target(p: Phrase, able: Callable[[UnitFigures], object]) -> tuple[tuple[str, ...], str] | None:
    """Either "X at Y" or "Y with X". X may be left out if only one unit could be meant."""
    p.word("with")
    before = list(p.left)
    units = [] if p.word("at", "on") else p.friends()
    p.word("at", "on", "against", "into")
    if units and (target := _mark(p)) and not p.word("with", "using"):
        return tuple(units), target
    p.left = before
    p.word("at", "on")
    if not (target := _mark(p) or _target(p)):
        return None
    if p.word("with", "using"):
        return (stack, target) if (stack := _stack(p)) else None
    p.word("at", "on", "against", "into")
    p.stuck()
    roster = p.words.data.roster
    foes = [u.id for u in roster.values() if target in roster and u.seat != roster[target].seat and able(u.figures)]
    return ((foes[0],), target) if len(foes) == 1 else None


def fire(p: Phrase) -> Order | None:
    found = _actor_and_target(p, lambda figures: figures.fire)
    return orders.Fire(found[0][0], found[1]) if found and len(found[0]) == 1 else None


def charge(p: Phrase) -> Order | None:
    found = _actor_and_target(p, lambda figures: figures.class_ == "cavalry")
    return orders.Charge(found[0][0], found[1], _short(_via(p))) if found and len(found[0]) == 1 else None


def strike(p: Phrase) -> Order | None:
    found = _actor_and_target(p, lambda figures: False)
    p.word("else any")
    return orders.Strike(found[0][0], found[1]) if found and _together(p, found[0]) else None


def attack(p: Phrase) -> Order | None:
    found = _actor_and_target(p, lambda figures: False)
    return orders.Attack(*found) if found and _together(p, found[0]) else None


def _together(p: Phrase, units: tuple[str, ...]) -> bool:
    return len(units) <= 3 and sum(p.words.data.roster[id].figures.is_group for id in units) <= 1


def build(p: Phrase) -> Order | None:
    things = "stakes", "earthworks", "earthwork", "field defenses", "defenses", "defences", "in"
    p.word(*things)
    p.word("with", "for")
    unit = _unit(p)
    p.word(*things)
    return orders.Build(unit) if unit else None


def _spell(p: Phrase) -> str | None:
    if not p.words.spells:
        raise UnreadableOrder("no_magic", "This scenario has no spells or prayers.")
    if not (spell := p.spell()):
        p.stuck("spell")
    return spell


def invoke(p: Phrase) -> Order | None:
    """Whether it is cast or prayed for follows from what it is, whichever verb was used."""
    p.word("with")
    spell = p.spell()
    unit = None if spell else p.unit()
    if not spell:
        p.word("for")
        if not (spell := _spell(p)):
            return None
    if not unit and p.word("with", "by") and not (unit := _unit(p)):
        return None
    p.word("on", "at", "upon", "to", "in", "into", "for")
    target = _target(p)
    if not unit and p.word("with", "by", "using") and not (unit := _unit(p)):
        return None
    kind = orders.Pray if p.words.data.spells[spell].kind == "prayer" else orders.Cast
    return kind(spell, target, unit) if target else None


def release(p: Phrase) -> Order | None:
    spell = _spell(p)
    p.word("on", "at", "from")
    return orders.Release(spell, None if p.done else _target(p)) if spell else None


def deploy(p: Phrase) -> Order | None:
    if p.word("stakes"):
        return stakes(p)
    before = list(p.left)
    if (unit := p.unit()) and p.word("with") and (host := p.unit()) and p.done:
        return orders.Deploy((unit,), host)
    p.left = before
    units = _stack(p)
    p.word("at", "in", "on", "to")
    at = p.target()
    return orders.Deploy(units, at, _facing(p) or p.direction()) if units and at else None


def stakes(p: Phrase) -> Order | None:
    # They lie on the hexsides of the hex that they protect.
    at = p.unit() if p.word("in front of", "for", "at", "in", "on") == "in front of" else p.target()
    return orders.Stakes(at, _facing(p) or p.direction()) if at else None


def _phase(p: Phrase) -> Any:
    word = p.word(*PHASE_WORDS)
    p.word("phase")
    return PHASE_WORDS.get(word or "")


def pause(p: Phrase) -> Order | None:
    if p.word("before"):
        phase = _phase(p)
        return orders.Pause(PHASES[PHASES.index(phase) - 1]) if phase in PHASES[1:] else None
    linked = p.word("after")
    phase = _phase(p)
    p.word("here")
    return orders.Pause(phase) if phase or not linked else None


def standing(p: Phrase) -> Order | None:
    p.word("orders", "order")
    p.word("for")
    verbs = "hold fire", "fire", "fires", "shoot", "cast", "casts", "strike", "strikes"
    verb, unit = p.word(*verbs), _unit(p)
    verb = verb or p.word(*verbs)
    if not unit or not verb:
        return None
    if verb == "hold fire":
        return orders.StandingFire(unit, NEVER)
    if verb.startswith("cast"):
        return _standing_cast(p, unit)
    p.word("at", "on")
    target = _FILTERS.get(p.word(*_FILTERS) or "") or p.unit()
    if verb.startswith("strike"):
        p.stuck()
        return orders.StandingStrike(unit, target) if target and target != NEVER else None
    within = phase = None
    if p.word("who", "that", "which"):
        p.word("comes", "come", "gets", "moves", "is")
    while not p.done:
        if p.word("in range"):
            continue
        if p.word("within range", "within", "at range", "range"):
            if (within := p.number()) is None:
                return None
        elif not p.word("in", "during"):
            if not target:
                p.stuck()
            return None
        elif (phase := _phase(p)) not in ("movement", "defense"):
            raise UnreadableOrder("phase", "The Defender fires in the Movement and Defense Phases (rules 3.13, 3.14).")
    return orders.StandingFire(unit, target or ANY, within, phase)


def _standing_cast(p: Phrase, unit: str) -> Order | None:
    spell = _spell(p)
    target = phase = keep = None
    while spell and not p.done:
        if p.word("keep", "keeping"):
            if (keep := p.number()) is None:
                return None
            p.word("points", "point")
        elif p.word("in", "during"):
            if (phase := _phase(p)) not in ("defense", "battle"):
                raise UnreadableOrder(
                    "phase", "The Defender casts in the Defense and Battle Phases (rules 3.14, 3.15)."
                )
        elif target:
            return None
        else:
            p.word("on", "at")
            word = p.word(WEAKEST, "weakest", NEAREST)
            if not (target := WEAKEST if word == "weakest" else word or _target(p)):
                return None
    return orders.StandingCast(unit, spell, target or NEAREST, phase, keep) if spell else None


def cancel(p: Phrase) -> Order | None:
    everyone = p.word("all", "everything")
    named = p.word(*_STANDING)
    p.word("for", "of")
    if p.done:
        return orders.Cancel() if everyone or named else None
    unit = _unit(p)
    p.word(*_STANDING)
    return orders.Cancel(unit) if unit else None


def ask(p: Phrase) -> Order | None:
    p.word("me")
    p.word("at", "on")
    word = p.word("contact", "never")
    return orders.Ask(word == "contact") if word else None


def condition(p: Phrase) -> Condition | None:
    subject = p.target(located=False)
    if not subject:
        p.stuck()
        return None
    negated = p.word("is not", "isn't", "are not", "aren't", "is", "are") not in ("is", "are", None)
    if is_hex(subject):
        word = p.word("empty", "open", "free", "occupied")
        return orders.HexIsEmpty(subject, negated != (word == "occupied")) if word else None
    state: Any = p.word(
        "fit", "shaken", "broken", "fleeing", "gone", "eliminated", "dead", "engaged", "pinned", "unbroken"
    )
    return orders.UnitIs(subject, "gone" if state in ("eliminated", "dead") else state, negated) if state else None
