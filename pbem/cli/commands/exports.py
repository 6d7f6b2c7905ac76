"""Export, import, verify and replay histories."""

import re
import sys
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

import click
from rich.console import Console
from rich.progress import Progress

from pbem.cli import settings
from pbem.cli.commands.games import at_game, echo_seats
from pbem.cli.private_files import descriptor_of, stream_privately, write_privately
from pbem.cli.sources import exported, with_limit
from pbem.engine.render.report import as_text, counted, printable
from pbem.history.audit import disputes, export
from pbem.history.audit.export import BadExport, Export
from pbem.history.audit.verify import Audit, audit
from pbem.service.audit import histories
from pbem.service.lobby import creating
from pbem.service.lobby.seat_specs import seat_from
from pbem.service.transactions.actor import OPERATOR
from pbem.service.transactions.committing import transact
from pbem.web import replay

OTHER_RULES = 3
# Where no bar can be drawn, a line is printed after this many events.
PROGRESS_EVERY = 1000

_file = click.argument("file", type=click.File("rb"))
_output = click.option(
    "--output",
    "-o",
    type=click.Path(dir_okay=False, readable=False, path_type=Path),
    help="A file, in place of standard output.",
)


@click.command("export")
@click.argument("game_id", metavar="GAME")
@_output
def export_game(game_id: str, output: Path | None) -> None:
    """Write a game's whole history as JSON Lines. It holds every secret, so a running game's players are told."""
    lines = at_game(game_id, histories.exported)
    _write(output, lines)


@click.command("replay")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, allow_dash=True))
@_output
@with_limit
def replay_game(file: str, output: Path | None, max_mb: int) -> None:
    """Write one HTML page that steps through an export from any seat's view. It holds every secret."""
    if not output and sys.stdout.isatty():
        raise click.UsageError("Name the page to write, as in -o game.html.")
    with suppress(OSError):
        if output and output.samefile(file):
            raise click.UsageError("The page would replace the export. Give it another name.")
    with exported(file, max_mb) as history, _progress() as bar:
        task = bar.add_task("Drawing", total=history.game.position)
        page = replay.page(history.game, history.links(0, history.game.position), lambda: bar.advance(task))
    _write(output, [page])


def _write(output: Path | None, content: Iterable[bytes]) -> None:
    if not output:
        stream_privately(sys.stdout.buffer, content)
        return
    write_privately(output, content)
    if descriptor_of(output) is None:
        click.echo(f"Written to {output}.")


def _progress() -> Progress:
    console = Console(stderr=True)
    return Progress(console=console, transient=True, disable=not console.is_terminal)


def _audited(file: BinaryIO, megabytes: int, heads: list[str]) -> tuple[Export, Audit]:
    with _progress() as bar:
        task = bar.add_task("Reading", total=None)
        read = export.read(file, megabytes)
        bar.update(task, description="Checking", total=len(read.links))

        def step() -> None:
            bar.advance(task)
            if not bar.console.is_terminal and not (done := int(bar.tasks[0].completed)) % PROGRESS_EVERY:
                click.echo(f"Checked {done} of {len(read.links)} events.", err=True)

        return read, audit(read, heads, step)


def _read_heads(context: click.Context, parameter: click.Parameter, typed: tuple[str, ...]) -> list[str]:
    """As pasted from a letter, which may have wrapped or quoted it."""
    heads = [re.sub(r"[\s>\"'.]", "", text).lower() for text in typed]
    if not all(re.fullmatch("[0-9a-f]{16,64}", head) for head in heads):
        raise click.BadParameter("it should be the 64 hexadecimal digits of a hash, or at least the first 16")
    return heads


@click.command()
@_file
@click.option(
    "--head", "heads", multiple=True, metavar="HASH", callback=_read_heads, help="A hash from any old letter."
)
@click.option("--receipt", "receipts", multiple=True, metavar="TEXT", help="A receipt from any letter or answer.")
@with_limit
def verify(file: BinaryIO, heads: list[str], receipts: tuple[str, ...], max_mb: int) -> None:
    """Check an export, with no server.

    Exits with 0 if it is sound, 1 if it is not or a receipt does not hold, and 3 if it is intact but has moves, made
    under another version of the rules, that could not be run again.
    """
    try:
        read, found = _audited(file, max_mb, heads)
    except BadExport as error:
        click.echo(printable(f"NOT VERIFIED. {error}"))
        sys.exit(1)
    findings = [finding for text in receipts for finding in disputes.findings(found.timeline, text)]
    click.echo(as_text(found.sections(findings)))
    if not found.timeline.signature:
        click.echo("\nThe export is not signed, so it does not show which server made it.")
    for head in heads:
        position = next(link.position for link in read.links if link.hash.startswith(head))
        click.echo(f"\nThe hash {head[:16]}... is that of position {position}: nothing up to there has changed.")
    if any(finding.verdict != "holds" for finding in findings):
        sys.exit(1)
    sys.exit(OTHER_RULES if found.other_versions else 0)


@click.command("import")
@_file
@click.option("--seat", "people", multiple=True, metavar='"NAME <ADDRESS>"', help="Where a seat's letters are to go.")
@with_limit
def import_game(file: BinaryIO, people: tuple[str, ...], max_mb: int) -> None:
    """Take in an export that verifies. A running game carries on, with new tokens and a new seed."""
    configured = settings.load()
    try:
        read, found = _audited(file, max_mb, [])
    except BadExport as error:
        raise click.ClickException(printable(f"{error} Nothing was imported.")) from None
    seats = [seat_from(text) for text in people]
    update = transact(configured.open(create=True), OPERATOR, lambda uow: creating.imported(uow, read, found, seats))
    state = "It is finished." if found.game.status == "finished" else "It carries on with a new seed."
    click.echo(f"Imported game {update.row.id}, with {counted(len(read.links), 'event')}. {state}")
    if found.other_versions:
        click.echo("Some of its moves were made under another version of the rules, and could not be run again.")
    echo_seats(update)
