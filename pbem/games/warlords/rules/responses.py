"""Answering out of turn (Part Fifteen), without a letter for everything that happens.

Standing orders are tried first and cost no letter. Whether the game then waits depends on
public facts and on `ask` settings alone: if it depended on a hand, a pause would give that away.
"""

from contextlib import suppress

from pbem.engine import Consequences, Context, Count, End, IllegalOrder, Order, Question, Seat, Step, listed, secret
from pbem.games.warlords.model import facts, orders
from pbem.games.warlords.model.figures import HIGHEST, highest
from pbem.games.warlords.model.state import Action, State
from pbem.games.warlords.rules import abilities, casting, checkpoints, naming, targeting
from pbem.games.warlords.rules.declaring import labels
from pbem.games.warlords.rules.definitions import BACKSTOP, Definition
from pbem.games.warlords.rules.moments import cued
from pbem.games.warlords.rules.queries import traits

RESPONSE = "response"
# How often a turn the game waits for one player. A threat to their Warlord's life earns one more.
WAITS = {"express": 0, "default": 2, "full": 25}
_MAY_WAIT = ("card", "ability", "attack", "dying", "acted")


def describe(state: State, action: Action, reader: Seat | None) -> str:
    """Such as "Ben casts Kill on Archer 1"."""
    who, s = ("You", "") if action.seat == reader else (state.setup.names[action.seat], "s")
    own = {piece.id: f"your {piece.name if piece.is_warlord else piece.id}" for piece in state.controlled_by(reader)}
    targets = listed(own.get(name, name) for name in labels(state, action))
    on = (f" on {targets}" if targets else "") + (f" for {action.x}" if 0 < action.x < HIGHEST else "")
    match action.kind:
        case "card" if not state.is_spell(action.name):
            return f"{who} summon{s} {action.name}{on.replace(' on ', ' at ', 1) if action.squares else on}"
        case "card" | "ability":
            return f"{who} {'cast' if action.kind == 'card' else 'use'}{s} {action.name}{on}"
        case "copy":
            return f"A copy of {action.name} is waiting{on}"
        case "attack":
            attacker = state.pieces.get(action.piece or "")
            name = attacker.name if attacker and attacker.is_warlord else action.piece
            whose = f"{who}'s" if s else "Your"
            return f"{whose} {name} attacks {targets}"
        case "move":
            between = " ".join(action.squares[1:-1])
            return f"{who} move{s} {action.piece} to {targets}" + (f", by way of {between}" if between else "")
        case "step":
            return f"{action.piece} is about to enter {targets}"
        case "dying":
            return f"{action.piece} is dying"
        case "roll":
            return f"{who} rolled {action.roll.total if action.roll else 0}"
    return f"{who} {'have' if s == '' else 'has'} just acted" if action.kind == "acted" else f"A {action.kind}"


def answer(state: State, seat: Seat, order: Order) -> Consequences:
    """Put a fast spell or an ability on the stack."""
    if isinstance(order, orders.Attack):
        order = abilities.as_ability(state, seat, order) or order
    if isinstance(order, orders.Cast):
        return checkpoints.undoable(state, seat, casting.cast(state, seat, order))
    if isinstance(order, orders.Activate):
        return checkpoints.undoable(state, seat, abilities.activate(state, seat, order))
    raise IllegalOrder("response.only_spells", "Only a fast spell or an ability can answer that.", End())


def _threat(state: State, seat: Seat, action: Action) -> tuple[bool, bool]:
    """Whether an action is aimed at a seat, and whether it might kill its Warlord."""
    lord = state.warlord_of(seat)
    if action.kind == "attack":
        attacker, target = state.pieces.get(action.piece or ""), state.pieces.get(action.target)
        if not attacker or not target or target.controller != seat:
            return False, False
        strength = traits(state, attacker).strength
        deadly = strength.of(highest(strength.figure) + 4 * attacker.is_warlord) >= target.life
        return False, deadly and target.is_warlord
    if action.kind not in ("card", "ability"):
        return False, False
    playable = targeting.playable_of(action)
    sweeping = (
        isinstance(playable, Definition) and state.is_spell(action.name) and not (playable.aims or playable.harmless)
    )
    aimed = sweeping or any(naming.side_of(state, mark) == seat for mark in action.marks)
    harmful = lord.id in action.targets and not playable.aims[0].friendly
    return aimed, harmful and max(action.x, 3) >= lord.life


