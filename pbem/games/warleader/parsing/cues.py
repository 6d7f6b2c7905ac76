"""Orders that wait for their moment, as forms: standing orders, and the conditions of an `if`."""

from collections.abc import Sequence
from typing import Any, NamedTuple, get_args

from msgspec.structs import replace

from pbem.engine import Condition, If, Order, UnreadableOrder
from pbem.engine.parsing import Clause, Form, Role, flag
from pbem.engine.parsing.english import AIMED, SHOOT
from pbem.games.warleader.model import orders
from pbem.games.warleader.model.figures import UnitClass
from pbem.games.warleader.model.orders import ANY, CHARGERS, NEAREST, NEVER, WEAKEST
from pbem.games.warleader.parsing.roles import PHASE_WORDS, actors, place_of, units_of

CONDITIONS = '"UNIT is [not] fit|shaken|broken|fleeing|gone|unbroken|engaged|pinned" or "HEX is [not] empty"'
_ANYONE = "any | anyone | anybody | anything | all | any/an enemy [unit] | enemy | enemies | whoever | whatever"
_FILTERS = {
    ANY: f"{_ANYONE} | will | nearest | the nearest/closest [enemy]",
    CHARGERS: "[any] chargers/charger | charges | anyone/anything/whoever [who/that] charges/charging",
    NEVER: "never | nobody | nothing | none",
    **{name: f"[any] [enemy] {name} | {name}s" for name in get_args(UnitClass)},
}
_COMES = "come/comes/get/gets/move/moves/is/are"
_WHEN = "if/when/whenever [the] enemy/they/he/she/anyone/anything/you"
_WAITS = "hold/holds [its/their] fire"


class Approach(NamedTuple):
    """ "An enemy comes within 2" is about the enemy's turn, and so makes a standing order."""

    who: str
    within: int | None


def _is_standing(clause: Clause) -> bool:
    return clause.verb == "standing" or "standing" in clause or clause.heading == "standing" or clause.is_waiting


def _is_for_defender(clause: Clause) -> bool:
    is_later = clause.scope.is_deploying or clause.value("phase") == "defense"
    return bool(is_later and clause.value("target") == NEAREST)


def _filter(clause: Clause, unit: str) -> str | None:
    target = clause.get("target")
    if not target or "pronoun" in target.marks:
        return None
    return str(target.value) if target.kind == "choice" else place_of(clause, target, unit, loose=False)


def _small(clause: Clause, role: str) -> int | None:
    if (number := clause.value(role)) and number > 99:
        raise UnreadableOrder("too_many", "That number is at most 99.")
    return None if number is None else int(number)


def _fire(clause: Clause) -> list[Order] | None:
    is_waiting, within, phase = clause.value("what") == "wait", _small(clause, "within"), clause.value("phase")
    is_filtered = clause.get("target") and clause["target"].kind == "choice" and clause.value("target") != ANY
    is_by_nature = is_waiting or within is not None or is_filtered or "in range" in clause.noise
    if not (_is_standing(clause) or is_by_nature or (clause.value("target") == ANY and phase)):
        return None
    if phase not in (None, "movement", "defense"):
        raise UnreadableOrder("phase", "The Defender fires in the Movement and Defense Phases (rules 3.13, 3.14).")
    units = units_of(clause, freely=True, able=lambda figures: figures.fire)
    if is_waiting and within is None:
        if clause.noise & {"until", "till", "unless"}:
            raise UnreadableOrder("cue", f'Give a range, as in "standing {units[0]} fire within 2".')
        if not _is_standing(clause):
            clause.doubt = "It may be for this turn alone, or a standing order."
        return [orders.StandingFire(unit, NEVER) for unit in units]
    clause.is_faint = False
    return [orders.StandingFire(unit, _filter(clause, unit) or ANY, within, phase) for unit in units]


def _cast(clause: Clause) -> list[Order] | None:
    phase, keep = clause.value("phase"), _small(clause, "keep")
    if not (_is_standing(clause) or keep is not None or clause.value("target") == WEAKEST or _is_for_defender(clause)):
        return None
    if phase not in (None, "defense", "battle"):
        raise UnreadableOrder("phase", "The Defender casts in the Defense and Battle Phases (rules 3.14, 3.15).")
    spell, units = clause.value("spell"), units_of(clause, freely=True)
    return [orders.StandingCast(unit, spell, _filter(clause, unit) or NEAREST, phase, keep) for unit in units]


