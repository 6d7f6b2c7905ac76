"""JSON Schemas: generating them from the typed classes, and validating against the published files."""

import json
import posixpath
import re
from collections.abc import Callable, Iterator, Mapping
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import jsonschema_rs
import msgspec
from jsonschema import Draft202012Validator, ValidationError, validators
from referencing import Registry
from referencing.jsonschema import DRAFT202012

from pbem.engine.records import snake_case

Schema = dict[str, Any]
# Schemas by their path under schemas/.
Schemas = dict[str, Schema]

_PACKAGE = Path(__file__).resolve().parent.parent
# Inside the package when installed from a wheel; beside it in a checkout.
PUBLISHED = _PACKAGE / "schemas" if (_PACKAGE / "schemas").is_dir() else _PACKAGE.parent / "schemas"
# Marks a part whose shape is the ruleset's to say. Its schema becomes a choice among the rulesets' own.
PART = "x-ruleset-part"
_BASE = "file:///schemas/"


class SchemaViolation(Exception):
    """Its text says where the data departs from its schema, and how."""


def generate(roots: Mapping[str, Any], folder_of: Callable[[str, bool], str]) -> Schemas:
    """A file for each root at its given path, and one for each class reached, in the folder its name calls for.

    `folder_of` is also told whether the class is the history's own, since a game may use the same name.
    """
    heads, components = msgspec.json.schema_components(list(roots.values()), ref_template="{name}")
    paths: dict[str, str] = {}
    for key, component in components.items():
        name, generic, _ = component["title"].partition("[")
        component["title"] = name
        path = f"{folder_of(name, bool(generic) or key.startswith('pbem.history.'))}/{snake_case(name)}.json"
        if path in paths.values():
            raise TypeError(f"two stored classes are called {name}")
        paths[key] = path
    files = {**dict(zip(roots, heads, strict=True)), **{paths[key]: schema for key, schema in components.items()}}

    def finish(path: str, schema: Schema) -> Schema:
        linked = relink(schema, lambda key: posixpath.relpath(paths[key], posixpath.dirname(path)))
        if "description" in linked:
            linked["description"] = " ".join(linked["description"].split())
        return {"$schema": Draft202012Validator.META_SCHEMA["$id"], **linked}

    # Through JSON and back, so that the result equals what a file would hold.
    return json.loads(json.dumps({path: finish(path, schema) for path, schema in sorted(files.items())}))  # type: ignore[no-any-return]


def relink(node: Any, target: Callable[[str], str]) -> Any:
    """A copy of a schema with every reference passed through `target`."""
    if isinstance(node, list):
        return [relink(item, target) for item in node]
    if not isinstance(node, dict):
        return node
    copy: Schema = {key: target(value) if key == "$ref" else relink(value, target) for key, value in node.items()}
    if "discriminator" in copy:
        copy["discriminator"]["mapping"] = {tag: target(ref) for tag, ref in node["discriminator"]["mapping"].items()}
    return copy


def published(folder: str) -> Schemas:
    files = sorted((PUBLISHED / folder).rglob("*.json"))
    return {file.relative_to(PUBLISHED).as_posix(): json.loads(file.read_bytes()) for file in files}


@cache
def _reference(target: str) -> Schema:
    return {"$ref": target}


@cache
def _strict(pattern: str) -> re.Pattern[str]:
    # Python's $ would let a trailing newline through.
    return re.compile(re.sub(r"\$$", r"\\Z", pattern))


def _any_of(validator: Any, choices: Any, instance: Any, schema: Schema) -> Iterator[ValidationError]:
    """Go straight to the choice that `type` names. The verdict is the same, much sooner and better worded."""
    mapping = schema.get("discriminator", {}).get("mapping")
    if instance is None and {"type": "null"} in choices:
        return
    if not mapping or not isinstance(instance, dict):
        yield from Draft202012Validator.VALIDATORS["anyOf"](validator, choices, instance, schema)
    elif isinstance(tag := instance.get("type"), str) and tag in mapping:
        yield from validator.descend(instance, _reference(mapping[tag]))
    else:
        yield ValidationError(f"'type' must be one of {', '.join(mapping)}")


def _pattern(validator: Any, pattern: str, instance: Any, schema: Schema) -> Iterator[ValidationError]:
    if isinstance(instance, str) and not _strict(pattern).search(instance):
        yield ValidationError(f"{instance!r} does not match {pattern!r}")


_Validator = validators.extend(Draft202012Validator, {"anyOf": _any_of, "pattern": _pattern})  # type: ignore[no-untyped-call]


def _never_fetch(uri: str) -> Any:
    raise LookupError(uri)


class Checker:
    """Validates against a closed set of schemas; no reference is ever fetched.

    jsonschema-rs passes valid data quickly. jsonschema is the reference: it judges the rest, and words the errors.
    """

    def __init__(self, schemas: Schemas) -> None:
        self._schemas = schemas
        # One for all paths: each with a registry of its own took 141 MB.
        registry = jsonschema_rs.Registry([(_BASE + at, one) for at, one in schemas.items()], retriever=_never_fetch)
        self._compiled = cache(
            lambda path: jsonschema_rs.Draft202012Validator(
                {"$ref": _BASE + path}, registry=registry, retriever=_never_fetch
            )
        )

    @cached_property
    def _registry(self) -> Registry[Any]:
        # Without `$schema`, or jsonschema would swap our keywords for the stock ones at each reference.
        bare = {path: {k: v for k, v in schema.items() if k != "$schema"} for path, schema in self._schemas.items()}
        resources = [(_BASE + path, DRAFT202012.create_resource(schema)) for path, schema in bare.items()]
        return Registry[Any]().with_resources(resources).crawl()

    def is_surely_valid(self, path: str, data: Any) -> bool:
        compiled = self._compiled(path)
        try:
            return compiled.is_valid(data)
        except ValueError:  # It is not JSON, as with half a surrogate pair.
            return False

    def check(self, path: str, data: Any) -> None:
        if not self.is_surely_valid(path, data):
            self.check_slowly(path, data)

    def check_slowly(self, path: str, data: Any) -> None:
        for error in _Validator({"$ref": _BASE + path}, registry=self._registry).iter_errors(data):
            while error.context:
                # Of the ways to be right, the one that got furthest says most.
                error = max(error.context, key=lambda sub: (len(sub.path), sub.validator != "type"))
            where = error.json_path.removeprefix("$").removeprefix(".")
            raise SchemaViolation(f"{where}: {error.message[:300]}" if where else error.message[:300])
