"""Orders to units, as forms."""

from collections.abc import Callable
from typing import Any

from msgspec.structs import replace

from pbem.engine import Order, UnreadableOrder, listed
from pbem.engine.parsing import shared
from pbem.engine.parsing.english import (
    AIMED,
    AS_FAR,
    AT,
    ATTACK,
    BESIDE,
    EXCEPT,
    FROM,
    MOVE,
    ON_THE_MAP,
    ON_THE_WAY,
    SHOOT,
    TO,
    TOWARD,
    VIA,
    WITH,
    phrases,
)
from pbem.engine.parsing.forms import ANY_VERB, Clause, Form, Role, flag
from pbem.engine.parsing.scope import Noun
from pbem.games.lshtg import orders
from pbem.games.lshtg.board import distance
from pbem.games.lshtg.orders import ANYONE, EVERYONE, LONGEST_LIST, CityCalled, Pick, Who
from pbem.games.lshtg.parsing.scope import LshtgScope
from pbem.games.lshtg.profiles import plain_profile

_COMPASS = {"N": "north", "S": "south", "E": "east", "W": "west"}
_WORKED = "mine", "old mine", "farm", "mountain"
_MOST = 999_999


def crew(markers: str = WITH, bare: float = 0.5, *, optional: bool = False) -> tuple[Role, Role]:
    """The units that an order is for, and those left out of them."""
    units = Role("units", "unit", markers, bare, "own", subject=True, plural=True, optional=optional)
    return units, Role("except", "unit", f"{EXCEPT} | except", None, plural=True, optional=True)


def _simple(kind: Callable[[Who], Order]) -> Callable[[Clause], Order]:
    return lambda clause: kind(clause.scope.who(clause))


def _hero(clause: Clause) -> Order | None:
    scope, kind = clause.scope, clause.value("hero")
    is_hero = kind in (*scope.data.settings.heroes, scope.data.settings.dragon)
    if not clause.is_plain and (not is_hero or (scope.view and not scope.chooses_hero)):
        return None
    clause.is_faint &= not scope.chooses_hero
    return orders.Hero(kind)


def _city(noun: Noun) -> CityCalled:
    owner = None if noun.owner in (None, "my") else noun.owner.split()[0]
    return CityCalled(noun.value, owner or ("enemy" if noun.value == "city" else None))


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


def _only_work(clause: Clause) -> bool:
    scope: LshtgScope = clause.scope
    kinds = {unit.kind for noun in clause.all("units") for unit in scope.members(noun)}
    kinds = kinds or {noun.value for noun in clause.all("units")}
    figures = [kind in scope.data.unit and plain_profile(scope.data, kind) for kind in kinds]
    return all(each and each.works and each.unarmed for each in figures)


def _goal(clause: Clause, goal: Noun) -> str | CityCalled | orders.Heading:
    if goal.kind == "heading":
        way, steps = ON_THE_MAP.get(goal.value[0], goal.value[0]), goal.value[1]
        if not way.isupper() or not 0 < (steps or 0) <= _MOST:
            clause.cost += 2
            raise UnreadableOrder("usage", 'Give a square, or how far and which way, as in "3 north".')
        direction: Any = "".join(_COMPASS[letter] for letter in way)
        return orders.Heading(steps, direction)
    if goal.kind == "site":
        return str(_site(clause, goal))
    if goal.at and goal.at.kind == "square":
        return str(goal.at.value)
    if goal.kind == "city" and goal.owner not in (None, "my"):
        return _city(goal)
    if goal.kind == "unit" and goal.side == "enemy":
        raise UnreadableOrder("place", 'Give the square that the enemy is in, as in "5,3".')
    return "capital" if (goal.kind, goal.value) == ("city", "city") else str(goal.value).replace(" ", "")


