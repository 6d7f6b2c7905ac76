"""Spells that stop, turn, hurry or take back what is being done."""

from collections import Counter

from msgspec.structs import replace

from pbem.engine import Consequences, Context, Count, Seat, counted, secret
from pbem.games.warlords.model import facts
from pbem.games.warlords.model.state import Action, Effect, Mark, State
from pbem.games.warlords.rules import aims, checkpoints, queries, targeting, zones
from pbem.games.warlords.rules.declaring import labels
from pbem.games.warlords.rules.definitions import CARDS, creature, spell
from pbem.games.warlords.rules.life import cancelling
from pbem.games.warlords.rules.undoing import Undoable


def aimed_at(state: State, action: Action) -> Action:
    other = aims.spell_at(state, action.marks[0])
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
    aims.a_spell("a spell with a target", lambda state, action, other: other.marks, retargets=True),
    fast=True,
    text="Name a spell, being cast or in play, and then its new target.",
    usage=("cast Redirect on Kill, enemy Archer",),
)
redirect.unless(lambda state, action: None if action.marks[1:] else "Name the spell and then its new target.")


@redirect.resolves
def turn_aside(state: State, action: Action) -> Consequences:
    # A copy of this card may have been given a spell and no new target.
    if not (marks := action.marks[1:]):
        return []
    if effect := state.effect(action.marks[0].effect):
        return _moving(state, effect, marks)
    turned = replace(aimed_at(state, action), marks=marks)
    return [facts.ActionChanged(turned, labels(state, turned))]


def _moving(state: State, effect: Effect, marks: tuple[Mark, ...]) -> Consequences:
    """It keeps its counters and the time that it has left. Its new target may have gone in the meantime."""
    spell = aims.as_cast(state, effect)
    if not targeting.can_take(state, spell, marks):
        return []
    moved = replace(effect, marks=marks, bearer=effect.bearer and marks[0].piece)
    settles = CARDS[effect.name].settles
    return [facts.EffectChanged(moved), *(settles(state, moved) if settles else ())]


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
    text="Use it to undo this turn's latest action, as it is declared, halfway or once it is done. Give a number to "
    "go back that many actions, but no further than a slow one. It works once a turn, or once a round under the "
    "balanced rules.",
    usage=("if enemy has acted then use Shalmehr", "ask when enemy has acted", "use Shalmehr for 2"),
)
shalmehr.answers(queries.REMEMBERS)(lambda state, source: True)
take_back = shalmehr.ability(undoes=True, x=range(1, 1000), given_x=lambda state, action: 0)


@take_back.unless
def nothing_to_undo(state: State, action: Action) -> str | None:
    if state.is_balanced and state.used(f"undid {action.piece}", state.players[action.seat].round_began):
        return f"{action.name} can do that once a round, and already has."
    if reach := checkpoints.within_reach(state):
        return f"{action.name} can go back {counted(reach, 'action')} just now." if action.x > reach else None
    if state.under_way:
        return "What is happening now is no player's action, so it cannot be taken back."
    return "There is nothing to take back: this turn has had no action, or the last one put a player out."


class Undo(Undoable, frozen=True):
    """A deck gets back the cards that it had, shuffled, since somebody may have seen them."""

    seat: Seat
    actions: Count = 1

    def proceed(self, context: Context[State]) -> Consequences:
        context.consult_hidden()
        state = context.state
        if not (reach := checkpoints.within_reach(state)):
            return []
        kept = len(state.checkpoints) - min(reach, self.actions)
        before = state.checkpoints[kept]
        # The cards of whatever was still being played are back in their hands.
        undone = (action for action in state.under_way if action.id not in before.under)
        later = [
            secret(facts.MomentClosed(a.id))
            if a.kind in checkpoints.HALFWAY
            else facts.ActionEnded(a.id, a.seat, a.name or a.kind, "failed")
            for a in undone
        ]
        changed = [pile for pile, cards in enumerate(before.piles) if Counter(cards) != Counter(state.decks[pile])]
        return [
            *later,
            secret(facts.TableRestored(before.table, kept, tuple(range(before.serial + 1, state.serial + 1)))),
            facts.ActionTakenBack(self.seat),
            *(fact for pile in changed for fact in zones.restacking(context, pile, before.piles[pile])),
        ]


@take_back.resolves
def undo(state: State, action: Action) -> Consequences:
    return [zones.using(state, f"undid {action.piece}"), Undo(action.seat, action.x or 1)]
