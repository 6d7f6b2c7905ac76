"""What a player may ask of the referee in any game: help, a hint, a check, or a look-up."""

from collections.abc import Callable

from pbem.engine.orders import UnreadableOrder
from pbem.engine.parsing.english import phrases
from pbem.engine.parsing.tokens import Text

REQUESTS = {
    "help": "List the orders of this game.",
    "status": "Send the current report.",
    "hint": "Show what the bot would do in your place, and why.",
    "check": "Put it above your orders to have them checked but not played.",
    "card": "With a name after it, look that card up.",
    "hold": "Stop reading here and keep the turn open.",
}
_WORDINGS = {
    "help": "help [me] | rules | i need [some] help | send [me] [the] help",
    "status": "status | send [me] [the] status/report [again]",
    "hint": "hint | [give/send] [me] a hint | can/could i have/get a hint | any hints | what would the bot do",
    "check": "check | check only | just check [these/this] | check these/this [orders]",
}
_ASKED = {phrase: request for request, words in _WORDINGS.items() for phrase in phrases(words)}
_LOOK_UP = sorted(phrases("card | cards | unit | look up | lookup | help [on/with]"), key=len, reverse=True)
_QUESTION = frozenset(("what", "whats", "how", "which", "tell", "show", "explain", "describe"))
_ASKING = frozenset(
    """'s is are in about me does do did would can i a an the my much many cost costs work works mean means for
    exactly again get make earn more else card spell unit""".split()  # noqa: SIM905
)
_COURTESY = frozenset(
    ("please", "pls", "plz", "thanks", "hi", "hello", "ok", "also", "and", "so", "oh", "btw", ":", ",", "!")
)
_AUXILIARIES = frozenset(phrases("do | does | is | are | can"))
# With one of these, a question may be about the orders round it.
_ABOUT_ORDERS = frozenset(
    phrases("""if | would | should | about | these | this | that | those | it | or | : | , | best | better | wrong
    | think | you | below | following | happens | instead""")
)
_MOST_LOOKUPS, _LONGEST, _LONGEST_QUESTION = 10, 60, 20


def requests_in(text: Text, start: int, stop: int, lookup: Callable[[str], str] | None) -> list[str]:
    """Those that a sentence makes, if it does nothing else."""
    while start < stop and text.tokens[start].key in _COURTESY:
        start += 1
    while start < stop and text.tokens[stop - 1].key in _COURTESY:
        stop -= 1
    if not 0 < stop - start < _LONGEST:
        return []
    if request := _ASKED.get(" ".join(token.key for token in text.tokens[start:stop])):
        return [request]
    if not lookup:
        return []

    def is_known(name: str) -> bool:
        try:
            return bool(lookup(name))
        except UnreadableOrder:
            return False

    return _looked_up(text, start, stop, is_known) or _asked_about(text, start, stop, is_known)


def _asked_about(text: Text, start: int, stop: int, is_known: Callable[[str], bool]) -> list[str]:
    """What a question about the rules names, as "what does a new city cost?" does."""
    keys = [token.key for token in text.tokens[start:stop]]
    is_question = keys[0] in ("how", "what", "which") and not _AUXILIARIES.isdisjoint(keys[1:4])
    if not is_question or not _ABOUT_ORDERS.isdisjoint(keys) or len(keys) > _LONGEST_QUESTION:
        return []
    names, at = list[str](), start + 1
    while at < stop:
        is_word = text.tokens[at].key not in _ASKING and len(text.tokens[at].key) > 3
        ends = (end for end in range(min(stop, at + 3), at, -1) if is_word and is_known(text.typed(at, end)))
        end = next(ends, None)
        names += [text.typed(at, end)] if end else []
        at = end or at + 1
    return [f"card {name}" for name in names[:3]]


def _looked_up(text: Text, start: int, stop: int, is_known: Callable[[str], bool]) -> list[str]:
    keys = [token.key for token in text.tokens[start:stop]]
    words = " ".join(keys)
    opener = next((opener for opener in _LOOK_UP if words.startswith(f"{opener} ")), "")
    if opener:
        start += opener.count(" ") + 1 + (keys[opener.count(" ") + 1] == ":")
    elif keys[0] == "how" and keys[2:3] == ["i"] and len(keys) > 3:
        # "How do I scout?" is about scouting, and not about the Scout.
        topics = (f"{keys[3]}ing", keys[3], keys[-1])
        return [f"card {topic}" for topic in topics if is_known(topic)][:1]
    elif keys[0] in _QUESTION:
        start += 1
        while start < stop - 1 and text.tokens[start].key in _ASKING:
            start += 1
        while start < stop - 1 and text.tokens[stop - 1].key in _ASKING:
            stop -= 1
    else:
        return []
    typed = text.typed(start, stop)
    names = [typed] if is_known(typed) else typed.replace(" and ", ",").split(",")
    names = [name.strip()[:_LONGEST] for name in names if name.strip()][:_MOST_LOOKUPS]
    # "Help me, I'm losing" asks for nothing, and nor does "unit 12 to 5,3".
    is_meant = opener in ("card", "look up", "lookup") or (opener == "unit" and not any(map(str.isdigit, typed)))
    return [f"card {name}" for name in names] if is_meant or all(map(is_known, names)) else []
