"""Check for mistakes in a ruleset that break no stored game, but that a player would meet."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from msgspec import Struct

from pbem.engine.desk import IMAGINED, as_lines
from pbem.engine.dice import NoDice, Uncertain
from pbem.engine.orders import OrderError, phase_of
from pbem.engine.records import Ending, Order, Seat, working_copy
from pbem.engine.run import Play, Run
from pbem.history.game import Game
from pbem.playtest.faults import Nonconformity, refusal, require
from pbem.playtest.leaks.paths import Path, written


def check_states_are_separate(game: Game, seat: Seat) -> None:
    """`evolve` changes a state in place, so a part that two states share would be changed in both."""
    desk, rules, setup = game.desk(seat), game.play.ruleset, game.play.setup
    pairs = {
        "initial returns": (rules.initial(setup), rules.initial(setup), "make a new one at each call"),
        "imagine returns": (desk.imagine(), desk.imagine(), "copy it, with list() or dict()"),
        "a move works on": (
            game.play.state,
            working_copy(game.play.state),
            "keep it in a list, a dict or a Struct that is not frozen",
        ),
    }
    for source, (one, other, advice) in pairs.items():
        for path in _shared(one, other):
            raise Nonconformity(f"the states that {source} share state{written(path)}, which can change: {advice}")


def _shared(one: Any, other: Any) -> Iterator[Path]:
    """Shapes are passed over: they may hold a table that nothing changes."""
    parts: list[tuple[Any, Any, Any]]
    if isinstance(one, Struct) and not one.__struct_config__.frozen:
        parts = [(name, getattr(one, name), getattr(other, name)) for name in one.__struct_fields__]
    elif isinstance(one, dict):
        parts = [(key, item, other.get(key)) for key, item in one.items()]
    elif isinstance(one, list | tuple):
        parts = [(index, *pair) for index, pair in enumerate(zip(one, other, strict=False))]
    elif isinstance(one, set):
        parts = []
    else:
        return
    if one is other and not isinstance(one, tuple):
        yield ()
    else:
        yield from ((key, *path) for key, mine, theirs in parts for path in _shared(mine, theirs))


def check_default(game: Game, seat: Seat) -> None:
    desk = game.desk(seat)
    if not desk.question:
        return
    words = f'the default of the question "{desk.question.text}" is "{desk.question.default}"'
    try:
        order = game.grammar.parse(desk.question.default)
    except OrderError as error:
        raise Nonconformity(f"{words}, which is no order: {error.reason}") from None
    reason = refusal(desk, as_lines([order]))
    require(not reason, f"{words}, which is refused: {reason}")


def check_foreseen_ending(game: Game, seat: Seat, orders: Sequence[Order]) -> None:
    """Less is asked of other facts, since a check may assume that nothing hidden is in the way."""
    desk = game.desk(seat)

    def ending(state: Any) -> Ending | None:
        run = Run(Play(desk.ruleset, desk.setup, state, desk.pending), NoDice(), IMAGINED, seat)
        with suppress(Uncertain):
            run.submit(seat, as_lines(orders))
        return run.ending

    if (foreseen := ending(desk.imagine())) and not ending(working_copy(game.play.state)):
        raise Nonconformity(
            f'a check of "{"; ".join(map(str, orders))}" ends the game ("{foreseen.reason}") only because of what '
            "imagine made up: call context.consult_hidden() before a step reads a secret"
        )


def check_orders_are_taken(before: Game, after: Game, seat: Seat) -> None:
    """An order that is held for a phase may rightly wait."""
    question, desk = before.desk(seat).question, after.desk(seat)
    if question and desk.question == question:
        for queued in desk.pending.queue:
            require(
                queued.kind != question.kind or phase_of(queued.order) is not None,
                f'seat {seat} is asked "{question.text}" again while its order "{queued.order}" waits: '
                "take all of a seat's orders, or ask only when context.take gives None",
            )
