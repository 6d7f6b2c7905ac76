"""Where another mail server is, how to log in to it, and what it means when that fails."""

import ipaddress
import re
import socket
import ssl
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import ClassVar, Self
from urllib.parse import unquote

from pbem.mail.redaction import without_secrets

# The password runs to the last @, since people paste theirs without escaping it.
_URL = re.compile(
    r"(?P<scheme>[a-z+]+)://(?:(?P<user>[^:]+)(?::(?P<password>.+))?@)?"
    r"(?:\[(?P<ip>[0-9a-f:.]+)\]|(?P<host>[\w.-]+))(?::(?P<port>[0-9]{1,5}))?(?:/(?P<folder>[^@]*))?",
    re.I,
)


class LoginFailed(Exception):
    """There is no token to log in with. It names its remedy, since no letter may be able to."""

    def __init__(self, words: str, remedy: str) -> None:
        self.words, self.remedy = f"{words[:300].rstrip('.')}.", remedy
        super().__init__(f"{self.words} {remedy}")


@dataclass(frozen=True)
class Server:
    # Each scheme with its usual port, the safest first.
    PORTS: ClassVar[Mapping[str, int]]

    scheme: str
    host: str
    port: int
    user: str | None
    password: str | None = field(repr=False)
    folder: str = ""
    # In place of a password: gives a current OAuth2 access token, and may block.
    token: Callable[[], str] | None = field(default=None, repr=False, compare=False)

    @classmethod
    def at(cls, url: str) -> Self:
        """Errors never repeat the URL, which holds a password."""
        found = _URL.fullmatch(url)
        if not found or (scheme := found["scheme"].lower()) not in cls.PORTS or int(found["port"] or 0) > 65535:
            schemes = " or ".join(f"{scheme}://" for scheme in cls.PORTS)
            raise ValueError(f"it should start with {schemes}, followed by USER:PASSWORD@HOST:PORT")
        user, password, folder = (unquote(found[part] or "") for part in ("user", "password", "folder"))
        host, port = found["ip"] or found["host"], int(found["port"] or cls.PORTS[scheme])
        server = cls(scheme, host, port, user or None, password or None, folder.strip("/"))
        if user and not (server.is_tls or server.is_starttls or is_loopback(host)):
            raise ValueError(
                f"{scheme}:// would send the password unencrypted; use {scheme}s:// or {scheme}+starttls://"
            )
        return server

    @property
    def is_tls(self) -> bool:
        return self.scheme in ("smtps", "imaps")

    @property
    def is_starttls(self) -> bool:
        return self.scheme.endswith("+starttls")

    def advice(self, error: BaseException) -> str:
        """What the operator can do about a failure to connect or log in, if it was one."""
        if isinstance(error, LoginFailed):
            return error.remedy
        plain, words = self.scheme[:4], str(error).lower()
        causes: list[BaseException] = [error]
        while (cause := causes[-1].__cause__ or causes[-1].__context__) and len(causes) < 10:
            causes.append(cause)
        if any(isinstance(cause, ssl.SSLCertVerificationError) for cause in causes):
            return (
                f"Its certificate is not valid for {self.host}. Use the name on the certificate, or point "
                "SSL_CERT_FILE at your own authority's."
            )
        if any(isinstance(cause, ssl.SSLError) for cause in causes):
            return f"Port {self.port} does not speak TLS from the start. Try {plain}+starttls://, or another port."
        if any(isinstance(cause, socket.gaierror) for cause in causes):
            return f"There is no host called {self.host}. Check its spelling."
        if any(isinstance(cause, ConnectionRefusedError) for cause in causes):
            return f"Nothing listens on port {self.port}. Start that server, or correct the host and port."
        if any(isinstance(cause, TimeoutError) for cause in causes):
            return f"It does not answer. A firewall may block port {self.port}, or that port may need {plain}s://."
        if re.search("starttls|encryption|privacyrequired", words):
            if self.is_starttls:
                return f"It offers no STARTTLS. Try {plain}s://, or another port."
            return f"It insists on encryption. Use {plain}+starttls://."
        if re.search(r"auth|login|password|credentials|\b53[045]\b", words):
            if self.token:
                return (
                    f'It does not take the token. Run "pbem authorise" and sign in as {self.user}. The provider must '
                    f"allow that mailbox {plain.upper()}, and oauth_scope must cover it."
                )
            return "Check the user name and password in the URL. Most providers want an app password."
        return ""


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def words_of(error: BaseException | str) -> str:
    """An error as one line that can be stored and printed, whatever the other server put in it."""
    # imaplib gives a refused login as bytes, of which IMAPClient keeps only the repr.
    said = re.sub(r"""^b(['"])(.*)\1$""", r"\2", str(error))
    words = " ".join("".join(c if c.isprintable() else " " for c in without_secrets(said)).split())
    return words[:500] or ("" if isinstance(error, str) else type(error).__name__)
