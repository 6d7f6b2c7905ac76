"""What a game fixes when it is created: the cards' figures and the ready-made decks."""

from functools import cached_property
from typing import Annotated, Literal, TypeAlias

from msgspec import Meta

from pbem.engine import Shape

LIMIT = 9999
# The X that stands for the most that a roll could show.
HIGHEST = 999
WARLORD = "Warlord"
# What an imagined game calls a card that it cannot see.
BLANK = "Unseen"

Amount: TypeAlias = Annotated[int, Meta(ge=0, le=LIMIT)]
Life: TypeAlias = Annotated[int, Meta(ge=-LIMIT, le=LIMIT)]
Name: TypeAlias = Annotated[str, Meta(pattern="^[A-Za-z][A-Za-z' -]{0,39}$")]
# Numbers and dice added up, such as 2d4+3. X and * stand for what the card's text says, and count as nothing.
Figure: TypeAlias = Annotated[str, Meta(pattern=r"^[0-9X*]{1,4}(d[0-9]{1,3})?(\+[0-9X*]{1,4}(d[0-9]{1,3})?){0,3}$")]
Word: TypeAlias = Annotated[str, Meta(pattern="^[A-Za-z0-9+][A-Za-z0-9' -]{0,39}$")]
Pace: TypeAlias = Literal["express", "default", "full"]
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

COMBAT_KEYWORDS = (MISSILE_ATTACK, COORDINATION, SHADOW_WALKING, COUNTER_ATTACK)
KEYWORD_TEXTS: dict[Keyword, str] = {
    MISSILE_ATTACK: "strikes at any distance along a clear straight line",
    COORDINATION: "steps and strikes diagonally too",
    SHADOW_WALKING: "slips through blockades and pieces",
    COUNTER_ATTACK: "hits back when it survives an attack",
    PROTECTION_FROM_MAGIC: "no spell touches it, not even a friendly one",
    PROTECTION_FROM_BATTLE: "attacks do it no damage",
}


def dice_of(figure: Figure) -> list[int]:
    """The sides of each die to roll."""
    terms = (term.partition("d") for term in figure.split("+"))
    return [int(sides) for count, rolled, sides in terms if rolled for _ in range(int(count))]


def fixed_part(figure: Figure) -> int:
    return sum(int(term) for term in figure.split("+") if term.isdigit())


def average(figure: Figure) -> int:
    return fixed_part(figure) + sum(sides + 1 for sides in dice_of(figure)) // 2


def highest(figure: Figure) -> int:
    return fixed_part(figure) + sum(dice_of(figure))


class CardFigures(Shape, frozen=True):
    """A card as printed. `cost` is the fixed part of `price`. Life, strength and speed are 0 on a spell."""

    name: Name
    aliases: tuple[Name, ...]
    type: Literal["creature", "spell"]
    cost: Amount
    price: str
    rarity: Rarity
    text: str
    fast: bool = False
    life: Figure = "0"
    strength: Figure = "0"
    speed: Figure = "0"
    keywords: tuple[Keyword, ...] = ()
    # Orders that show how to play it, where that is not plain.
    usage: tuple[str, ...] = ()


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
    # Recorded, so that a game which began without these limits never gets them.
    limits_copies: bool = False
    limits_life: bool = False

    @cached_property
    def by_name(self) -> dict[str, CardFigures]:
        return {card.name: card for card in self.cards}
