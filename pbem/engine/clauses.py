"""Cut a line into its would-be orders, and put each verb first."""

import re
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from pbem.engine import manners
from pbem.engine.grammar import LONGEST_SENTENCE, MAX_ORDER_LENGTH, Grammar
from pbem.engine.orders import UnreadableOrder

_JOINT = re.compile(r"((?:[,.!] | (?=and |then |& ))(?:and |& )?(?:then )?)", re.I)


@dataclass(frozen=True)
class Clause:
    """`text` is what to parse. A personal one was `typed` like "I'll attack Ben", a short one like "Archer to f7"."""

    text: str
    manner: Literal["plain", "personal", "short"] = "plain"
    typed: str = ""


def clauses(grammar: Grammar, line: str) -> list[Clause]:
    return [clause for part in map(manners.bare, line.split(";")) if part for clause in _run_on(grammar, part)]


def _run_on(grammar: Grammar, text: str) -> list[Clause]:
    """Part "summon Archer, then move it to c9. End turn. Thanks" before each order and after each sentence."""
    if len(text) > MAX_ORDER_LENGTH or grammar.reads(text):
        return [Clause(text)]
    first, *others = _JOINT.split(manners.without_opening(text))
    parts = [first]
    for joint, words in zip(others[::2], others[1::2], strict=True):
        if joint[0] in ".!" or _parts_from(grammar, parts[-1], words):
            parts.append(words)
        else:
            parts[-1] += joint + words
    found = [(part, _orders(grammar, part)) for part in map(manners.without_opening, parts) if part]
    if not found or not found[0][1]:
        return [Clause(text)]
    # What only seems to open with an order, and goes on as prose, is prose.
    if found[0][1][0].manner == "short" and any(later and not orders for (_, orders), (_, later) in pairwise(found)):
        return [Clause(text)]
    return [clause for part, orders in found for clause in orders or [Clause(part)]]


def _parts_from(grammar: Grammar, before: str, words: str) -> bool:
    if re.match(r"(?:if|when|whenever) ", before, re.I) or not (after := _orders(grammar, manners.bare(words))):
        return False
    earlier = _orders(grammar, manners.without_opening(before))
    # "Scout to f7" is an order, but not as the end of "move Blob and Scout to f7".
    return bool(earlier) and (after[0].manner != "short" or _all_read(grammar, earlier))


def _orders(grammar: Grammar, text: str) -> list[Clause]:
    """What one clause stands for, in the first of its wordings that can be read. Chat stands for nothing."""
    wordings, bidden = [text], []
    if len(text) <= LONGEST_SENTENCE:
        curt = manners.without_closing(text)
        wordings += [curt, manners.with_digits(curt).replace(" & ", " and ")]
        # Only with a doer first: "I need help" and "have done" bid nobody do anything.
        bidden = [each for each in manners.bidden(wordings[-1]) if not grammar.starts_order(each)]
    unreadable: list[Clause] = []
    for wording in dict.fromkeys((*wordings, *bidden)):
        if not (clause := _verb_first(grammar, wording)):
            continue
        texts = [clause.text] if grammar.reads(clause.text) else grammar.expand(clause.text)
        found = [Clause(each, clause.manner, text) for each in texts]
        if _all_read(grammar, found):
            return found
        if not unreadable and _is_meant(grammar, clause):
            unreadable = found
    if (
        len(text) <= LONGEST_SENTENCE
        and " if " in text
        and grammar.reads(turned := manners.condition_first(wordings[-1]))
    ):
        return [Clause(turned, "plain" if grammar.starts_order(text) else "short", text)]
    return unreadable


def _all_read(grammar: Grammar, found: list[Clause]) -> bool:
    return all(grammar.reads(clause.text) for clause in found)


def _verb_first(grammar: Grammar, text: str) -> Clause | None:
    if grammar.starts_order(text):
        return Clause(text)
    if len(text) > LONGEST_SENTENCE:
        return None
    if manners.says_finished(text) or manners.hands_over(text):
        return Clause("end", "personal" if manners.says_finished(text) else "short")
    if cue := re.fullmatch(r"when(?:ever)? (.+)", text, re.I):
        # Only a standing order waits for its moment; an ordinary `if` would be judged at once.
        order = grammar.reads(f"if {cue[1]}")
        if order and order.anytime:
            return Clause(f"if {cue[1]}", "personal")
    deed = manners.own_deed(text)
    if deed:
        word, space, rest = deed.partition(" ")
        forms = (stem + space + rest for stem in manners.stems(word.lower()))
        if plain := next(filter(grammar.starts_order, forms), None):
            return Clause(plain, "personal")
    rephrased = None if manners.addresses_someone(text) else grammar.rephrase(deed or text)
    return Clause(rephrased, "personal" if deed else "short") if rephrased else None


def _is_meant(grammar: Grammar, clause: Clause) -> bool:
    """Whether one that cannot be read is a faulty order, as "I resign" is and "I'll go first" is not."""
    if clause.manner == "plain":
        return True
    try:
        grammar.parse(clause.text)
    except UnreadableOrder as error:
        return error.is_understood or (clause.manner == "personal" and grammar.mentions(clause.text))
    return True
