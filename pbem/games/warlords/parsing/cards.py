"""Playing and using cards, as forms."""

from typing import Any

from msgspec.structs import replace

from pbem.engine import End, Order, UnreadableOrder
from pbem.engine.parsing import ABSENT, ANY_VERB, Clause, Form, Noun, Role, Side, flag, is_english, is_small_talk
from pbem.engine.parsing.english import AIMED, AT, WITH, phrases
from pbem.games.warlords.content.catalog import OPTIONS
from pbem.games.warlords.model import orders
from pbem.games.warlords.model.figures import LIMIT, WARLORD
from pbem.games.warlords.model.orders import IT, Named
from pbem.games.warlords.parsing import cues
from pbem.games.warlords.parsing.roles import all_named, one_of, options_of
from pbem.games.warlords.parsing.scope import WarlordsScope
from pbem.games.warlords.rules.definitions import CARDS, Definition
from pbem.games.warlords.rules.opening import SET_UP

_ARRIVING = f"{AT} | to | upon | onto | into | -> | -"
_WORKS_ON = """curse | sac | sacrifice | freeze | kill | destroy | finish [off] | zap | blast | hurt | heal | protect
    | shield | arm | equip | boost | buff | hit | smite | nuke | enchant | damage | take out | get rid of | deal with
    | kill off | attack | stop"""
_AMOUNTS = """damage | dmg | [extra/more] life | point/points of damage/life | to do | hp | health | point | points
    | pts | mp | mind point/points | extra | round/rounds/turn/turns"""


def _aimed_card(clause: Clause) -> Definition | None:
    """The card that the targets, the amount and the options are for. With Spellhack, that is its partner."""
    card = CARDS.get(clause.value("card"))
    return CARDS.get(clause.value("partner"), card) if card and card.carries else card


def _each(clause: Clause, role: str) -> list[Named]:
    """With "both Soldiers" as the two that there are."""
    found: list[Named] = []
    aims = card.aims if (card := _aimed_card(clause)) else ()
    is_on_board = any(aim.noun.startswith("a creature") and "pile" not in aim.noun for aim in aims)
    for noun in clause.all(role):
        pieces = clause.scope.fitting(noun) if noun.every else []
        is_exact = pieces and (noun.every == "all" or len(pieces) == 2) and len({p.controller for p in pieces}) == 1
        if is_exact:
            found += map(clause.scope.name_of, pieces)
        else:
            found.append(one_of(clause, noun) if is_on_board else clause.scope.named(noun))
    return found


def _amount(clause: Clause) -> int | None:
    if (amount := clause.value("amount")) and amount > LIMIT:
        raise UnreadableOrder("amount", f"An amount is at most {LIMIT}.")
    card = _aimed_card(clause)
    if card and card.x is None and amount is not None and "amount" not in clause.markers and not clause.noise:
        # "Summon Mummy 1" gives the name that it will have.
        clause.cost += amount > 4 or card.figures.type != "creature"
        return None if card.figures.type == "creature" else int(amount)
    if card and card.x is None and amount is not None and (clause.noise or not clause.is_plain):
        # "For 8 points" may only repeat its cost.
        clause.cost += 4 * (amount != card.figures.cost)
        amount = None if amount == card.figures.cost else amount
    return None if amount is None else int(amount)


def _aimed_side(clause: Clause) -> Side | None:
    """Whose piece "it" is, for the card being played."""
    aims = card.aims if (card := _aimed_card(clause)) else ()
    return "own" if aims and aims[0].friendly else None


