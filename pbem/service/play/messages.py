"""Messages to the table or to one player. They are rows, not events, so that they can be erased."""

import re
from collections.abc import Sequence
from datetime import tzinfo

from pbem.engine.records import Seat
from pbem.history.game import Game
from pbem.history.reports.announcements import in_zone
from pbem.history.reports.seen import Reader
from pbem.service.core import Service
from pbem.service.errors import Denied, Forbidden
from pbem.service.lobby import invitations
from pbem.service.play.notices import post_message
from pbem.service.transactions.permissions import is_organiser, own_seat
from pbem.service.transactions.unit_of_work import GameUpdate
from pbem.storage.rows import Message

LONGEST = 2000
A_DAY = 50


def checked(text: str) -> str:
    text = "\n".join(" ".join(line.split()) for line in text.splitlines())
    # Not every unprintable character: emoji are joined by some.
    text = "".join(c for c in text if c.isprintable() or c in "\n\N{ZERO WIDTH JOINER}")
    text = re.sub(r"\n{3,}", "\n\n", text).strip()
    if not 0 < len(text) <= LONGEST:
        raise Denied("message", f"A message is 1 to {LONGEST} characters long.")
    return text


def say(update: GameUpdate, text: str, addressee: Seat | None = None) -> str:
    if update.seat is None and is_organiser(update):
        raise Forbidden("no_seat", "You have no seat, so you can only write to all the players.", "announce: TEXT")
    seat, game, text = own_seat(update), update.game, checked(text)
    if addressee == seat or addressee in game.admin.bots:
        raise Denied(
            "addressee", "That is yourself." if addressee == seat else "That seat is a bot's, which reads nothing."
        )
    if addressee is not None and not game.position:
        raise Denied("not_begun", "Until the game begins a seat may go to someone else, so write to all.", "say: TEXT")
    update.uow.ration(f"messages of {game.id}/{seat}", A_DAY, f"You may send {A_DAY} messages a day.")
    post_message(update, text, seat, addressee)
    invitations.spare_those_who_declined(update)
    return f"It goes to {'everyone at the table' if addressee is None else game.names[addressee] + ' alone'}."


def heard_by(service: Service, game: Game, seat: Seat | None, after: int = 0, position: int = 0) -> list[Message]:
    """The public hears only the service, and a new player nothing that was said to the last."""
    since = position if seat is None else max(position, game.admin.changed.get(seat, 0))
    return [
        message
        for message in service.directory.messages(game.id, after, since)
        if message.position <= game.position
        and (
            message.sender is None
            or (seat is not None and (message.addressee is None or seat in (message.sender, message.addressee)))
        )
    ]


def _read_by(game: str, seat: Seat) -> str:
    return f"messages read by {game}/{seat}"


def mail_of(game: str, seat: Seat) -> str:
    """The tally of when the seat wrote the mails that were acted on."""
    return f"mail of {game}/{seat}"


def unread(service: Service, game: Game, seat: Seat, heard: Sequence[Message]) -> list[Message]:
    """Those that came after the seat last read its messages on a page, or answered a letter."""
    theirs = [message for message in heard if message.sender != seat]
    since = max(map(service.directory.latest, (_read_by(game.id, seat), mail_of(game.id, seat)))) if theirs else 0
    return [message for message in theirs if message.at > since]


def mark_read(update: GameUpdate, last: int) -> None:
    """Up to the message with this id."""
    service, game, seat = update.service, update.game, own_seat(update)
    if read := [m.at for m in unread(service, game, seat, heard_by(service, game, seat)) if m.id <= last]:
        update.uow.changes.tallies.append((_read_by(game.id, seat), max(read)))


def text_for(message: Message, zone: tzinfo) -> str:
    """What a person wrote is left as it is."""
    return in_zone(message.text, zone) if message.sender is None and not message.author else message.text


def spoken(game: Game, reader: Reader, messages: Sequence[Message]) -> list[str]:
    def name(who: Seat | None) -> str:
        return "all" if who is None else "you" if who == reader.seat else game.names[who]

    return [
        text_for(m, reader.zone) if m.sender is None else f'From {name(m.sender)} to {name(m.addressee)}: "{m.text}"'
        for m in messages
    ]
