"""Reads about people: who they are, their games, and what waits for their word."""

from collections.abc import Sequence
from dataclasses import astuple

from pbem.storage.database import Row, Transaction
from pbem.storage.rows import Awaited, GameRow, Message, Person, TokenRow, Watcher
from pbem.storage.tables.base import Tables
from pbem.storage.writes import DAY

# By name, since PostgreSQL's table has a column more.
GAMES = f"SELECT {', '.join(GameRow._fields)} FROM games"


class Directory(Tables):
    def person(self, email: str) -> Person | None:
        return next((Person(*row) for row in self._read("SELECT * FROM people WHERE email = ?", email.lower())), None)

    def person_with_id(self, id: str) -> Person | None:
        return next((Person(*row) for row in self._read("SELECT * FROM people WHERE id = ?", id)), None)

    def enrol(self, person: Person) -> None:
        """Unless the address is known. It need not be part of a commit, since it changes nothing by itself."""
        statement = "INSERT INTO people VALUES (?,?,?,'',0,'on',0,?,?) ON CONFLICT DO NOTHING"
        self._write(statement, person.email, person.id, person.key, person.mail_key, person.stop_key)

    def people(self) -> list[Person]:
        return [Person(*row) for row in self._read("SELECT * FROM people")]

    def aliases(self, email: str) -> list[str]:
        return [row[0] for row in self._read("SELECT alias FROM aliases WHERE email = ? ORDER BY alias", email.lower())]

    def token(self, digest: str) -> TokenRow | None:
        return next((TokenRow(*row) for row in self._read("SELECT * FROM tokens WHERE digest = ?", digest)), None)

    def tokens_of(self, email: str) -> list[TokenRow]:
        return [TokenRow(*row) for row in self._read("SELECT * FROM tokens WHERE email = ? ORDER BY created", email)]

    def note_use(self, token: TokenRow) -> None:
        """It never brings back one that has ended. An API token needs no row to be valid, and so may get one here."""
        if token.kind == "api":
            self._write("INSERT INTO tokens VALUES (?,?,?,?,?,?,?,?,?,?) ON CONFLICT DO NOTHING", *astuple(token))
        self._write("UPDATE tokens SET used = ?, expires = ? WHERE digest = ?", token.used, token.expires, token.digest)

    def has_game(self, email: str, game: str) -> bool:
        """Whether it is among `games_of`, however many those are."""
        query = (
            "SELECT 1 FROM own_games WHERE game = ?2 AND email = ?1 "
            "UNION ALL SELECT 1 FROM watchers WHERE email = ?1 AND game = ?2"
        )
        return bool(self._read(query, email.lower(), game))

    def games_of(
        self, email: str, after: str | None = None, limit: int = 2**31, *, is_over: bool | None = None
    ) -> list[GameRow]:
        """Newest first: those that this person plays, organises or watches. With `is_over`, only those or the rest."""
        start = "< (SELECT rowid FROM games WHERE id = ?3)" if after else "> 0"
        latest = (
            "SELECT game FROM own_games WHERE email = ?1 AND is_over = {} AND place {} ORDER BY place DESC LIMIT ?2"
        )
        states = (0, 1) if is_over is None else (int(is_over),)
        ids = [f"SELECT game FROM ({latest.format(state, start)}) AS latest" for state in states]
        ids += ["SELECT game FROM watchers WHERE email = ?1"]
        status = {None: "", True: "AND status = 'finished'", False: "AND status != 'finished'"}[is_over]
        # The "+ 0" keeps either database from walking all games in order, in search of these.
        where = f"id IN ({' UNION '.join(ids)}) AND rowid + 0 {start} {status}"
        query = f"{GAMES} WHERE {where} ORDER BY rowid + 0 DESC LIMIT ?2"
        return [GameRow(*row) for row in self._read(query, email.lower(), limit, *filter(None, [after]))]

    def most_urgent(self, email: str, after: tuple[int, str] | None, limit: int) -> list[tuple[int, str]]:
        """The games that wait for this person, soonest first, and then their other unfinished ones, newest first.

        Each comes as their deadline in it, or 0, and its id. `after` is the last of the page before.
        """
        email, (deadline, id), found = email.lower(), after or (1, ""), list[Row]()
        own, place = "SELECT deadline, game FROM own_games WHERE email = ?1", "SELECT rowid FROM games WHERE id = ?3"
        if deadline:
            start = f"deadline > 0 AND (deadline, place) > (?4, coalesce(({place}), 0))"
            found += self._read(f"{own} AND {start} ORDER BY deadline, place LIMIT ?2", email, limit, id, deadline)
        start = f"< coalesce(({place}), {2**62})"
        playing = f"{own} AND deadline = 0 AND is_over = 0 AND place {start} ORDER BY place DESC LIMIT ?2"
        watched = (
            "SELECT id FROM watchers JOIN games ON id = game WHERE email = ?1 AND status != 'finished' "
            "AND NOT EXISTS (SELECT 1 FROM own_games WHERE own_games.game = games.id AND own_games.email = ?1)"
        )
        rest = f"id IN (SELECT game FROM ({playing}) AS playing UNION {watched}) AND rowid + 0 {start}"
        query = f"SELECT 0, id FROM games WHERE {rest} ORDER BY rowid + 0 DESC LIMIT ?2"
        found += self._read(query, email, limit - len(found), "" if deadline else id)
        return [(row[0], row[1]) for row in found]

    def seats_in(self, email: str, games: Sequence[str]) -> dict[str, int]:
        """This person's seat in each of these games in which they have one."""
        # The "|| ''" keeps either database from walking all of this person's seats.
        where = f"game IN ({','.join('?' * len(games))}) AND lower(email) || '' = ?"
        query = f"SELECT game, min(seat) FROM seats WHERE {where} GROUP BY game"
        return dict(map(tuple, self._read(query, *games, email.lower()))) if games else {}

    def has_seat_in_play(self, email: str) -> bool:
        query = "SELECT 1 FROM seats JOIN games ON id = game WHERE lower(email) = ? AND status != 'finished' LIMIT 1"
        return bool(self._read(query, email))

    def has_played_alone(self, email: str) -> bool:
        """Whether they have begun a game in which no other seat has an address, as one against bots."""
        others = (
            "SELECT 1 FROM seats AS other WHERE other.game = own.game AND other.seat != own.seat AND other.email != ''"
        )
        query = (
            "SELECT 1 FROM seats AS own JOIN games ON id = own.game "
            f"WHERE lower(own.email) = ? AND status != 'inviting' AND NOT EXISTS ({others}) LIMIT 1"
        )
        return bool(self._read(query, email))

    def watching(self, email: str) -> list[Watcher]:
        return [Watcher(*row) for row in self._read("SELECT * FROM watchers WHERE email = ?", email.lower())]

    def watchers_of(self, game: str) -> list[Watcher]:
        return [Watcher(*row) for row in self._read("SELECT * FROM watchers WHERE game = ?", game)]

    def watchers_due(self, now: float) -> list[Watcher]:
        return [Watcher(*row) for row in self._read("SELECT * FROM watchers WHERE due <= ?", now)]

    def messages(self, game: str, after: int = 0, position: int = 0) -> list[Message]:
        """Those with an id beyond `after`, written at `position` or later."""
        query = "SELECT * FROM messages WHERE game = ? AND id > ? AND position >= ? ORDER BY id"
        return [Message(*row) for row in self._read(query, game, after, position)]

    def awaited(self, code: str) -> Awaited | None:
        return next((Awaited(*row) for row in self._read("SELECT * FROM awaited WHERE code = ?", code)), None)

    def awaited_in(self, game: str) -> list[Awaited]:
        return [Awaited(*row) for row in self._read("SELECT * FROM awaited WHERE game = ? ORDER BY since", game)]

    def awaited_from(self, email: str) -> list[Awaited]:
        return [Awaited(*row) for row in self._read("SELECT * FROM awaited WHERE email = ? ORDER BY since", email)]

    def expired(self, now: float) -> list[Awaited]:
        return [Awaited(*row) for row in self._read("SELECT * FROM awaited WHERE expires < ? LIMIT 50", now)]

    def latest(self, what: str) -> float:
        """When it was last done, or 0."""
        return float(self._read("SELECT max(at) FROM tallies WHERE what = ?", what)[0][0] or 0)

    def tally(self, what: str, now: float) -> int:
        """How often it was done in the last day."""
        return int(self._read("SELECT count(*) FROM tallies WHERE what = ? AND at > ?", what, now - DAY)[0][0])

    def drop_access(self) -> None:
        """For a restore: all that may have been used up, revoked or answered since. Booked absences are no access."""

        def work(transaction: Transaction) -> None:
            for table in ("tokens", "aliases", "webhooks", "deliveries", "awaited WHERE kind != 'absence'"):
                transaction.run(f"DELETE FROM {table}")
            transaction.run("UPDATE inbox SET state = 'discarded' WHERE state = 'unconfirmed'")

        self._database.write(work)
