"""Read Warleader's orders. docs/warleader-orders.md lists their forms."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, get_args

from pbem.engine import Condition, Grammar, Order, Setup, UnreadableOrder, Verb, listed, tidy
from pbem.games.warleader import corrections, orders, reference
from pbem.games.warleader.figures import UnitClass, UnitFigures
from pbem.games.warleader.hexes import Direction, Hex, is_hex
from pbem.games.warleader.orders import ANY, CHARGERS, NEAREST, NEVER, PHASES, WEAKEST
from pbem.games.warleader.words import Phrase, Words, tokens

LONGEST_PATH = 20
_FILTERS = {
    **dict.fromkeys(("any", "anyone", "anything", "all", "will", "nearest"), ANY),
    **dict.fromkeys(("chargers", "charger", "charges", "charging"), CHARGERS),
    **dict.fromkeys(("never", "nobody", "nothing", "none"), NEVER),
    **{word: name for name in get_args(UnitClass) for word in (name, name + "s")},
}
_PHASES: dict[str, str] = {
    **{phase: phase for phase in PHASES},
    "defence": "defense",
    "orders": "order",
    "move": "movement",
}


def _stack(p: Phrase) -> tuple[str, ...] | None:
    if not (units := p.friends()):
        p.stuck()
        return None
    groups = sum(p.words.data.roster[id].figures.is_group for id in units)
    if groups > 1 or len(units) - groups > 2:
        raise UnreadableOrder("stack", "Only one GC and two ICs go together. Give the others a line of their own.")
    return tuple(units)


def _unit(p: Phrase) -> str | None:
    if not (unit := p.unit()):
        p.stuck()
    return unit


def _target(p: Phrase) -> str | None:
    if not (target := p.target()):
        p.stuck()
    return target


def _facing(p: Phrase) -> Direction | None:
    before = list(p.left)
    p.word("and", "then")
    if p.word("face", "facing", "turn", "turning", "rotate"):
        p.word("to")
        if facing := p.direction():
            return facing
    p.left = before
    return None


def _hexes(p: Phrase) -> list[Hex]:
    hexes: list[Hex] = []
    while True:
        before = list(p.left)
        p.word("and", "then", "to")
        if not (hex := p.hex()):
            p.left = before
            return hexes
        hexes.append(hex)


def _short(path: Sequence[Any]) -> tuple[Any, ...]:
    if len(path) > LONGEST_PATH:
        raise UnreadableOrder("too_many", f"A path has at most {LONGEST_PATH} hexes.")
    return tuple(path)


def _via(p: Phrase) -> list[Hex]:
    return _hexes(p) if p.word("via", "through", "by way of", "along") else []


def _steps(p: Phrase) -> list[Direction]:
    """Either "3 N 2 NE" or "N 3 NE 2"; a bare direction is one step."""
    steps: list[Direction] = []
    counts_first = None
    while True:
        before = list(p.left)
        p.word("and", "then")
        count = p.number()
        if not (side := p.direction()):
            p.left = before
            return steps
        counts_first = count is not None if counts_first is None else counts_first
        count = p.number() if count is None and not counts_first else count
        steps += [side] * (1 if count is None else count)


def _move(p: Phrase) -> Order | None:
    if not (units := _stack(p)):
        return None
    if p.word("from") and not p.hex():
        return None
    p.word("back")
    via = _via(p)
    link = p.word("towards", "toward", "to", "into", "onto", "at")
    toward = link in ("toward", "towards")
    steps = [] if via or toward else _steps(p)
    goal = None
    if not steps:
        path = _hexes(p)
        goal = path.pop() if path else p.target() or (via.pop() if via and not link else None)
        via += [*path, *_via(p)]
        via = via[:-1] if via and via[-1] == goal else via
    facing = _facing(p)
    if steps:
        return orders.March(units, _short(steps), facing)
    if goal:
        return orders.Move(units, goal, _short(via), toward, facing)
    p.stuck()
    return orders.Face(units, facing) if facing and not link else None


def _face(p: Phrase) -> Order | None:
    units = _stack(p)
    p.word("to face", "to", "toward", "towards")
    return orders.Face(units, facing) if units and (facing := p.direction()) else None


def _advance(p: Phrase) -> Order | None:
    if not (units := _stack(p)):
        return None
    link = p.word("to", "into")
    hex = p.hex()
    side = None if hex else p.direction()
    p.word("straight ahead", "ahead", "forward")
    return orders.Advance(units, hex, side, _facing(p)) if hex or side or not link else None


def _actor_and_target(p: Phrase, able: Callable[[UnitFigures], object]) -> tuple[tuple[str, ...], str] | None:
    """Either "X at Y" or "Y with X". X may be left out if only one unit could be meant."""
    p.word("with")
    before = list(p.left)
    units = [] if p.word("at", "on") else p.friends()
    p.word("at", "on", "against", "into")
    if units and (target := p.target()) and not p.word("with", "using"):
        return tuple(units), target
    p.left = before
    p.word("at", "on")
    if not (target := _target(p)):
        return None
    if p.word("with", "using"):
        return (stack, target) if (stack := _stack(p)) else None
    p.word("at", "on", "against", "into")
    p.stuck()
    roster = p.words.data.roster
    foes = (
        [] if is_hex(target) else [u.id for u in roster.values() if u.seat != roster[target].seat and able(u.figures)]
    )
    return ((foes[0],), target) if len(foes) == 1 else None


def _fire(p: Phrase) -> Order | None:
    found = _actor_and_target(p, lambda figures: figures.fire)
    return orders.Fire(found[0][0], found[1]) if found and len(found[0]) == 1 else None


def _charge(p: Phrase) -> Order | None:
    found = _actor_and_target(p, lambda figures: figures.class_ == "cavalry")
    return orders.Charge(found[0][0], found[1], _short(_via(p))) if found and len(found[0]) == 1 else None


def _strike(p: Phrase) -> Order | None:
    found = _actor_and_target(p, lambda figures: False)
    p.word("else any")
    return orders.Strike(found[0][0], found[1]) if found and _together(p, found[0]) else None


def _attack(p: Phrase) -> Order | None:
    found = _actor_and_target(p, lambda figures: False)
    return orders.Attack(*found) if found and _together(p, found[0]) else None


def _together(p: Phrase, units: tuple[str, ...]) -> bool:
    return len(units) <= 3 and sum(p.words.data.roster[id].figures.is_group for id in units) <= 1


def _build(p: Phrase) -> Order | None:
    things = "stakes", "earthworks", "earthwork", "field defenses", "defenses", "defences", "in"
    p.word(*things)
    p.word("with")
    unit = _unit(p)
    p.word(*things)
    return orders.Build(unit) if unit else None


def _spell(p: Phrase) -> str | None:
    if not p.words.spells:
        raise UnreadableOrder("no_magic", "This scenario has no spells or prayers.")
    if not (spell := p.spell()):
        p.stuck("spell")
    return spell


def _invoke(p: Phrase) -> Order | None:
    """Whether it is cast or prayed for follows from what it is, whichever verb was used."""
    p.word("with")
    spell = p.spell()
    unit = None if spell else p.unit()
    if not spell:
        p.word("for")
        if not (spell := _spell(p)):
            return None
    if not unit and p.word("with", "by") and not (unit := _unit(p)):
        return None
    p.word("on", "at", "upon", "to", "in", "into", "for")
    target = _target(p)
    if not unit and p.word("with", "by", "using") and not (unit := _unit(p)):
        return None
    kind = orders.Pray if p.words.data.spells[spell].kind == "prayer" else orders.Cast
    return kind(spell, target, unit) if target else None


def _release(p: Phrase) -> Order | None:
    spell = _spell(p)
    p.word("on", "at", "from")
    return orders.Release(spell, None if p.done else _target(p)) if spell else None


def _deploy(p: Phrase) -> Order | None:
    if p.word("stakes"):
        return _stakes(p)
    units = _stack(p)
    p.word("at", "in", "on", "to")
    hex = p.hex()
    return orders.Deploy(units, hex, _facing(p) or p.direction()) if units and hex else None


def _stakes(p: Phrase) -> Order | None:
    p.word("at", "in", "on")
    hex = p.hex()
    return orders.Stakes(hex, _facing(p) or p.direction()) if hex else None


def _phase(p: Phrase) -> Any:
    word = p.word(*_PHASES)
    p.word("phase")
    return _PHASES.get(word or "")


def _pause(p: Phrase) -> Order | None:
    if p.word("before"):
        phase = _phase(p)
        return orders.Pause(PHASES[PHASES.index(phase) - 1]) if phase in PHASES[1:] else None
    linked = p.word("after")
    phase = _phase(p)
    p.word("here")
    return orders.Pause(phase) if phase or not linked else None


def _standing(p: Phrase) -> Order | None:
    p.word("orders", "order")
    p.word("for")
    verbs = "hold fire", "fire", "fires", "shoot", "cast", "casts", "strike", "strikes"
    verb, unit = p.word(*verbs), _unit(p)
    verb = verb or p.word(*verbs)
    if not unit or not verb:
        return None
    if verb == "hold fire":
        return orders.StandingFire(unit, NEVER)
    if verb.startswith("cast"):
        return _standing_cast(p, unit)
    p.word("at", "on")
    target = _FILTERS.get(p.word(*_FILTERS) or "") or p.unit()
    if verb.startswith("strike"):
        p.stuck()
        return orders.StandingStrike(unit, target) if target and target != NEVER else None
    within = phase = None
    while not p.done:
        if p.word("within", "range"):
            if (within := p.number()) is None:
                return None
        elif not p.word("in", "during"):
            if not target:
                p.stuck()
            return None
        elif (phase := _phase(p)) not in ("movement", "defense"):
            raise UnreadableOrder("phase", "The Defender fires in the Movement and Defense Phases (rules 3.13, 3.14).")
    return orders.StandingFire(unit, target or ANY, within, phase)


def _standing_cast(p: Phrase, unit: str) -> Order | None:
    spell = _spell(p)
    target = phase = keep = None
    while spell and not p.done:
        if p.word("keep", "keeping"):
            if (keep := p.number()) is None:
                return None
            p.word("points", "point")
        elif p.word("in", "during"):
            if (phase := _phase(p)) not in ("defense", "battle"):
                raise UnreadableOrder(
                    "phase", "The Defender casts in the Defense and Battle Phases (rules 3.14, 3.15)."
                )
        elif target:
            return None
        else:
            p.word("on", "at")
            word = p.word(WEAKEST, "weakest", NEAREST)
            if not (target := WEAKEST if word == "weakest" else word or _target(p)):
                return None
    return orders.StandingCast(unit, spell, target or NEAREST, phase, keep) if spell else None


def _cancel(p: Phrase) -> Order | None:
    everyone = p.word("all", "everything")
    named = p.word("standing orders", "standing")
    p.word("for", "of")
    if p.done:
        return orders.Cancel() if everyone or named else None
    return orders.Cancel(unit) if (unit := _unit(p)) else None


def _ask(p: Phrase) -> Order | None:
    p.word("me")
    p.word("at", "on")
    word = p.word("contact", "never")
    return orders.Ask(word == "contact") if word else None


def _condition(p: Phrase) -> Condition | None:
    subject = p.target(located=False)
    if not subject:
        p.stuck()
        return None
    negated = p.word("is not", "isn't", "are not", "aren't", "is", "are") not in ("is", "are", None)
    if is_hex(subject):
        word = p.word("empty", "open", "free", "occupied")
        return orders.HexIsEmpty(subject, negated != (word == "occupied")) if word else None
    state: Any = p.word("fit", "shaken", "broken", "fleeing", "gone", "eliminated", "dead", "engaged", "pinned")
    return orders.UnitIs(subject, "gone" if state in ("eliminated", "dead") else state, negated) if state else None


@dataclass(frozen=True)
class _Form:
    words: str
    usage: str
    summary: str
    read: Callable[[Phrase], Order | None]


_FORMS = (
    _Form("deploy place", "deploy UNIT at HEX [facing DIRECTION]", "Before the battle.", _deploy),
    _Form("stakes", "stakes at HEX [facing DIRECTION]", "Before the battle, if the scenario gives you any.", _stakes),
    _Form(
        "move march withdraw",
        "move UNIT [and UNIT] to|toward HEX|UNIT [via HEX ...] [face DIRECTION]",
        'The route is found for you. Steps such as "N N NE" will do instead.',
        _move,
    ),
    _Form("attack", "attack ENEMY with UNIT", "Get into contact by the best side, and strike.", _attack),
    _Form("charge", "charge UNIT at ENEMY [via HEX ...]", "Fit Cavalry, from three hexes or more.", _charge),
    _Form("fire shoot", "fire UNIT at ENEMY", "In the Skirmish Phase or, below its move, in Battle.", _fire),
    _Form("strike melee", "strike ENEMY with UNIT", "Choose a melee target. Otherwise the best is taken.", _strike),
    _Form("face rotate", "face UNIT DIRECTION", "In the Movement Phase if it can, or else in Advance.", _face),
    _Form("build dig", "build with UNIT", "Infantry spends its move on stakes, then on an earthwork.", _build),
    _Form("advance", "advance UNIT [to HEX|DIRECTION] [face DIRECTION]", "One more hex, after the fighting.", _advance),
    _Form("cast", "cast SPELL on TARGET [with UNIT]", "Once each in Skirmish, Movement and Battle.", _invoke),
    _Form("pray", "pray PRAYER on TARGET [with UNIT]", "Once a turn for each side.", _invoke),
    _Form("release", "release SPELL [on TARGET]", "Stop paying for a lasting spell.", _release),
    _Form("pause", "pause [after PHASE]", "See the results so far, and then go on.", _pause),
    _Form(
        "standing",
        "standing UNIT fire any|chargers|never|CLASS|ENEMY [within N] [in movement|defense], or standing UNIT cast "
        "SPELL on nearest|weakest engaged|TARGET [in defense|battle] [keep N], or standing UNIT strike CLASS|ENEMY",
        "Secret orders for the enemy's turn.",
        _standing,
    ),
    _Form("cancel", "cancel UNIT|all", "Drop standing orders.", _cancel),
    _Form("ask", "ask contact|never", "Whether to be woken when the enemy charges or engages you.", _ask),
)
_VERBS = [word for form in _FORMS for word in form.words.split()]
# The verbs for which a heading makes a choice.
_OF_SEVERAL_PHASES = {
    **dict.fromkeys(("skirmish", "defense", "battle"), "fire|shoot|cast"),
    "movement": "cast",
    "advance": "face|rotate",
}
_SYNONYMS = {"turn": "face", "wheel": "face", "go": "move", "retreat": "move", "put": "deploy", "fortify": "build"}


def _whole(words: Words, read: Callable[[Phrase], Any], text: str) -> Any:
    phrase = Phrase(words, text)
    found = read(phrase)
    return found if phrase.done else None


def _rewordings(text: str) -> Iterator[str]:
    """ "Lancers charges Axes 1" has its verb in the middle, and "Whet on Lancers" has none."""
    parts = tokens(text)
    for index, part in enumerate(parts[:7]):
        word = part.lower()
        for stem in dict.fromkeys((word, word.removesuffix("s"), word.removesuffix("es"))):
            if (verb := _SYNONYMS.get(stem, stem)) in _VERBS:
                yield " ".join([verb, *parts[:index], *parts[index + 1 :]])
    yield from (f"{verb} {text}" for verb in ("standing", "cast") if len(parts) > 1)
    if len(parts) > 2 and "to" in parts:
        yield f"move {text}"


def _expand(words: Words, text: str) -> list[str]:
    """ "advance Spears 1 and Spears 2" is an order for each."""
    parts = tokens(text)
    for start in range(1, len(parts)):
        phrase = Phrase(words, " ".join(parts[start:]))
        try:
            units = phrase.friends()
        except UnreadableOrder:
            break
        stacks: list[list[str]] = []
        for id in units:
            joins = stacks and not words.data.roster[id].figures.is_group and len(stacks[-1]) < 3
            stacks = [*stacks[:-1], [*stacks[-1], id]] if joins else [*stacks, [id]]
        if len(stacks) > 1:
            return [" ".join([*parts[:start], listed(stack), *phrase.left]) for stack in stacks]
    return [text]


def _under_headings(words: Words, lines: list[str]) -> list[str]:
    """A phase, or "standing", on a line of its own applies to the orders below it."""
    heading, result = "", []
    for line in lines:
        text = tidy(line)
        if found := re.fullmatch(rf"\W*({'|'.join(PHASES)}|defence|standing)(?: phase| orders)?\W*", text, re.I):
            heading, line = _PHASES.get(found[1].lower(), "standing"), ""
        elif heading == "standing" and _reads_as_standing(words, text):
            line = f"standing {text}"
        elif verbs := _OF_SEVERAL_PHASES.get(heading):
            line = re.sub(rf"(^|; ?)(?=(?:{verbs}) )", rf"\1{heading}: ", text, flags=re.I)
        result.append(line)
    return result


def _reads_as_standing(words: Words, text: str) -> bool:
    try:
        return bool(_whole(words, _standing, text))
    except UnreadableOrder:
        # Then it is a botched one, if it has the verb of one.
        return bool(re.search(r"\b(fire|cast|strike)\b", text, re.I)) and not text.lower().startswith("standing")


def grammar(setup: Setup) -> Grammar:
    words = Words(setup)
    return Grammar(
        [Verb(tuple(f.words.split()), f.usage, f.summary, partial(_whole, words, f.read)) for f in _FORMS],
        mentions=words.mentions,
        condition=partial(_whole, words, _condition),
        condition_usage='"UNIT is [not] fit|shaken|broken|fleeing|gone|engaged|pinned" or "HEX is [not] empty"',
        phases=PHASES,
        rewordings=_rewordings,
        expand=partial(_expand, words),
        gather=partial(_under_headings, words),
        lookup=partial(reference.look_up, words),
        lookup_word="unit",
        corrections=[
            Verb((word,), usage, summary, partial(_whole, words, read))
            for word, usage, summary, read in corrections.FORMS
        ],
    )
