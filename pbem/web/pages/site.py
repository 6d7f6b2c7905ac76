"""What all pages share: the server's settings, its templates and its static files."""

import hashlib
import hmac
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from urllib.parse import urlsplit

import jinja2

from pbem.engine.render.report import counted, listed
from pbem.history.reports.announcements import when
from pbem.service.core import Service
from pbem.service.people.tokens import base32


@dataclass(frozen=True)
class Site:
    service: Service
    # It can be replaced while the server runs.
    operator_token: Callable[[], str]
    # The operator's own games are those of this address.
    operator_address: str = "postmaster@localhost"
    # Where letters go while no relay is set.
    maildir: Path | None = None

    @property
    def root(self) -> str:
        """The path under which a proxy shows the pages."""
        return urlsplit(self.service.config.public_url or "").path

    @property
    def is_secure(self) -> bool:
        return (self.service.config.public_url or "").startswith("https:")

    def signed(self, *parts: object) -> str:
        return base32(hmac.digest(self.operator_token().encode(), ascii(parts).encode(), "sha256"), 32)

    @property
    def operator_pass(self) -> str:
        """Stands for the operator in a browser, whose history should not hold the token of the API."""
        return f"operator-{self.signed('operator')}"


@cache
def static_files() -> dict[str, bytes]:
    return {file.name: file.read_bytes() for file in Path(__file__).with_name("static").iterdir()}


@cache
def _edition() -> str:
    return hashlib.sha256(b"".join(data for _, data in sorted(static_files().items()))).hexdigest()[:8]


templates = jinja2.Environment(
    loader=jinja2.PackageLoader("pbem.web.pages"),
    autoescape=True,
    trim_blocks=True,
    lstrip_blocks=True,
    undefined=jinja2.StrictUndefined,
)
templates.filters.update(kind=lambda block: type(block).__name__, listed=listed, counted=counted, when=when)
# Narration ends a heading with a colon.
templates.tests["heading"] = lambda line: line.endswith(":")
templates.tests["skipped"] = lambda line: line.startswith("Skipped") or "It was cut short to" in line
templates.globals["edition"] = _edition
