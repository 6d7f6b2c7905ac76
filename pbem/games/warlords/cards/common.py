"""Turns of phrase that several cards share."""

from collections.abc import Iterable
from typing import Any

from msgspec.structs import replace

from pbem.engine import Consequence, Consequences, Seat
from pbem.games.warlords.model import facts
from pbem.games.warlords.model.state import Action, Effect, Piece, State
from pbem.games.warlords.rules import naming
from pbem.games.warlords.rules.definitions import Body, Source, warded, word
from pbem.games.warlords.rules.effects import duration_of
from pbem.games.warlords.rules.queries import Traits
from pbem.games.warlords.rules.schedule import NextTurn, TakeTurn


def caster(state: State, action: Action) -> Piece:
    """The Warlord whose mind played it, or the creature that counts as one."""
    return next((lord for lord in state.lords if lord.mind == action.mind), state.warlord_of(action.seat))


def exposed(state: State, pieces: Iterable[Piece]) -> list[Piece]:
    """Those that a spell can touch."""
    return [piece for piece in pieces if not warded(state, piece)]


def own_lords(state: State) -> list[Piece]:
    """The Warlords whose round it is, for a spell on all of them."""
    return exposed(state, (lord for lord in state.lords if lord.controller == state.turn.seat))


def bar(source: Source, now: Traits) -> None:
    """It can neither move nor attack."""
    for deed in ("Move", "Attack"):
        now.barred[word(source.effect, deed) if source.effect else deed] = source.name


def creatures_discarded(state: State) -> int:
    return sum(not state.is_spell(card.name) for player in state.players for card in player.discard)


def cost_of(state: State, piece: Piece) -> int:
    """What it cost to summon."""
    own = [(part, state.figures(part.name)) for part in piece.parts if not part.borrowed]
    return sum(part.x if card.price == "X" else card.cost for part, card in own)


def is_card(state: State, effect: Effect) -> bool:
    """Or a copy of one, as opposed to something that a card has left behind."""
    return bool(effect.cards) or (state.is_spell(effect.name) and effect.duration == duration_of(effect))


def in_play(state: State) -> list[Effect]:
    return [effect for effect in state.effects if is_card(state, effect)]


def opponents(state: State, action: Action) -> list[tuple[str, ...]]:
    """Options that name an opponent by colour, the one that the action is aimed at first."""
    aimed = naming.side_of(state, action.marks[0])
    return [
        (state.players[seat].colour,) for seat in sorted(state.clockwise_after(action.seat), key=lambda s: s != aimed)
    ]


def named_opponent(state: State, action: Action) -> Seat:
    """Failing that, the next one: a copy may name its own caster, and a player may have fallen since."""
    others = state.clockwise_after(action.seat)
    return next((seat for seat in others if state.players[seat].colour in action.words), others[0])


def skipping(source: Source, turn: TakeTurn, *first: Consequence) -> Consequences:
    return [facts.TurnSkipped(turn.seat, source.name), *first, NextTurn()]


def replace_part(body: Body, **figures: Any) -> Body:
    return Body(body.life, replace(body.part, **figures))
