"""Tokens are listed, revoked and replaced, and a restore brings none back."""

import re

import pytest

from pbem.service.lobby.seat_specs import NewSeat
from pbem.service.people import access, substitutions
from pbem.service.people.tokens import find_memo_token, memo_token, player_token, seat_token, watch_token
from pbem.service.recovery import restoring
from pbem.service.transactions.unit_of_work import enrolled
from pbem.web.api.calls import actor_for
from tests.support.system import DAY, to

pytestmark = pytest.mark.both_databases


@pytest.fixture
def first(system):
    system.create("treasure", "Ada", "Ben")
    return to("Ada", system.letters())


def works(system, *tokens):
    return [bool(actor_for(system.service, "operator", token)) for token in tokens]


def api_token(system, letter):
    return re.search(r"player-\S+", "".join(each.text for each in system.answer(letter, "sign in")))[0]


def test_one_token_is_revoked_and_the_others_go_on(system, first):
    tokens = api_token(system, first), api_token(system, first), seat_token(system.store.games.seat(system.id, 0))
    assert works(system, tokens[0]) == [True]
    [listing] = system.answer(first, "my tokens")
    assert (listing.words.count("last used"), listing.words.count("never used")) == (1, 1)
    assert not any(token in listing.text for token in tokens)
    system.answer(first, f"revoke {access.digest_of(tokens[0])[:8]}")
    assert works(system, *tokens) == [False, True, True]
    assert f"revoke {system.id}" in listing.words
    system.answer(first, f"revoke {system.id}")
    assert works(system, *tokens) == [False, True, False]


def test_nobody_revokes_anothers_token(system, first):
    token, bens = api_token(system, first), system.answer(system.write("ben@example.org", "my games")[0], "yes")[0]
    assert "You have no browser or token" in system.answer(bens, f"revoke {access.digest_of(token)[:8]}")[0].words
    assert works(system, token) == [True]


def test_a_token_that_has_no_row_is_listed_once_it_is_used(system, first):
    token = player_token(enrolled(system.service, "ada@example.org"), system.time)
    assert works(system, token) == [True]
    assert access.digest_of(token)[:8] in system.answer(first, "my tokens")[0].words
    system.time += 91 * DAY
    assert works(system, token) == [False]


@pytest.mark.parametrize("words", ["sign out everywhere", "Please log me out of all devices."])
def test_signing_out_everywhere_voids_all_of_one_person_and_nothing_of_another(system, first, words):
    tokens = api_token(system, first), *map(seat_token, system.store.games.seats(system.id))
    person = system.service.directory.person("ada@example.org")
    [held] = system.answer(first, "resign confirm", From="eve@example.net")
    fresh = to("Ada", system.answer(first, words))
    assert works(system, *tokens) == [False, False, True]
    assert [bool(find_memo_token(system.store, memo_token(person, use))) for use in ("me", "stop")] == [False, True]
    system.answer(held, "confirm")
    system.answer(first, "dig a2")
    system.answer(fresh, "dig a1")
    assert system.played() == ["dig a1"]


def test_a_new_spectators_code_ends_the_old_one_and_its_watchers(system, first):
    old = watch_token(system.store.games.row(system.id))
    system.answer(system.write("zed@example.org", f"watch {old}")[0], "confirm")
    letters = system.answer(first, "new spectators code")
    new = re.search(r"\w+-watch-\w+", to("Ada", letters).text)[0]
    assert (works(system, old, new), system.service.directory.watchers_of(system.id)) == ([False, True], [])
    assert "Ada replaced the spectators' code" in to("Ben", letters).words


def test_a_games_tokens_run_out_a_year_after_its_end(system, first):
    tokens = seat_token(system.store.games.seat(system.id, 0)), watch_token(system.store.games.row(system.id))
    system.time += 300 * DAY
    system.send(0, "resign confirm")
    for days, is_valid in (360, True), (10, False):
        system.time += days * DAY
        assert works(system, *tokens) == [is_valid] * 2


def test_a_restore_voids_every_token_and_asks_the_organiser_to_check(system, first):
    system.send(0, "resign confirm")
    finished = system.id
    system.answer(system.write("ada@example.org", "new treasure with ben@example.org")[0], "confirm")
    inviting = system.store.games.newest()[0]
    system.create("treasure", "Ada", "Ben")
    first = to("Ada", system.letters())
    tokens = [api_token(system, first), watch_token(system.store.games.row(system.id))]
    tokens += [seat_token(system.store.games.seat(id, 0)) for id in (finished, inviting.id, system.id)]
    [asking] = system.answer(first, "resign confirm", From="eve@example.net")
    system.as_operator(lambda update: substitutions.replace_player(update, 1, NewSeat("Cy", "cy@example.org")))
    system.letters()

    restoring.renew_all(system.service)
    letters = system.letters()
    assert works(system, *tokens) == [False] * 5
    assert system.service.directory.tokens_of("ada@example.org") == []
    assert system.store.games.row(inviting.id).seed != inviting.seed
    checks = {letter.to: letter.words for letter in letters if "check the seats" in letter.subject}
    assert inviting.id in checks["ada@example.org"] and "Ben: cy...@example.org" in checks["operator@example.org"]
    system.answer(asking, "confirm")
    system.answer(first, "dig a2")
    system.answer(to("Ada", [letter for letter in letters if f"Treasure {system.id}" in letter.subject]), "dig a1")
    assert system.played() == ["dig a1"]

    system.answer(to("Ben", [letter for letter in letters if inviting.id in letter.subject]), "accept")
    system.id = inviting.id
    system.play_on()
    assert system.audit().game.status == "finished"
