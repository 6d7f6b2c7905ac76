"""Moments that can be answered though nobody declared them: a step, a roll, a death, a turn's edge.

One goes on the stack only if somebody's standing order or `ask` watches for it.
"""

import operator
from collections.abc import Callable
from typing import ClassVar

from msgspec.structs import replace

from pbem.engine import Consequences, Context, Count, Seat, Step, secret
from pbem.games.warlords.model import facts
from pbem.games.warlords.model.orders import Cue, Named
from pbem.games.warlords.model.state import Action, ActionKind, State
from pbem.games.warlords.rules.naming import COMPARE, called, fits_mark, fits_piece, on_side
from pbem.games.warlords.rules.undoing import Undoable

_KINDS: dict[str, tuple[ActionKind, ...]] = {
    "casts": ("card",),
    "summons": ("card",),
    "uses": ("ability",),
    "attacks": ("attack",),
    "moves": ("move",),
    "enters": ("step",),
    "dies": ("dying",),
    "rolls": ("roll",),
    "starts": ("turn starts",),
    "ends": ("turn ends",),
    "acted": ("acted",),
    "every turn": (),
}
# Ids for moments, apart from the public count so that they leave no gap in it.
_FIRST_ID = 2**40


def cued(state: State, seat: Seat, cue: Cue, action: Action) -> bool:
    if action.kind not in _KINDS[cue.does] or (cue.does == "summons" and state.is_spell(action.name)):
        return False
    if cue.card and not _is_card(state, cue.card, action):
        return False
    if cue.by and not _acts(state, seat, cue.by, action):
        return False
    if roll := action.roll:
        compare = COMPARE[cue.comparison] if cue.comparison else operator.ge
        return cue.purpose in (None, roll.purpose) and bool(compare(roll.total, cue.amount))
    return not cue.on or any(fits_mark(state, seat, cue.on, mark) for mark in action.marks)


def _is_card(state: State, typed: str, action: Action) -> bool:
    names = [name for name in (action.name, action.partner) if name]
    return any(state.is_spell(name) if typed == "spell" else called(state, name, typed) for name in names)


def _acts(state: State, seat: Seat, by: Named, action: Action) -> bool:
    if not by.name and not by.square:
        return on_side(state, seat, by, action.seat)
    piece = state.pieces.get(action.piece or "")
    return bool(piece and fits_piece(state, seat, by, piece))


def is_watched(state: State, action: Action) -> bool:
    for seat in state.living:
        choices = state.players[seat].choices
        if any(
            cued(state, seat, cue, action) for cue in (*(order.cue for order in choices.standing), *choices.ask_when)
        ):
            return True
    return False


def opening(state: State, action: Action) -> Consequences:
    """Put a moment on the stack and let it be answered."""
    id = max([_FIRST_ID, *(other.id for other in state.stack)]) + 1
    return [secret(facts.MomentOpened(replace(action, id=id))), settling(state)]


def settling(state: State) -> "Settle":
    """The step that resolves whatever goes on the stack from now."""
    return Settle(tuple(action.id for action in state.stack))


class Pause(Undoable, frozen=True):
    """A moment with nothing of its own to resolve."""

    action: Action

    def proceed(self, context: Context[State]) -> Consequences:
        if not is_watched(context.state, self.action):
            return []
        return opening(context.state, replace(self.action, part_of=self.part_of))


class Settle(Step, frozen=True):
    """Work down the stack as far as the actions `beneath`: the newest is offered for answers, and then resolves."""

    beneath: tuple[Count, ...] = ()
    # Any chapter can lead to an answer, and an answer to any chapter. So the last of them, `resolving`, supplies this.
    step_for: ClassVar[Callable[[Action], Step]]

    def run(self, context: Context[State]) -> Consequences:
        stack = context.state.stack
        if not stack or stack[-1].id in self.beneath:
            return []
        return [Settle.step_for(stack[-1]), self]
