"""Find a game whose stored rows have been damaged, and put it right from a backup. No rule is run."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import zip_longest

import msgspec

from pbem.engine.dice import commitment
from pbem.history.chain import GENESIS, DamagedHistory, Link, chained
from pbem.service.errors import Denied
from pbem.service.lobby.plans import Plan
from pbem.storage import StorageError, Store
from pbem.storage.rows import GameRow, new_key

NO_ROW = "its row in the table of games is missing"
# The last of these says whether a game is over, whatever has been voted on, announced or exported since.
_SETS_STATUS = ("move_played", "seed_revealed", "rewound", "forked")


class _Setup(msgspec.Struct):
    names: list[str]


class _Glance(msgspec.Struct):
    type: str
    ruleset: str = ""
    setup: _Setup = msgspec.field(default_factory=lambda: _Setup([]))
    commitment: str | None = None
    seed: str | None = None
    retired: str | None = None


_glance = msgspec.json.Decoder(_Glance).decode


def _follows(link: Link | None, position: int, head: str) -> bool:
    with suppress(ValueError, msgspec.DecodeError):
        if link and (link.position, link.hash) == (position, chained(head, link.salt, link.body)):
            return link.type == _glance(link.body).type
    return False


def _readable(store: Store, id: str) -> list[Link | None]:
    """By position, with None for each that is lost."""
    with suppress(DamagedHistory):
        links = store.events.links(id)
        if all(link.position == position for position, link in enumerate(links, 1)):
            return [*links]
    found: list[Link | None] = []
    for position in range(1, (row.position if (row := store.games.row(id)) else 0) + 1):
        found.append(None)
        with suppress(DamagedHistory):
            found[-1] = next(iter(store.events.links(id, position - 1, position)), None)
    return found


def _sound(*copies: Sequence[Link | None]) -> Iterator[Link]:
    """The longest chain that these copies of a history hold between them."""
    head = GENESIS
    for position, candidates in enumerate(zip_longest(*copies), 1):
        if not (link := next((each for each in candidates if _follows(each, position, head)), None)):
            return
        head = link.hash
        yield link


def _first(row: GameRow, links: Sequence[Link]) -> _Glance:
    return _glance(links[0].body if links else Plan.of(row).draft)


def _commitment(row: GameRow, links: Sequence[Link]) -> str | None:
    bodies = [Plan.of(row).draft] if row.plan else (link.body for link in reversed(links) if link.type != "move_played")
    return next((found for body in bodies if (found := _glance(body).commitment)), None)


def fault_in(store: Store, id: str) -> str:
    """Words to follow "Game ID is damaged:", or none. The game may be moving meanwhile."""
    while row := store.games.row(id):
        try:
            fault = _fault(row, _readable(store, id), len(store.games.seats(id)), bool(store.games.held(id)))
        except msgspec.DecodeError:
            fault = "its invitations cannot be read"
        except StorageError as error:
            if "malformed" not in str(error) and "invalid page" not in str(error):
                raise
            fault = "the database cannot read its events"
        if not fault or store.games.row(id) == row:
            return fault
    return NO_ROW * bool(store.games.seats(id))


def _fault(row: GameRow, stored: Sequence[Link | None], seats: int, has_held: bool) -> str:
    links = list(_sound(stored))
    if len(links) < len(stored):
        return f"event {len(links) + 1} is {'changed' if stored[len(links)] else 'missing or unreadable'}"
    if len(links) != row.position:
        return f"it should have {row.position} events, and has {len(links)}"
    first = _first(row, links)
    if seats != len(first.setup.names):
        return f"it should have {len(first.setup.names)} seats, and has {seats}"
    if row.ruleset != first.ruleset:
        return "its row names another ruleset"
    last = next((link.type for link in reversed(links) if link.type in _SETS_STATUS), "")
    is_running = row.status in ("playing", "paused")
    if links and (row.status != "finished" if last == "seed_revealed" else not is_running and last != "forked"):
        return "its row has the wrong status"
    if is_running and row.due is None and not has_held:
        return "its row has no time at which it is due"
    return "" if commitment(row.seed) == _commitment(row, links) else "its seed is not the one that it committed to"


def repair(store: Store, id: str, backup: Store | None, *, may_cut: bool) -> int:
    """Returns how many events were given up. The caller must then renew the game, as after a restore."""
    row, saved = store.games.row(id), backup.games.row(id) if backup else None
    # The backup's keys may have been replaced since.
    row = row or (saved and saved._replace(key=new_key(), revision=0))
    if not row:
        raise Denied("lost", "There is no copy of its row. Try another backup. Nothing was changed.")
    copies = [_readable(store, id), *([_readable(backup, id)] if backup else [])]
    links = list(_sound(*copies))
    if (lost := max(0, row.position - len(links))) and (len(links) < 2 or not may_cut):
        advice = f'"--cut" gives up the {lost} from there on.' if len(links) >= 2 else "Try another backup."
        raise Denied("lost", f"There is no sound copy of event {len(links) + 1}. {advice} Nothing was changed.")
    shown = (_glance(link.body) for link in copies[0] if link and link.type != "move_played" and _is_json(link.body))
    seeds = [row.seed, *([saved.seed] if saved else [])]
    seeds += [bytes.fromhex(seed) for each in shown if (seed := each.seed or each.retired) and _is_hex(seed)]
    wanted = _commitment(row._replace(plan=None) if links else row, links)
    if not (seed_bytes := next((seed for seed in seeds if commitment(seed) == wanted), None)):
        raise Denied("lost", "There is no sound copy of its seed. Try another backup. Nothing was changed.")
    first, kept = _first(row, links), {seat.seat for seat in store.games.seats(id)}
    seats = [seat for seat in (backup.games.seats(id) if backup else ()) if seat.seat not in kept]
    if len(kept) + len(seats) != len(first.setup.names):
        raise Denied("lost", "There is no sound copy of one of its seats. Try another backup. Nothing was changed.")
    row = row._replace(seed=seed_bytes, ruleset=first.ruleset, position=len(links), plan=None if links else row.plan)
    store.rewrite_history(row, links, [seat._replace(key=new_key(), mail_key=new_key()) for seat in seats])
    return lost


def _is_json(body: bytes) -> bool:
    with suppress(msgspec.DecodeError, UnicodeDecodeError):
        return bool(_glance(body))
    return False


def _is_hex(text: str) -> bool:
    return len(text) == 64 and not text.strip("0123456789abcdef")
