"""RFC 8785 JSON. For nearly every event that is msgspec's with sorted keys, which is far quicker."""

import re
from typing import Any

import msgspec
import rfc8785

# Where the two may differ: a fraction or a huge number, an escaped control, and characters that UTF-16 sorts otherwise.
_NUMBER = re.compile(rb"[:,\[]-?(?:\d{16}|\d+[.eE])")
_ASTRAL = re.compile(rb"[\xf0-\xf4]")
_STRING = re.compile(rb'"(?:[^"\\]++|\\.)*+"')


def canonical(data: dict[str, Any]) -> bytes:
    quick = msgspec.json.encode(data, order="sorted")
    # A sentence that ends in a square, as "at 3,4." does, looks like a fraction.
    has_odd_number = _NUMBER.search(quick) and _NUMBER.search(_STRING.sub(b'""', quick))
    has_odd_text = b"\\u" in quick or (not quick.isascii() and _ASTRAL.search(quick))
    return rfc8785.dumps(data) if has_odd_number or has_odd_text else quick
