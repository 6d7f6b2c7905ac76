import pytest

from tests.support.needs import need_program


@pytest.mark.parametrize(("variable", "outcome"), [("", pytest.skip.Exception), ("1", pytest.fail.Exception)])
def test_a_missing_program_skips_a_test_except_in_ci(monkeypatch, variable, outcome):
    monkeypatch.setenv("TESTS_MAY_NOT_SKIP", variable)
    with pytest.raises((pytest.skip.Exception, pytest.fail.Exception), match="Debian's nothing") as raised:
        need_program("no-such-program", "nothing")
    assert raised.type is outcome
