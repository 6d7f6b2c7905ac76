"""Words about a person's own games, mail and details."""

from pbem.campaign import access, people, reachability, senders, zones
from pbem.campaign.seating import seat_from
from pbem.campaign.words.word import Said, Word
from pbem.engine.report import Example, Paragraph, Section
from pbem.history.announcements import when

_NONE = Paragraph("You have none.")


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
            sitting.send_report(seat, was_asked_for=True)
    return (
        "Each report comes in a letter of its own." if any(own for _, own in found) else "You play in no running game."
    )


def _timezone(said: Said) -> str:
    zone = people.prefer(said.visit, zone=zones.read_zone(said["zone"])).zone
    return f"Your dates are now read and shown in {zone}, where it is {when(said.visit.now, said.visit.zone)}."


def _digest(said: Said) -> str:
    if people.prefer(said.visit, digest=said["switch"].lower() not in ("off", "no")).digest:
        return f"Letters that ask nothing of you now come together, at {people.DIGEST_TIME:%H:%M} in your time zone."
    return "Every letter now comes at once."


def _stop_mail(said: Said) -> str:
    reachability.stop_mail(said.visit, said.visit.email, "stopped")
    return (
        'You get no more mail, but for answers to your own. Your deadlines still run. The words "start mail" undo this.'
    )


def _start_mail(said: Said) -> str:
    people.start_mail(said.visit)
    return "Your letters are on again, and each running game sends what you have missed."


def _sign_in(said: Said) -> str:
    access.sign_in(said.visit, said.visit.email)
    return "A letter of its own brings the token."


def _tokens(said: Said) -> str:
    lines = [Example(f"revoke {each.id}", each.what) for each in access.listing(said.visit)]
    ending = [Example("sign out everywhere", "ends them all, and voids your letters too")]
    said.visit.answers.append(Section("Your browsers and tokens", [*lines, *ending] if lines else [_NONE]))
    return "The list follows."


def _addresses(said: Said) -> str:
    said.visit.answers.append(Section("Your addresses", senders.remembered(said.visit)))
    return "The list follows."


def _unwatch(said: Said) -> str:
    said.visit.commit.unwatched.append((said.sitting.row.id, said.visit.email))
    return f"You no longer watch game {said.sitting.row.id}."


PERSONAL: list[Word] = [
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
        r"(?:to )?(?P<address>.*@.*?)\.?",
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
    Word(("sign in", "sign me in"), "", _sign_in, "sign in", "Get a link to the pages, and a token for the HTTP API."),
    Word(
        tuple(f"{my} {what}" for my in ("my", "list", "list my") for what in ("tokens", "browsers", "sessions")),
        "(?:and (?:tokens|browsers))?",
        _tokens,
        "my tokens",
        "List your browsers and API tokens.",
    ),
    Word(
        ("revoke", "revoke token", "revoke browser"),
        r"(?P<id>[a-z0-9]{8})",
        lambda said: access.revoke(said.visit, said["id"].lower()),
        "revoke ID",
        "End one of those.",
        near=r"$|\w+$",
    ),
    Word(
        ("sign out", "sign me out", "log out", "log me out", "logout"),
        "(?:of |from |on )?(?:everywhere|all(?: my)?(?: devices| browsers)?)",
        lambda said: access.sign_out_everywhere(said.visit),
        "sign out everywhere",
        "End them all, and void your letters.",
        near="$",
    ),
    Word(
        ("my addresses", "list addresses", "list my addresses"),
        "",
        _addresses,
        "my addresses",
        "List the addresses that may write for you.",
    ),
    Word(
        ("forget", "forget address", "remove address"),
        r"(?P<address>\S+@\S+?(?: ?<\S+>)?)\.?",
        lambda said: senders.forget(said.visit, seat_from(said["address"]).email or said["address"]),
        "forget ADDRESS",
        "Remove one of those.",
    ),
    Word(
        ("watch",),
        r"(?P<code>\S+-watch-\S*)",
        lambda said: people.watch(said.visit, said["code"]),
        "watch CODE",
        "Follow somebody's game.",
    ),
    Word(("unwatch",), "", _unwatch, "unwatch game ID", "Stop following it."),
]
