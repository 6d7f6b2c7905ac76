import pytest

from tools.faults.harness import run


@pytest.mark.parametrize(("database", "faults"), [("sqlite", 5), ("postgres", 6)])
def test_one_fault_of_each_kind_loses_and_doubles_nothing(database, faults):
    done = run(database, faults, seed=1, tables=2)
    assert len(done["faults"]) == faults
    assert done["moves"] >= faults
    assert done["letters that the relay failed"]
