"""A person's sign-in links, browsers and API tokens: making them, checking them, listing them and ending them."""

import hashlib
import hmac
import re
import secrets
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import Literal

from pbem.engine.render.report import Block, Diagram, Link, Paragraph, Section
from pbem.history.reports.announcements import when
from pbem.service.core import Service
from pbem.service.errors import Denied, Missing
from pbem.service.lobby.seat_specs import canonical, is_address
from pbem.service.paging import PAGE
from pbem.service.people import accounts
from pbem.service.people.seat_holders import void_tokens
from pbem.service.people.tokens import PLAYER_TOKEN, SIGNED_IN_DAYS, base32, is_idle, memo_token, player_token
from pbem.service.play.notices import post_message, send_report
from pbem.service.scheduling.due_tasks import DAY
from pbem.service.transactions.unit_of_work import GameUpdate, UnitOfWork
from pbem.storage.rows import Person, TokenRow, new_key

SIGN_IN_LINK = re.compile(r"signin-[a-z2-7]{32}")
NEWCOMERS_A_DAY = 500
_SIGNED_IN = SIGNED_IN_DAYS * DAY
_SEATS_LISTED = 50


@dataclass(frozen=True)
class Listed:
    """`id` is what revokes it."""

    id: str
    what: str


def digest_of(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


def sign_in(uow: UnitOfWork, email: str, *, with_token: bool = True, game: str | None = None, page: str = "") -> None:
    """It goes to the mailbox, which is what proves the person. So it goes even if other mail is stopped."""
    if not is_address(email := canonical(email)):
        raise Denied("address", f"{email[:80]!a} is not a mail address such as ada@example.org.")
    refusal = f"That address has been sent {accounts.REQUESTS_A_DAY} letters to sign in within a day. Use one of those."
    uow.ration(f"sign-ins of {email.lower()}", accounts.REQUESTS_A_DAY, refusal)
    if not uow.service.directory.person(email):
        # Anyone may ask for this with no token, so it must be no way to mail the whole world.
        uow.ration("first sign-ins", NEWCOMERS_A_DAY, "This server has written to enough new addresses for today.")
    person, config, now = uow.person(email), uow.service.config, uow.now.timestamp()
    blocks, token = list[Block](), f"signin-{base32(secrets.token_bytes(20), 32)}"
    link = config.link(token)
    if link or not with_token:
        uow.changes.tokens.append(TokenRow(digest_of(token), "link", person.email, page, now, 0, now + DAY, game))
        words = "It signs one browser in as you, once, within a day. If you did not ask for it, do nothing."
        code: list[Block] = [Paragraph('Enter this on the page, under "With a code":'), Diagram([token])]
        blocks += [*([Link("Your link to sign in to the pages", link)] if link else code), Paragraph(words)]
    if with_token:
        blocks += [
            Paragraph(f"For {SIGNED_IN_DAYS} days, this token lets whoever holds it play and create games as you:"),
            Diagram([_new_api_token(uow, person)]),
            Paragraph(f'Send it to {config.public_url or ""}/api/v1 in the header "Authorization: Bearer".'),
        ]
    uow.memo(email, f"Your sign-in {'token' if with_token else 'link'}", [Section("", blocks)], memo_token(person))


def _api_row(person: Person, issued: int) -> TokenRow:
    return TokenRow(digest_of(player_token(person, issued)), "api", person.email, "", issued, 0, issued + _SIGNED_IN)


def _new_api_token(uow: UnitOfWork, person: Person) -> str:
    """Tokens differ only in their time of issue, so no two get the same."""
    earlier = [*uow.service.directory.tokens_of(person.email), *uow.changes.tokens]
    taken, issued = {row.created for row in earlier if row.kind in ("api", "revoked")}, int(uow.now.timestamp())
    while issued in taken:
        issued += 1
    uow.changes.tokens.append(_api_row(person, issued))
    return player_token(person, issued)


def _row_of_api_token(service: Service, token: str) -> TokenRow | None:
    found = PLAYER_TOKEN.fullmatch(token)
    person = service.directory.person_with_id(found[1]) if found else None
    if not (found and person and hmac.compare_digest(token.encode(), player_token(person, int(found[2])).encode())):
        return None
    return service.directory.token(digest_of(token)) or _api_row(person, int(found[2]))


def check(service: Service, token: str, kind: Literal["link", "browser", "api"]) -> TokenRow | None:
    """Its use is noted once a day, which keeps a browser signed in."""
    row = _row_of_api_token(service, token) if kind == "api" else service.directory.token(digest_of(token))
    if not row or row.kind != kind or (now := service.clock()) >= row.expires:
        return None
    if kind != "link" and now > row.used + DAY:
        service.directory.note_use(replace(row, used=now, expires=now + _SIGNED_IN if kind != "api" else row.expires))
    return row


def browser_row(token: str, label: str, now: float, email: str | None, parent: str = "") -> TokenRow:
    """`parent` is the token that it was opened with, if that is no sign-in link."""
    row = TokenRow(digest_of(token), "browser", email and email.lower(), label, now, now, now + _SIGNED_IN)
    return replace(row, parent=parent and digest_of(parent))


def _own_rows(uow: UnitOfWork) -> list[TokenRow]:
    rows, now = uow.service.directory.tokens_of(uow.email), uow.now.timestamp()
    return [row for row in rows if row.kind != "revoked" and now < row.expires]


def _games_with_a_seat(uow: UnitOfWork) -> Iterator[str]:
    """Those whose API token still works, running games first."""
    directory, now = uow.service.directory, uow.now.timestamp()
    for is_over in (False, True):
        after = None
        while rows := directory.games_of(uow.email, after, PAGE, is_over=is_over):
            seats, after = directory.seats_in(uow.email, [row.id for row in rows]), rows[-1].id
            yield from (row.id for row in rows if row.id in seats and not is_idle(row, now))


def listing(uow: UnitOfWork) -> list[Listed]:
    def day(moment: float) -> str:
        return when(datetime.fromtimestamp(moment, UTC), uow.zone).partition(",")[0]

    def described(row: TokenRow) -> str:
        if row.kind == "link":
            return f"A sign-in link, mailed {day(row.created)} and not used yet"
        used = f"last used {day(row.used)}" if row.used else "never used"
        if row.kind == "api":
            return f"An API token, mailed {day(row.created)} and {used}"
        return f"{row.label}, signed in {f'to game {row.game} ' * bool(row.game)}{day(row.created)} and {used}"

    games = zip(range(_SEATS_LISTED), _games_with_a_seat(uow), strict=False)
    return [
        *(Listed(row.digest[:8], described(row)) for row in _own_rows(uow)),
        *(Listed(id, f"The API token of your seat in game {id}") for _, id in games),
    ]


def _end(uow: UnitOfWork, row: TokenRow) -> None:
    """An API token is valid by its signature, so its row has to stay."""
    if row.kind in ("api", "revoked"):
        uow.changes.tokens.append(replace(row, kind="revoked"))
    else:
        uow.changes.tokens_ended.append(row.digest)


def revoke(uow: UnitOfWork, id: str) -> str:
    if row := next((row for row in _own_rows(uow) if row.digest[:8] == id), None):
        _end(uow, row)
        return "That browser is signed out." if row.kind == "browser" else "It no longer works."
    if id not in _games_with_a_seat(uow):
        raise Missing("no_such_token", f'You have no browser or token "{id[:40]}".', "my tokens")
    update = uow.open(id)
    for row_of_seat in update.seats:
        if (row_of_seat.email or "").lower() == uow.email:
            void_tokens(update, row_of_seat.seat, api=True)
    return f"The API token of your seat in game {id} no longer works. Your letters still do."


def revoke_quoted(uow: UnitOfWork, text: str) -> str:
    """The links and API tokens in a mail that others may have got. Returns a sentence to add, if there were any."""
    service = uow.service
    links = (service.directory.token(digest_of(link)) for link in SIGN_IN_LINK.findall(text)[:20])
    tokens = (_row_of_api_token(service, found[0]) for found in list(PLAYER_TOKEN.finditer(text))[:20])
    for row in (rows := list(filter(None, (*links, *tokens)))):
        _end(uow, row)
    return ' The sign-in link or API token of that letter is ended too, and "sign in" brings a new one.' * bool(rows)


def void_person_tokens(uow: UnitOfWork, email: str, *, api: bool = False) -> None:
    """Those of the letters that are no report."""
    person = replace(uow.person(email), mail_key=secrets.token_bytes(32))
    uow.changes.new_keys.append((person.email, "mail_key", person.mail_key))
    if api:
        person = replace(person, key=secrets.token_bytes(32))
        uow.changes.new_keys.append((person.email, "key", person.key))
    uow.changes.people.append(person)


def sign_out_everywhere(uow: UnitOfWork) -> str:
    email, directory = uow.email, uow.service.directory
    void_person_tokens(uow, email, api=True)
    uow.changes.tokens_ended += [row.digest for row in directory.tokens_of(email)]
    uow.changes.webhooks_removed += [hook.name for hook in uow.service.store.webhooks.of(email)]
    accounts.drop_requests(uow, email)
    for update, own in accounts.sittings_of(uow, email, finished=True):
        for seat in own:
            void_tokens(update, seat, letters=True, api=True)
            if update.game.status != "finished":
                send_report(
                    update, seat, "You signed out everywhere, so only this letter and later ones can be answered."
                )
    for id in uow.service.store.games.damaged():
        seats = (row for row in uow.service.store.games.seats(id) if (row.email or "").lower() == email)
        uow.changes.rekeyed += [row._replace(key=new_key(), mail_key=new_key()) for row in seats]
    return (
        "All your browsers are signed out, and your tokens, links, webhooks and letters are void. "
        "Each running game writes anew."
    )


def replace_spectators_code(update: GameUpdate) -> None:
    """Those who watch by mail came in with the old one."""
    id, commit = update.row.id, update.uow.changes
    update.row = update.row._replace(key=secrets.token_bytes(32))
    commit.unwatched += [(id, watcher.email) for watcher in update.service.directory.watchers_of(id)]
    who = "The organiser" if update.seat is None else update.game.names[update.seat]
    post_message(
        update, f'{who} replaced the spectators\' code, so nobody watches now. "spectators" gives the new one.'
    )
