"""What each roll was for, with its whole sum, in words for the history."""

from collections.abc import Sequence

from pbem.engine import listed
from pbem.games.warleader.model.facts import AttackMade, Term, Trial
from pbem.games.warleader.rules.queries import total

_ATTACKS = {"fire": "shot", "melee": "blow", "charge": "charge", "spell": "blast"}


def _added(terms: Sequence[Term]) -> str:
    return "".join(f" {'-' if term.value < 0 else '+'} {abs(term.value)} ({term.name})" for term in terms if term.value)


def _dice(roll: int, terms: Sequence[Term]) -> str:
    worked = f", and {roll}{added} = {roll + total(terms)}" if roll and (added := _added(terms)) else ""
    return f"Blood {roll // 10} and Bone {roll % 10} make {f'{roll:02}' if roll else 'a double zero'}{worked}"


def _figure(terms: Sequence[Term]) -> str:
    return f"{terms[0].value}{added} = {total(terms)}" if (added := _added(terms[1:])) else str(total(terms))


def trial(what: str, trial: Trial) -> str:
    verdict = "passes" if trial.passed else "fails"
    return f"for {what}: {_dice(trial.roll, trial.modifiers)}, which {verdict} against {trial.needed} or less"


def attack(made: AttackMade, per_edge: int) -> str:
    odds = made.odds
    factor = "AF" if odds.kind in ("melee", "charge") else "Strength"
    terms = (*odds.modifiers, Term(f"Edge {odds.edge}", per_edge * odds.edge))
    return (
        f"for the {_ATTACKS[odds.kind]} of {listed(odds.units)} at {listed(odds.targets)}: {_dice(made.roll, terms)}. "
        f"The result is {'no effect' if made.result == 'none' else made.result}. "
        f"The Edge comes from {factor} {_figure(odds.strength)} against DF {_figure(odds.defense)}"
    )
