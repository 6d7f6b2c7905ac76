"""One page, needing no server, that steps through a whole game from each point of view.

All that it shows is rendered here, by the templates of the server's own pages. Its script only chooses what to show.
"""

import base64
import gzip
import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from importlib.resources import files
from typing import Any

import jinja2
import msgspec

from pbem.engine.pending import Pending
from pbem.engine.records import Seat
from pbem.history.chain import Link
from pbem.history.events import Event, outcome_of
from pbem.history.game import Game, beginning
from pbem.history.reports import briefing, story
from pbem.history.reports.seen import Reader
from pbem.service.audit import past
from pbem.web.pages.play.game import apart_from_sketches
from pbem.web.pages.site import static_files, templates
from pbem.web.replay.packing import Packer

_templates = templates.overlay(
    loader=jinja2.ChoiceLoader([jinja2.PackageLoader(__name__, "."), *filter(None, [templates.loader])])
)


class _Frame(msgspec.Struct):
    """One position from one point of view. `entry`, `picture` and `report` are the numbers of packed markup."""

    entry: int
    picture: int
    report: int
    summary: str
    undone: bool


@dataclass
class _Board:
    """One seat's picture and report, which are made again only when what they show has changed."""

    seat: Seat | None
    packer: Packer
    macros: Any
    picture: int = 0
    report: int = 0
    _view: bytes = b""
    _pending: Pending | None = None

    def show(self, game: Game, event: Event) -> None:
        desk = game.desk(self.seat)
        outcome = outcome_of(event)
        facts = [told.fact for told in outcome.facts if told.reaches(self.seat)] if outcome else []
        # Encoded, since a view may share what the next event changes in place.
        view = msgspec.msgpack.encode(desk.view)
        # An event that shows this seat nothing leaves the last arrows in place.
        if facts or view != self._view:
            picture = game.play.ruleset.picture(desk, facts)
            self.picture = self.packer.add(picture.svg if picture else "")
        if (view, desk.pending) != (self._view, self._pending):
            sections, diagrams = apart_from_sketches(past.described(game, Reader(self.seat)), bool(self.picture))
            self.report = self.packer.add(self.macros.report(sections, diagrams))
        self._view, self._pending = view, desk.pending


def page(game: Game, links: Sequence[Link], progress: Callable[[], None] = lambda: None) -> bytes:
    """`links` are all of the game's."""
    packer = Packer()
    macros: Any = _templates.get_template("replay_parts.html").module
    boards = {seat: _Board(seat, packer, macros) for seat in (None, *game.play.setup.seats)}
    frames = {reader: list[_Frame]() for reader in (*map(Reader, boards), Reader(whole=True))}
    for happening, (event, then) in zip(story.happenings(links), beginning(links[0]).walk(links), strict=True):
        for board in boards.values() if then.has_begun else ():
            board.show(then, event)
        for reader, own in frames.items():
            entry, board = story.told_of(game, happening, reader, with_dice=True), boards[reader.seat]
            [section] = story.sections([msgspec.structs.replace(entry, dice=())], reader, with_records=False)
            told = packer.add(macros.entry(section, entry, [line.text for line in entry.dice]))
            own.append(_Frame(told, board.picture, board.report, story.summary(game, entry, reader), entry.undone))
        progress()
    return _framed(game, {**packer.packed(), "views": list(frames.values())})


def _framed(game: Game, data: object) -> bytes:
    script = files(__name__).joinpath("replay.js").read_text("utf-8")
    style = static_files()["pbem.css"].decode() + files(__name__).joinpath("replay.css").read_text("utf-8")
    text = _templates.get_template("replay.html").render(
        game=game,
        headline=briefing.headline(game, None),
        script=script,
        style=style,
        policy=f"default-src 'none'; script-src {_source(script)}; style-src {_source(style)}; img-src data:",
        data=base64.b64encode(gzip.compress(msgspec.json.encode(data), 6, mtime=0)).decode(),
    )
    return text.encode()


def _source(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"
