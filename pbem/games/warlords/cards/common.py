"""Turns of phrase that several cards share."""

from collections.abc import Iterable
from typing import Any

from msgspec.structs import replace

from pbem.engine import Consequence, Consequences, Seat
from pbem.games.warlords.model import facts
from pbem.games.warlords.model.state import Action, Effect, Mark, Piece, PieceId, State
from pbem.games.warlords.rules import naming
from pbem.games.warlords.rules.abilities import LIFE_A_TURN
from pbem.games.warlords.rules.definitions import Body, Source, warded, word
from pbem.games.warlords.rules.effects import EndEffect, leaving
from pbem.games.warlords.rules.life import Destroy, GainLife
from pbem.games.warlords.rules.queries import Traits
from pbem.games.warlords.rules.schedule import NextTurn, TakeTurn
from pbem.games.warlords.rules.zones import GainMindPoints

LIFE_LIMIT = f"Under the balanced rules it takes at most {LIFE_A_TURN} life a turn."


def caster(state: State, action: Action) -> Piece:
    """The Warlord whose mind played it, or the creature that counts as one."""
    return next((lord for lord in state.lords if lord.mind == action.mind), state.warlord_of(action.seat))


def exposed(state: State, pieces: Iterable[Piece]) -> list[Piece]:
    """Those that a spell can touch."""
    return [piece for piece in pieces if not warded(state, piece)]


def due(state: State, source: Source, pieces: Iterable[Piece]) -> list[Piece]:
    """Those whose round it is, for a spell on all of them. If its text now says each turn, that is all."""
    is_for_all = word(source.spell, "Round") == "Turn"
    return exposed(state, (piece for piece in pieces if is_for_all or piece.controller == state.turn.seat))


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


def gaining(state: State, spell: Action | Effect, lord: Piece, amount: int, cause: str | None = None) -> Consequence:
    """Mind points, unless the spell's text now says life."""
    if word(spell, "Mind Points") == "Life":
        return GainLife(lord.id, amount, cause)
    return GainMindPoints(state.mind_at(lord.id), amount, cause)


def healing(state: State, spell: Action | Effect, lord: PieceId, amount: int) -> Consequence:
    """Life, unless the spell's text now says mind points."""
    if word(spell, "Life") == "Mind Points" and lord in state.pieces:
        return GainMindPoints(state.mind_at(lord), amount, spell.name)
    return GainLife(lord, amount, spell.name)


def destroy(state: State, action: Action, mark: Mark) -> Consequence:
    """Or take it over for good, if the spell's text now says so."""
    if word(action, "Destroy") == "Destroy":
        return Destroy(mark.piece) if mark.piece else EndEffect(mark.effect or 0)
    if effect := state.effect(mark.effect):
        return facts.EffectChanged(replace(effect, controller=action.seat))
    return leaving(action, "its own", mark.piece, controls=True)


def is_a_card(state: State, spell: Action | Effect, name: str | None) -> bool:
    """Whether a card is what the spell's word "Card" now names."""
    return word(spell, "Card") in ("Card", "Spell" if state.is_spell(name) else "Creature")


def served(state: State, source: Source) -> Seat:
    """Whom a spell in play means by its caster. If its text now says an opponent, that is the next one."""
    rivals = state.clockwise_after(source.controller) if word(source.spell, "Caster") == "Opponent" else ()
    return next(iter(rivals), source.controller)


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
