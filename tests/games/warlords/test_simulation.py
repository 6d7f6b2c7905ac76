"""A few seeded games of the kind that `pbem simulate warlords` plays."""

from pbem.playtest.simulate import simulate


def test_games_with_random_decks_end_without_error_and_within_the_letter_budget():
    summary = simulate("warlords", 24, 1, [2, 3, 4, 2], {}, lambda played: None)
    assert (summary.failures, summary.finished) == ([], 24)
    means = {table.seats: table.prompts_per_turn for table in summary.tables}
    assert (1.1 < means[2] <= 1.75, 1 < means[4] <= 1.25) == (True, True), means
    assert len(summary.unused) < len(summary.used) / 3
