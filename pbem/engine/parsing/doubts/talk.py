"""Words that are in no order, and what can be told of them. relevance.py judges whether they matter."""

from dataclasses import dataclass, field
from functools import cached_property

from pbem.engine.parsing.english import phrases
from pbem.engine.parsing.scope import NUMBER, PLAYER, PRONOUN, Sense
from pbem.engine.parsing.text import echo
from pbem.engine.parsing.tokens import UNFINISHED
from pbem.engine.parsing.words import remarks, smalltalk
from pbem.engine.parsing.words.slips import is_english
from pbem.engine.parsing.words.terms import Terms

_HEADING_WORDS = frozenset(smalltalk.HEADING.split())
_RETELLING = frozenset(
    phrases("""== | your | his | her | their | always | usual | usually | favourite | favorite | classic | typical
        | like""")
)
_EVERYDAY_CORRECTIONS = frozenset(
    phrases("better | replace | choice | make it | double | strike | actually | the last one")
)
_BETWEEN_NAMES = frozenset(phrases("of | and | for | in | at | van | von | der | de | x | xx | she | her | he | him"))
_SENT = "sent from", "sent via", "sent with", "get outlook"
# Phones name themselves in their owner's language.
_DEVICES = "iphone", "ipad", "android", "galaxy", "outlook", "samsung", "huawei", "xperia"
_DEMONSTRATIVES = "that", "this", "those", "these"
_DOUBTING = "time", "modal", "deferral", "condition", "correction", "report"
# After one of these, a verb belongs to the words before it.
_LINKING = UNFINISHED.union(
    phrases("""is | was | were | are | been | had | has | have | did | against | him | it | them
    | you | he | she | they | who | which""")
)


