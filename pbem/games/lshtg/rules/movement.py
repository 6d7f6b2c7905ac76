"""Routes, and the walk or flight along them. A party keeps together, at the pace of its slowest member."""

from collections.abc import Sequence

from msgspec.structs import replace

from pbem.engine import Seat
from pbem.games.lshtg.model import facts
from pbem.games.lshtg.model.board import TERRAINS, Square, xy
from pbem.games.lshtg.model.labels import label
from pbem.games.lshtg.model.paths import Gait, cheapest, step_cost
from pbem.games.lshtg.model.pieces import ALL_SPENT, Task, Unit
from pbem.games.lshtg.model.profiles import Profile, suffers
from pbem.games.lshtg.model.state import is_balanced
from pbem.games.lshtg.rules import battle, carrying, casualties, hiding, items, sections, sight, stacks
from pbem.games.lshtg.rules.carrying import LONGEST_FLIGHT
from pbem.games.lshtg.rules.draft import Draft


def speed(profile: Profile, unit: Unit) -> int:
    return max(0, profile.move - profile.tatters * (unit.wounds // 100))


def moves_left(profile: Profile, unit: Unit) -> int:
    held = unit.unpaid or unit.scrying or unit.flown >= LONGEST_FLIGHT or (profile.slow and unit.acted)
    return 0 if held or (unit.afflictions and suffers(unit, "frozen")) else max(0, speed(profile, unit) - unit.spent)


def gait_of(profile: Profile, flying: bool) -> Gait:
    return Gait(flying, profile.swims, profile.sure_footed, profile.goes_anywhere)


def will_fly(draft: Draft, movers: Sequence[Unit], task: Task) -> bool:
    return task.manner != "on foot" and all(casualties.can_fly(draft.profile(unit), unit) for unit in movers)


def party_gait(draft: Draft, movers: Sequence[Unit], task: Task) -> Gait:
    flying = will_fly(draft, movers, task)
    gaits = {gait_of(draft.profile(unit), flying) for unit in movers}
    return Gait(*(all(column) for column in zip(*gaits, strict=True)))


def route(draft: Draft, movers: Sequence[Unit], task: Task) -> list[Square] | None:
    """The squares ahead, by what their owner knows. It keeps clear of enemy cities that are not its goal."""
    state, seat = draft.state, movers[0].owner
    gait, rows, here = party_gait(draft, movers, task), sight.known_rows(state, seat), movers[0].square
    goals = [*task.via, task.goal]
    shunned = frozenset(city.square for city in sight.hostile_cities(state, seat)) - set(goals)
    if task.kind == "work" and TERRAINS[rows[xy(task.goal)[1] - 1][xy(task.goal)[0] - 1]] == "mountain":
        return _to_the_foot(draft, rows, gait, here, task.goal, shunned)
    path: list[Square] = []
    for start, goal in zip([here, *goals], goals, strict=False):
        if (leg := cheapest(rows, gait, start, goal, shunned)) is None:
            return None
        path += leg
    return path


def _to_the_foot(
    draft: Draft, rows: tuple[str, ...], gait: Gait, here: Square, peak: Square, shunned: frozenset[Square]
) -> list[Square] | None:
    feet = [
        square for square in draft.state.board.around(peak) if rows[xy(square)[1] - 1][xy(square)[0] - 1] not in "ml"
    ]
    ways = [way for foot in feet if (way := cheapest(rows, gait, here, foot, shunned)) is not None]
    return [*min(ways, key=lambda way: (len(shunned.intersection(way)), len(way)))] if ways else None


def abandon(draft: Draft, units: Sequence[Unit], why: str) -> None:
    if units := draft.change(units, task=None, banked=0, working=False):
        draft.tell(units[0].owner, "halted", units[0].square, label(units), why)


def walk(draft: Draft, movers: Sequence[Unit], task: Task) -> bool:
    """Take a party as far along its route as it gets this turn. Returns whether it is at the route's end."""
    path = route(draft, movers, task)
    if path is None:
        abandon(draft, movers, f"there is no way to {task.goal}")
        return False
    if not path:
        return True
    seat, flying = movers[0].owner, will_fly(draft, movers, task)
    party = carrying.with_riders(draft, movers)
    if any(unit.flown >= LONGEST_FLIGHT for unit in movers):
        # They rest together. If each rested in its own time, a large party would always be waiting for someone.
        carrying.alight(draft, movers)
        return False
    # Whoever has walked this turn is not also carried.
    if not all(moves_left(draft.profile(u), u) for u in movers) or any(u.carrier and u.moved for u in party):
        return False
    who, trail, stretch = label(party), [movers[0].square], _restful(draft, movers, path) if flying else path
    if not (party := _set_out(draft, party, flying)):
        return False
    told = 0

    def tell() -> int:
        if len(trail) > told + 1:
            goal = None if len(trail) > len(path) else task.goal
            draft.record(facts.Marched(seat, who, " ".join(trail[told:]), goal, task.kind == "join"), seat)
        return len(trail) - 1

    for square in stretch:
        before = party[0].square
        party = _step(draft, party, square, flying)
        if not party or party[0].square == before:
            break
        trail.append(square)
        if _is_contested(draft, seat, square):
            told = tell()
            if task.hide and hiding.check(draft, party):
                party = draft.fresh(party)
            elif party := _meet(draft, draft.fresh(party), flying, spotted=task.hide, halts=len(trail) <= len(path)):
                who = label(party)
            else:
                break
        else:
            _be_seen(draft, party)
            items.pick_up(draft, square)
            party = draft.fresh(party)
    tell()
    there = len(trail) > len(path)
    via = list(task.via)
    for square in trail:
        via = via[1:] if via and via[0] == square else via
    if len(via) < len(task.via):
        draft.change((unit for unit in draft.fresh(movers) if unit.task), task=replace(task, via=tuple(via)))
    return there


def _restful(draft: Draft, movers: Sequence[Unit], path: list[Square]) -> list[Square]:
    """On the last turn before a rest, fliers stop short of lava."""
    if max(unit.flown for unit in movers) < LONGEST_FLIGHT - 1:
        return path
    terrain = draft.state.board.terrain
    stretch = path[: min(moves_left(draft.profile(unit), unit) for unit in movers)]
    while stretch and terrain(stretch[-1]) == "lava":
        stretch.pop()
    return path if not stretch and terrain(movers[0].square) == "lava" else stretch


def _set_out(draft: Draft, party: list[Unit], flying: bool) -> list[Unit]:
    """Get a party into the air or Outside, as its journey needs. Nobody is returned if it cannot leave."""
    state, seat, square = draft.state, party[0].owner, party[0].square
    if flying:
        if not all(unit.aloft for unit in party) and carrying.sky_is_taken(draft, party, square):
            abandon(draft, [unit for unit in party if unit.task], "the airspace has no room for them")
            return []
        return stacks.split_off(draft, carrying.take_off(draft, party))
    if any(
        sections.furthest(state, seat, square, start, "outside") != "outside" for start in {u.section for u in party}
    ):
        abandon(draft, [unit for unit in party if unit.task], "enemies hold the way out of the city")
        return []
    if state.ground(square).terrain == "lava" and any(unit.aloft for unit in party):
        abandon(draft, [unit for unit in party if unit.task], "they cannot land on lava to walk")
        return []
    draft.change((unit for unit in party if unit.aloft and not unit.carrier), flew=True)
    return stacks.split_off(draft, draft.change(party, section="outside", aloft=False, working=False))


def _step(draft: Draft, party: list[Unit], square: Square, flying: bool) -> list[Unit]:
    """One square, if they can pay for it and are let go. Returns those of the party that are left."""
    state, seat, here = draft.state, party[0].owner, party[0].square
    leaving, entering = state.ground(here).terrain, state.ground(square).terrain
    movers = [(unit, draft.profile(unit)) for unit in party if not unit.carrier]
    costs = {unit.number: step_cost(gait_of(profile, flying), leaving, entering) or 1 for unit, profile in movers}
    left = {unit.number: moves_left(profile, unit) for unit, profile in movers}
    if short := {u.number for u, _ in movers if left[u.number] + u.banked < costs[u.number]}:
        # Those who only wait for the others save nothing.
        banks = ((u, u.banked + left[u.number] * (u.number in short)) for u, _ in movers)
        draft.put([replace(unit, banked=banked, spent=ALL_SPENT) for unit, banked in banks])
        return draft.fresh(party)
    if flying and sight.sees(state, seat, square) and carrying.sky_is_taken(draft, party, square):
        abandon(draft, [unit for unit, _ in movers], f"the airspace at {square} has no room for them")
        return draft.fresh(party)
    if not all(unit.hidden or unit.disengaged for unit in party) and battle.fight(draft, seat, here, "leaving"):
        survivors = draft.fresh(party)
        # Under the balanced rules only a stalemate lets them go on, and only if it has left the party as it was.
        if is_balanced(state.setup) and (len(survivors) < len(party) or not survivors[0].disengaged):
            return draft.change(survivors, spent=ALL_SPENT)
        party = _going_on(draft, party, flying)
        return party and _step(draft, party, square, flying)
    if leaving == "mountain" and not flying and not draft.unforeseeable(seat):
        climbers = [unit for unit, profile in movers if not profile.goes_anywhere]
        fallen = [unit for unit in climbers if draft.chance(seat, 50, f"{label([unit])} falls from the mountain")]
        if fallen:
            casualties.lose(draft, carrying.with_riders(draft, fallen), "fell from the mountain")
            if not (party := draft.fresh(party)):
                return []
    if not sight.sees(state, seat, square):
        draft.unforeseeable(seat)
    spent = {u.number: u.spent + max(0, costs[u.number] - u.banked) if not u.carrier else ALL_SPENT for u in party}
    moved = [
        replace(u, square=square, spent=spent[u.number], banked=0, moved=not u.carrier, hidden=False) for u in party
    ]
    return relocate(draft, moved)


def relocate(draft: Draft, moved: Sequence[Unit]) -> list[Unit]:
    """Store a party that is now in another square.

    Fliers that find no room in its airspace come in on the ground, so they learn of that only by seeing it.
    Nothing can land on lava, so there they crowd in.
    """
    square = moved[0].square
    crowded = any(unit.aloft for unit in moved) and carrying.sky_is_taken(draft, moved, square)
    if crowded and draft.state.ground(square).terrain != "lava":
        moved = [replace(unit, aloft=False, spent=ALL_SPENT) for unit in moved]
    draft.put(moved)
    _pass_by(draft, moved)
    return draft.fresh(moved)


def _is_contested(draft: Draft, seat: Seat, square: Square) -> bool:
    city = draft.state.cities.get(square)
    return bool(sight.enemies(draft.state, seat, square)) or (city is not None and city.owner not in (seat, None))


def _going_on(draft: Draft, party: Sequence[Unit], flying: bool) -> list[Unit]:
    """A party after a battle, less the passengers whose carriers fell. Fliers all wait for one that has sunk."""
    movers = draft.fresh(unit for unit in party if not unit.carrier)
    if not movers or (flying and not all(unit.aloft for unit in movers)):
        return []
    return carrying.with_riders(draft, movers)


def _meet(draft: Draft, party: list[Unit], flying: bool, *, spotted: bool, halts: bool) -> list[Unit]:
    """Returns those who go on. A battle that leaves the enemy standing ends the route."""
    seat, square = party[0].owner, party[0].square
    if arrive(draft, party, spotted=spotted) and sight.enemies(draft.state, seat, square):
        if halts:
            abandon(draft, [unit for unit in draft.fresh(party) if unit.task], "the enemy still stands in their way")
        return []
    return [] if is_balanced(draft.state.setup) else _going_on(draft, party, flying)


def arrive(draft: Draft, party: Sequence[Unit], *, spotted: bool = False) -> bool:
    """Whoever is there attacks first, unless the party was `spotted` as it hid. Returns whether there was a battle.

    If there was none, the two sides only see each other. Under the balanced rules, contact ends the move.
    """
    seat, square = party[0].owner, party[0].square
    if is_balanced(draft.state.setup) and _is_contested(draft, seat, square):
        party = draft.change(party, spent=ALL_SPENT)
    items.pick_up(draft, square)
    if battle.fight(draft, seat, square, "ambush" if spotted else "entering"):
        return True
    _be_seen(draft, party)
    return False


def _be_seen(draft: Draft, party: Sequence[Unit]) -> None:
    """By all who have eyes in its square, even from hiding. A scryer has been told already."""
    state, seat, square = draft.state, party[0].owner, party[0].square
    for other in sight.witnesses(state, square):
        watching = other != seat and square not in state.sides[other].scried
        if watching and (forces := sight.looks(state, [unit for unit in party if not unit.hidden])):
            draft.record(facts.Sighted(other, square, forces), other)


def _pass_by(draft: Draft, party: Sequence[Unit]) -> None:
    """A scryer sees whoever crosses its square, hidden or not."""
    state, seat, square = draft.state, party[0].owner, party[0].square
    for other in state.living:
        if other != seat and square in state.sides[other].scried:
            draft.record(facts.Sighted(other, square, sight.looks(state, party)), other)