def _play(clause: Clause) -> list[Order] | None:
    scope: WarlordsScope = clause.scope
    cards, targets = clause.all("card"), _each(clause, "target")
    # "In the corner at a13" is one place.
    targets = list(dict.fromkeys(targets)) if "castle" in (noun.kind for noun in clause.all("target")) else targets
    if "place" in clause:
        # "Clone my Phantom onto b13"
        if len(targets) != 1 or not (spell := _aimed_card(clause)) or len(spell.aims) < 2:
            return None
        targets.append(scope.named(clause["place"]))
    figures = [scope.data.by_name.get(card.value) for card in cards]
    is_summons = all(each.type == "creature" if each else clause.form is SUMMON for each in figures)
    if is_summons != (clause.form is SUMMON) and len({each and each.type for each in figures}) == 1:
        clause.cost += 1 if clause.verb in clause.form.words else 3
    if clause.verb == ANY_VERB and not clause.marked("card", ("with", "using")):
        return None
    if is_summons and (clause.verb in phrases(_WORKS_ON) or (clause.verb == "use" and clause.is_waiting)):
        return None
    if clause.verb == "drop" and not (targets or clause.noise):
        clause.doubt = '"Drop" may mean to play it, or to do without it.'
    # "Spend 3 on Heal"
    clause.cost += 6 * (
        clause.marked("card", ("on",)) and clause.verb.partition(" ")[0] not in ("spend", "use", "put", "burn")
    )
    clause.cost += 6 * (clause.marked("card", ("to",)) and cards[0].value != "Sleep")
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
    if not clause.verb and cards[0].value in scope.cast and scope.hand.count(cards[0].value) == 1:
        # Its one copy is in play by now, so "Absorb 11" uses it.
        return [orders.Activate(Named(cards[0].value), tuple(targets), clause.value("amount"))]
    if not clause.verb and not _is_short_for_play(clause, is_summons):
        return None
    if not targets and clause.verb in ("", *CAST.words) and _follows_list_of_cards(clause):
        clause.cost += (ABSENT + 1) * len(cards)
    aims = aimed.aims if (aimed := _aimed_card(clause)) else None
    if aims is not None and not any(aim.count in ("many", "any") or aim.retargets for aim in aims):
        clause.cost += 4 * max(0, len(targets) - max(len(aims), is_summons * _copies(clause, cards[0])))
    is_unaimed = aims and aims[0].count == "one" and not (targets or is_summons or clause.is_waiting)
    clause.cost += 2 * bool(is_unaimed and not clause.is_plain)
    # "For me" may be its target.
    clause.cost += bool(aims and not targets and "<filler>" in clause.noise)
    # "The Poltergeist throws it at him" summons nothing.
    clause.cost += 6 * (
        is_summons and clause.form is not SUMMON and any(target.name for target in targets) and not aims
    )
    if is_summons and not aims:
        clause.cost += 4 * any(target.name for target in targets)
    if not is_summons:
        _mind_everyday_name(clause)
    earlier = clause.previous.all("card") if clause.previous and clause.previous.form is clause.form else []
    clause.cost += 2 * _passes_over_option(clause)
    if "option" in clause and not clause.marked("option", ("as",)) and not _has_options(clause):
        return None
    clause.cost += 2 * ("twice" in clause and "option" in clause)
    is_again = [card.value for card in (*earlier, *cards)].count(cards[0].value) > 1
    clause.cost += 4 * (is_again and scope.hand.count(cards[0].value) == 1)
    if len(cards) > 1 and (len(targets) not in (0, len(cards)) or "amount" in clause or "partner" in clause):
        clause.cost, clause.doubt = (
            clause.cost + 3 + 2 * (not clause.verb),
            "It does not say which card the rest is for.",
        )
    if clause.value("partner") == cards[0].value and not clause.verb.startswith(("cast", "summon", "play")):
        del clause.fills["partner"]
    played: list[Order] = []
    for place, (card, each) in enumerate(zip(cards, figures, strict=True)):
        kind = orders.Summon if (each.type == "creature" if each else is_summons) else orders.Cast
        own = tuple(targets[place : place + 1] if len(cards) == len(targets) > 1 else targets)
        if (copies := _copies(clause, card)) > 10:
            return None
        # "Kill on both Dragons" takes two cards.
        is_for_each = len(aims or ()) == 1 and aims and aims[0].count == "one" and "amount" not in clause
        if is_for_each and 1 < len(own) <= scope.hand.count(card.value) and "option" not in clause:
            copies = len(own) if any(noun.every for noun in clause.all("target")) else copies
        if copies == len(own) > 1 and (kind is orders.Summon or is_for_each):
            played += [kind(card.value, (target,)) for target in own]
        else:
            played += [kind(card.value, own, _amount(clause), options_of(clause), clause.value("partner"))] * copies
    if is_summons:
        clause.focus = [_arrived(scope, card.value) for card in cards]
    elif cards[0].value == "Mind Contol":
        clause.focus = [replace(noun, side="own") for noun in clause.all("target") if noun.kind == "piece"]
    elif cards[0].value in ("Counterspell", "Revive") and clause.is_waiting and targets == [IT]:
        return [orders.Cast(cards[0].value)]
    return played


