"""Clauses that are well formed, but that the words round them show may be something else than an order."""

from collections.abc import Sequence
from itertools import pairwise, takewhile

from pbem.engine.orders import End
from pbem.engine.parsing.english import BESIDE, phrases
from pbem.engine.parsing.forms import Clause
from pbem.engine.parsing.scope import PLAYER, Noun
from pbem.engine.parsing.sentences.context import NOT_WHO
from pbem.engine.parsing.sentences.parser import Placed
from pbem.engine.parsing.tokens import Text

_BESIDE_A_NAME = frozenset(
    phrases("and | then | so | ok | okay | please | pls | plz | the | my | first | also | end | done")
)
_ENDS_OR_REMARKS = frozenset(
    phrases("that should do it | ready for battle/action/war | ready to go | good to go | nothing i can do")
)
# Their past tense is spelt the same.
_PAST_TOO = frozenset(phrases("hit | put | cast | set | let | cut | split"))
_TO_THE_TABLE = frozenset(("greeting", "sign-off", "filler", "request"))
_BESIDE = frozenset(phrases(BESIDE))


def other_sense(text: Text, part: Placed, nouns: Sequence[Noun]) -> str:
    """What else a clause may be, by the words just round it."""
    clause, tokens = part.clause, text.tokens
    line = text.line_of(clause.start)
    before = [token.key for token in tokens[max(line.first, clause.start - 2) : clause.start]]
    own, after = ([t.key for t in tokens[a:b]] for a, b in ((clause.start, clause.stop), (clause.stop, line.stop)))
    after = list(takewhile(lambda key: key not in ".!?", after))
    if clause.built == [End()]:
        follows = bool(clause.previous or (clause.earlier and "nothing" in own))
        is_aside = follows and clause.is_faint and clause.verb in _ENDS_OR_REMARKS
        is_aside = is_aside or (clause.is_faint and after[:1] in (["lol"], ["haha"]) and "i'm" in own)
        is_aside = is_aside or (bool(clause.previous) and own[-1] == "there" and before[-1:] == ["and"])
        # "Left wing: done"
        is_aside = is_aside or (before[-1:] == [":"] and before[0] not in ("try", "turn", "finally", "then", "lastly"))
        return "It may not be meant to end the turn." * bool(is_aside)
    if "could" in own[1:] and "please" not in (*own, *after):
        return "It may say only what could be done."
    if before[-1:] == ["i"] and clause.verb in _PAST_TOO and not {"was", "were", "had"}.isdisjoint(after):
        return "It may only tell what was done."
    if PLAYER in part.leads and before[-1:] == [","] and not (clause.subjects or part.leads & _TO_THE_TABLE):
        return "It may be said to the other player."
    is_hesitant = any(pair[0] == "," and pair[1] in ("er", "um", "uh", "erm") for pair in pairwise(own))
    if is_hesitant and any(len(each) > 1 for each in clause.fills.values()):
        return "What follows the pause may correct what is before it."
    is_inherited = any("inherited" in noun.marks and noun.kind in clause.scope.pieces for noun in clause.subjects)
    if is_inherited and before[-1:] in (["i"], ["i'll"]) and clause.previous:
        return NOT_WHO
    lead = " ".join(token.key for token in tokens[max(line.first, clause.start - 5) : clause.start])
    if clause.earlier and lead.endswith(("prefer to", "safer to", "safer to just")):
        return "It may take the place of an order above."
    if _is_counted_by_bullet(text, clause, nouns):
        return f"The {line.number} before it may be how many."
    is_beside = any(marker in _BESIDE for marker in clause.markers.values())
    if (
        is_beside
        and "passed" not in clause
        and not clause.scope.kinds.get(clause.fills.get("goal", nouns)[-1].kind, True)
    ):
        return "It may mean that place, or one beside it."
    return ""


def _is_counted_by_bullet(text: Text, clause: Clause, nouns: Sequence[Noun]) -> bool:
    """Whether it is such as "20 - Citizen", whose number does not go on with a list."""
    number, first = text.tokens[clause.start].line, nouns[0] if nouns else None
    line, above = text.lines[number], text.lines[number - 1].number if number else None
    is_dashed = (line.number or 0) > 1 and text.opens_line(clause.start) and line.text.split()[1] in ("-", "–")
    is_countable = first and "count" in clause.scope.kinds.get(first.kind, ()) and not first.count
    has_verb = text.tokens[clause.start].key in clause.form.uses
    return bool(is_dashed and is_countable and not has_verb and line.number != (above or 0) + 1)


def is_phrase(text: Text, clause: Clause) -> bool:
    """Whether there is more to it than its verb and names, as in "time to sleep" and "kill me now"."""
    start, stop, tokens = clause.start, clause.stop, text.tokens
    before = [tokens[start - 1].key] if not text.opens_line(start) else []
    after = [tokens[stop].key] if not text.opens_line(stop) else []
    if any(key.isalpha() and key not in _BESIDE_A_NAME for key in before + after):
        return True
    words = [token.key for token in tokens[start:stop] if token.key.isalpha() and token.key not in _BESIDE_A_NAME]
    return len(words) > len(clause.verb.split()) + sum(map(len, clause.fills.values()))
