import pytest

from pbem.service.play.choices import choices


@pytest.fixture
def letter(system):
    """That of the first turn of Warlords."""
    system.create("warlords", "Ada", "Ben")
    system.send(0, "ready")
    system.send(1, "ready")
    [seat] = system.asked
    return [each for each in system.letters() if system.game.names[seat].lower() in each.to][-1]


@pytest.mark.parametrize("typed", ["options Warlord", "Options for my warlord?", "options Warlrod"])
def test_a_pieces_options_are_those_of_the_api(system, letter, typed):
    position, [answer] = system.game.position, system.answer(letter, typed)
    places = [choice.place for choice in choices(system.game, *system.asked, piece="Warlord").choices if choice.place]
    assert f"Warlord to ... ({' '.join(places)})" in answer.words
    assert system.game.position == position


@pytest.mark.parametrize("typed", ["options", "What are my options?"])
def test_a_bare_options_lists_everything_in_short(system, letter, typed):
    [answer] = system.answer(letter, typed)
    listed = answer.text.partition("== Your options ==")[2].partition("For all that")[0]
    assert "Warlord to ..." in listed
    assert listed.split()[-1] == "end"


def test_an_unknown_name_is_said(system, letter):
    [answer] = system.answer(letter, "options Zeppelin")
    assert 'Nothing of yours is called "Zeppelin".' in answer.words


@pytest.mark.parametrize("heading", ["Options:", "My options:", "Options for next turn:", "Options for next turn"])
def test_orders_under_a_heading_of_options_are_not_played(system, letter, heading):
    position = system.game.position
    system.answer(letter, f"{heading}\nmove my Warlord toward g7\nend")
    assert system.game.position == position
