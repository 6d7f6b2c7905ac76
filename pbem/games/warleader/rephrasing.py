"""Put what people write into the plain form, of one verb and one stack, that `reading` takes."""

import re
from collections.abc import Iterator

from pbem.engine import Grammar, UnreadableOrder, listed, tidy
from pbem.games.warleader.orders import PHASES, Halt
from pbem.games.warleader.reading import PHASE_WORDS
from pbem.games.warleader.words import ARMS, DIRECTIONS, Phrase, Words, tokens

# Too common in chat to be verbs, so they count only where all the rest reads as an order.
_SYNONYMS = {
    "attack": r"(?:turn|move)s? and attacks?|(?:engage|hit|fight)s?",
    "move": r"(?:fall|pull)s? back|go|goes|(?:push|press)(?:es)? on"
    r"|(?:send|put|bring|shift|pull|position|retreat|run|ride|gallop|walk|step|head)s?",
    "face": r"(?:turn|wheel)s?",
    "fire": r"targets?|takes? a shot|(?:open|concentrate|focus|return)(?:e?s)? fire",
    "build": r"fortify|fortifies|entrench(?:es)?",
    "release": r"(?:drop|stop|dismiss)(?:e?s)?",
    "halt": r"stands? and fights?|rally|rallies|(?:hold|stay|stand|wait|remain)s?(?! fire)"
    r"|(?:keep|continue)s? (?:on )?(?:fighting|attacking)",
}
_STAYING = re.compile(
    r" ?\b(?:put|still|fast|firm|by|(?:its |their )?(?:ground|position)|in place|t?here|where (?:it is|they are))$",
    re.I,
)
_AGAINST = "(.+?) (?:against|(?:in )?to attack) (.+)"
_WHOLE = {
    r"(?:stop (?:asking|waking)|(?:do not|don't|never) (?:ask|wake)) me(?: again| up)?": "ask never",
    r"wake me(?: up)? (?:on|at) contact": "ask contact",
    r"(?:wake me|let me know|ask me) (?:if|when) (?:they|the enemy) (?:charge|attack|engage)s?(?: me)?": "ask contact",
    r"(?:every(?:one|body)(?: else)?|all others|(?:all )?the (?:rest|others)) "
    r"(?:hold|stay|stand|wait)s?": "halt the rest",
    r"(?:do not|don't) move (.+)": r"halt \1",
    f"send {_AGAINST}": r"attack \2 with \1",
    r"rally (.+) with (.+)": r"move \2 to rally \1",
    r"(?:nobody|no one|nothing) else moves": "halt the rest",
    r"(?:that(?:'?s| is) )?(?:my )?(?:set ?-?up|deployment)(?: is)? (?:done|finished|complete)": "end",
    r"(?:re)?(?:take|capture|seize|occupy) (\d?[a-k]\d+) with (.+)": r"move \2 to \1",
}
# What only a unit is told, so that it counts only after one. The rest of the line is \1.
_PREDICATES = {
    r"(?:(?:re)?takes?|captures?|seizes?|occupy|occupies) (the .+|\d?[a-k]\d.*)": r"move to \1",
    r"go(?:es)? (?:for|after) ((?:the )?[a-z]{2}.*)": r"attack \1",
    r"gets? ((?:on)?to .+)": r"move \1",
    r"joins? (.+)": r"move to \1",
    r"(?:head|make)s? for (.+)": r"move toward \1",
    r"(?:follows?|(?:go|goes|stays?|sticks?|comes?) with) (.+)": r"move following \1",
    r"(?:fall|pull)s? back|retreats?|withdraws?": "move back",
    r"rall(?:y|ies) (.+)": r"move to rally \1",
    r"rest|do nothing|(?:do not|don't) move": "halt",
    r"((?:(?:back|up|over|forward) )?(?:to|towards?|onto|into) .+)": r"move \1",
    rf"((?:forwards?|back|(?:\d )?(?:{'|'.join(DIRECTIONS)}))(?: \d(?: hex(?:es)?)?)?)": r"move \1",
}
# Wishes that an order only comes near.
_GUESSES = {"kill|destroy|chase|pursue|flank|outflank": "attack", "defend|guard": "move"}
# Troops that are not named. An order to them is read only to be told so.
_UNNAMED = re.compile(
    r"every(?:one|body)(?: else)?|all (?:my )?(?:units|troops)|(?:the |my )?(?:whole )?army"
    rf"|the (?:rest of the|other|remaining) \w+|(?:the |my |all )?(?:{'|'.join(ARMS)})",
    re.I,
)
# Where each verb wants its units, if not straight after it.
_FRAMES = {
    **dict.fromkeys(("attack", "strike", "melee", "build", "dig", "cast", "pray"), "{verb} {rest} with {units}"),
    "release": "{verb} {rest}",
}
# The verbs for which a heading makes a choice.
_OF_SEVERAL_PHASES = {
    **dict.fromkeys(("skirmish", "defense", "battle"), "fire|shoot|cast"),
    "movement": "cast",
    "advance": "face|rotate",
}
_PREFIX = re.compile(
    rf"(?:(?:(?:in|during) (?:the )?)?(?:{'|'.join(PHASES)})(?: phase)? ?: ?)?(if .+?(?: then|,) )?", re.I
)
_JOINT = re.compile(r",? (?:and |& )?then |,? (?:and|&) |, ", re.I)
_LINKS = "to", "toward", "towards", "at", "on", "in", "into", *DIRECTIONS
_HEX = r"\d?[a-k]\d{1,2}"
_LONGEST_SUBJECT, _LONGEST_LINE = 16, 300


