"""From a stranger's first mail to a game, with nothing but a mail client."""

from dataclasses import replace

import msgspec
import pytest

from pbem.history.reports.announcements import span
from pbem.service.lobby import invitations
from tests.service.lobby.inviting import ADA, start
from tests.support.system import to


def test_a_strangers_request_is_confirmed_before_anything_else_is_sent(system):
    [asking] = system.write(ADA, "Hello,\n\nNew game of Treasure with Ben <ben@example.org>.\n\nAda\nNew York")
    assert (asking.to, 'The command "new"' in asking.words, "ben@" in asking.words) == ("ada@example.org", True, False)
    assert system.store.games.newest() == []
    [again] = system.answer(asking, "What is this?")
    assert {letter.to for letter in system.answer(again, "Yes, confirm.")} == {"ada@example.org", "ben@example.org"}
    assert "could not be matched" in system.answer(asking, "confirm")[0].words
    assert len(system.store.games.newest()) == 1


@pytest.mark.parametrize(
    ("request_", "described"),
    [
        (
            "new treasure with a bot",
            'The command "new". Start a game or a tournament, and invite its players. Nothing else',
        ),
        ("Could I have a game of Treasure with a bot?", 'The command "new". Start a game'),
        ("new treasure with a bot\nadd cy@example.org", 'The command "invite". Add a player'),
        ("start mail", 'The command "start mail". Start your mail again.'),
    ],
)
def test_the_letter_that_asks_to_confirm_says_what_a_request_is_for_however_it_was_worded(system, request_, described):
    [asking] = system.write(ADA, request_)
    assert described in asking.words


@pytest.mark.parametrize("how", ["deny", "silence"])
def test_a_request_that_is_denied_or_left_does_nothing_and_leaves_no_person(system, how):
    [asking] = system.write(ADA, "new treasure with ben@example.org")
    system.answer(asking, "deny") if how == "deny" else system.wait(73, 24)
    system.answer(asking, "confirm")
    assert (system.store.games.newest(), system.service.directory.person("ada@example.org")) == ([], None)


def test_a_mail_with_no_token_gets_the_same_answer_whoever_it_claims_to_be_from(system):
    system.create()
    system.letters()
    known, unknown = (system.write(f"{name}@example.org", "my games")[0] for name in ("ada", "zed"))
    assert known.words.rpartition("Reference")[0] == unknown.words.rpartition("Reference")[0]
    assert system.id in system.answer(known, "confirm")[0].words


def test_help_needs_no_confirming_and_may_be_the_subject(system):
    [letter] = system.write(ADA, "", subject="Help")
    [asking] = system.write(ADA, "", subject=letter.examples[0])
    assert any("Reply by" in letter.words for letter in system.answer(asking, "confirm"))


def test_the_invitation_gives_the_options_the_pace_and_the_length(system):
    text = "new warlords\ninvite Ben <ben@example.org>\noption rules = balanced\noption turn 2 days\n"
    letter = to("Ben", start(system, text + "option weekends off\noption turn limit 50\ncall me Countess"))
    assert "Countess invites you to play Warlords" in letter.subject
    for words in (
        "rules is balanced",
        "turn_limit is 50",
        "2 days for a turn",
        "Weekends in UTC",
        "Expect about",
        "expire",
    ):
        assert words in letter.words


def test_the_game_begins_when_the_last_has_accepted_and_each_has_added_to_the_dice(system):
    letters = start(system)
    [waiting] = system.answer(to("Ben", letters), "Accept as Benny")
    assert (system.game.status, "Waiting for Cy to accept" in waiting.subject) == ("inviting", True)
    assert "has not begun" in system.answer(waiting, "dig a1")[0].words
    letters = system.answer(to("Cy", letters), "Yes!")
    assert (system.game.names, system.asked, len(letters)) == (("Ada", "Benny", "Cy"), [0, 1, 2], 3)
    assert len(system.game.admin.dice_sources.entropy) == 3
    assert system.game.created.commitment in waiting.words
    system.answer(to("Ben", letters), "dig a1")
    assert system.audit().game.position == 3


