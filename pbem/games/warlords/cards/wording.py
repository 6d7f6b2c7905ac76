"""Cards that change a word of a spell."""

from typing import Any

from msgspec.structs import replace

from pbem.engine import Consequences
from pbem.games.warlords.cards.common import replace_part
from pbem.games.warlords.cards.wounds import blast_of_doom, hurt
from pbem.games.warlords.model import board, facts
from pbem.games.warlords.model.figures import COMBAT_KEYWORDS, SHADOW_WALKING
from pbem.games.warlords.model.state import Action, Effect, State
from pbem.games.warlords.rules import aims, targeting
from pbem.games.warlords.rules.definitions import CARDS, Definition, creature, spell, word
from pbem.games.warlords.rules.effects import EndEffect, duration_of, duration_word
from pbem.games.warlords.rules.life import cancelling

# Those that say what a spell may be aimed at.
TARGET_WORDS = ("Creature", "Warlord", "Spell", "Caster", "Opponent")
# A word may become another of its own group, unless its card lists what it may become.
GROUPS: tuple[tuple[str, ...], ...] = (
    COMBAT_KEYWORDS,
    ("Magic", "Battle"),
    ("Strength", "Speed"),
    ("Move", "Attack"),
    ("Black", "White"),
    ("Heads", "Tails"),
    tuple(board.CASTLES),
    ("Deck", "Discard", "Hand"),
    ("Turn", "Round"),
    ("Creature", "Warlord"),
    ("Caster", "Opponent"),
    ("Destroy", "Control"),
    ("Mind Points", "Life"),
    ("Gain", "Lose"),
    ("Card", "Creature", "Spell"),
)
DURATIONS = ("Permanent", "Instant", "Turn", "Round")
# Every spell is printed with a target, and a word that names nothing leaves it none.
NO_TARGET = ("Target", "Nothing")


def _changeable(card: Definition) -> dict[str, tuple[str, ...]]:
    """Each word of a spell that can change, with all that it can read."""
    found: dict[str, tuple[str, ...]] = {}
    for entry in card.words:
        if isinstance(entry, tuple):
            found[entry[0]] = entry
        else:
            found[entry] = next(group for group in GROUPS if entry in group)
    if lasts := duration_word(card):
        found.setdefault(lasts, DURATIONS)
    return found


def _spell(state: State, action: Action) -> Action | Effect:
    found = state.effect(action.marks[0].effect) or state.action(action.marks[0].action)
    assert found
    return found


def _changes(state: State, action: Action) -> list[tuple[str, ...]]:
    target = _spell(state, action)
    groups = {word(target, printed): group for printed, group in _changeable(CARDS[target.name or ""]).items()}
    return [*((old, new) for old, group in groups.items() for new in group if new != old), NO_TARGET]


def _objection(state: State, action: Action) -> str | None:
    target, reworded = _spell(state, action), targeting.reaimed(state, action)
    assert reworded
    aim = next(iter(CARDS[target.name or ""].aims), None)
    retargets = (
        action.words[0] in TARGET_WORDS
        and aim
        and target.marks
        and not targeting.is_legal(state, reworded, aim, target.marks[0])
    )
    if retargets and not action.marks[1:]:
        return "The spell will need a new target. Name one after it."
    if action.marks[1:] and not retargets:
        return f"{action.name} changes a word, and that one does not change the spell's target."
    lords = [state.pieces[id] for id in action.targets if state.pieces[id].is_warlord]
    if target.name in (blast_of_doom.name, hurt.name) and any(lord.life <= target.x for lord in lords):
        return f"{action.name} may make no change that kills a Warlord outright."
    return None


def _reword(state: State, action: Action) -> Consequences:
    target = _spell(state, action)
    # A copy of this card may have been aimed at a spell that lacks the word.
    if action.words not in _changes(state, action):
        return []
    if action.words == NO_TARGET:
        return cancelling(target, "failed") if isinstance(target, Action) else [EndEffect(target.id)]
    before = duration_of(target)
    target = replace(
        target, swaps=targeting.swapped(target.swaps, *action.words), marks=action.marks[1:] or target.marks
    )
    if isinstance(target, Action):
        return [facts.ActionChanged(target)]
    if target.bearer and action.marks[1:]:
        target = replace(target, bearer=action.marks[1].piece)
    if (duration := duration_of(target)) and duration != before:
        counters = target.x * (duration == "rounds") if "rounds" in (before, duration) else target.counters
        target = replace(target, duration=duration, counters=counters)
    return [facts.EffectChanged(target)]


REWORDING: dict[str, Any] = {
    "aims": [aims.a_spell("a spell", lambda state, action, other: True, retargets=True, settled=True)],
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
    text="Change one word of a spell, being cast or in play, to another of its kind, or its target to nothing.",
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
