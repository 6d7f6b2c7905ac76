"""Stacks of six, armies and names."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import TypeVar

from msgspec.structs import replace

from pbem.engine import IllegalOrder, Seat, listed
from pbem.games.lshtg.model import orders
from pbem.games.lshtg.model.board import Square
from pbem.games.lshtg.model.pieces import Unit
from pbem.games.lshtg.model.profiles import STACK
from pbem.games.lshtg.rules import naming, policies
from pbem.games.lshtg.rules.draft import STACKS, Draft

KeyT = TypeVar("KeyT", bound=Hashable)
T = TypeVar("T")


def grouped(things: Iterable[T], key: Callable[[T], KeyT]) -> dict[KeyT, list[T]]:
    groups: dict[KeyT, list[T]] = {}
    for thing in things:
        groups.setdefault(key(thing), []).append(thing)
    return groups


def by_square(units: Iterable[Unit]) -> list[list[Unit]]:
    return list(grouped(units, lambda unit: unit.square).values())


def is_named(stack: str) -> bool:
    return bool(stack) and not (stack[0] == "S" and stack[1:].isdigit())


def _new_stack(draft: Draft, seat: Seat) -> str:
    return f"S{draft.next_number(seat, STACKS)}"


def restack(draft: Draft, units: Sequence[Unit]) -> None:
    """Sort units into stacks wherever they stand together: a leader at the head of each, then like with like."""
    changed = []
    for together in grouped(units, lambda unit: (unit.square, unit.section, unit.aloft, unit.hidden)).values():
        ranked = sorted(together, key=lambda unit: (-draft.profile(unit).leadership, unit.kind, unit.number))
        needed = -(-sum(draft.profile(unit).slot for unit in together) // STACK)
        stacks = [[unit] for unit in ranked[:needed] if draft.profile(unit).leadership]
        room = {index: STACK - draft.profile(head).slot for index, [head] in enumerate(stacks)}
        for unit in sorted(ranked[len(stacks) :], key=lambda unit: (draft.profile(unit).unarmed, unit.kind)):
            slot = draft.profile(unit).slot
            index = next((index for index, left in room.items() if slot <= left), len(stacks))
            if index == len(stacks):
                stacks.append([])
            stacks[index].append(unit)
            room[index] = room.get(index, STACK) - slot
            if not room[index]:
                del room[index]
        for stack in stacks:
            name = _new_stack(draft, stack[0].owner)
            changed += [replace(unit, stack=name) for unit in stack]
    draft.put(changed)


def fall_in(draft: Draft, newcomers: Sequence[Unit]) -> list[Unit]:
    """Put units of one square into stacks of their own type and calling that have room, or into new ones."""
    if not newcomers:
        return []
    seat, numbers = newcomers[0].owner, {unit.number for unit in newcomers}
    kinds = {unit.kind for unit in newcomers}
    present = [unit for unit in draft.state.sides[seat].at(newcomers[0].square) if unit.number not in numbers]

    def calling(unit: Unit) -> Hashable:
        return unit.kind, unit.section, unit.aloft, unit.hidden, unit.army, unit.task

    # Nobody takes less than a tenth of a place, so counting first spares looking at every full stack's members.
    sizes, slots = Counter(unit.stack for unit in present), {unit.kind: draft.profile(unit).slot for unit in newcomers}
    latest = {u.stack: u for u in present if u.kind in kinds and sizes[u.stack] * slots[u.kind] < STACK}
    filled = Counter[str]()
    for unit in present:
        if unit.stack in latest:
            filled[unit.stack] += draft.profile(unit).slot
    open_stacks = {calling(unit): stack for stack, unit in latest.items() if not is_named(stack)}
    changed = []
    for unit in newcomers:
        stack, slot = open_stacks.get(calling(unit)), slots[unit.kind]
        if stack is None or filled[stack] + slot > STACK:
            stack = open_stacks[calling(unit)] = _new_stack(draft, seat)
        filled[stack] += slot
        changed.append(replace(unit, stack=stack))
    draft.put(changed)
    return changed


def split_off(draft: Draft, leavers: Sequence[Unit]) -> list[Unit]:
    """Those who leave part of their stack behind become a stack of their own."""
    seat, numbers = leavers[0].owner, {unit.number for unit in leavers}
    side = draft.state.sides[seat]
    staying = {side.units[number].stack for number in side.posts[leavers[0].square] - numbers}
    for stack, members in grouped(leavers, lambda unit: unit.stack).items():
        if stack in staying:
            draft.change(members, stack=_new_stack(draft, seat))
    return draft.fresh(leavers)


def with_stack_mates(draft: Draft, units: Sequence[Unit]) -> list[Unit]:
    stacks, side = {unit.stack for unit in units}, draft.state.sides[units[0].owner]
    return [
        mate for square in dict.fromkeys(u.square for u in units) for mate in side.at(square) if mate.stack in stacks
    ]


def hiding_together(units: Sequence[Unit]) -> list[list[Unit]]:
    """Those of one square that hide as one: a stack, with any stack that it carries or is carried by."""
    stacks = {unit.number: unit.stack for unit in units}
    heads = {stack: stack for stack in stacks.values()}

    def head(stack: str) -> str:
        while heads[stack] != stack:
            stack = heads[stack]
        return stack

    for unit in units:
        if unit.carrier in stacks:
            heads[head(unit.stack)] = head(stacks[unit.carrier])
    return list(grouped(units, lambda unit: head(unit.stack)).values())


def expose(draft: Draft, seat: Seat, square: Square) -> None:
    """Nobody stays hidden in a stack, on a mount or under a rider that is in plain sight."""
    for group in hiding_together(draft.state.sides[seat].at(square)):
        if not all(unit.hidden for unit in group):
            draft.change((unit for unit in group if unit.hidden), hidden=False)


def form_stack(draft: Draft, seat: Seat, order: orders.Stack) -> None:
    units = naming.picked(draft.state, seat, order)
    if not order.name:
        return restack(draft, units)
    name = naming.claim(draft.state, seat, order.name, reusing="stack")
    members = {unit.number: unit for unit in (*naming.matching(draft.state, seat, orders.Pick(name)), *units)}.values()
    if len(squares := sorted({unit.square for unit in members})) > 1:
        reason = f"A stack stands in one square, and these are at {listed(squares[:6])}. An army may be spread out."
        raise IllegalOrder("stack.apart", reason, orders.Army(order.who, name))
    if sum(draft.profile(unit).slot for unit in members) > STACK:
        reason = "A stack holds six units, and a colossal one is a stack by itself. An army may be of any size."
        raise IllegalOrder("stack.too_big", reason, orders.Army(order.who, name))
    draft.change(units, stack=name)
    expose(draft, seat, squares[0])
    return None


def form_army(draft: Draft, seat: Seat, order: orders.Army) -> None:
    units = naming.picked(draft.state, seat, order)
    if not order.name:
        draft.change(units, army="")
        return
    name = naming.claim(draft.state, seat, order.name, reusing="army")
    doctrine = policies.doctrine(draft.state, seat, name)
    draft.put([replace(unit, army=name, policy=policies.merged(unit.policy, doctrine)) for unit in units])
    squares = {unit.square for unit in units}
    members = naming.matching(draft.state, seat, orders.Pick(name))
    restack(draft, [unit for unit in members if unit.square in squares and not is_named(unit.stack)])


def rename(draft: Draft, seat: Seat, order: orders.Rename) -> None:
    state = draft.state
    name = naming.claim(state, seat, order.name)
    if len(order.who) == 1 and (city := naming.find_city(state, seat, order.who[0].name)):
        return draft.set_city(replace(city, name=name))
    units = naming.picked(state, seat, order)
    if len(units) > 1:
        reason = f"That is {len(units)} units. Only one unit or city takes a name; several make an army or a stack."
        raise IllegalOrder("name.several", reason, orders.Army(order.who, name))
    draft.change(units, name=name)
    return None