def _passes_over_option(clause: Clause) -> bool:
    """Some options are also words that add nothing elsewhere."""
    return clause.marked("option", ("as",)) and any(word.title() in OPTIONS for word in clause.noise)


def _follows_list_of_cards(clause: Clause) -> bool:
    """In "cast Apprentice of the Dark on Dragon, Archer", the Archer is a second choice even if one is in hand."""
    before = clause.previous
    if not (before and before.form is CAST and "target" in before and (card := _aimed_card(before))):
        return False
    return any(aim.count == "any" and "card" in aim.noun for aim in card.aims)


def _mind_everyday_name(clause: Clause) -> None:
    """Sleep, Kill and Wish are also chat, unless they are cast, paid for, or aimed at more than "me" or a player."""
    name, targets = clause.value("card").lower(), clause.all("target")
    is_to_person = all(
        "player" in each.marks or (each.value, each.owner, each.side) == (WARLORD, "my", "own") for each in targets
    )
    is_spelt_out = clause.markers or clause.noise & {"card", "spell"} or clause.fills.keys() - {"card", "target"}
    if clause.verb in (*CAST.words, "respond") or is_spelt_out or not (is_to_person and is_english(name)):
        return
    clause.is_everyday = "warlord" not in clause.verb
    if not targets and clause.verb not in ("use", "c") and is_small_talk(name):
        clause.doubt = clause.doubt or f'"{name.title()}" may be the card, or only a word.'


def _copies(clause: Clause, card: Noun) -> int:
    if card.every == "all" or (card.plural and not card.count and not card.every):
        return max(1, int(clause.scope.hand.count(card.value)))
    return card.count or (2 if card.every == "both" or "twice" in clause else 1)


def _has_options(clause: Clause) -> bool:
    """Without "as", a word is an option only of a card that has it, as in "a fast golem"."""
    card = _aimed_card(clause)
    if "option" in clause.markers:
        return not card or bool(card.options)
    text = card.figures.text.lower() if card and card.options else ""
    return all(noun.value.lower() in text for noun in clause.all("option"))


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
        targets = tuple(all_named(clause, "target"))
        return orders.Activate(Named(figures.name), targets, _amount(clause), options_of(clause))
    return _play(clause)


def _counter(clause: Clause) -> Order | None:
    target = clause.get("target")
    if clause.value("card", "Counterspell") != "Counterspell":
        return None
    is_named = target and "pronoun" not in target.marks and target.value != IT.name
    return orders.Cast("Counterspell", tuple(all_named(clause, "target")) if is_named else ())


def _kept_ready(clause: Clause) -> Order | None:
    """ "Keep my Counterspell ready for the next spell"."""
    is_named = clause.value("card", "Counterspell" * (clause.verb == "counter")) == "Counterspell"
    if not (is_named and "cue" in clause):
        return None
    return orders.Standing(orders.Cue("casts", Named(side="enemy"), "spell"), orders.Cast("Counterspell"))


