"""Crowded positions to read replies at, and what a reply comes to there."""

from functools import cache

from pbem.engine.parsing.reader import read
from pbem.games.warleader.rules.opening import DEPLOY
from tests.games.lshtg import scenarios as lshtg
from tests.games.warleader import scenarios as warleader
from tests.games.warlords import scenarios as warlords


def _duel():
    hand = ["Dragon", "Mummy", "Mummy", "Imp", "Kill", "Wrath", "Hurt", "Heal", "Sleep", "Iceball", "Trap", "Sword"]
    hand += ["Counterspell", "Psychosis", "Crystal Shield", "Revive", "Advantage"]
    ada = warlords.side("Archer d7", "Scout c9", "Soldier c8", "Walking Dead b10", "Mastermind b12", hand=hand)
    ben = warlords.side("Blob h7", "Ice Beast j5", "Poltergeist k3", "Fire Lizard k5", "Fire Lizard l4")
    return warlords.given(ada=ada, ben=ben).scenario.desk(0)


def _realm():
    u, town = lshtg.u, lshtg.town
    units = ["Katie Van Winkle 3,3", "20 Citizen 1,1", "3 Scout 4,4", "2 Archer 1,1", "2 Crafter 1,1", "Looker 1,1"]
    units += ["Blaster 4,4", "2 Dirt Golem 1,1", "Battering Ram 1,1", "6 Warrior 1,1"]
    units += [u("3 Warrior 4,4", army="Hammer"), u("2 Warrior 3,3", army="North")]
    ada = lshtg.side(*units, cities=[town("Midway", "3,3")])
    ben = lshtg.side("2 Citizen 5,5", cities=[town("Port", "5,5")])
    rows = ["1" + " ." * 9, ". $" + " ." * 8, *[". " * 10] * 7, ". " * 9 + "2"]
    return lshtg.given(ada, ben, map=rows).desk("ada")


def _battle(**options):
    game = warleader.new_game(**options)
    while game.scenario.last.play.pending.prompts[0].question.kind == DEPLOY:
        game.when(("ada", "ben")[game.scenario.last.play.pending.prompts[0].question.seat], "ready")
    return game.scenario.desk(0)


POSITIONS = {
    "duel": _duel,
    "duel opening": lambda: warlords.new_game("Ada", "Ben", copy_limit=False).scenario.desk(0),
    "realm": _realm,
    "realm opening": lambda: lshtg.new_game("Ada", "Ben").desk("ada"),
    "ford": _battle,
    "ford opening": lambda: warleader.new_game().when("ben", "ready").scenario.desk(0),
    "kilns": lambda: _battle(scenario="cold-kilns"),
}


@cache
def _table(position):
    desk = POSITIONS[position]()
    return desk.ruleset.grammar(desk.setup), desk


def reading(position, text, chat=True):
    grammar, desk = _table(position)
    return read(grammar, text.splitlines(), chat=chat, desk=desk)


def outcome(position, text, chat=True):
    """The orders that it plays, or after "?" those that it offers."""
    found = reading(position, text, chat)
    orders = "; ".join(str(entry.order) for entry in found.entries if entry.order)
    return f"? {orders}".strip() if found.problems else orders
