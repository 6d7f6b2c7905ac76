"""A game that Olga organises by mail, with no seat."""

from tests.support.system import to

OLGA = "olga@example.org"


def invited(system, *options, ruleset="warlords"):
    lines = f"new {ruleset} with Ada <ada@example.org> and Ben <ben@example.org>", "not playing", "call me Olga K"
    [asking] = system.write(OLGA, "\n".join([*lines, *options]))
    letters = system.answer(asking, "confirm")
    system.id = system.store.games.newest()[0].id
    return letters


def mastered(system, *options, ruleset="warlords", moves=3):
    """Returns her letter about its start."""
    letters = invited(system, *options, ruleset=ruleset)
    system.answer(to("Ada", letters), "accept")
    news = to("Olga", system.answer(to("Ben", letters), "accept"))
    system.play_on(moves)
    system.letters()
    return news
