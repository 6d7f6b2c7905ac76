"""The games of one server, and loading them."""

import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import cached_property
from ipaddress import IPv4Network, IPv6Network
from weakref import WeakValueDictionary

import msgspec

from pbem.engine.render.report import Paragraph, Section
from pbem.engine.shelf import Shelf
from pbem.history.audit import receipts
from pbem.history.chain import DamagedHistory
from pbem.history.game import Game, NeedsThePast
from pbem.history.reports.seen import Reader, SeenEvent, seen_by
from pbem.service.audit.told_entries import ToldEntries
from pbem.service.lobby.plans import Plan
from pbem.service.recovery import integrity
from pbem.service.transactions import loading
from pbem.service.transactions.game_cache import GameCache
from pbem.storage import Store
from pbem.storage.rows import Alert, Commit, GameRow, Memo
from pbem.storage.tables.base import SHORTEST_OUTAGE

Clock = Callable[[], float]


class NoSuchGame(LookupError):
    def __init__(self, id: str) -> None:
        super().__init__(f'There is no game "{id[:40]}".')


def remedy_for(id: str) -> str:
    return f'Stop the server, and run "pbem repair {id} BACKUP" with a backup from before the damage.'


@dataclass(frozen=True)
class ServiceConfig:
    """What the operator has chosen."""

    # Who else may create games: "anyone", or addresses and @domains in lower case.
    creators: tuple[str, ...] = ("anyone",)
    invitations_a_day: int = 20
    address: str = "pbem@localhost"
    public_url: str | None = None
    # Where this server listens. It is set only while letters stay on this machine.
    local_url: str | None = None
    # The operator's own address.
    operator: str = "postmaster@localhost"
    # Who may join open games and read the ratings, in the form of `creators`. With none, it follows those.
    members: tuple[str, ...] = ()
    # Where webhooks may lead, besides public addresses.
    webhook_networks: tuple[IPv4Network | IPv6Network, ...] = ()

    def link(self, token: str) -> str | None:
        """What opens the pages for a token's holder, if they can reach them."""
        return self.url(f"/open/{token}")

    def url(self, path: str) -> str | None:
        root = self.public_url or self.local_url
        return root and root + path

    def may_create(self, email: str) -> bool:
        return _is_among(email, self.creators)

    def is_member(self, email: str) -> bool:
        """An operator who alone creates games opens a seat for others to take."""
        usual = ("anyone",) if set(self.creators) <= {"operator"} else self.creators
        return _is_among(email, self.members or usual)


def _is_among(email: str, allowed: tuple[str, ...]) -> bool:
    return bool({"anyone", email, "@" + email.rpartition("@")[2]} & set(allowed))


class Service:
    def __init__(
        self,
        store: Store,
        clock: Clock,
        shelf_of: Callable[[str], Shelf] = lambda ruleset: {},
        config: ServiceConfig = ServiceConfig(),
    ) -> None:
        self.store, self.clock, self.shelf_of, self.config = store, clock, shelf_of, config
        self.directory = store.directory
        # Up to when all mail is known to have reached the inbox. Mail that is fetched by IMAP may lag behind.
        self.heard_until = clock
        # When the server last noted that it runs. What is due much later waits until an outage would be known.
        self.beaten: float | None = None
        # What the clock showed then, by which it is seen to have been set back.
        self.clock_was: float | None = None
        self._cache, self.told = GameCache(), ToldEntries()
        self._locking = threading.Lock()
        self._locks: WeakValueDictionary[str, threading.Lock] = WeakValueDictionary()

    @cached_property
    def signing_key(self) -> bytes:
        return self.store.secrets.signing_key()

    def receipt_for(self, game: Game, at: datetime) -> str:
        """`game` is as it stands `at` that time."""
        return receipts.signed(self.signing_key, game.id, game.position, game.head, at)

    def heard(self) -> float:
        """Up to when silence may be counted."""
        return self.heard_until() if self.beaten is None else min(self.heard_until(), self.beaten + SHORTEST_OUTAGE)

    def now(self) -> datetime:
        return datetime.fromtimestamp(int(self.clock()), UTC)

    def lock(self, id: str) -> threading.Lock:
        """Spares this process's threads a conflict. Between processes the database decides."""
        with self._locking:
            return self._locks.setdefault(id, threading.Lock())

    def row(self, id: str) -> GameRow:
        if not (row := self.store.games.row(id)):
            raise NoSuchGame(id)
        return row

    def game(self, id: str, at: int | None = None) -> Game:
        """The game as it is now, or as it was at a position. Until it starts, it is at position 0."""
        try:
            return self._loaded(id, at)
        except Exception:
            self.check(id)
            raise

    def _loaded(self, id: str, at: int | None) -> Game:
        game, latest = None, self._cache.latest(id)
        start = latest if at is None or (latest and latest.position <= at) else self._cache.shortly_before(id, at)
        if start and start.position == at:
            return start
        if start:
            with suppress(NeedsThePast):
                game = start.advanced(self.store.events.links(id, start.position, at))
        if not game and not (game := loading.load(self.store, id, at, latest)):
            if (row := self.row(id)).plan:
                return Plan.of(row).game()
            # It has started since its events were looked for, or they are gone.
            if not (game := loading.load(self.store, id, at)):
                raise NoSuchGame(id)
        if game.id != id:
            # Before its fork, a history is that of the parent.
            return replace(game, admin=replace(game.admin, id=id))
        if at is None:
            self.remember(game)
        else:
            self._cache.keep_earlier(game)
        return game

    def check(self, id: str) -> None:
        """Stop the game and raise DamagedHistory, if what is stored of it is damaged."""
        if fault := integrity.fault_in(self.store, id):
            self.note_damage(id, fault)
            raise DamagedHistory(f"Game {id} is damaged, and stopped until the operator has repaired it: {fault}.")

    def note_damage(self, id: str, fault: str) -> None:
        commit = Commit(damaged=(id, fault))
        if id not in self.store.games.damaged():
            commit.alerts = [Alert(f"Game {id} is damaged", f"It is stopped, since {fault}. {remedy_for(id)}")]
            text = f"Game {id} is damaged. It waits until the operator has repaired it, and no deadline passes."
            sections = msgspec.json.encode([Section("", [Paragraph(text)])])
            is_running = not (row := self.store.games.row(id)) or row.status != "finished"
            for email in {seat.email for seat in self.store.games.seats(id) if seat.email and is_running}:
                if (person := self.directory.person(email)) and person.mail == "on":
                    commit.memos.append(Memo(email, f"Game {id} is stopped for now", sections, None))
        self.store.commit(commit)
        self.forget(id)

    def forget(self, id: str) -> None:
        self._cache.forget(id)
        self.told.clear()

    def game_of(self, row: GameRow) -> Game:
        """At the row's position or later. It needs no query if nothing has happened since it was last loaded."""
        if (cached := self._cache.latest(row.id)) and cached.position == row.position:
            return cached
        return self.game(row.id)

    def remember(self, game: Game) -> None:
        """Only for a game whose events are all stored."""
        if (before := self._cache.keep_latest(game)) and loading.is_snapshot_due(before.size, game.size):
            loading.keep(self.store, game.id, game)

    def seen(self, game: Game, reader: Reader, after: int, until: int | None = None) -> list[SeenEvent]:
        links = self.store.events.links(game.id, after, min(until or game.position, game.position))
        return [seen_by(reader, game, link) for link in links]
