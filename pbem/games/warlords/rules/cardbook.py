"""How a card plugs into the rules.

Whatever a card might change or answer is a Happening. Before one takes place,
each card in play may replace it once; afterwards each may add to it.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias, TypeVar

from msgspec.structs import replace

from pbem.engine import Consequences, Context, Step
from pbem.games.warlords.figures import (
    PROTECTION_FROM_MAGIC,
    CardFigures,
    Figure,
    Keyword,
    Rarity,
)
from pbem.games.warlords.state import Casting, Effect, Piece, State

# What gives a card a say: its creature on the board, or its effect on a piece.
Source: TypeAlias = Piece | Effect
Target: TypeAlias = Literal["creature", "creature or Warlord", "card being cast"]


class Happening(Step, frozen=True, kw_only=True):
    # The sources that have had their one chance to replace it.
    replaced_by: tuple[str, ...] = ()

    def happen(self, context: Context[State]) -> Consequences:
        raise NotImplementedError

    def run(self, context: Context[State]) -> Consequences:
        state = context.state
        for source, replacement in _hooks(state, "instead", type(self)):
            if str(source.id) not in self.replaced_by and (others := replacement(state, source, self)) is not None:
                seen = (*self.replaced_by, str(source.id))
                return [replace(item, replaced_by=seen) if isinstance(item, Happening) else item for item in others]
        consequences = self.happen(context)
        if not consequences:
            return []
        triggered = [trigger(state, source, self) for source, trigger in _hooks(state, "after", type(self))]
        return [*consequences, *(step for steps in triggered for step in steps)]


@dataclass
class Traits:
    """A piece as the cards in play leave it."""

    strength: Figure
    speed: Figure
    keywords: tuple[Keyword, ...] = ()
    strength_bonus: int = 0
    attacks: int = 1
    # The card that stops it moving and attacking, if one does.
    held_by: str | None = None


HappeningT = TypeVar("HappeningT", bound=Happening)
Replacement: TypeAlias = Callable[[State, Source, HappeningT], Consequences | None]
Trigger: TypeAlias = Callable[[State, Source, HappeningT], list[Step]]
Modifier: TypeAlias = Callable[[State, Effect, Traits], None]
Resolution: TypeAlias = Callable[[State, Casting], Consequences]


@dataclass
class Definition:
    """A card's figures, which a new game records, and its behaviour, which stays here."""

    figures: CardFigures
    target: Target | None = None
    # Whether it is meant for one's own pieces, which decides what a bare name points at.
    friendly: bool = False
    # What each point of X costs on a given target; None if the card has no X.
    x_price: Callable[[Piece], int] | None = None
    resolution: Resolution | None = None
    modifier: Modifier | None = None
    hooks: dict[tuple[str, type], Callable[..., Any]] = field(default_factory=dict)

    def resolves(self, resolution: Resolution) -> None:
        self.resolution = resolution

    def modifies(self, modifier: Modifier) -> None:
        """Change the traits of the piece that bears this card's effect."""
        self.modifier = modifier

    def instead(self, kind: type[HappeningT]) -> Callable[[Replacement[HappeningT]], None]:
        """Return what happens in its place, or None to leave it be."""
        return lambda hook: self.hooks.update({("instead", kind): hook})

    def after(self, kind: type[HappeningT]) -> Callable[[Trigger[HappeningT]], None]:
        """Return steps to follow it. The state is still as it was before."""
        return lambda hook: self.hooks.update({("after", kind): hook})


CARDS: dict[str, Definition] = {}


def creature(
    name: str,
    rarity: Rarity,
    cost: int,
    life: int | Figure,
    strength: int | Figure,
    speed: int | Figure,
    *keywords: Keyword,
    aliases: tuple[str, ...] = (),
    text: str = "",
) -> Definition:
    stats = str(life), str(strength), str(speed)
    CARDS[name] = Definition(CardFigures(name, aliases, "creature", cost, rarity, text, False, *stats, keywords))
    return CARDS[name]


def spell(
    name: str,
    rarity: Rarity,
    cost: int,
    *,
    target: Target,
    text: str,
    fast: bool = False,
    friendly: bool = False,
    x_price: Callable[[Piece], int] | None = None,
    aliases: tuple[str, ...] = (),
) -> Definition:
    CARDS[name] = Definition(CardFigures(name, aliases, "spell", cost, rarity, text, fast), target, friendly, x_price)
    return CARDS[name]


def _hooks(state: State, when: str, kind: type) -> Iterator[tuple[Source, Callable[..., Any]]]:
    sources: list[Source] = [*state.pieces.values(), *state.effects]
    for source in sources:
        if (definition := CARDS.get(source.name)) and (hook := definition.hooks.get((when, kind))):
            yield source, hook


def in_force(state: State, effect: Effect) -> bool:
    if effect.duration == "permanent":
        return True
    return state.turn.number > effect.began and state.turn.seat == state.pieces[effect.bearer].controller


def traits(state: State, piece: Piece) -> Traits:
    if piece.is_warlord:
        found = Traits("1d8", "1d8")
    else:
        figures = state.figures(piece.name)
        found = Traits(figures.strength, figures.speed, figures.keywords)
    for effect in state.effects:
        if effect.bearer != piece.id or not in_force(state, effect):
            continue
        warded = effect.card and PROTECTION_FROM_MAGIC in found.keywords
        if not warded and (modifier := CARDS[effect.name].modifier):
            modifier(state, effect, found)
    return found
