"""Settings, from pbem.toml in the working folder and then from PBEM_ variables, which win."""

import ipaddress
import os
import re
import secrets
import socket
import time
import tomllib
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pbem.cli import data_folder
from pbem.cli.modules import shelf_in
from pbem.cli.oauth_tokens import Grant
from pbem.cli.private_files import write_privately
from pbem.engine.shelf import Shelf
from pbem.mail import oauth
from pbem.mail.addresses import MAX_LOCAL_PART, Mailbox
from pbem.mail.inbound.imap_account import Account
from pbem.service.core import Service, ServiceConfig
from pbem.service.lobby.seat_specs import is_address
from pbem.service.text import decode_text
from pbem.service.webhooks.targets import Network
from pbem.storage import Store

# What sends mail is imported where it is used, since most commands send none.
if TYPE_CHECKING:
    from pbem.mail.outbound.relay import Relay, Transport
    from pbem.mail.outbound.signing import Signer

FILE = "pbem.toml"
# Seconds until a running server takes up a new operator's token.
TOKEN_DELAY = 1
_TOKEN = "operator token"
# Those whose mail servers are not in the domain of their IMAP server.
_PROVIDERS = {"gmail.com": ["mx.google.com"], "fastmail.com": ["messagingengine.com"], "mail.me.com": ["icloud.com"]}
_PROVIDERS |= {"mail.yahoo.com": ["yahoo.com"]}


class BadSettings(Exception):
    pass


