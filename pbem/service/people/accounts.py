"""What belongs to a person and not to a game: their address, their mail, their games and their details."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime, time, timedelta, tzinfo
from typing import Any

from pbem.engine.render.report import Items, Paragraph, Section, listed
from pbem.history.chain import DamagedHistory
from pbem.history.formats import UnknownRuleset
from pbem.service import paging
from pbem.service.core import Service
from pbem.service.errors import Denied, Forbidden, Missing
from pbem.service.lobby import invitations
from pbem.service.lobby.seat_specs import canonical, is_address
from pbem.service.people import confirmation_requests, substitutions
from pbem.service.people.seat_holders import hand_over
from pbem.service.people.tokens import check_watch_token
from pbem.service.play import reports
from pbem.service.play.notices import notify
from pbem.service.scheduling import waiting
from pbem.service.transactions.unit_of_work import GameUpdate, UnitOfWork
from pbem.storage.rows import Filed, GameRow, Person, Watcher

DIGEST_TIME = time(7)
REQUESTS_A_DAY = 5
_GAMES_LISTED = 50


def next_digest(now: datetime, zone: tzinfo | None) -> float:
    local = now.astimezone(zone or UTC)
    today = datetime.combine(local.date(), DIGEST_TIME, local.tzinfo)
    return (today if today > local else today + timedelta(days=1)).timestamp()


def prefer(uow: UnitOfWork, **choices: Any) -> Person:
    if not uow.actor.email:
        raise Forbidden("no_address", "That is a setting of a mail address, and there is none behind this token.")
    uow.changes.people.append(replace(uow.person(uow.actor.email), **choices))
    return uow.changes.people[-1]


def undamaged(uow: UnitOfWork, rows: Iterable[GameRow]) -> list[GameUpdate]:
    """One damaged game must not keep a person from their others."""
    updates = []
    for row in rows:
        with suppress(DamagedHistory, UnknownRuleset):
            updates.append(uow.open(row.id))
    return updates


def sittings_of(uow: UnitOfWork, email: str, *, finished: bool = False) -> list[tuple[GameUpdate, list[int]]]:
    """Each of a person's games, with their seats in it."""
    rows = uow.service.directory.games_of(email, is_over=None if finished else False)
    updates = undamaged(uow, rows)
    return [(s, [row.seat for row in s.seats if (row.email or "").lower() == email]) for s in updates]


def invitations_by(uow: UnitOfWork) -> list[GameRow]:
    """The games that the actor organises and that have yet to begin."""
    rows = uow.service.directory.games_of(uow.email, is_over=False)
    return [row for row in rows if row.status == "inviting" and row.organiser == uow.email]


def start_mail(uow: UnitOfWork) -> None:
    email = prefer(uow, mail="on").email
    for update, own in sittings_of(uow, email):
        update.touched = True
        for seat in own:
            notify(update, seat)


def most_urgent(service: Service, email: str, after: str | None, size: int) -> tuple[list[str], str | None]:
    """A page of ids: the games that wait for this person, soonest first, and then their other unfinished ones."""
    found = service.directory.most_urgent(email, paging.start_of(after) if after else None, size + 1)
    return [id for _, id in found[:size]], paging.cursor(*found[size - 1]) if found[size:] else None


def games(uow: UnitOfWork) -> Section:
    ids, following = most_urgent(uow.service, uow.email, None, _GAMES_LISTED)
    finished = uow.service.directory.games_of(uow.email, limit=_GAMES_LISTED + 1, is_over=True)
    ids += [row.id for row in finished if row.id not in ids]
    rows = list(map(uow.service.row, ids[:_GAMES_LISTED]))
    lines = []
    for update in undamaged(uow, rows):
        game, seat = update.game, update.seat
        state = reports.headline(uow.service, game, seat)
        players = listed("you" if number == seat else name for number, name in enumerate(game.names))
        title = f' ("{update.row.title}")' * bool(update.row.title)
        lines.append(
            f"{game.play.ruleset.name} game {game.id}{title}, for {players}: {state} {waiting.in_words(update)}".strip()
        )
    lines += [f"Game {row.id} waits to be repaired." for row in rows if row.id not in uow.updates]
    lines += ["There are more, which the pages list."] if following or len(ids) > _GAMES_LISTED else []
    return Section("Your games", [Items(lines) if lines else Paragraph("You have none.")])


def drop_requests(uow: UnitOfWork, email: str) -> None:
    """Whatever was asked in this person's name, and could still be confirmed from a letter."""
    for awaited in uow.service.directory.awaited_from(email):
        if awaited.kind in ("request", "alias", "old_address", "erasure"):
            uow.changes.answered.append(awaited.code)
            uow.changes.refiled += [Filed(awaited.arrival, "discarded")] if awaited.arrival else []


