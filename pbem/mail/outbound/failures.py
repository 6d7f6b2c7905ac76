"""Whose fault it is that a letter failed, by the other server's status code (RFC 3463) or else by its words."""

import re
from dataclasses import dataclass
from typing import Literal, TypeAlias

# The host's: "relay" for all letters alike, "host" where a receiver objects to us. The letter's: "size" and "content".
# The recipient's: "address" is for good, and "mailbox" may pass.
Fault: TypeAlias = Literal["relay", "host", "size", "content", "address", "mailbox"]


@dataclass(frozen=True)
class Failure:
    fault: Fault
    reason: str
    # What the operator can do about it.
    remedy: str = ""
    # Whether the other server expects another attempt soon.
    is_temporary: bool = False


_STATUS = re.compile(r"(?<![\d.])[45]\.(\d\.\d{1,3})(?!\.?\d)")
_NOT_DEAD = re.compile(
    r"(?<![\w.-])4\d\d[ -]|(?<![\d.])4\.\d\.\d+(?!\.?\d)|temporar|try again|too long|later\b|header|reply-to|\burl\b"
    r"|suppression",
    re.I,
)
_NAMES = re.compile(r"\S+@\S+|https?://\S+")
_QUOTA = "The provider limits how much you may send. Set PBEM_LETTERS_A_DAY below its limit, or use another relay."
_DNS = "Give the sending machine's IP address a PTR record that names it, or send through your provider's relay."
_SIGNING = 'Publish SPF, DKIM and DMARC records for the domain of PBEM_ADDRESS. "pbem doctor" checks DKIM.'
_LOGIN = "The relay must let this machine send as PBEM_ADDRESS. Check the login in PBEM_SMTP_RELAY."
_BLOCKED = "The receiver blocks this server. Ask it or the list that it names to lift that, or use another relay."
_CONTENT = "A filter objects to this letter. Ask the server that refused it why."
_OTHER = "The receiver refuses mail from this server. Its answer may say what it wants."
# The first that fits decides. Each has the status codes, less their class, and the words that show it.
_KINDS: list[tuple[Fault, str, str, str]] = [
    ("mailbox", "", r"receiving (mail|messages) (at a rate|too quickly)|gr[ae]ylist", ""),
    (
        "relay",
        r"4\.5",
        r"(sending|send|relay|submission|daily|hourly)( \w+){0,3} (limit|quota)|limit for sending|sender.{0,20}quota"
        r"|submissionquota|too many (messages|e?mails|logins?|connections)|max (e?mails|defers)|message rate",
        _QUOTA,
    ),
    (
        "size",
        r"3\.4|2\.3",
        r"(message|mail) (\w+ ){0,2}too (big|large|long)|(message )?size (limit|exceeds)|exceeds.{0,30}\bsize",
        "",
    ),
    (
        "mailbox",
        r"2\.2",
        r"(box|folder|account)\W+(\w+ )?(is )?full|quota|out of storage"
        r"|(insufficient|not enough|no) (\w+ )?(storage|space)"
        r"|storage allocation|postfach.{0,20}voll|bo[iî]te.{0,30}pleine|buz[oó]n.{0,20}lleno",
        "",
    ),
    ("host", r"7\.25", r"\bptr\b|reverse (dns|lookup|hostname)|\br-?dns\b|cannot find your (reverse )?hostname", _DNS),
    ("host", r"7\.2[0-46]|7\.509|7\.515", r"\b(spf|dkim|dmarc)\b|unauthenticated", _SIGNING),
    (
        "host",
        r"1\.[78]|7\.[89]|7\.57|7\.60",
        r"sendasdenied|not verified|mail from|from address|\bhelo\b|\behlo\b|your account"
        r"|^53[058]|relay(ing)? (access )?(is )?(denied|not|prohibited)|(unable|permitted) to relay|not relay"
        r"|authenticat|sender (address|verify|domain|rejected)|starttls",
        _LOGIN,
    ),
    (
        "host",
        r"7\.28|7\.606",
        r"outboundspam|(block|black|deny) ?list|spamhaus|\b(dns|r)bl\b|reputation|banned"
        r"|client host|rate.?limit|\b(your|sending|this) (mail server )?ip\b",
        _BLOCKED,
    ),
    (
        "address",
        r"1\.([1236]|10)|2\.1|4\.4",
        r"(unknown|invalid|no such|bad|illegal) (local |e-?mail |destination )*(user|recipient|mailbox|address|alias"
        r"|account|person|domain|host)|(user|recipient|mailbox|address|account|domain|host)( name)?\W+(\w+\W+){0,5}"
        r"(unknown|not (be )?(found|exist|recogni[sz]ed|listed|known|valid)|n.t (be found|exist)|disabled|discontinued"
        r"|deactivated|suspended|closed|no longer)|doesn.t (exist|have an? \S+ account)|unroute?able|no mailbox"
        r"|not our customer|not a valid (mailbox|user|recipient)"
        r"|recipient address rejected: access denied|mailbox unavailable \(s\d",
        "",
    ),
    (
        "content",
        r"6\.\d+",
        r"\bspam|\bcontent\b|virus|malware|phish|attachment|unsolicited|\bu[bc]e\b"
        r"|\burl\b|\bheader\b",
        _CONTENT,
    ),
    ("host", r"7\.\d+", r"\bpolicy\b|blocked", _OTHER),
]
_PATTERNS = [(fault, re.compile(codes), re.compile(words, re.I), remedy) for fault, codes, words, remedy in _KINDS]


def failure_of(reason: str, status: str = "", *, unless_known: Fault = "mailbox") -> Failure:
    """`status` is the code from a delivery report. Addresses and links may hold any word, and are left out."""
    words = _NAMES.sub("", reason[:2000])
    codes = _STATUS.findall(f"{words} {status}")
    is_temporary = bool(re.match(r"4\d\d\b", reason))
    # Stopping a player's mail does most harm, so any doubt is enough against it.
    may_be_dead = unless_known != "content" and not _NOT_DEAD.search(f"{words} {status}")
    for fault, code, wording, remedy in _PATTERNS:
        if any(map(code.fullmatch, codes)) or wording.search(words):
            if fault == "address" and not may_be_dead:
                continue
            if remedy == _OTHER and (is_temporary or unless_known == "content"):
                break
            return Failure(fault, reason, remedy, is_temporary)
    return Failure(unless_known, reason, _CONTENT * (unless_known == "content"), is_temporary)
