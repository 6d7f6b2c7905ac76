"""Whether each seat's dice were safe from a search by someone who knew the seed.

They were if the seat added something that nobody could foresee, and all that others added was fixed before that.
"""

from dataclasses import dataclass, field

from pbem.engine.records import Seat
from pbem.engine.render.report import Items, Paragraph, Section, counted, listed
from pbem.history import events
from pbem.history.dice_sources import MADE_UP
from pbem.history.events import Event, outcome_of
from pbem.history.game import Game

# A position and, for the start of a game, a place in the order in which the invitations were accepted.
Moment = tuple[int, int]
_LAST = 99
_PROVISO = (
    "Whoever knows the seed and adds the last entropy can try many values and keep the best. Only the operator knows "
    "the seed, and even so can foresee the next roll and choose their own orders or deck to suit. Each player should "
    "check that the entropy named here is their own."
)


@dataclass(frozen=True)
class _Addition:
    # With none, the operator added it in a seat's name.
    seat: Seat | None
    entropy: str
    # When its seat could no longer choose it, and when the server learnt it.
    fixed: Moment
    known: Moment


@dataclass
class _Seed:
    position: int
    additions: list[_Addition] = field(default_factory=list)
    commitments: dict[Seat, Moment] = field(default_factory=dict)
    # The positions that drew on it.
    rolls: list[int] = field(default_factory=list)
    people: set[Seat] = field(default_factory=set)


@dataclass
class Fairness:
    _seeds: list[_Seed] = field(default_factory=list)

    def add(self, event: Event, game: Game) -> None:
        """`game` is as the event leaves it."""
        if getattr(event, "commitment", None):
            self._seeds.append(_Seed(event.position))
        seed, now = self._seeds[-1], (event.position, 0)
        seed.people.update(game.people)
        match event:
            case events.GameStarted():
                _add_acceptances(seed, event)
            case events.MovePlayed(entropy=str(entropy)):
                seed.additions.append(_Addition(None if event.channel == "cli" else event.seat, entropy, now, now))
            case events.EntropyCommitted():
                seed.commitments[event.seat] = now
            case events.EntropyRevealed():
                seed.additions.append(_Addition(event.seat, event.entropy, seed.commitments.pop(event.seat), now))
        if (outcome := outcome_of(event)) and outcome.stream:
            seed.rolls.append(event.position)

    def section(self, game: Game) -> Section:
        lines = [
            f"{game.names[seat]}{f', under the seed of position {seed.position}' * (len(self._seeds) > 1)}: "
            f"{_verdict(seed, seat, game)}"
            for seed in self._seeds
            for seat in sorted(seed.people)
            if seed.rolls
        ]
        closing = Paragraph(_PROVISO if lines else "No dice were rolled for any person.")
        return Section("Safety from a search for dice", [Items(lines), closing] if lines else [closing])


def _add_acceptances(seed: _Seed, start: events.GameStarted) -> None:
    """Where the order is not recorded, any seat may have been the first, and any the last."""
    places = {seat: place for place, seat in enumerate(start.order)}
    for seat, entropy in enumerate(start.entropy):
        if entropy:
            fixed, known = (start.position, places.get(seat, _LAST)), (start.position, places.get(seat, -1))
            seed.additions.append(_Addition(seat, entropy, fixed, known))
    for seat, digest in enumerate(start.digests):
        if digest:
            seed.commitments[seat] = start.position, places.get(seat, _LAST)


def _verdict(seed: _Seed, seat: Seat, game: Game) -> str:
    def later(own: _Addition) -> list[_Addition]:
        return [other for other in seed.additions if other.seat != seat and other.fixed > own.known]

    if not (own := [addition for addition in seed.additions if addition.seat == seat]):
        lapsed = " It committed to some, and did not reveal it." * (seat in seed.commitments)
        return f"NOT safe. The seat added no entropy.{lapsed}"
    if not (safe := next((addition for addition in own if not later(addition)), None)):
        others = later(own[-1])
        names = listed(dict.fromkeys("The operator" if o.seat is None else game.names[o.seat] for o in others))
        did = "may have chosen" if all(other.fixed[1] == _LAST for other in others) else "chose"
        return f"NOT safe. {names} {did} entropy after this seat's was known, at position {others[-1].fixed[0]}."
    safe = next((each for each in own if not (later(each) or each.entropy.startswith(MADE_UP))), safe)
    if safe.entropy.startswith(MADE_UP):
        return "NOT safe from an operator who has changed the server, since the server made up this seat's entropy."
    start = safe.known[0]
    earlier = sum(position < start for position in seed.rolls)
    span = f"from position {start} on, but not for {counted(earlier, 'earlier event')} with dice" if earlier else ""
    words = f"safe {span or 'for every roll'}, by the entropy {safe.entropy[:16]}..."
    if withheld := [game.names[other] for other in seed.commitments if other != seat]:
        words += (
            f" {listed(withheld)} committed and did not reveal, as happens with a move away from the browser that "
            "committed. For the operator, that would be a choice between two sets of dice."
        )
    return words
