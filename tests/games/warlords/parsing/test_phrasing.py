"""Orders as people put them, and what is offered back when that will not do."""

import pytest

from pbem.engine.parsing.reader import read
from pbem.games.warlords.content.catalog import codes
from tests.engine.parsing.small_game import GRAMMAR, PLAY, orders
from tests.games.warlords.scenarios import given, side
from tests.support.readings import outcome, reading


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("Warlord to g7", "move Warlord to g7"),
        ("Soldier should head for the centre of the board", "move Soldier toward g7"),
        ("Move my warlord into the middle", "move my Warlord to g7"),
        ("Everybody advance on Ben", "move everyone toward Green Warlord"),
        ("Have the Archer shoot at the Blob", "attack Blob with Archer"),
        ("I want the Archer to attack the Blob", "attack Blob with Archer"),
        ("Try to attack the Blob with the Archer", "attack Blob with Archer"),
        ("Archer takes a shot at the Blob", "attack Blob with Archer"),
        ("Drop a Trap on e9", "cast Trap on e9"),
        ("Throw away the Soldier", "discard Soldier"),
        ("Soldier goes along to c13", "move Soldier to c13"),
        ("Scout attacks the Blob too and falls back to d9", "attack Blob with Scout; move Scout to d9"),
        ("Bring in the second Archer and send it towards e9", "summon Archer; move it toward e9"),
        ("Archer shoots the Blob first, then Scout attacks him too", "attack Blob with Archer; attack Blob with Scout"),
        ("The Soldier then attacks Archer 1", "attack Archer 1 with Soldier"),
        ("attack his Warlord with mine", "attack enemy Warlord with my Warlord"),
        ("Warlord goes home to a12", "move Warlord to a12"),
        ("Get the Scout to g7", "move Scout to g7"),
        ("Pull the Archer back to b12", "move Archer to b12"),
        ("Kill the Blob with my Kill spell", "cast Kill on Blob"),
        ("Counter that with Counterspell", "cast Counterspell"),
        ("Let's get the Dragon out", "summon Dragon"),
        ("Spend 3 on Hurt against the Blob", "cast Hurt on Blob for 3"),
        ("mastermind -> i2", "move Mastermind to i2"),
        ("retreat to the middle if I can", "move Warlord to g7"),
        ("Blob and WD1 go toward Ben's castle", "move Blob toward m1; move Walking Dead 1 toward m1"),
        ("move Blob and Scout to f7", "move Blob to f7; move Scout to f7"),
        ("move Blob to f7 and Scout to f8", "move Blob to f7; move Scout to f8"),
        ("move it as far as possible to g7", "move it toward g7"),
        ("move all my creatures toward Ben", "move everyone toward Green Warlord"),
        ("My warlord attacks the Scout too", "attack Scout with my Warlord"),
        ("Archer, shoot the ice beast from f7", "attack Ice Beast with Archer from f7"),
        ("hit the enemy, then run to the middle", "attack enemy Warlord; move Warlord to g7"),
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
        ("Don't ask me again", "ask never"),
        ("when he summons something ask me", "ask when enemy summons"),
        ("if enemy attacks, ask me", "ask when enemy attacks"),
        ("if enemy casts Kill, counter it", "if enemy casts Kill then cast Counterspell"),
        ("if I get attacked, cast Wrath on the attacker", "if enemy attacks my Warlord then cast Wrath on it"),
        ("if my Archer dies, summon Blob", "if my Archer is dead then summon Blob"),
        ("if Scout has 3 life or less, cast Wrath on Scout", "if Scout life <= 3 then cast Wrath on Scout"),
        ("if I have at least four mind points, summon Blob", "if mp >= 4 then summon Blob"),
        ("if Blob survives, Scout attacks it", "if Blob is alive then attack Blob with Scout"),
        ("cast Kill on Blob if Blob is still alive", "if Blob is alive then cast Kill on Blob"),
        ("Morning! Warlord heads for the centre first", "move Warlord toward g7"),
        ("Bring in the archer and the wolves", "summon Archer; summon Wolves"),
        ("move archers 1 and 2 toward Ben", "move Archer 1 toward Green Warlord; move Archer 2 toward Green Warlord"),
        ("Archer and Scout both attack f7", "attack f7 with Archer; attack f7 with Scout"),
        ("move warlord to g7 via f8", "move Warlord to f8; move Warlord to g7"),
        ("move warlord a13-a9", "move Warlord at a13 to a9"),
        ("give the sword to my archer", "cast Sword on my Archer"),
        ("hurt blob for 3", "cast Hurt on Blob for 3"),
        ("respond with counterspell", "cast Counterspell"),
        ("hi Ben, my warlord steps out to c12", "move my Warlord to c12"),
        ("I'm summoning a blob plus the mummy", "summon Blob; summon Mummy"),
        ("Summon Phantom please, at l1", "summon Phantom at l1"),
        ("Scout hits Blob as well if Blob survives", "if Blob is alive then attack Blob with Scout"),
        ("Curse the enemy with psychosis", "cast Psychosis on enemy Warlord"),
        ("Freeze the ice beast for 2 turns with Iceball", "cast Iceball on Ice Beast for 2"),
        ("Finish off the blob with my warlord", "attack Blob with my Warlord"),
        ("kill the blob with Hurt for 3", "cast Hurt on Blob for 3"),
        ("equip Archer with a sword", "cast Sword on Archer"),
        ("Heal my soldier by 3", "cast Heal on my Soldier for 3"),
        ("cast heal on soldier, 3 points", "cast Heal on Soldier for 3"),
        ("cast Iceball on Blob, X=3\nscout to f7", "cast Iceball on Blob for 3; move Scout to f7"),
        ("Iceball -> Blob for 10", "cast Iceball on Blob for 10"),
        ("Use Kill on the mummy", "cast Kill on Mummy"),
        ("use Freeze Spell on Blob", "use Freeze Spell on Blob"),
        ("Soldier c8-f8", "move Soldier at c8 to f8"),
        ("move my soldier as far as he can toward the enemy", "move my Soldier toward enemy Warlord"),
        ("hit poltergeist w/ warlord", "attack Poltergeist with Warlord"),
        ("Summon an archer next to my castle", "summon Archer"),
        ("hide the WISC on f8", "summon Wolf-In-Sheeps-Clothing at f8"),
        ("drop all my standing orders", "cancel all"),
        ("summon Blob\nWarlord stays put\nLeave the Scout where he is\ndon't move Archer 2", "summon Blob"),
        ("heal myself for 2", "cast Heal on my Warlord for 2"),
        ("move warlord near g7", "move Warlord toward g7"),
        ("cancel number 1", "cancel 1"),
        ("cancel 1 and 3", "cancel 3; cancel 1"),
        ("summon Archer\nWarlord to g7", "summon Archer; move Warlord to g7"),
        ("attack Blob with Archer, then retreat to c9", "attack Blob with Archer; move Archer to c9"),
        ("attack Blob with Archer\nThen go back to c9", "attack Blob with Archer; move Archer to c9"),
        ("Archer: attack the blob, then move to c9", "attack Blob with Archer; move Archer to c9"),
        ("Scout attacks Ben, then runs back to the centre", "attack Green Warlord with Scout; move Scout to g7"),
        ("Archer goes to f7 and shoots the blob", "move Archer to f7; attack Blob with Archer"),
        ("move Archer to f7 and attack Blob", "move Archer to f7; attack Blob with Archer"),
        ("move f6 to f7 and attack Blob", "move f6 to f7; attack Blob with it"),
        ("move Archer to f7 and attack Blob with Scout", "move Archer to f7; attack Blob with Scout"),
        ("summon Archer and head for the centre", "summon Archer; move it toward g7"),
        ("Summon an archer, and walk her down to e9", "summon Archer; move it to e9"),
        ("Move my warlord next to the blob and hit it", "move my Warlord to Blob; attack Blob with my Warlord"),
        ("attack Blob with my Warlord\ngo back to g7", "attack Blob with my Warlord; move Warlord to g7"),
        ("cast Kill on Blob and go to g7", "cast Kill on Blob; move Warlord to g7"),
        ("attack Blob with Archer and cast Kill on it", "attack Blob with Archer; cast Kill on Blob"),
        ("attack Blob with Archer\nwrath it", "attack Blob with Archer; cast Wrath on Blob"),
        ("attack f7 with Archer\nattack it again with Scout", "attack f7 with Archer; attack f7 with Scout"),
        ("Archer hits Blob. Then Scout attacks it", "attack Blob with Archer; attack Blob with Scout"),
        ("cast Iceball on Blob for 2, then shoot it", "cast Iceball on Blob for 2; attack Blob"),
        ("cast Sword on Archer and move him to f7", "cast Sword on Archer; move Archer to f7"),
        ("cast Sword on Archer and attack Blob", "cast Sword on Archer; attack Blob with Archer"),
        ("attack Blob\nif mp >= 4, cast Kill on it", "attack Blob; if mp >= 4 then cast Kill on Blob"),
        ("move Archer to f7; attack Blob", "move Archer to f7; attack Blob"),
        ("counter it", "cast Counterspell"),
        ("Counter the Kill!", "cast Counterspell on Kill"),
        ("respond with Sleep on the mummy", "cast Sleep on Mummy"),
        ("respond with Red Wizard on Blob", "use Red Wizard on Blob"),
        ("attack Ben’s Archer 2 with my warlord", "attack Green Archer 2 with my Warlord"),
        ("shoot ben", "attack Green Warlord"),
        ("move archer2 from a9 towards the centre", "move Archer 2 at a9 toward g7"),
        ("cast hurt for 3 on enemy ice beast", "cast Hurt on enemy Ice Beast for 3"),
        ("summon ancient b13", "summon The Ancient at b13"),
        ("Then move knight up to k3, please", "move Knight to k3"),
        ("attack G@ with everything", "attack Green Warlord with everyone"),
        ("discard: Archer", "discard Archer"),
        ("summon ghoul and ice beast", "summon Ghoul; summon Ice Beast"),
        ("Summon 2 Poltergeists", "summon Poltergeist; summon Poltergeist"),
        ("attack f7 with Blob, Scout and g8", "attack f7 with Blob; attack f7 with Scout; attack f7 with g8"),
    ],
)
def test_an_order_is_read_as_meant(typed, meant):
    assert outcome("duel", f"{typed}\nend") == f"{meant}; end"


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("Vanguard is fine, no walls needed", "deck Vanguard; block nothing"),
        ("I'll take the Titans deck please, no walls", "deck Titans; block nothing"),
        ("use the titans deck", "deck Titans"),
        ("Archmage deck. Walls on k3 to k5", "deck Archmage; block k3 k4 k5"),
        ("Put a wall from c11 to e11 and another one at c10", "block c11 d11 e11 c10"),
        ("Build a wall along e9-e10", "block e9 e10"),
        ("blockade e9 through e11", "block e9 e10 e11"),
        ("a wall between e9 and e11", "block e9 e10 e11"),
        ("Crypt deck with no walls", "deck Crypt; block nothing"),
        ("deck Crypt with walls on c11-d11", "deck Crypt; block c11 d11"),
        ("block a9 to b10", "block a9 a10 b9 b10"),
    ],
)
def test_a_set_up_is_read_as_meant(typed, meant):
    assert outcome("duel opening", f"{typed}\nend") == f"{meant}; end"


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("Kill the poltergeist", "cast Kill on Poltergeist"),
        ("Archer bonks the Blob", "attack Blob with Archer"),
        ("attack Blob with Archer\nretreat to c9", "attack Blob with Archer; move Archer to c9"),
        ("Have the Soldier guard c11", "move Soldier to c11"),
        ("if my Archer dies, cast Revive", "if my Archer is dying then cast Revive"),
        ("send the Scout after the Blob", "attack Blob with Scout"),
        ("move my lizard to c10", ""),
        ("move Archer", ""),
        ("advance the soldier", ""),
        ("move Archer to z99", ""),
        ("move everyone toward Ben\nArcher stays put", ""),
        ("if it survives, attack Blob", ""),
    ],
)
def test_what_is_in_doubt_is_offered(typed, offered):
    assert outcome("duel", f"{typed}\nend") == "? " + "; ".join(filter(None, (offered, "end")))


