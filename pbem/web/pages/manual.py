"""The manual as pages. A ruleset's rules are the files ID.md and ID-*.md, in docs/games or beside its module."""

import inspect
import mimetypes
import posixpath
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from aiohttp import web
from markupsafe import Markup

from pbem.engine.ruleset import Ruleset
from pbem.history.formats import format_of, installed
from pbem.service.errors import Missing
from pbem.web.pages.page_request import PageRequest

_PACKAGE = Path(__file__).resolve().parents[2]
# Inside the package when installed from a wheel; beside it in a checkout.
DOCS = _PACKAGE / "docs" if (_PACKAGE / "docs").is_dir() else _PACKAGE.parent / "docs"


@dataclass(frozen=True)
class Document:
    title: str
    html: Markup
    # The anchor and the words of each heading of the second level.
    contents: list[tuple[str, str]]


def _is_about(id: str, path: str) -> bool:
    return bool(re.fullmatch(rf"games/{re.escape(id)}(?:-[\w-]+)?\.md", path))


@cache
def _files() -> dict[str, Path]:
    """Nothing else is ever read, whatever path is asked for."""
    files = {file.relative_to(DOCS).as_posix(): file for file in sorted(DOCS.rglob("*")) if file.is_file()}
    for id, format in installed().items():
        folder = Path(inspect.getfile(type(format.ruleset))).parent
        files |= {path: file for file in sorted(folder.glob("*.md")) if _is_about(id, path := f"games/{file.name}")}
    return files


@cache
def _document(path: str, root: str) -> Document:
    # A server that is played by mail alone never needs these.
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

    from pbem.web.pages import folding

    markdown = MarkdownIt("commonmark", {"html": False}).enable("table")
    tokens, contents, anchors = markdown.parse(_files()[path].read_text("utf-8-sig")), [], list[str]()
    title = path
    for index, token in enumerate(tokens):
        # A column's alignment, which the content security policy would refuse.
        token.attrs.pop("style", None)
        if token.type == "heading_open":
            words = "".join(child.content for child in tokens[index + 1].children or ())
            anchors.append(anchor := re.sub(r"[^\w -]", "", words.lower()).replace(" ", "-"))
            token.attrs["id"] = anchor + (f"-{anchors.count(anchor) - 1}" if anchors.count(anchor) > 1 else "")
            title = words if token.tag == "h1" else title
            contents += [(str(token.attrs["id"]), words)] if token.tag == "h2" else []
        for child in token.children or ():
            for name in {"href", "src"} & set(child.attrs):
                if not re.match(r"#|[a-z]+:", target := str(child.attrs.pop(name))):
                    file, mark, anchor = target.partition("#")
                    file = posixpath.normpath(posixpath.join(posixpath.dirname(path), file))
                    target = f"{root}/manual/{file}{mark}{anchor}" if file in _files() else ""
                child.attrs.update({name: target} if target else {})
    body = tokens[3:] if tokens and tokens[0].tag == "h1" else tokens

    def render(part: Sequence[Token]) -> str:
        return str(markdown.renderer.render(part, markdown.options, {}))

    html = render([*folding.with_subsections_folded([*folding.with_tables_folded(body, render)])])
    return Document(title, Markup(html), contents)


def chapters(rules: Ruleset[Any, Any]) -> dict[str, str]:
    """The path and the name of each further page about a ruleset."""
    more = (path for path in _files() if _is_about(rules.id, path) and path != f"games/{rules.id}.md")
    return {path: path[len(f"games/{rules.id}-") : -3].replace("-", " ").capitalize() for path in more}


def _page(page_request: PageRequest, path: str, rules: Ruleset[Any, Any] | None) -> web.Response:
    document = _document(path, page_request.site.root) if path in _files() else None
    return page_request.render("manual", document=document, path=path, rules=rules, chapters=rules and chapters(rules))


def rules(page_request: PageRequest) -> web.Response:
    ruleset = format_of(page_request.request.match_info["ruleset"]).ruleset
    return _page(page_request, f"games/{ruleset.id}.md", ruleset)


def file(page_request: PageRequest) -> web.Response:
    if (path := page_request.request.match_info["path"]) not in _files():
        raise Missing("no_such_page", "The manual has no such page.")
    if path.endswith(".md"):
        return _page(
            page_request, path, next((f.ruleset for id, f in installed().items() if _is_about(id, path)), None)
        )
    kind = mimetypes.guess_type(path)[0] or ""
    if kind.startswith("image/"):
        return web.Response(body=_files()[path].read_bytes(), content_type=kind)
    return web.Response(body=_files()[path].read_bytes(), content_type="text/plain", charset="utf-8")
