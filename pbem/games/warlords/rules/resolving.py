"""The action on top of the stack takes effect (Part Fifteen)."""

from msgspec.structs import replace

from pbem.engine import Consequence, Consequences, Context, Step, secret
from pbem.games.warlords.model import facts
from pbem.games.warlords.model.state import BETWEEN_ACTIONS, Action, State
from pbem.games.warlords.rules import explanations, movement, targeting, zones
from pbem.games.warlords.rules.checkpoints import HALFWAY
from pbem.games.warlords.rules.combat import Strike
from pbem.games.warlords.rules.definitions import Ability, Definition, Playable
from pbem.games.warlords.rules.effects import Attach, lasting
from pbem.games.warlords.rules.life import CheckState, Death, cancelling, describe
from pbem.games.warlords.rules.moments import Settle
from pbem.games.warlords.rules.responses import Offer
from pbem.games.warlords.rules.summoning import Materialise
from pbem.games.warlords.rules.undoing import parts_of


class Resolve(Step, frozen=True):
    def run(self, context: Context[State]) -> Consequences:
        action = context.state.stack[-1]
        consequences = self._resolve(context, action)
        if not context.state.checkpoints:
            return consequences
        is_moment = action.kind in (*HALFWAY, *BETWEEN_ACTIONS)
        return parts_of(action.part_of if is_moment else action.id, consequences)

    def _resolve(self, context: Context[State], action: Action) -> Consequences:
        state = context.state
        ended = facts.ActionEnded(action.id, action.seat, describe(action), "resolved")
        match action.kind:
            case "move":
                return [ended, *movement.making(state, action), CheckState()]
            case "attack":
                if (attacker := state.pieces.get(action.piece or "")) and attacker.controller != action.seat:
                    return cancelling(action, "failed")
                return [ended, Strike(action.piece or "", action.target)]
            case "card" | "copy" | "ability":
                playable = targeting.playable_of(action)
                # A creature that played it may have gone, or changed sides.
                forsaken = action.mind not in state.minds_of(action.seat)
                if action.carried or forsaken or not (aimed := _still_aimed(state, action, playable)):
                    return cancelling(action, "failed")
                effect = _effect_of(state, aimed, playable)
                context.explain(lambda: explanations.decided(action, effect))
                return [ended, *effect, CheckState()]
        closed: list[Consequence] = [secret(facts.MomentClosed(action.id))]
        if action.roll:
            closed.append(secret(facts.RollRestored(action.roll)))
        if action.kind == "dying":
            closed.append(Death(action.target, "wounds" if action.words == ("wounds",) else "destroyed"))
        return closed


def _offer_or_resolve(action: Action) -> Step:
    return Resolve() if action.offered else Offer(action.id)


Settle.step_for = _offer_or_resolve


def _still_aimed(state: State, action: Action, playable: Playable) -> Action | None:
    """Of many targets, those still legal are kept. Any other target that has gone makes it fail."""
    is_creature = isinstance(playable, Definition) and playable.figures.type == "creature" and not playable.lasts
    if is_creature:
        return action
    kept = replace(action, marks=())
    for place, aim in enumerate(playable.aims):
        marks = action.marks[place:] if aim.count in ("many", "any") else action.marks[place : place + 1]
        paid = playable.sacrifice(state, action) if isinstance(playable, Ability) and playable.sacrifice else None
        for mark in marks:
            if (paid and mark.piece == paid) or targeting.is_legal(state, kept, aim, mark):
                kept = replace(kept, marks=(*kept.marks, mark))
        if len(kept.marks) <= place and (marks or aim.count not in ("optional", "any")):
            return None
    retargets = playable.aims and playable.aims[0].retargets
    return action if retargets else kept


def _effect_of(state: State, action: Action, playable: Playable) -> list[Consequence]:
    kept = []
    if keeper := action.keeper:
        action, kept = replace(action, cards=()), [Attach(replace(keeper, cards=keeper.cards + action.cards))]
    own = list(playable.resolution(state, action)) if playable.resolution else []
    if not isinstance(playable, Definition) or playable.keeps_card:
        return [*own, *kept]
    if playable.figures.type == "creature":
        return [Materialise(action), *own]
    if playable.lasts:
        effect = lasting(action, playable)
        return [Attach(effect), *(playable.settles(state, effect) if playable.settles else ()), *own, *kept]
    return [*own, *kept, *zones.discarding(action.cards)]
