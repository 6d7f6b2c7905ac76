"""Orders as people put them, and what they are told when that will not do."""

import pytest

from pbem.engine.language import read
from pbem.games.warlords.words import codes
from tests.engine.test_language import GRAMMAR, PLAY, orders
from tests.warlords.table import given, side


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("Warlord to g7", "move Warlord to g7"),
        ("mastermind -> i2", "move Mastermind to i2"),
        ("retreat to the middle if I can", "move Warlord to g7"),
        ("Blob and WD1 go toward Ben Ng's castle", "move Blob toward m1; move Walking Dead 1 toward m1"),
        ("move Blob and Scout to f7", "move Blob to f7; move Scout to f7"),
        ("move Blob to f7 and Scout to f8", "move Blob to f7; move Scout to f8"),
        ("move it as far as possible to g7", "move it toward g7"),
        ("move all my creatures toward Ben Ng", "move everyone toward Green Warlord"),
        ("My warlord attacks the Scout too", "attack Scout with my Warlord"),
        ("golem: charge the enemy", "attack enemy Warlord with Golem"),
        ("Archer, shoot the ice beast from f7", "attack Ice Beast with Archer from f7"),
        ("use Archer to attack Scout", "attack Scout with Archer"),
        ("hit the enemy, then run to the middle", "attack enemy Warlord; move Warlord to g7"),
        ("Full moon on my walking dead", "cast Full Moon on my Walking Dead"),
        ("Wrath the blob", "cast Wrath on Blob"),
        ("Lay a trap on e9", "cast Trap on e9"),
        ("cast trap on e9 & psychosis on Green", "cast Trap on e9; cast Psychosis on Green Warlord"),
        ("cast Advantage and Fluxuation", "cast Advantage; cast Fluxuation"),
        ("cast iceball on mastermind for two rounds", "cast Iceball on Mastermind for 2"),
        ("Summon both Walking Deads", "summon Walking Dead; summon Walking Dead"),
        ("summon two mummies, a blob", "summon Mummy; summon Mummy; summon Blob"),
        ("summon Blob, Ghoul", "summon Blob; summon Ghoul"),
        ("summon Blob at a12 and Ghoul at b13", "summon Blob at a12; summon Ghoul at b13"),
        ("use the angel's ability", "use Angel"),
        ("I'll take the Titans deck please, no walls", "deck Titans; block nothing"),
        ("use the titans deck", "deck Titans"),
        ("Archmage deck. Walls on k3 to k5", "deck Archmage; block k3 k4 k5"),
        ("Don't ask me again", "ask never"),
        ("when he summons something ask me", "ask when enemy summons"),
        ("if enemy attacks, ask me", "ask when enemy attacks"),
        ("if enemy casts Kill, counter it", "if enemy casts Kill then cast Counterspell"),
        ("if I get attacked, cast Wrath on the attacker", "if enemy attacks my Warlord then cast Wrath on it"),
        ("if my Archer dies, cast Revive", "if my Archer is dying then cast Revive"),
        ("if my Archer dies, summon Blob", "if my Archer is dead then summon Blob"),
        ("if Scout has 3 life or less, cast Wrath on Scout", "if Scout life <= 3 then cast Wrath on Scout"),
        ("if I have at least four mind points, summon Blob", "if mp >= 4 then summon Blob"),
        ("if Blob survives, Scout attacks it", "if Blob is alive then attack Blob with Scout"),
        ("cast Kill on Blob if Blob is still alive", "if Blob is alive then cast Kill on Blob"),
        ("If Ben attacks, wrath the attacker", "if Green attacks then cast Wrath on it"),
        ("Morning! Warlord heads for the centre first", "move Warlord toward g7"),
        ("Bring in the archer and the wolves", "summon Archer; summon Wolves"),
        ("move archers 1 and 2 toward Ben", "move Archer 1 toward Green Warlord; move Archer 2 toward Green Warlord"),
        ("Archer and Scout both attack f7", "attack f7 with Archer; attack f7 with Scout"),
        ("move warlord to g7 via f8", "move Warlord to f8; move Warlord to g7"),
        ("move warlord a13-a9", "move Warlord at a13 to a9"),
        ("attack Blob 1 on j1 [Gb] with archer (f2)", "attack Blob 1 at j1 with Archer at f2"),
        ("give the sword to my archer", "cast Sword on my Archer"),
        ("hurt blob for 3", "cast Hurt on Blob for 3"),
        ("respond with counterspell", "cast Counterspell"),
        ("hi Ben, my warlord steps out to c12", "move my Warlord to c12"),
        ("I'm summoning a blob plus the mummy", "summon Blob; summon Mummy"),
        ("Summon Phantom please, at l1", "summon Phantom at l1"),
        ("Scout hits Blob as well if Blob survives", "if Blob is alive then attack Blob with Scout"),
        ("cancel number 1", "cancel 1"),
        ("cancel 1 and 3", "cancel 3; cancel 1"),
        ("cancel 1\ncancel 2", "cancel 2; cancel 1"),
        ("summon Archer\nWarlord to g7", "summon Archer; move Warlord to g7"),
    ],
)
def test_it_is_read_as_meant(typed, meant):
    assert orders(f"{typed}\nend") == [*meant.split("; "), "end"]


