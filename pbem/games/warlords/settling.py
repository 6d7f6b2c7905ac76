"""Put right the lines that mean one thing among their neighbours, and would mean another by themselves."""

import re

from pbem.engine import UnreadableOrder, tidy
from pbem.games.warlords.figures import WARLORD
from pbem.games.warlords.orders import IT, Named
from pbem.games.warlords.rephrasing import ATTACKS, CANCELS, MOVES, TO
from pbem.games.warlords.rules.cardbook import CARDS, Aim
from pbem.games.warlords.words import SOMEONE, SQUARE, Words, match

# No sentence that somebody typed is longer.
_LONGEST = 300
# No turn that somebody typed has more, and reading each so closely takes time.
_MOST_LINES = 200
# In "if Blob survives, attack it", the rules would take "it" for the last attacker.
_IT_SURVIVES = re.compile(
    r"(\bif )((?!it\b)[\w' -]{1,40}?)( (?:survives|lives|is (?:still )?alive)\b[\w', -]{1,60}?\b(?:attacks?|on) )it\b",
    re.I,
)
_JOINT = re.compile(r"((?:[,;.]| and| then)+ )", re.I)
_I_WILL = r"(?:(?:I|we)(?:'ll| will)? )?"
_BARE_MOVE = rf"{_I_WILL}({MOVES}) ((?:{TO}|for) (.+))"
_BARE_ATTACK = rf"({ATTACKS}) ((?!.*\b(?:with|using|w/) ).+)"
_IT = "it|him|her"
_ATTACK_ON_IT = rf"(?:.+ )?(?:{ATTACKS}) (?:{_IT})(?: again)?(?: (?:with|using|from) .+)?"
_AFTERTHOUGHT = re.compile(r"(?<=\w)(?: too| as well| first| afterwards| now| if (?:I|it) can| if possible)$", re.I)
_CUE = re.compile(r"when(?:ever)? |if (?!.*\b(?:dead|dies|alive|survives|lives|life|mp|points)\b)|if .+ is dying", re.I)
_DEEDS = (
    rf"{_I_WILL}(?:{MOVES}|send) (?P<doer>.+?) (?P<way>{TO}) (?P<victim>.+)",
    rf"{_I_WILL}(?:{ATTACKS}) (?P<victim>.+?)(?: (?:with|using|w/) (?P<doer>.+?))?(?: from {SQUARE})?",
    rf"(?P<doer>.+?):? (?:both |all )?(?:{ATTACKS}) (?P<victim>.+)",
    rf"(?P<doer>.+?):? (?:{MOVES} )?(?P<way>{TO}) (?P<victim>.+)",
)
_LEANS_ON_ANOTHER = re.compile(
    rf"(?:^|[,;.] |\b(?:and|then|I|we|will|ll) ){MOVES} (?:{TO}|for) |(?:,| and| then) (?:{ATTACKS}) | (?:{_IT})\b",
    re.I,
)
_STAYS = (
    r"(.+?):? (?:stays?|remains?|waits?|holds?|stands?)(?: (?:put|still|there|position|(?:at )?home|where \w+ is))?",
    r"(?:leave|keep) (.+?) (?:alone|still|there|(?:at )?home|where \w+ is)",
    r"(?:don't|do not) move (.+)",
)


def settled(words: Words, lines: list[str]) -> list[str]:
    lines = [_IT_SURVIVES.sub(r"\1\2\3\2", line) for line in lines]
    texts = [tidy(line) if len(line) <= _LONGEST else "" for line in lines]
    typed = [place for place, text in enumerate(texts) if text][:_MOST_LINES]
    sentences = _Sentences(words)
    for place in typed if any(_LEANS_ON_ANOTHER.search(texts[place]) for place in typed) else ():
        lines[place] = sentences.spelt_out(texts[place], lines[place])
    # Beside "move everyone", a piece that is to stay is an exception, and has to be refused.
    if not any(re.search(r"(?i)\b(?:every(?:one|body|thing)|all|creatures|troops|army)\b", text) for text in texts):
        lines = ["" if _only_stays(words, text) else line for text, line in zip(texts, lines, strict=True)]
    return _last_cancelled_first(lines, texts)


def _piece(words: Words, text: str) -> Named | None:
    try:
        return words.own(text)
    except UnreadableOrder:
        return None


def _only_stays(words: Words, text: str) -> bool:
    return any((found := match(pattern, text)) and _piece(words, found[1]) for pattern in _STAYS)


