"""How long turn letters are: python -m tools.benchmarks.letters [--games N] [--keep FOLDER] [RULESET]...

People play whole games by mail, and answer each letter with what "hint" would offer. A turn letter is one that asks for
a turn, the first included. Lines are those of its text part, blank ones too. Rows are those as a phone wraps them.
"""

import argparse
import statistics
import sys
import tempfile
import textwrap
from pathlib import Path
from random import Random
from unittest.mock import patch

from pbem.service.play import help
from tests.support.system import System

PHONE_WIDTH = 40
# The players, who move one seat along with each game, and the options.
SET_UPS = {
    "warlords": [("Ada Bot", {}), ("Ada Ben", {}), ("Ada Bot", {"rules": "balanced"}), ("Ada Bot Bot2", {}),
                 ("Ada Bot Bot2 Bot3", {})],
    "lshtg": [("Ada Bot", {}), ("Ada Ben", {"map": "small"}), ("Ada Bot", {"map": "crossing"}),
              ("Ada Bot Bot2", {"rules": "balanced"}), ("Ada Bot Bot2 Bot3", {"map": "small"})],
    "warleader": [("Ada Bot", {}), ("Ada Ben", {}), ("Ada Bot", {"scenario": "toll-hill"}),
                  ("Ada Bot", {"scenario": "cold-kilns"})],
}  # fmt: skip


def turn_letters(ruleset, players, options, number, folder):
    names, system = players.split(), System(folder)
    names = names[number % len(names) :] + names[: number % len(names)]
    system.create(ruleset, *names, **options)
    latest = {letter.to: letter for letter in system.letters()}
    while system.asked and set(system.game.people) - set(system.game.play.pending.out):
        game, seat = system.game, system.asked[0]
        letter = latest[f"{names[seat].lower()}@example.org"]
        if game.prompt_for(seat).question.pace == "turn":
            yield letter
        for orders in (help.hint(game, seat), game.prompt_for(seat).question.default):
            latest |= {answer.to: answer for answer in system.answer(latest[letter.to], orders)}
            if system.game.position > game.position:
                break
            print(f"This hint was refused, so the turn goes by default: {orders!r}", file=sys.stderr)
        assert system.game.position > game.position, latest[letter.to].text
    system.store.close()


def rows(text):
    return sum(len(textwrap.wrap(line, PHONE_WIDTH)) or 1 for line in text.splitlines())


def figures(title, texts):
    lines = sorted(len(text.splitlines()) for text in texts)
    return (
        f"{title}: {len(texts)} letters. Lines: median {statistics.median(lines):g}, 90th percentile "
        f"{lines[len(lines) * 9 // 10]}, most {lines[-1]}. Median rows {statistics.median(map(rows, texts)):g}, "
        f"characters {statistics.median(map(len, texts)):,.0f}."
    )


def measure(ruleset, games, first, keep):
    every = []
    for set_up, (players, options) in enumerate(SET_UPS[ruleset]):
        texts = []
        for number in range(first, first + games):
            with (
                tempfile.TemporaryDirectory() as folder,
                patch("pbem.service.lobby.creating.secrets", token_bytes=Random(f"{set_up} {number}").randbytes),
                # A mail's bytes are mixed into the dice, and differ from run to run.
                patch("pbem.mail.inbound.correspondence.Mail.entropy", "0" * 64),
            ):
                for count, letter in enumerate(turn_letters(ruleset, players, options, number, Path(folder)), 1):
                    texts.append(letter.text)
                    if keep:
                        (keep / f"{ruleset}-{set_up}-{number}-{count:03}.txt").write_text(letter.text)
                        (keep / f"{ruleset}-{set_up}-{number}-{count:03}.eml").write_bytes(letter.raw)
        print(figures(" ".join(["   ", players, *options.values()]), texts), flush=True)
        every += texts
    print(figures(ruleset, every), flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rulesets", nargs="*", default=SET_UPS)
    parser.add_argument("--games", type=int, default=4, help="of each set-up")
    parser.add_argument("--first", type=int, default=0, help="the first game's number, from which its dice follow")
    parser.add_argument("--keep", type=Path, help="a folder to write the letters to")
    arguments = parser.parse_args()
    if arguments.keep:
        arguments.keep.mkdir(parents=True, exist_ok=True)
    for ruleset in arguments.rulesets:
        measure(ruleset, arguments.games, arguments.first, arguments.keep)


if __name__ == "__main__":
    main()
