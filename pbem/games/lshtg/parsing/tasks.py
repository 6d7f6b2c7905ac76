"""Choosing a hero, moving and working, as forms."""

from typing import Any

from msgspec.structs import replace

from pbem.engine import Order, UnreadableOrder, listed
from pbem.engine.parsing import ANY_VERB, Clause, Form, Noun, Role, flag, waypoints
from pbem.engine.parsing.english import (
    AS_FAR,
    AT,
    BESIDE,
    FROM,
    MOVE,
    ON_THE_MAP,
    ON_THE_WAY,
    REPEAT,
    TO,
    TOWARD,
    phrases,
)
from pbem.games.lshtg.model import orders
from pbem.games.lshtg.model.board import distance
from pbem.games.lshtg.model.orders import LONGEST_LIST, CityCalled, Pick, Who
from pbem.games.lshtg.model.profiles import plain_profile
from pbem.games.lshtg.parsing.roles import MOST, city_of, crew, follows_move, goal_before, label
from pbem.games.lshtg.parsing.scope import LshtgScope

_COMPASS = {"N": "north", "S": "south", "E": "east", "W": "west"}
_WORKED = "mine", "old mine", "farm", "mountain"


def _hero(clause: Clause) -> Order | None:
    scope, kind = clause.scope, clause.value("hero")
    is_hero = kind in (*scope.data.settings.heroes, scope.data.settings.dragon)
    if not clause.is_plain and (not is_hero or (scope.view and not scope.chooses_hero)):
        return None
    if {clause.value("title"), clause.value("trade")}.intersection(scope.data.settings.heroes) - {kind}:
        return None
    if "trade" in clause and "title" not in clause:
        return None
    clause.is_faint &= not scope.chooses_hero
    return orders.Hero(kind)


def _site(clause: Clause, site: Noun) -> str | orders.Nearest:
    """The square of "the mine at 5,3", or of "the mine" if the rules cannot find it."""
    scope: LshtgScope = clause.scope
    if site.at:
        return str(site.at.value)
    starts = {unit.square for noun in clause.all("units") for unit in scope.members(noun)}
    if site.value in ("mine", "farm", "mountain") and clause.form is WORK and (len(starts) < 2 or not scope.view):
        return orders.Nearest(site.value)
    known = [g.square for g in scope.grounds.values() if site.value in (g.site, "item" * bool(g.cache or g.items))]
    nearest = {min(known, key=lambda square: distance(start, square)) for start in starts if known}
    if not nearest:
        raise UnreadableOrder("place", f'Give the square of the {site.value}, as in "5,3".')
    ranked = sorted(known, key=lambda square: min(distance(start, square) for start in starts))
    steps = [min(distance(start, square) for start in starts) for square in ranked[:2]]
    if len(nearest) > 1 or (len(steps) > 1 and steps[0] == steps[1]):
        clause.doubt = f'"The {site.value}" could be {listed(ranked[:2], "or")}.'
    return ranked[0]


def _manned(clause: Clause, site: Noun) -> Noun:
    """The square of "from the mine"."""
    squares = {unit.square for noun in clause.all("units") for unit in clause.scope.members(noun)}
    manned = [
        square for square in squares if (ground := clause.scope.grounds.get(square)) and ground.site == site.value
    ]
    if len(manned) != 1:
        raise UnreadableOrder("place", f'Give the square of the {site.value} that they are to leave, as in "5,3".')
    return Noun("square", manned[0])


def _only_work(clause: Clause) -> bool:
    scope: LshtgScope = clause.scope
    kinds = {unit.kind for noun in clause.all("units") for unit in scope.members(noun)}
    kinds = kinds or {noun.value for noun in clause.all("units")}
    figures = [kind in scope.data.unit and plain_profile(scope.data, kind) for kind in kinds]
    return all(each and each.works and each.unarmed for each in figures)


