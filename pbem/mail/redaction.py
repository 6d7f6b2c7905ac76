"""Keep access tokens and the like out of what is logged, stored or printed, even if another server repeats them."""

import re
from collections import deque

# The second is a login by XOAUTH2 as it is sent: "user=..." in base64.
_LOGIN = re.compile(r"(?<=auth=Bearer )\S+|dXNlcj[0-3][\w+/=]*")
_known: deque[str] = deque(maxlen=32)


def hide(*secrets: str | None) -> None:
    """From now on, in this process."""
    _known.extend([secret for secret in secrets if secret and secret not in tuple(_known)])


def without_secrets(text: str) -> str:
    for secret in sorted(_known, key=len, reverse=True):
        text = text.replace(secret, "[hidden]")
    return _LOGIN.sub("[hidden]", text)
