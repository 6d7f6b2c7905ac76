"""One request for a page: who sent it, what its form holds, and the ways to answer it."""

import re
import secrets
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property

import msgspec
from aiohttp import web

from pbem.history.referee import made_up
from pbem.service.core import Service
from pbem.service.errors import Denied, Forbidden
from pbem.service.people import preferences
from pbem.service.play.receipts import Receipt
from pbem.service.transactions import batching
from pbem.service.transactions.actor import Actor
from pbem.service.transactions.idempotency import Idempotency, digest
from pbem.service.transactions.unit_of_work import GameUpdate, UnitOfWork
from pbem.web.pages.site import Site, templates
from pbem.web.pages.visitor import BROWSER, OFFER, Visitor
from pbem.web.problems import denial_status

# The most that browsers allow. The server decides for how long one counts.
_LONGEST_COOKIE = 400 * 24 * 3600


class SignInFirst(Forbidden):
    pass


@dataclass(frozen=True)
class PageRequest:
    """Its methods may block, so pages are made off the event loop."""

    site: Site
    request: web.Request
    visitor: Visitor
    form: Mapping[str, str] = field(default_factory=dict)
    upload: bytes | None = None

    @property
    def service(self) -> Service:
        return self.site.service

    def typed(self, name: str) -> str:
        return self.form.get(name, "").strip()

    def required(self, name: str) -> str:
        if not self.typed(name):
            raise Denied("empty", "A field of that form is empty, so nothing was done.")
        return self.typed(name)

    def asked(self, name: str) -> str:
        return self.request.query.get(name, "").encode(errors="replace").decode().strip()

    @property
    def game_id(self) -> str:
        return self.request.match_info.get("id", "")

    @property
    def way_back(self) -> str:
        """Where signing in should lead from here."""
        request = self.request
        if request.path == "/sign-in":
            return local_path(self.typed("next") or self.asked("next"))
        if request.method != "POST":
            return local_path(request.rel_url.without_query_params("done").raw_path_qs)
        resource = request.match_info.route.resource
        pages = {
            route.resource.canonical
            for route in request.app.router.routes()
            if route.method == "GET" and route.resource
        }
        is_page = resource and resource.canonical in pages
        return local_path(request.rel_url.raw_path if is_page else f"/games/{self.game_id}" * bool(self.game_id))

    @cached_property
    def actor(self) -> Actor:
        """In the game that the path names. A stranger is not told whether there is one."""
        if not (actor := self.visitor.actor_in(self.game_id)):
            raise SignInFirst(
                "no_link",
                "This game is not open to this browser. Sign in with the address that you play under.",
            )
        return self._for_the_dice(actor)

    @property
    def person(self) -> Actor:
        if not self.visitor.person:
            raise SignInFirst("not_signed_in", "Please sign in first.")
        return self._for_the_dice(self.visitor.person)

    def _for_the_dice(self, actor: Actor) -> Actor:
        """A browser with no scripts sends neither."""
        digest = self.typed("digest") if re.fullmatch("[0-9a-f]{64}", self.typed("digest")) else ""
        return actor._replace(entropy=self.typed("entropy") or made_up(), digest=digest, zone=self.visitor.zone)

    def update(self) -> GameUpdate:
        """For looking only: its unit of work is never stored."""
        return UnitOfWork(self.service, self.actor).open(self.game_id)

    @cached_property
    def ticket(self) -> str:
        """Names this submission. Each page gives its forms a fresh nonce, so only a double submit repeats it.

        A draft that the browser keeps brings a ticket of its own, so that it acts once from whichever tab.
        """
        if re.fullmatch("[0-9a-f]{24}", self.typed("ticket")):
            return self.typed("ticket")
        return digest(self.request.path, sorted(self.form.items()), self.upload)[:24]

    def idempotency(self, ticket: str) -> Idempotency:
        return Idempotency(digest("page", self.visitor.seal(self.game_id), ticket))

    def write(self, actor: Actor, work: Callable[[UnitOfWork], Receipt]) -> Receipt:
        """Once for each ticket."""
        idempotency = self.idempotency(self.ticket)

        def just_once(uow: UnitOfWork) -> Receipt:
            if earlier := idempotency.earlier_answer(self.service.store):
                return msgspec.json.decode(earlier, type=Receipt)
            receipt = work(uow)
            uow.changes.handled = None if receipt.failed else idempotency.answered(msgspec.json.encode(receipt))
            return receipt

        return batching.write(self.service, actor, just_once, self.game_id or None)

    def earlier_receipt(self) -> Receipt | None:
        """Of the submission that led here."""
        earlier = (
            self.idempotency(self.asked("done")).earlier_answer(self.service.store) if self.asked("done") else None
        )
        return msgspec.json.decode(earlier, type=Receipt) if earlier else None

    def render(self, template: str, status: int = 200, /, **values: object) -> web.Response:
        reader = self.visitor.person or (
            self.visitor.actor_in(self.game_id) if self.visitor.links and self.game_id else None
        )
        common = {
            "root": self.site.root,
            "visitor": self.visitor,
            "has_letters": self.visitor.is_operator and bool(self.site.maildir),
            "is_local": bool(self.site.maildir),
            "game_id": self.game_id,
            "seal": self.visitor.seal(self.game_id),
            "general_seal": self.visitor.seal(),
            "nonce": secrets.token_hex(12),
            "form": self.form,
            "answers_a_form": bool(self.form or self.asked("done")),
            "is_signed_out": self.visitor.is_signed_out and BROWSER in self.request.cookies,
            "error": "",
            "way_back": self.way_back,
            "mail_warning": preferences.mail_warning(self.service, reader.email if reader else None),
        }
        text = templates.get_template(f"{template}.html").render(common | values).encode(errors="replace")
        return web.Response(body=text, status=status, content_type="text/html", charset="utf-8")

    def refuse(self, template: str, error: Denied, /, **values: object) -> web.Response:
        return self.render(template, denial_status(error), error=error.reason, **values)

    def go(self, path: str, cookies: Mapping[str, str] | None = None) -> web.Response:
        response = web.Response(status=303, headers={"Location": self.site.root + path})
        for name, value in (cookies or {}).items():
            set_cookie(self.site, response, name, value)
        return response


def set_cookie(site: Site, response: web.StreamResponse, name: str, value: str) -> None:
    """An empty value removes it. Lax, since a link in a letter arrives from another site."""
    age = 0 if not value else 3600 if name == OFFER else _LONGEST_COOKIE
    response.set_cookie(
        name, value, max_age=age, path=site.root or "/", httponly=True, samesite="Lax", secure=site.is_secure
    )


@contextmanager
def advising(opening: str | None) -> Iterator[None]:
    """For a field that takes what follows `opening` in a line, so that a suggestion can be typed into it."""
    try:
        yield
    except Denied as error:
        if not (opening and (line := str(error.suggestion)).startswith(opening)):
            raise
        raise type(error)(error.code, f'{error.reason} Try "{line.removeprefix(opening)}".') from None


def local_path(text: str) -> str:
    """Empty unless it leads to a page of this site that is worth coming back to."""
    return text if re.fullmatch(r"/(?!/|open/|sign-)[\w/.,?=&%+~-]{1,300}", text, re.ASCII) else ""


def whole_number(text: str, what: str) -> int:
    if not re.fullmatch(r"[0-9]{1,9}", text):
        raise Denied("number", f'{what} must be a whole number, unlike "{text[:40]}".')
    return int(text)
