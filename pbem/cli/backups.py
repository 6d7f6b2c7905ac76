"""Back up, restore and move the database. A backup is an SQLite file, whichever database it is of."""

import os
import shlex
import shutil
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from pbem.campaign import restoring
from pbem.campaign.campaign import Campaign
from pbem.cli import settings
from pbem.cli.doors import is_served
from pbem.engine.report import counted
from pbem.storage import Store
from pbem.storage.sqlite import check_is_ours


@contextmanager
def _scratch_file(folder: Path) -> Iterator[Path]:
    try:
        with TemporaryDirectory(prefix=".pbem-", dir=folder) as scratch:
            (file := Path(scratch, "pbem.sqlite")).touch(mode=0o600)
            yield file
    except OSError as error:
        raise click.ClickException(f"{folder} cannot be written to: {error.strerror}.") from None


def _rename_durably(file: Path, name: Path) -> None:
    file.rename(name)
    folder = os.open(name.parent, os.O_RDONLY)
    try:
        os.fsync(folder)
    finally:
        os.close(folder)


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
def backup(file: Path) -> None:
    """Copy all games and mail, as of one moment, into a new FILE or a folder. The server may be running."""
    if file.is_dir():
        file /= time.strftime("pbem-%Y%m%d-%H%M%S.sqlite", time.gmtime())
    if file.exists():
        raise click.ClickException(f"{file} exists already, and nothing is ever overwritten.")
    with closing(settings.load().open().store) as store, _scratch_file(file.parent) as partial:
        with closing(Store(partial)) as copy:
            store.copy_into(copy)
            games = copy.count_games()
        _rename_durably(partial, file)
    click.echo(f"{file} holds {counted(games, 'game')}. Keep it secret: it has every seed and seat's key.")


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
def restore(file: Path) -> None:
    """Fill an empty database from a backup. Dice and tokens are replaced, and the players are told."""
    configured = settings.load()
    _refuse_if_served(configured)
    with closing(configured.open(create=True).store) as store, _scratch_file(configured.data_dir) as draft:
        store.check_is_empty()
        # On a copy, so that the database never holds a game whose next dice are known.
        shutil.copyfile(file, draft)
        check_is_ours(draft, str(file))
        with closing(Store(draft)) as drafted:
            running, failures = restoring.renew_all(Campaign(drafted, time.time, configured.shelf, configured.house))
            configured.replace_token(drafted)
            drafted.copy_into(store)
        click.echo(f"Restored {counted(store.count_games(), 'game')}, of which {running} running.")
        unaddressed = list(_seats_with_no_address(Campaign(store, time.time)))
    own = "" if configured.operator_token else f" Your own is new too, in {configured.token_file}."
    lines = [*failures, f"All earlier tokens are void, and players get fresh letters when the server starts.{own}"]
    lines += ["These seats have no address, so give each player the token that its command prints:"] * bool(unaddressed)
    click.echo("\n".join([*lines, *unaddressed]))


def _seats_with_no_address(campaign: Campaign) -> Iterator[str]:
    stuck = campaign.store.stuck()
    for row in campaign.store.games():
        seats = [seat.seat for seat in campaign.store.seats(row.id) if not seat.email]
        if seats and row.status != "finished" and row.id not in stuck:
            game = campaign.game(row.id)
            for name in (game.names[seat] for seat in seats if seat in game.people):
                yield f"  pbem new-token {row.id} --as {shlex.quote(name)}"


@click.command("to-postgres")
def to_postgres() -> None:
    """Move everything from the data folder's SQLite file to the empty database at PBEM_DATABASE_URL."""
    configured = settings.load()
    if not configured.database_url:
        raise click.ClickException("Set PBEM_DATABASE_URL, or database_url in pbem.toml, to say where to.")
    if not configured.file.exists():
        raise click.ClickException(f"There is no {configured.file} to move.")
    _refuse_if_served(configured)
    with closing(Store(configured.database_url)) as target:
        with closing(Store(configured.file)) as source:
            source.copy_into(target)
        configured.token(target)
        _rename_durably(configured.file, configured.moved_file)
        games = counted(target.count_games(), "game")
    click.echo(f"{target} now holds {games}, and all waiting mail. The old file is kept as {configured.moved_file}.")


def _refuse_if_served(configured: settings.Settings) -> None:
    if is_served(configured):
        raise click.ClickException("Stop the server first.")
