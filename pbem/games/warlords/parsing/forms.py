"""The orders of Warlords, as forms."""

from collections import Counter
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
from pbem.engine.parsing.scope import ABSENT, Noun, Side
from pbem.games.warlords import decklist, orders
from pbem.games.warlords.board import FILES, PLACES, rectangle
from pbem.games.warlords.figures import LIMIT, WARLORD
from pbem.games.warlords.names import OPTIONS, Catalog
from pbem.games.warlords.orders import IT, Named
from pbem.games.warlords.parsing import cues
from pbem.games.warlords.parsing.scope import WarlordsScope
from pbem.games.warlords.rules.cardbook import CARDS
from pbem.games.warlords.rules.opening import SET_UP

_NEARING = phrases(f"{TOWARD} | for")
_HEADS_FOR = phrases("approach | close in | make for | chase | follow | pursue | chase after/down")
_KILLS = "kill | destroy | slay | deal with | capture"
_ARMS = "with the/his/her/its/my/a sword/bow/axe/blade/club/claws/teeth/weapon"
_RANGES = [[word] for word in ("-", "to", "through", "thru", "->", "till", "until")]
_WALLS = "wall | walls | blockade | blockades | blocks | barricade | barricades | barrier | barriers"
_ARRIVING = f"{AT} | to | onto | into | -> | -"
_WORKS_ON = """curse | sac | sacrifice | freeze | kill | destroy | finish [off] | zap | blast | hurt | heal | protect
    | shield | arm | equip | boost | buff | hit | smite | nuke | enchant | damage | take out | get rid of | deal with
    | kill off | attack"""
_AMOUNTS = "damage | dmg | life | hp | health | point | points | pts | mp | mind point/points | round/rounds/turn/turns"


def _nouns(clause: Clause, role: str, side: Side | None = None) -> list[Named]:
    return [clause.scope.named(noun, side) for noun in clause.all(role)]


def _each(clause: Clause, role: str) -> list[Named]:
    """With "both Soldiers" as the two that there are."""
    found: list[Named] = []
    for noun in clause.all(role):
        pieces = clause.scope.fitting(noun) if noun.every else []
        is_exact = pieces and (noun.every == "all" or len(pieces) == 2) and len({p.controller for p in pieces}) == 1
        found += map(clause.scope.name_of, pieces) if is_exact else [clause.scope.named(noun)]
    return found


def _amount(clause: Clause) -> int | None:
    if (amount := clause.value("amount")) and amount > LIMIT:
        raise UnreadableOrder("amount", f"An amount is at most {LIMIT}.")
    return None if amount is None else int(amount)


def _options(clause: Clause) -> tuple[str, ...]:
    if len(words := tuple(noun.value for noun in clause.all("option"))) > 8:
        raise UnreadableOrder("too_many", "An order may have 8 options at most.")
    return words


def _aimed_side(clause: Clause) -> Side | None:
    """Whose piece "it" is, for the card being played."""
    source = clause.value("card") or clause.value("source")
    aims = CARDS[source].aims if source in CARDS and "card" in clause else ()
    return "own" if aims and aims[0].friendly else None


