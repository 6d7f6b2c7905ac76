"""Plain plans for Lets See How This Goes, each made of a few of the normal bot's duties and one of its own."""

from pbem.games.lshtg.bot import assignments, bot, building, policies, recruiting, spells, workers
from pbem.games.lshtg.bot.turn_plan import RESERVE, SOLDIER, WORKER, TurnPlan
from pbem.games.lshtg.model import orders
from pbem.games.lshtg.model.board import distance
from pbem.games.lshtg.model.orders import Pick
from pbem.games.lshtg.model.pieces import Batch
from pbem.games.lshtg.rules.opening import HERO

SCENARIOS = {name: {"map": name} for name in ("small", "full", "crossing")}
DEFENCES = ("Traps", "Ballista", "Torture Chamber", "Tall Tower", "Guard Tower", "Defensive Encampments")
WAVE = 10


def warriors(plan):
    """Home makes one crew of miners first."""
    for city in plan.cities:
        if plan.round == 1:
            plan.attempt(orders.Queue(city.name, (Batch(WORKER, 10),)))
        elif not city.works.cycle:
            plan.attempt(orders.Queue(city.name, (Batch(SOLDIER),), repeat=True))


def storm(plan):
    if len(plan.side.called(RESERVE)) >= WAVE:
        plan.attempt(orders.Assault((Pick(RESERVE),), plan.rivals[0].square))


def entrench(plan):
    for name in DEFENCES:
        plan.attempt(orders.Buy(plan.cities[0].name, (name,)))
    plan.attempt(orders.Upgrade(plan.cities[0].name))
    if reserve := [unit for unit in plan.side.called(RESERVE) if unit.square != plan.home and not unit.task]:
        plan.attempt(orders.Move((Pick(RESERVE, at=reserve[0].square),), plan.home))
    plan.attempt(orders.Enter((Pick(RESERVE, at=plan.home),), "garrison"))


def seize(plan):
    """Bands of soldiers go for the enemy's towns and mines, the nearest first."""
    mines = [ground.square for ground in plan.state.grounds.values() if ground.site == "mine"]
    towns = [city.square for city in plan.hostile if not city.capital]
    held = {unit.task.goal if unit.task else unit.square for unit in plan.side.units.values()}
    goals = [square for square in (*towns, *mines) if square not in held and not plan.is_ours(square)]
    if goals and len(plan.side.called(RESERVE)) >= WAVE // 2:
        goal, band = min(goals, key=lambda square: distance(square, plan.home)), f"Band{plan.round}"
        march = (orders.Assault if goal in towns else orders.Move)((Pick(band),), goal)
        plan.attempt(orders.Army((Pick(RESERVE),), band), march)
    elif not goals:
        storm(plan)


def invest(plan):
    """City levels win a game that reaches its last round."""
    plan.attempt(orders.Upgrade(min(plan.cities, key=lambda city: city.level).name))


def player(*duties):
    def answer(desk):
        if desk.question.kind == HERO:
            return bot(desk)
        plan = TurnPlan(desk.imagine(), desk.seat)
        for duty in (policies.instruct, assignments.enrol, workers.work, *duties):
            duty(plan)
        return plan.conclude()

    return answer


PLANS = {
    "rush": player(warriors, building.expand, storm),
    "turtle": player(warriors, entrench, spells.craft, spells.blast, spells.shoot),
    "objectives": player(warriors, building.expand, seize),
    "economy": player(recruiting.produce, building.expand, invest, assignments.post_wardens),
}
