"""The wording of a receipt. One that refuses or asks leads with the cause and an order that works."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from pbem.engine.orders import Problem
from pbem.engine.parsing.text import echo
from pbem.engine.render.report import Attachment, Block, Example, Items, Paragraph, Section, as_text, counted, listed
from pbem.history.reports import briefing
from pbem.service.play.receipts import Offered, Receipt

_FORESEEN = {"done": "Would work", "skipped": "Would be skipped", "waiting": "Cannot be foreseen"}
_WHOLE = "whole-answer.txt"
_LONGEST_REASON = 400
_YES = 'To play them, reply "yes". "{n}: ORDER" mends one and "drop {n}" drops it; new orders replace them all.'
_MEND = 'Reply "{n}: ORDER" to mend one or "drop {n}" to drop it, or send them all again.'


def verdict(receipt: Receipt) -> list[Section]:
    """What a sender must see first. The results of accepted orders are part of the report."""
    blocks = _whole(receipt)
    if receipt.status == "checked":
        blocks += briefing.receipt(receipt.results, _FORESEEN)
        blocks += [Paragraph("The report would then say:"), Items(receipt.story)] if receipt.story else []
    return [Section("", blocks)]


def remarks(receipt: Receipt) -> list[Section]:
    """They go right below the verdict or the first words of a report, where they cannot be missed."""
    return [Section("", [Items(receipt.remarks)] if receipt.remarks else [])]


def _entry(item: Offered) -> str:
    return item.order or f'(left out) "{item.typed}"'


def _how(receipt: Receipt) -> list[Block]:
    number = next((item.number for item in receipt.offer if item.in_doubt), 1)
    words = Paragraph((_YES if receipt.takes_yes else _MEND).format(n=number))
    return [words, *[Example("yes")] * receipt.takes_yes]


def _opening(receipt: Receipt) -> str:
    return f"{receipt.reason} They were understood as:" if receipt.offer else receipt.reason


def _placed(receipt: Receipt) -> list[Problem]:
    """Beside a numbered list, a cause goes by the list's number, since that is what a reply must give."""
    numbers = defaultdict[str, list[int]](list)
    for item in (item for item in receipt.offer if item.in_doubt):
        numbers[item.typed].append(item.number)
    lines = defaultdict[str, list[int]](list)
    for text, line in dict.fromkeys((problem.text, problem.line) for problem in receipt.problems):
        lines[text].append(line)
    problems = []
    for problem in receipt.problems:
        place = f"Line {problem.line}" if problem.line else ""
        if receipt.offer and place:
            # The same words on several lines have a cause each, and one line may have several orders.
            own, alike = numbers[problem.text], lines[problem.text]
            own = [own[alike.index(problem.line)]] if len(alike) == len(own) else own
            place = f"Number{'s' * (len(own) > 1)} {listed(map(str, own[:8]))}" if own else ""
        quote = f'"{problem.text}"'
        lead = ", ".join(filter(None, (place, quote * (bool(problem.line) and not problem.reason.startswith(quote)))))
        problems.append(replace(problem, line=0, reason=f"{lead}: {problem.reason}" if lead else problem.reason))
    return problems


def _whole(receipt: Receipt) -> list[Block]:
    blocks = [*briefing.refusal(_placed(receipt)), *([Paragraph(_opening(receipt))] if receipt.reason else [])]
    if receipt.offer:
        blocks += [Items([*map(_entry, receipt.offer)], numbered=True), *_how(receipt)]
    if receipt.done:
        label = "Would work" if receipt.status == "checked" else "Carried out"
        blocks.append(Items([f'{label}: "{done.text}". {done.note}' for done in receipt.done]))
    return blocks


def fitted(receipt: Receipt, more: Sequence[Block], most: int) -> list[Block]:
    """With `more` after it, in at most so many lines. Whatever is cut for that is attached, but never an example."""
    blocks = [*_whole(receipt), *more]
    for shorter in _shorter(receipt, more):
        if len(as_text([Section("", blocks)]).splitlines()) <= most:
            break
        blocks = shorter
    return blocks


def _shorter(receipt: Receipt, more: Sequence[Block]) -> Iterator[list[Block]]:
    problems, how = _placed(receipt), _how(receipt) if receipt.offer else []
    examples = [block for block in more if isinstance(block, Example)]
    file = Attachment(_WHOLE, as_text([Section("", [*_whole(receipt), *more])]) + "\n", template=False)

    def run_in(items: Sequence[Offered], tail: str = "") -> Paragraph:
        return Paragraph(
            " ".join([_opening(receipt), "; ".join(f"{i.number}: {_entry(i)}" for i in items), tail]).strip()
        )

    def causes(count: int) -> list[Block]:
        rest = [problem.reason for problem in problems[1:count]]
        others = {problem.line for problem in receipt.problems[count:]}
        rest += [f"There is more wrong with {counted(len(others), 'line')}."] * bool(others)
        return [*briefing.refusal(map(_clipped, problems[:1])), *([Items(rest)] if rest else [])]

    is_clipped = any(problem != _clipped(problem) for problem in problems[:1])
    if not is_clipped:
        yield [*causes(len(problems)), *_whole(replace(receipt, problems=())), *more]
        yield [*causes(len(problems)), run_in(receipt.offer), *how, *more]
    for count in (3, 2, 1):
        yield [*causes(count), run_in(receipt.offer), *how, *examples, file]
    doubted = [replace(item, order=item.order and echo(item.order)) for item in receipt.offer if item.in_doubt][:1]
    yield [*causes(1), run_in(doubted, f"(and the rest of {_WHOLE})." * bool(receipt.offer)), *how, *examples, file]


def _clipped(problem: Problem) -> Problem:
    reason = problem.reason if len(problem.reason) <= _LONGEST_REASON else f"{problem.reason[:_LONGEST_REASON]}..."
    return replace(problem, reason=reason)
