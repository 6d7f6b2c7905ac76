"""Read a bounce: whether the server has given up, why, and which mail it returns.

A delivery report (RFC 3464) is believed where there is one. Other bounces are prose, in as many forms as there
are mail servers, with the returned mail pasted underneath.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from email.message import Message

from pbem.mail.reading.automatic.robots import is_daemons
from pbem.mail.reading.errors import UnreadableMail
from pbem.mail.reading.formats.parts import parse, refusing_damage, text_lines
from pbem.mail.reading.heading import decode_words, one_line, read_heading
from pbem.service.text import decode_text

_LONGEST_REASON = 200
_LONGEST_NOTICE = 20_000

_RETURNED_TYPES = re.compile(r"(message|text)/(rfc822|global)(-headers)?")
_COPY_STARTS = re.compile(
    r"^[^\w\n]{0,80}(?:(?:received|return-path|dkim-signature|message-id|delivered-to):"
    r"|(?:original|returned|unsent) message(?: follows| headers)?[^\w\n]{0,80}$"
    r"|(?:this is|below is|below this line is) a copy of)",
    re.I | re.M,
)
_DELAY = re.compile(
    r"\bdelay(?:ed)?\b|not yet been delivered|warning (?:message )?only|only a warning|^[^\w\n]{0,80}warning\b"
    r"|will (?:keep|continue) (?:on |to )?(?:try|attempt)|will (?:be )?retr(?:y|ied)|attempts will continue"
    r"|still (?:trying|being retried|undelivered)|delivery incomplete|verzöger|retardé|retrasad",
    re.I,
)
_GIVEN_UP = re.compile(
    r"permanent(?:ly)? (?:error|fail|fatal)|given up|giving up|will not be retried|retry time(?:out)? exceeded", re.I
)
_FAILURE = re.compile(
    r"undeliver|(?:\bnot|n't|unable to|able to) (?:be |been )?deliver|not reach|fail|reject|refus|returned mail"
    r"|unknown|error|unzustellbar|non remis|no se puede entregar|не может быть доставлено|エラー",
    re.I,
)
# Where the server's own words start, the surest sign first.
_REASONS = [
    re.compile(pattern, re.I | re.M)
    for pattern in (
        r"(?<![\w.:=-])([45]\d\d[ -]#?[45]\.\d{1,3}\.\d{1,3}\b.*)",
        r"(?:^|[:<] |said )\s{0,40}([45]\d\d[ -]\S.*)",
        r"(?<![\w.])([45]\.\d\.\d{1,3} [a-z].*)",
        r"(?:reasons?|because|response was|was given|rejected|appears to be|^error) ?:[\s-]{1,80}(\S.*)",
        r"^(.*(?:unknown|was rejected|not (?:found|recogni[sz]ed|accepting|exist)|no such|is full|quota|disabled).*)",
        r"^(.*(?:delivered|failed|deliver\b).*)",
        r"^(.*\w.*)",
    )
]


@dataclass(frozen=True)
class Bounce:
    """Anyone can write one. It is genuine only if `returned` holds something that only our letter did."""

    # The server has given up on the letter. Warnings of delay and reports of success are not permanent.
    permanent: bool
    reason: str
    returned: str
    # The codes of its delivery report, and what it says in prose.
    status: str = ""
    notice: str = ""


def read_bounce(raw: bytes, envelope_sender: str | None = None) -> Bounce | None:
    """None unless the heading calls the mail a bounce. Never fails."""
    heading = read_heading(raw, envelope_sender)
    if heading.robot != "bounce":
        return None
    try:
        with refusing_damage():
            pieces = list(_pieces(parse(raw)))
    except UnreadableMail:
        pieces = [("notice", re.split(r"\n\r?\n", decode_text(raw), maxsplit=1)[-1])]
    notice, report, returned = (
        "\n".join(text for role, text in pieces if role == wanted) for wanted in ("notice", "report", "returned")
    )
    if copy := _COPY_STARTS.search(notice):
        notice, returned = notice[: copy.start()], f"{notice[copy.start() :]}\n{returned}"
    # Some servers return nothing, and name the letter only in their own headers or prose.
    returned = "\n".join(filter(None, (returned or notice, heading.in_reply_to, heading.references)))
    notice = notice[:_LONGEST_NOTICE]
    report = re.sub(r"\n[ \t]+", " ", report[:_LONGEST_NOTICE] or notice)
    reason = _reason(report, notice) or heading.subject or "No reason was given."
    if len(reason) > _LONGEST_REASON:
        reason = reason[: _LONGEST_REASON - 3] + "..."
    status = " ".join(re.findall(r"(?im)^status: *(\d\.\d\.\d+)", report))
    # An absence notice has the null sender too, but comes from a person's address and reports nothing.
    is_personal = not (
        status
        or is_daemons(heading.sender)
        or _REASONS[0].search(notice)
        or _FAILURE.search(heading.subject.partition("[")[0])
    )
    return Bounce(not is_personal and _has_given_up(report, heading.subject, notice), reason, returned, status, notice)


def _pieces(part: Message, role: str = "notice") -> Iterator[tuple[str, str]]:
    content_type, children = part.get_content_type(), part.get_payload()
    if _RETURNED_TYPES.fullmatch(content_type):
        role = "returned"
    elif content_type.endswith("delivery-status") and role == "notice":
        role = "report"
    if isinstance(children, list):
        for child in (child for child in children if isinstance(child, Message)):
            if part.get_content_maintype() == "message" and role != "notice":
                headers = "".join(f"{name}: {value}\n" for name, value in child.raw_items())
                yield role, decode_words(decode_text(headers.encode(errors="surrogateescape")))
            yield from _pieces(child, role)
    elif part.get_content_maintype() in ("text", "message", "multipart"):  # The last has lost its boundary.
        yield role, "\n".join(text_lines(part))


def _has_given_up(report: str, subject: str, notice: str) -> bool:
    if actions := re.findall(r"^action: *(\w+)", report.lower(), re.M):
        return any(action.startswith("fail") or action == "expired" for action in actions)
    # The subject of our own letter, which many servers repeat, holds players' names.
    words = re.sub(r"(?im)^[^\w\n]{0,80}subject:.*", "", f"{subject.partition('[')[0]}\n{notice}")
    if _GIVEN_UP.search(words):
        return True
    # Absence notices come from the null sender too, so a failure has to be stated.
    return not _DELAY.search(words) and bool(_FAILURE.search(words) or _REASONS[0].search(words))


def _reason(report: str, notice: str) -> str:
    if diagnostic := re.search(r"^diagnostic-code: *(?:[\w-]+ ?;)? *(\S.*)", report, re.I | re.M):
        return one_line(diagnostic[1])
    # An indented line goes on with the one above, once the server's answer has begun.
    notice = re.sub(r"(\b[45]\d\d[ -].{0,200})\n[ \t]+(?=\S)", r"\1 ", notice)
    return next((one_line(found[1]) for pattern in _REASONS if (found := pattern.search(notice))), "")
