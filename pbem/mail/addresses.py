"""The service's address, and the reply addresses made from it."""

from dataclasses import dataclass

# A local part may be 64 characters long, and "+" and a reply token take up to 37.
MAX_LOCAL_PART = 27


@dataclass(frozen=True)
class Mailbox:
    address: str
    # Whether mail for "name+anything@" reaches it.
    plus: bool = True
    # The host's own mail servers, besides those of its domain, by the names they give in Authentication-Results.
    servers: tuple[str, ...] = ()

    @property
    def domain(self) -> str:
        return self.address.rpartition("@")[2]

    @property
    def trusted(self) -> tuple[str, ...]:
        return self.domain, *self.servers

    def reply_address(self, token: str) -> str:
        return f"{self.address.rpartition('@')[0]}+{token}@{self.domain}" if self.plus else self.address

    def subject(self, words: str, token: str | None) -> str:
        """Where the address cannot carry the token the subject does, since some relays replace the Message-ID."""
        return words if self.plus or not token else f"{words} [{token}]"

    def is_postmaster(self, address: str) -> bool:
        """RFC 5321 has every server take this, even with no domain."""
        return address.lower() in ("postmaster", f"postmaster@{self.domain.lower()}") and not self.receives(address)

    def accepts(self, address: str) -> bool:
        return self.receives(address) or self.is_postmaster(address)

    def receives(self, address: str) -> bool:
        local, _, domain = address.lower().rpartition("@")
        own = self.address.lower().rpartition("@")[0]
        return domain == self.domain.lower() and (local == own or local.startswith(f"{own}+"))
