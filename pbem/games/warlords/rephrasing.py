"""Other ways to put an order: with no verb first, or several in one."""

import re
from collections.abc import Iterator

from pbem.games.warlords import orders
from pbem.games.warlords.decklist import CHANGED
from pbem.games.warlords.rules.cardbook import CARDS
from pbem.games.warlords.words import SQUARE, UNITS, WALLS, Words, match

MOVES = "(?:move|go|goe|walk|warp|run|retreat|advance|march|head|step|fall|pull)s?"
ATTACKS = "(?:fires?|shoots?|takes? a shot) at|(?:attack|shoot|hit|strike|charge|fight)s?"
TO = "(?:(?:back|up|down|over|out|along|on|home) )?(?:to|towards?|(?:in|on)to|next to|beside|after|->)"
CANCELS = "forget|drop|remove|delete|scrap|clear"
_WORKS_ON = "curse|freeze|kill|destroy|finish off|zap|blast|hurt|heal|protect|shield|arm|equip|boost"
# In plain English these could ask for an attack or for nothing, so only "on" makes them a card.
_ALSO_WORDS = ("Kill", "Hurt", "Gore", "Claw", "Stop", "Flee", "Wish", "Hell", "Chance")
_REPHRASED = (
    (r"(always|never) ask(?: me)?", r"ask \1"),
    (r"(?:don't|do not) ask(?: me)?(?: again| any ?more)?|stop asking(?: me)?", "ask never"),
    (r"(?:when|whenever|if) (.+?),? (?:then )?(?:ask me|let me know)", r"ask when \1"),
    (r"(?:let me know|warn me) (?:when|whenever|if) (.+)", r"ask when \1"),
    (rf"(?:{CANCELS}) ((?:all )?(?:(?:my|the) )?(?:standing orders?|order (?=.*\d)).*)", r"cancel \1"),
    (r"no (?:walls|blockades|blocks)(?: needed| for me)?", "block nothing"),
    (r"(?:(?:put|place|build) )?(?:an? )?(?:walls?|blockades?|blocks):? (.+)", r"block \1"),
    (r"counterspell (?:it|that)", "cast Counterspell"),
    (r"(?:answer with|in response,? (?:cast|play)) (.+)", r"cast \1"),
    (r"(?:put|send) (.+) to sleep", r"cast Sleep on \1"),
    (rf"hide (.+ (?:on|at|in) {SQUARE})", r"summon \1"),
    (r"hurt (.+ for \d+.*)", r"cast Hurt on \1"),
    (r"throw away (.+)", r"discard \1"),
    (r"pick (.+)", r"choose \1"),
    (r"([a-m]\d{1,2}) ?- ?([a-m]\d{1,2})", r"move \1 to \2"),
    (r"([a-z][\w' -]*?):? ([a-m]\d{1,2}) ?- ?([a-m]\d{1,2})", r"move \1 from \2 to \3"),
    (r"([\w' -]+?):? (?:(?:moves?|goes|walks?) )?(\d+ (?:squares?|steps?) \w+)", r"move \1 \2"),
    (r"bring (?:in|out) (.+)", r"summon \1"),
    (r"(?:bring|get) (.+) out", r"summon \1"),
    (r"spend (\d+)(?: (?:mind )?points?| mp)? on (.+?) (?:on|against|at) (.+)", r"cast \2 on \3 for \1"),
    (r"(?:(.+?) )?(?:heads? for|(?:advances?|march(?:es)?) on) (.+)", r"move \1 toward \2"),
    (r"activate (.+)", r"use \1"),
    (rf"(?:run|retreat|advance|march|head|send|bring|pull) ((?:.+ )?{TO} .+)", r"move \1"),
    (r"advance (.+)", r"move \1 forward"),
    (r"(?:strike|charge|fight|fire at) (.+)", r"attack \1"),
    (rf"(.+?)[,:]? (?:both |all )?(?:{ATTACKS}) (.+)", r"attack \2 with \1"),
)


def rephrase(words: Words, text: str) -> str | None:
    if deck := _deck(words, text):
        return deck
    if found := match(rf"({_WORKS_ON}) (.+) (?:with|using) (.+)", text):
        means = re.sub(r"(?i)^my (.+?)(?: spell| card)?$", r"\1", found[3])
        if (leading := words.leading_card(means)) and words.is_spell(means):
            return f"cast {leading[0]} on {found[2]} {leading[1]}".strip()
        if match("kill|destroy|finish off", found[1]):
            return f"attack {found[2]} with {found[3]}"
    if (found := match(r"give (.+?) ((?:an?|the) .+)", text)) and words.is_spell(found[2]):
        return f"cast {found[2]} on {found[1]}"
    for pattern, order in _REPHRASED:
        if found := match(pattern, text):
            return found.expand(order)
    placed = match("(?:lay|put|place|drop|set|give) (.+)", text)
    card, rest = words.leading_card(placed[1] if placed else text) or (None, "")
    if card and (placed or words.data.by_name[card].type == "spell"):
        is_aimed = match(r"(?:on|at|for|->) .+", rest) or (placed and match("to .+", rest))
        is_verb = (
            card not in _ALSO_WORDS and not placed and "," not in text and words.is_piece(rest.partition(" for ")[0])
        )
        return f"cast {card} {rest}" if is_aimed or is_verb else None
    found = match(rf"(.+?)[,:]? (?:{MOVES} )?({TO} .+)", text)
    return f"move {found[1]} {found[2]}" if found and not match("back|up|down|over", found[1]) else None


