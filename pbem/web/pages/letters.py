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

from pbem.campaign import secrecy
from pbem.campaign.denials import Denied, Forbidden, Missing
from pbem.campaign.tokens import reply_claims
from pbem.campaign.visit import OPERATOR, carry_out
from pbem.storage import Conflict
from pbem.web.pages.browsing import Browsing, whole_number

PAGE = 50
# A letter styles itself inline. It may run nothing and fetch nothing, and its links open only when clicked.
SANDBOX = "allow-top-navigation-by-user-activation"
_POLICY = f"sandbox {SANDBOX}; default-src 'none'; style-src 'unsafe-inline'; img-src data:; frame-ancestors 'self'"


def _maildir(browsing: Browsing) -> mailbox.Maildir | None:
    """None until the first letter is written."""
    if not browsing.site.maildir:
        raise Missing("relayed", "This server sends its letters through a relay, so there are none to read here.")
    if not browsing.person.operator:
        raise Forbidden("not_operator", "Only the operator can read the local letters.")
    return mailbox.Maildir(browsing.site.maildir, create=False) if (browsing.site.maildir / "cur").is_dir() else None


def _letter(browsing: Browsing) -> EmailMessage:
    if (box := _maildir(browsing)) is not None:
        with suppress(KeyError):
            raw = box.get_bytes(browsing.request.match_info["key"])
            _tell_players(browsing, letter := email.message_from_bytes(raw, policy=email.policy.default))
            return letter
    raise Missing("no_such_letter", "There is no such letter.")


def _tell_players(browsing: Browsing, letter: EmailMessage) -> None:
    """A report holds its seat's secrets, even once its token is void."""
    campaign = browsing.campaign
    claims = reply_claims(str(letter["Message-ID"]))
    bearer = next((claim for _, claim in claims if campaign.store.seat(claim.game, claim.seat)), None)
    if bearer and str(letter["To"]).lower() != browsing.person.email:
        game, seat = bearer.game, bearer.seat
        carry_out(campaign, OPERATOR, lambda visit: secrecy.operator_read(visit.at(game), seat), game)


def _written(key: str) -> tuple[int, ...]:
    """A Maildir names a file by its second, and then M and its microsecond."""
    second, _, rest = key.partition(".M")
    return tuple(int(part) if part.isdecimal() else 0 for part in (second, rest.partition("P")[0]))


def listing(browsing: Browsing) -> web.Response:
    box, skipped, letters = _maildir(browsing), whole_number(browsing.asked("older") or "0", "The place"), []
    keys = [] if box is None else sorted(box.keys(), key=_written, reverse=True)
    for key in keys[skipped : skipped + PAGE]:
        assert box is not None
        with suppress(KeyError):
            letters.append((key, BytesHeaderParser(policy=email.policy.default).parsebytes(box.get_bytes(key))))
    older = skipped + PAGE if len(keys) > skipped + PAGE else 0
    return browsing.render("letters", letters=letters, older=older, sent="sent" in browsing.request.query)


def _text(letter: EmailMessage, kind: str) -> str:
    body = letter.get_body((kind,))
    return str(body.get_content()) if body else ""


def _values(browsing: Browsing) -> dict[str, object]:
    letter = _letter(browsing)
    files = [part for part in letter.iter_attachments() if part.get_content_maintype() == "text"]
    return {
        "key": browsing.request.match_info["key"],
        "letter": letter,
        "text": _text(letter, "plain"),
        "files": [(file.get_filename(), file.get_content()) for file in files],
        "sandbox": SANDBOX,
    }


def letter(browsing: Browsing) -> web.Response:
    return browsing.render("letter", **_values(browsing))


def html(browsing: Browsing) -> web.Response:
    letter = _letter(browsing)
    text = _text(letter, "html").replace("<head>", '<head><base target="_top">', 1)
    for part in letter.walk():
        if part.get_content_maintype() == "image" and part["Content-ID"]:
            data = f"data:{part.get_content_type()};base64,{base64.b64encode(part.get_content()).decode()}"
            text = text.replace(f'src="cid:{part["Content-ID"].strip("<>")}"', f'src="{data}"')
    return web.Response(text=text, content_type="text/html", headers={"Content-Security-Policy": _POLICY})


def answer(browsing: Browsing) -> web.Response:
    letter, campaign, reply = _letter(browsing), browsing.campaign, EmailMessage(email.policy.SMTP)
    if not browsing.typed("message"):
        return browsing.refuse("letter", Denied("empty", "The answer is empty."), **_values(browsing))
    sender, to = (parseaddr(str(header))[1] for header in (letter["To"], letter["Reply-To"] or letter["From"]))
    reply["From"], reply["To"], reply["Date"] = sender, to, format_datetime(campaign.now())
    reply["Subject"] = f"Re: {letter['Subject']}".replace("=?", "= ?")
    reply["Message-ID"] = f"<{browsing.ticket}@{campaign.house.address.rpartition('@')[2]}>"
    reply["In-Reply-To"] = str(letter["Message-ID"])
    reply.set_content(browsing.form["message"])
    raw = reply.as_bytes(policy=email.policy.SMTP.clone(max_line_length=998))
    # A double submit.
    with suppress(Conflict):
        campaign.store.receive(campaign.clock, sender, to, raw, key=browsing.once(browsing.ticket).key)
    return browsing.go("/letters?sent")
