"""People who ask things of the service, and games with a chosen end."""

from pbem.engine.render.report import as_text
from pbem.service.club import entering, ratings
from pbem.service.commands import outside_games
from pbem.service.lobby.seat_specs import NewSeat
from pbem.service.people import access, accounts
from pbem.service.transactions.actor import OPERATOR, Actor
from pbem.service.transactions.committing import transact
from pbem.service.transactions.unit_of_work import UnitOfWork


def address(name):
    return f"{name.lower()}@example.org"


def person(name):
    return Actor("http", email=address(name), proof="letter")


def ask(system, name, text, *, fails=False):
    """The answer to the service's words, on one line."""
    receipt = transact(system.service, person(name), lambda uow: outside_games.consider(uow, text.splitlines()))
    words = " ".join(as_text(outside_games.sections(receipt)).split())
    assert receipt.failed == fails, words
    return words


def mail(system, name, text):
    """A fresh mail, confirmed. Returns the letters that follow."""
    [asking] = (letter for letter in system.write(f"{name} <{address(name)}>", text) if "confirm" in letter.subject)
    return system.answer(asking, "confirm")


def create(system, name, text):
    ask(system, name, text)
    system.id = system.store.games.newest(limit=1)[0].id
    return system.id


def token(system, name):
    uow = UnitOfWork(system.service, Actor("http"))
    access.sign_in(uow, address(name))
    return next(word for word in uow.changes.memos[0].sections.decode().split('"') if word.startswith("player-"))


def send(system, name, text):
    receipt = system.send(system.game.names.index(name), text)
    assert not receipt.failed, receipt
    return receipt


def resign(system, *names):
    for name in names:
        send(system, name, "resign confirm")


def beats(system, winner, *losers):
    """They resign in the order given, a minute after whatever came before."""
    system.time += 60
    system.create("treasure", winner, *losers)
    resign(system, *losers)
    return system.id


def rated(system, ruleset="treasure"):
    system.work()
    table = ratings.table(UnitOfWork(system.service, OPERATOR), ruleset, size=1000)
    return {each.name: (each.rating, each.games) for each in table.ratings}


def record(system, name):
    system.work()
    return ratings.record(UnitOfWork(system.service, person(name))).rulesets[0]


def erase(system, name):
    transact(system.service, person(name), lambda uow: accounts.erase(uow, address(name)))


def hold(system, names, format="round_robin", **more):
    """The operator's tournament. Returns its id."""
    players = [NewSeat(name, address(name)) for name in names]
    spec = entering.TournamentSpec("Cup", "treasure", format, players, **more)
    return transact(system.service, OPERATOR, lambda uow: entering.create(uow, spec)).row.id


def state(system, id):
    return entering.find(UnitOfWork(system.service, OPERATOR), id).state()
