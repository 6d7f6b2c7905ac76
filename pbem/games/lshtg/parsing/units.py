"""Carrying, grouping and naming units, as forms."""

from pbem.engine import Order
from pbem.engine.parsing import Clause, Form, Noun, Role, shared
from pbem.engine.parsing.english import AT, THE_REST, TO
from pbem.games.lshtg.model import orders
from pbem.games.lshtg.model.orders import EVERYONE, Pick
from pbem.games.lshtg.parsing.roles import crew, simply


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
        clause.cost += 3
        return orders.Rally(EVERYONE, _name(clause))
    is_known = clause["name"].kind == "unit" and "unknown" not in clause["name"].marks
    is_named = clause.verb in ("group", "form", "form up") and clause.marked("name", ("as", "called", "named"))
    if not (clause.is_plain or is_known or is_named or any(word.endswith("army") for word in clause.noise)):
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


def _halt(clause: Clause) -> Order | list[Order] | None:
    """To stay put is no order for those that have none."""
    if clause["piece"].kind == "choice" or clause.verb in ("keep", "leave", "rest"):
        return shared.spare(clause)
    tasks = [unit.task for noun in clause.all("piece") for unit in clause.scope.members(noun) if unit.task]
    if not any(task.kind != "work" for task in tasks):
        return shared.spare(clause)
    return orders.Halt(clause.scope.who(clause, "piece"))


_NAMED = "called | named | as | name | : | call it | name it | and call/name it/them"
FORMS = (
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
        simply(orders.Fly),
        crew(bare=0),
        "take off | take to the air/sky/skies",
    ),
    Form(
        (),
        "fly WHO",
        "",
        simply(orders.Fly),
        [*crew(bare=0), Role("where", choices={True: "[up] in/into the air"})],
        "get | put | send",
    ),
    Form(("land",), "land WHO", "Come down.", simply(orders.Land), crew(bare=0)),
    Form(
        ("load",),
        "load WHO on WHO",
        "Put units on carriers.",
        _load,
        [*crew("", 0), Role("carrier", "unit", "on | onto | into | aboard | with", 1, plural=True)],
        everyday="mount | board",
    ),
    Form(("unload",), "unload WHO", "Take them off.", simply(orders.Unload), crew(bare=0), "dismount"),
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
        noise="[new] army | in/into/as/to a/an/one [new] army | up",
    ),
    Form(
        ("detach",),
        "detach WHO",
        "Leave an army.",
        simply(orders.Army),
        crew(bare=0),
        everyday="split off/up | break up",
        guesses="remove",
    ),
    Form(
        (),
        "detach WHO",
        "",
        lambda clause: orders.Army(clause.scope.who(clause)) if clause["army"].value in clause.scope.armies else None,
        [*crew(bare=0), Role("army", "unit", "out of | from | off", None)],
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
        simply(orders.Disband),
        crew(bare=0),
        guesses="dismiss | get rid of",
    ),
    shared.staying("unit", _halt),
    Form(
        (),
        "WHO carries on",
        "",
        shared.spare,
        [Role("piece", "unit", side="own", subject=True, plural=True, choices={"the rest": THE_REST})],
        everyday="carry on | continue | keep going/working/mining/farming/moving | carry on working/mining/farming",
        noise="as before | as it/he/she is | as they are/were",
    ),
    shared.sparing("unit type"),
)
