"""Where a command writes a file that holds secrets."""

import sys
from collections.abc import Iterable
from pathlib import Path

import click

from pbem.cli.private_files import descriptor_of, stream_privately, write_privately

with_output = click.option(
    "--output",
    "-o",
    type=click.Path(dir_okay=False, readable=False, path_type=Path),
    help="A file, in place of standard output.",
)


def write_output(output: Path | None, content: Iterable[bytes]) -> None:
    if not output:
        stream_privately(sys.stdout.buffer, content)
        return
    write_privately(output, content)
    if descriptor_of(output) is None:
        click.echo(f"Written to {output}.")
