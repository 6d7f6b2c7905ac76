"""Moving and attacking, as forms."""

from msgspec.structs import replace

from pbem.engine import Order, UnreadableOrder
from pbem.engine.parsing import ABSENT, ANY_VERB, Clause, Form, Noun, Role, flag, passed, waypoints
from pbem.engine.parsing.english import (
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
    WITH,
    phrases,
)
from pbem.games.warlords.model import orders
from pbem.games.warlords.model.board import FILES, PLACES, span, summoning_squares
from pbem.games.warlords.model.figures import WARLORD
from pbem.games.warlords.model.orders import IT, Named
from pbem.games.warlords.parsing.cues import EVERY_TURN, repeatable
from pbem.games.warlords.parsing.roles import could_be, one_of
from pbem.games.warlords.parsing.scope import WarlordsScope
from pbem.games.warlords.rules.opening import SET_UP

_NEARING = phrases(f"{TOWARD} | for")
_NOT_FIGHTING = phrases(f"{TOWARD} | {BESIDE}")
_SETTING_OUT = "start/begin walking/moving/heading/marching"
_HEADS_FOR = phrases(f"approach | close in | make for | chase | follow | pursue | chase after/down | {_SETTING_OUT}")
_KILLS = "kill | destroy | slay | deal with | capture"
_BESIDE_IT = "next to him/her/it/me | beside him/her/it/me"
_ARMS = "with the/his/her/its/my/a sword/bow/axe/blade/club/claws/teeth/weapon"


def _movers(clause: Clause, role: str) -> list[Named]:
    scope: WarlordsScope = clause.scope
    origin = clause.get("origin")
    nouns = [replace(noun, at=origin) if origin and noun.kind == "piece" else noun for noun in clause.all(role)]
    # "Ra Archer 1" names one piece twice.
    if len(nouns) == 2 and len(one := scope.fitting(nouns[0])) == 1 and one == scope.fitting(nouns[1]):
        nouns = nouns if nouns[1].value in scope.summoned else nouns[1:]
    if any("unsure" in noun.marks for noun in nouns):
        clause.doubt = "It does not say which piece is to do it."
    # A piece that was named by its square has left it.
    clause.focus = [Noun("piece", IT.name, "own") if n.kind == "square" else replace(n, at=None) for n in nouns] or None
    if "except" not in clause:
        return [one_of(clause, noun, "own") for noun in nouns]
    if not scope.view or scope.summoned or len(nouns) != 1 or not (nouns[0].every or nouns[0].kind == "everyone"):
        raise UnreadableOrder("exception", "Name the pieces that are to do it.")
    spared = [piece for noun in clause.all("except") for piece in scope.fitting(noun)]
    group = scope.fitting(nouns[0] if nouns[0].every else Noun("piece", orders.CREATURE))
    return [scope.name_of(piece) for piece in group if piece.controller == scope.seat and piece not in spared]


def _attack_or_move(piece: Named, target: Named) -> str:
    return f'It is taken as an attack. To go there and not attack, write "{orders.Move(piece, target, True)}".'


