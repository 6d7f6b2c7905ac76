"""The words after each verb. A reader returns None if they are not in its form."""

import re
from collections.abc import Callable, Sequence
from typing import Any, NoReturn

from pbem.engine import Order, UnreadableOrder, listed
from pbem.games.warleader import orders
from pbem.games.warleader.figures import UnitFigures
from pbem.games.warleader.hexes import Direction, Hex
from pbem.games.warleader.orders import NEAREST, NEAREST_OBJECTIVE, PHASES
from pbem.games.warleader.words import Phrase

LONGEST_PATH = 20
PHASE_WORDS: dict[str, str] = {
    **{phase: phase for phase in PHASES},
    "defence": "defense",
    "orders": "order",
    "move": "movement",
}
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


def named_unit(p: Phrase) -> str | None:
    if not (unit := p.unit(may_be_several=True)):
        p.stuck()
    return unit


def named_target(p: Phrase) -> str | None:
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
    p.word("and", "then", "but")
    if p.word("face", "facing", "keep facing", "still facing", "turn", "turning", "rotate"):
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


def _follow(p: Phrase, units: tuple[str, ...]) -> NoReturn:
    """Where the other will be depends on the order of the lines, so this is never guessed."""
    followers, host = (units[:-1], units[-1]) if p.done else (units, p.unit())
    if not followers or not host:
        raise _nowhere(units)
    reason = f"Give {listed(followers)} a move of its own, below that of {host}."
    if any(p.words.data.roster[id].figures.is_group for id in followers):
        raise UnreadableOrder("follow", reason, orders.Move(followers, host, toward=True))
    reason += f' Or name them together in one order, as "{host} and {listed(followers)}".'
    # They may stand in different hexes.
    raise UnreadableOrder("follow", reason, orders.Move(followers[:1], host))


def _nowhere(units: tuple[str, ...], meant: Order | None = None) -> UnreadableOrder:
    reason = f'Say where to move {listed(units)}: "to" or "toward" a hex, or a direction such as "south 2".'
    return UnreadableOrder("where", reason, meant)


def _check_heading(p: Phrase, units: tuple[str, ...], way: str | None) -> None:
    """ "Forward" might be the unit's facing or its army's, so it is only offered back as a direction."""
    before = list(p.left)
    count = p.number()
    if p.done:
        seat = p.words.data.roster[units[0]].seat
        sides: dict[str | None, Direction] = {"back": "N" if seat else "S"}
        sides |= dict.fromkeys(("forward", "forwards", "ahead"), "S" if seat else "N")
        raise _nowhere(units, orders.March(units, _short([sides[way]] * (count or 1))) if way in sides else None)
    p.left = before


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
    if p.word("following") or (p.done and len(units) == 2 and " with " in p.text.lower()):
        _follow(p, units)
    if p.word("to rally") and (shaken := p.unit()):
        reason = "A rally needs no order. A Leader within two hexes makes it likelier."
        raise UnreadableOrder("rally", reason, orders.Move(units, shaken))
    way = p.word("back", "up", "down", "over", "across", "forwards", "forward", "ahead", "along")
    if way:
        p.word("road")
    _check_heading(p, units, way)
    via, far = (_hexes(p) if way == "along" else _via(p)), p.word(*_FAR)
    link = p.word("towards", "toward", "to join", "to", "into", "onto", "at", "on", "in")
    toward = bool(far) or link in ("toward", "towards")
    is_spelt_out = bool(p.left) and len(p.left[0]) > 2
    before, steps = len(p.left), [] if via else _steps(p)
    is_heading = is_spelt_out and len(steps) == 1 and before - len(p.left) == 1
    goal = None
    if not steps:
        path = _hexes(p)
        goal = path.pop() if path else _mark(p) or (via.pop() if via and not link else None)
        via += [*path, *_via(p)]
        via = via[:-1] if via and via[-1] == goal else via
    toward = bool(p.word(*_FAR)) or toward
    facing = _facing(p)
    if is_heading and not toward:
        reason = f'Say how far: "{steps[0]} 1" is one hex, and "toward {steps[0]}" as far as it can go.'
        raise UnreadableOrder("how_far", reason, orders.March(units, _short(steps), facing, True))
    if steps:
        return None if toward and len(steps) > 1 else orders.March(units, _short(steps), facing, toward)
    if goal:
        p.word("to rally them", "to rally it")
        return orders.Move(units, goal, _short(via), toward, facing)
    p.stuck()
    return orders.Face(units, facing) if facing and not link and way != "back" else None


