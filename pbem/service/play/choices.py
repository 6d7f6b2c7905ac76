"""What a seat may do next, after any draft of orders: for the API, the pages and `options`."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import takewhile
from typing import Any

from pbem.engine.choices import Choice, ChoiceList
from pbem.engine.desk import Desk, Preview
from pbem.engine.orders import End, Refused, UnknownName
from pbem.engine.parsing.reading import Reading
from pbem.engine.parsing.text import echo
from pbem.engine.records import Seat
from pbem.engine.render.picture import Picture
from pbem.engine.ruleset import list_choices
from pbem.history.game import Game
from pbem.service.errors import Missing


class NoSuchPiece(Missing):
    def __init__(self, typed: str, nearest: str | None) -> None:
        advice = f' The nearest is "{nearest}".' if nearest else ""
        super().__init__("no_such_piece", f'Nothing of yours is called "{typed}".{advice}')
        self.nearest = nearest


@dataclass(frozen=True)
class Choices:
    """With `more`, the rules allow others that are not listed."""

    choices: Sequence[Choice]
    more: bool
    desk: Desk[Any]
    preview: Preview
    names: Sequence[str] = ()

    def text(self, choice: Choice) -> str:
        """The order to send. An `end` is in the word that its question offers, such as "pass"."""
        question = self.desk.question
        is_worded = isinstance(choice.order, End) and question and question.default in ("pass", "ready")
        return question.default if question and is_worded else str(choice.order)

    @cached_property
    def after(self) -> Desk[Any]:
        """The desk as the draft would leave it."""
        desk = self.desk
        return replace(desk, view=desk.ruleset.view(self.preview.state, desk.seat)) if self.preview.orders else desk

    def picture(self) -> Picture | None:
        """The position as the draft would leave it, with arrows for the draft."""
        picture: Picture | None = self.desk.ruleset.picture(self.after, self.preview.facts)
        return picture


def choices(game: Game, seat: Seat, draft: Reading | None = None, piece: str | None = None) -> Choices:
    """With `piece`, all those of the pieces and cards of that name. The game must have begun.

    A faulty draft raises Refused. Its `end` is passed over, with all below it: a further order belongs above that.
    """
    desk, lines = game.desk(seat), draft.lines if draft else []
    if draft and draft.problems:
        raise Refused(draft.problems)
    if lines:
        desk.check(lines)
    preview = desk.ruleset.preview(desk, [*takewhile(lambda order: order != End(), (line.order for line in lines))])
    try:
        found = list_choices(desk, preview, piece and piece[:100]) if game.status == "playing" else ChoiceList()
    except UnknownName as error:
        raise NoSuchPiece(echo(piece or ""), error.nearest) from None
    return Choices(found.choices, found.more, desk, preview, found.names)