def _goal(clause: Clause, goal: Noun) -> str | CityCalled | orders.Heading:
    if goal.kind == "heading":
        way, steps = ON_THE_MAP.get(goal.value[0], goal.value[0]), goal.value[1]
        if not way.isupper() or not 0 < (steps or 0) <= MOST:
            clause.cost += 2
            raise UnreadableOrder("usage", 'Give a square, or how far and which way, as in "3 north".')
        direction: Any = "".join(_COMPASS[letter] for letter in way)
        return orders.Heading(steps, direction)
    if goal.kind == "site":
        return str(_site(clause, goal))
    if goal.at and goal.at.kind == "square":
        return str(goal.at.value)
    if goal.kind == "city" and goal.owner not in (None, "my"):
        return city_of(goal)
    if goal.kind == "unit" and goal.side == "enemy":
        raise UnreadableOrder("place", 'Give the square that the enemy is in, as in "5,3".')
    return label(clause, goal)


def _move(clause: Clause) -> list[Order] | Order | None:
    scope: LshtgScope = clause.scope
    clause.drop_heading("goal")
    if scope.are_being_made(clause):
        return None
    # In "attack Scout 4,3", "scout" is no second verb.
    clause.cost += 4 * (clause.verb == "scout" and "inherited" in clause["units"].marks)
    # With no "from", only a place before the goal can be where they start.
    origin, roles = clause.get("origin"), list(clause.fills)
    if (
        origin
        and "origin" not in clause.markers
        and (origin.kind != "square" or roles.index("origin") > roles.index("goal"))
    ):
        return None
    if origin and origin.kind == "site":
        clause.fills["origin"] = [origin.at or _manned(clause, origin)]
    goals, who = clause.all("goal"), scope.who(clause)
    clause.cost += 4 * (scope.chooses_hero and not clause.is_plain)
    if (
        not clause.verb
        and "goal" not in clause.markers
        and goals[0].kind in ("unit", "city")
        and goals[0].value != "Home"
    ):
        return None
    if len(goals) > 1 and (any(goal.kind != "square" for goal in goals) or clause.links["goal"][:2] == ["at", "to"]):
        return None
    if not clause.verb and goals[0].kind == "city" and clause.marked("goal", ("in", "at", "@", "for")):
        clause.cost += 2
    if (
        not clause.verb
        and "idle" in clause["units"].marks
        and clause.marked("goal", ("at", "in"))
        and goals[0].kind == "city"
    ):
        return None
    if not clause.verb:
        _mind_verbless(clause, goals[0])
    if clause.verb == "take" and goal_before(clause, goals[0]):
        return None
    if goals[0].kind == "section":
        return orders.Enter(who, goals[0].value)
    is_fetching = bool(clause.noise.intersection(phrases(_ERRANDS)))
    site = scope.grounds.get(scope.square_of(goals[0]) or "")
    is_site = goals[0].value in _WORKED if goals[0].kind == "site" else bool(site and site.site)
    if _may_join(clause, goals[0]):
        clause.doubt = "" if clause.marked("goal", ("into",)) else "It may mean to join that army, or only go to it."
        return orders.Army(who, goals[0].value)
    if is_site and len(goals) == 1 and _only_work(clause) and not (is_fetching or "hide" in clause):
        if goals[0].kind == "site":
            return orders.Work(who, str(_site(clause, goals[0]))) if scope.view or goals[0].at else _nearest(who, goals)
        if not clause.is_plain:
            return orders.Work(who, scope.square_of(goals[0]))
    manner: Any = clause.value("manner") or {"walk": "on foot", "fly": "aloft"}.get(clause.verb, "")
    if clause.verb == "walk" and scope.view and not scope.has_fliers(clause.all("units")):
        manner = ""
    hide, via = "hide" in clause or clause.verb == "sneak", tuple(noun.value for noun in clause.all("via"))
    if goals[0].kind == "unit" and "goal" not in clause.markers and goals[0].value.lower() in _COMPASS.values():
        clause.doubt = f'"{goals[0].value}" may be your army, or a direction.'
    is_route = any(not link.endswith("and") for link in clause.links["goal"][-1:])
    if len(goals) > 1 and not is_route and (len(who) == len(goals) or "each" in clause.noise):
        parties = [(pick,) for pick in who] if len(who) == len(goals) else [who] * len(goals)
        return [orders.Move(party, goal.value, via, hide, manner) for party, goal in zip(parties, goals, strict=True)]
    if (len(goals) > 1 and not all(clause.links["goal"])) or any(
        link.endswith("and") for link in clause.links.get("goal", ())
    ):
        if len(who) == 1 and (who[0].count or len(scope.members(clause["units"]))) == len(goals):
            return [orders.Move((replace(who[0], count=1),), goal.value, via, hide, manner) for goal in goals]
        clause.doubt = "It names several squares, which are taken as a route."
    if len(via := (*via, *(goal.value for goal in goals[:-1]))) > LONGEST_LIST:
        raise UnreadableOrder("too_many", f"A list may have {LONGEST_LIST} entries at most.")
    return orders.Move(who, _goal(clause, goals[-1]), via, hide, manner)


