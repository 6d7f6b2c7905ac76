"""Carry out the commands of one text, and list them all for `help`."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from pbem.campaign import secrecy
from pbem.campaign.denials import Denied
from pbem.campaign.receipts import Done
from pbem.campaign.visit import Visit
from pbem.campaign.words import personal
from pbem.campaign.words.finding import GROUPS, Command
from pbem.campaign.words.word import Draft, Said
from pbem.engine.orders import Problem
from pbem.engine.report import Items, Section

MAX_COMMANDS = 40
MAX_HEAVY = 5


@dataclass
class Ran:
    """With any problem, the visit must be discarded: a text is carried out whole or not at all."""

    done: list[Done] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)


def run(visit: Visit, commands: Sequence[Command], home: str | None, *, chat: bool) -> Ran:
    ran, draft = Ran(), Draft()
    if len(commands) > MAX_COMMANDS or sum(command.word.heavy for command in commands) > MAX_HEAVY:
        reason = f"One text may hold {MAX_COMMANDS} of the service's words, {MAX_HEAVY} of them about the history."
        return Ran(problems=[Problem(commands[-1].line, commands[-1].text, "too_many", reason)])
    for command in commands:
        try:
            if note := command.word.run(Said(visit, command.found, command.game, home, draft)):
                # Receipts are kept, and a message must be erasable.
                text = f"{command.text.split()[0]} ..." if "text" in command.found.re.groupindex else command.text
                ran.done.append(Done(command.line, text, note))
        except secrecy.Probed:
            raise
        except Denied as error:
            if chat and command.word.soft and not command.found[0]:
                ran.remarks.append(f'Not acted on: "{command.text}". {error.reason}')
            else:
                ran.problems.append(error.problem(command.line, command.text))
    # "Call me when you can" starts no game.
    drafting = [
        command for command in commands if command.word in personal.STARTING and not (chat and command.word.soft)
    ]
    if drafting and not ran.problems:
        first = next((command for command in drafting if command.word is personal.STARTING[0]), drafting[0])
        try:
            ran.done.append(Done(first.line, first.text, personal.found_game(visit, draft)))
        except Denied as error:
            ran.problems.append(error.problem(first.line, first.text))
    return ran


def help_sections(titles: Iterable[str] = GROUPS) -> list[Section]:
    return [
        Section(title, [Items([f'Form "{word.usage}": {word.summary}' for word in GROUPS[title] if word.summary])])
        for title in titles
    ]
