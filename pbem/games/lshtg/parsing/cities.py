"""Orders about cities, as forms: founding, buying and producing."""

from collections.abc import Callable
from dataclasses import replace

from msgspec import structs
from rapidfuzz import process
from rapidfuzz.distance import OSA

from pbem.engine import Order, UnreadableOrder
from pbem.engine.parsing import Clause, Form, Noun, Role, flag
from pbem.engine.parsing.english import AT, REPEAT, TO
from pbem.games.lshtg.model import orders
from pbem.games.lshtg.model.board import distance
from pbem.games.lshtg.model.orders import EVERYONE, LONGEST_LIST
from pbem.games.lshtg.model.pieces import Batch
from pbem.games.lshtg.parsing.roles import label

_MOST = 999_999
_REPLACING = "queue", "que", "cue", "switch", "swap", "change", "replace", "set", "q"


def _cities(clause: Clause) -> list[str | None] | None:
    """None if what stands for a city is a unit that produces nothing."""
    nouns, data = clause.all("city"), clause.scope.data
    squares = (noun.value for noun in nouns if noun.kind == "square")
    if clause.scope.view and not clause.verb and any(each not in clause.scope.cities.values() for each in squares):
        return None
    for noun in (noun for noun in nouns if noun.kind == "unit" and noun.value != EVERYONE):
        kinds = {unit.kind for unit in clause.scope.members(noun)} or {noun.value}
        if any(kind in data.unit and kind not in ("Flying City", data.settings.dragon) for kind in kinds) or noun.count:
            if "inherited" in noun.marks:
                nouns = []
            elif clause.verb == "queue" and not noun.count:
                clause.cost += 3
            else:
                return None
    return [label(clause, noun) for noun in nouns] or [None]


def _limited(names: list[str]) -> tuple[str, ...]:
    if len(names) > LONGEST_LIST:
        raise UnreadableOrder("too_many", f"A list may have {LONGEST_LIST} entries at most.")
    return tuple(names)


def _queue(clause: Clause) -> list[Order] | None:
    nouns, cities, data = clause.all("type"), _cities(clause), clause.scope.data
    if cities is None or (not clause.verb and not ("city" in clause or "repeat" in clause or nouns[0].count)):
        return None
    if "each" in clause.noise and clause.value("city") == "city":
        return None
    # A bare "20 Citizens" is an order to build only if nothing else can be made of it.
    clause.cost += 2.5 * (not clause.verb and len(clause.fills) == 1 and "more" not in nouns[0].marks)
    clause.cost += 2 * (not clause.verb and clause.marked("city", ("to", "from")))
    if any(noun.value == EVERYONE and "inherited" in noun.marks for noun in clause.all("city")):
        clause.doubt = "It does not say which city, so every one is taken."
    if nouns[0].kind == "choice":
        return [orders.Queue(city) for city in cities] if len(nouns) == 1 and clause.verb else None
    bought, made = [n.value for n in nouns if n.kind == "enhancement"], [n for n in nouns if n.kind == "type"]
    if any(data.unit[noun.value].cost is None for noun in made):
        # Golems are crafted, and heroes chosen.
        clause.cost += 3
    if (
        (bought and not (clause.verb or "city" in clause))
        or ("count" in clause and (len(made) != 1 or made[0].count))
        or not 0 < clause.value("count", 1) <= _MOST
    ):
        return None
    _limited([noun.value for noun in nouns])
    batches = tuple(Batch(noun.value, noun.count or clause.value("count", 1)) for noun in made)
    is_counted = "count" in clause or all(noun.count or not noun.plural for noun in made)
    repeats = (
        "repeat" in clause
        or clause.verb.startswith(("keep", "continue"))
        or (clause.verb == "switch" and not is_counted)
    )
    if len({noun.value for noun in made}) < len(made) < 3:
        clause.doubt = "It names one type twice, so the second may correct the first."
    if repeats and len(made) > 1 and "<filler>" in clause.noise:
        clause.doubt = "It is taken to repeat them all, and may mean only the last."
    if "up" in clause.noise and any(marker == "to" for marker in clause.markers.values()):
        clause.doubt = '"Up to" may mean a total.'
    is_more = any("more" in noun.marks for noun in made) or "+" in clause.noise or clause.verb in ("+", "add")
    adds = (clause.verb not in _REPLACING or is_more) and not (repeats or "instead" in clause or "old" in clause)
    if made and not (adds and is_counted) and clause.scope.has_queue(cities):
        clause.warning = 'replaces all that the city is making. "build" would add to that.'
    if made and not repeats and not is_counted:
        endless = orders.Queue(cities[0], batches, repeat=True)
        raise UnreadableOrder("how_many", 'Say how many, or "repeat" to go on making them.', endless)
    if made and not clause.verb and not (repeats or is_more) and clause.scope.has_queue(cities):
        clause.doubt = "It may add to the queue, or replace it."
    queues = [orders.Queue(city, batches, repeats, adds) for city in cities if made]
    if repeats and len(made) > 1 and made[-2].count and not made[-1].count:
        clause.doubt = "It may repeat the last of these, or all. Only the last is taken to repeat."
        parts = (batches[-1:], True, False), (batches[:-1], False, True)
        queues = [orders.Queue(city, *part) for city in cities for part in parts]
    return [*(orders.Buy(city, tuple(bought)) for city in cities if bought), *queues]


