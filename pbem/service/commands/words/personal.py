"""Words about a person's own games, mail and details."""

from pbem.engine.render.report import Example, Paragraph, Section, listing
from pbem.history.reports.announcements import when
from pbem.history.reports.seen import Reader
from pbem.service.commands.command import CommandCall, Word
from pbem.service.commands.words.webhooks import WEBHOOKS
from pbem.service.lobby.seat_specs import seat_from
from pbem.service.people import access, accounts, preferences, reachability, senders, time_zones
from pbem.service.play import reports
from pbem.service.play.notices import send_report
from pbem.service.scheduling import waiting
from pbem.service.transactions.permissions import own_seat

_NONE = Paragraph("You have none.")


def _games(call: CommandCall) -> str:
    call.uow.answers += [accounts.games(call.uow), *preferences.mail_warnings(call.uow.service, call.uow.email)]
    return "The list follows."


def _resend(call: CommandCall) -> str:
    uow = call.uow
    if call.home and call.named in (None, call.home) and uow.actor.channel == "mail":
        return "This letter is the current report."
    if call.named or call.home or call.is_about_a_game:
        if (update := call.update).seat is None:
            uow.answers += reports.report(uow.service, update.game, Reader(zone=uow.zone))
            uow.answers.append(listing("The game waits for", filter(None, [waiting.in_words(update)])))
            return "What is public of the game follows."
        found = [(call.update, [own_seat(call.update)])]
    else:
        found = accounts.sittings_of(uow, uow.email)
    uow.ration(f"resends of {uow.actor.email}", 30, "You have asked for that often enough today.")
    for update, own in found:
        for seat in own:
            send_report(update, seat, was_asked_for=True)
    return (
        "Each report comes in a letter of its own." if any(own for _, own in found) else "You play in no running game."
    )


def _timezone(call: CommandCall) -> str:
    zone = accounts.prefer(call.uow, zone=time_zones.read_zone(call["zone"])).zone
    return f"Your dates are now read and shown in {zone}, where it is {when(call.uow.now, call.uow.zone)}."


def _settings(call: CommandCall) -> str:
    call.uow.answers.append(preferences.listing(call.uow))
    return "Nothing was changed. Your settings follow."


def _digest(call: CommandCall) -> str:
    if not call["switch"]:
        return _settings(call)
    if accounts.prefer(call.uow, digest=call["switch"].lower() not in ("off", "no")).digest:
        return f"Letters that ask nothing of you now come together, at {accounts.DIGEST_TIME:%H:%M} in your time zone."
    return "Every letter now comes at once."


def _stop_mail(call: CommandCall) -> str:
    reachability.stop_mail(call.uow, call.uow.email, "stopped")
    return (
        'You get no more mail, but for answers to your own. Your deadlines still run. The words "start mail" undo this.'
    )


def _start_mail(call: CommandCall) -> str:
    accounts.start_mail(call.uow)
    return "Your letters are on again, and each running game sends what you have missed."


def _sign_in(call: CommandCall) -> str:
    access.sign_in(call.uow, call.uow.email)
    return "A letter of its own brings the token."


def _tokens(call: CommandCall) -> str:
    lines = [Example(f"revoke {each.id}", each.what) for each in access.listing(call.uow)]
    ending = [Example("sign out everywhere", "ends them all, and voids your letters too")]
    call.uow.answers.append(Section("Your browsers and tokens", [*lines, *ending] if lines else [_NONE]))
    return "The list follows."


def _addresses(call: CommandCall) -> str:
    call.uow.answers.append(Section("Your addresses", senders.remembered(call.uow)))
    return "The list follows."


def _unwatch(call: CommandCall) -> str:
    call.uow.changes.unwatched.append((call.update.row.id, call.uow.email))
    return f"You no longer watch game {call.update.row.id}."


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
    Word(("my settings", "show settings", "show my settings"), "", _settings, "my settings", "Show your settings."),
    Word(("settings",), "", _settings, soft=True),
    Word(
        ("timezone", "time zone"),
        r"(?:is |to )?(?P<zone>\S+(?: \S+){0,3})",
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
    Word(("start mail", "resume mail", "resubscribe"), "", _start_mail, "start mail", "Start your mail again."),
    Word(
        tuple(f"change {my}{what}" for my in ("", "my ") for what in ("address", "email", "email address")),
        r"(?:to )?(?P<address>.*@.*?)\.?",
        lambda call: accounts.ask_to_move(call.uow, seat_from(call["address"]).email or call["address"]),
        "change address to ADDRESS",
        "Move all your games to another address.",
        near="",
    ),
    Word(
        ("erase me", "erase my details", "erase my data", "delete my details", "delete my data", "delete my account"),
        "",
        lambda call: accounts.ask_to_erase(call.uow),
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
        lambda call: access.revoke(call.uow, call["id"].lower()),
        "revoke ID",
        "End one of your browsers or API tokens.",
        near=r"$|\w+$",
    ),
    Word(
        ("sign out", "sign me out", "log out", "log me out", "logout"),
        "(?:of |from |on )?(?:everywhere|all(?: my)?(?: devices| browsers)?)",
        lambda call: access.sign_out_everywhere(call.uow),
        "sign out everywhere",
        "End all your browsers and API tokens, and void your letters.",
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
        lambda call: senders.forget(call.uow, seat_from(call["address"]).email or call["address"]),
        "forget ADDRESS",
        "Stop that address from writing for you.",
    ),
    *WEBHOOKS,
    Word(
        ("watch",),
        r"(?P<code>\S+-watch-\S*)",
        lambda call: accounts.watch(call.uow, call["code"]),
        "watch CODE",
        "Follow somebody's game.",
    ),
    Word(("unwatch",), "", _unwatch, "unwatch game ID", "Stop following a game."),
]
