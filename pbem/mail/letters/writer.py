"""Write the letters that notices and memos call for: all that a seat is owed goes into one."""

import logging
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import msgspec

from pbem.engine.render.report import Paragraph, Section
from pbem.history.game import Game
from pbem.mail.addresses import Mailbox
from pbem.mail.letters.compose import Threading, new_message_id
from pbem.mail.letters.composer import Composer
from pbem.mail.letters.digests import write_digests
from pbem.mail.letters.report_letter import add_report
from pbem.service.core import Service
from pbem.service.people import accounts
from pbem.service.people.tokens import reply_token
from pbem.service.play.receipts import Receipt
from pbem.service.scheduling.due_tasks import DAY
from pbem.service.transactions.unit_of_work import enrolled, zone_of
from pbem.storage import StorageError, Taken
from pbem.storage.rows import TURN, Alert, Commit, Letter, Memo, Notice, SeatRow

log = logging.getLogger(__name__)

# How long what could not be written at all is left alone.
REST = 300


class LetterWriter:
    def __init__(self, service: Service, mailbox: Mailbox, operator: str) -> None:
        self.service, self.store, self.mailbox, self.operator = service, service.store, mailbox, operator
        self.composer = Composer(service, mailbox)
        self._failed: dict[str, float] = {}

    def write_all(self) -> bool:
        """Say whether there was anything to write, that no other process had in hand."""
        games, wrote = self.store.notices.games_owing(self.service.clock()), False
        jobs: dict[str, Callable[[], bool]] = {"memos": self._write_memos}
        jobs |= {f"letters of {game}": partial(self._write_reports, game) for game in games}
        is_busy = any(not self._is_resting(f"letters of {game}") for game in games)
        jobs |= {} if is_busy else {"digests": self._write_digests}
        for name, job in {**jobs, "alerts": self._write_alerts}.items():
            with self.store.claim(name) as is_mine:
                wrote |= is_mine and self._sparing_the_rest(name, job)
        return wrote

    def _is_resting(self, name: str) -> bool:
        return self._failed.get(name, 0) + REST > self.service.clock()

    def _sparing_the_rest(self, name: str, job: Callable[[], bool]) -> bool:
        try:
            return not self._is_resting(name) and job()
        except Taken:
            return True
        except StorageError:
            raise
        except Exception as error:
            log.exception("Writing %s failed, and will be tried again in %d s.", name, REST)
            is_new = self._failed.get(name, 0) + DAY < self.service.clock()
            self._failed[name] = self.service.clock()
            if is_new and name != "alerts":
                text = f"Writing {name} failed with {type(error).__name__}. It is tried every {REST // 60} minutes, "
                self.store.commit(Commit(alerts=[Alert("Mail could not be written", f"{text}and the log has more.")]))
            return False

    def _write_memos(self) -> bool:
        def write(memo: Memo) -> bool:
            self.store.commit(Commit(letters=[replace(self._memo(memo), priority=memo.priority)], memos_done=[memo.id]))
            return True

        return (
            sum(self._sparing_the_rest(f"memo {memo.id}", partial(write, memo)) for memo in self.store.notices.memos())
            > 0
        )

    def _write_reports(self, game: str) -> bool:
        owed: defaultdict[int, list[Notice]] = defaultdict(list)
        for notice in self.store.notices.ready(self.service.clock(), game):
            if notice.kind != "digest":
                owed[notice.seat].append(notice)
        for seat, own in owed.items():
            self.write_to_seat(self.store.games.seats(game)[seat], own)
        return bool(owed)

    def _write_digests(self) -> bool:
        notices = self.store.notices.ready(self.service.clock())
        return write_digests(self.composer, [notice for notice in notices if notice.kind == "digest"])

    def _write_alerts(self) -> bool:
        for alert in (alerts := self.store.notices.alerts()):
            letter = self.composer.letter(
                self.operator, f"[pbem] {alert.subject}", [Section("", [Paragraph(alert.text)])]
            )
            self.store.commit(Commit(letters=[replace(letter, priority=TURN)], alerts_done=[alert.id]))
        return bool(alerts)

    def _memo(self, memo: Memo) -> Letter:
        sections = msgspec.json.decode(memo.sections, type=list[Section])
        threading = Threading(new_message_id(self.mailbox, memo.token), [memo.in_reply_to], bool(memo.in_reply_to))
        return self.composer.letter(memo.recipient, f"[pbem] {memo.subject}", sections, memo.token, threading=threading)

    def write_to_seat(self, row: SeatRow, notices: list[Notice]) -> None:
        commit = Commit(notices_done=[notice.id for notice in notices])
        person = enrolled(self.service, row.email) if row.email else None
        if person and person.digest and all(notice.kind == "news" for notice in notices):
            morning = accounts.next_digest(self.service.now(), zone_of(self.service, row.email))
            commit.notices = [notice._replace(kind="digest", not_before=morning) for notice in notices]
        elif person:
            # What was kept for the digest goes now, in its order.
            notices = [n for n in self.store.notices.of_seat(row.game, row.seat) if n.kind == "digest"] + notices
            commit.notices_done = [notice.id for notice in notices]
            owed = [msgspec.json.decode(notice.receipt, type=Receipt) for notice in notices if notice.receipt]
            # Someone who has stopped their mail still gets an answer to their own.
            if person.mail == "on" or any(receipt.reply_to for receipt in owed):
                self._add_letter(commit, row, owed, any(notice.kind == "reminder" for notice in notices))
        self.store.commit(commit)

    def _add_letter(self, commit: Commit, row: SeatRow, owed: list[Receipt], reminder: bool) -> None:
        assert row.email
        game = None
        try:
            game = self.service.game(row.game)
            add_report(self.composer, commit, game, row, owed, reminder)
        except StorageError:
            raise
        except Exception as error:
            log.exception("A letter of game %s could not be written.", row.game)
            text = f"Writing a letter failed with {type(error).__name__}. The log has more."
            commit.alerts = [Alert(f"A report of game {row.game} could not be written", text)]
            commit.stuck = row.game
            commit.letters = [self._apology(game, row, row.email, owed)]

    def _apology(self, game: Game | None, row: SeatRow, to: str, owed: list[Receipt]) -> Letter:
        prompt = game.prompt_for(row.seat) if game else None
        words = [
            *(receipt.reason or "Your last message was taken." for receipt in owed),
            "A fault in the referee kept your report from being written, and the operator has been told.",
            "The game itself is safe. No deadline passes, and the report will follow once that is fixed.",
        ]
        return self.composer.letter(
            to,
            f"[pbem {row.game}] Your report could not be written",
            [Section("", [Paragraph(text) for text in words])],
            reply_token(row, prompt.id if prompt else None),
            opening=f"your game {row.game}",
        )
