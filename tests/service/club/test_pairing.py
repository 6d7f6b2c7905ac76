from collections import Counter
from itertools import combinations
from random import Random

import pytest

from pbem.service.club.pairing import Pairing, round_robin, swiss
from pbem.service.club.standings import standings


def seats_of(player, rounds):
    games = (p for round in rounds for p in round if p.second is not None and player in (p.first, p.second))
    return "".join("F" if p.first == player else "s" for p in games)


def meetings(rounds):
    return Counter(frozenset((p.first, p.second)) for round in rounds for p in round)


@pytest.mark.parametrize("size", [*range(2, 13), 31, 32])
def test_in_a_round_robin_all_meet_once_and_share_the_first_seat(size):
    rounds = [round_robin(range(size), round) for round in range(size - 1 + size % 2)]
    assert meetings(rounds) == Counter(map(frozenset, combinations([*range(size), *[None] * (size % 2)], 2)))
    for player in range(size):
        seats = seats_of(player, rounds)
        assert abs(seats.count("F") - seats.count("s")) <= 1 - size % 2
        assert ("FFF" in seats, "sss" in seats) == (False, False)


@pytest.mark.parametrize(("size", "count"), [(4, 3), (5, 3), (7, 4), (8, 3), (9, 5), (16, 4), (17, 5), (32, 5)])
@pytest.mark.parametrize("seed", range(3))
def test_a_swiss_repeats_no_meeting_and_no_bye_and_shares_the_first_seat(size, count, seed):
    random, rounds, points = Random(seed), [], dict.fromkeys(range(size), 0.0)
    for _ in range(count):
        rounds.append(swiss(range(size), points, rounds))
        assert sorted(who for p in rounds[-1] for who in (p.first, p.second) if who is not None) == list(range(size))
        for pairing in rounds[-1]:
            score = 1 if pairing.second is None else random.choice([1, 1, 0, 0, 0.5])
            points[pairing.first] += score
            if pairing.second is not None:
                points[pairing.second] += 1 - score
    assert set(meetings(rounds).values()) == {1}
    assert max(abs(2 * (seats := seats_of(player, rounds)).count("F") - len(seats)) for player in range(size)) <= 2


def test_a_swiss_begins_with_the_top_half_against_the_bottom_and_a_bye_for_the_last():
    assert swiss(range(7), dict.fromkeys(range(7), 0), []) == [Pairing(0, 3), Pairing(4, 1), Pairing(2, 5), Pairing(6)]


def test_a_swiss_pairs_winners_with_winners():
    first = [Pairing(0, 2), Pairing(3, 1)]
    assert swiss(range(4), {0: 1, 1: 1, 2: 0, 3: 0}, [first]) == [Pairing(1, 0), Pairing(2, 3)]


def ranks(*games, is_swiss):
    """Each game is its winner and its loser, or with "=" a draw."""
    pairings = [Pairing(game[0], game[1], game) for game in games]
    outcomes = {game: ("drew", "drew") if "=" in game else ("won", "lost") for game in games}
    scores = standings(sorted({who for game in games for who in game[:2]}), pairings, outcomes, is_swiss=is_swiss)
    return " ".join(f"{score.rank}{score.player}" for score in scores)


def test_ties_are_broken_in_order():
    assert ranks("ba", "ac", "ad", "bc", "db", "cd", is_swiss=False) == "1b 2a 3c 4d", "by the game between them"
    assert ranks("ab=", "ac", "ad=", "bc=", "bd", "cd", is_swiss=False) == "1a 2b 3c 4d", "by whom they beat"
    assert ranks("ab", "cd", "ca", "db", is_swiss=True) == "1c 2a 2d 4b"
    assert ranks("ab", "cd", "ef", "ac", "eb", "df", is_swiss=True).startswith("1a 2e"), "by their opponents' points"
    assert ranks("ab", "bc", "ca", is_swiss=False) == "1a 1b 1c"
