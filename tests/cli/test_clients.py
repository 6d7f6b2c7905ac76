"""No server runs here, so no webhook is ever called."""

import json
import re
import time

from pbem.cli import settings


def test_a_players_webhooks_are_added_listed_and_removed_and_they_are_told(pbem):
    pbem("new", "treasure", "ada@example.org", "ben@example.org")
    added = pbem("webhooks", "Ada <ADA@example.org>", "--add", "https://hooks.example/private")
    store = settings.load().open().store
    [hook] = store.webhooks.of("ada@example.org")
    assert (hook.name in added, added.endswith(hook.secret)) == (True, True)
    assert pbem("webhooks", "ada@example.org") == f"{hook.name} The webhook at hooks.example has not been called yet."
    assert "ben@example.org has no webhook" in pbem("webhooks", "ben@example.org", "--remove", hook.name, code=1)
    pbem("webhooks", "ada@example.org", "--remove", hook.name.upper())
    assert pbem("webhooks", "ada@example.org") == "ada@example.org has no webhooks."
    told = str(store.database.read("SELECT sections FROM memos WHERE recipient = 'ada@example.org' ORDER BY id"))
    assert re.search(f"added webhook {hook.name}.*removed your webhook {hook.name}", told)
    assert "secret" not in pbem("webhooks", "ada@example.org", "--add", hook.url, "--format", "slack")


def test_a_webhook_is_refused_for_an_unknown_person_or_a_private_address(pbem):
    pbem("new", "treasure", "ada@example.org", "Ben")
    assert "Nobody here" in pbem("webhooks", "adda@example.org", "--add", "https://hooks.example/", code=1)
    assert "Give the mail address" in pbem("webhooks", "Ada", code=2)
    assert "does not call" in pbem("webhooks", "ada@example.org", "--add", "http://127.0.0.1/", code=1)


def events(output):
    return [json.loads(line) for line in re.split(r' (?=\{"id")', output) if line]


def test_the_stream_resumes_and_holds_no_private_message(pbem):
    pbem("new", "treasure", "Ada", "Ben")
    [opening] = events(pbem("stream", "last", "--no-follow"))
    pbem("order", "last", "--as", "Ada", "tell Ben: psst")
    pbem("organise", "last", "announce: hello")
    pbem("new", "treasure", "Cy", "Di")
    of_one = events(pbem("stream", opening["game"], "--after", opening["id"], "--no-follow"))
    assert ("hello" in str(of_one), "psst" in str(of_one)) == (True, False)
    assert {each["game"] for each in of_one} == {opening["game"]}
    assert len({each["game"] for each in events(pbem("stream", "--after", opening["id"], "--no-follow"))}) == 2
    assert "There is no game" in pbem("stream", "nothing", code=1)


def test_the_stream_waits_for_more(pbem, monkeypatch):
    pbem("new", "treasure", "Ada", "Ben")
    meanwhile = [lambda: pbem("organise", "last", "announce: hello")]

    def sleep(seconds):
        if not meanwhile:
            raise KeyboardInterrupt
        meanwhile.pop()()

    monkeypatch.setattr(time, "sleep", sleep)
    assert "hello" in pbem("stream", code=1)
