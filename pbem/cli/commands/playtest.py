"""Commands that need no server and store nothing."""

import sys
from typing import Any, BinaryIO

import click
import msgspec
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from pbem.cli import settings
from pbem.cli.commands.games import with_options
from pbem.engine.render.report import as_text
from pbem.history.formats import format_of
from pbem.history.schemas import SchemaViolation
from pbem.playtest import scenario as scenarios
from pbem.playtest import simulate as simulations
from pbem.service.text import decode_text


@click.command()
@click.argument("ruleset")
@click.option("--games", type=click.IntRange(min=1), default=10, show_default=True)
@click.option("--seed", type=int, default=1, show_default=True, help="The same seed gives the same games.")
@click.option("--seats", type=int, help="How many bots play.  [default: each allowed number in turn]")
@click.option("--jobs", type=click.IntRange(1, 64), default=1, show_default=True, help="How many processes to use.")
@with_options
@click.option("--json", "as_json", is_flag=True, help="Print the totals as JSON.")
def simulate(
    ruleset: str, games: int, seed: int, seats: int | None, jobs: int, options: dict[str, Any], as_json: bool
) -> None:
    """Play bot against bot. Exits with 1 if any game fails."""
    format = format_of(ruleset.lower())
    allowed = format.ruleset.seats
    if seats is not None and seats not in allowed:
        raise click.BadParameter(f"{ruleset} takes {allowed[0]} to {allowed[-1]}", param_hint="--seats")
    try:
        chosen = format.options(options)
    except SchemaViolation as error:
        raise click.BadParameter(str(error), param_hint="--option") from None
    shelf = settings.load().shelf(format.ruleset.id)
    format.ruleset.data(chosen, seats or allowed[0], shelf)
    console = Console(stderr=True)
    with Progress(*Progress.get_default_columns(), MofNCompleteColumn(), console=console, transient=True) as bar:
        task = bar.add_task(format.ruleset.name, total=games)

        def progress(played: int) -> None:
            bar.update(task, completed=played)
            # A log file cannot show a bar, so it gets a line for each tenth.
            if not console.is_terminal and played * 10 // games > (played - 1) * 10 // games:
                click.echo(f"{played} of {games} games played", err=True)

        summary = simulations.simulate(
            format.ruleset.id, games, seed, [seats] if seats else allowed, options, progress, jobs, shelf
        )
    if as_json:
        click.echo(msgspec.json.encode(summary))
    else:
        for failure in summary.failures:
            click.echo(f"Game {failure.game} failed:\n{failure.error}")
        _print(summary)
    sys.exit(1 if summary.errors else 0)


def _print(summary: simulations.Summary) -> None:
    if summary.used:
        counts = ", ".join(f"{name} {count}" for name, count in summary.used.items())
        click.echo(
            click.wrap_text(f"Times used: {counts}.") + f"\nNever used: {', '.join(summary.unused) or 'none'}.\n"
        )
    for table in summary.tables:
        click.echo(
            f"{table.seats} seats, {table.games} games: wins by seat {table.wins}, draws {table.draws}. "
            f"Prompts a turn: mean {table.prompts_per_turn}, 95th percentile {table.prompts_per_turn_p95}."
        )
    totals = f"{summary.moves} moves in {summary.turns} turns"
    click.echo(f"{summary.games} games: {summary.finished} finished, {summary.errors} failed; {totals}.")


@click.command()
@click.argument("file", type=click.File("rb"))
def scenario(file: BinaryIO) -> None:
    """Set up a position from a TOML file, play its orders with its dice, and print what happens."""
    for section in scenarios.run_file(decode_text(file.read()), settings.load().shelf):
        if section.blocks:
            click.echo(as_text([section]) + "\n")
