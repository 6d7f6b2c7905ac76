"""Cards that give a creature one of the six abilities."""

from collections.abc import Callable
from typing import Any, cast

from pbem.engine import listed
from pbem.games.warlords.model.figures import (
    COMBAT_KEYWORDS,
    COORDINATION,
    COUNTER_ATTACK,
    MISSILE_ATTACK,
    SHADOW_WALKING,
    Keyword,
)
from pbem.games.warlords.model.state import Piece, State
from pbem.games.warlords.rules import aims
from pbem.games.warlords.rules.definitions import GRANTS, Definition, Source, creature, is_a, spell, word
from pbem.games.warlords.rules.effects import leaving
from pbem.games.warlords.rules.queries import MODIFIES, Traits


def _giving(card: Definition, named: Callable[[Source, Piece], Keyword | None]) -> None:
    """The ability that the spell names for a piece is gained or, if its text now says so, lost."""

    @card.answers(GRANTS)
    def gained(state: State, source: Source, piece: Piece) -> Keyword | None:
        return named(source, piece) if word(source.spell, "Gain") == "Gain" else None

    @card.answers(MODIFIES)
    def lost(state: State, source: Source, piece: Piece, now: Traits) -> None:
        if word(source.spell, "Gain") == "Lose":
            now.keywords = [keyword for keyword in now.keywords if keyword != named(source, piece)]


def granting(name: str, rarity: Any, cost: int, printed: str, lasts: str = "permanent", **more: Any) -> None:
    """`printed` is the word of the text that names the ability."""

    def ability(now: str) -> Any:
        return now if now in COMBAT_KEYWORDS else f"Protection from {now}"

    text = f"A creature has {ability(printed)} {'for good' if lasts == 'permanent' else 'for this turn'}."
    # No spell can take away Protection from Magic.
    words = (printed, "Creature", *["Gain"] * (printed != "Magic"))
    card = spell(name, rarity, cost, aims.FRIENDLY_CREATURE, lasts=lasts, words=words, text=text, **more)
    _giving(card, lambda source, piece: ability(word(source.spell, printed)) if source.bears_on(piece.id) else None)


granting("Armor of Faith", "rare", 5, "Magic", aliases=("Armour of Faith",))
granting("Armor of Will", "rare", 5, "Battle", aliases=("Armour of Will",))
granting("Coordination", "uncommon", 2, COORDINATION)
granting("Counter Attack", "common", 2, COUNTER_ATTACK, "turn", fast=True)
granting("Firebreathing", "uncommon", 2, MISSILE_ATTACK)
granting("Gauntlet", "uncommon", 2, COUNTER_ATTACK)
granting("Shadow Walking", "uncommon", 2, SHADOW_WALKING)

violence = spell(
    "Violence",
    "rare",
    6,
    lasts="permanent",
    harmless=True,
    words=(COUNTER_ATTACK, "Creature", "Gain"),
    text="Every creature has Counter Attack.",
)
_giving(
    violence,
    lambda source, piece: word(source.spell, COUNTER_ATTACK) if is_a(piece, source.spell, "Creature") else None,
)


def wizard(colour: str, rarity: Any, cost: int, strength: int, *keywords: Keyword) -> None:
    text = f"Use it, for 2, to give a creature {listed(keywords, 'or')} for this turn."
    card = creature(f"{colour} Wizard", rarity, cost, 5, strength, "1d6", text=text)
    card.ability(
        aims=[aims.FRIENDLY_CREATURE],
        cost=2,
        options=lambda state, action: [(keyword,) for keyword in keywords],
        resolution=lambda state, action: [leaving(action, "turn", action.target, words=action.words)],
    )
    card.answers(GRANTS)(
        lambda state, source, piece: cast(Keyword, source.spell.words[0]) if source.bears_on(piece.id) else None
    )


wizard("Blue", "uncommon", 4, 1, SHADOW_WALKING)
wizard("Green", "uncommon", 4, 1, COORDINATION)
wizard("Red", "uncommon", 4, 1, MISSILE_ATTACK)
wizard("Yellow", "uncommon", 4, 1, COUNTER_ATTACK)
wizard("Rainbow", "rare", 6, 2, *COMBAT_KEYWORDS)
