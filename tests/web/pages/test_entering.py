"""Links, sign-in, and what keeps one visitor out of another's game."""

import json
import logging
import re
import socket
from dataclasses import replace

import pytest

from pbem.cli.logs import JsonLines
from pbem.service.lobby.seat_specs import NewSeat
from pbem.service.people import substitutions
from pbem.service.people.tokens import player_token, watch_token
from pbem.service.transactions.unit_of_work import enrolled
from pbem.storage.rows import Commit
from tests.support.system import DAY, to
from tests.web.pages.hosting import TOKEN


def link_in(letter):
    [link] = re.findall(r"^http\S+/open/\S+$", letter.text, re.M)
    assert f'href="{link}"' in letter.html
    return link


def stored(system):
    tables = "games", "seats", "messages", "notices", "memos", "inbox", "handled", "tallies"
    return [system.store.database.read(f"SELECT * FROM {table}") for table in tables]


def test_a_letters_link_opens_its_seat_only_in_a_browser_that_has_proved_the_mailbox(host, system):
    system.create()
    system.play_on(4)
    link, game = link_in(to("Ben", system.letters())), f"/games/{system.id}"
    forwarded = host.visitor().get(link)
    assert (forwarded.url, forwarded.get(game).status) == (f"{host.url}/sign-in", 403)
    assert not re.search(f"Your hand|ben@|{link.rpartition('/')[2]}", forwarded.html)
    assert "ben@" not in forwarded.press("Mail me a link for this seat").html
    [proof] = system.letters()
    assert (proof.to, "player-" in proof.text) == ("ben@example.org", False)

    page = host.visitor().get(link_in(proof)).press("That is me")
    assert (page.url, "Ben (you)" in page.words, "Your hand" in page.words) == (host.url + game, True, True)
    assert ("Ben (you)" in page.get(link).words, forwarded.get(game).status) == (True, 403)
    assert page.headers["Referrer-Policy"] == "no-referrer"
    cookies = list(page.visitor.jar)
    assert all(c.has_nonstandard_attr("HttpOnly") and c.get_nonstandard_attr("SameSite") == "Lax" for c in cookies)


def test_an_opponent_who_is_signed_in_gets_nothing_from_a_forwarded_link(host, system):
    system.create()
    page = host.signed_in("ada@example.org").get(link_in(to("Ben", system.letters())))
    assert ("for the seat of Ben" in page.words, "Ada (you)" in page.get(f"/games/{system.id}").words) == (True, True)


def test_a_sign_in_link_works_once_however_often_it_is_only_opened(host, system):
    link = host.sign_in_link("ada@example.org")
    scanner, offer = host.visitor().get(link), host.visitor().get(link)
    before = list(offer.visitor.jar)
    assert "ada@example.org" in offer.press("That is me").text("footer")
    assert (scanner.press("That is me").status, host.visitor().get(link).status) == (403, 403)
    token = link.rpartition("/")[2]
    assert all(token != cookie.value for cookie in offer.visitor.jar)
    for value in (token, *(cookie.value for cookie in offer.visitor.jar)):
        assert offer.visitor.get("/api/v1/games", Authorization=f"Bearer {value}").status == 401

    # A double click, of which the browser keeps only the second answer.
    offer.visitor.jar.clear()
    for cookie in before:
        offer.visitor.jar.set_cookie(cookie)
    assert "ada@example.org" in offer.press("That is me").text("footer")


def test_a_link_runs_out_and_a_browser_stays_signed_in_while_it_is_used(host, system):
    link, page = host.sign_in_link("ada@example.org"), host.signed_in("ada@example.org")
    for days, status in (2, 200), (80, 200), (80, 200), (91, 403):
        system.time += days * DAY
        assert (page.get("/settings").status, host.visitor().get(link).status) == (status, 403)


def test_an_api_token_is_no_sign_in_link(host, system):
    token = player_token(enrolled(system.service, "ada@example.org"), system.time)
    page = host.visitor().get(f"/open/{token}")
    assert (page.status, "Mail me a link" in page.words) == (403, True)


@pytest.mark.parametrize("way_in", ["person", "operator", "seat"])
def test_signing_out_ends_a_copy_of_the_cookies_too(host, system, way_in):
    system.create()
    link = {"operator": host.operator_link, "seat": host.link(0)}.get(way_in)
    page = host.visitor().get(link) if link else host.signed_in("ada@example.org")
    thief, game = host.visitor(), f"/games/{system.id}"
    for cookie in page.visitor.jar:
        thief.jar.set_cookie(cookie)
    assert thief.get(game).status == 200
    page.press("Forget my" if way_in == "seat" else "Sign out")
    assert thief.get(game).status == 403


