"""Validate with jsonschema, which is the reference, and put the first fault into words."""

import re
from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any

from jsonschema import Draft202012Validator, ValidationError, validators
from referencing import Registry
from referencing.jsonschema import DRAFT202012

Schema = dict[str, Any]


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


class ReferenceChecker:
    def __init__(self, schemas: Mapping[str, Schema]) -> None:
        # Without `$schema`, or jsonschema would swap our keywords for the stock ones at each reference.
        bare = {uri: {k: v for k, v in schema.items() if k != "$schema"} for uri, schema in schemas.items()}
        resources = [(uri, DRAFT202012.create_resource(schema)) for uri, schema in bare.items()]
        self._registry = Registry[Any]().with_resources(resources).crawl()

    def first_fault(self, uri: str, data: Any) -> str | None:
        for error in _Validator({"$ref": uri}, registry=self._registry).iter_errors(data):
            while error.context:
                # Of the ways to be right, the one that got furthest says most.
                error = max(error.context, key=lambda sub: (len(sub.path), sub.validator != "type"))
            where = error.json_path.removeprefix("$").removeprefix(".")
            return f"{where}: {error.message[:300]}" if where else str(error.message[:300])
        return None
