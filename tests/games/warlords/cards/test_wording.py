import pytest

from tests.games.warlords.scenarios import WARLORDS, given, side


def armed(*hand):
    game = given(ada=side("Scout f7", hand=["Sword", *hand], mind_points=20), ben=side("Behemoth g7"))
    return game.when("ada", "cast Sword on Scout")


def bonuses(game, piece):
    return game.traits(piece).strength.bonus, game.traits(piece).speed.bonus


def test_wish():
    game = armed("Wish").when("ada", "cast Wish on Sword as Strength to Speed; attack Behemoth with Scout")
    assert (bonuses(game, "Scout 1"), game["Behemoth 1"].life, game.points("ada")) == ((0, 3), 16, 15)
    assert bonuses(game.when("ada", "end"), "Scout 1") == (0, 3)


@pytest.mark.parametrize("swap", ["Strength to Life", "Strength to Strength", "Black to White"])
def test_wish_swaps_only_a_printed_word_for_another_of_its_kind(swap):
    assert armed("Wish").refuses("ada", f"cast Wish on Sword as {swap}").code == "card.options"


def test_wish_needs_a_new_target_for_a_new_sort_of_target():
    game = armed("Wish")
    assert game.refuses("ada", "cast Wish on Sword as Creature to Warlord").code == "card.forbidden"
    game.when("ada", "cast Wish on Sword, my Warlord as Creature to Warlord")
    assert (bonuses(game, "Scout 1"), bonuses(game, "Red Warlord")) == ((0, 0), (3, 0))


def test_a_second_wish_can_change_the_word_back():
    game = armed("Wish", "Wish").when("ada", "cast Wish on Sword as Strength to Speed")
    assert bonuses(game.when("ada", "cast Wish on Sword as Speed to Strength"), "Scout 1") == (3, 0)


def test_a_second_wish_can_change_the_target_back():
    game = armed("Wish", "Wish").when("ada", "cast Wish on Sword, my Warlord as Creature to Warlord")
    game.when("ada", "cast Wish on Sword, Scout as Warlord to Creature")
    assert (bonuses(game, "Scout 1"), bonuses(game, "Red Warlord")) == ((3, 0), (0, 0))


def test_wish_changes_a_spell_being_cast():
    game = given(
        ada=side("Scout g7", hand=["Spikes of Judgement"], mind_points=15),
        ben=side("Claw f7", hand=["Wish"], mind_points=4),
    )
    game.when("ben", "if enemy casts spell then cast Wish as Black to White").when("ada", "cast Spikes of Judgement")
    assert [piece.id for piece in game.state.creatures] == ["Claw 1"]


def test_wish_cannot_turn_kill_on_a_warlord():
    game = given(pace="full", ada=side(hand=["Kill"], mind_points=4), ben=side("Claw f7", hand=["Wish"], mind_points=4))
    game.when("ada", "cast Kill on Claw")
    assert game.refuses("ben", "cast Wish on Kill, Ada as Creature to Warlord").code == "card.options"


@pytest.mark.parametrize(
    ("card", "swap", "keyword"),
    [
        ("Firebreathing", "Missile Attack to Shadow Walking", "Shadow Walking"),
        ("Armor of Will", "Battle to Magic", "Protection from Magic"),
    ],
)
def test_wish_changes_a_granted_keyword(card, swap, keyword):
    game = given(ada=side("Scout f7", hand=[card, "Wish"], mind_points=9), ben=side())
    game.when("ada", f"cast {card} on Scout; cast Wish on {card} as {swap}")
    assert game.traits("Scout 1").keywords == [keyword]


def test_wish_lets_teleport_move_a_warlord():
    game = given(ada=side("Scout f7", hand=["Teleport", "Wish"], mind_points=7), ben=side())
    game.when("ada", "if I cast Teleport then cast Wish on Teleport, my Warlord, g7 as Creature to Warlord")
    game.when("ada", "cast Teleport on Scout to h7")
    assert (game["Red Warlord"].square, game["Scout 1"].square) == ("g7", "f7")


