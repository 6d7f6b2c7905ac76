"""The rules, the references and the local letters."""

import mailbox
from urllib.parse import quote

import pytest

from pbem.history.formats import installed
from pbem.web.api.routes import ROUTES
from pbem.web.pages.manual import DOCS
from tests.support.system import to
from tests.web.pages.hosting import Host


@pytest.mark.parametrize("id", installed())
def test_each_game_has_its_rules_and_a_reference_of_its_whole_catalog(host, id):
    rules, page = installed()[id].ruleset, host.visitor().get(f"/rules/{id}")
    assert (page.status, bool(page.tree.css("article h2"))) == (200, (DOCS / f"games/{id}.md").exists())
    reference = page.follow("Reference")
    assert len(reference.tree.css("#catalog summary")) == len(rules.catalog())
    for entry in rules.catalog()[::7]:
        assert reference.get(f"?q={quote(entry.name.upper())}").tree.css_first("#catalog summary").text() == entry.name
    assert reference.get("?q=zzzz").tree.css("#catalog summary") == []


def test_a_search_puts_names_before_mentions(host):
    found = [
        node.text() for node in host.visitor().get("/rules/warlords/reference?q=kill").tree.css("#catalog summary")
    ]
    assert (found[0], len(found) > 1) == ("Kill", True)


def test_the_manuals_links_and_anchors_lead_somewhere(host):
    visitor = host.visitor()
    pages = {path: visitor.get(path) for path in (f"/manual/{file.relative_to(DOCS)}" for file in DOCS.rglob("*.md"))}
    links = {(path, a.attributes.get("href")) for path, page in pages.items() for a in page.tree.css("article a[href]")}
    assert len(links) > 10
    for path, link in links:
        target, _, anchor = link.partition("#")
        if not target.startswith("http"):
            page = pages.get(target or path) or visitor.get(target)
            assert (page.status, not anchor or f'id="{anchor}"' in page.html) == (200, True), (path, link)
    assert not any(page.tree.css("[style]") for page in pages.values())
    missing = "/manual/..%2Fpyproject.toml", "/manual/nothing.md", "/rules/chess", "/static/..%2Fsite.py"
    assert [visitor.get(path).status for path in missing] == [404] * 4


def test_the_api_reference_has_every_route_and_the_bodies_it_names(host):
    page = host.visitor().get("/api")
    assert [route for route in ROUTES if f"{route.method} /api/v1{route.path} " not in page.words] == []
    for link in {a.attributes["href"] for a in page.tree.css("main a")}:
        assert f'id="{link[1:]}"' in page.html if link[0] == "#" else page.get(link).status == 200, link


def test_the_operator_alone_reads_and_answers_local_letters(system, tmp_path):
    with Host(system, tmp_path / "Maildir") as host:
        operator = host.visitor().get(host.operator_link)
        assert "There are none yet" in operator.follow("Letters").words
        system.create()
        mailbox.Maildir(host.maildir).add(to("Ben", system.letters()).message.as_bytes())
        letter = operator.follow("Letters").follow("To ben@example.org")
        frame = letter.get(letter.tree.css_first("iframe[sandbox]").attributes["src"])
        assert "deck and blockades" in frame.words
        assert frame.headers["Content-Security-Policy"].startswith("sandbox allow-top-navigation-by-user-activation;")
        for other in host.visitor().get("/"), host.seat(1), host.signed_in("ben@example.org"):
            assert [other.get(url).status for url in ("/letters", letter.url, frame.url)] == [403] * 3
        assert letter.press("Send it", message="ready", seal="").status == 403
        for _ in range(2):
            assert "in the referee's inbox" in letter.press("Send it", message="Hello,\ndeck Crypt\nready").words
        assert (len(system.store.inbox.arrivals("new")), system.asked) == (1, [0, 1])
        system.work()
        assert system.asked == [0]
        assert operator.get("/letters/1.M1P1.nowhere").status == 404
        [told] = system.service.directory.messages(system.id)
        assert told.text.startswith("The operator read Ben's letters")


def test_there_are_no_letters_to_read_once_a_relay_is_set(host):
    home = host.visitor().get(host.operator_link)
    assert ("Letters" in home.text("header"), home.get("/letters").status) == (False, 404)
