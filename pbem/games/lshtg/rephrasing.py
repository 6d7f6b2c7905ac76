"""Orders that do not start with their verb, such as "Katie to 6,8" or "Midway: build 5 Warriors".

Chat takes these shapes too. So a text is put another way only if the whole of it then reads as an order, and what
is less than certain is only ever offered as a suggestion.
"""

import re
from collections.abc import Iterator, Sequence

from pbem.engine import Grammar, Verb
from pbem.games.lshtg.orders import EVERYONE, HERO
from pbem.games.lshtg.words import LABEL, PLACE, SQUARE, Words, match, plain

# Verbs whose units are safest at the end, and those that take their units or city first.
_WITH = "work|mine|farm|dig|attack|shoot|capture|assault|besiege|raze|bombard|cast|use"
_FIRST = "move|go|march|walk|fly|enter|build|train|produce|recruit|queue|buy|rally|stance|target|shield|plan|learn"
_I_WILL = r"I(?:'ll| will|'d like to| want to)? "
_FORMS = (
    (rf"(?:{_I_WILL})?(?:take|choose|pick|play(?: as)?|go with) (?P<hero>.+?)(?: as my hero)?", "hero {1}"),
    ("(?:make|create) ([0-9].*)", "build {1}"),
    ("(?:make|create) (.+)", "train {1}"),
    (rf"(?:add|append) (.+) to (?:the |my )?(?:({PLACE})(?:'s)? )?queue", "build {1} in {2}"),
    (r"(?:cancel|clear|empty) (.*\b(?:queue|production)\b.*)", "stop {1}"),
    (r"(?:form|create|make) (?:an? |the )?(?:new )?((?:army|stack) .+)", "{1}"),
    (rf"(?:add|join|attach|put) (.+) (?:to|into|with) (?:the )?(?:army )?({LABEL})", "army {2}: {1}"),
    (rf"(.+?) joins? (?:the )?(?:army )?({LABEL})", "army {2}: {1}"),
    (
        r"(?:put|set|assign) (.+?) (?:to work (?:on |at |in )?|(?:on|in|to) (?=the (?:old )?(?:mine|farm)))(.+)",
        "work {2} with {1}",
    ),
    (rf"(?:scout|explore) ({SQUARE}) with (.+)", "move {2} to {1}"),
    (r"(?:return|retreat|withdraw|bring) (.+)", "move {1}"),
    (r"settle (.+)", "found {1}"),
    (r"research (.+)", "unlock {1}"),
    (r"(.+?) (?:takes?|chooses?|picks?|learns) (.+)", "plan {1}: {2}"),
)


class Rephraser:
    def __init__(self, words: Words, verbs: Sequence[Verb], players: Sequence[str]) -> None:
        self._words, self._strict = words, Grammar(verbs, words.mentions)
        self._players = {word.casefold() for name in players for word in name.split()}

    def certain(self, text: str) -> str | None:
        """The same order with its verb first."""
        if not (self._words.mentions(text) or ":" in text or "->" in text):
            return None
        return next((other for other in self._variants(plain(text)) if self._strict.reads(other)), None)

    def guesses(self, text: str) -> Iterator[str]:
        yield re.sub(r"\b([0-9]{1,2})[ ./x:-]([0-9]{1,2})\b", r"\1,\2", text)
        if not self._words.mentions(text):
            return
        yield from self._variants(plain(text))
        if (idle := re.sub(r"(?i)\b(?:new|newest|fresh)\b", "idle", text)) != text:
            yield from (idle, *self._variants(plain(idle)))
        if found := match(f"(?:{_I_WILL})(.+)", text):
            yield from (found[1], *self._variants(found[1]))
        if found := match("(?:I(?:'ll| will|'d)? )?(?:want|like|be)(?: as)? (.+)", text):
            yield f"hero {found[1]}"
        if self._is_hero(text):
            yield f"hero {text}"

    def _is_hero(self, text: str) -> bool:
        return self._words.kinds.get(text) in self._words.data.settings.heroes

    def _variants(self, text: str) -> Iterator[str]:
        text = re.sub("(?i)^(?:have|let) ", "", text)
        for pattern, form in _FORMS:
            found = match(pattern, text)
            if found and ("hero" not in found.groupdict() or self._is_hero(found["hero"])):
                yield form.format("", *found.groups("")).removesuffix(" in ")
        if self._is_spell(text):
            yield f"cast {text}"
        words = text.split()
        for split in range(1, min(len(words), 12)):
            subject, rest = " ".join(words[:split]), " ".join(words[split:])
            # "Andy, go home" and "Ben attacks 5,5" are said to a player, or of one.
            if not subject.endswith(",") and subject.rstrip(":").casefold() not in self._players:
                yield from self._with_subject(subject.rstrip(":"), rest)

    def _is_spell(self, text: str) -> bool:
        """Whether it opens with a spell that is also a verb, and goes on."""
        return bool(match("(?:blast|scry|heal|mend|unkill|raise|fireball|teleport|craft) .+", text))

    def _with_subject(self, subject: str, rest: str) -> Iterator[str]:
        rest = re.sub("(?i)^(?:should|will|to(?= [a-z]+ .*[0-9])) ", "", rest)
        if found := match(f"({_WITH})s? (.+)", rest):
            yield f"{found[1]} {found[2]} with {subject}"
        elif found := match(f"({_FIRST})(?:e?s)? (.+)", rest):
            yield f"{found[1]} {subject} {found[2]}"
        elif self._is_spell(rest):
            yield f"cast {rest} with {subject}"
        elif match(f"-> .+|to {SQUARE}.*", rest) or (match("to .+", rest) and self._are_known(subject)):
            yield f"move {subject} {rest}"

    def _are_known(self, subject: str) -> bool:
        """Any word may be an army's name, so "Welcome to Home" must not be taken for a march."""
        who = self._words.maybe_who(subject) or ()
        fixed = EVERYONE, HERO, *self._words.data.unit
        return bool(who) and all(pick.name in fixed or match("[US][0-9]+", pick.name) for pick in who)
