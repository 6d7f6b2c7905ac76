"""jsonschema-rs must give the verdicts of jsonschema, which is the reference."""

import copy
import json
from functools import cache

import pytest
from hypothesis import given, settings, strategies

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


@cache
def subject(ruleset):
    return Checker(format_of(ruleset).schemas), [json.loads(link.body) for link in played(ruleset).links]


@pytest.mark.parametrize("ruleset", SHIPPED)
def test_real_events_pass_without_the_slow_validator(ruleset):
    checker, events = subject(ruleset)
    assert all(checker.is_surely_valid(f"{ruleset}/event.json", event) for event in events)


@pytest.mark.parametrize("ruleset", SHIPPED)
@settings(max_examples=100, deadline=None)
@given(random=strategies.randoms(use_true_random=True))
def test_damaged_events_get_the_same_verdict_from_both(ruleset, random):
    (checker, events), path = subject(ruleset), f"{ruleset}/event.json"
    case = damaged(random.choice(sorted(events, key=lambda event: len(str(event)))[: len(events) // 2]), random)
    is_quickly_valid, verdict = checker.is_surely_valid(path, case), is_valid(checker.check_slowly, path, case)
    # Half a surrogate pair is no JSON, so jsonschema-rs may leave it to the reference.
    assert is_quickly_valid == verdict or (verdict and "\\ud800" in json.dumps(case))
