"""What the hard bot gives the engine's search."""

from random import Random

from pbem.engine import Desk, Order
from pbem.games.warlords.bot import bot
from pbem.games.warlords.model.figures import Copies
from pbem.games.warlords.model.orders import BuildDeck
from pbem.games.warlords.model.view import View
from pbem.games.warlords.rules.opening import SET_UP

# By the number of copies. It is within the limit on those, and has no card that fetches another.
_CARDS = {
    4: ("Wrath", "Kill", "Sleep", "Darkness"),
    3: ("Psi-Attack", "Advantage", "Brain Growth", "Pillar of Fire", "Zombie Knight", "Mind Contol"),
    2: ("Vampire", "Psychosis", "Freeze Spell", "Gore", "Beholder", "Soul Jumper", "Duplicate", "Angel of Hope"),
}
DECK = BuildDeck(tuple(Copies(card, count) for count, cards in _CARDS.items() for card in cards))


def plans(desk: Desk[View], random: Random) -> list[list[Order]]:
    assert desk.question
    return [[DECK, *bot(desk)] if desk.question.kind == SET_UP else bot(desk)]
