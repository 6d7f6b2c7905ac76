"""Putting an action on the stack."""

from msgspec.structs import replace

from pbem.engine import Consequences, Context
from pbem.games.warlords.model import facts
from pbem.games.warlords.model.figures import Amount
from pbem.games.warlords.model.state import Action, Mark, State
from pbem.games.warlords.rules.definitions import Replaceable


def label(state: State, mark: Mark) -> str:
    """A target as a report names it."""
    effect, action = state.effect(mark.effect), state.action(mark.action)
    if action and action.kind not in ("card", "copy"):
        return f"the {action.kind}" + (f" of {action.piece}" if action.piece else "")
    deck = None if mark.deck is None else f"deck {mark.deck + 1}"
    name = effect.name if effect else action.name if action else None
    return mark.piece or mark.square or mark.card or deck or name or "something gone"


def labels(state: State, action: Action) -> tuple[str, ...]:
    return tuple(label(state, mark) for mark in (action.marks[-1:] if action.kind == "move" else action.marks))


class Declare(Replaceable, frozen=True):
    """It is already paid for. One that is `forced` was not its seat's own choice."""

    action: Action
    price: Amount = 0
    forced: bool = False

    def happen(self, context: Context[State]) -> Consequences | None:
        state = context.state
        action = replace(self.action, id=state.serial + 1)
        response = action.seat != state.turn.seat and not self.forced
        return [facts.ActionDeclared(action, self.price, labels(state, action), response)]