def watch(uow: UnitOfWork, token: str) -> str:
    if not (row := check_watch_token(uow.service.store, token.lower(), uow.now.timestamp())):
        raise Missing("no_such_game", 'That is not the code of a game. Any of its players gets it with "spectators".')
    uow.changes.watchers.append(Watcher(row.id, uow.email, max(0, row.position - 2), uow.now.timestamp()))
    return f"You get what is public of game {row.id}, once a day when it has moved."


def ask_to_move(uow: UnitOfWork, new: str) -> str:
    """Both mailboxes must agree, or a forwarded letter would be enough to take over all of someone's games."""
    old, new = uow.email, canonical(new)
    if not is_address(new) or new.lower() == old:
        raise Denied(
            "address", "That is your address already." if is_address(new) else f"{new[:80]!a} is not a mail address."
        )
    uow.ration(f"moves of {old}", REQUESTS_A_DAY, "You have asked for that often enough today.")
    if uow.actor.proof == "mailbox":
        return ask_new_address(uow, old, new)
    text = f"You asked for all your letters to go to {new} from now on."
    confirmation_requests.ask(
        uow,
        confirmation_requests.awaiting(uow, "old_address", old, new),
        "Please confirm your change of address",
        [Paragraph(text)],
    )
    return f"A letter of its own asks you to confirm, and then one to {new} will too."


def ask_new_address(uow: UnitOfWork, old: str, new: str) -> str:
    uow.ration(f"moves to {new.lower()}", REQUESTS_A_DAY, f"{new} cannot be written to again today.")
    text = f"{old} asked for the letters of their games to come to this address from now on."
    confirmation_requests.ask(
        uow,
        confirmation_requests.awaiting(uow, "new_address", new, old),
        "Please confirm your new address",
        [Paragraph(text)],
    )
    return f"The change is made once the letter to {new} is answered."


def move(uow: UnitOfWork, old: str, new: str) -> str:
    last = uow.person(old)
    if damaged := {row.id for row in uow.service.directory.games_of(old)} & set(uow.service.store.games.damaged()):
        raise Denied(
            "damaged", f"Game {min(damaged)} waits to be repaired, so nothing was changed. Ask again after that."
        )
    for update, own in sittings_of(uow, old, finished=True):
        if own and update.game.status != "finished" and any((row.email or "").lower() == new for row in update.seats):
            raise Denied("seated", f"That address has another seat in game {update.row.id}, so nothing was changed.")
        if update.row.organiser == old:
            update.row = update.row._replace(organiser=new)
        for seat in own:
            hand_over(update, seat, new)
        if update.game.status == "finished":
            uow.changes.notices = [notice for notice in uow.changes.notices if notice.game != update.row.id]
    uow.changes.people.append(replace(uow.person(new), zone=last.zone, digest=last.digest, mail="on"))
    uow.changes.moved = old, new
    farewell = Section("", [Paragraph(f"Your letters now go to {new}. Those you have here can no longer be answered.")])
    uow.memo(old, "Your address is changed", [farewell], None)
    return "Your address is changed, and each running game sends a fresh report. Older letters and tokens are void."


def ask_to_erase(uow: UnitOfWork) -> str:
    email = uow.email
    uow.ration(f"erasures of {email}", REQUESTS_A_DAY, "You have asked for that often enough today.")
    text = (
        "You asked for your details to be erased: your addresses, settings, messages, ratings and stored mail. Your "
        "name leaves all standings, and your games leave the archive. A bot takes your seat in each running game, or "
        "in a tournament you resign, and you can no longer open any game. Your moves and the name you played under "
        "stay in each game's history, which is the other players' too. This cannot be undone."
    )
    confirmation_requests.ask(
        uow,
        confirmation_requests.awaiting(uow, "erasure", email, ""),
        "Please confirm that you want to be erased",
        [Paragraph(text)],
    )
    return "A letter of its own asks you to confirm."


def erase(uow: UnitOfWork, email: str) -> str:
    for update, own in sittings_of(uow, email):
        if update.row.organiser == email:
            update.row = update.row._replace(organiser=None, organiser_name="", title="")
            if update.plan:
                invitations.call_off(update, "The organiser called the game off.")
        for seat in own:
            if update.plan:
                invitations.withdraw(update, seat)
            elif update.game.status != "finished" and seat not in update.game.play.pending.out:
                substitutions.leave(update, seat)
    uow.changes.erased = email
    return "Your details are erased. This is our last letter."
