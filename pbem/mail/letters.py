"""Write the letters that notices call for: all that a seat is owed goes into one."""

import logging
import re
from collections import defaultdict
from dataclasses import replace

import msgspec

from pbem.campaign import receipts
from pbem.campaign.campaign import Campaign
from pbem.campaign.receipts import Receipt
from pbem.campaign.tokens import reply_token
from pbem.engine.report import Paragraph, Section, listed
from pbem.history import briefing
from pbem.history.game import Game
from pbem.mail.addresses import Mailbox
from pbem.mail.compose import compose
from pbem.mail.guard import Guard
from pbem.storage import StorageError
from pbem.storage.rows import Alert, Commit, Letter, Notice, SeatRow

log = logging.getLogger(__name__)

# Every letter to a seat opens and closes like this, so that it is known even when quoted with no marks.
FIRST_LINE = re.compile(r"\W*pbem: .* game [a-z2-7]{8}\b")
LAST_LINE = re.compile(r".*\b[a-z2-7]{8}-\d+[a-z]-[a-z2-7]{16}\W*$")


class LetterWriter:
    def __init__(self, campaign: Campaign, mailbox: Mailbox, operator: str) -> None:
        self.campaign, self.store, self.mailbox, self.operator = campaign, campaign.store, mailbox, operator

    def write_all(self) -> bool:
        owed: defaultdict[tuple[str, int], list[Notice]] = defaultdict(list)
        for notice in self.store.notices(self.campaign.clock()):
            owed[notice.game, notice.seat].append(notice)
        for (game, seat), notices in owed.items():
            self._write(self.store.seats(game)[seat], notices)
        for alert in (alerts := self.store.alerts()):
            letter = self._compose(self.operator, f"[pbem] {alert.subject}", [Section("", [Paragraph(alert.text)])])
            self.store.commit(Commit(letters=[letter], alerts_done=[alert.id]))
        return bool(owed or alerts)

    def _compose(self, to: str, subject: str, sections: list[Section], token: str | None = None) -> Letter:
        return compose(self.mailbox, self.campaign.now(), to, subject, sections, token)

    def _write(self, row: SeatRow, notices: list[Notice]) -> None:
        commit = Commit(notices_done=[notice.id for notice in notices])
        owed = [msgspec.json.decode(notice.receipt, type=Receipt) for notice in notices if notice.receipt]
        game = None
        try:
            game = self.campaign.game(row.game)
            if row.email and (owed or game.position > row.told):
                commit.letters = [self._letter(game, row, owed)]
                commit.seats = [replace(row, told=game.position)]
        except StorageError:
            raise
        except Exception as error:
            log.exception("A letter of game %s could not be written.", row.game)
            text = f"Writing a letter failed with {type(error).__name__}. The log has more."
            commit.alerts = [Alert(f"A report of game {row.game} could not be written", text)]
            commit.stuck = row.game
            commit.letters = [self._apology(game, row, row.email, owed)] if row.email else []
        self.store.commit(commit)

    def _letter(self, game: Game, row: SeatRow, owed: list[Receipt]) -> Letter:
        assert row.email
        seat, prompt = row.seat, game.prompt_for(row.seat)
        token = reply_token(row, prompt.id if prompt else None)
        name = game.play.ruleset.name
        standing, *rest = briefing.report(game, seat, self.campaign.seen(game, seat, row.told))
        rivals = listed(other for other in game.names if other != game.names[seat])
        sections = [
            Section("", [Paragraph(f"pbem: {name} game {game.id}, against {rivals}")]),
            *(section for receipt in owed for section in receipts.verdict(receipt)),
            standing,
            *(section for receipt in owed for section in receipts.remarks(receipt)),
            *receipts.answers(game, seat, tuple(word for receipt in owed for word in receipt.requests)),
            *rest,
            _footer(game, token, first=row.told == 0),
        ]
        failed = "Orders not carried out. " if owed and owed[-1].failed else ""
        subject = f"[{name} {game.id}] {failed}{briefing.headline(game, seat)}"
        return self._compose(row.email, subject, Guard(game.grammar).sections(sections), token)

    def _apology(self, game: Game | None, row: SeatRow, to: str, owed: list[Receipt]) -> Letter:
        prompt = game.prompt_for(row.seat) if game else None
        words = [
            f"pbem: your game {row.game}",
            *(receipt.reason or "Your last message was taken." for receipt in owed),
            "A fault in the referee kept your report from being written, and the operator has been told.",
            "The game itself is safe. No deadline passes, and the report will follow once that is fixed.",
            f"Reference {(token := reply_token(row, prompt.id if prompt else None))}",
        ]
        sections = [Section("", [Paragraph(text) for text in words])]
        return self._compose(to, f"[pbem {row.game}] Your report could not be written", sections, token)


def _footer(game: Game, token: str, *, first: bool) -> Section:
    advice = 'A reply of "help" lists every order, and "hint" shows what the bot would do.'
    lines = [advice] if game.status == "playing" else []
    if first:
        options = msgspec.structs.asdict(game.play.setup.options)
        lines.append(f"Options: {listed(f'{name} {value}' for name, value in options.items() if value is not None)}.")
        lines.append(
            f"The dice are fixed by a secret seed, shown when play is over. Its hash: {game.created.commitment}"
        )
    if game.table.seed:
        lines.append(f"The seed of the dice was {game.table.seed}")
    lines += [f"Position {game.position} of the history has the hash {game.head}", f"Reference {token}"]
    return Section("For the record", [Paragraph(line) for line in lines])
