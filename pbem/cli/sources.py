"""Where a command finds a history to read: among the server's games, or in an export."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager

import click

from pbem.cli.commands.games import at_game
from pbem.cli.settings import BadSettings
from pbem.engine.render.report import printable
from pbem.history.audit import archive, export
from pbem.history.reports.seen import Reader
from pbem.service.audit import histories, past
from pbem.service.core import NoSuchGame
from pbem.service.errors import Denied
from pbem.service.transactions.unit_of_work import GameUpdate

_GAME = re.compile("last|[a-z2-7]{8}", re.I)


@contextmanager
def history_of(
    source: str, megabytes: int, name: str | None, *positions: int | None, secrets: bool = False
) -> Iterator[tuple[past.History, Reader]]:
    """As `name` saw it, or else the public. A game comes before a file that is named like it."""

    def work(update: GameUpdate) -> tuple[past.History, Reader]:
        # The players are not told of a look that is refused.
        for at in positions:
            past.check_position(update.before, at)
        return histories.history(update), histories.reader(update, name, secrets=secrets)

    is_file = source == "-" or os.path.isfile(source) or re.search(r"[./\\]", source)  # noqa: PTH113
    try:
        found = at_game(source, work) if _GAME.fullmatch(source) or not is_file else None
    except (BadSettings, NoSuchGame):
        if not is_file:
            raise
        found = None
    if found:
        yield found
        return
    with exported(source, megabytes) as history:
        yield history, Reader(history.seat_named(name) if name else None, secrets)


@contextmanager
def exported(path: str, megabytes: int) -> Iterator[past.History]:
    try:
        with click.open_file(path, "rb") as file:
            read = export.read(file, megabytes)
        history = past.History.of(archive.loaded(read), read.links)
    except OSError as error:
        raise click.ClickException(f"{path} cannot be read: {error.strerror}.") from None
    except export.BadExport as error:
        raise click.ClickException(printable(f"{path} cannot be read. {error}")) from None
    try:
        yield history
    except Denied as error:
        raise click.ClickException(printable(str(error))) from None
    except (click.ClickException, OSError):
        raise
    except Exception as error:
        # Anyone can make a chain fit, around facts that no game could have.
        raise click.ClickException(
            f'The rules cannot show what {path} holds ({type(error).__name__}). "pbem verify" tells if it is sound.'
        ) from error
