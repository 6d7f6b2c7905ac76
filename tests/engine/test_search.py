"""The hard bot that a game gets without writing any of its hooks."""

import pytest
from msgspec import Struct
from pbem_treasure import Dig, Treasure

from pbem import engine
from pbem.engine.desk import as_lines
from pbem.engine.dice import seeded_dice
from pbem.engine.run import begin, decide
from pbem.playtest import check_conformance


class Heap(Struct):
    left: int
    seats: int


class Take(engine.Order, frozen=True):
    count: int

    def __str__(self):
        return f"take {self.count}"


class Took(engine.Fact, frozen=True):
    count: int


class Turn(engine.Step, frozen=True):
    seat: int

    def run(self, context):
        context.ask(engine.Question(self.seat, "take", "How many?", "take 1"))
        count = getattr(context.take(self.seat, "take"), "count", 1)
        context.drop(self.seat, "take", "One take a turn.")
        if count >= context.state.left:
            return [engine.Ending((self.seat,), "The last was taken.")]
        return [Took(count), Turn((self.seat + 1) % context.state.seats)]


class Nim(engine.Ruleset):
    """Whoever takes the last counter wins. Its bot takes one, unless it can win at once."""

    def initial(self, setup):
        return Heap(setup.data, len(setup.names))

    def opening(self):
        return Turn(0)

    def evolve(self, state, fact):
        state.left -= fact.count

    def view(self, state, seat):
        return state.left

    def imagine(self, setup, view):
        return Heap(view, len(setup.names))

    def choices(self, desk, preview):
        return [] if preview.orders else [engine.Choice(Take(count)) for count in (1, 2, 3)]

    def bot(self, desk):
        return [Take(desk.view if desk.view <= 3 else 1)]

    grammar = narrate = None


def start(rules, counters, seats=2):
    return begin(rules, engine.Setup(("Ada", "Ben", "Cy", "Dee")[:seats], None, counters), seeded_dice(0), 2).play


def winner(game, bots):
    while not game.pending.ending:
        seat = game.pending.prompts[0].question.seat
        game = decide(game, seat, as_lines(bots[seat](engine.Desk.of(game, seat))), seeded_dice(0), 3).play
    return game.pending.ending.winners


@pytest.mark.parametrize("counters", [6, 10, 14])
def test_it_wins_games_that_the_normal_bot_loses(counters):
    rules = Nim()
    rules.effort = engine.Effort(trials=4)
    assert winner(start(rules, counters), [rules.bot, rules.bot]) == (1,)
    assert winner(start(rules, counters), [rules.hard_bot, rules.bot]) == (0,)


@pytest.mark.parametrize(("seats", "seat", "counters"), [(3, 0, 10), (3, 2, 10), (4, 1, 13), (4, 3, 15)])
def test_it_wins_against_several_from_a_seat_that_loses_for_the_normal_bot(seats, seat, counters):
    rules = Nim()
    rules.effort = engine.Effort(trials=4)
    bots = [rules.bot] * seats
    assert winner(start(rules, counters, seats), bots) != (seat,)
    bots[seat] = rules.hard_bot
    assert winner(start(rules, counters, seats), bots) == (seat,)


def test_worth_judges_a_game_that_is_not_played_to_its_end():
    class Judged(Nim):
        effort = engine.Effort(trials=4, lookahead=0)

        def worth(self, state, seat):
            return float(state.left % 4 == 0)

    assert Judged().hard_bot(engine.Desk.of(start(Judged(), 1003), 0))[0] == Take(3)


def test_its_work_does_not_grow_with_the_game():
    class Counted(Nim):
        effort, answers = engine.Effort(work=200, lookahead=10**9), 0

        def bot(self, desk):
            self.answers += 1
            return super().bot(desk)

    rules = Counted()
    assert rules.hard_bot(engine.Desk.of(start(rules, 10**9), 0)) == [Take(1)]
    assert 10 < rules.answers < 200


def treasure_desk(rules):
    options = rules.types.options(size=9)
    return engine.Desk.of(
        begin(rules, engine.Setup(("A", "B"), options, rules.data(options, 2, {})), seeded_dice(0), 2).play, 0
    )


@pytest.mark.parametrize("guess", [Treasure.guess, engine.Ruleset.guess])
def test_it_finds_a_better_opening_for_the_third_digger_with_or_without_a_guess(guess):
    rules = type("Guessing", (Treasure,), {"guess": guess})()
    options = rules.types.options(size=6)
    game = begin(rules, engine.Setup(("A", "B", "C"), options, rules.data(options, 3, {})), seeded_dice(0), 2).play
    corners, desk = [[Dig(square)] for square in ("a1", "a6", "f1", "f6")], engine.Desk.of(game, 2)
    assert rules.bot(desk) not in corners
    assert rules.hard_bot(desk)[:1] in corners


def test_rules_that_cannot_run_on_a_blank_leave_it_the_normal_answer():
    class NoReshuffle(Treasure):
        guess, reshuffle = engine.Ruleset.guess, engine.Ruleset.reshuffle

    desk = treasure_desk(NoReshuffle())
    assert desk.ruleset.hard_bot(desk) == desk.ruleset.bot(desk)


def test_a_fault_in_a_games_own_guess_is_not_hidden():
    class BadGuess(Treasure):
        def guess(self, desk, random):
            return desk.imagine()

    with pytest.raises(AssertionError):
        BadGuess().hard_bot(treasure_desk(BadGuess()))


@pytest.mark.parametrize(
    ("answers", "fault"),
    [(["i9"] * 99, "orders are refused"), (["a1", "a2"] * 99, "hard bot's answer of seat")],
)
def test_the_conformance_suite_fails_one_that_is_illegal_or_does_not_repeat(monkeypatch, answers, fault):
    squares = iter(answers)
    monkeypatch.setattr(Treasure, "hard_bot", lambda self, desk: [Dig(next(squares))])
    with pytest.raises(AssertionError, match=fault):
        check_conformance("treasure", 2, 1)
