import json

import pytest
from jsonschema import Draft202012Validator
from referencing import Registry, Resource

from pbem.cli.commands.schemas import generated_schemas
from pbem.history import schemas
from pbem.history.formats import format_of, installed
from pbem.history.schemas import SchemaViolation
from pbem.playtest.match import Match

PUBLISHED = schemas.published(".")


def test_the_published_schemas_are_what_the_code_generates():
    assert generated_schemas() == PUBLISHED, "run `make schemas`"


def nodes(schema):
    yield schema
    children = [*schema.get("properties", {}).values(), *schema.get("anyOf", []), *schema.get("prefixItems", [])]
    for child in [*children, *filter(None, [schema.get("items")])]:
        yield from nodes(child)


def test_every_schema_is_valid_and_none_admits_any_object():
    for path, schema in PUBLISHED.items():
        Draft202012Validator.check_schema(schema)
        for node in nodes(schema):
            assert {"type", "enum", "$ref", "anyOf"} & set(node), path
            assert node.get("type") != "object" or node["additionalProperties"] is False, path
            assert node.get("type") != "array" or "items" in node, path


@pytest.mark.parametrize("id", [id for id, format in installed().items() if format.is_shipped])
def test_each_order_fact_and_step_has_a_file_of_its_own(id):
    types = format_of(id).ruleset.types
    for folder, classes in {"orders": types.orders, "facts": types.facts, "steps": types.steps}.items():
        for cls in classes:
            tag = cls.__struct_config__.tag
            assert PUBLISHED[f"{id}/{folder}/{tag}.json"]["properties"]["type"] == {"enum": [tag]}


@pytest.fixture(scope="module")
def move():
    match = Match(format_of("warlords"), 2, 1, {})
    for _ in range(3):
        match.play(match.asked[0], match.game.play.ruleset.bot(match.game.desk(match.asked[0])))
    return match.links[-1].body


DAMAGE = {
    "nothing": lambda event: None,
    "an unknown field": lambda event: event["outcome"]["facts"][0]["fact"].update(extra=1),
    "an unknown fact": lambda event: event["outcome"]["facts"][0]["fact"].update(type="miracle"),
    "an unknown order": lambda event: event["lines"][0].update(order={"type": "cheat"}),
    "an unknown step": lambda event: event["outcome"]["pending"]["steps"].append({"type": "cheat"}),
    "a missing field": lambda event: event.pop("seat"),
    "too large a number": lambda event: event.update(position=2**53),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_our_validator_and_a_stock_one_agree(move, damage):
    event = json.loads(move)
    DAMAGE[damage](event)
    registry = Registry().with_resources((f"file:///{p}", Resource.from_contents(s)) for p, s in PUBLISHED.items())
    stock = Draft202012Validator({"$ref": "file:///warlords/event.json"}, registry=registry)
    assert stock.is_valid(event) == (damage == "nothing")
    if damage != "nothing":
        with pytest.raises(SchemaViolation):
            format_of("warlords").check("event", event)


def test_a_trailing_newline_does_not_slip_past_a_pattern():
    with pytest.raises(SchemaViolation, match="square"):
        format_of("treasure").order({"type": "dig", "square": "a1\n"})
