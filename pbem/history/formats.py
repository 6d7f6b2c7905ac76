"""The installed rulesets, each with the concrete types and schemas of its events."""

import logging
from collections.abc import Callable
from functools import cache, cached_property, lru_cache
from importlib.metadata import EntryPoint, entry_points
from typing import Annotated, Any, TypeAlias, Union

import msgspec
from msgspec.structs import replace

from pbem.engine.orders import During, End, If, Resign
from pbem.engine.pending import Pending
from pbem.engine.records import Correction, Order, Shape
from pbem.engine.ruleset import Ruleset
from pbem.engine.stored_types import NoCorrection, unlisted
from pbem.history import schemas
from pbem.history.canonical import canonical
from pbem.history.events import Event, GameCreated, Motion
from pbem.history.move_summary import MoveSummary
from pbem.history.schemas import Checker, Schemas, SchemaViolation

log = logging.getLogger(__name__)

_SETS_OF_FIGURES = 8

# The options of any installed ruleset, as JSON data.
AnyOptions: TypeAlias = Annotated[Any, msgspec.Meta(extra_json_schema={schemas.PART: "options"})]


class UnknownRuleset(LookupError):
    pass


def _union(*members: Any) -> Any:
    return Union[members]  # noqa: UP007


def _filled(kind: Any, parts: dict[str, Any]) -> Any:
    names = [parameter.__name__ for parameter in getattr(kind, "__parameters__", ())]
    return kind[tuple(parts[name] for name in names)] if names else kind


def plain(value: Any) -> Any:
    """As JSON data, with lists where jsonschema would refuse tuples."""
    return msgspec.json.decode(msgspec.json.encode(value))


class Format:
    def __init__(self, ruleset: Ruleset[Any, Any]) -> None:
        self.ruleset = ruleset
        types = ruleset.types
        generic: Any = If, During
        if_, during = generic
        order = _union(*types.orders, End, Resign)
        if types.conditions:
            order = _union(order, if_[order, _union(*types.conditions)])
        self._order = _union(order, during[order])
        self._fact = _union(*types.facts)
        self._correction = _union(*types.corrections or [NoCorrection])
        parts = {
            "OptionsT": types.options,
            "DataT": types.data,
            "FactT": self._fact,
            "OrderT": self._order,
            "StepT": _union(*types.steps),
            "CorrectionT": self._correction,
        }
        pending: Any = Pending
        self.pending = pending[parts["StepT"], self._order]
        self._event = _union(*(_filled(kind, parts) for kind in Event.__subclasses__()))
        self._decoder = msgspec.json.Decoder(self._event)
        self._creation = msgspec.json.Decoder(_filled(GameCreated, {**parts, "DataT": msgspec.Raw}))
        self._data = lru_cache(_SETS_OF_FIGURES)(msgspec.json.Decoder(types.data).decode)
        self.summarise: Callable[[bytes], MoveSummary] = msgspec.json.Decoder(_filled(MoveSummary, parts)).decode

    @property
    def is_shipped(self) -> bool:
        return type(self.ruleset).__module__.startswith("pbem.")

    def generate_schemas(self) -> Schemas:
        types, id = self.ruleset.types, self.ruleset.id
        groups: dict[str, Any] = {
            "orders": [*types.orders, End, Resign, If, During],
            "conditions": types.conditions,
            "corrections": types.corrections,
            "facts": types.facts,
            "steps": types.steps,
        }
        folders = {cls.__name__: folder for folder, classes in groups.items() for cls in classes}
        shared = {
            cls.__name__: f"{base.__name__.lower()}s" for base in (Event, Motion) for cls in base.__subclasses__()
        }

        def folder_of(name: str, is_shared: bool) -> str:
            return f"{id}/{({**folders, **shared} if is_shared else {**shared, **folders}).get(name, 'parts')}"

        roots = {
            "event": self._event,
            "order": self._order,
            "correction": self._correction,
            "fact": self._fact,
            "options": types.options,
            "view": types.view,
            "catalog_entry": types.catalog_entry,
            "position": types.position,
        }
        named = {f"{id}/{name}.json": root for name, root in roots.items()}
        return schemas.generate(named, folder_of)

    @property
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
        try:
            self.check("event", data)
        except SchemaViolation:
            self.check_listed(event)
            raise
        return canonical(data)

    def check_listed(self, value: Any) -> None:
        """Name a class in `value` that the ruleset's author left out of `types`, which a schema's error does not."""
        for part in unlisted(self.ruleset.types, value):
            raise SchemaViolation(f"{type(part).__name__} is not listed in the Types of {self.ruleset.id}") from None

    def decode(self, body: bytes) -> Event:
        event: Event = self._decoder.decode(body)
        return event

    def decode_creation(self, body: bytes) -> GameCreated:
        """Games that record the same figures share one copy, which is most of what a small game takes."""
        created: GameCreated = self._creation.decode(body)
        return replace(created, setup=replace(created.setup, data=self._data(bytes(created.setup.data))))

    def order(self, data: Any) -> Order:
        order: Order = self._convert("order", data, self._order)
        return order

    def correction(self, data: Any) -> Correction:
        correction: Correction = self._convert("correction", data, self._correction)
        return correction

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
def _entry_points() -> dict[str, EntryPoint]:
    return {point.name: point for point in entry_points(group="pbem.rulesets")}


@cache
def _loaded(ruleset: str) -> Format | None:
    """A broken package of somebody else's must not stop the other games."""
    point = _entry_points()[ruleset]
    try:
        return Format(point.load()())
    except Exception as error:
        if point.module.startswith("pbem."):
            raise
        log.error('The ruleset "%s" cannot be loaded from %s: %r', point.name, point.value, error)
        return None


@cache
def installed() -> dict[str, Format]:
    return {ruleset: format for ruleset in sorted(_entry_points()) if (format := _loaded(ruleset))}


def is_registered(ruleset: str) -> bool:
    """Without importing it."""
    return ruleset in _entry_points()


def format_of(ruleset: str) -> Format:
    # A command about one game does not import the others.
    is_alone = ruleset in _entry_points() and not installed.cache_info().currsize
    if not (format := _loaded(ruleset) if is_alone else installed().get(ruleset)):
        raise UnknownRuleset(f'There is no ruleset "{ruleset[:40]}". This server has {", ".join(installed())}.')
    return format
