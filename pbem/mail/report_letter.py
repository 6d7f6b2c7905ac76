"""A seat's letter: its subject, and what stands around the report."""

from dataclasses import replace

from msgspec import structs

from pbem.campaign import advice, prospectus, reports, talk, verdicts
from pbem.campaign.campaign import Campaign
from pbem.campaign.receipts import Receipt
from pbem.campaign.tokens import page_token, reply_token
from pbem.campaign.visit import zone_of
from pbem.engine.records import Seat
from pbem.engine.report import Block, Items, Link, Paragraph, Section, listed
from pbem.history.game import Game
from pbem.history.seen import Reader
from pbem.mail.compose import Threading, new_message_id
from pbem.mail.pictures import illustrated
from pbem.mail.stationery import Stationery
from pbem.storage.rows import TURN, Commit, Message, SeatRow

_REFUSALS = "refused", "outdated"
_COMMITTED = (
    'You have committed to a secret for the dice, which lapses unless your next move has "reveal SECRET". If a page '
    "committed for you, it does that when you move there. The game is played all the same if it lapses."
)
# With the lines that open and close every letter, that makes 30 at most.
_REFUSAL_LINES = 24


def add_report(
    stationery: Stationery, commit: Commit, game: Game, row: SeatRow, owed: list[Receipt], reminder: bool
) -> None:
    """An answer that refuses or asks goes by itself, and short. All else that is owed goes with the report."""
    campaign, seat, prompt = stationery.campaign, row.seat, game.prompt_for(row.seat)
    messages = talk.heard_by(campaign, game, seat, row.heard, row.told)
    owed = [_in_the_prompts_word(receipt, prompt.question.default) if prompt else receipt for receipt in owed]
    refusals = [receipt for receipt in owed if receipt.status in _REFUSALS and game.position]
    owed, is_first = [receipt for receipt in owed if receipt not in refusals], row.told == 0 or not row.thread
    for receipt in refusals:
        subject = "Nothing played yet: is this what you meant?" if receipt.takes_yes else "Orders not carried out."
        row = _add(stationery, commit, game, row, subject, _refusal(game, seat, receipt), [receipt])
    if owed or reminder or messages or game.position > row.told or not game.position:
        subject = f"{_occasion(game, row, owed, messages)}{'Reminder: ' * reminder}"
        subject += reports.headline(campaign, game, seat)
        sections = [
            *_report(campaign, game, row, owed, messages, reminder),
            _footer(game, campaign, first=is_first),
        ]
        row = _add(stationery, commit, game, row, subject, sections, owed)
        row = replace(row, told=game.position, heard=max([row.heard, *(message.id for message in messages)]))
    commit.posted = [row] * bool(commit.letters)


def _add(
    stationery: Stationery,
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
    token = reply_token(row, prompt.id if prompt else None, game.table.voting.count, offer)
    answered = [receipt.reply_to for receipt in owed if receipt.reply_to][-1:]
    threading = Threading(new_message_id(stationery.mailbox, token), [*row.thread.split(), *answered], bool(answered))
    others = listed(other for other in game.names if other != game.names[row.seat])
    subject, opening = f"[{name} {game.id}] {subject}", f"{name} game {game.id}, against {others}"
    letter = stationery.letter(row.email, subject, sections, token, opening=opening, threading=threading)
    commit.letters.append(replace(letter, priority=TURN) if prompt or row.seat in game.table.voting.awaited else letter)
    return replace(row, thread=" ".join([*row.thread.split()[:1], threading.id]))


def _refusal(game: Game, seat: Seat, receipt: Receipt) -> list[Section]:
    more: list[Block] = [Items(receipt.remarks)] if receipt.remarks else []
    if not (receipt.takes_yes or any(problem.suggestion for problem in receipt.problems[:1])):
        more = [*advice.example(game, seat), *more]
    asked = [*receipt.answers, *advice.answers(game, seat, receipt.requests)]
    return [Section("", verdicts.fitted(receipt, more, _REFUSAL_LINES)), *asked]


def _report(
    campaign: Campaign, game: Game, row: SeatRow, owed: list[Receipt], messages: list[Message], reminder: bool
) -> list[Section]:
    reader = Reader(row.seat, zone=zone_of(campaign, row.email) or Reader.zone)
    # A reminder, or a report that was asked for again, stands in for the letter that may have been lost.
    again = reminder or any("status" in receipt.requests for receipt in owed)
    after = min(row.told, game.table.last_answers.get(row.seat, 1) - 1) if again else row.told
    standing, *rest = reports.report(campaign, game, reader, after, messages)
    url = campaign.house.link(page_token(row))
    return [
        *(section for receipt in owed for section in verdicts.verdict(receipt)),
        *(section for receipt in owed if receipt.failed for section in verdicts.remarks(receipt)),
        standing,
        *(section for receipt in owed if not receipt.failed for section in verdicts.remarks(receipt)),
        Section("", [Paragraph(_COMMITTED)] if row.seat in game.table.dealing.commitments else []),
        Section("", [Link("Your page for this game", url)] if url else []),
        *(section for receipt in owed for section in receipt.answers),
        *advice.answers(game, row.seat, tuple(word for receipt in owed for word in receipt.requests)),
        *illustrated(rest, reports.picture(campaign, game, reader, after)),
    ]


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


def signed_receipt(campaign: Campaign, game: Game) -> list[Block]:
    return [Paragraph(f"Receipt: {campaign.receipt_for(game, campaign.now())}")]


def _footer(game: Game, campaign: Campaign, *, first: bool) -> Section:
    dealing, house, blocks = game.table.dealing, campaign.house, list[Block]()
    if game.status == "playing":
        blocks.append(Paragraph('A reply of "help" lists every order, and "hint" shows what the bot would do.'))
    if first and (url := house.public_url or house.local_url) and not game.play.pending.ending:
        blocks.append(Link("The rules", f"{url}/rules/{game.created.ruleset}"))
    if first and game.position:
        blocks.append(Paragraph(prospectus.pace(game.timing)))
        blocks += [Items(chosen)] if (chosen := list(prospectus.options(game, usual=False))) else []
    if first and not game.play.pending.ending:
        blocks.append(
            Paragraph(f"The dice are fixed by a secret seed, shown when play is over. Its hash: {game.commitment}")
        )
    if dealing.seed:
        afterwards = (
            'A reply of "log" tells the story with all its secrets, "verify" checks the dice, "export" sends the '
            'history, and "rematch" starts another game.'
        )
        blocks.append(Paragraph(afterwards))
        blocks.append(Paragraph(f"The seed of the dice was {dealing.seed}"))
    if game.position:
        blocks.append(Paragraph(f"Position {game.position} of the history has the hash {game.head}"))
        blocks += signed_receipt(campaign, game)
    return Section("For the record", blocks)
