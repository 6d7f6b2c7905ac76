"""Carry out the commands of one text."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial

from pbem.engine.orders import Problem
from pbem.history.events import outcome_of
from pbem.service.audit import secrecy
from pbem.service.commands import drafts
from pbem.service.commands.command import Command, CommandCall, Draft
from pbem.service.commands.words import dice, starting
from pbem.service.errors import Denied, NotMeant
from pbem.service.play.receipts import Done
from pbem.service.transactions.unit_of_work import GameUpdate, UnitOfWork

MAX_COMMANDS = 40
MAX_HEAVY = 5
_DECISIONS = "carried", "decided", "failed"


@dataclass
class CommandRunner:
    """A text's commands, in two rounds. With any problem the unit of work must be rolled back.

    Whatever can be refused comes first. Once the game has changed nothing more is tried, since a refusal would take the
    change back and keep what was learnt from it.
    """

    uow: UnitOfWork
    commands: Sequence[Command]
    home: str | None
    chat: bool
    done: list[Done] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    _draft: Draft = field(default_factory=Draft)

    def prepare(self) -> None:
        commands = self.commands
        if len(commands) > MAX_COMMANDS or sum(command.word.heavy for command in commands) > MAX_HEAVY:
            reason = f"One text may hold {MAX_COMMANDS} of the service's words, {MAX_HEAVY} of them about the history."
            self.problems.append(Problem(commands[-1].line, commands[-1].shown, "too_many", reason))
            return
        new = next((command for command in commands if command.word in starting.NEW), None)
        amended: dict[GameUpdate, list[Command]] = {}
        for command in (command for command in commands if not command.word.decisive):
            if new and command.word is dice.COMMIT:
                self.uow.actor = self.uow.actor._replace(digest=command.args["digits"].lower())
                continue
            if new or command.word not in starting.DETAILS:
                self._run(command)
                continue
            try:
                amended.setdefault(starting.to_amend(self._call(command), command.word), []).append(command)
            except Denied as error:
                self._refuse(command, error)
        if new:
            self._conclude([new], partial(drafts.found_game, self.uow, self._draft))
        for update, own in amended.items():
            self._draft = Draft()
            for command in own:
                self._run(command)
            self._conclude(own, partial(drafts.amend_game, update, self._draft))

    def _conclude(self, commands: Sequence[Command], act: Callable[[], str]) -> None:
        """Lines that describe a game are carried out together."""
        line, text = commands[0].line, "; ".join(command.shown for command in commands)
        try:
            self.done += [] if self.problems else [Done(line, text, act())]
        except Denied as error:
            self.problems.append(error.problem(line, text))

    @property
    def decisive(self) -> list[Command]:
        return [command for command in self.commands if command.word.decisive]

    def decide(self) -> bool:
        """Say whether the game has changed, so that the unit of work must be stored as it is."""
        start = {id: len(update.change.events) for id, update in self.uow.updates.items()}

        def has_changed() -> bool:
            new = (e for id, update in self.uow.updates.items() for e in update.change.events[start.get(id, 0) :])
            return any(outcome_of(event) or getattr(event, "verdict", None) in _DECISIONS for event in new)

        for command in self.decisive:
            if has_changed():
                self.remarks.append(f'Not acted on: "{command.shown}". The line before it had changed the game.')
            elif not self.problems:
                self._run(command)
        return has_changed()

    def skip_deciding(self) -> None:
        self.done += [Done(command.line, command.shown, "A check only reads it.") for command in self.decisive]

    def _call(self, command: Command) -> CommandCall:
        return CommandCall(self.uow, command.args, command.game, self.home, self._draft)

    def _run(self, command: Command) -> None:
        try:
            if note := command.word.run(self._call(command)):
                self.done.append(Done(command.line, command.shown, note))
        except secrecy.RevealingRefusal:
            raise
        except Denied as error:
            self._refuse(command, error)

    def _refuse(self, command: Command, error: Denied) -> None:
        if self.chat and (isinstance(error, NotMeant) or (command.word.soft and command.is_bare)):
            advice = f' You could write "{error.suggestion}".' if error.suggestion else ""
            self.remarks.append(f'Not acted on: "{command.shown}". {error.reason}{advice}')
        else:
            self.problems.append(error.problem(command.line, command.shown))
