"""Words that describe a game: a new one, or one whose invitations are out."""

import re
from collections.abc import Sequence
from contextlib import suppress
from difflib import get_close_matches
from functools import partial

from pbem.engine.names import squashed
from pbem.engine.render.report import listed
from pbem.history.formats import installed
from pbem.service.commands.command import CommandCall, Draft, Word
from pbem.service.commands.drafts import PACE_OPTIONS, founded, option_names
from pbem.service.errors import Denied, NotMeant
from pbem.service.lobby import creating
from pbem.service.lobby.seat_specs import OPEN_SEAT, seats_from
from pbem.service.scheduling import dates
from pbem.service.transactions.permissions import is_organiser
from pbem.service.transactions.unit_of_work import GameUpdate

_NOT_A_NAME = (
    r"(?:later|back|soon|now|any ?time|maybe|tomorrow|tonight|today|whenever|asap)(?:$|(?-i: [a-z]))"
    r"|(?:if|when|on|at|in|about|after|before|any|next|this) |\W*\d|.*\d{3}"
)
_PARTICLE = re.compile("the|of|v[ao]n|de[rnl]?|della|d[iau]|l[ae]|[ae]l|bin|ibn|y")
_PACE_OF_TURNS = re.compile(
    r",? (?:and |with |at )?(\w+ (?:hour|day|week)s?) (?:(?:per|a|each) (?:turn|move)|turns)\b",
    re.I,
)
# The full stop after the last guest. That of "Dr. Ng" comes before an address.
_END_OF_LIST = re.compile(
    r"(?:@\S+?|\bbots?(?: \(\w+\)| on \w+)?|\bcomputer|\bseats?|\banyone)([.!?](?: [^@]*)?)$", re.I
)
# What may stand beside a game's name, as in "new open game of Warlords" and "new Swiss Warlords tournament".
_KIND = re.compile(r"\b(?:open|anonymous|public|swiss|round[ _-]robin|tournament)\b(?: game)?(?: of| in|:)?", re.I)


def ruleset_named(typed: str) -> str | None:
    names = {squashed(name): id for id, format in installed().items() for name in (id, format.ruleset.name)}
    return names.get(squashed(typed))


def _without_kinds(typed: str) -> str:
    return typed if ruleset_named(typed) else _KIND.sub("", typed).strip()


def _names_a_ruleset(found: re.Match[str]) -> bool:
    return bool(ruleset_named(_without_kinds(found["ruleset"])))


def _take_kinds(draft: Draft, typed: str) -> None:
    kinds = set() if ruleset_named(typed) else set(re.findall("[a-z]+", typed.lower()))
    draft.is_anonymous |= "anonymous" in kinds
    draft.is_public |= "public" in kinds
    draft.is_open = "open" in kinds
    if kinds & {"swiss", "robin", "tournament"}:
        draft.tournament = "swiss" if "swiss" in kinds else "round_robin"


def _new(call: CommandCall) -> str:
    if call.draft.ruleset:
        raise Denied("one_game", "One mail starts one game.")
    if not (id := ruleset_named(named := _without_kinds(call["ruleset"]))):
        near = [call["ruleset"].replace(named, id) for id in get_close_matches(named.lower(), installed(), 1)]
        reason = f'There is no game called "{named}".' if named else "Say which game."
        advice = f"new {near[0]} with {call['seats']}" if near else None
        raise Denied("no_such_ruleset", f"{reason} This server has {listed(installed())}.", advice)
    call.draft.ruleset = id
    _take_kinds(call.draft, call["ruleset"])
    if pace := _PACE_OF_TURNS.search(call["seats"]):
        call.draft.options["turn"] = pace[1]
    guests = _without_options(call.draft, _PACE_OF_TURNS.sub("", call["seats"]))
    end = _END_OF_LIST.search(guests)
    call.draft.seats += seats_from(guests[: end.start(1)] if end else guests)
    if not (end and end[1].strip(".!? ")):
        return ""
    taken = f"Turns are to last {pace[1]}. Nothing else" if pace else "Nothing"
    return f"{taken} after the players is acted on."


