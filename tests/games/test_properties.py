from random import Random

import pytest

from tests.support.properties import PROPERTIES


@pytest.mark.parametrize("check", PROPERTIES, ids=lambda check: check.__name__)
def test_each_property_holds_for_the_first_seeds(check):
    for seed in range(120):
        try:
            check(Random(seed))
        except Exception as error:
            error.add_note(f"Seed {seed}")
            raise
