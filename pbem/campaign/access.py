"""A person's sign-in links, browsers and API tokens: making them, checking them, listing them and ending them."""

import hashlib
import hmac
import re
import secrets
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import Literal

from pbem.campaign import people
from pbem.campaign.agenda import DAY
from pbem.campaign.campaign import Campaign
from pbem.campaign.denials import Denied, Missing
from pbem.campaign.seating import canonical, is_address
from pbem.campaign.sitting import Sitting
from pbem.campaign.tokens import PLAYER_TOKEN, SIGNED_IN_DAYS, base32, is_idle, memo_token, player_token
from pbem.campaign.visit import Visit
from pbem.engine.report import Block, Diagram, Link, Paragraph, Section
from pbem.history.announcements import when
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


def sign_in(visit: Visit, email: str, *, with_token: bool = True, game: str | None = None) -> None:
    """It goes to the mailbox, which is what proves the person. So it goes even if other mail is stopped."""
    if not is_address(email := canonical(email)):
        raise Denied("address", f"{email[:80]!a} is not a mail address such as ada@example.org.")
    refusal = f"That address has been sent {people.REQUESTS_A_DAY} letters to sign in within a day. Use one of those."
    visit.ration(f"sign-ins of {email.lower()}", people.REQUESTS_A_DAY, refusal)
    if not visit.campaign.directory.person(email):
        # Anyone may ask for this with no token, so it must be no way to mail the whole world.
        visit.ration("first sign-ins", NEWCOMERS_A_DAY, "This server has written to enough new addresses for today.")
    person, house, now = visit.person(email), visit.campaign.house, visit.now.timestamp()
    blocks, token = list[Block](), f"signin-{base32(secrets.token_bytes(20), 32)}"
    link = house.link(token)
    if link or not with_token:
        visit.commit.tokens.append(TokenRow(digest_of(token), "link", person.email, "", now, 0, now + DAY, game))
        words = "It signs one browser in as you, once, within a day. If you did not ask for it, do nothing."
        code: list[Block] = [Paragraph('Enter this on the page, under "With a code":'), Diagram([token])]
        blocks += [*([Link("Your link to sign in to the pages", link)] if link else code), Paragraph(words)]
    if with_token:
        blocks += [
            Paragraph(f"For {SIGNED_IN_DAYS} days, this token lets whoever holds it play and create games as you:"),
            Diagram([_new_api_token(visit, person)]),
            Paragraph(f'Send it to {house.public_url or ""}/api/v1 in the header "Authorization: Bearer".'),
        ]
    visit.memo(email, f"Your sign-in {'token' if with_token else 'link'}", [Section("", blocks)], memo_token(person))


def _api_row(person: Person, issued: int) -> TokenRow:
    return TokenRow(digest_of(player_token(person, issued)), "api", person.email, "", issued, 0, issued + _SIGNED_IN)


def _new_api_token(visit: Visit, person: Person) -> str:
    """Tokens differ only in their time of issue, so no two get the same."""
    earlier = [*visit.campaign.directory.tokens_of(person.email), *visit.commit.tokens]
    taken, issued = {row.created for row in earlier if row.kind in ("api", "revoked")}, int(visit.now.timestamp())
    while issued in taken:
        issued += 1
    visit.commit.tokens.append(_api_row(person, issued))
    return player_token(person, issued)


def _row_of_api_token(campaign: Campaign, token: str) -> TokenRow | None:
    found = PLAYER_TOKEN.fullmatch(token)
    person = campaign.directory.person_with_id(found[1]) if found else None
    if not (found and person and hmac.compare_digest(token.encode(), player_token(person, int(found[2])).encode())):
        return None
    return campaign.directory.token(digest_of(token)) or _api_row(person, int(found[2]))


def check(campaign: Campaign, token: str, kind: Literal["link", "browser", "api"]) -> TokenRow | None:
    """Its use is noted once a day, which keeps a browser signed in."""
    row = _row_of_api_token(campaign, token) if kind == "api" else campaign.directory.token(digest_of(token))
    if not row or row.kind != kind or (now := campaign.clock()) >= row.expires:
        return None
    if kind != "link" and now > row.used + DAY:
        campaign.directory.note_use(replace(row, used=now, expires=now + _SIGNED_IN if kind != "api" else row.expires))
    return row


def browser_row(token: str, label: str, now: float, email: str | None, parent: str = "") -> TokenRow:
    """`parent` is the token that it was opened with, if that is no sign-in link."""
    row = TokenRow(digest_of(token), "browser", email and email.lower(), label, now, now, now + _SIGNED_IN)
    return replace(row, parent=parent and digest_of(parent))


def _own_rows(visit: Visit) -> list[TokenRow]:
    rows, now = visit.campaign.directory.tokens_of(visit.email), visit.now.timestamp()
    return [row for row in rows if row.kind != "revoked" and now < row.expires]