def _deck(words: Words, text: str) -> str | None:
    found = match(
        r"(?:(?:take|pick|choose|use|play|want|try|go with) )?(.+?)(?: deck)?(?: for me| is fine| will do)?", text
    )
    if found and (name := words.decks.get(found[1])):
        return f"deck {name}"
    found = match(rf"(?:(?:take|pick|choose|use|play|want) )?(.+?)(?: deck)?({CHANGED} .+)", text)
    return f"deck {name}{found[2]}" if found and (name := words.decks.get(found[1])) else None


def rewordings(words: Words, text: str) -> Iterator[str]:
    """Guesses, which are only ever suggested."""
    if found := match(r"when(?:ever)? (.+)", text):
        yield f"if {found[1]}"
    if found := match(r"(?:if|when|whenever) (.+?) ((?:cast|play|use|summon|move|attack|counter) .+)", text):
        yield f"if {found[1]} then {found[2]}"
    # Said in one's own turn, these would end it.
    if match(r"(?:I(?:'ll| will)? )?(?:take the (?:hit|damage)|let it (?:through|go|pass|stand)|allow it)", text):
        yield "pass"
    if match(r"(?:stop asking|(?:don't|do not) ask)(?: me)? (?:about|when|if) .+", text):
        yield "ask default"
    if found := match(rf"(?:have )?(.+?)(?::| (?:guard|defend|hold|take)s?) ({SQUARE})", text):
        yield f"move {found[1]} to {found[2]}"
    if leading := words.leading_card(text):
        card, deed = leading[0], match(r"(?:uses .+ on|\w+s) (.+)", leading[1])
        yield f"use {card} on {deed[1]}" if deed and CARDS[card].abilities else f"cast {text}"
    if (found := match(r"\w+ (.+) with (.+)", text)) and words.cards.get(found[2]):
        yield f"cast {found[2]} on {found[1]}"
    if not match(rf"(?:show|tell|list|what)\b.*|.+{CHANGED} .+", text):
        yield from (f"deck {deck}" for word in text.split() if (deck := words.decks.get(word)))


def expand(words: Words, text: str) -> list[str]:
    if (found := match(rf"(.+?),? (?:with|but) ((?:no |an? )?{WALLS}\b.*)", text)) and match("deck .+", found[1]):
        return [found[1], rephrase(words, found[2]) or found[2]]
    if deck := _deck(words, text):
        return [deck]
    if match("pass until my (?:next )?turn", text):
        return [str(orders.Snooze())]
    if found := match(r"cancel (\d{1,3}(?:(?:,? and |, ?| )\d{1,3})+)", text):
        return [f"cancel {n}" for n in sorted(set(map(int, re.findall(r"\d+", found[1]))), reverse=True)]
    if found := match(r"((?:summon|play) .+) with (.+) on (?:it|him|her)", text):
        return [found[1], f"cast {found[2]} on it"]
    if found := match(r"((?:summon|play|cast|discard) )(.+)", text):
        return [found[1] + copy for item in _items(found[2]) for copy in _copies(item)]
    if found := match(
        rf"(move .+? )to (?:({SQUARE}),? (?:and )?then (?:to )?({SQUARE})|({SQUARE}) via ({SQUARE}))", text
    ):
        return [f"{found[1]}to {found[2] or found[5]}", f"{found[1]}to {found[3] or found[4]}"]
    found = match(r"((?:attack|shoot|hit) .+ with )(.+)()", text)
    if found := found or match(rf"(move )(.+?)( {TO} .+)", text):
        return [found[1] + item + found[3] for item in _items(found[2])]
    return [text]


def _items(text: str) -> list[str]:
    """With "Archers 1 and 2" as two pieces."""
    detail = rf"(?:at|on|for|as|by) |x ?=|\d+{UNITS}\b"
    items = re.split(rf"(?i)(?:,? and|,| plus) (?!{detail})", re.sub(r"(?i)^both (?=.+ and )", "", text))
    kind = match(r"(.+?) ?\d+", items[0])
    return [f"{kind[1]} {item}" if kind and item.isdigit() else item for item in items]


def _copies(item: str) -> list[str]:
    if found := match(r"(?:both|another|(?:the|a|my) (?:second|other)) (?:of )?(.+)", item):
        return [found[1]] * (2 if item.lower().startswith("both") else 1)
    found = match(r"([1-4]) ?x? (?!(?:mind )?point|mp|damage)(.+)|(.+) x ?([1-4])", item)
    return [found[2] or found[3]] * int(found[1] or found[4]) if found else [item]