def test_djini_of_the_lamp():
    game = given(ada=side("Scout f7", hand=["Djini of the Lamp", *["Sword"] * 4], mind_points=24), ben=side())
    game.when("ada", "summon Djini of the Lamp; " + "cast Sword on Scout; " * 4)
    *changed, last = (effect.id for effect in game.state.effects)
    for sword in changed:
        game.when("ada", f"use Djini of the Lamp on Sword {sword} as Strength to Speed")
    assert (bonuses(game, "Scout 1"), game.traits("Djini of the Lamp 1").keywords) == ((3, 9), ["Shadow Walking"])
    assert game.refuses("ada", f"use Djini on Sword {last} as Strength to Speed").code == "ability.counters"


def hell(word, **ada):
    ada = side("Djini of the Lamp f7", hand=["Hell", "Wrath", *ada.pop("hand", ())], mind_points=9, **ada)
    game = given(ada=ada, ben=side("Scout k3"))
    return game.when("ada", f"cast Hell; use Djini on Hell as Discard to {word}")


def test_hells_discard_becomes_deck():
    game = hell("Deck", deck=["Kain"]).when("ada", "cast Wrath on Scout")
    assert (game.deck("ada"), game.discard("ada"), game.discard("ben")) == (["Scout", "Wrath", "Kain"], [], [])


def test_hells_discard_becomes_hand_but_a_card_is_still_cast_only_twice_a_turn():
    game = hell("Hand").when("ada", "cast Wrath on Ben; cast Wrath on Ben")
    assert (game["Green Warlord"].life, game.hand("ada")) == (29, ["Wrath"])
    assert game.refuses("ada", "cast Wrath on Ben").code == "card.worn"


def test_a_hand_that_hell_fills_still_comes_down_to_ten():
    game = hell("Hand", hand=["Kain"] * 10).when("ada", "end")
    assert (len(game.hand("ada")), game.discard("ada")) == (10, ["Wrath"])


def wished(card, change, ada=None, ben=None):
    """Ada changes her own spell as she casts it."""
    ada = side("Scout f7", hand=[card, "Wish"], mind_points=20, **ada or {})
    game = given(ada=ada, ben=side("Claw k3", **ben or {}))
    return game.when("ada", f"if I cast {card} then cast Wish on {card}{change}")


def test_rebirth_finds_only_a_creature_in_the_deck():
    game = wished("Rebirth", " as Discard to Deck", {"discard": ["Blob"], "deck": ["Acid Rain", "Kain", "Imp"]})
    game.when("ada", "cast Rebirth on Blob")
    assert game.refuses("ada", "choose Acid Rain").code == "choice.missing"
    assert game.when("ada", "choose Imp").hand("ada") == ["Imp"]


def test_satanic_guidance_searches_a_deck():
    game = wished("Satanic Guidance", " as Hand to Deck", ben={"hand": ["Blob"], "deck": ["Kain", "Imp"]})
    game.when("ada", "cast Satanic Guidance on Ben, Imp")
    assert (game.hand("ada"), game.hand("ben"), game.deck("ben")) == (["Imp"], ["Blob"], ["Kain"])


def test_telescope_shows_a_deck():
    game = wished("Telescope", " as Hand to Deck", ben={"hand": ["Blob"], "deck": ["Kain", "Imp"]})
    known = game.when("ada", "cast Telescope; use Telescope on Ben").report("ada")
    assert ("Kain" in known, "Blob" in known) == (True, False)


@pytest.mark.parametrize(
    ("card", "target", "trait"),
    [
        ("Firebreathing", " on Scout", lambda now: now.keywords == ["Missile Attack"]),
        ("Armor of Will", " on Scout", lambda now: now.keywords == ["Protection from Battle"]),
        ("Golden Glove", " on Scout", lambda now: now.attacks == 2),
        ("Full Moon", " on Scout", lambda now: now.strength.factor == 2),
        ("Armyhack", "", lambda now: now.strength.bonus == 1),
        ("Violence", "", lambda now: now.keywords == ["Counter Attack"]),
        ("Powerful World", "", lambda now: now.moves == 2),
        ("Destiny", "", lambda now: bool(now.barred)),
    ],
)
def test_a_spell_on_creatures_becomes_one_on_warlords(card, target, trait):
    game = wished(card, ", my Warlord" * bool(target) + " as Creature to Warlord").when("ada", f"cast {card}{target}")
    assert (trait(game.traits("Red Warlord")), trait(game.traits("Scout 1"))) == (True, False)