@dataclass(frozen=True)
class Settings:
    data_dir: Path = Path("pbem-data")
    database_url: str | None = None
    http_listen: tuple[str, int] = ("127.0.0.1", 8080)
    smtp_listen: tuple[str, int] | None = ("127.0.0.1", 2525)
    lmtp_listen: tuple[str, int] | None = None
    imap: Account | None = None
    dkim_key: Path | None = None
    dkim_selector: str = "pbem"
    smtp_relay: "Relay | None" = None
    address: Mailbox = Mailbox("pbem@localhost")  # noqa: RUF009
    public_url: str | None = None
    operator_token: str | None = None
    operator_address: str | None = None
    pictures: bool = True
    modules_dir: Path = Path("modules")
    creators: tuple[str, ...] = ServiceConfig.creators
    members: tuple[str, ...] = ()
    webhook_networks: tuple[Network, ...] = ()
    invitations_a_day: int = ServiceConfig.invitations_a_day
    requests_a_minute: int = 6000
    letters_a_day: int = 0
    oauth_provider: str | None = None
    oauth_client_id: str | None = None
    oauth_client_secret: str | None = field(default=None, repr=False)
    oauth_device_url: str | None = None
    oauth_token_url: str | None = None
    oauth_scope: str | None = None

    @property
    def grant(self) -> Grant | None:
        if not (self.oauth_device_url and self.oauth_token_url and self.oauth_scope and self.oauth_client_id):
            return None
        provider = oauth.Provider(
            self.oauth_device_url,
            self.oauth_token_url,
            self.oauth_scope,
            self.oauth_client_id,
            self.oauth_client_secret,
        )
        return Grant(provider, self.data_dir / "oauth.json")

    @property
    def uses_oauth(self) -> bool:
        return any(server and server.token for server in (self.imap, self.smtp_relay))

    @property
    def operator(self) -> str:
        # The postmaster of an ordinary mailbox is its provider.
        return self.operator_address or (self.address.address if self.imap else f"postmaster@{self.address.domain}")

    @property
    def transport(self) -> "Transport":
        from pbem.mail.outbound.relay import Maildir

        return self.smtp_relay or Maildir(self.data_dir / "Maildir")

    def signer(self) -> "Signer | None":
        """Read only by the commands that send, so that the others need neither the key nor its libraries."""
        if not self.dkim_key:
            return None
        from pbem.mail.outbound.signing import Signer

        try:
            return Signer(self.address.domain, self.dkim_selector, self.dkim_key.read_bytes())
        except OSError as error:
            raise BadSettings(f"dkim_key {self.dkim_key} cannot be read: {error.strerror}.") from None
        except ValueError as error:
            raise BadSettings(f"dkim_key {self.dkim_key} is wrong: {error}.") from None

    @property
    def token_file(self) -> Path:
        return self.data_dir / "operator-token"

    @property
    def link_file(self) -> Path:
        return self.data_dir / "operator-link"

    def shelf(self, ruleset: str) -> Shelf:
        return shelf_in(self.modules_dir / ruleset)

    @property
    def file(self) -> Path:
        return self.data_dir / "pbem.sqlite"

    @property
    def moved_file(self) -> Path:
        return self.data_dir / "pbem.sqlite.moved"

    @property
    def config(self) -> ServiceConfig:
        return ServiceConfig(
            self.creators,
            self.invitations_a_day,
            self.address.address,
            self.public_url,
            operator=self.operator,
            members=self.members,
            webhook_networks=self.webhook_networks,
        )

    def open(self, *, create: bool = False, may_be_lost: bool = False) -> Service:
        try:
            if not (may_be_lost or self.database_url or self.moved_file.exists()):
                data_folder.check_file(self.data_dir, self.file)
            self._check_place(create)
            # It holds the seeds of the dice and the seats' keys.
            if create or not self.database_url:
                self.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
            if not self.database_url:
                self.file.touch(mode=0o600)
        except OSError as error:
            raise BadSettings(f"The data folder {self.data_dir} cannot be used: {error.strerror}.") from None
        store = Store(self.database_url or self.file)
        if not may_be_lost:
            data_folder.check_games(self.data_dir, store)
        return Service(store, time.time, self.shelf, self.config)

    def _check_place(self, create: bool) -> None:
        """A server that started on the wrong database would turn away every player's reply."""
        if self.database_url and self.file.exists():
            raise BadSettings(
                f'PBEM_DATABASE_URL is set, but {self.file} exists. "pbem to-postgres" moves its games there; '
                "if they are not wanted, remove the file."
            )
        if not self.database_url and not self.file.exists():
            if self.moved_file.exists():
                raise BadSettings(
                    f"The games were moved to PostgreSQL. Set PBEM_DATABASE_URL, or remove {self.moved_file}."
                )
            if not create:
                raise BadSettings(
                    f'There are no games in {self.data_dir}. Start one with "pbem new", or set PBEM_DATA_DIR.'
                )

    def token(self, store: Store) -> str:
        """The operator's token: the one that is set, or one generated at the first start."""
        if self.operator_token:
            return self.operator_token
        written = self.token_file.read_text("utf-8-sig").strip() if self.token_file.exists() else ""
        token = written or secrets.token_urlsafe(32)
        if self.database_url:
            # Every machine takes that of the first.
            token = store.secrets.get(_TOKEN, token.encode()).decode()
        if token != written:
            write_privately(self.token_file, [f"{token}\n".encode()])
        return token

    def replace_token(self, store: Store) -> None:
        """The generated one."""
        token = secrets.token_urlsafe(32)
        store.secrets.replace(_TOKEN, token.encode() if self.database_url else None)
        if not self.operator_token:
            write_privately(self.token_file, [f"{token}\n".encode()])


def _listen(text: str) -> tuple[str, int]:
    found = re.fullmatch(r"(?:\[(.+)\]:|([^:\s]+):)?([0-9]{1,5})", text)
    if not found or int(found[3]) > 65535:
        raise ValueError("it should be HOST:PORT, such as 127.0.0.1:8080")
    return found[1] or found[2] or "127.0.0.1", int(found[3])


def _address(text: str) -> str:
    if not (text.isascii() and is_address(text)):
        raise ValueError("it should be a bare mail address, such as games@example.org")
    return text


