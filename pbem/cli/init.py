"""`pbem init`: write pbem.toml, from options or from answers."""

import json
import os
import sys
from pathlib import Path
from urllib.parse import quote

import click

from pbem.cli import settings
from pbem.cli.serve import program
from pbem.cli.settings import FILE, BadSettings
from pbem.mail.signing import new_key

_REMARKS = {
    "data_dir": "The games, and the secrets that go with them.",
    "address": "Letters come from this address, and replies go to it.",
    "operator_address": "Who hears of faults.",
    "smtp_relay": "The server that takes letters out.",
    "imap": "The mailbox that replies are fetched from.",
    "lmtp_listen": "Where your own mail server hands replies over.",
    "smtp_listen": "Where mail comes in by SMTP, if not at 127.0.0.1:2525.",
    "http_listen": "Where the pages and the API are served, if not at 127.0.0.1:8080.",
    "public_url": "Where players reach the pages and the API.",
    "dkim_key": "Signs letters. Its public half must be in the DNS.",
}


def is_interactive() -> bool:
    return sys.stdin.isatty()


@click.command()
@click.option("--address", help="The service's mail address. Without it, a terminal is asked for everything.")
@click.option("--operator-address", help="Who hears of faults.")
@click.option("--relay", "smtp_relay", metavar="URL", help="Such as smtps://USER:PASSWORD@HOST.")
@click.option("--imap", metavar="URL", help="An ordinary mailbox to fetch from: imaps://USER:PASSWORD@HOST.")
@click.option("--lmtp", "lmtp_listen", metavar="HOST:PORT", help="Where to take mail from your own mail server.")
@click.option("--public-url", metavar="URL", help="Where players reach this server.")
@click.option("--data-dir", default="pbem-data", show_default=True, help="Where the games are kept.")
@click.option("--dkim", is_flag=True, help="Make a key to sign letters with. For a domain of your own.")
@click.option("--force", is_flag=True, help=f"Replace an existing {FILE}.")
def init(dkim: bool, force: bool, **options: str | None) -> None:
    """Write the settings into pbem.toml in this folder."""
    file = Path(FILE)
    if file.exists() and not force:
        raise BadSettings(f"There is a {FILE} here already. Edit it, or replace it with --force.")
    given = {name: value.strip() for name, value in options.items() if value and value.strip()}
    if "address" not in given and is_interactive():
        given = _ask(given)
    # Absolute, because a mail server runs "pbem deliver" from a folder of its own.
    given["data_dir"] = str(Path(given.get("data_dir", "pbem-data")).expanduser().resolve())
    if dkim:
        given["dkim_key"] = str(Path(given["data_dir"]) / "dkim.pem")
    chosen = settings.from_values([(name, name, value) for name, value in given.items()])
    chosen.open(create=True).store.close()
    if chosen.dkim_key and not chosen.dkim_key.exists():
        _write_privately(chosen.dkim_key, new_key())
    _write_privately(file, _as_toml(given).encode())
    click.echo(f"Wrote {FILE}.")
    if signer := chosen.signer():
        click.echo(f"Publish this TXT record at {signer.record_name}:\n  {signer.record}")
    click.echo(f'"{program()} doctor" tests the settings, and "{program()} serve" starts the server.')


def _ask(given: dict[str, str]) -> dict[str, str]:
    def answer(name: str, question: str, default: str | None = None) -> None:
        while name not in given:
            text = click.prompt(question, default).strip()
            try:
                settings.from_values([("That", name, text), ("", "plus_addressing", False)])
                given[name] = text
            except BadSettings as error:
                click.echo(error)

    answer("address", "The address that players will write to")
    domain = given["address"].rpartition("@")[2]
    if "imap" not in given and click.confirm("Is that an ordinary mailbox, at a mail provider?", default=True):
        click.echo("Every new mail in it will be answered, so it should be used for nothing else.")
        user = click.prompt("Its user name", given["address"]).strip()
        password = click.prompt("Its password (most providers want an app password)", hide_input=True)
        login = f"{quote(user, safe='@')}:{quote(password, safe='')}"
        for name, kind, starttls_port in (("imap", "imap", ":143"), ("smtp_relay", "smtp", ":587")):
            if name not in given:
                host = click.prompt(f"Its {kind.upper()} server, as HOST or HOST:PORT", f"{kind}.{domain}").strip()
                given[name] = f"{kind}{'+starttls' if host.endswith(starttls_port) else 's'}://{login}@{host}"
    elif "imap" not in given:
        answer("lmtp_listen", "Where your mail server will hand replies over, by LMTP", "127.0.0.1:2424")
    answer("smtp_relay", "The server that takes letters out", "smtp://127.0.0.1:25")
    answer("operator_address", "Your own address, for word of faults")
    return given


def _as_toml(given: dict[str, str]) -> str:
    entries = [
        f"# {remark}\n"
        + (f"{name} = {json.dumps(given[name], ensure_ascii=False)}" if name in given else f'# {name} = ""')
        for name, remark in _REMARKS.items()
    ]
    return "\n\n".join(entries) + "\n"


def _write_privately(file: Path, content: bytes) -> None:
    try:
        with open(file, "wb", opener=lambda path, flags: os.open(path, flags, 0o600)) as opened:
            os.fchmod(opened.fileno(), 0o600)
            opened.write(content)
    except OSError as error:
        raise BadSettings(f"{file} cannot be written: {error.strerror}.") from None
