from collections import Counter
from itertools import combinations

import pytest

from pbem.engine import BadSetup
from pbem.games.lshtg.content import map_files
from pbem.games.lshtg.content.map_generator import generate, rival_costs
from pbem.games.lshtg.model.board import TERRAINS, distance
from tests.games.lshtg.scenarios import RULES, new_game

ISLE = "# Two farms\n1 * f w\nh$ . * 2\n"


@pytest.mark.parametrize("small", [False, True])
@pytest.mark.parametrize("seats", range(2, 7))
def test_a_generated_map_is_fair(seats, small):
    board, home = generate(seats, small, 7), 2 if small else 3
    assert small or board.width == board.height == 12 + 4 * seats
    assert min(distance(*pair) for pair in combinations(board.capitals, 2)) >= (6 if small else 12)
    assert map_files.on_foot(board, board.capitals[0]) >= {*board.capitals, *(g.square for g in board.features)}
    assert max(rival_costs(board)) - min(rival_costs(board)) <= 2

    def surroundings(capital):
        sites = Counter(
            (g.site, distance(g.square, capital)) for g in board.features if distance(g.square, capital) <= home
        )
        return sites, Counter((board.terrain(s), distance(s, capital)) for s in board.around(capital, home))

    sites, terrain = surroundings(board.capitals[0])
    assert all(surroundings(capital) == (sites, terrain) for capital in board.capitals)
    assert (sites["farm", 1] + sites["farm", 2], sites["mine", 1] + sites["mine", 2]) == (3, 1)
    assert (terrain["mountain", home], terrain["water", home]) == (2, 2)
    assert Counter(g.site for g in board.features) == {
        "farm": 5 * seats,
        "mine": 2 * seats,
        "old mine": seats,
        "": seats,
    }


def test_a_full_map_has_every_terrain_in_about_its_share():
    counts = Counter(TERRAINS[letter] for row in generate(6, False, 1).rows for letter in row)
    shares = {"plain": 55, "forest": 15, "hill": 10, "water": 8, "valley": 5, "mountain": 5, "lava": 2}
    assert all(abs(counts[terrain] * 100 / 36**2 - share) < 4 for terrain, share in shares.items()) and len(counts) == 7


def test_the_same_seed_gives_the_same_map():
    boards = [new_game("Ada", "Ben", map_seed=seed).state.board for seed in (5, 5, 6)]
    assert boards[0] == boards[1] != boards[2]


def test_a_hosts_map_is_played_and_listed():
    board = new_game("Ada", "Ben", map="Isle", shelf={"isle.txt": ISLE}).state.board
    assert (board.rows, board.capitals) == (("..fw", "h..."), ("1,1", "4,2"))
    assert [(ground.square, ground.site) for ground in board.features] == [
        ("2,1", "farm"),
        ("1,2", "mine"),
        ("3,2", "farm"),
    ]
    lines, faults = RULES.inspect({"isle.txt": ISLE})
    assert (lines[-2:], faults) == (["crossing: 13 by 9, for up to 2 players", "isle: 4 by 2, for up to 2 players"], [])


@pytest.mark.parametrize(
    "text", ["\ufeff1,*,F,W\r\n\r\nH$,.,*,2", "1\t*\tf\tw\t\nh$\t.\t*\t2", '"1";"*";"f";"w"\n"h$";".";"*";"2"']
)
def test_a_map_saved_by_a_spreadsheet_is_the_same(text):
    assert map_files.read(text) == map_files.read(ISLE)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("1 . 2\n. .", "Line 2 has 2 squares"),
        ("1 q 2", 'Line 1: "q" is not a square'),
        ("1 . 3", "numbered from 1"),
        ("1 m 2", "No path on foot"),
        ("1 . l2", "on lava"),
        ("", "two to six capitals"),
    ],
)
def test_a_bad_map_is_refused_with_its_file_and_cause(text, words):
    with pytest.raises(BadSetup, match=f"bad.txt: .*{words}"):
        new_game("Ada", "Ben", map="bad", shelf={"bad.txt": text})


def test_a_map_must_exist_and_have_room():
    with pytest.raises(BadSetup, match="full, small and crossing"):
        new_game("Ada", "Ben", map="atlantis")
    with pytest.raises(BadSetup, match="too few for 3"):
        new_game("Ada", "Ben", "Cy", map="crossing")
