"""The `pbem` command."""

from typing import Any

import click

from pbem.campaign.campaign import NoSuchGame
from pbem.campaign.creation import BadGame
from pbem.cli import deliver, doctor, games, init, operating, playtest, serve
from pbem.cli.settings import BadSettings
from pbem.engine.shelf import BadSetup
from pbem.history.chain import DamagedHistory
from pbem.history.formats import UnknownRuleset
from pbem.playtest.scenario import BadScenario
from pbem.storage import StorageError


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (
            BadGame,
            BadScenario,
            BadSettings,
            BadSetup,
            DamagedHistory,
            NoSuchGame,
            StorageError,
            UnknownRuleset,
        ) as error:
            raise click.ClickException(str(error)) from None


@click.group(
    cls=_Commands,
    commands=[
        init.init,
        serve.serve,
        doctor.doctor,
        deliver.deliver,
        games.new,
        games.list_games,
        games.report,
        games.order,
        playtest.simulate,
        playtest.scenario,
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
