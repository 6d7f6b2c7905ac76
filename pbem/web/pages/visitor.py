"""Who a browser is, by its cookies. They hold signed tokens, so the server keeps no sessions."""

import hmac
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from pbem.campaign import tokens
from pbem.campaign.visit import Actor
from pbem.web.pages.site import Site

# Who is signed in; a sign-in link that is yet to be confirmed; the game links opened; a random name for the browser.
PERSON, OFFER, LINKS, BROWSER = "pbem_person", "pbem_offer", "pbem_links", "pbem_browser"
MOST_LINKS = 40


def same(one: str, other: str) -> bool:
    return hmac.compare_digest(one.encode(errors="replace"), other.encode(errors="replace"))


def person_for(site: Site, token: str) -> Actor | None:
    if same(token, site.operator_pass):
        return Actor("http", operator=True, email=site.operator_address.lower(), proof="letter")
    person = tokens.check_player_token(site.campaign.store, token, site.campaign.clock())
    return Actor("http", email=person.email, proof="letter") if person else None


def guest_for(site: Site, token: str) -> Actor | None:
    """The holder of one seat's link, or of a spectator's code."""
    store = site.campaign.store
    if bearer := tokens.check_page_token(store, token) or tokens.check_seat_token(store, token):
        email = store.seats(bearer.game)[bearer.seat].email
        return Actor("http", email=email and email.lower(), seat=(bearer.game, bearer.seat))
    row = tokens.check_watch_token(store, token)
    return Actor("http", watches=row.id) if row else None


def game_of(token: str) -> str:
    return token.partition("-")[0]


@dataclass(frozen=True)
class Visitor:
    site: Site
    cookies: Mapping[str, str]

    @cached_property
    def person(self) -> Actor | None:
        return person_for(self.site, self.cookies.get(PERSON, ""))

    @property
    def is_operator(self) -> bool:
        return bool(self.person and self.person.operator)

    @property
    def links(self) -> list[str]:
        """The latest first. Any of them may be void by now."""
        return [token for token in self.cookies.get(LINKS, "").split(".") if token][:MOST_LINKS]

    def links_with(self, token: str) -> str:
        """A browser holds one seat of a game at a time, and a spectator's code does not unseat it."""

        def slot(link: str) -> tuple[str, bool]:
            return game_of(link), bool(tokens.WATCH_TOKEN.fullmatch(link))

        return ".".join([token, *(link for link in self.links if slot(link) != slot(token))][:MOST_LINKS])

    def actor_in(self, game: str) -> Actor | None:
        """The operator may be a player too, and so gets no more here than a seat or the public view."""
        guests = [guest for link in self.links if game_of(link) == game and (guest := guest_for(self.site, link))]
        email = self.person.email if self.person else None
        if seated := next((guest for guest in guests if guest.seat), None):
            return replace(seated, proof="letter") if email and email == seated.email else seated
        if email and any(row.id == game for row in self.site.campaign.directory.games_of(email)):
            return Actor("http", email=email, proof="letter")
        return Actor("http", watches=game) if guests or self.is_operator else None

    def seal(self, game: str = "") -> str:
        """What a form must bring back. It holds for one browser, and for whoever that browser then acts as."""
        actor = self.actor_in(game) if game else self.person
        email, seat = (actor.email, actor.seat) if actor else (None, None)
        if game and email and not seat:
            rows = self.site.campaign.store.seats(game)
            seat = next(((game, row.seat) for row in rows if (row.email or "").lower() == email), None)
        return self.site.signed("form", self.cookies.get(BROWSER), email, seat)
