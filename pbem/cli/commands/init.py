"""`pbem init`: write pbem.toml, from options or from answers. `pbem authorise`: sign in to a mailbox by OAuth2."""

import json
import re
import sys
from collections.abc import Callable
from pathlib import Path
from urllib.parse import quote

import click

from pbem.cli import settings
from pbem.cli.private_files import write_privately
from pbem.cli.program import program
from pbem.cli.settings import FILE, BadSettings, Settings
from pbem.mail.outbound.signing import new_key
from pbem.mail.servers import LoginFailed

_REMARKS = {
    "data_dir": "The games, and the secrets that go with them.",
    "address": "Letters come from this address, and replies go to it.",
    "operator_address": "Who hears of faults.",
    "smtp_relay": "The server that takes letters out.",
    "imap": "The mailbox that replies are fetched from.",
    "lmtp_listen": "Where your own mail server hands replies over.",
    "smtp_listen": 'Where mail comes in by SMTP, if not at 127.0.0.1:2525, or "off".',
    "http_listen": "Where the pages and the API are served, if not at 127.0.0.1:8080.",
    "public_url": "Where players reach the pages and the API.",
    "dkim_key": "Signs letters. Its public half must be in the DNS.",
}
# Written only if they are used.
_OAUTH_REMARKS = {
    "oauth_provider": 'A URL with no password logs in by OAuth2. "pbem authorise" signs in again.',
    "oauth_client_id": "Of the application that you registered with the provider.",
    "oauth_client_secret": "That application's secret.",
    "oauth_device_url": "The provider's device authorisation endpoint.",
    "oauth_token_url": "The provider's token endpoint.",
    "oauth_scope": "What pbem asks permission for.",
}
_PERSONAL_MICROSOFT = re.compile(r"@(outlook|hotmail|live|msn)(\.com?)?\.[a-z]{2,3}$", re.I)
_NO_OAUTH = "Neither imap nor smtp_relay logs in by OAuth2. Such a URL has a user and no password."


def is_interactive() -> bool:
    return sys.stdin.isatty()


@click.command()
@click.option("--address", help="The service's mail address. Without it, a terminal is asked for everything.")
@click.option("--operator-address", help="Who hears of faults.")
@click.option("--relay", "smtp_relay", metavar="URL", help="Such as smtps://USER:PASSWORD@HOST.")
@click.option("--imap", metavar="URL", help="An ordinary mailbox to fetch from: imaps://USER:PASSWORD@HOST.")
@click.option(
    "--oauth", "oauth_provider", metavar="microsoft[/TENANT]", help="Log in to a Microsoft mailbox by OAuth2."
)
@click.option("--oauth-client-id", metavar="ID", help="Of the application that you registered with the provider.")
@click.option("--oauth-client-secret", metavar="SECRET", help="If the provider gave that application one.")
@click.option("--oauth-device-url", metavar="URL", help="Another provider's device authorisation endpoint.")
@click.option("--oauth-token-url", metavar="URL", help="Its token endpoint.")
@click.option("--oauth-scope", metavar="SCOPES", help="Its scopes for IMAP and SMTP, with spaces between.")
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
    if "oauth_provider" in given:
        given = _microsoft_servers(given) | given
    if given.keys() & {"imap", "lmtp_listen"}:
        given["smtp_listen"] = "off"
    # Absolute, because a mail server runs "pbem deliver" from a folder of its own.
    given["data_dir"] = str(Path(given.get("data_dir", "pbem-data")).expanduser().resolve())
    if dkim:
        given["dkim_key"] = str(Path(given["data_dir"]) / "dkim.pem")
    chosen = settings.from_values([(name, name, value) for name, value in given.items()])
    if given.keys() & _OAUTH_REMARKS and not chosen.uses_oauth:
        raise BadSettings(_NO_OAUTH)
    chosen.open(create=True).store.close()
    if chosen.dkim_key and not chosen.dkim_key.exists():
        write_privately(chosen.dkim_key, [new_key()])
    write_privately(file, [_as_toml(given).encode()])
    click.echo(f"Wrote {FILE}.")
    if signer := chosen.signer():
        click.echo(f"Publish this TXT record at {signer.record_name}:\n  {signer.record}")
    if chosen.uses_oauth:
        _authorise(chosen)
    click.echo(f'"{program()} doctor" tests the settings, and "{program()} serve" starts the server.')