def _strike(clause: Clause) -> list[Order] | None:
    if not (_is_standing(clause) or clause["target"].kind == "choice") or clause.value("target") == NEVER:
        return None
    return [orders.StandingStrike(unit, _filter(clause, unit) or ANY) for unit in units_of(clause, freely=True)]


def _cancel(clause: Clause) -> list[Order] | None:
    if not (clause.is_plain or clause.noise):
        return None
    if any(noun.kind == "unit" for noun in clause.all("units")):
        return [orders.Cancel(unit) for unit in units_of(clause, freely=True)]
    if any(word.split()[0] in ("their", "its", "his", "her") for word in clause.noise):
        return [orders.Cancel(id) for noun in clause.earlier for id in noun.value] or None
    return [orders.Cancel()] if "units" in clause or clause.noise else None


def _ask(clause: Clause) -> Order | None:
    if clause.verb.startswith(("stop", "don't", "do not", "never")):
        return orders.Ask(False)
    return orders.Ask(clause.value("when")) if "when" in clause else None


_STANDING = flag(
    "standing", "[as] [a] standing [order/orders] | from now on | in/on/during the enemy/enemy's/their turn"
)
_PHASE = Role("phase", optional=True, choices={p: f"in/during [the] {words}" for p, words in PHASE_WORDS.items()})
_UNITS = actors("for | with")
_SETS = "set | give | add | so"
FORMS = (
    Form(
        ("standing",),
        "standing UNIT fire|cast|strike ...",
        'Secret orders for the enemy\'s turn. "help standing" has their forms.',
        _fire,
        [
            _UNITS,
            Role(
                "what",
                choices={"fire": f"{SHOOT} | fires | shoots | opens fire | to fire/shoot", "wait": _WAITS},
                is_verb=True,
            ),
            Role("target", "unit", AIMED, 0, "enemy", optional=True, choices=_FILTERS),
            Role(
                "within",
                "number",
                """within [range] [of] | with in | at range | range | inside | <
                | <=""",
                None,
                optional=True,
            ),
            _PHASE,
            _STANDING,
        ],
        everyday=_SETS,
        noise=f"""order | orders | [who/that/which] {_COMES} | until | till | unless | they/it {_COMES} | they're | only
            | in range | hex | hexes | at | on | coming | should""",
        verbless=0.5,
    ),
    Form(
        ("standing",),
        "standing UNIT cast SPELL on TARGET",
        "",
        _cast,
        [
            _UNITS,
            Role("what", optional=True, choices={True: "cast | casts"}, is_verb=True),
            Role("spell", "spell", is_verb=True),
            Role(
                "target",
                "unit hex landmark",
                AIMED,
                optional=True,
                choices={NEAREST: f"nearest | closest | {_ANYONE}", WEAKEST: "weakest [engaged] [unit/friend]"},
            ),
            _PHASE,
            Role("keep", "number", "keep | keeping", None, optional=True),
            _STANDING,
        ],
        noise="order | orders | on | at | point | points | in/within range | who/that comes",
        verbless=0.5,
    ),
    Form(
        ("standing",),
        "standing UNIT strike FILTER",
        "",
        _strike,
        [
            _UNITS,
            Role("what", choices={True: "strike | strikes"}, is_verb=True),
            Role("target", "unit", AIMED, 0, "enemy", choices=_FILTERS),
            _STANDING,
        ],
        noise="order | orders | at | first",
        verbless=0.5,
    ),
    Form(
        ("cancel",),
        "cancel UNIT|all",
        "Drop standing orders.",
        _cancel,
        [
            Role(
                "units",
                "unit everyone",
                "for | of | on",
                0,
                "own",
                plural=True,
                optional=True,
                choices={0: "everything"},
            )
        ],
        everyday="drop | clear | remove | scrap | forget | delete",
        noise="['s] standing [order/orders] | their/its/his/her standing order/orders",
    ),
    Form(
        ("ask",),
        "ask contact|never",
        "Whether to be woken when the enemy charges or engages you.",
        _ask,
        [
            Role(
                "when",
                optional=True,
                choices={
                    True: f"""[on/at/upon] contact | if/when/whenever there's contact
                        | if/when/whenever there is contact
                        | {_WHEN} charge/charges/attack/attacks/engage/engages/reach/reaches [me/us]
                        | {_WHEN} charges/attacks/engages any/one of my units | {_WHEN} make/makes contact
                        | {_WHEN} close/closes in | {_WHEN} get/gets/come/comes close/near
                        | if/when/whenever i'm/i get/am charged/attacked/engaged
                        | if/when/whenever i'm charged/attacked""",
                    False: "never",
                },
            )
        ],
        everyday="""wake | let me know | write [to] | send me a/an letter/mail/email/note | do write [to]
            | [i'd] like/want a letter/mail | do send me a letter | email | mail | tell | alert | notify
            | ask to be notified/told/woken | ping | check with | warn | stop asking/waking | don't/never ask/wake
            | do not ask/wake""",
        noise="me | up | from now on",
    ),
)


