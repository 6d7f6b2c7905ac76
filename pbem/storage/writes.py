"""The rows of a commit."""

from collections.abc import Iterable
from functools import cache, partial
from typing import Any

from pbem.storage import club_writes, own_games
from pbem.storage.database import Transaction
from pbem.storage.errors import Conflict, Taken
from pbem.storage.rows import Commit, GameRow, new_key

HOUR = 3600
DAY = 24 * HOUR
# The tables in which a row replaces one with the same key.
_KEYS = {"seats": "game, seat", "held": "game, seat", "tokens": "digest", "watchers": "email, game"}
_NUMBERED = ("messages", "notices", "memos", "alerts", "letters")


@cache
def _insertion(table: str, columns: tuple[str, ...]) -> str:
    statement = f"INSERT INTO {table} ({','.join(columns)}) VALUES ({','.join('?' * len(columns))})"
    changes = ", ".join(f"{column} = excluded.{column}" for column in columns)
    return f"{statement} ON CONFLICT ({_KEYS[table]}) DO UPDATE SET {changes}" if table in _KEYS else statement


def _insert(transaction: Transaction, table: str, rows: Iterable[Any]) -> None:
    for row in rows:
        given = row._asdict() if isinstance(row, tuple) else {**vars(row)}  # type: ignore[attr-defined]
        if table in _NUMBERED:
            del given["id"]
        transaction.run(_insertion(table, tuple(given)), *given.values())


def write_rows(transaction: Transaction, commit: Commit) -> None:
    run, insert = transaction.run, partial(_insert, transaction)
    _discharge(transaction, commit)
    for game, _ in commit.games:
        if game.revision:
            _update_game(transaction, game)
        else:
            insert("games", [game._replace(revision=1)])
    # Holding the game's row makes its messages appear in the order of their ids, by which readers keep their place.
    for id in sorted({message.game for message in commit.messages}):
        run("UPDATE games SET due = due WHERE id = ?", id)
    for released in commit.released:
        run("DELETE FROM held WHERE game = ? AND seat = ?", *released)
    _write_seats(transaction, commit)
    own_games.follow(transaction, commit)
    club_writes.write_club(transaction, commit)

    insert("handled", filter(None, [commit.handled]))
    insert("held", filter(None, [commit.hold]))
    if commit.stuck:
        run("INSERT INTO stuck VALUES (?, '') ON CONFLICT DO NOTHING", commit.stuck)
    if commit.damaged:
        run("INSERT INTO stuck VALUES (?1, ?2) ON CONFLICT (game) DO UPDATE SET damage = ?2", *commit.damaged)
    if commit.unstuck:
        run("DELETE FROM stuck WHERE game = ?", commit.unstuck)
    for mail in commit.refiled:
        run("UPDATE inbox SET state = ?, answered = ? WHERE id = ?", mail.state, mail.answered, mail.id)
    for arrival in commit.confirmed:
        run("UPDATE inbox SET state = 'new', confirmed = 1 WHERE id = ? AND state = 'unconfirmed'", arrival)

    _write_failures(transaction, commit)
    _write_people(transaction, commit)
    insert("watchers", commit.watchers)
    for unwatched in commit.unwatched:
        run("DELETE FROM watchers WHERE game = ? AND email = ?", *unwatched)
    for code in commit.answered:
        run("DELETE FROM awaited WHERE code = ?", code)
    insert("awaited", commit.awaited)
    for what, at in commit.tallies:
        run("DELETE FROM tallies WHERE what = ? AND at < ?", what, at - DAY)
        run("INSERT INTO tallies VALUES (?,?)", what, at)
    if commit.moved:
        club_writes.move_player(transaction, *commit.moved)
        _move(transaction, *commit.moved)
    if commit.erased:
        club_writes.erase_player(transaction, commit.erased)
        _erase(transaction, commit.erased)

    for letter in (letter for letter in commit.letters if not letter.attempts):
        # It may answer a player who has just emptied their mailbox, and must not wait for hours behind an old one.
        waiting = "recipient = ? AND next_try > ? AND fault IN ('mailbox', 'host')"
        run(f"UPDATE letters SET next_try = 0 WHERE {waiting}", letter.recipient, letter.written + HOUR / 4)
    for table in _NUMBERED:
        if rows := getattr(commit, table):
            insert(table, rows)


