"""What came of a long story, to be read before its dice."""

from collections.abc import Sequence

from pbem.engine import Block, Fact, Items, Paragraph, Seat, Story, listed
from pbem.games.warleader import facts
from pbem.games.warleader.data import Data


def summary(story: Story, data: Data, happened: Sequence[Fact]) -> list[Block]:
    fates: dict[str, str] = {}
    holders: dict[str, Seat | None] = {}
    for fact in happened:
        match fact:
            case facts.StatusChanged():
                fates[fact.unit] = "Fit again" if fact.status == "fit" else f"now {fact.status.title()}"
            case facts.UnitLeft():
                fates[fact.unit] = "faded away" if fact.how == "vanished" else "lost"
            case facts.UnitEntered(unit, "summoned" | "restored"):
                fates[unit.id] = "newly arrived"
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