def _move(clause: Clause) -> list[Order] | Order | None:
    scope: LshtgScope = clause.scope
    goals, who = clause.all("goal"), scope.who(clause)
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
    if goals[0].kind == "section":
        return orders.Enter(who, goals[0].value)
    is_fetching = bool(clause.noise.intersection(phrases(_ERRANDS)))
    site = scope.grounds.get(scope.square_of(goals[0]) or "")
    is_site = goals[0].value in _WORKED if goals[0].kind == "site" else bool(site and site.site)
    if is_site and len(goals) == 1 and _only_work(clause) and not (is_fetching or "hide" in clause):
        if goals[0].kind == "site":
            return orders.Work(who, str(_site(clause, goals[0]))) if scope.view or goals[0].at else _nearest(who, goals)
        if not clause.is_plain:
            clause.doubt = f'There is a {site and site.site} there. To go there and not work it, write "move".'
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


def _nearest(who: Who, goals: list[Noun]) -> Order:
    site: Any = goals[0].value.removeprefix("old ")
    return orders.Work(who, aim=orders.Nearest(site))


def _follows_move(clause: Clause, place: Noun | None) -> bool:
    """In "go to the mine and work it", the second order does the going too."""
    before = clause.previous
    if not (
        before
        and "goal" in before
        and place
        and len(before.built) == 1
        and isinstance(before.built[0], orders.Move | orders.Work)
    ):
        return False
    is_same_crew = all(noun.marks & {"inherited", "pronoun"} for noun in clause.all("units"))
    return is_same_crew and not before.fills.keys() & {"via", "hide"} and before.value("goal") == place.value


def _work(clause: Clause) -> list[Order] | Order | None:
    scope: LshtgScope = clause.scope
    places = clause.all("place")
    if ("count" in clause) == ("units" in clause):
        if "count" in clause or not clause.verb:
            return None
        clause.cost += 3.5
        raise UnreadableOrder("usage", f'Say who works there. The form is "{clause.form.usage}".')
    if "count" in clause:
        # "Mine 8,8 x8" can only mean Citizens.
        clause.fills["units"] = [Noun("unit", "Citizen", "own", count=min(_MOST, max(1, clause.value("count"))))]
    if (before := clause.previous) and _follows_move(clause, goal := next(iter(places), before.get("goal"))) and goal:
        places, clause.replaces, clause.doubt = before.all("goal"), True, ""
    who = scope.who(before if before and clause.replaces else clause)
    sort = {"mine": "mine", "farm": "farm", "dig": "mountain"}.get(clause.verb)
    if not clause.is_plain and not places:
        if not sort:
            raise UnreadableOrder("usage", f'The place is missing. The form is "{clause.form.usage}".')
        places = [Noun("site", sort)]
    if any(place.kind == "site" and place.value == "item" for place in places):
        return None
    if len(places) > 1 and "each" not in clause.noise:
        clause.cost, clause.doubt = clause.cost + 4, "It names several places for the same units."
    squares = [_site(clause, place) if place.kind == "site" else place.value for place in places] or [None]
    return [orders.Work(who, aim=at) if isinstance(at, orders.Nearest) else orders.Work(who, at) for at in squares]


def _aim(target: Noun | None) -> tuple[str | None, Any]:
    """A square, or else what the rules are to find one from."""
    if target is None or target.kind == "square":
        return target.value if target else None, None
    if target.at and target.at.kind == "square":
        return target.at.value, None
    if target.kind == "city" or "unknown" in target.marks:
        return None, _city(target)
    if target.kind == "foes":
        raise UnreadableOrder("place", 'Give the square that the enemy is in, as in "5,3".')
    return None, orders.Foes(target.value)


def _attack(clause: Clause) -> Order | None:
    target, building = clause.get("target"), clause.value("building")
    if "units" not in clause:
        raise UnreadableOrder("whose", 'Say who attacks, after "with", as in "attack 5,3 with 3 Warrior".')
    if not (target or building or clause.markers.get("units")) and clause["units"].value in clause.scope.data.unit:
        clause.doubt = 'It could mean your own or the enemy\'s. Say who attacks, after "with".'
    square, aim = _aim(target)
    if target and target.kind == "unit" and target.at and target.owner == "enemy" and not clause.scope.view:
        square, aim = None, orders.Foes(target.value, square)
    return orders.Attack(clause.scope.who(clause), square, building, aim)


