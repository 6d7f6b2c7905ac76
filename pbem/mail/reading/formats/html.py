"""Lay HTML out as the lines a browser would show, with `>` before the quoted ones and strokes on struck text."""

import re
from contextlib import suppress

from selectolax.lexbor import LexborHTMLParser, LexborNode

from pbem.mail.reading.errors import UnreadableMail
from pbem.mail.reading.formats.strokes import strike
from pbem.mail.reading.formats.styles import FORMATTING_TAGS, MAY_HIDE, MAY_STRIKE, TOO_MUCH, Look, Styles

_UNSEEN = re.compile(r"head|script|style|template|title")
_BLOCK = re.compile(
    r"address|article|aside|blockquote|center|d[dlt]|div|footer|h[1-6r]|header|li|main|[ou]l|p|pre|section|table|tr"
)
_QUOTE = re.compile(r"yahoo_quoted|OLK_SRC_BODY_SECTION|moz-forward-container")
# In a reply these wrap a blockquote and also the answers typed between its pieces.
_QUOTE_WRAPPER = re.compile(r"gmail_quote|protonmail_quote|zmail_extra")
# A parser copies these into every later paragraph if left open, so a small mail could take gigabytes.
_FORMATTING_TAG = re.compile(rf"<(/?)({FORMATTING_TAGS})(?=[\s/>])(?=([^<>]{{0,200}}text-decoration: ?none)?)", re.I)
# Outlook marks the style sheet of every mail as hidden.
_STYLE_TAG = re.compile(r"<style[^<>]*>")
_DEEPEST = 300
# Parsing takes time that grows with the square of the depth, which is only known afterwards.
_MOST_TAGS = 30_000


def html_lines(html: str) -> list[str]:
    return _Page(html).lines


def strikes_or_hides(html: str) -> bool:
    """Outside its quotes. A plain form of such a mail has text that its writer did not mean or did not see."""
    if MAY_STRIKE.search(html):
        return _Page(html).strikes_or_hides
    with suppress(UnreadableMail):
        return bool(MAY_HIDE.search(_STYLE_TAG.sub("", html))) and _Page(html).strikes_or_hides
    return False


def _renamed(tag: re.Match[str]) -> str:
    closing, name, undone = tag.groups()
    # Striking has to carry on as it does in a browser. With no attributes, no more than three are copied.
    if name.lower() in ("s", "strike") and not undone:
        return tag[0] if closing else f"<{name}><span data-tag={name} "
    return "</span" if closing else f"<span data-tag={name} "


class _Page:
    def __init__(self, html: str) -> None:
        if len(re.findall("<[A-Za-z]", html)) > _MOST_TAGS:
            raise UnreadableMail(TOO_MUCH)
        self.lines: list[str] = []
        self.strikes_or_hides = False
        self._line: list[str] = []
        self._quoted = False
        page = LexborHTMLParser(_FORMATTING_TAG.sub(_renamed, html))
        self._styles = Styles(page)
        if page.root:
            self._add(page.root, depth=-1, quoted=False, look=Look())
        self._end_block()

    def _add(self, node: LexborNode, depth: int, quoted: bool, look: Look) -> None:
        if depth > _DEEPEST:
            raise UnreadableMail("The mail's formatting is nested too deeply to read. Please send it as plain text.")
        if node.is_text_node:
            text = node.text_content or ""
            if look.struck or look.shrunk:
                self._note(text, quoted)
            if not look.shrunk:
                self._write(strike(text) if look.struck else text, quoted, look.preformatted)
        if not node.is_element_node or _UNSEEN.fullmatch(tag := node.tag or ""):
            return
        look = self._styles.look(node, look)
        if look.hidden:
            self._note(node.text(), quoted)
            return
        quote = _is_quote(node)
        block = quote or _BLOCK.fullmatch(tag)
        if block:
            self._end_block()
        elif tag == "br":
            self._end_line()
        elif tag in ("td", "th"):
            self._write(" ", quoted, preformatted=False)
        for child in node.iter(include_text=True):
            self._add(child, depth + 1, quoted or quote, look)
        if block:
            self._end_block()

    def _note(self, left_out: str, quoted: bool) -> None:
        self.strikes_or_hides |= not quoted and bool(re.search(r"\w", left_out))

    def _end_block(self) -> None:
        if self._line:
            self._end_line()

    def _end_line(self) -> None:
        self.lines.append("> " * self._quoted + "".join(self._line))
        self._line, self._quoted = [], False

    def _write(self, text: str, quoted: bool, preformatted: bool) -> None:
        if not preformatted:
            text = re.sub(r"[ \t\r\n\f]+", " ", text)
            if not self._line or self._line[-1].endswith(" "):
                text = text.lstrip(" ")
        for index, piece in enumerate(text.split("\n")):
            if index:
                self._end_line()
            if piece:
                self._line.append(piece)
                self._quoted = quoted


def _is_quote(node: LexborNode) -> bool:
    attributes = node.attributes
    names = f"{attributes.get('class')} {attributes.get('id')}"
    if node.tag == "blockquote" or attributes.get("name") == "quote" or _QUOTE.search(names):
        return True
    return bool(_QUOTE_WRAPPER.search(names)) and node.css_first("blockquote") is None
