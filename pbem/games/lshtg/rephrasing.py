"""Orders that do not start with their verb, such as "Katie to 6,8" or "Midway: build 5 Warriors".

Chat takes these shapes too. So a text is put another way only if the whole of it then reads as an order, and what
is less than certain is only ever offered as a suggestion.
"""

import re
from collections.abc import Iterator, Mapping, Sequence

from pbem.engine import Grammar, Verb
from pbem.games.lshtg.idioms import AFTER_SUBJECT, BY_NAME, FIRST, FORMS, GUESSES, SPELLS, WITH
from pbem.games.lshtg.orders import EVERYONE, HERO
from pbem.games.lshtg.words import LABEL, SQUARE, Words, items, match, plain

# Trying every wording of a longer text would let one mail hold up the others.
_LONGEST = 160
_SQUARES = rf"{SQUARE}(?:(?:,|,? and) {SQUARE})+"


def with_types_repeated(line: str) -> str:
    """In "send one Scout to 5,5 and another to 6,6", and "unlock Archer and build 10 of them"."""
    if len(line) > _LONGEST:
        return line
    line = re.sub(r"(?i)\b((?:one|1|an?) ([a-z ]{1,30}?) to \S+ and (?:another|the other))(?= to )", _another, line)
    return re.sub(r"(?i)\b(unlock ([a-z ]{1,30}?),? (?:and |then )+build \w+) of them", r"\1 \2", line)


def _another(found: re.Match[str]) -> str:
    return re.sub("(?i)the other$", "another", found[1]) + f" {found[2]}"


class Rephraser:
    def __init__(self, words: Words, verbs: Sequence[Verb]) -> None:
        self._words, self._strict = words, Grammar(verbs, words.mentions)

    def certain(self, text: str) -> str | None:
        """The same order with its verb first."""
        if not self._is_about_the_game(text):
            return None
        # A spell and its caster make an order even if it is faulty, and "cast" can then name the fault.
        faulty = f"cast {text}" if match("(?:blast|fireball|scry|unkill) .+ with .+", text) else None
        variants = self._variants(plain(text))
        return next((other for other in variants if all(map(self._strict.reads, self.expand(other)))), faulty)

    def guesses(self, text: str) -> Iterator[str]:
        yield re.sub(r"\b([0-9]{1,2})[ ./x:-]([0-9]{1,2})\b", r"\1,\2", text)
        if self._is_about_the_game(text) or match(r"(?:make|create) [0-9]+ .{1,40}|\S+ attacks?", text):
            idle = re.sub(r"(?i)\b(?:new|newest|fresh)\b", "idle", plain(text))
            for other in dict.fromkeys((idle, *self._reworded(GUESSES, idle), plain(text))):
                yield from (other, *self._variants(other))
        if len(text) <= _LONGEST and text.partition(" ")[0].casefold() not in self._words.players:
            yield from self._reworded(BY_NAME, text)

    def expand(self, text: str) -> list[str]:
        """The orders that one stands for, if it names several squares, cities or kinds of thing."""
        if self._strict.reads(text):
            return [text]
        if found := match(f"(work|mine|farm|dig) (?:the \\w+ at )?({_SQUARES}) with (.+) each", text):
            return [f"work {square} with {found[3]}" for square in re.findall(SQUARE, found[2])]
        if found := match(f"(?:move|send) (.+) each to ({_SQUARES})", text):
            return [f"move {found[1]} to {square}" for square in re.findall(SQUARE, found[2])]
        if found := match(f"(build|train) (.+) (?:in|at) ({LABEL}(?:, {LABEL})*,? and {LABEL})", text):
            return [f"build {found[2]} in {city}" for city in items(found[3])]
        if found := match("rally (.+ and .+) to (.+)", text):
            return [f"rally {city} to {found[2]}" for city in items(found[1])]
        found = match(r"(build|buy) (.+ and .+?)( (?:in|at) \S+)?", text)
        if found and any(map(self._words.purchases.get, items(found[2]))):
            return [f"{found[1]} {thing}{found[3] or ''}" for thing in items(found[2])]
        return [text]

    def _is_about_the_game(self, text: str) -> bool:
        """The names that a player has given are not known here, but they show as capitals within a sentence."""
        return len(text) <= _LONGEST and (bool(re.search(r":|->| [A-Z]\w", text)) or self._words.mentions(text))

    def _reworded(self, forms: Mapping[str, str], text: str) -> Iterator[str]:
        for pattern, form in forms.items():
            found = match(pattern, text)
            if found and ("hero" not in found.groupdict() or self._words.is_hero(found["hero"])):
                yield form.format("", *found.groups("")).removesuffix(" in ")

    def _variants(self, text: str) -> Iterator[str]:
        text = re.sub("(?i)^(?:have|let) ", "", text)
        yield from self._reworded(FORMS, text)
        if match(f"(?:{SPELLS}) .+", text):
            yield f"cast {text}"
        words = re.sub(f"(?i)^set (.+) to (?={FIRST})", r"\1 ", text).split()
        for split in range(1, min(len(words), 12)):
            subject, rest = " ".join(words[:split]), " ".join(words[split:])
            # "Andy, go home" and "Ben attacks 5,5" are said to a player, or of one.
            other = not subject.endswith(",") and self._with_subject(subject.rstrip(":"), rest)
            if other and self._may_act(subject.rstrip(":")):
                yield other

    def _may_act(self, subject: str) -> bool:
        """A type and then any word is a unit with that name, but not in "Katie went to 6,8"."""
        parts = (part for part in items(subject) if " " in re.sub("(?i)^(?:the |my )?(?:army )?", "", part))
        return subject.casefold() not in self._words.players and all(map(self._are_known, parts))

    def _with_subject(self, subject: str, rest: str) -> str | None:
        rest = re.sub(f"(?i)^(?:will|should|back(?= to )|(?:to|go(?:es)?(?: and)?)(?= (?:{WITH}) )) ", "", rest)
        for words, verb in AFTER_SUBJECT.items():
            rest = re.sub(f"(?i)^(?:{words}) ", f"{verb} ", rest)
        if found := match(f"({WITH})s? (.+)", rest):
            return f"{found[1]} {found[2]} with {subject}"
        if found := match(f"({FIRST})(?:e?s)?:? (.+)", rest):
            return f"{found[1]} {subject} {found[2]}"
        if found := match(f"({SPELLS})s? (.+)", rest):
            return f"cast {found[1]} {found[2]} with {subject}"
        bound = match("to .+", rest) or self._words.heading(f"{subject} {rest}")
        marches = match(f"-> .+|to {SQUARE}.*", rest) or (bound and self._are_known(subject))
        return f"move {subject} {rest}" if marches else None

    def _are_known(self, subject: str) -> bool:
        """Any word may be an army's name, so "Welcome to Home" must not be taken for a march."""
        who = self._words.maybe_who(subject) or ()
        fixed = EVERYONE, HERO, *self._words.data.unit
        return bool(who) and all(pick.name in fixed or match("[US][0-9]+", pick.name) for pick in who)
