"""Back up, restore and move the database. A backup is an SQLite file, whichever database it is of."""

import os
import shlex
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from pbem.cli import data_folder, settings
from pbem.cli.commands.damage import copy_of, faults_in, refuse_if_served, stop_games
from pbem.engine.render.report import counted
from pbem.mail.inbound.imap import skip_until
from pbem.service.core import Service
from pbem.service.recovery import integrity, restoring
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
    # Windows cannot open a folder, and has no need to.
    with suppress(PermissionError):
        folder = os.open(name.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


@click.command()
@click.argument("name", metavar="FILE", type=click.Path())
def backup(name: str) -> None:
    """Copy all games and mail, as of one moment, into a new FILE or a folder. The server may be running."""
    file = Path(name)
    if file.is_dir() or name.endswith(("/", os.sep)):
        file /= time.strftime("pbem-%Y%m%d-%H%M%S.sqlite", time.gmtime())
    if file.exists():
        raise click.ClickException(f"{file} exists already, and nothing is ever overwritten.")
    with closing((service := settings.load().open()).store) as store, _scratch_file(file.parent) as partial:
        with closing(Store(partial)) as copy:
            store.copy_into(copy)
            games, faults = copy.games.count(), faults_in(copy)
        check_is_ours(partial, "The copy")
        _rename_durably(partial, file)
        lines = stop_games(service, {id: fault for id in faults if (fault := integrity.fault_in(store, id))})
    if faults:
        lines = lines or ["The games themselves are sound, so look to the disk that it is on."]
        opening = f"{file} is written, but has {counted(len(faults), 'damaged game')}. Keep your older backups."
        raise click.ClickException("\n".join([opening, *lines]))
    click.echo(f"{file} holds {counted(games, 'game')}, all checked. Keep it secret: it has every seed and key.")


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
def restore(file: Path) -> None:
    """Fill an empty database from a backup. Dice and tokens are replaced, and the players are told."""
    configured = settings.load()
    refuse_if_served(configured)
    with closing(configured.open(create=True, may_be_lost=True).store) as store:
        store.check_is_empty()
        # On a copy, so that the database never holds a game whose next dice are known.
        with copy_of(file, configured.data_dir) as drafted:
            service = Service(drafted, time.time, configured.shelf, configured.config)
            damaged = stop_games(service, faults_in(drafted))
            running, failures = restoring.renew_all(service)
            configured.replace_token(drafted)
            # A mailbox still holds the mail that came after the backup, and it has had its answers.
            skip_until(drafted, time.time())
            drafted.copy_into(store)
        data_folder.forget(configured.data_dir)
        data_folder.note_games(configured.data_dir, store)
        click.echo(f"Restored {counted(store.games.count(), 'game')}, of which {running} running.")
        unaddressed = list(_seats_with_no_address(Service(store, time.time)))
    own = "" if configured.operator_token else f" Your own is new too, in {configured.token_file}."
    lines = [*failures, f"All earlier tokens are void, and players get fresh letters when the server starts.{own}"]
    lines += ["These seats have no address, so give each player the token that its command prints:"] * bool(unaddressed)
    click.echo("\n".join([*lines, *unaddressed]))
    if damaged:
        raise click.ClickException("\n".join(["The other games play on, but the backup has damage.", *damaged]))


def _seats_with_no_address(service: Service) -> Iterator[str]:
    stuck = service.store.games.stuck()
    for row in service.store.games.newest():
        seats = [seat.seat for seat in service.store.games.seats(row.id) if not seat.email]
        if seats and row.status != "finished" and row.id not in stuck:
            game = service.game(row.id)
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
    refuse_if_served(configured)
    with closing(Store(configured.database_url)) as target:
        with closing(Store(configured.file)) as source:
            source.copy_into(target)
        configured.token(target)
        _rename_durably(configured.file, configured.moved_file)
        games = counted(target.games.count(), "game")
    click.echo(f"{target} now holds {games}, and all waiting mail. The old file is kept as {configured.moved_file}.")
