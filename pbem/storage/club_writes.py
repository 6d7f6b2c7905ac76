"""The club's part of a commit."""

import secrets
from dataclasses import astuple, replace

from pbem.storage.database import Transaction
from pbem.storage.errors import Conflict
from pbem.storage.rows import Commit

# Whatever changes the projections' sources or rows does this first, so that work begun before it is not stored.
NEXT_REVISION = "UPDATE scoring SET revision = revision + 1"
_THEIR_TOURNAMENTS = "id IN (SELECT tournament FROM entrants WHERE email = ?1) OR organiser = ?1"


def write_club(transaction: Transaction, commit: Commit) -> None:
    run = transaction.run
    for game in commit.unlisted:
        run("DELETE FROM listings WHERE game = ?", game)
    for listing in commit.listings:
        run("INSERT INTO listings VALUES (?,?,?,?,?)", *astuple(listing))
    for participant in commit.participants:
        run("INSERT INTO participants VALUES (?,?,?,?,?)", *astuple(participant))
    for back in commit.reseated:
        where = "WHERE game = ? AND seat = ? AND player = ?"
        run(f"UPDATE participants SET since = ? {where}", back.since, back.game, back.seat, back.player)
    for game in commit.unscored:
        run("INSERT INTO unscored (game) VALUES (?)", game)
    for row in commit.tournaments:
        change = "UPDATE tournaments SET status = ?, due = ?, data = ?, revision = revision + 1"
        if not row.revision:
            run("INSERT INTO tournaments VALUES (?,?,?,?,?,?,?)", *astuple(replace(row, revision=1)))
        elif not run(f"{change} WHERE id = ? AND revision = ?", row.status, row.due, row.data, row.id, row.revision):
            raise Conflict(f"tournament {row.id} has changed since it was read")
    for entrant in commit.entrants:
        again = "ON CONFLICT (tournament, number) DO UPDATE SET name = excluded.name, state = excluded.state"
        run(f"INSERT INTO entrants VALUES (?,?,?,?,?) {again}", *astuple(entrant))


def move_player(transaction: Transaction, old: str, new: str) -> None:
    """The new address may have results of its own, so the games are rated again."""
    run = transaction.run
    run(NEXT_REVISION)
    run("INSERT INTO unscored (game) SELECT game FROM results WHERE player = ? ORDER BY ended", old)
    run(f"UPDATE tournaments SET revision = revision + 1 WHERE {_THEIR_TOURNAMENTS}", old)
    run("UPDATE tournaments SET organiser = ? WHERE organiser = ?", new, old)
    run("UPDATE entrants SET email = ? WHERE email = ?", new, old)
    _rename(transaction, old, new)


def erase_player(transaction: Transaction, email: str) -> None:
    """Before their seats forget them."""
    run = transaction.run
    games = "SELECT game FROM participants WHERE player = ?1 UNION SELECT game FROM seats WHERE lower(email) = ?1"
    private = "publishers = '', listing = '', revision = revision + 1"
    run(f"UPDATE games SET {private} WHERE publishers != '' AND id IN ({games})", email)
    run(f"DELETE FROM listings WHERE list = 'archive' AND game IN ({games})", email)
    run(NEXT_REVISION)
    run(f"UPDATE tournaments SET due = 0, revision = revision + 1 WHERE {_THEIR_TOURNAMENTS}", email)
    run("UPDATE tournaments SET organiser = NULL WHERE organiser = ?", email)
    state = "CASE WHEN state IN ('invited', 'declined') THEN 'declined' ELSE 'withdrawn' END"
    run(f"UPDATE entrants SET email = NULL, name = '', state = {state} WHERE email = ?", email)
    for table in ("participants", "results"):
        run(f"UPDATE {table} SET name = '' WHERE player = ?", email)
    _rename(transaction, email, secrets.token_hex(8))


def _rename(transaction: Transaction, old: str, new: str) -> None:
    transaction.run("DELETE FROM ratings WHERE player = ?", old)
    for table in ("participants", "results"):
        transaction.run(f"UPDATE {table} SET player = ? WHERE player = ?", new, old)
