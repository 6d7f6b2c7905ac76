"""Load a game from the nearest snapshot, and leave snapshots along the way."""

from contextlib import suppress

from pbem.history import snapshots
from pbem.history.chain import Link
from pbem.history.game import Game, beginning, rewind_targets
from pbem.storage import StorageError, Store

SNAPSHOT_EVERY = 200


def load(store: Store, id: str, at: int | None) -> Game | None:
    """None if it has no events."""
    if not (first := store.events.links(id, 0, 1)):
        return None
    start, latest = beginning(first[0]), at
    while True:
        game, links = _nearest(store, id, start, latest, at)
        # A rewind may lead to before the snapshot.
        if (latest := min(rewind_targets(links), default=game.position)) >= game.position:
            break
    for _, game in game.walk(links, stops=range(0, 2**62, SNAPSHOT_EVERY)):  # noqa: B020
        if game.position % SNAPSHOT_EVERY == 0:
            keep(store, id, game)
    return game


def _nearest(store: Store, id: str, start: Game, latest: int | None, until: int | None) -> tuple[Game, list[Link]]:
    data = store.events.snapshot(id, snapshots.code_of(start.format), latest)
    if data and (game := snapshots.thawed(start, data)):
        links = store.events.links(id, game.position - 1, until)
        if links and links[0].hash == game.head:
            return game, links[1:]
    return start, store.events.links(id, 0, until)


def keep(store: Store, id: str, game: Game) -> None:
    if data := snapshots.frozen(game):
        with suppress(StorageError):
            store.events.keep_snapshot(id, game.position, snapshots.code_of(game.format), data)
