"""Several processes on one PostgreSQL database. Each Service has its own connections, locks and cache."""

import asyncio
import subprocess
import sys
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from pbem.campaign import due
from pbem.history.events import MovePlayed
from pbem.mail.intake import Intake
from pbem.mail.letters import LetterWriter
from pbem.mail.outbox import Outbox
from pbem.storage import StorageError, Store, Taken
from pbem.storage.rows import Commit, Filed, Letter
from tests.service import DAY, MAILBOX, OPERATOR, Service, to


@pytest.fixture
def database():
    return "postgres"


@pytest.fixture
def services(service, tmp_path):
    others = [Service(tmp_path, service.place) for _ in range(2)]
    yield [service, *others]
    for other in others:
        other.store.close()


def work_together(services):
    with ThreadPoolExecutor() as pool:
        list(pool.map(Service.work, services))


def moves(service, id):
    events = (service.game.format.decode(link.body) for link in service.store.links(id))
    return [event for event in events if isinstance(event, MovePlayed)]


def test_each_notice_becomes_one_letter(service, services):
    for _ in range(8):
        service.create("treasure")
    work_together(services)
    assert list(Counter((letter.to, letter.subject) for letter in service.letters()).values()) == [1] * 16


def test_each_deadline_fires_once(service, services):
    ids = [service.create("treasure", f"Ada{number}", f"Ben{number}") for number in range(5)]
    service.letters()
    for each in services:
        each.time = service.game.table.deadlines["2a"].at.timestamp() + 5 * DAY
    work_together(services)
    for id in ids:
        assert sorted((move.prompt, move.door) for move in moves(service, id)) == [
            ("2a", "deadline"),
            ("2b", "deadline"),
        ]


def test_a_games_mail_is_handled_once_in_order_and_before_its_deadline(service, services):
    service.create("treasure")
    letter = to("Ada", service.letters())
    for number in range(8):
        service.receive(letter.reply(f"say {number}"))
    service.receive(letter.reply("dig a1"))
    for each in services:
        each.time = service.game.table.deadlines["2a"].at.timestamp() + 5 * DAY
    work_together(services)
    service.work()
    assert [message.text for message in service.store.directory.messages(service.id)] == list("01234567")
    assert [(move.prompt, move.door) for move in moves(service, service.id)] == [("2a", "mail"), ("2b", "deadline")]


def test_a_deadline_waits_for_mail_that_another_process_is_still_storing(service, services):
    service.create("treasure")
    reply, sent = to("Ada", service.letters()).reply("dig a1"), service.time
    storing, let_go = threading.Event(), threading.Event()

    def slow_clock():
        storing.set()
        let_go.wait()
        return sent

    service.time = service.game.table.deadlines["2a"].at.timestamp() + 5 * DAY
    with ThreadPoolExecutor() as pool:
        pool.submit(services[1].store.receive, slow_clock, "ada@example.org", reply["To"], reply.as_bytes())
        storing.wait()
        threading.Timer(0.3, let_go.set).start()
        due.advance(service.campaign, service.id)
    assert moves(service, service.id) == []


async def test_each_letter_has_one_sender_and_a_recipients_keep_their_order(service, services):
    class Postbox:
        async def send(self, sender, letter):
            await asyncio.sleep(0.005)
            sent.append(int(letter.raw))

    async def drain(each):
        outbox = Outbox(each.campaign, MAILBOX, Postbox())
        while each.store.sendable(each.time):
            await outbox.send_due()

    sent = []
    service.store.commit(Commit(letters=[Letter(f"{n % 4}@example.org", b"%d" % n) for n in range(24)]))
    await asyncio.gather(*map(drain, services))
    assert [[n for n in sent if n % 4 == r] for r in range(4)] == [list(range(r, 24, 4)) for r in range(4)]


def test_a_claim_is_one_processs_until_it_ends_or_the_process_does(service, services):
    other = Store(service.place)
    with other.claim("work") as first, service.store.claim("work") as second, other.claim("work") as again:
        assert (first, second, again) == (True, False, False)
    with other.claim("work"):
        other.close()
        service.store._read("SELECT pg_advisory_xact_lock(?)", service.store._database.key("work"))
        with service.store.claim("work") as is_mine:
            assert is_mine


def test_work_counts_once_even_if_its_claim_was_lost(service, services):
    service.create("treasure")
    notices = service.store.notices(service.time)
    service.receive(to("Ada", service.letters()).reply("help"))
    arrival = service.store.next_arrival()
    assert Intake(services[1].campaign, MAILBOX).handle_next()
    with pytest.raises(Taken):
        service.store.commit(Commit(filed=Filed(arrival.id, "handled")))
    with pytest.raises(Taken):
        LetterWriter(service.campaign, MAILBOX, OPERATOR)._write(service.store.seats(service.id)[0], notices[:1])
    assert len(service.letters()) == 1


def test_a_process_outlives_a_crash_of_the_database(service, postgres):
    service.create("treasure")
    postgres.crash()
    postgres.start()
    assert service.send(0, "dig a1").status == "accepted"
    assert len(service.letters()) == 2


def test_a_command_works_on_the_shared_database_and_leaves_quietly(service, tmp_path):
    service.create("treasure")
    command, environment = [Path(sys.executable).with_name("pbem"), "games"], {"PBEM_DATABASE_URL": service.place}
    done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True, timeout=60)
    assert (service.id in done.stdout, done.stderr, list(tmp_path.iterdir())) == (True, "", [])


def test_a_wrong_password_is_named_and_not_shown(postgres):
    with pytest.raises(StorageError, match="password authentication failed") as refusal:
        Store(postgres.url.replace("s3cret", "wrong"))
    assert "wrong-word" not in str(refusal.value)
