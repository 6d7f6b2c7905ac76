"""What the host's own mail servers say of a mail's sender, in Authentication-Results (RFC 8601)."""

import re
from collections.abc import Iterable, Sequence

_TOKEN = re.compile(r'\\.|["();]|[^\\"();]+', re.S)
_RESULT = re.compile(r"\s*([\w-]+)\s*(?:/\s*\d+\s*)?=\s*(\w+)")


def failed_dmarc(results: Iterable[str], trusted: Iterable[str]) -> bool:
    """By any trusted server, so that a forged "pass" cannot outvote it."""
    return any(("dmarc", "fail") in _verdicts(header) for header in results if _is_from(header, trusted))


def passed_dmarc(results: Sequence[str], trusted: Iterable[str]) -> bool:
    """By the last server that the mail went through. It removes any header that has its name already."""
    return bool(results) and _is_from(results[0], trusted) and ("dmarc", "pass") in _verdicts(results[0])


def failed_any(results: Iterable[str]) -> bool:
    """By anyone's word. Forwarding breaks SPF alone, so a signature that holds makes up for that."""
    found = {verdict for header in results for verdict in _verdicts(header)}
    has_failed = found & {("spf", "fail"), ("spf", "softfail"), ("dkim", "fail")}
    has_passed = found & {("spf", "pass"), ("dkim", "pass"), ("dmarc", "pass")}
    return ("dmarc", "fail") in found or bool(has_failed and not has_passed)


def _is_from(header: str, trusted: Iterable[str]) -> bool:
    """A name stands for those under it too."""
    server = (_statements(header)[0].split() or [""])[0]
    return f".{server}".endswith(tuple(f".{name.lower()}" for name in trusted))


def _verdicts(header: str) -> set[tuple[str, str]]:
    return {(found[1], found[2]) for statement in _statements(header) if (found := _RESULT.match(statement))}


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
