"""Turn the clauses of one sentence into entries. The grammar of `if` is strict: anything loose in it is a doubt."""

from collections.abc import Iterator, Sequence
from typing import Any, cast

from msgspec.structs import replace

from pbem.engine.orders import End, UnreadableOrder
from pbem.engine.parsing.declarations import Declarations
from pbem.engine.parsing.english import phrases
from pbem.engine.parsing.forms import Clause
from pbem.engine.parsing.reading import Entry
from pbem.engine.parsing.scope import LIKELY, NEAR, Noun
from pbem.engine.parsing.sentences.context import A_PART_MISSING, NOT_WHO
from pbem.engine.parsing.sentences.lookalikes import is_phrase, other_sense
from pbem.engine.parsing.sentences.parser import Placed
from pbem.engine.parsing.shared import HOLD
from pbem.engine.parsing.text import echo
from pbem.engine.parsing.tokens import Text
from pbem.engine.parsing.verbs import check_unconditional
from pbem.engine.parsing.words.slips import is_english
from pbem.engine.records import Correction, Order

# With the key beside "d".
_ENDS = "ens", "enf", "enx", "enc"
_WISHES = "let 's", "lets", "time to", "want to", "need to"
_LOOSE_IF = 'The form is "if CONDITION then ORDER", with "else ORDER" if you like, as a sentence of its own.'


def name_of(noun: Noun) -> tuple[Any, int | None]:
    return noun.value, noun.number


def entries_of(grammar: Declarations, text: Text, parts: Sequence[Placed], phase: str) -> list[Entry]:
    """`phase` is the one that the sentence is held for, if any."""
    first = next((place for place, part in enumerate(parts) if part.is_condition), len(parts))
    is_trailing = first < len(parts) and parts[-1].is_condition
    # In "A, B if X", the condition is surely B's and perhaps A's.
    plain = parts[: max(0, first - is_trailing)]
    entries = [entry for part in plain for entry in _plain(text, part)]
    if governed := parts[len(plain) :]:
        if is_trailing and entries and not text.opens_line(governed[0].clause.start):
            entries[-1].doubt("condition", "The condition after it may be meant for it too.")
        entries += _conditional(grammar, text, governed)
    for entry in entries:
        try:
            if phase and entry.order and entry.order != End():
                entry.order = grammar.during(phase, entry.order)
            check_unconditional(entry.order)
        except UnreadableOrder as error:
            _refuse(entry, error)
    return entries


def _entry(text: Text, start: int, stop: int) -> Entry:
    return Entry(text.tokens[start].line + 1, text.typed(start, stop), start=start, stop=stop)


def _refuse(entry: Entry, error: UnreadableOrder) -> None:
    entry.order = error.suggestion if isinstance(error.suggestion, Order) else None
    entry.problem = error.problem(entry.line, echo(entry.typed))


def _plain(text: Text, part: Placed) -> Iterator[Entry]:
    clause = part.clause
    for built in [None] if clause.error else clause.built:
        entry = _entry(text, clause.start, clause.stop)
        if built == HOLD:
            entry.command = HOLD
        elif isinstance(built, Order | Correction):
            entry.order = cast(Order, built)
        elif not clause.error:
            entry.doubt("usage", f'The form is "{clause.form.usage}".')
        _describe(entry, text, part)
        if "else" in part.leads and built != End():
            entry.order = None
            entry.doubt("condition", _LOOSE_IF)
        yield entry


