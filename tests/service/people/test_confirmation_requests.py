import pytest

from pbem.service.people.confirmation_requests import answer_in


@pytest.mark.parametrize(
    ("line", "answer"),
    [("Yes that was me", True), ("yep confirm", True), ("No that wasn't me", False), ("Yes it was not me", None)],
)
def test_a_confirmation_needs_no_comma(line, answer):
    assert answer_in(line) is answer
