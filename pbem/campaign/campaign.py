"""The games of one server: loading them, and storing what changes them."""

import threading
from collections import OrderedDict
from collections.abc import Callable
from dataclasses import replace
from datetime import UTC, datetime

from pbem.engine.records import Seat
from pbem.engine.report import Section
from pbem.engine.shelf import Shelf
from pbem.history import briefing
from pbem.history.events import MovePlayed
from pbem.history.game import Game, replay
from pbem.history.referee import Change
from pbem.history.seen import SeenEvent, seen_by
from pbem.storage import Store
from pbem.storage.rows import Commit, GameRow, Held, Notice, SeatRow

Clock = Callable[[], float]
CACHED_GAMES = 256


class NoSuchGame(LookupError):
    def __init__(self, id: str) -> None:
        super().__init__(f'There is no game "{id[:40]}".')


class Campaign:
    def __init__(self, store: Store, clock: Clock, shelf_of: Callable[[str], Shelf] = lambda ruleset: {}) -> None:
        self.store, self.clock, self.shelf_of = store, clock, shelf_of
        # Up to when all mail is known to have reached the inbox. A door that fetches its mail may lag behind.
        self.heard_until = clock
        self._cache: OrderedDict[str, Game] = OrderedDict()
        self._cache_lock = threading.Lock()
        self._locks = [threading.Lock() for _ in range(64)]

    def now(self) -> datetime:
        return datetime.fromtimestamp(int(self.clock()), UTC)

    def lock(self, id: str) -> threading.Lock:
        """Spares this process's threads a conflict. Between processes the database decides."""
        return self._locks[hash(id) % len(self._locks)]

    def row(self, id: str) -> GameRow:
        if not (row := self.store.game(id)):
            raise NoSuchGame(id)
        return row

    def game(self, id: str, at: int | None = None) -> Game:
        """The game as it is now, or as it was at a position."""
        cached = self._cache.get(id)
        if cached and (at is None or at >= cached.position):
            game = cached.advanced(self.store.links(id, cached.position, at))
        elif links := self.store.links(id, 0, at):
            game = replay(links)
        else:
            raise NoSuchGame(id)
        if at is None:
            self.remember(game)
        return game

    def remember(self, game: Game) -> None:
        """Only for a game whose events are all stored."""
        with self._cache_lock:
            self._cache[game.id] = game
            self._cache.move_to_end(game.id)
            if len(self._cache) > CACHED_GAMES:
                self._cache.popitem(last=False)

    def seen(self, game: Game, seat: Seat | None, after: int, until: int | None = None) -> list[SeenEvent]:
        links = self.store.links(game.id, after, min(until or game.position, game.position))
        return [seen_by(seat, game.format.decode(link.body), link.hash) for link in links]

    def report(self, game: Game, seat: Seat | None) -> list[Section]:
        """With the story since the seat last answered; for the public, since the last two moves."""
        since = game.position - 1 if seat is None else game.table.last_answers.get(seat, 1)
        return briefing.report(game, seat, self.seen(game, seat, since - 1))

    def commit_for(
        self, before: Game | None, change: Change, row: GameRow, seats: list[SeatRow], held: list[Held]
    ) -> Commit:
        """The write that a change calls for: its events, who must hear of it, and when the game is next due."""
        game = change.game
        open_ids = {prompt.id for prompt in game.play.pending.prompts}
        movers = {event.seat for event in change.events if isinstance(event, MovePlayed)}
        stale = [
            h.seat
            for h in held
            if game.play.pending.ending or (h.prompt not in open_ids if h.prompt else h.seat in movers)
        ]
        # Nobody is timed out, and no bot tries again, while their orders wait on a bug.
        waiting = [p for p in game.play.pending.prompts if all(p.id != h.prompt for h in held)]
        times = [
            self.clock() if p.question.seat in game.created.bots else game.table.deadlines[p.id].timestamp()
            for p in waiting
        ]
        return Commit(
            game=replace(row, status=game.status, position=game.position, due=min(times, default=None)),
            links=change.links,
            notices=[
                Notice(game.id, seat.seat) for seat in seats if seat.email and _concerns(before, change, seat.seat)
            ],
            released=stale,
        )


def _concerns(before: Game | None, change: Change, seat: Seat) -> bool:
    """Letters go out for a new question, a new deadline, a missed turn, and the end of one's game."""
    after = change.game
    if before is None or (after.status, seat in after.play.pending.out) != (
        before.status,
        seat in before.play.pending.out,
    ):
        return True
    own = [event for event in change.events if isinstance(event, MovePlayed) and event.seat == seat]
    prompt = after.prompt_for(seat)
    if prompt and prompt != before.prompt_for(seat):
        # Someone playing a turn bit by bit at a screen needs no letter for each bit.
        return not (own and after.table.is_reopened(prompt))
    if prompt and after.table.deadlines[prompt.id] != before.table.deadlines[prompt.id]:
        return True
    return any(event.door == "deadline" and event.public for event in own)
