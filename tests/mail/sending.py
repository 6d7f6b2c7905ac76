"""Answer Ada's first letter with a mail built part by part, and see what the service makes of it."""

import re
from dataclasses import dataclass

from tests.mail.reading.parts import part
from tests.support.system import to


@dataclass
class Outcome:
    # The orders that the receipt lists as taken, and all its words. Both are empty if there is no receipt.
    ran: list[str]
    words: str


def plain(text):
    return part("text/plain; charset=utf-8", text)


def html(text):
    return part("text/html; charset=utf-8", text)


def send(system, content, *headers, subject="Re: {}", envelope="ada@example.org"):
    system.create()
    letter = to("Ada", system.letters())
    head = [*headers, "From: Ada <ada@example.org>", f"To: {letter.reply_to}", "Message-ID: <1@example.org>"]
    head += [f"Subject: {subject.format(letter.subject)}", ""]
    content = content(letter) if callable(content) else content
    system.receive("\r\n".join(head).encode() + content, envelope)
    words = " ".join(letter.words for letter in system.letters())
    return Outcome(re.findall(r'- (?:Waiting|Carried out): "(.*?)"', words), words)
