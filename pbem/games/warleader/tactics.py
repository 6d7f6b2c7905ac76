"""How the bot weighs a place on the map. Values are in hundredths of a Casualty."""

from collections.abc import Sequence

from msgspec.structs import replace

from pbem.engine import Seat
from pbem.games.warleader.facts import Odds
from pbem.games.warleader.hexes import DIRECTIONS, FRONT, TURNS, Direction, Hex, aspect
from pbem.games.warleader.rules import combat, melee
from pbem.games.warleader.rules.queries import (
    LEADER_REACH,
    attack_terms,
    cover,
    defense,
    enemies_beside,
    is_engaged,
    quality,
    sees,
    total,
)
from pbem.games.warleader.rules.routes import Routes
from pbem.games.warleader.state import State, Unit

PER_POINT_OF_DISTANCE = 7
TAKING, HOLDING = 70, 45
# What makes it close in on an even fight.
BOLDNESS = 10
# An enemy this near an objective could take it in a turn or two.
THREAT = 8
GUARD_REACH = 2
SAFE_DISTANCE = 4


def harm(shift: int) -> int:
    """Half of all Morale Checks fail, and a score below zero needs none."""
    return (max(0, min(100, 55 - shift)) + max(0, min(100, -shift))) // 2


def worth(state: State, attack: Odds) -> int:
    target = state.units[attack.targets[0]]
    return harm(combat.shift(attack)) // (1 if target.stands else 2)


def enemy_distance(state: State, unit: Unit) -> int:
    return min((state.board.distance(unit.hex, e.hex) for e in state.army(1 - unit.seat) if e.stands), default=99)


def danger(state: State, unit: Unit) -> int:
    """What the enemies beside it would do to a unit standing there. One that is busy may strike elsewhere."""
    harms = 0
    for enemy in enemies_beside(state, unit.hex, unit.seat):
        if enemy.stands:
            strength = total(attack_terms(state, enemy))
            if state.board.hexside(enemy.hex, unit.hex) not in FRONT[enemy.facing]:
                strength = (strength + 1) // 2
            side = aspect(unit.facing, state.board.hexside(unit.hex, enemy.hex))
            edge = strength - defense(state, unit) - melee.EXPOSURE[side]
            shift = (
                quality(state, enemy)[1] + total(cover(state, enemy.hex, unit.hex, melee=True)) + combat.PER_EDGE * edge
            )
            busy = any(other.id != unit.id and other.stands for other in enemies_beside(state, enemy.hex, enemy.seat))
            harms += harm(shift) // (3 if busy else 1)
    return harms


def goals(state: State, seat: Seat) -> dict[str, Hex]:
    """The nearest troops take or guard each objective that needs it, and the rest make for the fighting."""
    board, enemies = state.board, state.army(1 - seat)
    troops = [unit for unit in state.army(seat) if unit.stands and state.figures(unit).is_group]
    threats = [enemy.hex for enemy in enemies if enemy.stands and state.figures(enemy).is_group]
    wanted = [
        hex
        for hex, holder in state.objectives.items()
        if holder != seat or any(board.distance(hex, threat) <= THREAT for threat in threats)
    ]

    def turns_to(unit: Unit, hex: Hex) -> int:
        figures = state.figures(unit)
        reluctance = 15 * bool(figures.fire) + 5 * figures.is_mounted + 5 * (unit.status != "fit")
        return 10 * board.costs_to(hex, figures.is_mounted)[unit.hex] // max(1, figures.mf) + reluctance

    found: dict[str, Hex] = {}
    takers = [u for u in troops if state.figures(u).class_ != "artillery" and not state.figures(u).is_being]
    for _, id, hex in sorted((turns_to(unit, hex), unit.id, hex) for unit in takers for hex in wanted):
        if id not in found and hex not in found.values():
            found[id] = hex
    on_guard = bool(state.objectives) and all(holder == seat for holder in state.objectives.values())
    for unit in troops:
        # A side that holds everything lets the enemy come to it.
        if on_guard and any(board.distance(unit.hex, hex) <= GUARD_REACH for hex in state.objectives):
            found.setdefault(unit.id, unit.hex)
        near = [threat for threat in threats if board.distance(unit.hex, threat) <= state.figures(unit).mf + 1]
        choices = near or wanted or [*state.objectives] or [enemy.hex for enemy in enemies] or [unit.hex]
        found.setdefault(unit.id, min(choices, key=lambda hex: board.distance(unit.hex, hex)))
    return found


