"""Cards that change a word of a spell."""

from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace

from pbem.engine import Consequences
from pbem.games.warlords.cards.common import in_play, replace_part
from pbem.games.warlords.cards.wounds import blast_of_doom
from pbem.games.warlords.model import board, facts
from pbem.games.warlords.model.figures import COMBAT_KEYWORDS, SHADOW_WALKING
from pbem.games.warlords.model.state import Action, Effect, Mark, State
from pbem.games.warlords.rules import aims, targeting
from pbem.games.warlords.rules.definitions import CARDS, Aim, creature, spell, word
from pbem.games.warlords.rules.effects import duration_of

TARGET_WORDS = ("Creature", "Warlord")
DURATIONS = ("Turn", "Round")
# A word may become another of its own group.
GROUPS: tuple[tuple[str, ...], ...] = (
    COMBAT_KEYWORDS,
    ("Magic", "Battle"),
    ("Strength", "Speed"),
    ("Move", "Attack"),
    ("Black", "White"),
    ("Heads", "Tails"),
    tuple(board.CASTLES),
    ("Deck", "Discard", "Hand"),
    DURATIONS,
    TARGET_WORDS,
)


def _spells(state: State, action: Action) -> Iterator[Mark]:
    yield from (Mark(effect=effect.id) for effect in in_play(state) if CARDS[effect.name].words)
    pending = (other for other in state.stack if aims.is_pending_spell(state, other))
    yield from (Mark(action=other.id) for other in pending if CARDS[other.name or ""].words)


def _spell(state: State, action: Action) -> Action | Effect:
    found = state.effect(action.marks[0].effect) or state.action(action.marks[0].action)
    assert found
    return found


def _changes(state: State, action: Action) -> list[tuple[str, ...]]:
    target = _spell(state, action)
    words = dict.fromkeys(word(target, printed) for printed in CARDS[target.name or ""].words)
    return [(old, new) for old in words for group in GROUPS if old in group for new in group if new != old]


def _objection(state: State, action: Action) -> str | None:
    target, reworded = _spell(state, action), targeting.reaimed(state, action)
    assert reworded
    aim = next(iter(CARDS[target.name or ""].aims), None)
    retargets = (
        action.words[0] in TARGET_WORDS and aim and not targeting.is_legal(state, reworded, aim, target.marks[0])
    )
    if retargets and not action.marks[1:]:
        return f"The spell will need a {action.words[1]} as its target. Name one after it."
    if action.marks[1:] and not retargets:
        return f"{action.name} changes a word, and that one does not change the spell's target."
    lords = [state.pieces[id] for id in action.targets if state.pieces[id].is_warlord]
    if target.name == blast_of_doom.name and any(lord.life <= target.x for lord in lords):
        return f"{action.name} may make no change that kills a Warlord outright."
    return None


def _reword(state: State, action: Action) -> Consequences:
    target = _spell(state, action)
    # A copy of this card may have been aimed at a spell that lacks the word.
    if action.words not in _changes(state, action):
        return []
    target = replace(
        target, swaps=targeting.swapped(target.swaps, *action.words), marks=action.marks[1:] or target.marks
    )
    if isinstance(target, Action):
        return [facts.ActionChanged(target)]
    if target.bearer and action.marks[1:]:
        target = replace(target, bearer=action.marks[1].piece)
    if action.words[0] in DURATIONS and (duration := duration_of(target)):
        target = replace(target, duration=duration, counters=int(duration == "rounds"))
    return [facts.EffectChanged(target)]


REWORDING: dict[str, Any] = {
    "aims": [Aim("a spell with a word that can change", _spells, retargets=True)],
    "options": _changes,
    "objection": _objection,
    "resolution": _reword,
}

spell(
    "Wish",
    "rare",
    4,
    fast=True,
    **REWORDING,
    usage=("cast Wish on Sword as Strength to Speed",),
    text="Change one word of a spell, being cast or in play, to another of its kind.",
)

djini = creature(
    "Djini of the Lamp",
    "rare",
    20,
    15,
    5,
    "1d8",
    SHADOW_WALKING,
    aliases=("Djinni of the Lamp", "Djini", "Djinni"),
    text="It has 3 counters. Use it to spend one and change a word of a spell, as Wish does.",
    usage=("use Djini of the Lamp on Sword as Strength to Speed",),
)
djini.enters(lambda state, action, body: replace_part(body, counters=3))
djini.ability(counters=1, **REWORDING)
