"""Make a new token."""

import time

import click

from pbem.cli import settings
from pbem.cli.commands.games import at_game
from pbem.cli.serve_lock import is_served
from pbem.service.audit import secrecy
from pbem.service.errors import Denied
from pbem.service.people import access
from pbem.service.people.seat_holders import void_tokens
from pbem.service.people.tokens import seat_token, watch_token
from pbem.service.transactions.unit_of_work import GameUpdate


@click.command("new-token")
@click.argument("game_id", metavar="operator|GAME")
@click.option("--as", "name", metavar="NAME", help="The seat whose API token is replaced.")
@click.option("--spectators", is_flag=True, help="Replace the spectators' code.")
def new_token(game_id: str, name: str | None, spectators: bool) -> None:
    """Replace the operator's token, a seat's API token or a game's spectators' code. The old one stops working."""
    if (game_id == "operator") + bool(name) + spectators != 1:
        raise click.UsageError('Give one of "operator", "GAME --as NAME" and "GAME --spectators".')
    if game_id == "operator":
        click.echo(_of_operator())
    else:
        click.echo(at_game(game_id, lambda update: _of_seat(update, name) if name else _of_spectators(update)))


def _of_operator() -> str:
    configured = settings.load()
    if configured.operator_token:
        raise click.ClickException("It is set as PBEM_OPERATOR_TOKEN, or in pbem.toml. Change it there, and restart.")
    service = configured.open()
    configured.replace_token(service.store)
    configured.link_file.unlink(missing_ok=True)
    if is_served(configured):
        time.sleep(settings.TOKEN_DELAY)
    return (
        f"The new token is in {configured.token_file}. The old one and its link are void, and its browsers are signed "
        'out. To sign in again, enter the new one under "Sign in".'
    )


def _of_seat(update: GameUpdate, name: str) -> str:
    seat = update.seat_named(name)
    name = update.game.names[seat]
    if seat in update.game.admin.bots:
        raise Denied("bot", f"A bot plays {name}'s seat, and needs no token.")
    void_tokens(update, seat, api=True)
    secrecy.operator_saw(update, f"took a new token for {name}'s seat, which opens it", seat)
    return seat_token(update.seats[seat])


def _of_spectators(update: GameUpdate) -> str:
    access.replace_spectators_code(update)
    return watch_token(update.row)
