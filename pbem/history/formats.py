"""The installed rulesets, each with the concrete types and schemas of its events."""

import logging
from functools import cache, cached_property
from importlib.metadata import entry_points
from typing import Any, Union

import msgspec
import rfc8785

from pbem.engine.orders import During, End, If, Resign
from pbem.engine.records import Order, Shape
from pbem.engine.ruleset import Ruleset
from pbem.history import events, schemas
from pbem.history.events import Event
from pbem.history.schemas import Checker, Schemas, SchemaViolation

log = logging.getLogger(__name__)


class UnknownRuleset(LookupError):
    pass


def _union(*members: Any) -> Any:
    return Union[members]  # noqa: UP007


def plain(value: Any) -> Any:
    """As JSON data, with lists where jsonschema would refuse tuples."""
    return msgspec.json.decode(msgspec.json.encode(value))


class Format:
    def __init__(self, ruleset: Ruleset[Any, Any]) -> None:
        self.ruleset = ruleset
        types = ruleset.types
        generic: Any = If, During, events.GameCreated, events.GameStarted, events.MovePlayed
        if_, during, created, started, played = generic
        order = _union(*types.orders, End, Resign)
        if types.conditions:
            order = _union(order, if_[order, _union(*types.conditions)])
        self._order = _union(order, during[order])
        self._fact = _union(*types.facts)
        others = events.DeadlinesExtended, events.DiceRetired, events.SeedRevealed
        parts = self._fact, self._order, _union(*types.steps)
        self._event = _union(created[types.options, types.data], started[parts], played[parts], *others)
        self._decoder = msgspec.json.Decoder(self._event)

    @property
    def is_shipped(self) -> bool:
        return type(self.ruleset).__module__.startswith("pbem.")

    def generate_schemas(self) -> Schemas:
        types, id = self.ruleset.types, self.ruleset.id
        groups: dict[str, Any] = {
            "events": Event.__subclasses__(),
            "orders": [*types.orders, End, Resign, If, During],
            "conditions": types.conditions,
            "facts": types.facts,
            "steps": types.steps,
        }
        folders = {cls.__name__: folder for folder, classes in groups.items() for cls in classes}
        roots = {
            "event": self._event,
            "order": self._order,
            "fact": self._fact,
            "options": types.options,
            "view": types.view,
            "catalog_entry": types.catalog_entry,
            "position": types.position,
        }
        named = {f"{id}/{name}.json": root for name, root in roots.items()}
        return schemas.generate(named, lambda name: f"{id}/{folders.get(name, 'parts')}")

    @cached_property
    def schemas(self) -> Schemas:
        """The published files; for a ruleset from another package, the same generated on the spot."""
        return schemas.published(self.ruleset.id) or self.generate_schemas()

    @cached_property
    def _checker(self) -> Checker:
        return Checker(self.schemas)

    def check(self, root: str, data: Any) -> None:
        self._checker.check(f"{self.ruleset.id}/{root}.json", data)

    def encode(self, event: Event) -> bytes:
        """The canonical bytes of an event that fits its schema."""
        data = plain(event)
        self.check("event", data)
        return rfc8785.dumps(data)

    def decode(self, body: bytes) -> Event:
        event: Event = self._decoder.decode(body)
        return event

    def order(self, data: Any) -> Order:
        order: Order = self._convert("order", data, self._order)
        return order

    def options(self, data: Any) -> Shape:
        options: Shape = self._convert("options", data, self.ruleset.types.options)
        return options

    def position(self, data: Any) -> Shape:
        position: Shape = self._convert("position", data, self.ruleset.types.position)
        return position

    def _convert(self, root: str, data: Any, type: Any) -> Any:
        self.check(root, data)
        try:
            return msgspec.convert(data, type)
        except msgspec.ValidationError as error:
            raise SchemaViolation(str(error)) from None


@cache
def installed() -> dict[str, Format]:
    """A broken package of somebody else's must not stop the other games."""
    formats = {}
    for point in sorted(entry_points(group="pbem.rulesets"), key=lambda point: point.name):
        try:
            formats[point.name] = Format(point.load()())
        except Exception as error:
            if point.module.startswith("pbem."):
                raise
            log.error('The ruleset "%s" cannot be loaded from %s: %r', point.name, point.value, error)
    return formats


def format_of(ruleset: str) -> Format:
    if ruleset not in installed():
        raise UnknownRuleset(f'There is no ruleset "{ruleset[:40]}". This server has {", ".join(installed())}.')
    return installed()[ruleset]
