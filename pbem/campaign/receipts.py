"""The answer to a submission, the same at every door, and its wording."""

from typing import Literal

from pbem.engine.language import REQUESTS
from pbem.engine.orders import Problem, UnknownName
from pbem.engine.pending import Result
from pbem.engine.records import Seat, Shape
from pbem.engine.report import Block, Example, Items, Paragraph, Section
from pbem.history import briefing
from pbem.history.game import Game

Status = Literal["accepted", "checked", "answered", "refused", "outdated", "wrong_seat", "over", "held"]

_FORESEEN = {"done": "Would work", "skipped": "Would be skipped", "waiting": "Cannot be foreseen"}


class Receipt(Shape, frozen=True):
    """Only `accepted` means that the game moved. `reason` says why it did not."""

    status: Status
    position: int
    reason: str = ""
    problems: tuple[Problem, ...] = ()
    results: tuple[Result, ...] = ()
    # What a check foresees.
    story: tuple[str, ...] = ()
    requests: tuple[str, ...] = ()
    remarks: tuple[str, ...] = ()

    @property
    def failed(self) -> bool:
        return self.status not in ("accepted", "checked", "answered")


def verdict(receipt: Receipt) -> list[Section]:
    """What a sender must see first. The results of accepted orders are part of the report."""
    blocks: list[Block] = [Paragraph(receipt.reason)] if receipt.reason else []
    blocks += briefing.refusal(receipt.problems)
    if receipt.status == "checked":
        blocks += briefing.receipt(receipt.results, _FORESEEN)
        blocks += [Paragraph("The report would then say:"), Items(receipt.story)] if receipt.story else []
    return [Section("", blocks)]


def remarks(receipt: Receipt) -> list[Section]:
    return [Section("About your message", [Items(receipt.remarks)] if receipt.remarks else [])]


def answers(game: Game, seat: Seat, requests: tuple[str, ...]) -> list[Section]:
    """`status` needs nothing here: the report always follows."""
    sections = []
    if "hint" in requests:
        orders = [Example(order) for order in hint(game, seat).splitlines()]
        sections.append(Section("What the bot would do", orders or [Paragraph("Nothing is being asked of you.")]))
    if cards := [_card(game, request.removeprefix("card ")) for request in requests if request.startswith("card ")]:
        sections.append(Section("Cards", [block for card in cards for block in card]))
    if "help" in requests:
        sections.append(_help(game))
    return sections


def hint(game: Game, seat: Seat) -> str:
    desk = game.desk(seat)
    if not desk.question:
        return ""
    orders = list(game.play.ruleset.bot(desk))
    # In the word that the question itself offers: "pass" or "ready" rather than "end".
    return (
        desk.question.default if orders == [game.grammar.parse(desk.question.default)] else "\n".join(map(str, orders))
    )


def _card(game: Game, name: str) -> list[Block]:
    assert game.grammar.lookup
    try:
        return [Paragraph(game.grammar.lookup(name))]
    except UnknownName as error:
        return [Paragraph(error.reason), *([Example(f"card {error.nearest}")] if error.nearest else [])]


def _help(game: Game) -> Section:
    grammar = game.grammar
    forms = [
        f'Form "{verb.usage}": {verb.summary}' + (f" (also {'/'.join(verb.words[1:])})" if verb.words[1:] else "")
        for verb in grammar.verbs
    ]
    if grammar.condition:
        forms.append(f'Form "if CONDITION then ORDER else ORDER": a condition is one of {grammar.condition_usage}.')
    opening = (
        "Write one order a line, in any letter case. Parts in [brackets] may be left out. "
        "If one line is wrong, none is carried out, and you are told why."
    )
    services = [f'Word "{word}": {summary}' for word, summary in REQUESTS.items() if word != "card" or grammar.lookup]
    return Section("All the orders", [Paragraph(opening), Items(forms), Items(services)])
