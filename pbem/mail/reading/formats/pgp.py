"""Take the armour off text that PGP has signed in the clear (RFC 9580, section 7).

Lines are blanked and not removed, which keeps the numbers that the sender sees.
"""

import re

from pbem.mail.reading.errors import UnreadableMail
from pbem.mail.reading.formats.parts import ENCRYPTED

_ARMOUR = re.compile(r"\s*-----(BEGIN|END) PGP (SIGNED MESSAGE|SIGNATURE|PUBLIC KEY BLOCK|MESSAGE)-----")
_HEADER = re.compile(r"(?:Hash|Charset|Comment|Version|NotDashEscaped): ")
_BASE64 = re.compile(r"[A-Za-z0-9+/=]{40,}|[A-Za-z0-9+/]*=[A-Za-z0-9+/=]*")


def without_armour(lines: list[str]) -> list[str]:
    result: list[str] = []
    inside, start = "", 0
    for at, line in enumerate(lines):
        if (armour := _ARMOUR.fullmatch(line)) and armour[2] != "MESSAGE":
            if armour[1] == "END" and inside == armour[2]:
                result[start:] = [""] * (at - start)
            inside, start, line = armour[2] if armour[1] == "BEGIN" else "", at, ""
        elif inside == "SIGNED MESSAGE":
            is_header = at <= start + 3 and _HEADER.match(line)
            line = "" if is_header else line.removeprefix("- ")
        elif inside and (_HEADER.match(line) or _BASE64.fullmatch(line)):
            line = ""  # Its closing line may never come.
        result.append(line)
    return result


def refuse_if_encrypted(typed: list[str]) -> None:
    if any(line.strip() == "-----BEGIN PGP MESSAGE-----" for line in typed):
        raise UnreadableMail(ENCRYPTED)
