"""The `pbem` command."""

import io
import sys
from typing import Any

import click

from pbem.cli.commands import (
    backups,
    club,
    damage,
    deliver,
    doctor,
    exports,
    games,
    history,
    init,
    operating,
    playtest,
    serve,
    tokens,
)
from pbem.cli.settings import BadSettings
from pbem.engine.shelf import BadSetup
from pbem.history.chain import DamagedHistory
from pbem.history.formats import UnknownRuleset
from pbem.playtest.scenario import BadScenario
from pbem.service.core import NoSuchGame
from pbem.service.errors import Denied
from pbem.storage import StorageError


class _Commands(click.Group):
    def main(self, *arguments: Any, **named: Any) -> Any:
        # Output to a file or a pipe is UTF-8, whatever the system's code page. A terminal shows what it can.
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="backslashreplace")
        return super().main(*arguments, **named)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (
            BadScenario,
            BadSettings,
            BadSetup,
            DamagedHistory,
            Denied,
            NoSuchGame,
            StorageError,
            UnknownRuleset,
        ) as error:
            raise click.ClickException(str(error)) from None


@click.group(
    cls=_Commands,
    commands=[
        init.init,
        init.authorise,
        serve.serve,
        doctor.doctor,
        deliver.deliver,
        games.new,
        games.list_games,
        games.report,
        games.order,
        games.organise,
        club.open_games,
        club.join,
        club.archive,
        club.list_ratings,
        club.record,
        club.rebuild,
        club.new_tournament,
        club.tournaments,
        club.tournament,
        history.log,
        history.show,
        history.diff,
        history.rewind,
        history.ruling,
        history.fork,
        exports.export_game,
        exports.import_game,
        exports.verify,
        exports.replay_game,
        playtest.simulate,
        playtest.scenario,
        backups.backup,
        backups.restore,
        backups.to_postgres,
        damage.check,
        damage.repair,
        tokens.new_token,
        tokens.entropy,
        operating.trouble,
        operating.retry,
        operating.discard,
        operating.modules,
        operating.schemas,
    ],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="pbem")
def main() -> None:
    """Referee games played by email or HTTP."""
