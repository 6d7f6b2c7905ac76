"""What belongs to a person and not to a game: their address, their mail, their games and their details."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime, time, timedelta, tzinfo
from typing import Any

from pbem.campaign import asking, invitations, reports, seats
from pbem.campaign.denials import Denied, Forbidden, Missing
from pbem.campaign.seating import canonical, is_address
from pbem.campaign.sitting import Sitting
from pbem.campaign.tokens import check_watch_token
from pbem.campaign.visit import Visit
from pbem.engine.report import Items, Paragraph, Section, listed
from pbem.history.announcements import when
from pbem.history.chain import DamagedHistory
from pbem.storage.rows import Filed, GameRow, Person, Watcher

DIGEST_TIME = time(7)
REQUESTS_A_DAY = 5
_GAMES_LISTED = 50


def next_digest(now: datetime, zone: tzinfo | None) -> float:
    local = now.astimezone(zone or UTC)
    today = datetime.combine(local.date(), DIGEST_TIME, local.tzinfo)
    return (today if today > local else today + timedelta(days=1)).timestamp()


def prefer(visit: Visit, **choices: Any) -> Person:
    if not visit.actor.email:
        raise Forbidden("no_address", "That is a setting of a mail address, and there is none behind this token.")
    visit.commit.people.append(replace(visit.person(visit.actor.email), **choices))
    return visit.commit.people[-1]


def undamaged(visit: Visit, rows: Iterable[GameRow]) -> list[Sitting]:
    """One damaged game must not keep a person from their others."""
    sittings = []
    for row in rows:
        with suppress(DamagedHistory):
            sittings.append(visit.at(row.id))
    return sittings


def sittings_of(visit: Visit, email: str, *, finished: bool = False) -> list[tuple[Sitting, list[int]]]:
    """Each of a person's games, with their seats in it."""
    rows = [row for row in visit.campaign.directory.games_of(email) if finished or row.status != "finished"]
    sittings = undamaged(visit, rows)
    return [(s, [row.seat for row in s.seats if (row.email or "").lower() == email]) for s in sittings]


def invitations_by(visit: Visit) -> list[GameRow]:
    """The games that the actor organises and that have yet to begin."""
    rows = visit.campaign.directory.games_of(visit.email)
    return [row for row in rows if row.status == "inviting" and row.organiser == visit.email]


def start_mail(visit: Visit) -> None:
    email = prefer(visit, mail="on").email
    for sitting, own in sittings_of(visit, email):
        sitting.touched = True
        for seat in own:
            sitting.notify(seat)


def is_asked(sitting: Sitting) -> bool:
    seat, game = sitting.seat, sitting.game
    if sitting.plan:
        return seat is not None and not sitting.plan.called_off and sitting.plan.answers[seat] == "invited"
    return seat in game.table.voting.awaited or (game.status == "playing" and bool(game.prompt_for(seat)))


def games(visit: Visit) -> Section:
    """Those that wait for this person come first."""
    rows = sorted(visit.campaign.directory.games_of(visit.email), key=lambda row: row.status == "finished")
    lines = []
    for sitting in sorted(undamaged(visit, rows[:_GAMES_LISTED]), key=lambda s: not is_asked(s)):
        game, seat = sitting.game, sitting.seat
        prompt = game.prompt_for(seat) if game.status == "playing" else None
        due = f" Reply by {when(game.table.deadlines[prompt.id].at, visit.zone)}." if prompt else ""
        state = reports.headline(visit.campaign, game, seat)
        players = listed("you" if number == seat else name for number, name in enumerate(game.names))
        lines.append(f"{game.play.ruleset.name} game {game.id}, for {players}: {state}{due}")
    lines += [f"Game {row.id} waits to be repaired." for row in rows[:_GAMES_LISTED] if row.id not in visit.sittings]
    lines += [f"There are {len(rows) - _GAMES_LISTED} older ones."] if len(rows) > _GAMES_LISTED else []
    return Section("Your games", [Items(lines) if lines else Paragraph("You have none.")])


def drop_requests(visit: Visit, email: str) -> None:
    """Whatever was asked in this person's name, and could still be confirmed from a letter."""
    for awaited in visit.campaign.directory.awaited_from(email):
        if awaited.kind in ("request", "alias", "old_address", "erasure"):
            visit.commit.answered.append(awaited.code)
            visit.commit.refiled += [Filed(awaited.arrival, "discarded")] if awaited.arrival else []