def _without_options(draft: Draft, guests: str) -> str:
    """Takes "on the small map", "with balanced rules" and ", scenario toll hill" into the draft."""
    names = "|".join(map(re.escape, option_names(draft.ruleset)))
    chosen = re.compile(rf",? (?:and |on |with |under |using |in )+(?:the |an? )?([\w-]+) ({names})\b", re.I)
    draft.options |= {name.lower(): value for value, name in chosen.findall(guests)}
    guests = chosen.sub("", guests)
    if last := re.search(rf"(?i), (?:option )?({names}):? ([\w -]+)$", guests):
        draft.options[last[1].lower()] = last[2].replace(" ", "-")
    return guests[: last.start()] if last else guests


def _invite(call: CommandCall) -> str:
    call.draft.seats += seats_from(re.sub(r",? (?:too|as well|to the game)$", "", call["seats"], flags=re.I))
    return ""


def _substitute(call: CommandCall) -> str:
    call.draft.substitutes += [seat.email or seat.name for seat in seats_from(call["seats"])]
    return ""


def _is_a_name(typed: str) -> bool:
    """One word, or several with capitals, as in "Olga the Fair" and unlike "old fashioned"."""
    words = typed.split()
    marked = [words[0], *(word for word in words[1:-1] if not _PARTICLE.fullmatch(word)), words[-1]]
    return len(words) == 1 or not any(word.islower() for word in marked)


def _name(call: CommandCall) -> str:
    if not _is_a_name(call["name"]):
        raise NotMeant("no_name", "A name is one word, or several with capitals.")
    call.draft.name = call["name"]
    return ""


def _title(call: CommandCall) -> str:
    call.draft.title = call["title"].strip('"')
    return ""


def _rounds(call: CommandCall) -> str:
    call.draft.rounds = int(call["count"])
    return ""


def _switch_on(name: str, call: CommandCall) -> str:
    setattr(call.draft, name, True)
    return ""


def _not_playing(call: CommandCall) -> str:
    call.draft.plays = False
    return ""


def _option(call: CommandCall) -> str:
    """The ruleset's options may have the same names as the pace's, so which is which is settled with the ruleset."""
    call.draft.options[re.sub("[ -]", "_", call["name"].lower())] = call["value"]
    return ""


def _pace(name: str, call: CommandCall) -> str:
    call.draft.options[name] = call["value"]
    return ""


def _is_a_span(found: re.Match[str]) -> bool:
    return dates.read_span(found["value"]) is not None


def _rematch(call: CommandCall) -> str:
    return founded(creating.rematch(call.update))


def to_amend(call: CommandCall, word: Word) -> GameUpdate:
    """The game that a line is about, in a text that starts none."""
    with suppress(Denied):
        if word in _AMENDING and (update := call.invitation).plan:
            return update
        if word.usage.startswith("option") and is_organiser(update := call.update):
            return update
    reason = 'That belongs below "new"'
    if word in _AMENDING:
        reason += ', or is for a game of yours that has not begun. If you have several, add "in game" and its id'
    raise (Denied if "@" in word.rest else NotMeant)("no_game", f"{reason}.")


def _starting(leads: Sequence[str], verbs: Sequence[str] = ("start", "create", "play", "set up")) -> tuple[str, ...]:
    return tuple(f"{lead}{verb}{what}" for lead in leads for verb in verbs for what in ("", " a", " a new", " new"))


def _has_guests(found: re.Match[str]) -> bool:
    return bool(
        re.search(
            rf"@|\b(?:bots?|computer|ai|open seats|{OPEN_SEAT})(?:$|[,.!?]| \(| (?:on|with|under|using|in) )",
            found["seats"] or "",
            re.I,
        )
    )