@pytest.mark.parametrize(("example", "names"), [(0, ("Ada", "Ben", "Dee")), (1, ("Ada", "Ben", "Bot"))])
def test_the_organiser_fills_a_seat_that_was_declined(system, example, names):
    letters = start(system)
    system.answer(to("Ben", letters), "accept")
    told = to("Ada", system.answer(to("Cy", letters), "decline"))
    letters = system.answer(told, told.examples[example].replace("NAME@", "dee@"))
    if not example:
        system.answer(to("Dee", letters), "accept")
    assert (system.game.status, system.game.names) == ("playing", names)


def test_an_invitation_has_one_reminder_and_then_expires(system):
    letters = start(system)
    system.answer(to("Ben", letters), "accept")
    [reminder] = system.wait(6 * 24, 24)
    assert (reminder.to, "Reminder" in reminder.subject) == ("cy@example.org", True)
    assert ["Cy had not accepted" in letter.words for letter in system.wait(48, 24)] == [True] * 3
    assert "called off" in system.answer(reminder, "accept")[0].words
    assert (system.store.events.links(system.id), system.store.games.row(system.id).due) == ([], None)


def test_only_the_organiser_can_extend_or_cancel(system):
    letters = start(system)
    assert "Only the organiser" in system.answer(to("Ben", letters), "cancel game")[0].words
    assert "run until Mon 25 Jan" in system.answer(to("Ada", letters), "extend by 3 days")[0].words
    assert "called the game off" in to("Cy", system.answer(to("Ada", letters), f"cancel game {system.id}")).words


def test_an_organiser_need_not_play_and_sees_no_secrets(system):
    letters = start(system, "new warlords with ben@example.org and a bot\nnot playing")
    system.answer(to("Ben", letters), "accept")
    system.play_on(2)
    system.letters()
    assert "Your hand" not in system.answer(to("Ada", letters), "show 5\nlog")[0].words
    assert "open only to the players" in system.answer(to("Ada", letters), "show 5 as Ben")[0].words


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("new warlrds with ben@example.org", "Try: new warlords with ben@example.org"),
        ("new warlords", "Say whom to invite"),
        ("new warlords with Ben", "Ben needs a mail address"),
        ("new warlords with Ben <ben@>", "not a mail address"),
        ("new warlords with ben@example.org, Benny <BEN@example.org>", "same address"),
        ("new warlords with five bots", "2 to 4 seats"),
        ("new warlords with a bot\noption turn soon", "length of time"),
        ("new warlords with a bot\noption rules house", 'Rules must be "balanced" or "printed"'),
        ("new warlords with a bot\noption colour red", 'no option "colour"'),
    ],
)
def test_a_mistake_in_a_new_game_is_named_and_can_be_put_right_in_one_reply(system, text, words):
    [letter] = start(system, text)
    assert (words in letter.words, system.store.games.newest()) == (True, [])
    system.answer(letter, "new warlords with a bot")
    assert len(system.store.games.newest()) == 1


@pytest.mark.parametrize(
    "seats",
    [
        "Ben <ben@example.org <mailto:ben@example.org>>, Cy <cy@example.org>",
        "ben@example.org<mailto:ben@example.org>; cy@example.org",
        '"Ben" <ben@example.org> and Cy (cy@example.org)',
        "ben@example.org cy@example.org",
        "Ben <ben@example.org>,\nCy <cy@example.org>",
    ],
)
def test_addresses_are_read_as_mail_programs_write_them(system, seats):
    start(system, f"new treasure with {seats}")
    assert system.game.names == ("Ada", "Ben", "Cy")
    assert [row.email for row in system.store.games.seats(system.id)][1:] == ["ben@example.org", "cy@example.org"]


@pytest.mark.parametrize(("creators", "games"), [(("operator",), 0), (("@example.org",), 1), (("ben@example.org",), 0)])
def test_the_operator_chooses_who_may_create_games(system, creators, games):
    system.service.config = replace(system.config, creators=creators)
    letters = start(system)
    assert (len(system.store.games.newest()), "has not allowed" in to("Ada", letters).words) == (games, not games)


