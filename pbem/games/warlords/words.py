"""The names in an order: squares, sides, pieces, cards and options."""

import re
from typing import Any

from pbem.engine import Names, Setup, UnreadableOrder
from pbem.games.warlords.board import CASTLES, CENTRE, PLACES, SEATING, Square
from pbem.games.warlords.figures import COMBAT_KEYWORDS, WARLORD, Data, Options
from pbem.games.warlords.orders import CREATURE, DECK, EVERYONE, IT, NOBODY, Named

SQUARE = r"(?:[a-z] ?\d{1,2}|(?:the )?cent(?:re|er))"

# Every word that can follow "as" or "prefer".
OPTIONS = (
    *COMBAT_KEYWORDS,
    *CASTLES,
    *("+1", "+2", "+3", "+4", "Kill", "Control", "Warp", "Move Twice", "X2", "Discount", "d10", "d8", "d6"),
    *("Strength", "Speed", "Mind Points", "Life", "Damage", "Draw", "Chance", "Turn"),
    *("Magic", "Battle", "Move", "Attack", "Black", "White", "Heads", "Tails", "Creature", "Warlord"),
    *("Deck", "Discard", "Hand", "Spell", "Card", "Target", "Strong", "Fast", "Twin"),
    *("Look", "Pay", "Refuse", "Take", "Destroy", "Add", "Remove", "Skip", "Spend"),
)


def match(pattern: str, text: str) -> re.Match[str] | None:
    return re.fullmatch(pattern, text, re.I)


def square(text: str) -> Square:
    found = CENTRE if "cent" in text.lower() else text.lower().replace(" ", "")
    if found not in PLACES:
        raise UnreadableOrder("unknown_square", f'There is no square "{text}": they run from a1 to m13.')
    return found


def items(text: str) -> list[str]:
    """The parts of "a, b and c" or "a to b"."""
    return [item for item in re.split(r" ?, ?(?:and )?| (?:and|to|into) ", text, flags=re.I) if item]


class Words:
    def __init__(self, setup: Setup[Options, Data]) -> None:
        aliases = {card.name: card.aliases for card in setup.data.cards}
        colours = dict(zip(setup.names, SEATING[len(setup.names)], strict=True))
        self.data = setup.data
        self.cards = Names("card", aliases)
        self.pieces = Names("card", {**aliases, WARLORD: ()})
        self.decks = Names("deck", {deck.name: () for deck in setup.data.decks})
        self.options = Names(
            "option",
            {
                "Missile Attack": ["Missle Attack"],
                **{w: [n for n, c in colours.items() if c == w] for w in OPTIONS[1:]},
            },
        )
        self.sides: dict[str, Any] = {
            **{name.casefold(): colour for name, colour in colours.items()},
            **{colour.lower(): colour for colour in CASTLES},
            **dict.fromkeys(("my", "own", "my own", "your", "me", "myself", "i"), "my"),
            **dict.fromkeys(("enemy", "an enemy", "opponent", "their", "his", "her"), "enemy"),
        }

    def mentions(self, text: str) -> bool:
        found = re.search(r"(?<![\w./@-])[a-m](1[0-3]|[1-9])\b", text, re.I)
        return bool(found) or self.pieces.mentioned_in(text) or self.decks.mentioned_in(text)

    def card(self, text: str) -> str:
        """Its full name, or one word of it for the rules to match against the hand."""
        return self.cards.get(text) or self.cards.fragment(re.sub("(?i)^(an?|the) ", "", text)) or self.cards.find(text)

    def named(self, text: str) -> Named:
        """Letters write "Ben's Archer 2 at f7", so every part of that is understood."""
        if match(SQUARE, text):
            return Named(square=square(text))
        if match("it|him|them|there", text):
            return IT
        if match("nobody|nothing|none", text):
            return NOBODY
        if match("everyone|everybody|everything|all", text):
            return EVERYONE
        if not (found := match(rf"(?:the )?(.+?)(?: (?:at|on|in) ({SQUARE}))?", text)):
            raise UnreadableOrder("usage", "A piece is named by its card or its square.")
        side, text = self._side(found[1])
        place = square(found[2]) if found[2] else None
        if side and match("[a-z]", text):
            return Named(text.upper(), None, side, place)
        numbered = match(r"(?:an? |any )?(.+?)(?:[ #-]*([1-9]\d{0,5}))?", text)
        assert numbered
        word = numbered[1].lower().removesuffix("s")
        general = {CREATURE: CREATURE, DECK: DECK, "hand": WARLORD}.get(word)
        name = (
            general
            or self.pieces.get(numbered[1])
            or self.pieces.fragment(numbered[1])
            or self.pieces.find(numbered[1])
        )
        return Named(name, int(numbered[2]) if numbered[2] else None, side, place)

    def _side(self, text: str) -> tuple[Any, str]:
        # A card's own name wins over a side that is its first word, as in "Red Wizard".
        if self.pieces.get(text.rstrip("0123456789")):
            return None, text
        for word in sorted(self.sides, key=len, reverse=True):
            if text[:1].casefold() == word[:1] and (owned := match(rf"{re.escape(word)}(?:'s?)?(?: (.+))?", text)):
                return self.sides[word], owned[1] or WARLORD
        if label := match(r"([rbgy])([a-z@])", text):
            return next(c for c in CASTLES if c[0] == label[1].upper()), WARLORD if label[2] == "@" else label[2]
        return None, text

    def targets(self, text: str) -> tuple[Named, ...]:
        parts = [word for item in items(text) for word in (item.split() if match(r"([a-z]\d+ ?)+", item) else [item])]
        if len(parts) > 200:
            raise UnreadableOrder("too_many", "An order may name 200 targets at most.")
        return tuple(map(self.named, parts))

    def words(self, text: str) -> tuple[str, ...]:
        parts = [word for item in items(text) for word in ([item] if self.options.get(item) else item.split())]
        if len(parts) > 8:
            raise UnreadableOrder("too_many", "An order may have 8 options at most.")
        return tuple(self.options.find(re.sub(r"^1d", "d", part)) for part in parts)
