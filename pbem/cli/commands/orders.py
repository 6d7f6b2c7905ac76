"""Send a seat's orders, or an organiser's words."""

import sys
from typing import BinaryIO

import click

from pbem.cli.commands.games import after_bots, at_game
from pbem.engine.render.report import Paragraph, Section, as_text, listed
from pbem.history.reports.seen import Reader
from pbem.service.audit import secrecy
from pbem.service.commands import outside_games
from pbem.service.play import help, reports, submit
from pbem.service.text import decode_text
from pbem.service.transactions.unit_of_work import GameUpdate


@click.command()
@click.argument("game_id", metavar="GAME")
@click.argument("words", metavar="ORDERS", nargs=-1)
@click.option("--as", "name", metavar="NAME", help="The seat to play. Not needed against bots.")
@click.option("--file", "-f", type=click.File("rb"), help='Read the orders from a file, or from "-".')
@click.option("--dry-run", is_flag=True, help="Check the orders and change nothing.")
def order(game_id: str, words: tuple[str, ...], name: str | None, file: BinaryIO | None, dry_run: bool) -> None:
    """Send orders, with ";" between them, and print the next report. GAME is its id, or "last"."""
    if bool(words) == bool(file):
        raise click.UsageError("Give the orders after the game, or in a --file, but not both.")

    def seated(update: GameUpdate) -> tuple[GameUpdate, int]:
        if not name and len(update.game.people) != 1:
            raise click.UsageError(f"Say whose orders these are with --as: {listed(update.game.names, 'or')}.")
        seat = update.seat_named(name) if name else update.game.people[0]
        secrecy.operator_saw(update, f"played for {update.game.names[seat]}, and so saw their secrets", seat)
        return update, seat

    update, seat = at_game(game_id, seated)
    service, game = update.service, update.game
    prompt = after_bots(service, game.id).prompt_for(seat)
    text = decode_text(file.read()) if file else " ".join(words)
    request = submit.Request(
        game.id,
        seat,
        "cli",
        prompt.id if prompt else None,
        text.splitlines(),
        dry_run=dry_run,
    )
    receipt = submit.submit(service, request)
    game = after_bots(service, game.id)
    sections = [*outside_games.sections(receipt), *help.answers(game, seat, receipt.requests)]
    if receipt.status == "accepted" or "status" in receipt.requests:
        sections += reports.report(service, game, Reader(seat))
    sections += [Section("", [Paragraph(f"Receipt: {receipt.signed}")])] * bool(receipt.signed)
    click.echo(as_text(sections), err=receipt.failed)
    sys.exit(1 if receipt.failed else 0)


@click.command()
@click.argument("game_id", metavar="GAME")
@click.argument("words", nargs=-1, required=True)
def organise(game_id: str, words: tuple[str, ...]) -> None:
    """Use an organiser's words on any game, such as "extend Ben by 2 days", "nudge" or "declare a draw"."""
    receipt = at_game(game_id, lambda update: outside_games.consider(update.uow, [" ".join(words)], update.row.id))
    click.echo(as_text(outside_games.sections(receipt)), err=receipt.failed)
    sys.exit(1 if receipt.failed else 0)