_WISHES = "i'd like to ", "i would like to ", "i want to "
_ASKINGS = "can i ", "can we ", "can you ", "could i ", "could we ", "could you ", "may i ", "let's ", "we'd like to "
_GAME_AND_GUESTS = (
    r"(?:game:? (?:of )?)?(?P<ruleset>.{1,60}?)(?: game)?"
    r"(?:(?: please)?(?:[,:]| -)?(?: (?:for |just )?me)?"
    r" (?:with|against|vs?\.?|versus|between|(?<= me )and|for(?= me\b)) (?P<seats>.+))?"
)
NEW = [
    Word(
        ("new", *_starting(("", *_WISHES))),
        _GAME_AND_GUESTS,
        _new,
        "new GAME with ADDRESS, ADDRESS and a bot",
        "Start a game or a tournament, and invite its players.",
        near=r"game\b(?! plan)(?: \w+)?$",
        # "New York" under a signature starts no game.
        only_if=lambda found: _names_a_ruleset(found) or _has_guests(found),
        free=True,
    ),
    # These are also said across the table, so they need both a game and its guests.
    Word(
        (
            *_starting(_ASKINGS),
            *_starting((*_WISHES, *_ASKINGS, "i'd love to "), ("have", "try", "begin", "get")),
            *_starting(("i'd ",), ("like", "love", "love to play")),
            *_starting(("i ",), ("want", "would like")),
        ),
        _GAME_AND_GUESTS,
        _new,
        "new GAME with ADDRESS",
        only_if=lambda found: _names_a_ruleset(found) and _has_guests(found),
        free=True,
    ),
]
_AMENDING = [
    Word(
        ("invite",),
        r"(?P<seats>.*(?:@|\bbots?\b|\bopen seats?\b).*|anyone)",
        _invite,
        "invite NAME <ADDRESS>",
        'Add a player to the new game, or "an open seat" for anyone.',
        free=True,
    ),
    Word(("players", "opponent", "opponents"), r"(?P<seats>.*@.*)", _invite, "invite ADDRESS", free=True),
    Word(
        ("add",),
        r"(?P<seats>(?:\S+ ){0,2}\S+@\S+|(?:an?|one|two|\d) (?:\w+ )?bots?|(?:an|one|two|\d) open seats?)"
        r"(?: to the game| too)?",
        _invite,
    ),
    *(
        Word((name,), r"(?P<value>.+)", partial(_pace, name), only_if=_is_a_span)
        for name in ("turn", "response", "grace")
    ),
    Word(
        ("option",),
        r"(?P<name>[a-z_-]+(?: limit| size)?)(?: ?[=:] ?| is | )(?P<value>.+)",
        _option,
        "option NAME VALUE",
        f"Set an option of the rules or the pace. The usual pace is: {PACE_OPTIONS} (or replacement, forfeit).",
    ),
    Word(
        ("substitute",), r"(?P<seats>.*@.*)", _substitute, "substitute ADDRESS", "Name who is offered a dropout's seat."
    ),
    Word(("title",), r"(?P<title>.+)", _title, "title TEXT", "Give the new game a title.", free=True, is_title=True),
]
# The lines that may go with "new".
DETAILS = [
    *_AMENDING,
    Word(
        ("call me",),
        rf"(?!{_NOT_A_NAME})(?P<name>\S+(?: \S+){{0,4}})",
        _name,
        "call me NAME",
        "Choose your name in the new game.",
        only_if=lambda found: _is_a_name(found["name"]) or len(found["name"].split()) <= 3,
    ),
    Word(
        ("not playing",),
        "",
        _not_playing,
        "not playing",
        'Be its game master, with no seat. With "option master decides" you need no vote.',
        soft=True,
    ),
    Word(
        ("anonymous",),
        "",
        partial(_switch_on, "is_anonymous"),
        "anonymous",
        "Hide who has which seat until the end.",
        soft=True,
    ),
    Word(
        ("public",), "", partial(_switch_on, "is_public"), "public", "Put it in the archive once it is over.", soft=True
    ),
    Word(("rounds",), r"(?P<count>\d{1,3})", _rounds, "rounds NUMBER", "How many a Swiss tournament has."),
]
STARTING: list[Word] = [
    *NEW,
    *DETAILS,
    Word(
        ("rematch", "rematch?"),
        "",
        _rematch,
        "rematch",
        "Invite the players of a finished game to another like it.",
        soft=True,
    ),
    Word(("can we have a", "how about a", "i'd like a", "let's have a"), r"rematch\??", _rematch, soft=True),
]
