"""Make a page that steps through an export."""

import sys
from contextlib import suppress
from pathlib import Path

import click

from pbem.cli.output import with_output, write_output
from pbem.cli.progress import progress_bar
from pbem.cli.size_limit import with_limit
from pbem.cli.sources import exported
from pbem.web import replay


@click.command("replay")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, allow_dash=True))
@with_output
@with_limit
def replay_game(file: str, output: Path | None, max_mb: int) -> None:
    """Write one HTML page that steps through an export from any seat's view. It holds every secret."""
    if not output and sys.stdout.isatty():
        raise click.UsageError("Name the page to write, as in -o game.html.")
    with suppress(OSError):
        if output and output.samefile(file):
            raise click.UsageError("The page would replace the export. Give it another name.")
    with exported(file, max_mb) as history, progress_bar() as bar:
        task = bar.add_task("Drawing", total=history.game.position)
        page = replay.page(history.game, history.links(0, history.game.position), lambda: bar.advance(task))
    write_output(output, [page])
