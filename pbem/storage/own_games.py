"""The index of the games that each person plays or organises. It only repeats the tables of games and seats."""

from pbem.storage.database import Transaction
from pbem.storage.rows import Commit

_STATE = "CASE WHEN status = 'finished' THEN 1 ELSE 0 END, games.rowid"


def _filling(only: str) -> str:
    return (
        f"INSERT INTO own_games SELECT id, lower(email), {_STATE} FROM games JOIN seats ON game = id "
        f"WHERE email IS NOT NULL {only} "
        f"UNION SELECT id, organiser, {_STATE} FROM games WHERE organiser IS NOT NULL {only}"
    )


def fill(transaction: Transaction) -> None:
    """A copy of a database numbers its games afresh."""
    transaction.run("DELETE FROM own_games")
    transaction.run(_filling(""))


def follow(transaction: Transaction, commit: Commit) -> None:
    """A move alone changes no seat and no organiser, and one that ends a game comes with the seed."""
    changed = {row.id for row, links in commit.games if {link.type for link in links} != {"move_played"}}
    for id in sorted(changed | {seat.game for seat in commit.seats}):
        transaction.run("DELETE FROM own_games WHERE game = ?", id)
        transaction.run(_filling("AND id = ?1"), id)
