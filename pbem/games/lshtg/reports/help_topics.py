"""What a newcomer needs to know, by topic, with this game's own figures."""

from collections.abc import Sequence

from pbem.engine import listed
from pbem.engine.parsing import Form
from pbem.games.lshtg.content.catalog import Catalog
from pbem.games.lshtg.model.figures import Data
from pbem.games.lshtg.model.labels import coin
from pbem.games.lshtg.model.pieces import GARRISON_HP, WALL_HP
from pbem.games.lshtg.reports import reference
from pbem.games.lshtg.rules.cities import LEVEL_COST, level_cost, no_walls
from pbem.games.lshtg.rules.economy import DIGGING_TAKES, MINE_LASTS, RESTORING_TAKES, WAGE

# Each topic, and the other words that ask for it.
_TOPICS = {
    "names": "who where square number",
    "coin": "money income economy work mine mining farm farming dig mountain upkeep",
    "cities": "city found upgrade production build queue unlock",
    "armies": "army stack leader rally",
    "movement": "move moving terrain map sight fog hide",
    "scouting": "explore exploring exploration patrol",
    "battle": "combat fight fighting attack range",
    "sieges": "siege capture assault raze wall garrison enter",
    "magic": "cast caster mana",
    "levels": "level exp plan learn ability abilities",
}
NUMBERING = "In letters and orders, U12 is one unit and S3 a stack of up to six."


def open_city_cost(data: Data) -> int:
    return level_cost(data, [no_walls(data).name])


def mine_pays(data: Data) -> str:
    most = data.settings.miners
    return f"{WAGE} a turn for each {f'of up to {most} miners' if most else 'miner'}"


def basics(data: Data) -> list[str]:
    topics = listed(_TOPICS, "or")
    return [
        "You win by taking the enemy capitals, and are out if you lose yours.",
        f"Coin comes from Citizens: a mine pays {mine_pays(data)}, and a city makes ten Citizens a turn.",
        f"A city makes one soldier a turn, so coin is best spent on more cities, from {coin(open_city_cost(data))}.",
        "Warriors grow stronger with every other Warrior in their square. Keep them in one army.",
        "You see only the squares where you have a unit, and whoever is in a square first strikes first. Scout ahead.",
        f'For more, write "help" and a topic: {topics}. "unit types" and "unit Warrior" tell of units.',
    ]


def _topic(data: Data, name: str) -> str:
    settings = data.settings
    texts = {
        "names": f"""
            {NUMBERING} For WHO write either, or an army's name, or a type: "Scout" is all your Scouts, "2 Scout" any
            two, "idle Scout" those with no order, and "Scout at 5,3" those in one square. X,Y is a column and then a
            row. A city's name will often do in its place.
        """,
        "scouting": """
            You see only the squares where you have a unit, so send Scouts to those that you want to see, as in "move 1
            Scout to 9,9 hide". With "hide" it tries to go unseen by the enemies that it meets. Your letters list what
            you last saw in each square. With "explore" or "patrol" it needs no more orders. A Looker can scry any
            square from afar.
        """,
        "coin": f"""
            A mine pays {mine_pays(data)}. After {MINE_LASTS} turns it is an old mine, which pays nothing for the
            {RESTORING_TAKES} turns of restoring it. {DIGGING_TAKES} turns of digging make a new mine of a mountain. A
            farm pays {WAGE} a turn however many work it, and a city {settings.income} a level. Workers start on the
            turn after they arrive, and have no Defense. A unit whose upkeep goes unpaid twice running leaves.
        """,
        "cities": f"""
            A city costs {coin(LEVEL_COST)}, or {coin(open_city_cost(data))} with no walls, and as much again for each
            further level. Forest, hill and valley add {settings.rough_ground}%. You need a unit on the square, and no
            farm or mine there. Each city does one turn of production a turn, whatever its level. A new type must be
            unlocked once, and most need an enhancement in the city: see "unit types" and "unit enhancements".
        """,
        "armies": """
            An army is any number of units under one name, which move at the pace of the slowest. The game sorts it into
            stacks of six, and a leader adds to the Attack and Defense of its stack. A city that rallies to an army
            sends it every new unit, though each must walk there alone. A type can have a rally point of its own, as in
            "rally Citizen from Home to 5,3", and Citizens work the mine or farm that they are sent to.
        """,
        "movement": """
            A step in any of eight directions costs one Move. Forest, hill and water cost two, and leaving a valley or
            water one more; slow units take several turns over such a step. Mountains and lava bar the way. Units that
            win a battle go on with the Move that they have left, unless the rules are balanced. You see only the
            squares where you have a unit or a city, or that you scry.
        """,
        "battle": """
            Moving into an enemy's square starts a battle, and those already there strike first. An attack hits if d100
            + Attack reaches Defense, and does its damage less Block. The sides take turns until one is dead or neither
            can do harm, and the dead do not strike back. A unit with Range can instead shoot once, with no reply, at a
            square that you can see. Wounds heal at the start of your turn.
        """,
        "sieges": f"""
            A city has a wall of {coin(WALL_HP)} HP for each level, unless built without, and inside them a Courtyard
            and a Garrison of {GARRISON_HP} HP. Walls take 10 off each blow, so bring many Warriors, or Siege, which
            does fourfold damage. A city is taken by ending a turn in its Garrison. Units in your own Garrison cannot
            reach enemies Outside until they enter the Walls or go Outside.
        """,
        "magic": """
            Most casters come by luck, in place of a unit that a city makes. Mana refills every turn, so a spell a turn
            is free. A Crafter makes a golem, a Looker scries any square, a Blaster strikes every enemy in a square, a
            Healer heals and a Deather raises the dead. Add "every turn" to have a spell cast again and again. See
            "unit spells".
        """,
        "levels": """
            A killer gets the exp that its victim was worth. Where a new level offers a choice, your letter lists it
            until you make it. A plan makes such choices in advance, for one unit or a whole type.
        """,
    }
    return " ".join(texts[name].split())


def lookup(catalog: Catalog, verbs: Sequence[Form], name: str) -> str:
    """A verb and its topic, or else a unit, a spell or the like."""
    word = name.lower()
    if word in ("basics", "rules", "how to play", "win", "topics"):
        return " ".join(basics(catalog.data))
    spellings = {word, word.removesuffix("s")}
    forms = [f'The form is "{verb.usage}": {verb.summary}' for verb in verbs if word in verb.words]
    topics = [_topic(catalog.data, topic) for topic, others in _TOPICS.items() if spellings & {topic, *others.split()}]
    return " ".join([*forms, *topics]) or reference.lookup(catalog, name)
