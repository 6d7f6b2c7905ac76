"""A seat's deadline, as a page shows it."""

from dataclasses import dataclass
from datetime import datetime

from pbem.campaign.sitting import Sitting
from pbem.engine.report import counted
from pbem.history.announcements import when


@dataclass(frozen=True)
class Deadline:
    at: datetime
    words: str
    left: str
    is_near: bool


def deadline_of(sitting: Sitting) -> Deadline | None:
    game = sitting.game
    if game.status != "playing" or not (prompt := game.prompt_for(sitting.seat)):
        return None
    at = game.table.deadlines[prompt.id].at
    hours = (at - sitting.now).total_seconds() / 3600
    if hours < 1:
        left = "Overdue" if hours < 0 else "Under an hour left"
    else:
        left = f"{counted(round(hours / 24), 'day') if hours > 47 else counted(round(hours), 'hour')} left"
    return Deadline(at, when(at, sitting.visit.zone), left, hours < 12)
