import pytest

from pbem.playtest import check_conformance


@pytest.mark.parametrize("seed", [1, 2])
def test_minefield_conforms(seed):
    assert check_conformance("minefield", seats=2, seed=seed).moves > 0
