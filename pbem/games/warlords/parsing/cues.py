"""What may follow "if": the conditions that are judged in their place, and the cues that standing orders watch for."""

from collections.abc import Callable, Sequence
from typing import Any, get_args

from pbem.engine import If, Order, UnreadableOrder
from pbem.engine.parsing import ABSENT, Clause, Form, Role, english, flag
from pbem.engine.parsing.english import EACH_TURN
from pbem.games.warlords.model import orders
from pbem.games.warlords.model.figures import LIMIT, WARLORD
from pbem.games.warlords.model.orders import Cue, Named

CONDITIONS = '"PIECE is dead", "PIECE is alive", "PIECE life <= 3", "mp >= 4"'
CUES = (
    '"enemy casts [CARD] [on PIECE]", "enemy summons [CARD]", "enemy uses [CARD]", "enemy attacks [PIECE]", '
    '"PIECE is attacked", "enemy moves", "enemy is about to enter SQUARE", "PIECE is dying", '
    '"I roll [strength] [<= 3]", "enemy turn starts", "enemy turn ends", "enemy has acted"'
)
# What "ask me" builds. It makes an order only with a cue.
ASK_ME = "ask me"
REPEAT = flag("repeat", english.REPEAT)
EVERY_TURN = flag("every turn", EACH_TURN)


def repeatable(build: Callable[[Clause], Any], role: Role = EVERY_TURN) -> Callable[[Clause], Any]:
    """With that role and no cue, a form's orders are for every turn."""

    def repeated(clause: Clause) -> Any:
        built = build(clause)
        if not built or role.name not in clause or clause.is_waiting:
            return built
        given = built if isinstance(built, list) else [built]
        if clause.conditions or not all(isinstance(o, orders.Move | orders.Attack | orders.Activate) for o in given):
            raise UnreadableOrder(
                "every_turn", "A move, an attack or an ability can be for every turn, with no condition."
            )
        return [orders.Standing(orders.EVERY_TURN, order, repeat=True) for order in given]

    return repeated


def _compared(clause: Clause, usual: str = ">=") -> tuple[Any, int]:
    return clause.value("sign", usual), min(LIMIT, clause.value("amount", 0))


def _piece(clause: Clause, role: str = "piece") -> Named:
    if clause[role].kind == "choice":
        return Named(WARLORD, side="my")
    named: Named = clause.scope.named(clause[role])
    if named == orders.IT:
        raise UnreadableOrder("condition", 'Name the piece: "it" may be the attacker as well as its target.')
    return named


def _by(clause: Clause) -> Named | None:
    """A side, for a player or "enemy"; else one piece."""
    if (noun := clause.get("by")) is not None and "pronoun" in noun.marks:
        # "If he casts" is about the other player.
        clause.cost += 1
    if noun is None:
        return Named(side="enemy")
    if noun.kind == "choice":
        return None if noun.value == "anyone" else Named(side=noun.value)
    if noun.value == orders.IT.name:
        raise UnreadableOrder("condition", 'Name the piece, or write "enemy".')
    is_player = noun.value == WARLORD and noun.owner and "player" in noun.marks
    if is_player:
        return Named(side="enemy" if noun.side == "enemy" and len(clause.scope.colours) == 2 else noun.owner)
    # "The Vampire" is the one on the board, and not any that may come.
    pieces = clause.scope.fitting(noun) if "the" in noun.marks and noun.value != WARLORD else []
    named: Named = clause.scope.name_of(pieces[0]) if len(pieces) == 1 else clause.scope.named(noun)
    return named


def _cue(does: Any) -> Callable[[Clause], Cue]:
    def build(clause: Clause) -> Cue:
        card = clause.value("card")
        on = _piece(clause, "on") if "on" in clause else None
        comparison, amount = _compared(clause, "=") if "amount" in clause else (None, 0)
        # A cue may name any card, in hand or not.
        clause.focus, clause.cost = [], clause.cost - (min(ABSENT, clause["card"].cost) if card else 0)
        return Cue(does, _by(clause), card or None, on, clause.value("purpose"), comparison, amount)

    return build


def _test(verbs: str, build: Callable[[Clause], object], *roles: Role, noise: str = "") -> Form:
    return Form((), f"a condition, one of {CONDITIONS}", "", build, roles, everyday=verbs, noise=noise)


