"""The bot's answer to each kind of question, from its own desk alone. docs/games/warlords-bot.md says how it plays."""

from dataclasses import replace

from pbem.engine import Desk, End, Order, Seat
from pbem.games.warlords.bot import standing, values
from pbem.games.warlords.bot.candidates import Candidate, candidates
from pbem.games.warlords.bot.planning import Plan, without_queue
from pbem.games.warlords.model import orders
from pbem.games.warlords.model.board import CASTLES, PLACES, in_board_order, quadrant_of
from pbem.games.warlords.model.state import State
from pbem.games.warlords.model.view import View
from pbem.games.warlords.rules.choosing import CHOICE, Pick, on_offer
from pbem.games.warlords.rules.naming import name_of
from pbem.games.warlords.rules.opening import SET_UP
from pbem.games.warlords.rules.responses import RESPONSE

# Files and ranks from the castle. They stop missiles at the summoning squares, and leave the way to the centre open.
_WALLS = ((3, 0), (4, 1), (0, 3), (1, 4))
_PASS = Candidate((End(),))


def bot(desk: Desk[View]) -> list[Order]:
    assert desk.question and desk.seat is not None
    answer = {SET_UP: _set_up, RESPONSE: _respond, CHOICE: _choose}.get(desk.question.kind, _take_turn)
    return answer(without_queue(desk), desk.seat)


def easy_bot(desk: Desk[View]) -> list[Order]:
    """One card every other turn, no standing orders, and no answers in another's turn."""
    assert desk.question and desk.seat is not None
    if desk.question.kind in (SET_UP, CHOICE):
        return bot(desk)
    return [End()] if desk.question.kind == RESPONSE else _take_turn(without_queue(desk), desk.seat, is_easy=True)


def _set_up(desk: Desk[View], seat: Seat) -> list[Order]:
    colour = desk.view.players[seat].colour
    left, low = PLACES[CASTLES[colour]]
    walls = (s for s, (x, y) in PLACES.items() if quadrant_of(s) == colour and (abs(x - left), abs(y - low)) in _WALLS)
    return [orders.Blockade(tuple(in_board_order(walls))), End()]


def _respond(desk: Desk[View], seat: Seat) -> list[Order]:
    plan = Plan(desk.rehearse(), seat)
    passing = plan.rehearsal.fork()
    passing.attempt(End())
    # An enemy's spell whose end cannot be foreseen is after our cards, or drawing more of theirs.
    idle = replace(_PASS, hunch=0.2 - 2 * values.UNSEEN_CARD * passing.lost)
    found = plan.best([idle, *candidates(plan.evaluation)], -float("inf"))
    return list((found[0] if found else _PASS).orders)


def _choose(desk: Desk[View], seat: Seat) -> list[Order]:
    plan = Plan(desk.rehearse(), seat)
    state: State = plan.state
    if search := next((step for step in desk.pending.steps[-2:] if isinstance(step, Pick)), None):
        there = on_offer(state, seat, search.zone, search.creatures)
        name = max(there, key=lambda name: values.of_card(state, name))
        return [orders.Choose((orders.Named(name),))]
    enemies = [name_of(fighter.piece) for fighter in sorted(plan.evaluation.theirs, key=lambda fighter: -fighter.value)]
    creatures = [named for named in enemies if named.number]
    choices = [(orders.NOBODY,), *((named,) for named in enemies[:6]), *(creatures[:count] for count in (2, 3, 4))]
    options = [Candidate((orders.Choose(tuple(names)),)) for names in choices if names]
    found = plan.best([_PASS, *options], -float("inf"))
    return list((found[0] if found else _PASS).orders)


def _take_turn(desk: Desk[View], seat: Seat, *, is_easy: bool = False) -> list[Order]:
    """With no `end`, the turn stays open, and the bot is asked again once it can see what came of its orders."""
    assert desk.view.choices
    most_plays = desk.view.players[seat].turns % 2 if is_easy else None
    plan = Plan(desk.rehearse(), seat, most_plays)
    plan.take_turn()
    deeds = plan.rehearsal.orders
    if deeds and (plan.rehearsal.lost or plan.waits):
        return _accepted(desk, deeds) or [End()]
    settings = standing.revised(plan.evaluation, desk.view.choices) if plan.goes_on and not is_easy else []
    return _accepted(desk, [*settings, *deeds, *plan.discard(), End()])


def _accepted(desk: Desk[View], reply: list[Order]) -> list[Order]:
    """A check can differ from the rehearsal: new standing orders may act at once, and it judges names before dice."""
    if desk.allows(*reply):
        return reply
    kept: list[Order] = []
    for order in reply:
        kept += [order] if desk.allows(*kept, order) else []
    return kept