def test_invitations_are_limited_for_the_sender_and_for_the_recipient(system):
    letter = to("Ada", start(system, "new treasure with ben@example.org"))
    for _ in range(invitations.RECEIVED_A_DAY - 1):
        assert len(system.answer(letter, "new treasure with ben@example.org")) == 2
    assert "cannot be invited again" in system.answer(letter, "new treasure with ben@example.org")[0].words
    system.service.config = replace(system.config, invitations_a_day=6)
    assert "6 invitations a day" in system.answer(letter, "new treasure with cy@example.org, di@example.org")[0].words
    system.wait(25, 25)
    assert len(system.answer(letter, "new treasure with ben@example.org")) == 2


@pytest.fixture
def begun(system):
    """Ada organises Warlords against Ben, with Sam as a substitute. Returns the first letters."""
    letters = start(system, "new warlords with ben@example.org\nsubstitute sam@example.org\noption misses 1")
    return system.answer(to("Ben", letters), "accept")


def test_the_organiser_extends_a_deadline(system, begun):
    letters = system.answer(to("Ada", begun), "Extend Ben's deadline by 2 days")
    assert ("gave Ben 2 days more" in to("Ben", letters).words, "Reply by Wed 20 Jan" in to("Ben", letters).words) == (
        True,
        True,
    )
    assert "Reply by Mon 18 Jan" in to("Ada", letters).words
    assert "Only the organiser" in system.answer(to("Ben", letters), "extend by 1 week")[0].words


def test_a_replaced_players_tokens_standing_orders_and_messages_are_gone(system, begun):
    system.answer(to("Ben", begun), "if enemy casts Kill then cast Wrath on Ada\ntell Ada between us\nhold")
    system.play_on(3)
    old, before = to("Ben", system.letters()), system.game.position
    assert system.game.play.state.players[1].choices.standing
    asking = to("Ben", system.answer(to("Ada", begun), "replace Ben with Dee <dee@example.org>"))
    offer = to("Dee", system.answer(asking, "confirm"))
    assert ("take over Ben's seat" in offer.words, "Your hand" in offer.words) == (True, False)
    letters = system.answer(offer, "accept")
    assert "Another player has taken over Ben's seat" in to("Ada", letters).words
    assert "taken over your seat" in to("Ben", letters).words
    report = [letter for letter in letters if letter.to.startswith("dee")][-1]
    assert ("Your hand" in report.words, "between us" in report.words) == (True, False)
    assert "could not be matched" in system.answer(old, "status")[0].words
    assert not system.game.play.state.players[1].choices.standing
    system.send(0, f"rewind to {before - 1}")
    system.send(1, "yes")
    assert not system.game.play.state.players[1].choices.standing
    system.audit()


def test_nobody_gets_a_second_seat_by_replacing_an_opponent(system, begun):
    assert "has a seat" in system.answer(to("Ada", begun), "replace Ben with ada+2@example.org")[0].words


@pytest.mark.parametrize("answer", ["accept", "decline", None])
def test_a_dropouts_seat_is_played_by_a_bot_while_the_substitute_is_asked(system, begun, answer):
    system.send(0, "away for 20 days\nready")
    offer = to("Sam", system.wait(97))
    assert (system.game.admin.bots, span(96) in offer.words) == ({1: "normal"}, True)
    letters = system.answer(offer, answer) if answer else system.wait(97)
    assert system.game.admin.bots.keys() == (set() if answer == "accept" else {1})
    assert any("You may name a new player" in letter.words for letter in letters) == (answer != "accept")


@pytest.mark.parametrize(("answer", "bots"), [("deny", set()), ("play", set()), ("silence", {1})])
def test_a_player_in_good_standing_loses_the_seat_only_by_silence(system, begun, answer, bots):
    system.send(0, "away for 10 days")
    asking = to("Ben", system.answer(to("Ada", begun), "replace Ben with bot\npropose abandon")[:2])
    assert (system.game.admin.bots, system.game.status) == ({}, "playing")
    system.time += 60
    if answer != "silence":
        system.answer(asking if answer == "deny" else to("Ben", begun), "deny" if answer == "deny" else "ready")
    system.wait(73)
    assert system.game.admin.bots.keys() == bots


