"""The names in an order: squares, sides, pieces, cards and options."""

import re
from collections.abc import Sequence
from string import ascii_lowercase
from typing import Any

from pbem.engine import Names, Order, Setup, UnknownName, UnreadableOrder, listed
from pbem.games.warlords.board import CASTLES, CENTRE, PLACES, SEATING, Square
from pbem.games.warlords.figures import COMBAT_KEYWORDS, WARLORD, CardFigures, Data, Options
from pbem.games.warlords.orders import CREATURE, DECK, EVERYONE, IT, NOBODY, Named

SQUARE = r"(?:[a-z] ?\d{1,2}|(?:the )?(?:cent(?:re|er)|middle)(?: square| of the board)?)"
UNITS = r" (?:damage|life|rounds?|turns?|cards?|(?:mind )?points?|mp)"
WALLS = "(?:walls?|blockades?|blocks)"
# Stands for a piece that its order leaves in doubt.
SOMEONE = "someone"
_IT = "it|him|her|there|the attacker"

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
    found = CENTRE if re.search("(?i)cent|middle", text) else text.lower().replace(" ", "")
    if found not in PLACES:
        raise UnreadableOrder("unknown_square", f'There is no square "{text}": they run from a1 to m13.')
    return found


def items(text: str) -> list[str]:
    """The parts of "a, b and c" or "a to b"."""
    return [item for item in re.split(r" ?, ?(?:and )?| (?:and|to|into) ", text, flags=re.I) if item]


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


