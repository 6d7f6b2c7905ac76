"""The hard bot's forecast agrees with the rules, and leads it to sound moves."""

import pytest

from pbem.games.warleader.bot import chances
from pbem.games.warleader.bot.hard import attacks, placing
from pbem.games.warleader.bot.hard.bitboard import bitboard_of
from pbem.games.warleader.bot.hard.forecast import Forecast
from pbem.games.warleader.bot.hard.stacks import Army
from pbem.games.warleader.bot.hard.values import VALUES
from pbem.games.warleader.bot.strategy import strategy_of
from pbem.games.warleader.model import facts
from pbem.games.warleader.model.hexes import DIRECTIONS, FRONT
from pbem.games.warleader.model.orders import Pause
from pbem.games.warleader.rules import combat, fire, melee
from pbem.games.warleader.rules.routes import Routes
from tests.games.warleader.scenarios import WARLEADER, given, new_game

FAR = "Axes 2 A20"


def answered(game, name="ada"):
    orders = WARLEADER.ruleset.hard_bot(game.scenario.desk(game.scenario.seat(name)))
    game.scenario.send(name, "\n".join(map(str, orders)), [9, 8] * 20)
    return orders


def played(*units, **more):
    answered(game := given(*units, **more))
    return game


def armies(state):
    forecast = Forecast(state, 0, strategy_of(state, 0), VALUES)
    ours, theirs = Army(forecast.map, forecast.ours), Army(forecast.map, forecast.theirs)
    ours.meet(theirs)
    return forecast.fighting, ours, theirs


def test_its_bits_have_the_shape_of_the_map():
    board = new_game(scenario="cold-kilns").state.board
    bits = bitboard_of(board)
    whole = bits.mask([*board.place])
    for hex, place in bits.place.items():
        around = board.neighbours[hex]
        assert bits.near[place] & whole == bits.mask([*around.values()])
        assert bits.front[place][1] & whole == bits.mask([around[side] for side in FRONT["NE"] if side in around])
        assert bits.distance(place, bits.place["2J7"]) == board.distance(hex, "2J7")


def test_it_knows_that_a_front_stops_the_enemy():
    state = given("Pikes G10", "Axes 1 D10", ground={"water": "G6 G7 G8", "woods": "E11"}).state
    fighting, ours, theirs = armies(state)
    bits = fighting.map
    reach = bits.reach(theirs.stacks[0].place, 4, False, ours.fronts, ours.filled)
    legal = bits.mask([way.hex for way in Routes(state, [state.units["Axes 1"]]).ways()])
    assert legal & reach == legal
    assert reach & bits.mask(["5F10", "5H10", "5H11", "5H9"]) == bits.mask(["5F10"])


@pytest.mark.parametrize("ours", DIRECTIONS)
@pytest.mark.parametrize("theirs", ["S", "NE shaken", "N broken"])
def test_its_blows_agree_with_the_rules(ours, theirs):
    units = f"Lancers G10 {ours} shaken", "Reeve G10", f"Axes 1 F10 {theirs}", "Champion F10"
    state = given(*units, ground={"hill": "F10"}).state
    fighting, army, enemy = armies(state)
    expected = combat.shift(melee.blow(state, state.at("5G10"), "5F10"))
    assert fighting.strike(army.stacks[0], enemy.at).shift == expected


def test_its_shots_agree_with_the_rules():
    state = given("Crossbows H10", "Pikes G11", "Axes 1 E10", "Levy F13", ground={"village": "E10"}).state
    fighting, ours, theirs = armies(state)
    shooter = ours.at[fighting.map.place["5H10"]]
    shots = {stack.piece.unit.id: fighting.shot(shooter, stack, ours.groups, 0) for stack in theirs.stacks}
    legal = fire.targets(state, shooter.piece.unit)
    expected = {enemy.id: combat.shift(fire.shot(state, shooter.piece.unit, enemy.hex)) for enemy in legal}
    assert {id: shot.shift for id, shot in shots.items() if shot} == expected != {}


@pytest.mark.parametrize("shift", [-60, -20, 25])
def test_its_chances_add_up_to_the_casualties_that_the_normal_bot_expects(shift):
    one, two, _ = attacks.results(shift, 60)
    assert 100 * (one + 2 * two) == pytest.approx(chances.casualties(shift, 60), abs=1)


def test_it_sees_a_melee_before_it_ends_its_turn():
    game = given("Lancers G10", "Levy F10", FAR)
    assert answered(game)[-1] == Pause("retreat")
    assert (len(game.attacks), game.state.turn.attacker) == (2, 0)
    answered(game)
    assert game.state.turn.attacker == 1


def test_it_bars_the_retreat_of_a_broken_enemy():
    assert played("Lancers H12", "Axes 1 G10 broken", FAR).facts(facts.RetreatBlocked)


def test_it_falls_on_one_enemy_with_several_units():
    game = played("Spears 1 I9", "Spears 2 I11", "Lancers I13", "Axes 1 G10", FAR)
    assert sum(attack.odds.targets == ("Axes 1",) for attack in game.attacks) == 3


def test_it_pulls_shaken_troops_out_of_a_losing_fight():
    assert played("Spears 1 G10 shaken", "Axes 1 F10").attacks == []


def test_in_the_last_turn_it_takes_two_objectives_with_one_unit():
    game = played("Lancers I10", FAR, turn=6, objectives=[{"hex": "5G10"}, {"hex": "5E8"}])
    assert game.state.objectives == {"5G10": 0, "5E8": 0}


@pytest.mark.parametrize(("holder", "fights"), [("north", False), ("south", True)])
def test_with_the_last_word_it_risks_a_collapse_only_if_it_is_behind(holder, fights):
    objectives = [{"hex": "5K20", "held_by": holder}]
    game = given("Spears 1 G10 shaken", "Axes 1 E10 shaken", attacker=1, turn=6, objectives=objectives)
    answered(game, "ben")
    assert bool(game.attacks) == fights


def test_it_deploys_its_outlying_troops_near_its_leader():
    game = new_game()

    def farthest():
        return max(game.state.board.distance(unit.hex, game["Chief"].hex) for unit in game.state.army(1))

    assert farthest() > VALUES.ranks
    answered(game, "ben")
    assert farthest() <= VALUES.ranks


def test_when_its_work_runs_out_the_army_still_marches(monkeypatch):
    monkeypatch.setattr(placing, "_WORK", 1)
    game = played("Spears 1 K9", "Spears 2 K11", "Reeve K10", "Axes 1 A10", turn=4)
    assert not [unit for unit in game.state.army(0) if unit.hex.startswith("5K")]
