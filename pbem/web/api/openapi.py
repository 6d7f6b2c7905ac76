"""The schemas of the API, and the OpenAPI 3.1 document made from them and the rulesets' own."""

import posixpath
import re
from collections.abc import Iterable
from functools import cache
from importlib.metadata import version
from typing import Any

from pbem.engine.records import snake_case
from pbem.history import schemas
from pbem.history.audit import export
from pbem.history.formats import installed
from pbem.history.schemas import Schema, Schemas
from pbem.web import problems
from pbem.web.api import bodies
from pbem.web.api.news import News
from pbem.web.api.routes import ROUTES, Route

PREFIX = "/api/v1"
# A file is labelled so on request, since generated clients know no other kind.
BYTES = "application/octet-stream"
_BINARY = {"schema": {"type": "string", "format": "binary"}}
_LINES = "The first line fits /schemas/api/export_header.json, and the others /schemas/api/export_line.json."


def api_schemas(rulesets: Iterable[str]) -> Schemas:
    ids = list(rulesets)

    def filled(node: Any) -> Any:
        if isinstance(node, dict):
            rest = {key: filled(value) for key, value in node.items() if key != schemas.PART}
            choices = [{"$ref": f"../{id}/{node[schemas.PART]}.json"} for id in ids if schemas.PART in node]
            return {**rest, "anyOf": [*rest.get("anyOf", []), *choices]} if choices else rest
        return [filled(item) for item in node] if isinstance(node, list) else node

    used: list[type] = [
        bodies.ProblemDocument,
        export.ExportHeader,
        *(kind for route in ROUTES for kind in (route.answer, route.body) if kind and kind is not bodies.Image),
    ]
    generated = schemas.generate({f"roots/{kind.__name__}": kind for kind in used}, lambda name, _: "api")
    return {path: filled(schema) for path, schema in generated.items() if path.startswith("api/")}


@cache
def all_schemas() -> Schemas:
    """What /schemas/ serves."""
    own = {path: schema for format in installed().values() for path, schema in format.schemas.items()}
    return {**own, **api_schemas(installed())}


def _component(path: str) -> str:
    return path.removesuffix(".json").replace("/", ".")


def _meant(path: str, ref: str) -> str:
    """Past any schema that only refers to another."""
    path = posixpath.normpath(posixpath.join(posixpath.dirname(path), ref))
    return _meant(path, schema["$ref"]) if "$ref" in (schema := all_schemas()[path]) else path


def _title(path: str) -> str:
    """Generators name their classes by titles, so each is unique: Hint, WarlordsView, WarlordsMoveOrder."""
    owner, *folders, name = path.removesuffix(".json").split("/")
    kinds = [folder.removesuffix("s") for folder in folders if folder != "parts"]
    if owner == "api":
        # A generated client has a File of its own.
        words = ["attached_file" if name == "file" else name]
    else:
        words = [owner, name, *kinds] if folders else ["any", owner, name]
    return re.sub(r"[\W_]", "", " ".join(words).title())


def _plain(node: Any) -> Any:
    """The same schema, without what generators stop at. `maxItems` says what `"items": false` did."""
    if isinstance(node, list):
        return [_plain(item) for item in node]
    if not isinstance(node, dict):
        return node
    return {
        key: {name: _plain(each) for name, each in value.items()} if key == "properties" else _plain(value)
        for key, value in node.items()
        if not (key == "items" and value is False) and not (key == "default" and isinstance(value, dict | list))
    }


def _content(kind: type, media_type: str = "application/json") -> Schema:
    if kind is export.ExportLine:
        return {export.MEDIA_TYPE: {"schema": {"type": "string", "description": _LINES}}, BYTES: _BINARY}
    if kind is News:
        return {media_type: {"schema": {"type": "string", "description": "Each event's data fits api.news."}}}
    if kind is bodies.Image:
        return {media_type: _BINARY, BYTES: _BINARY}
    return {media_type: {"schema": {"$ref": f"#/components/schemas/api.{snake_case(kind.__name__)}"}}}


def _operation(route: Route) -> Schema:
    parameters: list[Schema] = [
        {"name": name, "in": "query", "description": meaning, "schema": {"type": type}}
        for name, (type, meaning) in route.query.items()
    ]
    for name in re.findall(r"{(\w+)}", route.path):
        parameters.append({"name": name, "in": "path", "required": True, "schema": {"type": "string"}})
    if route.answer is News:
        meaning = "The id of the last event that was received, to go on from there."
        parameters.append(
            {"name": "Last-Event-ID", "in": "header", "description": meaning, "schema": {"type": "string"}}
        )
    operation: Schema = {
        "operationId": route.handler.__name__,
        "summary": route.summary,
        "security": [] if route.public else [{"token": []}],
        "parameters": parameters,
        "responses": {
            **{
                str(status): {"description": route.summary, "content": _content(route.answer, route.media_type)}
                for status in route.statuses
            },
            "default": {"description": "A failure", "content": _content(bodies.ProblemDocument, problems.MEDIA_TYPE)},
        },
    }
    if route.body:
        content = {BYTES: _BINARY} if route.body is export.ExportLine else _content(route.body)
        operation["requestBody"] = {"required": True, "content": content}
        meaning = "Any text. A request repeated with the same key acts once, and gets the same answer."
        parameters.append(
            {"name": "Idempotency-Key", "in": "header", "description": meaning, "schema": {"type": "string"}}
        )
    return operation


@cache
def document() -> Schema:
    """Holds the schemas that the API's bodies reach, under names made from their paths."""
    components: Schemas = {}
    waiting = [path for path in all_schemas() if path.startswith("api/") and path != "api/export_line.json"]

    def linked(path: str) -> Schema:
        def target(ref: str) -> str:
            waiting.append(_meant(path, ref))
            return f"#/components/schemas/{_component(waiting[-1])}"

        schema = schemas.relink(all_schemas()[path], target)
        # A client takes the first game's class that fits a fact, and must then keep the fields that it does not know.
        dropped = ["$schema"] if path.startswith("api/") else ["$schema", "additionalProperties"]
        return {**_plain({key: value for key, value in schema.items() if key not in dropped}), "title": _title(path)}

    while waiting:
        if _component(path := waiting.pop()) not in components:
            components[_component(path)] = linked(path)
    paths: dict[str, Schema] = {}
    for route in ROUTES:
        paths.setdefault(PREFIX + route.path, {})[route.method.lower()] = _operation(route)
    return {
        "openapi": "3.1.0",
        "info": {"title": "pbem", "version": version("pbem"), "description": "Play-by-email games over HTTP."},
        "paths": paths,
        "components": {
            "schemas": dict(sorted(components.items())),
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
        },
    }
