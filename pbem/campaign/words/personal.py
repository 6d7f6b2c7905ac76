"""Words that need no game: starting one, and a person's own mail and details."""

import json
import re
from dataclasses import replace
from difflib import get_close_matches
from functools import partial

import msgspec

from pbem.campaign import creation, dates, invitations, people
from pbem.campaign.denials import Denied, NotMeant
from pbem.campaign.receipts import UNKNOWN_MAIL, Receipt
from pbem.campaign.seating import BadGame, NewSeat, name_from, numbering_bots, seat_from, seats_from
from pbem.campaign.visit import Visit
from pbem.campaign.words.word import Draft, Said, Word
from pbem.engine.names import squashed
from pbem.engine.report import listed
from pbem.history.announcements import when
from pbem.history.events import Timing
from pbem.history.formats import installed
from pbem.history.seen import Reader

_SPANS = {"turn": "turn_hours", "response": "response_hours", "grace": "grace_hours", "away": "away_days"}
_SWITCHES = {"on": True, "yes": True, "off": False, "no": False}
_NOT_A_NAME = r"(?:later|back|soon|now|any ?time|maybe|tomorrow|tonight|today|whenever|asap)$|.*\d"
PACE_OPTIONS = "turn 3 days, response 1 day, grace 1 day, weekends on, away 21 days, misses 3, dropout bot"


def _ruleset(typed: str) -> str | None:
    names = {squashed(name): id for id, format in installed().items() for name in (id, format.ruleset.name)}
    return names.get(squashed(typed))


def _new(said: Said) -> str:
    if said.draft.ruleset:
        raise Denied("one_game", "One mail starts one game.")
    if not (id := _ruleset(said["ruleset"])):
        near = get_close_matches(said["ruleset"].lower(), installed(), 1)
        reason = f'There is no game called "{said["ruleset"]}". This server has {listed(installed())}.'
        raise Denied("no_such_ruleset", reason, f"new {near[0]} with {said['seats']}" if near else None)
    said.draft.ruleset = id
    said.draft.seats += seats_from(said["seats"])
    return ""


def _invite(said: Said) -> str:
    said.draft.seats += seats_from(said["seats"])
    return ""


def _substitute(said: Said) -> str:
    said.draft.substitutes += [seat.email or seat.name for seat in seats_from(said["seats"])]
    return ""


def _name(said: Said) -> str:
    said.draft.name = said["name"]
    return ""


def _not_playing(said: Said) -> str:
    said.draft.plays = False
    return ""


def _option(said: Said) -> str:
    """The ruleset's options may have the same names as the pace's, so which is which is settled with the ruleset."""
    said.draft.options[re.sub("[ -]", "_", said["name"].lower())] = said["value"]
    return ""


def _pace(name: str, said: Said) -> str:
    said.draft.options[name] = said["value"]
    return ""


def _is_a_span(found: re.Match[str]) -> bool:
    return dates.read_span(found["value"]) is not None


