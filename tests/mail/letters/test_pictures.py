"""A letter's HTML part: its picture, its tables, its size, and what happens when it is quoted back."""

import asyncio
import html
import io
import re
import threading
from datetime import UTC, datetime
from email import policy
from email.message import EmailMessage

import pytest
from PIL import Image

from pbem.engine import Attachment, Diagram, Items, Paragraph, Picture, Row, Section, Table
from pbem.engine.render.report import as_text
from pbem.history.formats import format_of
from pbem.mail.inbound.intake import Intake
from pbem.mail.letters.compose import compose
from pbem.mail.letters.pictures import illustrated, rendered
from pbem.mail.outbound.outbox import BACKLOG, Outbox
from pbem.mail.reading.formats.html import html_lines
from pbem.service.pictures.png import rasterised
from tests.support.system import MAILBOX, Letter, to

NOW = datetime(2027, 1, 4, tzinfo=UTC)


def quick(svg):
    return b"\x89PNG" + svg.encode()[-300:]


class Posted(list):
    async def send(self, sender, letter):
        self.append(letter.raw)


async def sent(system, rasteriser):
    posted = Posted()
    outbox = Outbox(system.service, MAILBOX, posted, rasteriser=rasteriser)
    while await outbox.send_due():
        pass
    return posted


def kinds(letter):
    return [part.get_content_type() for part in letter.message.walk()]


@pytest.fixture
def waiting(system):
    """The service, with one letter written and not yet sent."""
    system.create("warlords", "Ada", "Bot")
    system.work()
    return system


async def test_a_letter_leaves_with_a_png_in_place_of_the_text_map_and_all_else_as_it_was(waiting):
    written = Letter(waiting.store.outbox.sendable(waiting.time)[0].raw)
    [raw] = await sent(waiting, rasterised)
    letter = Letter(raw)
    assert kinds(letter) == ["multipart/alternative", "text/plain", "multipart/related", "text/html", "image/png"]
    *_, png = letter.message.walk()
    assert Image.open(io.BytesIO(png.get_content())).width == 960
    assert png.get_content_disposition() == "inline"
    assert f'<img src="cid:{png["Content-ID"].strip("<>")}" alt="The board: Red Warlord on a13' in letter.html
    assert [mark in letter.html for mark in ("<pre", "## is a blockade", "<!--")] == [False] * 3
    assert (letter.text, letter.message.items()) == (written.text, written.message.items())
    assert "R@" in letter.text
    assert max(map(len, raw.partition(b"\r\n\r\n")[2].split(b"\r\n"))) <= 100


@pytest.mark.parametrize("rasteriser", [None, lambda svg: rasterised(svg[1:])], ids=["turned off", "fails"])
async def test_with_no_png_the_letter_goes_with_its_text_map(waiting, rasteriser):
    [letter] = map(Letter, await sent(waiting, rasteriser))
    assert kinds(letter) == ["multipart/alternative", "text/plain", "text/html"]
    assert ("<pre" in letter.html, "<img" in letter.html) == (True, False)


async def test_moves_and_incoming_mail_go_on_while_a_picture_is_being_made(waiting):
    def held(svg):
        began.set()
        assert gate.wait(60)
        return quick(svg)

    began, gate = threading.Event(), threading.Event()
    letter = Letter(waiting.store.outbox.sendable(waiting.time)[0].raw)
    sending = asyncio.create_task(sent(waiting, held))
    assert await asyncio.to_thread(began.wait, 60)
    position = waiting.game.position
    waiting.receive(letter.reply("ready"))
    Intake(waiting.service, MAILBOX).handle_next()
    assert (waiting.game.position > position, sending.done()) == (True, False)
    gate.set()
    assert len(await sending) == 1


async def test_a_backlog_clears_without_pictures(waiting):
    waiting.time += BACKLOG + 1
    assert "image/png" not in kinds(Letter((await sent(waiting, quick))[0]))


def test_a_second_attempt_sends_the_same_bytes(waiting):
    raw = waiting.store.outbox.sendable(waiting.time)[0].raw
    assert rendered(raw, rasterised) == rendered(raw, rasterised) != raw


@pytest.mark.parametrize("rasteriser", [quick, None])
def test_a_letter_that_the_email_package_wrote_before_an_upgrade_is_sent_whole(rasteriser):
    written = compose(
        MAILBOX, NOW, "a@example.org", "x", illustrated([Section("", [Paragraph("Zoë")])], Picture("", "x"))
    )
    page, svg = [part for part in Letter(written.raw).message.walk() if not part.is_multipart()][1:]
    message = EmailMessage(policy.SMTP)
    message.set_content("Zoë", cte="quoted-printable")
    message.add_alternative(page.get_content(), subtype="html", cte="quoted-printable")
    message.get_payload(1).add_related(svg.get_content(), *svg.get_content_type().split("/"), cid=svg["Content-ID"])
    message.add_attachment("orders", filename="orders.txt")
    letter = Letter(rendered(message.as_bytes(), rasteriser))
    assert (letter.text, letter.files, "Zoë" in letter.html) == ("Zoë\n", {"orders.txt": "orders"}, True)
    assert ("<img" in letter.html, "image/png" in kinds(letter)) == (bool(rasteriser),) * 2
    assert not any(part.defects for part in letter.message.walk())


