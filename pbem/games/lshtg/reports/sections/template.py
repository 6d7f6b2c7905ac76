"""The order template: every city and group, with what it is doing and an order ready to edit."""

from collections.abc import Sequence

from pbem.engine import Attachment, Example, Order, Seat
from pbem.games.lshtg.model import orders
from pbem.games.lshtg.model.labels import clipped, coin
from pbem.games.lshtg.model.pieces import Batch
from pbem.games.lshtg.model.state import State
from pbem.games.lshtg.reports.sections import alerts, forces
from pbem.games.lshtg.reports.sections.forces import Group
from pbem.games.lshtg.rules import founding

SIZE = 18_000


def template(state: State, seat: Seat, groups: Sequence[Group], ideas: Sequence[Example]) -> Attachment:
    def offered(*given: Order | None) -> list[str]:
        return [f"// {order}" for order in given if order]

    side = state.sides[seat]
    lines = [
        f"# Orders for round {state.round}. You have {coin(side.coin)} coin.",
        "# Take the // off a line to give that order, and change it as you like.",
        "# Routes, work, queues and policies go on by themselves if left alone.",
        "# Send this file back, or paste its lines into your reply.",
    ]
    for choice in alerts.choices(state, seat):
        lines += ["", f"# {choice.heading}", *offered(*(order for order, _ in choice.options))]
    if ideas:
        lines += ["", "# The letter's suggestions", *(f"// {idea.order}" for idea in ideas)]
    for city in state.cities_of(seat):
        works = city.works
        queue = orders.Queue(
            city.name, works.cycle or works.queue or (Batch("Warrior"),), bool(works.cycle or not works.queue)
        )
        lines += ["", f"# {city.name} at {city.square}: {forces.fabric(city)}", f"# {forces.producing(state, works)}"]
        lines += offered(queue, orders.Rally(city.name, works.army or works.rally))
        lines += offered(*(orders.Rally(city.name, each.army or each.square, (each.kind,)) for each in works.rallies))
    for plan in side.planned:
        lines += ["", f"# {plan.name} waits to be founded"]
        lines += offered(founding.order_of(plan, waits=True), orders.CancelFounding(plan.name))
    if doctrines := forces.doctrines(state, seat):
        lines += ["", "# Policies that pass to newcomers", *offered(*doctrines)]
    scopes = {d.policy for d in side.doctrines if d.scope not in state.data.settings.heroes}
    for group in groups:
        task, policy = group.task, group.units[0].policy
        lines += ["", f"# {forces.described(state, group)}"]
        lines += offered(forces.task_order(group.picks, task) if task else orders.Move(group.picks, group.square))
        lines += offered(*forces.policy_orders(group.picks, policy)) if policy not in scopes else []
    return Attachment(f"orders-round-{state.round}.txt", clipped(lines, SIZE) + "\nend\n")