def _shared_out(rest: str, stacks: int) -> list[str]:
    """Two stacks sent "to G11 and G13" get a hex each."""
    found = re.fullmatch(rf"(?i)(.*?\b(?:to|towards?|at|on|onto|into) )((?:{_HEX} )+and {_HEX})(.*)", rest)
    hexes = re.findall(_HEX, found[2], re.I) if found else []
    if not found or len(hexes) != stacks:
        return [rest] * stacks
    return [found[1] + hex + found[3].replace(" respectively", "") for hex in hexes]


class Rephrasing:
    def __init__(self, words: Words, plain: Grammar) -> None:
        self.words, self.plain = words, plain
        self.verbs = {word for verb in plain.own_verbs for word in verb.words}

    def rephrase(self, text: str) -> str | None:
        """ "Lancers charge Axes 1", "send the Reeve to G11" and "Whet on Pikes", with a verb first."""
        if re.search(r"\?|^(?:your|their|(?:the )?enemy)\b", text, re.I):
            return None
        for pattern, meant in _WHOLE.items():
            if found := re.fullmatch(pattern, _STAYING.sub("", text), re.I):
                return found.expand(meant)
        if opening := self._verb(text):
            return " ".join(opening)
        text = re.sub(r"(?i) again$", "", re.sub(r" ?-+> ?", " to ", text))
        if (phrase := Phrase(self.words, text)).spell() and phrase.word("on", "at"):
            return f"cast {text}"
        parts = tokens(re.sub(r"(?i)^(?:have|let|order|get) ", "", text))
        for size in range(1, min(len(parts), _LONGEST_SUBJECT)):
            if self._is_subject(units := " ".join(parts[:size])) and (
                order := self._with(units, " ".join(parts[size:]))
            ):
                return order
        return None

    def _verb(self, text: str) -> tuple[str, str] | None:
        """The verb that a text opens with, however it is put, and the rest."""
        for verb, others in _SYNONYMS.items():
            if found := re.fullmatch(rf"(?:{others})(?: (.*))?", text, re.I):
                return verb, _STAYING.sub("", found[1] or "") if verb == "halt" else found[1] or ""
        word, _, rest = text.partition(" ")
        stems = word.lower(), word.lower().removesuffix("s"), word.lower().removesuffix("es")
        return next(((stem, rest) for stem in stems if stem in self.verbs), None)

    def _is_subject(self, text: str) -> bool:
        if _UNNAMED.fullmatch(text):
            return True
        phrase = Phrase(self.words, text)
        try:
            return bool(phrase.friends()) and phrase.done
        except UnreadableOrder:
            return phrase.done

    def _deed(self, text: str) -> tuple[str, str] | None:
        """As `_verb`, for what follows a unit."""
        for pattern, meant in _PREDICATES.items():
            if found := re.fullmatch(pattern, text, re.I):
                return self._verb(found.expand(meant))
        return self._verb(text) or (("cast", text) if Phrase(self.words, text).spell() else None)

    def _with(self, units: str, predicate: str) -> str | None:
        """The order for these units to do that."""
        deed = re.sub(r"(?i)^(?:will|should|to) ", "", predicate)
        if re.match(r"(?i)holds? (?:its |their )?fire (?:until|till|unless) ", deed):
            return f"standing {units} {deed}"
        if not (opening := self._deed(deed) or self._deed(predicate)):
            return None
        verb, rest = opening[0], re.sub(r"(?i)\b(?:him|her|it)self\b", lambda _: units, opening[1])
        if verb == "halt" and _UNNAMED.fullmatch(units):
            return None
        if (also := re.fullmatch(r"(?i)(.+?) (?:and )?((?:the )?\w+) (?:too|as well)", rest)) and self._is_subject(
            also[2]
        ):
            units, rest = f"{units} and {also[2]}", also[1]
        if verb in ("fire", "shoot") and re.search(r"(?i)\b(?:within|chargers)\b", rest):
            return f"standing {units} fire {rest}"
        is_aimless = verb in ("fire", "shoot", "charge") and not rest
        frame = "{verb} with {units}" if is_aimless else _FRAMES.get(verb, "{verb} {units} {rest}")
        return " ".join(frame.format(verb=verb, units=units, rest=rest.removesuffix(" else any")).split())

    def rewordings(self, text: str) -> Iterator[str]:
        """Guesses, which are only ever suggested."""
        parts = tokens(text)
        if re.search(r"(?i)\b(?:leave|keep) (?:them|it|every\w+) (?:as|where) (?:they are|it is)$", text):
            yield "end"
        for others, verb in _GUESSES.items():
            if (guess := re.sub(rf"(?i)\b(?:{others})s?\b", verb, text, count=1)) != text:
                yield self._plainly(guess)
        if "hold fire" in text.lower():
            yield f"standing {text}"
        for index in range(min(len(parts), 7)):
            if opening := self._verb(" ".join(parts[index:])):
                yield " ".join([opening[0], *parts[:index], opening[1]])
        if len(parts) > 1:
            yield from (f"{verb} {text}" for verb in ("standing", "cast", "move"))

    def expand(self, text: str) -> list[str]:
        """ "advance Spears 1 and 2" is an order for each. With "all", it passes over those that take no orders."""
        text = re.sub(f"(?i)^move {_AGAINST}", r"attack \2 with \1", text)
        prefix = _PREFIX.match(text)
        assert prefix
        parts = tokens(text[prefix.end() :])
        # Neither order spends a unit's turn, so a type with no number may safely mean them all.
        if (
            parts[1:]
            and parts[0].lower() in ("halt", "standing")
            and len(Phrase(self.words, " ".join(parts[1:])).kind()) > 1
        ):
            parts.insert(1, "all")
        for start in range(1, min(len(parts), _LONGEST_SUBJECT)):
            phrase = Phrase(self.words, " ".join(parts[start:]))
            try:
                stacks = self._stacks(phrase.friends())
            except UnreadableOrder:
                break
            if len(stacks) > 1 and not (phrase.done and parts[0].lower() == "move" and len(stacks) == 2):
                texts = [
                    " ".join([*parts[:start], listed(stack), rest])
                    for stack, rest in zip(stacks, _shared_out(" ".join(phrase.left), len(stacks)), strict=True)
                ]
                order = self.plain.reads(texts[0])
                acts = stacks[0][0] in (getattr(order, "unit", None), *getattr(order, "units", ()))
                if (
                    order
                    and acts
                    and not order.anytime
                    and not isinstance(order, Halt)
                    and not prefix[1]
                    and "all" in map(str.lower, parts[start:])
                ):
                    texts = [
                        f"if {stack[0]} is unbroken then {each}" for stack, each in zip(stacks, texts, strict=True)
                    ]
                return [prefix[0] + each for each in texts]
        return [text]

    def _stacks(self, units: list[str]) -> list[list[str]]:
        stacks: list[list[str]] = []
        for id in units:
            joins = stacks and not self.words.data.roster[id].figures.is_group and len(stacks[-1]) < 3
            stacks = [*stacks[:-1], [*stacks[-1], id]] if joins else [*stacks, [id]]
        return stacks

    def gather(self, lines: list[str]) -> list[str]:
        """A phase, or "standing", on a line of its own applies to the orders below it."""
        heading, result = "", []
        for line in lines:
            text = tidy(line)
            if found := re.fullmatch(rf"\W*({'|'.join(PHASES)}|defence|standing)(?: phase| orders)?\W*", text, re.I):
                heading, line = PHASE_WORDS.get(found[1].lower(), "standing"), ""
            elif heading == "standing" and self._is_standing(text):
                line = f"standing {text}"
            elif len(text) <= _LONGEST_LINE:
                parts = [each for part in text.split(";") for each in self._carried(part.strip())]
                held = [self._held(heading, part) for part in parts]
                line = line if held == [part.strip() for part in text.split(";")] else "; ".join(held)
            result.append(line)
        return result

    def _plainly(self, text: str) -> str:
        return text if self.plain.starts_order(text) else self.rephrase(text) or text

    def _held(self, heading: str, text: str) -> str:
        verbs = _OF_SEVERAL_PHASES.get(heading)
        if verbs and re.match(rf"(?:{verbs}) ", plain := self._plainly(text), re.I):
            return f"{heading}: {plain}" if plain == text or self._actors(plain) else text
        return text

    def _is_standing(self, text: str) -> bool:
        """Even a botched one, if it has the verb of one."""
        has_verb = re.search(r"\b(?:fire|shoot|cast|strike)s?\b", text, re.I)
        return bool(has_verb) and self.words.mentions(text) and not text.lower().startswith("standing")

    def _actors(self, text: str) -> list[str]:
        """The units that an order sets going, if it reads."""
        orders = [self.plain.reads(each) for each in ([text] if self.plain.reads(text) else self.expand(text))]
        named = (getattr(order, "units", None) or [getattr(order, "unit", "")] for order in orders)
        return [id for ids in named for id in ids if id] if all(orders) else []

    def _carried(self, text: str) -> list[str]:
        """What follows a comma or "and" may borrow the verb before it, or the units: "move X to H8 and fire at Y"."""
        if not _JOINT.search(text) or self.plain.reads(self._plainly(text)):
            return [text]
        for joint in _JOINT.finditer(text):
            first, rest = text[: joint.start()], text[joint.end() :]
            if following := self._following(self._plainly(first), rest):
                return [first, *self._carried(following)]
        return [text]

    def _following(self, first: str, rest: str) -> str | None:
        if re.match(r"(?i)(?:place |deploy )?stakes\b", first) and re.match(r"(?i)(?:at )?\d?[a-k]\d", rest):
            return f"stakes {rest}"
        if not (units := self._actors(first)):
            return None
        roster, verb = self.words.data.roster, first.split()[0]
        if opening := self._verb(rest):
            own_words = _JOINT.split(rest)[0]
            units = [id for id in units if opening[0] not in ("fire", "shoot") or roster[id].figures.fire]
            if not units or opening[0] in ("cast", "pray", "release") or self._names_side(own_words, units[0]):
                return None
            borrowed = self._with(" and ".join(units), re.sub(r"(?i)^(\w+) (?:it|them)\b", r"\1", own_words))
            return borrowed + rest[len(own_words) :] if borrowed and self._actors(borrowed) else None
        phrase = Phrase(self.words, rest)
        try:
            others = phrase.friends()
        except UnreadableOrder:
            return None
        same_side = others and roster[others[0]].seat == roster[units[0]].seat
        return f"{verb} {rest}" if same_side and verb.lower() not in _FRAMES and phrase.word(*_LINKS) else None

    def _names_side(self, text: str, unit: str) -> bool:
        parts, roster = tokens(text), self.words.data.roster
        named = (id for start in range(len(parts)) for id in Phrase(self.words, " ".join(parts[start:])).kind())
        return any(roster[id].seat == roster[unit].seat for id in named)
