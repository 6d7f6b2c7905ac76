"""The story as a letter tells it: no dice, prices or routine, and a turn's walks in one line."""

from collections import Counter
from collections.abc import Sequence

from msgspec.structs import replace

from pbem.engine import Block, Fact, Seat, Setup, counted, listed
from pbem.games.warlords.model import facts
from pbem.games.warlords.model.state import Piece, State
from pbem.games.warlords.reports.story import FullStory

# Rolls that are news in themselves.
_TOLD_ROLLS = "first turn", "turn", "chance"


def narrate(setup: Setup, seat: Seat | None, happened: Sequence[Fact]) -> list[Block]:
    story = _BriefStory(setup, seat)
    for fact in happened:
        story.tell(fact)
    story.tell_walks()
    return story.blocks()


class _BriefStory(FullStory):
    def __init__(self, setup: Setup, reader: Seat | None) -> None:
        super().__init__(setup, reader)
        self.phase = "main"
        self.walks: dict[str, tuple[Seat, str]] = {}
        # The latest attack: its line so far, the attacker and the victim.
        self.blow = "", "", ""
        self.face: str | None = None
        self.arrivals: list[str] = []

    def tell(self, fact: Fact) -> None:
        line, attacker, victim = self.blow
        is_struck = self.lines[-1:] == [line] and getattr(fact, "piece", None) == self.struck
        match fact:
            case facts.PhaseBegan():
                self.phase = fact.phase
            case facts.TurnBegan():
                self.tell_walks()
                super().tell(fact)
            case facts.DiceRolled() if fact.roll.purpose not in _TOLD_ROLLS:
                self.face = fact.roll.face
            case facts.MindPointsChanged() if self.phase == "mind point" and not fact.cause:
                pass
            case facts.CardsPassed() | facts.CardsMoved() if self.phase == "draw" and fact.source.kind == "deck":
                pass
            case facts.ActionDeclared():
                super().tell(replace(fact, price=0))
            case facts.PieceEntered(piece) if self.subject == piece.name and self.lines[-1].endswith(f"{piece.name}."):
                self._summoned(piece)
            case facts.PieceStepped() | facts.PieceJumped(how="warped" | "jumped"):
                self.walks |= {fact.piece: (fact.seat, fact.square)} if fact.seat != self.reader else {}
            case facts.PieceJumped():
                self.walks.pop(fact.piece, None)
                super().tell(fact)
            case facts.AttackMade():
                self.subject = self.face = None
                super().tell(fact)
                self.blow = self.lines[-1], self.whose(fact.seat, fact.piece), self.whose(fact.against, fact.target)
            case facts.LifeChanged() if is_struck and fact.change < 0 and fact.by:
                self.lines[-1] = line = f"{attacker} hit {victim} for {-fact.change}."
                self.blow = line, attacker, victim
            case facts.PieceLeft(how="died") if is_struck:
                self.walks.pop(fact.piece, None)
                self.lines[-1] = f"{attacker} killed {victim}{' by rolling Kill' * (self.face == 'Kill')}."
                self.subject = self.struck = None
            case facts.PieceLeft():
                self.walks.pop(fact.piece, None)
                super().tell(fact)
            case _:
                super().tell(fact)

    def _summoned(self, piece: Piece) -> None:
        """One summons after another goes on in the same line."""
        opening = self.lines.pop().removesuffix(f"{piece.name}.")
        if self.lines[-1:] == [f"{opening}{listed(self.arrivals)}."]:
            self.lines.pop()
        else:
            self.arrivals = []
        self.arrivals.append(piece.id + " (in hiding)" * piece.hidden)
        self.say(f"{opening}{listed(self.arrivals)}.")

    def tell_walks(self) -> None:
        """The reader's own walks were their own orders, and the roster says where each piece now stands."""
        for seat in dict.fromkeys(seat for seat, _ in self.walks.values()):
            walks = [
                f"{'the Warlord' if id in self.lords else id} to {square}"
                for id, (mover, square) in self.walks.items()
                if mover == seat
            ]
            self.say(f"{self.who(seat)} moved {listed(walks) if len(walks) < 5 else counted(len(walks), 'piece')}.")
        self.walks = {}


def summary(state: State, seat: Seat | None, happened: Sequence[Fact]) -> str:
    """The Warlords' life and how it changed, the creatures that are gone, and the reader's new cards."""
    changes, losses, drawn = Counter[str](), dict[Seat, list[str]](), list[str]()
    for fact in happened:
        match fact:
            case facts.LifeChanged():
                changes[fact.piece] += fact.change
            case facts.PieceLeft() if fact.piece not in state.pieces and fact.seat in state.living:
                losses.setdefault(fact.seat, []).append(fact.piece)
            case facts.CardsMoved() if fact.target.kind == "hand" and fact.target.seat == seat:
                drawn += [card.name for card in fact.cards]
    # What a card took back is among the facts, and never counted.
    is_exact = not any(isinstance(fact, facts.ActionTakenBack) for fact in happened)
    sentences = []
    for other in sorted(state.living, key=lambda other: other != seat):
        lord, lost = state.warlord_of(other), list(dict.fromkeys(losses.get(other, ())))
        change = changes[lord.id] * is_exact
        life = f"{lord.life} life" + f" ({'up' if change > 0 else 'down'} {abs(change)})" * bool(change)
        gone = f", and lost {listed(lost) if len(lost) < 3 else counted(len(lost), 'creature')}" * bool(lost)
        sentences.append(f"{'you have' if other == seat else f'{state.setup.names[other]} has'} {life}{gone}.")
    cards = listed(drawn) if len(drawn) < 4 else counted(len(drawn), "card")
    return " ".join([*sentences, *[f"You drew {cards}."] * bool(drawn)])
