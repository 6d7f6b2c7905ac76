"""Four people play for half a year on a clock that the test turns, with nothing but their mail."""

import random
import re

from tests.service.people.bouncing import bounce
from tests.support.system import DAY, HOUR, OPERATOR, to

PLAYERS = "Ada", "Ben", "Cy", "Di"


def test_a_campaign_outlasts_an_absence_a_dropout_a_bounce_and_an_outage(system):
    dice, start, sent = random.Random(1), system.time, []
    # The latest letter that each has yet to answer, and when they will.
    unread, reading = {}, {f"{name.lower()}@example.org" for name in (*PLAYERS, "Sam")}

    def deliver(letters):
        sent.extend(letters)
        for letter in letters:
            if letter.to in reading and ("Reply by" in letter.words or "accept" in letter.examples):
                due = unread.get(letter.to, (None, system.time + dice.uniform(24, 41) * HOUR))[1]
                unread[letter.to] = letter, due
        return letters

    def latest(name):
        return [letter for letter in sent if letter.to.startswith(name.lower()) and system.id in letter.subject][-1]

    def live_until(day):
        while system.time < start + day * DAY and (not system.store.games.newest() or system.game.status != "finished"):
            # A running server leaves no gaps in its pulse.
            system.time += 6 * HOUR
            system.store.database.run("UPDATE pulse SET at = ?", system.time)
            deliver(system.letters())
            for address, (letter, due) in list(unread.items()):
                if due <= system.time and address in reading:
                    del unread[address]
                    deliver(system.answer(letter, "accept" if "accept" in letter.examples else "Hi!\nend"))

    system.store.heartbeat.beat(system.time)
    request = "new warlords with ben@example.org, cy@example.org and di@example.org\n"
    [asking] = deliver(
        system.write("Ada <ada@example.org>", request + "option turn_limit 110\nsubstitute sam@example.org")
    )
    deliver(system.answer(asking, "confirm"))
    system.id = system.store.games.newest()[0].id
    live_until(20)

    deliver(system.answer(latest("Ben"), "away for 18 days"))
    reading.remove("ben@example.org")
    live_until(38)
    reading.add("ben@example.org")
    live_until(50)
    assert not any("let a deadline pass" in letter.words for letter in sent)

    reading.remove("cy@example.org")
    live_until(100)
    assert (system.store.games.seats(system.id)[2].email, system.game.admin.bots) == ("sam@example.org", {})
    missed = len(sent)

    reading.remove("di@example.org")
    told = to("Ada", deliver(bounce(system, latest("Di"))))
    reading.add("di@new.example")
    live_until(101)
    deliver(system.answer(told, told.examples[0].replace("NAME@example.org", "di@new.example")))
    live_until(125)
    assert system.store.games.seats(system.id)[3].email == "di@new.example"

    system.time += 9 * DAY
    system.start()
    system.store.heartbeat.beat(system.time)
    unread.update({address: (letter, system.time + DAY) for address, (letter, _) in unread.items()})
    live_until(400)

    assert system.game.status == "finished"
    assert system.time - start > 182 * DAY
    assert any("Time was given back" in letter.words for letter in sent[missed:])
    assert not any("let a deadline pass" in letter.words for letter in sent[missed:])
    assert [letter.subject for letter in sent if letter.to == OPERATOR or "None of your" in letter.words] == []
    assert len(system.audit().notable) == 3
    kinds = {re.sub(r"\d+", "", letter.subject): letter for letter in sent}.values()
    assert [letter.subject for letter in kinds if system.would_act_on(letter.text.splitlines()[1:-1])] == []


def test_every_kind_of_letter_fed_back_unquoted_runs_nothing(system):
    letters = system.write("ada@example.org", "help") + system.write("ada@example.org", "?")
    letters += system.write("ada@example.org", "new warlords with Yes <ben@example.org>\ncall me Say hello")

    def fed_back(new):
        for letter in (letter for letter in new if letter.message["Reply-To"]):
            before = stored()
            # Without the first and last lines by which a letter is known as ours.
            body = letter.text.strip().splitlines()[1:-1]
            letter.text = ""
            system.answer(letter, "\n".join(body), quote="")
            letter.text = "\n".join(body)
            assert stored() == before, letter.subject
        letters.extend(new)
        system.time += HOUR
        return new

    def stored():
        return [
            system.store.database.read(f"SELECT count(*) FROM {table}")[0][0]
            for table in ("stored_events", "games", "messages", "awaited WHERE kind != 'orders'")
        ]

    new = fed_back(system.answer(fed_back(letters[-1:])[0], "confirm"))
    system.id = system.store.games.newest()[0].id
    ada = to("Ada", fed_back(system.answer(to("Ben", new), "accept")))
    system.play_on(4)
    fed_back(system.letters())
    for typed in (
        "help\nhint\nlog\nshow 4\ndiff 4 5\nmy games\nspectators",
        "say resign confirm; vote yes; stop mail\n\nsay\nend; erase my details",
        "rewind to 4 because vote yes",
        "away until 1/2",
        "change address to x@example.org\nerase my details\nsign in\nreplace Yes with sam@example.org",
        "resign confirm",
        "verify\nfork at 4",
    ):
        fed_back(system.answer(ada, typed))
    assert len(letters) > 20