def test_the_settings_page_revokes_one_browser_forgets_an_address_and_signs_out_everywhere(host, system):
    system.create()
    system.store.commit(Commit(aliases=[("ada@example.org", "ada@work.example")]))
    phone = host.visitor().get(host.sign_in_link("ada@example.org"))
    phone.press("That is me", {"User-Agent": "Mozilla/5.0 (Linux; Android 14) Chrome/130.0 Mobile Safari/537.36"})
    page = host.signed_in("ada@example.org").follow("Settings")
    assert re.search("ada@work.example.* Chrome on Android, signed in .*This browser .* seat in game", page.words)
    assert "That browser is signed out" in page.press("Revoke").words
    assert (phone.get("/settings").status, "ada@work" in page.press("Forget").text("form")) == (403, False)
    laptop, seat = host.signed_in("ada@example.org"), host.seat(0)
    page.press("Sign out everywhere").press("Yes")
    assert [each.get(f"/games/{system.id}").status for each in (page, laptop, seat)] == [403] * 3


def test_replacing_the_spectators_link_shuts_out_those_who_had_it(host, system):
    system.create()
    page = host.seat(0)
    watcher = host.visitor().get(page.tree.css_first("input[readonly]").attributes["value"])
    new = page.press("Replace the link").press("Yes").tree.css_first("input[readonly]").attributes["value"]
    assert (watcher.get(watcher.url).status, watcher.get(new).status) == (403, 200)


@pytest.mark.parametrize("mangled", [str.upper, "{}.".format, "{}%3E".format, "{}/".format])
def test_a_link_survives_what_mail_programs_do_to_it(host, system, mangled):
    system.create()
    start, _, token = host.link(0).rpartition("/")
    assert "Ada (you)" in host.visitor().get(f"{start}/{mangled(token)}").words


def test_letters_carry_no_link_when_the_server_has_no_address(system):
    system.service.config = replace(system.config, public_url=None)
    system.create()
    assert "http" not in to("Ada", system.letters()).text


def test_a_seats_token_opens_one_game_and_not_the_person(host, system):
    other, _ = system.create(), system.create()
    page = host.seat(0)
    assert [page.get(path).status for path in (f"/games/{other}", "/games/aaaaaaaa", "/new/warlords")] == [403] * 3
    home = page.get("/")
    assert (system.id in home.words, other in home.words) == (True, False)
    for words in ("stop mail", "my games", "sign in", "change address to eve@example.org", "new warlords with a bot"):
        assert page.press("Send and go on", orders=words).status in (403, 422), words
    assert page.press("Send and go on", orders=f"say hello in game {other}").status == 422
    assert system.service.directory.person("ada@example.org").mail == "on"
    token = link_in(to("Ben", system.letters()[-2:])).rpartition("/")[2]
    assert page.visitor.get(f"/api/v1/games/{system.id}", Authorization=f"Bearer {token}").status == 401


def test_a_replaced_players_link_and_open_page_stop_working(host, system):
    system.create()
    link, page = host.link(0), host.seat(0)
    system.as_operator(lambda update: substitutions.replace_player(update, 0, NewSeat("Cara", "cara@example.org")))
    position, void = system.game.position, host.visitor().get(link)
    assert (void.status, "/open/" in void.url, "changed hands" in void.words) == (403, False, True)
    assert page.get(page.url).status == 403
    refused = page.press("Send and finish", orders="deck Crypt")
    assert (refused.status, refused.text("textarea"), system.game.position) == (403, "deck Crypt", position)
    assert host.seat(0).status == 200


def test_signing_in_by_mailed_link(host, system):
    ids = [system.create() for _ in range(3)]
    system.send(0)
    system.letters()
    sent = host.visitor().get("/").press("Mail me a link", email=" Ada <ADA@example.org> ")
    assert "A letter is on its way to ADA@example.org" in sent.words
    [letter] = system.letters()
    offer = host.visitor().get(link_in(letter))
    # Another site could send anyone to such a link, so opening it is not enough.
    assert (offer.url, ids[0] in offer.get("/").words) == (f"{host.url}/sign-in", False)
    home = offer.press("That is me")
    assert re.findall("|".join(ids), home.words)[-1] == ids[2]
    assert re.search(f"Waiting for you .*{ids[0]}.* Under way .*{ids[2]}", home.words)
    assert "Ada (you)" in home.follow(ids[0]).words
    refused = home.press("Sign out").get(f"/games/{ids[0]}")
    assert refused.status == 403
    refused.press("Mail me a link", email="ada@example.org")
    assert host.visitor().get(link_in(system.letters()[0])).press("That is me").url == f"{host.url}/games/{ids[0]}"


def test_a_bad_address_is_named_and_kept(host):
    page = host.visitor().get("/sign-in").press("Mail me a link", email="ada at home")
    assert (page.status, "is not a mail address" in page.words, 'value="ada at home"' in page.html) == (422, True, True)