_SIDES = {
    "anyone": "anyone | anybody | anything | someone | somebody | something | any",
    "my": "i | my",
    "enemy": "enemy | the/an enemy | he | she | they | you | [my/the] opponent | his | her | their | your",
}
_BY = Role("by", "piece:0.1", subject=True, choices=_SIDES)
_PIECE = Role("piece", "piece square", subject=True, choices={"I": "i"})
_ON = Role("on", "piece square", "on | at | against", None, optional=True)
_CARD = Role(
    "card",
    "card",
    bare=0.5,
    optional=True,
    choices={"spell": "[a/any] spell", "": "anything | something | a/an/any card/creature/ability"},
)
_SIGN, _AMOUNT = Role("sign", "sign", optional=True), Role("amount", "number")
_PURPOSE = Role("purpose", optional=True, choices={purpose: purpose for purpose in get_args(orders.Purpose)})
_LIFE, _POINTS = "['s] life/hp/health", "[my] mp | [my] [mind] points"
TESTS = (
    _test(
        """is/are/be [still] alive/standing | still be alive | survive | live | is/are not dead | isn't dead
            | doesn't die | 's [still] alive""",
        lambda clause: orders.IsAlive(_piece(clause)),
        _PIECE,
    ),
    _test("is/are/be dead/gone/killed | die | 's dead", lambda clause: orders.IsAlive(_piece(clause), False), _PIECE),
    Form(
        (),
        "PIECE life <= 3",
        "",
        lambda clause: orders.LifeIs(_piece(clause), *_compared(clause, "=")),
        [_PIECE, Role("life", choices={True: _LIFE}), _SIGN, _AMOUNT],
        noise="has | have | is | left",
        verbless=0,
    ),
    Form(
        (),
        "mp >= 4",
        "",
        lambda clause: orders.MindPointsAre(*_compared(clause)),
        [Role("points", choices={True: _POINTS}), _SIGN, _AMOUNT],
        noise="[i] [still] have | i've [got] | is | are | left",
        verbless=0,
    ),
    _test("cast | play | try | try/tries to cast/play", _cue("casts"), _BY, _CARD, _ON),
    _test("summon", _cue("summons"), _BY, _CARD, _ON),
    _test("use", _cue("uses"), _BY, _CARD, _ON),
    _test("attack | hit | go for", _cue("attacks"), _BY, Role("on", "piece square", optional=True)),
    _test(
        "is/am/are/get/gets attacked | 'm attacked",
        _cue("attacks"),
        Role("on", "piece", subject=True, choices={"I": "i | i'm"}),
        Role("by", "piece", "by", None, optional=True),
    ),
    _test("move", _cue("moves"), _BY),
    _test(
        """is/am/are about/going to enter | is/are about/going to step/move on/onto/to/into | try/tries to enter
            | try/tries to step/move on/onto/to/into | enter | step on/onto | move to/onto/into""",
        _cue("enters"),
        _BY,
        Role("on", "square", optional=True),
        noise="any square",
    ),
    _test(
        "is/am/are dying/dieing | is/am/are about to die | would die | is going to die",
        lambda clause: Cue("dies", on=_piece(clause)),
        _PIECE,
    ),
    _test("roll", _cue("rolls"), _BY, _PURPOSE, _SIGN, Role("amount", "number", optional=True), noise="for"),
    _test("['s] turn starts/begins", _cue("starts"), _BY),
    _test("['s] turn ends", _cue("ends"), _BY),
    _test("has/have acted", _cue("acted"), _BY),
)


def conditional(tests: Sequence[Any], clause: Clause, order: Any, otherwise: Order | None) -> Order:
    """A cue makes a standing order, and a condition alone an ordinary `if`."""
    first, *others = tests
    figures = clause.scope.data.by_name.get(order.card) if isinstance(order, orders.Cast) else None
    # Judged at once, "if my Archer dies" would be of no use to the card that is to save it.
    is_saving = isinstance(first, orders.IsAlive) and not first.alive and figures and figures.name == "Revive"
    if is_saving and "dead" not in clause.verb and first.piece.side == "my" and clause.scope.view:
        raise UnreadableOrder(
            "condition", "A condition is judged at once.", orders.Standing(Cue("dies", on=first.piece), order)
        )
    if len(others) > isinstance(first, Cue) or any(isinstance(other, Cue) for other in others):
        raise UnreadableOrder("condition", f'After a cue and "and" comes one of {CONDITIONS}.')
    if not isinstance(first, Cue):
        if order == ASK_ME or "repeat" in clause:
            raise UnreadableOrder("condition", f"That needs a cue, one of {CUES}.")
        return If(first, order, otherwise)
    if order == ASK_ME and not others and not otherwise:
        return orders.AskWhen(first)
    if isinstance(order, orders.Attack) and order.attacker and order.attacker.name != WARLORD:
        order = orders.Activate(order.attacker, (order.target,))
    if otherwise or not isinstance(order, orders.Activate | orders.Cast):
        raise UnreadableOrder("standing.order", "A standing order casts a fast spell or uses an ability.")
    if figures and not figures.fast:
        raise UnreadableOrder("standing.slow", f"{figures.name} is slow, so it could never answer anything.")
    if isinstance(order, orders.Summon):
        raise UnreadableOrder("standing.order", "A standing order casts a fast spell or uses an ability.")
    return orders.Standing(first, order, next(iter(others), None), "repeat" in clause)
