"""Turn sections into the bytes of a mail, with a plain part and an HTML part that say the same."""

import re
import secrets
from collections.abc import Sequence
from datetime import datetime
from email import policy
from email.headerregistry import Address
from email.message import EmailMessage
from email.utils import format_datetime

import jinja2

from pbem.engine.report import GUARD, Attachment, Diagram, Items, Paragraph, Section, as_text, attachments
from pbem.mail.addresses import Mailbox
from pbem.mail.reading import stamped
from pbem.storage.rows import Letter

_templates = jinja2.Environment(loader=jinja2.PackageLoader("pbem.mail"), autoescape=True, trim_blocks=True)
_templates.tests.update(
    {
        kind.__name__: lambda block, kind=kind: isinstance(block, kind)
        for kind in (Paragraph, Items, Diagram, Attachment)
    }
)


def compose(
    mailbox: Mailbox, now: datetime, to: str, subject: str, sections: Sequence[Section], token: str | None = None
) -> Letter:
    message = EmailMessage(policy.SMTP)
    message["From"] = Address("pbem", addr_spec=mailbox.address)
    message["To"] = Address(addr_spec=to)
    # A name that looks like an encoded word would be decoded, line breaks and all.
    message["Subject"] = mailbox.subject(" ".join(subject.replace("=?", "= ?").split()), token)
    message["Date"] = format_datetime(now)
    # The token is here too, so that In-Reply-To brings it back from a client that ignores Reply-To.
    message["Message-ID"] = f"<{token or 'notice'}.{secrets.token_hex(4)}@{mailbox.domain}>"
    if token:
        message["Reply-To"] = Address("pbem", addr_spec=mailbox.reply_address(token))
    message["Auto-Submitted"] = "auto-generated"
    message["X-Auto-Response-Suppress"] = "All"
    message.set_content(as_text(sections) + "\n", cte="quoted-printable")
    html = _templates.get_template("letter.html").render(sections=sections, guard=GUARD)
    message.add_alternative(html, subtype="html", cte="quoted-printable")
    for file in attachments(sections):
        message.add_attachment(stamped(file.text), filename=_file_name(file), cte="quoted-printable")
    # At the usual line length the email package would mangle a long Message-ID.
    return Letter(to, message.as_bytes(policy=policy.SMTP.clone(max_line_length=998)))


def _file_name(file: Attachment) -> str:
    """Phones open only what ends in .txt, and the name may hold a player's words."""
    return re.sub(r"[^\w.-]+", "-", file.name.removesuffix(".txt"))[:60] + ".txt"
