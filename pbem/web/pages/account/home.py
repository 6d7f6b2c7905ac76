"""Home: a visitor's games, and the games there are to play."""

import logging
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from aiohttp import web

from pbem.engine.render.report import listed
from pbem.history.formats import installed
from pbem.history.reports.announcements import announcement
from pbem.service import paging
from pbem.service.club import entering
from pbem.service.people import accounts
from pbem.service.play import reports
from pbem.service.scheduling import waiting
from pbem.service.transactions.permissions import is_organiser
from pbem.service.transactions.unit_of_work import GameUpdate, UnitOfWork
from pbem.web.pages.account import requests
from pbem.web.pages.lobby.new_game import usual_name
from pbem.web.pages.page_request import PageRequest
from pbem.web.pages.play.deadline import Deadline, deadline_of
from pbem.web.pages.visitor import game_of

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Listed:
    id: str
    title: str
    headline: str
    players: str = ""
    is_asked: bool = False
    is_over: bool = False
    deadline: Deadline | None = None
    waiting: str = ""
    late: bool = False
    # Which buttons it has, and what they need.
    buttons: Literal["", "invitation", "declined", "refill", "vote", "rematch"] = ""
    update: GameUpdate | None = None
    proposal: str = ""

    @property
    def urgency(self) -> tuple[bool, datetime | int]:
        return not self.deadline, self.deadline.at if self.deadline else 0


def _buttons(update: GameUpdate) -> Literal["", "invitation", "declined", "refill", "vote", "rematch"]:
    game, plan, seat = update.game, update.plan, update.seat
    if not plan:
        may_repeat = game.status == "finished" and game.has_begun and (seat is not None or is_organiser(update))
        return "vote" if seat in game.admin.voting.awaited else "rematch" if may_repeat else ""
    own = None if seat is None or plan.called_off else plan.answers[seat]
    if own in ("invited", "declined"):
        return "invitation" if own == "invited" else "declined"
    return "refill" if is_organiser(update) and "declined" in plan.answers and not plan.called_off else ""


def _proposal(update: GameUpdate) -> str:
    if not (vote := update.game.admin.voting.open):
        return ""
    return announcement(update.game.names, vote, update.uow.zone)


def _listed(page_request: PageRequest, id: str) -> Listed | None:
    if not (actor := page_request.visitor.actor_in(id)):
        return None
    try:
        update = UnitOfWork(page_request.service, actor._replace(zone=page_request.visitor.zone)).open(id)
    except Exception:
        log.exception("Game %s could not be loaded for a list.", id)
        return Listed(id, "A game", "A fault keeps it from being shown. The operator's log has it.")
    game, seat = update.game, update.seat
    others = listed(name for number, name in enumerate(game.names) if number != seat)
    return Listed(
        id,
        f"{update.row.title} ({game.play.ruleset.name})" if update.row.title else game.play.ruleset.name,
        reports.headline(page_request.service, game, seat),
        f"{'between' if seat is None else 'against'} {others}",
        waiting.is_asked(update) or _buttons(update) == "refill",
        game.status == "finished",
        deadline_of(update),
        waiting.in_words(update),
        any(each.late for each in waiting.waiting(update)),
        _buttons(update),
        update,
        _proposal(update),
    )


def _page_of_games(page_request: PageRequest, email: str) -> tuple[list[str], str | None, str | None]:
    """The ids to show, and where the unfinished games and the finished ones go on. A later page has only one kind."""
    service, size = page_request.service, paging.SHORT_PAGE
    after, older = page_request.asked("after"), page_request.asked("older")
    urgent, following = ([], None) if older else accounts.most_urgent(service, email, after, size)
    finished = [] if after else [row.id for row in service.directory.games_of(email, older, size + 1, is_over=True)]
    return [*urgent, *finished[:size]], following, finished[size - 1] if finished[size:] else None


def page(page_request: PageRequest) -> web.Response:
    visitor, service = page_request.visitor, page_request.service
    email = visitor.person.email if visitor.person else None
    ids, after, older = _page_of_games(page_request, email) if email else ([], None, None)
    if is_first := not (page_request.asked("after") or page_request.asked("older")):
        ids += filter(service.store.games.row, map(game_of, visitor.links))
    games = sorted(
        filter(None, (_listed(page_request, id) for id in dict.fromkeys(ids))), key=lambda game: game.urgency
    )
    return page_request.render(
        "home",
        groups={
            "Waiting for you": [game for game in games if game.is_asked],
            "Under way": [game for game in games if not game.is_asked and not game.is_over],
            "Finished": [game for game in games if game.is_over and not game.is_asked],
        },
        after=after,
        older=older,
        is_first=is_first,
        rulesets=[format.ruleset for format in installed().values()],
        name=usual_name(page_request) if email else "",
        tournaments=entering.invitations_to(service, email) if email else [],
        requests=requests.waiting_for(UnitOfWork(service, page_request.person)) if email else [],
        receipt=page_request.earlier_receipt(),
        is_erased="erased" in page_request.request.query and not email,
        address=service.config.address,
    )
