"""Who is to sit in a game: names and addresses, as they are typed and as they are allowed."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from contextlib import suppress
from difflib import get_close_matches
from itertools import chain, count, takewhile

import idna
from msgspec import structs

from pbem.engine.names import squashed
from pbem.engine.records import Seat, Shape
from pbem.engine.render.report import listed
from pbem.history.events import Level
from pbem.service.errors import Denied, NotMeant
from pbem.service.lobby.bot_levels import LEVEL_WORDS, THE_LEVELS, is_plain_bot, level_named, level_word

MAX_NAME = 40
MAX_TITLE = 80
_ATOM = "[A-Za-z0-9!#$%&'*+/=?^_`{|}~\x80-\U0010ffff-]+"
_ADDRESS = re.compile(rf"{_ATOM}(\.{_ATOM})*@[A-Za-z0-9-]+(\.[A-Za-z0-9-]+)*")
_NUMBERS = {"a": 1, "the": 1, "one": 1, "two": 2, "three": 3, "four": 4, "five": 5}
OPEN_SEAT = r"(?:(?:an |one |1 )?open(?: seat)?|any(?:one|body)(?: else)?)"
_KIN = r"friend|mate|pal|brother|sister|son|daughter|dad|father|mum|mom|mother|wife|husband|partner|cousin|colleague"
_INTRODUCTION = re.compile(rf"\bmy (?:{_KIN})s?,? (?=[^\s@]+[ ,.])", re.I)
_POINTER = re.compile(r"[.,]? (\(?)(?:whose|his|her|their) (?:e-?mail(?: address)?|address)(?: is|:) ", re.I)
_PROVIDERS = "gmail.com", "hotmail.com", "outlook.com", "yahoo.com", "icloud.com"
# Real ones that are a letter away from those.
_LOOKALIKES = "mail.com", "email.com", "ymail.com"


class BadGame(Denied):
    def __init__(self, reason: str) -> None:
        super().__init__("bad_game", reason)


class NewSeat(Shape, frozen=True):
    """A person or a bot. A person with no address plays by HTTP or the command line alone.

    An `open` seat is for anyone to take, and needs no name. A bot with no `level` is normal, but easy in a person's
    first game against bots alone.
    """

    name: str = ""
    email: str | None = None
    bot: bool = False
    open: bool = False
    level: Level | None = None


def is_address(text: str) -> bool:
    text = canonical(text)
    is_written = all(unicodedata.category(letter)[0] in "LMN" for letter in text if not letter.isascii())
    return (
        len(text.encode(errors="replace")) <= 254 and "=?" not in text and is_written and bool(_ADDRESS.fullmatch(text))
    )


def canonical(address: str) -> str:
    """An international address in its one spelling, with the domain in ASCII so that any relay takes it."""
    if address.isascii() or len(address) > 254:
        return address
    user, at, domain = unicodedata.normalize("NFC", address).rpartition("@")
    with suppress(idna.IDNAError):
        domain = idna.encode(domain, uts46=True).decode()
    return f"{user if user.isascii() else user.lower()}{at}{domain}"


def is_same_mailbox(one: str, other: str) -> bool:
    """Someone who gave ada+games@ writes from ada@."""
    return len({re.sub(r"\+[^@]*(?=@)", "", address.lower()) for address in (one, other)}) == 1


def likely_meant(email: str, others: Iterable[str | None]) -> str | None:
    """The address, if its domain seems a slip for a big provider's or for that of an earlier one among `others`."""
    user, _, domain = email.lower().rpartition("@")
    earlier = takewhile(lambda other: other != email, others)
    known = {*_PROVIDERS, *(other.lower().rpartition("@")[2] for other in earlier if other)}
    near = [] if domain in (*known, *_LOOKALIKES) else get_close_matches(domain, sorted(known), 1, 0.87)
    return f"{user}@{near[0]}" if near else None


def without_links(text: str) -> str:
    """Mail programs turn a typed address into "ada@example.org <mailto:ada@example.org>" and the like."""
    text = re.sub(r" ?[<(\[]mailto:[^>)\]]*[>)\]]", "", text, flags=re.I)
    return re.sub(r"([^\s<>]+@[^\s<>]+) ?<\1>", r"\1", text)


def seat_from(text: str) -> NewSeat:
    """One of "Ada <ada@example.org>", "Ada ada@example.org", an address or a name alone, "easy bot" or "open"."""
    text = without_links(text).strip()
    if is_plain_bot(text):
        return NewSeat("Bot", bot=True)
    if word := level_word(text):
        return NewSeat("Bot", bot=True, level=checked_level(word))
    if re.fullmatch(OPEN_SEAT, text, re.I):
        return NewSeat(open=True)
    found = re.fullmatch(r'"?(.*?)"?\s*<(.*)>', text) or re.fullmatch(r"(?:(.*?)(?: at|:)? )?\(?(\S*@[^\s)]*)\)?", text)
    return NewSeat(found[1] or name_from(found[2]), found[2]) if found else NewSeat(text)


def checked_level(word: str) -> Level:
    if not (level := level_named(word)):
        raise BadGame(f'There is no "{word[:40]}" bot. {THE_LEVELS}: write "easy bot", for example.')
    return level


def seats_from_words(arguments: Sequence[str]) -> list[NewSeat]:
    """One seat each, but a shell splits an unquoted "easy bot" in two."""
    seats, rest = list[NewSeat](), list(arguments)
    while rest:
        pair = [word.lower() for word in rest[:2]]
        count = 2 if "bot" in pair and any(word in LEVEL_WORDS for word in pair) else 1
        # In "bot easy bot", the level is the second one's.
        count -= count == 2 and pair[0] == "bot" and [word.lower() for word in rest[2:3]] == ["bot"]
        seats.append(seat_from(" ".join(rest[:count])))
        del rest[:count]
    return seats


