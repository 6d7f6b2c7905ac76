"""Every card, grouped by what it does. Importing a module here enters its cards in the card book."""

from pbem.games.warlords.cards import answers, blows, lasting, plain_creatures, wounds

__all__ = ["answers", "blows", "lasting", "plain_creatures", "wounds"]
