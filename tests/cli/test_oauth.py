"""Logging in by OAuth2, with a provider of our own."""

import base64
import os
import stat
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path

import click
import pytest

from pbem.cli import oauth_tokens as grants
from pbem.cli import settings
from pbem.cli.commands import init
from pbem.mail import oauth
from pbem.mail.servers import LoginFailed, words_of
from tests.cli.logs import logged
from tests.support.token_server import CLIENT, USER, TokenServer

INIT = "init", f"--address={USER}", f"--imap=imap://{USER}@127.0.0.1:1"
FILE = Path("pbem-data/oauth.json")


@pytest.fixture
def provider():
    with TokenServer() as provider:
        yield provider


@pytest.fixture
def grant(pbem, provider):
    pbem(*INIT, *provider.options)
    return settings.load().grant


def later(grant, seconds):
    return replace(grant, clock=lambda: time.time() + seconds)


def test_init_waits_for_the_owner_and_keeps_the_tokens_private(pbem, provider, monkeypatch):
    waits = []
    monkeypatch.setattr(oauth.time, "sleep", lambda seconds: seconds and waits.append(seconds))
    provider.secret = "the-client-secret"
    provider.scripted = [(400, {"error": "authorization_pending"}), (503, b"<html>"), (400, {"error": "slow_down"})]
    said = pbem(*INIT, *provider.options, "--oauth-client-secret=the-client-secret")
    assert f"Open {provider.url}/page on any device, enter the code WXYZ-1234, and sign in as {USER}" in said
    assert waits == [0.1, 0.1, 0.2, 5.2]
    assert stat.S_IMODE(FILE.stat().st_mode) == 0o600
    assert [token for token in provider.issued if token in said + Path("pbem.toml").read_text()] == []
    assert settings.load().imap.token() in provider.valid


def test_init_asks_a_terminal_for_another_providers_endpoints(pbem, provider, monkeypatch):
    monkeypatch.setattr(init, "is_interactive", lambda: True)
    urls = ["http://example.org/device", f"{provider.url}/device", f"{provider.url}/token"]
    answers = [USER, "y", "oauth", "", CLIENT, "", *urls, "mail", "127.0.0.1:1", "127.0.0.1:2", "me@example.org"]
    assert "starts with https://" in pbem("init", input="\n".join(answers) + "\n")
    assert settings.load().smtp_relay.token() in provider.valid


@pytest.mark.parametrize(
    ("address", "relay"), [("games@hotmail.co.uk", "smtp-mail.outlook.com"), (USER, "smtp.office365.com")]
)
def test_microsoft_needs_only_a_client_id(pbem, monkeypatch, address, relay):
    asked = []
    monkeypatch.setattr(grants.Grant, "authorise", lambda grant, show: asked.append(grant.provider))
    pbem("init", "--address", address, "--oauth", "microsoft/example.net", "--oauth-client-id", CLIENT)
    chosen = settings.load()
    assert [(server.host, server.port, server.user) for server in (chosen.imap, chosen.smtp_relay)] == [
        ("outlook.office365.com", 993, address),
        (relay, 587, address),
    ]
    assert asked[0].token_url == "https://login.microsoftonline.com/example.net/oauth2/v2.0/token"
    assert [
        word for word in ("IMAP.AccessAsUser.All", "SMTP.Send", "offline_access") if word not in asked[0].scope
    ] == []


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ([f"--imap=imaps://{USER}@127.0.0.1"], "has a user but no password"),
        ([f"--imap=imap://{USER}@mail.example.net"], "unencrypted"),
        ([f"--imap=imaps://{USER}@127.0.0.1", "--oauth-scope=mail"], "also needs oauth_client_id, oauth_device_url"),
        (["--oauth=google"], 'should be "microsoft"'),
        (["--oauth-scope=mail"], "Neither imap nor smtp_relay"),
    ],
)
def test_settings_that_cannot_log_in_are_refused(pbem, options, words):
    assert words in pbem("init", f"--address={USER}", *options, code=1)
    assert list(Path().iterdir()) == []


