"""Ask a mailbox for its yes. confirmations.py acts on the answer."""

from collections.abc import Sequence
from typing import Literal

from pbem.campaign.agenda import DAY
from pbem.campaign.tokens import new_code
from pbem.campaign.visit import Visit
from pbem.engine.report import Block, Example, Paragraph, Section
from pbem.storage.rows import Awaited

DAYS = 3
YES = frozenset({"confirm", "confirmed", "yes", "accept", "accepted", "ok", "okay"})
NO = frozenset({"deny", "no", "decline", "cancel"})


def awaiting(
    visit: Visit,
    kind: Literal["request", "alias", "old_address", "new_address", "erasure", "release"],
    email: str,
    detail: str,
    *,
    since: float | None = None,
    game: str | None = None,
    seat: int | None = None,
    arrival: int | None = None,
) -> Awaited:
    now = visit.now.timestamp()
    awaited = Awaited(new_code(), kind, email.lower(), detail, since or now, now + DAYS * DAY, game, seat, arrival)
    visit.commit.awaited.append(awaited)
    return awaited


def ask(visit: Visit, awaited: Awaited, subject: str, blocks: Sequence[Block], answers: str = "") -> None:
    closing = Paragraph(f'If it was not you, reply "deny" or do nothing: the request runs out in {DAYS} days.')
    sections = [Section("", [*blocks, Paragraph("To go ahead, reply with one word:"), Example("confirm"), closing])]
    visit.memo(awaited.email, subject, sections, awaited.code, answers)
