"""What the position means: lead units, stacking, engagement, sight, cover and present factors (H3, H4, H8)."""

from collections.abc import Iterator, Sequence

from pbem.engine import Seat, listed
from pbem.games.warleader.model.facts import Term
from pbem.games.warleader.model.figures import Effect, Modify, Obscure
from pbem.games.warleader.model.hexes import FRONT, Direction, Hex
from pbem.games.warleader.model.state import State, Unit, Works

QUALITY = {"elite": -10, "veteran": 0, "green": 5, "conscript": 10}
SHAKEN_AF = -3
EARTHWORK_COVER = 10
LEADER_REACH = 2
PER_RATING = -5


def terms(*parts: tuple[str, int]) -> tuple[Term, ...]:
    return tuple(Term(name, value) for name, value in parts if value)


def total(parts: Sequence[Term]) -> int:
    return sum(term.value for term in parts)


def lead(state: State, units: Sequence[Unit]) -> Unit:
    """The GC, or else the IC with the highest DF."""
    if len(units) == 1:
        return units[0]

    def rank(unit: Unit) -> tuple[bool, int, int]:
        entry = state.data.roster[unit.id]
        return not entry.figures.is_group, 0 if entry.figures.is_group else -defense(state, unit), entry.number

    return min(units, key=rank)


def led(state: State, units: Sequence[Unit]) -> list[Unit]:
    """The same units, with their lead unit first."""
    first = lead(state, units)
    return [first, *(unit for unit in units if unit.id != first.id)]


def facing_of(state: State, hex: Hex) -> Direction:
    return lead(state, state.at(hex)).facing


def has_room(state: State, hex: Hex, units: Sequence[Unit]) -> bool:
    """A hex holds one GC and two ICs, and never enemies together."""
    together = {unit.id: unit for unit in (*state.at(hex), *units)}.values()
    groups = sum(state.figures(unit).is_group for unit in together)
    return groups <= 1 and len(together) - groups <= 2 and len({unit.seat for unit in together}) == 1


def enemies_beside(state: State, hex: Hex, seat: Seat) -> list[Unit]:
    near = state.board.neighbours[hex].values()
    return [unit for unit in state.units.values() if unit.seat != seat and unit.hex in near]


def is_engaged(state: State, unit: Unit) -> bool:
    return bool(enemies_beside(state, unit.hex, unit.seat))


def enemy_distance(state: State, unit: Unit) -> int:
    """To the nearest that is Fit or Shaken."""
    return min((state.board.distance(unit.hex, e.hex) for e in state.army(1 - unit.seat) if e.stands), default=99)


def enemy_fronts(state: State, seat: Seat) -> dict[Hex, Unit]:
    """The hexes in the Front of a Fit or Shaken enemy GC, each with one such enemy."""
    neighbours = state.board.neighbours
    return {
        neighbours[enemy.hex][side]: enemy
        for enemy in reversed(state.army(1 - seat))
        if enemy.stands and state.figures(enemy).is_group
        for side in FRONT[enemy.facing]
        if side in neighbours[enemy.hex]
    }


def effects_on(state: State, target: str) -> Iterator[tuple[str, Effect]]:
    for lasting in state.lasting:
        if lasting.target == target:
            yield from ((lasting.spell, effect) for effect in state.data.spells[lasting.spell].effects)


def attack_terms(state: State, unit: Unit) -> tuple[Term, ...]:
    spells = terms(*((name, e.af) for name, e in effects_on(state, unit.id) if isinstance(e, Modify)))
    parts = (Term(unit.id, state.figures(unit).af), *spells, *terms(("Shaken", SHAKEN_AF * (unit.status == "shaken"))))
    return (*parts, *terms(("at least 0", max(0, -total(parts)))))


def defense_terms(state: State, unit: Unit) -> tuple[Term, ...]:
    if not unit.stands:
        return (Term(unit.id, 0),)
    spells = terms(*((name, e.df) for name, e in effects_on(state, unit.id) if isinstance(e, Modify)))
    return (Term(unit.id, state.figures(unit).df), *spells)


def defense(state: State, unit: Unit) -> int:
    return total(defense_terms(state, unit))


def quality(state: State, unit: Unit) -> tuple[str, int]:
    grade = state.figures(unit).grade
    return grade.title(), QUALITY[grade]


def support(state: State, unit: Unit) -> tuple[Term, ...]:
    """What the best Fit or Shaken Leader within two hexes takes off another friend's roll."""
    leaders = [
        (leader.id, PER_RATING * state.figures(leader).rating)
        for leader in state.army(unit.seat)
        if state.figures(leader).role == "leader" and leader.stands and leader.id != unit.id
        if state.board.distance(leader.hex, unit.hex) <= LEADER_REACH
    ]
    return terms(min(leaders, key=lambda leader: leader[1])) if leaders else ()


def obstruction(state: State, origin: Hex, hex: Hex) -> str | None:
    """Why there is no line of sight, if there is none."""
    board, limit = state.board, state.data.scenario.sight
    if limit and board.distance(origin, hex) > limit:
        return f"sight is limited to {limit} hexes"
    level = max(board.terrain[origin].level, board.terrain[hex].level)
    groups = {unit.hex: unit.id for unit in state.units.values() if state.figures(unit).is_group}

    def blocker(between: Hex) -> str | None:
        terrain = board.terrain[between]
        found = [name for name, effect in effects_on(state, between) if isinstance(effect, Obscure)]
        if terrain.height + (between in groups) > level:
            found.append(f"the {terrain.id}" if terrain.height > level else groups[between])
        return f"{found[0]} at {between}" if found else None

    # Of several, the westernmost is named.
    if found := min(
        board.grid.obstacles(origin, hex, blocker), key=lambda some: [*map(board.place.get, some)], default=()
    ):
        return f"the line is blocked by {listed(filter(None, map(blocker, found)))}"
    return None


def sees(state: State, origin: Hex, hex: Hex) -> bool:
    return not obstruction(state, origin, hex)


def in_front_arc(state: State, unit: Unit, hex: Hex) -> bool:
    return state.board.grid.ahead(unit.hex, facing_of(state, unit.hex), hex)


def defenses(state: State, origin: Hex, hex: Hex) -> str | None:
    """The field defenses that an attack on `hex` would cross."""
    works = state.works.get(hex, Works(hex))
    crossing = set(state.board.grid.toward(hex, origin))
    return "earthwork" if crossing & set(works.earthwork) else "stakes" if crossing & set(works.stakes) else None


def cover(state: State, origin: Hex, hex: Hex, *, melee: bool) -> tuple[Term, ...]:
    terrain = state.board.terrain[hex]
    from_below = melee and state.board.terrain[origin].level < terrain.level
    spells = [
        (name, effect.cover)
        for name, effect in effects_on(state, hex)
        if isinstance(effect, Modify) or (isinstance(effect, Obscure) and not melee)
    ]
    return terms(
        (terrain.id, terrain.melee_cover if melee else terrain.fire_cover),
        ("uphill", terrain.cover_from_below * from_below),
        ("earthwork", EARTHWORK_COVER * (hex in state.works and defenses(state, origin, hex) == "earthwork")),
        *spells,
    )
