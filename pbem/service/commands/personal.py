"""Words about a person's own games, mail and details."""

from pbem.engine.render.report import Example, Paragraph, Section
from pbem.history.reports.announcements import when
from pbem.service.commands.command import CommandCall, Word
from pbem.service.lobby.seat_specs import seat_from
from pbem.service.people import access, accounts, reachability, senders, time_zones

_NONE = Paragraph("You have none.")


def _games(said: CommandCall) -> str:
    said.uow.answers.append(accounts.games(said.uow))
    return "The list follows."


def _resend(said: CommandCall) -> str:
    uow = said.uow
    if said.home and said.named in (None, said.home) and uow.actor.channel == "mail":
        return "This letter is the current report."
    if said.named or said.home:
        found = [(said.update, [said.update.own_seat()])]
    else:
        found = accounts.sittings_of(uow, uow.email)
    uow.ration(f"resends of {uow.actor.email}", 30, "You have asked for that often enough today.")
    for update, own in found:
        for seat in own:
            update.send_report(seat, was_asked_for=True)
    return (
        "Each report comes in a letter of its own." if any(own for _, own in found) else "You play in no running game."
    )


def _timezone(said: CommandCall) -> str:
    zone = accounts.prefer(said.uow, zone=time_zones.read_zone(said["zone"])).zone
    return f"Your dates are now read and shown in {zone}, where it is {when(said.uow.now, said.uow.zone)}."


def _digest(said: CommandCall) -> str:
    if accounts.prefer(said.uow, digest=said["switch"].lower() not in ("off", "no")).digest:
        return f"Letters that ask nothing of you now come together, at {accounts.DIGEST_TIME:%H:%M} in your time zone."
    return "Every letter now comes at once."


def _stop_mail(said: CommandCall) -> str:
    reachability.stop_mail(said.uow, said.uow.email, "stopped")
    return (
        'You get no more mail, but for answers to your own. Your deadlines still run. The words "start mail" undo this.'
    )


def _start_mail(said: CommandCall) -> str:
    accounts.start_mail(said.uow)
    return "Your letters are on again, and each running game sends what you have missed."


def _sign_in(said: CommandCall) -> str:
    access.sign_in(said.uow, said.uow.email)
    return "A letter of its own brings the token."


def _tokens(said: CommandCall) -> str:
    lines = [Example(f"revoke {each.id}", each.what) for each in access.listing(said.uow)]
    ending = [Example("sign out everywhere", "ends them all, and voids your letters too")]
    said.uow.answers.append(Section("Your browsers and tokens", [*lines, *ending] if lines else [_NONE]))
    return "The list follows."


def _addresses(said: CommandCall) -> str:
    said.uow.answers.append(Section("Your addresses", senders.remembered(said.uow)))
    return "The list follows."


def _unwatch(said: CommandCall) -> str:
    said.uow.commit.unwatched.append((said.update.row.id, said.uow.email))
    return f"You no longer watch game {said.update.row.id}."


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
        lambda said: accounts.ask_to_move(said.uow, seat_from(said["address"]).email or said["address"]),
        "change address to ADDRESS",
        "Move all your games there.",
        near="",
    ),
    Word(
        ("erase me", "erase my details", "erase my data", "delete my details", "delete my data", "delete my account"),
        "",
        lambda said: accounts.ask_to_erase(said.uow),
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
        lambda said: access.revoke(said.uow, said["id"].lower()),
        "revoke ID",
        "End one of those.",
        near=r"$|\w+$",
    ),
    Word(
        ("sign out", "sign me out", "log out", "log me out", "logout"),
        "(?:of |from |on )?(?:everywhere|all(?: my)?(?: devices| browsers)?)",
        lambda said: access.sign_out_everywhere(said.uow),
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
        lambda said: senders.forget(said.uow, seat_from(said["address"]).email or said["address"]),
        "forget ADDRESS",
        "Remove one of those.",
    ),
    Word(
        ("watch",),
        r"(?P<code>\S+-watch-\S*)",
        lambda said: accounts.watch(said.uow, said["code"]),
        "watch CODE",
        "Follow somebody's game.",
    ),
    Word(("unwatch",), "", _unwatch, "unwatch game ID", "Stop following it."),
]