def _assault(clause: Clause) -> Order | None:
    target, scope = clause.get("target"), clause.scope
    if target and target.kind == "unit" and "unknown" not in target.marks:
        return None
    square, aim = _aim(target)
    known = (glimpse for glimpse in (*scope.view.memories, *scope.view.sight)) if scope.view else ()
    if clause.verb not in clause.form.words and not (aim or any(g.city and g.square == square for g in known)):
        return None
    clause.replaces = _follows_move(clause, target)
    return orders.Assault(
        scope.who(clause.previous if clause.previous and clause.replaces else clause),
        square,
        clause.form.words[0] == "raze",
        aim,
    )


def _cast(clause: Clause) -> list[Order] | Order | None:
    scope: LshtgScope = clause.scope
    spell, on, place = clause.value("spell"), clause.all("on"), clause.get("place")
    effect = next(known.effect for known in scope.data.spells if known.name == spell)
    casters = [unit for noun in clause.all("units") for unit in scope.members(noun)[:50]]
    is_able = not scope.view or spell in scope.spellbook(casters)
    if "units" in clause and "inherited" in clause["units"].marks and not is_able:
        del clause.fills["units"]
    elif "units" in clause and not is_able:
        clause.cost += 3
    clause.cost += 2 * any(noun.side == "own" for noun in on) * ("on" not in clause.markers)
    if (not clause.verb and len(clause.fills) < 2) or (clause["spell"].count or 1) > max(1, len(casters)):
        return None
    if clause.verb == "use" and "<causative>" in clause.noise and not (place or on or effect == "craft"):
        clause.cost += 5
    who = scope.who(clause) if "units" in clause else (Pick(ANYONE),)
    if not 0 < (mana := clause.value("mana", 1)) <= _MOST:
        return None
    mana = mana if "mana" in clause else None
    square, aim = _aim(place)
    is_for_own = effect in ("heal", "mend", "passage")
    if on and not is_for_own and not place and on[0].at:
        square = scope.square_of(on[0].at)
    if on and effect in ("blast", "fireball"):
        seen = (
            [g.square for g in scope.view.sight if any(f.kind == on[0].value for f in g.forces)] if scope.view else []
        )
        if not (square or len(seen) == 1):
            # With no square it would fall on the caster's own, wherever they stand.
            raise UnreadableOrder("where", f'{spell} strikes a whole square. Give it, as in "cast {spell} at 5,3".')
        return orders.Cast(who, spell, square or seen[0], None, mana)
    if any(noun.kind == "foes" for noun in on) or (on and effect == "craft"):
        return None
    picks = scope.who(clause, "on") if is_for_own else tuple(Pick(noun.value) for noun in on[:1])
    return orders.Cast(who, spell, square, picks or None, mana, aim)


def _load(clause: Clause) -> Order:
    riders, mounts = clause.scope.who(clause), clause.scope.who(clause, "carrier")
    return orders.Load(*((mounts, riders) if clause.marked("carrier", ("with",)) else (riders, mounts)))


def _name(clause: Clause) -> str | None:
    if not (name := clause.get("name")):
        return None
    if name.kind == "unit" and (name.value in clause.scope.data.unit or name.count or name.at):
        clause.cost += 4
    new: str = clause.scope.names.new_name(name.value)
    return new


