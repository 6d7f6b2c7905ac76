"""Cards that add to strength or speed."""

from collections.abc import Callable

from msgspec.structs import replace

from pbem.engine import Consequences, Context, Count
from pbem.games.warlords.model import facts
from pbem.games.warlords.model.figures import MISSILE_ATTACK
from pbem.games.warlords.model.state import Action, Effect, Piece, State
from pbem.games.warlords.rules import aims, queries
from pbem.games.warlords.rules.definitions import Definition, Source, creature, is_a, spell, word
from pbem.games.warlords.rules.effects import Attach, EndEffect, leaving, source_of, with_counters
from pbem.games.warlords.rules.queries import Traits
from pbem.games.warlords.rules.rolls import Roll
from pbem.games.warlords.rules.undoing import Undoable


def adding(card: Definition, amount: Callable[[Effect], int]) -> None:
    """The bearer of its effect is stronger by this much."""

    @card.answers(queries.MODIFIES)
    def stronger(state: State, source: Source, piece: Piece, now: Traits) -> None:
        if source.bears_on(piece.id):
            now.stat(word(source.spell, "Strength")).bonus += amount(source.spell)


sword = spell(
    "Sword",
    "common",
    1,
    aims.FRIENDLY_CREATURE,
    lasts="permanent",
    words=("Strength", "Creature"),
    text="A creature gains 3 strength for good.",
)
adding(sword, lambda effect: 3)

great_power = spell(
    "Great Power",
    "uncommon",
    2,
    aims.FRIENDLY_CREATURE,
    fast=True,
    lasts="turn",
    words=("Strength", "Creature"),
    text="A creature gains 1d6 strength for this turn.",
)
adding(great_power, lambda effect: effect.x)


class Surge(Undoable, frozen=True):
    """The effect takes the roll just made as its X."""

    effect: Count

    def proceed(self, context: Context[State]) -> Consequences:
        effect = context.state.effect(self.effect)
        return [facts.EffectChanged(replace(effect, x=context.state.roll.total))] if effect else []


@great_power.resolves
def surge(state: State, action: Action) -> Consequences:
    return [Roll(action.seat, "strength", "1d6"), Surge(state.serial + 1)]


blaze = spell(
    "Blaze of the Mind",
    "common",
    2,
    aims.FRIENDLY_CREATURE,
    lasts="turn",
    words=("Strength", "Creature"),
    text="For this turn its creature's player may use it to raise that creature's strength, at 1 mind point a point.",
)
adding(blaze, lambda effect: effect.counters)


@blaze.ability(cost=1, repeatable=True).resolves
def stoke(state: State, action: Action) -> Consequences:
    source = source_of(state, action)
    return [with_counters(source, source.counters + action.x)] if source else []


def dragon(name: str, cost: int, more: str = "") -> Definition:
    text = f"Use it to raise its strength for this turn, at 1 mind point a point. {more}".strip()
    card = creature(name, "rare", cost, "3d6", "3d4", "3d6", MISSILE_ATTACK, text=text)
    card.ability(
        cost=1, repeatable=True, resolution=lambda state, action: [leaving(action, "turn", action.piece, x=action.x)]
    )
    adding(card, lambda effect: effect.x)
    return card


dragon("Dragon", 20)
rabid_dragon = dragon("Rabid Dragon", 10, "It obeys whoever's turn it is.")


@rabid_dragon.at("every turn")
def change_sides(state: State, source: Source) -> Consequences:
    if not source.part or state.turn.seat in (None, source.controller):
        return []
    old = [EndEffect(e.id) for e in state.effects if (e.name, e.bearer, e.controls) == (source.name, source.id, True)]
    return [*old, Attach(Effect(source.name, state.turn.seat or 0, "its own", bearer=source.id, controls=True))]


@rabid_dragon.answers(queries.LAPSES)
def tamed(state: State, effect: Effect) -> bool:
    """A piece that only had its form for a time is faithful again."""
    bearer = state.pieces.get(effect.bearer or "")
    return bool(effect.controls and bearer and all(part.name != effect.name for part in bearer.parts))


armyhack = spell(
    "Armyhack",
    "rare",
    2,
    lasts="permanent",
    harmless=True,
    words=("Strength", "Creature"),
    text="Every creature gains 1 strength.",
)


@armyhack.answers(queries.MODIFIES)
def hacked(state: State, source: Source, piece: Piece, now: Traits) -> None:
    now.stat(word(source.spell, "Strength")).bonus += is_a(piece, source.spell, "Creature")


full_moon = spell(
    "Full Moon",
    "uncommon",
    5,
    aims.FRIENDLY_CREATURE,
    lasts="turn",
    words=("Strength", "Speed", "Creature"),
    text="A creature is twice as strong and twice as fast for this turn.",
)


@full_moon.answers(queries.MODIFIES)
def moonstruck(state: State, source: Source, piece: Piece, now: Traits) -> None:
    for stat in ("Strength", "Speed") if source.bears_on(piece.id) else ():
        now.stat(word(source.spell, stat)).factor *= 2
