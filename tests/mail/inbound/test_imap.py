"""Fetching from a real Dovecot."""

import time

import pytest
from imapclient import IMAPClient
from imapclient.exceptions import LoginError

from pbem.history.events import MovePlayed
from pbem.mail.inbound import imap
from pbem.mail.inbound.imap import Fetcher, skip_until
from pbem.mail.inbound.imap_account import Account
from pbem.mail.reading import MAX_MAIL_BYTES, UnreadableMail, read_body
from pbem.mail.servers import words_of
from pbem.storage import StorageError
from tests.mail.inbound.folders import MAILBOX, Folder
from tests.support.mail_servers import Dovecot, eventually
from tests.support.system import HOUR


@pytest.fixture(scope="module")
def dovecot():
    with Dovecot() as dovecot:
        yield dovecot.start()


@pytest.fixture
def folder(system, dovecot, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", str(dovecot.authority))
    # Dovecot stores no arrival time that lies in the future.
    system.time = float(int(time.time()) - 100 * 24 * HOUR)
    return Folder(system, dovecot)


def test_mail_is_fetched_with_its_arrival_time_and_sender_even_if_its_owner_has_read_it(system, folder):
    fetcher, start = folder.fetcher(), system.time
    folder.put("old", at=start - HOUR)
    folder.put("one", start + 5, "Return-Path: <bounces@example.net>\r\nFrom: ada@example.net", [b"\\Seen"])
    folder.put("two", start + 6)
    folder.put("three", start + 7, "Return-Path: <>")
    system.time += HOUR
    fetcher.fetch_once()
    assert [(mail.received - start, mail.sender) for mail in system.store.inbox.arrivals("new")] == [
        (5, "bounces@example.net"),
        (6, "ada@example.net"),
        (7, "<>"),
    ]


def test_nothing_is_lost_or_doubled_by_a_failed_write_a_restart_or_a_renumbered_mailbox(system, folder, monkeypatch):
    fetcher, receive = folder.fetcher(), system.store.inbox.receive

    def fail_at_two(*arguments):
        if b"two" in arguments[3]:
            raise StorageError("disk full")
        receive(*arguments)

    for later, body in enumerate(["one", "two"]):
        folder.put(body, system.time + later)
    system.time += HOUR
    with monkeypatch.context() as broken, pytest.raises(StorageError):
        broken.setattr(system.store.inbox, "receive", fail_at_two)
        fetcher.fetch_once()
    fetcher.fetch_once()
    assert folder.fetched() == ["one", "two"]

    folder.put("three")
    system.time += HOUR
    system.start()
    fetcher = folder.fetcher()
    fetcher.fetch_once()
    assert folder.fetched() == ["one", "two", "three"]

    with folder.dovecot.client("host") as client:
        client.rename_folder(folder.name, "Before")
        client.create_folder(folder.name)
        folder.put("four")
        client.select_folder("Before")
        client.copy(client.search(), folder.name)
    fetcher.fetch_once()
    assert folder.fetched() == ["one", "two", "three", "four"]


def test_mail_from_before_a_restore_is_never_fetched(system, folder):
    folder.fetcher()
    start = system.time
    for hours, body in enumerate(["one", "two", "three"], 1):
        folder.put(body, start + hours * HOUR)
    system.time += 4 * HOUR
    for moment in (start + 1.5 * HOUR, start + 2 * HOUR + 1, start):
        skip_until(system.store, moment)
    system.start()
    folder.fetcher().fetch_once()
    assert folder.fetched() == ["three"]


def test_idle_brings_mail_without_waiting_for_the_next_look_even_after_an_outage(system, folder, monkeypatch):
    monkeypatch.setattr(imap, "LOOK_EVERY", 3600)
    monkeypatch.setattr(imap, "LONGEST_WAIT", 0.05)
    checks, idle_check = [], IMAPClient.idle_check
    monkeypatch.setattr(IMAPClient, "idle_check", lambda *given: checks.append(1) or idle_check(*given))

    def alerts_later():
        system.time += 600
        return system.store.notices.alerts()

    with folder.fetcher().running():
        for expected in (["one"], ["one", "three"]):
            checks.clear()
            eventually(lambda: checks, "IDLE")
            folder.put(expected[-1])
            eventually(lambda: folder.fetched() == expected, "the mail")  # noqa: B023
            if len(expected) == 1:
                folder.dovecot.stop()
                system.time += HOUR
                eventually(alerts_later, "an alert")
                folder.dovecot.start()
    assert [alert.subject for alert in system.store.notices.alerts()] == ["The mailbox cannot be reached"]


def test_no_deadline_passes_while_the_mailbox_is_unreachable_and_mail_that_came_in_time_counts(system, folder):
    fetcher = folder.fetcher()
    system.create()
    ada = system.letters()[0]
    fetcher.fetch_once()
    folder.put(ada.reply("ready").as_bytes().replace(b"\n", b"\r\n"), at=system.time + HOUR)
    system.time += 30 * 24 * HOUR
    system.letters()
    assert system.asked == [0, 1]
    fetcher.fetch_once()
    system.letters()
    events = [system.game.format.decode(link.body) for link in system.store.events.links(system.id)]
    channels = [(event.seat, event.channel) for event in events if isinstance(event, MovePlayed)]
    assert (0, "mail") in channels
    assert (0, "deadline") not in channels
    assert system.service.heard_until() == system.time


def test_a_mail_that_is_too_large_is_fetched_far_enough_to_say_so(system, folder):
    fetcher = folder.fetcher()
    folder.put(("x" * 998 + "\r\n") * (MAX_MAIL_BYTES // 900))
    fetcher.fetch_once()
    raw = system.store.inbox.next_arrival().raw
    assert len(raw) == MAX_MAIL_BYTES + 1
    with pytest.raises(UnreadableMail, match="larger than 5 MB"):
        read_body(raw)


@pytest.mark.parametrize(
    ("change", "advice"),
    [
        ({"password": "wrong"}, "user name and password"),
        ({"folder": "Missing"}, 'no folder "Missing"'),
        ({"scheme": "imaps"}, "certificate is not valid"),
        ({"scheme": "imap+starttls"}, "certificate is not valid"),
    ],
)
def test_a_failure_comes_with_advice_and_an_unknown_certificate_is_one(system, folder, monkeypatch, change, advice):
    if "scheme" in change:
        monkeypatch.delenv("SSL_CERT_FILE")
    account = Account.at(folder.dovecot.url(**change))
    with pytest.raises(Exception) as raised:
        Fetcher(system.service, MAILBOX, account).fetch_once()
    assert advice in account.advice(raised.value)
    assert system.service.heard_until() < system.time


def test_a_refused_login_is_told_in_the_servers_own_words(system, folder):
    with pytest.raises(LoginError) as raised:
        Fetcher(system.service, MAILBOX, Account.at(folder.dovecot.url(password="wrong"))).fetch_once()
    assert words_of(raised.value) == "[AUTHENTICATIONFAILED] Authentication failed."


def test_a_server_with_no_starttls_gets_no_password_and_one_with_no_idle_is_polled(system, monkeypatch):
    monkeypatch.setattr(imap, "LOOK_EVERY", 0.05)
    system.time = time.time()
    with Dovecot("ssl = no\nimap_capability = IMAP4rev1") as dovecot:
        account = Account.at(dovecot.start().url("imap+starttls"))
        with pytest.raises(Exception, match="STARTTLS") as raised:
            Fetcher(system.service, MAILBOX, account).fetch_once()
        assert ("offers no STARTTLS" in account.advice(raised.value), "Login:" in dovecot.log.read_text()) == (
            True,
            False,
        )
        folder = Folder(system, dovecot)
        with folder.fetcher(scheme="imap").running():
            eventually(lambda: system.service.heard_until() == system.time, "a look")
            folder.put("one")
            assert eventually(folder.fetched, "the mail") == ["one"]
