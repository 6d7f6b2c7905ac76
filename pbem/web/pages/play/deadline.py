"""A seat's deadline, as a page shows it."""

from dataclasses import dataclass
from datetime import datetime

from pbem.engine.render.report import counted
from pbem.history.reports.announcements import when
from pbem.service.transactions.unit_of_work import GameUpdate


@dataclass(frozen=True)
class Deadline:
    at: datetime
    words: str
    left: str
    is_near: bool


def deadline_of(update: GameUpdate) -> Deadline | None:
    game = update.game
    if game.status != "playing" or not (prompt := game.prompt_for(update.seat)):
        return None
    at = game.admin.deadlines[prompt.id].at
    hours = (at - update.now).total_seconds() / 3600
    if hours < 1:
        left = "Overdue" if hours < 0 else "Under an hour left"
    else:
        left = f"{counted(round(hours / 24), 'day') if hours > 47 else counted(round(hours), 'hour')} left"
    return Deadline(at, when(at, update.uow.zone), left, hours < 12)
