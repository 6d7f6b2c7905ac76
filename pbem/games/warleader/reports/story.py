"""Tell a seat what happened, a phase at a time, with every sum and every die."""

from collections.abc import Sequence
from typing import Any

from pbem.engine import Block, Fact, Items, Seat, Setup, Story, counted, listed
from pbem.games.warleader.model import facts
from pbem.games.warleader.model.data import Data
from pbem.games.warleader.model.facts import Term, Trial
from pbem.games.warleader.reports.summary import summary
from pbem.games.warleader.rules.combat import PER_EDGE, is_bone_zero
from pbem.games.warleader.rules.morale import BONE_NINE
from pbem.games.warleader.rules.queries import terms, total

# A story of more lines than this opens with what came of it.
_SHORT_STORY = 12
_GAITS = {
    "move": "moved",
    "charge": "galloped",
    "withdraw": "withdrew",
    "retreat": "retreated",
    "flee": "fled",
    "advance": "advanced",
}
ATTACKS = {"fire": "shot at", "melee": "struck", "charge": "charged into", "spell": "blasted"}
_RESULTS = {
    "00": "Double zero: two Casualties",
    "Shock": "Shock: a Casualty and a Morale Check",
    "CAS": "CAS: a Casualty",
    "2MC": "2MC: Morale Checks at +20",
    "1MC": "1MC: Morale Checks at +10",
    "MC": "MC: Morale Checks",
    "PR": "PR: Pin/Retreat Checks",
    "none": "No effect",
}
_CHECKS = {
    "morale": "took a Morale Check",
    "pin": "took a PR Check",
    "rally": "tried to rally",
    "planar": "made a Planar Check",
}
_MARKERS = {
    "pinned": "Pinned",
    "retreat": "marked to retreat",
    "spent": "Spent, from Bone 9",
    "fading": "Fading",
    "anchored": "anchored for good",
}
_LEAVING = {"eliminated": "was eliminated", "off the edge": "left the field, and is lost", "vanished": "faded away"}


def narrate(setup: Setup, seat: Seat | None, facts: Sequence[Fact]) -> list[Block]:
    story = FullStory(setup, seat)
    for fact in facts:
        story.tell(fact)
    blocks = story.blocks()
    is_long = sum(len(block.lines) for block in blocks if isinstance(block, Items)) > _SHORT_STORY
    return [*summary(story, setup.data, facts), *blocks] if is_long else blocks


def _added(parts: Sequence[Term]) -> str:
    return "".join(f" {term.value:+} {term.name}" for term in parts)


def _sum(parts: Sequence[Term]) -> str:
    if rest := [term for term in parts[1:] if term.value]:
        return f"{total(parts)} ({parts[0].value}{_added(rest)})"
    return str(total(parts))


def _trial(trial: Trial) -> str:
    if trial.roll == 0:
        return "double zero"
    worked = f"{_added(trial.modifiers)} = {trial.total}" if trial.modifiers else ""
    return f"rolled {trial.roll:02}{worked} against {trial.needed}"


