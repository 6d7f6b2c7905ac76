"""`pbem deliver`: for a mail server that pipes each mail to a command.

Whatever the operator can put right exits with EX_TEMPFAIL, so that the mail server keeps the mail. Each message
starts with a status code (RFC 3463), which Postfix believes above the exit code.
"""

import sys
from contextlib import closing
from typing import NoReturn

import click

from pbem.cli import settings
from pbem.mail.inbound.listener import take
from pbem.mail.reading import MAX_MAIL_BYTES, read_envelope_sender

# From sysexits.h. The os module has them only on Unix.
EX_USAGE, EX_DATAERR, EX_NOUSER, EX_TEMPFAIL = 64, 65, 67, 75


def _fail(code: int, message: str) -> NoReturn:
    click.echo(message, err=True)
    sys.exit(code)


class _Piped(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        try:
            return super().parse_args(ctx, args)
        except click.UsageError as error:
            _fail(EX_USAGE, f"4.3.5 pbem deliver is called wrongly: {error.format_message()}")


@click.command(cls=_Piped)
@click.option("--sender", "-f", help="The envelope's sender, empty for a bounce. Default: the mail's Return-Path.")
@click.argument("recipients", nargs=-1)
def deliver(sender: str | None, recipients: tuple[str, ...]) -> None:
    """Take one mail from standard input, whether or not the server runs."""
    raw = sys.stdin.buffer.read(MAX_MAIL_BYTES + 1)
    if len(raw) > MAX_MAIL_BYTES:
        _fail(EX_DATAERR, f"5.3.4 The mail is larger than {MAX_MAIL_BYTES // 10**6} MB.")
    if not raw.strip():
        _fail(EX_DATAERR, "5.6.0 There is no mail on standard input.")
    try:
        configured = settings.load()
        # A data folder made in whatever folder the mail server chose would swallow the mail unseen.
        service = configured.open(create=configured.data_dir.is_absolute())
        with closing(service.store):
            ours = [address for address in recipients if configured.address.accepts(address)]
            if recipients and not ours:
                _fail(EX_NOUSER, f"5.1.1 No such mailbox: pbem takes mail for {configured.address.address} only.")
            sender = read_envelope_sender(raw) if sender is None else sender
            take(service, sender, ours or [configured.address.address], raw)
    except Exception as error:
        _fail(EX_TEMPFAIL, f"4.3.0 The mail could not be stored. {error}")
