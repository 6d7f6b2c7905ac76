"""The rows of a commit. Writes come first: SQLite cannot wait for its turn in a transaction that has read."""

from collections.abc import Iterable, Sequence
from dataclasses import astuple, replace
from typing import Any

from eventsourcing.sqlite import SQLiteCursor

from pbem.storage.errors import Conflict
from pbem.storage.rows import Commit, GameRow

DAY = 24 * 3600


def write_rows(cursor: SQLiteCursor, commit: Commit) -> None:
    def each(statement: str, values: Iterable[Sequence[Any]]) -> None:
        for row in values:
            cursor.execute(statement, row)

    def insert(target: str, rows: Sequence[Any], numbered: bool = False) -> None:
        for row in filter(None, rows):
            values = astuple(row)[: -1 if numbered else None]
            cursor.execute(f"INSERT {target} VALUES ({','.join('?' * len(values))}{',NULL' * numbered})", values)

    def delete(table: str, column: str, keys: Iterable[Any]) -> None:
        each(f"DELETE FROM {table} WHERE {column} = ?", ([key] for key in keys if key))

    for game, _ in commit.games:
        if game.revision:
            _update_game(cursor, game)
        else:
            insert("INTO games", [replace(game, revision=1)])
    each("DELETE FROM held WHERE game = ? AND seat = ?", commit.released)
    # What the seat's last holder was owed is not for the next.
    each("DELETE FROM notices WHERE game = ? AND seat = ?", ((seat.game, seat.seat) for seat in commit.seats))
    insert("OR REPLACE INTO seats", commit.seats)
    this_seat = "WHERE game = ? AND seat = ? AND key = ?"
    each(f"UPDATE seats SET reminded = ? {this_seat}", ((s.reminded, s.game, s.seat, s.key) for s in commit.reminded))
    posted = ((s.told, s.heard, s.thread, s.game, s.seat, s.key) for s in commit.posted)
    each(f"UPDATE seats SET told = ?, heard = ?, thread = ? {this_seat}", posted)

    insert("INTO handled", [commit.handled])
    insert("OR REPLACE INTO held", [commit.hold])
    each("INSERT OR IGNORE INTO stuck VALUES (?)", [[commit.stuck]] if commit.stuck else [])
    delete("stuck", "game", [commit.unstuck])
    filed = ((mail.state, mail.answered, mail.id) for mail in (commit.filed, *commit.refiled) if mail)
    each("UPDATE inbox SET state = ?, answered = ? WHERE id = ?", filed)

    insert("OR REPLACE INTO people", commit.people)
    each("INSERT OR IGNORE INTO aliases VALUES (?,?)", commit.aliases)
    insert("OR REPLACE INTO watchers", commit.watchers)
    each("DELETE FROM watchers WHERE game = ? AND email = ?", commit.unwatched)
    delete("awaited", "code", commit.answered)
    insert("INTO awaited", commit.awaited)
    each("DELETE FROM tallies WHERE what = ? AND at < ?", ((what, at - DAY) for what, at in commit.tallies))
    each("INSERT INTO tallies VALUES (?,?)", commit.tallies)
    if commit.moved:
        _move(cursor, *commit.moved)
    if commit.erased:
        _erase(cursor, commit.erased)

    for table in ("messages", "notices", "memos", "alerts", "letters"):
        insert(f"INTO {table}", getattr(commit, table), numbered=True)
    for table in ("notices", "memos", "alerts"):
        delete(table, "id", getattr(commit, f"{table}_done"))


def _update_game(cursor: SQLiteCursor, game: GameRow) -> None:
    values = game.seed, game.organiser, game.substitutes, game.plan, game.status, game.position, game.due
    cursor.execute(
        "UPDATE games SET seed = ?, organiser = ?, substitutes = ?, plan = ?, status = ?, position = ?, due = ?, "
        "revision = revision + 1 WHERE id = ? AND revision = ?",
        (*values, game.id, game.revision),
    )
    cursor.execute("SELECT changes()")
    if not cursor.fetchone()[0]:
        raise Conflict(f"game {game.id} has changed since it was read")


def _move(cursor: SQLiteCursor, old: str, new: str) -> None:
    """The seats and the organiser's games are moved one by one, since each is told."""
    cursor.execute("UPDATE OR IGNORE watchers SET email = ? WHERE email = ?", (new, old))
    cursor.execute("UPDATE messages SET author = ? WHERE author = ?", (new, old))
    for table in ("people", "aliases", "watchers", "awaited"):
        cursor.execute(f"DELETE FROM {table} WHERE email = ?", (old,))
    cursor.execute("DELETE FROM letters WHERE lower(recipient) = ?", (old,))


def _erase(cursor: SQLiteCursor, email: str) -> None:
    cursor.execute("SELECT alias FROM aliases WHERE email = ?", (email,))
    for address in (email, *(row[0] for row in cursor.fetchall())):
        cursor.execute(
            "DELETE FROM inbox WHERE state != 'new' AND (lower(sender) = :email OR instr(lower(raw), :email))",
            {"email": address},
        )
    for statement in (
        "DELETE FROM messages WHERE author = :email",
        "UPDATE seats SET email = NULL, key = randomblob(32), thread = '' WHERE lower(email) = :email",
        "UPDATE games SET organiser = NULL, revision = revision + 1 WHERE organiser = :email",
        "UPDATE games SET substitutes = trim(replace(' ' || substitutes || ' ', ' ' || :email || ' ', ' ')), "
        "revision = revision + 1 WHERE instr(substitutes, :email)",
        *(f"DELETE FROM {table} WHERE email = :email" for table in ("people", "aliases", "watchers")),
        *(f"DELETE FROM {table} WHERE lower(recipient) = :email" for table in ("letters", "memos", "outages")),
        "DELETE FROM awaited WHERE email = :email OR instr(lower(detail), :email)",
        "DELETE FROM tallies WHERE instr(what, :email)",
        "UPDATE handled SET answer = CAST(replace(answer, :email, 'erased') AS BLOB) WHERE instr(answer, :email)",
    ):
        cursor.execute(statement, {"email": email})
