"""Take a text that holds only the service's words: from a person outside any game, an organiser, or the operator."""

from collections.abc import Sequence

from pbem.engine.orders import Problem
from pbem.engine.parsing.text import tidy
from pbem.engine.render.report import Example, Section
from pbem.service.audit import secrecy
from pbem.service.commands import running, topics
from pbem.service.lobby import invitation_text
from pbem.service.people import accounts
from pbem.service.play import help, receipt_text
from pbem.service.play.reading import read_words
from pbem.service.play.receipts import Receipt
from pbem.service.transactions.unit_of_work import UnitOfWork


def asks_for_help(line: str) -> bool:
    return tidy(line).lower().rstrip("?") in ("help", "info", "commands", "help me")


def consider(uow: UnitOfWork, lines: Sequence[str], game: str | None = None, *, chat: bool = False) -> Receipt:
    """All of the text is carried out, or none."""
    reading, remarks = read_words(lines, chat=chat)
    wants_help, problems = any(map(asks_for_help, lines)), reading.problems
    if not chat:
        unknown = [(line, typed) for line, typed in reading.talk if not asks_for_help(typed)]
        unknown = [(line, typed) for line, typed in unknown if all(problem.line != line for problem in problems)]
        problems += [
            Problem(*each, "unknown_verb", 'The word "help" lists what can be asked here.') for each in unknown
        ]
    commands = [entry.command for entry in reading.entries if entry.command and not entry.problem]
    ran = running.CommandRunner(uow, commands, game, chat, remarks=remarks)
    try:
        ran.prepare()
        if not problems:
            ran.decide()
    except secrecy.RevealingRefusal as probe:
        assert game
        uow.rollback()
        secrecy.operator_saw(uow.open(game), probe.deed)
        return Receipt("refused", uow.open(game).game.position, probe.reason)
    position = uow.open(game).game.position if game else 0
    if problems := sorted([*problems, *ran.problems], key=lambda problem: problem.line):
        uow.rollback()
        return Receipt(
            "refused", position, "Nothing was done. Please put that right, and send it all again.", (*problems,)
        )
    answers = [*uow.answers, *((topics.help_on() if game else help.welcome()) if wants_help else ())]
    if not ran.done and not wants_help:
        reason = "Nothing was done, since no line asked for anything. Orders for a game go in reply to its own letters."
        return Receipt("refused", position, reason, remarks=tuple(ran.remarks), answers=tuple(_ways_on(uow, game)))
    return Receipt("answered", position, remarks=tuple(ran.remarks), done=tuple(ran.done), answers=tuple(answers))


def _ways_on(uow: UnitOfWork, game: str | None) -> list[Section]:
    """For a text that asked for nothing. An organiser whose invitations are out most likely wants to change them."""
    sections = []
    if not game and uow.actor.email and uow.actor.proof != "seat":
        for update in (uow.open(row.id) for row in accounts.invitations_by(uow)[:3]):
            assert update.plan
            sections.append(
                Section(f"To change game {update.row.id}", invitation_text.changes(update.game, update.plan))
            )
    return [*(sections or [help.introduction()]), Section("", [Example("my games"), Example("help")])]


def sections(receipt: Receipt) -> list[Section]:
    return [*receipt_text.verdict(receipt), *receipt_text.remarks(receipt), *receipt.answers]
