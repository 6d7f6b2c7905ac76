"""Life, death, control, elimination and victory (Parts Two, Seven and Nine)."""

from typing import Literal

from msgspec.structs import replace

from pbem.engine import Consequence, Consequences, Context, Ending, Out, Seat, Step, listed, secret
from pbem.games.warlords.model import facts
from pbem.games.warlords.model.figures import LIMIT, Amount, Keyword, Name
from pbem.games.warlords.model.state import Action, Effect, Lair, Mark, Piece, PieceId, State, Zone
from pbem.games.warlords.rules import zones
from pbem.games.warlords.rules.definitions import CARDS, Replaceable, warded
from pbem.games.warlords.rules.effects import EndEffect, is_instant_now
from pbem.games.warlords.rules.moments import is_watched, opening
from pbem.games.warlords.rules.queries import LAPSES, traits
from pbem.games.warlords.rules.speed import RollSpeed
from pbem.games.warlords.rules.undoing import Undoable

Cause = Literal["wounds", "destroyed", "sacrificed", "beyond help"]


def describe(action: Action) -> str:
    """A word for it, as in "Ada's Kill" or "Ada's attack"."""
    return action.name if action.name and action.kind != "attack" else action.kind


def cancelling(action: Action, how: Literal["countered", "failed"]) -> list[Consequence]:
    kept = action.keeper.cards if action.keeper else ()
    return [facts.ActionEnded(action.id, action.seat, describe(action), how), *zones.discarding((*action.cards, *kept))]


def setting_life(piece: Piece, life: int, cause: str | None = None, by: PieceId | None = None) -> list[Consequence]:
    life = max(-LIMIT, min(LIMIT, life))
    return (
        [facts.LifeChanged(piece.id, piece.controller, life - piece.life, life, by, cause)]
        if life != piece.life
        else []
    )


class Damage(Replaceable, frozen=True):
    """For an attack, `attacker` struck it and `needs` lists the keywords it would have been impossible without."""

    piece: PieceId
    amount: Amount
    cause: Name | None = None
    attacker: PieceId | None = None
    needs: tuple[Keyword, ...] = ()

    def happen(self, context: Context[State]) -> Consequences | None:
        piece = context.state.pieces.get(self.piece)
        return (setting_life(piece, piece.life - self.amount, self.cause, self.attacker) or None) if piece else None


class GainLife(Replaceable, frozen=True):
    piece: PieceId
    amount: Amount
    cause: Name | None = None

    def happen(self, context: Context[State]) -> Consequences | None:
        piece = context.state.pieces.get(self.piece)
        return (setting_life(piece, piece.life + self.amount, self.cause) or None) if piece else None


def _doomed(state: State, piece: PieceId | None, cause: str) -> Piece | None:
    found = state.pieces.get(piece or "")
    return found if found and not traits(state, found).undying and (cause != "wounds" or found.life <= 0) else None


class Destroy(Undoable, frozen=True):
    """A creature is about to die. Unless it is beyond help, that can be answered."""

    piece: PieceId
    cause: Cause = "destroyed"

    def proceed(self, context: Context[State]) -> Consequences:
        state = context.state
        if not (piece := _doomed(state, self.piece, self.cause)):
            return []
        moment = Action("dying", piece.controller, piece=piece.id, marks=(Mark(piece=piece.id),), words=(self.cause,))
        answerable = self.cause != "beyond help" and is_watched(state, moment)
        return opening(state, replace(moment, part_of=self.part_of)) if answerable else [Death(self.piece, self.cause)]


class Death(Replaceable, frozen=True):
    """Its cards go to their owners' discard piles, unless a card names another `zone`."""

    piece: PieceId
    cause: Cause
    zone: Zone | None = None

    def happen(self, context: Context[State]) -> Consequences | None:
        piece = _doomed(context.state, self.piece, self.cause)
        return departing(context, piece, "died", self.zone) if piece else None


def losing_its_hand(context: Context[State], piece: Piece) -> list[Consequence]:
    if piece.mind is None or not (hand := context.state.minds[piece.mind].hand):
        return []
    context.consult_hidden()
    return [facts.ZoneFilled(zones.hand(context.state, piece.mind), ()), *zones.discarding(hand)]


