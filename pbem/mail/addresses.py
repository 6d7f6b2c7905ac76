"""The service's address, and the reply addresses made from it."""

from dataclasses import dataclass

# A local part may be 64 characters long, and "+" and a reply token take up to 37.
MAX_LOCAL_PART = 27


@dataclass(frozen=True)
class Mailbox:
    address: str

    @property
    def domain(self) -> str:
        return self.address.rpartition("@")[2]

    def reply_address(self, token: str) -> str:
        return f"{self.address.rpartition('@')[0]}+{token}@{self.domain}"

    def receives(self, address: str) -> bool:
        local, _, domain = address.lower().rpartition("@")
        own = self.address.lower().rpartition("@")[0]
        return domain == self.domain.lower() and (local == own or local.startswith(f"{own}+"))