def _sorted_options(draft: Draft) -> tuple[dict[str, object], dict[str, object]]:
    known = installed()[draft.ruleset].ruleset.types.options.__struct_encode_fields__
    rules: dict[str, object] = {}
    pace: dict[str, object] = {}
    for name, text in draft.options.items():
        value = _SWITCHES.get(text.lower(), text.lower())
        if re.fullmatch(r"\d{1,9}|true|false", text.lower()):
            value = json.loads(text.lower())
        if name in known:
            rules[name] = value
        elif name in _SPANS:
            span = dates.read_span("0 hours" if value in (0, False, "none") else text)
            if span is None:
                raise BadGame(f'The option {name} is a length of time, such as "2 days" or "12 hours".')
            pace[_SPANS[name]] = span.days if name == "away" else int(span.total_seconds() // 3600)
        elif name in ("weekends", "misses", "dropout"):
            pace[name] = value
        else:
            raise BadGame(f'There is no option "{name[:40]}". There are {", ".join(known)}, and these: {PACE_OPTIONS}.')
    return rules, pace


def found_game(visit: Visit, draft: Draft) -> str:
    """Once all of a text's lines are read."""
    email, (options, pace) = visit.email, _sorted_options(draft)
    try:
        timing = msgspec.convert({"zone": visit.person(email).zone or "UTC", **pace}, Timing)
    except msgspec.ValidationError as error:
        raise BadGame(f"The pace is wrong: {error}. By default it is {PACE_OPTIONS}.") from None
    own = NewSeat(draft.name or visit.actor.name or name_from(email), email)
    listed_self = any((seat.email or "").lower() == email for seat in draft.seats)
    seats = numbering_bots([own] * (draft.plays and not listed_self) + draft.seats)
    if not draft.seats:
        raise Denied("alone", "Say whom to invite.", f"new {draft.ruleset} with Ben <ben@example.org> and a bot")
    sitting = creation.new_game(visit, creation.Wish(draft.ruleset, seats, options, timing, draft.substitutes))
    if not sitting.plan:
        return f"Game {sitting.row.id} has begun, and its first letter comes separately."
    visit.answers += invitations.report(sitting.game, sitting.plan, Reader(sitting.seat, zone=visit.zone))
    invited = listed(seat.name for seat, answer in zip(seats, sitting.plan.answers, strict=True) if answer == "invited")
    return f"Game {sitting.row.id} begins as soon as {invited} accept{'' if ' and ' in invited else 's'}."


def _games(said: Said) -> str:
    said.visit.answers.append(people.games(said.visit))
    return "The list follows."


def _resend(said: Said) -> str:
    visit = said.visit
    if said.home and said.named in (None, said.home) and visit.actor.door == "mail":
        return "This letter is the current report."
    if said.named or said.home:
        found = [(said.sitting, [said.sitting.own_seat()])]
    else:
        found = people.sittings_of(visit, visit.email)
    visit.ration(f"resends of {visit.actor.email}", 30, "You have asked for that often enough today.")
    for sitting, own in found:
        for seat in own:
            sitting.notify(
                seat,
                receipt=msgspec.json.encode(
                    Receipt("answered", sitting.game.position, requests=("status",), reply_to=UNKNOWN_MAIL)
                ),
            )
    return (
        "Each report comes in a letter of its own." if any(own for _, own in found) else "You play in no running game."
    )


def _timezone(said: Said) -> str:
    zone = people.prefer(said.visit, zone=dates.read_zone(said["zone"])).zone
    return f"Your dates are now read and shown in {zone}, where it is {when(said.visit.now, said.visit.zone)}."


def _digest(said: Said) -> str:
    if people.prefer(said.visit, digest=said["switch"].lower() not in ("off", "no")).digest:
        return f"Letters that ask nothing of you now come together, at {people.DIGEST_TIME:%H:%M} in your time zone."
    return "Every letter now comes at once."


def _stop_mail(said: Said) -> str:
    said.visit.commit.people.append(replace(said.visit.person(said.visit.email), mail="stopped"))
    return (
        'You get no more mail, but for answers to your own. Your deadlines still run. The words "start mail" undo this.'
    )


def _start_mail(said: Said) -> str:
    people.start_mail(said.visit)
    return "Your letters are on again, and each running game sends what you have missed."


def _sign_in(said: Said) -> str:
    people.sign_in(said.visit, said.visit.email)
    return "A letter of its own brings the token."


def _unwatch(said: Said) -> str:
    said.visit.commit.unwatched.append((said.sitting.row.id, said.visit.email))
    return f"You no longer watch game {said.sitting.row.id}."


def out_of_place(word: Word) -> Denied:
    """For a line that describes a new game, in a text that starts none."""
    reason = 'That belongs below "new". A game that has not begun can be changed by "replace", or by "cancel game".'
    return (Denied if "@" in word.rest else NotMeant)("no_game", reason)


_STARTS = "new", "start", "create", "play", "i'd like to start", "i'd like to play", "i want to start", "i want to play"
NEW = Word(
    tuple(f"{verb}{what}" for verb in _STARTS for what in ("", " a", " a new", " new")),
    r"(?:game:? (?:of )?)?(?P<ruleset>.{1,60}?)(?: game)?(?:,? (?:with|against|vs\.?) (?P<seats>.+))?",
    _new,
    "new GAME with ADDRESS, ADDRESS and a bot",
    "Start a game, and send its invitations. The lines below may follow.",
    near=r"game\b(?! plan)(?: \w+)?$",
    # "New York" under a signature starts no game.
    only_if=lambda found: bool(_ruleset(found["ruleset"]) or re.search(r"@|\bbots?$", found["seats"] or "")),
    free=True,
)
STARTING = [
    NEW,
    Word(("invite",), r"(?P<seats>.*(?:@|\bbots?\b).*)", _invite, "invite NAME <ADDRESS>", "One more seat.", free=True),
    Word(
        ("call me",),
        rf"(?!{_NOT_A_NAME})(?P<name>\S+|(?-i:(?:[A-Z]\S* ?){{2,3}}))",
        _name,
        "call me NAME",
        "Your own name in it.",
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
        f"A rules option, or one of these, here at their defaults: {PACE_OPTIONS} (or replacement, forfeit).",
    ),
    Word(("substitute",), r"(?P<seats>.*@.*)", _substitute, "substitute ADDRESS", "Who is offered a dropout's seat."),
    Word(("not playing",), "", _not_playing, "not playing", "Organise it without a seat of your own.", soft=True),
]
PERSONAL = [
    Word(("my games", "games", "list games", "list my games"), "", _games, "my games", "List your games."),
    Word(
        ("resend",),
        r"(?:my |the )?(?:reports?|letters?|turn)?",
        _resend,
        "resend [game ID]",
        "Send your reports again.",
    ),
    Word(("status",), "", _resend, soft=True),
    Word(
        ("timezone", "time zone"),
        r"(?:is |to )?(?P<zone>\S+(?: \S+){0,2})",
        _timezone,
        "timezone CITY",
        "Read and show dates in your own time.",
        near="$",
    ),
    Word(
        ("digest",),
        "(?P<switch>on|off|yes|no|daily)?",
        _digest,
        "digest on|off",
        "Gather letters that ask nothing into one a day.",
    ),
    Word(
        ("stop mail", "stop all mail", "stop email", "stop emails"),
        "",
        _stop_mail,
        "stop mail",
        "Stop all mail to you.",
    ),
    Word(("unsubscribe",), "(?:me)?", _stop_mail, leading=True),
    Word(("start mail", "resume mail", "resubscribe"), "", _start_mail, "start mail", "Start it again."),
    Word(
        tuple(f"change {my}{what}" for my in ("", "my ") for what in ("address", "email", "email address")),
        r"(?:to )?(?P<address>.*@.*)",
        lambda said: people.ask_to_move(said.visit, seat_from(said["address"]).email or said["address"]),
        "change address to ADDRESS",
        "Move all your games there.",
        near="",
    ),
    Word(
        ("erase me", "erase my details", "erase my data", "delete my details", "delete my data", "delete my account"),
        "",
        lambda said: people.ask_to_erase(said.visit),
        "erase my details",
        "Leave every game, and be forgotten.",
    ),
    Word(("sign in", "sign me in"), "", _sign_in, "sign in", "Get a token for the HTTP API."),
    Word(
        ("watch",),
        r"(?P<code>\S+-watch-\S*)",
        lambda said: people.watch(said.visit, said["code"]),
        "watch CODE",
        "Follow somebody's game.",
    ),
    Word(("unwatch",), "", _unwatch, "unwatch game ID", "Stop following it."),
]
