"""Noting how the table stood before each action, while a card that can take one back is in play."""

from pbem.engine import Consequences, Seat
from pbem.games.warlords.model import facts
from pbem.games.warlords.model.state import Action, State
from pbem.games.warlords.rules import targeting
from pbem.games.warlords.rules.declaring import Declare
from pbem.games.warlords.rules.definitions import Ability
from pbem.games.warlords.rules.moments import Pause, settling
from pbem.games.warlords.rules.queries import REMEMBERS
from pbem.games.warlords.rules.undoing import parts_of

HALFWAY = ("step", "roll", "dying")


def within_reach(state: State) -> int:
    """How many actions could be taken back just now. What the turn itself brings about is no action."""
    fixed = {action.id for action in state.stack if action.kind in HALFWAY and not action.part_of}
    return sum(fixed.issubset(checkpoint.under) for checkpoint in state.checkpoints)


def played_in(deed: Consequences) -> Action | None:
    """Its card or ability, unless it is a move or an ordinary attack."""
    return next((item.action for item in deed if isinstance(item, Declare) and item.action.name), None)


def undoable(state: State, seat: Seat, deed: Consequences) -> Consequences:
    # An older checkpoint must not outlive this deed, though the card that wanted it has gone.
    wanted = state.checkpoints or any(remembers(state, source) for source, remembers in REMEMBERS(state))
    if not wanted:
        return deed
    fast = False
    if played := played_in(deed):
        if isinstance(ability := targeting.playable_of(played), Ability):
            if ability.undoes:
                return deed
            fast = ability.timing != "slow"
        else:
            fast = played.carried or state.figures(played.name).fast
    done = [] if state.under_way else [settling(state), Pause(Action("acted", seat))]
    return [facts.Checkpointed(fast), *parts_of(state.serial + 1, deed), *done]