def test_the_operators_token_signs_in_and_shows_only_the_public_view(host, system):
    system.create()
    system.play_on(4)
    assert host.visitor().get("/sign-in").press("Open", code=TOKEN + "x").status == 403
    home = host.visitor().get("/sign-in").press("Open", code=TOKEN)
    assert "The operator" in home.text("footer")
    assert not any(TOKEN in cookie.value for cookie in home.visitor.jar)
    assert ("Your hand" in host.seat(0).words, "Your hand" in home.get(f"/games/{system.id}").words) == (True, False)
    assert [home.get(f"/games/{system.id}/{path}").status for path in ("history?as=Ada", "export")] == [403, 403]


def test_a_spectators_code_opens_the_public_view(host, system):
    system.create()
    system.play_on(4)
    system.send(0, "say a private word")
    link = host.seat(0).tree.css_first("input[readonly]").attributes["value"]
    code = watch_token(system.store.games.row(system.id))
    for page in host.visitor().get(link), host.visitor().get("/sign-in").press("Open", code=code):
        assert (page.status, bool(page.tree.css("main svg")), page.tree.css("main form")) == (200, True, [])
        assert not re.search("Your hand|a private word|data-on-", page.html)
        assert "As the public saw it" in page.follow("History").words
    assert "Ada (you)" in host.seat(0).get(link).words


def test_no_get_changes_anything(host, system):
    system.create()
    system.play_on(4)
    system.letters()
    page, game, before = host.signed_in("ada@example.org"), f"/games/{system.id}", stored(system)
    paths = [host.link(0), host.sign_in_link("ben@example.org"), host.operator_link, "/", "/new/warlords?others=bot"]
    paths += [f"{game}?act=finish&orders=end", f"{game}/history?act=rewind&at=2", f"{game}/stamp"]
    assert [page.get(path).status for path in paths] == [200] * len(paths)
    assert [page.get(path).status for path in ("/sign-out", f"{game}/check")] == [405, 405]
    assert stored(system) == before


def test_every_form_needs_its_seal_and_its_own_site(host, system):
    system.create()
    system.play_on(4)
    home, theirs = host.signed_in("ada@example.org"), host.signed_in("ada@example.org")
    pages = ["/", "/sign-in", "/settings", "/new/warlords", f"/games/{system.id}", f"/games/{system.id}/history"]
    before, pressed = stored(system), 0
    for path in pages:
        page, seal = home.get(path), theirs.get(path).tree.css_first("[name=seal]").attributes["value"]
        for form in page.tree.css("form[method=post]:has(button)"):
            words = form.css_first("button:not([type])").text()
            assert page.press(words, seal="").status == page.press(words, seal=seal).status == 403
            assert page.press(words, {"Sec-Fetch-Site": "same-site"}).status == 403
            pressed += 1
    assert (pressed > 15, stored(system)) == (True, before)


def test_a_page_left_open_never_acts_for_another_seat(host, system):
    system.create()
    page = host.signed_in("ada@example.org").follow(system.id)
    page.get(host.link(0))
    assert page.press("Check", orders="ready").status == 200
    page.get(host.link(1))
    assert page.press("Send the message", message="hello").status == 403


def test_behind_a_proxy_with_https_and_a_path(host, system):
    system.service.config = replace(system.config, public_url="https://example.org/games")
    page = host.visitor().get("/")
    assert "Secure" in page.headers["Set-Cookie"] and "Path=/games" in page.headers["Set-Cookie"]
    addresses = re.findall(r'(?:href|src|action)="(/[^"]*)"', page.html)
    assert addresses and all(address.startswith("/games/") for address in addresses)


def test_only_browsers_get_pages_at_the_root_and_for_unknown_paths(host):
    visitor = host.visitor()
    assert json.loads(visitor.get("/", Accept="*/*").raw)["service"] == "pbem"
    assert "Slow games by mail" in visitor.get("/").words
    kinds = [visitor.get(path).headers.get_content_type() for path in ("/nowhere", "/api/v1/nowhere")]
    assert kinds == ["text/html", "application/problem+json"]


def test_a_mangled_link_is_not_logged(host, system, caplog):
    system.create()
    token = host.link(0).rpartition("/")[2]
    with caplog.at_level(logging.DEBUG), socket.create_connection(host.runner.addresses[0]) as connection:
        connection.sendall(b"GET /sign-in HTTP/1.1\r\nHost: here\r\n\r\n")
        connection.recv(100_000)
        connection.sendall(f"GET /open/{token} and more HTTP/1.1\r\nHost: here\r\n\r\n".encode())
        assert b" 400 " in b"".join(iter(lambda: connection.recv(100_000), b""))
    assert token in caplog.text
    assert token not in "".join(map(JsonLines([]).format, caplog.records))
