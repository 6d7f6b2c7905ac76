"""Creatures that get about in their own way, and spells that move one."""

from collections.abc import Callable, Iterator, Sequence

from pbem.engine import Consequences, Context
from pbem.games.warlords.cards.blows import spares_warlords
from pbem.games.warlords.model.board import PLACES, Square, between, span
from pbem.games.warlords.model.figures import SHADOW_WALKING, Figure
from pbem.games.warlords.model.state import Action, Gait, Mark, Piece, PieceId, State
from pbem.games.warlords.rules import aims, queries, routes
from pbem.games.warlords.rules.combat import Blow
from pbem.games.warlords.rules.definitions import Rank, Source, creature, spell
from pbem.games.warlords.rules.explanations import boosted
from pbem.games.warlords.rules.life import Destroy
from pbem.games.warlords.rules.movement import Displace, Jump, Walk, going
from pbem.games.warlords.rules.queries import Traits, traits
from pbem.games.warlords.rules.rolls import Roll, rolling, value_of
from pbem.games.warlords.rules.undoing import Undoable


def leaping(gait: Gait) -> Callable[[State, Source, Piece, Traits], None]:
    def leap(state: State, source: Source, piece: Piece, now: Traits) -> None:
        if source.is_(piece.id):
            now.gaits.append(gait)
            now.captures |= gait == "slide"

    return leap


creature(
    "Horseman", "uncommon", 3, 4, 4, "*", SHADOW_WALKING, text="Its move is one jump, like a chess knight's."
).answers(queries.MODIFIES)(leaping("knight"))

creature(
    "Nighmare Image",
    "uncommon",
    6,
    5,
    5,
    "*",
    aliases=("Nightmare Image",),
    text="Its move is one jump to any free square.",
).answers(queries.MODIFIES)(leaping("warp"))

queen = creature(
    "Queen",
    "rare",
    4,
    1,
    "*",
    "*",
    text="Once a turn she slides like a chess queen, or captures a creature like one. She spares Warlords.",
)
queen.answers(queries.MODIFIES)(leaping("slide"))
queen.answers(queries.FORBIDS_ATTACK)(spares_warlords)


class Capture(Undoable, frozen=True):
    """She has slid as far as `beside`, unless something on the way stopped her."""

    queen: PieceId
    victim: PieceId
    beside: Square

    def proceed(self, context: Context[State]) -> Consequences:
        piece, victim = (context.state.pieces.get(id) for id in (self.queen, self.victim))
        if not piece or not victim or piece.square != self.beside or not routes.in_range(context.state, piece, victim):
            return []
        return [Destroy(victim.id), Jump(piece.id, victim.square, "jumped")]


@queen.instead(Blow, Rank.REDIRECTION)
def capture(state: State, source: Source, blow: Blow) -> Consequences | None:
    if not source.is_(blow.attacker) or not (victim := state.pieces.get(blow.target)):
        return None
    if not (origin := state.pieces[source.id].seen_on):
        return None
    path = between(origin, victim.square)
    slide = Walk(source.id, origin, path, free=True)
    return [slide, Capture(source.id, victim.id, (origin, *path)[-1]), Displace(source.id)]


def _a_square_each(state: State, spell: Action, creatures: Sequence[Mark]) -> Iterator[tuple[Mark, ...]]:
    """The creature that was named gets the square that was named, and the others the nearest to it."""
    goal = spell.squares[0]
    near = iter(sorted(routes.free_squares(state) - {goal}, key=lambda square: (span(goal, square), PLACES[square])))
    for mark in creatures:
        if square := goal if mark == spell.marks[0] else next(near, None):
            yield mark, Mark(square=square)


spell(
    "Teleport",
    "common",
    3,
    aims.FRIENDLY_CREATURE,
    aims.FREE_SQUARE,
    fast=True,
    words=("Creature",),
    spreads=_a_square_each,
    resolution=lambda state, action: [Jump(action.target, action.squares[0], "was teleported")],
    text="A creature goes straight to any free square.",
    usage=("cast Teleport on my Archer to f7",),
)

flee = spell(
    "Flee",
    "common",
    1,
    aims.FRIENDLY_CREATURE,
    aims.SQUARE,
    fast=True,
    words=("Creature",),
    text="A creature makes a free move toward a square, as far as its speed goes.",
    usage=("if my Archer is attacked then cast Flee on my Archer to a13",),
)


class Bolt(Undoable, frozen=True):
    """Go toward a square with the speed just rolled."""

    piece: PieceId
    goal: Square
    figure: Figure

    def proceed(self, context: Context[State]) -> Consequences:
        state = context.state
        piece = state.pieces.get(self.piece)
        if not piece or "Move" in (now := traits(state, piece)).barred:
            return []
        base = value_of(state, self.figure)
        context.explain(lambda: boosted(state, piece, "Speed", base))
        ways = routes.ways(state, piece, now.speed.of(base), True)
        there = self.goal in ways and self.goal in routes.free_squares(state, piece)
        way = ways[self.goal if there else routes.approach(state, piece, self.goal, ways)]
        return [*going(piece, way, free=True), Displace(piece.id)] if way.route else []


@flee.resolves
def bolt(state: State, action: Action) -> Consequences:
    piece = state.pieces[action.target]
    speed = traits(state, piece).speed.figure
    return [*rolling(Roll(piece.controller, "speed", speed, piece.id)), Bolt(piece.id, action.squares[0], speed)]
