"""Pages made from data: a ruleset's cards or units from its catalog, and the API from its OpenAPI document."""

from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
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

    @property
    def key(self) -> str:
        """What a search looks in. search.js squashes the same way."""
        return " ".join(map(squashed, " ".join([self.name, *self.aliases, self.text]).split()))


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
    (grammar, entries), words = _reference(rules.id), [squashed(word) for word in query.split()]
    return page_request.render(
        "catalog",
        rules=rules,
        chapters=chapters(rules),
        path="",
        grammar=grammar,
        query=query,
        entries=[(entry, all(word in entry.key for word in words)) for entry in entries],
    )


def api(page_request: PageRequest) -> web.Response:
    document = openapi.document()
    schemas = {name: schema for name, schema in document["components"]["schemas"].items() if name.startswith("api.")}
    return page_request.render("api", paths=document["paths"], schemas=schemas)