def _move(clause: Clause) -> list[Order] | None:
    scope: WarlordsScope = clause.scope
    goals = [*clause.all("via"), *clause.all("goal")]
    if not clause.verb and ("piece" not in clause or (goals[-1].kind == "piece" and "goal" not in clause.markers)):
        return None
    # "d7-g7 c9-c7" is two moves.
    if "origin" in clause and any(noun.kind == "square" for noun in clause.all("piece")):
        return None
    # In "Imp b12, Noble d9", b12 is no start, unless the Imp is there.
    if "origin" in clause and "origin" not in clause.markers and "piece" in clause and not scope.has_moves:
        clause.cost += 4 * bool(scope.view and not scope.fitting(replace(clause["piece"], at=clause["origin"])))
    if clause.marked("passed", ("over",)) and "piece" not in clause:
        return None
    clause.cost += 2 * (clause.verb in ("guard", "defend") and "piece" not in clause)
    named = [noun for noun in clause.all("piece") if not noun.marks & {"pronoun", "inherited"}]
    is_in_hand = any(noun.value in scope.hand and not scope.has_own(noun) for noun in named)
    is_in_hand |= any(goal.value in scope.hand and not scope.fitting(goal) for goal in goals)
    is_empty = (
        scope.view and not scope.has_moves and any(n.kind == "square" and not n.side for n in clause.all("piece"))
    )
    clause.cost += 3 * bool(is_empty and not clause.is_plain)
    # "Wd2 h2, wd3 d11" has no list of pieces.
    clause.cost += 3 * (not clause.verb and len({noun.kind for noun in clause.all("piece")}) > 1)
    if is_in_hand and not clause.is_plain:
        return None
    if len(clause.all("goal")) > 1 and any(goal.kind not in ("square", "heading") for goal in goals):
        return None
    if clause.verb == "warp" and "piece" in clause and clause["piece"].marks & {"inherited", "pronoun"}:
        del clause.fills["piece"]
    clause.cost += 3 * (scope.asked == SET_UP and not clause.is_plain)
    if not clause.verb and (card := _may_be_summons(clause)):
        if not (clause["piece"].marks & {"new", "another", "ordinal"} or clause.marked("goal", ("at", "@"))):
            clause.doubt = f'It could also mean "move {card} to {goals[0].value}".'
        clause.focus = [Noun("piece", IT.name, "own")]
        return [orders.Summon(card, (scope.named(goals[0]),))]
    movers = _movers(clause, "piece")
    # "Move the Archer" lacks its goal, and does not send the Warlord to the Archer.
    is_bare = goals[-1].kind == "piece" and "goal" not in clause.markers
    is_lacking = not movers or "inherited" in clause["piece"].marks or goals[-1].side == "enemy"
    if is_bare and clause.verb not in _HEADS_FOR and is_lacking:
        return None
    is_to_self = goals[-1].value == WARLORD and goals[-1].side == "own" and (not movers or is_bare)
    if is_to_self or (goals[-1].value == IT.name and not (clause.is_plain or clause.is_waiting)):
        return None
    if not movers:
        clause.cost += 2 * ("origin" in clause and "origin" not in clause.markers)
        movers = [Named(WARLORD, square=clause.value("origin"))]
        named = [noun for noun in (*clause.mentioned, *clause.earlier) if noun.kind in (*scope.pieces, "square")]
        if clause.verb != "warp" and any(noun.value != WARLORD for noun in named):
            movers, clause.doubt = [scope.named(named[0])], "It does not say which piece is to move."
        if goals[-1].kind == "castle" and clause.verb not in clause.form.words:
            clause.doubt = clause.doubt or "It does not say which piece is to move."
        clause.focus = [Noun("piece", movers[0].name, "own")]
    if clause.verb in ("teleport", "tp") and "Teleport" in scope.hand and movers[0].name != WARLORD:
        # With the card in hand, it is no mere word for moving.
        is_clear = len(movers) == len(goals) == 1 and goals[0].kind == "square"
        return [orders.Cast("Teleport", (movers[0], scope.named(goals[0])))] if is_clear else None
    clause.cost += clause.verb == "go" and clause.marked("goal", ("for", "after")) and goals[-1].side == "enemy"
    is_peaceful = any("attack" in word for word in clause.noise)
    if not clause.verb and _is_at_enemy(goals[-1]) and not (clause.marked("goal", _NOT_FIGHTING) or is_peaceful):
        # "Mummy > Wolves" is an attack, and "Mummy to Wolves" may be one.
        if clause.marked("goal", ("to",)):
            clause.doubt = clause.doubt or _attack_or_move(movers[0], scope.named(goals[-1]))
        foe = replace(
            goals[-1], side="enemy", owner=goals[-1].owner or ("enemy" if goals[-1].value == WARLORD else None)
        )
        return [orders.Attack(one_of(clause, foe, "enemy"), mover) for mover in movers]
    if summons := _placed_summons(clause):
        clause.replaces = True
        return [summons]
    is_chase = clause.marked("goal", ("after",)) or (clause.verb == "send" and clause.marked("goal", ("at",)))
    if is_chase and goals[-1].side == "enemy" and clause.verb not in _HEADS_FOR and "far" not in clause:
        attacks: list[Order] = [orders.Attack(scope.named(goals[-1]), mover) for mover in movers]
        clause.doubt = clause.doubt or _attack_or_move(movers[0], scope.named(goals[-1]))
        return attacks
    is_nearing = clause.marked("goal", _NEARING) or "far" in clause or clause.verb in _HEADS_FOR
    is_nearing |= goals[-1].kind == "piece" and clause.marked("goal", ("on", "at"))
    is_nearing |= is_peaceful and not clause.verb and goals[-1].kind == "piece"
    if is_nearing and any(
        word.endswith(("square", "squares", "step", "steps")) and " " in word for word in clause.noise
    ):
        clause.doubt = clause.doubt or 'With "toward" it goes as far as it can. To stop sooner, name the square.'
    if any(goal.kind == "heading" for goal in goals):
        # In "one step right to c7", the square says it all.
        square = goals[-1].value if goals[-1].kind == "square" else _reached(clause, goals)
        return [orders.Move(movers[0], Named(square=square))]
    if any(piece.seen_on == goals[0].value for piece in scope.fitting(clause.get("piece") or goals[0])[:1]):
        clause.cost += 3 * ("piece" in clause and not scope.has_moves)
    if len(movers) == len(clause.all("goal")) > 1:
        return [orders.Move(mover, scope.named(goal), is_nearing) for mover, goal in zip(movers, goals, strict=True)]
    clause.cost += 3 * sum(not link or link.endswith("and") for link in clause.links.get("goal", ())[1:])
    clause.cost += 3 * any(goal.side == "own" and goal.kind == "square" for goal in clause.all("goal")[1:-1])
    return [
        orders.Move(mover, one_of(clause, goal), is_nearing and goal is goals[-1]) for mover in movers for goal in goals
    ]


