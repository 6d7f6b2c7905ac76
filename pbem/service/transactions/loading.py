"""Load a game from the nearest snapshot, and leave snapshots along the way."""

from contextlib import suppress
from itertools import accumulate, pairwise

from pbem.history import snapshots
from pbem.history.chain import Link
from pbem.history.game import Game, beginning, rewind_targets
from pbem.storage import StorageError, Store

# In bytes of events. That is some two hundred small moves, or a few of the largest turns.
SNAPSHOT_EVERY = 100_000


def is_snapshot_due(size_before: int, size: int) -> bool:
    return size // SNAPSHOT_EVERY > size_before // SNAPSHOT_EVERY


def load(store: Store, id: str, at: int | None, known: Game | None = None) -> Game | None:
    """None if it has no events. `known` is the game at any other position, and saves reading its first event."""
    if known and known.position:
        start = known.at_start()
    elif first := store.events.links(id, 0, 1):
        start = beginning(first[0])
    else:
        return None
    latest = at
    while True:
        game, links = _nearest(store, id, start, latest, at)
        # A rewind may lead to before the snapshot.
        if (latest := min(rewind_targets(links), default=game.position)) >= game.position:
            break
    sizes = pairwise(accumulate((len(link.body) for link in links), initial=game.size))
    stops = {link.position for link, pair in zip(links, sizes, strict=True) if is_snapshot_due(*pair)}
    made = {}
    for _, game in game.walk(links, stops):  # noqa: B020
        if game.position in stops:
            made[game.position] = snapshots.frozen(game)
    _store(store, id, game, made)
    return game


def _nearest(store: Store, id: str, start: Game, latest: int | None, until: int | None) -> tuple[Game, list[Link]]:
    data = store.events.snapshot(id, snapshots.code_of(start.format), latest)
    if data and (game := snapshots.thawed(start, data)):
        links = store.events.links(id, game.position - 1, until)
        if links and links[0].hash == game.head:
            return game, links[1:]
    return start, store.events.links(id, 0, until)


def keep(store: Store, id: str, game: Game) -> None:
    _store(store, id, game, {game.position: snapshots.frozen(game)})


def _store(store: Store, id: str, game: Game, made: dict[int, bytes | None]) -> None:
    if sound := {position: data for position, data in made.items() if data}:
        with suppress(StorageError):
            store.events.keep_snapshots(id, snapshots.code_of(game.format), sound)
