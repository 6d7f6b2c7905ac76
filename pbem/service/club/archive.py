"""The public archive. A finished game is in it for as long as all its players agree."""

from collections.abc import Iterable

from pbem.engine.records import Seat
from pbem.engine.render.report import listed
from pbem.history.events import SeedRevealed
from pbem.service.audit import secrecy
from pbem.service.core import Service
from pbem.service.errors import Untimely
from pbem.service.lobby import anonymity, listings
from pbem.service.lobby.listings import ArchivedGame
from pbem.service.play.notices import post_message
from pbem.service.transactions.permissions import own_seat, require_begun
from pbem.service.transactions.unit_of_work import GameUpdate

REQUESTS_A_DAY = 3


def is_public(service: Service, id: str) -> bool:
    row = service.store.games.row(id)
    return row is not None and row.listing == "archive"


def publishers(update: GameUpdate) -> set[Seat]:
    return set(map(int, update.row.publishers.split()))


def set_publishers(update: GameUpdate, seats: Iterable[Seat]) -> None:
    update.row = update.row._replace(publishers=" ".join(map(str, sorted(seats))))


def awaited(update: GameUpdate) -> list[Seat]:
    """A seat that a bot has taken over still holds a person's moves, so it counts."""
    game, agreed = update.game, publishers(update)
    played = (seat for seat in game.play.setup.seats if seat not in game.created.bots or seat in game.people)
    return [seat for seat in played if seat not in agreed]


def is_possible(update: GameUpdate) -> bool:
    return update.game.admin.bots.keys().isdisjoint(awaited(update))


def publish(update: GameUpdate) -> str:
    seat, game = own_seat(update), update.game
    require_begun(update)
    if not is_possible(update):
        raise Untimely("cannot_agree", "A player has left this game without agreeing, so it stays private.")
    if game.status == "finished" and not secrecy.is_open(update.service, game):
        raise Untimely("parent_running", "This is a fork, and holds the secrets of a game that is still running.")
    is_new = seat not in publishers(update)
    set_publishers(update, publishers(update) | {seat})
    missing = listed(game.names[other] for other in awaited(update))
    when = "" if game.status == "finished" else " once it is over"
    state = f'It will be{when}, if {missing} also write "publish".' if missing else f"It is in the archive{when}."
    state = state.replace(" write ", " writes ") if len(awaited(update)) == 1 else state
    if is_new:
        update.uow.ration(f"publishing of {game.id}/{seat}", REQUESTS_A_DAY, "You have asked that often enough today.")
        post_message(update, f"{game.names[seat]} agrees to the game being public, with all its secrets. {state}")
    return f"You agree to the game being public. {state}"


def unpublish(update: GameUpdate) -> str:
    """The operator's word takes back everyone's."""
    before = publishers(update)
    require_begun(update)
    is_operator = update.uow.actor.operator and update.seat is None
    set_publishers(update, () if is_operator else before - {own_seat(update)})
    if publishers(update) != before:
        who = "The operator" if is_operator else update.game.names[own_seat(update)]
        post_message(update, f"{who} keeps the game out of the public archive.")
    return "The game is private."


def list_if_agreed(update: GameUpdate) -> None:
    game, row, service = update.game, update.row, update.service
    ending = game.play.pending.ending
    if not (ending and row.publishers and not awaited(update) and secrecy.is_open(service, game)):
        if row.listing == "archive":
            listings.take_off(update)
    elif row.listing != "archive" or any(isinstance(event, SeedRevealed) for event in update.change.events):
        links = [*service.store.events.links(row.id, 0, update.before.position), *update.change.links]
        last = game.format.decode(next(link for link in reversed(links) if link.type == "seed_revealed").body)
        names = anonymity.real_names(service, game)
        names = [real if real == name else f"{real} ({name})" for real, name in zip(names, game.names, strict=True)]
        winners = [names[seat] for seat in ending.winners]
        entry = ArchivedGame(row.id, row.title, row.ruleset, names, winners, ending.reason, last.at)
        listings.put(update, "archive", last.at.timestamp(), entry)