@pytest.mark.parametrize(
    "talk",
    [
        "Back to me",
        "I'll respond properly tomorrow",
        "Counter attacks are so annoying",
        "Give me a break",
        "I had to put the cat to sleep",
        "Nice move with that Archer!",
        "Sorry, no chance to write until now",
        "haha",
        "Here are my moves:",
        "Hi Ben",
        "Good one Ben",
    ],
)
def test_talk_gives_no_order(talk):
    assert outcome("duel", f"{talk}\nend") in ("end", "? end")


@pytest.mark.parametrize(
    "typed",
    [
        "I'll take the Fortress deck but swap the 2 Gas Spores for 2 Counterspells",
        "deck Fortress without Gas Spore, with two Counterspells",
        "deck Fortress minus 2 Gas Spore plus Counterspell x2",
        "deck Fortress with 2 Counterspell instead of the Gas Spores",
        "deck Fortress, replacing both Gas Spores with a Counterspell and 1 Counterspell",
    ],
)
def test_a_ready_made_deck_can_be_changed(typed):
    [fortress] = [deck.cards for deck in PLAY.setup.data.decks if deck.name == "Fortress"]
    kept = ", ".join(f"{n.count} {n.card}" for n in fortress if n.card != "Gas Spore")
    assert orders(typed) == [f"deck {kept}, 2 Counterspell"]


