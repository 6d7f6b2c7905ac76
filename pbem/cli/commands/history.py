"""Read, rewind, correct and fork a game's history, as the operator. An export can be read too."""

import click
import msgspec

from pbem.cli.commands.games import at_game, echo_seats
from pbem.cli.size_limit import with_limit
from pbem.cli.sources import history_of
from pbem.engine.orders import UnreadableOrder
from pbem.engine.render.report import as_text
from pbem.history import events
from pbem.history.reports import difference, story
from pbem.service.audit import going_back, secrecy
from pbem.service.errors import Denied
from pbem.service.lobby import creating
from pbem.service.play.voting import votes
from pbem.service.transactions.unit_of_work import GameUpdate

_game = click.argument("game_id", metavar="GAME")
_source = click.argument("source", metavar="GAME|FILE")
_as = click.option("--as", "name", metavar="NAME", help="As this seat saw it. A running game's players are told.")
_json = click.option("--json", "as_json", is_flag=True, help="Print JSON, one value a line.")
_POSITION = click.IntRange(1)


def _echo_json(value: object) -> None:
    click.echo(msgspec.json.encode(value))


@click.command()
@_source
@click.option("--seat", metavar="NAME", help="Only this seat's moves.")
@click.option("--turn", type=click.IntRange(0), help="Only this turn.")
@click.option("--piece", default="", metavar="NAME", help="Only the lines that name this.")
@click.option("--dice", is_flag=True, help="Only what shows how dice fell.")
@click.option("--from", "start", type=_POSITION, default=1, help="The first position.")
@_as
@click.option("--secrets", is_flag=True, help="Everything. A running game's players are told.")
@_json
@with_limit
def log(
    source: str,
    seat: str | None,
    turn: int | None,
    piece: str,
    dice: bool,
    start: int,
    name: str | None,
    secrets: bool,
    as_json: bool,
    max_mb: int,
) -> None:
    """Tell the history as a story. GAME is an id, or "last". FILE is an export."""
    with history_of(source, max_mb, name, secrets=secrets) as (history, reader):
        only, found = story.Filter(history.seat_named(seat) if seat else None, turn, piece, dice, start - 1), False
        for entry in history.log(reader, only):
            _echo_json(entry) if as_json else click.echo("\n" * found + as_text(story.sections([entry], reader)))
            found = True
    if not found:
        click.echo("Nothing in the history fits that.", err=True)


@click.command()
@_source
@click.option("--at", type=_POSITION, help="The position; by default the latest.")
@_as
@_json
@with_limit
def show(source: str, at: int | None, name: str | None, as_json: bool, max_mb: int) -> None:
    """Print a position of a game or an export, as the public saw it or as one seat did."""
    with history_of(source, max_mb, name, at) as (history, reader):
        if as_json:
            _echo_json(history.position(at).desk(reader.seat).view)
        else:
            click.echo(as_text(history.shown(at, reader)))


@click.command()
@_source
@click.argument("first", metavar="POSITION", type=_POSITION)
@click.argument("second", metavar="[POSITION]", type=_POSITION, required=False)
@_as
@_json
@with_limit
def diff(source: str, first: int, second: int | None, name: str | None, as_json: bool, max_mb: int) -> None:
    """Print what differs between two positions of a game or an export, or between one and the latest."""
    with history_of(source, max_mb, name, first, second) as (history, reader):
        one, other = history.position(first), history.position(second)
        if not as_json:
            click.echo(as_text(difference.described(one, other, reader.seat)))
        for change in difference.differences(one, other, reader.seat) if as_json else ():
            _echo_json(change)


@click.command()
@_game
@click.option("--to", type=_POSITION, required=True, help='The position to go back to, as "pbem log" numbers them.')
@click.option("--reason", default="", help="What the players are told.")
def rewind(game_id: str, to: int, reason: str) -> None:
    """Make an earlier position the current one, with no vote. Nothing is deleted."""
    click.echo(at_game(game_id, lambda update: votes.propose(update, events.Rewind(to), reason)))


@click.command()
@_game
@click.argument("words", metavar="CORRECTION", nargs=-1)
@click.option("--reason", default="", help="What the players are told. Required.")
def ruling(game_id: str, words: tuple[str, ...], reason: str) -> None:
    """Correct the position by hand, with no vote. With no CORRECTION it lists their forms."""

    def work(update: GameUpdate) -> str:
        try:
            correction = update.game.grammar.correction(" ".join(" ".join(words).split()))
        except UnreadableOrder as error:
            raise Denied(error.code, error.reason) from None
        if not reason.strip():
            raise click.UsageError("A ruling needs its --reason.")
        return votes.propose(update, events.Ruling(correction), reason)

    try:
        click.echo(at_game(game_id, work))
    except secrecy.RevealingRefusal as probe:
        deed = probe.deed
        at_game(game_id, lambda update: secrecy.operator_saw(update, deed))
        raise


@click.command()
@_game
@click.option("--at", type=_POSITION, help="The position; by default the latest, or with --invite the last playable.")
@click.option("--invite", is_flag=True, help="Invite the same people. Otherwise nobody gets its letters.")
def fork(game_id: str, at: int | None, invite: bool) -> None:
    """Start a new game from a position, with dice of its own. A running game's players are told."""

    def work(parent: GameUpdate) -> GameUpdate:
        earlier = going_back.before_last_move(parent) if invite and parent.game.status == "finished" else None
        return creating.fork(parent, at or (earlier or parent.game).position, invite=invite)

    update = at_game(game_id, work)
    click.echo(f"The fork is game {update.row.id}.")
    echo_seats(update)
