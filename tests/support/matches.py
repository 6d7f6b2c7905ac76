"""Games that bots have played, made once for all who look at them."""

from functools import cache

from pbem.history.formats import format_of
from pbem.playtest.match import Match

SHIPPED = ["warlords", "warleader", "lshtg"]


@cache
def played(ruleset, moves=14):
    match = Match(format_of(ruleset), 2, 1, {})
    while match.asked and match.moves < moves:
        match.play(seat := match.asked[0], match.game.play.ruleset.bot(match.game.desk(seat)))
    return match


SHORT = {"lshtg": {"map": "small", "round_limit": 3}, "warlords": {"turn_limit": 40}, "warleader": {"turns": 3}}
