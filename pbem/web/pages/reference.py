"""Pages made from data: a ruleset's cards or units from its catalog, and the API from its OpenAPI document."""

import re
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

import msgspec
from aiohttp import web

from pbem.engine.names import squashed
from pbem.engine.orders import UnreadableOrder
from pbem.engine.parsing.grammar import Grammar
from pbem.engine.records import Setup
from pbem.history.formats import format_of
from pbem.web.api import openapi
from pbem.web.pages.manual import chapters
from pbem.web.pages.page_request import PageRequest


@dataclass(frozen=True)
class Entry:
    name: str
    aliases: list[str]
    text: str

    @cached_property
    def _words(self) -> tuple[list[str], list[str]]:
        return _words_of(" ".join([self.name, *self.aliases])), _words_of(self.text)

    def rank(self, query: str) -> int | None:
        """How well it fits a search, from 0 for its very name. None if it does not."""
        whole, words, (in_names, in_text) = squashed(query), _words_of(query), self._words
        names = [squashed(name) for name in (self.name, *self.aliases)]

        def begin(own: list[str]) -> bool:
            return all(any(each.startswith(word) for each in own) for word in words)

        fits = (
            not whole or whole in names,
            any(name.startswith(whole) for name in names),
            begin(in_names),
            any(whole in name for name in names),
            begin(in_names + in_text),
        )
        return fits.index(True) if any(fits) else None


def _words_of(text: str) -> list[str]:
    return [word for word in map(squashed, re.split(r"[\s/-]+", text)) if word]


def _figures(value: Any) -> str:
    if isinstance(value, dict):
        stated = {name: item for name, item in value.items() if item or type(item) is int}
        parts = ((name.upper() if len(name) < 3 else name.replace("_", " "), item) for name, item in stated.items())
        return ", ".join(name if item is True else f"{name} {_nested(item)}" for name, item in parts)
    return ", ".join(map(_nested, value)) if isinstance(value, list | tuple) else str(value)


def _nested(value: Any) -> str:
    return f"({_figures(value)})" if isinstance(value, dict | list | tuple) else str(value)


@cache
def _reference(id: str) -> tuple[Grammar, list[Entry]]:
    format = format_of(id)
    rules, options = format.ruleset, format.options({})
    names = tuple(f"Seat {number}" for number in range(rules.seats[0]))
    grammar = rules.grammar(Setup(names, options, rules.data(options, len(names), {})))
    catalog, entries = msgspec.to_builtins(list(rules.catalog())), []
    counts = Counter(figures["name"] for figures in catalog)
    for figures in catalog:
        name, aliases = figures.pop("name"), figures.pop("aliases", [])
        text = _figures({key: value for key, value in figures.items() if key != "id"}) + "."
        # The game's own words, unless a game with the default options lacks this entry or might mean another.
        with suppress(UnreadableOrder):
            if grammar.lookup and counts[name] == 1 and (found := grammar.lookup(name)).startswith(name):
                text = found.removeprefix(name).lstrip(":, ")
        entries.append(Entry(name, list(aliases), text[:1].upper() + text[1:]))
    return grammar, sorted(entries, key=lambda entry: squashed(entry.name))


def catalog(page_request: PageRequest) -> web.Response:
    rules, query = format_of(page_request.request.match_info["ruleset"]).ruleset, page_request.asked("q")
    grammar, entries = _reference(rules.id)
    ranked = [(rank, entry) for entry in entries if (rank := entry.rank(query[:100])) is not None]
    return page_request.render(
        "catalog",
        rules=rules,
        chapters=chapters(rules),
        path="",
        grammar=grammar,
        query=query,
        found=[entry for _, entry in sorted(ranked, key=lambda pair: pair[0])],
        total=len(entries),
    )


def api(page_request: PageRequest) -> web.Response:
    document = openapi.document()
    schemas = {name: schema for name, schema in document["components"]["schemas"].items() if name.startswith("api.")}
    return page_request.render("api", paths=document["paths"], schemas=schemas)
