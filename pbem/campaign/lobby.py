"""Take a text that holds only the service's words: from a person outside any game, an organiser, or the operator."""

from collections.abc import Sequence

from pbem.campaign import advice, people, prospectus, secrecy, verdicts
from pbem.campaign.reading import read_words
from pbem.campaign.receipts import Receipt
from pbem.campaign.visit import Visit
from pbem.campaign.words import running, topics
from pbem.engine.orders import Problem
from pbem.engine.parsing.text import tidy
from pbem.engine.report import Example, Section


def asks_for_help(line: str) -> bool:
    return tidy(line).lower().rstrip("?") in ("help", "info", "commands", "help me")


def consider(visit: Visit, lines: Sequence[str], game: str | None = None, *, chat: bool = False) -> Receipt:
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
    ran = running.Running(visit, commands, game, chat, remarks=remarks)
    try:
        ran.prepare()
        if not problems:
            ran.decide()
    except secrecy.Probed as probe:
        assert game
        visit.discard()
        secrecy.operator_saw(visit.at(game), probe.deed)
        return Receipt("refused", visit.at(game).game.position, probe.reason)
    position = visit.at(game).game.position if game else 0
    if problems := sorted([*problems, *ran.problems], key=lambda problem: problem.line):
        visit.discard()
        return Receipt(
            "refused", position, "Nothing was done. Please put that right, and send it all again.", (*problems,)
        )
    answers = [*visit.answers, *((topics.help_on() if game else advice.welcome()) if wants_help else ())]
    if not ran.done and not wants_help:
        reason = "Nothing was done, since no line asked for anything. Orders for a game go in reply to its own letters."
        return Receipt("refused", position, reason, remarks=tuple(ran.remarks), answers=tuple(_ways_on(visit, game)))
    return Receipt("answered", position, remarks=tuple(ran.remarks), done=tuple(ran.done), answers=tuple(answers))


def _ways_on(visit: Visit, game: str | None) -> list[Section]:
    """For a text that asked for nothing. An organiser whose invitations are out most likely wants to change them."""
    sections = []
    if not game and visit.actor.email and visit.actor.proof != "seat":
        for sitting in (visit.at(row.id) for row in people.invitations_by(visit)[:3]):
            assert sitting.plan
            sections.append(Section(f"To change game {sitting.row.id}", prospectus.changes(sitting.game, sitting.plan)))
    return [*(sections or [advice.introduction()]), Section("", [Example("my games"), Example("help")])]


def sections(receipt: Receipt) -> list[Section]:
    return [*verdicts.verdict(receipt), *verdicts.remarks(receipt), *receipt.answers]