def test_words_and_file_names_cannot_pass_for_the_parts_of_a_letter():
    words = 'a\nContent-Type: multipart/related; boundary="x"\n\n--x\n--x--\n.\nZoë = \n' + "long " * 400
    blocks = [
        Diagram(words.split("\n")),
        Attachment('a"\r\nX-Added: 1', words, template=False),
        Attachment("Zoë", words),
    ]
    sections = illustrated([Section("", blocks)], Picture("", "x"))
    letter = Letter(rendered(compose(MAILBOX, NOW, "a@example.org", words, sections).raw, quick))
    assert letter.text == as_text(sections) + "\n"
    assert (list(letter.files), kinds(letter).count("image/png")) == (['a" X-Added: 1', "Zoë.txt"], 1)
    assert not any(part.defects or "X-Added" in part for part in letter.message.walk())


def test_a_picture_that_cannot_be_drawn_stops_nothing(system, monkeypatch, caplog):
    monkeypatch.setattr(format_of("warlords").ruleset, "picture", lambda desk, facts: 1 / 0)
    system.create("warlords", "Ada", "Bot")
    [letter] = system.letters()
    assert ("<pre" in letter.html, "cid:" in letter.html, "could not be drawn" in caplog.text) == (True, False, True)


def test_each_game_of_a_digest_has_its_own_picture_and_a_failed_one_leaves_the_others():
    def game(name):
        return illustrated([Section(name, [Paragraph("News.")])], Picture(name, name))

    raw = compose(MAILBOX, NOW, "ada@example.org", "News", [*game("one"), *game("two"), *game("six")]).raw
    letter = Letter(rendered(raw, lambda svg: rasterised(svg) if svg == "two" else quick(svg)))
    assert (re.findall('alt="(.*?)"', letter.html), kinds(letter).count("image/png")) == (["one", "six"], 2)


def test_a_digest_is_written_with_the_picture_of_its_game(system):
    system.create("warleader")
    letter = to("Ben", system.letters())
    system.answer(letter, "digest on")
    system.answer(letter, "end")
    [digest] = [letter for letter in system.wait(25) if "Today's news" in letter.subject]
    assert 'alt="The map of' in digest.html


async def test_the_picture_comes_before_the_story_and_the_hand_is_a_table(waiting):
    waiting.letters()
    waiting.play_on(1)
    waiting.work()
    [letter] = map(Letter, await sent(waiting, quick))
    assert letter.html.index("Reply") < letter.html.index("<img") < letter.html.index("What happened")
    assert letter.text.index("What happened") < letter.text.index("a  b  c")
    card = waiting.game.desk(0).view.hand[0].name
    assert re.search(rf"Your hand.*<table.*<th scope=\"row\"[^>]*>[^<]*{card}", letter.html.replace("\xa0", " "), re.S)


def test_names_stay_text():
    name = '--><!--end of sketch--><b a="x">&lt;'
    sections = [Section(name, [Table([name], [Row(name, [name], name)])])]
    raw = compose(MAILBOX, NOW, "a@example.org", "x", illustrated(sections, Picture("x", name))).raw
    page = Letter(rendered(raw, quick)).html
    assert ("<b " in page, "<!--" in page, html.unescape(page).count(name)) == (False, False, 5)


def runs_nothing(system, page):
    """As a browser lays it out, and as a client that gives each cell and alt text a line of its own."""
    exploded = re.sub(r"</?t[dh]\b[^>]*>", "<br>", re.sub(r'<img[^>]* alt="(.*?)"[^>]*>', r"<p>\1</p>", page))
    return not any(system.would_act_on(list(html_lines(each))) for each in (page, exploded))


@pytest.mark.parametrize("ruleset", ["warlords", "lshtg", "warleader"])
async def test_a_letter_quoted_back_as_html_runs_nothing(system, ruleset):
    system.create(ruleset, "Ada", "Bot")
    system.play_on(3)
    system.work()
    [letter] = map(Letter, await sent(system, quick))
    assert ("<table" in letter.html, "<img" in letter.html) == (True, True)
    assert not re.search("is a blockade|in capitals|Marks:", letter.html.replace("\xa0", " "))
    assert "~" not in re.sub("(?s)<pre.*?</pre>", "", letter.html)
    assert runs_nothing(system, letter.html)
    reply, position = letter.reply(""), system.game.position
    reply.set_content(f"<html><body><p>Thanks</p>{letter.html}</body></html>", subtype="html")
    system.receive(reply)
    system.work()
    assert system.game.position == position


@pytest.mark.parametrize(
    "long",
    [
        [Section("Log", [Items([f"Zoë's line {n} of the story." for n in range(5000)])])],
        [Section("Log", [Table(["a", "b"], [Row(f"row {n}", ["x", "y"]) for n in range(2000)])])],
        [Section(f"Move {n}", [Paragraph("Something happened.")]) for n in range(1500)],
        [Section("", [Paragraph("é " * 60_000)])],
    ],
    ids=["list", "table", "sections", "paragraph"],
)
def test_html_that_gmail_would_clip_is_cut_and_the_whole_text_attached(long):
    sections = [Section("", [Paragraph("First words.")]), *long, Section("", [Paragraph("Reference abc")])]
    letter = Letter(compose(MAILBOX, NOW, "ada@example.org", "Log", sections).raw)
    assert len(letter.message.get_body(("html",)).as_bytes()) < 95_000
    assert re.search("First words.*in whole-letter.txt.*Reference abc", letter.html, re.S)
    [file] = letter.message.iter_attachments()
    assert letter.text.strip() in file.get_content().replace("\r\n", "\n")