def _may_join(clause: Clause, goal: Noun) -> bool:
    """As in "U5 into Reserve"."""
    is_army = goal.kind == "unit" and goal.value in clause.scope.armies
    return is_army and not clause.verb and clause.marked("goal", ("into", "in", "to", "->", ">"))


def _mind_verbless(clause: Clause, goal: Noun) -> None:
    units, square = clause.all("units"), clause.scope.square_of(goal)
    # "Golem, 20 Citizens Home" is two orders to make things.
    clause.cost += 3 * bool((units[1:] or units[0].count) and "goal" not in clause.markers and goal.kind == "city")
    members = [unit for noun in units for unit in clause.scope.members(noun)]
    clause.cost += 2 * bool(members and not clause.scope.sent and all(unit.square == square for unit in members))
    is_sent = "goal" in clause.markers and not clause.marked("goal", ("on", "at", "in"))
    is_all = units[0].value == orders.EVERYONE and (goal.kind == "site" or "goal" in clause.markers)
    if not is_sent and (is_all or (goal.kind != "square" and "a" in units[0].marks)) and not _only_work(clause):
        clause.cost, clause.doubt = clause.cost + 3, "It may say only where something is."


def _nearest(who: Who, goals: list[Noun]) -> Order:
    site: Any = goals[0].value.removeprefix("old ")
    return orders.Work(who, aim=orders.Nearest(site))


def _work(clause: Clause) -> list[Order] | Order | None:
    scope: LshtgScope = clause.scope
    places = clause.all("place")
    if scope.are_being_made(clause):
        return None
    if ("count" in clause) == ("units" in clause):
        if "count" in clause or not clause.verb:
            return None
        clause.cost += 3.5
        raise UnreadableOrder("usage", f'Say who works there. The form is "{clause.form.usage}".')
    if "count" in clause:
        # "Mine 8,8 x8" can only mean Citizens.
        clause.fills["units"] = [Noun("unit", "Citizen", "own", count=min(MOST, max(1, clause.value("count"))))]
    if (before := clause.previous) and follows_move(clause, goal := next(iter(places), before.get("goal"))) and goal:
        places, clause.replaces, clause.doubt = before.all("goal"), True, ""
    clause.cost += 2 * ("there" in clause.noise and not (places or before))
    who = scope.who(before if before and clause.replaces else clause)
    sort = {"mine": "mine", "farm": "farm", "dig": "mountain"}.get(clause.verb)
    if not clause.is_plain and not places:
        if not sort:
            raise UnreadableOrder("usage", f'The place is missing. The form is "{clause.form.usage}".')
        places = [Noun("site", sort)]
    if any(place.kind == "site" and place.value == "item" for place in places):
        return None
    if "there" in clause.noise and before and (goal := before.get("goal")) and goal.kind == "square":
        # "Go to 5,3, and work the farm there"
        places = [replace(place, at=place.at or goal) if place.kind == "site" else place for place in places]
    if len(places) > 1 and "each" not in clause.noise:
        clause.cost, clause.doubt = clause.cost + 4, "It names several places for the same units."
    squares = [_site(clause, place) if place.kind == "site" else place.value for place in places] or [None]
    return [orders.Work(who, aim=at) if isinstance(at, orders.Nearest) else orders.Work(who, at) for at in squares]


