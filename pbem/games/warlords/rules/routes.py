"""Where a piece can stand, walk, jump and strike (Parts Three, Eleven and Twelve)."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from itertools import takewhile

from pbem.games.warlords.model import board
from pbem.games.warlords.model.board import EVERY_WAY, ORTHOGONAL, PLACES, Direction, Square, ray, span
from pbem.games.warlords.model.figures import COORDINATION, MISSILE_ATTACK, SHADOW_WALKING
from pbem.games.warlords.model.state import Gait, Piece, State
from pbem.games.warlords.rules.queries import BLOCKS, ENDANGERS, HALTS, LINKS, traits
from pbem.games.warlords.rules.speed import may_jump, steps_left

_NO_WAY = 999


@dataclass(frozen=True)
class Way:
    gait: Gait
    route: tuple[Square, ...]


def passable(state: State) -> frozenset[Square]:
    return (
        state.board - state.blockades - {square for source, blocks in BLOCKS(state) for square in blocks(state, source)}
    )


def free_squares(state: State, mover: Piece | None = None) -> frozenset[Square]:
    """Where a piece may stand. The mover is not in its own way, and a hidden piece is in nobody's."""
    return passable(state) - {piece.square for piece in state.visible if not mover or piece.id != mover.id}


def connected(open_squares: Collection[Square]) -> Collection[Square]:
    """The largest part of the board whose squares have ways to each other, pieces aside."""
    largest: Collection[Square] = ()
    left = set(open_squares)
    while len(left) > len(largest):
        region = board.shortest_routes(board.CENTRE if board.CENTRE in left else min(left), open_squares)
        largest, left = max(largest, region, key=len), left.difference(region)
    return largest


def landing_squares(state: State, piece: Piece | None) -> frozenset[Square]:
    """A Warlord never lands where nobody could get at it."""
    free = free_squares(state, piece)
    return free.intersection(connected(passable(state))) if piece and piece.is_warlord else free


def nearest_free(state: State, square: Square, mover: Piece | None = None) -> Square | None:
    return min(landing_squares(state, mover), key=lambda other: (span(square, other), PLACES[other]), default=None)


def why_not_free(state: State, square: Square) -> str:
    if square not in state.board:
        return f"{square} lies in an unused quadrant, which is not part of the board."
    if square not in passable(state):
        return f"{square} is blockaded."
    return f"{next(piece.id for piece in state.visible if piece.square == square)} is standing on {square}."


def directions_of(keywords: Collection[str]) -> tuple[Direction, ...]:
    return EVERY_WAY if COORDINATION in keywords else ORTHOGONAL


def enterable(state: State, piece: Piece) -> frozenset[Square]:
    return state.board if SHADOW_WALKING in traits(state, piece).keywords else free_squares(state, piece)


def halting(state: State, piece: Piece) -> dict[Square, str]:
    """The squares that the piece would never get past, each with the card that makes it so."""
    return {square: source.name for source, halts in HALTS(state) for square in halts(state, source, piece)}


def risky(state: State, piece: Piece) -> set[Square]:
    return {square for source, endangers in ENDANGERS(state) for square in endangers(state, source, piece)}


def routes(
    state: State, piece: Piece, start: Square | None = None, shunned: Collection[Square] = (), most: int | None = None
) -> dict[Square, tuple[Square, ...]]:
    """A route may end on a square that is halting or shunned, but never goes through one."""
    links: dict[Square, tuple[Square, ...]] = {}
    for source, linked in LINKS(state):
        for square in (ends := linked(state, source, piece) or ()):
            links[square] = links.get(square, ()) + ends
    directions = directions_of(traits(state, piece).keywords)
    dead_ends = {*halting(state, piece), *shunned}
    return board.shortest_routes(start or piece.square, enterable(state, piece), directions, links, dead_ends, most)


