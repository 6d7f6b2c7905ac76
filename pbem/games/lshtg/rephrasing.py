"""Orders that do not start with their verb, such as "Katie to 6,8" or "Midway: build 5 Warriors".

Chat takes these shapes too. So a text is put another way only if the whole of it then reads as an order, and what
is less than certain is only ever offered as a suggestion.
"""

import re
from collections.abc import Iterator, Mapping, Sequence

from pbem.engine import Grammar, Verb
from pbem.games.lshtg.orders import EVERYONE, HERO
from pbem.games.lshtg.words import LABEL, NOTHING, SQUARE, Words, items, match, plain

# Verbs whose units are safest at the end, and those that take their units or city first.
_WITH = "work|mine|farm|dig|attack|shoot|capture|assault|besiege|raze|bombard|cast|use"
_FIRST = "move|go|march|walk|fly|enter|build|train|produce|recruit|queue|buy|rally|stance|target|shield|plan|learn"
_SPELLS = "blast|scry|heal|mend|unkill|raise|fireball|teleport"
_MAKING = "(?:mak|build|train|produc|recruit)ing"
# Trying every wording of a longer text would let one mail hold up the others.
_LONGEST = 160
_ARMY = rf"(?:the )?(?:army )?({LABEL})"
_ABILITY = f"(?!(?:{NOTHING})$)(.+)"
_SQUARES = rf"{SQUARE}(?:(?:,|,? and) {SQUARE})+"
# Other words for a verb. They are no verbs themselves, since chat opens with them too.
_SYNONYMS = {
    "make|create": "build",
    "return|retreat|withdraw|bring|advance": "move",
    "take|storm|conquer|siege|lay siege to": "capture",
    "fire (?:at|on)|fight": "attack",
    "restore": "work",
    "settle": "found",
    "research": "unlock",
    "craft|summon": "cast",
    "mount": "load",
    "level up": "upgrade",
    "set (?:the )?rally": "rally",
    f"start {_MAKING}": "build",
}
_FORMS = {
    "(?:take|play(?: as)?) (?P<hero>.+?)(?: as my hero)?": "hero {1}",
    f"keep {_MAKING} (.+)": "build {1} repeat",
    r"(?:add|append) (.+) to (?:the |my )?(?:([^ ']+)(?:'s)? )?queue": "build {1} in {2}",
    r"(?:cancel|clear|empty) (.*\b(?:queue|production)\b.*)": "stop {1}",
    "(?:form|create|make) (?:an? |the )?(?:new )?(army|stack) (?:of |from )?(.+)": "{1} {2}",
    rf"call (U[0-9]+) ({LABEL})": "name {1} as {2}",
    "group (.+ as .+)": "army {1}",
    f"(?:add|join|attach|put|merge) (.+) (?:to|into|with) {_ARMY}": "army {2}: {1}",
    f"(.+?) joins? {_ARMY}": "army {2}: {1}",
    "(?:remove|split) (.+ from .+)": "detach {1}",
    "(?:put|set|assign) (.+?) to work (?:on |at |in )?(.+)": "work {2} with {1}",
    "(?:put|set|assign) (.+?) (?:on|in|to) (the (?:old )?(?:mine|farm) .+)": "work {2} with {1}",
    "(?:get|set) (.+) (?:mining|farming|digging|working) (.+)": "work {2} with {1}",
    f"({LABEL}): ([0-9].+|.+ repeat)": "build {2} in {1}",
    "put (.+) (?:on|in) (the .+)": "enter {1} {2}",
    "man (the walls) with (.+)": "enter {2} {1}",
    "(?:scout|explore) (.+) with (.+)": "move {2} to {1}",
    "sneak (.+)": "move {1} hide",
    "(.+?) (?:advances?|retreats?|returns?) (?:to|on) (.+)": "move {1} to {2}",
    "(.+?) (?:fetch|get|grab|collect|pick up) (the item .+)": "move {1} to {2}",
    "(.+?):? (?:stay put|hold position)|(.+): (?:stop|halt)": "halt {1}{2}",
    "(?:set )?(.+?):? (?:to )?((?:hold|return) fire)": "stance {1} {2}",
    f"(.+?)(?::| takes?| chooses?| picks?| learns) {_ABILITY}": "plan {1}: {2}",
    f"level up (.+) with {_ABILITY}": "plan {1}: {2}",
    rf"give (\S+) {_ABILITY}": "plan {1}: {2}",
    **{f"(?:{words}) (.+)": f"{verb} {{1}}" for words, verb in _SYNONYMS.items()},
}
# These may mean something else, or do what cannot be undone.
_GUESSES = {
    "(?:I(?:'ll| will|'d)? )?(?:take|play|want|like|be)(?: as)? (.+)": "hero {1}",
    "(?P<hero>.+?)(?: for me| it is)?": "hero {1}",
    "([0-9].+ (?:in|at) .+)": "build {1}",
    "destroy (.+)": "raze {1}",
    "kill (.+)": "attack {1}",
    "garrison (.+)": "enter {1} garrison",
    r"(?!nice|good|great|bold|an? |the |your )(\S+) attacks?": "attack with {1}",
    r"(\S+), (.+)": "{1} {2}",
}


