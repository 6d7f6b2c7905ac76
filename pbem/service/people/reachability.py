"""Players whom letters do not reach. Their organisers are told, and they lose nothing without a further attempt."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Literal

from pbem.engine.pending import Prompt
from pbem.engine.render.report import Example
from pbem.history import referee
from pbem.history.reports.announcements import span
from pbem.service.errors import TooOften
from pbem.service.people import accounts
from pbem.service.play.notices import send_report, tell_organiser
from pbem.service.scheduling.due_tasks import AFTER_A_BOUNCE
from pbem.service.transactions.unit_of_work import GameUpdate, UnitOfWork

_LAST_LETTER = {
    "bounced": "Letters to you came back, so none has been sent for a while. Any reply starts them again.",
    "unsubscribed": 'You unsubscribed, and so have had no letters. A reply of "start mail" brings them back.',
}


def _tell_organisers(uow: UnitOfWork, email: str, text: Callable[[str, str], str]) -> None:
    """`text` is made from a player's name and a game's id."""
    for update, own in accounts.sittings_of(uow, email.lower()):
        id, game = update.row.id, update.game
        for name in (game.names[seat] for seat in own if seat not in game.play.pending.out):
            if update.row.organiser != email.lower():
                example = Example(f"replace {name} with NAME@example.org in game {id}")
                tell_organiser(update, f"{name} cannot be reached in game {id}", text(name, id), example)
            elif email.lower() != uow.service.config.operator.lower():
                uow.alert(f"The organiser of game {id} cannot be reached", text(name, id))


def bounced(uow: UnitOfWork, email: str, reason: str) -> None:
    """Pause mail to an address that is dead."""
    person = uow.service.directory.person(email)
    if person and person.mail == "on":
        uow.changes.people.append(replace(person, mail="bounced", bounced=uow.now.timestamp()))
        _tell_organisers(
            uow,
            email,
            lambda name, id: (
                f'Letters to {name} in game {id} cannot be delivered ("{reason}"), so they are paused until {name} '
                f"answers any letter. No deadline of theirs falls for {span(AFTER_A_BOUNCE // 3600)}, in which you can "
                "give the seat to another address."
            ),
        )


def reached(email: str, uow: UnitOfWork) -> None:
    """A letter that had been refused has now been taken."""
    if (person := uow.service.directory.person(email)) and person.mail == "bounced":
        uow.actor = uow.actor._replace(email=person.email)
        accounts.start_mail(uow)


def _is_first_in(uow: UnitOfWork, what: str, days: int) -> bool:
    now = uow.now.timestamp()
    if is_first := uow.service.directory.latest(what) < now - days * 24 * 3600:
        uow.changes.tallies.append((what, now))
    return is_first


def delayed(uow: UnitOfWork, email: str, why: str) -> None:
    if _is_first_in(uow, f"delay of {email.lower()}", 7):
        held = "They are sent again, and no deadline of theirs falls meanwhile."
        _tell_organisers(uow, email, lambda name, id: f"Letters to {name} in game {id} are not arriving. {why} {held}")


def given_up(uow: UnitOfWork, email: str, reason: str) -> None:
    if _is_first_in(uow, f"giving up on {email.lower()}", 30):
        _tell_organisers(
            uow,
            email,
            lambda name, id: (
                f'Letters to {name} in game {id} have failed for days ("{reason}"). Each new one is still tried, but '
                "their deadlines now run."
            ),
        )


def stop_mail(uow: UnitOfWork, email: str, how: Literal["stopped", "unsubscribed"]) -> None:
    """A mail program's button is easily pressed, and says nothing of deadlines. So it is told apart from the words."""
    person = uow.person(email)
    if person.mail not in (how, "stopped"):
        uow.changes.people.append(replace(person, mail=how, bounced=uow.now.timestamp()))
    if person.mail == "on":
        with suppress(TooOften):
            uow.ration(f"stops of {person.email}", 1, "")
            words = "They may still play on the pages, and their deadlines run."
            _tell_organisers(uow, email, lambda name, id: f"{name} has stopped their mail, also of game {id}. {words}")


def try_once_more(update: GameUpdate, prompt: Prompt, *, costs_the_seat: bool) -> bool:
    """Before the first deadline falls on a player who gets no letters, and before the last. Say whether it was time."""
    seat, uow = prompt.question.seat, update.uow
    person = uow.service.directory.person(email) if (email := update.seats[seat].email) else None
    what = f"last letter {update.row.id}/{seat}/{costs_the_seat}"
    if not person or person.mail not in _LAST_LETTER or uow.service.directory.latest(what) >= person.bounced:
        return False
    uow.changes.tallies.append((what, uow.now.timestamp()))
    update.change = referee.restarted(update.change, [prompt], update.now)
    stake = "your seat" if costs_the_seat else "this turn"
    send_report(
        update, seat, f"{_LAST_LETTER[person.mail]} This one comes before you lose {stake}.", was_asked_for=True
    )
    return True