def _listen_or_off(text: str) -> tuple[str, int] | None:
    return None if text.lower() in ("off", "no", "false") else _listen(text)


def _switch(text: str) -> bool:
    if text.lower() not in ("true", "yes", "on", "1", "false", "no", "off", "0"):
        raise ValueError("it should be true or false")
    return text.lower() in ("true", "yes", "on", "1")


def _selector(text: str) -> str:
    if not re.fullmatch(r"[A-Za-z0-9]+(?:[.-][A-Za-z0-9]+)*", text):
        raise ValueError("it should be letters and digits, as in a host name")
    return text


def _url(text: str) -> str:
    if not re.fullmatch(r"https?://[^\s/?#]+[^\s?#]*", text):
        raise ValueError("it should be a URL, such as https://games.example.org")
    return text.rstrip("/")


def _token(text: str) -> str:
    if not re.fullmatch(r"[!-~]+", text):
        raise ValueError("it must be ASCII, with no spaces")
    return text


def _networks(text: str) -> tuple[Network, ...]:
    try:
        return tuple(ipaddress.ip_network(each, strict=False) for each in text.replace(",", " ").split())
    except ValueError:
        raise ValueError("it should be addresses or networks, such as 192.168.1.0/24, with commas between") from None


def _creators(text: str) -> tuple[str, ...]:
    words = re.findall(r"[^\s,;]+", text.lower())
    if not all(word in ("anyone", "operator") or is_address(f"x{word}") for word in words):
        raise ValueError('it should be "anyone", "operator", or addresses and @domains with commas between')
    return tuple(words)


def _hosts(text: str) -> tuple[str, ...]:
    names = re.findall(r"[^\s,;]+", text.lower())
    if not all(re.fullmatch(r"[\w.-]+", name) for name in names):
        raise ValueError("it should be host names with commas between, such as mx.example.org")
    return tuple(names)


def _usual_servers(imap: Account | None) -> tuple[str, ...]:
    """This machine, by whose name a mail filter signs unless told otherwise, and the mailbox's provider."""
    provider = imap.host.lower().partition(".")[2] if imap else ""
    return socket.gethostname(), *_PROVIDERS.get(provider, [provider] * ("." in provider))


def _count(text: str) -> int:
    if not re.fullmatch(r"[0-9]{1,9}", text):
        raise ValueError("it should be a whole number")
    return int(text)


def _relay(text: str) -> "Relay":
    from pbem.mail.outbound.relay import Relay

    return Relay.at(text)


def _provider(text: str) -> str:
    oauth.preset(text)
    return text


def _database(text: str) -> str:
    if not (found := re.match(r"postgres(?:ql)?(?:\+\w+)?://", text, re.I)):
        raise ValueError("it should be like postgresql://USER:PASSWORD@HOST/DATABASE, or unset for SQLite")
    if text.partition("?")[0].count("@") > 1:
        raise ValueError("an @ in the password has to be written %40")
    return "postgresql://" + text[found.end() :]


_READERS: dict[str, Callable[[str], Any]] = {
    "data_dir": lambda text: Path(text).expanduser(),
    "modules_dir": lambda text: Path(text).expanduser(),
    "database_url": _database,
    "http_listen": _listen,
    "smtp_listen": _listen_or_off,
    "lmtp_listen": _listen_or_off,
    "imap": Account.at,
    "plus_addressing": _switch,
    "pictures": _switch,
    "dkim_key": lambda text: Path(text).expanduser(),
    "dkim_selector": _selector,
    "smtp_relay": _relay,
    "address": lambda text: Mailbox(_address(text)),
    "public_url": _url,
    "operator_token": _token,
    "operator_address": _address,
    "mail_servers": _hosts,
    "creators": _creators,
    "members": _creators,
    "webhook_networks": _networks,
    "invitations_a_day": _count,
    "requests_a_minute": _count,
    "letters_a_day": _count,
    "oauth_provider": _provider,
    "oauth_client_id": _token,
    "oauth_client_secret": _token,
    "oauth_device_url": oauth.endpoint,
    "oauth_token_url": oauth.endpoint,
    "oauth_scope": str,
}


