"""Every installed ruleset gets these. The second half shows that the suite notices broken promises."""

import pbem_treasure as treasure
import pytest
from msgspec.structs import replace

from pbem.engine import Picture, secret
from pbem.games.warlords.rules import viewing, zones
from pbem.history.formats import format_of, installed
from pbem.playtest import check_conformance
from tests.support.matches import SHORT

SVG = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 1 1">{}</svg>'
CASES = [(id, seats) for id, format in installed().items() for seats in format.ruleset.seats]


@pytest.mark.parametrize("seed", [1, 2])
@pytest.mark.parametrize(("ruleset", "seats"), CASES)
def test_the_ruleset_conforms(ruleset, seats, seed):
    tally = check_conformance(ruleset, seats, seed * 100 + seats, SHORT.get(ruleset))
    assert min(tally.moves, tally.refusals, tally.scrambles, tally.twins, tally.examples, tally.choices) > 0
    assert tally.pictures > 0 or ruleset == "treasure"


def test_a_view_that_shows_another_hand_is_caught(monkeypatch):
    honest = viewing.view
    monkeypatch.setattr(
        format_of("warlords").ruleset, "view", lambda s, seat: replace(honest(s, seat), choices=s.players[0].choices)
    )
    with pytest.raises(AssertionError, match="depends on what it cannot see"):
        check_conformance("warlords", 2, 1, SHORT["warlords"])


def test_a_picture_drawn_from_a_remembered_state_is_caught(monkeypatch):
    states, honest = [], viewing.view
    monkeypatch.setattr(
        format_of("warlords").ruleset, "view", lambda state, seat: states.append(state) or honest(state, seat)
    )
    monkeypatch.setattr(
        format_of("warlords").ruleset, "picture", lambda desk, facts: Picture(SVG.format(""), str(states[-1].players))
    )
    with pytest.raises(AssertionError, match=r"the picture of seat . depends on what it cannot see"):
        check_conformance("warlords", 2, 1, SHORT["warlords"])


@pytest.mark.parametrize(
    ("inside", "fault"),
    [
        ("<text>Tom & Jerry</text>", "not well-formed"),
        ('<g style="fill:red"/><script/>', "uses script, style"),
        ('<g data-piece="Archer 1" data-place="a1"/>', "without a title"),
        ('<g data-piece="x" data-place="a1" data-on-place="amble to {place}"><title/></g>', "which is no order"),
    ],
)
def test_a_picture_that_a_page_could_not_use_is_caught(monkeypatch, inside, fault):
    monkeypatch.setattr(
        format_of("warlords").ruleset, "picture", lambda desk, facts: Picture(SVG.format(inside), "The board.")
    )
    with pytest.raises(AssertionError, match=fault):
        check_conformance("warlords", 2, 1, SHORT["warlords"])


def test_a_fact_with_too_wide_an_audience_is_caught(monkeypatch):
    monkeypatch.setattr(zones, "secret", lambda fact, *seats: secret(fact, 0, 1))
    with pytest.raises(AssertionError, match="that its view hides"):
        check_conformance("warlords", 2, 1, SHORT["warlords"])


def test_a_step_that_changes_the_state_itself_is_caught(monkeypatch):
    honest = treasure.Round.choice

    def meddling(self, context, seat):
        context.state.holes.append(treasure.Hole(seat, "a1", 9))
        return honest(self, context, seat)

    monkeypatch.setattr(treasure.Round, "choice", meddling)
    with pytest.raises(AssertionError, match="reloaded game differs"):
        check_conformance("treasure", 2, 1)


def test_rules_that_depend_on_something_outside_are_caught(monkeypatch):
    ticks = iter(range(1, 10_000))
    monkeypatch.setattr(treasure.Round, "run", _with_distance(lambda: next(ticks)))
    with pytest.raises(AssertionError, match="gave other facts"):
        check_conformance("treasure", 2, 1)


def _with_distance(distance):
    honest = treasure.Round.run
    return lambda self, context: [*honest(self, context), secret(treasure.Dug(treasure.Hole(5, "a1", distance())))]


def test_a_hint_that_lacks_a_reason_is_caught(monkeypatch):
    monkeypatch.setattr(type(format_of("treasure").ruleset), "explain", lambda self, desk, orders: [])
    with pytest.raises(AssertionError, match="one line for each"):
        check_conformance("treasure", 2, 1)
