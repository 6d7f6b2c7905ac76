"""RFC 8785 JSON. For nearly every event that is msgspec's with sorted keys, which is far quicker."""

import re
from typing import Any

import msgspec
import rfc8785

# Where the two may differ: a fraction or a huge number, an escaped control, and characters that UTF-16 sorts otherwise.
_DOUBTFUL = re.compile(rb"[:,\[]-?(?:\d{16}|\d+[.eE])|\\u|[\xf0-\xf4]")


def canonical(data: dict[str, Any]) -> bytes:
    quick = msgspec.json.encode(data, order="sorted")
    return rfc8785.dumps(data) if _DOUBTFUL.search(quick) else quick