def _stop(clause: Clause) -> list[Order] | None:
    cities = _cities(clause)
    if "type" in clause and cities:
        reason = 'A queue is stopped as a whole, or replaced, as in "queue Home 5 Scout".'
        raise UnreadableOrder("stop_type", reason, orders.Queue(cities[0]))
    return [orders.Queue(city) for city in cities] if cities else None


def _site(clause: Clause, site: Noun) -> str:
    """ "The mine" is the one that is being worked, or else the nearest to the city."""
    scope = clause.scope
    known = [ground.square for ground in scope.grounds.values() if ground.site == site.value]
    if not (known and scope.cities):
        raise UnreadableOrder("place", f'Give the square of the {site.value}, as in "5,3".')
    starts = [square for noun in clause.all("city") if (square := scope.square_of(noun))] or scope.cities.values()
    worked = {unit.task.goal for unit in scope.view.units if unit.task and unit.task.kind == "work"} | {*scope.worked}
    worked = set() if "nearest" in site.marks else worked.intersection(known)
    far = {square: min(distance(start, square) for start in starts) for square in worked or known}
    first, *others = sorted(far, key=lambda square: (far[square], square))
    if others and (worked or far[others[0]] == far[first]):
        clause.doubt = f'"The {site.value}" could be {first} or {others[0]}.'
    return str(first)


def _rally_types(clause: Clause) -> list[Order] | None:
    """ "Send new Citizens" may mean those just made, so it takes the verb "rally" or a word for the future."""
    types = clause.all("type")
    is_future = "always" in clause or any("future" in word or "rally" in word for word in clause.noise)
    if not (clause.is_plain or is_future or clause.scope.are_being_made(clause, "type")):
        return None
    if any(noun.count or clause.scope.data.unit[noun.value].group == "hero" for noun in types):
        return None
    # A Flying City has a rally point of its own.
    if "city" not in clause and any(noun.value == "Flying City" for noun in types):
        return None
    is_new = any("new" in noun.marks for noun in types) or any("future" in word for word in clause.noise)
    if not (clause.is_plain or is_new or "city" in clause or any("rally" in word for word in clause.noise)):
        clause.doubt = "It is taken to mean only those that are yet to be made."
    built = _rallies(clause, _cities(clause), is_for_all=True)
    return [structs.replace(order, kinds=_limited([noun.value for noun in types])) for order in built] or None


