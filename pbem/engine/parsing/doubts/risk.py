"""How likely some talk is to bear on the orders beside it, from weights that `make talk` learns from samples."""

from collections.abc import Callable, Iterator
from functools import cache
from importlib.resources import files
from itertools import pairwise

from pbem.engine.parsing.doubts.talk import Talk
from pbem.engine.parsing.scope import NUMBER, PLAYER, Sense
from pbem.engine.parsing.words import remarks, smalltalk

# Whether the orders name something.
IsOrdered = Callable[[Sense], bool]
_STRANGE = 2.0
_JOINTS = frozenset((",", "-", "(", ")", "..."))


@cache
def weights() -> dict[str, float]:
    """Each line of the file has a weight, and then the features that have it."""
    found: dict[str, float] = {}
    for line in files(__package__).joinpath("weights.tsv").read_text("utf-8").splitlines():
        weight, *features = line.split("\t")
        found |= dict.fromkeys(features, float(weight))
    return found


def risk(talk: Talk, is_ordered: IsOrdered, *, is_below: bool) -> float:
    """The log of the odds. A word that the samples lack counts against it, the more so the fewer words it has."""
    known, words = weights(), [key for key in talk.keys if key.isalpha()]
    strange = [word for word in words if not any(side + word in known for side in ("", "v ", "^ "))]
    share = max(0, len(strange) - len(talk.names)) / max(1, len(words))
    return _STRANGE * share + sum(known.get(feature, 0) for feature in features(talk, is_ordered, is_below=is_below))


def features(talk: Talk, is_ordered: IsOrdered, *, is_below: bool) -> set[str]:
    """Its words, their pairs and their classes. Those with "v" or "^" count only below an order, or above one."""
    terms, tokens = talk.terms, talk.terms.text.tokens
    found = list(_words(talk, is_ordered))
    following = tokens[talk.stop].key if talk.stop < len(tokens) and not terms.text.opens_line(talk.stop) else ""
    last = "so" if talk.is_cause else ":" if talk.is_label else following if following in ("?", "!") else "."
    words = ["|", *(word for word, _ in found), last]
    kinds = [{word} if word[0] == "<" else kinds or {"word"} for word, kinds in found]
    shape = {
        "attached": talk.is_attached,
        "clause": remarks.has_verb(terms, talk.start, talk.stop),
        "wish": remarks.has_wish(terms, talk.start, talk.stop),
        "remark": any(remarks.remark(terms, *span) for span in remarks.parts(terms, talk.start, talk.stop)),
    }
    general = {
        *words,
        *(f"[{name}]" for name, has in shape.items() if has),
        f"[length {min(len(found).bit_length(), 5)}]",
        *(f"[{kind} first]" for each in kinds[:1] for kind in each),
        *(f"[{kind}]" for each in kinds for kind in each),
    }
    return {
        *general,
        *(f"{'v' if is_below else '^'} {feature}" for feature in general),
        *map(" ".join, pairwise(words)),
        *(f"[{kind}] {word}" for each, word in zip(kinds, words[2:], strict=True) for kind in each),
        *(f"{word} [{kind}]" for word, each in zip(words, kinds, strict=False) for kind in each),
    }


def _words(talk: Talk, is_ordered: IsOrdered) -> Iterator[tuple[str, set[str]]]:
    """Each with its classes. A name becomes a word for its sort, so that the weights suit every game."""
    terms, tokens, at, stop = talk.terms, talk.terms.text.tokens, talk.start - talk.lead, talk.stop
    while at < stop and tokens[at].key in _JOINTS:
        at += 1
    while at < stop and tokens[stop - 1].key in (*_JOINTS, ":"):
        stop -= 1
    while at < stop:
        named, key = terms.named(at), tokens[at].key
        end, side = max(((end, each.side or "") for end, each in terms.at(at) if each.kind == PLAYER), default=(0, ""))
        if end and end >= (named[0] if named else 0):
            yield f"<{side} player>", set()
        elif named and named[1] in talk.names and (named[1].cost < 0.5 or not key.isalpha() or len(key) < 3):
            end, name = named
            is_square = name.kind in terms.scope.places and not terms.scope.kinds[name.kind]
            own = "<ordered>" if is_ordered(name) else "<own>"
            yield "<square>" if is_square else "<enemy>" if name.side == "enemy" else own, set()
            end = max([end, *terms.ends(end, NUMBER)]) if name.kind in terms.scope.pieces else end
        else:
            kinds = {sense.kind for _, sense in smalltalk.lexicon().find(tokens, at, stop)}
            tests = {
                "name": named,
                "verb": key.isalpha() and remarks.is_order_verb(terms, talk.start, at),
                "number": terms.ends(at, NUMBER),
                "past": remarks.is_past(terms, [at]),
            }
            end = at + 1
            yield "0" if key.isdigit() else key, kinds | {kind for kind, holds in tests.items() if holds}
        at = end
