"""Noun phrases: a name with its count, owner, number and place, as in "2 of my idle Citizens at 5,3"."""

import re
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from pbem.engine.parsing.scope import (
    ABSENT,
    ADJECTIVE,
    HEADING,
    NEW_NAME,
    NUMBER,
    PLAYER,
    PRONOUN,
    SIGN,
    UNNAMED,
    Noun,
    Sense,
)
from pbem.engine.parsing.words import smalltalk
from pbem.engine.parsing.words.terms import Terms

Phrase = tuple[int, Noun]
_NOTHING = Noun(UNNAMED)
_MOST_MODIFIERS = 7
# "Her army is at 5,5" names no army.
_NO_NAMES = frozenset(("is", "are", "was", "were", "has", "had", "will", "can", "looks", "seems", "where", "there"))
# Of the kinds of English, a made-up name may be one of these too.
_NAMEABLE = frozenset(("direction", "praise", "addressee", "word", "ordinal", "first"))


def marked(noun: Noun, *marks: str, cost: float = 0) -> Noun:
    return replace(noun, marks=noun.marks.union(marks), cost=noun.cost + cost)


class Nouns:
    def __init__(self, terms: Terms) -> None:
        self.terms, self.scope = terms, terms.scope
        self._found: dict[int, list[Phrase]] = {}

    def at(self, start: int) -> Sequence[Phrase]:
        if (found := self._found.get(start)) is None:
            # A place may follow a name, but not a chain of them.
            self._found[start] = []
            found = self._found[start] = [*self._english(start), *self._phrases(start, _NOTHING, 0)]
        return found

    def within(self, start: int, stop: int) -> list[Noun]:
        """What some words name of the position, taking the longest phrase each time."""
        found: list[Noun] = []
        while start < stop:
            phrases = [(end, noun) for end, noun in self.at(start) if end <= stop and noun.kind in self.scope.kinds]
            end, noun = max(phrases, key=lambda each: (each[0], -each[1].cost), default=(start + 1, None))
            kinds = {each.kind: each for last, each in phrases if last == end and noun and each.cost <= noun.cost}
            # "The Horseman with the Sword" is about the Horseman alone.
            is_part = noun and found and noun.side in (None, found[-1].side) and self._word(start - 1, "with")
            # In "I see your Scout, Robin", he is only spoken to.
            is_part = is_part or (found and self._word(start - 1, ",") and self.terms.ends(start, PLAYER))
            found += [each for each in kinds.values() if each.cost < ABSENT and not (each.guessed or is_part)]
            start = end
        return found

    def new_names(self, start: int) -> list[Phrase]:
        """A made-up name is any word. Several with capitals are taken too, so that their writer can be told."""
        terms, text = self.terms, self.terms.text
        if start >= terms.stop or not text.tokens[start].key[0].isalpha() or text.word(start) in _NO_NAMES:
            return []
        found, end = list[Phrase](), start
        while end < terms.stop and len(found) < 3 and (end == start or not text.opens_line(end)):
            kinds = {sense.kind for _, sense in terms.at(end) if sense.cost < 1}
            is_capital, is_quoted = text.word(end)[0].isupper(), text.tokens[end].quoted
            is_free = is_quoted or kinds <= (_NAMEABLE | set(self.scope.kinds) if is_capital else {"direction"})
            if not text.tokens[end].key[0].isalpha() or not (is_free or not found) or (found and not is_capital):
                break
            end = terms.after(end)
            while end + 1 < terms.stop and text.tokens[end].key == "-" and text.tokens[end + 1].glued:
                if not text.tokens[end].glued:
                    break
                end = terms.after(end + 1)
            cost = (0.5 if is_capital or is_quoted else 1.5) + bool(kinds) + 4 * (not is_free) + 4 * len(found)
            found.append((end, Noun(NEW_NAME, text.typed(start, end), cost=cost)))
        return found

    def _english(self, start: int) -> Iterator[Phrase]:
        terms = self.terms
        for end, sense in terms.at(start):
            is_owner = sense.kind == PRONOUN and terms.ends(start, "theirs", "article") and terms.named(end)
            if sense.kind in (NUMBER, HEADING, SIGN, PRONOUN, PLAYER, *self.scope.options) and not is_owner:
                yield end, Noun(sense.kind, sense.value, cost=sense.cost, guessed=sense.guessed)
            if sense.kind == PRONOUN and sense.value in ("him", "it", "them"):
                # "Shoot him on 3,3" is aimed at whatever stands there.
                starts = (at for at in terms.ends(end, "locator") if terms.text.tokens[end].key in ("at", "on"))
                yield from ((last, marked(place, cost=2.5)) for at in starts for last, place in self._places(at))
            if sense.kind == "direction":
                is_spelt = terms.text.tokens[start].key.upper() != sense.value
                yield end, Noun(HEADING, (sense.value, None), marks=frozenset(["spelt"] * is_spelt))
                for after in (end, *terms.ends(end, "times"), *self._word(end, "by", "for")):
                    for last, steps in self._steps(after):
                        yield last, Noun(HEADING, (sense.value, steps))
            if sense.kind == "one":
                # "A fast golem"
                options = (phrase for phrase in self._english(end) if phrase[1].kind in self.scope.options)
                yield from (phrase for phrase in options if terms.named(phrase[0]))
            if sense.kind == "article":
                yield from (
                    phrase for phrase in self._english(end) if phrase[1].kind in (HEADING, PLAYER, *self.scope.options)
                )
        for end, steps in self._steps(start):
            for after in (end, *terms.ends(end, "times"), *self._word(end, "to the", "straight")):
                ways = ((last, way.value) for last, way in terms.at(after) if way.kind == "direction")
                yield from ((last, Noun(HEADING, (way, steps))) for last, way in ways)

    def _steps(self, start: int) -> Iterator[tuple[int, int]]:
        for end, sense in self.terms.at(start):
            if sense.kind == NUMBER:
                yield end, sense.value
            if sense.kind in (NUMBER, "one"):
                for after in (end, *self.terms.ends(end, "more")):
                    yield from ((last, sense.value or 1) for last in self.terms.ends(after, "steps"))

    def _word(self, start: int, *phrases: str) -> list[int]:
        ahead = " ".join(token.key for token in self.terms.text.tokens[start : min(start + 2, self.terms.stop)]) + " "
        return [start + phrase.count(" ") + 1 for phrase in phrases if ahead.startswith(f"{phrase} ")]

    def _phrases(self, start: int, noun: Noun, depth: int) -> Iterator[Phrase]:
        """`noun` has the words that came before."""
        terms = self.terms
        if depth and (noun.count or noun.number or "other" in noun.marks) and noun.marks != {"a"}:
            for end in (start, *terms.ends(start, "ones")):
                is_one = end > start and terms.text.tokens[start].key == "one" and not noun.number
                yield (
                    end,
                    replace(
                        noun,
                        cost=noun.cost + 1 + 2 * bool(terms.named(end)),
                        count=noun.count or (1 if is_one else None),
                    ),
                )
        if "the" in noun.marks and not noun.count:
            # "The one at c6" is whatever stands there.
            starts = (at for end in terms.ends(start, "ones") for at in terms.ends(end, "locator"))
            yield from ((end, marked(place, cost=0.5)) for at in starts for end, place in self._places(at))
        if depth > _MOST_MODIFIERS:
            return
        for end, sense in terms.at(start):
            if sense.kind in self.scope.kinds:
                yield from self._headed(end, noun, sense)
            else:
                for after, longer in self._modified(end, noun, sense, depth):
                    yield from self._phrases(after, longer, depth + 1)
        is_open = ("the" in noun.marks or noun.owner) and "described" not in noun.marks and start < terms.stop
        # In "Ben plays Kill", the word between is a verb.
        is_open = is_open and not (terms.named(start) or re.search("[^su]s$", terms.text.tokens[start].key))
        is_open = is_open and not (noun.owner and terms.text.tokens[start].key in terms.words.verbs)
        if is_open and smalltalk.may_describe(terms.text.tokens[start].key):
            yield from self._phrases(start + 1, marked(noun, "described", cost=2), _MOST_MODIFIERS)

    def _modified(self, end: int, noun: Noun, sense: Sense, depth: int) -> Iterator[Phrase]:
        match sense.kind:
            case "article" if "the" not in noun.marks or noun.marks & {"of", "other"}:
                yield end, marked(noun, "the")
            case "one" if not depth:
                yield end, replace(marked(noun, "a"), count=1)
            case "number" if 0 < sense.value < 1_000_000 and (noun.count is None or "another" in noun.marks):
                counted = replace(noun, count=sense.value, marks=noun.marks - {"a", "another"})
                yield from ((after, counted) for after in (end, *self.terms.ends(end, "times")))
            case "number" if "of" in noun.marks:
                # "3 of the 10 Citizens"
                yield end, noun
            case "every" | "both" if not noun.every and not noun.count:
                yield end, replace(noun, every="all" if sense.kind == "every" else "both")
            case "of" if noun.count or noun.every or "ordinal" in noun.marks:
                yield end, marked(noun, "of", *["a"] * (noun.count == 1))
            case "another" if not depth:
                yield end, replace(marked(noun, "another", "more", "a"), count=1)
            case "more" | "other" | "new":
                yield end, marked(noun, sense.kind)
            case "praise":
                # With a capital it may be a name that the player has made up.
                is_capital = self.terms.text.word(end - 1)[0].isupper() and not self.terms.text.opens_line(end - 1)
                yield end, marked(noun, cost=0.25 + 3 * is_capital)
            case "steps" if "hex" not in noun.marks and not noun.count:
                yield end, marked(noun, "hex", cost=0.5)
            case "ordinal" if not noun.number:
                yield end, replace(marked(noun, "ordinal"), number=sense.value)
            case "mine" | "theirs" if not noun.owner:
                yield end, replace(noun, owner="my" if sense.kind == "mine" else "enemy")
            case kind if kind == PLAYER and noun.owner in (None, "enemy"):
                owned = replace(noun, owner=sense.value, side=sense.side, cost=noun.cost + sense.cost)
                yield from ((after, owned) for after in (end, *self.terms.ends(end, "'s")))
            case kind if kind == ADJECTIVE:
                yield end, marked(noun, sense.value, cost=sense.cost)

    def _headed(self, end: int, before: Noun, sense: Sense) -> Iterator[Phrase]:
        takes = self.scope.kinds[sense.kind]
        is_one = sense.kind not in self.scope.pieces or before.owner or self._word(end, "and the")
        is_listed = any(self._word(last, "and") and self.terms.named(last + 1) for last in self.terms.ends(end, NUMBER))
        if before.every == "both" and (is_listed or (is_one and not sense.plural and self._word(end, "and"))):
            # "Both the Pirate and the Claw" are one of each.
            before = replace(before, every="")
        is_uncounted = "count" not in takes and ("a" in before.marks or before.every == "all")
        count = None if is_uncounted else before.count
        needs = {"count": count, "every": before.every, "owner": before.owner, "number": before.number}
        needs["description"] = "described" in before.marks
        if any(given and name not in takes for name, given in needs.items()):
            return
        side = {"my": "own", "enemy": "enemy"}.get(before.owner) or before.side or sense.side
        noun = replace(
            before,
            kind=sense.kind,
            value=sense.value,
            side=side,
            cost=before.cost + sense.cost,
            plural=sense.plural and before.count != 1,
            owner=sense.owner or before.owner,
            guessed=sense.guessed,
            count=count,
            marks=before.marks | {sense.mark} if sense.mark else before.marks,
        )
        # "Both Crossbow units", "the Reserve army"
        titles = (
            self._word(end, "unit", "units", "army", "guy", "guys", "monster")
            if sense.kind in self.scope.pieces
            else []
        )
        # A keyboard makes "Pike's 2" of "Pikes 2".
        end = next(
            (
                last
                for last in self._word(end, "'s")
                if self.terms.ends(last, NUMBER) and sense.kind in self.scope.pieces
            ),
            end,
        )
        for after, numbered in (*self._numbered(end, noun), *((last, marked(noun, cost=0.2)) for last in titles)):
            for later, named in self._named_again(after, numbered):
                for last, placed in (
                    *self._placed(later, named),
                    *self._owned(later, named),
                    *self._said(later, named),
                ):
                    if refined := self.scope.refine(placed):
                        yield from self._with_aside(last, refined)

    def _numbered(self, end: int, noun: Noun) -> Iterator[Phrase]:
        terms, takes = self.terms, self.scope.kinds[noun.kind]
        # "Axes1" is one word.
        if terms.after(end - 1) == end or not terms.text.tokens[end].key.isdigit():
            # A number right after a name is most likely its own.
            is_cut = (
                "number" in takes
                and noun.kind in self.scope.pieces
                and not noun.number
                and bool(terms.ends(end, NUMBER))
            )
            yield end, marked(noun, cost=2) if is_cut else noun
        if "number" in takes and not noun.number:
            hyphens = (at for at in self._word(end, "-") if at < terms.stop and terms.text.tokens[at].glued)
            for after in (end, *terms.ends(end, "hash"), *hyphens):
                numbers = ((last, sense.value) for last, sense in terms.at(after) if sense.kind == NUMBER)
                numbers = ((last, n) for last, n in numbers if not self._is_amount(last))
                yield from ((last, replace(noun, number=n)) for last, n in numbers if 0 < n < 1_000_000)
        if "count" in takes:
            yield from ((after, marked(noun, "more")) for after in terms.ends(end, "more") if noun.count)
            for after in terms.ends(end, "times") if not noun.count else ():
                numbers = ((last, sense.value) for last, sense in terms.at(after) if sense.kind == NUMBER)
                yield from ((last, replace(noun, count=n)) for last, n in numbers if 0 < n < 1_000_000)

    def _is_amount(self, end: int) -> bool:
        """In "give the Soldier 3 life" the number is not his, as it is in "if Soldier 3 life < 2"."""
        tokens = self.terms.text.tokens
        if (
            end < self.terms.stop
            and tokens[end].glued
            and not tokens[end - 1].glued
            and self.terms.ends(end, "direction")
        ):
            # Nor is it in "Ax4 4N".
            return True
        ends = self._word(end, "life", "more", "extra", "damage")
        return any(not (self.terms.ends(last, SIGN, NUMBER) or self._word(last, "is")) for last in ends)

    def _named_again(self, end: int, noun: Noun) -> Iterator[Phrase]:
        yield end, noun
        for after, sense in self.terms.at(end) if not self.terms.text.opens_line(end) else ():
            if sense.kind in self.scope.kinds:
                second = Noun(sense.kind, sense.value, sense.side, sense.cost, sense.plural, sense.owner, sense.guessed)
                if both := self.scope.join(noun, second):
                    yield after, both
        # "H15 on the hill"
        is_square = noun.kind in self.scope.places and not self.scope.kinds[noun.kind]
        for first in self._word(end, "on the", "in the") if is_square else ():
            for after, sense in self.terms.at(first):
                if sense.kind in self.scope.places and sense.kind not in self.scope.pieces and not sense.side:
                    yield after, marked(noun, cost=0.5)
        # "The Claw with the Sword"
        for first in self._word(end, "with", "with the", "with a", "holding the", "carrying the"):
            for after, sense in self.terms.at(first):
                if sense.kind in self.scope.pieces and (one := self.scope.bearing(noun, sense.value)):
                    yield after, one

    def _placed(self, end: int, noun: Noun) -> Iterator[Phrase]:
        yield end, noun
        if "place" not in self.scope.kinds[noun.kind] or noun.at:
            return
        # Orders write "at" for where a piece is, and keep "on" and "from" for other roles.
        cost = 1.5 * bool(self._word(end, "from")) + 0.45 * bool(self._word(end, "on"))
        for after in self.terms.ends(end, "locator"):
            for first in (after, *self.terms.ends(after, "locator")):
                for last, place in self._places(first):
                    closed = self._word(last, ")") if self.terms.text.tokens[end].key == "(" else ()
                    yield (*closed, last)[0], replace(noun, at=place, cost=noun.cost + place.cost + cost)

    def _owned(self, end: int, noun: Noun) -> Iterator[Phrase]:
        """ "The Warlord of Priya"."""
        for after in self.terms.ends(end, "of") if "owner" in self.scope.kinds[noun.kind] and not noun.owner else ():
            owners = ((last, sense) for last, sense in self.terms.at(after) if sense.kind == PLAYER)
            yield from ((last, replace(noun, owner=sense.value, side=sense.side)) for last, sense in owners)

    def _said(self, end: int, noun: Noun) -> Iterator[Phrase]:
        """ "The Citizens who are idle"."""
        relatives = self._word(end, "who are", "that are", "which are", "who is", "that is")
        for first in (end, *relatives) if noun.kind in self.scope.pieces else ():
            for last, sense in self.terms.at(first):
                if sense.kind == ADJECTIVE and (first > end or last > first + 1):
                    yield from self._placed(last, marked(noun, sense.value, cost=sense.cost))

    def _places(self, start: int) -> Iterator[Phrase]:
        """A place that says where something is has no words of its own but "the" and its own square."""
        for first in (start, *self.terms.ends(start, "article", "mine", "steps")):
            for end, sense in self.terms.at(first):
                if sense.kind in self.scope.places and not sense.guessed:
                    is_mine = first in self.terms.ends(start, "mine") and "owner" in self.scope.kinds[sense.kind]
                    place = Noun(sense.kind, sense.value, sense.side, sense.cost, owner="my" if is_mine else None)
                    yield end, place
                    if "place" in self.scope.kinds[sense.kind]:
                        squares = (term for at in self.terms.ends(end, "locator") for term in self.terms.at(at))
                        for last, square in squares:
                            if square.kind in self.scope.places and not self.scope.kinds[square.kind]:
                                yield last, Noun(square.kind, square.value, square.side, square.cost)

    def _with_aside(self, end: int, noun: Noun) -> Iterator[Phrase]:
        """Letters write "Spears 1 (SP1)", and players copy that."""
        yield end, noun
        for opened in self._word(end, "(", "["):
            for after, sense in self.terms.at(opened):
                if (sense.kind, sense.value) == (noun.kind, noun.value) and self._word(after, ")"):
                    yield after + 1, noun
                elif sense.kind in self.scope.kinds:
                    for last, second in self._numbered(
                        after, Noun(sense.kind, sense.value, sense.side, sense.cost, owner=sense.owner)
                    ):
                        if self._word(last, ")", "]") and (both := self.scope.join(noun, second)):
                            yield last + 1, both
