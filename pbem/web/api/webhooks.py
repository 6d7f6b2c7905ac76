"""The routes for a player's webhooks."""

from datetime import UTC, datetime
from typing import Annotated

from msgspec import Meta, structs

from pbem.engine.records import Shape
from pbem.history.events import Moment
from pbem.service.transactions.unit_of_work import UnitOfWork
from pbem.service.webhooks import registering
from pbem.storage import client_rows
from pbem.storage.client_rows import WebhookFormat
from pbem.web.api import bodies
from pbem.web.api.calls import Call


class NewWebhook(Shape, frozen=True):
    """With no `format`, a Slack, Google Chat or Discord address gets its own, and any other gets `json`."""

    url: Annotated[str, Meta(max_length=2000)]
    format: WebhookFormat | None = None


class Webhook(Shape, frozen=True):
    """`error` says why the last attempt failed, if it did. One that is `stopped` has to be added again."""

    id: str
    url: str
    format: WebhookFormat
    delivered: Moment | None
    error: str | None
    stopped: bool


class CreatedWebhook(Webhook, frozen=True):
    """`secret` checks its Standard Webhooks signatures, and is given only now."""

    secret: str


class Webhooks(Shape, frozen=True):
    webhooks: list[Webhook]


def _shown(hook: client_rows.Webhook) -> Webhook:
    delivered = datetime.fromtimestamp(int(hook.delivered), UTC) if hook.delivered else None
    error = f"It {hook.error}." if hook.error else None
    return Webhook(hook.name, hook.url, hook.format, delivered, error, bool(hook.is_stopped))


def add_webhook(call: Call) -> object:
    def work(uow: UnitOfWork) -> tuple[int, object]:
        new = call.body(NewWebhook)
        hook = registering.add(uow, new.url, new.format)
        return 201, CreatedWebhook(**structs.asdict(_shown(hook)), secret=hook.secret)

    return call.write(work)


def list_webhooks(call: Call) -> object:
    return Webhooks(list(map(_shown, registering.own(UnitOfWork(call.service, call.actor)))))


def remove_webhook(call: Call) -> object:
    return call.write(lambda uow: (200, bodies.Note(registering.remove(uow, call.request.match_info["webhook"]))))


def remove_webhooks(call: Call) -> object:
    return call.write(lambda uow: (200, bodies.Note(registering.remove(uow, call.text("id")))))