def ways(state: State, piece: Piece, steps: int, jump: bool) -> dict[Square, Way]:
    """Every square the piece can enter with this many steps or one jump, the nearest walks first.

    A walk goes around risky squares if the steps suffice.
    """
    walks = routes(state, piece, most=steps).items() if steps else [(piece.square, ())]
    found = {square: Way("walk", route) for square, route in walks}
    if steps and (risks := risky(state, piece)):
        detours = routes(state, piece, shunned=risks, most=steps).items()
        found |= {square: Way("walk", route) for square, route in detours}
    for gait in traits(state, piece).gaits if jump else ():
        free = landing_squares(state, piece)
        if gait == "slide":
            lines = [tuple(takewhile(free.__contains__, ray(piece.square, direction))) for direction in EVERY_WAY]
            halts = halting(state, piece).keys()
            leaps = [line[: n + 1] for line in lines for n in range(len(line)) if halts.isdisjoint(line[:n])]
        else:
            leaps = [(square,) for square in (PLACES if gait == "warp" else board.knight_jumps(piece.square))]
        for route in sorted(leaps, key=lambda route: span(piece.square, route[-1])):
            if route[-1] in free:
                found.setdefault(route[-1], Way(gait, route))
    return found


def within_reach(state: State, piece: Piece) -> dict[Square, Way]:
    """With what is left of this turn's allowance."""
    if piece.hidden or "Move" in traits(state, piece).barred:
        return {piece.square: Way("walk", ())}
    return ways(state, piece, steps_left(state, piece), may_jump(state, piece))


def nearest(state: State, piece: Piece, goal: Square, choices: Collection[Square]) -> Square:
    """Nearest by the way that is open now; failing that, by the way that would be if pieces moved."""
    now = routes(state, piece, goal)
    later = board.shortest_routes(goal, passable(state)) if piece.square not in now else {}

    def remaining(square: Square) -> tuple[int, int]:
        if square in now:
            return len(now[square]), span(square, goal)
        return _NO_WAY + (len(later[square]) if square in later else _NO_WAY), span(square, goal)

    return min(choices, key=remaining, default=piece.square)


def approach(state: State, piece: Piece, goal: Square, reach: Mapping[Square, Way]) -> Square:
    """The free square in reach that is nearest the goal: never a halting one, and by a risky way only to get on."""
    free, risks = free_squares(state, piece) - halting(state, piece).keys(), risky(state, piece)
    choices = [square for square in reach if square in free]
    safest = nearest(state, piece, goal, [square for square in choices if risks.isdisjoint(reach[square].route)])
    return nearest(state, piece, goal, choices) if risks and safest == piece.square else safest


def striking_squares(
    state: State, attacker: Piece, target: Piece, keywords: Collection[str] | None = None
) -> set[Square]:
    """The squares from which the attacker could hit the target, with its own keywords or with these."""
    now = traits(state, attacker)
    keywords = now.keywords if keywords is None else keywords
    if target.hidden or (SHADOW_WALKING not in keywords and target.square not in free_squares(state, target)):
        # The second is a Shadow Walker inside a blockade or another piece.
        return set()
    clear = state.board if SHADOW_WALKING in keywords else free_squares(state, attacker)
    if now.captures:
        clear -= halting(state, attacker).keys()
    squares = set()
    for direction in EVERY_WAY if now.strikes_all_ways or now.captures else directions_of(keywords):
        for square in takewhile(clear.__contains__, ray(target.square, direction)):
            squares.add(square)
            if MISSILE_ATTACK not in keywords and not now.captures:
                break
    return squares


def in_range(state: State, attacker: Piece, target: Piece, keywords: Collection[str] | None = None) -> bool:
    return state.lair(attacker) in striking_squares(state, attacker, target, keywords)


def in_line_of_fire(state: State, piece: Piece, target: Piece) -> bool:
    return in_range(state, piece, target, [*traits(state, piece).keywords, MISSILE_ATTACK])


def adjacent(one: Piece, other: Piece, directions: tuple[Direction, ...] = ORTHOGONAL) -> bool:
    return not one.hidden and not other.hidden and other.square in board.neighbours(one.square, directions)