def _play(clause: Clause) -> list[Order] | None:
    scope: WarlordsScope = clause.scope
    cards, targets = clause.all("card"), _each(clause, "target")
    figures = [scope.data.by_name.get(card.value) for card in cards]
    is_summons = all(each.type == "creature" if each else clause.form is SUMMON for each in figures)
    if is_summons != (clause.form is SUMMON) and len({each and each.type for each in figures}) == 1:
        clause.cost += 1 if clause.verb in clause.form.words else 3
    # "Spend 3 on Heal"
    clause.cost += 6 * (clause.marked("card", ("on",)) and clause.verb not in ("spend", "use", "put"))
    clause.cost += clause.marked("amount", ("+",)) + 3 * (
        clause.marked("option", ("with",)) and clause.value("option") in scope.hand
    )
    clause.cost += 3 * (clause.verb == "use" and cards[0].value not in scope.hand)
    clause.cost += 3 * (scope.asked == SET_UP and not clause.is_plain)
    clause.cost += 3 * (
        scope.view is not None
        and is_summons
        and cards[0].value in scope.summoned
        and scope.hand.count(cards[0].value) < 2
    )
    if not clause.verb and not _is_short_for_play(clause, is_summons):
        return None
    aims = CARDS[cards[0].value].aims if cards[0].value in CARDS else None
    if aims is not None and not any(aim.count in ("many", "any") or aim.retargets for aim in aims):
        clause.cost += 4 * max(0, len(targets) - max(len(aims), is_summons))
    if is_summons and not aims:
        clause.cost += 4 * any(target.name for target in targets)
    earlier = clause.previous.all("card") if clause.previous and clause.previous.form is clause.form else []
    # Some options are also words that add nothing elsewhere.
    clause.cost += 2 * (clause.marked("option", ("as",)) and any(word.title() in OPTIONS for word in clause.noise))
    clause.cost += 2 * ("twice" in clause and "option" in clause)
    is_again = [card.value for card in (*earlier, *cards)].count(cards[0].value) > 1
    clause.cost += 4 * (is_again and scope.hand.count(cards[0].value) == 1)
    if len(cards) > 1 and (len(targets) not in (0, len(cards)) or "amount" in clause or "partner" in clause):
        clause.cost, clause.doubt = clause.cost + 3, "It does not say which card the rest is for."
    played: list[Order] = []
    for place, (card, each) in enumerate(zip(cards, figures, strict=True)):
        kind = orders.Summon if (each.type == "creature" if each else is_summons) else orders.Cast
        own = tuple(targets[place : place + 1] if len(cards) == len(targets) > 1 else targets)
        copies = card.count or (2 if card.every == "both" or "twice" in clause else 1)
        if card.every == "all" or (card.plural and not card.count and not card.every):
            copies = max(1, scope.hand.count(card.value))
        if copies > 10:
            return None
        if copies == len(own) > 1 and kind is orders.Summon:
            played += [kind(card.value, (target,)) for target in own]
        else:
            played += [kind(card.value, own, _amount(clause), _options(clause), clause.value("partner"))] * copies
    if is_summons:
        clause.focus = [_arrived(scope, card.value) for card in cards]
    elif cards[0].value == "Mind Contol":
        clause.focus = [replace(noun, side="own") for noun in clause.all("target") if noun.kind == "piece"]
    elif cards[0].value == "Counterspell" and clause.is_waiting and targets == [IT]:
        return [orders.Cast("Counterspell")]
    return played


def _is_short_for_play(clause: Clause, is_summons: bool) -> bool:
    """With no verb, as "Kill on Scout" and "Wrath the Scout" have none."""
    scope, card, target = clause.scope, clause["card"], clause.get("target")
    if is_summons != (clause.form is SUMMON) or (scope.view and card.value not in scope.hand):
        return False
    if card.value == "Kill" and target and "the" in target.marks and "target" not in clause.markers:
        clause.doubt = '"Kill" may mean the card, or an attack.'
    clause.cost += 1.25 * (is_summons and not target)
    if is_summons and scope.fitting(replace(card, kind="piece", owner="my")):
        clause.cost += 2 * (not card.count)
    return True


def _arrived(scope: WarlordsScope, card: str) -> Noun:
    """The creature just summoned: by name, unless it has a namesake."""
    has_namesake = not scope.view or card in scope.summoned or scope.fitting(Noun("piece", card))
    return Noun("piece", IT.name if has_namesake else card, "own")


def _respond(clause: Clause) -> Order | list[Order] | None:
    figures = clause.scope.data.by_name.get(clause.value("card"))
    if figures and figures.type == "creature":
        targets = tuple(_nouns(clause, "target"))
        return orders.Activate(Named(figures.name), targets, _amount(clause), _options(clause))
    return _play(clause)


def _counter(clause: Clause) -> Order | None:
    target = clause.get("target")
    if clause.value("card", "Counterspell") != "Counterspell":
        return None
    is_named = target and "pronoun" not in target.marks and target.value != IT.name
    return orders.Cast("Counterspell", tuple(_nouns(clause, "target")) if is_named else ())


def _use(clause: Clause) -> Order | None:
    source = clause["source"]
    if clause.verb in ("switch", "change", "set", "give") and "option" not in clause:
        return None
    if source.value in clause.scope.hand and source.cost >= ABSENT and not clause.is_waiting:
        # What is only in hand is used by playing it.
        return None
    clause.cost += 3 * ("inherited" in source.marks)
    clause.cost += 3 * (source.value in CARDS and not CARDS[source.value].abilities and "option" in clause)
    named, targets = clause.scope.named(source), tuple(_nouns(clause, "target"))
    return orders.Activate(named, targets, _amount(clause), _options(clause))