@pytest.mark.parametrize(
    ("answer", "words"),
    [((400, {"error": "access_denied"}), "access_denied"), ((200, {"access_token": "only-this"}), "offline_access")],
)
def test_a_failed_sign_in_keeps_the_settings_and_can_be_repeated(pbem, provider, answer, words):
    provider.scripted = [answer]
    said = pbem(*INIT, *provider.options, code=1)
    assert (words in said, "pbem authorise" in said, FILE.exists()) == (True, True, False)
    assert "Permission is given" in pbem("authorise")


@pytest.mark.parametrize("rotates", [True, False])
def test_a_token_is_used_for_a_while_and_then_renewed_even_if_the_clock_goes_back(grant, provider, rotates):
    provider.rotates = rotates
    tokens = [later(grant, seconds).access_token() for seconds in (0, 10, 400, 410, 4000, -4000)]
    assert ([tokens.index(token) for token in tokens], set(tokens)) == ([0, 0, 2, 2, 4, 5], provider.valid)


def test_processes_that_refresh_at_once_never_repeat_a_refresh_token(grant, provider):
    provider.delay = 0.1
    code = "from pbem.cli.settings import load; g = load().grant; input(); [g.access_token(fresh=True) for _ in 'abcd']"
    others = [subprocess.Popen([sys.executable, "-c", code], stdin=subprocess.PIPE) for _ in range(2)]
    for other in others:
        other.stdin.write(b"\n")
        other.stdin.close()
    ours = 0
    while any(other.poll() is None for other in others):
        ours += bool(grant.access_token(fresh=True))
        time.sleep(0.15)
    assert ([other.returncode for other in others], provider.refreshes) == ([0, 0], 8 + ours)
    assert grant.access_token(fresh=True) in provider.valid


@pytest.mark.parametrize("answer", [(503, b"<html>"), (429, {"error": "busy"}), (200, []), (200, {"access_token": 1})])
def test_a_provider_in_trouble_costs_neither_the_grant_nor_a_token_that_still_holds(grant, provider, answer):
    first, provider.scripted = grant.access_token(), [answer, answer]
    assert later(grant, 400).access_token() == first
    with pytest.raises(LoginFailed, match=f"status {answer[0]} and no token"):
        later(grant, 4000).access_token()
    assert later(grant, 4000).access_token() in provider.valid - {first}


def test_a_full_disk_does_not_use_up_the_refresh_token(grant, provider, monkeypatch):
    def full(path, content):
        raise click.ClickException("No space left on device.")

    with monkeypatch.context() as broken, pytest.raises(LoginFailed, match="No space"):
        broken.setattr(grants, "write_privately", full)
        grant.access_token(fresh=True)
    assert grant.access_token(fresh=True) in provider.valid


@pytest.mark.skipif(os.geteuid() != 0, reason="Only root can give a file away")
def test_root_leaves_the_tokens_to_the_servers_user(grant):
    os.chown(FILE.parent, 65534, -1)
    grant.access_token(fresh=True)
    assert [file.stat().st_uid for file in FILE.parent.glob("oauth.*")] == [65534, 65534]


@pytest.mark.parametrize("fault", ["revoked", "not been given", "damaged", "another provider"])
def test_the_doctor_names_what_is_wrong_with_the_grant_and_authorise_mends_it(
    pbem, grant, provider, monkeypatch, fault
):
    {
        "revoked": provider.revoke,
        "not been given": FILE.unlink,
        "damaged": lambda: FILE.write_bytes(b"{\xff"),
        "another provider": lambda: FILE.write_text(FILE.read_text().replace("/token", "/other")),
    }[fault]()
    said = pbem("doctor", code=1)
    assert (fault in said, 'Run "pbem authorise"' in said) == (True, True)
    assert [token for token in provider.issued if token[:20] in said] == []
    pbem("authorise")
    assert grant.access_token(fresh=True) in provider.valid


def test_a_server_that_repeats_a_token_gets_it_into_no_error_and_no_log(grant, provider):
    login = base64.b64encode(f"user={USER}\1auth=Bearer {grant.access_token()}\1\1".encode()).decode()
    for secret in (*provider.issued, login):
        assert (
            words_of(OSError(f"535 No: {secret} .")) == logged(f"535 No: {secret} .")["message"] == "535 No: [hidden] ."
        )
