"""What the host's own mail servers say of a mail's sender, in Authentication-Results (RFC 8601)."""

import re
from collections.abc import Iterable

_TOKEN = re.compile(r'\\.|["();]|[^\\"();]+', re.S)
_FAILED = re.compile(r"\s*dmarc\s*(?:/\s*\d+\s*)?=\s*fail\b")


def failed_dmarc(results: Iterable[str], trusted: Iterable[str]) -> bool:
    """By any trusted server, so that a forged "pass" cannot outvote it. A name stands for those under it too."""
    endings = tuple(f".{name.lower()}" for name in trusted)
    for server, *verdicts in map(_statements, results):
        if f".{(server.split() or [''])[0]}".endswith(endings) and any(map(_FAILED.match, verdicts)):
            return True
    return False


def _statements(header: str) -> list[str]:
    """Comments are left out, and a quoted string ends none: both may hold the sender's own words."""
    statements, depth, is_quoted = [list[str]()], 0, False
    for token in _TOKEN.findall(header.lower()):
        if token == '"' and not depth:
            is_quoted = not is_quoted
        elif token in ("(", ")") and not is_quoted:
            depth = depth + 1 if token == "(" else max(0, depth - 1)
        elif token == ";" and not (depth or is_quoted):
            statements.append([])
        elif not depth:
            statements[-1].append(token)
    return ["".join(parts) for parts in statements]
