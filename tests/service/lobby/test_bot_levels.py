import pytest
from msgspec import structs

from pbem.history.events import Timing
from pbem.service.lobby import creating
from pbem.service.lobby.seat_specs import BadGame, NewSeat, seat_from, seats_from, seats_from_words
from pbem.service.people import substitutions

ADA = NewSeat("Ada", "ada@example.org")
BOT = NewSeat("Bot", bot=True)
EASY, NORMAL, HARD = (structs.replace(BOT, level=level) for level in ("easy", "normal", "hard"))


def create(system, *seats, ruleset="warlords"):
    system.id = creating.create(system.service, ruleset, seats, {}, Timing()).id


def start(system, text):
    """By mail, as Ada. Returns all that she is told."""
    letters = system.write(ADA.email, text)
    if "confirm" in letters[0].examples:
        letters = system.answer(letters[0], "confirm")
    system.id = next((row.id for row in system.store.games.newest()), None)
    return " ".join(letter.words for letter in letters)


@pytest.mark.parametrize(
    "typed",
    [
        *("easy bot", "An Easy Bot", "easy\xa0 bot", "easy-bot", "easybot", '"easy bot"', "the easy computer"),
        *("bot (easy)", "bot:easy", "a bot on easy", "a very easy AI", "a beginner bot", "bot level easy", "easy bot."),
    ],
)
def test_an_easy_bot_is_asked_for_in_many_ways(typed):
    assert seat_from(typed) == EASY


@pytest.mark.parametrize("typed", ["hard bot", "a Hard bot", "bot (hard)", "expert AI"])
def test_so_is_a_hard_one(typed):
    assert seat_from(typed) == HARD


@pytest.mark.parametrize("typed", ["a brutal bot", "esy bot"])
def test_a_level_that_there_is_not_is_refused_with_those_that_there_are(typed):
    with pytest.raises(BadGame, match="The levels are easy, normal and hard"):
        seat_from(typed)


@pytest.mark.parametrize("name", ["Talbot", "Ada Bot", "Kai", "Bot 2", "Easy", "Ai Wei", "The Abbot", "Mai"])
def test_a_name_stays_a_name(name):
    assert seat_from(name) == NewSeat(name)


def test_lists_and_arguments_give_each_bot_its_own_level():
    assert seats_from("two easy bots and a normal bot") == [EASY, EASY, NORMAL]
    assert seats_from("a bot, easy, two bots") == [EASY, BOT, BOT]
    assert seats_from_words(["Ada", "easy", "bot", "bot"]) == [NewSeat("Ada"), EASY, BOT]
    assert seats_from_words(["bot", "easy", "bot", "bot", "normal"]) == [BOT, EASY, NORMAL]


def test_only_a_first_game_against_the_bot_is_easy_unasked(system):
    create(system, ADA, NewSeat("Ben", "ben@example.org"))
    system.letters()
    assert "plays gently" in start(system, "new warlords with a bot")
    assert system.game.admin.bots == {1: "easy"}
    assert "plays gently" not in start(system, "new warlords with a bot")
    assert system.game.admin.bots == {1: "normal"}


@pytest.mark.parametrize(
    ("guests", "bots"),
    [
        ("a normal bot", {1: "normal"}),
        ("a hard bot", {1: "hard"}),
        ("an easy bot and a bot. Thanks!", {1: "easy", 2: "normal"}),
        ("Ben <ben@example.org> and a bot", {2: "normal"}),
        ("Ben <ben@example.org>\nadd an easy bot", {2: "easy"}),
        ("a bot (easy), with balanced rules", {1: "easy"}),
    ],
)
def test_a_mail_chooses_the_levels(system, guests, bots):
    start(system, f"new warlords with {guests}")
    assert system.game.admin.bots == bots


def test_a_mail_that_asks_for_an_unknown_level_starts_nothing(system):
    assert "The levels are easy, normal and hard" in start(system, "new warlords with a brutal bot")
    assert system.store.games.count() == 0


def test_a_seat_given_by_its_fields_is_never_a_person_called_easy_bot(system):
    create(system, ADA, NewSeat("easy bot"))
    assert system.game.admin.bots == {1: "easy"}
    with pytest.raises(BadGame, match="The levels are"):
        create(system, ADA, NewSeat("a brutal bot"))
    with pytest.raises(BadGame, match="Only a bot has a level"):
        create(system, ADA, NewSeat("Ben", level="easy"))


def test_normal_bots_are_stored_as_the_release_stored_them(system):
    create(system, ADA, NORMAL)
    assert b'"levels"' not in system.export()


def test_a_level_outlasts_a_restart_a_fork_and_a_change_of_seat(system):
    create(system, ADA, EASY)
    system.play_on(2)
    system.start()
    system.id = system.as_operator(lambda update: creating.fork(update, update.game.position)).row.id
    assert system.game.admin.bots == {1: "easy"}
    system.as_operator(lambda update: substitutions.replace_player(update, 1, NORMAL))
    system.as_operator(lambda update: substitutions.replace_player(update, 0, EASY))
    assert system.game.admin.bots == system.audit().game.admin.bots == {0: "easy", 1: "normal"}


def test_a_player_who_gives_up_a_seat_gives_it_to_the_bot_that_was_named(system):
    start(system, "new warlords with Ben <ben@example.org>")
    system.as_operator(lambda update: substitutions.replace_player(update, 1, NewSeat("Cy", "cy@example.org")))
    [invitation] = [letter for letter in system.letters() if letter.to == "cy@example.org"]
    [letter] = [letter for letter in system.answer(invitation, "accept") if letter.to == ADA.email]
    [asked] = [each for each in system.answer(letter, "replace Cy with an easy bot") if each.to == "cy@example.org"]
    assert "to an easy bot" in asked.words
    system.answer(asked, "confirm")
    assert system.game.admin.bots == {1: "easy"}


@pytest.mark.parametrize(("seat", "stands_by"), [(EASY, False), (NORMAL, True)])
def test_each_bot_plays_at_its_level(system, seat, stands_by):
    create(system, seat, ADA, ruleset="warleader")
    system.play_on(3)
    standing = system.game.play.state.standing[0]
    assert bool(standing and standing.clauses) == stands_by


def test_a_hard_bot_is_played_by_the_search_and_named_when_it_takes_a_seat(system, monkeypatch):
    create(system, NORMAL, ADA, ruleset="warleader")
    rules, asked = system.game.play.ruleset, []
    monkeypatch.setattr(type(rules), "hard_bot", lambda self, desk: asked.append(desk.seat) or self.bot(desk))
    system.as_operator(lambda update: substitutions.replace_player(update, 0, HARD))
    system.play_on(3)
    assert set(asked) == {0}
    assert system.audit().game.admin.bots == {0: "hard"}
    assert any("A hard bot has taken over" in letter.words for letter in system.letters())
