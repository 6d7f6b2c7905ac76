"""Pictures in letters.

A letter is stored with its map in text and the picture's SVG beside it. Only as it leaves, away from the
work on moves and incoming mail, does a PNG take the place of both. If none can be made, the text map stays.
"""

import asyncio
import gzip
import hashlib
import logging
import re
import subprocess
import time
from asyncio.subprocess import PIPE, Process
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from email import policy
from email.message import EmailMessage, MIMEPart
from email.parser import BytesParser
from typing import Any

from pbem.engine.render.picture import Picture
from pbem.engine.render.report import Section, is_sketch
from pbem.history.reports.briefing import STORY
from pbem.service.pictures.png import PATIENCE, RASTERISER, checked_png

log = logging.getLogger(__name__)

# At the usual line length the email package would mangle long ids and URLs.
WIDE = policy.SMTP.clone(max_line_length=998)
# After a timeout, letters go without pictures for so many seconds, so that they do not each wait their turn.
REST = 300.0
_SVG = "application/x-pbem-svg+gzip"


class Illustrated(Section, frozen=True, kw_only=True):
    """In HTML, the picture stands in for the section's sketch, or follows its blocks if it has none."""

    picture: Picture
    # How many sections it goes ahead of in HTML, where it is wanted at hand before the story is read.
    ahead: int = 0

    @property
    def picture_id(self) -> str:
        return f"{hashlib.sha256(self.picture.svg.encode()).hexdigest()[:16]}@pbem.invalid"


def illustrated(sections: Sequence[Section], picture: Picture | None) -> list[Section]:
    """Give a report its picture: where it has a map in text, or else at its end."""
    shown = [index for index, section in enumerate(sections) if section.blocks]
    if not (picture and shown):
        return list(sections)
    at = next((index for index in shown if any(map(is_sketch, sections[index].blocks))), shown[-1])
    # Some mail programs quote a picture as its alt text.
    ahead = next((at - index for index in shown if index < at and sections[index].title == STORY), 0)
    drawn = Illustrated(sections[at].title, sections[at].blocks, sections[at].compact, picture=picture, ahead=ahead)
    return [*sections[:at], drawn, *sections[at + 1 :]]


def enclose(html: MIMEPart, sections: Sequence[Section]) -> None:
    for id, svg in {s.picture_id: s.picture.svg for s in sections if isinstance(s, Illustrated)}.items():
        html.add_related(gzip.compress(svg.encode(), 5, mtime=0), *_SVG.split("/"), cid=f"<{id}>")


class PictureRenderer:
    """Turns a stored letter into the one to send. With no `command`, letters go without pictures."""

    def __init__(self, command: Sequence[str] | None = RASTERISER, patience: float = PATIENCE) -> None:
        self.command, self.patience = command, patience
        self._resting_until = 0.0
        self._keeps_a_spare = False
        self.spare: Process | None = None

    @asynccontextmanager
    async def standing_by(self) -> AsyncIterator[None]:
        """After each picture, start the process for the next, since starting takes as long as a small picture."""
        self._keeps_a_spare = True
        try:
            yield
        finally:
            self._keeps_a_spare = False
            if self.spare:
                await _ended(self.spare)

    async def rendered(self, raw: bytes, *, hurried: bool = False) -> bytes:
        """A `hurried` letter goes without its pictures."""
        if _SVG.encode() not in raw:
            return raw
        try:
            message: EmailMessage = await asyncio.to_thread(BytesParser(EmailMessage, policy=WIDE).parsebytes, raw)
            for related in [part for part in message.walk() if part.get_content_type() == "multipart/related"]:
                _, *svgs = related.iter_parts()
                pngs = [None if hurried else await self._png(gzip.decompress(part.get_content())) for part in svgs]
                await asyncio.to_thread(_mount, related, pngs)
            return await asyncio.to_thread(message.as_bytes)
        except Exception:
            log.exception("A letter's pictures could not be put in, so it goes as it was written.")
            return raw

    async def _png(self, svg: bytes) -> bytes | None:
        if not self.command or time.monotonic() < self._resting_until:
            return None
        try:
            spare, self.spare = self.spare, None
            process = spare if spare and spare.returncode is None else await _started(self.command)
            png = await asyncio.wait_for(_output_of(process, svg), self.patience)
            self.spare = await _started(self.command) if self._keeps_a_spare else None
            return png
        except TimeoutError:
            log.warning("A picture took over %g s. Letters go without pictures for %g s.", self.patience, REST)
            self._resting_until = time.monotonic() + REST
        except OSError as error:
            log.warning("A letter goes without its picture: %s", error)
        return None


async def _started(command: Sequence[str]) -> Process:
    # Elsewhere than on Windows, the rasteriser lowers its own priority.
    flags = getattr(subprocess, "BELOW_NORMAL_PRIORITY_CLASS", 0)
    return await asyncio.create_subprocess_exec(*command, stdin=PIPE, stdout=PIPE, stderr=PIPE, creationflags=flags)


async def _ended(process: Process) -> None:
    if process.returncode is None:
        with suppress(ProcessLookupError):
            process.kill()
        await process.communicate()


async def _output_of(process: Process, svg: bytes) -> bytes:
    try:
        png, errors = await process.communicate(svg)
    finally:
        await _ended(process)
    return checked_png(process.returncode, png, errors)


def _mount(related: Any, pngs: Sequence[bytes | None]) -> None:
    """letter.html puts each img in a comment, and marks where the sketch that it replaces ends."""
    page, *svgs = related.get_payload()
    # Bodies are encoded in lines of the usual length.
    for part in related.walk():
        part.policy = policy.SMTP
    html, mounted = page.get_content().replace("\r\n", "\n"), []
    for number, (part, png) in enumerate(zip(svgs, pngs, strict=True), 1):
        id = str(part["Content-ID"])
        place = rf'<!--picture (<img src="cid:{re.escape(id.strip("<>"))}"[^>]*>)-->(.*?)<!--end of sketch-->'
        html = re.sub(place, r"\1" if png else r"\2", html, flags=re.S)
        if png:
            part.set_content(png, "image", "png", disposition="inline", filename=f"map-{number}.png", cid=id)
            mounted.append(part)
    if mounted:
        page.set_content(html, subtype="html", cte="quoted-printable")
        related.set_payload([page, *mounted])
    else:
        related.clear_content()
        related.set_content(html, subtype="html", cte="quoted-printable")
