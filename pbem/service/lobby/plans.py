"""A game whose invitations are out. It is an ordinary row, so one that never starts leaves no history."""

from dataclasses import replace
from itertools import takewhile
from typing import Literal, TypeAlias

import msgspec
from msgspec import Struct

from pbem.engine.records import Ending
from pbem.history.events import GameCreated, Official
from pbem.history.formats import format_of
from pbem.history.game import Game, ended
from pbem.history.referee import Acceptances
from pbem.storage.rows import GameRow

Answer: TypeAlias = Literal["invited", "accepted", "declined", "open"]


class Plan(Struct):
    ruleset: str
    # The first event as it would be now.
    draft: bytes
    answers: list[Answer]
    entropy: list[str | None]
    host: str
    since: float
    expires: float
    # The game and position that it is to be forked from.
    fork: tuple[str, int] | None = None
    reminded: bool = False
    # Why it will never start.
    called_off: str = ""
    # The game that it goes on as, with fewer seats.
    successor: str = ""
    # Whether its addresses come from another game, so that the organiser may not know them.
    discreet: bool = False
    # The hashes that seats have committed to, and the seats in the order in which their entropy came.
    commitments: dict[int, str] = {}
    order: list[int] = []
    # Entropy that came before the seed's hash could be seen.
    early: list[str | None] = []
    # Who the host is, if they have no seat.
    master: Official | None = None
    # Seats that anyone may take, or has. Their addresses are not the organiser's to see.
    opened: list[int] = []
    # Of an anonymous game: each seat's player's own name.
    names: list[str] = []
    # Whether taking a seat means agreeing to the archive.
    is_public: bool = False

    @classmethod
    def of(cls, row: GameRow) -> "Plan":
        assert row.plan
        return msgspec.json.decode(row.plan, type=cls)

    @property
    def created(self) -> GameCreated:
        created = format_of(self.ruleset).decode(self.draft)
        assert isinstance(created, GameCreated)
        return created

    @property
    def acceptances(self) -> Acceptances:
        digests = tuple(map(self.commitments.get, range(len(self.answers)))) if self.commitments else ()
        entropy, order = [*self.entropy], [seat for seat in self.order if self.entropy[seat]]
        # The seed could have been chosen to suit that. So where nothing has followed it, its seat adds later instead.
        for seat in takewhile(lambda seat: entropy[seat] in self.early, reversed(order)):
            entropy[seat] = None
        return Acceptances(tuple(entropy), digests, tuple(s for s in order if entropy[s] or s in self.commitments))

    def game(self) -> Game:
        game = Game.before(self.created)
        return replace(game, play=ended(game.play, Ending((), self.called_off))) if self.called_off else game
