"""Commands for looking after a server and the project."""

import json
import textwrap
import time
from contextlib import suppress
from datetime import UTC, datetime

import click

from pbem.cli import settings
from pbem.engine.render.report import counted, listed
from pbem.history.chain import DamagedHistory
from pbem.history.formats import UnknownRuleset, installed
from pbem.service.audit import secrecy
from pbem.service.core import remedy_for
from pbem.service.people.tokens import find_reply_token
from pbem.service.recovery import retries
from pbem.service.text import decode_text
from pbem.service.transactions.actor import OPERATOR
from pbem.service.transactions.committing import transact
from pbem.service.transactions.unit_of_work import UnitOfWork
from pbem.storage import Store
from pbem.storage.rows import Commit, Filed, Letter
from pbem.storage.tables.base import SHORTEST_OUTAGE

# A running server reads a mail within a second.
_OVERDUE = 60
_FATES = {
    "failed": "set aside after a fault",
    "new": "not yet read; is the server running?",
    "postmaster": 'for the postmaster. "--details" shows it, and "pbem discard" drops it.',
}


def stuck(store: Store, details: bool = False) -> list[str]:
    lines = []
    for held in store.games.held():
        lines.append(f"Game {held.game}: orders that came by {held.channel} crashed the rules, and are held.")
        if details:
            lines += [*(f"  {line['text']}" for line in json.loads(held.lines)), held.error]
    damaged = store.games.damaged()
    lines += [f"Game {id} is damaged: {fault}. {remedy_for(id)}" for id, fault in damaged.items()]
    stopped = (id for id in store.games.stuck() if id not in damaged)
    lines += [f"Game {id}: a fault has stopped it or its mail. The log has more." for id in stopped]
    if (last := store.heartbeat.latest_time()) > time.time() + SHORTEST_OUTAGE:
        lines.append(
            f"The clock has been set back from {datetime.fromtimestamp(last, UTC):%Y-%m-%d %H:%M} UTC. If it is right "
            "now, start the server, and deadlines and letters follow it."
        )
    for state, fate in _FATES.items():
        for mail in store.inbox.arrivals(state):
            if state != "new" or mail.received < time.time() - _OVERDUE:
                when = datetime.fromtimestamp(mail.received, UTC)
                lines.append(f"Mail {mail.id} from {mail.sender[:100]!r}, {when:%Y-%m-%d %H:%M} UTC: {fate}")
                lines += [textwrap.indent(_printable(mail.raw[:4000]), "  ")] if details else []
    if untried := store.outbox.count_untried(time.time() - 3600):
        causes = "PBEM_LETTERS_A_DAY is used up, a letter before them has failed, or the server is not running"
        lines.append(f"Not tried for over an hour: {counted(untried, 'letter')}. {causes}.")
    for letter in store.outbox.troubled_letters():
        fate = "refused for good" if letter.next_try is None else f"tried {counted(letter.attempts, 'time')} so far"
        lines.append(f"Letter {letter.id} to {letter.recipient}: {fate}. {letter.error}")
    return lines


def _printable(raw: bytes) -> str:
    """A stranger's mail must not drive the operator's terminal."""
    return "".join(c for c in decode_text(raw) if c.isprintable() or c in "\n\t")


@click.command()
@click.option(
    "--details",
    is_flag=True,
    help="Show held orders, errors and mail, which may give away secrets. The players are told.",
)
def trouble(details: bool) -> None:
    """List what is stuck: orders that crashed the rules, and mail in either direction."""
    service = settings.load().open()
    if details:
        transact(service, OPERATOR, _tell_players)
    click.echo("\n".join(stuck(service.store, details)) or "Nothing is stuck.")


def _tell_players(uow: UnitOfWork) -> None:
    store = uow.service.store
    mails = (mail for state in ("failed", "new") for mail in store.inbox.arrivals(state))
    bearers = filter(None, (find_reply_token(store, mail.raw.decode("latin-1")) for mail in mails))
    for id in sorted({*(held.game for held in store.games.held()), *(bearer.game for bearer in bearers)}):
        with suppress(DamagedHistory, UnknownRuleset):
            secrecy.operator_saw(uow.open(id), "read orders that a fault had held up")


_mails = click.option("--mail", "mails", type=int, multiple=True, help="An incoming mail, by its number.")
_letters = click.option("--letter", "letters", type=int, multiple=True, help="An outgoing letter, by its number.")


def _chosen_letters(store: Store, mails: tuple[int, ...], letters: tuple[int, ...]) -> list[Letter]:
    """Nothing is touched unless every number is of something stuck."""
    troubled = {letter.id: letter for letter in store.outbox.troubled_letters()}
    failed = {mail.id for state in ("failed", "postmaster") for mail in store.inbox.arrivals(state)}
    wrong = [f"mail {id}" for id in mails if id not in failed] + [
        f"letter {id}" for id in letters if id not in troubled
    ]
    if wrong:
        raise click.ClickException(f'Not stuck: {listed(wrong)}. "pbem trouble" lists what is.')
    return [troubled[id] for id in letters]


@click.command()
@_mails
@_letters
def retry(mails: tuple[int, ...], letters: tuple[int, ...]) -> None:
    """Try again all that is stuck, or only the mail that is named."""
    service = settings.load().open()
    if mails or letters:
        for letter in _chosen_letters(service.store, mails, letters):
            service.store.outbox.retry_letter(letter.id)
        for id in mails:
            service.store.commit(Commit(refiled=[Filed(id, "new")]))
        click.echo('Queued again. A game that a fault has stopped waits for a plain "pbem retry".')
        return
    held, cleared = retries.retry_all(service)
    click.echo(f"Held submissions: {held}, of which {cleared} went through. Stuck mail is queued again.")
    if cleared < held:
        raise click.ClickException('The rules still crash. "pbem trouble --details" shows how.')


@click.command()
@_mails
@_letters
def discard(mails: tuple[int, ...], letters: tuple[int, ...]) -> None:
    """Give up on stuck mail, so that the letters behind it can go."""
    if not mails and not letters:
        raise click.UsageError('Name it with --mail or --letter. "pbem trouble" lists the numbers.')
    store = settings.load().open().store
    for letter in _chosen_letters(store, mails, letters):
        store.outbox.discard_letter(letter.id)
    for id in mails:
        store.commit(Commit(refiled=[Filed(id, "discarded")]))
    click.echo("Discarded.")


@click.command()
def modules() -> None:
    """List the maps and modules that games can name, and each mistake in a host's own."""
    configured, wrong = settings.load(), []
    for id, format in installed().items():
        found, mistakes = format.ruleset.inspect(configured.shelf(id))
        for line in found:
            click.echo(f"{id}: {line}")
        wrong += [f"{configured.modules_dir / id}/{mistake}" for mistake in mistakes]
    strays = [path for path in sorted(configured.modules_dir.glob("[!.]*/")) if path.name not in installed()]
    wrong += [f"{path}: no ruleset has this id. There are {', '.join(installed())}." for path in strays]
    if wrong:
        raise click.ClickException("\n".join([f"{counted(len(wrong), 'mistake')}:", *wrong]))
