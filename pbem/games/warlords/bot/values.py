"""What things are worth. The unit is about one life of an unhurt Warlord."""

from functools import lru_cache
from math import sqrt

from pbem.engine import Seat
from pbem.games.warlords.model.board import summoning_squares
from pbem.games.warlords.model.figures import BLANK, CardFigures, Figure, Keyword, dice_of, fixed_part, highest
from pbem.games.warlords.model.state import Effect, State

UNSEEN_CARD = 3.0
TURN = 14.0

_KEYWORDS: dict[Keyword, float] = {
    "Missile Attack": 1.4,
    "Coordination": 1.15,
    "Shadow Walking": 1.1,
    "Counter Attack": 1.25,
    "Protection from Magic": 1.3,
    "Protection from Battle": 1.9,
}
# Creatures that will not serve for long.
_FICKLE = {"Vampire": 0.55, "Rabid Dragon": 0.1}
# What a spell is likely to bring later on, and so must beat to be cast now.
_KEPT = {
    "Acid Rain": 8.0,
    "Advantage": 0.0,
    "Counterspell": 3.0,
    "Darkness": 2.5,
    "Ditto": 2.0,
    "Duplicate": 2.0,
    "Field Aura": 3.0,
    "Fire of Command": 3.0,
    "Flames From Below": 8.0,
    "Fortune": 2.0,
    "Full Moon": 2.0,
    "Hurt": 1.5,
    "Kill": 4.0,
    "Mind Contol": 3.0,
    "Psi-Attack": 4.0,
    "Sleep": 2.5,
    "Wrath": 3.0,
}
# What a lasting effect is worth to the side of the piece that bears it, beyond any change to its figures.
_BORNE = {
    "Absorb": 3.0,
    "Blackmail": -7.0,
    "Circular Slash": 2.0,
    "Crystal Shield": 1.8,
    "Disease": -4.5,
    "Forgotten Lore": 5.0,
    "Jinx": -TURN,
    "Magic Mace": 5.0,
    "Pillar of Fire": 3.5,
    "Prophecy": -6.0,
    "Psychosis": -6.0,
    "Spirit Grasp": 15.0,
}
# The same for an effect that no piece bears, to the side that brought it about.
_CONTROLLED = {
    "Angel of Faith": -UNSEEN_CARD,
    "Angel of Forsight": -TURN,
    "Chaos": 4.0,
    "Demon of Sloth": -TURN,
    "Intelligence": 3.0,
    "Portal": 5.0,
    "The Gathering Place": 4.5,
}
# Spells that make everyone richer, and how much of that is the caster's if it has the dearer cards.
_PLENTY = {"Eruption": 3.5, "Fluxuation": 8.0, "Sale": 6.0, "Tax": -5.0}


@lru_cache(256)
def mean(figure: Figure) -> float:
    return (fixed_part(figure) + len(dice_of(figure)) + highest(figure)) / 2


def of_life(life: float) -> float:
    """A Warlord's. The less there is, the dearer each point."""
    return 10 * sqrt(max(0, life))


def of_body(life: float, strength: float, speed: float, keywords: list[Keyword]) -> float:
    """A creature is worth the damage it may do: how hard it hits, how long it lasts and how soon it gets there."""
    value = strength * (0.6 + 0.35 * sqrt(max(0, life))) * min(1.4, 0.5 + speed / 10)
    for keyword in keywords:
        value *= _KEYWORDS[keyword]
    return 1 + value


def with_text(card: CardFigures, body: float, health: float) -> float:
    """Whatever else a creature's text does is taken to be worth its price."""
    if card.name in _FICKLE:
        return body * _FICKLE[card.name]
    return max(body, body / 3 + card.cost * sqrt(health)) if card.text else body


def of_creature_card(card: CardFigures) -> float:
    return with_text(card, of_body(mean(card.life), mean(card.strength), mean(card.speed), list(card.keywords)), 1)


def of_card(state: State, name: str) -> float:
    """In a hand. For a creature it is a part of what summoning it would gain."""
    if name == BLANK:
        return UNSEEN_CARD
    card = state.figures(name)
    if card.type == "creature":
        return max(0, of_creature_card(card) - card.cost) * 0.6
    return _KEPT.get(name, 0.5)


def of_mind_point(state: State, seat: Seat) -> float:
    """Next to nothing while there are more than the hand can use, and most while a dear creature waits for them."""
    mind = state.mind_of(seat)
    cards = [state.figures(card.name) for card in mind.hand if card.name != BLANK]
    if any(
        card.type == "creature" and mind.points < card.cost <= mind.points + 8 and card.cost >= 10 for card in cards
    ):
        return 0.9
    wanted = sum(card.cost / (1 if card.type == "creature" else 2) for card in cards)
    return min(0.7, max(0.1, 0.35 + (wanted - mind.points) / 25))


def of_effect(state: State, effect: Effect) -> tuple[Seat, float]:
    """Whose gain it is, and how much."""
    seat, name = effect.controller, effect.name
    if name == "Mist of Suicidal Tendency" and (lord := state.pieces.get(effect.bearer or "")):
        return lord.controller, -4.0 * min(3, len(state.controlled_by(lord.controller)) - 1)
    if bearer := state.pieces.get(effect.bearer or ""):
        return bearer.controller, -1.0 * min(3, effect.counters) if name == "Iceball" else _BORNE.get(name, 0)
    rivals = state.clockwise_after(seat)
    if not rivals or seat not in state.living:
        return seat, 0
    match name:
        case "Trap":
            doors = {square for rival in rivals for square in summoning_squares(state.players[rival].colour)}
            return seat, 3.0 * sum(mark.square in doors for mark in effect.marks)
        case "Screams of Writhing Pain" | "Garath's Curse":
            lead = state.warlord_of(seat).life - max(state.warlord_of(rival).life for rival in rivals)
            return seat, max(-8, min(8, lead / 2))
        case "Winter" | "Anarchy":
            armies = [len(state.controlled_by(side)) for side in (seat, *rivals)]
            return seat, 2.5 * (max(armies[1:]) - armies[0])
        case "Freeze Spell":
            return seat, 6.0 * (effect.words[0] in ("Kill", "Psi-Attack", "Wrath"))
    if name in _PLENTY:
        return seat, _PLENTY[name] * _appetite(state, seat)
    return seat, _CONTROLLED.get(name, 0)


def _appetite(state: State, seat: Seat) -> float:
    """1 for a deck of dear cards and -1 for one of cheap cards. Nothing is known of another player's."""
    deck = state.players[seat].choices.cards
    if not (size := sum(copies.count for copies in deck)):
        return 0.5
    cost = sum(state.figures(copies.card).cost * copies.count for copies in deck) / size
    return max(-1, min(1, cost - 4))
