"""The eventsourcing application: one envelope for all events, and our own rows in the same transaction."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from importlib.resources import files
from pathlib import Path
from typing import Any

import msgspec
from eventsourcing.application import Application
from eventsourcing.persistence import JSONTranscoder, Mapper, StoredEvent
from eventsourcing.sqlite import SQLiteApplicationRecorder, SQLiteCursor, SQLiteFactory
from eventsourcing.utils import Environment, EnvType

from pbem.history.chain import Link


@dataclass(frozen=True)
class Envelope:
    originator_id: str
    originator_version: int
    link: Link
    # eventsourcing asks for one; the event's own time is inside its hashed body.
    timestamp: datetime = datetime(1970, 1, 1, tzinfo=UTC)


class _State(msgspec.Struct):
    salt: str
    hash: str
    body: msgspec.Raw


class _Mapper(Mapper[str]):
    """Stores the hashed bytes unchanged, under the event's stable type name."""

    def to_stored_event(self, domain_event: Any) -> StoredEvent:
        link = domain_event.link
        state = msgspec.json.encode(_State(link.salt, link.hash, msgspec.Raw(link.body)))
        return StoredEvent(domain_event.originator_id, link.position, link.type, state)

    def to_domain_event(self, stored_event: StoredEvent) -> Any:
        state, position = msgspec.json.decode(stored_event.state, type=_State), stored_event.originator_version
        link = Link(position, stored_event.topic, state.salt, bytes(state.body), state.hash)
        return Envelope(str(stored_event.originator_id), position, link)


class Recorder(SQLiteApplicationRecorder):
    def construct_create_table_statements(self) -> list[str]:
        ours = (files(__package__) / "tables.sql").read_text("utf-8").split(";")
        return [*super().construct_create_table_statements(), *ours]

    def _insert_events(self, c: SQLiteCursor, stored_events: Sequence[StoredEvent], **kwargs: Any) -> Any:
        ids = super()._insert_events(c, stored_events)
        write_rows: Callable[[SQLiteCursor], None] = kwargs["rows"]
        write_rows(c)
        return ids


class Games(Application[str]):
    name = "pbem"
    recorder: Recorder

    def __init__(self, file: Path) -> None:
        settings = {"SQLITE_DBNAME": file.resolve().as_uri(), "SQLITE_LOCK_TIMEOUT": "30", "ORIGINATOR_ID_TYPE": "text"}
        super().__init__({"PERSISTENCE_MODULE": "eventsourcing.sqlite", **settings})

    def construct_env(self, name: str, env: EnvType | None = None) -> Environment:
        # The stock one reads the process's variables, where a stray one could send games to memory.
        return Environment(name, dict(env or {}))

    def construct_mapper(self) -> Mapper[str]:
        return _Mapper(JSONTranscoder())

    def construct_recorder(self) -> Recorder:
        assert isinstance(self.factory, SQLiteFactory)
        return Recorder(self.factory.datastore)
