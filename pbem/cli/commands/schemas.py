"""Write out the JSON Schemas."""

import json
from pathlib import Path

import click

from pbem.history.formats import installed
from pbem.history.schemas import Schemas
from pbem.web.api.openapi import api_schemas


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
