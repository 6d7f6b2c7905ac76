"""Account for the words that are in no order. Small talk is passed over, and anything else is a doubt."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Literal, NamedTuple, TypeAlias

from pbem.engine.parsing import remarks, smalltalk
from pbem.engine.parsing.scope import NUMBER, PLAYER, Scope, Sense
from pbem.engine.parsing.shared import END
from pbem.engine.parsing.terms import Terms
from pbem.engine.parsing.text import echo
from pbem.engine.parsing.tokens import UNFINISHED

# Where talk stands among the orders.
Place: TypeAlias = Literal["opening", "between", "closing", "signature"]
_HEADING_WORDS = frozenset(smalltalk.HEADING.split())
_SHORT, _MOST_PARTS = 3, 8
_CONDITIONS = frozenset(
    ("if", "unless", "provided", "providing", "assuming", "depends", "otherwise", "when", "whether")
)
_POINTERS = "that", "this", "these", "those", "it", "thats", "its", "all", "none", "one", "they're", "they", "above"
_OBJECTS = frozenset(("it", "him", "her", "them", "that", "this", "those", "these", "one", "there"))
_LINKING = frozenset(
    ("is", "was", "were", "are", "been", "had", "has", "have", "did", "against", "him", "it", "them", "you")
)
_POINTING = frozenset(("these", "those", "this", "them", "all", "any", "anything", "none", "everything"))
_HESITATIONS = frozenset(("hmm", "hmmm", "hm", "um", "er", "erm", "uh", "ugh", "ah", "oh", "but"))
# Games have these for verbs, and so has all small talk.
_EVERYDAY = frozenset(
    ("go", "play", "work", "walk", "send", "use", "ask", "name", "stop", "done", "ready", "pick", "hit", "plan", "mine")
)
_DOUBTING = frozenset(("negation", "time", "modal", "deferral", "condition", "correction"))
_REASONS = {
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


class Doubt(NamedTuple):
    code: str
    reason: str


def _is_in(name: Sense, targets: Collection[object]) -> bool:
    """A name that may mean several things has them as a tuple."""
    return any(value in targets for value in (name.value if isinstance(name.value, tuple) else [name.value]))


def _squares(scope: Scope) -> set[str]:
    return set(scope.places) - set(scope.pieces)


@dataclass
class Talk:
    """Words in no clause. They are `attached` if a clause shares their sentence."""

    terms: Terms
    start: int
    stop: int
    is_question: bool = False
    is_attached: bool = False
    is_reason: bool = False
    # Each class of smalltalk.py that it has, with the first word of that class.
    classes: dict[str, str] = field(default_factory=dict)
    # What it names of the position, and the game's verbs that it has.
    names: list[Sense] = field(default_factory=list)
    verbs: list[tuple[int, str]] = field(default_factory=list)
    # Where its words begin, but for those of harmless phrases and the names of players.
    words: list[int] = field(default_factory=list)

    def __post_init__(self) -> None:
        terms, tokens, at = self.terms, self.terms.text.tokens, self.start
        while at < self.stop:
            found = list(smalltalk.lexicon().find(tokens, at, self.stop))
            end = max((end for end, _ in found), default=0)
            kinds = [sense.kind for last, sense in found if last == end]
            is_harmless = "phrase" in kinds
            named = terms.named(at)
            player = max(terms.ends(at, PLAYER, "addressee"), default=0)
            if player and player >= max(end, named[0] if named else 0):
                end, kinds, is_harmless = player, [], True
            elif named and named[0] >= end + is_harmless and (named[1].cost < 0.5 or not kinds):
                self.names.append(named[1])
                end, kinds, is_harmless = named[0], [], False
            for kind in ["phrase"] if "phrase" in kinds else kinds:
                self.classes.setdefault(kind, terms.text.typed(at, end))
            if not is_harmless and tokens[at].key[0].isalnum():
                self.words.append(at)
                phrases = (sense.value for _, sense in terms.at(at) if sense.kind == "word" and not sense.cost)
                self.verbs += [(at, phrase) for phrase in phrases if self._is_verb(phrase)][:1]
                if not kinds and terms.ends(at, NUMBER):
                    self.classes.setdefault(NUMBER, tokens[at].key)
            at = max(end, terms.after(at))

    def _is_verb(self, phrase: str) -> bool:
        return any(phrase in form.words for form in self.terms.words.verbs.get(phrase, ()))

    @property
    def typed(self) -> str:
        return echo(self.terms.text.typed(self.start, self.stop).strip(" ,-("))

    @property
    def unknown(self) -> str:
        """The one word that means nothing in the game, if there is just one."""
        words = [self.terms.text.typed(at, self.terms.after(at)) for at in self.words if not self.terms.at(at)]
        return words[0] if len(words) == 1 else ""

    @property
    def last(self) -> str:
        return self.terms.text.tokens[self.stop - 1].key

    @property
    def is_unfinished(self) -> bool:
        return self.last in UNFINISHED and self.words[-1:] == [self.stop - 1] and self.terms.text.opens_line(self.stop)

    @property
    def is_preamble(self) -> bool:
        """Whether it is complete in itself, so that an order may follow with no comma between."""
        if self.stop - self.words[0] < 3:
            return False
        last = list(remarks.parts(self.terms, self.start, self.stop))[-1:]
        is_remark = any(remarks.remark(self.terms, *span) for span in last) and self.last not in _LINKING
        is_clean = (
            not self.classes.keys() & (_DOUBTING - {"negation"} | {"report"})
            and (is_remark or "negation" not in self.classes)
            and self.last not in UNFINISHED
        )
        return (
            is_clean
            and (is_remark or self.words[-1] < self.stop - 2)
            and self.terms.text.tokens[self.stop].key[-3:] != "ing"
        )

    @property
    def _forbids_play(self) -> bool:
        keys = (self.terms.text.tokens[at].key for at in self.words)
        return "negation" in self.classes and any(key in ("play", "send", "run", "process") for key in keys)

    @property
    def is_cause(self) -> bool:
        """Whether "so" and an order follow it."""
        after = [token.key for token in self.terms.text.tokens[self.stop : self.stop + 2]]
        return self.is_attached and (after[:1] == ["so"] or after == [",", "so"])

    @property
    def is_device(self) -> bool:
        """Whether it is such as "Sent from my phone", or a telephone number."""
        keys = [token.key for token in self.terms.text.tokens[self.start : self.start + 2]]
        if keys[0] in ("tel", "phone", "mobile", "mob", "fax"):
            return len(self.words) == 1 or all(self.terms.text.tokens[at].key.isdigit() for at in self.words[1:])
        return (
            keys in (["sent", "from"], ["sent", "via"], ["sent", "with"], ["get", "outlook"])
            and len(self.words) < 7
            and not self.names
        )

    @property
    def is_sign_off(self) -> bool:
        """Such as "Cheers," or the writer's own name, below which a signature may stand."""
        senses = [sense for at in range(self.start, self.stop) for _, sense in self.terms.at(at)]
        if any(
            self.terms.text.opens_line(end + 1) for end in self.terms.ends(self.start, "sign-off") if end < self.stop
        ):
            return not (self.names or self.classes.keys() & _DOUBTING)
        return not self.words and any(s.kind == "sign-off" or (s.kind == PLAYER and s.side == "own") for s in senses)

    def introduces(self, turn: int | None) -> bool:
        """Whether it is such as "Here are my orders for turn 3"."""
        keys = [self.terms.text.tokens[at].key for at in self.words]
        is_counted = any(key.isdigit() or key in ("turn", "round") for key in keys)
        is_now = turn is None or not is_counted or all(number == turn for number in self._numbers())
        return (
            is_now
            and not self.classes.keys() & {"time", "deferral"}
            and all(key in _HEADING_WORDS or key.isdigit() for key in keys)
        )

    def doubt(
        self, place: Place, turn: int | None, targets: Collection[object] = (), *, chat: bool = True
    ) -> Doubt | None:
        """`targets` are what the orders near it aim at."""
        code = self._code(place, turn, targets)
        # Only a mail has a signature, or news of the day.
        if not (code or chat or self.is_reason or not self.words or self.introduces(turn)):
            code = "" if self.classes.keys() & {"social", "phrase", "copula"} else "unread"
        return Doubt(code, f'"{self.typed}" {_REASONS[code]}.') if code else None

    def _code(self, place: Place, turn: int | None, targets: Collection[object]) -> str:
        has, is_above = self.classes, place in ("opening", "between")
        is_greeted = (
            len(self.words) == 1
            and self.words[0] in self.terms.ends(self.start, "greeting")
            and self.last in (",", self.terms.text.tokens[self.words[0]].key)
            and not self.is_attached
        )
        if not self.words or is_greeted or self.is_device or (place == "closing" and self.is_sign_off):
            return ""
        if is_above and not (self.is_question or self.is_reason) and self.introduces(turn):
            return "" if self.last == ":" or place == "opening" or not self.is_attached else "unread"
        if (place != "signature" or self._forbids_play) and not self.is_reason and self._asks_for_something():
            return self._bearing(place) or "unread"
        if is_above and self._heads_another_turn():
            return "time"
        is_amid = place == "between" and not (
            self.is_attached or self.is_cause or self.classes.keys() & {"social", "phrase"}
        )
        if is_amid and not self.is_reason and len(self.words) > _SHORT:
            return self._bearing(place) or "unread"
        if place in ("between", "closing") and not (self.is_reason or self.is_cause) and self._is_afterthought(targets):
            return self._bearing(place) or "unread"
        is_open = is_above and (self.last == ":" or self.is_unfinished)
        if not (is_open or self.is_reason) and self._is_commentary(place, turn, targets):
            return ""
        if code := self._bearing(place):
            return code
        if self.is_question and (self.names or has.keys() & {"pointer", "orders", "modal"} or "social" not in has):
            return "question"
        if is_open:
            return "heading" if self.last == ":" else "unfinished"
        if self.is_reason:
            is_order = self.verbs and any(name.side == "enemy" for name in self.names)
            is_other = any(
                name.side == "own" and name.kind in self.terms.scope.pieces and not _is_in(name, targets)
                for name in self.names
            )
            return "unread" if is_order or is_other else ""
        return "" if self._is_small_talk(place, targets) else "unread"

    def _heads_another_turn(self) -> bool:
        """Whether it is such as "Turn two". One that is for this turn has been passed already."""
        keys = [self.terms.text.tokens[at].key for at in self.words]
        return len(keys) < 5 and bool({"turn", "round"}.intersection(keys)) and bool(self._numbers())

    def _numbers(self) -> list[int]:
        senses = (sense for at in self.words for _, sense in self.terms.at(at))
        return [sense.value for sense in senses if sense.kind in (NUMBER, "ordinal")]

    def _is_afterthought(self, targets: Collection[object]) -> bool:
        """Below an order, any word about the game may add to that order or change it, however it is put."""
        tokens, has = self.terms.text.tokens, self.classes
        keys = [tokens[at].key for at in self.words]
        if keys[0] in _HESITATIONS and len(keys) > 2 and (self.names or keys[0] not in ("oh", "ah")):
            return True
        is_gloss = self.is_attached and not (has.keys() & {NUMBER, "correction"})
        if self.names:
            is_about_them = all(_is_in(name, targets) or name.kind in _squares(self.terms.scope) for name in self.names)
            is_jeer = "social" in has and all(name.side == "enemy" and _is_in(name, targets) for name in self.names)
            return not ((is_gloss and is_about_them) or is_jeer or self.terms.ends(self.start, "sign-off"))
        is_told = keys[0] in ("he", "she", "they") and not is_gloss and not remarks.is_past(self.terms, self.words)
        verbs = [phrase for _, phrase in self.verbs if phrase not in _EVERYDAY]
        return is_told or bool(verbs and len(keys) > 1 and "social" not in has)

    def _asks_for_something(self) -> bool:
        """Whether it may be an order: a command, a "please", "the Spy is joining in", or a word on ending the turn."""
        terms = self.terms
        keys = [terms.text.tokens[at].key for at in self.words]
        phrases = (sense.value for at in self.words for _, sense in terms.at(at) if sense.kind == "word")
        is_ending = any(" turn" in phrase and END in terms.words.verbs.get(phrase, ()) for phrase in phrases)
        is_own = any(name.side == "own" and name.kind in terms.scope.pieces for name in self.names[:1])
        is_doing = is_own and any(one in ("is", "are") and two.endswith("ing") for one, two in pairwise(keys))
        if self._is_command() or (is_doing and not self.is_cause):
            return True
        return (is_ending and not self.classes.keys() & {"copula"}) or (
            "please" in keys[:-1] and keys[keys.index("please") + 1] not in ("i", "thanks", "my", "the")
        )

    def _is_command(self) -> bool:
        """Whether it opens with one of the game's verbs, as "follow it" does and "Work is mad" does not."""
        terms, words = self.terms, self.words
        words = words[1:] if terms.text.tokens[words[0]].key in ("everyone", "everybody", "all") else words
        if len(self.words) < 2 or not words or not remarks.is_order_verb(terms, self.start, words[0]):
            return False
        keys = [terms.text.tokens[at].key for at in words]
        is_statement = "copula" in self.classes or keys[0].endswith(("ing", "ed", "s"))
        return not is_statement and bool(
            self.names or "social" not in self.classes or _OBJECTS.intersection(keys[1:2]) or len(words) == 1
        )

    def _is_commentary(self, place: Place, turn: int | None, targets: Collection[object]) -> bool:
        """Whether each stretch of it is a remark on the game, or an exclamation beside one."""
        terms, spans = self.terms, list(remarks.parts(self.terms, self.start, self.stop))[: _MOST_PARTS + 1]
        parts = [part for span in spans if (part := Talk(terms, *span, is_attached=self.is_attached)).words]
        found = [remarks.remark(terms, part.start, part.stop) for part in parts]
        after = [token.key for token in terms.text.tokens[self.stop : self.stop + 2]]
        is_cause = self.is_cause and (place == "opening" or "correction" not in self.classes)
        is_above = (place == "opening" or is_cause) and not self.is_question and len(spans) <= _MOST_PARTS
        if is_above and all(part._is_idle(is_cause) or part._is_exclamation(place) for part in parts):
            return True
        is_plain_talk = not (self.classes.keys() & (_DOUBTING | {"orders", "report"}) or self.names or self.is_question)
        if is_plain_talk and place == "closing" and len(self.words) > 2 and NUMBER not in self.classes:
            is_clause = remarks.has_verb(terms, self.start, self.stop) or remarks.own_verb(terms, self.start, self.stop)
            if is_clause and not any(remarks.is_order_verb(terms, self.start, at) for at in self.words):
                return True
        asides = [
            not remark and part._is_aside(place, self.names, targets, is_cause)
            for part, remark in zip(parts, found, strict=True)
        ]
        is_lively = any(found) or any(asides) or "social" in self.classes or "!" in after
        if len(spans) > _MOST_PARTS or not (parts and is_lively) or (self.is_question and "!" not in after):
            return False
        return all(
            part._is_harmless(remark, place, targets, is_cause)
            if remark
            else is_aside or part._is_exclamation(place) or (len(parts) > 1 and not part._code(place, turn, targets))
            for part, remark, is_aside in zip(parts, found, asides, strict=True)
        )

    def _is_idle(self, is_cause: bool) -> bool:
        """Above the orders it can take nothing back, so it counts only if it puts them off or may be one itself."""
        terms, has = self.terms, self.classes
        keys = [terms.text.tokens[at].key for at in self.words]
        if has.keys() & {"report", "deferral", "time"} or _CONDITIONS.intersection(keys):
            return False
        if "social" in has and not (self.is_attached or self.names or self.verbs or has.keys() & {"orders", "pointer"}):
            return True
        is_whole = remarks.has_verb(terms, self.start, self.stop)
        if (
            has.keys() & _DOUBTING
            and not is_cause
            and ("orders" in has or _POINTING.intersection(keys) or not is_whole)
        ):
            return False
        actions = [at for at in self.words if remarks.is_order_verb(terms, self.start, at)]
        if not self.names:
            return (is_whole or not self.is_attached or "social" in has) and not (
                actions and not has.keys() & _DOUBTING
            )
        has_square = any(not terms.scope.kinds[name.kind] and name.cost < 0.5 for name in self.names)
        is_wished = remarks.has_wish(terms, self.start, self.stop) and "correction" not in has
        return is_whole and not actions and (is_cause or not (has_square or is_wished))

    def _is_harmless(self, remark: remarks.Remark, place: Place, targets: Collection[object], is_cause: bool) -> bool:
        has, is_named = self.classes, not isinstance(remark.subject, str)
        keys = {self.terms.text.tokens[at].key for at in self.words}
        if "report" in has or keys & _CONDITIONS or ("deferral" in has and not is_named):
            return False
        if "orders" in has and not ("your" in keys or is_cause) and (place != "opening" or has.keys() & _DOUBTING):
            return False
        if "correction" in has and place != "opening":
            return False
        is_ordered = any(_is_in(name, targets) and name.side != "enemy" for name in self.names)
        points = (
            is_ordered
            or remark.subject in _POINTERS
            or ("pointer" in has and not self.names and bool(keys & {"i", "i'm"}))
        )
        if place != "opening" and NUMBER in has and not self.names and "social" not in has:
            return False
        return is_cause or not (points and has.keys() & _DOUBTING)

    def _is_aside(self, place: Place, about: Sequence[Sense], targets: Collection[object], is_cause: bool) -> bool:
        """Such as "I don't want to lose him". It has a verb of its own, which a "not" or a "might" belongs to."""
        terms, has = self.terms, self.classes
        keys = {terms.text.tokens[at].key for at in self.words}
        if has.keys() & {"report", "deferral"} or keys & _CONDITIONS:
            return False
        if any(name.kind in _squares(terms.scope) for name in self.names):
            return False
        is_refusal = "negation" in has and place == "opening"
        if any(remarks.is_action(terms, at) for at in self.words) and (self.names or not is_refusal):
            return False
        if is_cause:
            return True
        if remarks.own_verb(terms, self.start, self.stop) is None or has.keys() & {"orders", "correction"}:
            return False
        # With a wish, an unknown verb may be an order, unless the orders deal with what it names.
        is_explained = place == "opening" and bool(about) and all(_is_in(name, targets) for name in about)
        return is_explained or (not self.names and (is_refusal or not (keys & _OBJECTS or NUMBER in has)))

    def _is_exclamation(self, place: Place) -> bool:
        """Such as "Two Vampires already". Above the orders, it cannot be an afterthought to one."""
        terms, has = self.terms, self.classes
        if place != "opening" or self.is_attached or has.keys() & {"deferral", "condition", "report", "orders"}:
            return False
        if remarks.has_wish(terms, self.start, self.stop) or any(remarks.is_action(terms, at) for at in self.words):
            return False
        is_timed = has.get("time", "yet").lower() != "yet"
        if is_timed or ("pointer" in has and has.keys() & _DOUBTING) or len(self.names) > 1:
            return False
        return all(
            name.side == "enemy" or (has.keys() & {"social", "negation"} and name.kind not in _squares(terms.scope))
            for name in self.names
        )

    def _bearing(self, place: Place) -> str:
        """The class of any word by which it may govern an order."""
        has = self.classes
        if self.is_reason:
            return next((kind for kind in ("correction", "condition", "time") if kind in has), "")
        points = bool(has.keys() & {"pointer", "orders"} or self.names)
        points |= self._forbids_play
        if "deferral" in has and (place != "signature" or points or len(self.words) <= _SHORT):
            return "deferral"
        is_apology = place != "opening" and has.get("social", "").lower() in ("sorry", "apologies")
        is_apology = is_apology and not (len(self.words) == 1 and self.terms.ends(self.words[0] + 1, PLAYER))
        if ("correction" in has or is_apology) and (place != "opening" or points):
            return "correction" if place != "signature" or points or len(self.words) <= 2 * _SHORT else ""
        is_close = self.is_attached or place == "between" or len(self.words) <= _SHORT or self.last == ":"
        opening = self.terms.text.tokens[self.words[0]].key
        for kind in ("negation", "time", "condition", "report", "modal"):
            # "First" and "or" set no condition by themselves.
            if (
                kind == "condition"
                and has.get(kind, "").lower() in ("first", "or", "only")
                and not (points or "social" not in has)
            ):
                continue
            if kind in has and (points or is_close or (kind != "modal" and has[kind].lower() == opening)):
                return kind
        return "time" if place == "opening" and has.get("time", "").endswith(("turn", "round")) else ""

    def _is_small_talk(self, place: Place, targets: Collection[object]) -> bool:
        has, text, scope = self.classes, self.terms.text, self.terms.scope
        is_exclaimed = self.stop < len(text.tokens) and text.tokens[self.stop].key == "!"
        is_sociable, is_statement = bool(has.keys() & {"social", "phrase"}), "copula" in has
        is_slogan = place == "signature" and not self.names and NUMBER not in has
        if self.verbs and self.verbs[0][0] == self.words[0] and not (is_slogan or (is_statement and is_sociable)):
            # A lone "Charge!" beside orders is a battle cry.
            return is_exclaimed and len(self.words) == 1
        if place == "signature":
            return not (self.names and (self.verbs or any(name.kind in scope.places for name in self.names)))
        if (
            self.terms.ends(self.start, "sign-off")
            and not self.verbs
            and len(self.names) == 1
            and "," not in self.typed
        ):
            return True
        if self.names:
            if any(name.kind in scope.places and name.side != "enemy" for name in self.names):
                return False
            if all(name.side == "enemy" for name in self.names):
                is_explained = place == "opening" and all(_is_in(name, targets) for name in self.names)
                return is_explained or (not self.verbs and (is_sociable or is_statement))
            is_lament = len(self.words) <= len(self.names) + 2 and is_exclaimed
            return is_sociable and not self.verbs and (is_statement or is_lament)
        if place != "opening" and (has.keys() & {"orders"} or has.keys() >= {NUMBER, "pointer"}):
            return False
        if is_sociable:
            return place != "between" or not has.keys() & {"pointer", NUMBER}
        if self.is_attached or place == "between" or has.keys() & {"pointer", "orders", NUMBER}:
            return False
        is_name = place == "closing" and all(text.word(at)[0].isupper() for at in self.words)
        return is_exclaimed or is_name or len(self.words) > _SHORT + 1 or len(text.word(self.words[0])) == 1
