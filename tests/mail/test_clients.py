"""Replies from each mail program, typed above, below and inside the quote."""

import pytest

from pbem.engine.language import read
from pbem.mail.reading import read_body, read_heading
from tests.engine.test_language import GRAMMAR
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
        # Nothing tells these lines from the quote, so the receipt names them and says where orders go.
        assert (orders, [line.kind for line in body if "Archer" in line.text]) == ([], ["uncertain"])
