"""Replies from each mail program, typed above, below and inside the quote."""

import pytest

from pbem.engine.parsing.reader import read
from pbem.mail.reading import read_body, read_heading, stamped
from tests.engine.parsing.small_game import GRAMMAR
from tests.mail.clients import CLIENTS

TYPED = [
    "1. Summon an\u00a0Archer.",
    "2. If my mind points >= 4 then cast Hurt on Ben Ng’s Fire Lizard for 3 otherwise summon Ice Beast at b13.",
]
CLEAN = ["summon Archer", "if mp >= 4 then cast Hurt on Green Fire Lizard for 3 else summon Ice Beast at b13"]
LETTER = ["Your move.", "resign confirm", "", "summon Blob", "end"]


@pytest.mark.parametrize("html_only", [False, True], ids=["plain", "HTML only"])
@pytest.mark.parametrize("place", ["top", "bottom", "inline"])
@pytest.mark.parametrize("name", CLIENTS)
def test_a_reply_gives_the_clean_orders_or_none_and_never_the_quoted_ones(name, place, html_only):
    client = CLIENTS[name]
    raw = client.reply(TYPED, LETTER, place, html_only)
    body = read_body(raw)
    reading = read(GRAMMAR, [line.text if line.kind == "typed" else "" for line in body], chat=True)
    orders = [str(line.order) for line in reading.lines]
    assert (read_heading(raw, "ada@example.org").robot, reading.problems) == (None, [])
    if place == "top" or client.mark or (html_only and name == "Yahoo"):
        assert orders == CLEAN
    else:
        # Nothing tells these lines from a quote that is not our whole letter, so the receipt names them.
        assert (orders, [line.kind for line in body if "Archer" in line.text]) == ([], ["uncertain"])


@pytest.fixture
def letter(system):
    """Ada's first letter, in a game against Ben."""
    system.create()
    return system.letters()[0]


def answer(system, letter, raw):
    system.receive(f"In-Reply-To: {letter.message['Message-ID']}\r\n".encode() + raw)
    return system.letters()[0]


@pytest.mark.parametrize("name", [name for name, client in CLIENTS.items() if not client.mark])
def test_below_a_real_letter_an_order_runs_even_if_the_quote_has_no_marks(system, letter, name):
    answer(system, letter, CLIENTS[name].reply(["Ready."], letter.text.splitlines(), "bottom"))
    assert system.asked == [1]


def test_what_stood_below_a_letter_in_an_earlier_reply_does_not_run(system, letter):
    outlook = CLIENTS["Outlook"]
    earlier = [*outlook.attribution.splitlines(), *letter.text.splitlines(), "ready"]
    receipt = answer(system, letter, outlook.reply(["Oops"], ["Hello", *earlier]))
    assert (system.asked, "It stood in the quoted part" in receipt.words) == ([0, 1], True)


@pytest.mark.parametrize(
    ("name", "text", "asked", "words"),
    [
        ("orders.txt", "Ready\r\n", [1], "Waiting for Ben"),
        ("orders.txt", stamped("ready"), [0, 1], '"orders.txt" is just as we sent it'),
        ("orders.rtf", "ready", [0, 1], "must be saved as plain text"),
    ],
)
def test_an_attached_file_runs_or_the_receipt_says_why_not(system, letter, name, text, asked, words):
    reply = letter.reply("See the file")
    reply.add_attachment(text.encode("utf-16"), "application", "octet-stream", filename=name)
    system.receive(reply)
    assert (words in system.letters()[0].words, system.asked) == (True, asked)


def test_a_letter_that_comes_back_as_it_was_sent_is_not_answered_so_two_servers_fall_silent(system, letter):
    system.receive(letter.message.as_bytes(), sender="pbem@elsewhere.example")
    assert (system.letters(), system.asked) == ([], [0, 1])
