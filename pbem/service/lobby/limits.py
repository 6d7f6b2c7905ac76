"""Options and a pace as people choose them, refused in words that say what is allowed."""

from collections.abc import Mapping

import msgspec
from msgspec import inspect

from pbem.engine.render.report import listed
from pbem.history.events import Timing
from pbem.service.lobby.seat_specs import BadGame

PACE_LABELS = {
    "turn_hours": "Hours for a turn",
    "response_hours": "Hours for a response",
    "grace_hours": "Hours of grace",
    "away_days": "Days away",
    "misses": "Missed turns that cost a seat",
    "zone": "Time zone",
}


def bare(kind: inspect.Type) -> inspect.Type:
    """Without its description, and without None."""
    if isinstance(kind, inspect.UnionType):
        others = [member for member in kind.types if not isinstance(member, inspect.NoneType)]
        return bare(others[0]) if len(others) == 1 else kind
    return bare(kind.type) if isinstance(kind, inspect.Metadata) else kind


def label_of(shape: type, name: str) -> str:
    return (PACE_LABELS.get(name) if shape is Timing else None) or name.replace("_", " ").capitalize()


def _allowed(kind: inspect.Type) -> str | None:
    match kind:
        case inspect.IntType(ge=int(least), le=int(most)):
            return f"a whole number from {least} to {most}"
        case inspect.IntType(ge=int(least)):
            return f"a whole number from {least} up"
        case inspect.LiteralType():
            return listed([f'"{value}"' for value in kind.values], "or")
        case inspect.BoolType():
            return '"yes" or "no"'
    return None


def check_choices(shape: type, chosen: Mapping[str, object]) -> None:
    """Only the plain kinds of field: numbers, switches and lists of words."""
    info = inspect.type_info(shape)
    assert isinstance(info, inspect.StructType)
    for option, typed in zip(info.fields, msgspec.structs.fields(shape), strict=True):
        if option.encode_name in chosen and (allowed := _allowed(bare(option.type))):
            try:
                msgspec.convert(value := chosen[option.encode_name], typed.type)
            except msgspec.ValidationError:
                shown = "no" if value is False else "yes" if value is True else str(value)[:40]
                raise BadGame(f'{label_of(shape, option.encode_name)} must be {allowed}, not "{shown}".') from None


def changed_pace(base: Timing, changes: Mapping[str, object]) -> Timing:
    check_choices(Timing, changes)
    return msgspec.convert({**msgspec.structs.asdict(base), **changes}, Timing)
