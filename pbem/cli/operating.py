"""Commands for looking after a server and the project."""

import json
from pathlib import Path

import click

from pbem.campaign import due
from pbem.cli import settings
from pbem.engine.report import counted
from pbem.history.formats import installed
from pbem.history.schemas import Schemas
from pbem.web.openapi import api_schemas


@click.command()
@click.option("--details", is_flag=True, help="Show held orders and their errors, which may give away secrets.")
def trouble(details: bool) -> None:
    """List what is stuck: orders that crashed the rules, and mail in either direction."""
    store = settings.load().open().store
    lines = []
    for held in store.held():
        lines.append(f"Game {held.game}: orders that came by {held.door} crashed the rules, and are held.")
        if details:
            lines += [*(f"  {line['text']}" for line in json.loads(held.lines)), held.error]
    lines += [f"Game {id}: a fault has stopped it or its mail. The log has more." for id in store.stuck()]
    if failed := store.failed_arrivals():
        lines.append(f"Incoming mail set aside: {failed}.")
    for letter in store.troubled_letters():
        fate = "refused for good" if letter.next_try is None else f"tried {letter.attempts} times so far"
        lines.append(f"Letter {letter.id} to {letter.recipient}: {fate}. {letter.error}")
    click.echo("\n".join(lines) or "Nothing is stuck.")


@click.command()
def retry() -> None:
    """Run held orders again, and give the server back the mail that is stuck."""
    held, cleared = due.retry_all(settings.load().open())
    click.echo(f"Held submissions: {held}, of which {cleared} went through. Stuck mail is queued again.")
    if cleared < held:
        raise click.ClickException('The rules still crash. "pbem trouble --details" shows how.')


@click.command()
def modules() -> None:
    """List the maps and modules that games can name, and each mistake in a host's own."""
    configured, wrong = settings.load(), []
    for id, format in installed().items():
        found, mistakes = format.ruleset.inspect(configured.shelf(id))
        for line in found:
            click.echo(f"{id}: {line}")
        wrong += [f"{configured.modules_dir / id}/{mistake}" for mistake in mistakes]
    strays = [path for path in sorted(configured.modules_dir.glob("[!.]*/")) if path.name not in installed()]
    wrong += [f"{path}: no ruleset has this id. There are {', '.join(installed())}." for path in strays]
    if wrong:
        raise click.ClickException("\n".join([f"{counted(len(wrong), 'mistake')}:", *wrong]))


def generated_schemas(everything: bool = False) -> Schemas:
    ids = [id for id, format in installed().items() if everything or format.is_shipped]
    own = {path: schema for id in ids for path, schema in installed()[id].generate_schemas().items()}
    return {**own, **api_schemas(ids)}


@click.command()
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@click.option("--all", "everything", is_flag=True, help="Include the rulesets of other packages.")
def schemas(folder: Path, everything: bool) -> None:
    """Write the JSON Schemas of the API and of the rulesets into a folder."""
    for path, schema in generated_schemas(everything).items():
        try:
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_text(json.dumps(schema, indent=2) + "\n", "utf-8")
        except OSError as error:
            raise click.ClickException(f"{folder / path} cannot be written: {error.strerror}.") from None
