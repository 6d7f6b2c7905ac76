"""`make bench`: each target of docs/measurements.md, beside what it is compared with."""

import os

import click

from tools.benchmarks import by_mail, live, real_games, start_up, stored

PARTS = (
    *(live.moves, live.workers, live.huge_turn, live.reply),
    *(stored.replay, stored.loading, stored.crowd),
    *(real_games.late_in_a_game, real_games.finished_log, start_up.commands),
    *(by_mail.mail_moves, by_mail.mail_sizes, by_mail.due_together),
)


@click.command()
@click.argument("names", nargs=-1, type=click.Choice([part.__name__ for part in PARTS]))
@click.option("--seconds", default=5, help="How long each server is kept under load.")
def main(names, seconds):
    for part in PARTS:
        if not names or part.__name__ in names:
            click.echo(f"{part.__name__} (load average {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores)")
            for line in part(seconds):
                click.echo(f"  {line}")


if __name__ == "__main__":
    main()
