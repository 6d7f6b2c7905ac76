"""Open games, the archive, ratings and tournaments. These work on the data folder, with or without a running server."""

import re
from collections.abc import Callable, Iterator
from datetime import UTC
from typing import Any, TypeVar

import click

from pbem.cli import settings
from pbem.cli.commands.games import after_option, echo_more, pace_options, with_options
from pbem.engine.render.report import as_text
from pbem.history.events import Timing
from pbem.history.formats import installed
from pbem.service.club import entering, list_text, ratings, rounds, scoring, tournament_text
from pbem.service.lobby import joining, listings
from pbem.service.lobby.listings import ArchivedGame
from pbem.service.lobby.seat_specs import NewSeat, address_of, seat_from
from pbem.service.paging import PAGE
from pbem.service.text import decode_text
from pbem.service.transactions.actor import OPERATOR, Actor
from pbem.service.transactions.committing import transact
from pbem.service.transactions.unit_of_work import UnitOfWork

T = TypeVar("T")
_ruleset = click.argument("ruleset", required=False, type=str.lower)


def _as_operator(work: Callable[[UnitOfWork], T]) -> T:
    """No server may be running, so the ratings and the tournaments are brought up to date here."""
    service = settings.load().open()
    while scoring.catch_up(service) or rounds.tend_all(service, with_expiries=False):
        pass
    return transact(service, OPERATOR, work)


@click.command("open-games")
@_ruleset
@after_option
def open_games(ruleset: str | None, after: str | None) -> None:
    """List the games with a seat that anyone may take, newest first."""
    games, following = joining.open_games(UnitOfWork(settings.load().open(), OPERATOR), ruleset, after, PAGE)
    for game in games:
        click.echo(f"{game.id}  {list_text.heading(game)}: {list_text.open_game(game, UTC)}")
    echo_more(following)


@click.command()
@click.argument("game_id", metavar="GAME", type=str.lower)
@click.argument("player", metavar='"NAME <ADDRESS>"')
def join(game_id: str, player: str) -> None:
    """Take an open seat for someone who has asked you to."""
    if not (email := address_of(seat := seat_from(player))):
        raise click.UsageError('Give the player as "NAME <ADDRESS>".')
    actor = Actor("cli", email=email.lower(), proof="letter")
    update = transact(settings.load().open(), actor, lambda uow: joining.join(uow, game_id, seat.name))
    click.echo(f"{email} has a seat in game {update.row.id}{'' if update.plan else ', and it has begun'}.")


@click.command()
@_ruleset
@after_option
def archive(ruleset: str | None, after: str | None) -> None:
    """List the finished games that their players have made public, latest first."""
    games, following = listings.page(settings.load().open(), ArchivedGame, ruleset, after, PAGE)
    for game in games:
        click.echo(f"{game.id}  {list_text.heading(game)}: {list_text.archived_game(game, UTC)}")
    echo_more(following)


@click.command("ratings")
@_ruleset
@after_option
def list_ratings(ruleset: str | None, after: str | None) -> None:
    """List the rated players, best first."""
    ids = [ruleset] if ruleset else installed()
    for table in _as_operator(lambda uow: [ratings.table(uow, id, after, PAGE) for id in ids]):
        click.echo(as_text([list_text.ratings(table)]) + "\n")
        echo_more(table.next)


@click.command()
@click.argument("player")
def record(player: str) -> None:
    """Print a player's ratings, results and promptness. PLAYER is a name, an address or an id from the ratings."""

    def work(uow: UnitOfWork) -> ratings.PlayerRecord:
        person = uow.service.directory.person(player)
        is_rated = person and uow.service.store.results.ratings_of(person.email)
        return ratings.record(uow, person.id if person and is_rated else ratings.id_of(uow, player))

    click.echo(as_text(list_text.record(_as_operator(work), UTC)))


@click.command()
def rebuild() -> None:
    """Drop the ratings and the tournaments' standings, and work them out again from the games' events."""
    service = settings.load().open()
    scoring.rebuild(service)
    is_done = not service.store.results.unscored(1)
    click.echo("The ratings and standings are rebuilt." if is_done else "The running server is rebuilding them.")


def _roster(lines: list[str]) -> Iterator[NewSeat]:
    """One player a line, as typed or as a spreadsheet saves a name and an address."""
    for number, line in enumerate(lines, 1):
        cells = [line.strip()] if "<" in line else [cell.strip('" \xa0') for cell in re.split("[,;\t]", line)]
        cells = sorted(filter(None, cells), key=lambda cell: "@" in cell)
        is_header = number == 1 and "@" not in line and re.search("mail|address", line, re.I)
        if cells and not is_header:
            if len(cells) > 2 or line.count("@") != 1:
                raise click.ClickException(f"Line {number} should be one name and one address, unlike {line[:80]!r}.")
            yield seat_from(" ".join(cells))


@click.command("new-tournament")
@click.argument("ruleset", type=str.lower)
@click.argument("players", nargs=-1)
@click.option("--file", "-f", type=click.File("rb"), help='More players, one a line, from a file or from "-".')
@click.option("--name", default="", help="What it is called.")
@click.option("--swiss", is_flag=True, help="Pair by score for a few rounds, in place of a round robin.")
@click.option("--rounds", "count", type=int, help="For --swiss. By default, enough to leave one unbeaten player.")
@click.option("--invite", is_flag=True, help="Ask each player first.")
@with_options
@pace_options
def new_tournament(
    ruleset: str,
    players: tuple[str, ...],
    file: Any,
    name: str,
    swiss: bool,
    count: int | None,
    invite: bool,
    options: dict[str, Any],
    **pace: Any,
) -> None:
    """Start a tournament. Each player is "Name <address>"."""
    lines = decode_text(file.read()).splitlines() if file else []
    seats = [*map(seat_from, players), *_roster(lines)]
    spec = entering.TournamentSpec(
        name, ruleset, "swiss" if swiss else "round_robin", seats, options, Timing(**pace), count, invite
    )
    it = transact(settings.load().open(create=True), OPERATOR, lambda uow: entering.create(uow, spec))
    click.echo(f"{entering.announcement(it)}\n\n{as_text(tournament_text.report(it.state(), UTC))}")


@click.command()
@after_option
def tournaments(after: str | None) -> None:
    """List the tournaments, newest first."""
    found, following = _as_operator(lambda uow: entering.own_tournaments(uow, after, PAGE))
    for each in found:
        click.echo(f"{each.id}  {each.name}, {tournament_text.kind(each)}. {tournament_text.stage(each)}")
    echo_more(following)


@click.command()
@click.argument("id", metavar="TOURNAMENT", type=str.lower)
@click.option("--start", is_flag=True, help="Begin it with those who have accepted.")
@click.option("--withdraw", metavar="NAME", help="Pair this player in no further round.")
@click.option("--cancel", is_flag=True, help="Call it off. Games that have begun go on.")
def tournament(id: str, start: bool, withdraw: str | None, cancel: bool) -> None:
    """Print a tournament's standings and games. TOURNAMENT is its id, or "last"."""

    def work(uow: UnitOfWork) -> list[str]:
        newest = entering.own_tournaments(uow, None, 1)[0] if id == "last" else []
        it = entering.find(uow, newest[0].id if newest else id)
        asked = {"start": start, "withdraw": withdraw, "cancel": cancel}
        done = [entering.act(it, action, withdraw or "") for action, is_asked in asked.items() if is_asked]
        return done or [as_text(tournament_text.report(it.state(), UTC))]

    click.echo("\n".join(_as_operator(work)))
