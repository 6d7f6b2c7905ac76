import pytest

from pbem.playtest import check_conformance


@pytest.mark.parametrize("seats", [2, 6])
def test_treasure_conforms(seats):
    assert check_conformance("treasure", seats, seed=1).moves > 0