def _is_at_enemy(goal: Noun) -> bool:
    return goal.kind == "piece" and (goal.side == "enemy" or (goal.value == WARLORD and not goal.side))


def _placed_summons(clause: Clause) -> Order | None:
    """ "Summon the Imp and put it on a12" is one order."""
    scope, before = clause.scope, clause.previous.built if clause.previous else ()
    is_put = clause.verb in ("put", "stick", "park") and "piece" in clause and "pronoun" in clause["piece"].marks
    if not (is_put and scope.view and clause.value("goal") in summoning_squares(scope.colours[scope.seat])):
        return None
    is_open = len(before) == 1 and isinstance(before[0], orders.Summon) and not before[0].targets
    return replace(before[0], targets=(Named(square=clause.value("goal")),)) if is_open else None


def _may_be_summons(clause: Clause) -> str | None:
    """The card that "Blob l1" would summon there, if one is in hand."""
    scope, piece = clause.scope, clause["piece"]
    is_home = scope.view and clause.value("goal") in summoning_squares(scope.colours[scope.seat])
    is_coming = "ordinal" in piece.marks and not scope.fitting(piece)
    is_bare = not ((piece.number and not is_coming) or piece.at or "origin" in clause or clause.marked("goal", ("to",)))
    return str(piece.value) if is_home and is_bare and piece.value in scope.hand else None


def _reached(clause: Clause, headings: list[Noun]) -> str:
    """The square that "3 down and 2 right" comes to."""
    piece = clause.get("piece") or Noun("piece", WARLORD)
    start = clause.scope.square_of(piece) if len(clause.all("piece")) < 2 else None
    ways = [(ON_THE_MAP.get(way, way), steps) for way, steps in (h.value for h in headings if h.kind == "heading")]
    if not start or len(ways) < len(headings) or not all(steps and way.isupper() for way, steps in ways):
        clause.cost += 2
        raise UnreadableOrder("no_square", 'Name the square, as in "toward g7", and the route is found for you.')
    x = PLACES[start][0] + sum(steps * (("E" in way) - ("W" in way)) for way, steps in ways)
    y = PLACES[start][1] + sum(steps * (("N" in way) - ("S" in way)) for way, steps in ways)
    if not (0 <= x < len(FILES) and 0 <= y < len(FILES)):
        raise UnreadableOrder("no_square", f"From {start}, that is off the board.")
    if clause.scope.has_moved(piece):
        clause.doubt = f"It is counted from {start}, where the piece began the turn."
    return f"{FILES[x]}{y + 1}"


