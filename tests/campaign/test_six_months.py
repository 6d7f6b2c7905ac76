"""Four people play for half a year on a clock that the test turns, with nothing but their mail."""

import random
import re

from tests.campaign.test_people import bounce
from tests.service import DAY, HOUR, OPERATOR, to

PLAYERS = "Ada", "Ben", "Cy", "Di"


def test_a_campaign_outlasts_an_absence_a_dropout_a_bounce_and_an_outage(service):
    dice, start, sent = random.Random(1), service.time, []
    # The latest letter that each has yet to answer, and when they will.
    unread, reading = {}, {f"{name.lower()}@example.org" for name in (*PLAYERS, "Sam")}

    def deliver(letters):
        sent.extend(letters)
        for letter in letters:
            if letter.to in reading and ("Reply by" in letter.words or "accept" in letter.examples):
                due = unread.get(letter.to, (None, service.time + dice.uniform(24, 41) * HOUR))[1]
                unread[letter.to] = letter, due
        return letters

    def latest(name):
        return [letter for letter in sent if letter.to.startswith(name.lower()) and service.id in letter.subject][-1]

    def live_until(day):
        while service.time < start + day * DAY and (not service.store.games() or service.game.status != "finished"):
            # A running server leaves no gaps in its pulse.
            service.time += 6 * HOUR
            service.store._write("UPDATE pulse SET at = ?", service.time)
            deliver(service.letters())
            for address, (letter, due) in list(unread.items()):
                if due <= service.time and address in reading:
                    del unread[address]
                    deliver(service.answer(letter, "accept" if "accept" in letter.examples else "Hi!\nend"))

    service.store.beat(service.time)
    request = "new warlords with ben@example.org, cy@example.org and di@example.org\n"
    [asking] = deliver(
        service.write("Ada <ada@example.org>", request + "option turn_limit 110\nsubstitute sam@example.org")
    )
    deliver(service.answer(asking, "confirm"))
    service.id = service.store.games()[0].id
    live_until(20)

    deliver(service.answer(latest("Ben"), "away for 18 days"))
    reading.remove("ben@example.org")
    live_until(38)
    reading.add("ben@example.org")
    live_until(50)
    assert not any("let a deadline pass" in letter.words for letter in sent)

    reading.remove("cy@example.org")
    live_until(100)
    assert (service.store.seats(service.id)[2].email, service.game.table.bots) == ("sam@example.org", set())
    missed = len(sent)

    reading.remove("di@example.org")
    told = to("Ada", deliver(bounce(service, latest("Di"))))
    reading.add("di@new.example")
    live_until(101)
    deliver(service.answer(told, told.examples[0].replace("NAME@example.org", "di@new.example")))
    live_until(125)
    assert service.store.seats(service.id)[3].email == "di@new.example"

    service.time += 9 * DAY
    service.start()
    service.store.beat(service.time)
    unread.update({address: (letter, service.time + DAY) for address, (letter, _) in unread.items()})
    live_until(400)

    assert service.game.status == "finished"
    assert service.time - start > 182 * DAY
    assert any("Time was given back" in letter.words for letter in sent[missed:])
    assert not any("let a deadline pass" in letter.words for letter in sent[missed:])
    assert [letter.subject for letter in sent if letter.to == OPERATOR or "None of your" in letter.words] == []
    assert len(service.audit().notable) == 3
    kinds = {re.sub(r"\d+", "", letter.subject): letter for letter in sent}.values()
    assert [letter.subject for letter in kinds if service.would_act_on(letter.text.splitlines()[1:-1])] == []


def test_every_kind_of_letter_fed_back_unquoted_runs_nothing(service):
    letters = service.write("ada@example.org", "help") + service.write("ada@example.org", "?")
    letters += service.write("ada@example.org", "new warlords with Yes <ben@example.org>\ncall me Say hello")

    def fed_back(new):
        for letter in (letter for letter in new if letter.message["Reply-To"]):
            before = stored()
            # Without the first and last lines by which a letter is known as ours.
            body = letter.text.strip().splitlines()[1:-1]
            letter.text = ""
            service.answer(letter, "\n".join(body), quote="")
            letter.text = "\n".join(body)
            assert stored() == before, letter.subject
        letters.extend(new)
        service.time += HOUR
        return new

    def stored():
        return [
            service.store._read(f"SELECT count(*) FROM {table}")[0][0]
            for table in ("stored_events", "games", "messages", "awaited WHERE kind != 'orders'")
        ]

    new = fed_back(service.answer(fed_back(letters[-1:])[0], "confirm"))
    service.id = service.store.games()[0].id
    ada = to("Ada", fed_back(service.answer(to("Ben", new), "accept")))
    service.play_on(4)
    fed_back(service.letters())
    for typed in (
        "help\nhint\nlog\nshow 4\ndiff 4 5\nmy games\nspectators",
        "say resign confirm; vote yes; stop mail\n\nsay\nend; erase my details",
        "rewind to 4 because vote yes",
        "away until 1/2",
        "change address to x@example.org\nerase my details\nsign in\nreplace Yes with sam@example.org",
        "resign confirm",
        "verify\nfork at 4",
    ):
        fed_back(service.answer(ada, typed))
    assert len(letters) > 20