def _movers(clause: Clause, role: str) -> list[Named]:
    scope: WarlordsScope = clause.scope
    origin = clause.get("origin")
    nouns = [replace(noun, at=origin) if origin and noun.kind == "piece" else noun for noun in clause.all(role)]
    if any("unsure" in noun.marks for noun in nouns):
        clause.doubt = "It does not say which piece is to do it."
    # A piece that was named by its square has left it.
    clause.focus = [Noun("piece", IT.name, "own") if n.kind == "square" else replace(n, at=None) for n in nouns] or None
    if "except" not in clause:
        return [scope.named(noun, "own") for noun in nouns]
    if not scope.view or scope.summoned or len(nouns) != 1 or not (nouns[0].every or nouns[0].kind == "everyone"):
        raise UnreadableOrder("exception", "Name the pieces that are to do it.")
    spared = [piece for noun in clause.all("except") for piece in scope.fitting(noun)]
    group = scope.fitting(nouns[0] if nouns[0].every else Noun("piece", orders.CREATURE))
    return [scope.name_of(piece) for piece in group if piece.controller == scope.seat and piece not in spared]


def _move(clause: Clause) -> list[Order] | None:
    scope: WarlordsScope = clause.scope
    goals = [*clause.all("via"), *clause.all("goal")]
    if not clause.verb and ("piece" not in clause or (goals[-1].kind == "piece" and "goal" not in clause.markers)):
        return None
    named = [noun for noun in clause.all("piece") if not noun.marks & {"pronoun", "inherited"}]
    is_in_hand = any(noun.value in scope.hand and not scope.has_own(noun) for noun in named)
    is_in_hand |= any(goal.value in scope.hand and not scope.fitting(goal) for goal in goals)
    is_empty = (
        scope.view and not scope.has_moves and any(n.kind == "square" and not n.side for n in clause.all("piece"))
    )
    clause.cost += 3 * bool(is_empty and not clause.is_plain)
    if is_in_hand and not clause.is_plain:
        return None
    if len(clause.all("goal")) > 1 and any(goal.kind not in ("square", "heading") for goal in goals):
        return None
    if clause.verb == "warp" and "piece" in clause and clause["piece"].marks & {"inherited", "pronoun"}:
        del clause.fills["piece"]
    clause.cost += 3 * (scope.asked == SET_UP and not clause.is_plain)
    movers = _movers(clause, "piece")
    # "Move the Archer" lacks its goal, and does not send the Warlord to the Archer.
    is_bare = goals[-1].kind == "piece" and "goal" not in clause.markers
    if is_bare and clause.verb not in _HEADS_FOR and (not movers or "inherited" in clause["piece"].marks):
        return None
    is_to_self = goals[-1].value == WARLORD and goals[-1].side == "own" and (not movers or is_bare)
    if is_to_self or (goals[-1].value == IT.name and not (clause.is_plain or clause.is_waiting)):
        return None
    if not movers:
        clause.cost += 2 * ("origin" in clause and "origin" not in clause.markers)
        movers = [Named(WARLORD, square=clause.value("origin"))]
        if clause.verb != "warp" and clause.earlier and any(noun.value != WARLORD for noun in clause.earlier):
            movers, clause.doubt = [scope.named(clause.earlier[0])], "It does not say which piece is to move."
        clause.focus = [Noun("piece", movers[0].name, "own")]
    clause.cost += clause.verb == "go" and clause.marked("goal", ("for", "after")) and goals[-1].side == "enemy"
    is_nearing = clause.marked("goal", _NEARING) or "far" in clause or clause.verb in _HEADS_FOR
    is_nearing |= goals[-1].kind == "piece" and clause.marked("goal", ("on", "at"))
    if any(goal.kind == "heading" for goal in goals):
        # In "one step right to c7", the square says it all.
        square = goals[-1].value if goals[-1].kind == "square" else _reached(clause, goals)
        return [orders.Move(movers[0], Named(square=square))]
    if any(piece.seen_on == goals[0].value for piece in scope.fitting(clause.get("piece") or goals[0])[:1]):
        clause.cost += 3 * ("piece" in clause and not scope.has_moves)
    if len(movers) == len(clause.all("goal")) > 1:
        return [orders.Move(mover, scope.named(goal), is_nearing) for mover, goal in zip(movers, goals, strict=True)]
    clause.cost += 3 * sum(not link or link.endswith("and") for link in clause.links.get("goal", ())[1:])
    return [
        orders.Move(mover, scope.named(goal), is_nearing and goal is goals[-1]) for mover in movers for goal in goals
    ]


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