def test_each_code_in_the_picture_names_its_own_card():
    for name, code in codes(PLAY.setup.data.cards).items():
        assert GRAMMAR.parse(f"attack {code}2").target.name == name


def test_it_never_turns_an_attack_on_ones_own_piece():
    game = given(ada=side("Scout a12", "Archer b13"), ben=side("Blob c12"))
    assert game.refuses("ada", "move Scout to b12; attack it with Archer").code == "pronoun"


def test_a_square_before_a_name_says_which_piece():
    assert outcome("duel", "hit the k5 lizard with my archer") == "attack Fire Lizard at k5 with my Archer"


def test_counts_in_a_deck_list_may_be_words():
    cards = "Archer, Blob, Doctor, Ghoul, Guardsman, Mummy, Peasant, Phantom, Pirate, Scout, Soldier, Warrior"
    listed = [f"4 {card}" for card in cards.split(", ")]
    assert orders("\n".join([*listed, "three Full Moon"])) == [f"deck {', '.join(listed)}, 3 Full Moon"]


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


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("Summon the Imp and keep the rest of my points for Counterspell", "summon Imp"),
        ("Summon Imp. I'm holding Kill for the Blob.", "summon Imp"),
        ("Summon two Mummies at a12 and b13", "summon Mummy at a12; summon Mummy at b13"),
        ("Move Scout round the Blob to i7", "move Scout to i7"),
        ("Move Scout away from the Blob to b9", "move Scout to b9"),
        ("Scout moves next to the Blob without attacking", "move Scout to Blob"),
        ("Archer stays where he is and shoots the Blob", "attack Blob with Archer from d7"),
        (
            "Wrath on the lizard at k5, Iceball on the other one",
            "cast Wrath on Fire Lizard at k5; cast Iceball on Fire Lizard 2",
        ),
        ("Move Scout off the Archer", "?"),
        ("Move Scout away from the Blob", "?"),
        ("Summon Imp, attack Blob", "? summon Imp; attack Blob"),
        ("Summon Imp to attack the Blob", "? summon Imp; attack Blob"),
        ("Archer and Scout, get the Blob!", "? attack Blob with Archer; attack Blob with Scout"),
        ("Archer shoots a lizard", "? attack Fire Lizard 1 with Archer"),
        ("Archer shoots the Blob. Wrath on the lizard", "? attack Blob with Archer"),
        ("Cast Hurt on the Blob with all my points", "? cast Hurt on Blob"),
        ("Cast Heal on mine", "? cast Heal on my Warlord"),
        ("My warlord casts Kill on the Blob", "cast Kill on Blob"),
        ("Summon Imp. Imp to g8", "summon Imp; move Imp to g8"),
        ("My Warlord attacks the green one", "attack Green Warlord with my Warlord"),
        ("The Blob can't be hurt so the Scout had better bite the Ice Beast instead", "attack Ice Beast with Scout"),
        ("Scout attacks Blob. Warlord too.", "attack Blob with Scout; attack Blob with Warlord"),
        ("Send the Scout at the Blob", "? attack Blob with Scout"),
        ("Send the Scout in to attack the Blob", "attack Blob with Scout"),
        ("Wrath on the Blob (should kill it)", "? cast Wrath on Blob"),
        ("W1 to b9", "move Walking Dead 1 to b9"),
    ],
)
def test_the_words_round_a_name_keep_their_sense(typed, meant):
    assert outcome("duel", typed) == meant


