"""Play a game to its end on a running server."""

import re

from tests.end_to_end.server import PATIENCE

PEOPLE = [{"name": "Ada", "email": "ada@example.org"}, {"name": "Ben", "email": "ben@example.org"}]


def play_by_mail(server, relay, after_reply=lambda reply: None):
    """Both players know only their letters: they ask for a hint, and send it back as their orders."""
    seen, final, moves = set(), {}, 0
    while len(final) < 2:
        letter = relay.letters.get(timeout=PATIENCE)
        # A crash may send a letter twice; mail systems drop the copy by its Message-ID.
        if (id := str(letter.message["Message-ID"])) in seen:
            continue
        seen.add(id)
        assert "not carried out" not in letter.subject, letter.text
        if re.search(r"ha(s|ve) won|draw", letter.subject):
            final[letter.to] = letter
        elif "Reply by" in letter.words:
            orders = letter.hinted or "Hint"
            moves += bool(letter.hinted)
            reply = letter.reply(f"Hello,\n\n{orders}\n\nBest wishes\nSent from my phone")
            server.mail(reply)
            after_reply(reply)
    return final, moves


def played(server):
    return [event for event in server.events() if event["type"] == "move_played"]
