"""Whom a game waits for and until when, as a list of games shows it."""

from datetime import UTC, datetime
from itertools import groupby
from typing import Literal

from pbem.engine.records import Shape
from pbem.engine.render.report import listed
from pbem.history.events import Moment
from pbem.history.reports.announcements import when
from pbem.service.scheduling.due_tasks import vote_ends
from pbem.service.transactions.unit_of_work import GameUpdate

_VERBS = {"turn": "play", "response": "respond", "vote": "vote", "invitation": "accept"}


class Waiting(Shape, frozen=True):
    """A person who has something to send. A response is listed only for its own player, since it is a secret."""

    name: str
    kind: Literal["turn", "response", "vote", "invitation"]
    deadline: Moment
    late: bool


def waiting(update: GameUpdate) -> list[Waiting]:
    game, plan, found = update.game, update.plan, list[Waiting]()

    def add(seat: int, kind: Literal["turn", "response", "vote", "invitation"], deadline: datetime) -> None:
        found.append(Waiting(game.names[seat], kind, deadline, deadline < update.now))

    for seat, answer in enumerate(plan.answers) if plan and not plan.called_off else ():
        if plan and answer == "invited" and (seat == update.seat or not plan.names):
            add(seat, "invitation", datetime.fromtimestamp(int(plan.expires), UTC))
    for prompt in game.play.pending.prompts if game.status == "playing" else ():
        seat, pace = prompt.question.seat, prompt.question.pace
        if seat not in game.admin.bots and (pace == "turn" or seat == update.seat):
            add(seat, pace, game.admin.deadlines[prompt.id].at)
    for seat in game.admin.voting.awaited:
        add(seat, "vote", vote_ends(update.service, game))
    return found


def in_words(update: GameUpdate) -> str:
    """Whole sentences, or nothing."""
    own, sentences = None if update.seat is None else update.game.names[update.seat], []
    for (kind, deadline, late), group in groupby(waiting(update), lambda each: (each.kind, each.deadline, each.late)):
        names = ["you" if each.name == own else each.name for each in group]
        is_plural, time = len(names) > 1 or names == ["you"], when(deadline, update.uow.zone)
        who = listed(["You", *(name for name in names if name != "you")] if "you" in names else names)
        if late:
            sentences.append(f"{who} {'are' if is_plural else 'is'} late, since {time}.")
        else:
            sentences.append(f"{who} {'have' if is_plural else 'has'} until {time} to {_VERBS[kind]}.")
    return " ".join(sentences)
