"""Who meets whom in a round of a tournament, and who has the first seat. Players are numbers, and nothing is random."""

from collections.abc import Mapping, Sequence
from itertools import combinations

from msgspec import Struct

# Stands in for an opponent, so that a bye is paired like a game.
_NOBODY = -1


class Pairing(Struct, frozen=True):
    """With no `second` it is a bye. With a `second` and no `game`, that player had left and `first` wins unplayed."""

    first: int
    second: int | None = None
    game: str | None = None


def round_robin(players: Sequence[int], round: int) -> list[Pairing]:
    """By the circle method, from round 0. Over all the rounds, first and second seats differ by one at most."""
    circle, fixed = (players, _NOBODY) if len(players) % 2 else (players[:-1], players[-1])
    size = len(circle)
    pairs = [(circle[round], fixed) if round % 2 == 0 or fixed == _NOBODY else (fixed, circle[round])]
    for step in range(1, size // 2 + 1):
        one, other = circle[(round + step) % size], circle[(round - step) % size]
        pairs.append((other, one) if step % 2 == 0 else (one, other))
    return [Pairing(first, None if second == _NOBODY else second) for first, second in pairs]


class _Past:
    def __init__(self, players: Sequence[int], rounds: Sequence[Sequence[Pairing]]) -> None:
        self.met = {player: list[int]() for player in players}
        # 1 for each first seat and -1 for each second, in order.
        self.seats = {player: list[int]() for player in players}
        for pairing in (pairing for round in rounds for pairing in round):
            second = _NOBODY if pairing.second is None else pairing.second
            for player, other, seat in (pairing.first, second, 1), (second, pairing.first, -1):
                if player in self.met:
                    self.met[player].append(other)
                    self.seats[player] += [seat] * (second != _NOBODY)

    def claim(self, player: int) -> int:
        """To the first seat, or if negative to the second. From 3 up, denying it would be plainly unfair."""
        seats = self.seats[player]
        if abs(sum(seats)) > 1:
            return -2 * sum(seats)
        if seats[-2:] in ([1, 1], [-1, -1]):
            return -3 * seats[-1]
        return -2 * sum(seats) or -sum(seats[-1:])


def swiss(seeded: Sequence[int], points: Mapping[int, float], rounds: Sequence[Sequence[Pairing]]) -> list[Pairing]:
    """The best of all possible pairings, leaders first. `seeded` are those still in, the strongest first."""
    # Imported here, since it takes longer to load than most commands take to run.
    import networkx

    ranked, past = sorted(seeded, key=lambda player: -points[player]), _Past(seeded, rounds)
    rank, lowest = {player: place for place, player in enumerate(ranked)}, points[ranked[-1]]
    peers = {player: sum(points[other] == points[player] for other in ranked) for player in ranked}

    def faults(one: int, other: int) -> tuple[int, ...]:
        """From the gravest: meeting again, an unfair seat, unequal points, an unwanted seat, and the seeding."""
        if other == _NOBODY:
            return past.met[one].count(other), 0, int(2 * (points[one] - lowest)) ** 2, 0, len(ranked) - rank[one]
        claims = past.claim(one), past.claim(other)
        denied = min(map(abs, claims)) if claims[0] * claims[1] > 0 else 0
        # Among equals the top half meets the bottom half. Otherwise neighbours meet.
        apart = peers[one] // 2 if points[one] == points[other] else 1
        gap = int(2 * (points[one] - points[other]))
        return past.met[one].count(other), denied >= 3, gap**2, denied, (rank[other] - rank[one] - apart) ** 2

    graph = networkx.Graph()
    for one, other in combinations([*ranked, *[_NOBODY] * (len(ranked) % 2)], 2):
        cost = sum(fault << 24 * place for place, fault in enumerate(reversed(faults(one, other))))
        graph.add_edge(one, other, weight=(1 << 120) - cost)
    rank[_NOBODY] = len(ranked)
    matched = (sorted(pair, key=rank.__getitem__) for pair in networkx.max_weight_matching(graph, maxcardinality=True))
    pairings = []
    for board, (one, other) in enumerate(sorted(matched, key=lambda pair: (pair[1] == _NOBODY, rank[pair[0]]))):
        if other == _NOBODY:
            pairings.append(Pairing(one))
            continue
        claim = past.claim(one) - past.claim(other) or past.claim(one) or (-1) ** board
        pairings.append(Pairing(one, other) if claim > 0 else Pairing(other, one))
    return pairings
