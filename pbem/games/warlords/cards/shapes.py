"""Creatures whose figures are chosen, counted or changed."""

from collections.abc import Callable
from itertools import permutations
from typing import Any

from msgspec.structs import replace

from pbem.engine import Consequences
from pbem.games.warlords.cards.common import caster, creatures_discarded, replace_part
from pbem.games.warlords.model.figures import (
    COMBAT_KEYWORDS,
    COORDINATION,
    COUNTER_ATTACK,
    MISSILE_ATTACK,
    SHADOW_WALKING,
    Figure,
)
from pbem.games.warlords.model.state import Action, State
from pbem.games.warlords.rules import casting
from pbem.games.warlords.rules.definitions import Body, Definition, Source, creature
from pbem.games.warlords.rules.effects import reforming, source_of
from pbem.games.warlords.rules.life import GainLife
from pbem.games.warlords.rules.queries import traits
from pbem.games.warlords.rules.speed import RollSpeed
from pbem.games.warlords.rules.zones import ToDiscard


def _of_size(state: State, action: Action, body: Body) -> Body:
    return Body(str(action.x), replace(body.part, strength=str(action.x), speed=str(action.x), x=action.x))


def reshaping(state: State, source: Source | None, **figures: Any) -> Consequences:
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
    lambda state, action: max(0, caster(state, action).entry_life - caster(state, action).life),
    "X is how far your Warlord is below its starting life.",
)

nightcrawler = _counted(
    "Nightcrawler",
    lambda state, action: creatures_discarded(state),
    "Count every discarded creature: that is X. Its strength and speed follow that each turn, "
    "and it gains 1 life for each creature discarded.",
)


def _following(count: Callable[[State, Source], int]) -> Callable[[State, Source], Consequences]:
    return lambda state, source: reshaping(
        state, source, strength=str(count(state, source)), speed=str(count(state, source))
    )


nightcrawler.at("every turn")(_following(lambda state, source: creatures_discarded(state)))


@nightcrawler.after(ToDiscard)
def scavenge(state: State, source: Source, discard: ToDiscard) -> Consequences:
    """Creatures die together, so the others' going does not save one that is mortally wounded."""
    assert source.piece
    doomed = source.piece.life <= 0 and not traits(state, source.piece).undying
    if doomed or state.is_spell(discard.card.printed or discard.card.name):
        return []
    return [GainLife(source.id, 1, source.name)]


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


@thought_beast.unless
def thoughtless(state: State, action: Action) -> str | None:
    spends_all = state.minds[action.mind].points == casting.price(state, action.mind, thought_beast.figures.cost)
    return f"X would be 0 once you had paid, and {action.name} needs more." if spends_all else None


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


def not_a_new_round(state: State, action: Action) -> str | None:
    return None if state.turn.opens_round else f"{action.name} changes only as your round begins."


def with_settings(card: Definition, figures: Callable[[Action], dict[str, Any]], **choice: Any) -> None:
    """It is summoned with a setting, and can be given another first thing in each round."""
    vars(card).update(choice)
    card.enters(lambda state, action, body: replace_part(body, **figures(action)))
    card.ability(
        timing="first thing",
        objection=not_a_new_round,
        **choice,
        resolution=lambda state, action: reshaping(state, source_of(state, action), **figures(action)),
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
