"""What a seat can do now, shown by examples that the rules have just accepted."""

from collections.abc import Iterator

from pbem.engine import Block, Desk, Example, Items, Order, Paragraph, Seat, counted, listed
from pbem.games.warleader import bot, orders
from pbem.games.warleader.rules import advance, fire, magic, melee, movement, opening
from pbem.games.warleader.rules.foresight import Sketch
from pbem.games.warleader.rules.queries import is_engaged
from pbem.games.warleader.rules.sequence import ACTIVITIES, phase_of
from pbem.games.warleader.rules.turn import CONTACT
from pbem.games.warleader.state import Activity, State
from pbem.games.warleader.view import View


def advise(desk: Desk[View], state: State) -> list[Block]:
    if not desk.question or desk.seat is None:
        return []
    advice = {opening.DEPLOY: _deploying, CONTACT: _defending}.get(desk.question.kind, _attacking)
    return advice(desk, Sketch(desk.imagine(), desk.seat).state, desk.seat)


def _for_the_defence(desk: Desk[View], state: State, seat: Seat) -> list[Block]:
    standing, clauses = state.standing[seat], bot.standing_orders(state, seat)
    if standing and (standing.clauses or standing.ask_contact or state.turn.number > 2):
        return []
    note = "secret, and acts in the enemy's turn until you replace it"
    return [
        *desk.examples((clause for clause in clauses if isinstance(clause, orders.StandingFire)), note),
        *desk.examples((clause for clause in clauses if isinstance(clause, orders.StandingCast)), note),
        *desk.examples([orders.Ask(True)] * bool(clauses), "to get a letter when the enemy closes in, and choose then"),
    ]


def _deploying(desk: Desk[View], state: State, seat: Seat) -> list[Block]:
    unit, stakes = state.army(seat)[0], state.data.scenario.armies[seat].stakes
    near = [hex for hex in state.board.within(unit.hex, 2) if not state.at(hex) and hex in opening.zone(state, seat)]
    free = f"you have them for {counted(stakes, 'place')}; any you leave go to your first GCs"
    return [
        Paragraph(
            f"You lead the {state.data.sides[seat]}, and move {'second' if seat else 'first'}. Your army is drawn up "
            "as the map shows, so one word will do:"
        ),
        Example("ready"),
        Paragraph(f"Or put units anywhere {opening.zone_in_words(state, seat)}, all in the one reply."),
        *desk.examples((orders.Deploy((unit.id,), hex, unit.facing) for hex in near), "the others stay where they are"),
        *desk.examples([orders.Stakes(unit.hex, unit.facing)] * bool(stakes), free),
        *_for_the_defence(desk, state, seat),
    ]


def _shots(state: State, seat: Seat) -> dict[str, list[str]]:
    return {unit.id: ids for unit in state.army(seat) if (ids := [enemy.id for enemy in fire.targets(state, unit)])}


def _invocations(state: State, seat: Seat, kind: str) -> Iterator[Order]:
    for unit in state.army(seat):
        for spell in state.data.repertoire(state.figures(unit)):
            if spell.kind == kind and (targets := magic.targets(state, unit, spell)):
                troops = {name for u in state.units.values() if state.figures(u).is_group for name in (u.id, u.hex)}
                target = next((target for target in targets if target in troops), targets[0])
                yield (orders.Pray if kind == "prayer" else orders.Cast)(spell.name, target)


def _strikes(state: State, seat: Seat) -> Iterator[Order]:
    for unit in state.army(seat):
        legal = melee.legal_targets(state, unit)
        if len({enemy.hex for enemy in legal}) > 1:
            yield orders.Strike(unit.id, legal[0].id)


def _defending(desk: Desk[View], state: State, seat: Seat) -> list[Block]:
    shots = _shots(state, seat)
    return [
        Paragraph("One reply covers the Defense and Battle Phases. Units you leave out follow your standing orders."),
        *([Items([f"{id} can shoot at {listed(ids, 'or')}." for id, ids in shots.items()])] if shots else []),
        *desk.examples((orders.Fire(id, ids[0]) for id, ids in shots.items())),
        *desk.examples(_invocations(state, seat, "spell")),
        *desk.examples(_strikes(state, seat)),
        Example("pass", "leave it all to your standing orders"),
        Example("ask never; pass", "and stop being woken"),
    ]


def _attacking(desk: Desk[View], state: State, seat: Seat) -> list[Block]:
    now, army, enemies = state.turn.awaiting, state.army(seat), state.army(1 - seat)

    def to_come(activity: Activity) -> bool:
        return ACTIVITIES.index(now) <= ACTIVITIES.index(activity)

    shots = _shots(state, seat) if to_come("battle fire") else {}
    charges = {u.id: [e.id for e, _ in movement.chargeable(state, u)] for u in army if to_come("skirmish charges")}
    chances = [f"{id} can shoot at {listed(ids, 'or')}." for id, ids in shots.items()]
    chances += [f"{id} could reach {listed(ids, 'or')} with a charge." for id, ids in charges.items() if ids]
    groups = [unit for unit in army if unit.stands and state.figures(unit).is_group]
    free = [u for u in groups if to_come("movement moves") and not movement.why_no_move(u) and not is_engaged(state, u)]
    goals = [hex for hex, holder in state.objectives.items() if holder != seat] or [enemy.hex for enemy in enemies]
    close = [(u, e) for u in free for e in enemies if state.board.distance(u.hex, e.hex) <= state.figures(u).mf]
    steps = [(u, hex) for u in groups if u.status == "fit" for hex in advance.open_hexes(state, [u])[:1]]
    opening_words = "Reply with one order a line. They run phase by phase, and melee and retreats see to themselves."
    if now != "order prayers":
        phase = (
            "is over but for its last word"
            if now == ACTIVITIES[-1]
            else f"goes on from the {phase_of(now).title()} Phase"
        )
        opening_words = f"Your turn {phase}."
    return [
        Paragraph(opening_words),
        *([Items(chances)] if chances else []),
        *desk.examples(
            (
                orders.Move((u.id,), min(goals, key=lambda hex: state.board.distance(u.hex, hex)), toward=True)
                for u in free
                if goals
            ),
            'or "to" a hex, or by steps such as "N N NE"; add "face NE" to turn at the end',
        ),
        *desk.examples(
            (orders.Attack((u.id,), e.id) for u, e in close if not state.figures(u).fire),
            "it closes in, and strikes",
        ),
        *desk.examples((orders.Charge(id, ids[0]) for id, ids in charges.items() if ids), "strikes first, at +6 AF"),
        *desk.examples((orders.Fire(id, ids[0]) for id, ids in shots.items())),
        *desk.examples(_invocations(state, seat, "prayer")),
        *desk.examples(_invocations(state, seat, "spell")),
        *desk.examples(_strikes(state, seat), "otherwise it takes the best Edge"),
        *desk.examples((orders.Build(u.id) for u in free if u.hex in state.objectives), "stakes, then an earthwork"),
        *desk.examples((orders.Advance((u.id,), hex) for u, hex in steps), "one hex more, at the very end of the turn"),
        *_for_the_defence(desk, state, seat),
        *desk.examples(
            [orders.Pause("retreat")] * to_come("battle melee"), 'in place of "end", to see the fighting first'
        ),
        Example("end", "write this last, or the turn stays open"),
    ]