def load(environment: Mapping[str, str] = os.environ, file: Path = Path(FILE)) -> Settings:
    given: list[tuple[str, str, object]] = []
    if file.exists():
        try:
            text = "\n".join(decode_text(file.read_bytes()).splitlines())
            # Settings copied from a web page have no-break spaces around the equals sign.
            table = tomllib.loads(re.sub(r"(?m)^[^\S\n]*([\w-]+)[^\S\n]*=[^\S\n]*", r"\1 = ", text))
        except (OSError, tomllib.TOMLDecodeError) as error:
            raise BadSettings(f"{file} cannot be read: {error}") from None
        given += [(f"{key} in {file}", key, value) for key, value in table.items()]
    given += [(key, key, value) for key, value in environment.items() if key.startswith("PBEM_")]
    return from_values(given)


def read_each(given: Iterable[tuple[str, str, object]]) -> dict[str, Any]:
    """Each is where it was found, its name and its value. Later ones win."""
    values = {}
    for where, key, value in given:
        name = key.lower().replace("-", "_").removeprefix("pbem_")
        if name not in _READERS:
            near = get_close_matches(name, _READERS, 1)
            advice = f"Did you mean {near[0]}?" if near else f"There are {', '.join(_READERS)}."
            raise BadSettings(f"{where} is not a setting. {advice}")
        if name in ("creators", "members", "mail_servers", "webhook_networks") and isinstance(value, list):
            value = ",".join(map(str, value)) or "operator" * (name in ("creators", "members"))
        try:
            if not isinstance(value, str | int) or (
                isinstance(value, bool) and _READERS[name] not in (_switch, _listen_or_off)
            ):
                raise ValueError("it should be text in quotes")
            # An empty variable is how shells and compose files say "unset".
            if text := str(value).strip():
                values[name] = _READERS[name](text)
        except (ValueError, RuntimeError) as error:
            raise BadSettings(f"{where} is wrong: {error}.") from None
    return values


def _with_logins(chosen: Settings) -> Settings:
    """A URL with a user and no password logs in by OAuth2."""
    needed = "oauth_client_id", "oauth_device_url", "oauth_token_url", "oauth_scope"
    missing = [name for name in needed if not getattr(chosen, name)]
    for name in ("imap", "smtp_relay"):
        if (server := getattr(chosen, name)) and server.user and not server.password:
            if len(missing) == len(needed):
                raise BadSettings(
                    f"{name} has a user but no password. Write USER:PASSWORD@HOST, or for OAuth2 set oauth_client_id "
                    "and oauth_provider."
                )
            if not (grant := chosen.grant):
                raise BadSettings(f"OAuth2 also needs {', '.join(missing)}.")
            with_token: dict[str, Any] = {name: replace(server, token=grant.access_token)}
            chosen = replace(chosen, **with_token)
    return chosen


def from_values(given: Iterable[tuple[str, str, object]]) -> Settings:
    values = read_each(given)
    if "oauth_provider" in values:
        values = oauth.preset(values["oauth_provider"]) | values
    # An ordinary mailbox may well have no plus addressing.
    plus = values.pop("plus_addressing", "imap" not in values)
    servers = values.pop("mail_servers", None) or _usual_servers(values.get("imap"))
    chosen = _with_logins(Settings(**values))
    if plus and len(chosen.address.address.rpartition("@")[0]) > MAX_LOCAL_PART:
        raise BadSettings(
            f"PBEM_ADDRESS is wrong: at most {MAX_LOCAL_PART} characters may come before the @, to leave room for a "
            "reply token. Choose a shorter one, or set plus_addressing to false."
        )
    return replace(chosen, address=replace(chosen.address, plus=plus, servers=servers))
