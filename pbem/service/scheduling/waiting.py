"""Whom a game waits for and until when, as a list of games shows it."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime, tzinfo
from itertools import groupby
from typing import Literal

from pbem.engine.records import Seat, Shape
from pbem.engine.render.report import listed
from pbem.history.chain import DamagedHistory
from pbem.history.events import Moment
from pbem.history.formats import UnknownRuleset, is_registered
from pbem.history.reports import briefing
from pbem.history.reports.announcements import when
from pbem.service.lobby import invitation_text
from pbem.service.scheduling.due_tasks import lost_to_vote
from pbem.service.transactions.unit_of_work import GameUpdate, UnitOfWork
from pbem.storage.rows import GameRow, Wait, waits_in

_VERBS = {"turn": "play", "response": "respond", "vote": "vote", "invitation": "accept"}


class Waiting(Shape, frozen=True):
    """A person who has something to send. A response is listed only for its own player, since it is a secret."""

    name: str
    kind: Literal["turn", "response", "vote", "invitation"]
    deadline: Moment
    late: bool


def waits(update: GameUpdate) -> list[Wait]:
    """All of them, secrets included. Each commit stores these in the game's row."""
    game, plan, vote, found = update.game, update.plan, update.game.admin.voting.open, list[Wait]()
    if plan and not plan.called_off:
        invited = [seat for seat, answer in enumerate(plan.answers) if answer == "invited"]
        found += [Wait(seat, game.names[seat], "invitation", int(plan.expires), bool(plan.names)) for seat in invited]
        found += [Wait(None, "", "invitation", int(plan.expires))] * ("declined" in plan.answers)
    for prompt in game.play.pending.prompts if game.status == "playing" else ():
        seat, pace = prompt.question.seat, prompt.question.pace
        if seat not in game.admin.bots:
            until = int(game.admin.deadlines[prompt.id].at.timestamp())
            found.append(Wait(seat, game.names[seat], pace, until, pace != "turn"))
    if vote:
        until, since = int(vote.until.timestamp()), int(vote.at.timestamp())
        found += [Wait(seat, game.names[seat], "vote", until, since=since) for seat in game.admin.voting.awaited]
    return found


def summary(update: GameUpdate) -> str:
    """The players and the public headline. Each commit stores this too."""
    game, plan = update.game, update.plan
    headline = invitation_text.headline(game, plan, None) if plan else briefing.headline(game, None)
    return f"{', '.join(game.names)}: {headline}"


def _asks(every: Sequence[Wait], seat: Seat | None) -> bool:
    return seat is not None and any(wait.seat == seat for wait in every)


def _shown(uow: UnitOfWork, game: str, every: Sequence[Wait], seat: Seat | None) -> list[Waiting]:
    found = []
    for wait in every:
        if wait.seat is not None and (wait.seat == seat or not wait.is_secret):
            lost = lost_to_vote(uow.service, game, wait.since) if wait.kind == "vote" else 0
            deadline = datetime.fromtimestamp(wait.until + lost, UTC)
            found.append(Waiting(wait.name, wait.kind, deadline, deadline < uow.now))
    return found


def is_asked(update: GameUpdate) -> bool:
    return _asks(waits(update), update.seat)


def waiting(update: GameUpdate) -> list[Waiting]:
    return _shown(update.uow, update.row.id, waits(update), update.seat)


def of_rows(uow: UnitOfWork, rows: Sequence[GameRow]) -> list[tuple[bool, list[Waiting]]]:
    """`is_asked` and `waiting` for each game, with none of them loaded. A damaged game waits for nobody."""
    actor, damaged, found = uow.actor, uow.service.store.games.damaged(), []
    is_known = actor.email and actor.proof != "seat"
    seats = uow.service.directory.seats_in(uow.email, [row.id for row in rows]) if is_known else {}
    seats |= [actor.seat] if actor.seat else []
    for row in rows:
        stored = [] if row.id in damaged else waits_in(row.waits)
        if row.waits is None and row.due is not None:
            with suppress(DamagedHistory, UnknownRuleset):
                stored = waits(uow.open(row.id))
        found.append((_asks(stored, seats.get(row.id)), _shown(uow, row.id, stored, seats.get(row.id))))
    return found


def public_states(uow: UnitOfWork, rows: Sequence[GameRow]) -> list[str]:
    """Each game's summary and deadlines, or why it cannot be opened. Only a game whose row cannot tell is loaded."""
    damaged, found = uow.service.store.games.damaged(), []
    for row in rows:
        text, every = row.summary, waits_in(row.waits)
        if text is None or row.id in damaged or not is_registered(row.ruleset):
            try:
                update = UnitOfWork(uow.service, uow.actor).open(row.id)
                text, every = summary(update), waits(update)
            except (DamagedHistory, UnknownRuleset) as error:
                text, every = str(error), []
        found.append(f"{text} {_sentences(_shown(uow, row.id, every, None), None, uow.zone)}".strip())
    return found


def in_words(update: GameUpdate) -> str:
    """Whole sentences, or nothing."""
    own = None if update.seat is None else update.game.names[update.seat]
    return _sentences(waiting(update), own, update.uow.zone)


def _sentences(every: Sequence[Waiting], own: str | None, zone: tzinfo) -> str:
    sentences = []
    for (kind, deadline, late), group in groupby(every, lambda each: (each.kind, each.deadline, each.late)):
        names = ["you" if each.name == own else each.name for each in group]
        is_plural, time = len(names) > 1 or names == ["you"], when(deadline, zone)
        who = listed(["You", *(name for name in names if name != "you")] if "you" in names else names)
        if late:
            sentences.append(f"{who} {'are' if is_plural else 'is'} late, since {time}.")
        else:
            sentences.append(f"{who} {'have' if is_plural else 'has'} until {time} to {_VERBS[kind]}.")
    return " ".join(sentences)
