"""When a webhook is called, and with what.

It may lead to a chat that opponents read. So it names the game and the occasion, and holds nothing that a player wrote
and nothing of the position. A turn and a response look alike, since being asked for a response is a secret.
"""

from datetime import UTC, datetime

import msgspec

from pbem.history.formats import installed
from pbem.service.core import ServiceConfig
from pbem.service.transactions.unit_of_work import GameUpdate
from pbem.storage.client_rows import Delivery, Occasion, WebhookFormat

_WORDS: dict[Occasion, str] = {
    "ping": "This webhook is set up, and will tell you when a game needs you.",
    "game.invitation": "You are invited to {}.",
    "game.waiting": "{} is waiting for you.",
    "game.reminder": "Reminder: {} is still waiting for you.",
    "game.vote": "Your vote is needed in {}.",
    "game.finished": "{} is over.",
    "game.news": "There is news in {}.",
    "tournament.invitation": "You are invited to {}.",
    "tournament.reminder": "Reminder: {} is still waiting for your answer.",
}


def _occasion(update: GameUpdate, seat: int, kinds: set[str]) -> Occasion:
    game, plan, before = update.game, update.plan, update.before
    if game.status == "finished":
        return "game.news" if before.status == "finished" else "game.finished"
    if "urgent" not in kinds:
        return "game.reminder" if "reminder" in kinds else "game.news"
    if plan:
        return "game.invitation" if plan.answers[seat] == "invited" else "game.news"
    if seat in game.admin.voting.awaited and game.admin.voting.open != before.admin.voting.open:
        return "game.vote"
    return "game.waiting" if game.status == "playing" and game.prompt_for(seat) else "game.news"


def queue(update: GameUpdate) -> None:
    """For each seat that is owed a letter which answers nothing, whether or not its mail is on."""
    commit, row, kinds = update.uow.changes, update.row, dict[int, set[str]]()
    for notice in commit.notices:
        if notice.game == row.id and not notice.receipt:
            kinds.setdefault(notice.seat, set()).add(notice.kind)
    for seat, own in kinds.items():
        occasion, email = _occasion(update, seat, own), update.seats[seat].email or ""
        delivery = Delivery("", occasion, row.id, row.ruleset, update.game.position, update.now.timestamp())
        commit.deliveries.append((email.lower(), delivery))


def body(config: ServiceConfig, delivery: Delivery, format: WebhookFormat) -> bytes:
    rules, root = installed().get(delivery.ruleset), config.public_url
    kind = delivery.type.partition(".")[0]
    url = f"{root}/{kind}s/{delivery.game}" if root and delivery.game else None
    text = _WORDS[delivery.type].format(f"{rules.ruleset.name if rules else delivery.ruleset} {kind} {delivery.game}")
    text += f" {url}" * bool(url)
    if format != "json":
        return msgspec.json.encode({"text" if format == "slack" else "content": text})
    data = {kind: delivery.game, "ruleset": delivery.ruleset, "position": delivery.position, "url": url}
    at = datetime.fromtimestamp(delivery.at, UTC)
    return msgspec.json.encode(
        {"type": delivery.type, "timestamp": at, "data": data if delivery.game else {}, "text": text}
    )
