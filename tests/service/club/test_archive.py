import io

import pytest

from pbem.history.audit import export
from pbem.history.audit.verify import audit
from pbem.history.events import Rewind
from pbem.service.lobby import creating, listings
from pbem.service.lobby.seat_specs import BadGame, NewSeat
from pbem.service.people import substitutions
from pbem.service.play.voting import votes
from pbem.service.transactions.actor import OPERATOR
from pbem.service.transactions.committing import transact
from tests.support.club import ask, beats, create, erase, mail, resign, send
from tests.support.system import to


def archived(system):
    return listings.page(system.service, listings.ArchivedGame, None, None, 20)[0]


def published(system):
    beats(system, "Ada", "Ben")
    for name in system.game.names:
        send(system, name, "publish")


@pytest.mark.both_databases
def test_a_game_is_public_only_while_all_its_players_agree(system):
    beats(system, "Ada", "Ben")
    letters = system.answer(to("Ada", system.letters()), "publish")
    assert archived(system) == []
    assert 'if Ben also writes "publish"' in to("Ben", letters).words
    system.answer(to("Ben", letters), "publish")
    assert [(game.players, game.winners) for game in archived(system)] == [(["Ada", "Ben"], ["Ada"])]
    send(system, "Ada", "unpublish")
    assert archived(system) == []


def test_anyone_gets_a_public_games_history_by_mail_and_no_other(system):
    private = beats(system, "Cy", "Di")
    published(system)
    system.letters()
    [listing] = mail(system, "Zoe", "archive")
    [letter] = system.answer(listing, listing.examples[0])
    [file] = letter.message.iter_attachments()
    assert audit(export.read(io.BytesIO(file.get_payload(decode=True)))).game.id == system.id
    assert "not in the archive" in ask(system, "Zoe", f"archived game {private}", fails=True)


def test_accepting_a_public_game_is_agreeing_and_it_waits_for_the_end(system):
    create(system, "Ada", "new treasure with ben@example.org\npublic")
    letter = to("Ben", system.letters())
    assert "being public once it is over" in letter.words
    system.answer(letter, "accept")
    assert archived(system) == []
    resign(system, "Ben")
    assert len(archived(system)) == 1


def test_the_operator_cannot_agree_for_people(system):
    spec = creating.GameSpec("treasure", [NewSeat("Ada", "ada@example.org"), NewSeat(open=True)], is_public=True)
    with pytest.raises(BadGame, match="Ada must be invited"):
        transact(system.service, OPERATOR, lambda uow: creating.new_game(uow, spec))


def test_a_substitute_is_not_bound_by_the_last_players_word(system):
    system.create("treasure")
    for name in system.game.names:
        send(system, name, "publish")
    system.as_operator(lambda update: substitutions.replace_player(update, 1, NewSeat("Sam", "sam@example.org")))
    resign(system, "Ada")
    assert archived(system) == []


def test_a_game_whose_player_left_without_agreeing_stays_private(system):
    system.create("treasure")
    system.as_operator(lambda update: substitutions.replace_player(update, 1, NewSeat("Bot", bot=True)))
    resign(system, "Ada")
    assert "stays private" in ask(system, "Ada", "publish", fails=True)


def test_a_rewind_takes_a_game_out_until_it_is_over_again(system):
    published(system)
    system.as_operator(lambda update: votes.propose(update, Rewind(2), "a slip"))
    assert archived(system) == []
    resign(system, "Ada")
    assert archived(system)[0].winners == ["Ben"]


@pytest.mark.both_databases
def test_erasure_takes_a_players_games_out_for_good(system):
    published(system)
    erase(system, "Ben")
    send(system, "Ada", "publish")
    assert (archived(system), system.store.games.row(system.id).listing) == ([], "")


def test_a_strangers_download_is_not_recorded_as_the_organisers(system):
    id = beats(system, "Ada", "Ben")
    for name in ("Ada", "Ben"):
        send(system, name, "publish")
    before = system.game.position
    [letter] = (each for each in mail(system, "Zoe", f"archived game {id}") if each.to == "zoe@example.org")
    assert (list(letter.files), system.game.position) == ([f"{id}.jsonl"], before)