def test_a_name_that_both_sides_have_is_pinned_to_the_piece_that_its_writer_saw():
    desk = given(ada=side("Soldier c8", hand=["War Golem"]), ben=side("Soldier c9")).scenario.desk(0)
    found = read(GRAMMAR, ["attack the soldier on c9", "my soldier steps to b8"], desk=desk)
    assert (found.problems, found.lines[1].text) == ([], "move Soldier 1 to b8")


@pytest.mark.parametrize("typed", ["summon a fast golem", "golem (fast)", "summon the golem w/ fast"])
def test_an_option_needs_no_as_beside_its_own_card(typed):
    desk = given(ada=side(hand=["Mechanical Golem"]), ben=side()).scenario.desk(0)
    assert [line.text for line in read(GRAMMAR, [typed], desk=desk).lines] == ["summon Mechanical Golem as Fast"]


def test_a_standing_order_is_cancelled_by_what_it_is_about():
    game = given(ada=side(hand=["Counterspell"]), ben=side())
    game.when("ada", "if enemy casts Kill then cast Counterspell; if enemy casts Wrath then cast Counterspell")
    found = read(GRAMMAR, ["Please drop my standing order about Wrath"], desk=game.scenario.desk(0))
    assert [line.text for line in found.lines] == ["cancel 2"]


