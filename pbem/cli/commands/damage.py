"""Check a whole site for damage, and repair a game."""

import shutil
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from pbem.cli import settings
from pbem.cli.commands.games import id_meant
from pbem.cli.serve_lock import is_served
from pbem.engine.render.report import counted
from pbem.service.core import Service, remedy_for
from pbem.service.recovery import integrity, restoring, retries
from pbem.storage import Store
from pbem.storage.sqlite import check_is_ours

_BACKUP = click.Path(exists=True, dir_okay=False, path_type=Path)


@contextmanager
def copy_of(backup: Path, folder: Path | None = None) -> Iterator[Store]:
    """Opening the file itself would migrate it."""
    try:
        with TemporaryDirectory(prefix=".pbem-", dir=folder) as scratch:
            shutil.copyfile(backup, file := Path(scratch, "pbem.sqlite"))
            check_is_ours(file, str(backup))
            with closing(Store(file)) as store:
                yield store
    except OSError as error:
        raise click.ClickException(f"{backup} cannot be copied: {error.strerror}.") from None


def faults_in(store: Store) -> dict[str, str]:
    ids = [*(row.id for row in store.games.newest()), *store.games.without_rows()]
    return {id: fault for id in ids if (fault := integrity.fault_in(store, id))}


def stop_games(service: Service, faults: dict[str, str]) -> list[str]:
    """Returns what to tell the operator."""
    for id, fault in faults.items():
        service.note_damage(id, fault)
    return [f"Game {id} is damaged: {fault}. {remedy_for(id)}" for id, fault in faults.items()]


def refuse_if_served(configured: settings.Settings) -> None:
    if is_served(configured):
        raise click.ClickException("Stop the server first.")


@click.command()
@click.argument("backup", required=False, type=_BACKUP)
def check(backup: Path | None) -> None:
    """Check every game's events and seed, of this site or of a BACKUP. The server may be running."""
    if backup:
        with copy_of(backup) as store:
            count, faults = store.games.count(), faults_in(store)
        lines = [f"Game {id} is damaged: {fault}." for id, fault in faults.items()]
    else:
        configured = settings.load()
        with closing((service := configured.open()).store) as store:
            if not configured.database_url:
                check_is_ours(configured.file, "The database", "database")
            store.probe()
            count, lines = store.games.count(), stop_games(service, faults_in(store))
    if lines:
        raise click.ClickException("\n".join([f"{len(lines)} of {counted(count, 'game')} damaged.", *lines]))
    click.echo(f"{counted(count, 'game')} checked, and none is damaged.")


@click.command()
@click.argument("game_id", metavar="GAME")
@click.argument("backup", required=False, type=_BACKUP)
@click.option("--cut", is_flag=True, help="Give up the moves from the first event that has no sound copy.")
def repair(game_id: str, backup: Path | None, cut: bool) -> None:
    """Put a damaged game right, with what it lacks from a BACKUP. No other game is touched."""
    configured = settings.load()
    refuse_if_served(configured)
    with ExitStack() as stack:
        service = Service(stack.enter_context(closing(configured.open().store)), time.time, config=configured.config)
        game_id = id_meant(service, game_id)
        id = game_id if service.store.games.seats(game_id) else service.row(game_id).id
        if not integrity.fault_in(service.store, id) and id not in service.store.games.damaged():
            raise click.ClickException(f"Game {id} is not damaged.")
        saved = stack.enter_context(copy_of(backup, configured.data_dir)) if backup else None
        if lost := integrity.repair(service.store, id, saved, may_cut=cut):
            restoring.renew_one(service, id)
        retries.retry_game(service, id)
        service.store.retry_mail()
    loss = f" It lost {counted(lost, 'event')}, so it has new dice and tokens, and its players are told." * bool(lost)
    click.echo(f"Game {id} is sound again.{loss}")