@click.command()
def authorise() -> None:
    """Give pbem permission to use a mailbox that logs in by OAuth2, or give it again. The server may be running."""
    chosen = settings.load()
    if not chosen.uses_oauth:
        raise BadSettings(_NO_OAUTH)
    chosen.open(create=True).store.close()
    _authorise(chosen)


def _authorise(chosen: Settings) -> None:
    user = next(server.user for server in (chosen.imap, chosen.smtp_relay) if server and server.token)

    def show(page: str, code: str) -> None:
        click.echo(f"Open {page} on any device, enter the code {code}, and sign in as {user}. Waiting for that...")

    grant = chosen.grant
    assert grant
    try:
        grant.authorise(show)
    except LoginFailed as error:
        retry = "" if "pbem authorise" in error.remedy else ' Then run "pbem authorise".'
        raise click.ClickException(f"{error.words}\n{error.remedy}{retry}") from None
    click.echo(f"Permission is given. Its tokens are in {grant.file}; keep that secret.")


def _microsoft_servers(given: dict[str, str]) -> dict[str, str]:
    if not (address := given.get("address")):
        raise BadSettings("--oauth needs the mailbox's address, as --address.")
    relay = "smtp-mail.outlook.com" if _PERSONAL_MICROSOFT.search(address) else "smtp.office365.com"
    user = quote(address, safe="@")
    return {"imap": f"imaps://{user}@outlook.office365.com", "smtp_relay": f"smtp+starttls://{user}@{relay}"}


def _ask(given: dict[str, str]) -> dict[str, str]:
    def answer(name: str, question: str, default: str | None = None) -> None:
        while name not in given:
            text = click.prompt(question, default).strip()
            try:
                settings.read_each([("That", name, text)])
                given[name] = text
            except BadSettings as error:
                click.echo(error)

    answer("address", "The address that players will write to")
    if "imap" not in given and "oauth_provider" not in given:
        if click.confirm("Is that an ordinary mailbox, at a mail provider?", default=True):
            click.echo("Every new mail in it will be answered, so it should be used for nothing else.")
            _ask_for_mailbox(given, answer)
        else:
            answer("lmtp_listen", "Where your mail server will hand replies over, by LMTP", "127.0.0.1:2424")
    if "oauth_provider" in given:
        answer("oauth_client_id", "The client id of the application that you registered with Microsoft")
    else:
        answer("smtp_relay", "The server that takes letters out", "smtp://127.0.0.1:25")
    answer("operator_address", "Your own address, for word of faults")
    return given


def _ask_for_mailbox(given: dict[str, str], answer: Callable[[str, str], None]) -> None:
    address = given["address"]
    usual = "microsoft" if _PERSONAL_MICROSOFT.search(address) else "password"
    way = click.prompt("How it logs in", usual, type=click.Choice(["password", "microsoft", "oauth"], False))
    if way == "microsoft":
        given["oauth_provider"] = way
        return
    login = quote(click.prompt("Its user name", address).strip(), safe="@")
    if way == "password":
        password = click.prompt("Its password (most providers want an app password)", hide_input=True)
        login += f":{quote(password, safe='')}"
    else:
        answer("oauth_client_id", "The client id of the application that you registered with the provider")
        if secret := click.prompt("Its secret, if it has one", "", hide_input=True, show_default=False).strip():
            given["oauth_client_secret"] = secret
        answer("oauth_device_url", "The provider's device authorisation endpoint")
        answer("oauth_token_url", "Its token endpoint")
        answer("oauth_scope", "Its scopes for IMAP and SMTP, with spaces between")
    for name, kind, starttls_port in (("imap", "imap", ":143"), ("smtp_relay", "smtp", ":587")):
        if name not in given:
            usual = f"{kind}.{address.rpartition('@')[2]}"
            host = click.prompt(f"Its {kind.upper()} server, as HOST or HOST:PORT", usual).strip()
            given[name] = f"{kind}{'+starttls' if host.endswith(starttls_port) else 's'}://{login}@{host}"


def _as_toml(given: dict[str, str]) -> str:
    entries = [
        f"# {remark}\n"
        + (f"{name} = {json.dumps(given[name], ensure_ascii=False)}" if name in given else f'# {name} = ""')
        for name, remark in (_REMARKS | _OAUTH_REMARKS).items()
        if name in _REMARKS or name in given
    ]
    return "\n\n".join(entries) + "\n"
