"""Whether words that are in no order bear on the orders: they may govern one, change one, or be one themselves."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias

from pbem.engine.parsing.doubts.risk import risk
from pbem.engine.parsing.doubts.talk import Talk
from pbem.engine.parsing.english import phrases
from pbem.engine.parsing.scope import NUMBER, Sense
from pbem.engine.parsing.tokens import Text
from pbem.engine.parsing.words import remarks, smalltalk
from pbem.engine.parsing.words.slips import is_english
from pbem.engine.parsing.words.terms import Terms

# Where talk stands among the orders.
Place: TypeAlias = Literal["opening", "between", "closing", "signature"]
REASONS = {
    "correction": "may change or take back an order",
    "deferral": "may mean that some orders are not for now",
    "negation": "may forbid an order",
    "condition": "may set a condition",
    "modal": "may mean that some orders are only thought of",
    "time": "may put an order off",
    "report": "may mean that some orders are somebody else's words",
    "question": "is a question, so the orders may be part of it",
    "heading": "may be a heading for the lines below it",
    "unfinished": "may go on in the next line",
    "unsure": "may be more than small talk",
    "unread": "was not understood",
}
# What these govern is not offered back.
PUTS_OFF = frozenset(("deferral", "negation", "condition", "modal", "time", "report"))
# Talk is passed over below the first risk. Above the second it is more likely than not to bear on the orders.
# Only above the third is it said to put them off, which leaves them out of the offer.
HARMLESS, _LIKELY, _SURE = -1.2, 0.0, 1.3
# In a long stretch each part is judged too, since harmless words could outweigh the few that are not.
_SHORT, _LONG = 3, 5
# Games have these for verbs, and so has all small talk.
_EVERYDAY = frozenset(phrases("go | play | work | walk | send | use | ask | name | stop | done | ready | pick | hit"))
_SECOND_THOUGHTS = frozenset(
    phrases("actually | wait | no | oops | only | scrap | scratch | forget | cancel | but | unless")
)


class Doubt(NamedTuple):
    code: str
    reason: str


@dataclass(frozen=True)
class Setting:
    """`targets` are what the orders name."""

    place: Place
    turn: int | None = None
    targets: Collection[object] = ()
    chat: bool = True

    def has(self, name: Sense) -> bool:
        # A name that may mean several things has them as a tuple.
        return any(value in self.targets for value in (name.value if isinstance(name.value, tuple) else [name.value]))


def doubt_about(talk: Talk, setting: Setting) -> Doubt | None:
    code = _code(talk, setting)
    code = "unread" if code == "unsure" and not setting.chat else code
    # Only a mail has a signature, or news of the day.
    if not (code or setting.chat or talk.is_reason or not talk.words or talk.introduces(setting.turn)):
        is_command = any(at == talk.start for at, _ in talk.verbs)
        code = "" if talk.has("social", "phrase", "copula") and not is_command else "unread"
    return Doubt(code, f'"{talk.typed}" {REASONS[code]}.') if code else None


def risk_of(talk: Talk, setting: Setting) -> float:
    """Between two orders it may bear on either, unless it shares a sentence with one."""
    sides = [setting.place != "opening"]
    if setting.place == "between":
        sides = [not talk.leads_on] if talk.is_attached or talk.is_label else [False, True]
    found = max(risk(talk, setting.has, is_below=is_below) for is_below in sides)
    parts = talk.parts() if len(talk.words) > _LONG else []
    return max([found, *(risk(part, setting.has, is_below=sides[-1]) + HARMLESS - _SURE for part in parts)])


def may_be_afterthought(comment: str, like: Terms, setting: Setting) -> bool:
    """Whether a comment on an order is much likelier to change it than to explain it."""
    text = Text([comment[:200]])
    talk = Talk(Terms(text, len(text.tokens), like.scope, like.words), 0, len(text.tokens), is_attached=True)
    return bool(talk.words) and risk(talk, setting.has, is_below=True) > _SURE


def _code(talk: Talk, setting: Setting) -> str:
    place, is_above = setting.place, setting.place in ("opening", "between")
    if (
        not talk.words
        or talk.is_greeting
        or talk.is_device
        or (place == "closing" and (talk.is_sign_off or talk.is_title))
    ):
        return ""
    if place == "signature":
        return _of_signature(talk, setting)
    if is_above and not (talk.is_question or talk.is_reason) and talk.introduces(setting.turn):
        return "" if talk.is_label or place == "opening" or not talk.is_attached else "unread"
    if is_above and len(talk.keys) < 5 and {"turn", "round"}.intersection(talk.keys) and talk.numbers:
        return "time"
    if is_above and talk.is_unfinished:
        return talk.first_of(*sorted(PUTS_OFF)) or "unfinished"
    is_own_wish = talk.keys[0] == "i" and not talk.is_cause and not talk.is_past
    if is_own_wish and talk.has("negation") and any(n.side != "enemy" and setting.has(n) for n in talk.names):
        return "negation"
    if place == "between" and talk.is_attached and talk.keys in (["sorry"], ["oops"]) and talk.leads_on:
        return "correction"
    if _is_shorthand(talk) or _is_command(talk):
        return "unread"
    if (found := risk_of(talk, setting) + _prior(talk, setting)) < HARMLESS:
        return "unsure" * _has_an_orders_parts(talk, setting)
    cause = _cause(talk, is_above)
    return "unsure" if found < (_SURE if cause in PUTS_OFF else _LIKELY) else cause


def _is_command(talk: Talk) -> bool:
    """Whether it opens with a verb that `help` gives. A lone "Charge!" is a cry."""
    if talk.is_reason or talk.is_question or not talk.verbs or talk.verbs[0][0] != talk.words[0]:
        return False
    is_first = not any(token.key.isalnum() for token in talk.terms.text.tokens[talk.start : talk.words[0]])
    is_verb = talk.keys[0] == talk.verbs[0][1] and (bool(talk.names) or talk.keys[0] not in _EVERYDAY)
    return (
        is_first and is_verb and not (talk.is_exclaimed and len(talk.words) == 1) and not talk.has("deferral", "time")
    )


def _is_shorthand(talk: Talk) -> bool:
    """As "envy again" and "PoF me" are, which have too few words to be judged by them."""
    is_sociable = (
        talk.is_exclaimed or talk.is_reason or talk.has("phrase") or (talk.has("social") and len(talk.words) > 2)
    )
    if len(talk.words) > _SHORT + 1 or is_sociable or remarks.has_verb(talk.terms, talk.start, talk.stop):
        return False
    words = [key for key in talk.keys if key.isalpha() and not smalltalk.is_small_talk(key)]
    is_cut_short = any(
        len(word) > 3 and name.startswith(word) for word in words for name in talk.terms.scope.present.names
    )
    # The "Roast" of "buy Stables, Roast"
    is_listed = talk.is_attached and len(talk.words) == len(words) == 1 and not talk.leads_on
    return bool(talk.names) or is_cut_short or is_listed or (len(talk.keys) > 1 and not all(map(is_english, words)))


def _has_an_orders_parts(talk: Talk, setting: Setting) -> bool:
    """However idly it is put: a new square below an order, or a piece with no order and then an enemy or a square."""
    is_past = "got" not in talk.keys and remarks.is_past(talk.terms, talk.words)
    if talk.is_cause or talk.is_reason or is_past or not talk.names:
        return False
    if setting.place != "opening" and not all(map(setting.has, talk.squares)):
        return True
    first, *others = talk.names
    is_idle = first.side == "own" and first.kind in talk.terms.scope.pieces and not setting.has(first)
    return is_idle and any(name.side == "enemy" or name in talk.squares for name in others)


def _prior(talk: Talk, setting: Setting) -> float:
    """Half of the samples are harmless. In real replies far more reasons are, and far fewer headings."""
    is_governing = talk.has("deferral", "correction", "time", "condition")
    if talk.is_cause or talk.is_reason:
        return 0 if is_governing else 1.5 * HARMLESS
    is_about_play = talk.squares or talk.verbs or talk.has(NUMBER) or any(n.side != "enemy" for n in talk.names)
    is_afterthought = setting.place != "opening" and not talk.is_attached and (is_about_play or is_governing)
    # Beside a bare "end", talk may be all the orders that there are.
    is_all = not setting.targets and talk.is_attached and talk.has("pointer", "deferral")
    return -HARMLESS * bool(talk.last == ":" or is_afterthought or is_all)


def _cause(talk: Talk, is_above: bool) -> str:
    """How talk that is not harmless may bear on the orders, as far as its words show."""
    if is_above and talk.last == ":":
        return talk.first_of(*sorted(PUTS_OFF)) or "heading"
    if talk.is_question:
        return "question"
    if (talk.is_attached or not is_above or not talk.names) and talk.has("correction", "dismay"):
        return "correction"
    is_order = talk.names and not (talk.is_reason or talk.has("negation", "time", "condition", "deferral", "report"))
    kind = talk.first_of("deferral", "report", "condition", "time", "negation", "modal")
    return "unread" if is_order or (talk.verbs and not kind) else kind or "unsure"


def _of_signature(talk: Talk, setting: Setting) -> str:
    """It may hold anything, so it is passed over unless it is likely to be a postscript."""
    is_sentence = len(talk.words) > _SHORT and sum(talk.terms.text.word(at).islower() for at in talk.words) > 1
    if is_sentence and risk_of(talk, setting) > _LIKELY:
        return talk.first_of("deferral", "correction", "negation", "time", "condition") or "unsure"
    if talk.has("negation") and {"play", "send", "run", "process"}.intersection(talk.keys):
        return "negation"
    if talk.names and (talk.verbs or talk.squares or len(talk.words) > _SHORT):
        return "unread"
    # Nobody signs with "Actually, ..." or "Only if ...".
    if len(talk.keys) > _SHORT and talk.keys[0] in _SECOND_THOUGHTS and talk.terms.text.word(talk.words[1]).islower():
        return talk.first_of("correction", "condition", "negation")
    if talk.has("pointer") and talk.has(NUMBER) and len(talk.words) > 2 * _SHORT:
        return "correction"
    if talk.has("pointer", "orders") or talk.names:
        return talk.first_of("deferral", "correction", "negation", "time", "condition")
    is_address = len(talk.words) > 1 and not any(talk.terms.text.word(at).islower() for at in talk.words)
    return talk.first_of("deferral", "correction") if len(talk.words) <= 2 * _SHORT and not is_address else ""