@pytest.mark.parametrize(
    ("typed", "reason"),
    [
        ("Scout bonks the Blob", 'What "bonks" means had to be guessed.'),
        ("send the Scout after the Blob", 'write "move Scout toward Blob"'),
        ("move my lizard to c10", "You have no Fire Lizard."),
    ],
)
def test_a_question_says_what_is_in_doubt(typed, reason):
    assert reason in reading("duel", typed).problems[0].reason


@pytest.mark.parametrize("typed", ["drag. Scout to d9. done", "Scout to d9\nDrag", "drag time\nScout to d9\nend"])
def test_a_word_that_begins_a_cards_name_is_never_passed_over(typed):
    assert outcome("duel", typed).startswith("?")


def test_such_a_word_alone_is_offered_as_its_card():
    assert outcome("duel", "psycho. Scout to d9. done") == "? cast Psychosis; move Scout to d9; end"


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("Sleep well Ben", ""),
        ("Get some sleep", ""),
        ("summon Imp\nend\nSleep well Ben", "summon Imp; end"),
        ("summon Imp. I need to sleep", "? summon Imp; cast Sleep"),
        ("Sleep\nend", "? cast Sleep; end"),
        ("Heal quickly Ben", "? cast Heal on Green Warlord"),
        ("Use your advantage Ben", "? cast Advantage on Green Warlord"),
        ("Kill me now", "? cast Kill on my Warlord"),
        ("Sleep the Blob now", "cast Sleep on Blob"),
        ("ok wrath Ben please", "cast Wrath on Green Warlord"),
        ("heal me", "cast Heal on my Warlord"),
        ("Now cast Sleep", "cast Sleep"),
    ],
)
def test_an_everyday_phrase_casts_no_card(typed, meant):
    assert outcome("duel", typed) == meant


@pytest.mark.parametrize(("hand", "meant"), [(["Teleport"], "cast Teleport on Scout, d9"), ([], "move Scout to d9")])
def test_to_teleport_is_to_cast_the_card_if_it_is_in_hand(hand, meant):
    desk = given(ada=side("Scout c9", hand=hand), ben=side()).scenario.desk(0)
    assert [line.text for line in read(GRAMMAR, ["teleport the Scout to d9"], desk=desk).lines] == [meant]


