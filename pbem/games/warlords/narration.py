"""Tell a seat what happened, a turn at a time."""

from collections.abc import Sequence

from pbem.engine import Block, Fact, Items, Paragraph, Seat, Setup, counted, listed
from pbem.games.warlords import facts
from pbem.games.warlords.figures import WARLORD


def narrate(setup: Setup, seat: Seat | None, happened: Sequence[Fact]) -> list[Block]:
    story = _Story(setup, seat)
    for fact in happened:
        story.tell(fact)
        story.last = fact
    return story.blocks()


class _Story:
    def __init__(self, setup: Setup, reader: Seat | None) -> None:
        self.names, self.reader = setup.names, reader
        self.chapters: list[tuple[str, list[str]]] = [("", [])]
        self.last: Fact | None = None
        self.roll = ""
        # Where the walk being told began, and the piece that the attack being told is aimed at.
        self.origin = ""
        self.struck: str | None = None

    def blocks(self) -> list[Block]:
        blocks: list[Block] = []
        for title, lines in self.chapters:
            if lines:
                sentences = Items([line[0].upper() + line[1:] if line.startswith("you") else line for line in lines])
                blocks += [Paragraph(title), sentences] if title else [sentences]
        return blocks

    def say(self, line: str) -> None:
        self.chapters[-1][1].append(line)
        self.struck = None

    def add(self, words: str) -> None:
        self.chapters[-1][1][-1] += f" {words}"

    def who(self, seat: Seat) -> str:
        return "you" if seat == self.reader else self.names[seat]

    def whose(self, seat: Seat, thing: str) -> str:
        owner = "your" if seat == self.reader else f"{self.names[seat]}'s"
        return f"{owner} {WARLORD if thing.endswith(WARLORD) else thing}"

    def tell(self, fact: Fact) -> None:
        match fact:
            case facts.TurnBegan():
                self.chapters.append((f"Turn {fact.number}, {self.who(fact.seat)}:", []))
            case facts.DiceRolled():
                self._rolled(fact)
            case facts.MindPointsChanged() if fact.change > 0:
                gain = counted(fact.change, "mind point")
                self.say(f"{self.who(fact.seat)} gained {gain}{self._dice()}, making {fact.points}.")
            case facts.CardsDrawn() if fact.seat != self.reader:
                self.say(f"{self.who(fact.seat)} drew {counted(fact.count, 'card')}.")
            case facts.CardsSeen():
                self.say(f"{self.who(fact.seat)} drew {listed(card.name for card in fact.cards)}.")
            case facts.CardShed():
                self.say(f"{self.who(fact.seat)} held too many cards and gave up {fact.card.name}.")
            case facts.CardCast():
                self._cast(fact)
            case facts.CastingEnded() if fact.how != "resolved":
                fate = "was countered" if fact.how == "countered" else "came to nothing"
                self.say(f"{self.whose(fact.seat, fact.name)} {fate}.")
            case facts.PieceEntered(piece) if not piece.is_warlord:
                arrival = f"arrived on {piece.square} with {piece.life} life{self._dice()}."
                self.say(f"{self.whose(piece.controller, piece.id)} {arrival}")
            case facts.EffectBegan(effect):
                lasting = "now bears" if effect.duration == "permanent" else "will spend its next turn in the grip of"
                self.say(f"{effect.bearer} {lasting} {effect.name}.")
            case facts.PlayerEliminated():
                self.say(f"{self.who(fact.seat)} {'resigned' if fact.resigned else 'fell'}, and left the game.")
            case facts.DeckChosen():
                self.say(f"{self.who(fact.seat)} took {f'the {fact.name} deck' if fact.name else 'your own deck'}.")
            case facts.BlockadesPlaced():
                self.say(f"{self.who(fact.seat)} blockaded {listed(fact.squares) or 'nothing'}.")
            case _:
                self._tell_of_piece(fact)

    def _tell_of_piece(self, fact: Fact) -> None:
        match fact:
            case facts.PieceStepped():
                if isinstance(self.last, facts.PieceStepped) and self.last.piece == fact.piece:
                    self.chapters[-1][1].pop()
                else:
                    self.origin = fact.origin
                self.say(f"{self.whose(fact.seat, fact.piece)} went from {self.origin} to {fact.square}.")
            case facts.PieceJumped():
                how = "warped" if fact.how == "warp" else "was displaced"
                self.say(f"{self.whose(fact.seat, fact.piece)} {how} to {fact.square}.")
            case facts.AttackMade():
                verb = "hit back at" if fact.counter else "attacked"
                self.say(f"{self.whose(fact.seat, fact.piece)} {verb} {self.whose(fact.against, fact.target)}.")
                self.struck = fact.target
            case facts.LifeChanged():
                change = f"took {-fact.change} damage" if fact.change < 0 else f"gained {fact.change} life"
                left = f", and has {fact.life} life." if fact.life > 0 else "."
                self._outcome(fact.seat, fact.piece, f"{change}{self._dice()}{left}")
            case facts.DamagePrevented():
                self._outcome(fact.seat, fact.piece, "was unharmed, having Protection from Battle.")
            case facts.PieceLeft(how="died"):
                self._outcome(fact.seat, fact.piece, f"died{self._dice()}.")
            case facts.ControlChanged():
                self._outcome(fact.former, fact.piece, f"went over to {self.who(fact.controller)}{self._dice()}.")

    def _outcome(self, seat: Seat, piece: str, words: str) -> None:
        if piece == self.struck:
            self.add(f"It {words}")
        else:
            self.say(f"{self.whose(seat, piece)} {words}")
            self.struck = piece

    def _rolled(self, fact: facts.DiceRolled) -> None:
        if fact.purpose == "first turn":
            self.say(f"{self.who(fact.seat)} rolled {fact.total} for the first turn.")
        # Speeds stand beside the pieces, where they are of use.
        elif fact.purpose != "speed":
            self.roll = f"{fact.dice}: {'+'.join(map(str, fact.faces))}" + (f", {fact.face}" if fact.face else "")

    def _dice(self) -> str:
        """The roll behind what is being told, once."""
        roll, self.roll = self.roll, ""
        return f" ({roll})" if roll else ""

    def _cast(self, fact: facts.CardCast) -> None:
        casting, price = fact.casting, f", paying {fact.price}."
        self.roll = ""
        if casting.square:
            self.say(f"{self.who(casting.seat)} summoned {casting.card.name}{price}")
            return
        target = (
            f" on {self.whose(fact.against, casting.piece or fact.answers or '')}" if fact.against is not None else ""
        )
        amount = f" for {casting.x}" if casting.x else ""
        self.say(f"{self.who(casting.seat)} cast {casting.card.name}{target}{amount}{price}")
