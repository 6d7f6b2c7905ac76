"""The `pbem` command. Nothing but click is imported until a subcommand is chosen."""

import gc
import io
import sys
from collections.abc import Iterator, Mapping
from importlib import import_module
from types import ModuleType
from typing import Any

import click

# Under each heading of --help: a command's name, where it is in pbem.cli.commands, and what it does.
COMMANDS = {
    "Running a server": {
        "init": ("init.init", "Write the settings into pbem.toml."),
        "authorise": ("init.authorise", "Let pbem use a mailbox that logs in by OAuth2."),
        "serve": ("serve.serve", "Run the pages, the API, mail, bots and deadlines."),
        "doctor": ("doctor.doctor", "Send a mail round the whole loop, and say what to fix."),
        "deliver": ("deliver.deliver", "Take one mail from standard input."),
        "new-token": ("tokens.new_token", "Replace the operator's, a seat's or a spectators' token."),
        "trouble": ("operating.trouble", "List the orders and the mail that are stuck."),
        "retry": ("operating.retry", "Try again what is stuck."),
        "discard": ("operating.discard", "Give up on stuck mail."),
    },
    "Games": {
        "new": ("games.new", "Start a game."),
        "games": ("games.list_games", "List the games, with their deadlines."),
        "report": ("games.report", "Print a game's report."),
        "order": ("orders.order", "Send orders, and print the next report."),
        "organise": ("orders.organise", "Use an organiser's words on a game."),
        "entropy": ("entropy.entropy", "Make a secret for the dice of one game."),
    },
    "The club": {
        "open-games": ("club.open_games", "List the games with a seat that anyone may take."),
        "join": ("club.join", "Take an open seat for someone."),
        "archive": ("club.archive", "List the finished games that are public."),
        "ratings": ("club.list_ratings", "List the rated players, best first."),
        "record": ("club.record", "Print a player's ratings, results and promptness."),
        "rebuild": ("club.rebuild", "Work out the ratings and standings again."),
        "new-tournament": ("club.new_tournament", "Start a tournament."),
        "tournaments": ("club.tournaments", "List the tournaments."),
        "tournament": ("club.tournament", "Print a tournament's standings and games."),
        "webhooks": ("clients.webhooks", "List, add or remove a player's webhooks."),
        "stream": ("clients.stream", "Print the games' public events as they happen."),
    },
    "Histories": {
        "log": ("history.log", "Tell a history as a story."),
        "show": ("history.show", "Print a position."),
        "diff": ("history.diff", "Print what differs between two positions."),
        "rewind": ("history.rewind", "Make an earlier position the current one."),
        "ruling": ("history.ruling", "Correct the position by hand."),
        "fork": ("history.fork", "Start a new game from a position."),
        "export": ("exports.export_game", "Write a game's whole history as JSON Lines."),
        "import": ("exports.import_game", "Take in an export that verifies."),
        "verify": ("verify.verify", "Check an export, with no server."),
        "replay": ("replay.replay_game", "Write one HTML page that steps through an export."),
    },
    "The database": {
        "backup": ("backups.backup", "Copy all games and mail into a new file."),
        "restore": ("backups.restore", "Fill an empty database from a backup."),
        "to-postgres": ("backups.to_postgres", "Move everything from SQLite to PostgreSQL."),
        "check": ("damage.check", "Check every game's events and seed."),
        "repair": ("damage.repair", "Put a damaged game right from a backup."),
    },
    "Making games": {
        "simulate": ("playtest.simulate", "Play bot against bot."),
        "scenario": ("playtest.scenario", "Set up a position from a file, and play its orders."),
        "modules": ("operating.modules", "List the maps and modules, and their mistakes."),
        "schemas": ("schemas.schemas", "Write the JSON Schemas of the API and the rulesets."),
    },
}


def _imported(name: str) -> ModuleType:
    """Nearly all that importing makes is there to stay, so the garbage collector is spared it, now and at exit."""
    if name not in sys.modules:
        gc.disable()
        try:
            import_module(name)
        finally:
            gc.freeze()
            gc.enable()
    return sys.modules[name]


class _LazyCommands(Mapping[str, click.Command]):
    def __init__(self) -> None:
        self._places = {name: place for group in COMMANDS.values() for name, (place, _) in group.items()}

    def __getitem__(self, name: str) -> click.Command:
        module, function = self._places[name].split(".")
        command: click.Command = getattr(_imported(f"pbem.cli.commands.{module}"), function)
        return command

    def __iter__(self) -> Iterator[str]:
        return iter(self._places)

    def __len__(self) -> int:
        return len(self._places)


class _Commands(click.Group):
    def main(self, *arguments: Any, **named: Any) -> Any:
        # Output to a file or a pipe is UTF-8, whatever the system's code page. A terminal shows what it can.
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="backslashreplace")
        return super().main(*arguments, **named)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for heading, group in COMMANDS.items():
            with formatter.section(heading):
                formatter.write_dl([(f"{name:14}", summary) for name, (_, summary) in group.items()])

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (click.ClickException, click.exceptions.Exit):
            raise
        except Exception as error:
            if isinstance(error, import_module("pbem.cli.errors").EXPLAINED):
                raise click.ClickException(str(error)) from None
            raise


@click.group(cls=_Commands, commands=_LazyCommands(), context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="pbem")
def main() -> None:
    """Referee games played by email or HTTP."""