def facing_for(state: State, unit: Unit, hex: Hex, allowed: Sequence[Direction]) -> Direction:
    """The nearest it can get to facing the nearest enemy."""
    enemies = state.army(1 - unit.seat)
    if not enemies:
        return allowed[0]
    nearest = min(enemies, key=lambda e: state.board.distance(hex, e.hex) + 3 * (not e.stands))
    side = state.board.hexside(hex, nearest.hex)
    return min(allowed, key=lambda facing: TURNS[facing, side])


def value(state: State, unit: Unit, goal: Hex | None) -> int:
    """Of a GC standing as given, which need not be where the state has it."""
    figures, board = state.figures(unit), state.board
    away = board.costs_to(goal, figures.is_mounted)[unit.hex] if goal else 0
    terrain = board.terrain[unit.hex]
    score = -PER_POINT_OF_DISTANCE * away + (terrain.melee_cover + terrain.cover_from_below) // 4
    if unit.hex in state.objectives and not figures.is_being:
        score += HOLDING if state.objectives[unit.hex] == unit.seat and unit.hex == goal else 0
        score += TAKING if state.objectives[unit.hex] != unit.seat else 0
    if unit.status != "fit" and unit.hex not in state.objectives:
        # Fall back, to where it can rally in peace.
        score = PER_POINT_OF_DISTANCE * min(SAFE_DISTANCE, enemy_distance(state, unit)) - away
    if legal := melee.legal_targets(state, unit):
        blow = max(worth(state, melee.blow(state, [unit], enemy.hex)) for enemy in legal)
        # A Shaken unit rallies only out of contact, and a shooter shoots only there.
        wary = unit.status != "fit" or figures.fire
        return score + blow - danger(state, unit) * (2 if wary else 1) + BOLDNESS
    if figures.fire:
        marks = [e for e in state.army(1 - unit.seat) if board.distance(unit.hex, e.hex) <= figures.fire.range]
        score += 25 * any(not is_engaged(state, enemy) and sees(state, unit.hex, enemy.hex) for enemy in marks)
        score -= 15 * (enemy_distance(state, unit) <= 2 < figures.fire.range - 1)
    return score


def _individual_value(state: State, unit: Unit) -> int:
    """A Hero joins a fight. Anyone else keeps out of it, near those who need support."""
    board, figures = state.board, state.figures(unit)
    troops = [u for u in state.army(unit.seat) if state.figures(u).is_group and u.status != "fleeing"]
    if not troops:
        return enemy_distance(state, unit)
    escort = next((troop for troop in troops if troop.hex == unit.hex and troop.stands), None)
    needy = [troop for troop in troops if troop.status != "fit" and figures.role == "leader"]
    front = min(needy or troops, key=lambda troop: enemy_distance(state, troop))
    score, nearest = -3 * board.distance(unit.hex, front.hex), enemy_distance(state, unit)
    if figures.af >= 3:
        return score + (30 + 20 * (nearest == 1) if escort else -40 * (nearest <= 2))
    for troop in troops:
        if board.distance(unit.hex, troop.hex) <= LEADER_REACH:
            score += 4 + 8 * (enemy_distance(state, troop) == 1)
            score += 16 * (troop.status != "fit" and figures.role == "leader")
    return score - (60 if nearest == 1 else 0 if escort else 8 * max(0, 4 - nearest))


def best_move(state: State, unit: Unit, goal: Hex | None) -> tuple[Hex, Direction]:
    routes = Routes(state, [unit])
    facings: dict[Hex, set[Direction]] = {}
    for way in routes.ways():
        turns = routes.turns_left(way)
        facings.setdefault(way.hex, set()).update(side for side in DIRECTIONS if TURNS[way.facing, side] <= turns)
    if not state.figures(unit).is_group:
        troops = [u.hex for u in state.army(unit.seat) if state.figures(u).is_group]
        hexes = [h for h in facings if any(state.board.distance(h, troop) <= LEADER_REACH for troop in troops)] or [
            *facings
        ]
        return max(hexes, key=lambda hex: _individual_value(state, replace(unit, hex=hex))), unit.facing
    places = [
        replace(unit, hex=hex, facing=facing_for(state, unit, hex, [side for side in DIRECTIONS if side in allowed]))
        for hex, allowed in facings.items()
    ]
    best = max(places, key=lambda there: value(state, there, goal))
    return best.hex, best.facing
