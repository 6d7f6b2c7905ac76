"""What a player may ask of the referee in any game: help, a hint, a check, or a look-up."""

from collections.abc import Callable

from pbem.engine.orders import UnreadableOrder
from pbem.engine.parsing.english import phrases
from pbem.engine.parsing.tokens import Text

REQUESTS = {
    "help": "List the orders of this game.",
    "status": "Send the current report.",
    "hint": "Show what the bot would do in your place.",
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
_COURTESY = frozenset(("please", "pls", "plz", "thanks", "hi", "hello", "ok", "also", "and", "so", ":", ",", "!"))
_MOST_LOOKUPS, _LONGEST = 10, 60


def requests_in(text: Text, start: int, stop: int, lookup: Callable[[str], str] | None) -> list[str]:
    """Those that a sentence makes, if it does nothing else."""
    while start < stop and text.tokens[start].key in _COURTESY:
        start += 1
    while start < stop and text.tokens[stop - 1].key in _COURTESY:
        stop -= 1
    if not 0 < stop - start < _LONGEST:
        return []
    keys = [token.key for token in text.tokens[start:stop]]
    if request := _ASKED.get(words := " ".join(keys)):
        return [request]
    if not lookup:
        return []

    def is_known(name: str) -> bool:
        try:
            return bool(lookup(name))
        except UnreadableOrder:
            return False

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
