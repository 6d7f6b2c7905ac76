"""The word `options`: a seat's choices, as a few lines of text."""

from collections.abc import Iterator

from pbem.engine.choices import Choice, gapped
from pbem.engine.render.report import Block, Items, Paragraph, Section
from pbem.service.commands.command import CommandCall, Word
from pbem.service.errors import Denied, NotMeant
from pbem.service.play.choices import Choices, NoSuchPiece, choices
from pbem.service.transactions.permissions import own_seat

_MOST_LINES = 60
# How many places a line names: in the list of everything, for one piece, and for one that can go almost anywhere.
_FEW, _MOST, _NEAREST = 10, 170, 24
_GAP = "..."


def _lines(found: Choices, listed: list[Choice], *, in_short: bool) -> Iterator[str]:
    """Orders that differ only in their place, or in their target, share a line."""
    alike: dict[tuple[str, bool], list[str]] = {}
    for choice in listed:
        text, name = found.text(choice), choice.place or choice.target
        pattern = gapped(text, name, _GAP)
        alike.setdefault((pattern or text, bool(choice.place)), []).extend([name] if name and pattern else [])
    for (text, is_place), names in alike.items():
        most = _FEW if in_short else _NEAREST if len(names) > _MOST else _MOST
        shown = (" " if is_place else ", ").join(names[:most]) + f" and {len(names) - most} more" * (len(names) > most)
        yield f"{text} ({shown})" if len(names) > 1 else text.replace(_GAP, shown) if names else text


def _items(lines: list[str]) -> list[Block]:
    more = [f"and {len(lines) - _MOST_LINES} more"] * (len(lines) > _MOST_LINES)
    return [Items([*lines[:_MOST_LINES], *more])] if lines else []


def _section(found: Choices, name: str) -> Section:
    likely = [choice for choice in found.choices if not choice.unlikely]
    blocks = _items([*_lines(found, likely, in_short=not name)])
    if not name:
        blocks.append(Paragraph('For all that one piece or card can do, write "options" and its name.'))
        return Section("Your options", blocks)
    if rare := [*_lines(found, [choice for choice in found.choices if choice.unlikely], in_short=False)]:
        blocks += [Paragraph("Legal too, though seldom meant:"), *_items(rare)]
    if found.more:
        blocks.append(Paragraph("The rules allow other ways too, which are too many to list."))
    return Section(f"Options for {name}", blocks or [Paragraph("It can do nothing just now.")])


def _options(call: CommandCall) -> str:
    name = call["name"].strip()
    try:
        game, seat = call.update.game, own_seat(call.update)
    except Denied as error:
        raise NotMeant(error.code, error.reason) from None
    if not game.prompt_for(seat) or game.status != "playing":
        return "Nothing is being asked of you just now."
    try:
        found = choices(game, seat, piece=name or None)
    except NoSuchPiece as error:
        if not error.nearest:
            raise
        found = choices(game, seat, piece=(name := error.nearest))
    call.uow.answers.append(_section(found, name))
    return "The list follows."


OPTIONS = Word(
    ("options", "my options", "what are my options"),
    r"(?!(?:are|were|look|seem|feel)\b)(?:(?:for|of|with) )?(?P<name>(?:[^\s?]{1,30}(?: [^\s?]{1,30}){0,4})?)\??",
    _options,
    "options [NAME]",
    "List what you may do now, or all that one piece or card can do.",
    trailing=True,
    may_head=True,
    heavy=True,
)
