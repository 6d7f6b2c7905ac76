"""The sorts of target that cards and abilities have."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

from pbem.engine import Seat, listed
from pbem.games.warlords.model.board import PLACES, Square, summoning_squares
from pbem.games.warlords.model.state import Action, Effect, Mark, Piece, State
from pbem.games.warlords.rules import routes, zones
from pbem.games.warlords.rules.definitions import CARDS, Aim, Objection, is_a, warded, word
from pbem.games.warlords.rules.effects import in_play, is_permanent_spell
from pbem.games.warlords.rules.queries import SUMMONS_AT

Test = Callable[[State, Action, Mark], str | None]


def friendly(aim: Aim) -> Aim:
    return replace(aim, friendly=True)


def many(aim: Aim) -> Aim:
    return replace(aim, count="many")


def optional(aim: Aim) -> Aim:
    return replace(aim, count="optional")


def together(aim: Aim, objection: Objection) -> Aim:
    return replace(aim, together=objection)


def narrowed(aim: Aim, noun: str, test: Test) -> Aim:
    """The same sort of target, with a further reason why one may not do."""
    return replace(aim, noun=noun, objection=lambda *about: aim.objection(*about) or test(*about))


def only_pieces(aim: Aim, noun: str, allows: Callable[[State, Action, Piece], object]) -> Aim:
    def test(state: State, action: Action, mark: Mark) -> str | None:
        return None if allows(state, action, state.pieces[mark.piece or ""]) else f"{mark.piece} is not {noun}."

    return narrowed(aim, noun, test)


def casters(state: State, action: Action) -> list[Seat]:
    """Whom a spell means where it is printed with the word "Caster"."""
    return state.clockwise_after(action.seat) if word(action, "Caster") == "Opponent" else [action.seat]


def _untouchable(state: State, action: Action, mark: Mark) -> str | None:
    if not (piece := state.pieces.get(mark.piece or "")):
        return None
    if piece.hidden:
        return f"{piece.id} is in hiding, and cannot be singled out."
    if state.is_spell(action.name) and warded(state, piece):
        return f"{piece.id} has Protection from Magic, so no spell touches it."
    return None


PIECE = Aim("a creature or Warlord", lambda state, action: (Mark(piece=id) for id in state.pieces), _untouchable)
WARLORD = replace(only_pieces(PIECE, "a Warlord", lambda s, a, piece: is_a(piece, a, "Warlord")), minded=True)
CREATURE = only_pieces(PIECE, "a creature", lambda state, action, piece: is_a(piece, action, "Creature"))
# Anyone's will do, but a bare name means one's own.
FRIENDLY_CREATURE = friendly(CREATURE)
FRIENDLY_WARLORD = friendly(WARLORD)
OWN_CREATURE = friendly(only_pieces(CREATURE, "a creature of yours", lambda s, a, p: p.controller in casters(s, a)))
ENEMY_WARLORD = only_pieces(WARLORD, "an enemy Warlord", lambda s, a, piece: piece.controller != a.seat)
# A Warlord that takes turns.
PLAYER = only_pieces(WARLORD, "a player's own Warlord", lambda s, a, piece: piece.is_warlord)
OPPONENT = only_pieces(PLAYER, "an opponent", lambda s, a, piece: piece.controller != a.seat)


def _near_source(aim: Aim, noun: str, near: Callable[[State, Piece, Piece], bool]) -> Aim:
    def allows(state: State, action: Action, piece: Piece) -> bool:
        source = state.pieces.get(action.piece or "")
        # A source that was sacrificed, or an enemy's lair, was checked when the ability was used.
        return not source or not state.lair(source) or (source.id != piece.id and near(state, source, piece))

    return only_pieces(aim, noun, allows)


ADJACENT_CREATURE = _near_source(
    CREATURE, "a creature beside it", lambda state, one, other: routes.adjacent(one, other)
)
CREATURE_IN_LINE = _near_source(CREATURE, "a creature in its line of fire", routes.in_line_of_fire)
PIECE_IN_RANGE = _near_source(PIECE, "a piece within its range", routes.in_range)

SQUARE = Aim(
    "a square",
    lambda state, action: (Mark(square=square) for square in PLACES),
    lambda state, action, mark: None if mark.square in state.board else routes.why_not_free(state, mark.square or ""),
)
OPEN_SQUARE = narrowed(
    SQUARE,
    "an open square",
    lambda s, a, mark: None if mark.square in routes.passable(s) else f"{mark.square} is blockaded.",
)
FREE_SQUARE = narrowed(
    SQUARE,
    "a free square",
    lambda s, a, mark: None if mark.square in routes.free_squares(s) else routes.why_not_free(s, mark.square or ""),
)


def arrival_squares(state: State, seat: Seat) -> list[Square]:
    more = (square for source, opens in SUMMONS_AT(state) for square in opens(state, source, seat))
    return list(dict.fromkeys((*summoning_squares(state.players[seat].colour), *more)))


def _not_for_summoning(state: State, action: Action, mark: Mark) -> str | None:
    squares = arrival_squares(state, action.seat)
    return None if mark.square in squares else f"Your creatures arrive on {listed(squares, 'or')}."


def _home_first(state: State, action: Action) -> Iterable[Mark]:
    return (Mark(square=square) for square in dict.fromkeys((*arrival_squares(state, action.seat), *PLACES)))


ANYWHERE = replace(FREE_SQUARE, pool=_home_first, count="first")
SUMMONING_SQUARE = replace(
    ANYWHERE,
    noun="a free summoning square",
    objection=lambda *about: _not_for_summoning(*about) or FREE_SQUARE.objection(*about),
)


def pending(noun: str, allows: Callable[[State, Action, Action], object], *, retargets: bool = False) -> Aim:
    """Something on the stack."""

    def pool(state: State, action: Action) -> Iterable[Mark]:
        return (
            Mark(action=other.id) for other in state.stack if other.id != action.id and allows(state, action, other)
        )

    return Aim(noun, pool, retargets=retargets)


def is_pending_spell(state: State, action: Action) -> bool:
    return action.kind in ("card", "copy") and state.is_spell(action.name)


def as_cast(state: State, effect: Effect) -> Action:
    """A spell in play, as the casting that would make another like it."""
    details: dict[str, Any] = {name: getattr(effect, name) for name in ("name", "marks", "x", "words", "swaps")}
    return Action("card", effect.controller, mind=state.players[effect.controller].mind, **details)


def spell_at(state: State, mark: Mark) -> Action | None:
    effect = state.effect(mark.effect)
    return as_cast(state, effect) if effect else state.action(mark.action)


def a_spell(
    noun: str, allows: Callable[[State, Action, Action], object], *, retargets: bool = False, settled: bool = False
) -> Aim:
    """One being cast or in play. With `settled`, even one in play whose targets are spent."""
    cast = pending(noun, lambda state, action, other: is_pending_spell(state, other) and allows(state, action, other))

    def pool(state: State, action: Action) -> Iterable[Mark]:
        for effect in in_play(state):
            is_open = state.is_spell(effect.name) and (settled or not CARDS[effect.name].spends_targets)
            if is_open and allows(state, action, as_cast(state, effect)):
                yield Mark(effect=effect.id)
        yield from cast.pool(state, action)

    return Aim(noun, pool, retargets=retargets, answers=True)


def can_copy(state: State, action: Action, other: Action) -> bool:
    """A copy of a card that copies may not be aimed at another such card, or the copying might never end."""
    return is_pending_spell(state, other) and not (action.kind == "copy" and CARDS[other.name or ""].copies)


CARD_BEING_CAST = pending("a card being cast", lambda state, action, other: other.kind == "card")
PERMANENT_SPELL = Aim(
    "a permanent spell",
    lambda state, action: (Mark(effect=e.id) for e in state.effects if is_permanent_spell(state, e)),
)
DECK = Aim("a deck", lambda state, action: (Mark(deck=pile) for pile in zones.piles(state)))
CARD_NAMES = Aim(
    "a card's name",
    lambda state, action: (Mark(card=card.name) for card in state.data.cards),
    count="any",
    private=True,
)


def discarded(noun: str, *, own: bool, allows: Callable[[State, Action, str], object] = lambda *about: True) -> Aim:
    def pool(state: State, action: Action) -> Iterable[Mark]:
        for seat in casters(state, action) if own else state.living:
            names = dict.fromkeys(card.name for card in state.players[seat].discard)
            yield from (Mark(card=name, zone=zones.discard_pile(seat)) for name in names if allows(state, action, name))

    return Aim(noun, pool, friendly=True)