def _rally(clause: Clause) -> list[Order] | None:
    cities = _cities(clause)
    if not cities or (not clause.is_plain and not clause.noise and clause.verb != "rally point"):
        return None
    # "Make Warriors, and send them to the Reserve"
    before = clause.previous.built if clause.previous else ()
    made = tuple(batch.kind for order in before if isinstance(order, orders.Queue) for batch in order.batches)
    if ("them" in clause.noise and not made) or not (clause.verb or any(" new " in f" {w}" for w in clause.noise)):
        return None
    clause.cost += 3 * any("new" in noun.marks for noun in clause.all("city"))
    built = _rallies(clause, cities, is_for_all=False)
    # What a city makes on repeat is all that it makes.
    is_repeating = any(isinstance(order, orders.Queue) and order.repeat for order in before)
    kinds = () if is_repeating else made or clause.scope.last_made
    if kinds and any("them" in each for each in (clause.noise, *(n.marks for n in clause.all("city")))):
        return [structs.replace(order, kinds=kinds) for order in built]
    return [*built]


def _rallies(clause: Clause, cities: list[str | None] | None, *, is_for_all: bool) -> list[orders.Rally]:
    """With `is_for_all`, an order that names no city is for every one."""
    goal = clause["goal"]
    if goal.kind == "choice":
        to = None
    elif goal.at:
        to = goal.at.value
    elif goal.kind == "site" and clause.scope.view:
        to = _site(clause, goal)
    elif goal.kind == "site" or goal.value in clause.scope.data.unit:
        raise UnreadableOrder("usage", 'New units go to a square, a city or an army, as in "rally Home to 5,3".')
    else:
        to = clause.scope.names.new_name(goal.value) if goal.kind == "new name" else label(clause, goal)
    if goal.kind == "new name" and (
        near := process.extractOne(to, clause.scope.armies - {""}, scorer=OSA.distance, score_cutoff=2)
    ):
        if len({str(name).lower().removesuffix("s") for name in (to, near[0])}) > 1:
            clause.doubt = f'"{to}" may be a new army, or a slip for {near[0]}.'
        to = near[0]
    says_all = any(word.startswith(("all", "every", "any")) for word in clause.noise)
    says_all |= goal.every == "all" or any(word.startswith("new ") for word in clause.noise)
    only = next(iter(clause.scope.cities)) if len(clause.scope.cities) == 1 and not says_all else EVERYONE
    if (
        cities == [None]
        and only == EVERYONE
        and len(clause.scope.cities) != 1
        and not (is_for_all or clause.is_plain or any(w.startswith(("all ", "every")) for w in clause.noise))
    ):
        cities = [label(clause, noun) for noun in clause.earlier if noun.kind == "city"] or cities
        clause.doubt = (
            "" if any(word.startswith("its") for word in clause.noise) and cities[0] else "It does not say which city."
        )
    return [orders.Rally(city or only, to) for city in cities or ()]


def _found(clause: Clause) -> list[Order] | None:
    scope, level = clause.scope, clause.value("level", 1)
    if clause.verb not in ("found", "settle") and "city" not in clause:
        return None
    if not 1 <= level <= 5:
        raise UnreadableOrder("level", "A city's level is from 1 to 5.")
    square = scope.square_of(clause["square"]) if "square" in clause else None
    squares = {unit.square for noun in clause.all("units") for unit in scope.members(noun)}
    # "Goes to 5,3 and founds Cork"
    goal = clause.previous.get("goal") if clause.previous else None
    if not square and goal and all(noun.marks & {"inherited", "pronoun"} for noun in clause.all("units")):
        square, squares = scope.square_of(goal), set()
    if not (square := square or (squares.pop() if len(squares) == 1 and not scope.sent else None)):
        raise UnreadableOrder(
            "usage", f'Give the square, where one of your units must stand. The form is "{FOUNDING}".'
        )
    walls, waits = clause.value("walls", True), "waits" in clause
    if "name" not in clause:
        clause.cost += 3
        raise UnreadableOrder("name", "A city needs a name.", orders.Found("Newtown", square, level, walls, waits))
    name = scope.names.new_name(clause.value("name"))
    if any(name.casefold() in player.casefold().split() for player in scope.names.players):
        raise UnreadableOrder("name", f"{name} is a player. A city needs a name of its own.")
    clause.focus = [Noun("city", name, "own")]
    is_away = waits and squares and square not in squares and "inherited" not in clause["units"].marks
    settlers = [orders.Move(scope.who(clause), square)] if is_away and square not in scope.sent.values() else []
    return [*settlers, orders.Found(name, square, level, walls, waits)]