def _use(clause: Clause) -> Order | None:
    source = clause["source"]
    if clause.verb in ("switch", "change", "set", "give") and "option" not in clause:
        return None
    before = clause.previous.built if clause.previous else ()
    is_begun = clause.scope.has_moves or clause.scope.summoned or before
    if source.value == IT.name and clause.scope.view and not (clause.is_waiting or is_begun):
        # Outside a standing order, "it" is nothing before any move.
        raise UnreadableOrder("pronoun", 'It does not say what "it" is. Please name it.')
    if "pronoun" in source.marks and "option" in clause and len(before) == 1 and isinstance(before[0], orders.Summon):
        # "Summon Inspiration, and give it Missile Attack"
        card = CARDS.get(before[0].card)
        if card and card.options and not (card.abilities or before[0].words):
            clause.replaces, clause.focus, clause.cost = True, [source], min(clause.cost, 2)
            return replace(before[0], words=options_of(clause))
    is_cast = any(isinstance(order, orders.Cast) and order.card == source.value for order in before)
    if source.value in clause.scope.hand and source.cost >= ABSENT and not (clause.is_waiting or is_cast):
        # What is only in hand is used by playing it.
        return None
    clause.cost += 3 * ("inherited" in source.marks) + 2 * _passes_over_option(clause)
    is_reworded = "option" in clause or clause.markers.get("target", "").startswith("to ")
    clause.cost += 3 * (source.value in CARDS and not CARDS[source.value].abilities and is_reworded)
    named = one_of(clause, source, "own")
    if clause.marked("target", ("to",)) and clause["target"].value in CARDS and clause["target"].cost >= ABSENT:
        # "Use the Angel to heal" names no card.
        return orders.Activate(named, (), _amount(clause), options_of(clause))
    return orders.Activate(named, tuple(all_named(clause, "target")), _amount(clause), options_of(clause))


def _count(clause: Clause) -> Order | None:
    is_destiny = clause.value("source") == "Destiny"
    return orders.Activate(Named("Destiny"), (), None, (clause.value("change"),)) if is_destiny else None


def _wish(clause: Clause) -> Any:
    """ "Wish on Sword, strength to speed" needs no "as"."""
    if clause.value("card") != "Wish" or "target" not in clause:
        return None
    clause.fills["option"], clause.markers["option"] = [clause["old"], clause["new"]], "as"
    clause.verb, clause.form = "cast", CAST
    return _play(clause)


def _absorb(clause: Clause) -> Order | None:
    """ "Trade 5 life for points" names no card, but only one does that."""
    view = clause.scope.view
    is_there = view and "Absorb" in (*clause.scope.hand, *(effect.name for effect in view.effects))
    return orders.Activate(Named("Absorb"), (), _amount(clause)) if is_there and "life" in clause else None


_ONE_LESS = "remove/take/knock [a/one] counter | - 1"
_TARGETS = "piece square castle:1"
_AMOUNT = Role(
    "amount",
    "number",
    """for | during | by | x | + | [with/for/at] x = | at | paying | spending
    | with""",
    1,
    optional=True,
)
_OPTION = Role("option", "option", "as | to | into | with | w/ | in", None, plural=True, optional=True)
_GRANTED = Role("option", "option", _OPTION.markers, 2.5, plural=True, optional=True)
_FORM = Role("option", "option", _OPTION.markers, 0.75, plural=True, optional=True)
_PARTNER = Role("partner", "card:0.5", "with", None, optional=True)
_TARGET = Role(
    "target",
    _TARGETS,
    f"""{AIMED} | for | between | from | aimed at | goes on/to/at/onto | to give
    | to get/bring/fetch/raise/save/hit/kill/finish [back/off]""",
    0.75,
    _aimed_side,
    plural=True,
    optional=True,
)
_PLACE = Role("place", "square:1", "to | onto | into", None, optional=True)
_CARD = Role("card", "card", f"{WITH} | on | to", plural=True, is_verb=True)
_AT_HOME = """next to my castle | beside/by/near/at/on my/the castle | at home | into play | from [my] hand | down
        | [all] out | in | up"""
_NEXT_SPELL = "[his/her/their/the] next [enemy] spell"
_SPENT = """my/the last/other/remaining/leftover 1/2/3/4/5/6/two/three/four points
    | my/the last/other/remaining point/points | to/in the face | 's face"""
_IN_ANSWER = """all | back | mode | off | in response/answer/reply | spell | card | cards | from [my] hand | right back
    | worth | up | with the/my spell/card"""