class FullStory(Story):
    def __init__(self, setup: Setup, reader: Seat | None) -> None:
        super().__init__(setup, reader)
        self.data: Data = setup.data
        # The terms of an attack that belong to one unit of a stack.
        self.personal = {"Shaken", "at least 0", *self.data.spells}
        # What the last line was about, so that the next fact can carry it on.
        self.subject: tuple[Any, ...] = ()

    def tell(self, fact: Fact) -> None:
        for tell in (self.of_turns, self.of_movement, self.of_combat, self.of_magic):
            tell(fact)

    def say(self, line: str, *subject: object) -> None:
        self.lines.append(line)
        self.subject = subject

    def extend(self, words: str) -> None:
        self.lines[-1] = self.lines[-1].removesuffix(".") + words

    def about(self, id: str, news: str) -> None:
        """Goes on the line of the unit's own check, if that is the last."""
        if self.subject == (id,):
            self.extend(f". Now {news}.")
        else:
            self.say(f"{self.units(id)} is now {news}.", id)

    def units(self, *ids: str) -> str:
        known = self.data.roster.get(ids[0])
        return f"{'your ' * bool(known and known.seat == self.reader)}{listed(ids)}"

    def strength(self, parts: Sequence[Term]) -> str:
        """What ails an IC is folded into its own share, lest it be read as the troops'."""
        shares: list[Term] = []
        for term in parts:
            if len(shares) > 1 and shares[-1].name in self.data.roster and term.name in self.personal:
                shares[-1] = Term(shares[-1].name, shares[-1].value + term.value)
            else:
                shares.append(term)
        return _sum(shares)

    def is_group(self, id: str) -> bool:
        return self.data.roster[id].figures.is_group

    def of_turns(self, fact: Fact) -> None:
        match fact:
            case facts.PhaseBegan():
                self.begin(f"Turn {fact.number}, {self.owner(fact.attacker)} {fact.phase.title()} Phase:")
                self.subject = ()
            case facts.ObjectiveTaken():
                holder = "Nobody holds" if fact.seat is None else f"{self.who(fact.seat)} took"
                self.say(f"{holder} the objective at {fact.hex}.")

    def of_movement(self, fact: Fact) -> None:
        match fact:
            case facts.Stepped():
                start = fact.origin
                if self.subject[:2] == (fact.units, fact.gait):
                    start = self.subject[2]
                    self.lines.pop()
                line = f"{self.units(*fact.units)} {_GAITS[fact.gait]} from {start} to {fact.hex}."
                self.say(line, fact.units, fact.gait, start)
            case facts.Turned():
                if self.subject[:1] == (fact.units,):
                    self.extend(f", and faced {fact.facing}.")
                else:
                    self.say(f"{self.units(*fact.units)} turned to face {fact.facing}.")
            case facts.MoveEnded(halted=True):
                self.say(f"{self.units(*fact.units)} went no farther.")
            case facts.UnitEntered(unit, "deployed"):
                placed = f"{unit.id} at {unit.hex}"
                if self.subject == ("deployed", unit.seat):
                    self.extend(f", {placed}.")
                else:
                    self.say(f"{self.who(unit.seat)} deployed {placed}.", "deployed", unit.seat)
            case facts.UnitEntered(unit, "summoned" | "restored"):
                self.say(
                    f"{self.units(unit.id)} {'appeared' if fact.how == 'summoned' else 'was put back'} at {unit.hex}."
                )
            case facts.UnitPlaced():
                how = "was put at" if fact.how == "ruling" else "had no room, and fell back to"
                self.say(f"{self.units(fact.unit)} {how} {fact.hex}, facing {fact.facing}.")
            case facts.UnitLeft():
                self.say(f"{self.units(fact.unit)} {_LEAVING[fact.how]}.")
            case facts.RetreatBlocked():
                self.say(f"{self.units(fact.unit)} found its retreat blocked: a Casualty.", fact.unit)
            case facts.ChargeDeclared():
                self.say(f"{self.units(fact.unit)} declared a charge at {self.units(fact.target)}.")
            case facts.ChargeEnded() if fact.why:
                self.say(f"{self.units(fact.unit)} lost its charge, because {fact.why}.")
            case facts.Built(works):
                kinds = ("stakes", works.stakes), ("an earthwork", works.earthwork)
                what = listed(f"{kind} ({', '.join(sides)})" for kind, sides in kinds if sides) or "no field defenses"
                builder = f"{self.units(fact.unit)} dug in. " if fact.unit else ""
                self.say(f"{builder}Hex {works.hex} now has {what}.")

    def of_combat(self, fact: Fact) -> None:
        match fact:
            case facts.AttackMade(odds):
                factor = "AF" if odds.kind in ("melee", "charge") else "Strength"
                modifiers = _added((*odds.modifiers, *terms(("Edge", PER_EDGE * odds.edge))))
                score = f": {fact.roll:02}{modifiers} = {fact.score}" if fact.roll else ""
                # A Broken unit adds nothing to its stack's blow.
                strikers = [id for id in odds.units if any(term.name == id for term in odds.strength)] or odds.units
                self.say(
                    f"{self.units(*strikers)} {ATTACKS[odds.kind]} {self.units(*odds.targets)} at {odds.hex}. "
                    f"{factor} {self.strength(odds.strength)} against DF {_sum(odds.defense)}: Edge {odds.edge}. "
                    f"Blood {fact.roll // 10}, Bone {fact.roll % 10}{score}. {_RESULTS[fact.result]}."
                )
                if is_bone_zero(fact.roll, fact.result) and not all(self.is_group(id) for id in odds.targets[1:]):
                    self.extend(". Bone 0: a Casualty for an IC with it.")
            case facts.Checked():
                check = _CHECKS[fact.kind] + f" for its {fact.cause}" * (fact.cause == BONE_NINE)
                outcome = "a setback" if fact.outcome == "setback" else fact.outcome
                self.say(f"{self.units(fact.unit)} {check}: {_trial(fact.trial)}, {outcome}.", fact.unit)
            case facts.StatusChanged():
                self.about(fact.unit, fact.status.title())
            case facts.Marked():
                self.about(fact.unit, _MARKERS[fact.marker])

    def of_magic(self, fact: Fact) -> None:
        match fact:
            case facts.InvocationRolled():
                act = "prayed for" if self.data.spells[fact.spell].kind == "prayer" else "tried"
                attempt = f"{self.units(fact.unit)} {act} {fact.spell} on {self.units(fact.target)}"
                self.say(
                    f"{attempt}: {_trial(fact.trial)}, {'and it worked' if fact.trial.passed else 'and it failed'}."
                )
            case facts.SpellPointsChanged(why="upkeep" | "refunded" | "ruling"):
                why = {"upkeep": "paid its upkeep", "refunded": "got its points back", "ruling": "was put right"}[
                    fact.why
                ]
                self.say(f"{self.units(fact.unit)} {why}, and has {counted(fact.points, 'spell point')}.")
            case facts.SpellEnded(lasting):
                self.say(f"{lasting.spell} on {self.units(lasting.target)} ended, because {fact.why}.")
