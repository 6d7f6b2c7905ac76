"""Junk folders, and mail that a real Dovecot cannot read."""

import time
from email.policy import SMTP

import pytest
from imapclient import IMAPClient

from pbem.mail.inbound import imap
from pbem.mail.inbound.junk import junk_folders
from tests.mail.inbound.folders import Folder
from tests.support.mail_servers import Dovecot, eventually
from tests.support.system import DAY, HOUR

MARKED = "namespace inbox {\n inbox = yes\n mailbox Unwanted {\n special_use = \\Junk\n }\n}"


@pytest.fixture
def dovecot(request):
    with Dovecot(f"{MARKED}\n{getattr(request, 'param', '')}") as dovecot:
        yield dovecot.start()


@pytest.fixture
def folder(system, dovecot, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", str(dovecot.authority))
    system.time = float(int(time.time()) - 100 * DAY)
    return Folder(system, dovecot)


def create(folder, name):
    with folder.dovecot.client("host") as client:
        client.create_folder(name)


def move_all(folder, source, target):
    with folder.dovecot.client("host") as client:
        client.select_folder(source)
        client.move(client.search(), target)


def file_of(folder, words):
    [file] = [file for file in folder.dovecot.folder.glob("mail/host/Maildir/*/[cn]*/*") if words in file.read_bytes()]
    return file


def subjects(system):
    return [alert.subject for alert in system.store.notices.alerts()]


@pytest.mark.parametrize("junk", ["Unwanted", "Spam"])
def test_a_reply_in_the_junk_folder_is_played_once_and_nothing_else_there_is_taken(system, folder, junk):
    fetcher = folder.fetcher()
    system.create()
    ada = system.letters()[0]
    fetcher.fetch_once()
    create(folder, junk)
    forged = ada.reply_to.replace("@", "x@").replace("-", "-a").partition("@")[0][:-3] + "@example.org"
    folder.put("stranger", into=junk)
    folder.put("forged", headers=f"From: ada@example.org\r\nTo: {forged}", into=junk)
    folder.put(ada.reply("ready").as_bytes(policy=SMTP), system.time + HOUR, into=junk)
    system.time += 30 * DAY
    fetcher.fetch_once()
    assert [mail.sender for mail in system.store.inbox.arrivals("new")] == ["ada@example.org"]
    system.letters()
    assert len(system.store.inbox.arrivals("handled")) == 1

    move_all(folder, junk, folder.name)
    system.start()
    folder.fetcher().fetch_once()
    assert folder.fetched() == ["stranger", "forged"]


def test_a_token_counts_wherever_it_stands_and_both_folders_are_read_in_order_of_arrival(system, folder):
    fetcher = folder.fetcher()
    system.create()
    ada, start = system.letters()[0], system.time
    create(folder, "Junk")
    only_quoted = ada.reply("ready", To="host@example.net", In_Reply_To=None)
    only_quoted.set_content(f"ready\n> {ada.reply_to}", cte="base64")
    folder.put("first", start + 1)
    folder.put(only_quoted.as_bytes(policy=SMTP), start + 2, into="Junk")
    folder.put("third", start + 3)
    folder.put("fourth", start + 4, f"Subject: Re: [{ada.reply_to}]", into="Junk")
    system.time += HOUR
    fetcher.fetch_once()
    assert [mail.received - start for mail in system.store.inbox.arrivals("new")] == [1, 2, 3, 4]


def test_junk_folders_are_known_by_their_mark_or_their_whole_name():
    names = ["Junk E-mail", "INBOX.spam", "[Gmail]/Spam", "Спам", "Bulk Mail", "Recipes/Spam", "Junket", "INBOX"]
    listed = [*(((), b"/", name) for name in names), ((rb"\JUNK",), b"/", "X"), ((rb"\Noselect",), b"/", "Junk")]
    assert junk_folders(listed) == [*names[:5], "X"]


def test_deadlines_wait_for_a_junk_folder_that_cannot_be_opened_and_the_inbox_is_read(system, folder):
    fetcher, start = folder.fetcher(), system.time
    create(folder, "Junk")
    fetcher.fetch_once()
    (mails := folder.dovecot.folder / "mail/host/Maildir/.Junk/cur").chmod(0)
    (mails.parent / "dovecot-uidlist").chmod(0)
    folder.put("one")
    for _ in range(3):
        system.time += DAY
        fetcher.fetch_once()
    assert (folder.fetched(), system.service.heard_until()) == (["one"], start)
    [alert] = system.store.notices.alerts()
    assert 'The junk folder "Junk" cannot be read' in alert.text
    for path in (mails, mails.parent / "dovecot-uidlist"):
        path.chmod(0o700)
    system.time += DAY
    fetcher.fetch_once()
    assert system.service.heard_until() == system.time


FAILURES = [f"imap_fetch_failure = {kind}" for kind in ("disconnect-immediately", "disconnect-after", "no-after")]


@pytest.mark.parametrize("dovecot", FAILURES, indirect=True)
def test_a_damaged_mail_blocks_no_other_and_is_fetched_once_it_is_mended(system, folder):
    fetcher, start = folder.fetcher(), system.time
    fetcher.fetch_once()
    for body in ("one", "two", "three"):
        folder.put(body, headers=f"Message-ID: <{body}@example.net>")
    file_of(folder, b"two").chmod(0)
    system.time += HOUR
    fetcher.fetch_once()
    assert (folder.fetched(), subjects(system)) == (["one", "three"], [])
    folder.put("four")
    for _ in range(2):
        system.time += HOUR
        fetcher.fetch_once()
    assert (folder.fetched(), subjects(system)) == (["one", "three", "four"], ["Some mail cannot be fetched"])
    assert system.service.heard_until() == start

    file_of(folder, b"two").chmod(0o600)
    system.time += HOUR
    fetcher.fetch_once()
    assert folder.fetched() == ["one", "three", "four", "two"]
    assert (system.store.inbox.arrivals("new")[-1].received, system.service.heard_until()) == (start, system.time)


def test_deadlines_wait_a_day_for_a_damaged_mail_however_often_the_server_restarts(system, folder):
    folder.fetcher()
    folder.put("one")
    file_of(folder, b"one").chmod(0)
    passing = []
    for _ in range(4):
        system.start()
        folder.fetcher().fetch_once()
        passing.append(system.service.heard_until() == system.time)
        system.time += 10 * HOUR
    assert passing == [False, False, False, True]


def test_a_mail_that_is_deleted_before_it_could_be_fetched_is_reported(system, folder):
    fetcher = folder.fetcher()
    folder.put("one")
    file_of(folder, b"one").chmod(0)
    fetcher.fetch_once()
    file_of(folder, b"one").unlink()
    fetcher.fetch_once()
    assert (subjects(system), system.service.heard_until()) == (["Mail left the mailbox unread"], system.time)


def _time_out(answer):
    raise TimeoutError


@pytest.mark.parametrize(
    "spoil",
    [_time_out, dict.clear, lambda answer: answer[1].update(dict.fromkeys(answer[1]))],
    ids=["no answer", "left out", "NIL"],
)
@pytest.mark.parametrize("part", ["INTERNALDATE", "BODY.PEEK[]"])
def test_a_running_fetcher_gets_past_answers_that_dovecot_never_gives(system, folder, monkeypatch, spoil, part):
    fetch, is_broken = IMAPClient.fetch, [True]

    def spoilt(client, uids, parts):
        answer = fetch(client, uids, parts)
        if is_broken and 1 in uids and parts[0].startswith(part):
            spoil(answer)
        return answer

    monkeypatch.setattr(IMAPClient, "fetch", spoilt)
    monkeypatch.setattr(imap, "LOOK_EVERY", 1)
    folder.put("one", system.time - 1)
    folder.put("two")
    with folder.fetcher().running():
        assert eventually(folder.fetched, "the later mail") == ["two"]
        is_broken.clear()
        system.time += HOUR
        folder.put("three")
        eventually(lambda: sorted(folder.fetched()) == ["one", "three", "two"], "the rest")
