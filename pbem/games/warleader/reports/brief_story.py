"""The story as a letter tells it: a turn at a time, with what each attack did and none of its sums."""

from collections import Counter
from collections.abc import Sequence

from pbem.engine import Block, Fact, Seat, Setup, counted, listed
from pbem.games.warleader.model import facts
from pbem.games.warleader.reports.story import ATTACKS, FullStory

_MOST_MOVES = 8
_FORCED = {"retreat": "retreated", "flee": "fled"}
_KINDS = {"fire": "shot", "melee": "blow", "charge": "charge", "spell": "blast"}
_MARKERS = {"pinned": "Pinned", "retreat": "driven back"}


def narrate(setup: Setup, seat: Seat | None, happened: Sequence[Fact]) -> list[Block]:
    story = _BriefStory(setup, seat)
    for fact in happened:
        story.tell(fact)
    story.close_turn()
    return story.blocks()


class _BriefStory(FullStory):
    def __init__(self, setup: Setup, reader: Seat | None) -> None:
        super().__init__(setup, reader)
        self.turn: tuple[int, Seat] | None = None
        # The latest attack, until something else happens, and what it has done to each unit.
        self.attack: facts.Odds | None = None
        self.harm: dict[str, str] = {}
        self.misses = Counter[str]()
        # Where each of the enemy's units has moved to this turn, and each unit that was forced back.
        self.moves: dict[str, dict[str, str]] = {}

    def tell(self, fact: Fact) -> None:
        match fact:
            case facts.StatusChanged(casualty=True) if self.attack:
                self.harm[fact.unit] = f"now {fact.status.title()}"
            case facts.UnitLeft(how="eliminated") if self.attack:
                self.harm[fact.unit] = "eliminated"
            case facts.Marked(marker="pinned" | "retreat") if self.attack:
                self.harm.setdefault(fact.unit, _MARKERS[fact.marker])
            case facts.StatusChanged() if self.subject == ("rally", fact.unit):
                self.say(f"{self.units(fact.unit)} rallied, and is {fact.status.title()}.")
            case facts.Checked(kind="rally", outcome="passed"):
                self._close_attack()
                self.subject = "rally", fact.unit
            case facts.Checked() | facts.Marked(marker="spent") | facts.Turned() | facts.ObjectiveTaken():
                pass
            case facts.PhaseBegan():
                self._close_attack()
                if self.turn != (fact.number, fact.attacker):
                    self.close_turn()
                    self.turn = fact.number, fact.attacker
                    self.begin(f"Turn {fact.number}, {self.who(fact.attacker)}:")
            case facts.AttackMade():
                self._close_attack()
                self.attack = fact.odds
            case facts.Stepped():
                self._stepped(fact)
            case facts.InvocationRolled():
                self._invoked(fact)
            case facts.UnitEntered(unit, "deployed") if unit.seat == self.reader:
                pass
            case facts.SpellPointsChanged(why="upkeep"):
                pass
            case _:
                self._tell_in_full(fact)

    def _tell_in_full(self, fact: Fact) -> None:
        if isinstance(fact, facts.UnitLeft | facts.RetreatBlocked | facts.Built):
            self._close_attack()
        if isinstance(fact, facts.UnitLeft):
            for goals in self.moves.values():
                goals.pop(fact.unit, None)
        super().tell(fact)

    def _invoked(self, fact: facts.InvocationRolled) -> None:
        self._close_attack()
        deed = "prayed for" if self.data.spells[fact.spell].kind == "prayer" else "cast"
        if not fact.trial.passed:
            self.say(f"{self.units(fact.unit)} {deed} {fact.spell} on {self.units(fact.target)}, in vain.")
        elif self.subject == (fact.unit, fact.spell):
            self.extend(f" and {self.units(fact.target)}.")
        else:
            self.say(
                f"{self.units(fact.unit)} {deed} {fact.spell} on {self.units(fact.target)}.", fact.unit, fact.spell
            )

    def _stepped(self, fact: facts.Stepped) -> None:
        """The reader's own moves were their own orders, and the roster says where each unit now stands."""
        self._close_attack()
        if fact.gait in _FORCED or self.data.roster[fact.units[0]].seat != self.reader:
            self.moves.setdefault(_FORCED.get(fact.gait, "moved"), {}).update(dict.fromkeys(fact.units, fact.hex))

    def _close_attack(self) -> None:
        if not (odds := self.attack):
            return
        if self.harm:
            striker, target = odds.units[0], odds.targets[0]
            harm = (state if id == target else f"{id} {state}" for id, state in self.harm.items())
            self.say(f"{self.units(striker)} {ATTACKS[odds.kind]} {self.units(target)}: {'; '.join(harm)}.")
        else:
            self.misses[_KINDS[odds.kind]] += 1
        self.attack, self.harm = None, {}

    def close_turn(self) -> None:
        self._close_attack()
        if self.misses:
            self.say(f"Without effect: {listed(counted(count, kind) for kind, count in self.misses.items())}.")
        for verb, goals in self.moves.items():
            if len(goals) > _MOST_MOVES:
                self.say(f"{verb.title()}: {len(goals)} units.")
            elif goals:
                self.say(f"{verb.title()}: {', '.join(f'{self.units(id)} to {hex}' for id, hex in goals.items())}.")
        self.misses, self.moves, self.subject = Counter(), {}, ()
