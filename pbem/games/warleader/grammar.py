"""The verbs, and the help that players get with them. docs/warleader-orders.md lists their forms."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from pbem.engine import Grammar, Order, Setup, UnreadableOrder, Verb
from pbem.games.warleader import corrections, cues, reading, reference
from pbem.games.warleader.orders import PHASES
from pbem.games.warleader.rephrasing import Rephrasing
from pbem.games.warleader.words import Phrase, Words, tokens, without_tail

# How much of an order is quoted back as not understood.
_QUOTED = 6


@dataclass(frozen=True)
class _Form:
    words: str
    usage: str
    summary: str
    read: Callable[[Phrase], Order | None]
    # Whether it runs at a moment when a unit's place can settle which sheet a hex is on.
    loose: bool = True


_FORMS = (
    _Form("deploy place", "deploy UNIT at HEX [facing DIRECTION]", "Before the battle.", reading.deploy),
    _Form(
        "stakes",
        "stakes at HEX [facing DIRECTION]",
        "Before the battle, if the scenario gives you any.",
        reading.stakes,
    ),
    _Form(
        "move march withdraw",
        "move UNIT [and UNIT] to|toward HEX|UNIT [via HEX ...] [face DIRECTION]",
        'The route is found for you. Steps such as "N N NE" will do instead.',
        reading.move,
    ),
    _Form("halt", "halt UNIT", "Stand still, as a unit does with no order.", reading.halt),
    _Form("attack", "attack ENEMY with UNIT", "Get into contact by the best side, and strike.", reading.attack),
    _Form("charge", "charge UNIT at ENEMY [via HEX ...]", "Fit Cavalry, from three hexes or more.", reading.charge),
    _Form("fire shoot", "fire UNIT at ENEMY", "In the Skirmish Phase or, below its move, in Battle.", reading.fire),
    _Form(
        "strike melee", "strike ENEMY with UNIT", "Choose a melee target. Otherwise the best is taken.", reading.strike
    ),
    _Form("face rotate", "face UNIT DIRECTION", "In the Movement Phase if it can, or else in Advance.", reading.face),
    _Form("build dig", "build with UNIT", "Infantry spends its move on stakes, then on an earthwork.", reading.build),
    _Form(
        "advance",
        "advance UNIT [to HEX|DIRECTION] [face DIRECTION]",
        "One more hex, after the fighting.",
        reading.advance,
    ),
    _Form("cast", "cast SPELL on TARGET [with UNIT]", "Once each in Skirmish, Movement and Battle.", reading.invoke),
    _Form("pray", "pray PRAYER on TARGET [with UNIT]", "Once a turn for each side.", reading.invoke),
    _Form("release", "release SPELL [on TARGET]", "Stop paying for a lasting spell.", reading.release, False),
    _Form("pause", "pause [after PHASE]", "See the results so far, and then go on.", reading.pause),
    _Form(
        "standing",
        "standing UNIT fire|cast|strike ...",
        'Secret orders for the enemy\'s turn. "help standing" has their forms.',
        cues.standing,
        False,
    ),
    _Form("cancel", "cancel UNIT|all", "Drop standing orders.", cues.cancel),
    _Form("ask", "ask contact|never", "Whether to be woken when the enemy charges or engages you.", cues.ask),
)


def _whole(words: Words, read: Callable[[Phrase], Any], text: str, *, loose: bool = False) -> Any:
    phrase = Phrase(words, text, loose=loose)
    found = read(phrase)
    return found if phrase.done else None


def _order(words: Words, form: _Form, text: str) -> Order | None:
    """Says where the reading stuck, and offers what came before if that is an order."""
    phrase = Phrase(words, text, loose=form.loose)
    order = form.read(phrase)
    if phrase.done and order:
        return order
    parts = tokens(text)
    read = without_tail(parts[: -len(phrase.unread)]) if phrase.unread else []
    if not words.mentions(understood := " ".join(read)):
        return None
    stray, link, actor = " ".join(parts[len(read) :]).partition(" with ")
    reason = f'"{" ".join(stray.split()[:_QUOTED])}" was not understood. The form is "{form.usage}".'
    raise UnreadableOrder(
        "stray_words", reason, _offer(words, form, understood + link + actor) or _offer(words, form, understood)
    )


def _offer(words: Words, form: _Form, text: str) -> Order | None:
    try:
        order: Order | None = _whole(words, form.read, text, loose=form.loose)
    except UnreadableOrder:
        return None
    return order


def grammar(setup: Setup) -> Grammar:
    words = Words(setup)
    verbs = [Verb(tuple(form.words.split()), form.usage, form.summary, partial(_order, words, form)) for form in _FORMS]
    phrasing = Rephrasing(words, Grammar(verbs, words.mentions))
    return Grammar(
        verbs,
        mentions=words.mentions,
        condition=partial(_whole, words, cues.condition),
        condition_usage='"UNIT is [not] fit|shaken|broken|fleeing|gone|unbroken|engaged|pinned" or '
        '"HEX is [not] empty"',
        phases=PHASES,
        rephrase=phrasing.rephrase,
        rewordings=phrasing.rewordings,
        standing=partial(cues.on_approach, words),
        expand=phrasing.expand,
        gather=phrasing.gather,
        lookup=partial(reference.look_up, words, verbs),
        lookup_word="unit",
        corrections=[
            Verb((word,), usage, summary, partial(_whole, words, read))
            for word, usage, summary, read in corrections.FORMS
        ],
    )