def test_an_organiser_with_no_seat_hears_of_the_start_and_the_end(system):
    letters = start(
        system, "I'd like to start a game of treasure with ben@example.org\nand a bot\nturn 2 days\nnot playing"
    )
    assert "2 days for a turn" in to("Ben", letters).words
    assert "under way" in to("Ada", system.answer(to("Ben", letters), "Count me in")).words
    system.play_on()
    assert "It is over" in to("Ada", system.letters()).words


def test_chat_around_a_new_game_names_nobody_and_a_line_that_is_not_understood_is_said_to_be(system):
    letters = start(system, "new treasure with ben@example.org\n3 day turns\n\nCall me if anything is unclear.")
    assert (system.game.names[0], 'not acted on: "3 day turns"' in to("Ada", letters).words) == ("Ada", True)
    assert "your own game" in system.answer(to("Ada", letters), "No thanks")[0].words
    assert "start on Monday" in to("Ben", system.answer(to("Ada", letters), "say I can start on Monday")).words


@pytest.mark.parametrize("name", ["Olga the Fair", "Émile Zola", "Jan van der Berg", "R2D2", "李 明"])
def test_the_invitation_names_the_organiser_as_they_ask(system, name):
    letters = start(system, f"new treasure with ben@example.org and cy@example.org\nnot playing\ncall me {name}")
    assert f"{name} invites you" in to("Ben", letters).subject


@pytest.mark.parametrize("words", ["olga the fair", "on 555 0100", "555-0100", "Monday or Tuesday"])
def test_what_is_not_taken_as_a_name_is_said_not_to_be(system, words):
    letters = start(system, f"new treasure with ben@example.org\ncall me {words}")
    assert (system.game.names[0], f'ot acted on: "call me {words}"' in to("Ada", letters).words) == ("Ada", True)


def test_the_organiser_is_told_of_an_address_that_takes_no_mail(system):
    system.answer(to("Ben", start(system)), "stop mail")
    assert "gets no mail" in start(system)[0].words


@pytest.mark.parametrize(
    "text",
    [
        "Can I start a game of treasure with Ben Ng, ben@example.org?",
        "Could you set up a Treasure game for me and Ben Ng (ben@example.org)",
        "Please start a game of Treasure between me and Ben Ng ben@example.org. Good luck to us!",
        "I'd like to play treasure with my brother Ben Ng. His email is ben@example.org",
        "Let's play treasure with Ben Ng (his address is ben@example.org)",
        "new game: Treasure\nPlayers: Ben Ng <ben@example.org>",
    ],
)
def test_a_request_in_a_sentence_seats_the_same_people(system, text):
    assert {letter.to for letter in start(system, text)} == {"ada@example.org", "ben@example.org"}
    assert system.game.names == ("Ada", "Ben Ng")


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("Hi, could I have a game of Warlords against the computer please?", {}),
        ("I'd like to try Warleader vs a bot", {}),
        ("I'd like a game of warlords against the AI", {}),
        ("Hello! Can I play Warlords with a bot, with balanced rules?", {"rules": "balanced"}),
        ("start a game of Let's see how this goes against the bot on the small map", {"map": "small"}),
        ("New warleader with a bot, scenario toll hill", {"scenario": "toll-hill"}),
        ("new warleader with a bot in the toll-hill scenario", {"scenario": "toll-hill"}),
    ],
)
def test_a_game_against_a_bot_may_be_asked_for_politely_and_with_its_options(system, text, options):
    start(system, text)
    assert system.game.names == ("Ada", "Bot")
    assert options.items() <= msgspec.to_builtins(system.game.play.setup.options).items()


def test_the_pace_may_follow_the_players_in_a_sentence_of_its_own(system):
    text = "I want to start a game of Treasure with my friend Ben (ben@example.org). We are busy, so a week per turn."
    assert "Turns are to last a week. Nothing else after" in to("Ada", start(system, text)).words
    assert (system.game.names[1], system.game.timing.turn_hours) == ("Ben", 168)


@pytest.mark.parametrize("text", ["Let's play treasure with Cy next", "Can we play chess with ben@example.org?"])
def test_talk_of_playing_starts_nothing(system, text):
    assert [letter.subject for letter in system.write(ADA, text)] == ["[pbem] Welcome"]
