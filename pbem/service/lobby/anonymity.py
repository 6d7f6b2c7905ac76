"""Anonymous seats. The history knows them only by number, and the players' names are told when the game is over."""

from pbem.history.game import Game
from pbem.service.core import Service
from pbem.service.transactions.unit_of_work import GameUpdate
from pbem.storage.club_rows import is_erased
from pbem.storage.rows import Message


def real_names(service: Service, game: Game) -> list[str]:
    """Of those who began in each seat. Only for a game that is over."""
    known = {each.seat: each.name for each in service.store.results.participants(game.id)}
    return [known.get(seat) or name for seat, name in enumerate(game.names)]


def reveal(update: GameUpdate) -> None:
    """One message for each, so that erasing a player's details erases theirs."""
    game, now = update.game, update.now.timestamp()
    for each in update.service.store.results.participants(game.id):
        if each.name and each.player != update.uow.changes.erased:
            at_first = ", until the seat changed hands" * (game.admin.changed.get(each.seat, 0) > each.since)
            text, author = f"{game.names[each.seat]} was {each.name}{at_first}.", each.player
            message = Message(game.id, game.position, now, None, None, text, None if is_erased(author) else author)
            update.uow.changes.messages.append(message)