def _write_seats(transaction: Transaction, commit: Commit) -> None:
    run, this_seat = transaction.run, "WHERE game = ? AND seat = ? AND key = ?"
    for seat in commit.seats:
        # What the seat's last holder was owed is not for the next.
        run("DELETE FROM notices WHERE game = ? AND seat = ?", seat.game, seat.seat)
    _insert(transaction, "seats", commit.seats)
    for seat in commit.reminded:
        run(f"UPDATE seats SET reminded = ? {this_seat}", seat.reminded, seat.game, seat.seat, seat.key)
    for seat in commit.posted:
        posted = seat.told, seat.heard, seat.thread, seat.game, seat.seat, seat.key
        run(f"UPDATE seats SET told = ?, heard = ?, thread = ? {this_seat}", *posted)
    for seat in commit.rekeyed:
        values = seat.key, seat.mail_key, seat.game, seat.seat
        run("UPDATE seats SET key = ?, mail_key = ? WHERE game = ? AND seat = ?", *values)


def _write_failures(transaction: Transaction, commit: Commit) -> None:
    run = transaction.run
    for letter in commit.failed:
        values = letter.attempts, letter.error, letter.next_try, letter.fault, letter.is_plain, letter.holds_clock
        changes = "attempts = ?, error = ?, next_try = ?, fault = ?, is_plain = ?, holds_clock = ?"
        run(f"UPDATE letters SET {changes} WHERE id = ?", *values, letter.id)
    for id in commit.returned:
        run("UPDATE sent SET raw = NULL WHERE id = ?", id)
    for failing in commit.failing:
        run(
            "INSERT INTO failing VALUES (?1, ?2, NULL) ON CONFLICT (recipient) DO UPDATE SET since = ?2, sent = NULL",
            *failing,
        )
    for outage in commit.outages:
        run("INSERT INTO outages VALUES (?,?,?)", outage.recipient, outage.start, outage.end)


def _write_people(transaction: Transaction, commit: Commit) -> None:
    run = transaction.run
    for person in commit.people:
        settings = person.zone, person.digest, person.mail, person.bounced
        run("UPDATE people SET zone = ?, digest = ?, mail = ?, bounced = ? WHERE email = ?", *settings, person.email)
    for email, column, key in commit.new_keys:
        run(f"UPDATE people SET {column} = ? WHERE email = ?", key, email)
    for alias in commit.aliases:
        run("INSERT INTO aliases VALUES (?,?) ON CONFLICT DO NOTHING", *alias)
    for alias in commit.aliases_removed:
        run("DELETE FROM aliases WHERE email = ? AND alias = ?", *alias)
    for digest in commit.tokens_used_up:
        if not run("DELETE FROM tokens WHERE digest = ?", digest):
            raise Conflict("that token has just been used")
    for digest in commit.tokens_ended:
        run("DELETE FROM tokens WHERE digest = ?", digest)
    _insert(transaction, "tokens", commit.tokens)


def _discharge(transaction: Transaction, commit: Commit) -> None:
    """A claim is lost with its connection, so this is what makes sure that work counts once."""
    filing = "UPDATE inbox SET state = ?, answered = ? WHERE id = ? AND state = 'new'"
    if (mail := commit.filed) and not transaction.run(filing, mail.state, mail.answered, mail.id):
        raise Taken(f"Mail {mail.id} has been handled already.")
    if mail and mail.mover:
        transaction.run("UPDATE inbox SET answered = NULL WHERE answered = ?", mail.mover)
    for table, done in ("notices", commit.notices_done), ("memos", commit.memos_done), ("alerts", commit.alerts_done):
        for id in sorted(set(done)):
            if not transaction.run(f"DELETE FROM {table} WHERE id = ?", id):
                raise Taken(f"Number {id} of the {table} has been dealt with already.")


