"""The names that a game of Warlords has whatever the position: cards, decks and options."""

from collections.abc import Sequence
from string import ascii_lowercase

from pbem.engine import Names, Setup
from pbem.games.warlords.model.board import CASTLES
from pbem.games.warlords.model.figures import COMBAT_KEYWORDS, CardFigures, Data
from pbem.games.warlords.model.options import Options

# Every word that can follow "as" or "prefer".
OPTIONS = (
    *COMBAT_KEYWORDS,
    *CASTLES,
    *("+1", "+2", "+3", "+4", "Kill", "Control", "Warp", "Move Twice", "X2", "Discount", "d10", "d8", "d6"),
    *("Strength", "Speed", "Mind Points", "Life", "Damage", "Draw", "Chance", "Turn"),
    *("Magic", "Battle", "Move", "Attack", "Black", "White", "Heads", "Tails", "Creature", "Warlord"),
    *("Deck", "Discard", "Hand", "Spell", "Card", "Target", "Strong", "Fast", "Twin", "Ability", "Round"),
    *("Look", "Pay", "Refuse", "Take", "Destroy", "Add", "Remove", "Skip", "Spend"),
    *("Permanent", "Instant", "Caster", "Opponent", "Gain", "Lose", "Nothing"),
)


def codes(cards: Sequence[CardFigures]) -> dict[str, str]:
    """The two letters that stand for each card in the picture, no two alike. Common creatures have first pick."""
    found: dict[str, str] = {}
    taken: set[str] = set()
    for card in sorted(cards, key=lambda card: (card.type != "creature", card.rarity != "common")):
        first, *others = card.name.removeprefix("The ").split()
        seconds = (*(word[0].upper() for word in reversed(others)), *filter(str.isalpha, first[1:]), *ascii_lowercase)
        found[card.name] = next((first[0] + c for c in seconds if (first[0] + c).lower() not in taken), first[:2])
        taken.add(found[card.name].lower())
    return found


class Catalog:
    def __init__(self, setup: Setup[Options, Data]) -> None:
        self.setup, self.data = setup, setup.data
        self.cards = Names("card", {card.name: card.aliases for card in setup.data.cards})
        self.decks = Names("deck", {deck.name: () for deck in setup.data.decks})
        self.options = Names("option", dict.fromkeys(OPTIONS, ()))
