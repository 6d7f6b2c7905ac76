"""A seat's letter: its subject, and what stands around the report."""

import logging
from dataclasses import replace

from msgspec import structs

from pbem.engine.records import Seat
from pbem.engine.render.report import Attachment, Block, Items, Link, Paragraph, Section, as_text, attachments, listed
from pbem.engine.ruleset import Ruleset
from pbem.history.game import Game
from pbem.history.reports.announcements import pace
from pbem.history.reports.brief_report import WHOLE_REPORT, shortened
from pbem.history.reports.seen import Reader
from pbem.mail.letters.compose import Threading, new_message_id
from pbem.mail.letters.composer import Composer
from pbem.mail.letters.pictures import illustrated
from pbem.mail.reading import stamped
from pbem.service.core import Service
from pbem.service.lobby import invitation_text
from pbem.service.people import preferences
from pbem.service.people.tokens import page_token, reply_token
from pbem.service.play import help, receipt_text, reports
from pbem.service.play.messages import heard_by
from pbem.service.play.receipts import Receipt
from pbem.service.transactions.unit_of_work import zone_of
from pbem.storage.rows import TURN, Commit, Message, SeatRow

log = logging.getLogger(__name__)

_REFUSALS = "refused", "outdated"
_COMMITTED = (
    'You have committed to a secret for the dice, which lapses unless your next move has "reveal SECRET". If a page '
    "committed for you, it does that when you move there. The game is played all the same if it lapses."
)
_WORDS = (
    'A reply of "help" lists every order, and "hint" shows what the bot would do. "status" sends the whole report, '
    "with every key and note."
)
_FEW_WORDS = 'A reply of "help" lists every order, and "status" tells all.'
# With the lines that open and close every letter, that makes 30 at most.
_REFUSAL_LINES = 24


def add_report(
    composer: Composer, commit: Commit, game: Game, row: SeatRow, owed: list[Receipt], reminder: bool
) -> None:
    """An answer that refuses or asks goes by itself, and short. All else that is owed goes with the report."""
    service, seat, prompt = composer.service, row.seat, game.prompt_for(row.seat)
    messages = heard_by(service, game, seat, row.heard, row.told)
    owed = [_in_the_prompts_word(receipt, prompt.question.default) if prompt else receipt for receipt in owed]
    refusals = [receipt for receipt in owed if receipt.status in _REFUSALS and game.position]
    owed, is_first = [receipt for receipt in owed if receipt not in refusals], row.told == 0 or not row.thread
    for receipt in refusals:
        subject = "Nothing played yet: is this what you meant?" if receipt.takes_yes else "Orders not carried out."
        row = _add(composer, commit, game, row, subject, _refusal(game, seat, receipt), [receipt])
    if owed or reminder or messages or game.position > row.told or not game.position:
        subject = f"{_occasion(game, row, owed, messages)}{'Reminder: ' * reminder}"
        subject += reports.headline(service, game, seat)
        sections = _report(service, game, row, owed, messages, reminder=reminder, first=is_first)
        row = _add(composer, commit, game, row, subject, sections, owed)
        row = row._replace(told=game.position, heard=max([row.heard, *(message.id for message in messages)]))
    commit.posted = [row] * bool(commit.letters)


def _add(
    composer: Composer,
    commit: Commit,
    game: Game,
    row: SeatRow,
    subject: str,
    sections: list[Section],
    owed: list[Receipt],
) -> SeatRow:
    """Returns the row with the letter in its thread."""
    assert row.email
    name, prompt = game.play.ruleset.name, game.prompt_for(row.seat)
    offer = next((receipt.offer_id for receipt in owed if receipt.failed), "")
    token = reply_token(row, prompt.id if prompt else None, game.admin.voting.count, offer)
    answered = [receipt.reply_to for receipt in owed if receipt.reply_to][-1:]
    threading = Threading(new_message_id(composer.mailbox, token), [*row.thread.split(), *answered], bool(answered))
    others = listed(other for other in game.names if other != game.names[row.seat])
    subject, opening = f"[{name} {game.id}] {subject}", f"{name} game {game.id}, against {others}"
    letter = composer.letter(row.email, subject, sections, token, opening=opening, threading=threading)
    commit.letters.append(replace(letter, priority=TURN) if prompt or row.seat in game.admin.voting.awaited else letter)
    return row._replace(thread=" ".join([*row.thread.split()[:1], threading.id]))


def _refusal(game: Game, seat: Seat, receipt: Receipt) -> list[Section]:
    more: list[Block] = [Items(receipt.remarks)] if receipt.remarks else []
    if not (receipt.takes_yes or any(problem.suggestion for problem in receipt.problems[:1])):
        more = [*help.example(game, seat), *more]
    asked = [*receipt.answers, *help.answers(game, seat, receipt.requests)]
    return [Section("", receipt_text.fitted(receipt, more, _REFUSAL_LINES)), *asked]