def _unit_is(clause: Clause) -> Condition:
    state, negated = clause.value("state")
    return orders.UnitIs(place_of(clause, clause["unit"], None), state, negated != ("not" in clause))


def _hex_is(clause: Clause) -> Condition:
    hex = place_of(clause, clause["hex"], None, loose=False)
    return orders.HexIsEmpty(hex, clause.value("state") == ("not" in clause))


def _approach(clause: Clause) -> Approach | None:
    who = clause["who"]
    name = ANY if who.kind == "choice" else place_of(clause, who, None)
    if clause.verb == "charge":
        return Approach(CHARGERS, _small(clause, "within")) if name == ANY else None
    return Approach(name, _small(clause, "within")) if "within" in clause or clause.noise else None


_STATES = {
    **{(state, False): state for state in ("fit", "shaken", "broken", "engaged", "pinned", "unbroken")},
    ("fleeing", False): "fleeing | flees | flee",
    ("gone", False): "gone | eliminated | dead | destroyed | killed | dies | die",
    ("gone", True): "alive | survives | survive",
    # One that breaks may have fled or gone since.
    ("unbroken", True): "breaks | break",
}
_NOT, _IS = flag("not", "not | isn't | aren't | doesn't | don't"), "'s | is | are | still | by then | then"
TESTS = (
    Form(
        (),
        "UNIT is STATE",
        "",
        _unit_is,
        [Role("unit", "unit"), _NOT, Role("state", choices=_STATES)],
        noise=_IS,
        verbless=0,
    ),
    Form(
        (),
        "HEX is empty",
        "",
        _hex_is,
        [
            Role("hex", "hex landmark"),
            _NOT,
            Role("state", choices={True: "empty | open | free | clear", False: "occupied"}),
        ],
        noise=f"{_IS} | ends up | becomes | [is] left",
        verbless=0,
    ),
    Form(
        (),
        "an enemy comes within 2",
        "",
        _approach,
        [
            Role("who", "unit", side="enemy", subject=True, choices={ANY: f"{_ANYONE} | they | someone | the enemy"}),
            Role("within", "number", "within [range]", None, optional=True),
        ],
        everyday="come | get | move | charge",
        noise="in/into/within range | me | us | hex | hexes",
    ),
)


def conditional(tests: Sequence[Any], clause: Clause, order: Any, otherwise: Order | None) -> Order:
    if len(tests) > 1:
        raise UnreadableOrder("condition", "An order may have one condition.")
    if not isinstance(cue := tests[0], Approach):
        return If(cue, order, otherwise)
    if isinstance(order, orders.StandingFire) and not otherwise and order.target in (ANY, cue.who):
        return replace(order, target=cue.who, within=cue.within or order.within)
    if isinstance(order, orders.StandingCast) and not otherwise and cue.who != CHARGERS and not cue.within:
        return order if cue.who == ANY else replace(order, target=cue.who)
    raise UnreadableOrder("cue", 'Only a standing order waits for the enemy. "help standing" has their forms.')
