"""A report cut down for a letter, to what is new and what a decision needs. The whole of it goes along as a file."""

from collections.abc import Sequence

from pbem.engine.context import UNMET
from pbem.engine.pending import Result
from pbem.engine.records import Seat
from pbem.engine.render.report import Block, Paragraph, Section, attachments, counted, lines_of
from pbem.history.game import Game
from pbem.history.reports import briefing
from pbem.history.reports.seen import SeenEvent

WHOLE_REPORT = "full-report.txt"
# So many orders get a line each. More run on in a paragraph of at most so many characters, or else are only counted.
_MOST_LISTED, _MOST_QUOTED = 5, 260


def shortened(
    game: Game, earlier: Game, seat: Seat, seen: Sequence[SeenEvent], whole: Sequence[Section]
) -> list[Section] | None:
    """`whole` is the report of what was `seen`. None if the game has no short form for it."""
    titles, seen = [section.title for section in whole], [event for event in seen if not event.undone]
    standing, *table = whole[: titles.index(briefing.ORDERS)]
    facts, position = [fact for event in seen for fact in event.facts], whole[titles.index(briefing.STORY) + 1 :]
    if not (brief := game.play.ruleset.brief(game.desk(seat), earlier.desk(seat), facts, position)):
        return None
    summary = [Paragraph(f"In short: {brief.summary}")] * bool(brief.summary)
    # The letter names the whole report's files at its foot.
    story, files = [*briefing.missed(game, seat, seen), *brief.story], attachments(whole)
    orders = _orders(briefing.latest_results(game, seat, (event for event in seen if event.channel != "deadline")))
    return [
        Section("", [_opening(game, seat, standing), *summary], compact=True),
        *table,
        Section(briefing.STORY, [*orders, *story], compact=True),
        *(Section(part.title, [b for b in part.blocks if b not in files], compact=True) for part in brief.position),
    ]


def _opening(game: Game, seat: Seat, standing: Section) -> Paragraph:
    prompt = game.prompt_for(seat)
    needs_end = prompt and prompt.question.default == "end" and not game.admin.is_reopened(prompt)
    reminder = ['Write "end" last.'] if needs_end and game.status == "playing" else []
    return Paragraph(" ".join([*lines_of(standing.blocks), *reminder]))


def _orders(results: Sequence[Result]) -> list[Block]:
    """An order that did not go as its sender meant is always quoted, with the reason."""
    if len(results) <= _MOST_LISTED:
        return briefing.receipt(results)
    done, unmet, others = list[Result](), list[Result](), list[Result]()
    for result in results:
        {("done", ""): done, ("skipped", UNMET): unmet}.get((result.outcome, result.note), others).append(result)
    groups = {"Carried out": done, "Condition not met": unmet}
    groups = {label: group for label, group in groups.items() if group}
    words = " ".join(f"{label}: {_quoted(group)}." for label, group in groups.items())
    if len(words) > _MOST_QUOTED:
        words = " ".join(f"{label}: {counted(len(group), 'order')}." for label, group in groups.items())
    return [*[Paragraph(words)] * bool(words), *briefing.receipt(others)]


def _quoted(results: Sequence[Result]) -> str:
    return ", ".join(f'"{result.text}"' for result in results)
