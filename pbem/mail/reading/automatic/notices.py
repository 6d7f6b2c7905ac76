"""Know a machine's mail by its content, where its headers could as well be a person's.

Reactions, read receipts and calendar replies say so themselves. Mail that a rule has passed on may be anyone's.
"""

import re
from collections.abc import Callable

from pbem.mail.reading.heading import Heading
from pbem.mail.reading.quotes import BodyLine

_SUBJECT = re.compile(
    r"(?:\[[^]]{1,30}\]:? ?)*(?:read|not read|read receipt|return receipt(?: \(\w+\))?|delivered|gelesen|nicht gelesen"
    r"|lu|non lu|leído|letto|gelezen|accepted|tentative(?:ly accepted)?|declined|zugesagt|angenommen|abgelehnt|accepté"
    r"|refusé|aceptado|rechazado) ?(?::|- )",
    re.I,
)
# A line of the mail's own headers, or of a part's.
_HEADER = re.compile(
    rb"\ncontent-(?:type:\s{0,9}(?:text/vnd\.google\.email-reaction|message/disposition-notification"
    rb"|text/calendar;[^:]{0,100}method=\"?(?:reply|counter))|disposition: ?reaction)",
    re.I,
)
_REACTION = re.compile(
    r".{0,120}\b(?:reacted (?:to your message|via gmail)|hat auf ihre nachricht reagiert|a réagi à votre message"
    r"|(?:reaccionó|ha reaccionado) a [st]u mensaje|ha reagito al (?:tuo )?messaggio|heeft gereageerd op uw bericht)"
    r"\W*(?:<?http\S*)?$",
    re.I,
)
_SAYS_AUTOMATIC = re.compile(
    r"\bthis (?:\w+ )?is an? auto(?:mat(?:ic|ed)|matically generated|-?generated|)[- ]?(?:reply|response"
    r"|(?P<mail>message|e-?mail))|\bthis (?:reply|response) (?:was|has been|is) (?:\w+ )?automatic"
    r"|\bautomatische antwort|\bréponse automatique|\brespuesta automática|\brisposta automatica"
    r"|\bautomatisch antwoord",
    re.I,
)
_ABSENCE = re.compile(
    r"\b(?:out of (?:the )?office|away from (?:my|the) (?:desk|office)"
    r"|i(?: am|['’]m| will be) (?:currently )?(?:away|out)|on (?:\w+ ){0,2}(?:leave|holiday|vacation)"
    r"|(?:limited|no) access to|not (?:being )?(?:read|monitored|checking)|no longer (?:works?|with|at|in use|\w+ed)"
    r"|ha(?:s|ve) left|(?:reply|respond|get back to you|answer)(?: \w+){0,4} (?:on my return|when i|upon|as soon as"
    r"|shortly|within)|thank(?:s| you) for (?:your (?:e-?mail|mail|message)|contacting)"
    r"|your (?:e-?mail|mail|message) (?:has been|was) (?:received|read|forwarded)|received your (?:e-?mail|message)"
    r"|auto(?:matic |-)?reply|nicht im büro|abwesend|im urlaub|absente?|en congés?|fuera de la oficina|fuori ufficio"
    r"|afwezig)\b",
    re.I,
)
_TERSE = re.compile(r"(?!(?:was|wurde|a été) )[a-z]+(?::? |$)")
# A notice is short.
_MOST_LINES = 60


def is_notice(
    heading: Heading,
    raw: bytes,
    body: list[BodyLine],
    has_orders: Callable[[list[str]], bool],
    our_letter: re.Pattern[str],
) -> bool:
    """`our_letter` matches the first line of one, which a rule may pass back to us."""
    own = [line.text for line in body if line.text and line.kind in ("typed", "uncertain")]
    typed = [line.text for line in body if line.text and line.kind == "typed"]
    if len(typed) > _MOST_LINES or any(line.remark for line in body if line.kind == "typed"):
        return False
    text = " ".join(line.text.strip() for line in body if line.kind in ("typed", "added"))[:3000]
    # A forwarder's "automated message" may stand above a person's orders, but an "automatic reply" does not.
    if heading.passed_on and typed and (says := _SAYS_AUTOMATIC.match(typed[0])) and not says["mail"]:
        return True
    if heading.passed_on and not typed and own and our_letter.match(own[0]):
        return not has_orders(own)
    has_sign = (
        _SAYS_AUTOMATIC.search(text)
        or _SUBJECT.match(heading.subject)
        or _HEADER.search(b"\n" + raw)
        or any(map(_REACTION.match, typed[:3]))
        or (heading.passed_on and not any(line.remark for line in body) and _ABSENCE.search(text))
    )
    return bool(has_sign) and not _has_terse_line(body) and not has_orders(own if heading.passed_on else typed)


def _has_terse_line(body: list[BodyLine]) -> bool:
    """One that starts with a small letter and ends no wrapped sentence, as no notice's does."""
    above = ""
    for line in body:
        is_wrapped = len(above) > 45 and not above.endswith((".", "!", "?"))
        if line.kind == "typed" and not is_wrapped and _TERSE.match(line.text) and not _REACTION.match(line.text):
            return True
        above = line.text
    return False
