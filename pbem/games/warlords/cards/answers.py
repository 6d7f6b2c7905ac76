"""Spells that stop, turn, hurry or take back what is being done."""

from msgspec.structs import replace

from pbem.engine import Consequences, Context, Seat, Step, secret
from pbem.games.warlords.model import facts
from pbem.games.warlords.model.state import Action, State
from pbem.games.warlords.rules import aims, queries, zones
from pbem.games.warlords.rules.declaring import labels
from pbem.games.warlords.rules.definitions import creature, spell
from pbem.games.warlords.rules.life import cancelling


def aimed_at(state: State, action: Action) -> Action:
    other = state.action(action.marks[0].action)
    assert other
    return other


spell(
    "Counterspell",
    "common",
    2,
    aims.CARD_BEING_CAST,
    fast=True,
    resolution=lambda state, action: cancelling(aimed_at(state, action), "countered"),
    text="Stops a card as it is cast. What was paid for it stays spent.",
    usage=("if enemy casts spell then cast Counterspell",),
)

redirect = spell(
    "Redirect",
    "rare",
    4,
    aims.pending(
        "a spell with a target", lambda s, a, other: aims.is_pending_spell(s, other) and other.marks, retargets=True
    ),
    fast=True,
    text="Name a spell being cast, and then its new target.",
    usage=("cast Redirect on Kill, enemy Archer",),
)
redirect.unless(lambda state, action: None if action.marks[1:] else "Name the spell and then its new target.")


@redirect.resolves
def turn_aside(state: State, action: Action) -> Consequences:
    spell = aimed_at(state, action)
    # A copy of this card may have been given a spell and no new target.
    turned = replace(spell, marks=action.marks[1:] or spell.marks)
    return [facts.ActionChanged(turned, labels(state, turned))]


spell(
    "Spellhack",
    "uncommon",
    1,
    aims.pending("a slow spell", lambda state, action, other: other.carried),
    fast=True,
    carries=True,
    harmless=True,
    resolution=lambda state, action: [facts.ActionChanged(replace(aimed_at(state, action), carried=False))],
    text="Cast it with a slow spell from your hand, paying for both, and that spell is fast.",
    usage=("cast Spellhack with Kill on enemy Archer",),
)

shalmehr = creature(
    "Shalmehr",
    "rare",
    12,
    6,
    4,
    6,
    text="Use it to undo this turn's latest move, attack or slow play, unless that showed a secret. It works once a "
    "turn, or once a round under the balanced rules.",
    usage=("if enemy has acted then use Shalmehr", "ask when enemy has acted"),
)
shalmehr.answers(queries.REMEMBERS)(lambda state, source: True)
take_back = shalmehr.ability()


@take_back.unless
def nothing_to_undo(state: State, action: Action) -> str | None:
    if state.is_balanced and state.used(f"undid {action.piece}", state.players[action.seat].round_began):
        return f"{action.name} can do that once a round, and already has."
    if not state.checkpoint:
        return "There is nothing to take back: this turn has had no such deed, or it showed a secret."
    busy = any(other.kind != "acted" for other in state.stack)
    return "A deed can be taken back only once it is done." if busy else None


class Undo(Step, frozen=True):
    seat: Seat

    def run(self, context: Context[State]) -> Consequences:
        context.consult_hidden()
        state = context.state
        if not state.checkpoint:
            return []
        # The cards of these later answers are back in their hands.
        later = [facts.ActionEnded(a.id, a.seat, a.name or a.kind, "failed") for a in state.stack if a.name]
        return [*later, secret(facts.TableRestored(state.checkpoint)), facts.ActionTakenBack(self.seat)]


take_back.resolves(lambda state, action: [zones.using(state, f"undid {action.piece}"), Undo(action.seat)])