@pytest.mark.parametrize(
    ("card", "change", "orders", "lives"),
    [
        ("Psychosis", ", Claw as Warlord to Creature", "cast Psychosis on Ben; end", (35, 9)),
        ("Screams of Writhing Pain", " as Warlord to Creature", "cast Screams of Writhing Pain; end", (35, 9)),
        ("Disease", ", Ben as Creature to Warlord", "cast Disease on Claw; end", (34, 10)),
        ("Magic Mace", " as Creature to Warlord", "cast Magic Mace; use Magic Mace on Ben for 3", (32, 10)),
        ("Blast of Doom", ", Ben as Creature to Warlord", "cast Blast of Doom on Claw for 4", (31, 10)),
    ],
)
def test_a_changed_spell_wounds_the_other_sort_of_piece(card, change, orders, lives):
    game = wished(card, change).when("ada", orders)
    assert (game["Green Warlord"].life, game["Claw 1"].life) == lives


def test_no_change_kills_a_warlord_outright():
    game = wished("Blast of Doom", ", Ben as Creature to Warlord", ben={"life": 4})
    game.when("ada", "cast Blast of Doom on Claw for 4")
    assert (game["Green Warlord"].life, game["Claw 1"].life, game.hand("ada")) == (4, 6, ["Wish"])


@pytest.mark.parametrize("in_play", [False, True])
def test_a_turn_becomes_a_round(in_play):
    game = given(ada=side(hand=["Sleep", "Wish"], mind_points=5), ben=side("Claw k3"))
    wish = "cast Wish on Sleep as Turn to Round"
    game.when("ada", f"cast Sleep on Claw; {wish}" if in_play else f"if I cast Sleep then {wish}; cast Sleep on Claw")
    assert game.when("ada", "end").refuses("ben", "move Claw to k4").code == "piece.held"
    assert game.when("ben", "end").effects == []


@pytest.mark.parametrize("in_play", [False, True])
def test_a_permanent_spell_becomes_an_instant_one(in_play):
    wish = "cast Wish on Sword as Permanent to Instant"
    game = given(ada=side("Scout f7", hand=["Sword", "Wish"], mind_points=5), ben=side())
    game.when("ada", f"cast Sword on Scout; {wish}" if in_play else f"if I cast Sword then {wish}; cast Sword on Scout")
    assert (game.effects, sorted(game.discard("ada"))) == ([], ["Sword", "Wish"])


@pytest.mark.parametrize(
    ("card", "target", "lives"),
    [("Psychosis", " on Ben", (35, 33)), ("Screams of Writhing Pain", "", (33, 33))],
)
def test_what_happened_each_round_happens_each_turn(card, target, lives):
    game = wished(card, " as Round to Turn").when("ada", f"cast {card}{target}; end").when("ben", "end")
    assert (game["Red Warlord"].life, game["Green Warlord"].life) == lives


def test_destiny_loses_a_counter_each_round():
    game = wished("Destiny", " as Turn to Round").when("ada", "cast Destiny; end").when("ben", "end")
    assert game.state.effects[0].counters == 4


def test_iceball_lasts_for_turns():
    game = wished("Iceball", " as Round to Turn").when("ada", "cast Iceball on Claw for 2; end")
    assert "1 turn" in game.report("ben") and game.refuses("ben", "move Claw to k4").code == "piece.held"
    assert game.when("ben", "end").effects == []


@pytest.mark.parametrize(("card", "target"), [("Kill", " on Claw"), ("Flames From Below", "")])
def test_destroy_becomes_control(card, target):
    game = wished(card, " as Destroy to Control").when("ada", f"cast {card}{target}; end")
    assert (game["Claw 1"].controller, game["Scout 1"].controller) == (0, 0)