def _describe(entry: Entry, text: Text, part: Placed) -> None:
    """Give an entry what is known of one of its clauses, doubts included."""
    clause, tokens = part.clause, text.tokens
    # "I feel mean, but attack" has nothing before it to change.
    is_first = not (clause.previous or clause.earlier)
    nouns = [noun for nouns in clause.fills.values() for noun in nouns]
    entry.is_faint, entry.names = (
        clause.is_faint,
        [*entry.names, *(name_of(n) for n in nouns if "staying" not in n.marks)],
    )
    own = (name_of(noun) for noun in nouns if "staying" not in noun.marks and noun.side != "enemy")
    entry.own_names = [*entry.own_names, *own]
    entry.warning = entry.warning or clause.warning
    typed = [noun for noun in nouns if noun.kind in clause.scope.kinds and "inherited" not in noun.marks]
    entry.form, is_modal = clause.form, clause.noise & {"<request>", "<should>"}
    entry.is_full = sum("pronoun" not in noun.marks for noun in typed) > 1 and not is_modal
    is_label = any(token.key == ":" for token in tokens[clause.stop : clause.stop + 1])
    lacks = ("how_many", *["how_far"] * is_label)
    is_lacking = clause.error and (clause.error.code in lacks or A_PART_MISSING in clause.error.reason)
    if (is_lacking or clause.doubt == NOT_WHO) and not clause.is_plain:
        entry.outlines = [noun.value for noun in typed]
    around = [
        token.key
        for token in (*tokens[max(0, clause.start - 1) : clause.start], *tokens[clause.stop - 1 : clause.stop + 1])
    ]
    is_asked_for = "please" in around and text.tokens[min(clause.stop, len(tokens) - 1)].line == entry.line - 1
    entry.is_faint &= not (typed and (is_asked_for or (around[0] == "so" and len(typed) > 1)))
    entry.is_faint |= clause.verb in ("ready", "done") and "filler" in part.leads
    # "The line looks fine, so I'm ready" follows from the talk before it.
    entry.is_faint &= not (clause.built == [End()] and "so" in (t.key for t in tokens[clause.start - 2 : clause.start]))
    entry.is_for_group |= any(_is_group(noun) for noun in clause.subjects)
    if part.skipped:
        words = echo(" ".join(text.word(at) for at in part.skipped))
        entry.doubt("unread", f'"{words}" was not understood there.')
    if clause.error:
        _refuse(entry, clause.error)
        is_wish = " ".join(token.key for token in tokens[max(0, clause.start - 2) : clause.start]).endswith(_WISHES)
        # "Get off my farm!"
        is_cry = clause.verb not in clause.form.words and any(
            t.key == "!" for t in tokens[clause.stop : clause.stop + 1]
        )
        is_cry = is_cry and not any(noun.side == "own" and noun.kind in clause.scope.pieces for noun in nouns)
        entry.is_aim = A_PART_MISSING in clause.error.reason and (is_cry or (is_wish and _is_vague(clause, nouns)))
        if entry.problem and part.skipped:
            is_word = words.islower() and all(map(is_english, words.split()))
            fault = "was not understood there" if is_word else "is not a name in this game"
            reason = entry.problem.reason.replace(A_PART_MISSING, f'"{words}" {fault}.')
            entry.problem = replace(entry.problem, reason=reason)
    elif clause.doubt:
        entry.doubt("unsure", clause.doubt)
    elif part.guessed and not _is_likely(text, clause, nouns, part.guessed):
        entry.doubt("unsure", f'What "{echo(text.typed(*part.guessed))}" means had to be guessed.')
    elif tokens[clause.start].quoted and (clause.verb or tokens[clause.stop - 1].quoted):
        entry.order = None
        entry.doubt("report", "It is in quotation marks, so it may be somebody else's words.")
    elif "aside" in part.leads and clause.built and tokens[clause.start - 1].key == "(":
        entry.doubt("unsure", "It is in brackets, so it may be only a remark.")
    elif "but" in part.leads and not is_first and not clause.spared and clause.built not in ([], [End()], [HOLD]):
        entry.doubt("unsure", 'After "but", it may change the order before it.')
    elif clause.is_everyday and is_phrase(text, clause):
        entry.doubt("unsure", "It may be only a turn of phrase.")
    elif "hedge" in part.leads and "<request>" in clause.noise:
        entry.doubt("unsure", "It may say only what could be done.")
    elif doubt := other_sense(text, part, nouns):
        entry.doubt("unsure", doubt)
    elif "<should>" in clause.noise and "<filler>" in clause.noise:
        entry.is_faint = True


def _is_vague(clause: Clause, nouns: Sequence[Noun]) -> bool:
    """Whether it names only a sort of place, as "a village" does."""
    scope, named = clause.scope, [noun for noun in nouns if noun.kind in clause.scope.kinds]
    kinds = {kind for kind in scope.places if "place" in scope.kinds[kind] and kind not in scope.pieces}
    return bool(named) and all(noun.kind in kinds and not noun.at and not noun.side for noun in named)


def _is_autocorrected(text: Text, clause: Clause, nouns: Sequence[Noun], guessed: tuple[int, int]) -> bool:
    """Whether a whole sentence is in the form that `help` gives but for one letter, as "cast wreath on Imp" is."""
    is_whole = (text.opens_line(clause.start) or text.ends_sentence(clause.start - 1)) and (
        text.opens_line(clause.stop) or text.ends_sentence(clause.stop)
    )
    guesses, word = [noun for noun in nouns if noun.guessed], text.tokens[clause.start].key
    if not (is_whole and clause.verb in clause.form.words and len(nouns) > 1):
        return False
    if guessed[0] > clause.start:
        return len(guesses) == 1 and NEAR in guesses[0].marks and word == clause.verb
    is_tense = word.endswith(("ed", "t", "s", "er")) or len(word) < 5
    return bool(clause.markers) and not (guesses or is_tense) and word[0] == clause.verb[0]


