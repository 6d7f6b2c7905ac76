"""Read, rewind, correct and fork a game's history, as the operator."""

import click
import msgspec

from pbem.campaign import creation, secrecy, study, votes
from pbem.campaign.denials import Denied
from pbem.campaign.sitting import Sitting
from pbem.cli.games import at_game, echo_seats
from pbem.engine.orders import UnreadableOrder
from pbem.engine.report import as_text
from pbem.history import difference, events, story

_game = click.argument("game_id", metavar="GAME")
_as = click.option("--as", "name", metavar="NAME", help="As this seat saw it. A running game's players are told.")
_json = click.option("--json", "as_json", is_flag=True, help="Print JSON, one value a line.")
_POSITION = click.IntRange(1)


def _echo_json(value: object) -> None:
    click.echo(msgspec.json.encode(value))


@click.command()
@_game
@click.option("--seat", metavar="NAME", help="Only this seat's moves.")
@click.option("--turn", type=click.IntRange(0), help="Only this turn.")
@click.option("--piece", default="", metavar="NAME", help="Only the lines that name this.")
@click.option("--dice", is_flag=True, help="Only what shows how dice fell.")
@click.option("--from", "start", type=_POSITION, default=1, help="The first position.")
@_as
@click.option("--secrets", is_flag=True, help="Everything. A running game's players are told.")
@_json
def log(
    game_id: str,
    seat: str | None,
    turn: int | None,
    piece: str,
    dice: bool,
    start: int,
    name: str | None,
    secrets: bool,
    as_json: bool,
) -> None:
    """Tell the history as a story. GAME is an id, or "last"."""
    sitting, reader = at_game(game_id, lambda sitting: (sitting, study.reader(sitting, name, secrets=secrets)))
    only, found = story.Filter(sitting.seat_named(seat) if seat else None, turn, piece, dice, start - 1), False
    for entry in study.log(sitting, reader, only):
        _echo_json(entry) if as_json else click.echo("\n" * found + as_text(story.sections([entry], reader)))
        found = True
    if not found:
        click.echo("Nothing in the history fits that.", err=True)


@click.command()
@_game
@click.option("--at", type=_POSITION, help="The position; by default the latest.")
@_as
@_json
def show(game_id: str, at: int | None, name: str | None, as_json: bool) -> None:
    """Print a position as the public saw it, or as one seat did."""
    sitting, game, reader = at_game(game_id, lambda s: (s, study.position(s, at), study.reader(s, name)))
    _echo_json(game.desk(reader.seat).view) if as_json else click.echo(as_text(study.shown(sitting, at, reader)))


@click.command()
@_game
@click.argument("first", metavar="POSITION", type=_POSITION)
@click.argument("second", metavar="[POSITION]", type=_POSITION, required=False)
@_as
@_json
def diff(game_id: str, first: int, second: int | None, name: str | None, as_json: bool) -> None:
    """Print what differs between two positions, or between one and the latest."""
    one, other, reader = at_game(
        game_id, lambda s: (study.position(s, first), study.position(s, second), study.reader(s, name))
    )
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
    click.echo(at_game(game_id, lambda sitting: votes.propose(sitting, events.Rewind(to), reason)))


@click.command()
@_game
@click.argument("words", metavar="CORRECTION", nargs=-1)
@click.option("--reason", default="", help="What the players are told. Required.")
def ruling(game_id: str, words: tuple[str, ...], reason: str) -> None:
    """Correct the position by hand, with no vote. With no CORRECTION it lists their forms."""

    def work(sitting: Sitting) -> str:
        try:
            correction = sitting.game.grammar.correction(" ".join(" ".join(words).split()))
        except UnreadableOrder as error:
            raise Denied(error.code, error.reason) from None
        if not reason.strip():
            raise click.UsageError("A ruling needs its --reason.")
        return votes.propose(sitting, events.Ruling(correction), reason)

    try:
        click.echo(at_game(game_id, work))
    except secrecy.Probed as probe:
        deed = probe.deed
        at_game(game_id, lambda sitting: secrecy.operator_saw(sitting, deed))
        raise


@click.command()
@_game
@click.option("--at", type=_POSITION, help="The position; by default the latest.")
@click.option("--invite", is_flag=True, help="Invite the same people. Otherwise nobody gets its letters.")
def fork(game_id: str, at: int | None, invite: bool) -> None:
    """Start a new game from a position, with dice of its own. A running game's players are told."""
    sitting = at_game(game_id, lambda parent: creation.fork(parent, at or parent.game.position, invite=invite))
    click.echo(f"The fork is game {sitting.row.id}.")
    echo_seats(sitting)