@pytest.mark.parametrize(("card", "new", "target"), [("Kill", ", Sword", " on Scout"), ("Flames From Below", "", "")])
def test_a_spell_that_kills_creatures_destroys_spells(card, new, target):
    game = armed("Wish", card).when("ada", f"if I cast {card} then cast Wish on {card}{new} as Creature to Spell")
    game.when("ada", f"cast {card}{target}")
    assert (game.effects, len(game.state.creatures)) == ([], 2)


@pytest.mark.parametrize(
    ("card", "orders", "life"),
    [("Advantage", "", 40), ("Mind Blast", "", 70), ("Suit of Death", " on Scout", 36)],
)
def test_mind_points_become_life(card, orders, life):
    game = wished(card, " as Mind Points to Life").when("ada", f"cast {card}{orders}")
    assert (game["Red Warlord"].life, game.points("ada")) == (life, 16 - game.state.figures(card).cost)


@pytest.mark.parametrize(
    ("card", "change", "held"), [("Brain Growth", "Draw to Discard", 0), ("The Weak Minded", "Discard to Draw", 2)]
)
def test_drawing_and_discarding_change_places(card, change, held):
    game = wished(card, f" as {change}", ben={"hand": ["Blob"], "deck": ["Kain"]})
    assert len(game.when("ada", f"cast {card} on Ben for 1").hand("ben")) == held


def test_the_casters_becomes_an_opponents():
    game = wished("Suit of Death", ", Claw as Caster to Opponent").when("ada", "cast Suit of Death on Scout")
    assert ("Claw 1" in game, "Scout 1" in game, game.points("ada")) == (False, True, 20)
    game = wished("Apprentice of the Dark", " as Caster to Opponent", ben={"deck": ["Kain", "Imp"]})
    assert game.when("ada", "cast Apprentice of the Dark on Imp").hand("ada") == ["Imp"]
    game = wished("Rebirth", ", Imp as Caster to Opponent", {"discard": ["Blob"]}, {"discard": ["Imp"]})
    assert game.when("ada", "cast Rebirth on Blob").hand("ada") == ["Imp"]


@pytest.mark.parametrize("words", ["Round, Turn", "Mind Points, Life"])
def test_words_that_are_also_units_of_an_amount_are_read_as_the_change(words):
    order = f"use Djini of the Lamp 1 on Pillar of Fire 5 as {words}"
    assert str(WARLORDS.ruleset.grammar(armed().state.setup).parse(order)) == order


@pytest.mark.parametrize("in_play", [False, True])
def test_a_spell_whose_target_becomes_nothing_fails_or_ends(in_play):
    wish = "cast Wish on Sword as Target to Nothing"
    game = given(ada=side("Scout f7", hand=["Sword", "Wish"], mind_points=5), ben=side())
    game.when("ada", f"cast Sword on Scout; {wish}" if in_play else f"if I cast Sword then {wish}; cast Sword on Scout")
    assert (game.effects, sorted(game.discard("ada"))) == ([], ["Sword", "Wish"])


@pytest.mark.parametrize("in_play", [False, True])
@pytest.mark.parametrize(
    ("play", "change", "turns"),
    [
        ("Mind Control on Claw", "Turn to Permanent", 5),
        ("Sleep on Claw", "Turn to Instant", 0),
        ("Blaze of the Mind on Scout", "Turn to Round", 2),
        ("Iceball on Claw for 1", "Round to Permanent", 5),
        ("Jinx on Ben", "Round to Instant", 0),
        ("Sword on Scout", "Permanent to Turn", 1),
        ("Destiny", "Permanent to Round", 2),
    ],
)
def test_a_spell_lasts_as_long_as_its_new_word_says(play, change, turns, in_play):
    card = play.partition(" on ")[0]
    game = given(
        ada=side("Scout f7", hand=[card.replace("Control", "Contol"), "Wish"], mind_points=20), ben=side("Claw k3")
    )
    wish = f"cast Wish on {card} as {change}"
    game.when("ada", f"cast {play}; {wish}" if in_play else f"if I cast {card} then {wish}; cast {play}")
    for turn in range(5):
        assert bool(game.effects) == (turn < turns)
        game.when(game.asked[0][0], "end")


def test_a_spell_that_lasts_a_turn_keeps_its_ability():
    game = wished("Absorb", " as Permanent to Turn").when("ada", "cast Absorb; use Absorb for 2")
    assert (game["Red Warlord"].life, game.when("ada", "end").effects) == (33, [])


