"""What follows a death: corpses, dropped items, harvested mana, and passengers with nothing under them."""

from collections import Counter
from collections.abc import Sequence

from pbem.engine import Seat
from pbem.games.lshtg.model import facts
from pbem.games.lshtg.model.board import Square, distance
from pbem.games.lshtg.model.labels import roster
from pbem.games.lshtg.model.pieces import Corpse, Unit
from pbem.games.lshtg.model.profiles import Profile
from pbem.games.lshtg.model.state import State
from pbem.games.lshtg.rules import items
from pbem.games.lshtg.rules.draft import Draft


def can_fly(profile: Profile, unit: Unit) -> bool:
    return profile.flies and profile.hp - unit.wounds > profile.sinks_at


def officers(state: State, seat: Seat) -> list[Unit]:
    """The leaders and casters that may matter beyond their own square. It spares looking into every soldier."""
    kinds = {figures.name for figures in state.data.units if figures.stats.leads}
    return [unit for unit in state.sides[seat].units.values() if unit.kind in kinds or unit.lucky]


def lose(draft: Draft, units: Sequence[Unit], cause: str, *, died: bool = True) -> None:
    """Units of one seat are lost outside battle, and their owner is told."""
    for square in dict.fromkeys(unit.square for unit in units):
        draft.tell(units[0].owner, "lost", square, roster(unit for unit in units if unit.square == square), cause)
    bury(draft, units, died=died)


def bury(draft: Draft, units: Sequence[Unit], *, died: bool = True) -> None:
    """Take units off the map. Unless they `died`, they leave no corpse."""
    squares: dict[Square, list[Unit]] = {}
    for unit in units:
        squares.setdefault(unit.square, []).append(unit)
    for square, dead in squares.items():
        items.drop(draft, square, dead)
        if died:
            _harvest(draft, square, dead)
            if draft.state.ground(square).terrain != "lava":
                _leave_corpses(draft, square, dead)
    carriers = {(unit.owner, unit.square) for unit in units if draft.profile(unit).room}
    # Passengers are let go first, so that no unit is ever seen on a carrier that is gone.
    for seat, square in sorted(carriers):
        gone = {unit.number for unit in squares[square] if unit.owner == seat}
        draft.change((unit for unit in draft.state.sides[seat].at(square) if unit.carrier in gone), carrier=0)
    draft.put((), units)
    for seat, square in sorted(carriers):
        settle(draft, seat, square)
    for square in squares:
        items.pick_up(draft, square)


def _leave_corpses(draft: Draft, square: Square, dead: Sequence[Unit]) -> None:
    state = draft.state
    heap = Counter({(c.kind, c.round, c.level, c.abilities): c.count for c in state.corpses.get(square, ())})
    fallen = [(unit.kind, state.round, unit.level, unit.abilities) for unit in dead if not unit.unkilled]
    if fallen:
        heap.update(fallen)
        corpses = (Corpse(kind, round, count, *rest) for (kind, round, *rest), count in sorted(heap.items()))  # type: ignore[arg-type]
        draft.record(facts.CorpsesChanged(square, tuple(corpses)))


def _harvest(draft: Draft, square: Square, dead: Sequence[Unit]) -> None:
    kinds = {f.name for f in draft.data.units if any(ability.gives.harvests for ability in f.abilities)}
    for seat in draft.state.living:
        for unit in [unit for unit in draft.state.sides[seat].units.values() if unit.kind in kinds]:
            profile = draft.profile(unit)
            if profile.harvests and distance(unit.square, square) <= profile.range:
                gain = profile.harvests * len(dead)
                draft.change([unit], mana=unit.mana + gain, harvest=unit.harvest + gain)


def settle(draft: Draft, seat: Seat, square: Square) -> None:
    """Bring down whoever has nothing to hold them up, and burn whoever then stands on lava."""
    side = draft.state.sides[seat]
    units = side.at(square)
    draft.change((u for u in units if u.carrier and not draft.profile(side.units[u.carrier]).room), carrier=0)
    units = side.at(square)
    draft.change((u for u in units if u.aloft and not u.carrier and not can_fly(draft.profile(u), u)), aloft=False)
    draft.change((u for u in units if u.aloft and u.carrier and not side.units[u.carrier].aloft), aloft=False)
    if draft.state.ground(square).terrain == "lava":
        grounded = [unit for unit in side.at(square) if not unit.aloft and not unit.carrier]
        if burnt := [unit for unit in grounded if not draft.profile(unit).goes_anywhere]:
            lose(draft, burnt, "came down on lava")
