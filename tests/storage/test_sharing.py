"""Several processes on one PostgreSQL database. Each Service has its own connections, locks and cache."""

import asyncio
import subprocess
import sys
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from pbem.history.events import MovePlayed
from pbem.mail.inbound.intake import Intake
from pbem.mail.letters.writer import LetterWriter
from pbem.mail.outbound.outbox import Outbox
from pbem.service.scheduling import sweep
from pbem.storage import StorageError, Store, Taken
from pbem.storage.rows import Commit, Filed, Letter
from tests.support.system import DAY, MAILBOX, OPERATOR, System, to


@pytest.fixture
def database():
    return "postgres"


@pytest.fixture
def services(system, tmp_path):
    others = [System(tmp_path, system.place) for _ in range(2)]
    yield [system, *others]
    for other in others:
        other.store.close()


def work_together(services):
    with ThreadPoolExecutor() as pool:
        list(pool.map(System.work, services))


def moves(system, id):
    events = (system.game.format.decode(link.body) for link in system.store.events.links(id))
    return [event for event in events if isinstance(event, MovePlayed)]


def test_each_notice_becomes_one_letter(system, services):
    for _ in range(8):
        system.create("treasure")
    work_together(services)
    assert list(Counter((letter.to, letter.subject) for letter in system.letters()).values()) == [1] * 16


def test_each_deadline_fires_once(system, services):
    ids = [system.create("treasure", f"Ada{number}", f"Ben{number}") for number in range(5)]
    system.letters()
    for each in services:
        each.time = system.game.admin.deadlines["2a"].at.timestamp() + 5 * DAY
    work_together(services)
    for id in ids:
        assert sorted((move.prompt, move.channel) for move in moves(system, id)) == [
            ("2a", "deadline"),
            ("2b", "deadline"),
        ]


def test_a_games_mail_is_handled_once_in_order_and_before_its_deadline(system, services):
    system.create("treasure")
    letter = to("Ada", system.letters())
    for number in range(8):
        system.receive(letter.reply(f"say {number}"))
    system.receive(letter.reply("dig a1"))
    for each in services:
        each.time = system.game.admin.deadlines["2a"].at.timestamp() + 5 * DAY
    work_together(services)
    system.work()
    assert [message.text for message in system.store.directory.messages(system.id)] == list("01234567")
    assert [(move.prompt, move.channel) for move in moves(system, system.id)] == [("2a", "mail"), ("2b", "deadline")]


def test_a_deadline_waits_for_mail_that_another_process_is_still_storing(system, services):
    system.create("treasure")
    reply, sent = to("Ada", system.letters()).reply("dig a1"), system.time
    storing, let_go = threading.Event(), threading.Event()

    def slow_clock():
        storing.set()
        let_go.wait()
        return sent

    system.time = system.game.admin.deadlines["2a"].at.timestamp() + 5 * DAY
    with ThreadPoolExecutor() as pool:
        pool.submit(services[1].store.inbox.receive, slow_clock, "ada@example.org", reply["To"], reply.as_bytes())
        storing.wait()
        threading.Timer(0.3, let_go.set).start()
        sweep.advance(system.service, system.id)
    assert moves(system, system.id) == []


async def test_each_letter_has_one_sender_and_a_recipients_keep_their_order(system, services):
    class Transport:
        async def send(self, sender, letter):
            await asyncio.sleep(0.005)
            sent.append(int(letter.raw))

    async def drain(each):
        outbox = Outbox(each.service, MAILBOX, Transport())
        while each.store.outbox.sendable(each.time):
            await outbox.send_due()

    sent = []
    system.store.commit(Commit(letters=[Letter(f"{n % 4}@example.org", b"%d" % n) for n in range(24)]))
    await asyncio.gather(*map(drain, services))
    assert [[n for n in sent if n % 4 == r] for r in range(4)] == [list(range(r, 24, 4)) for r in range(4)]


def test_a_claim_is_one_processs_until_it_ends_or_the_process_does(system, services):
    other = Store(system.place)
    with other.claim("work") as first, system.store.claim("work") as second, other.claim("work") as again:
        assert (first, second, again) == (True, False, False)
    with other.claim("work"):
        other.close()
        system.store.database.read("SELECT pg_advisory_xact_lock(?)", system.store.database.key("work"))
        with system.store.claim("work") as is_mine:
            assert is_mine


def test_work_counts_once_even_if_its_claim_was_lost(system, services):
    system.create("treasure")
    notices = system.store.notices.ready(system.time)
    system.receive(to("Ada", system.letters()).reply("help"))
    arrival = system.store.inbox.next_arrival()
    assert Intake(services[1].service, MAILBOX).handle_next()
    with pytest.raises(Taken):
        system.store.commit(Commit(filed=Filed(arrival.id, "handled")))
    with pytest.raises(Taken):
        LetterWriter(system.service, MAILBOX, OPERATOR).write_to_seat(
            system.store.games.seats(system.id)[0], notices[:1]
        )
    assert len(system.letters()) == 1


def test_a_process_outlives_a_crash_of_the_database(system, postgres):
    system.create("treasure")
    postgres.crash()
    postgres.start()
    assert system.send(0, "dig a1").status == "accepted"
    assert len(system.letters()) == 2


def test_a_command_works_on_the_shared_database_and_leaves_quietly(system, tmp_path):
    system.create("treasure")
    command, environment = [Path(sys.executable).with_name("pbem"), "games"], {"PBEM_DATABASE_URL": system.place}
    done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True, timeout=60)
    assert (system.id in done.stdout, done.stderr, list(tmp_path.iterdir())) == (True, "", [])


def test_a_wrong_password_is_named_and_not_shown(postgres):
    with pytest.raises(StorageError, match="password authentication failed") as refusal:
        Store(postgres.url.replace("s3cret", "wrong"))
    assert "wrong-word" not in str(refusal.value)
