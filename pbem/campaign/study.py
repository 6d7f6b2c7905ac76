"""Read, export and audit a history, as far as the one who asks may."""

import hashlib
import io
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from pbem.campaign import secrecy
from pbem.campaign.denials import Forbidden, Missing
from pbem.campaign.seating import seat_named
from pbem.campaign.sitting import Sitting
from pbem.engine.records import Seat
from pbem.engine.report import Attachment, Example, Paragraph, Section
from pbem.history import briefing, export, story
from pbem.history.audit import Audit, audit
from pbem.history.chain import Link
from pbem.history.game import Game, beginning, replay
from pbem.history.seen import Reader

_AUDITS_KEPT = 32
_audits: dict[bytes, Audit] = {}


@dataclass(frozen=True)
class History:
    """A game's past, from the database or from an export. `game` is its latest position."""

    game: Game
    links: Callable[[], Sequence[Link]]
    game_at: Callable[[int], Game]

    @classmethod
    def of(cls, game: Game, links: Sequence[Link]) -> "History":
        return cls(game, lambda: links, lambda at: replay(links[:at]))

    def seat_named(self, typed: str) -> Seat:
        return seat_named(self.game.names, typed)

    def position(self, at: int | None) -> Game:
        check_position(self.game, at)
        return self.game if at is None else self.game_at(at)

    def shown(self, at: int | None, reader: Reader) -> list[Section]:
        """A position to look at, with nothing that invites orders."""
        game = self.position(at)
        whose = "the public" if reader.seat is None else game.names[reader.seat]
        undone = " A rewind has undone it." if self.game.is_undone(game.position) else ""
        opening = f"This is position {game.position} as {whose} saw it. {briefing.headline(game, None)}{undone}"
        return [Section(f"Position {game.position}", [Paragraph(opening)]), *described(game, reader)]

    def log(self, reader: Reader, only: story.Filter) -> Iterator[story.Entry]:
        return story.story(self.game, self.links(), reader, only) if self.game.position else iter(())


def history(sitting: Sitting) -> History:
    return History(sitting.before, partial(_links, sitting), partial(sitting.campaign.game, sitting.before.id))


def check_position(game: Game, at: int | None) -> None:
    if at is not None and not 1 <= at <= game.position:
        raise Missing("no_such_position", f"The game has only reached position {game.position}.")


def reader(sitting: Sitting, viewpoint: str | None = None, *, secrets: bool = False) -> Reader:
    """Their own knowledge, or once the game is over a player's of everything. The operator has to ask for more."""
    visit, own = sitting.visit, sitting.seat
    seat = own if viewpoint is None else sitting.seat_named(viewpoint)
    if own is not None and secrecy.is_open(sitting.campaign, sitting.game):
        return Reader(seat, True, visit.zone)
    if seat != own or secrets:
        if not visit.actor.operator:
            raise Forbidden("secret", "Another seat's secrets are open only to the players, once the game is over.")
        whose = "everyone's" if secrets or seat is None else f"{sitting.game.names[seat]}'s"
        secrecy.operator_saw(sitting, f"read {whose} secrets", None if secrets else seat)
    return Reader(seat, secrets, visit.zone)


def position(sitting: Sitting, at: int | None) -> Game:
    return history(sitting).position(at)


def described(game: Game, reader: Reader) -> list[Section]:
    return [
        Section(s.title, [block for block in s.blocks if not isinstance(block, Example | Attachment)])
        for s in briefing.position(game, reader.seat)
    ]


def step(sitting: Sitting, at: int, readers: Sequence[Reader]) -> tuple[Game, list[story.Entry]]:
    """The game at a position, and each reader's entry for the event that led there, for the price of one replay."""
    then = before = position(sitting, at - 1 if 1 < at <= sitting.before.position else at)
    [link] = sitting.campaign.store.links(before.id, at - 1, at)
    if at > 1:
        then = position(sitting, at) if link.type == "rewound" else before.advanced([link])
    turn = before.play.ruleset.turn(before.desk(None).view) if before.has_begun else 0
    return then, [entry for reader in readers for entry in story.told_of(sitting.before, link, reader, turn)]


def log(sitting: Sitting, reader: Reader, only: story.Filter) -> Iterator[story.Entry]:
    return history(sitting).log(reader, only)


def start_of_turn(sitting: Sitting, turn: int) -> int:
    sitting.once_begun()
    game, rules = sitting.before, sitting.before.play.ruleset
    links = _links(sitting)
    for _, then in beginning(links[0]).walk(links):
        if then.has_begun and not game.is_undone(then.position) and rules.turn(then.desk(None).view) >= turn:
            return then.position
    raise Missing("no_such_turn", f"The game has not reached turn {turn}.")


def exported(sitting: Sitting) -> Iterator[bytes]:
    sitting.once_begun()
    if sitting.visit.actor.operator:
        secrecy.operator_saw(sitting, "exported the game, with all its secrets and the seed of its dice")
    else:
        _require_open(sitting)
    return export.write(sitting.before, _links(sitting), sitting.row.seed, sitting.campaign.signing_key, sitting.now)


def audited(sitting: Sitting) -> Audit:
    """Raises BadExport if what the server holds is not sound."""
    sitting.once_begun()
    _require_open(sitting)
    # It runs every move again, and the same bytes get the same verdict. A signature would differ each time.
    data = b"".join(export.write(sitting.before, _links(sitting), sitting.row.seed))
    if not (found := _audits.get(key := hashlib.sha256(data).digest())):
        found = audit(export.read(io.BytesIO(data)))
        if len(_audits) >= _AUDITS_KEPT:
            _audits.clear()
        _audits[key] = found
    return found


def _require_open(sitting: Sitting) -> None:
    if not sitting.visit.actor.operator:
        sitting.own_seat()
    if sitting.game.status != "finished":
        raise Forbidden(
            "running", "That holds every secret and the seed of the dice, so it waits until the game is over."
        )
    if not secrecy.is_open(sitting.campaign, sitting.game):
        raise Forbidden("parent_running", "This is a fork, and holds the secrets of a game that is still running.")


def _links(sitting: Sitting) -> list[Link]:
    return sitting.campaign.store.links(sitting.before.id, 0, sitting.before.position)
