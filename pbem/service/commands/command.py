"""One of the service's words, and what its handler is given."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Literal

from pbem.engine.parsing.text import echo
from pbem.engine.render.report import listed
from pbem.service.errors import Denied, Missing
from pbem.service.lobby.seat_specs import NewSeat
from pbem.service.people import accounts
from pbem.service.scheduling import dates
from pbem.service.transactions.permissions import is_organiser
from pbem.service.transactions.unit_of_work import GameUpdate, UnitOfWork

# What opens a reason, and is no part of it.
BECAUSE = r"because(?: of(?! course\b))?"


@dataclass
class Draft:
    """The lines that describe a new game, in whatever order they come."""

    ruleset: str = ""
    name: str = ""
    plays: bool = True
    seats: list[NewSeat] = field(default_factory=list)
    substitutes: list[str] = field(default_factory=list)
    options: dict[str, str] = field(default_factory=dict)
    title: str = ""
    is_open: bool = False
    is_anonymous: bool = False
    is_public: bool = False
    # Its format, if it is a tournament and not one game.
    tournament: Literal["round_robin", "swiss"] | None = None
    rounds: int | None = None


@dataclass(frozen=True)
class CommandCall:
    uow: UnitOfWork
    args: Mapping[str, str]
    # The game that the line names, and that of the letter or route it came by.
    named: str | None
    home: str | None
    draft: Draft

    def __getitem__(self, group: str) -> str:
        return self.args[group]

    @property
    def update(self) -> GameUpdate:
        update, uow = self._meant(), self.uow
        # An answer to an invitation still counts after the game has lost a seat, and with that its id.
        while update.plan and (id := update.plan.successor):
            if not (is_organiser(new := uow.open(id)) or new.seat is not None):
                break
            update = new
        uow.about.add(update.row.id)
        return update

    @property
    def is_about_a_game(self) -> bool:
        """Whether it answers a letter about one, other than a report."""
        about = self.uow.actor.about
        return bool(about) and not self.uow.service.store.tournaments.row(about)

    @property
    def invitation(self) -> GameUpdate:
        """For a word about a game that has not begun, which needs no id if its sender organises only one."""
        if (
            not (self.home or self.named or self.is_about_a_game)
            and len(rows := accounts.invitations_by(self.uow)) == 1
        ):
            return replace(self, named=rows[0].id).update
        return self.update

    @property
    def tournament(self) -> str | None:
        """The one whose letter this answers, unless the line names a game. A reply to the answer is about it too."""
        if self.home or self.named or self.is_about_a_game or not (about := self.uow.actor.about):
            return None
        self.uow.about.add(about)
        return about

    def moment(self, verb: str) -> datetime:
        """From the group `date`, or else `span`."""
        if self["date"]:
            return dates.read_moment(self["date"], self.uow.now, self.uow.zone, f"{verb} until")
        return self.uow.now + dates.span_of(self["span"], f"{verb} for")

    def _meant(self) -> GameUpdate:
        uow = self.uow
        if self.home and self.named in (None, self.home):
            return uow.open(self.home)
        directory, email = uow.service.directory, uow.email
        if self.named:
            if not directory.has_game(email, self.named):
                raise Missing("no_such_game", f'You have no game {self.named}. The words "my games" list them.')
            return uow.open(self.named)
        if directory.has_game(email, uow.actor.about):
            return uow.open(uow.actor.about)
        likely = directory.games_of(email, limit=8, is_over=False) or directory.games_of(email, limit=8)
        if len(likely) != 1:
            ids = listed([row.id for row in likely], "or")
            raise Denied("which_game", f'Add "in game" and its id: {ids}.' if likely else "You have no games.")
        return uow.open(likely[0].id)


@dataclass(frozen=True)
class Word:
    """A line is this word if it is one of `openers` followed by `rest`. `run` returns what to tell its sender."""

    openers: tuple[str, ...]
    rest: str
    run: Callable[[CommandCall], str]
    # For `help`. A word with no summary is another way to write one that has.
    usage: str = ""
    summary: str = ""
    # What follows an opener in a botched attempt at this word, as opposed to chat.
    near: str | None = None
    # A further test of what `rest` matched.
    only_if: Callable[[re.Match[str]], bool] = lambda found: True
    # It ends in a person's own words, which may hold ";" and run on over lines.
    free: bool = False
    # It is also everyday chat, so in a mail it is only remarked on when it makes no sense.
    soft: bool = False
    # It may start, change or end the game at once. Nothing may then look at the result and take it back.
    decisive: bool = False
    # It counts only at the top of a mail, since footers say it too.
    leading: bool = False
    # It does not count in a signature, where people give their job, and may end in "game tomorrow", which is no id.
    is_title: bool = False
    # It counts below "end" too, since it has nothing to do with the turn.
    trailing: bool = False
    # It is a message, which messages.py finds.
    is_message: bool = False
    # Its text is passed on to others, so even a closing "thanks" belongs to it.
    verbatim: bool = False
    # With a colon it is a heading, which the reader must judge.
    may_head: bool = False
    # It replays the history.
    heavy: bool = False


@dataclass(frozen=True)
class Command:
    """A word as somebody used it. `args` are the groups of its `rest`, and `game` is the one that it names."""

    line: int
    text: str
    word: Word
    args: Mapping[str, str]
    game: str | None = None
    is_bare: bool = False

    @property
    def shown(self) -> str:
        """For a receipt. Those are kept, and a message must be erasable."""
        return f"{self.text.split()[0]} ..." if self.word.is_message or self.word.verbatim else echo(self.text)
