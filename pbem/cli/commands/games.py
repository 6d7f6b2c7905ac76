"""Create, list and read games. These work on the data folder, with or without a running server."""

import json
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import click

from pbem.cli import settings
from pbem.cli.program import program
from pbem.engine.render.report import as_text, attachments
from pbem.history.events import Master, Timing
from pbem.history.game import Game
from pbem.history.reports.seen import Reader
from pbem.service.audit import histories
from pbem.service.core import NoSuchGame, Service
from pbem.service.lobby import creating
from pbem.service.lobby.bot_levels import a_bot
from pbem.service.lobby.seat_specs import numbering_bots, seat_from, seats_from_words
from pbem.service.paging import PAGE
from pbem.service.people.tokens import seat_token
from pbem.service.play import reports
from pbem.service.scheduling import waiting
from pbem.service.transactions.actor import OPERATOR
from pbem.service.transactions.committing import transact
from pbem.service.transactions.unit_of_work import GameUpdate, UnitOfWork

T = TypeVar("T")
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

after_option = click.option("--after", metavar="PLACE", help="Go on from where the page before ended.")
_PACE = [
    click.option("--turn-hours", type=_HOURS, default=Timing().turn_hours, help="Time for a turn."),
    click.option("--response-hours", type=_HOURS, default=Timing().response_hours, help="And for a response."),
    click.option(
        "--grace-hours", type=click.IntRange(0, 24 * 365), default=Timing().grace_hours, help="After a deadline."
    ),
    click.option("--weekends/--no-weekends", default=True, help="Whether the clock runs on Saturday and Sunday."),
    click.option("--zone", default="UTC", help="The time zone of those weekends."),
    click.option("--away-days", type=click.IntRange(0, 365), default=Timing().away_days, help="For each seat, in all."),
    click.option(
        "--misses", type=click.IntRange(1, 99), default=Timing().misses, help="Missed turns that cost a seat."
    ),
]


def pace_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in reversed(_PACE):
        command = option(command)
    return command


def echo_more(following: str | None) -> None:
    if following:
        click.echo(f"There are more: add --after {following}", err=True)


def id_meant(service: Service, typed: str) -> str:
    id = typed.lower().encode(errors="replace").decode()
    if id == "last" and not (newest := service.store.games.newest(limit=1)):
        raise NoSuchGame(id)
    return newest[0].id if id == "last" else id


def opened(id: str) -> tuple[Service, str]:
    service = settings.load().open()
    return service, id_meant(service, id)


def at_game(id: str, work: Callable[[GameUpdate], T]) -> T:
    """As the operator. GAME is an id, or "last"."""
    service, id = opened(id)
    return transact(service, OPERATOR, lambda uow: work(uow.open(id)))


def after_bots(service: Service, id: str) -> Game:
    """No server may be running, so the bots move here."""
    # It brings all the service's words with it, which a command that only reads does without.
    from pbem.service.scheduling import sweep

    while sweep.advance(service, id, deadlines=False):
        pass
    return service.game(id)


def echo_seats(update: GameUpdate) -> None:
    for seat in update.game.people:
        name, row = update.game.names[seat], update.seats[seat]
        if update.plan and update.plan.answers[seat] == "open":
            click.echo(f"  {name}: anyone may take it")
        elif update.plan and update.plan.answers[seat] == "invited":
            click.echo(f"  {name}: invited at {row.email}")
        else:
            click.echo(
                f"  {name}: {f'letters go to {row.email}' if row.email else 'no letters'}; API token {seat_token(row)}"
            )
    for seat, level in update.game.admin.bots.items():
        if level != "normal":
            click.echo(f"  {update.game.names[seat]}: {a_bot(level)}")


@click.command()
@click.argument("ruleset")
@click.argument("seats", nargs=-1, required=True)
@with_options
@click.option("--invite", is_flag=True, help="Ask each address first, and start when all have accepted.")
@pace_options
@click.option("--dropout", type=click.Choice(["bot", "replacement", "forfeit"]), default="bot", help="What follows.")
@click.option("--substitute", "substitutes", multiple=True, metavar="ADDRESS", help="Is offered a dropout's seat.")
@click.option("--organiser", metavar='"NAME <ADDRESS>"', help="Makes this person its organiser, in your place.")
@click.option(
    "--master",
    type=click.Choice(["proposes", "decides"]),
    default="proposes",
    help="Whether an organiser with no seat needs the players' vote.",
)
@click.option("--title", default="", help="What lists call it.")
@click.option("--anonymous", is_flag=True, help="Hide who has which seat until the end.")
@click.option("--public", is_flag=True, help="Whoever takes a seat agrees to its being in the archive.")
def new(
    ruleset: str,
    seats: tuple[str, ...],
    options: dict[str, Any],
    invite: bool,
    substitutes: tuple[str, ...],
    organiser: str | None,
    master: Master,
    title: str,
    anonymous: bool,
    public: bool,
    **pace: Any,
) -> None:
    """Start a game. A seat is "Name <address>", a name alone (no letters), "bot", "easy bot", "hard bot" or "open"."""
    service = settings.load().open(create=True)
    spec = creating.GameSpec(
        ruleset.lower(), numbering_bots(seats_from_words(seats)), options, Timing(**pace), substitutes, invite
    )
    spec.title, spec.is_anonymous, spec.is_public = title, anonymous, public
    spec.master, spec.organiser = master, seat_from(organiser) if organiser else None
    update = transact(service, OPERATOR, lambda uow: creating.new_game(uow, spec))
    game = update.game
    click.echo(f"{'Created' if update.plan else 'Started'} {game.play.ruleset.name} game {game.id}.")
    echo_seats(update)
    if len(game.people) == 1 and not update.plan:
        click.echo("\n" + as_text(reports.report(service, after_bots(service, game.id), Reader(game.people[0]))))
        click.echo(f'\nTo answer from here: {program()} order {game.id} "YOUR ORDERS"')


@click.command("games")
@after_option
@click.option("--limit", type=click.IntRange(1), default=PAGE, show_default=True, help="How many to list.")
def list_games(after: str | None, limit: int) -> None:
    """List the games, newest first, with their deadlines and who is late."""
    service = settings.load().open()
    rows = service.store.games.newest(after and service.row(after.lower()).id, min(limit, 2**30) + 1)
    states = waiting.public_states(UnitOfWork(service, OPERATOR), rows[:limit])
    faulty = {held.game for held in service.store.games.held()}
    for row, state in zip(rows, states, strict=False):
        title = f'"{row.title}", ' * bool(row.title)
        held = " Orders are held by a fault." if row.id in faulty else ""
        click.echo(f"{row.id}  {row.ruleset:<9} {row.status:<8} {row.position:>4}  {title}{state}{held}")
    echo_more(rows[limit - 1].id if rows[limit:] else None)


@click.command()
@click.argument("game_id", metavar="GAME")
@click.option("--as", "name", metavar="NAME", help="Show this seat's report, secrets included. The players are told.")
@click.option("--attachments", "attached", is_flag=True, help="Print what its letter would have attached instead.")
def report(game_id: str, name: str | None, attached: bool) -> None:
    """Print the public report of a game. GAME is its id, or "last"."""
    update, reader = at_game(game_id, lambda update: (update, histories.reader(update, name)))
    sections = reports.report(update.service, update.game, reader, messages=[] if name else None)
    click.echo("\n".join(file.text for file in attachments(sections)) if attached else as_text(sections))
