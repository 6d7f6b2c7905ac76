"""The long run of the fault harness: `make faults`."""

import json

import click

from tools.faults.harness import run


@click.command()
@click.option("--database", "databases", type=click.Choice(["sqlite", "postgres"]), multiple=True)
@click.option("--faults", default=200)
@click.option("--seed", default=1)
def main(databases, faults, seed):
    for database in databases or ("sqlite", "postgres"):
        click.echo(f"{database}, seed {seed}: {json.dumps(run(database, faults, seed), indent=2)}")


main()
