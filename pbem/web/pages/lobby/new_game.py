"""The form that starts a game. Its fields come from the ruleset's options and from the timing."""

from dataclasses import dataclass
from typing import Any

import msgspec
from aiohttp import web
from msgspec import inspect

from pbem.history.deadlines import zone_named
from pbem.history.events import Timing
from pbem.history.formats import format_of
from pbem.service.errors import Denied
from pbem.service.lobby import creating
from pbem.service.lobby.limits import bare, changed_pace, check_choices, label_of
from pbem.service.lobby.seat_specs import BadGame, NewSeat, name_from, numbering_bots, seats_from
from pbem.service.people.time_zones import read_zone
from pbem.service.play.receipts import Receipt
from pbem.service.transactions.unit_of_work import UnitOfWork
from pbem.web.pages.page_request import PageRequest, whole_number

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
        if self.name == "timing.zone":
            return text if zone_named(text) else read_zone(text)
        if isinstance(self.kind, inspect.StrType):
            return text
        if self.is_number:
            return whole_number(text, self.label)
        try:
            return msgspec.json.decode(text)
        except msgspec.DecodeError:
            raise BadGame(f"{self.label} must be written as JSON.") from None


def _fields(shape: type, group: str) -> list[Field]:
    info, fields = inspect.type_info(shape), []
    assert isinstance(info, inspect.StructType)
    for option in info.fields:
        kind, name, default = bare(option.type), f"{group}.{option.encode_name}", option.default
        choices = list(map(str, kind.values)) if isinstance(kind, inspect.LiteralType) else []
        if isinstance(kind, inspect.BoolType):
            choices, default = list(_SWITCH), {True: "yes", False: "no"}.get(default)
        about = (getattr(option.type, "extra_json_schema", None) or {}).get("description", "")
        label = label_of(shape, option.encode_name)
        fields.append(Field(name, label, about, str(default) if isinstance(default, str | int) else "", kind, choices))
    return fields


def _chosen(page_request: PageRequest, fields: list[Field]) -> dict[str, Any]:
    """What is left blank keeps its default."""
    return {f.name.partition(".")[2]: f.value(page_request.typed(f.name)) for f in fields if page_request.typed(f.name)}


def usual_name(page_request: PageRequest) -> str:
    return "Player" if page_request.person.operator else name_from(page_request.person.email or "")


def form_values(page_request: PageRequest) -> dict[str, object]:
    rules = format_of(page_request.request.match_info["ruleset"]).ruleset
    return {
        "rules": rules,
        "name": usual_name(page_request),
        "others": "\n".join(["open"] * (rules.seats[0] - 1)) if page_request.asked("open") else "",
        "options": _fields(rules.types.options, "option"),
        "timing": _fields(Timing, "timing"),
        "zone": UnitOfWork(page_request.service, page_request.person).person(page_request.person.email or "").zone,
    }


def form(page_request: PageRequest) -> web.Response:
    return page_request.render("new", **form_values(page_request))


def wish(page_request: PageRequest) -> creating.GameSpec:
    rules = format_of(page_request.request.match_info["ruleset"]).ruleset

    def people(field: str) -> list[NewSeat]:
        return [seat for line in page_request.typed(field).splitlines() for seat in seats_from(line.strip())]

    own, others = (
        NewSeat(page_request.typed("name") or usual_name(page_request), page_request.person.email),
        people("others"),
    )
    if nameless := next((seat for seat in others if not (seat.bot or seat.email or seat.open)), None):
        raise BadGame(f"{nameless.name[:60]} needs a mail address, to be sent an invitation.")
    options = _chosen(page_request, _fields(rules.types.options, "option"))
    check_choices(rules.types.options, options)
    timing = changed_pace(Timing(), _chosen(page_request, _fields(Timing, "timing")))
    return creating.GameSpec(
        rules.id,
        numbering_bots(others if page_request.typed("organise") else [own, *others]),
        options,
        timing,
        [seat.email or seat.name for seat in people("substitutes")],
        invite=True,
        master="decides" if page_request.typed("decides") else "proposes",
        organiser=own,
        title=page_request.typed("title"),
        is_anonymous=bool(page_request.typed("anonymous")),
        is_public=bool(page_request.typed("public")),
    )


def start(page_request: PageRequest) -> web.Response:
    def work(uow: UnitOfWork) -> Receipt:
        return Receipt("answered", 0, creating.new_game(uow, wish(page_request)).row.id)

    try:
        return page_request.go(f"/games/{page_request.write(page_request.person, work).reason}")
    except Denied as error:
        return page_request.refuse("new", error, **form_values(page_request))
