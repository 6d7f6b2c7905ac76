"""Lay HTML out as the lines a browser would show, with `>` before the quoted ones."""

import re

from selectolax.lexbor import LexborHTMLParser, LexborNode

from .errors import UnreadableMail

_UNSEEN = re.compile(r"head|script|style|template|title")
_BLOCK = re.compile(
    r"address|article|aside|blockquote|center|d[dlt]|div|footer|h[1-6r]|header|li|main|[ou]l|p|pre|section|table|tr"
)
_QUOTE = re.compile(r"yahoo_quoted|OLK_SRC_BODY_SECTION|moz-forward-container")
# In a reply these wrap a blockquote and also the answers typed between its pieces.
_QUOTE_WRAPPER = re.compile(r"gmail_quote|protonmail_quote|zmail_extra")
# A parser copies these into every later paragraph if left open, so a small mail could take gigabytes.
_FORMATTING_TAG = re.compile(r"<(/?)(?:[abisu]|big|code|em|font|nobr|small|strike|strong|tt)(?=[\s/>])", re.I)
_DEEPEST = 300
# Parsing takes time that grows with the square of the depth, which is only known afterwards.
_MOST_TAGS = 30_000


def html_lines(html: str) -> list[str]:
    if len(re.findall("<[A-Za-z]", html)) > _MOST_TAGS:
        raise UnreadableMail("The mail has too much formatting to read. Please send it as plain text.")
    page = _Page()
    if body := LexborHTMLParser(_FORMATTING_TAG.sub(r"<\1span", html)).body:
        page.add(body, depth=0, quoted=False, preformatted=False)
    page.end_block()
    return page.lines


class _Page:
    def __init__(self) -> None:
        self.lines: list[str] = []
        self._line = ""
        self._quoted = False

    def add(self, node: LexborNode, depth: int, quoted: bool, preformatted: bool) -> None:
        if depth > _DEEPEST:
            raise UnreadableMail("The mail's formatting is nested too deeply to read. Please send it as plain text.")
        if node.is_text_node:
            self._write(node.text_content or "", quoted, preformatted)
        if not node.is_element_node:
            return
        tag = node.tag or ""
        style = (node.attributes.get("style") or "").replace(" ", "").lower()
        if _UNSEEN.fullmatch(tag) or "display:none" in style:
            return
        quote = _is_quote(node)
        block = quote or _BLOCK.fullmatch(tag)
        if block:
            self.end_block()
        elif tag == "br":
            self._end_line()
        elif tag in ("td", "th"):
            self._write(" ", quoted, preformatted=False)
        preformatted = preformatted or tag == "pre" or "white-space:pre" in style
        for child in node.iter(include_text=True):
            self.add(child, depth + 1, quoted or quote, preformatted)
        if block:
            self.end_block()

    def end_block(self) -> None:
        if self._line:
            self._end_line()

    def _end_line(self) -> None:
        self.lines.append("> " + self._line if self._quoted else self._line)
        self._line, self._quoted = "", False

    def _write(self, text: str, quoted: bool, preformatted: bool) -> None:
        if not preformatted:
            text = re.sub(r"[ \t\r\n\f]+", " ", text)
            if self._line[-1:] in ("", " "):
                text = text.lstrip(" ")
        for index, piece in enumerate(text.split("\n")):
            if index:
                self._end_line()
            if piece:
                self._line += piece
                self._quoted = quoted


def _is_quote(node: LexborNode) -> bool:
    attributes = node.attributes
    names = f"{attributes.get('class')} {attributes.get('id')}"
    if node.tag == "blockquote" or attributes.get("name") == "quote" or _QUOTE.search(names):
        return True
    return bool(_QUOTE_WRAPPER.search(names)) and node.css_first("blockquote") is None