def _attack(clause: Clause) -> list[Order] | None:
    if clause["target"].kind == "choice":
        if [noun.value for noun in clause.all("attacker")] != [WARLORD]:
            return None
        clause.fills["target"] = [Noun("piece", WARLORD, "enemy", owner="enemy")]
    targets, attackers = _nouns(clause, "target", "enemy"), _movers(clause, "attacker")
    if "pronoun" in clause["target"].marks and clause.value("target") in clause.scope.goals:
        raise UnreadableOrder("pronoun", 'Name the target: "it" may be your own piece.')
    if any(target.several for target in targets):
        return None
    if clause.verb in phrases(_KILLS) and not attackers:
        clause.cost, clause.doubt = clause.cost + 2, "It may mean an attack, or a card."
    if clause.verb == "take" and not (
        clause.noise & {"out", "down"} or (attackers and clause["target"].side == "enemy")
    ):
        clause.cost, clause.doubt = clause.cost + 2, "It may mean an attack, or a move."
    is_missing = any(
        n.kind == "piece" and n.value != IT.name and not clause.scope.has_own(n) for n in clause.all("attacker")
    )
    clause.cost += bool(is_missing and clause.scope.view)
    if "mine" in clause:
        attackers = [Named(targets[0].name, side="my")]
    clause.cost += 1.5 * (len(targets) > 1) + 6 * (clause.verb == "x" and not attackers)
    # An attacker walks into range by itself.
    if (before := clause.previous) and before.marked("goal", ("after",)):
        clause.replaces = before.built == [orders.Move(by, targets[0], True) for by in attackers]
    squares = clause.value("square"), clause.value("exit")
    anyone: list[Named | None] = [*attackers] or [None]
    times = range(1 + ("twice" in clause))
    return [orders.Attack(target, by, *squares) for target in targets for by in anyone for _ in times]


def _discard(clause: Clause) -> list[Order]:
    return [orders.Discard(card.value) for card in clause.all("card") for _ in range(min(card.count or 1, 10))]


def _choose(clause: Clause) -> Order:
    clause.cost += 1.5 * bool(clause.scope.asked not in ("", "choice"))
    return orders.Choose(tuple(_nouns(clause, "target")))


def _ask(clause: Clause) -> object:
    when: Any = clause.value("when")
    if clause.verb.startswith(("stop", "don't", "do not", "no need")):
        when = "later" if when == "later" else "never"
    return cues.ASK_ME if when is None else orders.Snooze() if when == "later" else orders.SetAsk(when)


def _cancel(clause: Clause) -> list[Order] | None:
    numbers = sorted({noun.value for noun in clause.all("number")}, reverse=True)
    if not (clause.is_plain or clause.noise) or any(number > 999 for number in numbers):
        return None
    if not numbers and "all" not in clause and "standing orders" not in clause.noise:
        if not (clause.noise and clause.scope.view and len(clause.scope.view.choices.standing) == 1):
            raise UnreadableOrder(
                "cancel.which", 'Give its number from your letter, as in "cancel 1", or "cancel all".'
            )
        numbers = [1]
    # The numbers are the letter's, and each cancel renumbers those above it.
    gone = clause.scope.cancelled
    return [orders.Cancel(n - sum(other < n for other in gone)) for n in numbers] or [orders.Cancel()]


def _prefer(clause: Clause) -> Order:
    topic, words = clause.value("topic"), _options(clause)
    if topic in CARDS:
        if not (allowed := CARDS[topic].preferences):
            raise UnreadableOrder("prefer.topic", f"{topic} has no choice to settle beforehand.")
        if "default" not in clause and (len(words) != 1 or words[0] not in allowed):
            clause.cost += 2
            raise UnreadableOrder("prefer.choice", f"For {topic} you may prefer {listed(allowed, 'or')}.")
    clause.cost += 3 * bool(words and topic not in CARDS)
    return orders.Prefer(topic, tuple(_nouns(clause, "target")), words)


