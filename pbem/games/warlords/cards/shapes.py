"""Creatures whose figures are chosen, counted or changed."""

from collections.abc import Callable, Iterable
from itertools import permutations
from typing import Any

from msgspec.structs import replace

from pbem.engine import Consequences
from pbem.games.warlords import facts
from pbem.games.warlords.cards.common import creatures_discarded, replace_part
from pbem.games.warlords.figures import (
    COMBAT_KEYWORDS,
    COORDINATION,
    COUNTER_ATTACK,
    MISSILE_ATTACK,
    SHADOW_WALKING,
    Figure,
)
from pbem.games.warlords.rules.cardbook import (
    CARDS,
    Aim,
    Body,
    Definition,
    Source,
    creature,
)
from pbem.games.warlords.rules.effects import (
    reforming,
    source_of,
)
from pbem.games.warlords.rules.life import GainLife
from pbem.games.warlords.rules.speed import RollSpeed
from pbem.games.warlords.rules.summoning import Enter, printed_part
from pbem.games.warlords.rules.zones import ToDiscard
from pbem.games.warlords.state import Action, Mark, Part, State


def _of_size(state: State, action: Action, body: Body) -> Body:
    return Body(str(action.x), replace(body.part, strength=str(action.x), speed=str(action.x)))


def _reshaping(state: State, source: Source | None, **figures: Any) -> Consequences:
    """A new speed is rolled only if its dice have changed."""
    if not source or not source.piece or not source.part or replace(source.part, **figures) == source.part:
        return []
    rolls = figures.get("speed", source.part.speed) != source.part.speed and state.turn.phase == "main"
    return [reforming(source.piece, source.part, **figures), *([RollSpeed(source.id)] if rolls else [])]


def _counted(name: str, count: Callable[[State, Action], int], text: str) -> Definition:
    """Its cost, life, strength and speed are all X."""
    card = creature(name, "rare", "X", "X", "X", "X", text=text, given_x=count, extra=lambda state, action: action.x)
    card.unless(lambda state, action: None if action.x else f"X would be 0, and {name} needs more.")
    card.enters(_of_size)
    return card


_counted(
    "Blood of the Wizard",
    lambda state, action: max(0, state.data.warlord_life - state.warlord_of(action.seat).life),
    "X is how far your Warlord is below its starting life.",
)

nightcrawler = _counted(
    "Nightcrawler",
    lambda state, action: creatures_discarded(state),
    "X is the number of creatures in all discard piles. Its strength and speed follow that each turn, "
    "and it gains 1 life for each creature discarded.",
)


def _following(count: Callable[[State, Source], int]) -> Callable[[State, Source], Consequences]:
    return lambda state, source: _reshaping(
        state, source, strength=str(count(state, source)), speed=str(count(state, source))
    )


nightcrawler.at("every turn")(_following(lambda state, source: creatures_discarded(state)))


@nightcrawler.after(ToDiscard)
def scavenge(state: State, source: Source, discard: ToDiscard) -> Consequences:
    return [] if state.is_spell(discard.card.printed or discard.card.name) else [GainLife(source.id, 1, source.name)]


thought_beast = creature(
    "Thought Beast",
    "rare",
    15,
    "X",
    "X",
    "X",
    text="X is the mind points you have left after paying. Its strength and speed follow them each turn.",
)
thought_beast.enters(
    lambda state, action, body: _of_size(state, replace(action, x=state.minds[action.mind].points), body)
)
thought_beast.at("every turn")(_following(lambda state, source: state.mind_of(state.pieces[source.id].owner).points))

