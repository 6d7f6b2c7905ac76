"""Lay out a position in the middle of a game, for `pbem scenario` and for tests."""

from msgspec.structs import replace

from pbem.engine import Consequence, Consequences, Context, Seat, Shape, Step, secret
from pbem.games.warlords.model import facts
from pbem.games.warlords.model.board import Square
from pbem.games.warlords.model.corrections import Alive
from pbem.games.warlords.model.figures import Amount, Name, average
from pbem.games.warlords.model.state import Card, Piece, Schedule, State
from pbem.games.warlords.rules import zones
from pbem.games.warlords.rules.opening import warlord
from pbem.games.warlords.rules.queries import traits
from pbem.games.warlords.rules.schedule import CloseTurn
from pbem.games.warlords.rules.summoning import body_of, is_placeable, uncast
from pbem.games.warlords.rules.turn import TakeOrder, Ticks, phases


class Placed(Shape, frozen=True):
    """A creature in play. Life and this turn's speed default to the card's average."""

    card: Name
    at: Square
    life: Alive | None = None
    speed: Amount | None = None
    counters: Amount | None = None


class Side(Shape, frozen=True):
    """One seat. `at`, `life`, `speed` and `warp` are its Warlord's, and the deck's top card comes first."""

    at: Square | None = None
    life: Alive | None = None
    speed: Amount | None = None
    warp: bool = False
    mind_points: Amount = 0
    hand: tuple[Name, ...] = ()
    deck: tuple[Name, ...] = ()
    discard: tuple[Name, ...] = ()
    creatures: tuple[Placed, ...] = ()
    blockades: tuple[Square, ...] = ()


class Position(Shape, frozen=True):
    """The main phase of the seat in `turn`, with everyone past their first turn."""

    sides: tuple[Side, ...] = ()
    turn: Seat = 0


class Stage(Step, frozen=True):
    position: Position

    def run(self, context: Context[State]) -> Consequences:
        state, active = context.state, self.position.turn
        seats = len(state.players)
        if len(self.position.sides) > seats or active >= seats:
            raise ValueError(f"the position speaks of more seats than the game's {seats}")
        sides = [*self.position.sides, *[Side()] * (seats - len(self.position.sides))]
        laid: list[Consequence] = [
            fact for seat in range(seats) for fact in (facts.RoundBegan(seat), facts.TurnBegan(seat + 1, seat))
        ]
        laid += [
            facts.Scheduled(Schedule(active, in_a_row=1)),
            facts.RoundBegan(active),
            facts.TurnBegan(seats + 1, active),
            facts.PhaseBegan("main"),
        ]
        pieces: list[Piece] = []
        for seat, side in enumerate(sides):
            laid += _cards(state, seat, side)
            _add_pieces(state, seat, side, pieces)
        taken = [*(piece.square for piece in pieces), *(square for side in sides for square in side.blockades)]
        for square in taken:
            if square not in state.board or taken.count(square) > 1:
                raise ValueError(f"{square} is off the board, or is given more than one piece or blockade")
        rest = *phases(active, "discard"), CloseTurn()
        return [*laid, *map(facts.PieceEntered, pieces), Ticks(("turn has begun",)), TakeOrder(active), *rest]


def _cards(state: State, seat: Seat, side: Side) -> list[Consequence]:
    for name in (*side.hand, *side.deck, *side.discard, *(placed.card for placed in side.creatures)):
        if name not in state.data.by_name:
            raise ValueError(f'there is no card called "{name}"')
    return [
        secret(facts.ZoneFilled(zones.deck(state, seat), tuple(Card(name, seat) for name in side.deck))),
        secret(facts.ZoneFilled(zones.hand(state, seat), tuple(Card(name, seat) for name in side.hand)), seat),
        facts.ZoneFilled(zones.discard_pile(seat), tuple(Card(name, seat) for name in side.discard)),
        facts.MindPointsChanged(seat, seat, side.mind_points, side.mind_points),
        facts.BlockadesPlaced(seat, side.blockades),
    ]


def _add_pieces(state: State, seat: Seat, side: Side, pieces: list[Piece]) -> None:
    def ready(piece: Piece, speed: int | None) -> Piece:
        return replace(piece, speed=average(traits(state, piece).speed.figure) if speed is None else speed)

    lord = warlord(state, seat)
    lord = replace(lord, square=side.at or lord.square, life=side.life or lord.life, warp=side.warp)
    pieces.append(ready(lord, 0 if side.warp else side.speed))
    for placed in side.creatures:
        if not is_placeable(state, name := placed.card):
            raise ValueError(f"{name} cannot be placed: put it in a hand, and play it")
        id = f"{name} {sum(piece.name == name for piece in pieces) + 1}"
        body = body_of(state, uncast(state, seat, name), name)
        life = placed.life or average(body.life)
        part = body.part if placed.counters is None else replace(body.part, counters=placed.counters)
        piece = Piece(id, name, (part,), (Card(name, seat),), seat, seat, placed.at, life, life, age=len(pieces))
        pieces.append(ready(piece, placed.speed))
