"""The English that people put round an order in any game, and that adds nothing to it."""

import re

_ROUND = r"^(?:(?:please|then|and|now|also|first|next|finally),? )+|,? please$"
_OPENING = re.compile(
    r"^(?:(?:(?:hi|hello|hey|dear|(?:good )?(?:morning|afternoon|evening))(?: \w+)?[,.!:]"
    r"|(?:right|well|sure|alright|thanks|thank you|sorry|oops|ouch|hmm?)[,.!]"
    r"|(?:ok|okay|so|after that|afterwards|lastly)[,.!]?) )+",
    re.I,
)
_CLOSING = re.compile(
    r"(?:(?:,| -)? (?:(?:thanks|thank you|thx|cheers)(?: \w+)?|please"
    r"|too|as well|first|afterwards|(?:for )?now|this (?:turn|time)"
    r"|if (?:I can|it can|possible))){1,3}$",
    re.I,
)
_FIRST_PERSON = re.compile(
    r"(?:(?:I|we)(?:'ll| will| shall|(?:'m|'re| am| are)(?: going to|(?= \w+ing\b))"
    r"|(?:'d| would) like to| want to| choose to)?|let'?s) "
    r"(?:(?:just|now|then|also|first) )?(?:try (?:to|and) )?|try (?:to|and) ",
    re.I,
)
_BIDDING = re.compile(r"^(?:have|get|order|I(?:'d| would)? (?:want|like|need)) ", re.I)
_OUGHT = re.compile(r"(?<=\w) (?:both|then|now|also|should|needs? to|tr(?:y|ies) to|go and)(?= \w)", re.I)
_FINISHED = re.compile(
    r"(?:I(?:'?m| am) (?:all )?(?:done|finished|ready)"
    r"|that'll do|that(?:'?s| is) (?:all(?: from me)?|my turn|me done)|that ends my turn|my turn is (?:over|done)"
    r"|finish(?: my)? turn|no (?:response|answer|reaction|(?:new )?orders)|let it (?:happen|resolve)"
    r"|(?:looks|all) (?:good|fine)(?: to me)?[,.!]? (?:I'm )?ready"
    r"|that(?:'?s| is) it(?= for )|no changes|I(?:'m| am) not doing anything"
    r"|I (?:don't|do not|won't)(?: want to)? (?:respond|react)|(?:keep|leave) everything (?:as|where) it is"
    r"|(?:I(?:'ll| will)? )?do nothing|nothing (?:else|more|new|to do))"
    r"(?: for (?:now|today)|(?: for)? this (?:turn|round))?(?:, (?:end(?: my)? turn|carry on|go ahead))?",
    re.I,
)
# These turn up inside other sentences too.
_HANDING_OVER = re.compile(r"your (?:turn|move|go)|over to you|all done|finished|turn over|that(?:'?s| is) it", re.I)
# The first words of all those that make an order by themselves, for a letter to keep from the start of its lines.
OPENERS = frozenset(
    (
        *("hi", "hello", "hey", "dear", "good", "morning", "afternoon", "evening", "right", "well", "sure", "alright"),
        *("thanks", "thank", "sorry", "oops", "hm", "hmm", "ok", "okay", "so", "after", "afterwards", "lastly"),
        *("when", "whenever", "i", "im", "we", "let", "lets", "that", "thats", "finish", "no"),
        *("ouch", "my", "do", "nothing", "try", "keep", "leave", "looks", "all"),
    )
)
_NUMBERS = (
    *("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve", "thirteen"),
    *("fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen"),
)
_TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
_VALUES = {word: value for value, word in enumerate(_NUMBERS, 1)} | {word: 10 * n for n, word in enumerate(_TENS, 2)}
_NUMBER = re.compile(rf"\b(?:({'|'.join(_TENS)})(?:[ -]({'|'.join(_NUMBERS[:9])}))?|({'|'.join(_NUMBERS)}))\b")


def bare(text: str) -> str:
    """Without the "please", "then", quotes and full stop round it."""
    text = re.sub(_ROUND, "", text.strip(" *_").rstrip(".!… "), flags=re.I)
    return text[1:-1].rstrip(".! ") if re.fullmatch("\"[^\"]+\"|'[^']+'", text) else text


def without_opening(text: str) -> str:
    return bare(_OPENING.sub("", text))


def without_closing(text: str) -> str:
    return re.sub(r"(?i),? please,? ", " ", _CLOSING.sub("", text))


def own_deed(text: str) -> str | None:
    """What follows "I'll" or "let's"."""
    found = _FIRST_PERSON.match(text)
    return text[found.end() :] if found and not addresses_someone(text) else None


def bidden(text: str) -> list[str]:
    """ "Have X attack", "I want X to attack" and "X should attack", as "X attack". The "to" may belong to a move."""
    plain = _OUGHT.sub("", _BIDDING.sub("", text))
    return [plain, plain.replace(" to ", " ", 1)] if plain != text and not addresses_someone(text) else []


def stems(word: str) -> list[str]:
    """The verbs that a word may be a form of: itself, or without its "s" or "ing"."""
    stem = word.removesuffix("ing")
    return [word, word.removesuffix("s")] if stem == word else [word, stem, f"{stem}e", stem[:-1]]


def addresses_someone(text: str) -> bool:
    """With a "you" in it, it is said to an opponent, or by a letter, and not to the referee."""
    return bool(re.search(r"\byour?\b", text, re.I))


def condition_first(text: str) -> str:
    """With "ORDER if CONDITION" turned round."""
    found = re.fullmatch(r"(?!if )(.+?),? if (.+)", text, re.I)
    return f"if {found[2]} then {without_closing(found[1])}" if found else text


def says_finished(text: str) -> bool:
    return bool(_FINISHED.fullmatch(text))


def hands_over(text: str) -> bool:
    return bool(_HANDING_OVER.fullmatch(text))


def with_digits(text: str) -> str:
    """With "twenty-five" as 25."""

    def value(word: re.Match[str]) -> str:
        found = _NUMBER.fullmatch(word[0].lower())
        return str(sum(_VALUES[part] for part in found.groups() if part)) if found else word[0]

    return re.sub(_NUMBER.pattern, value, text, flags=re.I)