def halt(p: Phrase) -> Order | None:
    if p.word("all others", "everyone else", "everybody else", "rest", "others"):
        return orders.Halt()
    return orders.Halt(units) if (units := _stack(p)) else None


def face(p: Phrase) -> Order | None:
    units = _stack(p)
    p.word("to face", "facing", "to", "toward", "towards")
    if units and (p.word("around", "round", "about", "left", "right") or p.kind() or p.hex()):
        raise UnreadableOrder("direction", "Say which way it is to face: N, NE, SE, S, SW or NW.")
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
    facing = _facing(p)
    if not p.done and (meant := move(longer := Phrase(p.words, p.text, loose=p.loose))) and longer.done:
        raise UnreadableOrder("one_hex", 'An advance is one hex, at the end of the turn. For more, say "move".', meant)
    return orders.Advance(units, hex, side, facing) if hex or side or not link else None


def _actor_and_target(p: Phrase, able: Callable[[UnitFigures], object]) -> tuple[tuple[str, ...], str] | None:
    """Either "X at Y" or "Y with X". X may be left out if only one unit could be meant."""
    is_actor = p.word("with")
    before = list(p.left)
    units = [] if p.word("at", "on") else p.friends()
    roster = p.words.data.roster
    link = p.word("at", "on", "against", "into")
    # A lone name is a target only if that unit could not be the one to act.
    if units and p.done and (is_actor or link or able(roster[units[0]].figures)):
        raise UnreadableOrder("whom", f'Only {listed(units)} is named. Write both sides, as "UNIT at ENEMY".')
    if link:
        # As in "at the enemy on F10".
        p.word("at", "on", "in")
    if units and (target := _mark(p)) and not p.word("with", "using"):
        return tuple(units), target
    if units and is_actor:
        p.stuck()
        return None
    p.left = before
    p.word("at", "on")
    if not (target := _mark(p) or named_target(p)):
        return None
    if p.word("with", "using"):
        return (stack, target) if (stack := _stack(p)) else None
    p.word("at", "on", "against", "into")
    p.stuck()
    foes = [u.id for u in roster.values() if target in roster and u.seat != roster[target].seat and able(u.figures)]
    return ((foes[0],), target) if len(foes) == 1 and p.done else None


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
    unit = named_unit(p)
    p.word(*things)
    return orders.Build(unit) if unit else None


def named_spell(p: Phrase) -> str | None:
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
        if not (spell := named_spell(p)):
            return None
    if not unit and p.word("with", "by") and not (unit := named_unit(p)):
        return None
    figures = p.words.data.spells[spell]
    kind = orders.Pray if figures.kind == "prayer" else orders.Cast
    before = list(p.left)
    # In "summon a Pale Swarm at J19", the being is no target.
    if not (figures.target == "open hex" and any(p.words.data.roster[id].figures.is_being for id in p.kind())):
        p.left = before
    p.word("on", "at", "upon", "to", "in", "into", "for")
    if p.done or p.word("with", "front of", "next to", "beside", "near", "behind"):
        form = kind(spell, "HEX" if "hex" in figures.target else "UNIT")
        raise UnreadableOrder("where", f'Name its target, as "{form}". Its range is {figures.range}.')
    target = (_mark(p) if figures.target == "enemy" else None) or named_target(p)
    if not unit and p.word("with", "by", "using") and not (unit := named_unit(p)):
        return None
    return kind(spell, target, unit) if target else None


def release(p: Phrase) -> Order | None:
    spell = named_spell(p)
    p.word("on", "at", "from")
    return orders.Release(spell, None if p.done else named_target(p)) if spell else None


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


def named_phase(p: Phrase) -> Any:
    word = p.word(*PHASE_WORDS)
    p.word("phase")
    return PHASE_WORDS.get(word or "")


def pause(p: Phrase) -> Order | None:
    if p.word("before"):
        phase = named_phase(p)
        return orders.Pause(PHASES[PHASES.index(phase) - 1]) if phase in PHASES[1:] else None
    linked = p.word("after")
    phase = named_phase(p)
    p.word("here")
    return orders.Pause(phase) if phase or not linked else None
