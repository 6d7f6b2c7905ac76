"""Tokens are listed, revoked and replaced, and a restore brings none back."""

import re

import pytest

from pbem.campaign import access, restoring, seats
from pbem.campaign.seating import NewSeat
from pbem.campaign.tokens import find_memo_token, memo_token, player_token, seat_token, watch_token
from pbem.campaign.visit import enrolled
from pbem.web.calls import actor_for
from tests.service import DAY, to

pytestmark = pytest.mark.both_databases


@pytest.fixture
def first(service):
    service.create("treasure", "Ada", "Ben")
    return to("Ada", service.letters())


def works(service, *tokens):
    return [bool(actor_for(service.campaign, "operator", token)) for token in tokens]


def api_token(service, letter):
    return re.search(r"player-\S+", "".join(each.text for each in service.answer(letter, "sign in")))[0]


def test_one_token_is_revoked_and_the_others_go_on(service, first):
    tokens = api_token(service, first), api_token(service, first), seat_token(service.store.seat(service.id, 0))
    assert works(service, tokens[0]) == [True]
    [listing] = service.answer(first, "my tokens")
    assert (listing.words.count("last used"), listing.words.count("never used")) == (1, 1)
    assert not any(token in listing.text for token in tokens)
    service.answer(first, f"revoke {access.digest_of(tokens[0])[:8]}")
    assert works(service, *tokens) == [False, True, True]
    assert f"revoke {service.id}" in listing.words
    service.answer(first, f"revoke {service.id}")
    assert works(service, *tokens) == [False, True, False]


def test_nobody_revokes_anothers_token(service, first):
    token, bens = api_token(service, first), service.answer(service.write("ben@example.org", "my games")[0], "yes")[0]
    assert "You have no browser or token" in service.answer(bens, f"revoke {access.digest_of(token)[:8]}")[0].words
    assert works(service, token) == [True]


def test_a_token_that_has_no_row_is_listed_once_it_is_used(service, first):
    token = player_token(enrolled(service.campaign, "ada@example.org"), service.time)
    assert works(service, token) == [True]
    assert access.digest_of(token)[:8] in service.answer(first, "my tokens")[0].words
    service.time += 91 * DAY
    assert works(service, token) == [False]


@pytest.mark.parametrize("words", ["sign out everywhere", "Please log me out of all devices."])
def test_signing_out_everywhere_voids_all_of_one_person_and_nothing_of_another(service, first, words):
    tokens = api_token(service, first), *map(seat_token, service.store.seats(service.id))
    person = service.campaign.directory.person("ada@example.org")
    [held] = service.answer(first, "resign confirm", From="eve@example.net")
    fresh = to("Ada", service.answer(first, words))
    assert works(service, *tokens) == [False, False, True]
    assert [bool(find_memo_token(service.store, memo_token(person, use))) for use in ("me", "stop")] == [False, True]
    service.answer(held, "confirm")
    service.answer(first, "dig a2")
    service.answer(fresh, "dig a1")
    assert service.played() == ["dig a1"]


def test_a_new_spectators_code_ends_the_old_one_and_its_watchers(service, first):
    old = watch_token(service.store.game(service.id))
    service.answer(service.write("zed@example.org", f"watch {old}")[0], "confirm")
    letters = service.answer(first, "new spectators code")
    new = re.search(r"\w+-watch-\w+", to("Ada", letters).text)[0]
    assert (works(service, old, new), service.campaign.directory.watchers_of(service.id)) == ([False, True], [])
    assert "Ada replaced the spectators' code" in to("Ben", letters).words


def test_a_games_tokens_run_out_a_year_after_its_end(service, first):
    tokens = seat_token(service.store.seat(service.id, 0)), watch_token(service.store.game(service.id))
    service.time += 300 * DAY
    service.send(0, "resign confirm")
    for days, is_valid in (360, True), (10, False):
        service.time += days * DAY
        assert works(service, *tokens) == [is_valid] * 2


def test_a_restore_voids_every_token_and_asks_the_organiser_to_check(service, first):
    service.send(0, "resign confirm")
    finished = service.id
    service.answer(service.write("ada@example.org", "new treasure with ben@example.org")[0], "confirm")
    inviting = service.store.games()[0]
    service.create("treasure", "Ada", "Ben")
    first = to("Ada", service.letters())
    tokens = [api_token(service, first), watch_token(service.store.game(service.id))]
    tokens += [seat_token(service.store.seat(id, 0)) for id in (finished, inviting.id, service.id)]
    [asking] = service.answer(first, "resign confirm", From="eve@example.net")
    service.as_operator(lambda sitting: seats.replace_player(sitting, 1, NewSeat("Cy", "cy@example.org")))
    service.letters()

    restoring.renew_all(service.campaign)
    letters = service.letters()
    assert works(service, *tokens) == [False] * 5
    assert service.campaign.directory.tokens_of("ada@example.org") == []
    assert service.store.game(inviting.id).seed != inviting.seed
    checks = {letter.to: letter.words for letter in letters if "check the seats" in letter.subject}
    assert inviting.id in checks["ada@example.org"] and "Ben: cy...@example.org" in checks["operator@example.org"]
    service.answer(asking, "confirm")
    service.answer(first, "dig a2")
    service.answer(to("Ada", [letter for letter in letters if f"Treasure {service.id}" in letter.subject]), "dig a1")
    assert service.played() == ["dig a1"]

    service.answer(to("Ben", [letter for letter in letters if inviting.id in letter.subject]), "accept")
    service.id = inviting.id
    service.play_on()
    assert service.audit().game.status == "finished"
