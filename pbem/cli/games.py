"""Create, list, read and play games. These work on the data folder, with or without a running server."""

import json
import re
import secrets
import sys
from collections.abc import Sequence
from typing import Any, BinaryIO

import click

from pbem.campaign import creation, due, orders, receipts
from pbem.campaign.campaign import Campaign, NoSuchGame
from pbem.campaign.creation import NewSeat
from pbem.campaign.tokens import seat_token
from pbem.cli import settings
from pbem.cli.serve import program
from pbem.engine.records import Seat
from pbem.engine.report import as_text, listed
from pbem.history import briefing
from pbem.history.chain import DamagedHistory
from pbem.history.events import Timing
from pbem.history.formats import UnknownRuleset
from pbem.history.game import Game
from pbem.mail.reading import decode_text

_HOURS = click.IntRange(1, 24 * 365)


def _read_options(context: click.Context, parameter: click.Parameter, pairs: Sequence[str]) -> dict[str, Any]:
    options = {}
    for pair in pairs:
        name, equals, value = (part.strip() for part in pair.partition("="))
        if not equals:
            raise click.BadParameter(f'"{pair}" should be NAME=VALUE')
        try:
            options[name] = json.loads(value)
        except ValueError:
            options[name] = value
    return options


with_options = click.option(
    "--option", "-o", "options", multiple=True, metavar="NAME=VALUE", callback=_read_options, help="A rules option."
)


def _seats(words: Sequence[str]) -> list[NewSeat]:
    bots = [number for number, word in enumerate(words) if word.lower() == "bot"]
    seats = []
    for number, word in enumerate(words):
        if number in bots:
            seats.append(NewSeat("Bot" if len(bots) == 1 else f"Bot {bots.index(number) + 1}", bot=True))
        elif found := re.fullmatch(r'\s*"?(.*?)"?\s*<(.*)>\s*', word) or re.fullmatch(r"()(\S*@\S*)", word):
            seats.append(NewSeat(found[1] or found[2].partition("@")[0], found[2]))
        else:
            seats.append(NewSeat(word))
    return seats


def _people(game: Game) -> list[Seat]:
    return [seat for seat in game.play.setup.seats if seat not in game.created.bots]


def _game(campaign: Campaign, id: str) -> Game:
    id = id.lower().encode(errors="replace").decode()
    if id == "last" and not (newest := campaign.store.games(limit=1)):
        raise NoSuchGame(id)
    return campaign.game(newest[0].id if id == "last" else id)


def _seat(game: Game, name: str) -> Seat:
    for seat, known in enumerate(game.names):
        if known.casefold() == name.casefold():
            return seat
    raise click.ClickException(f'There is no seat "{name}" in game {game.id}: there are {listed(game.names)}.')


def _after_bots(campaign: Campaign, id: str) -> Game:
    """No server may be running, so the bots move here."""
    while due.advance(campaign, id, deadlines=False):
        pass
    return campaign.game(id)


@click.command()
@click.argument("ruleset")
@click.argument("seats", nargs=-1, required=True)
@with_options
@click.option("--turn-hours", type=_HOURS, default=Timing().turn_hours, show_default=True, help="Time for a turn.")
@click.option(
    "--response-hours", type=_HOURS, default=Timing().response_hours, show_default=True, help="And an answer."
)
def new(ruleset: str, seats: tuple[str, ...], options: dict[str, Any], turn_hours: int, response_hours: int) -> None:
    """Start a game. A seat is "Name <address>", a name alone (no letters), or "bot"."""
    campaign = settings.load().open(create=True)
    game = creation.create(campaign, ruleset.lower(), _seats(seats), options, Timing(turn_hours, response_hours))
    click.echo(f"Started {game.play.ruleset.name} game {game.id}.")
    rows, people = campaign.store.seats(game.id), _people(game)
    for seat in people:
        letters = f"letters go to {rows[seat].email}" if rows[seat].email else "no letters"
        click.echo(f"  {game.names[seat]}: {letters}; API token {seat_token(rows[seat])}")
    if len(people) == 1:
        click.echo("\n" + as_text(campaign.report(_after_bots(campaign, game.id), people[0])))
        click.echo(f'\nTo answer from here: {program()} order {game.id} "YOUR ORDERS"')


@click.command("games")
def list_games() -> None:
    """List the games, newest first."""
    campaign = settings.load().open()
    for row in campaign.store.games():
        try:
            game = campaign.game(row.id)
            state = f"{', '.join(game.names)}: {briefing.headline(game, None)}"
        except (DamagedHistory, UnknownRuleset) as error:
            state = str(error)
        held = " Orders are held by a fault." if campaign.store.held(row.id) else ""
        click.echo(f"{row.id}  {row.ruleset:<9} {row.status:<8} {row.position:>4}  {state}{held}")


@click.command()
@click.argument("game_id", metavar="GAME")
@click.option("--as", "name", metavar="NAME", help="Show this seat's report, secrets included.")
def report(game_id: str, name: str | None) -> None:
    """Print the public report of a game. GAME is its id, or "last"."""
    campaign = settings.load().open()
    game = _game(campaign, game_id)
    click.echo(as_text(campaign.report(game, _seat(game, name) if name else None)))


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
    campaign = settings.load().open()
    game = _game(campaign, game_id)
    if not name and len(_people(game)) != 1:
        raise click.UsageError(f"Say whose orders these are with --as: {listed(game.names, 'or')}.")
    seat = _seat(game, name) if name else _people(game)[0]
    prompt = _after_bots(campaign, game.id).prompt_for(seat)
    text = decode_text(file.read()) if file else " ".join(words)
    request = orders.Request(
        game.id,
        seat,
        "cli",
        prompt.id if prompt else None,
        text.splitlines(),
        dry_run=dry_run,
        entropy=secrets.token_hex(16),
    )
    receipt = orders.submit(campaign, request)
    game = _after_bots(campaign, game.id)
    sections = [*receipts.verdict(receipt), *receipts.remarks(receipt), *receipts.answers(game, seat, receipt.requests)]
    if receipt.status == "accepted" or "status" in receipt.requests:
        sections += campaign.report(game, seat)
    click.echo(as_text(sections), err=receipt.failed)
    sys.exit(1 if receipt.failed else 0)
