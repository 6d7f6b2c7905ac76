"""What programs and chats follow games by: a person's webhooks, and the event stream."""

import time
from typing import get_args

import click
import msgspec

from pbem.cli import settings
from pbem.cli.commands.games import id_meant
from pbem.engine.render.report import Example, Paragraph
from pbem.service.errors import Missing
from pbem.service.lobby.seat_specs import address_of, seat_from
from pbem.service.transactions.actor import OPERATOR, Actor
from pbem.service.transactions.committing import transact
from pbem.service.transactions.unit_of_work import UnitOfWork
from pbem.service.webhooks import registering
from pbem.storage.client_rows import WebhookFormat
from pbem.web.api import news

_PAUSE = 0.25


@click.command()
@click.argument("address")
@click.option("--add", "url", metavar="URL", help="Have this address called when a game needs them.")
@click.option("--format", type=click.Choice(get_args(WebhookFormat)), help="For --add. By default it suits the host.")
@click.option("--remove", "name", metavar="ID", type=str.lower, help="Remove this webhook.")
def webhooks(address: str, url: str | None, format: WebhookFormat | None, name: str | None) -> None:
    """List the webhooks of the person with this mail address, or add or remove one. They are told of a change."""
    if not (email := (address_of(seat_from(address)) or "").lower()):
        raise click.UsageError("Give the mail address of the person whose webhooks these are.")
    if format and url is None:
        raise click.UsageError("--format goes with --add.")

    def work(uow: UnitOfWork) -> list[str]:
        if not (uow.service.directory.person(email) or uow.service.directory.games_of(email, limit=1)):
            raise Missing("no_such_person", f"Nobody here has the address {email}.")
        done, lines = [], []
        if name is not None:
            lines.append(registering.remove(uow, name))
            done.append(f"removed your webhook {name}")
        if url is not None:
            hook = registering.add(uow, url, format)
            lines.append(registering.confirmation(hook))
            done.append(f"added webhook {hook.name}, which is called when a game needs you")
        if done:
            # A webhook shows when its owner is asked for a response, so none is added behind their back.
            told = Paragraph(f"The operator has {' and '.join(done)}.")
            uow.write_to(email, "Your webhooks have changed", [told, Example("my webhooks")])
        listed = [f"{hook.name}  {registering.described(uow, hook)}" for hook in registering.own(uow)]
        return lines or listed or [f"{email} has no webhooks."]

    click.echo("\n".join(transact(settings.load().open(), Actor("cli", email=email, proof="letter"), work)))


@click.command()
@click.argument("game_id", metavar="[GAME]", required=False)
@click.option("--after", type=click.IntRange(0), metavar="ID", help="Begin with what followed the line with this id.")
@click.option("--follow/--no-follow", default=True, help="Whether to wait for more, until Ctrl+C.")
def stream(game_id: str | None, after: int | None, follow: bool) -> None:
    """Print what is public of all games, or of one, as it happens. Each line is JSON, as in the API's stream."""
    service = settings.load().open()
    actor = Actor("cli", watches=service.row(id_meant(service, game_id)).id) if game_id else OPERATOR
    batch = news.opening(service, actor, after, head := service.store.feed.head())
    while True:
        for id, each in batch.news:
            click.echo(msgspec.json.encode({"id": id, **msgspec.structs.asdict(each)}))
        if batch.reached >= head and not follow:
            return
        while batch.reached >= head:
            time.sleep(_PAUSE)
            head = service.store.feed.head(head)
        batch = news.following(service, actor, batch.reached, head)
