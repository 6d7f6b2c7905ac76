"""An attached order template runs only once its player has edited it."""

import textwrap
from datetime import UTC, datetime
from email.message import EmailMessage

import pytest

from pbem.engine.render.report import Attachment, Section
from pbem.mail.letters.compose import compose
from pbem.mail.reading import read_body
from tests.support.system import MAILBOX, Letter

TEMPLATE = "# Zoë's orders\nsummon Archer\n# move Archer to f7\nend"


@pytest.fixture
def raw():
    sections = [Section("Orders", [Attachment("turn 3\n", TEMPLATE)])]
    return compose(MAILBOX, datetime(2027, 1, 4, tzinfo=UTC), "zoe@example.org", "Turn 3", sections).raw


@pytest.fixture
def file(raw):
    [part] = Letter(raw).message.iter_attachments()
    assert part.get_filename() == "turn-3-.txt"
    return part.get_content().replace("\r\n", "\n")


def orders(raw):
    return [line.text for line in read_body(raw) if line.kind == "typed" and line.text[:1].islower()]


def reply(body="", file=None):
    message = EmailMessage()
    message.set_content(body)
    if file:
        message.add_attachment(file, "application", "octet-stream", filename="turn-3.txt")
    return message.as_bytes()


def test_a_letter_sent_back_whole_runs_nothing(raw):
    assert orders(raw) == []


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
def test_saving_a_template_is_not_editing_it(file, encoding):
    assert orders(reply("pass", (file.replace("\n", " \r\n") + "\r\n").encode(encoding))) == ["pass"]


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("# move", "move", ["summon Archer", "move Archer to f7", "end"]),
        ("summon Archer\n", "", ["end"]),
        ("\nend\n", "\nend\nhelp\n", ["summon Archer", "end", "help"]),
    ],
)
def test_any_edit_makes_the_whole_file_run(file, old, new, expected):
    assert orders(reply(file=file.replace(old, new).encode("utf-16"))) == expected


def test_a_template_that_a_client_shows_in_the_body_is_not_run_either(file):
    wrapped = "\n".join(textwrap.fill(line, 40) for line in file.splitlines())
    assert orders(reply(f"pass\n\n{wrapped}\nhelp")) == ["pass", "help"]