@pytest.mark.parametrize(
    ("typed", "told", "suggestion"),
    [
        ("Kill the poltergeist", "starts with its verb", "cast Kill on Poltergeist"),
        ("Advantage", "starts with its verb", "cast Advantage"),
        ("Curse the enemy with psychosis", "starts with its verb", "cast Psychosis on enemy Warlord"),
        ("move them toward g7", 'write "everyone"', None),
        ("move Warlord home", "Red's a13 and Green's m1", None),
        ("Archer to my castle", "Name the square", None),
        ("move it 4 squares east", "Name the square", None),
        ("move master to i2", '"master" is no piece, card or square', "move Mastermind to i2"),
        ("if it survives, attack Blob", "Name the piece", None),
        ("if rain falls, cast Darkness", "PIECE is attacked", None),
    ],
)
def test_what_is_in_doubt_is_refused_with_a_way_on(typed, told, suggestion):
    [problem] = read(GRAMMAR, [typed, "end"], chat=True).problems
    assert (told in problem.reason, problem.suggestion) == (True, suggestion)


@pytest.mark.parametrize("piece", ["l1 to h2.", "Kill on Blob 1", "the Titans deck.", "enemy attacks my Warlord"])
def test_a_piece_of_a_letter_never_runs(piece):
    assert not read(GRAMMAR, [piece], chat=True).lines
    typed = read(GRAMMAR, ["summon Blob", "", "Your Archer was hurt.", piece], chat=True)
    assert [str(line.order) for line in typed.lines] == ["summon Blob"]


@pytest.mark.parametrize("chat", ["Your Archer attacks my Scout", "Back to me", "My Dragon will attack Ben"])
def test_talk_is_not_taken_for_an_order_even_beside_one(chat):
    assert [str(line.order) for line in read(GRAMMAR, [chat, "end"], chat=True).lines] == ["end"]


def test_two_orders_in_short_need_no_third():
    assert orders("Crypt deck, and a wall from d9 to d10. Thanks!") == ["deck Crypt", "block d9 d10"]


def test_each_code_in_the_picture_names_its_own_card():
    for name, code in codes(PLAY.setup.data.cards).items():
        assert GRAMMAR.parse(f"attack {code}2").target.name == name


def test_it_never_turns_an_attack_on_ones_own_piece():
    game = given(ada=side("Scout a12", "Archer b13"), ben=side("Blob c12"))
    assert game.refuses("ada", "move Scout to b12; attack it with Archer").code == "target.own"


def test_counts_in_a_deck_list_may_be_words():
    assert orders("46 Blob\nfour Full Moon") == ["deck 46 Blob, 4 Full Moon"]


@pytest.mark.parametrize(
    ("name", "told"),
    [
        ("the Titans deck", "The Titans deck ("),
        ("list", "Behemoth"),
        ("Warlord", "(Discount)"),
        ("missile attack", "straight line"),
    ],
)
def test_more_than_cards_can_be_looked_up(name, told):
    assert told in GRAMMAR.lookup(name)
