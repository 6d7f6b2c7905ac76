"""Cards in words: for a hand, for `card NAME`, and for the reference in the docs."""

from collections.abc import Iterable

from pbem.engine import listed, squashed
from pbem.games.warlords.content.catalog import Catalog
from pbem.games.warlords.model.figures import KEYWORD_TEXTS, CardFigures
from pbem.games.warlords.rules.definitions import CARDS

WARLORD_DICE = (
    "A Warlord rolls a second die. For strength it adds 1 to 4, or slays a creature (Kill), or wins it over "
    "(Control). For speed it adds 2 or 3, or a second d8, or a jump to any square (Warp). For mind points it adds "
    "1 or 2, or doubles (X2), or takes 2 off each card that turn (Discount)."
)


def text_of(card: CardFigures) -> str:
    """A game records its cards' figures, but they behave by today's rules, so the text is today's too."""
    return CARDS[card.name].figures.text


def card_text(card: CardFigures) -> str:
    if card.type == "spell":
        return f"{'Fast' if card.fast else 'Slow'} spell. {text_of(card)}"
    figures = [f"Life {card.life}", f"strength {card.strength}", f"speed {card.speed}", *card.keywords]
    return f"{', '.join(figures)}. {text_of(card)}".strip()


def forms(card: CardFigures) -> str:
    return "".join(f' As in "{usage}".' for usage in card.usage)


def card_entry(card: CardFigures) -> str:
    return f"{card.name} ({card.rarity}), cost {card.price}: {card_text(card)}{forms(card)}"


def lookup(catalog: Catalog, name: str) -> str:
    """A card, a ready-made deck, an ability, the Warlord, or the list of all cards."""
    data = catalog.data
    if name.lower() in ("list", "names"):
        kinds = {"Creatures": "creature", "Spells": "spell"}
        return " ".join(
            f"{title}, with their costs: {listed(f'{c.name} {c.price}' for c in data.cards if c.type == kind)}."
            for title, kind in kinds.items()
        )
    if squashed(name) in ("abilities", "combatabilities", "keywords"):
        return " ".join(f"{key}: {text}." for key, text in KEYWORD_TEXTS.items())
    if squashed(name.removeprefix("my ")) in (
        "warlord",
        "warlords",
        "die",
        "dice",
        "warp",
        "discount",
        "control",
        "x2",
    ):
        return f"Warlord: life {data.warlord_life}, strength 1d8, speed 1d8. {WARLORD_DICE}"
    named = catalog.decks.get(name.lower().removesuffix(" deck").removeprefix("deck "))
    if deck := next((deck for deck in data.decks if deck.name == named), None):
        return f"The {deck.name} deck ({deck.plan}): {listed(f'{n.count} {n.card}' for n in deck.cards)}."
    keyword = "".join(f"{key}: {text}." for key, text in KEYWORD_TEXTS.items() if key == catalog.options.get(name))
    if keyword and not catalog.cards.get(name):
        return keyword
    return f"{card_entry(data.by_name[catalog.cards.find(name)])} {keyword}".strip()


def markdown(cards: Iterable[CardFigures]) -> str:
    """docs/games/warlords-cards.md."""

    def row(card: CardFigures, *figures: str) -> str:
        name = " or ".join((card.name, *card.aliases))
        text = " ".join(
            [*(f"{keyword}." for keyword in card.keywords), card.text, *(f"`{usage}`" for usage in card.usage)]
        )
        return "| " + " | ".join((name, card.rarity, card.price, *figures, text.strip())) + " |"

    cards = sorted(cards, key=lambda card: card.name.removeprefix("The "))
    lines = [
        "# Warlords cards",
        "",
        "`make docs` writes this page from the cards' definitions. [The rules](warlords.md) say how they are played.",
        "",
        "## Creatures",
        "",
        "| Card | Rarity | Cost | Life | Strength | Speed | Text |",
        "| --- | --- | --- | --- | --- | --- | --- |",
        *(row(card, card.life, card.strength, card.speed) for card in cards if card.type == "creature"),
        "",
        "## Spells",
        "",
        "| Card | Rarity | Cost | Speed | Text |",
        "| --- | --- | --- | --- | --- |",
        *(row(card, "fast" if card.fast else "slow") for card in cards if card.type == "spell"),
    ]
    return "\n".join(lines) + "\n"
