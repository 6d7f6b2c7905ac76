"""Cards that keep creatures from moving and attacking."""

from collections.abc import Callable

from pbem.engine import Consequences
from pbem.games.warlords.cards.common import bar
from pbem.games.warlords.model import board
from pbem.games.warlords.model.board import Square
from pbem.games.warlords.model.state import Action, Effect, Piece, State
from pbem.games.warlords.rules import aims, queries, zones
from pbem.games.warlords.rules.declaring import Declare
from pbem.games.warlords.rules.definitions import Source, creature, is_a, spell, warded, word
from pbem.games.warlords.rules.effects import Attach, source_of, with_counters
from pbem.games.warlords.rules.life import Death
from pbem.games.warlords.rules.queries import Traits


def held(state: State, source: Source, piece: Piece, now: Traits) -> None:
    if source.bears_on(piece.id):
        bar(source, now)


def all_held(state: State, source: Source, piece: Piece, now: Traits) -> None:
    if source.effect and is_a(piece, source.effect, "Creature"):
        bar(source, now)


spell(
    "Sleep",
    "common",
    1,
    aims.CREATURE,
    fast=True,
    lasts="turn",
    words=("Move", "Attack", "Creature"),
    text="A creature can neither move nor attack for the rest of this turn.",
    usage=("if enemy creature attacks then cast Sleep on it",),
).answers(queries.MODIFIES)(held)

spell(
    "Iceball",
    "uncommon",
    "X",
    aims.CREATURE,
    lasts="rounds",
    x=range(1, 1000),
    extra=lambda state, action: action.x,
    words=("Move", "Attack", "Creature"),
    text="A creature can neither move nor attack for X of your rounds.",
).answers(queries.MODIFIES)(held)

garath = creature(
    "Garath", "rare", 12, 8, 1, "2d4", text="Creatures on the eight squares around him cannot move or attack."
)


@garath.answers(queries.MODIFIES)
def transfix(state: State, source: Source, piece: Piece, now: Traits) -> None:
    if (square := state.lair(piece)) and square in within_his_gaze(state, source, piece):
        bar(source, now)


@garath.answers(queries.HALTS)
def within_his_gaze(state: State, source: Source, piece: Piece) -> tuple[Square, ...]:
    assert source.piece
    # Merged with the Wolf, he would give its lair away.
    spared = piece.is_warlord or source.is_(piece.id) or source.piece.hidden
    return () if spared else board.neighbours(source.piece.square, board.EVERY_WAY)


gas_spore = creature(
    "Gas Spore", "uncommon", 3, 1, 4, "1d6", text="When it dies, no creature can move or attack until your next turn."
)
gas_spore.answers(queries.MODIFIES)(all_held)


@gas_spore.after(Death)
def burst(state: State, source: Source, death: Death) -> Consequences:
    return (
        [Attach(Effect(source.name, source.controller, "until controller's turn"))] if source.is_(death.piece) else []
    )


destiny = spell(
    "Destiny",
    "rare",
    4,
    lasts="permanent",
    counters=5,
    words=("Move", "Attack", "Creature", "Turn"),
    text="No creature can move or attack. It has 5 counters, loses one a turn, and goes with the last. "
    "Anyone may use it, for 5, to add or remove one.",
    usage=("use Destiny as Remove",),
)
destiny.answers(queries.MODIFIES)(all_held)
destiny.answers(queries.LAPSES)(lambda state, effect: not effect.counters)
destiny.at("every turn")(lambda state, source: [with_counters(source, source.counters - 1)])


def _counting(change: int) -> Callable[[State, Action], Consequences]:
    return lambda state, action: [with_counters(s, s.counters + change) for s in [source_of(state, action)] if s]


destiny.ability(word="Add", cost=5, anyone=True, resolution=_counting(1))
destiny.ability(word="Remove", cost=5, anyone=True, resolution=_counting(-1))

winter = spell(
    "Winter",
    "rare",
    6,
    lasts="permanent",
    words=("Move", "Attack"),
    text="Each round, only the first creature that a player moves or attacks with may do either.",
)


def _chilled(state: State, source: Source, piece: Piece | None, deed: str) -> bool:
    deeds = word(source.spell, "Move"), word(source.spell, "Attack")
    return bool(piece and not piece.is_warlord and deed in deeds and not warded(state, piece))


@winter.after(Declare)
def first_out(state: State, source: Source, declared: Declare) -> Consequences:
    action = declared.action
    if declared.forced or not _chilled(state, source, state.pieces.get(action.piece or ""), action.kind.title()):
        return []
    return [zones.using(state, f"{source.key}/{whose}", undoable=True) for whose in (action.seat, action.piece)]


@winter.answers(queries.FORBIDS_DEED)
def snowed_in(state: State, source: Source, piece: Piece, deed: str) -> str | None:
    since = state.players[piece.controller].round_began
    taken, by_it = (state.used(f"{source.key}/{whose}", since) for whose in (piece.controller, piece.id))
    if taken and not by_it and _chilled(state, source, piece, deed):
        return f"{source.name} allows you one creature a round, and another has acted."
    return None
