"""Check an export, with no server."""

import re
import sys
from typing import BinaryIO

import click

from pbem.cli.progress import progress_bar
from pbem.cli.size_limit import with_limit
from pbem.engine.render.report import as_text, printable
from pbem.history.audit import disputes, export
from pbem.history.audit.export import BadExport, Export
from pbem.history.audit.verify import Audit, audit

OTHER_RULES = 3
# Where no bar can be drawn, a line is printed after this many events.
PROGRESS_EVERY = 1000


def audited(file: BinaryIO, megabytes: int, heads: list[str]) -> tuple[Export, Audit]:
    with progress_bar() as bar:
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
@click.argument("file", type=click.File("rb"))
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
        read, found = audited(file, max_mb, heads)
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