def _games_with_a_seat(visit: Visit) -> Iterator[str]:
    """Those whose API token still works, running games first."""
    campaign, email = visit.campaign, visit.email
    for row in sorted(campaign.directory.games_of(email), key=lambda row: row.status == "finished"):
        if not is_idle(row, visit.now.timestamp()):
            yield from {row.id for seat in campaign.store.seats(row.id) if (seat.email or "").lower() == email}


def listing(visit: Visit) -> list[Listed]:
    def day(moment: float) -> str:
        return when(datetime.fromtimestamp(moment, UTC), visit.zone).partition(",")[0]

    def described(row: TokenRow) -> str:
        if row.kind == "link":
            return f"A sign-in link, mailed {day(row.created)} and not used yet"
        used = f"last used {day(row.used)}" if row.used else "never used"
        if row.kind == "api":
            return f"An API token, mailed {day(row.created)} and {used}"
        return f"{row.label}, signed in {f'to game {row.game} ' * bool(row.game)}{day(row.created)} and {used}"

    games = zip(range(_SEATS_LISTED), _games_with_a_seat(visit), strict=False)
    return [
        *(Listed(row.digest[:8], described(row)) for row in _own_rows(visit)),
        *(Listed(id, f"The API token of your seat in game {id}") for _, id in games),
    ]


def _end(visit: Visit, row: TokenRow) -> None:
    """An API token is valid by its signature, so its row has to stay."""
    if row.kind in ("api", "revoked"):
        visit.commit.tokens.append(replace(row, kind="revoked"))
    else:
        visit.commit.tokens_ended.append(row.digest)


def revoke(visit: Visit, id: str) -> str:
    if row := next((row for row in _own_rows(visit) if row.digest[:8] == id), None):
        _end(visit, row)
        return "That browser is signed out." if row.kind == "browser" else "It no longer works."
    if id not in _games_with_a_seat(visit):
        raise Missing("no_such_token", f'You have no browser or token "{id[:40]}".', "my tokens")
    sitting = visit.at(id)
    for row_of_seat in sitting.seats:
        if (row_of_seat.email or "").lower() == visit.email:
            sitting.void_tokens(row_of_seat.seat, api=True)
    return f"The API token of your seat in game {id} no longer works. Your letters still do."


def revoke_quoted(visit: Visit, text: str) -> str:
    """The links and API tokens in a mail that others may have got. Returns a sentence to add, if there were any."""
    campaign = visit.campaign
    links = (campaign.directory.token(digest_of(link)) for link in SIGN_IN_LINK.findall(text)[:20])
    tokens = (_row_of_api_token(campaign, found[0]) for found in list(PLAYER_TOKEN.finditer(text))[:20])
    for row in (rows := list(filter(None, (*links, *tokens)))):
        _end(visit, row)
    return ' The sign-in link or API token of that letter is ended too, and "sign in" brings a new one.' * bool(rows)


def void_person_tokens(visit: Visit, email: str, *, api: bool = False) -> None:
    """Those of the letters that are no report."""
    person = replace(visit.person(email), mail_key=secrets.token_bytes(32))
    visit.commit.new_keys.append((person.email, "mail_key", person.mail_key))
    if api:
        person = replace(person, key=secrets.token_bytes(32))
        visit.commit.new_keys.append((person.email, "key", person.key))
    visit.commit.people.append(person)


def sign_out_everywhere(visit: Visit) -> str:
    email, directory = visit.email, visit.campaign.directory
    void_person_tokens(visit, email, api=True)
    visit.commit.tokens_ended += [row.digest for row in directory.tokens_of(email)]
    people.drop_requests(visit, email)
    for sitting, own in people.sittings_of(visit, email, finished=True):
        for seat in own:
            sitting.void_tokens(seat, letters=True, api=True)
            if sitting.game.status != "finished":
                sitting.send_report(
                    seat, "You signed out everywhere, so only this letter and later ones can be answered."
                )
    for id in visit.campaign.store.damaged():
        seats = (row for row in visit.campaign.store.seats(id) if (row.email or "").lower() == email)
        visit.commit.rekeyed += [replace(row, key=new_key(), mail_key=new_key()) for row in seats]
    return (
        "All your browsers are signed out, and your tokens, links and letters are void. Each running game writes anew."
    )


def replace_spectators_code(sitting: Sitting) -> None:
    """Those who watch by mail came in with the old one."""
    id, commit = sitting.row.id, sitting.visit.commit
    sitting.row = replace(sitting.row, key=secrets.token_bytes(32))
    commit.unwatched += [(id, watcher.email) for watcher in sitting.campaign.directory.watchers_of(id)]
    who = "The organiser" if sitting.seat is None else sitting.game.names[sitting.seat]
    sitting.post(f'{who} replaced the spectators\' code, so nobody watches now. "spectators" gives the new one.')