def test_jinx_cannot_last_for_good():
    game = armed("Jinx", "Wish").when("ada", "cast Jinx on Ben")
    assert game.refuses("ada", "cast Wish on Jinx as Round to Permanent").code == "card.options"


def test_a_creature_loses_what_it_was_to_gain():
    game = wished("Shadow Walking", " as Gain to Lose").when("ada", "cast Shadow Walking on Claw")
    assert game.traits("Claw 1").keywords == []


@pytest.mark.parametrize(
    ("card", "target", "dice"),
    [("Acid Rain", "", []), ("Sword of Destruction", " on Claw", [10]), ("Chance", " on Claw", [1])],
)
def test_more_spells_control_what_they_destroyed(card, target, dice):
    game = wished(card, " as Destroy to Control").when("ada", f"cast {card}{target}", dice=dice)
    assert game["Claw 1"].controller == 0


def test_spikes_take_control_and_bleaque_takes_the_spells():
    game = given(ada=side(hand=["Spikes of Judgement", "Wish"], mind_points=19), ben=side("Claw f7", "Blob g7"))
    game.when("ada", "if I cast spell then cast Wish as Destroy to Control; cast Spikes of Judgement")
    assert (game["Claw 1"].controller, game["Blob 1"].controller) == (0, 1)
    game = given(ada=side(hand=["Hell"], mind_points=1), ben=side(hand=["Bleaque", "Wish"], mind_points=7))
    game.when("ada", "cast Hell; end").when("ben", "if I cast spell then cast Wish as Destroy to Control; cast Bleaque")
    assert {effect.name: effect.controller for effect in game.state.effects} == {"Hell": 1, "Bleaque": 1}


@pytest.mark.parametrize(("sort", "left"), [("Creature", (0, ["Hell"])), ("Spell", (2, []))])
def test_acid_rain_falls_on_one_sort_of_card(sort, left):
    game = given(ada=side("Scout f7", hand=["Hell", "Wish", "Acid Rain"], mind_points=20), ben=side("Claw k3"))
    game.when("ada", f"if I cast Acid Rain then cast Wish as Card to {sort}; cast Hell; cast Acid Rain")
    assert (len(game.state.creatures), game.effects) == left


@pytest.mark.parametrize(("change", "paid"), [("Tax as Card to Creature", 6 + 2), ("Sale as Card to Spell", 3 + 1)])
def test_a_price_changes_for_one_sort_of_card(change, paid):
    card = change.split()[0]
    game = armed("Wish", card, "Archer", "Gauntlet").when(
        "ada", f"if I cast {card} then cast Wish on {change}; cast {card}"
    )
    assert game.when("ada", "summon Archer; cast Gauntlet on Scout").points("ada") == 19 - 8 - paid


@pytest.mark.parametrize(("law", "first"), [("Stop for 1", ""), ("Wizard's Block", "summon Peasant; ")])
def test_a_law_binds_one_sort_of_card(law, first):
    card = law.removesuffix(" for 1")
    game = armed("Wish", card, "Peasant", "Peasant", "Gauntlet")
    game.when("ada", f"if I cast spell then cast Wish as Card to Creature; cast {law}")
    game.when("ada", f"{first}cast Gauntlet on Scout")
    assert ("Gauntlet" in game.effects, game.refuses("ada", "summon Peasant").code) == (True, "card.forbidden")


@pytest.mark.parametrize(("life", "lives"), [(35, (26, 10)), (9, (9, 1))])
def test_hurt_strikes_a_warlord_at_a_creatures_price_but_does_not_kill_it(life, lives):
    game = wished("Hurt", ", Ben as Creature to Warlord", ben={"life": life}).when("ada", "cast Hurt on Claw for 9")
    assert (game["Green Warlord"].life, game["Claw 1"].life) == lives


