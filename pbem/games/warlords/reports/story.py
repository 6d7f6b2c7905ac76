"""Tell a seat what happened, a turn at a time."""

from collections.abc import Sequence

from pbem.engine import Block, Fact, Seat, Setup, Story, counted, listed
from pbem.games.warlords.model import facts
from pbem.games.warlords.model.board import PLACES, SEATING
from pbem.games.warlords.model.figures import HIGHEST, WARLORD
from pbem.games.warlords.model.state import Zone, warlord_id

_CHANGE_A_WORD = ("Wish", "Djini of the Lamp")


def narrate(setup: Setup, seat: Seat | None, facts: Sequence[Fact]) -> list[Block]:
    story = FullStory(setup, seat)
    for fact in facts:
        story.tell(fact)
    story.tell_roll()
    return story.blocks()


class FullStory(Story):
    def __init__(self, setup: Setup, reader: Seat | None) -> None:
        super().__init__(setup, reader)
        self.cards = setup.data.by_name
        self.lords = {warlord_id(colour): seat for seat, colour in enumerate(SEATING[len(setup.names)])}
        self.attacks: dict[int, str] = {}
        # An attack that is declared and not yet made, to be told if somebody answers it.
        self.threat = ""
        self.roll, self.total = "", 0
        # What the last line told of, so that more of the same can go on in it: a piece, a card or a kind of roll.
        self.subject: str | None = None
        # Its words before the square where a walk has got to.
        self.walk = ""
        # The victim of its attack.
        self.struck: str | None = None
        # Those who have rolled to go first, since the last tie.
        self.openers: set[Seat] = set()
        # Whether the last line told of cards without naming them.
        self.unnamed = False

    def say(self, line: str, subject: str | None = None) -> None:
        self.lines.append(line)
        self.subject, self.walk, self.struck, self.unnamed = subject, "", None, False

    def _does(self, seat: Seat, piece: str, deed: str) -> None:
        """A piece's arrival, walk and attack make one line."""
        if self.subject == piece and not self.struck:
            told = self.lines.pop().removesuffix(".")
            self.say(f"{told}, then {deed}.", piece)
        else:
            self.say(f"{self.whose(seat, piece)} {deed}.", piece)

    def _listed(self, targets: Sequence[str]) -> str:
        """A square after a piece is where it is sent."""
        names = [self.whose(self.lords[name], name) if name in self.lords else name for name in targets]
        is_sent = len(names) == 2 and names[1] in PLACES and names[0] not in PLACES
        return " to ".join(names) if is_sent else listed(names)

    def add(self, words: str) -> None:
        self.lines[-1] += f" {words}"

    def whose(self, seat: Seat, thing: str) -> str:
        return f"{self.owner(seat)} {WARLORD if thing.endswith(WARLORD) else thing.removeprefix('The ')}"

    def tell(self, fact: Fact) -> None:
        for tell in (self._of_turns, self._of_actions, self._of_cards, self._of_pieces, self._of_effects):
            tell(fact)

    def _of_turns(self, fact: Fact) -> None:
        match fact:
            case facts.TurnBegan():
                self.tell_roll()
                self.begin(f"Turn {fact.number}, {self.who(fact.seat)}:")
                self.subject, self.walk, self.struck = None, "", None
            case facts.TurnSkipped():
                self.say(f"{self.whose(fact.seat, 'turn')} was skipped, because of {fact.cause}.")
            case facts.DiceRolled():
                self._rolled(fact)
            case facts.CoinFlipped():
                self.say(f"The coin came up {fact.side}.")
            case facts.MindPointsChanged() if not fact.paid:
                who = self.who(fact.seat) if fact.mind < len(self.names) else self.whose(fact.seat, "Twin")
                change = f"{'gained' if fact.change > 0 else 'lost'} {counted(abs(fact.change), 'mind point')}"
                cause = f" {'from' if fact.change > 0 else 'to'} {fact.cause}" if fact.cause else ""
                self.say(f"{who} {change}{cause}{self._dice()}, making {fact.points}.")
            case facts.PlayerEliminated():
                self.say(f"{self.who(fact.seat)} {'resigned' if fact.resigned else 'fell'}, and left the game.")
            case facts.DeckChosen():
                self.say(f"{self.who(fact.seat)} took {f'the {fact.name} deck' if fact.name else 'your own deck'}.")
            case facts.BlockadesPlaced():
                self.say(f"{self.who(fact.seat)} blockaded {listed(fact.squares) or 'nothing'}.")
            case facts.TriggersDropped():
                self.say("So much was set off at once that the remaining triggers and standing orders were dropped.")

    def _of_actions(self, fact: Fact) -> None:
        match fact:
            case facts.StandingOrdersSet(fired=fired) if fired:
                self._tell_threat()
                self.say(f'Your standing order acted: "{fired}".')
            case facts.ActionDeclared(action) if action.name and action.kind != "attack":
                self._tell_threat()
                self._declared(fact)
            case facts.ActionDeclared(action) if action.kind == "attack":
                self.attacks[action.id] = f"with {action.piece} on {self._listed(fact.targets)}"
                attacker = self.whose(action.seat, action.piece or "")
                self.threat = f"{attacker} made to attack {self._listed(fact.targets)}."
            case facts.ActionEnded() if fact.how == "resolved" and fact.action in self.attacks:
                self.threat = ""
            case facts.ActionChanged(action) if fact.targets:
                self.say(f"{action.name} was turned on {self._listed(fact.targets)}.")
            case facts.ActionEnded() if fact.how != "resolved":
                what = " ".join(filter(None, (fact.what, self.attacks.get(fact.action))))
                fate = "was countered" if fact.how == "countered" else "came to nothing"
                self.say(f"{self.whose(fact.seat, what)} {fate}{self._dice()}.")
            case facts.ActionTakenBack():
                self.say(f"{self.who(fact.seat)} took back the latest deed, and all that had followed it.")

    def _tell_threat(self) -> None:
        if self.threat:
            self.say(self.threat)
        self.threat = ""

    def _declared(self, fact: facts.ActionDeclared) -> None:
        action = fact.action
        self.tell_roll()
        is_spell = self.cards[action.name or ""].type == "spell"
        name = " with ".join(filter(None, (action.name, action.partner)))
        # A creature's square is told when it arrives.
        targets = self._listed(fact.targets) if is_spell or action.kind == "ability" or not action.squares else ""
        swaps = action.name in _CHANGE_A_WORD and len(action.words) == 2
        options = (" to " if swaps else ", ").join(filter(None, (action.ability, *action.words)))
        details = (("on", targets), ("for", action.x < HIGHEST and action.x), ("as", options))
        how = "".join(f" {word} {value}" for word, value in details if value)
        if action.kind == "copy":
            self.say(f"A copy of {name} was made{how}.")
        else:
            verb = "used" if action.kind == "ability" else "cast" if is_spell else "summoned"
            paying = f", paying {fact.price}" if fact.price else ""
            self.say(f"{self.who(action.seat)} {verb} {name}{how}{paying}.", action.name)

    def _place(self, zone: Zone) -> str:
        kind = "discard pile" if zone.kind == "discard" else zone.kind
        return f"deck {zone.index + 1}" if zone.seat is None else self.whose(zone.seat, kind)

    def _of_cards(self, fact: Fact) -> None:
        match fact:
            case facts.CardsPassed():
                self._passed(fact.source, fact.target, counted(fact.count, "card"))
                self.unnamed = True
            case facts.CardsMoved():
                if self.unnamed:
                    self.lines.pop()
                self._passed(fact.source, fact.target, listed(card.name for card in fact.cards))
            case facts.CardTaken(shed=True):
                self.say(f"{self.who(fact.zone.seat or 0)} gave up {fact.card.name}.")
            case facts.CardPlaced(zone, card) if zone.kind != "discard":
                self.say(f"{card.name} went to {self._place(zone)}.")
            case facts.ZoneFilled(zone, cards) if zone.kind == "hand" and cards:
                self.say(f"{self._place(zone)} is now {listed(card.name for card in cards)}.")
            case facts.CardsGlimpsed(glimpse=glimpse):
                self.say(
                    f"you saw in {self._place(glimpse.zone)}: {listed(dict.fromkeys(glimpse.cards)) or 'nothing'}."
                )
            case facts.DecksAssigned():
                self.say(f"{self.who(fact.seat)} will draw from {listed((f'deck {n + 1}' for n in fact.decks), 'or')}.")

    def _passed(self, source: Zone, target: Zone, cards: str) -> None:
        own_deck = source.kind == "deck" and source.seat in (None, target.seat)
        how = f"drew {cards}{self._dice()}" if own_deck else f"took {cards} from {self._place(source)}"
        seat = target.seat or 0
        self.say(f"{self.who(seat) if target.index < len(self.names) else self.whose(seat, 'Twin')} {how}.")

    def _of_effects(self, fact: Fact) -> None:
        match fact:
            case facts.EffectBegan(effect) if effect.bearer and not effect.cards and not effect.controls:
                gift = f" ({listed(effect.words)})" if effect.words else ""
                self.say(f"{effect.bearer} is now under the effect of {effect.name}{gift}.")
            case facts.EffectChanged(effect) if self.roll:
                self.say(f"{effect.name} came to {effect.x}{self._dice()}.")
            case facts.EffectEnded(name=name) if name:
                self.say(f"{name} left play.")

    def _of_pieces(self, fact: Fact) -> None:
        match fact:
            case facts.PieceEntered(piece) if not piece.is_warlord:
                place = "went into hiding" if piece.hidden else f"arrived on {piece.square}"
                is_told = self.subject == piece.name
                who = f"{self.lines.pop()} {piece.id}" if is_told else self.whose(piece.controller, piece.id)
                self.say(f"{who} {place} with {piece.life} life{self._dice()}.", piece.id)
            case facts.PieceStepped():
                if not (self.walk and self.subject == fact.piece):
                    is_told = self.subject == fact.piece and not self.struck
                    self._does(fact.seat, fact.piece, "went to" if is_told else f"went from {fact.origin} to")
                    self.walk = self.lines[-1].removesuffix(".")
                self.lines[-1] = f"{self.walk} {fact.square}."
            case facts.PieceJumped():
                self._does(fact.seat, fact.piece, f"{fact.how} to {fact.square}")
            case facts.PieceRevealed():
                self.say(f"{self.whose(fact.seat, fact.piece)} was found on {fact.square}.")
            case facts.PieceSetAside():
                self.say(f"{self.whose(fact.seat, fact.piece)} left the board for a time.")
            case facts.PieceReturned():
                self.say(f"{self.whose(fact.seat, fact.piece)} came back to {fact.square}.")
            case facts.AttackMade():
                self.threat = ""
                verb = "hit back at" if fact.counter else "attacked"
                self._does(fact.seat, fact.piece, f"{verb} {self.whose(fact.against, fact.target)}")
                self.struck = fact.target
            case facts.LifeChanged():
                change = f"took {-fact.change} damage" if fact.change < 0 else f"gained {fact.change} life"
                cause, left = (
                    f" from {fact.cause}" if fact.cause and not fact.piece.startswith(fact.cause) else "",
                    f", and has {fact.life} life" if fact.life > 0 else "",
                )
                if self.roll and fact.by and (more := abs(fact.change) - self.total):
                    self.roll += f", {more:+} from cards in play"
                self._outcome(fact.seat, fact.piece, f"{change}{cause}{self._dice()}{left}.")
            case facts.DamagePrevented():
                self._outcome(fact.seat, fact.piece, f"was saved by {fact.cause}{self._dice()}.")
            case facts.PieceLeft() if fact.how == "died" or not fact.piece.endswith(WARLORD):
                self._outcome(fact.seat, fact.piece, f"{'died' if fact.how == 'died' else 'left play'}{self._dice()}.")
            case facts.ControlChanged():
                self._outcome(fact.former, fact.piece, f"went over to {self.who(fact.controller)}{self._dice()}.")

    def _outcome(self, seat: Seat, piece: str, words: str) -> None:
        if piece in self.lords:
            # These faces do nothing to a Warlord.
            words = words.replace(", Kill)", ")").replace(", Control)", ")")
        if piece == self.struck:
            if words.startswith("died") and "was saved by" in self.lines[-1]:
                words = words.replace("died", "died all the same", 1)
            # After "attacked the Blob", "it" could be taken for the attacker.
            if self.lines[-1].endswith(f"{piece.rpartition(' ')[2] if piece.endswith(WARLORD) else piece}."):
                self.lines[-1] = f"{self.lines[-1][:-1]}, which {words}"
            else:
                self.add(f"It {words}")
            self.subject = None
        else:
            self.say(f"{self.whose(seat, piece)} {words}")
            self.struck = piece

    def _rolled(self, fact: facts.DiceRolled) -> None:
        roll = fact.roll
        who = self.who(fact.seat)
        if roll.purpose == "first turn":
            is_told = self.subject == roll.purpose
            told = f"{self.lines.pop().removesuffix('.')}, {who}" if is_told else f"To go first, {who} rolled"
            if fact.seat in self.openers:
                told, self.openers = f"{told.removesuffix(f', {who}')}; after the tie, {who}", set()
            self.openers.add(fact.seat)
            self.say(f"{told} {roll.total}.", roll.purpose)
        elif roll.purpose in ("turn", "chance"):
            what = "for the next turn" if roll.purpose == "turn" else "out of 100"
            self.say(f"{who} {'rolled' if fact.faces else 'got'} {roll.total} {what}.")
        # Speeds stand beside the pieces, where they are of use.
        elif roll.purpose != "speed":
            self.tell_roll()
            self.total = roll.total
            shown = "+".join(map(str, fact.faces)) or f"{roll.dice_total} by decree"
            self.roll = ", ".join(
                filter(None, (f"{roll.dice}: {shown}", f"+{roll.bonus}" if roll.bonus else "", roll.face))
            )

    def tell_roll(self) -> None:
        """A roll that is answered, or comes to nothing, gets a line of its own."""
        if self.roll:
            self.say(f"The dice showed{self._dice()}.")

    def _dice(self) -> str:
        """The roll behind what is being told, once."""
        roll, self.roll = self.roll, ""
        return f" ({roll})" if roll else ""
