"""Change an export, as a forger would."""

import hashlib

import rfc8785


def rechained(lines):
    """As a forger would: every number and hash made to fit again."""
    head = bytes(32)
    for position, line in enumerate(lines[1:], 1):
        line["position"] = line["event"]["position"] = position
        content = hashlib.sha256(bytes.fromhex(line["salt"]) + rfc8785.dumps(line["event"])).digest()
        head = hashlib.sha256(head + content).digest()
        line["hash"] = head.hex()
    lines[0] |= {"head": head.hex(), "events": len(lines) - 1}
    return lines


def first(lines, type, test=lambda event: True):
    return next(line["event"] for line in lines[1:] if line["type"] == type and test(line["event"]))
