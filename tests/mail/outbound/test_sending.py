"""TLS, logins, DKIM and refusals, against real SMTP servers on loopback."""

import asyncio
import ssl
import time

import dkim
import pytest
import trustme
from aiosmtpd.smtp import SMTP, AuthResult
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa

from pbem.mail.inbound.imap_account import Account
from pbem.mail.outbound.outbox import Outbox
from pbem.mail.outbound.relay import Relay
from pbem.mail.outbound.signing import Signer
from pbem.storage.rows import Commit, Letter
from tests.support.system import MAILBOX

RAW = (
    b"From: pbem@example.org\r\nTo: ada@example.org\r\nMessage-ID: <1@example.org>\r\nSubject: Turn 3\r\n"
    b"List-Unsubscribe: <https://example.org/stop>\r\nList-Unsubscribe-Post: List-Unsubscribe=One-Click\r\n\r\n"
    b"Your move.\r\n.\r\n"
)
AUTHORITY = trustme.CA()


class Peer:
    def __init__(self):
        self.mail, self.logins, self.rcpt_answer, self.data_answer = [], [], None, "250 OK"

    def authenticate(self, server, session, envelope, mechanism, login):
        self.logins.append(login.password)
        return AuthResult(success=login.password == b"s3/cr#t", handled=False)

    async def handle_RCPT(self, server, session, envelope, address, options):
        envelope.rcpt_tos.append(address)
        return self.rcpt_answer or "250 OK"

    async def handle_DATA(self, server, session, envelope):
        self.mail.append((envelope.original_content, bool(server.transport.get_extra_info("ssl_object"))))
        return self.data_answer


@pytest.fixture
async def peer(system, tmp_path, monkeypatch):
    AUTHORITY.cert_pem.write_to_path(tmp_path / "authority.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "authority.pem"))
    system.store.commit(Commit(letters=[Letter("ada@example.org", RAW)]))
    peer, servers = Peer(), []

    async def start(speaks="smtp", scheme=None, authority=AUTHORITY, name="127.0.0.1", login=""):
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        authority.issue_cert(name).configure_cert(context)
        options = {"hostname": "localhost", "authenticator": peer.authenticate, "auth_require_tls": False}
        options["tls_context"] = context if speaks == "smtp+starttls" else None
        server = await asyncio.get_running_loop().create_server(
            lambda: SMTP(peer, **options), "127.0.0.1", 0, ssl=context if speaks == "smtps" else None
        )
        servers.append(server)
        return Relay.at(f"{scheme or speaks}://{login}127.0.0.1:{server.sockets[0].getsockname()[1]}")

    peer.start = start
    yield peer
    for server in servers:
        server.close()


async def send(system, relay, **more):
    await Outbox(system.service, MAILBOX, relay, **more).send_due()


@pytest.mark.parametrize("speaks", ["smtps", "smtp+starttls"])
async def test_a_letter_goes_encrypted_after_a_login(system, peer, speaks):
    await send(system, await peer.start(speaks, login="me@example.org:s3/cr#t@"))
    assert (peer.mail, peer.logins) == ([(RAW, True)], [b"s3/cr#t"])


@pytest.mark.parametrize(
    ("server", "advice"),
    [
        ({"speaks": "smtp", "scheme": "smtp+starttls"}, "offers no STARTTLS"),
        ({"speaks": "smtp", "scheme": "smtps"}, "does not speak TLS"),
        ({"speaks": "smtps", "authority": trustme.CA()}, "certificate is not valid"),
        ({"speaks": "smtp+starttls", "authority": trustme.CA()}, "certificate is not valid"),
        ({"speaks": "smtps", "name": "other.example.org"}, "certificate is not valid"),
        ({"speaks": "smtp+starttls", "name": "other.example.org"}, "certificate is not valid"),
    ],
)
async def test_without_sound_tls_neither_letter_nor_password_is_sent(system, peer, server, advice):
    relay = await peer.start(**server, login="me:s3/cr#t@")
    await send(system, relay)
    [letter] = system.store.outbox.troubled_letters()
    assert (peer.mail, peer.logins, letter.next_try) == ([], [], system.time + 1)
    with pytest.raises(Exception) as raised:
        await relay.send(MAILBOX, letter)
    assert advice in relay.advice(raised.value)


async def test_a_wrong_password_keeps_the_letter_and_is_not_repeated_in_the_error(system, peer):
    await send(system, await peer.start("smtps", login="me:guess@"))
    [letter] = system.store.outbox.troubled_letters()
    assert (peer.mail, letter.error[:3], "guess" in letter.error, bool(letter.next_try)) == ([], "535", False, True)


@pytest.mark.parametrize(("kind", "scheme"), [(Relay, "smtp"), (Account, "imap")])
def test_a_password_may_go_unencrypted_only_to_this_machine(kind, scheme):
    assert kind.at(f"{scheme}://me:secret@[::1]").host == "::1"
    with pytest.raises(ValueError, match="unencrypted"):
        kind.at(f"{scheme}://me:secret@mail.example.org")


@pytest.fixture(scope="module")
def key():
    return rsa.generate_private_key(65537, 2048)


def pem(key, form=serialization.PrivateFormat.PKCS8, encryption=None):
    return key.private_bytes(serialization.Encoding.PEM, form, encryption or serialization.NoEncryption())


async def test_a_signed_letter_has_the_same_bytes_on_a_retry(system, peer, key, monkeypatch):
    peer.data_answer, relay = "451 Later", await peer.start()
    for moment in (1_800_000_000, 1_800_000_900):
        system.time = moment
        monkeypatch.setattr(time, "time", lambda moment=moment: moment)
        await send(system, relay, signer=Signer("example.org", "pbem", pem(key)))
    (first, _), (second, _) = peer.mail
    assert (first, first[:15], first.endswith(RAW)) == (second, b"DKIM-Signature:", True)


@pytest.mark.parametrize("form", [serialization.PrivateFormat.PKCS8, serialization.PrivateFormat.TraditionalOpenSSL])
def test_the_signature_holds_against_the_record_and_covers_unsubscribing(key, form):
    signer = Signer("example.org", "pbem", pem(key, form))

    def holds(raw):
        return dkim.verify(raw, dnsfunc=lambda name, timeout: {b"pbem._domainkey.example.org.": signer.record}[name])

    signed = signer.sign(RAW)
    assert holds(signed)
    for old, new in [
        (b"/stop", b"/go"),
        (b"One-Click", b"No"),
        (b"Your", b"My"),
        (b"\nTo:", b"\nReply-To: x@y\r\nTo:"),
        (b"From: pbem", b"Subject: Another\r\nFrom: pbem"),
        (b"From: pbem", b"To: eve@example.net\r\nFrom: pbem"),
    ]:
        assert not holds(signed.replace(old, new))


def test_a_key_that_cannot_sign_is_refused_with_the_cause(key):
    for text in (b"", b"not a key", pem(key)[:300], pem(key, encryption=serialization.BestAvailableEncryption(b"x"))):
        with pytest.raises(ValueError, match="RSA private key"):
            Signer("example.org", "pbem", text)