def with_level_of_name(seat: NewSeat) -> NewSeat:
    """For a seat that is given field by field, where "easy bot" may have been put for the name."""
    if seat.email or not (word := level_word(seat.name)):
        return seat
    if seat.bot:
        return structs.replace(seat, level=seat.level or level_named(word))
    return structs.replace(seat, bot=True, level=seat.level or checked_level(word))


def name_from(address: str) -> str:
    return re.split(r"[+@]", address)[0][:MAX_NAME].capitalize()


def seats_from(text: str) -> list[NewSeat]:
    """A list as people write one: "Ben <ben@example.org>, cara@example.org and two bots"."""
    seats: list[NewSeat] = []
    text = _POINTER.sub(r" \1", _INTRODUCTION.sub("", without_links(text)))
    for part in filter(None, re.split(r'\s*(?:[,;]|\band\b(?![^\s,]*@)|&(?=\s))\s*(?=(?:[^"]*"[^"]*")*[^"]*$)', text)):
        if many := re.fullmatch(rf"(\d|{'|'.join(_NUMBERS)}) (?:((?:\w+ )?bot)s(.*)|open(?: seats)?)", part, re.I):
            seats += [seat_from(f"a {many[2]}{many[3]}" if many[2] else "open")] * (
                _NUMBERS.get(many[1].lower()) or int(many[1])
            )
        elif part.lower() in LEVEL_WORDS and seats and seats[-1] == NewSeat("Bot", bot=True):
            seats[-1] = seat_from(f"{part} bot")
        elif part.count("@") > 1 and all(map(is_address, part.split())):
            seats += map(seat_from, part.split())
        elif seats and _belongs_to(seats[-1], part):
            seats[-1] = NewSeat(seats[-1].name, part)
        elif part.lower() not in ("me", "myself"):
            seats.append(seat_from(part))
    return seats


def _belongs_to(seat: NewSeat, address: str) -> bool:
    """As in "Ben, ben@example.org". An address without the name in it may be somebody else's."""
    is_named = any(word in address.lower().partition("@")[0] for word in seat.name.lower().split())
    return is_named and not (seat.email or seat.bot) and is_address(address)


def numbering_bots(seats: Sequence[NewSeat]) -> list[NewSeat]:
    bots = [number for number, seat in enumerate(seats) if seat.bot and seat.name == "Bot"]
    return [
        structs.replace(seat, name=f"Bot {bots.index(number) + 1}") if number in bots and len(bots) > 1 else seat
        for number, seat in enumerate(seats)
    ]


def checked_names(typed: Sequence[str]) -> tuple[str, ...]:
    names = tuple(unicodedata.normalize("NFC", re.sub(r"[ \xa0]+", " ", name).strip()) for name in typed)
    for name in names:
        if not name or len(name) > MAX_NAME or not name.isprintable():
            raise BadGame(f"A name is 1 to {MAX_NAME} printable characters on one line, unlike {name[:60]!a}.")
        if sum(other.casefold() == name.casefold() for other in names) > 1:
            raise BadGame(f'Two seats are called "{name}". Give one of them another name.')
    return names


def checked_title(typed: str) -> str:
    title = unicodedata.normalize("NFC", " ".join(typed.split()))
    # Emoji are joined by a character that does not count as printable.
    if len(title) > MAX_TITLE or not title.replace("\N{ZERO WIDTH JOINER}", "").isprintable():
        raise BadGame(f"A title is at most {MAX_TITLE} printable characters, unlike {title[:100]!a}.")
    return title


def unused_name(name: str, taken: Iterable[str]) -> str:
    """With a number, if it needs one."""
    known = {other.casefold() for other in taken}
    tries = chain([name], (f"{name[: MAX_NAME - 4]} {number}" for number in count(2)))
    return next(each for each in tries if each.casefold() not in known)


def open_name(seat: Seat, taken: Iterable[str]) -> str:
    return unused_name(f"Open seat {seat + 1}", taken)


def address_of(seat: NewSeat) -> str | None:
    if seat.open and (seat.bot or seat.email is not None):
        raise BadGame("An open seat is for anyone to take, so it has no address and is no bot's.")
    if seat.level and not seat.bot:
        raise BadGame(f"Only a bot has a level, and {seat.name[:60]!a} is not one.")
    if seat.email is None:
        return None
    if seat.bot:
        raise BadGame(f"{seat.name} is a bot, so it has no use for an address.")
    if not is_address(seat.email.strip()):
        raise BadGame(f"{seat.email[:80]!a} is not a mail address such as ada@example.org.")
    return canonical(seat.email.strip())


def seat_named(names: Sequence[str], typed: str) -> Seat:
    key = squashed(typed)
    found = [seat for seat, name in enumerate(names) if name.casefold() == typed.casefold()]
    found = found or [seat for seat, name in enumerate(names) if key and squashed(name) == key]
    found = found or [seat for seat, name in enumerate(names) if key and squashed(name.split()[0]) == key]
    if len(found) != 1:
        is_a_slip = found or get_close_matches(key, [squashed(name) for name in names], 1)
        raise (Denied if is_a_slip else NotMeant)(
            "unknown_seat", f'There is no one seat "{typed[:60]}". There are {listed(names)}.'
        )
    return found[0]
