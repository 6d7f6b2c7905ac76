"""Cards in words: for a hand, for `card NAME`, and for the reference in the docs."""

from collections.abc import Iterable

from pbem.games.warlords.figures import CardFigures


def card_text(card: CardFigures) -> str:
    if card.type == "spell":
        return f"{'Fast' if card.fast else 'Slow'} spell. {card.text}"
    figures = [f"Life {card.life}", f"strength {card.strength}", f"speed {card.speed}", *card.keywords]
    return f"{', '.join(figures)}. {card.text}".strip()


def forms(card: CardFigures) -> str:
    return "".join(f' As in "{usage}".' for usage in card.usage)


def card_entry(card: CardFigures) -> str:
    return f"{card.name} ({card.rarity}), cost {card.price}: {card_text(card)}{forms(card)}"


def markdown(cards: Iterable[CardFigures]) -> str:
    """docs/warlords-cards.md."""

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
