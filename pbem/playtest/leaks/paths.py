"""Where two pieces of a ruleset's data differ, whatever classes it has made them of."""

from collections.abc import Iterator, Mapping
from typing import Any, TypeAlias

from msgspec import Struct

# Field names, keys and indexes, from the outside in.
Path: TypeAlias = tuple[Any, ...]
MISSING: Any = object()


def _parts(value: Any, from_end: bool) -> Mapping[Any, Any] | None:
    if isinstance(value, Struct):
        return {name: getattr(value, name) for name in value.__struct_fields__}
    if isinstance(value, list | tuple):
        return dict(enumerate(value, -len(value) if from_end else 0))
    if isinstance(value, set | frozenset):
        return dict.fromkeys(sorted(value, key=repr), True)
    return value if isinstance(value, Mapping) else None


def differences(one: Any, other: Any, *, from_end: bool = False) -> Iterator[Path]:
    """The path to each plain value in `one` that is not the same in `other`."""
    if one is other or one == other:
        return
    if (parts := _parts(one, from_end)) is None:
        yield ()
        return
    others = _parts(other, from_end) or {}
    for key, part in parts.items():
        for path in differences(part, others.get(key, MISSING), from_end=from_end):
            yield key, *path


def at(value: Any, path: Path) -> Any:
    for key in path:
        if isinstance(value, Struct):
            value = getattr(value, key, MISSING) if isinstance(key, str) else MISSING
        elif isinstance(value, list | tuple):
            value = value[key] if isinstance(key, int) and -len(value) <= key < len(value) else MISSING
        elif isinstance(value, set | frozenset):
            value = key in value
        else:
            value = value.get(key, MISSING) if isinstance(value, Mapping) else MISSING
    return value


def is_changed(one: Any, other: Any, path: Path) -> bool:
    """An item that has only slid along its list, as others came or went, is not changed."""
    for key in path:
        item = at(one, (key,))
        if isinstance(one, list | tuple) and type(one) is type(other) and len(one) != len(other) and item in other:
            return False
        one, other = item, at(other, (key,))
    return bool(one != other)


def is_kept(one: Any, other: Any, path: Path) -> bool:
    """Whether `other` has the same value there, counting its lists from either end."""
    if not path:
        return bool(one == other)
    key = path[0]
    keys = [key % len(one), key % len(one) - len(one)] if isinstance(one, list | tuple) else [key]
    return any(is_kept(at(one, (key,)), at(other, (each,)), path[1:]) for each in keys)


def written(path: Path) -> str:
    return "".join(f".{key}" if isinstance(key, str) and key.isidentifier() else f"[{key!r}]" for key in path)
