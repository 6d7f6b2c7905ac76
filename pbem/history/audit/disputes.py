"""Hold a player's receipts against a sound export, and say what any difference means."""

from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Literal, TypeAlias

from pbem.history import events
from pbem.history.audit import receipts
from pbem.history.audit.receipts import Receipt, fingerprint
from pbem.history.chain import GENESIS
from pbem.history.events import Event
from pbem.history.reports.announcements import when

Verdict: TypeAlias = Literal["holds", "forged", "other_game", "other_server", "cut", "rewritten", "older", "restored"]

_HEADINGS: dict[Verdict, str] = {
    "holds": "The receipt holds.",
    "forged": "The receipt is FORGED OR MISTYPED.",
    "other_game": "The receipt is ANOTHER GAME'S.",
    "other_server": "The receipt is ANOTHER SERVER'S.",
    "cut": "The history was CUT.",
    "rewritten": "The history was REWRITTEN.",
    "older": "The export is OLDER than the receipt.",
    "restored": "A RESTORE from a backup explains the difference.",
}
# A move is dated before it is stored, so an export made just after that may honestly lack it.
_UNDER_WAY = timedelta(minutes=1)


@dataclass(frozen=True)
class Finding:
    verdict: Verdict
    reason: str

    def __str__(self) -> str:
        return f"{_HEADINGS[self.verdict]} {self.reason}"


@dataclass
class Timeline:
    """What a receipt is held against. `signature` is the export's own receipt."""

    signature: Receipt | None = None
    game: str = ""
    # By position, from 0.
    heads: list[str] = field(default_factory=lambda: [GENESIS])
    latest: datetime | None = None
    # The last position shared with each game that this one was forked from.
    parents: dict[str, int] = field(default_factory=dict)
    # The position of each restore, with the time of the event before it and its own.
    restores: list[tuple[int, datetime, datetime]] = field(default_factory=list)
    imports: list[int] = field(default_factory=list)

    def add(self, event: Event, head: str) -> None:
        match event:
            case events.GameCreated():
                self.game = event.game
            case events.Forked():
                self.parents[self.game], self.game = event.position - 1, event.game
            case events.Reseeded(cause="restore"):
                self.restores.append((event.position, self.latest or event.at, event.at))
            case events.Reseeded():
                self.imports.append(event.position)
        self.heads.append(head)
        self.latest = event.at

    @property
    def last(self) -> int:
        return len(self.heads) - 1

    def fits(self, receipt: Receipt) -> bool:
        return receipt.position <= self.last and self.heads[receipt.position].startswith(receipt.head)


def findings(timeline: Timeline, text: str) -> list[Finding]:
    """One for each receipt in the text, and one at least."""
    damaged = Finding("forged", "It is not whole, or its signature does not fit. Copy all of it from the letter again.")
    found = [_finding(timeline, receipt) if receipt else damaged for receipt in receipts.read(text)]
    return found or [Finding("forged", 'The text holds no receipt. One begins with "pbem1/".')]


def _finding(timeline: Timeline, receipt: Receipt) -> Finding:
    verdict, reason = _of_another_game(timeline, receipt) or _judged(timeline, receipt)
    claim = (
        f"The key {fingerprint(receipt.key)} signed position {receipt.position} of game {receipt.game} "
        f"on {when(receipt.at)}."
    )
    if not timeline.signature and verdict != "other_game":
        reason += " The export is not signed, so compare that key with the server's yourself."
    return Finding(verdict, f"{claim} {reason}")


def _of_another_game(timeline: Timeline, receipt: Receipt) -> tuple[Verdict, str] | None:
    shared = timeline.parents.get(receipt.game)
    if receipt.game == timeline.game or (shared is not None and receipt.position <= shared):
        return None
    fork = "" if shared is None else f", a fork that shares that game's history only up to position {shared}"
    return "other_game", f"The export is of game {timeline.game}{fork}."


def _judged(timeline: Timeline, receipt: Receipt) -> tuple[Verdict, str]:
    signature, fits = timeline.signature, timeline.fits(receipt)
    unchanged = "The export has that position with that hash: nothing up to there has changed."
    if not signature or signature.key == receipt.key:
        return ("holds", unchanged) if fits else _difference(timeline, receipt)
    if fits and (moved := next((position for position in timeline.imports if position > receipt.position), 0)):
        return "holds", (
            f"{unchanged} The game moved to another server at position {moved}, so compare that key with the "
            "earlier server's yourself."
        )
    same = "has" if fits else "does not have"
    moves = f" The game moved to another server at position {timeline.imports[-1]}." if timeline.imports else ""
    return "other_server", (
        f"The export is signed by the key {fingerprint(signature.key)}. It {same} that position with that hash.{moves}"
    )


def _difference(timeline: Timeline, receipt: Receipt) -> tuple[Verdict, str]:
    for position, before, at in timeline.restores:
        # A backup with an event from after the receipt would have held the receipt's position too.
        if position <= receipt.position and before <= receipt.at <= at:
            return "restored", (
                f"The game was restored on {when(at)}, and all that had followed position {position - 1} was lost."
            )
    assert timeline.latest
    made = max(timeline.latest, timeline.signature.at) if timeline.signature else timeline.latest
    if receipt.position <= timeline.last:
        later = " The receipt is the later of the two, so a new export may show a restore." * (receipt.at > made)
        return "rewritten", f"The export has another hash at that position.{later}"
    ends = f"The export ends at position {timeline.last}, and dates from {when(made)}"
    if made <= receipt.at:
        return "older", f"{ends}{'' if timeline.signature else ' at the earliest'}. Ask for a new one."
    close = " That is within a minute, when the move may have been under way: a new export settles it."
    return "cut", f"{ends}, which is later.{close * (made - receipt.at < _UNDER_WAY)}"
