"""Pass valid data quickly. Every refusal is still that of jsonschema's own validator, in its words.

With the extra "fast", jsonschema-rs does it. Otherwise jsonschema's keywords do, called with no validator built for
each subschema and no reference resolved on the way, which is most of what it spends.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache
from typing import Any

from jsonschema import Draft202012Validator, ValidationError

Keyword = Callable[[Any, Any, Any, Any], Iterable[ValidationError]]
Verdicts = Callable[[str, Any], bool]


def _never_fetch(uri: str) -> Any:
    raise LookupError(uri)


def by_rust(schemas: dict[str, Any], base: str) -> Verdicts | None:
    """The function says whether data is known to fit the schema at a path."""
    try:
        import jsonschema_rs
    except ImportError:
        return None

    @cache
    def validator(path: str) -> Any:
        registry = jsonschema_rs.Registry([(base + at, one) for at, one in schemas.items()], retriever=_never_fetch)
        return jsonschema_rs.Draft202012Validator({"$ref": base + path}, registry=registry, retriever=_never_fetch)

    def is_valid(path: str, data: Any) -> bool:
        compiled = validator(path)
        try:
            return bool(compiled.is_valid(data))
        except ValueError:  # It is not JSON, as with half a surrogate pair.
            return False

    return is_valid


# Its verdict on these depends on the class alone. On a float it does not, since 1.0 is an integer.
_SAMPLES: tuple[object, ...] = None, True, 1, "", [], {}
_is_type = Draft202012Validator.TYPE_CHECKER.is_type
_TYPES = {
    name: {type(sample): _is_type(sample, name) for sample in _SAMPLES}
    for name in ("null", "boolean", "integer", "number", "string", "array", "object")
}


class Walker:
    """Stands in for the validator that each keyword is given. References in `schemas` must be its keys."""

    format_checker = None

    def __init__(self, schemas: Mapping[str, Any], keywords: Mapping[str, Keyword]) -> None:
        self._schemas, self._keywords = schemas, keywords
        # By the subschema's identity. Each plan holds its subschema, so that no other can take that.
        self._plans: dict[int, tuple[Any, dict[type, bool], list[tuple[Keyword, Any, Any]]]] = {}

    def is_valid(self, path: str, data: Any) -> bool:
        return not self.descend(data, self._schemas[path])

    def is_type(self, instance: Any, name: str) -> bool:
        verdict = _TYPES[name].get(type(instance))
        return bool(_is_type(instance, name)) if verdict is None else verdict

    def descend(self, instance: Any, schema: Any, path: Any = None, schema_path: Any = None) -> tuple[Any, ...]:
        """The first error, if there is one."""
        if not (plan := self._plans.get(id(schema))):
            plan = self._plan(schema)
        _, is_of_type, steps = plan
        for keyword, value, owner in steps[is_of_type.get(type(instance), False) :]:
            for error in keyword(self, value, instance, owner):
                return (error,)
        return ()

    def _plan(self, schema: Any) -> tuple[Any, dict[type, bool], list[tuple[Keyword, Any, Any]]]:
        """A step for `type` comes first, and is left out for the classes that are known to pass it."""
        steps = sorted(self._steps(schema), key=lambda step: step[0] is not self._keywords["type"])
        name = steps[0][1] if steps and steps[0][0] is self._keywords["type"] else None
        plan = self._plans[id(schema)] = schema, _TYPES[name] if isinstance(name, str) else {}, steps
        return plan

    def _steps(self, schema: Any) -> Iterator[tuple[Keyword, Any, Any]]:
        for word, value in schema.items():
            if word == "$ref":
                yield from self._steps(self._schemas[value])
            elif word in self._keywords:
                yield self._keywords[word], value, schema