class Words:
    def __init__(self, setup: Setup[Options, Data]) -> None:
        aliases = {card.name: card.aliases for card in setup.data.cards}
        colours = dict(zip(setup.names, SEATING[len(setup.names)], strict=True))
        self.data = setup.data
        self.cards = Names("card", aliases)
        self.pieces = Names("card", {**aliases, WARLORD: ()})
        self.colours = list(colours.values())
        self.codes = {code.lower(): name for name, code in codes(setup.data.cards).items()}
        self.decks = Names("deck", {deck.name: () for deck in setup.data.decks})
        self.options = Names(
            "option",
            {
                "Missile Attack": ["Missle Attack"],
                **{w: [n for n, c in colours.items() if c == w] for w in OPTIONS[1:]},
            },
        )
        first_names = [name.split()[0].casefold() for name in colours]
        self.sides: dict[str, Any] = {
            **{
                first: colour
                for first, colour in zip(first_names, self.colours, strict=True)
                if first_names.count(first) == 1 and not self.pieces.fragment(first) and len(first) > 1
            },
            **{name.casefold(): colour for name, colour in colours.items()},
            **{colour.lower(): colour for colour in CASTLES},
            **dict.fromkeys(("my", "own", "my own", "your", "me", "myself", "self", "i"), "my"),
            **dict.fromkeys(
                ("enemy", "an enemy", "opponent", "my opponent", "their", "his", "her", "he", "she", "they"), "enemy"
            ),
        }

    def mentions(self, text: str) -> bool:
        found = re.search(r"(?<![\w./@-])[a-m](1[0-3]|[1-9])\b", text, re.I)
        return bool(found) or self.pieces.mentioned_in(text) or self.decks.mentioned_in(text)

    def card(self, text: str) -> str:
        """Its full name, or one word of it for the rules to match against the hand."""
        return self.cards.get(text) or self.cards.fragment(re.sub("(?i)^(an?|the) ", "", text)) or self.cards.find(text)

    def leading_card(self, text: str) -> tuple[str, str] | None:
        """The card that a text opens with, and the rest."""
        parts = text.split()
        cards = ((self.cards.get(" ".join(parts[:size])), size) for size in range(min(6, len(parts)), 0, -1))
        return next(((card, " ".join(parts[size:])) for card, size in cards if card), None)

    def is_spell(self, text: str) -> bool:
        """Whether the text opens with the name of one."""
        leading = self.leading_card(text)
        return bool(leading and self.data.by_name[leading[0]].type == "spell")

    def is_piece(self, text: str) -> bool:
        """Whether the text names something on the board, or points at it."""
        is_side = text.casefold().removeprefix("the ") in self.sides
        return is_side or self.mentions(text) or bool(match(_IT, text))

    def no_square(self, suggestion: Order | None = None) -> UnreadableOrder:
        castles = listed(f"{colour}'s {CASTLES[colour]}" for colour in self.colours)
        reason = f'Name the square, as in "toward g7", and the route is found for you. The castles are {castles}.'
        return UnreadableOrder("no_square", reason, suggestion)

    def named(self, text: str) -> Named:
        """Letters write "Ben's Archer 2 at f7", so every part of that is understood."""
        text = re.sub(rf"(?i) \((?:on |at )?({SQUARE})\)$", r" at \1", re.sub(r" \[\w[\w@]\]$", "", text))
        if match(SQUARE, text):
            return Named(square=square(text))
        if match(_IT, text):
            return IT
        if match("them(?: both| all)?|they|both(?: .+)?|(?:all|each) of them", text):
            raise UnreadableOrder("group", f'"{text}" is unclear. Name each piece, or write "everyone".')
        if (coded := match(r"([a-z]{2})([1-9]\d{0,2})", text)) and (name := self.codes.get(coded[1].lower())):
            return Named(name, int(coded[2]))
        if match("nobody|nothing|none", text):
            return NOBODY
        if match("every(?:one|body|thing)|all|(?:all(?: of)?(?: my)?|my) (?:creatures|troops|army)", text):
            return EVERYONE
        if not (found := match(rf"(?:the )?(.+?)(?: (?:at|on|in) ({SQUARE}))?", text)):
            raise UnreadableOrder("usage", "A piece is named by its card or its square.")
        side, text = self._side(found[1])
        place = square(found[2]) if found[2] else None
        if side and re.fullmatch("[A-Za-z]", text):
            return Named(text.upper(), None, side, place)
        if match("castle|home|corner", text):
            if side not in CASTLES:
                raise self.no_square()
            return Named(square=CASTLES[side])
        numbered = match(r"(?:an? |any )?(.+?)(?:(?: no\.?| number)?[ #-]*([1-9]\d{0,5}))?", text)
        assert numbered
        word = numbered[1].lower().removesuffix("s")
        general = {CREATURE: CREATURE, DECK: DECK, "hand": WARLORD}.get(word)
        name = general or self._name(numbered[1])
        return Named(name, int(numbered[2]) if numbered[2] else None, side, place)

    def own(self, text: str) -> Named:
        """The piece that is to move or attack. Elsewhere "he" and "she" are the opponent."""
        if match(SOMEONE, text):
            raise UnreadableOrder("doer", 'Name the piece that is to do it, as in "move my Warlord to g7".')
        found = match(r"(?:(both)|all|every|each)(?: of)?(?: my| the)? (.+)", text)
        if found and (name := self.cards.get(found[2])):
            return Named(name, several="both" if found[1] else "every")
        return IT if match("s?he", text) else self.named(text)

    def _name(self, text: str) -> str:
        try:
            return self.pieces.get(text) or self.pieces.fragment(text) or self.pieces.find(text)
        except UnknownName as error:
            error.reason = f'"{text}" is no piece, card or square.'
            raise

    def _side(self, text: str) -> tuple[Any, str]:
        # A card's own name wins over a side that is its first word, as in "Red Wizard".
        if self.pieces.get(text.rstrip("0123456789")):
            return None, text
        for word in sorted(self.sides, key=len, reverse=True):
            if text[:1].casefold() == word[:1] and (owned := match(rf"{re.escape(word)}(?:'s?)?(?: (.+))?", text)):
                return self.sides[word], owned[1] or WARLORD
        # On the board these have a capital.
        if text not in ("go", "by", "be") and (label := match(r"([rbgy])([a-z@])", text)):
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
