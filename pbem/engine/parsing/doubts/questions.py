"""Whether a sentence asks something, or only asks politely for it to be done."""

import re

from pbem.engine.parsing.english import phrases
from pbem.engine.parsing.tokens import Text
from pbem.engine.parsing.words.terms import Terms

_POLITE = phrases("can/could/will you/u | could we | can we | would you kindly/mind")
_ABOUT_RULES = frozenset(phrases("rule | rules | query | question | curious | interest | general | wondering"))
_WONDERING = frozenset(("i", "from", "still", "ever", "if", "he", "she", "they"))
_ASKING = frozenset(phrases("can | could | should | shall | would"))


def is_question(text: Text, start: int, stop: int, after: int) -> bool:
    """Its mark, which is often left out, stands between `stop` and `after`."""
    keys = [token.key for token in text.tokens[start:stop]]
    # "Should it survive, attack again"
    is_other = (keys[0] == "should" and "," in keys) or keys[:2] == ["would", "like"]
    if keys[0] == "will" and (keys[1:2] in (["my"], ["the"]) or text.word(start + (stop > start + 1))[0].isupper()):
        return True
    if keys[:3] == ["let", "me", "know"] and not _ASKING.isdisjoint(keys):
        return True
    return any(token.key == "?" for token in text.tokens[stop:after]) or (keys[0] in _ASKING and not is_other)


def is_enquiry(text: Text, start: int, stop: int) -> bool:
    """Whether a question asks for facts, as "why didn't my Scout move?" does, and so holds no order."""
    keys = [token.key for token in text.tokens[start:stop]]
    return keys[0] in ("why", "how") and keys[1:2] not in (["not"], ["don't"], ["about"]) and "," not in keys


def is_polite(text: Text, start: int, stop: int) -> bool:
    """As "could you summon the Archer?" is, unless there is talk of the rules near it."""
    if any(token.key in _ABOUT_RULES for token in text.tokens[max(0, start - 12) : stop + 12]):
        return False
    words = f" {' '.join(token.key for token in text.tokens[start:stop])} "
    is_choice = re.search(" (can|could|may) i have (?!my|the|it|him|them)", words)
    return (
        bool(is_choice)
        or " please " in words
        or words.endswith((" for me ", " , would you "))
        or any(f" {asking} " in words for asking in _POLITE)
    )


def may_ask_for(terms: Terms, start: int) -> bool:
    """ "Could the Archer shoot him?" may ask for it to be done, where "can" asks whether the rules allow it."""
    tokens = terms.text.tokens[start : terms.stop]
    keys = [token.key for token in tokens if token.key not in ("and", "also", "then", ",", "hi")]
    keys = keys[keys.index("so") + 1 :] if "so" in keys else keys
    subject = next((named[1] for at in range(start, terms.stop) if (named := terms.named(at))), None)
    return keys[:1] == ["could"] and _WONDERING.isdisjoint(keys) and bool(subject and subject.side != "enemy")
