"""What the game page's script needs for playing by taps: the choices that follow the draft in the order box."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise, takewhile
from xml.etree.ElementTree import fromstring

from aiohttp import web
from msgspec import structs

from pbem.engine.choices import Choice
from pbem.engine.orders import End, Line, Problem, Refused
from pbem.engine.parsing.reading import Entry, Reading
from pbem.engine.records import Order
from pbem.service.errors import Missing
from pbem.service.play.choices import Choices, choices
from pbem.service.transactions.permissions import own_seat
from pbem.web.pages.page_request import PageRequest, whole_number
from pbem.web.pages.play.order_text import OrderText

# Leaving out a faulty order may spoil a later one, so a draft is checked again, but not for ever.
_CHECKS = 4
# How many of a piece's latest orders a tap can replace, and how many taps are tried for a game that lists no choices.
_REPLACEABLE, _MOST_TRIED = 3, 500
_TEMPLATES = "data-on-place", "data-on-piece"

Json = dict[str, object]


@dataclass(frozen=True)
class Draft:
    """Its faulty orders are passed over, so that the board can still be played. An entry's `line` is its index here."""

    typed: OrderText

    @cached_property
    def _entries(self) -> list[Entry]:
        numbered = (replace(entry, line=index) for index, entry in enumerate(self.typed.reading.entries))
        return [*takewhile(lambda entry: entry.order != End(), numbered)]

    @cached_property
    def _legal(self) -> list[Entry]:
        legal, desk = [e for e in self._entries if e.order and not e.problem], self.typed.game.desk(self.typed.seat)
        for _ in range(_CHECKS if legal else 0):
            try:
                desk.check(Reading(legal).lines)
                return legal
            except Refused as refused:
                legal = [entry for entry in legal if all(problem.line != entry.line for problem in refused.problems)]
        return []

    def _before(self, index: int | None) -> list[Entry]:
        return [entry for entry in self._legal if index is None or entry.line < index]

    def _choices(self, piece: str | None, before: int | None = None) -> Choices:
        return choices(self.typed.game, self.typed.seat, Reading(self._before(before)), piece)

    def overview(self) -> Json:
        """All the usual choices, the draft's orders, and the board as they would leave it."""
        found, legal = self._choices(None), {entry.line for entry in self._legal}
        picture = found.picture() if legal else None
        return {
            "choices": [_shown(choice) for choice in found.choices if choice.order != End()],
            "names": found.names,
            "drafted": [
                {"index": e.line, "order": str(e.order) if e.line in legal else e.typed, "legal": e.line in legal}
                for e in self._entries
                if not e.command
            ],
            "picture": picture and picture.svg,
            "certain": found.preview.certain,
        }

    def of_piece(self, name: str, known: int | None = None) -> Json:
        """Its `own` orders in the draft, the latest first, and the choices that could follow or replace them.

        An order need not name its piece, so the script may give the index of one that is `known` to be this piece's.
        """
        further, more = self._listed(name, None)
        listed, taken, own = [*map(_shown, further)], set[str](), list[Json]()
        for entry in reversed(self._legal):
            text, words = str(entry.order), str(entry.order).casefold().split()
            if len(own) < _REPLACEABLE and (entry.line == known or _may_name(words, name)):
                others = self._listed(name, entry.line)[0]
                if same := next((c for c in others if c.order == entry.order), None) or self._alike(others, entry):
                    own.append(
                        {"index": entry.line, "order": text, "verb": same.verb, "part": same.part, "place": same.place}
                    )
                    fitting = (c for c in others if c.part == same.part and (c.place or "").casefold() not in taken)
                    listed += [{**_shown(c), "replaces": entry.line} for c in fitting if c.order != entry.order]
                    continue
            # A replacement stands above the later orders, and must not take their places.
            taken.update(words)
        return {"choices": listed, "own": own, "more": more}

    def _alike(self, listed: Sequence[Choice], entry: Entry) -> Choice | None:
        """A typed "move my Warlord toward g7" is none of its piece's choices, but has a verb of theirs and its name."""
        verb, *words = str(entry.order).split()
        same = next((choice for choice in listed if choice.verb == verb and choice.place), None)
        for length in (3, 2, 1) if same else ():
            with suppress(Missing, Refused):
                named = self._choices(" ".join(words[:length]), entry.line).choices
                return same if {(c.piece, c.card) for c in named} == {(c.piece, c.card) for c in listed} else None
        return None

    def _listed(self, name: str, before: int | None) -> tuple[Sequence[Choice], bool]:
        try:
            found = self._choices(name, before)
        except Missing:
            return [*self._from_picture(name, before)], False
        except Refused:
            return [], False
        return found.choices, found.more

    def _from_picture(self, name: str, before: int | None) -> Iterator[Choice]:
        """For a game that lists no choices of this piece: the taps that its picture has orders for are tried."""
        found = self._choices(None, before)
        marks = [element.attrib for element in fromstring(picture.svg).iter()] if (picture := found.picture()) else []
        pieces = [mark for mark in marks if mark.get("data-piece") == name]
        on_place, on_piece = (next((m[key] for m in pieces if key in m), "") for key in _TEMPLATES)
        places = dict.fromkeys(mark["data-place"] for mark in marks if on_place and "data-place" in mark)
        targets = dict.fromkeys(mark["data-piece"] for mark in marks if on_piece and "data-piece" in mark)
        taps: list[tuple[str, str | None, str | None]] = [(on_piece.replace("{piece}", t), None, t) for t in targets]
        taps += [(on_place.replace("{place}", place), place, None) for place in places]
        for text, place, target in taps if len(taps) <= _MOST_TRIED else ():
            if (order := self.typed.game.grammar.reads(text)) and found.desk.allows(*found.preview.orders, order):
                yield Choice(order, name, place, target)

    def tried(self, text: str, before: int | None) -> Json:
        """For a tap that no choice covers: the order if it is legal, and otherwise why not, with any suggestion."""
        reading = replace(self.typed, text=text).reading
        problems = reading.problems or self._problems([line.order for line in reading.lines], before)
        if not problems:
            return {"order": text} if reading.lines else {"reason": f'"{text}" is no order.'}
        return {"reason": problems[0].reason, "suggestion": problems[0].suggestion, "isRead": not reading.problems}

    def _problems(self, orders: Sequence[Order], before: int | None) -> list[Problem]:
        lines = [*Reading(self._before(before)).lines, *(Line(len(self._entries), str(o), o) for o in orders)]
        try:
            self.typed.game.desk(self.typed.seat).check(lines)
        except Refused as refused:
            return refused.problems
        return []


