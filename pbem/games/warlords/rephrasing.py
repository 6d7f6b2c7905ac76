"""Other ways to put an order: with no verb first, or several in one."""

import re
from collections.abc import Iterator

from pbem.engine import tidy
from pbem.games.warlords import orders
from pbem.games.warlords.words import Words, match

_MOVES = "(?:move|go|goe|walk|warp|run|retreat|advance|march|head)s?"
_ATTACKS = "(?:attack|shoot|hit|strike|charge|fight)s?|fires? at"
_TO = "(?:(?:back|up|down|over) )?(?:to|towards?|next to|after|->)"
# In plain English these could ask for an attack or for nothing, so only "on" makes them a card.
_ALSO_WORDS = ("Kill", "Hurt", "Gore", "Claw", "Stop", "Flee", "Wish", "Hell", "Chance")
_REPHRASED = (
    (r"(always|never) ask(?: me)?", r"ask \1"),
    (r"(?:don't|do not) ask(?: me)?(?: again| any ?more)?|stop asking(?: me)?", "ask never"),
    (r"(?:when|whenever|if) (.+?),? (?:then )?ask me", r"ask when \1"),
    (r"no (?:walls|blockades|blocks)", "block nothing"),
    (r"(?:(?:put|place|build) )?(?:an? )?(?:walls?|blockades?|blocks):? (.+)", r"block \1"),
    (r"counter(?:spell)? (?:it|that)", "cast Counterspell"),
    (r"activate (.+)", r"use \1"),
    (rf"(?:run|retreat|advance|march|head|send|bring) ((?:.+ )?{_TO} .+)", r"move \1"),
    (r"(?:strike|charge|fight|fire at) (.+)", r"attack \1"),
    (rf"(.+?)[,:]? (?:will )?(?:{_ATTACKS}) (.+)", r"attack \2 with \1"),
)


def rephrase(words: Words, text: str) -> str | None:
    if deck := _deck(words, text):
        return deck
    for pattern, order in _REPHRASED:
        if found := match(pattern, text):
            return found.expand(order)
    placed = match("(?:lay|put|place|set) (.+)", text)
    card, rest = words.leading_card(placed[1] if placed else text) or (None, "")
    if card and (placed or words.data.by_name[card].type == "spell"):
        is_aimed = match(r"(?:on|at|for) .+", rest)
        is_verb = card not in _ALSO_WORDS and not placed and words.mentions(rest) and "," not in text
        return f"cast {card} {rest}" if is_aimed or is_verb or (card == "Heal" and match("me|myself", rest)) else None
    found = match(rf"(.+?)[,:]? (?:{_MOVES} )?({_TO} .+)", text)
    return f"move {found[1]} {found[2]}" if found else None


def _deck(words: Words, text: str) -> str | None:
    found = match(r"(?:(?:take|pick|choose|use|play|want|try|go with) )?(.+?)(?: deck)?", text)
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
    found = match(r"((?:attack|shoot|hit) .+ with )(.+)()", text)
    if found := found or match(rf"(move )(.+?)( {_TO} .+)", text):
        return [found[1] + item + found[3] for item in _items(found[2])]
    return [text]


def _items(text: str) -> list[str]:
    return re.split(r",? and |, ", re.sub(r"(?i)^both (?=.+ and )", "", text))


def _copies(item: str) -> list[str]:
    if found := match(r"(?:both|another) (?:of )?(.+)", item):
        return [found[1]] * (2 if item.lower().startswith("both") else 1)
    found = match(r"([1-4]) ?x? (.+)|(.+) x ?([1-4])", item)
    return [found[2] or found[3]] * int(found[1] or found[4]) if found else [item]


def last_cancelled_first(lines: list[str]) -> list[str]:
    """The numbers are the letter's, and each cancel renumbers those above it."""
    found = {
        place: int(cancel[1])
        for place, line in enumerate(lines)
        if "cancel" in line.lower() and (cancel := match(r"cancel [a-z #.]{0,30}(\d{1,3})", tidy(line)))
    }
    moved = dict(zip(found, sorted(found, key=lambda place: -found[place]), strict=True))
    return [lines[moved.get(place, place)] for place in range(len(lines))]