def _work_by_number(clause: Clause) -> Order | None:
    """ "8 to the mine at 7,11" can only mean Citizens, unless it shares out some that have been named."""
    place = clause["place"]
    if (
        any(noun.kind == "unit" for noun in clause.mentioned)
        or place.value not in _WORKED
        or not place.at
        or not 0 < clause.value("count") <= MOST
    ):
        return None
    return orders.Work((Pick("Citizen", clause.value("count"), idle=True),), place.at.value)


def _explore(clause: Clause) -> Order | None:
    if "units" not in clause:
        clause.cost += 3
        raise UnreadableOrder("usage", f'Say who explores. The form is "{clause.form.usage}".')
    # "Scout" is also a type, so "Scout, Katie" is no order.
    is_vague = clause.verb == "scout" and not (clause.noise or clause.markers)
    return None if is_vague else orders.Explore(clause.scope.who(clause))


def _patrol(clause: Clause) -> Order | None:
    if not (
        clause.verb in ("patrol", "go on patrol") or any("forth" in word or "patrol" in word for word in clause.noise)
    ):
        return None
    places = clause.all("goal")
    squares = [str(_site(clause, noun)) if noun.kind == "site" else clause.scope.square_of(noun) for noun in places]
    if not (squares and all(squares) and "units" in clause):
        clause.cost += 3
        raise UnreadableOrder("usage", f'Say who patrols, and which squares. The form is "{clause.form.usage}".')
    if len(squares) > LONGEST_LIST:
        raise UnreadableOrder("too_many", f"A list may have {LONGEST_LIST} entries at most.")
    if clause.marked("goal", ("around", "round")) and len(squares) == 1:
        clause.doubt = f"A patrol goes between squares, here {squares[0]} and where they stand."
    return orders.Patrol(clause.scope.who(clause), tuple(squares), "hide" in clause)


def _stop(clause: Clause) -> Order:
    kind, cities = clause["units"].value, clause.scope.view.cities if clause.scope.view else ()
    is_made = any(batch.kind == kind for city in cities for batch in (*city.works.queue, *city.works.cycle))
    if (clause.verb == "cancel" and kind in clause.scope.data.unit) or (is_made and clause.verb == "stop"):
        clause.doubt = 'It may be about those that are being made. "queue CITY nothing" stops those.'
    return orders.Halt(clause.scope.who(clause))


_ERRANDS = """[to/and] pick up | [to/and] fetch/grab/collect/get/explore/scout/guard/watch/defend/investigate [it/out]
    | [to/and] have/take a look [around] | [to/and] look around | [to/and] see what it/that [item] is
    | [to/and] see what's/whats there | and wait/stay/stop [there] | to heal/rest/recover/regroup | exploring
    | where the item/treasure is | [to/and] pick it up | for the/that [other/next] item/treasure/loot
    | [to/and] fetch/grab/collect/get the/that item/treasure/loot | [to/and] pick up the/that item/treasure/loot"""
_PLACES = "square site city:0.2 unit:1.5"
_HIDING = """[and/then] hide [them/it/him/her/there/themselves] | [and/then] hides [there]
    | [and] keep them/him/her/it hidden | and have them/him/her/it hide [there] | n hide | & hide | + hide
    | hide [them/it/there/themselves] | hiding | hid | hidden | [and] stay/stays/staying/keep/keeping hidden
    | stealthily | in hiding | stealth | sneakily | unseen | try/trying to hide | keeping/staying out of sight | h"""
