"""A creature arrives (Part Eight)."""

from contextlib import suppress

from msgspec.structs import replace

from pbem.engine import Consequence, Consequences, Context, IllegalOrder, Seat, Step, secret
from pbem.games.warlords.model import facts
from pbem.games.warlords.model.board import CENTRE
from pbem.games.warlords.model.figures import Figure, dice_of
from pbem.games.warlords.model.state import Action, Lair, Part, Piece, State
from pbem.games.warlords.rules import routes, zones
from pbem.games.warlords.rules.casting import as_part
from pbem.games.warlords.rules.definitions import CARDS, Body, Replaceable
from pbem.games.warlords.rules.effects import Attach, lasting
from pbem.games.warlords.rules.movement import Arrive
from pbem.games.warlords.rules.rolls import Roll, rolling, value_of
from pbem.games.warlords.rules.speed import RollSpeed


def uncast(state: State, seat: Seat, name: str) -> Action:
    """The summons of a creature that comes without being cast. It has the usual X and options, if there are any."""
    action = Action("copy", seat, name=name, mind=state.players[seat].mind)
    with suppress(IllegalOrder):
        return as_part(state, action, name, None, ())
    return action


def is_placeable(state: State, name: str) -> bool:
    """Whether a card makes a piece that can be put on the board from outside the game."""
    figures = state.figures(name)
    return figures.type == "creature" and not CARDS[name].lasts and figures.life != "X"


def body_of(state: State, action: Action, name: str) -> Body:
    action = as_part(state, action, name, action.x, action.words) if action.partner else action
    figures, definition = state.figures(name), CARDS[name]
    printed = Body(figures.life, Part(name, figures.strength, figures.speed, figures.keywords))
    return definition.body(state, action, printed) if definition.body else printed


def next_id(state: State, name: str) -> str:
    return f"{name} {state.summoned.get(name, 0) + 1}"


class Materialise(Replaceable, frozen=True):
    """A creature card has resolved. `like` is a piece whose place and spent allowances it takes over."""

    action: Action
    like: Piece | None = None

    def happen(self, context: Context[State]) -> Consequences:
        action = self.action
        if (definition := CARDS[action.name or ""]).lasts:
            # It has no body of its own.
            return [Attach(lasting(action, definition))]
        bodies = [body_of(context.state, action, name) for name in (action.name, action.partner) if name]
        life = "+".join(body.life for body in bodies)
        enter = Enter(action, life, tuple(body.part for body in bodies), self.like)
        return [*rolling(Roll(action.seat, "life", life)), enter]


class Enter(Replaceable, frozen=True):
    """It arrives, with the life just rolled for it."""

    action: Action
    life: Figure
    parts: tuple[Part, ...]
    like: Piece | None = None

    def happen(self, context: Context[State]) -> Consequences | None:
        state, action = context.state, self.action
        seat, name, hidden = action.seat, self.parts[0].name, not action.squares
        square = CENTRE if hidden else routes.nearest_free(state, action.squares[0])
        if not square or state.players[seat].out:
            return zones.discarding(action.cards)
        id, life, mind = next_id(state, name), value_of(state, self.life), None
        context.explain(lambda: f"{id} arrives with {life} life." if dice_of(self.life) else "")
        if any(CARDS[part.name].has_mind for part in self.parts):
            mind = len(state.minds)
        piece = Piece(id, name, self.parts, action.cards, seat, seat, square, life, life, state.turn.number)
        piece = replace(piece, age=state.serial + 1, mind=mind, hidden=hidden)
        if like := self.like:
            piece = replace(piece, arrived=like.arrived, moved=like.moved, jumps=like.jumps, attacks=like.attacks)
        entered: list[Consequence] = [] if mind is None else [facts.MindAwoke(mind, seat)]
        if hidden:
            lairs = state.players[seat].choices.lairs
            lairs = tuple(Lair(lair.square, id) if lair.action == action.id else lair for lair in lairs)
            entered.append(secret(facts.LairsSet(seat, lairs), seat))
        moving: list[Step] = [RollSpeed(id)] if seat == state.turn.seat else []
        return [*entered, facts.PieceEntered(piece), Arrive(id), *moving]
