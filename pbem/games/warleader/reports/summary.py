"""What came of a story: each unit's state at its end, compared with its state at the start."""

from collections.abc import Sequence

from pbem.engine import Block, Fact, Items, Paragraph, Seat, Story, listed
from pbem.games.warleader.model import facts
from pbem.games.warleader.model.data import Data
from pbem.games.warleader.model.orders import LADDER, Status

QUIET = "nobody was hurt, and no objective changed hands."


def summary(story: Story, data: Data, happened: Sequence[Fact]) -> list[Block]:
    lines = by_side(story, data, happened)
    return [Paragraph("In short:"), Items(lines)] if lines else [Paragraph(f"In short: {QUIET}")]


def by_side(story: Story, data: Data, happened: Sequence[Fact]) -> list[str]:
    fates, lines = _fates(happened), []
    holders = {fact.hex: fact.seat for fact in happened if isinstance(fact, facts.ObjectiveTaken)}
    sides: tuple[Seat, Seat] = (1, 0) if story.reader else (0, 1)
    for seat in sides:
        own = {id: fate for id, fate in fates.items() if data.roster[id].seat == seat}
        news = [f"{listed(id for id in own if own[id] == fate)} {fate}" for fate in dict.fromkeys(own.values())]
        if taken := [hex for hex in holders if holders[hex] == seat]:
            news.append(f"took the objective{'s' * (len(taken) > 1)} at {listed(taken)}")
        whose = "Your" if seat == story.reader else story.owner(seat)
        lines += [f"{whose} side: {'; '.join(news)}."] * bool(news)
    return lines


def _fates(happened: Sequence[Fact]) -> dict[str, str]:
    fates: dict[str, str] = {}
    began: dict[str, Status | None] = {}
    rallied = None
    for fact in happened:
        match fact:
            case facts.Checked():
                rallied = fact.unit if fact.kind == "rally" and fact.outcome == "passed" else None
            case facts.StatusChanged(unit, status):
                fates[unit] = _change(began.setdefault(unit, _status_before(fact, rallied == unit)), status)
                rallied = None
            case facts.UnitLeft():
                fates[fact.unit] = "faded away" if fact.how == "vanished" else "lost"
            case facts.UnitEntered(how="summoned" | "restored"):
                fates[fact.unit.id], began[fact.unit.id] = "newly arrived", None
    return fates


def _status_before(change: facts.StatusChanged, by_rally: bool) -> Status | None:
    """None if the fact does not say: a ruling sets any state, and a double zero rallies from any to Fit."""
    if change.casualty:
        return LADDER[LADDER.index(change.status) - 1]
    return "broken" if by_rally and change.status == "shaken" else None


def _change(before: Status | None, status: Status) -> str:
    if before == status:
        return "hurt but Fit again" if status == "fit" else f"still {status.title()}"
    if status == "fit":
        return "Fit again"
    return f"{'back up to' if before and LADDER.index(status) < LADDER.index(before) else 'now'} {status.title()}"