def _update_game(transaction: Transaction, game: GameRow) -> None:
    values = game.seed, game.organiser, game.substitutes, game.plan, game.status, game.position, game.due
    statement = (
        "UPDATE games SET seed = ?, organiser = ?, substitutes = ?, plan = ?, status = ?, position = ?, due = ?, "
        "key = ?, changed = ?, prompt_offset = ?, title = ?, publishers = ?, listing = ?, organiser_name = ?, "
        "waits = ?, summary = ?, revision = revision + 1 WHERE id = ? AND revision = ?"
    )
    more = game.key, game.changed, game.prompt_offset, game.title, game.publishers, game.listing, game.organiser_name
    if not transaction.run(statement, *values, *more, game.waits, game.summary, game.id, game.revision):
        raise Conflict(f"game {game.id} has changed since it was read")


def _move(transaction: Transaction, old: str, new: str) -> None:
    """The seats and the organiser's games are moved one by one, since each is told."""
    unwatched = "game NOT IN (SELECT game FROM watchers WHERE email = ?1)"
    transaction.run(f"UPDATE watchers SET email = ?1 WHERE email = ?2 AND {unwatched}", new, old)
    transaction.run("UPDATE messages SET author = ? WHERE author = ?", new, old)
    transaction.run("UPDATE webhooks SET email = ? WHERE email = ?", new, old)
    for table in ("people", "aliases", "watchers", "awaited", "tokens"):
        transaction.run(f"DELETE FROM {table} WHERE email = ?", old)
    for table in ("letters", "sent", "failing"):
        transaction.run(f"DELETE FROM {table} WHERE lower(recipient) = ?", old)


def _erase(transaction: Transaction, email: str) -> None:
    for address in (email, *(row[0] for row in transaction.rows("SELECT alias FROM aliases WHERE email = ?", email))):
        theirs = "lower(sender) = ?1 OR instr(lower(raw), ?1) > 0"
        transaction.run(f"DELETE FROM inbox WHERE state != 'new' AND ({theirs})", address)
    unseating = "UPDATE seats SET email = NULL, key = ?1, mail_key = ?1, thread = '' WHERE lower(email) = ?2"
    transaction.run(unseating, new_key(), email)
    for statement in (
        "DELETE FROM messages WHERE author = ?1",
        "UPDATE games SET organiser = NULL, organiser_name = '', title = '', revision = revision + 1 "
        "WHERE organiser = ?1",
        "UPDATE games SET substitutes = trim(replace(' ' || substitutes || ' ', ' ' || ?1 || ' ', ' ')), "
        "revision = revision + 1 WHERE instr(substitutes, ?1) > 0",
        "DELETE FROM deliveries WHERE webhook IN (SELECT name FROM webhooks WHERE email = ?1)",
        *(
            f"DELETE FROM {table} WHERE email = ?1"
            for table in ("people", "aliases", "watchers", "tokens", "webhooks", "own_games")
        ),
        *(
            f"DELETE FROM {table} WHERE lower(recipient) = ?1"
            for table in ("letters", "sent", "failing", "memos", "outages")
        ),
        "DELETE FROM awaited WHERE email = ?1 OR instr(lower(detail), ?1) > 0",
        "UPDATE sent SET raw = NULL WHERE instr(lower(raw), ?1) > 0",
        "DELETE FROM tallies WHERE instr(what, ?1) > 0",
    ):
        transaction.run(statement, email)
    for key, answer in transaction.rows("SELECT key, answer FROM handled WHERE instr(lower(answer), ?) > 0", email):
        transaction.run("UPDATE handled SET answer = ? WHERE key = ?", answer.replace(email.encode(), b"erased"), key)