def _army(clause: Clause) -> Order | None:
    if any("new" in noun.marks and noun.value == EVERYONE for noun in clause.all("units")):
        clause.cost, clause.doubt = clause.cost + 3, "It is taken to be about those that are yet to be made."
        return orders.Rally(EVERYONE, _name(clause))
    is_known = clause["name"].kind == "unit" and "unknown" not in clause["name"].marks
    if not (clause.is_plain or is_known or clause.noise & {"army", "new army", "into an army", "as an army"}):
        return None
    is_enrolling = clause.verb in (
        "add",
        "join",
        "attach",
        "merge",
        "put",
        "assign",
        "transfer",
        "enlist",
        "group",
        "form",
    )
    if is_known and clause.scope.view and not clause.is_plain:
        armies = {unit.army for unit in clause.scope.members(clause["name"])}
        if not (is_enrolling or clause.noise) or (armies and clause.value("name") not in armies):
            return None
    clause.focus = [Noun("unit", name := _name(clause), "own")]
    return orders.Army(clause.scope.who(clause), name)


def _rename(clause: Clause) -> Order:
    subject = clause["units"]
    who = (Pick(subject.value),) if subject.kind == "city" else clause.scope.who(clause)
    name = _name(clause)
    assert name
    # "It" and "there" now go by the new name.
    clause.fills["units"] = [Noun(subject.kind, name, "own")]
    return orders.Rename(who, name)


def _stop(clause: Clause) -> Order:
    if clause.verb == "cancel" and clause["units"].value in clause.scope.data.unit:
        clause.doubt = 'It may be about those that are being made. "queue CITY nothing" stops those.'
    return orders.Halt(clause.scope.who(clause))


def _halt(clause: Clause) -> Order | list[Order] | None:
    """To stay put is no order for those that have none."""
    if clause["piece"].kind == "choice" or clause.verb in ("keep", "leave", "rest"):
        return shared.spare(clause)
    tasks = [unit.task for noun in clause.all("piece") for unit in clause.scope.members(noun) if unit.task]
    if not any(task.kind != "work" for task in tasks):
        return shared.spare(clause)
    return orders.Halt(clause.scope.who(clause, "piece"))


_ERRANDS = """[to/and] pick up | [to/and] fetch/grab/collect/get/explore/scout/guard/watch/defend/investigate [it/out]
    | [to/and] have/take a look [around] | [to/and] look around | [to/and] see what it/that [item] is
    | [to/and] see what's/whats there | and wait/stay/stop [there] | [to/and] pick it up
    | for the/that [other/next] item/treasure/loot | [to/and] fetch/grab/collect/get the/that item/treasure/loot
    | [to/and] pick up the/that item/treasure/loot"""
_PLACES = "square site city:0.2 unit:1.5"
_HIDING = """[and/then] hide [them/it/him/her/there/themselves] | [and/then] hides [there]
    | [and] keep them/him/her/it hidden | and have them/him/her/it hide [there] | n hide | & hide | + hide
    | hide [them/it/there/themselves] | hiding | hidden | stay/staying/keep/keeping hidden | stealthily | in hiding
    | stealth | sneakily | unseen | try/trying to hide | keeping/staying out of sight | h"""