def test_tholars_bane_and_the_blessing_serve_creatures():
    game = given(ada=side("Scout f7", hand=["Tholar's Bane", "Wish", "Wrath"], mind_points=9), ben=side())
    game.when("ada", "cast Tholar's Bane; cast Wish as Warlord to Creature; cast Wrath on Scout")
    assert game["Scout 1"].life == 1
    game = wished("Priest's Blessing", " as Warlord to Creature").when("ada", "cast Priest's Blessing; end")
    assert game.points("ben") == 2


def test_a_warlord_slashes_all_round_with_its_own_dice():
    game = given(
        ada=side("Scout a9", at="g7", hand=["Circular Slash", "Wish"], mind_points=7), ben=side("Claw f7", "Imp h8")
    )
    game.when("ada", "cast Circular Slash on Scout; cast Wish on Circular Slash, my Warlord as Creature to Warlord")
    game.when("ada", "attack Claw with my Warlord", dice=[1, 5])
    assert [piece.id for piece in game.state.creatures] == ["Scout 1"]


def test_a_portal_and_a_blackmail_serve_the_opponent():
    game = wished("Portal", " as Caster to Opponent").when("ada", "cast Portal on k4, b12; end")
    assert game.when("ben", "move Claw to b12")["Claw 1"].moved == 2
    game = wished("Blackmail", " as Caster to Opponent", ben={"mind_points": 1}).when(
        "ada", "cast Blackmail on Ben; end"
    )
    assert (game.points("ada"), game.points("ben")) == (10, 1 + 2)


def test_fluxuation_doubles_life():
    game = given(ada=side(hand=["Fluxuation", "Wish", "Heal", "Advantage"], mind_points=15), ben=side())
    game.when("ada", "cast Fluxuation; cast Wish as Mind Points to Life; cast Heal on my Warlord for 1; cast Advantage")
    assert (game["Red Warlord"].life, game.points("ada")) == (37, 5)


PILES = {"hand": ["Blob"], "deck": ["Kain"], "discard": ["Imp"]}


@pytest.mark.parametrize(
    ("play", "change", "piles"),
    [
        ("Brainpower", "Deck to Hand", (["Blob", "Imp"], ["Kain"], [])),
        ("Brainpower", "Discard to Hand", ([], ["Blob", "Kain"], ["Imp"])),
        ("Brainswitch", "Deck to Hand", ([], ["Kain"], ["Imp"])),
        ("Brainswitch", "Deck to Discard", (["Blob"], ["Kain"], ["Wish"])),
        ("Lore Strike on Ben", "Hand to Deck", (["Blob"], ["Lore Strike"], ["Imp"])),
        ("Lore Strike on Ben", "Hand to Discard", (["Blob"], ["Kain"], ["Lore Strike"])),
    ],
)
def test_a_spell_moves_cards_between_other_piles(play, change, piles):
    game = wished(play.partition(" on ")[0], f" as {change}", ben=PILES).when("ada", f"cast {play}")
    assert (game.hand("ben"), sorted(game.deck("ben")), game.discard("ben")) == piles


def test_jumbled_decks_keep_their_sizes_and_their_secrets():
    game = wished("Jumbled Thoughts", " as Hand to Deck", {"deck": ["Claw", "Dragon"]}, PILES)
    game.when("ada", "cast Jumbled Thoughts")
    assert (len(game.deck("ben")), sorted(game.deck("ada") + game.deck("ben"))) == (1, ["Claw", "Dragon", "Kain"])
    assert (game.hand("ben"), "Kain" in game.knowledge("ada")) == (["Blob"], False)


def test_rebirth_brings_back_a_spell():
    game = wished("Rebirth", ", Kill as Creature to Spell", {"discard": ["Blob", "Kill"]})
    assert game.when("ada", "cast Rebirth on Blob").hand("ada") == ["Kill"]


def test_hell_fills_the_opponents_pile():
    game = armed("Hell", "Wish").when("ada", "cast Hell; cast Wish on Hell as Caster to Opponent")
    assert (game.discard("ada"), game.discard("ben")) == ([], ["Wish"])


def test_a_prophecy_pays_in_mind_points():
    game = wished("Prophecy", " as Life to Mind Points").when("ada", "cast Prophecy on Ben, Claw as Move; end")
    assert (game.when("ben", "move Claw to k4")["Red Warlord"].life, game.points("ada")) == (35, 14 + 10)
