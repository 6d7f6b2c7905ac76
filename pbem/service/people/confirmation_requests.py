"""Ask a mailbox for its yes. confirmations.py acts on the answer."""

import re
from collections.abc import Sequence
from typing import Literal

from pbem.engine.render.report import Block, Example, Paragraph, Section
from pbem.service.commands import answers
from pbem.service.people.tokens import new_code
from pbem.service.scheduling.due_tasks import DAY
from pbem.service.transactions.unit_of_work import UnitOfWork
from pbem.storage.rows import Awaited

DAYS = 3
YES = frozenset({"confirm", "confirmed", "yes", "accept", "accepted", "ok", "okay", "yep", "yeah", "yup"})
NO = frozenset({"deny", "no", "decline", "cancel"})
# These may follow it with no comma.
_AFTER = " please| pls|(?<!no) (?:confirm|go ahead|(?:that|it)(?: was|'s| is) me)"
_AFTER += "|(?<=no) (?:that|it) was(?: not|n't) me"


def answer_in(line: str) -> bool | None:
    """The yes or no of a tidy line. The first word of a short one will do, as in "Yes, that was me"."""
    if meaning := answers.meaning(line):
        return meaning in ("yes", "in")
    found = re.fullmatch(
        rf"(?:i )?(\w+)(?:[,.!] (?!.*\bbut\b).{{1,30}}(?<!\?)| thank.*| as .+| it|{_AFTER})?", line.lower()
    )
    return found[1] in YES if found and found[1] in YES | NO else None


def awaiting(
    uow: UnitOfWork,
    kind: Literal["request", "alias", "old_address", "new_address", "erasure", "release"],
    email: str,
    detail: str,
    *,
    since: float | None = None,
    game: str | None = None,
    seat: int | None = None,
    arrival: int | None = None,
) -> Awaited:
    now = uow.now.timestamp()
    awaited = Awaited(new_code(), kind, email.lower(), detail, since or now, now + DAYS * DAY, game, seat, arrival)
    uow.changes.awaited.append(awaited)
    return awaited


def ask(uow: UnitOfWork, awaited: Awaited, subject: str, blocks: Sequence[Block], answered: str = "") -> None:
    closing = Paragraph(f'If it was not you, reply "deny" or do nothing: the request runs out in {DAYS} days.')
    sections = [Section("", [*blocks, Paragraph("To go ahead, reply with one word:"), Example("confirm"), closing])]
    uow.memo(awaited.email, subject, sections, awaited.code, answered)
