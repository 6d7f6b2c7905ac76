import re

import pytest

from pbem.history.formats import format_of, installed
from pbem.playtest.match import Match
from pbem.service.play import help


@pytest.mark.parametrize("ruleset", installed())
def test_a_hint_says_why_and_plays_when_it_is_copied_whole(system, ruleset):
    system.create(ruleset, "Ada", "Bot")
    [letter] = system.letters()
    for _ in range(4):
        if system.game.status == "playing":
            hint, position = help.explained_hint(system.game, 0), system.game.position
            [answer] = system.answer(letter, "hint")
            copied = re.search(r"== What the bot would do ==\n((?:\n|(?:Try:|//).*)+)", answer.text)[1]
            assert copied.count("// Why: ") == len(hint), copied
            letter = system.answer(answer, copied)[-1]
            assert system.played(position) == [str(system.game.grammar.parse(order)) for order, _ in hint], letter.text


def test_a_reason_never_puts_off_the_orders_below_it(system):
    system.create()
    assert system.would_act_on(["// Why: not yet", "deck Titans", "// Why: to go with", "ready"])
    assert not system.would_act_on(["// not yet", "deck Titans", "ready"])


def test_a_reason_tells_of_the_position(system):
    system.create("warleader", "Ada", "Ben")
    system.play_on(2)
    reasons = [why for _, why in help.explained_hint(system.game, system.asked[0])]
    named = {hex for why in reasons for hex in re.findall(r"the objective at (\w+)", why)}
    assert named
    assert named <= set(system.game.play.state.objectives)


@pytest.mark.parametrize("scenario", ["drovers-ford", "toll-hill", "cold-kilns"])
def test_each_order_of_a_whole_battle_has_a_reason_even_for_a_unit_that_is_yet_to_be_summoned(scenario):
    match = Match(format_of("warleader"), 2, 1, {"scenario": scenario})
    while match.asked:
        hint = help.explained_hint(match.game, seat := match.asked[0])
        assert all(why for _, why in hint), hint
        match.play(seat, [match.game.grammar.parse(order) for order, _ in hint])
