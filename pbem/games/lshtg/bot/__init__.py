"""A player that sees only its own view. docs/games/lshtg-bot.md says how it plays."""

from collections.abc import Sequence

from pbem.engine import Desk, Order, Seat
from pbem.games.lshtg.bot import (
    armies,
    assignments,
    building,
    policies,
    raiding,
    reasons,
    recruiting,
    scouting,
    sieges,
    spells,
    workers,
)
from pbem.games.lshtg.bot.turn_plan import TurnPlan
from pbem.games.lshtg.model import orders
from pbem.games.lshtg.model.state import State
from pbem.games.lshtg.model.view import View
from pbem.games.lshtg.rules.opening import HERO

# Those that come earlier have first call on coin, and on a unit's move and action.
DUTIES = (
    policies.instruct,
    assignments.enrol,
    workers.work,
    building.fortify,
    recruiting.produce,
    building.expand,
    spells.blast,
    spells.craft,
    spells.unkill,
    spells.shoot,
    spells.scry,
    assignments.post_wardens,
    assignments.fetch_item,
    scouting.scout,
    raiding.raid,
    armies.campaign,
    sieges.ride,
    assignments.shelter,
)
# The easy bot neither raids nor strikes from afar.
_HARSH = (spells.blast, spells.unkill, spells.scry, scouting.scout, raiding.raid, sieges.ride)


def easy_bot(desk: Desk[View]) -> list[Order]:
    return bot(desk, is_easy=True)


def bot(desk: Desk[View], *, is_easy: bool = False) -> list[Order]:
    assert desk.seat is not None
    if desk.question and desk.question.kind == HERO:
        heroes = [name for name in desk.setup.data.settings.heroes if name != desk.setup.data.settings.dragon]
        return [orders.Hero(heroes[desk.seat % len(heroes)])]
    return convene(desk.imagine(), desk.seat, is_easy=is_easy).conclude()


def explain(desk: Desk[View], reply: Sequence[Order]) -> list[str]:
    """The turn is planned again, to see which duty gives each order."""
    assert desk.seat is not None
    is_turn = desk.question and desk.question.kind != HERO
    duties = convene(desk.imagine(), desk.seat).duties if is_turn else []
    return [reasons.reason(duties[at] if at < len(duties) else None, order) for at, order in enumerate(reply)]


def convene(state: State, seat: Seat, *, is_easy: bool = False) -> TurnPlan:
    turn_plan = TurnPlan(state, seat, is_easy=is_easy)
    for duty in DUTIES if turn_plan.cities and turn_plan.rivals else ():
        if not (is_easy and duty in _HARSH):
            duty(turn_plan)
            turn_plan.duties += [duty] * (len(turn_plan.orders) - len(turn_plan.duties))
    return turn_plan