def _deck(clause: Clause) -> list[Order]:
    names: Catalog = clause.scope.names
    name, taken, added = clause.value("deck"), clause.all("taken"), clause.all("added")
    clause.is_faint &= not clause.scope.view
    walls = [orders.Blockade(())] * ("unwalled" in clause)
    if not (taken or added):
        return [orders.ChooseDeck(name), *walls]
    counts = Counter({n.card: n.count for deck in names.data.decks if deck.name == name for n in deck.cards})
    for card in taken:
        if (card.count or 1) > counts[card.value]:
            reason = f"The {name} deck has {counts[card.value] or 'no'} {card.value} to take out."
            raise UnreadableOrder("deck.changes", reason)
        counts[card.value] -= card.count or counts[card.value]
    for card in added:
        if not card.count:
            raise UnreadableOrder("deck.changes", f'Say how many to add, as in "2 {card.value}".')
        counts[card.value] += card.count
    cards = decklist.read_list(names.setup, names.cards, (f"{n} {card}" for card, n in counts.items()))
    return [orders.BuildDeck(cards), *walls]


def deck_list(names: Catalog, text: str) -> Order | None:
    """A list reads its own text. A ready-made deck, changed or not, is a form."""
    first = text.partition(",")[0]
    if not any(map(str.isdigit, first)) and not names.cards.get(first):
        return None
    if any(names.decks.get(word) for word in first.split()[:2]):
        return None
    return orders.BuildDeck(decklist.read_list(names.setup, names.cards, text.split(",")))


def _block(clause: Clause) -> Order | None:
    is_about_walls = clause.verb in clause.form.words or clause.noise.intersection(phrases(_WALLS)) or "none" in clause
    if not is_about_walls and clause.verb not in phrases(f"{_WALLS} | block off | wall off"):
        return None
    if "none" in clause or "square" not in clause:
        is_none = "none" in clause and "square" not in clause and (clause.verb or clause.value("none") == "walls")
        return orders.Blockade(()) if is_none else None
    squares: list[str] = []
    links = clause.links["square"] or [""] * len(clause.all("square"))
    for place, (noun, link) in enumerate(zip(clause.all("square"), links, strict=False)):
        is_range = place and (link.split()[-1:] in _RANGES or link == "between and")
        squares += rectangle(squares[-1], noun.value) if is_range else [noun.value]
        squares.append(noun.value)
    clause.is_faint = False
    return orders.Blockade(tuple(dict.fromkeys(squares)))


_TARGETS = "piece square castle:1"
_AMOUNT = Role(
    "amount",
    "number",
    """for | during | by | x | + | [with/for/at] x = | at | paying | spending
    | with""",
    1,
    optional=True,
)
_OPTION = Role("option", "option", "as | to | into | with | in", None, plural=True, optional=True)
_GRANTED = Role("option", "option", _OPTION.markers, 2.5, plural=True, optional=True)
_PARTNER = Role("partner", "card:0.5", "with", None, optional=True)
_TARGET = Role(
    "target",
    _TARGETS,
    f"""{AIMED} | for | between | from
    | to get/bring/fetch/raise/save/hit/kill/finish [back/off]""",
    0.75,
    _aimed_side,
    plural=True,
    optional=True,
)
_CARD = Role("card", "card", f"{WITH} | on", plural=True, is_verb=True)
_AT_HOME = (
    "next to my castle | beside/by/near/at/on my/the castle | at home | into play | from [my] hand | out | in | up"
)
_SPENT = "my/the last/other/remaining 1/2/3/4/5/6/two/three/four points | my/the last/other/remaining point/points"
_IN_ANSWER = "back | mode | off | in response/answer/reply | spell | card | from [my] hand | right back | worth"

