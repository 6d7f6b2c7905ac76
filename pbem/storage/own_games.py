"""The index of the games that each person plays or organises. It only repeats the tables of games and seats.

A row's `deadline` is when that person's answer is due, or 0 if the game does not wait for them.
"""

from pbem.storage.database import Transaction
from pbem.storage.rows import Commit, waits_in

_STATE = "CASE WHEN status = 'finished' THEN 1 ELSE 0 END, games.rowid, 0"
_HOLDER = "(SELECT lower(email) FROM seats WHERE game = ?1 AND seat = ?{})"
_ORGANISER = "(SELECT organiser FROM games WHERE id = ?1)"


def _filling(only: str) -> str:
    return (
        f"INSERT INTO own_games SELECT id, lower(email), {_STATE} FROM games JOIN seats ON game = id "
        f"WHERE email IS NOT NULL {only} "
        f"UNION SELECT id, organiser, {_STATE} FROM games WHERE organiser IS NOT NULL {only}"
    )


def _set_deadlines(transaction: Transaction, id: str, waits: bytes | None) -> None:
    """In one statement, since every move pays for it."""
    cases, values = "", list[str | int]([id])
    for wait in sorted(waits_in(waits), key=lambda wait: wait.until):
        whose = _ORGANISER if wait.seat is None else _HOLDER.format(len(values) + 2)
        cases += f"WHEN {whose} THEN ?{len(values) + 1} "
        values += [wait.until] if wait.seat is None else [wait.until, wait.seat]
    deadline = f"CASE email {cases} ELSE 0 END" if cases else "0"
    transaction.run(f"UPDATE own_games SET deadline = {deadline} WHERE game = ?1", *values)


def fill(transaction: Transaction) -> None:
    """A copy of a database numbers its games afresh."""
    transaction.run("DELETE FROM own_games")
    transaction.run(_filling(""))
    for id, waits in transaction.rows("SELECT id, waits FROM games WHERE length(waits) > 2"):
        _set_deadlines(transaction, id, waits)


def follow(transaction: Transaction, commit: Commit) -> None:
    """A move alone changes no seat and no organiser, and one that ends a game comes with the seed."""
    changed = {row.id for row, links in commit.games if {link.type for link in links} != {"move_played"}}
    reseated, waits = {seat.game for seat in commit.seats}, {row.id: row.waits for row, _ in commit.games}
    for id in sorted(changed | reseated):
        transaction.run("DELETE FROM own_games WHERE game = ?", id)
        transaction.run(_filling("AND id = ?1"), id)
    for id in reseated - waits.keys():
        waits |= dict(map(tuple, transaction.rows("SELECT id, waits FROM games WHERE id = ?", id)))
    for id in sorted(waits):
        _set_deadlines(transaction, id, waits[id])
