"""A tournament's standings. They are stored nowhere: they follow from its pairings and its games' results."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from pbem.service.club.pairing import Pairing
from pbem.storage.club_rows import Outcome

POINTS: dict[Outcome, float] = {"won": 1, "drew": 0.5, "lost": 0, "abandoned": 0}


@dataclass
class Score:
    player: int
    points: float = 0
    # Each opponent, and how the game ended for this player.
    games: list[tuple[int, Outcome]] = field(default_factory=list)
    # The opponents' points; the same weighed by the points taken from each; and points against those who are level.
    buchholz: float = 0
    sonneborn_berger: float = 0
    head_to_head: float = 0
    rank: int = 0

    def count(self, outcome: Outcome) -> int:
        return sum(each == outcome for _, each in self.games)


def standings(
    players: Iterable[int], pairings: Iterable[Pairing], outcomes: Mapping[str, Sequence[Outcome]], *, is_swiss: bool
) -> list[Score]:
    """Best first. `outcomes` are those of the games that are over, by seat. Players who are level share a rank."""
    scores = {player: Score(player) for player in players}
    for pairing in pairings:
        if pairing.second is None:
            # In a round robin everyone sits out once.
            scores[pairing.first].points += is_swiss
        elif ended := outcomes.get(pairing.game) if pairing.game else ("won", "lost"):
            sides = (pairing.first, pairing.second), (pairing.second, pairing.first)
            for (player, other), outcome in zip(sides, ended, strict=True):
                scores[player].points += POINTS[outcome]
                scores[player].games.append((other, outcome))
    for score in scores.values():
        for other, outcome in score.games:
            score.buchholz += scores[other].points
            score.sonneborn_berger += scores[other].points * POINTS[outcome]

    def level(score: Score) -> tuple[float, float]:
        return score.points, score.buchholz * is_swiss

    for score in scores.values():
        rivals = {other.player for other in scores.values() if level(other) == level(score)}
        # It says nothing unless they have all met.
        if all(rivals - {rival} <= {other for other, _ in scores[rival].games} for rival in rivals):
            score.head_to_head = sum(POINTS[outcome] for other, outcome in score.games if other in rivals)
    merit = {s.player: (*level(s), s.head_to_head, s.sonneborn_berger, s.count("won")) for s in scores.values()}
    for score in scores.values():
        score.rank = 1 + sum(other > merit[score.player] for other in merit.values())
    return sorted(scores.values(), key=lambda score: score.rank)
