"""Passengers, and taking to the air."""

from collections import Counter
from collections.abc import Sequence

from msgspec.structs import replace

from pbem.engine import IllegalOrder, Seat
from pbem.games.lshtg.model import orders
from pbem.games.lshtg.model.board import Square
from pbem.games.lshtg.model.labels import label, title
from pbem.games.lshtg.model.pieces import Unit
from pbem.games.lshtg.model.profiles import WHOLE, Profile
from pbem.games.lshtg.rules import battle, casualties, hiding, naming, sight
from pbem.games.lshtg.rules.casualties import can_fly
from pbem.games.lshtg.rules.draft import Draft
from pbem.games.lshtg.rules.stacks import by_square, expose

LONGEST_FLIGHT = 5


def with_riders(draft: Draft, units: Sequence[Unit]) -> list[Unit]:
    """Units of one square, and all whom they carry."""
    numbers = {unit.number for unit in units}
    if not any(draft.profile(unit).room for unit in units):
        return list(units)
    here = draft.state.sides[units[0].owner].at(units[0].square)
    return [unit for unit in here if unit.number in numbers or unit.carrier in numbers]


def burdens(units: Sequence[Unit], draft: Draft) -> Counter[int]:
    """How much each carrier among these has on board."""
    borne = Counter[int]()
    for unit in units:
        if unit.carrier:
            borne[unit.carrier] += draft.profile(unit).bulk
    return borne


def _barred(rider: Profile, mount: Profile) -> str | None:
    if "Animal" in rider.tags and "Small" not in rider.tags:
        return "an Animal is carried only if it is Small"
    if mount.room == WHOLE and rider.unit_class not in ("LI", "HI") and not rider.flocks:
        return "a mount with room for one takes only infantry"
    return None


def load(draft: Draft, seat: Seat, order: orders.Load) -> None:
    state = draft.state
    mounts = [
        unit for unit in naming.picked(state, seat, order, "onto") if draft.profile(unit).room and not unit.carrier
    ]
    if not mounts:
        raise IllegalOrder("load.no_carrier", "None of those can carry. Cavalry can, unless Ridden, Small or carried.")
    numbers = {mount.number for mount in mounts}
    riders = [u for u in naming.picked(state, seat, order) if u.number not in numbers and u.carrier not in numbers]
    if not riders:
        raise IllegalOrder("load.nobody", "That leaves nobody to take on board.")
    for here in by_square(riders):
        borne = burdens(state.sides[seat].at(here[0].square), draft)
        near = [mount for mount in mounts if mount.square == here[0].square]
        draft.put([_board(draft, rider, near, borne) for rider in here])
        expose(draft, seat, here[0].square)


def _board(draft: Draft, rider: Unit, mounts: list[Unit], borne: Counter[int]) -> Unit:
    profile, why = draft.profile(rider), "no carrier with room left is in its square"
    while mounts and borne[mounts[0].number] >= draft.profile(mounts[0]).room:
        del mounts[0]
    for mount in mounts if not borne[rider.number] else ():
        if fault := _barred(profile, draft.profile(mount)):
            why = fault
        elif mount.aloft and not (rider.aloft or can_fly(profile, rider)):
            why = "its carrier must land first"
        elif mount.section != rider.section and sight.enemies(draft.state, rider.owner, rider.square):
            why = "with enemies about, it must be in its carrier's section"
        elif borne[mount.number] + profile.bulk <= draft.profile(mount).room:
            borne[mount.number] += profile.bulk
            place = {"section": mount.section, "aloft": mount.aloft}
            return replace(rider, carrier=mount.number, task=None, working=False, **place)
    if borne[rider.number]:
        why = "it has passengers of its own"
    raise IllegalOrder("load.no_room", f"{title(rider)} cannot be carried: {why}.")


def dismount(draft: Draft, riders: Sequence[Unit]) -> None:
    for rider in riders:
        profile, terrain = draft.profile(rider), draft.state.ground(rider.square).terrain
        if rider.aloft and not can_fly(profile, rider):
            raise IllegalOrder("unload.aloft", f"{title(rider)} is carried in the air. Its carrier must land first.")
        if terrain == "lava" and not rider.aloft and not profile.goes_anywhere:
            raise IllegalOrder("unload.lava", f"{title(rider)} would step off into lava.")
    draft.change(riders, carrier=0)