def _shown(choice: Choice) -> Json:
    order, fields = str(choice.order), {name: value for name, value in structs.asdict(choice).items() if value}
    return {**fields, "order": order, "verb": order.partition(" ")[0]}


def _may_name(words: Sequence[str], piece: str) -> bool:
    """Whether these words have "Archer 2" or a bare "Archer" for that piece, or "Warlord" for the Red Warlord."""
    *_, last = named = piece.casefold().split()
    is_bare = any(word == named[0] and not after.isdigit() for word, after in pairwise([*words, ""]))
    return last in words or (last.isdigit() and is_bare)


def overview(typed: OrderText) -> Json | None:
    is_asked = typed.game.status == "playing" and typed.game.prompt_for(typed.seat)
    return Draft(typed).overview() if is_asked else None


def compressed(answer: object) -> web.Response:
    """A large army's choices are some hundred kilobytes of nearly the same words."""
    response = web.json_response(answer)
    response.enable_compression()
    return response


def answer(page_request: PageRequest) -> web.Response:
    """For the script. It changes nothing, and is a POST only since a draft is long and private."""
    update, piece, order = page_request.update(), page_request.typed("piece"), page_request.typed("order")
    typed = OrderText(update.game, own_seat(update), page_request.form.get("orders", ""))
    if update.game.status != "playing" or not (piece or order):
        return compressed(overview(typed))
    index = whole_number(number, "The order") if (number := page_request.typed("replaces")) else None
    return compressed(Draft(typed).of_piece(piece, index) if piece else Draft(typed).tried(order, index))
