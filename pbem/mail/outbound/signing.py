"""DKIM signatures (RFC 6376). They carry no time, so a letter signed again for a retry has the same bytes."""

import base64
from dataclasses import dataclass, field
from typing import Any

import dkim
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa
from dkim import crypto, dnsplug

# Each is signed once more than it occurs, so that nobody can add one. RFC 8058 needs both of the List headers.
_SIGNED = (
    *("from", "to", "cc", "reply-to", "subject", "date", "message-id", "in-reply-to", "references"),
    *("mime-version", "content-type", "content-transfer-encoding", "auto-submitted"),
    *("list-unsubscribe", "list-unsubscribe-post"),
)


def new_key() -> bytes:
    key = rsa.generate_private_key(65537, 2048)
    return key.private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )


class _Timeless(dkim.DKIM):  # type: ignore[misc]
    def gen_header(self, fields: list[tuple[bytes, bytes]], *others: Any, **named: Any) -> Any:
        return super().gen_header([field for field in fields if field[0] != b"t"], *others, **named)


@dataclass(frozen=True)
class Signer:
    domain: str
    selector: str
    key: bytes = field(repr=False)

    def __post_init__(self) -> None:
        try:
            bits = crypto.parse_pem_private_key(self.key)["modulus"].bit_length()
        except (crypto.UnparsableKeyError, ValueError, LookupError, AssertionError):
            raise ValueError("it should hold an RSA private key in PEM form, with no passphrase") from None
        if bits < 1024:
            raise ValueError(f"a key of {bits} bits is too short to be believed; make one of 2048")

    def sign(self, raw: bytes) -> bytes:
        signature: bytes = _Timeless(raw).sign(
            self.selector.encode(),
            self.domain.encode("idna"),
            self.key,
            canonicalize=(b"relaxed", b"relaxed"),
            include_headers=_SIGNED * 2,
        )
        return signature + raw

    @property
    def record_name(self) -> str:
        return f"{self.selector}._domainkey.{self.domain}"

    @property
    def record(self) -> str:
        """The TXT record that receivers check signatures against."""
        public = serialization.load_pem_private_key(self.key, None).public_key()
        der = public.public_bytes(serialization.Encoding.DER, serialization.PublicFormat.SubjectPublicKeyInfo)
        return f"v=DKIM1; k=rsa; p={base64.b64encode(der).decode()}"

    def published(self) -> str:
        """What the DNS has under the record's name."""
        try:
            return bytes(dnsplug.get_txt(f"{self.record_name}.".encode()) or b"").decode(errors="replace")
        except dkim.DKIMException:
            return ""

    def verifies(self, raw: bytes, record: str) -> bool:
        """Whether our signature holds, among any that relays have added."""
        mail = dkim.DKIM(raw)
        signatures = [value for name, value in mail.headers if name.lower() == b"dkim-signature"]
        for index in range(len(signatures)):
            try:
                if mail.verify(index, dnsfunc=lambda name, timeout=5: record.encode()):
                    return True
            except dkim.DKIMException:
                continue
        return False
