"""Each game's worked first turn is played, and what its page says of it comes true."""

import pytest

from pbem.engine.render.report import Section, as_text
from tests.manual.pages import ROOT, blocks, staged


def on_one_line(text):
    return " ".join(text.split())


class WorkedTurn:
    def __init__(self, game):
        self.scenario = staged(game, f"{game}-first-turn")
        [self.orders] = (block.text for block in blocks("orders") if block.marks == (game, f"{game}-first-turn"))
        page = (ROOT / f"docs/games/{game}.md").read_text()
        self.section = on_one_line(page.split("\n## ")[1])

    def send(self, name, orders, dice=()):
        results = self.scenario.send(name, orders, dice).results
        assert {result.outcome for result in results} == {"done"}

    def holds(self, *claims):
        """Each claim is the page's words, and the words of Ada's next letter that bear them out."""
        play, facts = self.scenario.last.play, self.scenario.last.facts
        story = play.ruleset.narrate(play.setup, 0, [told.fact for told in facts if told.reaches(0)])
        letter = on_one_line(as_text([Section("", story), *play.ruleset.report(self.scenario.desk(0))]))
        for page_says, letter_says in claims:
            assert page_says in self.section
            assert letter_says in letter


@pytest.mark.parametrize("game", ["warlords", "lshtg", "warleader"])
def test_a_games_page_says_how_it_is_won_and_then_works_through_a_turn(game):
    top, first, *_ = (ROOT / f"docs/games/{game}.md").read_text().split("\n## ")
    assert "**You win" in top
    assert first.startswith("A first turn\n")


def test_warlords():
    turn = WorkedTurn("warlords")
    turn.holds(
        ("deck Vanguard", "the Vanguard deck"),
        ("rolled 5 *mind points*", "gained 5 mind points"),
        ("three Scouts and two Soldiers", "Scout, Scout, Scout, Soldier and Soldier"),
        ("walk 6 steps", "6 steps left"),
    )
    turn.send("Ada", turn.orders)
    turn.holds(
        ("walks to a7", "from a13 to a7"),
        ("arrives beside her castle", "Scout 1 arrived on a12"),
        ("runs to h7", "went to h7"),
        ("3 mind points left", "3 mind points"),
    )
    turn.send("Ben", "end")
    turn.holds(("roll 1d6 for mind points", "mind points (1d6"))
    turn.send("Ada", order := "attack Ben with Scout")
    turn.holds((f"`{order}`", "took 2 damage"), ("33 life", "33 life"))


def test_lshtg():
    turn, no_luck = WorkedTurn("lshtg"), [50] * 10
    turn.holds(("1,060 coin", "1,060 coin"), ("square 3,3", "Home (3,3)"))
    turn.send("Ada", turn.orders)
    turn.holds(("as far as 1,6", "from 3,3 to 1,6"))
    turn.send("Ben", "end", no_luck)
    turn.holds(("In round 2 the Citizens are ready", "produced 10 Citizen"), ("a second turn", "Producing 5 Scout"))
    order = "work 1,4 with 10 Citizen"
    turn.send("Ada", f"{order}\nend")
    turn.holds((f"`{order}`", "on the way to 1,4"), ("an item on 2,9", "At 2,9, Katie Van Winkle U1 picked up"))
    purses = {}
    for round in range(3, 7):
        turn.send("Ben", "end", no_luck)
        purses[round] = turn.scenario.last.play.state.sides[0].coin
        turn.send("Ada", "end")
        if round == 4:
            turn.holds(("arrive in round 4", "went from 2,4 to 1,4"))
    assert "from round 6 the mine pays her 1,000 coin" in turn.section
    assert (purses[6] - purses[5]) - (purses[5] - purses[4]) == 1000


def test_warleader():
    turn = WorkedTurn("warleader")
    turn.send("Ada", turn.orders, [1, 2, 7, 5])
    turn.holds(
        ("6 points", "6 points"),
        ("to 1G6", "Spears 1 moved from 1I7 to 1G6"),
        ("5 less 2 is an Edge of 3", "Strength 5 against DF 2: Edge 3"),
        ("She rolls 12", "12 +20 fire +10 long range +10 moved +5 Green"),
        ("The score is 42", "-15 Edge = 42. MC"),
        ("rolls 75, less 20 for its Chief nearby. That makes 55", "rolled 75 -20 Chief = 55 against 60, passed"),
    )
