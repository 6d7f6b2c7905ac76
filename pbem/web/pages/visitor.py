"""Who a browser is, by its cookies. Each names a row, so that the server can sign it out."""

import hmac
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import UTC, tzinfo
from functools import cached_property
from urllib.parse import unquote

from pbem.history.deadlines import zone_named
from pbem.service.club import archive
from pbem.service.people import access, tokens
from pbem.service.transactions.actor import Actor
from pbem.service.transactions.unit_of_work import zone_of
from pbem.web.pages.site import Site

# Who is signed in; a link that is yet to be acted on; the games opened by a code; a random name for the browser.
PERSON, OFFER, LINKS, BROWSER = "pbem_person", "pbem_offer", "pbem_links", "pbem_browser"
# A script puts the time zone of the device here.
ZONE = "pbem_zone"
MOST_LINKS = 40


def same(one: str, other: str) -> bool:
    return hmac.compare_digest(one.encode(errors="replace"), other.encode(errors="replace"))


def person_for(site: Site, cookie: str) -> Actor | None:
    row = access.check(site.service, cookie, "browser") if cookie else None
    if not row or row.game or (row.parent and row.parent != access.digest_of(site.operator_token())):
        return None
    email = site.operator_address.lower() if row.parent else row.email
    return Actor("http", operator=bool(row.parent), email=email, proof="letter")


def guest_for(site: Site, link: str) -> Actor | None:
    """A browser that was opened with a seat's API token, or that has a spectator's code."""
    store, now = site.service.store, site.service.clock()
    if watched := tokens.check_watch_token(store, link, now):
        return Actor("http", watches=watched.id)
    row = access.check(site.service, link, "browser")
    seat = store.games.seat(row.game, row.seat) if row and row.game and row.seat is not None else None
    token = tokens.seat_token(seat) if seat else ""
    if not (row and seat and row.parent == access.digest_of(token) and tokens.check_seat_token(store, token, now)):
        return None
    return Actor("http", email=seat.email and seat.email.lower(), seat=(seat.game, seat.seat))


def game_of(token: str) -> str:
    return token.partition("-")[0]


@dataclass(frozen=True)
class Visitor:
    site: Site
    cookies: Mapping[str, str]
    _actors: dict[str, Actor | None] = field(default_factory=dict)

    @cached_property
    def person(self) -> Actor | None:
        return person_for(self.site, self.cookies.get(PERSON, ""))

    @property
    def device_zone(self) -> str:
        name = unquote(self.cookies.get(ZONE, ""))[:64]
        return name if name and zone_named(name) else ""

    @cached_property
    def zone(self) -> tzinfo:
        chosen = zone_of(self.site.service, self.person.email) if self.person else None
        return chosen or zone_named(self.device_zone or "UTC") or UTC

    @property
    def is_operator(self) -> bool:
        return bool(self.person and self.person.operator)

    @property
    def is_signed_out(self) -> bool:
        """One that was made without its cookies, for a page that must not read them, is not known to be."""
        return bool(self.cookies) and not self.person and not any(guest_for(self.site, link) for link in self.links)

    @property
    def links(self) -> list[str]:
        """The latest first. Any of them may be void by now."""
        return [token for token in self.cookies.get(LINKS, "").split(".") if token][:MOST_LINKS]

    def links_beside(self, token: str) -> list[str]:
        """A browser holds one seat of a game at a time, and a spectator's code does not unseat it."""

        def slot(link: str) -> tuple[str, bool]:
            return game_of(link), bool(tokens.WATCH_TOKEN.fullmatch(link))

        return [link for link in self.links if slot(link) != slot(token)][: MOST_LINKS - 1]

    def has_game(self, game: str) -> bool:
        email = self.person.email if self.person else None
        return bool(email) and self.site.service.directory.has_game(email or "", game)

    def actor_in(self, game: str) -> Actor | None:
        if game not in self._actors:
            self._actors[game] = self._actor_in(game)
        return self._actors[game]

    def _actor_in(self, game: str) -> Actor | None:
        """The operator may be a player too, and so gets no more here than a seat or the public view."""
        guests = [guest for link in self.links if game_of(link) == game and (guest := guest_for(self.site, link))]
        email = self.person.email if self.person else None
        if seated := next((guest for guest in guests if guest.seat), None):
            return seated._replace(proof="letter") if email and email == seated.email else seated
        if self.has_game(game):
            return Actor("http", email=email, proof="letter")
        may_watch = guests or self.is_operator or archive.is_public(self.site.service, game)
        return Actor("http", watches=game) if may_watch else None

    def seal(self, game: str = "") -> str:
        """What a form must bring back. It holds for one browser, and for whoever that browser then acts as."""
        actor = self.actor_in(game) if game else self.person
        email, seat = (actor.email, actor.seat) if actor else (None, None)
        if game and email and not seat:
            rows = self.site.service.store.games.seats(game)
            seat = next(((game, row.seat) for row in rows if (row.email or "").lower() == email), None)
        return self.site.signed("form", self.cookies.get(BROWSER), email, seat)
