"""Players whom letters do not reach. Their organisers are told, and they lose nothing without a further attempt."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Literal

from pbem.campaign import people
from pbem.campaign.agenda import AFTER_A_BOUNCE
from pbem.campaign.denials import TooOften
from pbem.campaign.sitting import Sitting
from pbem.campaign.visit import Visit
from pbem.engine.pending import Prompt
from pbem.engine.report import Example
from pbem.history import referee
from pbem.history.announcements import span

_LAST_LETTER = {
    "bounced": "Letters to you came back, so none has been sent for a while. Any reply starts them again.",
    "unsubscribed": 'You unsubscribed, and so have had no letters. A reply of "start mail" brings them back.',
}


def _tell_organisers(visit: Visit, email: str, text: Callable[[str, str], str]) -> None:
    """`text` is made from a player's name and a game's id."""
    for sitting, own in people.sittings_of(visit, email.lower()):
        id, game = sitting.row.id, sitting.game
        for name in (game.names[seat] for seat in own if seat not in game.play.pending.out):
            if sitting.row.organiser != email.lower():
                example = Example(f"replace {name} with NAME@example.org in game {id}")
                sitting.tell_organiser(f"{name} cannot be reached in game {id}", text(name, id), example)
            elif email.lower() != visit.campaign.house.operator.lower():
                visit.alert(f"The organiser of game {id} cannot be reached", text(name, id))


def bounced(visit: Visit, email: str, reason: str) -> None:
    """Pause mail to an address that is dead."""
    person = visit.campaign.directory.person(email)
    if person and person.mail == "on":
        visit.commit.people.append(replace(person, mail="bounced", bounced=visit.now.timestamp()))
        _tell_organisers(
            visit,
            email,
            lambda name, id: (
                f'Letters to {name} in game {id} cannot be delivered ("{reason}"), so they are paused until {name} '
                f"answers any letter. No deadline of theirs falls for {span(AFTER_A_BOUNCE // 3600)}, in which you can "
                "give the seat to another address."
            ),
        )


def reached(email: str, visit: Visit) -> None:
    """A letter that had been refused has now been taken."""
    if (person := visit.campaign.directory.person(email)) and person.mail == "bounced":
        visit.actor = replace(visit.actor, email=person.email)
        people.start_mail(visit)


def _is_first_in(visit: Visit, what: str, days: int) -> bool:
    now = visit.now.timestamp()
    if is_first := visit.campaign.directory.latest(what) < now - days * 24 * 3600:
        visit.commit.tallies.append((what, now))
    return is_first


def delayed(visit: Visit, email: str, why: str) -> None:
    if _is_first_in(visit, f"delay of {email.lower()}", 7):
        held = "They are sent again, and no deadline of theirs falls meanwhile."
        _tell_organisers(
            visit, email, lambda name, id: f"Letters to {name} in game {id} are not arriving. {why} {held}"
        )


def given_up(visit: Visit, email: str, reason: str) -> None:
    if _is_first_in(visit, f"giving up on {email.lower()}", 30):
        _tell_organisers(
            visit,
            email,
            lambda name, id: (
                f'Letters to {name} in game {id} have failed for days ("{reason}"). Each new one is still tried, but '
                "their deadlines now run."
            ),
        )


def stop_mail(visit: Visit, email: str, how: Literal["stopped", "unsubscribed"]) -> None:
    """A mail program's button is easily pressed, and says nothing of deadlines. So it is told apart from the words."""
    person = visit.person(email)
    if person.mail not in (how, "stopped"):
        visit.commit.people.append(replace(person, mail=how, bounced=visit.now.timestamp()))
    if person.mail == "on":
        with suppress(TooOften):
            visit.ration(f"stops of {person.email}", 1, "")
            words = "They may still play on the pages, and their deadlines run."
            _tell_organisers(
                visit, email, lambda name, id: f"{name} has stopped their mail, also of game {id}. {words}"
            )


def try_once_more(sitting: Sitting, prompt: Prompt, *, costs_the_seat: bool) -> bool:
    """Before the first deadline falls on a player who gets no letters, and before the last. Say whether it was time."""
    seat, visit = prompt.question.seat, sitting.visit
    person = visit.campaign.directory.person(email) if (email := sitting.seats[seat].email) else None
    what = f"last letter {sitting.row.id}/{seat}/{costs_the_seat}"
    if not person or person.mail not in _LAST_LETTER or visit.campaign.directory.latest(what) >= person.bounced:
        return False
    visit.commit.tallies.append((what, visit.now.timestamp()))
    sitting.change = referee.restarted(sitting.change, [prompt], sitting.now)
    stake = "your seat" if costs_the_seat else "this turn"
    sitting.send_report(
        seat, f"{_LAST_LETTER[person.mail]} This one comes before you lose {stake}.", was_asked_for=True
    )
    return True
