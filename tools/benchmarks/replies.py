"""Score a file of replies by mail: `make score FILE=cases.jsonl`. docs/developing/reading.md describes the file.

Each reply answers a real letter, in a fork of its game. It is compared with what it means by playing both under the
same dice. One that is asked about is answered "yes", and compared again.
"""

import argparse
import json
import tempfile
from collections import Counter, defaultdict
from contextlib import closing
from pathlib import Path

from pbem.engine.desk import as_lines
from pbem.engine.dice import Stream
from pbem.engine.run import decide
from pbem.history.audit import export
from pbem.history.audit.verify import audit
from pbem.history.events import MovePlayed
from pbem.service.lobby import creating
from pbem.service.people.seat_holders import hand_over
from pbem.service.transactions.actor import OPERATOR
from pbem.service.transactions.committing import transact
from tests.support.system import System, to

SENDER = "Sam"
VERDICTS = "same", "after yes", "wrong offer", "refused", "misread"
_SEEDS = b"one", b"two", b"three"


def effect(game, seat, orders):
    """The game as these orders leave it, under each of a few sets of dice."""
    if not orders:
        return None
    plays = (decide(game.play, seat, as_lines(orders), Stream(seed, [], 1), game.position + 1).play for seed in _SEEDS)
    return [(play.state, [prompt.question for prompt in play.pending.prompts]) for play in plays]


class Scorer:
    def __init__(self, system, folder):
        self.system, self.folder, self.imported = system, folder, {}

    def _fork(self, case):
        service = self.system.service
        if case["game"] not in self.imported:
            with (self.folder / case["game"]).open("rb") as file:
                read = export.read(file)
            made = transact(service, OPERATOR, lambda uow: creating.imported(uow, read, audit(read), []))
            self.imported[case["game"]] = made.row.id
        parent = self.imported[case["game"]]
        fork = transact(service, OPERATOR, lambda uow: creating.fork(uow.open(parent), case["at"]))
        self.system.id, seat = fork.row.id, fork.game.names.index(SENDER)
        self.system.as_operator(lambda update: hand_over(update, seat, "sam@example.org"))
        return seat

    def _played(self, before, seat):
        events = (
            before.format.decode(link.body) for link in self.system.store.events.links(before.id, before.position)
        )
        moves = [event for event in events if isinstance(event, MovePlayed) and event.seat == seat]
        return [line.order for move in moves for line in move.lines]

    def _said(self, game, seat):
        messages = [m for m in self.system.service.directory.messages(game.id) if m.sender == seat]
        return [{"to": None if m.addressee is None else game.names[m.addressee], "text": m.text} for m in messages]

    def score(self, case):
        """The verdict, the orders that ran, and the answer to the reply."""
        system, seat = self.system, self._fork(case)
        letter, before = to(SENDER, system.letters()), system.game
        meant = effect(before, seat, [before.grammar.parse(text) for text in case["means"]])
        answer = system.answer(letter, case["typed"])[0]
        played, said = self._played(before, seat), self._said(before, seat)
        if (played and effect(before, seat, played) != meant) or any(m not in case.get("says", said) for m in said):
            return "misread", played, answer
        if played or not meant:
            return "same", played, answer
        if "yes" not in answer.examples:
            return "refused", played, answer
        system.answer(answer, "yes")
        played = self._played(before, seat)
        return "after yes" if effect(before, seat, played) == meant else "wrong offer", played, answer


def scores(file, only=""):
    cases = [json.loads(line) for line in file.read_text("utf-8").splitlines() if line.strip()]
    with tempfile.TemporaryDirectory() as folder:
        system = System(Path(folder))
        with closing(system.store):
            scorer = Scorer(system, file.parent)
            yield from ((case, *scorer.score(case)) for case in cases if only in case["id"])


def table(counts):
    yield f"{'':22}{'replies':>8}" + "".join(f"{verdict:>12}" for verdict in VERDICTS) + "   at once  or after yes"
    for (ruleset, kind), count in sorted(counts.items()):
        total, same = count.total(), count["same"]
        shares = f"{same / total:10.0%}{(same + count['after yes']) / total:14.0%}" * (kind == "orders")
        yield f"{ruleset:12}{kind:10}{total:8}" + "".join(f"{count[verdict]:12}" for verdict in VERDICTS) + shares


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--only", default="", help="score the cases with this in their id")
    parser.add_argument("--answers", action="store_true", help="print the answer to each reply that was not the same")
    arguments = parser.parse_args()
    counts, longest = defaultdict(Counter), 0
    for case, verdict, played, answer in scores(arguments.file, arguments.only):
        kind = case["style"] if case["style"] in ("trap", "chat") else "orders"
        counts[case["ruleset"], kind][verdict] += 1
        if verdict in ("after yes", "wrong offer", "refused"):
            longest = max(longest, len(answer.text.splitlines()))
        if verdict == "misread" or (verdict != "same" and kind == "orders"):
            print(f"{case['id']}: {verdict}\n  typed  {case['typed']!r}\n  means  {case['means']}")
            print(f"  played {[str(order) for order in played]}" + f"\n{answer.text}" * arguments.answers)
    print(*table(counts), f"The longest answer that asked or refused had {longest} lines.", sep="\n")
    raise SystemExit(any(count["misread"] for count in counts.values()))


if __name__ == "__main__":
    main()