def _target(clause: Clause, noun: Noun) -> Named:
    scope: WarlordsScope = clause.scope
    start = scope.square_of(clause.get("attacker") or Noun("piece", WARLORD))
    moves = [order for order in (clause.previous.built if clause.previous else ()) if isinstance(order, orders.Move)]
    start = moves[-1].goal.square if moves and moves[-1].goal.square in PLACES else start
    fitting = [piece for piece in scope.fitting(noun) if piece.controller != scope.seat]
    steps = sorted((span(start, piece.seen_on), piece.id, piece) for piece in fitting if start and piece.seen_on)
    is_open = not (noun.every or "other" in noun.marks or clause.is_waiting or noun.value == WARLORD)
    if not (is_open and len(steps) > 1 and steps[0][0] < steps[1][0]):
        return one_of(clause, noun, "enemy")
    is_beside = steps[0][0] == 1 and clause.noise.intersection(phrases(_BESIDE_IT))
    if moves or scope.has_moves or not (is_beside or "nearest" in noun.marks):
        clause.doubt = f"{could_be(noun, fitting)} The nearest is taken."
    return scope.name_of(steps[0][2])


def _attack(clause: Clause) -> list[Order] | None:
    if clause["target"].kind == "choice":
        if [noun.value for noun in clause.all("attacker")] != [WARLORD]:
            return None
        clause.fills["target"] = [Noun("piece", WARLORD, "enemy", owner="enemy")]
    targets, attackers = [_target(clause, noun) for noun in clause.all("target")], _movers(clause, "attacker")
    is_unsaid = all("inherited" in noun.marks for noun in clause.all("attacker"))
    if clause.verb == "kill" and "Kill" in clause.scope.hand and is_unsaid:
        clause.doubt = '"Kill" may mean the card, or an attack.'
    if "pronoun" in clause["target"].marks and clause.value("target") in clause.scope.goals:
        raise UnreadableOrder("pronoun", 'Name the target: "it" may be your own piece.')
    # "He attacks my Scout" is news.
    is_unnamed = any(
        n.value == IT.name or n.guessed or n.marks & {"inherited", "pronoun"} for n in clause.all("attacker")
    )
    is_news = clause["target"].side == "own" and is_unnamed and clause.value("target") not in clause.scope.goals
    is_cry = clause.verb == "go for" and targets == [IT] and not (attackers or clause.is_waiting)
    if is_news or is_cry or any(target.several for target in targets):
        return None
    if clause.verb == "kill" and clause.marked("target", ("on",)) and "Kill" in clause.scope.hand:
        return None
    if clause.verb == "kill" and not attackers and "Kill" in clause.scope.hand:
        clause.cost, clause.doubt = clause.cost + 2, '"Kill" may mean the card, or an attack.'
        return [orders.Cast("Kill", (targets[0],))] if len(targets) == 1 else None
    if clause.verb in phrases(_KILLS) and not attackers:
        clause.cost, clause.doubt = clause.cost + 2, "It may mean an attack, or a card."
    if clause.verb == "take" and not (
        clause.noise & {"out", "down"} or (attackers and clause["target"].side == "enemy")
    ):
        clause.cost, clause.doubt = clause.cost + 2, _attack_or_move([*attackers, Named(WARLORD)][0], targets[0])
    is_missing = any(
        n.kind == "piece" and n.value != IT.name and not clause.scope.has_own(n) for n in clause.all("attacker")
    )
    clause.cost += 2 * bool(is_missing and clause.scope.view)
    if any(each.value in clause.scope.hand and each.cost >= ABSENT for each in clause.all("attacker")):
        clause.doubt = clause.doubt or "It names a card in your hand, and not a piece."
    is_after_summons = (before := clause.previous) and any(isinstance(order, orders.Summon) for order in before.built)
    # In "Hyloth comes in and attacks", it is Hyloth that does.
    is_after_summons = is_after_summons and before and not before.verb.startswith("come")
    if is_after_summons and attackers and "inherited" in clause["attacker"].marks:
        attackers, clause.doubt = [], "It does not say which piece is to do it."
    if "mine" in clause:
        attackers = [Named(targets[0].name, side="my")]
    clause.cost += 1.5 * (len(targets) > 1) + 6 * (clause.verb == "x" and not attackers)
    # An attacker walks into range by itself.
    if before and before.marked("goal", ("after",)):
        chases = [orders.Move(by, targets[0], True) for by in attackers]
        clause.replaces = before.built in (chases, [orders.Attack(targets[0], by) for by in attackers])
    if before and before.verb in ("go for", "go at", "charge") and "twice" not in clause:
        clause.replaces = before.built == [orders.Attack(targets[0], by) for by in attackers]
    squares = clause.value("square"), clause.value("exit")
    if any("staying" in noun.marks for noun in clause.all("attacker")):
        squares = clause.scope.square_of(clause["attacker"]) if len(attackers) == 1 else None, squares[1]
        clause.doubt = clause.doubt or "An attacker walks into range if it has to." * (not squares[0])
    anyone: list[Named | None] = [*attackers] or [None]
    times = range(1 + ("twice" in clause))
    return [orders.Attack(target, by, *squares) for target in targets for by in anyone for _ in times]