SUMMON = Form(
    ("summon",),
    "summon CARD [at SQUARE] [for X] [as OPTION]",
    "Bring in a creature.",
    _play,
    [_CARD, Role("target", "square piece:1", _ARRIVING, 0.5, plural=True, optional=True), _AMOUNT, _FORM, _PARTNER],
    everyday="""bring | bring in/out/on/forth | get | get out | put | stick | plant | put out/down | place | deploy
        | field | call [up] | come in/out/on | gimme | give me | release | drop | hide | raise | spawn | conjure | add
        | sum | summ | sm | s | out comes | invoke | make [the/a] summon of | recruit
        | [my] warlord summons | have | want | settle for | spend | start/open with""",
    noise=f"{_AT_HOME} | {_AMOUNTS} | mode | version [of] | card | creature | on/onto the board",
    verbless=1.75,
)
CAST = Form(
    ("cast", "play"),
    "cast CARD [on TARGET, ...] [for X] [as OPTION]",
    "Cast a spell.",
    _play,
    [_CARD, _TARGET, _PLACE, _AMOUNT, _OPTION, _PARTNER, cues.REPEAT, flag("twice", "twice | two times")],
    everyday=f"""use | put | give | lay [down] | place | drop | set | throw | slap | stick | pop | apply | spend | do
        | burn | spend it/them | c | make | chuck | fire | unleash | send | get | [my] warlord casts/plays
        | {_WORKS_ON}""",
    guesses=ANY_VERB,
    noise=f"{_IN_ANSWER} | {_AMOUNTS} | {_SPENT}",
    verbless=1.5,
)
FORMS = (
    SUMMON,
    CAST,
    Form(
        (),
        "cast Wish on CARD as WORD, WORD",
        "",
        _wish,
        [
            _CARD,
            _TARGET,
            Role("old", "option", "change | changing | from", 0.5),
            Role("new", "option", "to | into | ->"),
        ],
        everyday="cast | play | use",
        verbless=1,
    ),
    Form(
        (),
        CAST.usage,
        "",
        lambda clause: _play(clause) if clause.value("card") in clause.scope.hand else None,
        [Role("target", "piece", subject=True), Role("card", "card", bare=0.5), _AMOUNT],
        everyday="get | receive | can have",
        noise=f"{_AMOUNTS} | to/in the face",
    ),
    Form(
        (),
        "end",
        "",
        lambda clause: End() if clause.scope.is_response and clause.noise else None,
        [Role("spell", "piece card")],
        everyday="let | allow",
        noise="go through/ahead | through | resolve | happen | stand | die | take it/that/the hit",
    ),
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
        (),
        "if enemy casts spell then cast CARD",
        "",
        _kept_ready,
        [
            Role("card", "card", optional=True),
            Role("player", "player", optional=True),
            flag("cue", _NEXT_SPELL),
        ],
        everyday="keep | hold | have | save | counter",
        noise="ready | handy | for | in hand | 's | [he/she] casts/plays | the",
        verbless=1,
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
        cues.repeatable(_use, cues.REPEAT),
        [Role("source", "piece square:1", "of", side="own", subject=True), _TARGET, _AMOUNT, _GRANTED, cues.REPEAT],
        everyday="activate | trigger | give | switch | change | set | steal/pinch/nick [a/another] card [with/using]",
        noise=f"""['s] ability/power/special | its/his/her [steal] ability/power | mode | [at] the top [card] of
            | {_AMOUNTS} | to gain [the] [2/3/4/5] life""",
    ),
    Form(
        (),
        "use CARD as Add|Remove",
        "",
        _count,
        [
            Role("source", "piece", "to | on | onto | from | off", subject=True),
            Role("change", choices={"Add": "add [a/one] counter | + 1", "Remove": _ONE_LESS}),
        ],
        noise="pay [the] 5 to",
        verbless=0.5,
    ),
    Form(
        (),
        "use Absorb for X",
        "",
        _absorb,
        [Role("amount", "number"), flag("life", "life | hp | health")],
        everyday="trade | pay | swap | convert | turn | exchange | use it to turn/trade/convert",
        noise="[for/into/to] [mind] points/mp | in | into it",
    ),
)
