"""A seat's report: where the game stands, what became of its orders, what happened, and the position."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime

from pbem.engine.orders import Problem
from pbem.engine.pending import Result, result_of
from pbem.engine.records import Seat
from pbem.engine.report import Block, Example, Items, Paragraph, Section, counted, listed
from pbem.history.game import Game
from pbem.history.seen import SeenEvent

MISSES_ALLOWED = 3
_LABELS = {"done": "Carried out", "skipped": "Skipped", "waiting": "Waiting"}


def when(moment: datetime) -> str:
    return f"{moment:%a} {moment.day} {moment:%b %Y, %H:%M} UTC"


def waiting_for(game: Game) -> list[str]:
    """Whose turn it is. Who has been asked for a response is a secret."""
    return [game.names[p.question.seat] for p in game.play.pending.prompts if p.question.pace == "turn"]


def headline(game: Game, seat: Seat | None) -> str:
    pending = game.play.pending
    if ending := pending.ending:
        winners = listed("you" if winner == seat else game.names[winner] for winner in ending.winners)
        if len(ending.winners) == 1:
            return "You have won!" if seat in ending.winners else f"{winners} has won."
        return f"The game is a draw between {winners}." if winners else "Nobody has won."
    if prompt := game.prompt_for(seat):
        return prompt.question.text
    if seat in pending.out:
        return "You are out of the game."
    return f"Waiting for {listed(waiting_for(game)) or 'another player to answer'}."


def standing(game: Game, seat: Seat | None) -> Section:
    """The first words of a report."""
    sentences = [headline(game, seat)]
    if ending := game.play.pending.ending:
        sentences.append(ending.reason)
    elif prompt := game.prompt_for(seat):
        if game.table.is_reopened(prompt):
            sentences.append('It is still open: send more orders, and finish with "end".')
        deadline = when(game.table.deadlines[prompt.id])
        sentences.append(f'Reply by {deadline}, or "{prompt.question.default}" is played for you.')
        if misses := game.table.misses.get(prompt.question.seat):
            sentences.append(f"You have missed {counted(misses, 'turn')}; {MISSES_ALLOWED} in a row lose the game.")
    elif seat is not None and seat not in game.play.pending.out:
        if any(queued.seat == seat for queued in game.play.pending.queue):
            sentences.append("Your waiting orders will then run by themselves.")
        sentences.append("Nothing is needed from you until the next letter.")
    return Section("", [Paragraph(" ".join(sentences))])


def _latest_results(game: Game, seat: Seat | None, seen: Iterable[SeenEvent]) -> list[Result]:
    """What is new of the seat's orders, and those that still wait, however old."""
    waiting = [result_of(queued, "waiting") for queued in game.play.pending.queue if queued.seat == seat]
    latest = {(r.move, r.index): r for r in (*(r for event in seen for r in event.results), *waiting)}
    return [latest[key] for key in sorted(latest)]


def receipt(results: Iterable[Result], labels: Mapping[str, str] = _LABELS) -> list[Block]:
    lines = [f'{labels[result.outcome]}: "{result.text}". {result.note}'.strip() for result in results]
    return [Items(lines)] if lines else []


def refusal(problems: Iterable[Problem]) -> list[Block]:
    blocks: list[Block] = []
    for problem in problems:
        place = f'Line {problem.line}, "{problem.text}": ' if problem.line else ""
        blocks += [Paragraph(place + problem.reason), *([Example(problem.suggestion)] if problem.suggestion else [])]
    return blocks


def news(game: Game, seat: Seat | None, seen: Sequence[SeenEvent]) -> list[Section]:
    late = [event for event in seen if event.door == "deadline"]
    missed = [_missed(game, event.seat, seat) for event in late if event.seat is not None]
    story = game.play.ruleset.narrate(game.play.setup, seat, [fact for event in seen for fact in event.facts])
    orders = receipt(_latest_results(game, seat, (event for event in seen if event not in late)))
    return [Section("Your orders", orders), Section("What happened", [*missed, *story])]


def _missed(game: Game, late: Seat, reader: Seat | None) -> Paragraph:
    forfeit = f" {MISSES_ALLOWED} missed turns in a row count as resigning."
    words = f"{'You' if late == reader else game.names[late]} let a deadline pass."
    return Paragraph(words + (forfeit if game.table.misses.get(late, 0) >= MISSES_ALLOWED else ""))


def report(game: Game, seat: Seat | None, seen: Sequence[SeenEvent]) -> list[Section]:
    return [standing(game, seat), *news(game, seat, seen), *game.play.ruleset.report(game.desk(seat))]
