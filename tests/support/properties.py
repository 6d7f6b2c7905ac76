"""What must hold of the order parser and the reply reader, whatever they are given.

Each property draws its own case from a seeded Random. The test suite runs a few of each; tools/fuzz.py runs many.
"""

import re
import textwrap
from contextlib import contextmanager, suppress
from functools import cache
from random import Random

from pbem.engine.orders import End
from pbem.engine.parsing.reader import read
from pbem.history.formats import format_of, installed, plain
from pbem.mail.reading import UnreadableMail, read_body, read_bounce, read_envelope_sender, read_heading
from pbem.playtest.match import Match
from tests.mail.clients import CLIENTS
from tests.mail.reading.bounces import FORMS
from tests.mail.reading.parts import SAMPLE, SPLINTERS

MOVES = 25


@cache
def _sample(id):
    """A ruleset's grammar, and the orders of a short game of random play."""
    format, random = format_of(id), Random(0)
    match = Match(format, min(format.ruleset.seats), 0, {})
    grammar, orders = match.game.grammar, []
    while match.asked and match.moves < MOVES:
        desk = match.game.desk(match.asked[0])
        played = format.ruleset.spar(desk, random)
        orders += [*played, *format.ruleset.random_orders(desk, random)]
        match.play(match.asked[0], played)
    return format, grammar, [order for order in orders if order != End()]


def _game(random):
    return _sample(random.choice(sorted(installed())))


@contextmanager
def _case(case):
    try:
        yield
    except Exception as error:
        error.add_note(f"Given {case!r:.3000}")
        raise


HABITS = [
    lambda line: line[0].upper() + line[1:] + ".",
    lambda line: line.replace("'", "’").replace(" - ", " – "),
    lambda line: line.replace(" ", "\u00a0"),
    lambda line: line.replace(" ", "  ") + " \t",
    lambda line: f"\ufeff{line}\u200b",
    lambda line: f"{line} 👍🏽",
    *(
        lambda line, bullet=bullet: bullet + line
        for bullet in ("- ", "• ", "  *   ", "1. ", "12)\t", "a) ", "– ", "o\t", "\uf0b7 ", "➢ ")
    ),
]


def orders_read_the_same_however_they_are_typed(random):
    _, grammar, orders = _game(random)
    meant = [*random.choices(orders, k=3), End()]
    width = random.randint(60, 80)
    typed = [random.choice(HABITS)(str(order)) for order in meant]
    lines = [
        piece for line in typed for piece in textwrap.wrap(line, width, break_long_words=False, break_on_hyphens=False)
    ]
    with _case(lines):
        reading = read(grammar, ["Hello all,", "", *lines, "", "Ada"], chat=True)
        assert (reading.problems, [line.order for line in reading.lines]) == ([], meant)


ODDITIES = [
    *[
        "if",
        "then",
        "else",
        "and",
        "to",
        "with",
        "on",
        "at",
        "for",
        "from",
        "as",
        ",",
        ";",
        ":",
        ".",
        "-",
        "'",
        '"',
        "(",
        ")",
        "#",
        "//",
        "*",
        "?",
        "!",
        "@",
        "0",
        "-1",
        "x",
        "Try:",
        "check",
        "hold",
        "\\",
        "%",
        "{",
        "[",
    ],
    *("\n", "\n", "\0", "٣", "²", "ß", "İ", "ſ", "K", "\u202e", "🙂", "9" * 12, "9" * 5000, "1e9", "a0", "z99"),
]


def any_text_is_read_without_a_crash_and_what_is_read_is_a_sound_order(random):
    format, grammar, orders = _game(random)
    words = " ".join(map(str, random.choices(orders, k=random.randint(1, 2)))).split()
    vocabulary = [word for verb in grammar.verbs for word in (*verb.words, *verb.usage.lower().split())]
    for _ in range(random.randint(1, 4)):
        at, word = (
            random.randrange(len(words) + 1),
            random.choice(random.choice([ODDITIES, vocabulary, words or ["a"]])),
        )
        if at < len(words) and random.random() < 0.2:
            cut = random.randrange(len(words[at]) + 1)
            words[at] = words[at][:cut] + word + words[at][cut + 1 :]
        else:
            words[at : at + random.randint(0, 2)] = [word] * random.choice([0, *[1] * 20, 2, 300])
    with _case(text := " ".join(words)):
        reading = read(grammar, text.split("\n"), chat=random.random() < 0.7)
        for line in reading.lines:
            assert format.order(plain(line.order)) == line.order
        assert all(problem.reason for problem in reading.problems)


def no_order_on_a_line_of_its_own_is_dropped_in_silence(random):
    _, grammar, orders = _game(random)
    chat = [
        "Hi Ben,",
        "",
        "Thanks",
        "--",
        "with love",
        "Ada",
        "What a week it has been, and I am sorry to say that I will",
    ]
    order = random.choice(orders)
    lines = [*random.choices(chat, k=2), str(order), *random.choices(chat, k=2)]
    with _case(lines):
        reading = read(grammar, lines, chat=True)
        assert order in [line.order for line in reading.lines] or reading.problems or reading.unread


def a_reply_gives_what_was_typed_and_nothing_that_was_quoted(random):
    _, grammar, orders = _game(random)
    name, client = random.choice(list(CLIENTS.items()))
    meant = random.choices(orders, k=2)
    quoted = ["Your move.", *map(str, random.choices(orders, k=3)), "", "end"]
    place = random.choice(["top", "bottom", "inline"]) if client.mark else "top"
    raw = client.reply(list(map(str, meant)), quoted, place, html_only=random.random() < 0.5)
    with _case((name, raw)):
        reading = read(grammar, [line.text if line.kind == "typed" else "" for line in read_body(raw)], chat=True)
        assert (read_heading(raw).robot, reading.problems, [line.order for line in reading.lines]) == (None, [], meant)


@cache
def _mails():
    replies = [client.reply(["pass"], ["Your move."], html_only=only) for client in CLIENTS.values() for only in (0, 1)]
    return [*[SAMPLE] * 10, *replies, *(raw for raw, _, _ in FORMS.values())]


def any_bytes_give_clean_text_or_a_named_cause(random):
    raw = bytearray(random.choice(_mails()))
    for _ in range(random.randint(1, 6)):
        other, at = random.choice(_mails()), random.randrange(len(raw) + 1)
        start = random.randrange(len(other))
        piece = random.choice([random.choice(SPLINTERS), random.randbytes(3), other[start:][: random.randint(1, 80)]])
        raw[at : at + random.randint(0, 8)] = piece * random.choice([*[1] * 50, 30, 3000])
    with _case(raw := bytes(raw)):
        heading, bounce = read_heading(raw), read_bounce(raw, random.choice([None, "<>"]))
        texts = [heading.sender, heading.subject, heading.message_id, *heading.recipients, read_envelope_sender(raw)]
        texts += [bounce.reason] if bounce else []
        with suppress(UnreadableMail):
            texts += [line.text + line.remark for line in read_body(raw)]
        assert not re.search("[\0\r\n\ud800-\udfff]", "".join(texts))
        assert not bounce or not re.search("[\0\ud800-\udfff]", bounce.returned)


PROPERTIES = [
    orders_read_the_same_however_they_are_typed,
    any_text_is_read_without_a_crash_and_what_is_read_is_a_sound_order,
    no_order_on_a_line_of_its_own_is_dropped_in_silence,
    a_reply_gives_what_was_typed_and_nothing_that_was_quoted,
    any_bytes_give_clean_text_or_a_named_cause,
]
