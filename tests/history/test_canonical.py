import pytest
import rfc8785
from hypothesis import example, given, settings
from hypothesis import strategies as st

from pbem.history.canonical import canonical

TEXT = st.text(st.characters(codec="utf-8"), max_size=6)
LEAVES = st.none() | st.booleans() | st.integers(1 - 2**53, 2**53 - 1) | st.floats(-1e30, 1e30) | TEXT
DATA = st.recursive(LEAVES, lambda inner: st.lists(inner) | st.dictionaries(TEXT, inner), max_leaves=6)


@settings(max_examples=150, deadline=None)
@given(st.dictionaries(TEXT, DATA, max_size=4))
@example({"\ufb33": 1, "\U0001f600": 2})
@example({"a": 'to 3,4. "', "b": "\\", "c": 1.0, "d": ":5e"})
@example({"a": [1.0, -0.0, 1e21]})
@example({chr(code): chr(code) for code in (*range(32, 300), 8, 9, 10, 12, 13, 0x2028, 0xFFFF)})
def test_it_gives_the_reference_librarys_bytes(data):
    assert canonical(data) == rfc8785.dumps(data)


@pytest.mark.parametrize("number", [2**53, -(2**53)])
def test_a_number_that_other_languages_would_round_is_refused(number):
    with pytest.raises(rfc8785.IntegerDomainError):
        canonical({"a": [number]})
