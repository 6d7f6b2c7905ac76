"""A seat's report: where the game stands, what became of its orders, what happened, and the position."""

from collections.abc import Iterable, Mapping, Sequence

from pbem.engine.orders import Problem
from pbem.engine.pending import Prompt, Result, result_of
from pbem.engine.records import Seat
from pbem.engine.render.report import Block, Example, Items, Paragraph, Section, counted, listed
from pbem.history.game import Game
from pbem.history.reports.announcements import DROPOUT, span, when
from pbem.history.reports.seen import Reader, SeenEvent

ORDERS, STORY = "Your orders", "What happened"
_LABELS = {"done": "Carried out", "skipped": "Skipped", "waiting": "Waiting"}
TO_RETRACT = 'To change your orders, send them all again below the word "retract".'


def waiting_for(game: Game) -> list[str]:
    """Whose turn it is. Who has been asked for a response is a secret."""
    return [game.names[p.question.seat] for p in game.play.pending.prompts if p.question.pace == "turn"]


def headline(game: Game, seat: Seat | None) -> str:
    pending = game.play.pending
    if seat in game.admin.voting.awaited:
        return "Your vote is needed."
    if ending := pending.ending:
        winners = listed("you" if winner == seat else game.names[winner] for winner in ending.winners)
        if len(ending.winners) == 1:
            return "You have won!" if seat in ending.winners else f"{winners} has won."
        return f"The game is a draw between {winners}." if winners else "Nobody has won."
    if game.status == "paused":
        return "The game is paused."
    if game.status == "inviting":
        return "Waiting for the invitations to be answered."
    if prompt := game.prompt_for(seat):
        return prompt.question.text
    if seat in pending.out:
        return "You are out of the game."
    if not game.has_begun:
        return "The game is about to begin."
    return f"Waiting for {listed(waiting_for(game)) or 'another player to answer'}."


def standing(game: Game, reader: Reader) -> Section:
    """The first words of a report."""
    seat, pending = reader.seat, game.play.pending
    sentences = [headline(game, seat)]
    if pending.ending:
        sentences.append(pending.ending.reason)
    elif until := game.admin.paused_until:
        who = f"the {game.admin.paused_by}" if game.needs_no_vote(game.admin.paused_by) else "any player"
        sentences.append(f'It goes on at {when(until, reader.zone)}, or as soon as {who} writes "resume".')
    elif prompt := game.prompt_for(seat):
        sentences += [prompt.question.text] if seat in game.admin.voting.awaited else []
        sentences += _asked(game, prompt, reader)
    elif seat not in pending.out:
        if turns := [game.admin.deadlines[p.id].at for p in pending.prompts if p.question.pace == "turn"]:
            sentences += (
                [] if seat in game.admin.voting.awaited else [f"They have until {when(max(turns), reader.zone)}."]
            )
        if any(queued.seat == seat for queued in pending.queue):
            sentences.append("Your waiting orders will then run by themselves.")
        sentences += [TO_RETRACT] * game.has_sealed_orders(seat)
        if seat is not None and seat not in game.admin.voting.awaited:
            sentences.append("Nothing is needed from you until the next letter.")
    return Section("", [Paragraph(" ".join(sentences))])


def _asked(game: Game, prompt: Prompt, reader: Reader) -> list[str]:
    timing, sentences = game.timing, []
    if game.admin.is_reopened(prompt):
        sentences.append('It is still open: send more orders, and finish with "end".')
    deadline = when(game.admin.deadlines[prompt.id].at, reader.zone)
    grace = f" after {span(timing.grace_hours)} of grace" if timing.grace_hours else ""
    sentences.append(f'Reply by {deadline}, or{grace} "{prompt.question.default}" is played for you.')
    if misses := game.admin.misses.get(prompt.question.seat):
        sentences.append(
            f"You have missed {counted(misses, 'turn')}; {timing.misses} in a row {DROPOUT[timing.dropout]}."
        )
    return sentences


def latest_results(game: Game, seat: Seat | None, seen: Iterable[SeenEvent]) -> list[Result]:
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


def announcements(game: Game, seen: Sequence[SeenEvent]) -> list[str]:
    """An open vote is not among them: it gets a section of its own."""
    vote = game.admin.voting.open
    lines = [event.text for event in seen if event.text and not (vote and event.position == vote.position)]
    if any(event.position == game.admin.rules[1] for event in seen):
        lines.append(f"The referee's rules were corrected, and are now version {game.admin.rules[0]}. The past stands.")
    return [line for number, line in enumerate(lines) if not number or line != lines[number - 1]]


def news(game: Game, seat: Seat | None, seen: Sequence[SeenEvent], *, retold: bool = False) -> list[Section]:
    """`retold` is after a rewind, when the story is an old one and its orders were not just sent."""
    seen = [event for event in seen if not event.undone]
    story = game.play.ruleset.narrate(game.play.setup, seat, [fact for event in seen for fact in event.facts])
    since = game.admin.rewinds[-1][0] if retold else 0
    answered = (event for event in seen if event.channel != "deadline" and event.position >= since)
    orders = receipt(latest_results(game, seat, answered))
    lead = [Paragraph("The story picks up from before the point that was gone back to.")] * bool(retold and story)
    return [Section(ORDERS, orders), Section(STORY, [*lead, *missed(game, seat, seen), *story])]


def missed(game: Game, seat: Seat | None, seen: Sequence[SeenEvent]) -> list[Block]:
    late = (event.seat for event in seen if event.channel == "deadline")
    return [_missed(game, other, seat) for other in late if other is not None]


def _missed(game: Game, late: Seat, reader: Seat | None) -> Paragraph:
    forfeits = game.timing.dropout == "forfeit" and game.admin.misses.get(late, 0) >= game.timing.misses
    words = f"{'You' if late == reader else game.names[late]} let a deadline pass."
    return Paragraph(words + (f" {game.timing.misses} missed turns in a row count as resigning." if forfeits else ""))


def position(game: Game, seat: Seat | None) -> Sequence[Section]:
    return game.play.ruleset.report(game.desk(seat)) if game.has_begun else []


def report(game: Game, reader: Reader, seen: Sequence[SeenEvent]) -> list[Section]:
    return [standing(game, reader), *news(game, reader.seat, seen), *position(game, reader.seat)]
