"""With the extra "fast", jsonschema-rs passes what is valid. Every refusal is still jsonschema's, in its words."""

from collections.abc import Callable
from functools import cache
from typing import Any


def _never_fetch(uri: str) -> Any:
    raise LookupError(uri)


def verdicts(schemas: dict[str, Any], base: str) -> Callable[[str, Any], bool]:
    """The function says whether data is known to fit the schema at `base` and a path."""
    try:
        import jsonschema_rs
    except ImportError:
        return lambda path, data: False

    @cache
    def validator(path: str) -> Any:
        registry = jsonschema_rs.Registry(list(schemas.items()), retriever=_never_fetch)
        return jsonschema_rs.Draft202012Validator({"$ref": base + path}, registry=registry, retriever=_never_fetch)

    def is_valid(path: str, data: Any) -> bool:
        compiled = validator(path)
        try:
            return bool(compiled.is_valid(data))
        except ValueError:  # It is not JSON, as with half a surrogate pair.
            return False

    return is_valid
