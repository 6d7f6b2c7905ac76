"""What the next dice are made from: the seed, and what the seats have added to it. See docs/players/history.md."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from pbem.engine.dice import commitment
from pbem.engine.records import Seat
from pbem.history import events
from pbem.history.events import Event, outcome_of
from pbem.history.move_summary import MoveSummary

# How entropy begins that the server made up for a seat.
MADE_UP = "00000000"


def digest_of(secret: str) -> str:
    """Of the digits as text, which a shell can hash with no further tool."""
    return hashlib.sha256(secret.encode()).hexdigest()


@dataclass(frozen=True)
class Commitment:
    digest: str
    # The position of a move that may go with it. Any other needs the secret first, or it could be kept for a bad roll.
    spared: int = 0


@dataclass(frozen=True)
class DiceSources:
    commitment: str = ""
    # What each seat has added to the present seed without committing, in the order it came.
    entropy: Mapping[Seat, str] = field(default_factory=dict)
    # How many streams are used up. It never goes back.
    streams: int = 0
    # The present seed, once it is revealed.
    seed: str | None = None
    # Every seed that the history holds, by its commitment.
    seeds: Mapping[str, str] = field(default_factory=dict)
    # The seats that have committed under the present seed, those yet to reveal, and the secrets in their order.
    committed: tuple[Seat, ...] = ()
    commitments: Mapping[Seat, Commitment] = field(default_factory=dict)
    revealed: Mapping[Seat, str] = field(default_factory=dict)

    @property
    def added(self) -> list[str]:
        return [*self.entropy.values(), *self.revealed.values()]

    def may_add(self, seat: Seat) -> bool:
        """Once a secret is known, whatever is chosen afterwards could be chosen to suit."""
        return not self.revealed and seat not in self.entropy

    def may_commit(self, seat: Seat) -> bool:
        return self.may_add(seat) and seat not in self.committed

    def after(self, event: Event) -> "DiceSources":
        dice_sources = self
        match event:
            case events.MovePlayed():
                return self.after_move(event)
            case events.GameStarted():
                entropy = {seat: added for seat, added in enumerate(event.entropy) if added}
                open = {seat: Commitment(digest) for seat, digest in enumerate(event.digests) if digest}
                dice_sources = replace(self, entropy=entropy, committed=tuple(open), commitments=open)
            case events.EntropyCommitted(seat=seat):
                open = {**self.commitments, seat: Commitment(event.digest, event.position + 1)}
                dice_sources = replace(self, committed=(*self.committed, seat), commitments=open)
            case events.EntropyRevealed(seat=seat):
                dice_sources = replace(self._without(seat), revealed={**self.revealed, seat: event.entropy})
            case events.SeatChanged():
                dice_sources = self._without(event.seat)
            case events.GameCreated(commitment=fresh) | events.Rewound(commitment=str(fresh)):
                dice_sources = DiceSources(fresh, {}, self.streams, None, self.seeds)
            case events.Forked() | events.Reseeded():
                dice_sources = DiceSources(event.commitment, {}, self.streams, None, self._with(event.retired))
            case events.DiceRetired():
                dice_sources = replace(self, streams=event.stream)
            case events.SeedRevealed():
                dice_sources = replace(self, seed=event.seed, seeds=self._with(event.seed))
        outcome = outcome_of(event)
        return replace(dice_sources, streams=outcome.stream) if outcome and outcome.stream else dice_sources

    def after_move(self, move: events.MovePlayed | MoveSummary) -> "DiceSources":
        added = {**self.entropy, move.seat: move.entropy} if move.entropy else self.entropy
        open, stream = self.commitments, move.outcome.stream or self.streams
        if move.prompt and move.seat in open and open[move.seat].spared != move.position:
            open = self._without(move.seat).commitments
        return DiceSources(self.commitment, added, stream, self.seed, self.seeds, self.committed, open, self.revealed)

    def _without(self, seat: Seat) -> "DiceSources":
        return replace(self, commitments={other: open for other, open in self.commitments.items() if other != seat})

    def _with(self, seed: str) -> dict[str, str]:
        return {**self.seeds, commitment(bytes.fromhex(seed)): seed}
