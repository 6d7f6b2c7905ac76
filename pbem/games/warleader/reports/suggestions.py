"""What a seat can do now, shown by examples that the rules have just accepted."""

from collections.abc import Iterable, Iterator

from pbem.engine import Block, Desk, Example, Items, Order, Paragraph, Seat, counted
from pbem.games.warleader import bot
from pbem.games.warleader.model import orders
from pbem.games.warleader.model.hexes import Hex
from pbem.games.warleader.model.state import Standing, State, Unit
from pbem.games.warleader.model.view import View
from pbem.games.warleader.reports import unit_options
from pbem.games.warleader.rules import advance, fire, magic, melee, opening
from pbem.games.warleader.rules.dry_run import DryRun
from pbem.games.warleader.rules.queries import enemy_distance, is_engaged
from pbem.games.warleader.rules.sequence import ACTIVITIES, phase_of
from pbem.games.warleader.rules.turn import CONTACT

ADVICE = "What you can do"
ONE_A_LINE = "One order a line. A unit with none stays where it is. Rallies, melee and retreats need no orders."


def advise(desk: Desk[View], state: State) -> list[Block]:
    if not desk.question or desk.seat is None:
        return []
    advice = {opening.DEPLOY: _deploying, CONTACT: _defending}.get(desk.question.kind, _attacking)
    return advice(desk, DryRun(desk.imagine(), desk.seat).state, desk.seat)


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
    """On the troops nearest the enemy, if it is for troops."""
    troops = sorted(
        (u for u in state.units.values() if state.figures(u).is_group), key=lambda u: _from_the_fight(state, u)
    )
    for unit in state.army(seat):
        for spell in state.data.repertoire(state.figures(unit)):
            if spell.kind == kind and (targets := magic.targets(state, unit, spell)):
                target = next((name for u in troops for name in (u.id, u.hex) if name in targets), targets[0])
                yield (orders.Pray if kind == "prayer" else orders.Cast)(spell.name, target)


def _from_the_fight(state: State, unit: Unit) -> tuple[int, int]:
    return enemy_distance(state, unit), -state.figures(unit).af


def _strikes(state: State, seat: Seat) -> Iterator[Order]:
    for unit in state.army(seat):
        legal = melee.legal_targets(state, unit)
        if len({enemy.hex for enemy in legal}) > 1:
            yield orders.Strike(unit.id, legal[0].id)


def _defending(desk: Desk[View], state: State, seat: Seat) -> list[Block]:
    shots, lines = _shots(state, seat), [unit_options.shooting(state, unit) for unit in state.army(seat)]
    return [
        Paragraph("One reply covers the Defense and Battle Phases. Units you leave out follow your standing orders."),
        *_items(f"{unit.id} {line}." for unit, line in zip(state.army(seat), lines, strict=True) if line),
        *desk.examples((orders.Fire(id, ids[0]) for id, ids in shots.items())),
        *desk.examples(_invocations(state, seat, "spell")),
        *desk.examples(_strikes(state, seat)),
        Example("pass", "leave it all to your standing orders"),
        Example("ask never; pass", "and stop being woken"),
    ]


def _items(lines: Iterable[str]) -> list[Block]:
    lines = list(lines)
    return [Items(lines)] if lines else []


def _opening_words(state: State) -> str:
    now = state.turn.awaiting
    if now == "order prayers":
        return ONE_A_LINE
    if now == ACTIVITIES[-1]:
        return "Your turn is over but for its last word."
    past = " Moves are over, but a Fit unit may still advance one hex." * (
        not unit_options.to_come(state, "movement moves")
    )
    return f"Your turn goes on from the {phase_of(now).title()} Phase.{past}"


def _heading_for(state: State, unit: Unit, hex: Hex) -> Order:
    move = orders.Move((unit.id,), hex, toward=True)
    return orders.EveryTurn(move) if state.board.distance(unit.hex, hex) > state.figures(unit).mf else move


def _attacking(desk: Desk[View], state: State, seat: Seat) -> list[Block]:
    army = [unit for unit in state.army(seat) if unit.stands]
    groups = [unit for unit in army if state.figures(unit).is_group]
    free = [unit for unit in groups if unit_options.can_move(state, unit) and not is_engaged(state, unit)]
    # Nobody is told to walk off an objective.
    roving = [unit for unit in free if unit.hex not in state.objectives]
    clauses = (given.clause for given in (state.standing[seat] or Standing()).clauses)
    under_way = {id for each in clauses if isinstance(each, orders.EveryTurn) and each.takes_move for id in each.units}
    goals = [hex for hex, holder in state.objectives.items() if holder != seat] or [e.hex for e in state.army(1 - seat)]
    marches = sorted(((u, hex) for u in roving for hex in goals), key=lambda go: state.board.distance(go[0].hex, go[1]))
    attacks = (orders.Attack((u.id,), id) for u in roving for id in unit_options.reachable(state, u)[:1])
    charges = (orders.Charge(u.id, id) for u in free for id in unit_options.charges(state, u)[:1])
    shots = _shots(state, seat) if unit_options.to_come(state, "battle fire") else {}
    steps = [(u, hex) for u in groups if u.status == "fit" for hex in advance.open_hexes(state, [u])]
    steps = [(u, hex) for u, hex in steps if u.hex not in state.objectives]
    steps.sort(key=lambda step: step[1] not in goals)
    return [
        Paragraph(_opening_words(state)),
        *_items(filter(None, (unit_options.of(state, unit) for unit in state.army(seat)))),
        *desk.examples(
            (_heading_for(state, u, hex) for u, hex in marches if u.id not in under_way),
            'or "to" a hex, or by steps such as "N N NE"; add "face NE" to turn at the end',
        ),
        *desk.examples(attacks, "it closes in by the best side, and strikes"),
        *desk.examples(charges, "strikes first, at +6 AF"),
        *desk.examples((orders.Fire(id, ids[0]) for id, ids in shots.items()), "to move first, put the move above it"),
        *desk.examples(_invocations(state, seat, "prayer")),
        *desk.examples(_invocations(state, seat, "spell"), most=3),
        *desk.examples(_strikes(state, seat), "otherwise it takes the best Edge"),
        *desk.examples((orders.Build(u.id) for u in free if u.hex in state.objectives), "stakes, then an earthwork"),
        *desk.examples((orders.Advance((u.id,), hex) for u, hex in steps), "one hex more, at the very end of the turn"),
        *_for_the_defence(desk, state, seat),
        *desk.examples(
            [orders.Pause("retreat")] * unit_options.to_come(state, "battle melee"),
            'in place of "end", to see the fighting first',
        ),
        Example("end", "write this last, or the turn stays open"),
    ]