def _wants_asking(state: State, seat: Seat, action: Action) -> bool:
    choices, budget = state.players[seat].choices, WAITS[state.pace]
    if not budget or choices.snoozing or action.kind not in (*_MAY_WAIT, *(["move"] if state.pace == "full" else [])):
        return False
    if not any(state.minds[mind].hand for mind in state.minds_of(seat)) and not abilities.usable(state, seat):
        return False
    aimed, lethal = _threat(state, seat, action)
    hostile = action.seat != seat and action.kind not in ("dying", "acted")
    usual = state.pace == "full" or lethal or (aimed and not choices.waits)
    by_setting = hostile and (choices.ask == "always" or (choices.ask == "default" and usual))
    wanted = by_setting or any(cued(state, seat, cue, action) for cue in choices.ask_when)
    return wanted and choices.waits < budget + lethal


def _in_turn(state: State, action: Action) -> list[Seat]:
    return [*state.clockwise_after(action.seat), *([action.seat] if action.seat in state.living else [])]


class Offer(Step, frozen=True):
    """Try each seat's standing orders, from `next` on; then ask those whose own did not act."""

    action: Count
    next: Count = 0
    answered: tuple[Seat, ...] = ()

    def run(self, context: Context[State]) -> Consequences:
        state = context.state
        if not (action := state.action(self.action)):
            return []
        seats = _in_turn(state, action)
        for place, seat in list(enumerate(seats))[self.next :]:
            if context.steps_run <= BACKSTOP and (fired := self._standing(state, seat, action)):
                return [*fired, Offer(self.action, place + 1, (*self.answered, seat))]
        asked = [seat for seat in seats if seat not in self.answered and _wants_asking(state, seat, action)]
        return [*(secret(facts.SeatAsked(seat), seat) for seat in asked), Window(action.id)]

    def _standing(self, state: State, seat: Seat, action: Action) -> Consequences:
        standing = state.players[seat].choices.standing
        for place, order in enumerate(standing):
            if cued(state, seat, order.cue, action) and (
                not order.condition or naming.holds(state, seat, order.condition)
            ):
                with suppress(IllegalOrder):
                    left = standing if order.repeat else standing[:place] + standing[place + 1 :]
                    return [secret(facts.StandingOrdersSet(seat, left, order), seat), *answer(state, seat, order.order)]
        return []


class Window(Step, frozen=True):
    """Everyone asked answers in secret; the answers count clockwise from whoever acted."""

    action: Count

    def run(self, context: Context[State]) -> Consequences:
        state = context.state
        asked = [seat for seat in state.living if state.players[seat].choices.asked]
        if action := state.action(self.action):
            asked = [seat for seat in _in_turn(state, action) if seat in asked]
            texts = {seat: f"{describe(state, action, seat)}. You may answer it." for seat in asked}
            awake = [seat for seat in asked if not state.players[seat].choices.snoozing]
            context.ask(*(Question(seat, RESPONSE, texts[seat], "pass", "response") for seat in awake))
        return [secret(facts.WindowClosed(self.action)), *(Respond(seat, self.action) for seat in asked)]


class Respond(Step, frozen=True):
    seat: Seat
    action: Count

    def run(self, context: Context[State]) -> Consequences:
        order = context.take(self.seat, RESPONSE)
        if order is None or isinstance(order, End):
            context.drop(self.seat, RESPONSE, "It had no place in an answer.")
            return []
        if not context.state.action(self.action):
            raise IllegalOrder("response.late", "What you were answering had left the stack.")
        return [*answer(context.state, self.seat, order), self]
