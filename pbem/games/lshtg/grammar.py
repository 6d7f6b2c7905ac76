"""The verbs, and the help that players get with them."""

import re
from collections.abc import Callable
from functools import partial

from pbem.engine import Grammar, Order, Setup, Verb
from pbem.games.lshtg import corrections, orders, primer, questions
from pbem.games.lshtg.reading import Reader, faults
from pbem.games.lshtg.rephrasing import Rephraser, with_types_repeated
from pbem.games.lshtg.words import plain


def _gathered(lookup: Callable[[str], str], lines: list[str]) -> list[str]:
    def tidied(line: str) -> str:
        if not re.match(r"\W*if ", line, re.I):
            return questions.as_lookup(lookup, with_types_repeated(line))
        # Before the engine looks for the comma that ends a condition, the space must be out of its squares.
        return plain(line) if re.search(r"\bthen\b", line, re.I) else plain(line).replace(": ", " then ", 1)

    return [tidied(line) for line in lines]


def grammar(setup: Setup) -> Grammar:
    r = Reader(setup.data, setup.names)

    def verb(words: str, usage: str, summary: str, read: Callable[[str], Order | None]) -> Verb:
        return Verb(tuple(words.split()), usage, summary, read)

    verbs = [
        verb("hero choose pick", "hero NAME", "Choose your hero, before the first round.", r.choose),
        verb(
            "move goto go march send",
            "move WHO to X,Y [via X,Y] [hide]",
            "Follow a route, for as many turns as it takes.",
            r.move,
        ),
        verb(
            "walk",
            "walk WHO to X,Y",
            "The same for fliers that should stay on the ground.",
            partial(r.move, manner="on foot"),
        ),
        verb("halt stop", "halt WHO", "Drop a route, work or an assault.", r.halt),
        verb(
            "work mine farm dig", "work X,Y with WHO", "Go to a farm, mine or mountain, and keep earning there.", r.work
        ),
        verb("attack shoot", "attack [X,Y] [walls|garrison] with WHO", "Attack once, here or within Range.", r.attack),
        verb(
            "capture assault besiege",
            "capture X,Y with WHO",
            "March on a city, breach its walls and take it.",
            r.assault,
        ),
        verb(
            "raze",
            "raze X,Y with WHO",
            "The same, but destroy it for a tenth of its worth.",
            partial(r.assault, raze=True),
        ),
        verb("bombard", "bombard X,Y [and X,Y] with WHO", "Fire artillery or rockets at whole squares.", r.bombard),
        verb(
            "cast use", "cast SPELL [at X,Y] [on WHO] [mana N] with WHO", "Cast a spell, or use Fertile Dirt.", r.cast
        ),
        verb("enter", "enter WHO SECTION", "Go Outside, or to the Walls, Courtyard, Garrison or Dungeon.", r.enter),
        verb("fly", "fly WHO [to X,Y]", "Take off, and stay in the air.", r.fly),
        verb("land", "land WHO", "Come down.", partial(r.simple, orders.Land)),
        verb("load", "load WHO on WHO", "Put units on carriers.", r.load),
        verb("unload", "unload WHO", "Take them off.", partial(r.simple, orders.Unload)),
        verb("army", "army NAME WHO", "Form or enlarge an army, of any size.", r.army),
        verb("detach", "detach WHO", "Leave an army.", partial(r.simple, orders.Army)),
        verb("stack", "stack WHO [as NAME]", "Sort units into stacks, or name one stack of up to six.", r.stack),
        verb("name rename", "name WHO as NAME", "Name one unit or city.", r.rename),
        verb("disband", "disband WHO", "Dismiss units for good.", partial(r.simple, orders.Disband)),
        verb(
            "build train produce recruit",
            "build 2 TYPE, 6 TYPE in CITY",
            "Add to the end of what a city is producing.",
            r.build,
        ),
        verb("queue", "queue CITY 2 TYPE, 6 TYPE [repeat]", 'Replace all that. "nothing" stops it.', r.queue),
        verb("rally", "rally CITY to X,Y|ARMY", 'Send on new units. "off" keeps them at home.', r.rally),
        verb("unlock", "unlock TYPE", "Pay once to be able to produce a type.", r.unlock),
        verb("found", faults.FOUNDING, "Found a city where you have a unit.", r.found),
        verb("upgrade", "upgrade CITY", "Add a level, for more income and another wall.", r.upgrade),
        verb("buy", "buy CITY ENHANCEMENT", "Buy an enhancement, or walls.", r.buy),
        verb("repair", "repair CITY", "Mend its Garrison and walls.", partial(r.city, orders.Repair)),
        verb("stance", "stance WHO fight|return|hold", "When led units open fire.", r.stance),
        verb(
            "target",
            "target WHO: LIST",
            "Whom they attack first: types, leader, caster, siege, weakest, toughest.",
            partial(r.listing, orders.Target, r.rank),
        ),
        verb(
            "shield",
            "shield WHO: LIST",
            "Who takes the attacks of unled enemies.",
            partial(r.listing, orders.Shield, r.rank),
        ),
        verb(
            "plan learn",
            "plan WHO: ABILITY, ABILITY",
            "What to choose on gaining levels.",
            r.plan,
        ),
        verb("allow", "allow WHO: ABILITY [reserve N] [using TYPE]", "Use a spell or a sacrifice in battle.", r.allow),
        verb("forbid", "forbid WHO: ABILITY", "Stop using it.", partial(r.allow, allowed=False)),
    ]
    rephraser = Rephraser(r, verbs)
    lookup = partial(primer.lookup, r, verbs)
    return Grammar(
        verbs,
        mentions=r.mentions,
        condition=r.condition,
        condition_usage='"enemies at 5,3 <= 8", "coin >= 5000", "North at 5,3", "North >= 20"',
        rephrase=rephraser.certain,
        expand=rephraser.expand,
        rewordings=rephraser.guesses,
        gather=partial(_gathered, lookup),
        lookup=lookup,
        lookup_word="unit",
        corrections=corrections.verbs(r, setup.names),
    )
