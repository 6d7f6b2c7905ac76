"""Whether words that are in no order bear on the orders: they may govern one, change one, or be one themselves."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Literal, NamedTuple, TypeAlias

from pbem.engine.parsing.doubts.talk import Talk
from pbem.engine.parsing.english import PURPOSES, phrases
from pbem.engine.parsing.scope import NUMBER, PLAYER, Sense
from pbem.engine.parsing.shared import END
from pbem.engine.parsing.words import remarks, smalltalk
from pbem.engine.parsing.words.slips import is_english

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
    "unread": "was not understood",
}
# What these govern is not offered back.
PUTS_OFF = frozenset(("deferral", "negation", "condition", "modal", "time", "report"))
_SHORT, _MOST_PARTS = 3, 12
_CONDITIONS = frozenset(
    phrases("""if | unless | provided | providing | assuming | depends | otherwise | when | whether
    | once""")
)
_POINTERS = frozenset(phrases("it | that | this | these | those | them | all | any | anything | none | everything"))
_LIMITS = frozenset(phrases("no | not | just | only"))
_REQUESTS = "let me see", "i'd like", "i would like", "i want", "can you", "could you"
_CHOOSING = "go with the", "going with the", "i'll take the", "i choose", "i pick"
_AIMS = "let 's ", "lets ", "i want to know ", "i wonder "
_FINISHING = frozenset(phrases("finished | done | over | complete | completed | ended | through"))
_SPEAKERS = frozenset(phrases("me | i | i'm | im | we | we're | turn | go"))
_AIMING = frozenset(phrases("to | for | toward | towards | into | same | too | also | next | target"))
_OBJECT_STARTS = frozenset(phrases("a | an | another | the | my | his | her | their | him | them"))
_SECOND_THOUGHTS = frozenset(
    phrases("actually | wait | no | oops | only | scrap | scratch | forget | cancel | but | unless")
)
_GROANS = frozenset(phrases("argh | ouch | ow | ugh | rip | noo | nooo | gah | damn"))
_HESITATIONS = frozenset(phrases("hmm | hmmm | hm | um | er | erm | uh | ugh | but"))
# Games have these for verbs, and so has all small talk.
_EVERYDAY = frozenset(phrases("go | play | work | walk | send | use | ask | name | stop | done | ready | pick | hit"))


class Doubt(NamedTuple):
    code: str
    reason: str


@dataclass(frozen=True)
class Setting:
    """`targets` are what the orders name. Talk `is_cause` if "so" and an order follow it."""

    place: Place
    turn: int | None = None
    targets: Collection[object] = ()
    chat: bool = True
    is_cause: bool = False

    @property
    def is_below(self) -> bool:
        return self.place != "opening" and not self.is_cause

    def has(self, name: Sense) -> bool:
        # A name that may mean several things has them as a tuple.
        return any(value in self.targets for value in (name.value if isinstance(name.value, tuple) else [name.value]))


def doubt_about(talk: Talk, setting: Setting) -> Doubt | None:
    code = _code(talk, replace(setting, is_cause=talk.is_cause))
    # Only a mail has a signature, or news of the day.
    if not (code or setting.chat or talk.is_reason or not talk.words or talk.introduces(setting.turn)):
        is_command = any(at == talk.start for at, _ in talk.verbs)
        code = "" if talk.has("social", "phrase", "copula") and not is_command else "unread"
    return Doubt(code, f'"{talk.typed}" {REASONS[code]}.') if code else None


def _code(talk: Talk, setting: Setting) -> str:
    place, is_above = setting.place, setting.place in ("opening", "between")
    if not talk.words or talk.is_greeting or talk.is_device or (place == "closing" and talk.is_sign_off):
        return ""
    if talk.is_reason:
        return _of_reason(talk, setting)
    if talk.is_attached and talk.keys == ["i", "see"]:
        return "report"
    if talk.is_concession or (setting.is_cause and remarks.is_pointless(talk.terms, talk.words[0])):
        return ""
    if place == "signature":
        return _of_signature(talk)
    if is_above and not talk.is_question and talk.introduces(setting.turn):
        return "" if talk.is_label or place == "opening" or not talk.is_attached else "unread"
    if is_above and len(talk.keys) < 5 and {"turn", "round"}.intersection(talk.keys) and talk.numbers:
        return "time"
    if is_above and (talk.last == ":" or talk.is_unfinished):
        return talk.first_of(*sorted(PUTS_OFF)) or ("heading" if talk.last == ":" else "unfinished")
    is_asking = talk.is_question and not (talk.is_exclaimed or (place == "opening" and talk.has_tag))
    if is_asking and (talk.names or talk.has("pointer", "orders", "modal") or not talk.has("social")):
        return "question"
    if len(parts := talk.parts()) > _MOST_PARTS:
        return "unread"
    if place == "opening" and not (talk.is_attached or talk.names) and (kind := _reservation(talk)):
        return kind
    parts = [part for part in parts if not (_is_reckoning(part) or _is_news(part, setting))]
    for part in parts:
        if code := _governing(part, talk, setting):
            return code
    is_unread = any(_may_be_order(part, talk, setting) or _is_afterthought(part, talk, setting) for part in parts)
    return "unread" * is_unread


def _reservation(talk: Talk) -> str:
    """A sentence above the orders that is not plainly sociable, and denies or awaits something, may be about them."""
    is_bound = talk.classes.get("condition", "only").lower() != "only" and "go" not in talk.keys
    is_sociable = talk.has("phrase") or "away" in talk.keys or (talk.has("social") and not is_bound)
    is_own_affair = remarks.own_verb(talk.terms, talk.start, talk.stop) is not None and not is_bound
    if is_sociable or is_own_affair or talk.is_exclaimed or remarks.is_past(talk.terms, talk.words[:3]):
        return ""
    return talk.first_of(*["condition"] * is_bound, "negation", "time")


def _is_reckoning(part: Talk) -> bool:
    """Whether it only works out a cost or a distance, as "which leaves me 2" does. The rules check those themselves."""
    tokens = part.terms.text.tokens[part.start : part.stop]
    if part.terms.scope.awaits_number:
        return False
    return smalltalk.is_reckoning([token.key for token in tokens if token.key[0].isalnum()])


def _is_news(part: Talk, setting: Setting) -> bool:
    """Whether it tells what the writer did with some piece, as "I forgot the Scouts last time" does."""
    is_past = remarks.is_own_past(part.terms, part.words[0], part.stop)
    is_plain = not (part.squares or part.has("deferral", "report") or _POINTERS.intersection(part.keys))
    return setting.place == "opening" and bool(part.names) and is_past and is_plain


def _of_reason(talk: Talk, setting: Setting) -> str:
    """The tail of an order, as in "to guard the mine"."""
    pieces = [name for name in talk.names if name.kind in talk.terms.scope.pieces]
    # "As the fast kind" and "so that they face north" say how, and not why.
    is_manner = talk.terms.text.tokens[talk.start - 1].key == "as" and not remarks.has_verb(
        talk.terms, talk.start, talk.stop
    )
    ways = (sense for at in talk.words for _, sense in talk.terms.at(at) if sense.kind == "direction")
    if is_manner or any(len(way.value) == 2 and way.value.isupper() for way in ways):
        return "unread"
    is_order = talk.verbs and any(name.side == "enemy" for name in talk.names)
    is_for_another = any(name.side == "own" and not setting.has(name) for name in pieces)
    # In "to guard the miners" they are told nothing.
    is_harmless = talk.keys[0] in phrases(PURPOSES) and len(talk.names) == 1 and len(talk.keys) < 5
    # In "so that it can shoot next turn", it is the shot that is for later.
    has_verb = remarks.own_verb(talk.terms, talk.start - 1, talk.stop) is not None
    has_verb &= talk.terms.text.tokens[talk.start - 1].key != "to" or talk.keys[0] not in (
        "set",
        "happen",
        "start",
        "leave",
    )
    is_harmless |= has_verb and talk.classes.get("time", "").lower() in ("next turn", "next round")
    doubting = talk.first_of(*["correction"] * (not talk.may_only_compare), "condition", *["time"] * (not is_harmless))
    return doubting or "unread" * bool((is_order or is_for_another) and not is_harmless)


def _of_signature(talk: Talk) -> str:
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


def _governing(part: Talk, whole: Talk, setting: Setting) -> str:
    """The class of any word by which one part of some talk may put an order off or take it back."""
    terms, keys = part.terms, part.keys
    remark = remarks.remark(terms, part.start, part.stop)
    if not (remark and isinstance(remark.subject, Sense)) and (kind := part.first_of("deferral", "report")):
        return kind
    if _CONDITIONS.intersection(keys) and (
        setting.place == "opening" or part.is_attached or keys[0] in _CONDITIONS or part.has("pointer", "orders")
    ):
        return "condition"
    is_apology = keys[0] in ("sorry", "apologies") and not terms.ends(part.words[0] + 1, PLAYER)
    # "I zap your Warlord, sorry!"
    is_apology &= not (whole.is_attached and whole.is_exclaimed and len(whole.keys) == 1)
    is_urged = keys[0] in ("let", "lets") and len(keys) < 6 and part.has("negation", "correction")
    if is_urged:
        return "correction"
    if setting.place != "opening" and (part.has("correction") or (is_apology and setting.is_below)):
        return "correction"
    if setting.is_below and (part.has("dismay") or _narrows(part)):
        return "correction"
    # "Next turn it will be safe, so move then"
    if setting.is_cause and part.has("time") and not {"next", "will", "it'll", "they'll", "he'll"}.isdisjoint(keys):
        return "time"
    if setting.is_cause or not (kind := part.first_of("negation", "time", "condition", "modal", "correction")):
        return ""
    # A "not" or a "might" belongs to the verb beside it, if that verb is about something else than the orders.
    own_verb = remarks.own_verb(terms, part.start, part.stop) is not None
    is_ordered = any(setting.has(name) and name.side != "enemy" for name in part.names) and setting.is_below
    points = part.has("orders") or is_ordered or (bool(_POINTERS.intersection(keys)) and not own_verb)
    points |= kind == "time" and any(pair in (("my", "turn"), ("my", "go")) for pair in pairwise(keys))
    is_fragment = not (own_verb or remarks.has_verb(terms, part.start, part.stop))
    is_close = part.is_attached or setting.place == "between" or len(whole.words) <= _SHORT
    is_lively = (whole.is_exclaimed and "last" in keys) or (part.has("social") and kind != "time")
    is_cry = setting.place == "opening" and is_lively and not part.is_attached
    is_timed = kind == "time" and not is_cry and (part.is_attached or part.classes[kind].endswith(("turn", "round")))
    return kind if points or is_timed or (is_fragment and is_close and not is_cry) else ""


def _narrows(part: Talk) -> bool:
    """As "so no spell", "just the walk" and "my exams, that is" do, whatever the talk round them."""
    terms, keys = part.terms, part.keys
    is_conclusion = part.start > 0 and terms.text.tokens[part.start - 1].key == "so"
    if is_conclusion and (part.has("negation") or not _LIMITS.isdisjoint(keys)):
        return remarks.own_verb(terms, part.start, part.stop) is None
    is_limit = keys[0] in _LIMITS and len(keys) > 1 and (keys[0] == "no" or keys[1] in ("the", "that", "one"))
    return keys[-2:] == ["that", "is"] or (is_limit and not remarks.has_verb(terms, part.start, part.stop))


def _may_be_order(part: Talk, whole: Talk, setting: Setting) -> bool:
    terms, keys = part.terms, part.keys
    asked = (terms.text.tokens[at + 1].key for at in part.words[:-1] if terms.text.tokens[at].key == "please")
    if any(key not in ("i", "thanks", "my", "the") for key in asked):
        return True
    said = " ".join(token.key for token in terms.text.tokens[part.start : part.stop])
    is_wish = any(wish in said for wish in _REQUESTS) and len(keys) > _SHORT + 1 and not whole.is_exclaimed
    # "That's me all finished" may end the turn.
    is_ending = keys[-1] in _FINISHING and not _SPEAKERS.isdisjoint(keys) and len(keys) < 7
    if (is_wish or is_ending) and setting.is_below:
        return True
    # Whatever follows these is chosen, though it be no name.
    if any(choosing in said for choosing in _CHOOSING) and not setting.is_cause:
        return True
    if setting.is_cause and keys[0] == "i" and not part.names:
        return False
    is_vague = all(name.cost >= 0.5 for name in part.names) and not (part.squares or part.has(NUMBER, "orders"))
    is_vague = is_vague and len(keys) > _SHORT + 1 and not part.has("negation", "correction")
    if setting.place == "opening" and said.startswith(_AIMS) and is_vague and not part.verbs:
        # "Let's get the new town going" only announces the orders.
        return False
    if any(" turn" in phrase and END in terms.words.verbs.get(phrase, ()) for phrase in part.phrases):
        return not part.has("copula")
    # "The Wolves are getting an arrow from my Archer"
    if "getting" in keys and "from" in keys and len(part.names) > 1:
        return True
    is_whole = remarks.has_verb(terms, part.start, part.stop)
    is_explained = setting.place == "opening" and all(map(setting.has, part.names))
    if is_explained and part.names and _is_observation(part):
        return False
    is_own = any(name.side == "own" for name in part.names[:1])
    is_doing = any(one in ("is", "are") and two.endswith("ing") for one, two in pairwise(keys))
    is_doing = is_doing and not (part.has("social") or ("getting" in keys and keys[-1].endswith("ed")))
    is_mine = any(one == "i'm" and two.endswith("ing") for one, two in pairwise(keys)) and not part.has("social")
    is_alike = is_own and "same" in keys
    if ((is_own and is_doing) or (is_mine and (whole.names or setting.is_below)) or is_alike) and not setting.is_cause:
        return True
    if is_whole and remarks.remark(terms, part.start, part.stop):
        return False
    if _is_deed(part, whole, setting):
        return True
    if is_explained and part.names and keys[0] == "i" and not (part.squares or part.has(NUMBER)):
        # "I need some soldiers", above the order that makes them.
        return False
    if verbs := [at for at in part.words if remarks.is_order_verb(terms, part.start, at)]:
        # A lone "Charge!" beside orders is a battle cry, and "had to work late" is an excuse.
        is_cry = len(whole.words) == 1 and whole.is_exclaimed
        is_command = verbs[0] == part.words[0] or keys[0] in ("everyone", "everybody", "all")
        is_plain = any(at == verbs[0] and verb not in _EVERYDAY for at, verb in part.verbs)
        is_excuse = part.has("social", "phrase") and not (
            is_command and (len(keys) < 3 or keys[1] in _POINTERS or is_plain)
        )
        # Above all orders, "he" and "she" can only be other players.
        is_excuse |= setting.place == "opening" and keys[0] in ("he", "she", "nobody", "enemy") and not is_command
        if not is_cry and (part.names or not (is_excuse or (part.has("negation") and not is_command))):
            return True
    if not part.names:
        # A few words may be shorthand if one is no English, as in "PoF me", or is how a name begins.
        is_terse = not (is_whole or part.has("social", "phrase") or setting.is_below) and 1 < len(keys) < 5
        starts = [key for key in keys if len(keys) < 3 and len(key) > 3 and key not in smalltalk.lexicon().phrases]
        is_short_name = any(name.startswith(key) for key in starts for name in terms.scope.present.names)
        return is_short_name or (is_terse and not all(is_english(key) or not key.isalpha() for key in keys))
    if setting.is_cause:
        return not is_whole and bool(part.squares)
    if is_whole:
        is_for_enemy = any(one in ("is", "getting") and two == "my" for one, two in pairwise(keys))
        return (
            is_for_enemy or bool(part.squares) or (remarks.has_wish(terms, part.start, part.stop) and not is_explained)
        )
    # With no verb that is known, it is safe only as a cry, such as "Two Vampires already!"
    is_cry = whole.has("social", "phrase", "negation") or whole.is_exclaimed or len(whole.parts()) > 1
    is_lively = part.has("social", "phrase", "negation") or all(name.side == "enemy" for name in part.names)
    is_lively |= whole.keys[0] in _GROANS and whole.is_exclaimed and setting.place == "opening"
    return bool(part.squares) or len(part.names) > 1 or not (is_explained or (is_cry and is_lively))


def _is_observation(part: Talk) -> bool:
    """Whether it says how things stand, as "there's a mine at 6,9" and "the Spears are lagging" do."""
    terms, marks = part.terms, {token.key for token in part.terms.text.tokens[part.start : part.stop]}
    has_deed = any(remarks.is_order_verb(terms, part.start, at) for at in part.words) or not marks.isdisjoint(_AIMING)
    is_one_thing = len(part.names) - len(part.squares) < 2
    return is_one_thing and part.has("copula") and not (has_deed or remarks.has_wish(terms, part.start, part.stop))


def _is_deed(part: Talk, whole: Talk, setting: Setting) -> bool:
    """Whether it has the shape of an order in words that are not known, as "I squash the Ghoul" has."""
    terms, keys = part.terms, part.keys
    if setting.is_cause or remarks.is_past(terms, range(whole.start, whole.stop)) or whole.has("negation"):
        return False
    is_done = keys[0] in ("i", "i'll") and len(keys) > 2 and part.names and remarks.may_be_verb(terms, part.words[1])
    # "Crossbows 1, let the Levy have it"
    sides = [name.side for name in whole.names if name.kind in terms.scope.pieces]
    is_aimed = sides[:1] == ["own"] and "enemy" in sides and bool(part.names)
    is_aimed = is_aimed and not remarks.has_verb(terms, part.start, part.stop) and part.words[0] == whole.words[0]
    # "Trade 11 life"
    is_counted = len(keys) > 2 and keys[1].isdigit() and remarks.may_be_verb(terms, part.words[0])
    # "Steal another card with the Demon"
    is_told = len(keys) > 2 and remarks.may_be_verb(terms, part.words[0]) and keys[1] in _OBJECT_STARTS
    is_told = is_told and not keys[0].endswith(("s", "ing")) and bool(part.names) and not whole.is_exclaimed
    return bool(is_done or is_aimed or is_counted or is_told)


def _is_afterthought(part: Talk, whole: Talk, setting: Setting) -> bool:
    """Below an order, any word about the game may add to that order or change it, however it is put."""
    terms, keys = part.terms, part.keys
    is_whole = remarks.has_verb(terms, part.start, part.stop) or remarks.own_verb(terms, part.start, part.stop)
    is_sociable = part.has("social", "phrase")
    if not setting.is_below:
        # "At dawn, attack" may set a condition in words that are not known for that.
        return part.is_attached and not (is_whole or whole.has("social", "phrase") or part.names or setting.is_cause)
    if whole.keys[0] in _HESITATIONS and len(whole.keys) > 2:
        return True
    if whole.keys[0] == "rip":
        return False
    is_gloss = part.is_attached and not part.has(NUMBER)
    if part.names:
        is_about_them = all(setting.has(name) or name.kind not in terms.scope.pieces for name in part.names)
        is_about_them &= all(map(setting.has, part.squares))
        is_jeer = is_sociable and all(name.side == "enemy" and setting.has(name) for name in part.names)
        return not ((is_gloss and is_about_them) or is_jeer or terms.ends(whole.start, "sign-off"))
    is_told = keys[0] in ("he", "she", "they") and not is_gloss and not remarks.is_past(terms, part.words)
    has_verb = any(phrase not in _EVERYDAY for _, phrase in part.verbs) and len(whole.keys) > 1 and not is_sociable
    if is_told or has_verb or (part.has("orders") and "your" not in keys) or (part.has(NUMBER) and not is_sociable):
        return True
    if is_sociable or (is_whole and (is_gloss or (setting.place == "closing" and whole.has("social", "phrase")))):
        return False
    if is_whole:
        return True
    is_name = all(terms.text.word(at)[0].isupper() for at in part.words) or len(keys[0]) == 1
    is_free = not (part.is_attached or part.has("pointer")) and setting.place == "closing"
    return not (is_free and (whole.is_exclaimed or is_name or len(whole.words) > _SHORT + 1))
