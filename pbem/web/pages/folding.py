"""Fit the manual's lists of cards and units to a phone: each becomes a name that opens when it is tapped."""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise

from markdown_it.token import Token
from markupsafe import Markup

# A table with more columns cannot be read across a phone, nor a page with more subheadings down one.
_MOST_COLUMNS = 3
_MOST_SUBHEADINGS = 25

Render = Callable[[Sequence[Token]], str]


def _html(text: str) -> Token:
    return Token("html_block", "", 0, content=text)


def with_tables_folded(tokens: Sequence[Token], render: Render) -> Iterator[Token]:
    """A wide table is followed by its folded form, and the stylesheet shows whichever suits the screen."""
    start = 0
    for index, token in enumerate(tokens):
        if token.type == "table_open":
            yield from tokens[start:index]
            start = index
        elif token.type == "table_close":
            table, start = tokens[start : index + 1], index + 1
            header, *rows = _rows(table, render)
            is_wide = len(header) > _MOST_COLUMNS
            yield _html(f'<div class="scroll{" wide" * is_wide}" tabindex="0">{render(table)}</div>')
            yield from [_html(_folds(header, rows))] * is_wide
    yield from tokens[start:]


def _rows(table: Sequence[Token], render: Render) -> list[list[Markup]]:
    rows: list[list[Markup]] = []
    for token in table:
        if token.type == "tr_open":
            rows.append([])
        elif token.type == "inline":
            rows[-1].append(Markup(render([token])))
    return rows


def _folds(header: Sequence[Markup], rows: Sequence[Sequence[Markup]]) -> str:
    def fold(name: Markup, *cells: Markup) -> str:
        figures = (
            f"<span><b>{title}</b>&nbsp;{cell}</span> " for title, cell in zip(header[1:], cells, strict=True) if cell
        )
        return f"<details><summary>{name}</summary><p>{''.join(figures)}</p></details>"

    return f'<div class="folds narrow">{"".join(fold(*row) for row in rows)}</div>'


def with_subsections_folded(tokens: Sequence[Token]) -> Iterator[Token]:
    starts = [index for index, token in enumerate(tokens) if token.type == "heading_open"]
    if sum(tokens[index].tag == "h3" for index in starts) <= _MOST_SUBHEADINGS:
        yield from tokens
        return
    yield from tokens[: starts[0]]
    for start, stop in pairwise([*starts, len(tokens)]):
        heading, body = tokens[start : start + 3], tokens[start + 3 : stop]
        if heading[0].tag == "h3":
            yield from (
                _html('<details class="fold"><summary>'),
                *heading,
                _html("</summary>"),
                *body,
                _html("</details>"),
            )
        else:
            yield from tokens[start:stop]