def _is_likely(text: Text, clause: Clause, nouns: Sequence[Noun], guessed: tuple[int, int]) -> bool:
    guesses, word = [noun for noun in nouns if noun.guessed], text.tokens[clause.start].key
    is_alone = clause.stop == clause.start + 1 and text.opens_line(clause.start) and text.opens_line(clause.stop)
    if clause.built == [End()]:
        # "Emd", on the last line below other orders.
        is_last = is_alone and clause.stop == len(text.tokens) and clause.start > 0
        return (
            is_last
            and len(word) == 3
            and word[0] == "e"
            and (word in _ENDS or (word[2] == "d" and not is_english(word)))
        )
    if _is_autocorrected(text, clause, nouns, guessed):
        return True
    is_slight = clause.is_faint and len(nouns) < 2 and not (is_alone and text.line_of(clause.start).is_item)
    is_clear = clause.verb not in phrases(clause.form.guesses) and not is_slight
    return is_clear and bool(guesses) and all(LIKELY in noun.marks and "other" not in noun.marks for noun in guesses)


def _is_group(noun: Noun) -> bool:
    return bool(noun.every == "all" or noun.kind in ("everyone", "choice") or (noun.plural and not noun.number))


def _conditional(grammar: Declarations, text: Text, parts: Sequence[Placed]) -> list[Entry]:
    """The parts are "if TEST ORDER... [else ORDER]" or "ORDER if TEST". A further `if` starts afresh."""
    again = (at for at in range(1, len(parts)) if parts[at].is_condition and not parts[at - 1].is_condition)
    split = next((at for at in again if parts[0].is_condition or at > 1), len(parts))
    parts, rest = parts[:split], parts[split:]
    tests = [part for part in parts if part.is_condition]
    branches = [part for part in parts if not part.is_condition and "else" not in part.leads]
    otherwise = [part for part in parts if "else" in part.leads]
    whole = _entry(text, parts[0].clause.start - parts[0].is_condition, parts[-1].clause.stop)
    if not branches or len(otherwise) > 1 or any(len(part.clause.built) > 1 for part in otherwise):
        whole.doubt("condition", _LOOSE_IF)
        return [whole]
    entries: list[Entry] = []
    for branch in branches:
        # "If X then A, and end" ends the turn either way.
        is_now = "now" in {token.key for token in text.tokens[branches[0].clause.stop : branch.clause.start]}
        if branch is not branches[0] and (
            branch.clause.built == [End()] or is_now or text.opens_line(branch.clause.start)
        ):
            entries += _plain(text, branch)
            continue
        for built in branch.clause.built or [None]:
            entry = _entry(text, whole.start, whole.stop)
            entries.append(entry)
            _build(entry, grammar, tests, branch.clause, built, otherwise)
            for part in (*tests, branch, *otherwise):
                _describe(entry, text, part)
                entry.order = None if part.clause.error else entry.order
            if built == End() and text.opens_line(branch.clause.start):
                entry.doubt("condition", "The condition may be meant for the order above it, and not for the end.")
            is_last_only = len(branch.clause.built) > 1 and not parts[0].is_condition
            if is_last_only:
                entry.doubt("condition", "The condition may be meant for the last of these alone.")
            if branch is not branches[0]:
                entry.doubt("condition", "The condition may or may not be meant for all that follows it.")
            entry.is_faint = False
    return [*entries, *(_conditional(grammar, text, rest) if rest else ())]


def _build(
    entry: Entry,
    grammar: Declarations,
    tests: Sequence[Placed],
    clause: Clause,
    built: Any,
    otherwise: Sequence[Placed],
) -> None:
    if any(part.clause.error for part in (*tests, *otherwise)) or clause.error:
        return
    alternative = next((each for part in otherwise for each in part.clause.built), None)
    try:
        if built is None or HOLD in (built, alternative):
            raise UnreadableOrder("condition", _LOOSE_IF)
        order = grammar.conditional([test for part in tests for test in part.clause.built], clause, built, alternative)
        entry.order = order
        # Only a standing order waits for its moment.
        if "when" in tests[0].leads and not order.anytime:
            entry.doubt("condition", 'A condition is judged once, in its place, and does not wait as "when" would.')
    except UnreadableOrder as error:
        _refuse(entry, error)
