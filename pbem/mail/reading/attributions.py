"""Recognise what a client writes above a quote: "On ..., Ada wrote:", a separator, or a block of headers.

Each is matched from its own first line downwards and needs more than a keyword,
so that a line typed directly above it is never drawn in.
"""

import re

# No client writes more, and the limit keeps the patterns fast.
_LONGEST = 400

_ADDRESS = re.compile(r"[\w+-]@[\w-]")
_DATE = re.compile(r"(?<!\d)((19|20)\d\d|\d\d?[./-]\d\d?[./-]\d\d)(?!\d)")
_TIME = re.compile(r"(?<![\d.])\d\d?[:.h]\d\d(?![\d.])")
_VERB = (
    r"(?:\b(?:wrote|writes|schrieb|schreef|a écrit|escribió|escreveu|ha scritto|skrev|kirjoitti|napisał|pisze|napsal"
    r"|írta|a scris|yazdı|написал|пишет|пише|έγραψε|đã viết|menulis)(?:a|а|\([aа]\))?(?!\w)|写道|寫道|작성|書きました)"
)
_OPENING = re.compile(r"[- ]*(On|At|Am|Le|El|Em|Il|Op|Den|På|Dne|Dnia|W dniu) ")
_TAIL = re.compile(rf"(<? ?\S+@\S+ ?)?>? ?({_VERB})? ?[:：]")
_SEPARATOR = re.compile(
    r"(?<![-‐_=])[-‐_=]{2,}+ ?(original (message|e-?mail)|forwarded message|reply message|ursprüngliche nachricht"
    r"|original-?nachricht|weitergeleitete nachricht|message d['’]origine|message (original|transféré)"
    r"|mensaje original|mensagem original|messaggio originale|oorspronkelijk bericht|ursprungligt meddelande"
    r"|oprindelig meddelelse|исходное сообщение|原始邮件) ?[-‐_=]{2,}|^begin forwarded message:",
    re.I,
)
_ENGLISH_OPENING = re.compile(
    r"On (\d|(Mon|Tues?|Wed(nes)?|Thu(rs)?|Fri|Sat(ur)?|Sun)(day)?\b"
    r"|(Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)\w* \d\d?,)"
)
_FIELD = re.compile(r"\*?([^\W\d][\w -]{0,19}?) ?[:：]")
_ROLES = {
    label: role
    for role, labels in {
        "from": "from,von,de,da,van,från,fra,od,lähettäjä,от,від,发件人,差出人",
        "date": "sent,date,gesendet,datum,envoyé,message du,enviado,enviado el,enviada em,fecha,inviato,data"
        ",verzonden,skickat,sendt,wysłano,lähetetty,отправлено,дата,发送时间,送信日時",
        "subject": "subject,betreff,objet,sujet,asunto,assunto,oggetto,onderwerp,ämne,emne,temat,aihe,тема,主题,件名",
    }.items()
    for label in labels.split(",")
}


def attribution_length(lines: list[str]) -> int:
    """How many of these lines, from the first, make one attribution; 0 if they do not."""
    first, *rest = [line.strip() for line in lines[:3]]
    if _is_attribution(first):
        return 1
    if len(first) > _LONGEST or not _DATE.search(first):
        return 0
    for count, last in enumerate(rest, start=1):
        if not last or len(last) > _LONGEST or (_is_attribution(last) and _DATE.search(_without_address(last))):
            return 0
        # A date alone might be the player's, so what follows it must be unable to stand by itself.
        wraps = _OPENING.match(first) or (_TIME.search(first) and _TAIL.fullmatch(" ".join(rest[:count])))
        if wraps and _is_attribution(" ".join([first, *rest[:count]])):
            return count + 1
        if not _ADDRESS.search(last):
            return 0
    return 0


def is_bare_attribution(line: str) -> bool:
    """A mere "Ada wrote:", which a person might type too."""
    return len(line) <= _LONGEST and bool(re.search(rf"{_VERB} ?[:：]$", line))


def is_separator(line: str) -> bool:
    return bool(_SEPARATOR.match(line.strip()))


def header_block_length(lines: list[str]) -> int:
    """How many of these lines, from the first, are the headers of an earlier mail; 0 if they are not."""
    if not _FIELD.match(lines[0].strip()):
        return 0
    lines = [line.strip()[:_LONGEST] for line in lines]
    labels = [field[1].lower() if (field := _FIELD.match(line)) else "" for line in lines]
    length = [*labels, ""].index("")
    if labels[0] in labels[1:length]:
        return 0  # A typed "From: f6" directly above the real block.
    found: dict[str, str] = {}
    for label, line in zip(labels, lines, strict=True):
        role = _ROLES.get(label, "")
        if role in found or (not found and not role) or (not label and "from" not in found):
            break
        if role:
            found[role] = line
    if "from" in found and (
        _DATE.search(found.get("date", "")) or ("subject" in found and _ADDRESS.search(found["from"]))
    ):
        return length
    # In any other language: a sender, then the time of sending, then more fields.
    is_block = length >= 4 and _ADDRESS.search(lines[0]) and _DATE.search(lines[1]) and _TIME.search(lines[1])
    return length if is_block else 0


def unglue(line: str) -> list[str]:
    """Part typed text from the attribution or separator that some phone clients put on the same line."""
    start = 0
    if separator := _SEPARATOR.search(line):
        start = separator.start()
    elif line.endswith("wrote:"):
        openings = _ENGLISH_OPENING.finditer(line, max(0, len(line) - _LONGEST))
        last = max((opening.start() for opening in openings), default=0)
        start = last if _is_attribution(line[last:]) else 0
    typed = line[:start].rstrip()
    return [typed, line[start:]] if re.search(r"\w", typed) else [line]


def _without_address(line: str) -> str:
    return " ".join(word for word in line.split() if "@" not in word)


def _is_attribution(line: str) -> bool:
    if len(line) > _LONGEST or not line.endswith((":", "：", "--")):
        return False
    dated = _DATE.search(line)
    if re.search(_VERB, line):
        return bool(dated or _ADDRESS.search(line) or (_OPENING.match(line) and _TIME.search(line)))
    return bool(dated and _TIME.search(line) and re.search(r"@\S+ ?> ?[:：]$", line))