def watch(visit: Visit, token: str) -> str:
    if not (row := check_watch_token(visit.campaign.store, token.lower(), visit.now.timestamp())):
        raise Missing("no_such_game", 'That is not the code of a game. Any of its players gets it with "spectators".')
    visit.commit.watchers.append(Watcher(row.id, visit.email, max(0, row.position - 2), visit.now.timestamp()))
    return f"You get what is public of game {row.id}, once a day when it has moved."


def ask_to_move(visit: Visit, new: str) -> str:
    """Both mailboxes must agree, or a forwarded letter would be enough to take over all of someone's games."""
    old, new = visit.email, canonical(new)
    if not is_address(new) or new.lower() == old:
        raise Denied(
            "address", "That is your address already." if is_address(new) else f"{new[:80]!a} is not a mail address."
        )
    visit.ration(f"moves of {old}", REQUESTS_A_DAY, "You have asked for that often enough today.")
    if visit.actor.proof == "mailbox":
        return ask_new_address(visit, old, new)
    text = f"You asked for all your letters to go to {new} from now on."
    asking.ask(
        visit,
        asking.awaiting(visit, "old_address", old, new),
        "Please confirm your change of address",
        [Paragraph(text)],
    )
    return f"A letter of its own asks you to confirm, and then one to {new} will too."


def ask_new_address(visit: Visit, old: str, new: str) -> str:
    visit.ration(f"moves to {new.lower()}", REQUESTS_A_DAY, f"{new} cannot be written to again today.")
    text = f"{old} asked for the letters of their games to come to this address from now on."
    asking.ask(
        visit, asking.awaiting(visit, "new_address", new, old), "Please confirm your new address", [Paragraph(text)]
    )
    return f"The change is made once the letter to {new} is answered."


def move(visit: Visit, old: str, new: str) -> str:
    last = visit.person(old)
    if damaged := {row.id for row in visit.campaign.directory.games_of(old)} & set(visit.campaign.store.damaged()):
        raise Denied(
            "damaged", f"Game {min(damaged)} waits to be repaired, so nothing was changed. Ask again after that."
        )
    for sitting, own in sittings_of(visit, old, finished=True):
        if own and sitting.game.status != "finished" and any((row.email or "").lower() == new for row in sitting.seats):
            raise Denied("seated", f"That address has another seat in game {sitting.row.id}, so nothing was changed.")
        if sitting.row.organiser == old:
            sitting.row = replace(sitting.row, organiser=new)
        for seat in own:
            sitting.hand_over(seat, new)
        if sitting.game.status == "finished":
            visit.commit.notices = [notice for notice in visit.commit.notices if notice.game != sitting.row.id]
    visit.commit.people.append(replace(visit.person(new), zone=last.zone, digest=last.digest, mail="on"))
    visit.commit.moved = old, new
    farewell = Section("", [Paragraph(f"Your letters now go to {new}. Those you have here can no longer be answered.")])
    visit.memo(old, "Your address is changed", [farewell], None)
    return "Your address is changed, and each running game sends a fresh report. Older letters and tokens are void."


def ask_to_erase(visit: Visit) -> str:
    email = visit.email
    visit.ration(f"erasures of {email}", REQUESTS_A_DAY, "You have asked for that often enough today.")
    text = (
        "You asked for your details to be erased: your addresses, settings, messages and stored mail. A bot takes your "
        "seat in each running game, and you can no longer open any game. Your moves and the name you played under stay "
        "in each game's history, which is the other players' too. This cannot be undone."
    )
    asking.ask(
        visit,
        asking.awaiting(visit, "erasure", email, ""),
        "Please confirm that you want to be erased",
        [Paragraph(text)],
    )
    return "A letter of its own asks you to confirm."


def erase(visit: Visit, email: str) -> str:
    for sitting, own in sittings_of(visit, email):
        if sitting.row.organiser == email:
            sitting.row = replace(sitting.row, organiser=None)
            if sitting.plan:
                invitations.call_off(sitting, "The organiser called the game off.")
        for seat in own:
            if sitting.plan:
                invitations.withdraw(sitting, seat)
            elif sitting.game.status != "finished" and seat not in sitting.game.play.pending.out:
                seats.vacate(sitting, seat, "left")
    visit.commit.erased = email
    return "Your details are erased. This is our last letter."