def _report(
    service: Service,
    game: Game,
    row: SeatRow,
    owed: list[Receipt],
    messages: list[Message],
    *,
    reminder: bool,
    first: bool,
) -> list[Section]:
    reader = Reader(row.seat, zone=zone_of(service, row.email) or Reader.zone)
    # A reminder, or a report that was asked for again, stands in for the letter that may have been lost.
    in_full = any("status" in receipt.requests for receipt in owed)
    answered = min(row.told, game.admin.last_answers.get(row.seat, 1) - 1)
    after = answered if reminder or in_full else row.told
    whole = reports.report(service, game, reader, after, messages)
    brief = None if first or in_full else _brief(service, game, row.seat, answered, after, whole)
    standing, *rest = brief or whole
    link: list[Block] = [Link("Your page for this game", url)] if (url := service.config.link(page_token(row))) else []
    return [
        *(section for receipt in owed for section in receipt_text.verdict(receipt)),
        *(section for receipt in owed if receipt.failed for section in receipt_text.remarks(receipt)),
        structs.replace(standing, blocks=[*standing.blocks, *link]),
        *preferences.mail_warnings(service, row.email),
        *(section for receipt in owed if not receipt.failed for section in receipt_text.remarks(receipt)),
        Section("", [Paragraph(_COMMITTED)] if row.seat in game.admin.dice_sources.commitments else []),
        *(section for receipt in owed for section in receipt.answers),
        *help.answers(game, row.seat, tuple(word for receipt in owed for word in receipt.requests)),
        *illustrated(rest, reports.picture(service, game, reader, after)),
        _brief_footer(game, service, whole) if brief else _footer(game, service, first=first),
    ]


def _brief(
    service: Service, game: Game, seat: Seat, answered: int, after: int, whole: list[Section]
) -> list[Section] | None:
    """None for a seat that has yet to answer, for a game long over, and after a rewind, which voids earlier letters."""
    is_old_news = game.status == "finished" and after == game.position
    if not answered or is_old_news or any(position > after for position, _ in game.admin.rewinds[-1:]):
        return None
    if type(game.play.ruleset).brief is Ruleset.brief:
        return None
    earlier, seen = service.game(game.id, answered), service.seen(game, Reader(seat), after)
    try:
        return shortened(game, earlier, seat, seen, whole) if earlier.has_begun else None
    except Exception:
        log.exception("A letter of game %s could not be shortened, so it goes whole.", game.id)
        return None


def _in_the_prompts_word(receipt: Receipt, default: str) -> Receipt:
    """A letter that offers "pass" or "ready" should not suggest "end"."""
    if default not in ("pass", "ready"):
        return receipt
    problems = (structs.replace(p, suggestion=default) if p.suggestion == "end" else p for p in receipt.problems)
    return structs.replace(receipt, problems=tuple(problems))


def _occasion(game: Game, row: SeatRow, owed: list[Receipt], messages: list[Message]) -> str:
    """For the subject, where the state of the game is not why the letter is sent."""
    if owed and owed[-1].failed:
        return "Orders not carried out. " if game.position else "Not done. "
    if game.position > row.told:
        return ""
    if writers := dict.fromkeys(
        game.names[m.sender] for m in messages if m.sender is not None and m.sender != row.seat
    ):
        return f"A message from {listed(writers)}. "
    return "The answer to your mail. " if game.status == "finished" and owed else ""


def signed_receipt(service: Service, game: Game) -> list[Block]:
    return [Paragraph(f"Receipt: {service.receipt_for(game, service.now())}")]


def _footer(game: Game, service: Service, *, first: bool) -> Section:
    config, blocks = service.config, list[Block]()
    if game.status == "playing":
        blocks.append(Paragraph(_WORDS))
    if first and (url := config.public_url or config.local_url) and not game.play.pending.ending:
        blocks.append(Link("The rules", f"{url}/rules/{game.created.ruleset}"))
    if first and game.position:
        blocks.append(Paragraph(pace(game.timing)))
        blocks += [Items(chosen)] if (chosen := list(invitation_text.options(game, usual=False))) else []
    if first and not game.play.pending.ending:
        blocks.append(
            Paragraph(f"The dice are fixed by a secret seed, shown when play is over. Its hash: {game.commitment}")
        )
    return Section("For the record", [*blocks, *_record(game, service)])


def _brief_footer(game: Game, service: Service, whole: list[Section]) -> Section:
    # The stamp keeps the report from being read as orders, should a reply bring it back.
    text = stamped(as_text(whole), '# The whole report, as a reply of "status" sends it.')
    files = [Attachment(WHOLE_REPORT, text, template=False), *attachments(whole)]
    words = [Paragraph(_FEW_WORDS)] * (game.status == "playing")
    return Section("", [*files, *words, *_record(game, service)], compact=True)


def _record(game: Game, service: Service) -> list[Block]:
    dice_sources, blocks = game.admin.dice_sources, list[Block]()
    if dice_sources.seed:
        afterwards = (
            'A reply of "log" tells the story with all its secrets, "verify" checks the dice, "export" sends the '
            'history, and "rematch" starts another game.'
        )
        blocks.append(Paragraph(afterwards))
        blocks.append(Paragraph(f"The seed of the dice was {dice_sources.seed}"))
    if game.position:
        blocks.append(Paragraph(f"Position {game.position} of the history has the hash {game.head}"))
        blocks += signed_receipt(service, game)
    return blocks