def _cancel_founding(clause: Clause) -> Order | None:
    name, plans = clause.value("name"), clause.scope.view.planned if clause.scope.view else ()
    is_planned = name and any(plan.name.casefold() == name.casefold() for plan in plans)
    return orders.CancelFounding(name and clause.scope.names.new_name(name)) if clause.noise or is_planned else None


def _each(kind: Callable[[str, Clause], Order | None]) -> Callable[[Clause], list[Order] | None]:
    def build(clause: Clause) -> list[Order] | None:
        built = [kind(label(clause, noun), clause) for noun in clause.all("city")]
        return [order for order in built if order] if all(built) else None

    return build


def _upgrade(city: str, clause: Clause) -> Order | None:
    if clause.verb == "raise" and not (clause.noise or "level" in clause):
        return None
    return orders.Upgrade(city, clause.value("level")) if 0 < clause.value("level", 1) < 10 else None


FOUNDING = "found NAME at X,Y [level N] [no walls] [when affordable]"
_PRODUCERS = "city unit:0.5 square:1"
_CITY = Role("city", _PRODUCERS, f"{AT} | for | from | to | of", 0.25, "own", subject=True, plural=True, optional=True)
_ONE_CITY = Role("city", "city unit:2 square:1", f"{AT} | of | for", 0, "own", subject=True, plural=True)
_MAKING = "making/building/training/producing/recruiting"
_QUEUE = (
    _CITY,
    Role(
        "type",
        "type enhancement:0.2",
        "to | with | of | on | then | and then | followed by",
        plural=True,
        choices={None: "nothing | none | off | clear | stop | empty"},
    ),
    Role("count", "number", "x", 1.5, optional=True),
    flag("repeat", f"{REPEAT} | and repeat | then repeat"),
    flag("instead", "instead"),
    Role("old", "type", "instead of | rather than | in place of", None, plural=True, optional=True),
)
_QUEUED = f"""+ | up | production | ['s] queue | to the queue | to its queue | next | batch/batches of | some | lots of
    | trained | built | made | both | {_MAKING} | over | new | going | started | each | me | in/into the queue
    | money/coin/gold on | the/my money on"""
_AFFORDABLE = """when/once affordable | as soon as [it's] affordable/possible | when possible | asap
    | when/once/whenever it is affordable | when/once it's affordable | when/once/whenever i/we can [afford it/to/one]
    | as soon as i/we can [afford it/to/one] | when/once i/we have/get [enough/the] coin/coins/money/gold [for it]
    | as soon as i/we have/get [enough/the] coin/coins/money/gold [for it] | when/once i/we have enough
    | when/once there's enough coin/money/gold | when/once there is enough coin/money/gold"""
