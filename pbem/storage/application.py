"""The eventsourcing application: one envelope for all events, over either database's recorder."""

from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

import msgspec
from eventsourcing import application
from eventsourcing.persistence import ApplicationRecorder, JSONTranscoder, Mapper, StoredEvent
from eventsourcing.utils import Environment, EnvType

from pbem.history.chain import DamagedHistory, Link


@dataclass(frozen=True)
class Envelope:
    originator_id: str
    originator_version: int
    link: Link
    # eventsourcing asks for one; the event's own time is inside its hashed body.
    timestamp: datetime = datetime(1970, 1, 1, tzinfo=UTC)


class _State(msgspec.Struct, gc=False):
    salt: str
    hash: str
    body: msgspec.Raw


_read_state = msgspec.json.Decoder(_State).decode


class _Mapper(Mapper[str]):
    """Stores the hashed bytes unchanged, under the event's stable type name."""

    def to_stored_event(self, domain_event: Any) -> StoredEvent:
        link = domain_event.link
        state = msgspec.json.encode(_State(link.salt, link.hash, msgspec.Raw(link.body)))
        return StoredEvent(domain_event.originator_id, link.position, link.type, state)

    def to_domain_event(self, stored_event: StoredEvent) -> Any:
        """The bare link, since its reader knows which game it asked for."""
        position = stored_event.originator_version
        try:
            state = _read_state(stored_event.state)
        except (msgspec.DecodeError, UnicodeDecodeError):
            game = stored_event.originator_id
            raise DamagedHistory(f"The history of game {game} is damaged at position {position}.") from None
        return Link(position, stored_event.topic, state.salt, bytes(state.body), state.hash)


class Application(application.Application[str]):
    name = "pbem"

    def __init__(self, recorder: ApplicationRecorder) -> None:
        self._recorder = recorder
        super().__init__()

    def construct_env(self, name: str, env: EnvType | None = None) -> Environment:
        # The stock one reads the process's variables, where a stray one could change how games are stored.
        return Environment(name, {})

    def construct_mapper(self) -> Mapper[str]:
        return _Mapper(JSONTranscoder())

    def construct_recorder(self) -> ApplicationRecorder:
        return self._recorder
