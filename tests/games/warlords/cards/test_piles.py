from tests.games.warlords.scenarios import given, side

ADAS, BENS = ["Kain", "Hyloth", "Tholar"], ["Madman", "Mummy"]


def dealt(*hand, **ben):
    return given(ada=side(hand=list(hand), deck=ADAS, mind_points=20), ben=side(deck=BENS, **ben))


def piles(game):
    return [[card.name for card in pile] for pile in game.state.decks]


def seen(game, name):
    return [card for card in ADAS + BENS if card in game.knowledge(name)]


def test_brainmerge():
    game = dealt("Brainmerge").when("ada", "cast Brainmerge")
    assert (piles(game), seen(game, "ada"), seen(game, "ben")) == ([ADAS + BENS, []], [], [])
    game.when("ada", "end").when("ben", "end")
    assert (game.hand("ben"), game.hand("ada")) == (["Kain"], ["Hyloth"])


def test_a_card_drawn_from_another_deck_keeps_its_owner():
    game = given(ada=side(hand=["Brainmerge"], deck=["Advantage"], mind_points=3), ben=side())
    game.when("ada", "cast Brainmerge; end").when("ben", "cast Advantage")
    assert (game.discard("ada"), game.discard("ben")) == (["Brainmerge", "Advantage"], [])


def test_brainsplit():
    game = dealt("Brainsplit").when("ada", "cast Brainsplit")
    first, second = piles(game)
    assert (len(first), sorted(first + second), seen(game, "ada")) == (3, sorted(ADAS + BENS), [])
    game.when("ada", "prefer draw: deck 2; end").when("ben", "end")
    assert (game.hand("ben"), game.hand("ada")) == (first[:1], second[:1])


def test_brainswitch():
    game = dealt("Brainswitch").when("ada", "cast Brainswitch")
    assert (game.deck("ada"), game.deck("ben"), seen(game, "ada")) == (BENS, ADAS, [])
    assert game.when("ada", "end").hand("ben") == ["Kain"]


def test_brainswitch_needs_two_decks():
    game = dealt("Brainmerge", "Brainswitch").when("ada", "cast Brainmerge")
    assert game.refuses("ada", "cast Brainswitch").code == "target.none"


def test_brainpower():
    game = dealt("Advantage", "Brainpower", discard=["Scout"]).when("ada", "cast Advantage; cast Brainpower")
    assert piles(game) == [[*ADAS, "Advantage"], [*BENS, "Scout"]]
    assert (game.discard("ada"), game.discard("ben"), seen(game, "ada")) == (["Brainpower"], [], [])


def test_brainpower_fills_the_preferred_pile_though_it_is_empty():
    game = given(ada=side(hand=["Brainsplit", "Brainpower"], deck=["Kain"], mind_points=6), ben=side())
    game.when("ada", "prefer draw: deck 2; cast Brainsplit; cast Brainpower")
    assert piles(game) == [["Kain"], ["Brainsplit"]]


def test_mindlink():
    game = dealt("Mindlink").when("ada", "cast Mindlink")
    assert seen(game, "ada") == seen(game, "ben") == ["Kain", "Madman"]
    assert "Mummy" in game.when("ada", "end").report("ada")


def test_theives_of_the_night():
    game = dealt("Theives of the Night").when("ben", "prefer draw: enemy deck")
    game.when("ada", "prefer draw: enemy deck; cast Theives of the Night; end").when("ben", "end")
    assert (game.hand("ben"), game.hand("ada"), game.deck("ada")) == (["Madman"], ["Mummy"], ADAS)
    assert "Mummy" not in game.knowledge("ben")


def test_hell():
    game = given(ada=side(hand=["Hell", "Kill", "Brainpower"], mind_points=8), ben=side("Scout k3"))
    game.when("ada", "cast Hell; cast Kill on Scout")
    assert (game.discard("ada"), game.discard("ben")) == (["Scout", "Kill"], [])
    assert piles(game.when("ada", "cast Brainpower")) == [["Kill"], ["Scout"]]


def test_the_newest_hell_wins():
    game = given(ada=side("Scout a9", hand=["Hell"], mind_points=1), ben=side(hand=["Hell", "Kill"], mind_points=5))
    game.when("ada", "cast Hell; end").when("ben", "cast Hell; cast Kill on Scout")
    assert (game.discard("ada"), game.discard("ben")) == ([], ["Scout", "Kill"])


def test_a_departing_hell_does_not_catch_itself():
    game = given(ada=side(hand=["Lore Strike", "Dispell"], mind_points=3), ben=side(hand=["Hell"]))
    game.when("ada", "cast Lore Strike on Ben; cast Hell; cast Dispell on Hell")
    assert (game.discard("ada"), game.discard("ben")) == (["Dispell"], ["Hell"])


def test_a_fallen_players_creatures_escape_hell():
    game = given(ada=side(hand=["Hell", "Wrath"], mind_points=2), ben=side("Scout g7", life=1), cy=side())
    assert game.when("ada", "cast Hell; cast Wrath on Ben").discard("ada") == ["Wrath"]