_ROUTE = (
    *crew("with", 0),
    Role("origin", "square city:0.5", FROM, 0.5, optional=True),
    Role("goal", f"{_PLACES} heading section:0.5", f"{TO} | {TOWARD} | {BESIDE} | for | {AT}", 0.75, plural=True),
    Role("via", "square", VIA, None, plural=True, optional=True),
    flag("hide", _HIDING),
    Role("manner", optional=True, choices={"aloft": "aloft", "on foot": "on foot"}),
)
_ON_THE_WAY = f"{ON_THE_WAY} | {AS_FAR} | {_ERRANDS} | each"
WORK = Form(
    ("work", "mine", "farm", "dig"),
    "work X,Y with WHO",
    "Go to a farm, mine or mountain, and keep earning there.",
    _work,
    [
        Role("place", "square site", f"{AT} | {TO}", plural=True, optional=True),
        *crew(bare=0.75, optional=True),
        Role("count", "number", "x | with | w", None, optional=True),
    ],
    everyday="restore | wrk | reopen | tend | staff | man | harvest | dig out",
    noise="each | there | [for] work | to work | away",
)
_NAMED = "called | named | as | name | : | call it | name it | and call/name it/them"
_CITY_TARGET = Role("target", "square city unit:1", "on | at | against | to", 0, optional=True)
FORMS = (
    Form(
        ("hero", "choose", "pick"),
        "hero NAME",
        "Choose your hero, before the first round.",
        _hero,
        [Role("hero", "type", "as | with | for | is | be | will be")],
        everyday="take | play | be | have | want | like | go | select | try | use | give me | fancy | lead",
        noise="[as/for] [my/the/a] hero | it is | [my] choice/pick | is my/the hero/choice/pick | to lead [me/us]",
        verbless=1,
    ),
    Form(
        ("move", "goto", "go", "march", "send"),
        "move WHO to X,Y [via X,Y] [hide]",
        "Follow a route, for as many turns as it takes.",
        _move,
        _ROUTE,
        everyday=f"""{MOVE} | m | transfer | sneak | follow | look | have/take a look | explore | scout | redirect
            | reroute | divert | fetch | grab | collect | pick up""",
        guesses=f"guard | defend | watch | {ANY_VERB}",
        noise=_ON_THE_WAY,
        verbless=1,
    ),
    Form(("walk",), "walk WHO to X,Y", "The same for fliers that should stay on the ground.", _move, _ROUTE),
    Form(
        ("halt", "stop"),
        "halt WHO",
        "Drop a route, work or an assault.",
        _stop,
        crew(bare=0),
        everyday="cancel | freeze",
        noise="where it/he/she is | where they are | there | here | moving | working | mining | farming | in place",
    ),
    WORK,
    Form(
        ("attack", "shoot"),
        "attack [X,Y] [walls|garrison] with WHO",
        "Attack once, here or within Range.",
        _attack,
        [
            Role("target", "square city:0.2 unit:0.2 foes", f"{AIMED} | of", 0, "enemy", optional=True),
            Role("building", optional=True, choices={"walls": "walls | wall", "garrison": "garrison"}),
            *crew(bare=1, optional=True),
        ],
        everyday=f"{ATTACK} | {SHOOT}",
        guesses=f"kill | destroy | {ANY_VERB}",
    ),
    Form(
        ("capture", "assault", "besiege"),
        "capture X,Y with WHO",
        "March on a city, breach its walls and take it.",
        _assault,
        [_CITY_TARGET, *crew(bare=1)],
        everyday="take | cap | storm | conquer | siege | lay siege | seize",
    ),
    Form(
        ("raze",),
        "raze X,Y with WHO",
        "The same, but destroy it for a tenth of its worth.",
        _assault,
        [_CITY_TARGET, *crew(bare=1)],
        guesses="destroy | burn [down] | sack",
    ),
    Form(
        ("bombard",),
        "bombard X,Y [and X,Y] with WHO",
        "Fire artillery or rockets at whole squares.",
        lambda c: (
            orders.Bombard(c.scope.who(c), tuple(n.value for n in c.all("square")))
            if c.fills["square"][2:] == []
            else None
        ),
        [Role("square", "square", AIMED, plural=True), *crew()],
    ),
    Form(
        ("cast", "use"),
        "cast SPELL [at X,Y] [on WHO] [mana N] with WHO",
        "Cast a spell, or use Fertile Dirt.",
        _cast,
        [
            Role("spell", "spell", is_verb=True),
            Role("place", "square city:0.5", AIMED, 0.5, optional=True),
            Role("on", "unit foes", "on | at | against", 1, plural=True, optional=True),
            Role("mana", "number", "mana | for | with | using | spending", 1, optional=True),
            *crew(f"{WITH} | from", 1, optional=True),
        ],
        everyday="""make | craft | summon | create | conjure | do | build | throw | fire | churn out | knock out/up
            | produce""",
        noise="mana | spell",
        verbless=1.25,
    ),
    Form((), "use Fertile Dirt with WHO", "", _simple(orders.Fertilise), crew(), everyday="use/cast fertile dirt"),
    Form(
        (),
        "use WHO Fertile Dirt",
        "",
        _simple(orders.Fertilise),
        [*crew(bare=0), Role("what", choices={True: "fertile dirt"})],
        "use",
    ),
    Form(
        ("enter",),
        "enter WHO SECTION",
        "Go Outside, or to the Walls, Courtyard, Garrison or Dungeon.",
        lambda clause: orders.Enter(clause.scope.who(clause), clause.value("section")),
        [*crew(bare=0), Role("section", "section", f"{AT} | {TO}")],
        everyday="man",
    ),
    Form(
        ("fly",),
        "fly WHO [to X,Y]",
        "Take off, and stay in the air.",
        _simple(orders.Fly),
        crew(bare=0),
        "take off | take to the air/sky/skies",
    ),
    Form(
        (),
        "fly WHO",
        "",
        _simple(orders.Fly),
        [*crew(bare=0), Role("where", choices={True: "[up] in/into the air"})],
        "get | put | send",
    ),
    Form((), "fly WHO to X,Y", "", _move, _ROUTE, everyday="fly", noise=_ON_THE_WAY),
    Form(("land",), "land WHO", "Come down.", _simple(orders.Land), crew(bare=0)),
    Form(
        ("load",),
        "load WHO on WHO",
        "Put units on carriers.",
        _load,
        [*crew("", 0), Role("carrier", "unit", "on | onto | into | aboard | with", 1, plural=True)],
        everyday="mount | board",
    ),
    Form(("unload",), "unload WHO", "Take them off.", _simple(orders.Unload), crew(bare=0), "dismount"),
    Form(
        ("army",),
        "army NAME WHO",
        "Form or enlarge an army, of any size.",
        _army,
        [
            Role("name", "new_name:0.2 unit", f"{_NAMED} | to | into | with | in | ->"),
            *crew("of | with | from | out of | using | containing | consisting of", 0),
        ],
        everyday="form [up] | create | make | group | add | join | attach | put | merge | assign | transfer | new army",
        noise="[new] army | into/as an army | up",
    ),
    Form(
        ("detach",),
        "detach WHO",
        "Leave an army.",
        _simple(orders.Army),
        crew(bare=0),
        everyday="split off/up | break up",
        guesses="remove",
    ),
    Form(
        (),
        "detach WHO",
        "",
        lambda clause: orders.Army(clause.scope.who(clause)) if clause["army"].value in clause.scope.armies else None,
        [*crew(bare=0), Role("army", "unit", "out of | from", None)],
        everyday="take | remove | detach | pull | split [off] | drop",
    ),
    Form(
        ("stack",),
        "stack WHO [as NAME]",
        "Sort units into stacks, or name one stack of up to six.",
        lambda clause: orders.Stack(clause.scope.who(clause), _name(clause)),
        [Role("name", "new_name", f"{_NAMED} | into", 1, optional=True), *crew("of", 0)],
        noise="up",
    ),
    Form(
        ("name", "rename"),
        "name WHO as NAME",
        "Name one unit or city.",
        _rename,
        [
            Role("units", "unit city", side="own", subject=True, plural=True),
            Role("name", "new_name", "as | to | ->", 0.3),
        ],
        everyday="call | christen | dub | change the name of | be called/named/renamed",
    ),
    Form(
        ("disband",),
        "disband WHO",
        "Dismiss units for good.",
        _simple(orders.Disband),
        crew(bare=0),
        guesses="dismiss | get rid of",
    ),
    shared.staying("unit", _halt),
    Form(
        (),
        "WHO carries on",
        "",
        shared.spare,
        [Role("piece", "unit", side="own", subject=True, plural=True, choices={"the rest": shared.THE_REST})],
        everyday="carry on | continue | keep going/working/mining/farming/moving | carry on working/mining/farming",
        noise="as before | as it/he/she is | as they are/were",
    ),
    shared.sparing("unit type"),
)