SUMMON = Form(
    ("summon",),
    "summon CARD [at SQUARE] [for X] [as OPTION]",
    "Bring in a creature.",
    _play,
    [_CARD, Role("target", "square piece:1", _ARRIVING, 0.5, plural=True, optional=True), _AMOUNT, _OPTION, _PARTNER],
    everyday="""bring | bring in/out/on/forth | get | get out | put | put out/down | place | deploy | field | call [up]
        | come in/out/on | gimme | give me | release | drop | hide | raise | spawn | conjure | add | sum | summ | sm | s
        | out comes | recruit | have | want""",
    noise=f"{_AT_HOME} | {_AMOUNTS} | mode | card | creature | on/onto the board",
    verbless=1.75,
)
CAST = Form(
    ("cast", "play"),
    "cast CARD [on TARGET, ...] [for X] [as OPTION]",
    "Cast a spell.",
    _play,
    [_CARD, _TARGET, _AMOUNT, _OPTION, _PARTNER, cues.REPEAT, flag("twice", "twice | two times")],
    everyday=f"""use | put | give | lay [down] | place | drop | set | throw | slap | stick | pop | apply | spend | do
        | c | make | chuck | fire | unleash | send | get | {_WORKS_ON}""",
    noise=f"{_IN_ANSWER} | {_AMOUNTS} | {_SPENT}",
    verbless=1.5,
)
_ATTACKER = Role("attacker", "piece everyone square:0.5", WITH, 2, "own", subject=True, plural=True, optional=True)
_EXCEPT = Role("except", "piece", EXCEPT, None, plural=True, optional=True)
_GOALS = f"{TO} | then [to] | {TOWARD} | {BESIDE} | for | {AT}"
FORMS = (
    SUMMON,
    CAST,
    Form(
        ("respond",),
        "respond with CARD [on TARGET]",
        "Cast a fast spell in answer.",
        _respond,
        [Role("card", "card", f"{WITH} | by casting/playing", 1), _TARGET, _AMOUNT, _OPTION, cues.REPEAT],
        everyday="answer | reply | react",
        noise=f"{_IN_ANSWER} | {_AMOUNTS}",
    ),
    Form(
        ("counter",),
        "counter it|CARD",
        "Cast Counterspell.",
        _counter,
        [Role("target", "piece", optional=True), Role("card", "card", WITH, None, optional=True), cues.REPEAT],
        noise=_IN_ANSWER,
    ),
    Form(
        ("use",),
        "use CARD [on TARGET] [for X] [as OPTION]",
        "Use an ability of a card in play.",
        _use,
        [Role("source", "piece square:1", "of", side="own", subject=True), _TARGET, _AMOUNT, _GRANTED, cues.REPEAT],
        everyday="activate | trigger | give | switch | change | set",
        noise=f"['s] ability/power/special | its/his/her ability/power | mode | [at] the top [card] of | {_AMOUNTS}",
    ),
    Form(
        ("move", "go", "walk", "warp"),
        "move PIECE to|toward SQUARE|PIECE",
        'The route is found for you. With "toward" the piece gets as near as it can.',
        _move,
        [
            Role("piece", "piece everyone square:0.5", "with", 0, "own", subject=True, plural=True, optional=True),
            Role("origin", "square", FROM, 0.5, optional=True),
            Role("goal", "square piece:0.25 castle heading:0.5", _GOALS, 0.75, plural=True),
            Role("via", "square", VIA, None, plural=True, optional=True),
            flag("far", AS_FAR),
            _EXCEPT,
        ],
        everyday=f"{MOVE} | m | chase | chase after/down | follow | pursue | fly | tp | teleport",
        guesses=f"guard | defend | {ANY_VERB}",
        noise=f"""{ON_THE_WAY} | home | square | one/two/three/four/five/six square/squares/step/steps
            | through/via/using the portal""",
        verbless=1,
    ),
    Form(
        ("attack", "shoot", "hit"),
        "attack TARGET [with PIECE] [from SQUARE]",
        "The attacker first walks into range if it has to.",
        _attack,
        [
            Role(
                "target",
                "piece square",
                "at | on | against | into | -> | >",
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
        ],
        everyday=f"""{ATTACK} | {SHOOT} | charge | finish [off] | take out/down | go after | gang up | take
            | go over and attack/hit | set upon | {_KILLS}""",
        guesses=f"get | {ANY_VERB}",
        noise=f"[standing] next to him/her/it/me | back | off | out | down | {_ARMS}",
    ),
    Form(
        ("discard",),
        "discard CARD",
        "Name what goes if you finish with too many cards.",
        _discard,
        [Role("card", "card", plural=True)],
        everyday="throw away/out | ditch | dump | bin | toss",
    ),
    Form(
        ("choose",),
        "choose TARGET, ...",
        "Answer a card that leaves you a choice.",
        _choose,
        [Role("target", "piece square", plural=True)],
        everyday="pick | select",
    ),
    Form(
        ("ask",),
        "ask always|default|never, ask when CUE, or ask nothing until my turn",
        f'When the game waits for your answer. "if CUE then ORDER [repeat]" answers with no letter. A cue is one of '
        f"{cues.CUES}.",
        _ask,
        [
            Role(
                "when",
                optional=True,
                choices={
                    "always": "always | every time | about everything",
                    "default": "default",
                    "never": "never",
                    "later": "[nothing] until/till my [next] turn",
                },
            )
        ],
        everyday="""let me know | warn | wake | stop asking/bothering/emailing/pestering | don't ask/bother | do not ask
            | no need to ask""",
        noise="me | any more | anymore | about these/this/them/those/it/responses | about these things | in future",
    ),
    Form((), "pass until my turn", "", lambda clause: orders.Snooze(), everyday="pass until/till my [next] turn"),
    Form(
        ("cancel",),
        "cancel NUMBER|all",
        "Drop standing orders.",
        _cancel,
        [Role("number", "number", "number | no. | #", plural=True, optional=True), flag("all", "all [of] | both [of]")],
        everyday="drop | get rid of | forget | remove | delete | scrap | clear",
        noise="standing order | standing orders | order | orders",
    ),
    Form(
        ("policy",),
        "policy careful|press|stop",
        "What your other orders do after an enemy answers.",
        lambda clause: orders.SetPolicy(clause.value("policy")),
        [Role("policy", choices={word: word for word in ("careful", "press", "stop")})],
    ),
    Form(
        ("prefer",),
        "prefer discard|sacrifice|draw|CARD: CHOICE, ...",
        "Settle a forced choice beforehand.",
        _prefer,
        [
            Role("topic", "card", choices={word: f"[to] {word} [from]" for word in ("discard", "sacrifice", "draw")}),
            Role("target", "piece square", plural=True, optional=True),
            Role("option", "option", plural=True, optional=True),
            flag("default", "default"),
        ],
    ),
    Form(
        ("deck",),
        "deck NAME, or deck 4 CARD, 3 CARD, ...",
        'Before play. A list may also go a card a line. "deck Crypt without 2 Blob, with 2 Imp" changes one.',
        _deck,
        [
            Role("deck", "deck", "with | for | as"),
            Role(
                "taken",
                "card",
                "[but] without/minus/swap/swapping/replace/replacing/remove/drop [out] | instead of | in place of",
                None,
                plural=True,
                optional=True,
            ),
            flag("unwalled", "with no walls/blockades | without [any] walls/blockades"),
            Role("added", "card", "[but] with/plus/add | for", None, plural=True, optional=True),
        ],
        everyday="""take | pick | choose | use | play | try | go | have | want | like | select | give me/us | run
            | fancy""",
        noise="""deck | one | is fine/good | will do | it is | sounds good/fun | it's | as my deck | ready made
            | ready - made""",
        verbless=1,
    ),
    Form(
        ("block", "blockade"),
        "block SQUARE SQUARE-SQUARE ...",
        "Before play: place blockades.",
        _block,
        [
            Role(
                "square",
                "square",
                f"""{AT} | from | along | across | over | between | [across/along/over/up/down/through] to | - | ->
                    | through | thru | till | until""",
                plural=True,
                optional=True,
            ),
            Role(
                "none",
                optional=True,
                choices={
                    "nothing": "nothing | none",
                    "walls": """[with/but] no/without/skip [any/the] wall/walls/blockade/blockades/blocks/block
                        | don't need/want [any] walls/blockades | zero walls/blockades""",
                },
            ),
        ],
        everyday=f"""{_WALLS} | block off | wall off | put [up] | place | build | add | have | want | like | set up
            | blk""",
        noise=f"{_WALLS} | square | squares | another [one] | one | needed | with [a] | off | row/line of | running",
        verbless=1,
    ),
    Form(
        (),
        "with the points that are left",
        "",
        lambda clause: [],
        [Role("amount", "number", optional=True), Role("points", choices={True: "point | points | mp | mind points"})],
        everyday="use | spend | with",
        noise="[the/my] other/remaining/last/spare/leftover | my | the rest of my/the | left | left over",
    ),
    shared.staying("piece everyone"),
    Form(
        (),
        "keep CARD",
        "",
        shared.left_out,
        [
            Role("piece", "card", plural=True),
            Role("when", choices={True: "for later | for next turn | in hand/reserve | back"}),
        ],
        everyday="keep | save | hold | hold/hang on to",
    ),
    shared.sparing("piece card"),
)