class Rephraser:
    def __init__(self, words: Words, verbs: Sequence[Verb], players: Sequence[str]) -> None:
        self._words, self._strict = words, Grammar(verbs, words.mentions)
        self._players = {word.casefold() for name in players for word in name.split()}

    def certain(self, text: str) -> str | None:
        """The same order with its verb first."""
        variants = self._variants(plain(text)) if self._is_about_the_game(text) else ()
        return next((other for other in variants if all(map(self._strict.reads, self.expand(other)))), None)

    def guesses(self, text: str) -> Iterator[str]:
        yield re.sub(r"\b([0-9]{1,2})[ ./x:-]([0-9]{1,2})\b", r"\1,\2", text)
        if self._is_about_the_game(text) or match(r"(?:make|create) [0-9]+ .{1,40}|\S+ attacks?", text):
            idle = re.sub(r"(?i)\b(?:new|newest|fresh)\b", "idle", plain(text))
            for other in dict.fromkeys((idle, *self._reworded(_GUESSES, idle), plain(text))):
                yield from (other, *self._variants(other))

    def expand(self, text: str) -> list[str]:
        """The orders that one stands for, if it names several squares, cities or kinds of thing."""
        if self._strict.reads(text):
            return [text]
        if found := match(f"(work|mine|farm|dig) (?:the \\w+ at )?({_SQUARES}) with (.+) each", text):
            return [f"work {square} with {found[3]}" for square in re.findall(SQUARE, found[2])]
        if found := match(f"(?:move|send) (.+) each to ({_SQUARES})", text):
            return [f"move {found[1]} to {square}" for square in re.findall(SQUARE, found[2])]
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
        yield from self._reworded(_FORMS, text)
        if match(f"(?:{_SPELLS}) .+", text):
            yield f"cast {text}"
        words = re.sub(f"(?i)^set (.+) to (?={_FIRST})", r"\1 ", text).split()
        for split in range(1, min(len(words), 12)):
            subject, rest = " ".join(words[:split]), " ".join(words[split:])
            # "Andy, go home" and "Ben attacks 5,5" are said to a player, or of one.
            other = not subject.endswith(",") and self._with_subject(subject.rstrip(":"), rest)
            if other and self._may_act(subject.rstrip(":")):
                yield other

    def _may_act(self, subject: str) -> bool:
        """A type and then any word is a unit with that name, but not in "Katie went to 6,8"."""
        parts = (part for part in items(subject) if " " in re.sub("(?i)^(?:the |my )?(?:army )?", "", part))
        return subject.casefold() not in self._players and all(map(self._are_known, parts))

    def _with_subject(self, subject: str, rest: str) -> str | None:
        rest = re.sub(f"(?i)^(?:will|should|back(?= to )|to(?= (?:{_WITH}) )) ", "", rest)
        rest = re.sub("(?i)^makes? ", "build ", rest)
        if found := match(f"({_WITH})s? (.+)", rest):
            return f"{found[1]} {found[2]} with {subject}"
        if found := match(f"({_FIRST})(?:e?s)?:? (.+)", rest):
            return f"{found[1]} {subject} {found[2]}"
        if found := match(f"({_SPELLS})s? (.+)", rest):
            return f"cast {found[1]} {found[2]} with {subject}"
        bound = match("to .+", rest) or self._words.heading(f"{subject} {rest}")
        marches = match(f"-> .+|to {SQUARE}.*", rest) or (bound and self._are_known(subject))
        return f"move {subject} {rest}" if marches else None

    def _are_known(self, subject: str) -> bool:
        """Any word may be an army's name, so "Welcome to Home" must not be taken for a march."""
        who = self._words.maybe_who(subject) or ()
        fixed = EVERYONE, HERO, *self._words.data.unit
        return bool(who) and all(pick.name in fixed or match("[US][0-9]+", pick.name) for pick in who)
