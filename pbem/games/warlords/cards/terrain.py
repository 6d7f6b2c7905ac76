"""Spells on squares."""

from msgspec.structs import replace

from pbem.engine import Consequences, Context, Seat, counted
from pbem.games.warlords.cards.common import caster, creatures_discarded, served
from pbem.games.warlords.cards.luck import percentage
from pbem.games.warlords.model import board, facts
from pbem.games.warlords.model.board import Square
from pbem.games.warlords.model.figures import Name
from pbem.games.warlords.model.state import Action, Mark, Piece, PieceId, State
from pbem.games.warlords.rules import aims, queries, routes
from pbem.games.warlords.rules.definitions import Aim, Source, spell, warded
from pbem.games.warlords.rules.effects import EndEffect
from pbem.games.warlords.rules.life import CheckState, Damage, Destroy
from pbem.games.warlords.rules.movement import Arrive, Displace
from pbem.games.warlords.rules.queries import traits
from pbem.games.warlords.rules.rolls import Roll
from pbem.games.warlords.rules.undoing import Undoable


def _squares(source: Source) -> tuple[Square, ...]:
    return tuple(mark.square for mark in source.spell.marks if mark.square)


def _would_cut_off(state: State, action: Action, mark: Mark) -> str | None:
    colours = [state.players[seat].colour for seat in state.living] if state.is_balanced else []
    if any(mark.square in (board.CENTRE, *board.summoning_squares(colour)) for colour in colours):
        return "Under the balanced rules the centre, the castles and the summoning squares stay open."
    free, reached = routes.free_squares(state), routes.connected(routes.passable(state) - {mark.square})
    if mark.square not in free and (state.is_balanced or free.isdisjoint(reached)):
        why = "Under the balanced rules the square must be free" if state.is_balanced else "It has nowhere to go"
        return f"{routes.why_not_free(state, mark.square or '')} {why}."
    if any(piece.is_warlord and piece.square not in (mark.square, *reached) for piece in state.visible):
        return "That would cut a Warlord off from the rest of the board."
    if any(square not in reached for colour in colours for square in (board.CENTRE, board.CASTLES[colour])):
        return "Under the balanced rules that may not cut a castle off from the centre."
    return None


spell(
    "Roadblock",
    "common",
    1,
    aims.narrowed(aims.OPEN_SQUARE, "an open square", _would_cut_off),
    fast=True,
    lasts="permanent",
    settles=lambda state, effect: [Displace(p.id) for p in state.visible if p.square == effect.marks[0].square],
    text="A square becomes a blockade, and a piece on it makes way. It may not wall a Warlord in. Under the balanced "
    "rules it also spares occupied squares, g7 and the summoning squares, and leaves each castle a way to g7.",
    usage=("if enemy is about to enter f7 then cast Roadblock on f7",),
).answers(queries.BLOCKS)(lambda state, source: _squares(source))

portal = spell(
    "Portal",
    "rare",
    3,
    aims.OPEN_SQUARE,
    aims.OPEN_SQUARE,
    lasts="permanent",
    words=("Caster",),
    text="For your pieces, two squares are a single step apart.",
    usage=("cast Portal on b12, h6",),
)


@portal.answers(queries.LINKS)
def linked(state: State, source: Source, piece: Piece) -> tuple[Square, ...] | None:
    if piece.controller != served(state, source) or warded(state, piece):
        return None
    # No Warlord may go where nobody could get at it.
    open_to = routes.connected(routes.passable(state)) if piece.is_warlord else state.board
    return tuple(square for square in _squares(source) if square in open_to)


def _underfoot(state: State, action: Action) -> list[Mark]:
    return [Mark(square=square)] if (square := caster(state, action).seen_on) else []


spell(
    "The Gathering Place",
    "uncommon",
    4,
    Aim("the square of your Warlord", _underfoot, count="first"),
    lasts="permanent",
    words=("Caster",),
    text="The square your Warlord stands on becomes one of your summoning squares.",
).answers(queries.SUMMONS_AT)(lambda state, source, seat: _squares(source) if seat == served(state, source) else ())


def _caught(state: State, source: Source, arrival: Arrive) -> Piece | None:
    piece = state.pieces[arrival.piece]
    return piece if piece.square in _squares(source) and not warded(state, piece) else None


trap = spell(
    "Trap",
    "common",
    1,
    aims.OPEN_SQUARE,
    lasts="permanent",
    text="Four times in ten, a piece that comes onto the square takes 1d6 damage.",
)


trap.answers(queries.ENDANGERS)(lambda state, source, piece: () if warded(state, piece) else _squares(source))


class Spring(Undoable, frozen=True):
    """Follows the percentage and then, if that was within the odds, the damage roll."""

    seat: Seat
    piece: PieceId
    cause: Name
    sprung: bool = False

    def proceed(self, context: Context[State]) -> Consequences:
        rolled = context.state.roll.total
        if self.sprung:
            return [Damage(self.piece, rolled, self.cause), CheckState()]
        context.explain(lambda: f"On 40 or less, {self.cause} hurts {self.piece}.")
        return [Roll(self.seat, "damage", "1d6"), replace(self, sprung=True)] if rolled <= 40 else []


@trap.after(Arrive)
def snare(state: State, source: Source, arrival: Arrive) -> Consequences:
    seat = source.controller
    return [percentage(seat), Spring(seat, arrival.piece, source.name)] if _caught(state, source, arrival) else []


def _scattered(state: State, action: Action) -> str | None:
    joined = board.shortest_routes(action.squares[0], action.squares)
    return None if len(joined) == len(action.squares) else "The squares of the lake must touch side to side."


lake_of_blood = spell(
    "Lake of Blood",
    "rare",
    "2X",
    aims.together(aims.many(aims.FREE_SQUARE), _scattered),
    fast=True,
    lasts="permanent",
    extra=lambda state, action: 2 * len(action.marks),
    usage=("cast Lake of Blood on f7, f8",),
    text="Flood joined free squares, at 2 each and no more than there are creatures in all discard piles. "
    "A creature that comes onto one dies beyond help, and that square dries.",
)


@lake_of_blood.unless
def too_wide(state: State, action: Action) -> str | None:
    if len(action.squares) > (most := creatures_discarded(state)):
        return f"The discard piles hold {counted(most, 'creature')}, so the lake can cover no more squares than that."
    return None


@lake_of_blood.answers(queries.HALTS)
def deadly(state: State, source: Source, piece: Piece) -> tuple[Square, ...]:
    return () if piece.is_warlord or warded(state, piece) or traits(state, piece).undying else _squares(source)


@lake_of_blood.after(Arrive)
def drown(state: State, source: Source, arrival: Arrive) -> Consequences:
    if not (piece := _caught(state, source, arrival)) or piece.is_warlord:
        return []
    left = tuple(mark for mark in source.spell.marks if mark.square != piece.square)
    dried = facts.EffectChanged(replace(source.spell, marks=left)) if left else EndEffect(source.spell.id)
    return [dried, Destroy(piece.id, "beyond help"), CheckState()]
