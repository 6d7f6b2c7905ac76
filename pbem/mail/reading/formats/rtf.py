"""Turn the RTF body that Outlook sends into HTML, keeping only its lines and what is struck out or hidden."""

import re
from html import escape

from striprtf.striprtf import rtf_to_text

_TOKEN = re.compile(r"\\([a-z]+)(-?\d+)? ?|\\.|[{}]", re.S)
_STRUCK, _DELETED, _HIDDEN = 1, 2, 4
_SWITCHES = {"strike": _STRUCK, "striked": _STRUCK, "deleted": _DELETED, "v": _HIDDEN}
# striprtf drops all formatting, so each change of it is passed through as a private character.
_FIRST_MARK = 0xF8F0
_MARKED = re.compile("([\uf8f0-\uf8f7])([^\uf8f0-\uf8f7]+)")
# Its patterns for these take far more than linear time, and they hold no text.
_SKIPPED = ("fldinst", "fonttbl", "pict")


def rtf_as_html(rtf: bytes) -> str:
    groups = [0]

    def mark(token: re.Match[str]) -> str:
        before, word = groups[-1], token[1]
        if word and word.startswith(_SKIPPED):
            return r"\*\skipped "
        if token[0] == "{":
            groups.append(before)
        elif token[0] == "}" and len(groups) > 1:
            groups.pop()
        elif word == "plain":
            groups[-1] = 0
        elif switch := _SWITCHES.get(word):
            groups[-1] = before & ~switch if token[2] == "0" else before | switch
        return token[0] if groups[-1] == before else token[0] + chr(_FIRST_MARK + groups[-1])

    text = rtf_to_text(_TOKEN.sub(mark, rtf.decode("latin-1")), errors="replace")  # type: ignore[no-untyped-call]
    # Emoji come as two halves.
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return "<pre>" + "".join(_html(ord(look) - _FIRST_MARK, run) for look, run in _MARKED.findall(f"\uf8f0{text}"))


def _html(look: int, text: str) -> str:
    form = "<span hidden>{}</span>" if look & _HIDDEN else "<del>{}</del>" if look else "{}"
    return form.format(escape(text))