def departing(
    context: Context[State], piece: Piece, how: Literal["died", "removed"], zone: Zone | None = None
) -> list[Consequence]:
    gone: list[Consequence] = [facts.PieceLeft(piece.id, piece.controller, how, piece.seen_on)]
    gone += losing_its_hand(context, piece)
    if not zone:
        return [*gone, *zones.discarding(piece.cards)]
    if zone.kind == "discard":
        return [*gone, *(zones.ToDiscard(card, zone.index) for card in piece.cards)]
    return [*gone, *(facts.CardPlaced(zone, zones.plain(card)) for card in piece.cards)]


def rightful_controller(state: State, piece: Piece) -> Seat:
    """The newest control effect wins; with none, whoever summoned it."""
    for effect in reversed(state.effects):
        if effect.controls and effect.bearer == piece.id and not (state.is_spell(effect.name) and warded(state, piece)):
            return effect.controller
    return piece.owner


class TakeControl(Replaceable, frozen=True):
    piece: PieceId
    seat: Seat

    def happen(self, context: Context[State]) -> Consequences | None:
        state = context.state
        piece = state.pieces[self.piece]
        changed: list[Consequence] = [facts.ControlChanged(piece.id, piece.controller, self.seat)]
        if piece.hidden or piece.mind is not None:
            context.consult_hidden()
        if piece.hidden:
            lairs = (*state.players[self.seat].choices.lairs, Lair(state.lair(piece) or piece.square, piece.id))
            changed.append(secret(facts.LairsSet(self.seat, lairs), self.seat))
        return (
            [*changed, RollSpeed(piece.id)] if (self.seat, "main") == (state.turn.seat, state.turn.phase) else changed
        )


def _spent(state: State, effect: Effect) -> bool:
    if effect.bearer and effect.bearer not in state.pieces and effect.bearer not in state.aside:
        return True
    if is_instant_now(effect):
        return True
    lapses = CARDS[effect.name].hooks.get(LAPSES) if effect.name in CARDS else None
    return bool(lapses and lapses(state, effect))


class CheckState(Undoable, frozen=True):
    """After anything resolves: deaths, then effects that have run their course, then control, then fallen Warlords."""

    def proceed(self, context: Context[State]) -> Consequences:
        state = context.state
        dying = {action.piece for action in state.stack if action.kind == "dying"}
        fallen = [piece for piece in state.pieces.values() if piece.life <= 0 and piece.id not in dying]
        if dead := [p for p in fallen if not p.is_warlord and _doomed(state, p.id, "wounds")]:
            return [*(Destroy(piece.id, "wounds") for piece in dead), self]
        if spent := [effect for effect in state.effects if _spent(state, effect)]:
            return [*(EndEffect(effect.id) for effect in spent), self]
        for piece in state.creatures:
            if (seat := rightful_controller(state, piece)) != piece.controller:
                return [TakeControl(piece.id, seat), self]
        losers = tuple(piece.owner for piece in fallen if piece.is_warlord)
        return [Eliminate(losers)] if losers else []


class Eliminate(Step, frozen=True):
    """What they own, summoned or control goes, with no death to set anything off."""

    seats: tuple[Seat, ...]
    resigned: bool = False

    def run(self, context: Context[State]) -> Consequences:
        state = context.state
        left = tuple(seat for seat in state.living if seat not in self.seats)
        gone: list[Consequence] = []
        for action in state.stack:
            if action.seat in self.seats and action.kind in ("card", "copy", "ability", "attack", "move"):
                gone += cancelling(action, "failed")
        for piece in (*state.pieces.values(), *state.aside.values()):
            if piece.owner in self.seats or any(card.owner in self.seats for card in piece.cards):
                gone += [facts.PieceLeft(piece.id, piece.controller, "removed"), *zones.discarding(piece.cards)]
        shared = {pile for seat in left for pile in state.players[seat].decks}
        for seat in self.seats:
            gone += [
                secret(facts.ZoneFilled(zones.deck(state, p), ())) for p in state.players[seat].decks if p not in shared
            ]
            gone += [facts.PlayerEliminated(seat, self.resigned), Out(seat)]
        if len(left) > 1:
            return [*gone, *(EndEffect(e.id) for e in state.effects if e.controller in self.seats), CheckState()]
        gone = [item for item in gone if not isinstance(item, Step)]
        if not left:
            return [*gone, Ending(self.seats, "The last Warlords fell together.")]
        losers = listed(state.setup.names[seat] for seat in self.seats)
        return [*gone, Ending(left, f"{losers} resigned." if self.resigned else f"{losers}'s Warlord has fallen.")]