def unload(draft: Draft, seat: Seat, order: orders.Unload) -> None:
    """Naming a carrier unloads all on it."""
    units = [unit for here in by_square(naming.picked(draft.state, seat, order)) for unit in with_riders(draft, here)]
    if not (riders := [unit for unit in units if unit.carrier]):
        raise IllegalOrder("unload.nobody", f"{label(units)} neither carries nor is carried.")
    units_of = draft.state.sides[seat].units
    if any(rider.aloft and draft.profile(units_of[rider.carrier]).fills_sky for rider in riders):
        raise IllegalOrder("unload.sky", "Only passengers share that carrier's airspace. Send them to another square.")
    dismount(draft, riders)


def sky_is_taken(draft: Draft, party: Sequence[Unit], square: Square) -> bool:
    """Whether something that fills the airspace would share it. Hidden units are never in the way."""
    state, seat, numbers = draft.state, party[0].owner, {unit.number for unit in party}
    present = (unit for side in state.sides if square in side.posts for unit in side.at(square))
    others = [u for u in present if (u.number not in numbers if u.owner == seat else not u.hidden)]
    flying = [
        unit
        for unit in (*party, *(u for u in others if u.aloft and not draft.profile(u).long_legs))
        if not unit.carrier
    ]
    return len(flying) > 1 and any(draft.profile(unit).fills_sky for unit in flying)


def take_off(draft: Draft, party: Sequence[Unit]) -> list[Unit]:
    party = draft.change(party, aloft=True, section="outside", working=False)
    draft.change((unit for unit in party if not unit.carrier), flew=True)
    return draft.fresh(party)


def fly(draft: Draft, seat: Seat, order: orders.Fly) -> None:
    units = [unit for unit in naming.picked(draft.state, seat, order) if not unit.carrier]
    tall = [unit for unit in units if draft.profile(unit).long_legs]
    fliers = [unit for unit in units if can_fly(draft.profile(unit), unit)]
    if not fliers and not tall:
        raise IllegalOrder("fly.cannot", "None of those can fly.")
    if tired := [unit for unit in fliers if unit.flown >= LONGEST_FLIGHT]:
        raise IllegalOrder("fly.tired", f"{label(tired)} has flown for five turns and must rest for this one.")
    draft.change(tall, kneeling=False)
    for here in by_square(fliers):
        if sky_is_taken(draft, party := with_riders(draft, here), here[0].square):
            raise draft.doubt(IllegalOrder("fly.sky", f"The airspace at {here[0].square} has no room for them."))
        take_off(draft, party)


def touch_down(draft: Draft, units: Sequence[Unit]) -> None:
    """Units of one square land or kneel, with their passengers."""
    draft.change((unit for unit in units if unit.aloft), flew=True)
    draft.change((unit for unit in units if draft.profile(unit).long_legs), kneeling=True)
    draft.change(with_riders(draft, units), aloft=False)
    casualties.settle(draft, units[0].owner, units[0].square)


def alight(draft: Draft, units: Sequence[Unit]) -> None:
    """Fliers of one square come down unbidden, unless lava or an enemy is below."""
    if fliers := [unit for unit in units if unit.aloft and not unit.carrier]:
        state, square = draft.state, fliers[0].square
        if state.ground(square).terrain != "lava" and not sight.enemies(state, fliers[0].owner, square):
            touch_down(draft, fliers)


def land(draft: Draft, seat: Seat, order: orders.Land) -> None:
    units = [unit for unit in naming.picked(draft.state, seat, order) if not unit.carrier]
    if not (units := [unit for unit in units if unit.aloft or draft.profile(unit).long_legs]):
        raise IllegalOrder("land.grounded", "None of those is in the air under its own power.")
    for unit in units:
        if draft.state.ground(unit.square).terrain == "lava" and not draft.profile(unit).goes_anywhere:
            raise IllegalOrder("land.lava", f"Nothing can land on the lava at {unit.square}.")
    for here in by_square(units):
        square = here[0].square
        touch_down(draft, here)
        if not all(unit.hidden for unit in here):
            hiding.reveal(draft, draft.fresh(here))
            battle.fight(draft, seat, square, "entering")