def test_what_a_piece_is_described_by_is_not_what_is_talked_of():
    assert outcome("duel", "That Blob with the Poltergeist looks nasty. Attack it.") == "attack Blob"


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("prefer discard: Blob, Sleep", None),
        ("prefer discard: Sleep, Blob, Archer, Dragon", None),
        ("prefer sacrifice: Scout, Archer, Blob", None),
        ("cast Apprentice of the Dark on Dragon, Archer, Blob", None),
        ("cast Apprentice of the Dark on Dragon, Kill, Blob, Archer", None),
        ("cast Satanic Guidance on Green Warlord, Kill, Archer", None),
        ("prefer discard: Blob, summon Archer", ["prefer discard: Blob", "summon Archer"]),
        ("cast Apprentice of the Dark on Dragon, cast Sale", ["cast Apprentice of the Dark on Dragon", "cast Sale"]),
        ("cast Apprentice of the Dark on Imp, summon Blob", ["cast Apprentice of the Dark on Imp", "summon Blob"]),
    ],
)
def test_a_card_in_hand_is_not_played_for_being_named_in_a_list_of_choices(typed, meant):
    hand = ["Apprentice of the Dark", "Satanic Guidance", "Blob", "Archer", "Sleep", "Kill", "Sale"]
    found = read(GRAMMAR, [typed], desk=given(ada=side("Scout c9", hand=hand), ben=side()).scenario.desk(0))
    assert ([str(line.order) for line in found.lines], found.problems) == (meant or [typed], [])


def test_a_piece_is_picked_out_by_the_spell_on_it():
    game = given(ada=side("Claw c6", "Claw d7", hand=["Sword"], mind_points=1), ben=side()).when(
        "ada", "cast Sword on Claw 2"
    )
    desk = game.scenario.desk(0)
    found = read(desk.ruleset.grammar(desk.setup), ["move the claw with the sword to d9"], desk=desk)
    assert ([str(line.order) for line in found.lines], found.problems) == (["move Claw 2 to d9"], [])


def test_a_spell_is_used_by_the_number_that_it_will_have():
    desk = given(ada=side(hand=["Freeze Spell", "Wrath"]), ben=side()).scenario.desk(0)
    typed = ["if I cast Wrath then cast Freeze Spell", "use Freeze Spell 23 on Green Warlord"]
    found = read(desk.ruleset.grammar(desk.setup), typed, desk=desk)
    assert ([str(line.order) for line in found.lines], found.problems) == (typed, [])


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("cast Absorb, use Absorb for 11 life", ["cast Absorb", "use Absorb for 11"]),
        ("cast Absorb\nabsorb 11", ["cast Absorb", "use Absorb for 11"]),
        ("Summon Inspiration for 9, give it missile attack", ["summon Inspiration for 9 as Missile Attack"]),
        ("How do I use Absorb to turn life into mind points?", ["card Absorb"]),
        ("help abilities", ["card abilities"]),
    ],
)
def test_a_card_is_played_used_or_asked_about(typed, meant):
    desk = given(ada=side(hand=["Absorb", "Inspiration"], mind_points=50), ben=side()).scenario.desk(0)
    found = read(desk.ruleset.grammar(desk.setup), typed.splitlines(), chat=True, desk=desk)
    assert ([str(line.order) for line in found.lines] + found.requests, found.problems) == (meant, [])


@pytest.mark.parametrize(
    "spell",
    [
        "Vendetta on Scout 1, Archer 1",
        "Blast of Doom on Scout 1, Archer 1 for 2",
        "Apprentice of the Dark on Kain, Archer",
    ],
)
def test_the_targets_after_spellhack_are_those_of_its_partner(spell):
    ada = side("Scout f7", hand=["Spellhack", spell.partition(" on ")[0], "Archer"], deck=["Kain"], mind_points=20)
    game = given(ada=ada, ben=side("Archer g7")).when("ada", f"cast Spellhack with {spell}")
    assert "Archer" in game.hand("ada") and "Spellhack" in game.discard("ada")


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("trade 4 life for points", "use Absorb for 4"),
        ("Pay 2 life into it", "use Absorb for 2"),
        ("Remove a counter from Destiny", "use Destiny as Remove"),
        ("destiny +1", "use Destiny as Add"),
    ],
)
def test_an_ability_may_be_named_by_what_it_does(typed, meant):
    game = given(ada=side(hand=["Absorb", "Destiny"]), ben=side())
    desk = game.scenario.desk(0)
    found = read(desk.ruleset.grammar(desk.setup), ["cast Destiny", "cast Absorb", typed], chat=True, desk=desk)
    assert (found.problems, found.lines[-1].text) == ([], meant)
