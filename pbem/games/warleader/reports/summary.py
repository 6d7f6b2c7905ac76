"""What came of a long story, to be read before its dice."""

from collections.abc import Sequence

from pbem.engine import Block, Fact, Items, Paragraph, Seat, Story, listed
from pbem.games.warleader.model import facts
from pbem.games.warleader.model.data import Data


def summary(story: Story, data: Data, happened: Sequence[Fact]) -> list[Block]:
    fates: dict[str, str] = {}
    holders: dict[str, Seat | None] = {}
    # Those that were Fit when the story began, and the one that has just passed a check.
    fit_before: set[str] = set()
    passed: set[str] = set()
    for fact in happened:
        match fact:
            case facts.Checked():
                passed = {fact.unit} if fact.outcome == "passed" else set()
            case facts.StatusChanged(unit, "fit"):
                fates[unit] = "hurt but Fit again" if unit in fit_before else "Fit again"
            case facts.StatusChanged(unit, status):
                if fact.casualty and status == "shaken" and unit not in fates:
                    fit_before.add(unit)
                fates[unit] = f"{'back up to' if unit in passed and not fact.casualty else 'now'} {status.title()}"
            case facts.UnitLeft():
                fates[fact.unit] = "faded away" if fact.how == "vanished" else "lost"
            case facts.UnitEntered(how="summoned" | "restored"):
                fates[fact.unit.id] = "newly arrived"
            case facts.ObjectiveTaken():
                holders[fact.hex] = fact.seat
    lines = []
    for seat in (1, 0) if story.reader else (0, 1):
        own = {id: fate for id, fate in fates.items() if data.roster[id].seat == seat}
        news = [f"{listed(id for id in own if own[id] == fate)} {fate}" for fate in dict.fromkeys(own.values())]
        if taken := [hex for hex in holders if holders[hex] == seat]:
            news.append(f"took the objective{'s' * (len(taken) > 1)} at {listed(taken)}")
        whose = "Your" if seat == story.reader else story.owner(seat)
        lines += [f"{whose} side: {'; '.join(news)}."] * bool(news)
    if not lines:
        return [Paragraph("In short: nobody was hurt, and no objective changed hands.")]
    return [Paragraph("In short:"), Items(lines)]
