from tests.games.warlords.scenarios import given, side


def test_dispell():
    game = given(ada=side("Scout f7", hand=["Sword", "Sleep", "Dispell"], mind_points=4), ben=side())
    game.when("ada", "cast Sword on Scout; cast Sleep on Scout")
    assert game.refuses("ada", "cast Dispell on Sleep").code.startswith("target.")
    game.when("ada", "cast Dispell on Sword")
    assert (game.effects, game.discard("ada"), game.points("ada")) == (["Sleep"], ["Sword", "Dispell"], 0)


def test_fire_of_command():
    ada = side(hand=["Armyhack", "Fire of Command", "Fire of Command"], mind_points=14)
    game = given(ada=ada, ben=side("Behemoth k3", "Imp k4"))
    assert game.refuses("ada", "cast Fire of Command on Imp").code == "target.illegal"
    game.when("ada", "cast Armyhack; cast Fire of Command on Armyhack; cast Fire of Command on Behemoth")
    assert (game.effects, game.discard("ben"), game.points("ada")) == ([], ["Behemoth"], 0)


def test_rot_grub():
    game = given(ada=side("Rot Grub f7"), ben=side("Imp g7", "Scout g8", at="f8"))
    assert game.refuses("ada", "use Rot Grub on Scout").code == "target.illegal"
    assert game.refuses("ada", "use Rot Grub on Ben").code == "target.illegal"
    game.when("ada", "use Rot Grub on Imp")
    assert (game.discard("ada"), game.discard("ben")) == (["Rot Grub"], ["Imp"])


def test_exocutioners_block():
    game = given(ada=side("Scout f7", "Archer f8", hand=["Exocutioner's Block"]), ben=side("Blob k3"))
    game.when("ada", "cast Exocutioner's Block on my Warlord")
    assert game.refuses("ada", "use Exocutioner's Block on Blob").code == "target.illegal"
    game.when("ada", "use Exocutioner's Block on Scout; use Exocutioner's Block on Archer")
    assert (game.discard("ada"), game.effects) == (["Scout", "Archer"], ["Exocutioner's Block"])


def test_flames_from_below():
    ada = side("Scout f7", hand=["Armyhack", "Flames From Below"], mind_points=17)
    game = given(ada=ada, ben=side("Ice Beast k3", "Imp k4")).when("ada", "cast Armyhack; cast Flames From Below")
    assert sorted(game.state.pieces) == ["Green Warlord", "Imp 1", "Red Warlord"]
    assert (game.effects, game.points("ada")) == (["Armyhack"], 0)


def test_acid_rain():
    ada = side("Scout f7", hand=["Armyhack", "Acid Rain"], mind_points=17)
    game = given(ada=ada, ben=side("Ice Beast k3", "Imp k4")).when("ada", "cast Armyhack; cast Acid Rain")
    assert sorted(game.state.pieces) == ["Green Warlord", "Imp 1", "Red Warlord"]
    assert (game.effects, game.points("ada")) == ([], 0)


def test_acid_rain_judges_protection_before_it_falls():
    game = given(ada=side("Scout f7", hand=["Armor of Faith", "Acid Rain"], mind_points=20), ben=side())
    game.when("ada", "cast Armor of Faith on Scout; cast Acid Rain")
    assert (game["Scout 1"].life, game.discard("ada")) == (2, ["Armor of Faith", "Acid Rain"])


def test_spikes_of_judgement():
    ben = side("Archer g8", "Blob g7", "Imp h7", "Soldier k2", "Pirate k3", at="g6")
    game = given(ada=side("Scout f7", hand=["Spikes of Judgement"], mind_points=15), ben=ben)
    game.when("ada", "cast Spikes of Judgement")
    assert (game.discard("ada"), game.discard("ben")) == (["Scout", "Spikes of Judgement"], ["Archer"])
    assert game["Green Warlord"].life == 35


def test_suit_of_death():
    game = given(ada=side("Behemoth f7", hand=["Suit of Death"]), ben=side("Blob k3"))
    assert game.refuses("ada", "cast Suit of Death on Blob").code == "target.illegal"
    game.when("ada", "cast Suit of Death on Behemoth")
    assert (game.discard("ada"), game.points("ada")) == (["Behemoth", "Suit of Death"], 20)


def test_black_art():
    ada = side(("Behemoth f7", {"life": 7}), "Archer f8", "Scout f6", hand=["Black Art"], mind_points=12)
    game = given(ada=ada, ben=side()).when("ada", "cast Black Art on Behemoth, Archer")
    assert (game["Red Warlord"].life, game.points("ada")) == (46, 1)
    assert game.discard("ada") == ["Behemoth", "Archer", "Black Art"]


def test_black_art_gains_only_from_those_that_die():
    game = given(ada=side("Archer f8", "Scout f6", hand=["Black Art", "Revive"], mind_points=8), ben=side())
    game.when("ada", "if my Archer is dying then cast Revive").when("ada", "cast Black Art on Archer, Scout")
    assert (game["Red Warlord"].life, game["Archer 1"].life, game.points("ada")) == (37, 4, 0)


def test_black_art_gains_less_from_a_creature_wounded_in_answer():
    game = given(ada=side("Archer f6", hand=["Black Art"], mind_points=4), ben=side(hand=["Wrath"], mind_points=1))
    game.when("ben", "if enemy casts Black Art then cast Wrath on Archer").when("ada", "cast Black Art on Archer")
    assert (game["Red Warlord"].life, game.points("ada")) == (36, 0)
