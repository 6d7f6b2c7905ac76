"""JSON Schemas: generating them from the typed classes, and validating against the published files."""

import json
import posixpath
from collections.abc import Callable, Mapping
from functools import cache, cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import jsonschema_rs
import msgspec

from pbem.engine.records import snake_case

if TYPE_CHECKING:
    from pbem.history.schema_faults import ReferenceChecker

Schema = dict[str, Any]
# Schemas by their path under schemas/.
Schemas = dict[str, Schema]

_PACKAGE = Path(__file__).resolve().parent.parent
# Inside the package when installed from a wheel; beside it in a checkout.
PUBLISHED = _PACKAGE / "schemas" if (_PACKAGE / "schemas").is_dir() else _PACKAGE.parent / "schemas"
# Marks a part whose shape is the ruleset's to say. Its schema becomes a choice among the rulesets' own.
PART = "x-ruleset-part"
_BASE = "file:///schemas/"
_DRAFT = "https://json-schema.org/draft/2020-12/schema"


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
        return {"$schema": _DRAFT, **linked}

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


def _never_fetch(uri: str) -> Any:
    raise LookupError(uri)


def _bundled(schemas: Schemas, root: str) -> Schema:
    """One document with all that `root` refers to. As separate files, a game's events compile to ten times the size."""
    paths = {root: 0}

    def inward(origin: str, reference: str) -> str:
        path = posixpath.normpath(posixpath.join(posixpath.dirname(origin), reference))
        return f"#/$defs/{paths.setdefault(path, len(paths))}"

    parts: Schemas = {}
    while len(parts) < len(paths):
        path = list(paths)[len(parts)]
        parts[str(paths[path])] = relink(schemas[path], partial(inward, path))
    return {"$ref": "#/$defs/0", "$defs": parts}


class Checker:
    """Validates against a closed set of schemas; no reference is ever fetched.

    jsonschema-rs passes valid data quickly. jsonschema is the reference: it judges the rest, and words the errors.
    """

    def __init__(self, schemas: Schemas) -> None:
        # They are seldom needed again, and as objects take ten times the memory.
        self._schemas = partial(msgspec.json.decode, msgspec.json.encode(schemas))
        self._compiled = cache(
            lambda path: jsonschema_rs.Draft202012Validator(_bundled(self._schemas(), path), retriever=_never_fetch)
        )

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
        if fault := self._reference.first_fault(_BASE + path, data):
            raise SchemaViolation(fault)

    @cached_property
    def _reference(self) -> "ReferenceChecker":
        # It takes as long to import as the engine does, and valid data never needs it.
        from pbem.history.schema_faults import ReferenceChecker

        return ReferenceChecker({_BASE + path: schema for path, schema in self._schemas().items()})
