"""The option for the largest export that a command reads."""

import click

from pbem.history.audit import export

with_limit = click.option(
    "--max-mb",
    type=click.IntRange(1),
    default=export.DEFAULT_MEGABYTES,
    show_default=True,
    help="The largest file to read.",
)
