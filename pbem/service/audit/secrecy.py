"""When a game's secrets are open, and telling its players when the operator looks before then."""

from pbem.engine.records import Seat
from pbem.history.game import Game
from pbem.service.core import Service
from pbem.service.errors import Denied
from pbem.service.play.notices import post_message
from pbem.service.scheduling.due_tasks import DAY
from pbem.service.transactions.unit_of_work import GameUpdate


class RevealingRefusal(Denied):
    """A refusal that tells the operator a secret. `deed` is what the players must then be told they did."""

    def __init__(self, code: str, reason: str, deed: str) -> None:
        super().__init__(code, reason)
        self.deed = deed


def running_ancestors(service: Service, game: Game) -> list[str]:
    """A fork holds its parent's secrets. One that is not on this server counts as it stood at the fork."""
    rows = [(id, service.store.games.row(id), was_running) for id, was_running in game.admin.ancestors]
    return [id for id, row, was_running in rows if (row.status != "finished" if row else was_running)]


def is_open(service: Service, game: Game) -> bool:
    """Whether its players may see everything. `game` is as it stands now."""
    return game.status == "finished" and game.has_begun and not running_ancestors(service, game)


def operator_saw(update: GameUpdate, deed: str, seat: Seat | None = None) -> None:
    """`deed` follows "The operator". With `seat`, only that seat's secrets were seen."""
    service, game = update.service, update.game
    # Someone who plays the bots from the command line is reading their own hand.
    if game.people == [seat] and not game.admin.ancestors:
        return
    if game.status in ("playing", "paused"):
        _disclose(update, f"The operator {deed}.")
    for id in filter(service.store.games.row, running_ancestors(service, game)):
        _disclose(update.uow.open(id), f"In a fork of this game, the operator {deed}.")


def operator_read(update: GameUpdate, seat: Seat) -> None:
    operator_saw(update, f"read {update.game.names[seat]}'s letters", seat)


def _disclose(update: GameUpdate, text: str) -> None:
    text += " You are told of the same thing once a day at most."
    earlier = update.service.directory.messages(update.row.id)
    if not any(m.text == text and m.sender is None and m.at > update.now.timestamp() - DAY for m in earlier):
        post_message(update, text)
