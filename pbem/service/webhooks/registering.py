"""A person's own webhooks: adding, listing and removing them."""

import base64
import secrets
from datetime import UTC, datetime

from yarl import URL

from pbem.history.reports.announcements import when
from pbem.service.errors import Denied, Missing
from pbem.service.people.tokens import new_id
from pbem.service.transactions.unit_of_work import UnitOfWork
from pbem.service.webhooks.targets import checked_url
from pbem.storage.client_rows import Delivery, Webhook, WebhookFormat

MOST, A_DAY = 5, 20
_CHATS: dict[str, WebhookFormat] = {
    "hooks.slack.com": "slack",
    "chat.googleapis.com": "slack",
    "discord.com": "discord",
    "discordapp.com": "discord",
}


def own(uow: UnitOfWork) -> list[Webhook]:
    hooks = [*uow.service.store.webhooks.of(uow.email), *uow.changes.webhooks]
    return [hook for hook in hooks if hook.name not in uow.changes.webhooks_removed]


def _usual_format(url: URL) -> WebhookFormat:
    known = [format for host, format in _CHATS.items() if f".{url.host}".endswith(f".{host}")]
    return "slack" if url.path.endswith("/slack") else known[0] if known else "json"


def add(uow: UnitOfWork, text: str, format: WebhookFormat | None = None) -> Webhook:
    """It replaces one with the same address, and is sent a ping."""
    email, url, now = uow.email, checked_url(text.strip(), uow.service.config.webhook_networks), uow.now.timestamp()
    if len(others := [hook for hook in own(uow) if hook.url != str(url)]) >= MOST:
        raise Denied("too_many", f"You may have {MOST} webhooks. Remove one first.")
    uow.ration(f"webhooks of {email}", A_DAY, f"You may add {A_DAY} webhooks a day.")
    uow.changes.webhooks_removed += [hook.name for hook in own(uow) if hook not in others]
    secret = f"whsec_{base64.b64encode(secrets.token_bytes(32)).decode()}"
    uow.changes.webhooks.append(hook := Webhook(new_id(), email, str(url), secret, format or _usual_format(url), now))
    uow.changes.deliveries.append((email, Delivery(hook.name, "ping", "", "", 0, now)))
    return hook


def confirmation(hook: Webhook) -> str:
    """Only for a reader who may have its secret. A chat checks no signature, and needs none."""
    secret = f" Its calls are signed with the secret {hook.secret}" * (hook.format == "json")
    return f"Webhook {hook.name} is added, and is sent a first message.{secret}"


def remove(uow: UnitOfWork, name: str | None) -> str:
    """With no name, all of them."""
    gone = [hook.name for hook in own(uow) if name in (None, hook.name)]
    if name is not None and not gone:
        raise Missing("no_such_webhook", f'{uow.email} has no webhook "{name[:40]}".')
    uow.changes.webhooks_removed += gone
    return "You have no webhooks now." if name is None else "That webhook is removed."


def described(uow: UnitOfWork, hook: Webhook) -> str:
    """By its host alone, since the rest of a chat's address lets anyone post there."""
    if hook.error:
        state = f"{'is stopped' if hook.is_stopped else 'is failing'}: it {hook.error}"
    elif hook.delivered:
        state = f"was last called on {when(datetime.fromtimestamp(hook.delivered, UTC), uow.zone)}"
    else:
        state = "has not been called yet"
    return f"The webhook at {URL(hook.url).host} {state}."
