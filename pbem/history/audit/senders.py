"""What the operator did in a seat's name, as far as a history records it."""

from dataclasses import dataclass, field
from datetime import datetime, tzinfo
from textwrap import shorten

from pbem.engine.orders import Resign
from pbem.engine.records import Seat
from pbem.engine.render.report import Block, Items, Paragraph, Section
from pbem.history import events
from pbem.history.events import Channel, Event
from pbem.history.game import Game
from pbem.history.reports.announcements import announcement, in_zone, when

_LONGEST_ORDERS = 200


@dataclass
class _Act:
    position: int
    at: datetime
    text: str
    channel: Channel | None
    can_be_undone: bool


@dataclass
class Senders:
    _acts: list[_Act] = field(default_factory=list)
    # What each seat has done since its last move. In the oldest histories only a move records its channel.
    _since_move: dict[Seat, list[_Act]] = field(default_factory=dict)

    def add(self, game: Game, event: Event) -> None:
        """`game` is as it was before the event."""
        if isinstance(event, events.MovePlayed):
            # The words and the orders of one text are stored with one time.
            for act in self._since_move.pop(event.seat, ()):
                act.channel = act.channel or (event.channel if act.at == event.at else None)
            if event.channel == "cli":
                self._acts.append(_Act(event.position, event.at, _orders(game, event), "cli", True))
        elif isinstance(seat := _sender_of(game, event), int):
            text, in_play = announcement(game.names, event), isinstance(event, events.OrdersRetracted)
            self._acts.append(act := _Act(event.position, event.at, text, getattr(event, "channel", None), in_play))
            self._since_move.setdefault(seat, []).append(act)

    @property
    def by_operator(self) -> list[int]:
        return [act.position for act in self._acts if act.channel == "cli"]

    def section(self, game: Game, zone: tzinfo) -> Section:
        def lines(channel: Channel | None) -> list[str]:
            return [
                f"Position {act.position}{' (undone)' * (act.can_be_undone and game.is_undone(act.position))}, "
                f"{when(act.at, zone)}: {in_zone(act.text, zone)}"
                for act in self._acts
                if act.channel == channel
            ]

        sent, unknown = lines("cli"), lines(None)
        blocks: list[Block] = [Items(sent) if sent else Paragraph("No move was sent from the command line.")]
        if unknown:
            blocks += [Paragraph("The history does not record whether the player or the operator sent these:")]
            blocks += [Items(unknown)]
        return Section("Sent by the operator for a seat", blocks)


def _orders(game: Game, move: events.MovePlayed) -> str:
    """From the orders that ran, since nothing checks the text beside them."""
    orders = [line.order for line in move.lines]
    resigns = " resigned" * any(isinstance(order, Resign) for order in orders)
    text = shorten("; ".join(map(str, orders)), _LONGEST_ORDERS, placeholder=" ...")
    return f'{game.names[move.seat]}{resigns}: "{text}"'


def _sender_of(game: Game, event: Event) -> events.Proposer | None:
    match event:
        case events.OrdersRetracted() | events.VoteOpened() | events.VoteCast() | events.AbsenceDeclared():
            return event.seat
        case events.Resumed():
            return event.by
        case events.VoteClosed(verdict="withdrawn") if game.admin.voting.open:
            return game.admin.voting.open.seat
    return None
