"""What every letter has around its words: a first and last line, and a way to stop mail."""

import re
from collections.abc import Sequence
from urllib.parse import quote

from msgspec.structs import replace

from pbem.engine.render.report import Paragraph, Section
from pbem.mail.addresses import Mailbox
from pbem.mail.letters.compose import Threading, compose
from pbem.service.core import Service
from pbem.service.people.tokens import memo_token
from pbem.storage.rows import Letter

# A letter that can be answered opens and closes like this, so that it is known even when quoted with no marks.
FIRST_LINE = re.compile(r"\W*pbem: (?:.*\sgame\s[a-z2-7]{8}\b|a\sletter\sfrom\sthe\sreferee)")
LAST_LINE = re.compile(r".*\b(?:[a-z2-7]{8}-\d+[a-z](?:[a-z2-7]{4})?|(?:me|ok)-(?:[a-z2-7]{8}){1,2})-[a-z2-7]{16}\W*$")
PLAIN_OPENING = "a letter from the referee"


class Composer:
    def __init__(self, service: Service, mailbox: Mailbox) -> None:
        self.service, self.mailbox = service, mailbox

    def letter(
        self,
        to: str,
        subject: str,
        sections: Sequence[Section],
        token: str | None = None,
        *,
        opening: str = PLAIN_OPENING,
        threading: Threading | None = None,
    ) -> Letter:
        if token:
            *body, foot = sections if sections and sections[-1].compact else [*sections, Section("", [])]
            foot = replace(foot, blocks=[*foot.blocks, Paragraph(f"Reference {token}")])
            sections = [Section("", [Paragraph(f"pbem: {opening}")]), *body, foot]
        return compose(self.mailbox, self.service.now(), to, subject, sections, token, threading, self._unsubscribe(to))

    def _unsubscribe(self, to: str) -> list[str]:
        if not (person := self.service.directory.person(to)):
            return []
        token, url = memo_token(person, "stop"), self.service.config.public_url
        by_mail = f"mailto:{quote(self.mailbox.reply_address(token), safe='@')}?subject={token}"
        return [*([f"{quote(url, safe=':/[]%')}/unsubscribe/{token}"] if url else []), by_mail]
