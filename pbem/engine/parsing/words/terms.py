"""All that the words of a sentence may mean, by where each begins."""

import re
from collections import ChainMap
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, lru_cache
from itertools import pairwise
from sys import intern

from pbem.engine.parsing import english
from pbem.engine.parsing.forms import ANY_VERB, Form
from pbem.engine.parsing.scope import (
    ABSENT,
    LIKELY,
    NUMBER,
    PLAYER,
    PRONOUN,
    SIGN,
    Lexicon,
    Noun,
    Scope,
    Sense,
    phrases_at,
)
from pbem.engine.parsing.tokens import Text, Token
from pbem.engine.parsing.words import slips, smalltalk

Term = tuple[int, Sense]
_PURPOSES = frozenset(word for verb in english.phrases(english.PURPOSES) for word in (verb, f"{verb}s"))
_THOUSANDS = re.compile(r"[0-9]{1,3}(?:,[0-9]{3}){1,2}(?![0-9])")


@cache
def _english() -> Lexicon:
    lexicon = Lexicon()
    for kind, words in english.CLASSES.items():
        for phrase in (*english.phrases(words), *"[]" * (kind == "pause")):
            lexicon.add([phrase], Sense(kind, cost=1.5 * (phrase in english.UNLIKELY)))
    for kind, table in ((PRONOUN, english.PRONOUNS), (SIGN, english.COMPARISONS), ("direction", english.DIRECTIONS)):
        for value, words in table.items():
            lexicon.add(english.phrases(words), Sense(kind, value))
    for kind, numbers in ((NUMBER, english.NUMBERS | english.AMOUNTS), ("ordinal", english.ORDINALS)):
        for word, number in numbers.items():
            lexicon.add([word], Sense(kind, number))
    return lexicon


class _Words:
    def __init__(self, forms: tuple[Form, ...]) -> None:
        self.plain: dict[str, str] = {}
        self.verbs: dict[str, tuple[Form, ...]] = {}
        # Dictionaries are smaller than sets.
        self.phrases = {phrase: None for form in forms for phrase in form.uses}
        self.openings = {
            intern(phrase[:at]): None for phrase in self.phrases for at, sign in enumerate(phrase) if sign == " "
        }
        for form in forms:
            alone = (form,)
            for phrase, uses in form.uses.items():
                for use in uses:
                    if use.kind == "verb":
                        self.verbs[phrase] = self.verbs.get(phrase, ()) + alone
                    is_usual = (
                        use.value in form.words if use.kind == "verb" else use.kind != "noise" and len(phrase) > 3
                    )
                    if phrase.isalpha() and is_usual:
                        self.plain.setdefault(phrase, use.value if use.kind == "verb" else phrase.removesuffix("s"))


_words_of = lru_cache(maxsize=64)(_Words)


class Vocabulary:
    """The words of some forms. `plain` gives each single word's plain form, and `verbs` the forms of each verb.

    A game's `usual` forms have thousands of phrases, which its vocabularies share.
    """

    def __init__(self, usual: tuple[Form, ...], others: tuple[Form, ...]) -> None:
        self._parts = many, few = _words_of(usual), _words_of(others)
        self.plain = many.plain | {word: plain for word, plain in few.plain.items() if word not in many.plain}
        both = {verb: many.verbs.get(verb, ()) + forms for verb, forms in few.verbs.items()}
        self.verbs: Mapping[str, tuple[Form, ...]] = ChainMap(both, many.verbs)
        # The first words of its longer phrases.
        self.openings = sorted({words for part in self._parts for words in part.openings if " " not in words})

    def find(self, tokens: Sequence[Token], start: int, stop: int) -> Iterator[tuple[int, Sense]]:
        found = {
            end: phrase
            for part in self._parts
            for end, phrase in phrases_at(tokens, start, stop, part.openings)
            if phrase in part.phrases
        }
        return ((end, Sense("word", found[end])) for end in sorted(found))


vocabulary = lru_cache(maxsize=64)(Vocabulary)


def _is_short(found: Sequence[Term], start: int) -> bool:
    return all(end == start + 1 for end, _ in found)


