"""Where the bot's Citizens work."""

from collections import Counter

from pbem.games.lshtg.bot.forecast import armed
from pbem.games.lshtg.bot.turn_plan import WORKER, TurnPlan
from pbem.games.lshtg.model import orders
from pbem.games.lshtg.model.board import Square, distance, xy
from pbem.games.lshtg.model.orders import Pick
from pbem.games.lshtg.rules.economy import MINE_LASTS
from pbem.games.lshtg.rules.stacks import grouped

REACH = 4


def vacancies(turn_plan: TurnPlan) -> dict[Square, int]:
    """How many more workers each site could use, the best site first."""
    state, home, cap = turn_plan.state, turn_plan.home, turn_plan.data.settings.miners
    crews = Counter(unit.task.goal for unit in turn_plan.side.units.values() if unit.task and unit.task.kind == "work")
    unsafe = {square for square in turn_plan.contacts if armed(turn_plan.enemies(square))}
    near = [s for s in state.board.around(home, REACH) if turn_plan.is_ours(s) and s not in unsafe]
    grounds = [state.ground(square) for square in sorted(near, key=lambda s: (distance(s, home), xy(s)))]
    mines = [g.square for g in grounds if g.site == "mine" and g.worked + distance(g.square, home) < MINE_LASTS]
    farms = [g.square for g in grounds if g.site == "farm"]
    peaks = [g.square for g in grounds if g.terrain == "mountain"]
    spent = [g.square for g in grounds if g.site == "old mine"]
    if cap:
        wanted = dict.fromkeys(mines, cap) | dict.fromkeys(farms, 1) | dict.fromkeys(peaks, cap)
    else:
        # A mine lasts ten turns however many work it, so all go to one, while the next is being dug.
        mines.sort(key=lambda square: not crews[square])
        wanted = dict.fromkeys(peaks[: 2 - len(mines[:2])], 1) | dict.fromkeys(mines[:1], turn_plan.style.miners)
        wanted |= dict.fromkeys(farms, 1)
    wanted |= dict.fromkeys(spent, 1)
    return {square: places - crews[square] for square, places in wanted.items() if places > crews[square]}


def work(turn_plan: TurnPlan) -> None:
    _lay_off(turn_plan)
    for square, places in vacancies(turn_plan).items():
        posts = grouped(turn_plan.idle(WORKER), lambda unit: unit.square)
        for post in sorted(posts, key=lambda post: distance(post, square)):
            count = min(places, len(posts[post]))
            if count and turn_plan.attempt(orders.Work((Pick(WORKER, count, True, post),), square)):
                places -= count


def _lay_off(turn_plan: TurnPlan) -> None:
    """One worker restores a spent mine as soon as many do."""
    workers = turn_plan.units(lambda unit: unit.kind == WORKER and unit.task and unit.task.goal == unit.square)
    for square, crew in grouped(workers, lambda unit: unit.square).items():
        if len(crew) > 1 and turn_plan.state.ground(square).site == "old mine":
            turn_plan.attempt(orders.Halt((Pick(WORKER, at=square),)))
