"""A player that sees only its own view. docs/games/lshtg-bot.md says how it plays."""

from collections.abc import Sequence
from random import Random

from pbem.engine import Desk, Order, Seat
from pbem.games.lshtg.bot import (
    armies,
    assignments,
    building,
    growth,
    policies,
    raiding,
    reasons,
    recruiting,
    scouting,
    sieges,
    spells,
    workers,
)
from pbem.games.lshtg.bot.turn_plan import EASY, HARD, NORMAL, Style, TurnPlan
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
# What the hard bot does in place of a duty.
_HARDER: dict[reasons.Duty, list[reasons.Duty]] = {
    building.fortify: [building.fortify, growth.lay_traps],
    building.expand: [growth.expand],
}


def easy_bot(desk: Desk[View]) -> list[Order]:
    return bot(desk, EASY)


def plans(desk: Desk[View], random: Random) -> list[list[Order]]:
    """Only one: the fog hides too much for a guessed game to tell two turns apart."""
    return [bot(desk, HARD)]


def bot(desk: Desk[View], style: Style = NORMAL) -> list[Order]:
    assert desk.seat is not None
    if desk.question and desk.question.kind == HERO:
        heroes = [name for name in desk.setup.data.settings.heroes if name != desk.setup.data.settings.dragon]
        return [orders.Hero(heroes[desk.seat % len(heroes)])]
    return convene(desk.imagine(), desk.seat, style).conclude()


def explain(desk: Desk[View], reply: Sequence[Order]) -> list[str]:
    """The turn is planned again, to see which duty gives each order."""
    assert desk.seat is not None
    is_turn = desk.question and desk.question.kind != HERO
    duties = convene(desk.imagine(), desk.seat).duties if is_turn else []
    return [reasons.reason(duties[at] if at < len(duties) else None, order) for at, order in enumerate(reply)]


def convene(state: State, seat: Seat, style: Style = NORMAL) -> TurnPlan:
    turn_plan = TurnPlan(state, seat, style)
    for duty in _duties(style) if turn_plan.cities and turn_plan.rivals else ():
        duty(turn_plan)
        turn_plan.duties += [duty] * (len(turn_plan.orders) - len(turn_plan.duties))
    return turn_plan


def _duties(style: Style) -> list[reasons.Duty]:
    if style.is_easy:
        return [duty for duty in DUTIES if duty not in _HARSH]
    return [each for duty in DUTIES for each in (_HARDER.get(duty, [duty]) if style == HARD else [duty])]
