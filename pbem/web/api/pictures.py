"""The routes for a position's picture."""

from pbem.engine.render.picture import Picture
from pbem.service.audit import histories
from pbem.service.errors import Missing
from pbem.service.pictures.png import rasterised
from pbem.service.play import reports
from pbem.service.transactions.permissions import require_begun
from pbem.service.transactions.unit_of_work import GameUpdate
from pbem.web.api import bodies
from pbem.web.api.calls import Call

SVG, PNG = "image/svg+xml", "image/png"


def _picture(call: Call) -> Picture:
    def work(update: GameUpdate) -> Picture:
        require_begun(update)
        game, reader = histories.position(update, call.number("at", least=1)), histories.reader(update, call.text("as"))
        if not (picture := reports.picture(call.service, game, reader)):
            raise Missing("no_picture", f"{game.play.ruleset.name} has no picture of position {game.position}.")
        return picture

    return call.at_game(work)


def get_svg(call: Call) -> object:
    return bodies.Image(SVG, _picture(call).svg.encode())


def get_png(call: Call) -> object:
    return bodies.Image(PNG, rasterised(_picture(call).svg))