class _Sentences:
    """In "attack Blob with Archer, then retreat to c9" the Archer retreats, though alone it would be the Warlord.

    In "attack Blob with Archer and cast Kill on it" the Blob is meant, though the rules' "it" would be the Archer.
    """

    def __init__(self, words: Words) -> None:
        self.words = words
        # The piece last given an order or a helpful spell, and the piece last sent to, attacked or harmed.
        self.doer = self.victim = ""
        # The doers of the sentence so far.
        self.doers: set[str] = set()

    def spelt_out(self, text: str, line: str) -> str:
        parts = _JOINT.split(text)
        if not re.match(r"\W*(?:and|then)\b", line, re.I):
            self.doers = set()
        is_waiting = False
        for place in range(0, len(parts), 2):
            joint = parts[place - 1].lower() if place else ""
            if joint in (". ", "; "):
                self.doers, is_waiting = set(), False
            # In a standing order "it" is whatever piece is acting by then.
            is_waiting = is_waiting or bool(_CUE.match(parts[place]))
            if not is_waiting:
                plain = _AFTERTHOUGHT.sub("", parts[place])
                spelt = self._with_doer(self._with_victim(plain))
                parts[place] = parts[place] if spelt == plain else spelt
                self._note(spelt, joint)
        return line if "".join(parts) == text else "".join(parts)

    def _spell(self, clause: str) -> tuple[Aim, str] | None:
        """The aim of a spell that has just one, and what it is cast on."""
        found = match(rf"{_I_WILL}(?:(?:cast|play|use) )?(.+)", clause)
        card, rest = (found and self.words.leading_card(found[1])) or (None, "")
        if not card or self.words.data.by_name[card].type != "spell" or len(CARDS[card].aims) != 1:
            return None
        target = match(r"(?:for \d+ )?(?:(?:on|at) )?(.+?)(?:,? (?:for|by|as) .+)?", rest)
        return (CARDS[card].aims[0], target[1]) if target else None

    def _with_victim(self, clause: str) -> str:
        spell = self._spell(clause)
        is_hostile = not spell[0].friendly and match(_IT, spell[1]) if spell else match(_ATTACK_ON_IT, clause)
        if self.victim and is_hostile:
            return re.sub(rf"(?i)(?<= )(?:{_IT})(?: again)?\b", lambda _: self.victim, clause, count=1)
        return clause

    def _with_doer(self, clause: str) -> str:
        if not self.doer:
            return clause
        if (found := match(_BARE_MOVE, clause)) and (match(SQUARE, found[3]) or self.words.is_piece(found[3])):
            verb, way = found[1], found[2]
            if verb.lower().endswith("s"):
                return f"{self.doer} {verb} {way}" if self.doers else clause
            if self.doers:
                return f"move {self.doer} {_to(way)}"
            piece = _piece(self.words, self.doer)
            return clause if piece and piece.name == WARLORD else f"move {SOMEONE} {_to(way)}"
        if len(self.doers) == 1 and (found := match(_BARE_ATTACK, clause)) and _piece(self.words, found[2]):
            is_told = found[1].lower().split()[0].endswith("s")
            return f"{self.doer} {clause}" if is_told else f"{clause} with {self.doer}"
        if self.doers and (found := match(rf"({MOVES}|send) (?:{_IT}) (.+)", clause)):
            return f"{found[1]} {self.doer} {found[2]}"
        return clause

    def _note(self, clause: str, joint: str) -> None:
        doer, victim = self._cast_in(clause) or self._pieces_in(clause)
        is_bare = not doer and not victim and _piece(self.words, clause)
        if is_bare and not joint:
            # "Archer, move to c9" names its own.
            self.doer, self.doers = "", {SOMEONE}
        elif joint == " and " and (is_bare or (doer and self.doers == {SOMEONE})):
            # One of several, as in "Blob and Scout attack".
            doer = SOMEONE
        if doer:
            self.doer, self.doers = doer, {*self.doers, doer}
        if doer or victim:
            self.victim = victim

    def _cast_in(self, clause: str) -> tuple[str, str] | None:
        if (spell := self._spell(clause)) and (piece := _piece(self.words, spell[1])) and piece.name:
            return (spell[1], "") if spell[0].friendly else ("", spell[1])
        found = match(rf"{_I_WILL}(?:summon|play|bring (?:in|out)) (?:my )?(.+)", clause)
        leading = self.words.leading_card(found[1]) if found else None
        return ("it", "") if leading and self.words.data.by_name[leading[0]].type == "creature" else None

    def _pieces_in(self, clause: str) -> tuple[str, str]:
        for pattern in _DEEDS:
            if not (found := match(pattern, clause)):
                continue
            doer, victim = (_piece(self.words, found[role] or "") for role in ("doer", "victim"))
            if doer or (victim and not found["doer"]):
                is_piece = victim and victim != IT and (victim.name or not found.groupdict().get("way"))
                # A piece that was named by its square has left it.
                return "it" if doer and doer.square else found["doer"] or "", found["victim"] if is_piece else ""
        return "", ""


def _to(way: str) -> str:
    return re.sub("(?i)^for ", "toward ", way)


def _last_cancelled_first(lines: list[str], texts: list[str]) -> list[str]:
    """The numbers are the letter's, and each cancel renumbers those above it."""
    found = {
        place: int(cancel[1])
        for place, text in enumerate(texts)
        if (cancel := match(rf"(?:cancel|(?:{CANCELS})(?= .*order)) [a-z #.]{{0,30}}(\d{{1,3}})", text))
    }
    moved = dict(zip(found, sorted(found, key=lambda place: -found[place]), strict=True))
    return [lines[moved.get(place, place)] for place in range(len(lines))]
