"""What the club stores along with a change to a game, in the same commit."""

from pbem.history import events
from pbem.service.club import archive
from pbem.service.lobby import anonymity, listings
from pbem.service.transactions.unit_of_work import GameUpdate
from pbem.storage.club_rows import Participant


def follow(update: GameUpdate) -> None:
    game, commit = update.game, update.uow.changes
    for event in update.change.events:
        if isinstance(event, events.SeatChanged) and (not event.bot or event.cause == "left"):
            # Nobody agrees for someone else.
            archive.set_publishers(update, archive.publishers(update) - {event.seat})
            if email := update.seats[event.seat].email:
                commit.reseated.append(Participant(game.id, event.seat, email.lower(), since=event.position))
    if update.plan or update.row.listing == "open":
        listings.list_if_open(update)
    if update.row.publishers or update.row.listing == "archive":
        archive.list_if_agreed(update)
    ending = game.play.pending.ending
    has_moved = any(isinstance(event, events.SeedRevealed | events.Rewound) for event in update.change.events)
    if has_moved and (ending or update.before.play.pending.ending):
        commit.unscored += [] if game.created.bots else [game.id]
        if ending and update.row.is_anonymous:
            anonymity.reveal(update)