@dataclass
class Talk:
    """Words in no clause. They are `attached` if a clause shares their sentence."""

    terms: Terms
    start: int
    stop: int
    is_question: bool = False
    is_attached: bool = False
    # How many tokens before it lead into it, as "because" does into a reason.
    lead: int = 0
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
            elif named and self._is_setting(at, named[1]):
                end, kinds = named[0], []
            elif named and named[0] >= end + is_harmless and (named[1].cost < 0.5 or not kinds):
                self.names.append(named[1])
                end, kinds, is_harmless = named[0], [], False
            elif tokens[at].key in _DEMONSTRATIVES and at + 1 < self.stop and terms.named(at + 1):
                # "That Blob" points at no order.
                at += 1
                continue
            for kind in ["phrase"] if "phrase" in kinds else kinds:
                self.classes.setdefault(kind, terms.text.typed(at, end))
            if not is_harmless and tokens[at].key[0].isalnum():
                self.words.append(at)
                words = (sense.value for _, sense in terms.at(at) if sense.kind == "word" and not sense.cost)
                self.verbs += [(at, phrase) for phrase in words if self._is_verb(phrase)][:1]
                if not kinds and terms.ends(at, NUMBER):
                    self.classes.setdefault(NUMBER, tokens[at].key)
            at = max(end, terms.after(at))

    def _is_setting(self, at: int, name: Sense) -> bool:
        """Whether it is a word for a place, as in "getting hairy in the middle", and nothing is sent there."""
        before = [token.key for token in self.terms.text.tokens[max(self.start, at - 2) : at]]
        is_word = name.kind in self.terms.scope.places and name.cost >= 0.5
        return is_word and before == ["in", "the"] and not (self.names or self.verbs)

    def _is_verb(self, phrase: str) -> bool:
        return any(phrase in form.words for form in self.terms.words.verbs.get(phrase, ()))

    @property
    def is_reason(self) -> bool:
        return bool(self.lead)

    @property
    def typed(self) -> str:
        return echo(self.terms.text.typed(self.start, self.stop).strip(" ,-("))

    @property
    def unknown(self) -> str:
        """The one word that may be a name and means nothing in the game, if there is just one."""
        words = [self.terms.text.typed(at, self.terms.after(at)) for at in self.words if not self.terms.at(at)]
        is_odd = len(words) == 1 and (words[0].istitle() or not (is_english(words[0].lower()) or "'" in words[0]))
        return words[0] if is_odd else ""

    @property
    def last(self) -> str:
        return self.terms.text.tokens[self.stop - 1].key

    @cached_property
    def keys(self) -> list[str]:
        return [self.terms.text.tokens[at].key for at in self.words]

    @property
    def phrases(self) -> list[str]:
        """Those of the game's forms."""
        return [sense.value for at in self.words for _, sense in self.terms.at(at) if sense.kind == "word"]

    @property
    def numbers(self) -> list[int]:
        senses = (sense for at in self.words for _, sense in self.terms.at(at))
        return [sense.value for sense in senses if sense.kind in (NUMBER, "ordinal")]

    @property
    def squares(self) -> list[Sense]:
        """Its names that are bare places."""
        return [
            name
            for name in self.names
            if name.kind in self.terms.scope.places and not self.terms.scope.kinds[name.kind]
        ]

    def has(self, *kinds: str) -> bool:
        return bool(self.first_of(*kinds))

    def first_of(self, *kinds: str) -> str:
        return next((kind for kind in kinds if kind in self.classes), "")

    def parts(self) -> list["Talk"]:
        """The stretches between its commas and conjunctions."""
        spans = remarks.parts(self.terms, self.start, self.stop)
        return [part for span in spans if (part := Talk(self.terms, *span, is_attached=self.is_attached)).words]

    def round(self, start: int, stop: int) -> "Talk":
        """Those of its parts that some tokens are in."""
        spans = [
            span for span in remarks.parts(self.terms, self.start, self.stop) if span[0] < stop and start < span[1]
        ]
        return Talk(self.terms, spans[0][0], spans[-1][1]) if spans else self

    def _following(self) -> list[str]:
        return [token.key for token in self.terms.text.tokens[self.stop : self.stop + 2]]

    @property
    def may_only_compare(self) -> bool:
        """Whether its word of correction is also an everyday one, as in "it is better there", and nothing is put
        right."""
        is_everyday = self.classes.get("correction", "").lower() in _EVERYDAY_CORRECTIONS
        return is_everyday and len(self.words) > 3 and not (self.squares or self.has(NUMBER, "negation"))

    @property
    def is_exclaimed(self) -> bool:
        return "!" in self._following()

    @property
    def is_past(self) -> bool:
        return remarks.is_past(self.terms, self.words[:3])

    @property
    def is_retelling(self) -> bool:
        """Whether it is about the past or another's play, so that a bare order beside it may be only an example."""
        # A letter's headings stand between "=" signs.
        keys = {token.key for token in self.terms.text.tokens[self.start : self.stop]}
        return (
            remarks.is_past(self.terms, range(self.start, self.stop))
            or self.is_label
            or not keys.isdisjoint(_RETELLING)
        )

    @property
    def is_label(self) -> bool:
        return ":" in (self.last, *self._following()[:1])

    @property
    def is_cause(self) -> bool:
        keys = (token.key for token in self.terms.text.tokens[self.stop : self.stop + 4])
        following = (key for key in keys if key not in (",", "-", "too", "now", "again", "anyway"))
        opening = [token.key for token in self.terms.text.tokens[self.start : self.stop] if token.key != ","][:2]
        after_time = [token.key for token in self.terms.text.tokens[self.stop + 2 : self.stop + 3]]
        after_time *= self._following() == ["this", "turn"]
        is_given = not {"since", "because"}.isdisjoint(opening) and not {",", "i'll"}.isdisjoint(
            self._following()[:1] + after_time
        )
        return self.is_attached and (is_given or next(following, "") == "so")

    @property
    def leads_on(self) -> bool:
        """Whether its sentence goes on after it."""
        text = self.terms.text
        return self.is_label or not (self.is_reason or text.opens_line(self.stop) or text.ends_sentence(self.stop))

    @property
    def is_unfinished(self) -> bool:
        return self.last in UNFINISHED and self.words[-1:] == [self.stop - 1] and self.terms.text.opens_line(self.stop)

    @property
    def is_preamble(self) -> bool:
        """Whether it is complete in itself, so that an order may follow with no comma between."""
        if self.stop - self.words[0] < 3 or self.has(*_DOUBTING) or self._following()[0].endswith("ing"):
            return False
        last = list(remarks.parts(self.terms, self.start, self.stop))[-1:]
        if any(remarks.remark(self.terms, *span) for span in last):
            # In "there's a chance he takes it", what has a subject of its own goes on with the remark.
            has_subject = self.terms.named(self.stop) or self.terms.ends(self.stop, PRONOUN, "article", "mine")
            is_told = self._following()[0].endswith("s") and self._following()[0] != "pass"
            return not (self.last in _LINKING or has_subject or is_told)
        return self.words[-1] < self.stop - 2 and self.last not in UNFINISHED and not self.has("negation")

    @property
    def is_enemy(self) -> bool:
        """Whether it is another player, or a piece of theirs, as the subject of a verb to come."""
        terms = self.terms
        if not self.words:
            starts = range(max(self.start, self.stop - 4), self.stop)
            senses = (sense for at in starts for end, sense in terms.at(at) if end == self.stop)
            return any(sense.kind == PLAYER and sense.side == "enemy" for sense in senses)
        is_short = len(self.words) < 4 and not remarks.has_verb(terms, self.start, self.stop)
        is_named = is_short and any(name.side == "enemy" for name in self.names)
        return (
            is_named
            or self.keys in (["he"], ["she"], ["you"])
            or (bool(terms.ends(self.words[0], "theirs")) and not self.is_preamble)
        )

    @property
    def is_greeting(self) -> bool:
        """Such as "Hi Katie", whoever that is, or an opening "Priya,"."""
        text, ends = self.terms.text, self.terms.ends(self.start, "greeting")
        if self.is_attached or not self.words:
            return False
        is_name = (
            len(self.words) < 3
            and all(text.word(at).istitle() for at in self.words)
            and not self.classes.keys() - {"phrase"}
        )
        is_hailed = self.start == 0 and (self.last == "," or self.is_exclaimed) and not any(map(is_english, self.keys))
        return self.words[:2] in [[end] for end in ends] or (is_name and not self.names and bool(ends or is_hailed))

    @property
    def is_device(self) -> bool:
        """Such as "Sent from my phone", or a telephone number."""
        opening = " ".join(token.key for token in self.terms.text.tokens[self.start : self.start + 2])
        if opening.split()[0] in ("tel", "phone", "mobile", "mob", "fax"):
            return all(map(str.isdigit, self.keys[1:]))
        if len(self.words) > 6 or self.names or self.has("deferral", "negation"):
            return False
        is_named = any(device in key for key in self.keys for device in _DEVICES) and not self.has(*_DOUBTING)
        is_named = is_named and len(self.words) < 5 and not self.is_attached
        return is_named or opening in _SENT or self.typed.lower() == "from my phone"

    @property
    def is_title(self) -> bool:
        """Whether its whole line is such as "Dr A. Lovelace" or "Head of Sales", with which a signature may begin."""
        text, line = self.terms.text, self.terms.text.line_of(self.start)
        if self.is_attached or self.names or self.verbs or self.has("negation", NUMBER, "orders", *_DOUBTING):
            return False
        typed = (text.word(at) for at in range(line.first, line.stop))
        words = [word for word in typed if word[0].isalpha() and word not in _BETWEEN_NAMES]
        if len(words) != 1:
            return not any(word[0].islower() for word in words)
        key = words[0].lower()
        is_word = key.endswith("ly") or any(name.startswith(key) for name in self.terms.scope.present.names)
        return not is_word and (words[0].istitle() or not (words[0].isupper() or is_english(key)))

    @property
    def is_sign_off(self) -> bool:
        """Such as "Cheers," or the writer's own name, below which a signature may stand."""
        terms = self.terms
        ends = [
            end + (terms.text.tokens[end].key == ",") for end in terms.ends(self.start, "sign-off") if end < self.stop
        ]
        if any(terms.text.opens_line(min(end + 1, self.stop)) for end in ends):
            return not (self.names or self.has("negation", *_DOUBTING))
        senses = [sense for at in range(self.start, self.stop) for _, sense in terms.at(at)]
        return not self.words and any(s.kind == "sign-off" or (s.kind == PLAYER and s.side == "own") for s in senses)

    def introduces(self, turn: int | None) -> bool:
        """Whether it is such as "Here are my orders for turn 3"."""
        is_counted = turn is not None and any(key.isdigit() or key in ("turn", "round") for key in self.keys)
        is_other = "game" in self.keys and not {"first", "second", "third", "next", "new"}.isdisjoint(self.keys)
        is_other |= "one" in self.keys and not {"next", "following"}.isdisjoint(self.keys)
        is_later = (
            is_other or self.has("time", "deferral") or (is_counted and any(number != turn for number in self.numbers))
        )
        # A bare square or number is no heading, and may correct the order above it.
        is_bare = bool(self.squares) or (all(map(str.isdigit, self.keys)) and bool(self.keys))
        return not (is_later or is_bare) and all(key in _HEADING_WORDS or key.isdigit() for key in self.keys)
