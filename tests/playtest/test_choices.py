"""The conformance suite notices a choice that is refused, one that is left out, and one that tells a secret."""

from itertools import chain

import pbem_treasure as treasure
import pytest
from msgspec.structs import replace

from pbem.engine import Choice, ChoiceGroup
from pbem.engine.choices import grouped_choices
from pbem.history.formats import format_of
from pbem.playtest import check_conformance
from tests.playtest.plants import remembering
from tests.support.matches import SHIPPED, SHORT


def plant(monkeypatch, ruleset, change):
    """Put `change(choices)` in place of each group's choices."""
    rules = format_of(ruleset).ruleset
    honest = rules.choices

    def changed(desk, preview):
        groups = grouped_choices(honest(desk, preview))
        return [ChoiceGroup(g.names, change(chain(g.usual, g.further)), partial=g.partial) for g in groups]

    monkeypatch.setattr(rules, "choices", changed)


def test_a_choice_that_is_refused_is_caught(monkeypatch):
    plant(monkeypatch, "treasure", lambda choices: [*choices, Choice(treasure.Dig("i9"), place="i9")])
    with pytest.raises(AssertionError, match=r'the choices offer "dig i9".*which is refused'):
        check_conformance("treasure", 2, 1)


def test_a_choice_that_ignores_the_draft_is_caught(monkeypatch):
    rules = format_of("treasure").ruleset
    honest = rules.choices
    monkeypatch.setattr(rules, "choices", lambda desk, preview: honest(desk, desk.preview(())))
    with pytest.raises(AssertionError, match=r"after 'dig ..', which is refused"):
        check_conformance("treasure", 2, 1)


@pytest.mark.parametrize("ruleset", SHIPPED)
def test_a_list_without_some_of_its_places_is_caught(monkeypatch, ruleset):
    plant(monkeypatch, ruleset, lambda choices: [c for c in choices if not (c.place or "").endswith(("1", "2", "8"))])
    with pytest.raises(AssertionError, match=r"leave out .*which is legal"):
        check_conformance(ruleset, 2, 1, SHORT[ruleset])


def test_a_piece_that_the_picture_calls_otherwise_is_caught(monkeypatch):
    plant(monkeypatch, "warlords", lambda choices: [replace(c, piece=c.piece and c.piece.upper()) for c in choices])
    with pytest.raises(AssertionError, match="pieces that the picture lacks"):
        # Only a list with no draft before it is held to the picture, and one game may have none.
        for seed in range(1, 6):
            check_conformance("warlords", 2, seed, SHORT["warlords"])


def test_choices_that_depend_on_a_secret_are_caught(monkeypatch):
    def chest_first(choices, state):
        return sorted(choices, key=lambda choice: choice.place != state.chest)

    remembering("choices", chest_first)(monkeypatch, format_of("treasure").ruleset)
    with pytest.raises(AssertionError, match=r"the list of choices of seat . depends on what it cannot see"):
        check_conformance("treasure", 2, 1)
