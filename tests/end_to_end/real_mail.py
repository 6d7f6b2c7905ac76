"""Play through real mail servers."""

import os
import re
import subprocess
import sys
from pathlib import Path

from tests.support.mail_servers import PATIENCE, eventually
from tests.support.system import Letter

PBEM = Path(sys.executable).with_name("pbem")
PEOPLE = [{"name": "Ada", "email": "ada@example.net"}, {"name": "Ben", "email": "ben@example.net"}]


def pbem(folder, *arguments, **more):
    settings = os.environ | {"PBEM_SMTP_LISTEN": "off"}
    return subprocess.run([PBEM, *arguments], cwd=folder, env=settings, capture_output=True, timeout=PATIENCE, **more)


def play(postfix, dovecot, reply=Letter.reply):
    """Both players know only their mailboxes: they ask for a hint, and send it back as their orders."""
    final, moves = {}, 0
    while len(final) < 2:
        for letter in map(Letter, eventually(lambda: dovecot.take("ada") + dovecot.take("ben"), "a letter")):
            assert "not carried out" not in letter.subject, letter.text
            if re.search(r"ha(s|ve) won|draw", letter.subject):
                final[letter.to] = letter
            elif "Reply by" in letter.words:
                moves += bool(letter.hinted)
                postfix.send(reply(letter, letter.hinted or "hint"))
    return final, moves


def assert_played_out(server, final, moves):
    game = server.get(server.game)
    assert game["status"] == "finished"
    assert all(game["head"] in letter.text for letter in final.values())
    assert len([event for event in server.events() if event["type"] == "move_played"]) == moves >= 2
