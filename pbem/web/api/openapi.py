"""The schemas of the API, and the OpenAPI 3.1 document made from them and the rulesets' own."""

import posixpath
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
from pbem.web.api.routes import ROUTES, Route

PREFIX = "/api/v1"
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


def _content(kind: type, media_type: str = "application/json") -> Schema:
    if kind is export.ExportLine:
        return {export.MEDIA_TYPE: {"schema": {"type": "string", "description": _LINES}}}
    if kind is bodies.Image:
        return {media_type: {"schema": {"type": "string", "format": "binary"}}}
    return {media_type: {"schema": {"$ref": f"#/components/schemas/api.{snake_case(kind.__name__)}"}}}


def _operation(route: Route) -> Schema:
    parameters: list[Schema] = [
        {"name": name, "in": "query", "description": meaning, "schema": {"type": type}}
        for name, (type, meaning) in route.query.items()
    ]
    if "{id}" in route.path:
        parameters.append({"name": "id", "in": "path", "required": True, "schema": {"type": "string"}})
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
        operation["requestBody"] = {"required": True, "content": _content(route.body)}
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
            waiting.append(posixpath.normpath(posixpath.join(posixpath.dirname(path), ref)))
            return f"#/components/schemas/{_component(waiting[-1])}"

        return {key: value for key, value in schemas.relink(all_schemas()[path], target).items() if key != "$schema"}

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
