"""After a restore, players know what the dice did next, and tokens that were ended since would work again.

So every unfinished game gets a new seed, and every token a new key.
"""

import secrets
from datetime import UTC, datetime
from functools import partial
from textwrap import shorten

import msgspec
from msgspec import structs

from pbem.engine.dice import commitment
from pbem.engine.records import Seat
from pbem.engine.render.report import Example, Items
from pbem.history import events, interventions, referee
from pbem.history.reports.announcements import when
from pbem.history.reports.seen import Reader
from pbem.service.core import Service
from pbem.service.people.seat_holders import hand_over
from pbem.service.play.notices import send_report, tell_organiser
from pbem.service.transactions.actor import SERVICE
from pbem.service.transactions.committing import transact
from pbem.service.transactions.unit_of_work import GameUpdate, UnitOfWork, zone_of
from pbem.storage import StorageError
from pbem.storage.rows import Commit, GameRow, new_key

_VOID = (
    "All earlier letters, links and tokens are void. Please reply to this "
    'letter. A browser must sign in again, and a program needs a new token, which a reply of "sign in" brings. '
    "If you had committed to a secret for the dice, commit to a new one."
)
# Prompts' ids have nine digits at most, and a game has fewer positions than this.
_POSITIONS = 10**6


def renew_all(service: Service) -> tuple[int, list[str]]:
    """Returns how many games were running, and what kept any from being reseeded. Those are marked as stuck."""
    store, failures = service.store, []
    offered = {row.id: _offered_seats(service, row.id) for row in store.games.newest() if row.status != "finished"}
    saved = max([store.heartbeat.last_beat(), *(row.changed for row in store.games.newest())])
    _void_tokens(service)
    for id, seats in offered.items():
        try:
            transact(service, SERVICE, partial(_renew, id, seats, saved), id)
        except StorageError:
            raise
        except Exception as error:
            store.commit(Commit(stuck=id))
            if id not in store.games.damaged():
                failures.append(f"Game {id} keeps its old seed, since it failed with {type(error).__name__}.")
    return sum(row.status in ("playing", "paused") for row in store.games.newest()), failures


def renew_one(service: Service, id: str) -> None:
    """A game that has lost its last events."""

    def work(uow: UnitOfWork) -> None:
        update = uow.open(id)
        update.row = _with_new_ids(update.row)
        for row in list(update.seats):
            hand_over(update, row.seat, row.email)
        if update.game.status != "finished":
            _renew(id, set(), 0, uow)
        elif not update.game.admin.dice_sources.seed:
            update.record(events.SeedRevealed(1, update.change.next, update.now, update.row.seed.hex()))

    transact(service, SERVICE, work, id)


def _offered_seats(service: Service, game: str) -> set[int | None]:
    return {row.seat for row in service.directory.awaited_in(game) if row.kind in ("seat", "release")}


def _void_tokens(service: Service) -> None:
    """From the rows alone, so that a game which cannot be loaded keeps no token either."""
    store, commit = service.store, Commit()
    store.directory.drop_access()
    store.feed.forget()
    for person in service.directory.people():
        commit.new_keys += [(person.email, "key", new_key()), (person.email, "mail_key", new_key())]
    for row in store.games.newest():
        commit.games.append((_with_new_ids(row), ()))
        commit.rekeyed += [seat._replace(key=new_key(), mail_key=new_key()) for seat in store.games.seats(row.id)]
    store.commit(commit)


def _with_new_ids(row: GameRow) -> GameRow:
    """At random, since one backup may be restored twice."""
    return row._replace(key=new_key(), prompt_offset=_POSITIONS + secrets.randbelow(998 * _POSITIONS))


def _renew(id: str, offered: set[int | None], saved: float, uow: UnitOfWork) -> None:
    update = uow.open(id)
    losses = [_what_is_lost(update, row.seat, saved) for row in update.seats]
    retired, seed = update.row.seed, secrets.token_bytes(32)
    update.row = update.row._replace(seed=seed)
    if plan := update.plan:
        plan.draft = msgspec.json.encode(structs.replace(plan.created, commitment=commitment(seed)))
        # They may have been revealed since.
        plan.commitments, plan.early = {}, [*plan.entropy]
    else:
        dice = referee.dice_for(update.game, seed, new_seed=True)
        update.record(interventions.reseeded(update.game, dice, "restore", retired.hex(), commitment(seed), uow.now))
    for row in update.seats:
        if not plan or plan.answers[row.seat] != "declined":
            send_report(update, row.seat, f"{losses[row.seat]} {_VOID}")
    _ask_organiser(update, offered)


def _what_is_lost(update: GameUpdate, seat: Seat, saved: float) -> str:
    """The backup cannot know of later moves, so this names the last that are kept."""
    game, service, zone = update.game, update.service, zone_of(update.service, update.seats[seat].email) or UTC
    words = (
        f"The game was restored from a backup{f' of {when(datetime.fromtimestamp(saved, UTC), zone)}' * bool(saved)}."
    )
    if not game.position:
        return f"{words} Any later answer to the invitation is lost, and so is any move."
    last = service.seen(game, Reader(seat), game.position - 1)[0]
    words += f" It is back at position {game.position}, of {when(last.at, zone)}. Every later move and message is lost."
    if position := game.admin.last_answers.get(seat):
        own = service.seen(game, Reader(seat), position - 1, position)[0]
        orders = shorten("; ".join(own.orders), 150, placeholder=" ...")
        return f'{words} The last of your moves that is kept is of {when(own.at, zone)}: "{orders}".'
    return f"{words} None of your moves is kept."


def _ask_organiser(update: GameUpdate, offered: set[int | None]) -> None:
    """Only they can know whether a seat had changed hands since."""
    game, lines = update.game, []
    for row, name in zip(update.seats, game.names, strict=True):
        holder = "a bot" if row.seat in game.admin.bots else _hint_at(row.email) if row.email else "no address"
        holder = "a person" if row.email and update.row.is_anonymous else holder
        lines.append(f"{name}: {holder}.{' The offer of this seat to another is void.' * (row.seat in offered)}")
    saved = when(datetime.fromtimestamp(update.row.changed, UTC), zone_of(update.service, update.row.organiser) or UTC)
    text = (
        f"{game.play.ruleset.name} game {game.id} was restored from a backup, to how it was on "
        f"{saved}. Any later change of a seat is undone. Please check "
        "who has each seat, and replace anyone who had left."
    )
    example = Example(f"replace {game.names[-1]} with NAME@example.org in game {game.id}")
    subject = f"Please check the seats of game {game.id}"
    if update.row.organiser:
        tell_organiser(update, subject, text, Items(lines), example)
    else:
        update.uow.alert(subject, " ".join([text, *lines]))


def _hint_at(email: str) -> str:
    """Enough to tell two people apart. The organiser of a rematch was never given the addresses."""
    user, _, domain = email.rpartition("@")
    return f"{user[:2]}...@{domain}"
