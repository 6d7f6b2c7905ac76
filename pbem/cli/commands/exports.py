"""Export and import histories."""

from pathlib import Path
from typing import BinaryIO

import click

from pbem.cli import settings
from pbem.cli.commands.games import at_game, echo_seats
from pbem.cli.commands.verify import audited
from pbem.cli.output import with_output, write_output
from pbem.cli.size_limit import with_limit
from pbem.engine.render.report import counted, printable
from pbem.history.audit.export import BadExport
from pbem.service.audit import histories
from pbem.service.lobby import creating
from pbem.service.lobby.seat_specs import seat_from
from pbem.service.transactions.actor import OPERATOR
from pbem.service.transactions.committing import transact


@click.command("export")
@click.argument("game_id", metavar="GAME")
@with_output
def export_game(game_id: str, output: Path | None) -> None:
    """Write a game's whole history as JSON Lines. It holds every secret, so a running game's players are told."""
    lines = at_game(game_id, histories.exported)
    write_output(output, lines)


@click.command("import")
@click.argument("file", type=click.File("rb"))
@click.option("--seat", "people", multiple=True, metavar='"NAME <ADDRESS>"', help="Where a seat's letters are to go.")
@with_limit
def import_game(file: BinaryIO, people: tuple[str, ...], max_mb: int) -> None:
    """Take in an export that verifies. A running game carries on, with new tokens and a new seed."""
    configured = settings.load()
    try:
        read, found = audited(file, max_mb, [])
    except BadExport as error:
        raise click.ClickException(printable(f"{error} Nothing was imported.")) from None
    seats = [seat_from(text) for text in people]
    update = transact(configured.open(create=True), OPERATOR, lambda uow: creating.imported(uow, read, found, seats))
    state = "It is finished." if found.game.status == "finished" else "It carries on with a new seed."
    click.echo(f"Imported game {update.row.id}, with {counted(len(read.links), 'event')}. {state}")
    if found.other_versions:
        click.echo("Some of its moves were made under another version of the rules, and could not be run again.")
    echo_seats(update)
