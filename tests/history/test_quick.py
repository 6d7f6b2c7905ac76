"""Both quick ways of validating must give the verdicts of jsonschema's own validator."""

import copy
import json
import sys
from random import Random

import pytest

from pbem.history.formats import format_of
from pbem.history.schemas import Checker, SchemaViolation
from tests.support.matches import SHIPPED, played

ODD = [None, True, -1, 0, 1.0, 1.5, 2**53, 10**30, "", "a1", "a1\n", "2a\n", "٣a", "\ud800", "x" * 600, [], [[]], {}]


def places(node):
    for key, value in node.items() if isinstance(node, dict) else enumerate(node) if isinstance(node, list) else ():
        yield node, key
        yield from places(value)


def damaged(event, random):
    event = copy.deepcopy(event)
    node, key = random.choice(list(places(event)))
    if (roll := random.random()) < 0.15:
        del node[key]
    elif roll < 0.25 and isinstance(node, dict):
        node["extra"] = 1
    else:
        node[key] = node[key] + "\n" if roll < 0.4 and isinstance(node[key], str) else random.choice(ODD)
    return event


def is_valid(check, *arguments):
    try:
        check(*arguments)
    except SchemaViolation:
        return False
    return True


@pytest.mark.parametrize("extra", ["with the extra", "without"])
@pytest.mark.parametrize("ruleset", SHIPPED)
def test_real_events_and_damaged_ones_get_the_same_verdict(ruleset, extra, monkeypatch):
    if extra == "without":
        monkeypatch.setitem(sys.modules, "jsonschema_rs", None)
    events = [json.loads(link.body) for link in played(ruleset).links]
    checker, path, random = Checker(format_of(ruleset).schemas), f"{ruleset}/event.json", Random(1)
    assert all(checker.is_surely_valid(path, event) for event in events)
    small = sorted(events, key=lambda event: len(str(event)))[: len(events) // 2]
    cases = [damaged(random.choice(small), random) for _ in range(100)]
    verdicts = [is_valid(checker.check_slowly, path, case) for case in cases]
    assert [is_valid(checker.check, path, case) for case in cases] == verdicts
    assert set(verdicts) == {True, False}


def test_without_the_extra_jsonschema_decides_alone(monkeypatch):
    monkeypatch.setitem(sys.modules, "jsonschema_rs", None)
    checker = Checker({"number.json": {"type": "integer"}})
    assert [is_valid(checker.check, "number.json", data) for data in (1, 1.0, 1.5, True, "1")] == [True] * 2 + [
        False
    ] * 3
