"""A person's settings in words, and the warning that their mail is off."""

from pbem.engine.render.report import Example, Paragraph, Section
from pbem.history.reports.announcements import when
from pbem.service.core import Service
from pbem.service.transactions.unit_of_work import UnitOfWork

_WHY_OFF = {
    "stopped": "You have stopped your mail",
    "unsubscribed": "You have unsubscribed",
    "bounced": "Letters to you came back",
}


def mail_warning(service: Service, email: str | None) -> str:
    """Empty unless this person gets no letters while a game of theirs goes on."""
    person = service.directory.person(email) if email else None
    if not person or person.mail == "on" or not service.directory.has_seat_in_play(person.email):
        return ""
    return f"{_WHY_OFF[person.mail]}, so no letter tells you of your turns. Your deadlines still run."


def mail_warnings(service: Service, email: str | None) -> list[Section]:
    """For a letter."""
    warning = mail_warning(service, email)
    return [Section("", [Paragraph(warning), Example("start mail")])] if warning else []


def listing(uow: UnitOfWork) -> Section:
    person = uow.person(uow.email)
    zone = f"Your time zone is {person.zone or 'not set'}. It is now {when(uow.now, uow.zone)}."
    digest = "on: letters that ask nothing come once a day" if person.digest else "off: every letter comes at once"
    return Section(
        "Your settings",
        [
            Paragraph(zone),
            Example("timezone CITY"),
            Paragraph(f"The digest is {digest}."),
            Example("digest off" if person.digest else "digest on"),
            Paragraph(
                mail_warning(uow.service, person.email) or f"Your mail is {person.mail.replace('bounced', 'off')}."
            ),
            Example("stop mail" if person.mail == "on" else "start mail"),
        ],
    )
