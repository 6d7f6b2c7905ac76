from tests.support.club import address, beats, create, resign, send

MARKUP = "<b>Cup</b> & co"


def test_a_game_is_offered_found_joined_and_given_back(host):
    ada, ben = (host.signed_in(address(name)).follow("Club") for name in ("Ada", "Ben"))
    form = ada.get("/new/treasure?open=1")
    assert form.box("others").strip() == "open"
    assert "Waiting for 2 more players to join." in form.press("Start", others="open\nopen", title=MARKUP).words
    listing = ben.get("/open-games")
    assert (f"{MARKUP} (Treasure)" in listing.words, "ada@" in listing.html) == (True, False)
    game = listing.press("Join", name="Benny")
    assert ("Benny (you)" in game.words, MARKUP in game.text(".heading")) == (True, True)
    left = game.press("Give the seat back").press("Yes")
    assert ("You have left the game" in left.words, "2 of 3 seats are open" in left.words) == (True, True)


def test_whoever_comes_second_for_the_last_seat_is_told(host, system):
    create(system, "Ada", "new treasure with anyone")
    ben, cy = (host.signed_in(address(name)).get("/open-games") for name in ("Ben", "Cy"))
    assert ben.press("Join").status == 200
    late = cy.press("Join")
    assert (late.status, "Someone else has taken the last seat" in late.text("[role=alert]")) == (409, True)


def test_a_published_game_is_replayed_by_a_stranger_until_it_is_private_again(host, system):
    beats(system, "Ada", "Ben")
    send(system, "Ben", "say: well played\npublish")
    stranger, path = host.visitor(), f"/games/{system.id}"
    assert stranger.get(f"{path}/history").status == 403
    page = host.seat(0).press("Agree to publish it")
    replay = stranger.get("/archive").follow("Ada won")
    assert ("As Ben saw it" in replay.words, "Fork" in replay.words, "Rewind" in replay.words) == (True, False, False)
    assert "well played" not in stranger.get(path).words
    assert stranger.get(f"{path}/export").raw.startswith(b"{")
    page.press("Keep it private")
    assert stranger.get(f"{path}/history").status == 403


def test_the_ratings_lead_to_records(host, system):
    beats(system, "Ada", "Ben")
    assert [host.visitor().get(path).status for path in ("/ratings", "/open-games", "/tournaments")] == [403] * 3
    table = host.signed_in(address("Cy")).get("/ratings").follow("Treasure")
    assert "Ben is rated 1395? after 1 game" in table.follow("Ben").words
    assert "no rated game yet" in table.follow("My record").words


def test_a_tournament_from_its_form_to_its_standings(host, system):
    form = host.signed_in(address("Ada")).get("/tournaments").follow("Treasure")
    assert "is your own address" in form.press("Send the invitations", others="ada@example.org").text(".bad")
    refused = form.press("Send the invitations", others="ben@example.org\nbot", title=MARKUP)
    assert "no bots" in refused.text("[role=alert]")
    assert "Ben has not answered." in refused.press("Send the invitations", others="ben@example.org").words
    page = host.signed_in(address("Ben")).get("/").follow(MARKUP).press("Accept")
    assert page.text("h1") == MARKUP
    assert page.follow("Ada and Ben are playing").follow("round 1").text("h1") == MARKUP
    system.id = system.store.games.newest()[0].id
    resign(system, "Ada")
    system.work()
    assert "Ben has won it." in page.get(page.url).words