inspiration = creature(
    "Inspiration",
    "rare",
    "X",
    "X",
    "X",
    "X",
    x=range(1, 1000),
    extra=lambda state, action: action.x,
    options=lambda state, action: list(permutations(COMBAT_KEYWORDS, min(4, action.x // 5))),
    text="You choose X. For each full 5 it has a combat ability of your choice.",
    usage=("summon Inspiration for 10 as Missile Attack, Coordination",),
)
inspiration.enters(lambda state, action, body: replace_part(_of_size(state, action, body), keywords=action.words))

warrior_from_below = creature(
    "Warrior From Below",
    "uncommon",
    6,
    "*",
    "*",
    "*",
    options=lambda state, action: list(permutations(("d10", "d8", "d6"))),
    text="Share a d10, a d8 and a d6 among its life, strength and speed, in that order.",
    usage=("summon Warrior From Below as d6, d10, d8",),
)


@warrior_from_below.enters
def share_dice(state: State, action: Action, body: Body) -> Body:
    life, strength, speed = (f"1{die}" for die in action.words)
    return Body(life, replace(body.part, strength=strength, speed=speed))


def _not_a_new_round(state: State, action: Action) -> str | None:
    return None if state.turn.opens_round else f"{action.name} changes only as your round begins."


def with_settings(card: Definition, figures: Callable[[Action], dict[str, Any]], **choice: Any) -> None:
    """It is summoned with a setting, and can be given another first thing in each round."""
    vars(card).update(choice)
    card.enters(lambda state, action, body: replace_part(body, **figures(action)))
    card.ability(
        timing="first thing",
        objection=_not_a_new_round,
        **choice,
        resolution=lambda state, action: _reshaping(state, source_of(state, action), **figures(action)),
    )


def _modes(card: Definition, modes: dict[str, tuple[Figure, Figure]]) -> None:
    def figures(action: Action) -> dict[str, Any]:
        mode = action.words[0]
        return {
            "strength": modes[mode][0],
            "speed": modes[mode][1],
            "keywords": (mode,) if mode in COMBAT_KEYWORDS else (),
        }

    with_settings(card, figures, options=lambda state, action: [(mode,) for mode in modes])


with_settings(
    creature(
        "Chameleon",
        "rare",
        6,
        "2d6",
        "X",
        "X",
        usage=("summon Chameleon for 5", "use Chameleon for 2"),
        text="Name its strength, up to 8; the rest of 8 is its speed. Use it first thing in a round to choose again.",
    ),
    lambda action: {"strength": str(action.x), "speed": str(8 - action.x)},
    x=range(9),
    usual_x=4,
)
_modes(
    creature(
        "Mechanical Golem",
        "uncommon",
        5,
        10,
        "*",
        "*",
        usage=("use Mechanical Golem as Fast",),
        text="Strong, it has strength 6 and speed 3; Fast, 2 and 8. Use it first thing in a round to switch.",
    ),
    {"Strong": ("6", "3"), "Fast": ("2", "8")},
)
_modes(
    creature(
        "War Golem",
        "rare",
        8,
        15,
        "*",
        "*",
        usage=("use War Golem as Missile Attack",),
        text="With Coordination or Shadow Walking it has strength 1d6 and speed 1d8; with Missile Attack or "
        "Counter Attack, the reverse. Use it first thing in a round to switch.",
    ),
    {
        COORDINATION: ("1d6", "1d8"),
        MISSILE_ATTACK: ("1d8", "1d6"),
        COUNTER_ATTACK: ("1d8", "1d6"),
        SHADOW_WALKING: ("1d6", "1d8"),
    },
)

shapeshifter = creature(
    "Shapeshifter",
    "rare",
    10,
    "1d20",
    "*",
    "*",
    singular=True,
    usage=("use Shapeshifter on Archer",),
    text="Use it first thing in a round to take on all but the life of any creature it has shared the board with.",
)


def _meeting(met: Iterable[str], parts: Iterable[Part]) -> tuple[str, ...]:
    return tuple(dict.fromkeys((*met, *(part.name for part in parts if not CARDS[part.name].singular))))


shapeshifter.enters(
    lambda state, action, body: replace_part(body, met=_meeting((), (p for c in state.creatures for p in c.parts)))
)


@shapeshifter.after(Enter)
def meet(state: State, source: Source, entry: Enter) -> Consequences:
    assert source.part
    return _reshaping(state, source, met=_meeting(source.part.met, entry.parts))


def _met(state: State, action: Action) -> list[Mark]:
    source = source_of(state, action)
    return [Mark(card=name) for name in source.part.met] if source and source.part else []


@shapeshifter.ability(
    aims=[Aim("a creature it has met", _met)], timing="first thing", objection=_not_a_new_round
).resolves
def shift(state: State, action: Action) -> Consequences:
    piece = state.pieces[action.piece or ""]
    parts = (piece.parts[0], printed_part(state, action.marks[0].card or ""))
    return [] if parts == piece.parts else [facts.PieceReformed(piece.id, piece.controller, parts), RollSpeed(piece.id)]
