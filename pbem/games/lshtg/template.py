"""The order template: every city and group, with what it is doing and an order ready to edit."""

from collections.abc import Sequence

from pbem.engine import Attachment, Order, Seat
from pbem.games.lshtg import muster, orders
from pbem.games.lshtg.muster import Group
from pbem.games.lshtg.pieces import Batch
from pbem.games.lshtg.state import State
from pbem.games.lshtg.wording import clipped, coin

SIZE = 18_000


def template(state: State, seat: Seat, groups: Sequence[Group]) -> Attachment:
    def offered(*given: Order | None) -> list[str]:
        return [f"// {order}" for order in given if order]

    side = state.sides[seat]
    lines = [
        f"# Orders for round {state.round}. You have {coin(side.coin)} coin.",
        "# Take the // off a line to give that order, and change it as you like.",
        "# Routes, work, queues and policies go on by themselves if left alone.",
        "# Send this file back, or paste its lines into your reply.",
    ]
    for city in state.cities_of(seat):
        works = city.works
        queue = orders.Queue(
            city.name, works.cycle or works.queue or (Batch("Warrior"),), bool(works.cycle or not works.queue)
        )
        lines += ["", f"# {city.name} at {city.square}: {muster.fabric(city)}", f"# {muster.producing(state, works)}"]
        lines += offered(queue, orders.Rally(city.name, works.army or works.rally))
    if side.doctrines:
        lines += ["", "# Policies that pass to newcomers"]
        lines += offered(*(o for d in side.doctrines for o in muster.policy_orders((orders.Pick(d.scope),), d.policy)))
    scopes = {doctrine.policy for doctrine in side.doctrines}
    for group in groups:
        task, policy = group.task, group.units[0].policy
        lines += ["", f"# {muster.described(state, group)}"]
        lines += offered(muster.task_order(group.picks, task) if task else orders.Move(group.picks, group.square))
        lines += offered(*muster.policy_orders(group.picks, policy)) if policy not in scopes else []
    return Attachment(f"orders-round-{state.round}.txt", clipped(lines, SIZE) + "\nend\n")
