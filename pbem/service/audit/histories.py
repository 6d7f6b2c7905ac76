"""Read, export and audit a history, as far as the one who asks may."""

import hashlib
import io
from collections.abc import Iterator, Sequence
from functools import partial

from pbem.history.audit import export
from pbem.history.audit.verify import Audit, audit
from pbem.history.chain import Link
from pbem.history.game import Game
from pbem.history.reports import story
from pbem.history.reports.seen import Reader
from pbem.service.audit import secrecy
from pbem.service.audit.past import StoredHistory, check_position
from pbem.service.errors import Forbidden, Missing
from pbem.service.play import game_master
from pbem.service.transactions.permissions import is_organiser, own_seat, require_begun
from pbem.service.transactions.unit_of_work import GameUpdate

_AUDITS_KEPT = 32
_audits: dict[bytes, Audit] = {}


def history(update: GameUpdate) -> StoredHistory:
    service, id = update.service, update.before.id
    return StoredHistory(
        update.before, partial(service.store.events.links, id), partial(service.game, id), service.told
    )


def reader(update: GameUpdate, viewpoint: str | None = None, *, secrets: bool = False) -> Reader:
    """Their own knowledge, or once the game is over a player's of everything. The operator has to ask for more."""
    uow, own = update.uow, update.seat
    seat = own if viewpoint is None else update.seat_named(viewpoint)
    if (own is not None or update.row.listing == "archive") and secrecy.is_open(update.service, update.game):
        return Reader(seat, True, uow.zone)
    if seat != own or secrets:
        if not uow.actor.operator:
            raise Forbidden("secret", "Another seat's secrets are open only to the players, once the game is over.")
        whose = "everyone's" if secrets or seat is None else f"{update.game.names[seat]}'s"
        secrecy.operator_saw(update, f"read {whose} secrets", None if secrets else seat)
    return Reader(seat, secrets, uow.zone)


def position(update: GameUpdate, at: int | None) -> Game:
    return history(update).position(at)


def step(update: GameUpdate, at: int, readers: Sequence[Reader]) -> tuple[Game, list[story.Entry]]:
    """The game at a position, and each reader's entry for the event that led there, for the price of one replay."""
    check_position(update.before, at)
    past = history(update)
    happening = next(story.happenings(links := past.links(at - 1, at), past.game_at))
    is_at_hand = at == update.before.position or links[0].type == "rewound"
    then = past.game_at(at) if is_at_hand else happening.before.advanced(links)
    return then, [story.told_of(update.before, happening, reader, with_dice=True) for reader in readers]


def log(update: GameUpdate, reader: Reader, only: story.Filter) -> Iterator[story.Entry]:
    return history(update).log(reader, only)


def start_of_turn(update: GameUpdate, turn: int) -> int:
    require_begun(update)
    if not (found := history(update).start_of_turn(turn)):
        raise Missing("no_such_turn", f"The game has not reached turn {turn}.")
    return found


def exported(update: GameUpdate) -> Iterator[bytes]:
    require_begun(update)
    if update.uow.actor.operator:
        secrecy.operator_saw(update, "exported the game, with all its secrets and the seed of its dice")
    else:
        _require_open(update)
        if update.seat is None and is_organiser(update) and not _has_exported(update):
            game_master.record(update, "exported")
    links = [*_links(update), *update.change.links]
    return export.write(update.game, links, update.row.seed, update.service.signing_key, update.now)


def _has_exported(update: GameUpdate) -> bool:
    """Since the game last ended. Fetching the same secrets again adds nothing to the history."""
    for position in range(update.before.position, 0, -1):
        [link] = update.service.store.events.links(update.before.id, position - 1, position)
        if link.type == "seed_revealed":
            break
        if getattr(update.before.format.decode(link.body), "deed", None) == "exported":
            return True
    return False


def audited(update: GameUpdate) -> Audit:
    """Raises BadExport if what the server holds is not sound."""
    require_begun(update)
    _require_open(update)
    # It runs every move again, and the same bytes get the same verdict. A signature would differ each time.
    data = b"".join(export.write(update.before, _links(update), update.row.seed))
    if not (found := _audits.get(key := hashlib.sha256(data).digest())):
        found = audit(export.read(io.BytesIO(data)))
        if len(_audits) >= _AUDITS_KEPT:
            _audits.clear()
        _audits[key] = found
    return found


def _require_open(update: GameUpdate) -> None:
    if not (is_organiser(update) or update.row.listing == "archive"):
        own_seat(update)
    if update.game.status != "finished":
        raise Forbidden(
            "running", "That holds every secret and the seed of the dice, so it waits until the game is over."
        )
    if not secrecy.is_open(update.service, update.game):
        raise Forbidden("parent_running", "This is a fork, and holds the secrets of a game that is still running.")


def _links(update: GameUpdate) -> list[Link]:
    return update.service.store.events.links(update.before.id, 0, update.before.position)
