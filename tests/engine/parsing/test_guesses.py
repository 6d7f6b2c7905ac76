"""What the offer holds in place of words that make no order as they stand."""

import pytest

from tests.support.readings import outcome


@pytest.mark.parametrize(
    ("position", "typed", "offered"),
    [
        ("duel", "I reckon the Scout deserves a holiday over by e9", "move Scout to e9"),
        (
            "duel",
            "summon Imp\nthe Archer should go and pester the Blob",
            "summon Imp; attack Blob with Archer",
        ),
        ("duel", "mm to c11", "move Mastermind to c11"),
        ("duel", "Move Archer to f7... sorry, I mean f8\nend", "move Archer to f8; end"),
        ("duel", "summon Imp. Oops, I meant the Mummy", "summon Mummy"),
        ("realm", "build 5 Warrior in Home. No wait, make that 3.", "build 3 Warrior in Home"),
    ],
)
def test_the_nearest_order_is_offered_and_not_played(position, typed, offered):
    assert outcome(position, typed) == f"? {offered}"


@pytest.mark.parametrize(
    "typed",
    [
        "The Scout had better not wander over by e9",
        "Tomorrow the Scout deserves a holiday over by e9",
        "Ben says the Scout deserves a holiday over by e9",
        "The Scout deserves a holiday over by m1",
        "Get the Scout away from e9",
    ],
)
def test_what_is_denied_put_off_or_illegal_is_not_guessed(typed):
    assert "move" not in outcome("duel", f"{typed}\nend")


def test_a_correction_with_several_names_withdraws_the_order():
    assert outcome("duel", "move Archer to f7\nNo wait, maybe the Scout or the Soldier") == "?"
