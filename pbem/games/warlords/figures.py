"""What a game fixes when it is created: its options, the cards' figures and the ready-made decks."""

from functools import cached_property
from typing import Annotated, Literal, TypeAlias

from msgspec import Meta

from pbem.engine import Shape

LIMIT = 9999
WARLORD = "Warlord"

Amount: TypeAlias = Annotated[int, Meta(ge=0, le=LIMIT)]
Life: TypeAlias = Annotated[int, Meta(ge=-LIMIT, le=LIMIT)]
Name: TypeAlias = Annotated[str, Meta(pattern="^[A-Za-z][A-Za-z' -]{0,39}$")]
# A fixed number, or dice such as 2d4.
Figure: TypeAlias = Annotated[str, Meta(pattern="^([0-9]{1,4}|[1-9]d[1-9][0-9]{0,2})$")]
Rarity: TypeAlias = Literal["common", "uncommon", "rare"]
Keyword: TypeAlias = Literal[
    "Missile Attack",
    "Coordination",
    "Shadow Walking",
    "Counter Attack",
    "Protection from Magic",
    "Protection from Battle",
]

MISSILE_ATTACK: Keyword = "Missile Attack"
COORDINATION: Keyword = "Coordination"
SHADOW_WALKING: Keyword = "Shadow Walking"
COUNTER_ATTACK: Keyword = "Counter Attack"
PROTECTION_FROM_MAGIC: Keyword = "Protection from Magic"
PROTECTION_FROM_BATTLE: Keyword = "Protection from Battle"

KEYWORD_TEXTS: dict[Keyword, str] = {
    MISSILE_ATTACK: "strikes at any distance along a clear straight line",
    COORDINATION: "steps and strikes diagonally too",
    SHADOW_WALKING: "slips through blockades and pieces",
    COUNTER_ATTACK: "hits back when it survives an attack",
    PROTECTION_FROM_MAGIC: "no spell touches it, not even a friendly one",
    PROTECTION_FROM_BATTLE: "attacks do it no damage",
}


def dice_of(figure: Figure) -> tuple[int, int] | None:
    """How many dice and how many sides, or None for a fixed number."""
    count, rolled, sides = figure.partition("d")
    return (int(count), int(sides)) if rolled else None


def average(figure: Figure) -> int:
    dice = dice_of(figure)
    return dice[0] * (dice[1] + 1) // 2 if dice else int(figure)


class Options(Shape, frozen=True):
    rules: Annotated[
        Literal["printed", "balanced"],
        Meta(description="balanced limits a deck to 4 of a common card, 3 of an uncommon and 2 of a rare."),
    ] = "printed"
    turn_limit: Annotated[
        int, Meta(ge=1, le=2000, description="After this many turns the Warlord with most life wins.")
    ] = 400


class CardFigures(Shape, frozen=True):
    """A card as printed. Life, strength and speed are 0 on a spell."""

    name: Name
    aliases: tuple[Name, ...]
    type: Literal["creature", "spell"]
    cost: Amount
    rarity: Rarity
    text: str
    fast: bool = False
    life: Figure = "0"
    strength: Figure = "0"
    speed: Figure = "0"
    keywords: tuple[Keyword, ...] = ()


class Copies(Shape, frozen=True):
    card: Name
    count: Annotated[int, Meta(ge=1, le=999)]


class ReadyDeck(Shape, frozen=True):
    name: Name
    plan: str
    cards: tuple[Copies, ...]


class Data(Shape, frozen=True, dict=True):
    cards: tuple[CardFigures, ...]
    decks: tuple[ReadyDeck, ...]
    warlord_life: Amount = 35
    opening_hand: Amount = 5
    hand_limit: Amount = 10
    smallest_deck: Amount = 50
    largest_deck: Amount = 200

    @cached_property
    def by_name(self) -> dict[str, CardFigures]:
        return {card.name: card for card in self.cards}
