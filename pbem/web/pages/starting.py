"""The form that starts a game. Its fields come from the ruleset's options and from the timing."""

from dataclasses import dataclass
from typing import Any

import msgspec
from aiohttp import web
from msgspec import inspect

from pbem.campaign import creation
from pbem.campaign.denials import Denied
from pbem.campaign.receipts import Receipt
from pbem.campaign.seating import BadGame, NewSeat, name_from, numbering_bots, seats_from
from pbem.campaign.visit import Visit
from pbem.history.events import Timing
from pbem.history.formats import format_of
from pbem.web.pages.browsing import Browsing, whole_number

_LABELS = {
    "timing.turn_hours": "Hours for a turn",
    "timing.response_hours": "Hours for a response",
    "timing.grace_hours": "Hours of grace",
    "timing.zone": "Time zone",
    "timing.away_days": "Days away",
}
_SWITCH = {"yes": True, "no": False}


@dataclass(frozen=True)
class Field:
    name: str
    label: str
    about: str
    default: str
    kind: inspect.Type
    choices: list[str]

    @property
    def is_number(self) -> bool:
        return isinstance(self.kind, inspect.IntType)

    def value(self, text: str) -> object:
        if isinstance(self.kind, inspect.BoolType):
            return _SWITCH.get(text, text)
        if isinstance(self.kind, inspect.LiteralType):
            return next((value for value in self.kind.values if str(value) == text), text)
        if isinstance(self.kind, inspect.StrType):
            return text
        if self.is_number:
            return whole_number(text, self.label)
        try:
            return msgspec.json.decode(text)
        except msgspec.DecodeError:
            raise BadGame(f"{self.label} must be written as JSON.") from None


def _bare(kind: inspect.Type) -> inspect.Type:
    """Without its description, and without None."""
    if isinstance(kind, inspect.UnionType):
        others = [member for member in kind.types if not isinstance(member, inspect.NoneType)]
        return _bare(others[0]) if len(others) == 1 else kind
    return _bare(kind.type) if isinstance(kind, inspect.Metadata) else kind


def _fields(shape: type, group: str) -> list[Field]:
    info, fields = inspect.type_info(shape), []
    assert isinstance(info, inspect.StructType)
    for option in info.fields:
        kind, name, default = _bare(option.type), f"{group}.{option.encode_name}", option.default
        choices = list(map(str, kind.values)) if isinstance(kind, inspect.LiteralType) else []
        if isinstance(kind, inspect.BoolType):
            choices, default = list(_SWITCH), {True: "yes", False: "no"}.get(default)
        about = (getattr(option.type, "extra_json_schema", None) or {}).get("description", "")
        label = _LABELS.get(name, option.encode_name.replace("_", " ").capitalize())
        fields.append(Field(name, label, about, str(default) if isinstance(default, str | int) else "", kind, choices))
    return fields


def _chosen(browsing: Browsing, fields: list[Field]) -> dict[str, Any]:
    """What is left blank keeps its default."""
    return {f.name.partition(".")[2]: f.value(browsing.typed(f.name)) for f in fields if browsing.typed(f.name)}


def usual_name(browsing: Browsing) -> str:
    return "Player" if browsing.person.operator else name_from(browsing.person.email or "")


def _values(browsing: Browsing) -> dict[str, object]:
    rules = format_of(browsing.request.match_info["ruleset"]).ruleset
    return {
        "rules": rules,
        "name": usual_name(browsing),
        "options": _fields(rules.types.options, "option"),
        "timing": _fields(Timing, "timing"),
        "zone": Visit(browsing.campaign, browsing.person).person(browsing.person.email or "").zone,
    }


def form(browsing: Browsing) -> web.Response:
    return browsing.render("new", **_values(browsing))


def _wish(browsing: Browsing) -> creation.Wish:
    rules = format_of(browsing.request.match_info["ruleset"]).ruleset

    def people(field: str) -> list[NewSeat]:
        return [seat for line in browsing.typed(field).splitlines() for seat in seats_from(line.strip())]

    own, others = NewSeat(browsing.typed("name") or usual_name(browsing), browsing.person.email), people("others")
    if nameless := next((seat for seat in others if not (seat.bot or seat.email)), None):
        raise BadGame(f"{nameless.name[:60]} needs a mail address, to be sent an invitation.")
    try:
        timing = msgspec.convert(_chosen(browsing, _fields(Timing, "timing")), Timing)
    except msgspec.ValidationError as error:
        raise BadGame(f"The pace is wrong: {error}.") from None
    return creation.Wish(
        rules.id,
        numbering_bots(others if browsing.typed("organise") else [own, *others]),
        _chosen(browsing, _fields(rules.types.options, "option")),
        timing,
        [seat.email or seat.name for seat in people("substitutes")],
        invite=True,
    )


def start(browsing: Browsing) -> web.Response:
    def work(visit: Visit) -> Receipt:
        return Receipt("answered", 0, creation.new_game(visit, _wish(browsing)).row.id)

    try:
        return browsing.go(f"/games/{browsing.write(browsing.person, work).reason}")
    except Denied as error:
        return browsing.refuse("new", error, **_values(browsing))