def _heal(clause: Clause) -> Order | None:
    """A Doctor heals by attacking."""
    if clause.value("attacker") != "Doctor" or "inherited" in clause["attacker"].marks:
        return None
    return orders.Attack(one_of(clause, clause["target"], "own"), one_of(clause, clause["attacker"], "own"))


_ATTACKER = Role("attacker", "piece everyone square:0.5", WITH, 2, "own", subject=True, plural=True, optional=True)
_EXCEPT = Role("except", "piece", EXCEPT, None, plural=True, optional=True)
_GOALS = f"{TO} | then [to] | {TOWARD} | {BESIDE} | for | {AT}"
FORMS = (
    Form(
        ("move", "go", "walk", "warp"),
        "move PIECE to|toward SQUARE|PIECE",
        'The route is found for you. With "toward" the piece gets as near as it can.',
        repeatable(_move),
        [
            Role("piece", "piece everyone square:0.5", "with", 0, "own", subject=True, plural=True, optional=True),
            Role("origin", "square", FROM, 0.5, optional=True),
            Role("goal", "square piece:0.25 castle heading:0.5", _GOALS, 0.75, plural=True),
            waypoints("square"),
            passed("piece:1", "over"),
            flag("far", AS_FAR),
            _EXCEPT,
            EVERY_TURN,
        ],
        everyday=f"""{MOVE} | stick | m | chase | chase after/down | follow | pursue | fly | tp | teleport
            | {_SETTING_OUT}""",
        guesses=f"guard | defend | {ANY_VERB}",
        noise=f"""{ON_THE_WAY} | home | square | onto/into/to [the] neutral ground/zone | will do
            | one/two/three/four/five/six square/squares/step/steps | without attacking | but doesn't/don't attack
            | through/via/using the portal""",
        verbless=1,
    ),
    Form(
        (),
        "attack TARGET with PIECE",
        "",
        _attack,
        [
            Role("attacker", "piece", side="own", plural=True),
            Role("target", "piece", "on | onto | upon", None, "enemy"),
        ],
        everyday="set | sic | unleash | loose",
    ),
    Form(
        (),
        "attack TARGET with Doctor",
        "",
        _heal,
        [Role("attacker", "piece", side="own", subject=True), Role("target", "piece", side="own")],
        everyday="heal | patch up | treat",
    ),
    Form(
        ("attack", "shoot", "hit"),
        "attack TARGET [with PIECE] [from SQUARE]",
        "The attacker first walks into range if it has to.",
        repeatable(_attack),
        [
            Role(
                "target",
                "piece square",
                "at | on | upon | against | into | -> | >",
                0,
                "enemy",
                plural=True,
                choices={WARLORD: "[at] hers/theirs/yours"},
            ),
            _ATTACKER,
            Role("square", "square", FROM, None, optional=True),
            flag("twice", "twice | two times"),
            Role("exit", "square", "exit | exiting [at/to]", None, optional=True),
            flag("mine", "with/w mine | with my own"),
            _EXCEPT,
            EVERY_TURN,
        ],
        everyday=f"""{ATTACK} | {SHOOT} | charge | finish [off] | take out/down | go after | gang up | take
            | go over and attack/hit | set upon | throw something/things/stuff | attack/shoot to | eat | zap
            | {_KILLS}""",
        guesses=f"get | {ANY_VERB}",
        noise=f"{_BESIDE_IT} | 's | standing | [straight/right] back | off | out | down | {_ARMS}",
    ),
)
