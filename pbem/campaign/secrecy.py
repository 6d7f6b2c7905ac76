"""When a game's secrets are open, and telling its players when the operator looks before then."""

from pbem.campaign.agenda import DAY
from pbem.campaign.campaign import Campaign
from pbem.campaign.denials import Denied
from pbem.campaign.sitting import Sitting
from pbem.engine.records import Seat
from pbem.history.game import Game


class Probed(Denied):
    """A refusal that tells the operator a secret. `deed` is what the players must then be told they did."""

    def __init__(self, code: str, reason: str, deed: str) -> None:
        super().__init__(code, reason)
        self.deed = deed


def running_ancestors(campaign: Campaign, game: Game) -> list[str]:
    """A fork holds its parent's secrets. One that is not on this server counts as it stood at the fork."""
    rows = [(id, campaign.store.game(id), was_running) for id, was_running in game.table.ancestors]
    return [id for id, row, was_running in rows if (row.status != "finished" if row else was_running)]


def is_open(campaign: Campaign, game: Game) -> bool:
    """Whether its players may see everything. `game` is as it stands now."""
    return game.status == "finished" and game.has_begun and not running_ancestors(campaign, game)


def operator_saw(sitting: Sitting, deed: str, seat: Seat | None = None) -> None:
    """`deed` follows "The operator". With `seat`, only that seat's secrets were seen."""
    campaign, game = sitting.campaign, sitting.game
    # Someone who plays the bots from the command line is reading their own hand.
    if game.people == [seat] and not game.table.ancestors:
        return
    if game.status in ("playing", "paused"):
        _disclose(sitting, f"The operator {deed}.")
    for id in filter(campaign.store.game, running_ancestors(campaign, game)):
        _disclose(sitting.visit.at(id), f"In a fork of this game, the operator {deed}.")


def operator_read(sitting: Sitting, seat: Seat) -> None:
    operator_saw(sitting, f"read {sitting.game.names[seat]}'s letters", seat)


def _disclose(sitting: Sitting, text: str) -> None:
    text += " You are told of the same thing once a day at most."
    earlier = sitting.campaign.directory.messages(sitting.row.id)
    if not any(m.text == text and m.sender is None and m.at > sitting.now.timestamp() - DAY for m in earlier):
        sitting.post(text)