class Terms:
    """With `guessing`, a word may also mean what it only resembles."""

    def __init__(self, text: Text, stop: int, scope: Scope, words: Vocabulary, *, guessing: bool = False) -> None:
        self.text, self.stop, self.scope, self.words, self.guessing = text, stop, scope, words, guessing
        self._lexicons = _english(), words, scope.present, scope.catalog
        self._found: dict[int, list[Term]] = {}
        self._named: dict[int, Term | None] = {}
        # Whether guessing would add anything.
        self.has_guesses = False

    def at(self, start: int) -> Sequence[Term]:
        if start >= self.stop:
            return ()
        if (found := self._found.get(start)) is None:
            found = self._found[start] = self._find(start)
        return found

    def ends(self, start: int, *kinds: str) -> list[int]:
        return [end for end, sense in self.at(start) if sense.kind in kinds]

    def after(self, start: int) -> int:
        """Where the word ends, with any digits or letters that are joined to it."""
        tokens, end = self.text.tokens, start + 1
        while end < self.stop and tokens[end].glued and tokens[end].key.isalnum() and tokens[end - 1].key.isalnum():
            end += 1
        return end

    def named(self, start: int) -> Term | None:
        """The longest name of something in the position that begins here."""
        if start not in self._named:
            names = (term for term in self.at(start) if term[1].kind in self.scope.kinds and term[1].cost < ABSENT)
            names = (term for term in names if not term[1].guessed)
            best = max(
                names, key=lambda term: (term[0], -term[1].cost, term[1].kind in self.scope.pieces), default=None
            )
            self._named[start] = best and (best[0], self._with_side(best[1]))
        return self._named[start]

    def _with_side(self, sense: Sense) -> Sense:
        noun = self.scope.refine(Noun(sense.kind, sense.value, sense.side, owner=sense.owner))
        return sense._replace(side=noun.side) if noun and sense.kind in self.scope.pieces else sense

    def _find(self, start: int) -> list[Term]:
        tokens, scope, whole = self.text.tokens, self.scope, self.after(start)
        key, best = tokens[start].key, dict[tuple[object, ...], Term]()
        found = [term for lexicon in self._lexicons for term in lexicon.find(tokens, start, self.stop)]
        if whole > start + 1:
            # The "a" of "a13" is no article.
            found = [(end, sense) for end, sense in found if end >= whole or sense.kind in scope.kinds or key == "x"]
        found += [*self._by_pattern(start), *self._by_means(start)]
        if key == "before":
            # "Before Robin gets there"
            found += [(end, Sense("reason")) for end, sense in self.at(start + 1) if sense.kind == PLAYER]
        if (key, *(token.key for token in tokens[whole : min(whole + 1, self.stop)])) == ("instead", "of"):
            # What follows is not wanted, so "instead" may not be passed over by itself.
            found = [(end, sense) for end, sense in found if end > whole]
        if start + 2 < self.stop and tokens[start + 1].key == "of" and key.isalpha() and _is_short(found, start):
            # "Angle of Hope"
            near = slips.mended_pair(key, "of" + tokens[start + 2].key, scope.present.names)
            found += [(start + 3, sense) for sense in near]
        elif start + 2 < self.stop and self._is_capital(start + 1) and self._is_capital(start + 2):
            # "Katie Van Wrinkle", whose first two words are right.
            opening = key + tokens[start + 1].key
            names = {name: senses for name, senses in scope.present.names.items() if name.startswith(opening)}
            found += [(start + 3, sense) for sense in slips.mended_pair(opening, tokens[start + 2].key, names)]
        if start + 2 < self.stop and tokens[start + 1].key in ("if", "or", "off", "on"):
            # A keyboard's "Pillar if Fire".
            mended = [
                tokens[start],
                tokens[start + 1]._replace(key="of"),
                *tokens[start + 2 : min(start + 5, self.stop)],
            ]
            found += [(start + end, sense) for end, sense in scope.present.find(mended, 0, len(mended)) if end > 2]
        if not found and key.isalpha() and len(key) > 3 and whole < self.stop:
            found += self._mended_phrase(start)
        is_pair = whole < self.stop and tokens[whole].key.isalpha() and tokens[whole].line == tokens[start].line
        if is_pair and key.isalpha() and all(end <= whole or sense.kind not in scope.kinds for end, sense in found):
            found += [(whole + 1, sense) for sense in slips.mended_pair(key, tokens[whole].key, scope.present.names)]
        for end, sense in found:
            same = end, sense.kind, sense.value, sense.owner
            if same not in best or sense.cost < best[same][1].cost:
                best[same] = end, sense
        found = list(best.values())
        # Part of a name is nothing by itself.
        longest = max((end for end, sense in found if sense.kind in scope.kinds and sense.cost < 0.5), default=0)
        found = [(end, sense) for end, sense in found if end >= longest]
        if not found and smalltalk.is_manner(key):
            found.append((whole, Sense("filler", cost=1)))
        is_listed = [sense.cost >= ABSENT and sense.kind in scope.kinds for _, sense in found if sense.kind != "praise"]
        if key.isalpha() and all(is_listed):
            # The name of something that is not in play is no slip for something that is.
            is_name = any(sense.cost < ABSENT + 1 and sense.kind in scope.kinds for _, sense in found)
            found += [] if is_name else self._mended(start, bool(found))
        elif len(key) > 3 and not longest and self._is_capital(start):
            # A keyboard makes "Dead" of "Dread".
            near = slips.mended(key, scope.present.names, {}, is_capital=True)
            found += [(start + 1, sense) for sense in near if sense.mark == LIKELY]
        elif self.guessing and len(key) == 4 and not longest and self.text.tokens[start - 1].key in self.words.plain:
            # "Cast dead"
            found += [(start + 1, sense) for sense in slips.mended(key, self.scope.present.names, {})]
        elif len(key) > 4 and not longest:
            # "Guard" is a verb, and also how Guardsman begins.
            near = (
                slips.mended(key, scope.present.names, {})
                if any(n.startswith(key) for n in scope.present.names)
                else []
            )
            found += [(start + 1, sense) for sense in near if sense.mark == LIKELY]
        if key.isalpha() and not longest:
            has_senses = any(sense.kind != "direction" and not sense.guessed for _, sense in found)
            # The capital of a sentence's first word is no sign of a name.
            is_first = self.text.opens_line(start) or self.text.ends_sentence(start - 1)
            is_word = has_senses or (is_first and self.guessing and slips.is_english(key))
            made_up = scope.unknown(self.text.typed(start, whole), is_word)
            if made_up and has_senses and not self.text.opens_line(start):
                # An army may be called "First".
                found = [(end, sense) for end, sense in found if sense.kind not in ("first", "filler", "joint", "too")]
            found += [(whole, sense) for sense in made_up]
        if (
            key.isalpha()
            and len(key) > 3
            and not found
            and smalltalk.may_describe(key)
            and not key.endswith(("ed", "ly"))
        ):
            found.append((whole, Sense("word", ANY_VERB, cost=2, guessed=True)))
        self.has_guesses |= any(sense.guessed for _, sense in found)
        return [term for term in found if self.guessing or not term[1].guessed]

    def _is_capital(self, at: int) -> bool:
        return self.text.word(at).istitle() and not (self.text.opens_line(at) or self.text.ends_sentence(at - 1))

    def _mended_phrase(self, start: int) -> list[Term]:
        """Such as "evey turn", whose other words are right."""
        first, *rest = self.text.tokens[start : min(start + 4, self.stop)]
        near = () if slips.is_english(first.key) else slips.next_to(first.key, self.words.openings)
        found = (term for key in near for term in self.words.find([first._replace(key=key), *rest], 0, len(rest) + 1))
        return [(start + end, sense._replace(cost=sense.cost + 1)) for end, sense in found if end > 1]

    def _by_pattern(self, start: int) -> list[Term]:
        tokens, line = self.text.tokens, self.text.line_of(start)
        token, found = tokens[start], list[Term]()
        matches = [
            (match, read(match)) for p, read in self.scope.patterns if (match := p.match(line.text, token.start))
        ]
        if token.key.isascii() and token.key.isdigit() and len(token.key) < 10:
            found.append((start + 1, Sense(NUMBER, int(token.key))))
            if match := _THOUSANDS.match(line.text, token.start):
                matches.append((match, Sense(NUMBER, int(match[0].replace(",", "")))))
        for match, sense in matches:
            ends = (
                at + 1 for at in range(start, min(line.stop, self.stop, start + 9)) if tokens[at].end == match.end()
            )
            if sense and (end := next(ends, None)):
                found.append((end, sense))
        return found

    def _by_means(self, start: int) -> list[Term]:
        """In "help the Scout by attacking the Blob", the order begins after "by"."""
        if self.text.tokens[start].key not in _PURPOSES:
            return []
        keys = [token.key for token in self.text.tokens[start : min(start + 8, self.stop)]]
        for at, (key, following) in enumerate(pairwise(keys)):
            if key == "by" and following.endswith("ing") and following in self.words.verbs:
                return [(start + at + 1, Sense("filler", cost=1))]
            if at and (not key.isalnum() or smalltalk.may_govern(key) or key in ("and", "then", "by")):
                break
        return []

    def _mended(self, start: int, is_listed: bool) -> list[Term]:
        word, found = self.text.tokens[start].key, list[Term]()
        if not self.guessing and slips.is_english(word):
            # All that it could give is a guess.
            self.has_guesses = True
        elif len(word) == 2 and not slips.is_english(word):
            found += [(start + 1, sense) for sense in slips.abbreviated(word, self.scope.present.names)]
        elif 2 < len(word) < 30:
            is_capital = self.text.word(start).istitle() and not self.text.opens_line(start)
            near = slips.mended(word, self.scope.present.names, self.words.plain, is_capital=is_capital)
            found += [(start + 1, sense) for sense in near]
            if not found and not is_listed and len(word) > 3:
                others = slips.mended(word, self.scope.catalog.names, {})
                found += [(start + 1, sense._replace(guessed=True)) for sense in others]
        return found
