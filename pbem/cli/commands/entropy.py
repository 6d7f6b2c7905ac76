"""Make a secret for the dice."""

import secrets

import click

from pbem.history.dice_sources import digest_of


@click.command()
def entropy() -> None:
    """Make a secret for the dice of one game, with no server. Send the first line now, the second with your move."""
    secret = secrets.token_hex(32)
    click.echo(f"commit {digest_of(secret)}\nreveal {secret}")
