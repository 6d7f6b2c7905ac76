"""The local Maildir, for an operator who is trying the service out. Answers go through the real inbox."""

import base64
import email
import email.policy
import mailbox
from contextlib import suppress
from email.message import EmailMessage
from email.parser import BytesHeaderParser
from email.utils import format_datetime, parseaddr

from aiohttp import web

from pbem.service.audit import secrecy
from pbem.service.errors import Denied, Forbidden, Missing
from pbem.service.people.tokens import reply_claims
from pbem.service.transactions.actor import OPERATOR
from pbem.service.transactions.committing import transact
from pbem.storage import Conflict
from pbem.web.pages.page_request import PageRequest, whole_number

PAGE = 50
# A letter styles itself inline. It may run nothing and fetch nothing, and its links open only when clicked.
SANDBOX = "allow-top-navigation-by-user-activation"
_POLICY = f"sandbox {SANDBOX}; default-src 'none'; style-src 'unsafe-inline'; img-src data:; frame-ancestors 'self'"


def _maildir(page_request: PageRequest) -> mailbox.Maildir | None:
    """None until the first letter is written."""
    if not page_request.site.maildir:
        raise Missing("relayed", "This server sends its letters through a relay, so there are none to read here.")
    if not page_request.person.operator:
        raise Forbidden("not_operator", "Only the operator can read the local letters.")
    return (
        mailbox.Maildir(page_request.site.maildir, create=False)
        if (page_request.site.maildir / "cur").is_dir()
        else None
    )


def _letter(page_request: PageRequest) -> EmailMessage:
    if (box := _maildir(page_request)) is not None:
        with suppress(KeyError):
            raw = box.get_bytes(page_request.request.match_info["key"])
            _tell_players(page_request, letter := email.message_from_bytes(raw, policy=email.policy.default))
            return letter
    raise Missing("no_such_letter", "There is no such letter.")


def _tell_players(page_request: PageRequest, letter: EmailMessage) -> None:
    """A report holds its seat's secrets, even once its token is void."""
    service = page_request.service
    claims = reply_claims(str(letter["Message-ID"]))
    bearer = next((claim for _, claim in claims if service.store.games.seat(claim.game, claim.seat)), None)
    if bearer and str(letter["To"]).lower() != page_request.person.email:
        game, seat = bearer.game, bearer.seat
        transact(service, OPERATOR, lambda uow: secrecy.operator_read(uow.open(game), seat), game)


def _written(key: str) -> tuple[int, ...]:
    """A Maildir names a file by its second, and then M and its microsecond."""
    second, _, rest = key.partition(".M")
    return tuple(int(part) if part.isdecimal() else 0 for part in (second, rest.partition("P")[0]))


def listing(page_request: PageRequest) -> web.Response:
    box, skipped, letters = _maildir(page_request), whole_number(page_request.asked("older") or "0", "The place"), []
    keys = [] if box is None else sorted(box.keys(), key=_written, reverse=True)
    for key in keys[skipped : skipped + PAGE]:
        assert box is not None
        with suppress(KeyError):
            letters.append((key, BytesHeaderParser(policy=email.policy.default).parsebytes(box.get_bytes(key))))
    older = skipped + PAGE if len(keys) > skipped + PAGE else 0
    return page_request.render("letters", letters=letters, older=older, sent="sent" in page_request.request.query)


def _text(letter: EmailMessage, kind: str) -> str:
    body = letter.get_body((kind,))
    return str(body.get_content()) if body else ""


def _values(page_request: PageRequest) -> dict[str, object]:
    letter = _letter(page_request)
    files = [part for part in letter.iter_attachments() if part.get_content_maintype() == "text"]
    return {
        "key": page_request.request.match_info["key"],
        "letter": letter,
        "text": _text(letter, "plain"),
        "files": [(file.get_filename(), file.get_content()) for file in files],
        "sandbox": SANDBOX,
    }


def letter(page_request: PageRequest) -> web.Response:
    return page_request.render("letter", **_values(page_request))


def html(page_request: PageRequest) -> web.Response:
    letter = _letter(page_request)
    text = _text(letter, "html").replace("<head>", '<head><base target="_top">', 1)
    for part in letter.walk():
        if part.get_content_maintype() == "image" and part["Content-ID"]:
            data = f"data:{part.get_content_type()};base64,{base64.b64encode(part.get_content()).decode()}"
            text = text.replace(f'src="cid:{part["Content-ID"].strip("<>")}"', f'src="{data}"')
    return web.Response(text=text, content_type="text/html", headers={"Content-Security-Policy": _POLICY})


def answer(page_request: PageRequest) -> web.Response:
    letter, service, reply = _letter(page_request), page_request.service, EmailMessage(email.policy.SMTP)
    if not page_request.typed("message"):
        return page_request.refuse("letter", Denied("empty", "The answer is empty."), **_values(page_request))
    sender, to = (parseaddr(str(header))[1] for header in (letter["To"], letter["Reply-To"] or letter["From"]))
    reply["From"], reply["To"], reply["Date"] = sender, to, format_datetime(service.now())
    reply["Subject"] = f"Re: {letter['Subject']}".replace("=?", "= ?")
    reply["Message-ID"] = f"<{page_request.ticket}@{service.config.address.rpartition('@')[2]}>"
    reply["In-Reply-To"] = str(letter["Message-ID"])
    reply.set_content(page_request.form["message"])
    raw = reply.as_bytes(policy=email.policy.SMTP.clone(max_line_length=998))
    # A double submit.
    with suppress(Conflict):
        service.store.inbox.receive(
            service.clock, sender, to, raw, key=page_request.idempotency(page_request.ticket).key
        )
    return page_request.go("/letters?sent")