_RALLY_POINT = Role(
    "goal",
    "square city:0.2 unit site new_name:1",
    f"{TO} | at | on | join | to join",
    0.75,
    choices={None: "off | nothing | none | clear | stop | default"},
)
FORMS = (
    Form(
        ("build", "train", "produce", "recruit"),
        "build 2 TYPE, 6 TYPE in CITY",
        "Add to the end of what a city is producing.",
        _queue,
        _QUEUE,
        everyday=f"""make | create | hire | construct | add | raise | order | get | want | need | like | have | b | bld
            | prod | churn/pump/crank/turn/knock out | start | start {_MAKING} | keep/continue [on] {_MAKING} | + | do
            | put | spend | get on with | put up | erect | install | spawn""",
        noise=_QUEUED,
        verbless=1.5,
    ),
    Form(
        ("queue",),
        "queue CITY 2 TYPE, 6 TYPE [repeat]",
        'Replace all that. "nothing" stops it.',
        _queue,
        _QUEUE,
        everyday="switch | swap | change | replace | set | q | que | cue",
        noise=_QUEUED,
    ),
    Form(
        (),
        "queue CITY nothing",
        "",
        _stop,
        [
            _CITY,
            Role("what", choices={True: f"[all] production | ['s] queue | {_MAKING}"}),
            Role("type", "type", optional=True),
        ],
        everyday="stop | halt | cancel | clear | empty",
    ),
    Form(
        ("rally",),
        "rally [TYPE from] CITY to X,Y|ARMY",
        'Send on new units, or those of one type. Citizens work a site. "off" keeps them at home.',
        _rally,
        [
            replace(_CITY, markers=f"{AT} | for | from | of"),
            _RALLY_POINT,
        ],
        everyday="rally point | report | set | send | move | join | go | add",
        noise="""[its] [new] recruits | [its] new units/troops | 's new units/troops/recruits | rally [point] | point
            | all new units/troops/recruits | every new unit/recruit | everything/everyone/everybody/anything new
            | any new units/troops | 's recruits | ['s] rally [point] | them | from now on""",
        verbless=1.5,
    ),
    Form(
        ("rally",),
        "rally TYPE from CITY to X,Y|ARMY",
        "",
        _rally_types,
        [
            Role("type", "type", "for", subject=True, plural=True),
            replace(_CITY, markers=f"{AT} | for | from | form | of | made/built/produced in/at/by", subject=False),
            replace(_RALLY_POINT, markers=f"{_RALLY_POINT.markers} | to work [at/in/on] | in"),
            flag("always", "from now [on] | always | in [the] future | every/each turn/round | as they are made/built"),
        ],
        everyday="report | set | send | move | join | go | head | add | put | work",
        noise="""[all] [my] future | rally point | 's | all [my] | every | each | any | and work it/there | to work
            | straight""",
        verbless=1.5,
    ),
    Form(
        (),
        "rally CITY off",
        "",
        lambda clause: [orders.Rally(city or EVERYONE) for city in _cities(clause) or ()] or None,
        [_CITY],
        everyday="stop/cancel/clear [the] rally/rallying [point]",
    ),
    Form(
        ("unlock",),
        "unlock TYPE",
        "Pay once to be able to produce a type.",
        lambda clause: orders.Unlock(_limited([noun.value for noun in clause.all("type")])),
        [Role("type", "type", plural=True)],
        everyday="research | pay to unlock",
    ),
    Form(
        ("found",),
        FOUNDING,
        'Found a city where you have a unit. "cancel founding NAME" drops one that waits.',
        _found,
        [
            flag("city", "[new/second/third/another] city/town/settlement/village/colony/outpost [of]"),
            Role("name", "new_name", "called | named | as | name | [and] call/name it", optional=True),
            Role("square", "square site:1", AT, 0.3, optional=True),
            Role("level", "number", "[at] level/lvl", None, optional=True),
            Role(
                "walls",
                optional=True,
                choices={
                    False: """[with/but] no/without [any] wall/walls [needed] | w/o walls | unwalled | nowalls
                        | skip the walls | [and/but] don't/dont bother with [any/the] walls
                        | [and/but] don't/dont need/want [any] walls""",
                    True: "with walls | walled | walls",
                },
            ),
            flag("waits", _AFFORDABLE),
            Role("units", "unit", "with | using", None, "own", subject=True, plural=True, optional=True),
        ],
        everyday="settle | build | start | establish | create | make | plant | put | set up | place | want | like",
        noise="where it/he/she is/stands | where they are/stand",
        verbless=1,
    ),
    Form(
        (),
        "cancel founding NAME",
        "",
        _cancel_founding,
        [Role("name", "new_name", "of", optional=True)],
        everyday="cancel | stop | call off | forget",
        noise="[the] founding | the planned city/town",
    ),
    Form(
        ("upgrade",),
        "upgrade CITY",
        "Add a level, for more income and another wall.",
        _each(_upgrade),
        [_ONE_CITY, Role("level", "number", "to [level/lvl]", None, optional=True)],
        everyday="level/lvl up | raise | upg | improve | expand",
        noise="[by] a/one level",
    ),
    Form(
        ("buy",),
        "buy CITY ENHANCEMENT",
        "Buy an enhancement, or walls.",
        _queue,
        _QUEUE,
        everyday="purchase | give",
        noise="round | around",
    ),
    Form(
        ("repair",),
        "repair CITY",
        "Mend its Garrison and walls.",
        _each(lambda city, clause: orders.Repair(city)),
        [_ONE_CITY],
        everyday="fix [up] | patch up",
        noise="['s] walls",
    ),
)
