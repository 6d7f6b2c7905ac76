"""What the history says of a roll's modifiers."""

import pytest

from pbem.engine.desk import as_lines
from pbem.engine.dice import RecordedDice, Throw
from pbem.engine.run import decide
from tests.games.warlords.scenarios import given, side


@pytest.mark.parametrize(
    ("cards", "sum"),
    [
        (["Sword"], "2 + 3 (Sword) = 5"),
        (["Full Moon", "Sword"], "2 + 3 (Sword), times 2 (Full Moon) = 10"),
    ],
)
def test_each_card_that_adds_to_a_blow_is_named(cards, sum):
    game = given(ada=side("Archer f7", hand=cards, mind_points=9), ben=side("Behemoth g7"))
    game.when("ada", "; ".join(f"cast {card} on Archer" for card in cards))
    play, dice = game.scenario.last.play, RecordedDice([Throw(4, (2,), 0)])
    decide(play, 0, as_lines([play.ruleset.grammar(play.setup).parse("attack Behemoth with Archer")]), dice, 9)
    said = [each.words for each in dice.explanations() if each.words]
    assert said == ["for the strength of Archer 1", f"The strength of Archer 1 is {sum}."]
    damage = int(sum.split()[-1])
    story = game.when("ada", "attack Behemoth with Archer", dice=[2]).story("ben")
    assert f"took {damage} damage (1d4: 2, +{damage - 2} from cards in play)" in story