_ROUTE = (
    *crew("with", 0),
    Role("origin", "square city:0.5 site:0.5", FROM, 0.5, optional=True),
    Role(
        "goal",
        f"{_PLACES} heading section:0.5",
        f"{TO} | home to | {TOWARD} | {BESIDE} | for | {AT}",
        0.75,
        plural=True,
    ),
    waypoints("square"),
    # A bare "from" says which army they are taken out of.
    Role("passed", "unit:1 foes:1", "away from | out of [the] range/reach/way of", None, optional=True, is_own=True),
    flag("hide", _HIDING),
    Role("manner", optional=True, choices={"aloft": "aloft", "on foot": "on foot"}),
)
_ON_THE_WAY = f"{ON_THE_WAY} | {AS_FAR} | {_ERRANDS} | each | next door"
WORK = Form(
    ("work", "mine", "farm", "dig"),
    "work X,Y with WHO",
    "Go to a farm, mine or mountain, and keep earning there.",
    _work,
    [
        Role("place", "square site", f"{AT} | {TO}", plural=True, optional=True),
        *crew(bare=0.75, optional=True),
        Role("count", "number", "x | with | w", 1.5, optional=True),
    ],
    everyday="take over | restore | wrk | reopen | tend | staff | man | harvest | dig out",
    noise="each | there | [for] work | to work | away | gold | with the others",
)
FORMS = (
    Form(
        ("hero", "choose", "pick"),
        "hero NAME",
        "Choose your hero, before the first round.",
        _hero,
        [
            Role("hero", "type", "as | with | for | is | be | will be"),
            Role("title", "type new_name", "the", None, optional=True),
            Role("trade", "type", optional=True),
        ],
        everyday="""take | play | be | have | want | like | go | select | try | use | give me | fancy | lead
            | put | make | gimme | gotta/must be""",
        noise="""[as/for] [my/the/a] hero | it is | [my] choice/pick [of hero] | is my/the hero/choice/pick
            | to lead [me/us] | sounds/looks good/fun/cool/great | me down""",
        verbless=1,
    ),
    Form(
        ("move", "goto", "go", "march", "send"),
        "move WHO to X,Y [via X,Y] [hide]",
        "Follow a route, for as many turns as it takes.",
        _move,
        _ROUTE,
        everyday=f"""{MOVE} | m | transfer | sneak | follow | look | have/take a look | explore | scout | redirect
            | reroute | raid | peek | check out | investigate | join the others/miners/farmers/rest | divert | fetch
            | grab | collect | pick up""",
        guesses=f"guard | defend | watch | {ANY_VERB}",
        noise=_ON_THE_WAY,
        verbless=1,
    ),
    Form(
        (),
        "work X,Y with WHO",
        "",
        _work_by_number,
        [Role("count", "number", subject=True), Role("place", "site", f"{AT} | {TO} | for", 1)],
        everyday="send | put | go",
        verbless=2.5,
    ),
    Form(("walk",), "walk WHO to X,Y", "The same for fliers that should stay on the ground.", _move, _ROUTE),
    Form((), "fly WHO to X,Y", "", _move, _ROUTE, everyday="fly", noise=_ON_THE_WAY),
    Form(
        ("explore",),
        "explore with WHO",
        "Keep going to the nearest square that you have never seen.",
        _explore,
        crew(bare=0.25, optional=True),
        everyday="go exploring | auto [-] explore | autoexplore | scout [around/about] | roam | wander",
        noise=f"""the [whole] map | the area/world/land/unknown | around | {REPEAT} | off | out | hide | hidden
            | on its/their own | by itself/themselves""",
    ),
    Form(
        ("patrol",),
        "patrol X,Y [and X,Y] with WHO [hide]",
        "Keep going round those squares. With one, go there and back.",
        _patrol,
        [
            Role(
                "goal",
                "square city:0.2 site",
                f"{TO} | {AT} | between | from | along | around | round",
                plural=True,
                optional=True,
            ),
            *crew(bare=0.25, optional=True),
            flag("hide", _HIDING),
        ],
        everyday="go on patrol | move | go | walk | send | put",
        noise=f"back and forth | and back | on patrol | here and | {REPEAT}",
    ),
    Form(
        ("halt", "stop"),
        "halt WHO",
        "Drop a route, a patrol, work or an assault.",
        _stop,
        crew(bare=0),
        everyday="cancel | freeze | call off",
        noise="""where it/he/she is | where they/you are | there | here | moving | working | mining | farming | in place
            | exploring | patrolling""",
    ),
    WORK,
)
