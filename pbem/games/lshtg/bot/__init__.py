"""A player that sees only its own view. docs/lshtg-bot.md tells how it plays, and how well."""

from pbem.engine import Desk, Order, Seat
from pbem.games.lshtg import orders
from pbem.games.lshtg.bot import (
    building,
    campaign,
    doctrine,
    labour,
    posting,
    raiding,
    recruiting,
    scouting,
    spells,
    storming,
)
from pbem.games.lshtg.bot.council import Council
from pbem.games.lshtg.rules.opening import HERO
from pbem.games.lshtg.state import State
from pbem.games.lshtg.view import View

# Those that come earlier have first call on coin, and on a unit's move and action.
DUTIES = (
    doctrine.instruct,
    posting.enrol,
    labour.work,
    building.fortify,
    recruiting.produce,
    building.expand,
    spells.blast,
    spells.craft,
    spells.unkill,
    spells.shoot,
    spells.scry,
    posting.post_wardens,
    posting.fetch_item,
    scouting.scout,
    raiding.raid,
    campaign.campaign,
    storming.ride,
    posting.shelter,
)


def bot(desk: Desk[View]) -> list[Order]:
    assert desk.seat is not None
    if desk.question and desk.question.kind == HERO:
        heroes = [name for name in desk.setup.data.settings.heroes if name != desk.setup.data.settings.dragon]
        return [orders.Hero(heroes[desk.seat % len(heroes)])]
    return convene(desk.imagine(), desk.seat).conclude()


def convene(state: State, seat: Seat) -> Council:
    council = Council(state, seat)
    for duty in DUTIES if council.cities and council.rivals else ():
        duty(council)
    return council
