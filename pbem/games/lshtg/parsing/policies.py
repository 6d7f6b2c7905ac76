"""Policies and the conditions of an `if`, as forms."""

from collections.abc import Callable
from typing import Any

from msgspec.structs import replace

from pbem.engine import Condition, Order, UnreadableOrder
from pbem.engine.parsing import Clause, Form, Role
from pbem.games.lshtg.model import orders
from pbem.games.lshtg.model.orders import ANYONE, LONGEST_LIST, Pick, Who
from pbem.games.lshtg.parsing.roles import crew

CONDITIONS = '"enemies at 5,3 <= 8", "coin >= 5000", "North at 5,3", "North >= 20"'
_MOST = 999_999_999
_DEFAULT = {None: "nothing | none | default | off | clear"}


def _listing(kind: Callable[[Who, tuple[str, ...]], Order]) -> Callable[[Clause], Order | None]:
    def build(clause: Clause) -> Order | None:
        names = tuple(noun.value for noun in clause.all("list") if noun.value)
        if len(names) > LONGEST_LIST:
            raise UnreadableOrder("too_many", f"A list may have {LONGEST_LIST} entries at most.")
        if not clause.verb and (clause["list"].cost or not names):
            return None
        return kind(clause.scope.who(clause) if "units" in clause else (Pick(ANYONE),), names)

    return build


def _stance(clause: Clause) -> Order | None:
    if not clause.is_plain and "fire" not in clause.noise and "stance" not in clause.noise:
        return None
    return orders.Stance(clause.scope.who(clause), clause.value("stance"))


def _allow(clause: Clause) -> Order:
    allowed, reserve = clause.form.words[0] == "allow", min(_MOST, clause.value("reserve", 0))
    return orders.Allow(clause.scope.who(clause), clause.value("ability"), allowed, reserve, clause.value("using"))


def _compared(clause: Clause) -> tuple[Any, int]:
    if "amount" not in clause:
        return ("=" if "no" in clause.noise else ">"), 0
    return clause.value("sign", ">="), min(_MOST, clause.value("amount"))


def _strength(clause: Clause) -> Condition | None:
    noun = replace(clause["units"], at=clause["units"].at or clause.get("origin"))
    clause.cost += "origin" in clause
    if noun.side == "enemy" or not (noun.at or noun.count or "amount" in clause):
        return None
    if noun.count:
        pick = clause.scope.pick(noun)
        return orders.Strength(Pick(pick.name, None, pick.idle, pick.at), clause.value("sign", ">="), noun.count)
    return orders.Strength(clause.scope.pick(noun), *_compared(clause))


_FOR = crew("for | of", 0)
_RANKS = Role("list", "rank type", "[first] [and] then | first , [and] then", plural=True, choices=_DEFAULT)
_PERMIT = (
    *_FOR,
    Role("ability", "permit", "[to] use/cast | to | from using/casting"),
    Role("reserve", "number", "reserve | keeping | keep", None, optional=True),
    Role("using", "type", "using | sacrificing", None, optional=True),
)
FORMS = (
    Form(
        ("stance",),
        "stance WHO fight|return|hold",
        "When led units open fire.",
        _stance,
        [*_FOR, Role("stance", choices={"fight": "fight | attack", "return": "return | defend", "hold": "hold"})],
        everyday="set | put | change | switch",
        noise="fire | ['s] stance | to | is | on | [should/must] only | should | their | from now on",
        verbless=1,
    ),
    Form(
        ("target",),
        "target WHO: LIST",
        "Whom they attack first: types, leader, caster, siege, weakest, toughest.",
        _listing(orders.Target),
        [*_FOR, _RANKS],
        everyday="prioritise | prioritize",
        noise="first [then] | [should] first",
    ),
    Form(
        ("shield",),
        "shield WHO: LIST",
        "Who takes the attacks of unled enemies.",
        _listing(orders.Shield),
        [*_FOR, _RANKS],
    ),
    Form(
        ("plan", "learn"),
        "plan WHO: ABILITY, ABILITY",
        "What to choose on gaining levels.",
        _listing(orders.Plan),
        [*crew("for | with", 0, optional=True), Role("list", "ability", "with | then", plural=True, choices=_DEFAULT)],
        everyday="choose | pick | take | give | level up | get",
        verbless=2,
    ),
    Form(
        ("allow",),
        "allow WHO: ABILITY [reserve N] [using TYPE]",
        "Use a spell or a sacrifice in battle.",
        _allow,
        _PERMIT,
        everyday="let | permit",
        noise="mana | in battle/battles/combat",
    ),
    Form(("forbid",), "forbid WHO: ABILITY", "Stop using it.", _allow, _PERMIT, noise="mana"),
)

_SIGN, _AMOUNT = Role("sign", "sign", optional=True), Role("amount", "number", optional=True)
_THERE = "there is/are | i have/see | i've [got] | is | are | has | have | no | any | still | left"
TESTS = (
    Form(
        (),
        "enemies at 5,3 <= 8",
        "",
        lambda clause: orders.EnemiesAt(clause.value("square"), *_compared(clause)),
        [Role("what", choices={True: "enemy | enemies"}), Role("square", "square", "at | in | on"), _SIGN, _AMOUNT],
        noise=_THERE,
        verbless=0,
    ),
    Form(
        (),
        "coin >= 5000",
        "",
        lambda clause: orders.CoinIs(*_compared(clause)),
        [Role("what", choices={True: "coin | coins | gold | money"}), _SIGN, _AMOUNT],
        noise=f"{_THERE} | my",
        verbless=0,
    ),
    Form(
        (),
        "North >= 20",
        "",
        _strength,
        [Role("units", "unit"), Role("origin", "square", "at | in | on", None, optional=True), _SIGN, _AMOUNT],
        noise=_THERE,
        verbless=0.5,
    ),
)
