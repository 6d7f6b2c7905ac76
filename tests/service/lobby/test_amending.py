"""An organiser changes a game whose invitations are out."""

import pytest

from tests.service.lobby.inviting import start
from tests.support.system import to


@pytest.fixture
def letters(system):
    """Ben has accepted, and Cy has not answered."""
    letters = start(system)
    system.answer(to("Ben", letters), "accept")
    return letters


def newest(system):
    system.id = system.store.games.newest()[0].id
    return system.game


def test_only_the_organiser_sees_the_addresses_and_a_likely_slip_comes_with_its_cure(system):
    letters = start(system, "new treasure with ben@example.org and cy@exmaple.org")
    ada = to("Ada", letters)
    assert ("Cy (cy@exmaple.org) has not" in ada.words, "exmaple" in to("Ben", letters).words) == (True, False)
    assert "Is ben@" not in ada.words
    [lost] = system.answer(ada, "Oops, I got the address wrong")
    assert f"with ADDRESS in game {system.id}" in lost.words
    assert "invites you" in to("Cy", system.answer(ada, ada.examples[0])).subject


def test_another_seat_is_added_and_nobody_is_asked_twice(system, letters):
    new = system.answer(to("Ada", letters), "Also invite dee@example.org")
    assert "Dee is invited too" in to("Ben", new).words
    system.answer(to("Cy", letters), "accept")
    system.answer(to("Dee", new), "accept")
    assert (system.game.status, system.game.names) == ("playing", ("Ada", "Ben", "Cy", "Dee"))
    system.audit()


def test_those_who_accepted_other_options_are_asked_again(system, letters):
    new = system.answer(to("Ada", letters), "option turn 2 days\noption weekends off\nsubstitute sam@example.org")
    assert ("Ben must accept them afresh" in to("Ben", new).words, "2 days for" in to("Cy", new).words) == (True, True)
    system.answer(to("Cy", new), "accept")
    assert system.game.status == "inviting"
    system.answer(to("Ben", new), "accept")
    timing = system.audit().game.timing
    assert (timing.turn_hours, timing.weekends, timing.dropout) == (48, False, "replacement")


@pytest.mark.parametrize("game", ["warlords", "lshtg"])
def test_a_change_keeps_the_other_options(system, game):
    ada = to("Ada", start(system, f"new {game} with ben@example.org, 2 days per turn\noption misses 5"))
    options = system.game.play.setup.options
    system.answer(ada, "add a bot")
    setup, timing = system.game.play.setup, system.game.timing
    assert (len(setup.names), setup.options, timing.turn_hours, timing.misses) == (3, options, 48, 5)


@pytest.mark.parametrize("typed", ["remove Cy", "Start without Cy."])
def test_the_game_begins_without_the_one_who_has_not_answered(system, letters, typed):
    new = system.answer(to("Ada", letters), typed)
    assert ("withdrawn" in to("Cy", new).words, "Reply by" in to("Ben", new).words) == (True, True)
    assert (newest(system).status, system.game.names) == ("playing", ("Ada", "Ben"))
    assert len(system.audit().game.admin.dice_sources.entropy) == 2
    [late] = system.answer(to("Cy", letters), "accept\nlog")
    assert ("without Cy" in late.words, "The game began" in late.words) == (True, False)


def test_an_answer_to_the_first_invitation_counts_after_a_seat_has_gone(system, letters):
    system.answer(to("Ada", letters), "remove Ben")
    system.answer(to("Cy", letters), "accept")
    assert (newest(system).status, system.game.names) == ("playing", ("Ada", "Cy"))


@pytest.mark.parametrize(
    ("who", "typed", "words"),
    [
        ("Ben", "invite dee@example.org", "Only the organiser"),
        ("Ben", "remove Cy", "Only the organiser"),
        ("Ada", "remove Ben and Cy", "seats, not 1"),
        ("Ada", "invite Benny <BEN@example.org>", "the same address"),
        ("Ada", "invite five bots", "seats, not 8"),
        ("Ada", "invite dee@example.org\noption turn soon", "length of time"),
        ("Ada", "tell Cy a secret", "write to all"),
    ],
)
def test_a_change_that_cannot_be_made_changes_nothing(system, letters, who, typed, words):
    before = system.store.games.newest(), system.store.games.seats(system.id)
    [letter] = system.answer(to(who, letters), typed)
    assert words in letter.words
    assert (system.store.games.newest(), len(system.store.games.seats(system.id))) == (before[0], len(before[1]))


@pytest.mark.parametrize("words", ["Rematch!", "Can we have a rematch?"])
def test_a_rematch_has_the_same_people_and_pace_and_shows_no_address(system, words):
    system.create("treasure", "Ada", "Ben", "Bot", timing={"turn_hours": 48})
    first = system.letters()
    assert "waits until this game is over" in system.answer(first[1], "rematch")[0].words
    system.play_on()
    new = system.answer(to("Ben", system.letters()), words)
    assert ("ada@" in to("Ben", new).words, "The answer to your mail" in to("Ben", new).subject) == (False, True)
    system.answer(to("Ada", new), "Sure!")
    game = newest(system)
    assert (game.status, game.names, game.timing.turn_hours) == ("playing", ("Ada", "Ben", "Bot"), 48)
