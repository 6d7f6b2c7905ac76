"""The pages for open games, the archive and ratings."""

from collections.abc import Sequence
from datetime import tzinfo
from urllib.parse import urlencode

from aiohttp import web

from pbem.history.formats import installed
from pbem.service import paging
from pbem.service.club import archive, list_text, ratings
from pbem.service.errors import Denied
from pbem.service.lobby import joining, listings
from pbem.service.lobby.listings import ArchivedGame
from pbem.service.play.receipts import Receipt
from pbem.service.transactions.unit_of_work import UnitOfWork
from pbem.web.pages.lobby.new_game import usual_name
from pbem.web.pages.page_request import PageRequest, SignInFirst


def reading(page_request: PageRequest) -> UnitOfWork:
    return UnitOfWork(page_request.service, page_request.person)


def listed(
    page_request: PageRequest, rows: Sequence[object], following: str | None, zone: tzinfo, ruleset: str = ""
) -> dict[str, object]:
    """What the template of any list needs."""
    query = {"ruleset": ruleset, "after": following}
    return {
        "rows": rows,
        "following": following and urlencode({name: value for name, value in query.items() if value}),
        "ruleset": ruleset,
        "rulesets": [format.ruleset for format in installed().values()],
        "zone": zone,
        "text": list_text,
    }


def _open_games(page_request: PageRequest) -> dict[str, object]:
    uow, ruleset = reading(page_request), page_request.asked("ruleset")
    games, following = joining.open_games(uow, ruleset, page_request.asked("after"))
    own = {game.id for game in games if page_request.visitor.has_game(game.id)}
    more = {"own": own, "name": usual_name(page_request), "has_left": bool(page_request.asked("left"))}
    return listed(page_request, games, following, uow.zone, ruleset) | more


def open_games(page_request: PageRequest) -> web.Response:
    return page_request.render("open_games", **_open_games(page_request))


def join(page_request: PageRequest) -> web.Response:
    def work(uow: UnitOfWork) -> Receipt:
        name = "" if page_request.typed("name") == usual_name(page_request) else page_request.typed("name")
        return Receipt("answered", 0, joining.join(uow, page_request.typed("game"), name).row.id)

    try:
        return page_request.go(f"/games/{page_request.write(page_request.person, work).reason}")
    except SignInFirst:
        raise
    except Denied as error:
        error.suggestion = None
        return page_request.refuse("open_games", error, **_open_games(page_request))


def archived_games(page_request: PageRequest) -> web.Response:
    service, ruleset = page_request.service, page_request.asked("ruleset")
    games, following = listings.page(service, ArchivedGame, ruleset, page_request.asked("after"), paging.SHORT_PAGE)
    zone = page_request.visitor.zone
    return page_request.render("archive", **listed(page_request, games, following, zone, ruleset))


def publish(page_request: PageRequest) -> web.Response:
    def work(uow: UnitOfWork) -> Receipt:
        act = archive.publish if page_request.typed("act") == "publish" else archive.unpublish
        return Receipt("answered", 0, act(uow.open(page_request.game_id)))

    page_request.write(page_request.actor, work)
    return page_request.go(f"/games/{page_request.game_id}#archive")


def rating_table(page_request: PageRequest) -> web.Response:
    uow, ruleset = reading(page_request), page_request.asked("ruleset") or next(iter(installed()))
    table = ratings.table(uow, ruleset, page_request.asked("after"), paging.PAGE)
    return page_request.render("ratings", **listed(page_request, table.ratings, table.next, uow.zone, ruleset))


def player(page_request: PageRequest) -> web.Response:
    uow = reading(page_request)
    record = ratings.record(uow, page_request.request.match_info["player"])
    return page_request.render("player", name=record.name, sections=list_text.record(record, uow.zone))
