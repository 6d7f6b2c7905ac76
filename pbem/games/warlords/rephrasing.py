"""Other ways to put an order: with no verb first, or several in one."""

import re
from collections.abc import Iterator

from pbem.engine import tidy
from pbem.games.warlords import orders
from pbem.games.warlords.words import SQUARE, Words, match

_MOVES = "(?:move|go|goe|walk|warp|run|retreat|advance|march|head|step)s?"
_ATTACKS = "(?:attack|shoot|hit|strike|charge|fight)s?|fires? at"
_TO = "(?:(?:back|up|down|over|out) )?(?:to|towards?|next to|after|->)"
# In plain English these could ask for an attack or for nothing, so only "on" makes them a card.
_ALSO_WORDS = ("Kill", "Hurt", "Gore", "Claw", "Stop", "Flee", "Wish", "Hell", "Chance")
# In "if Blob survives, attack it", the rules would take "it" for the last attacker.
_IT_SURVIVES = re.compile(
    r"(\bif )((?!it\b)[\w' -]{1,40}?)( (?:survives|lives|is (?:still )?alive)\b[\w', -]{1,60}?\b(?:attacks?|on) )it\b",
    re.I,
)
_REPHRASED = (
    (r"(always|never) ask(?: me)?", r"ask \1"),
    (r"(?:don't|do not) ask(?: me)?(?: again| any ?more)?|stop asking(?: me)?", "ask never"),
    (r"(?:when|whenever|if) (.+?),? (?:then )?ask me", r"ask when \1"),
    (r"no (?:walls|blockades|blocks)", "block nothing"),
    (r"(?:(?:put|place|build) )?(?:an? )?(?:walls?|blockades?|blocks):? (.+)", r"block \1"),
    (r"counter(?:spell)? (?:it|that)", "cast Counterspell"),
    (r"counter (?!attack)(.+)", r"cast Counterspell on \1"),
    (r"(?:(?:respond|answer) with|in response,? (?:cast|play)) (.+)", r"cast \1"),
    (r"hurt (.+ for \d+.*)", r"cast Hurt on \1"),
    (r"equip (.+) with (.+)", r"cast \2 on \1"),
    (r"pick (.+)", r"choose \1"),
    (r"([a-m]\d{1,2}) ?- ?([a-m]\d{1,2})", r"move \1 to \2"),
    (r"bring (?:in|out) (.+)", r"summon \1"),
    (r"(?:(.+?) )?heads? for (.+)", r"move \1 toward \2"),
    (r"activate (.+)", r"use \1"),
    (rf"(?:run|retreat|advance|march|head|send|bring) ((?:.+ )?{_TO} .+)", r"move \1"),
    (r"(?:strike|charge|fight|fire at) (.+)", r"attack \1"),
    (rf"(.+?)[,:]? (?:both |all )?(?:{_ATTACKS}) (.+)", r"attack \2 with \1"),
)


def rephrase(words: Words, text: str) -> str | None:
    if deck := _deck(words, text):
        return deck
    for pattern, order in _REPHRASED:
        if found := match(pattern, text):
            return found.expand(order)
    placed = match("(?:lay|put|place|set|give) (.+)", text)
    card, rest = words.leading_card(placed[1] if placed else text) or (None, "")
    if card and (placed or words.data.by_name[card].type == "spell"):
        is_aimed = match(r"(?:on|at|for|->) .+", rest) or (placed and match("to .+", rest))
        is_verb = card not in _ALSO_WORDS and not placed and "," not in text and words.is_piece(rest)
        return f"cast {card} {rest}" if is_aimed or is_verb else None
    found = match(rf"(.+?)[,:]? (?:{_MOVES} )?({_TO} .+)", text)
    return f"move {found[1]} {found[2]}" if found and not match("back|up|down|over", found[1]) else None


def _deck(words: Words, text: str) -> str | None:
    found = match(r"(?:(?:take|pick|choose|use|play|want|try|go with) )?(.+?)(?: deck)?(?: for me)?", text)
    return f"deck {name}" if found and (name := words.decks.get(found[1])) else None


def rewordings(words: Words, text: str) -> Iterator[str]:
    """Guesses, which are only ever suggested."""
    if found := match(r"when(?:ever)? (.+)", text):
        yield f"if {found[1]}"
    if words.leading_card(text):
        yield f"cast {text}"
    if (found := match(r"\w+ (.+) with (.+)", text)) and words.cards.get(found[2]):
        yield f"cast {found[2]} on {found[1]}"
    yield from (f"deck {deck}" for word in text.split() if (deck := words.decks.get(word)))


def expand(words: Words, text: str) -> list[str]:
    if deck := _deck(words, text):
        return [deck]
    if match("pass until my (?:next )?turn", text):
        return [str(orders.Snooze())]
    if found := match(r"cancel (\d{1,3}(?:(?:,? and |, ?| )\d{1,3})+)", text):
        return [f"cancel {n}" for n in sorted(set(map(int, re.findall(r"\d+", found[1]))), reverse=True)]
    if found := match(r"((?:summon|play|cast|discard) )(.+)", text):
        return [found[1] + copy for item in _items(found[2]) for copy in _copies(item)]
    if found := match(
        rf"(move .+? )to (?:({SQUARE}),? (?:and )?then (?:to )?({SQUARE})|({SQUARE}) via ({SQUARE}))", text
    ):
        return [f"{found[1]}to {found[2] or found[5]}", f"{found[1]}to {found[3] or found[4]}"]
    found = match(r"((?:attack|shoot|hit) .+ with )(.+)()", text)
    if found := found or match(rf"(move )(.+?)( {_TO} .+)", text):
        return [found[1] + item + found[3] for item in _items(found[2])]
    return [text]


def _items(text: str) -> list[str]:
    """With "Archers 1 and 2" as two pieces."""
    items = re.split(r"(?:,? and|,| plus) (?!(?:at|on|for|as) )", re.sub(r"(?i)^both (?=.+ and )", "", text))
    kind = match(r"(.+?) ?\d+", items[0])
    return [f"{kind[1]} {item}" if kind and item.isdigit() else item for item in items]


def _copies(item: str) -> list[str]:
    if found := match(r"(?:both|another) (?:of )?(.+)", item):
        return [found[1]] * (2 if item.lower().startswith("both") else 1)
    found = match(r"([1-4]) ?x? (?!(?:mind )?point|mp|damage)(.+)|(.+) x ?([1-4])", item)
    return [found[2] or found[3]] * int(found[1] or found[4]) if found else [item]


def settled(lines: list[str]) -> list[str]:
    """Put right what would mean something else by the time it ran."""
    return _last_cancelled_first([_IT_SURVIVES.sub(r"\1\2\3\2", line) for line in lines])


def _last_cancelled_first(lines: list[str]) -> list[str]:
    """The numbers are the letter's, and each cancel renumbers those above it."""
    found = {
        place: int(cancel[1])
        for place, line in enumerate(lines)
        if "cancel" in line.lower() and (cancel := match(r"cancel [a-z #.]{0,30}(\d{1,3})", tidy(line)))
    }
    moved = dict(zip(found, sorted(found, key=lambda place: -found[place]), strict=True))
    return [lines[moved.get(place, place)] for place in range(len(lines))]
