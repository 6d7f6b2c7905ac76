"""From a stranger's first mail to a game, with nothing but a mail client."""

from dataclasses import replace

import msgspec
import pytest

from pbem.campaign import invitations
from pbem.history.announcements import span
from tests.service import to

ADA = "Ada Lovelace <ada@example.org>"


def start(service, text="new treasure with Ben <ben@example.org> and cy@example.org"):
    [asking] = service.write(ADA, text)
    letters = service.answer(asking, "confirm")
    service.id = next((row.id for row in service.store.games()), None)
    return letters


def test_a_strangers_request_is_confirmed_before_anything_else_is_sent(service):
    [asking] = service.write(ADA, "Hello,\n\nNew game of Treasure with Ben <ben@example.org>.\n\nAda\nNew York")
    assert (asking.to, 'The words "new"' in asking.words, "ben@" in asking.words) == ("ada@example.org", True, False)
    assert service.store.games() == []
    [again] = service.answer(asking, "What is this?")
    assert {letter.to for letter in service.answer(again, "Yes, confirm.")} == {"ada@example.org", "ben@example.org"}
    assert "could not be matched" in service.answer(asking, "confirm")[0].words
    assert len(service.store.games()) == 1


@pytest.mark.parametrize("how", ["deny", "silence"])
def test_a_request_that_is_denied_or_left_does_nothing_and_leaves_no_person(service, how):
    [asking] = service.write(ADA, "new treasure with ben@example.org")
    service.answer(asking, "deny") if how == "deny" else service.wait(73, 24)
    service.answer(asking, "confirm")
    assert (service.store.games(), service.campaign.directory.person("ada@example.org")) == ([], None)


def test_a_mail_with_no_token_gets_the_same_answer_whoever_it_claims_to_be_from(service):
    service.create()
    service.letters()
    known, unknown = (service.write(f"{name}@example.org", "my games")[0] for name in ("ada", "zed"))
    assert known.words.rpartition("Reference")[0] == unknown.words.rpartition("Reference")[0]
    assert service.id in service.answer(known, "confirm")[0].words


def test_help_needs_no_confirming_and_may_be_the_subject(service):
    [letter] = service.write(ADA, "", subject="Help")
    [asking] = service.write(ADA, "", subject=letter.examples[0])
    assert any("Reply by" in letter.words for letter in service.answer(asking, "confirm"))


def test_the_invitation_gives_the_options_the_pace_and_the_length(service):
    text = "new warlords\ninvite Ben <ben@example.org>\noption rules = balanced\noption turn 2 days\n"
    letter = to("Ben", start(service, text + "option weekends off\noption turn limit 50\ncall me Countess"))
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


def test_the_game_begins_when_the_last_has_accepted_and_each_has_added_to_the_dice(service):
    letters = start(service)
    [waiting] = service.answer(to("Ben", letters), "Accept as Benny")
    assert (service.game.status, "Waiting for Cy to accept" in waiting.subject) == ("inviting", True)
    assert "has not begun" in service.answer(waiting, "dig a1")[0].words
    letters = service.answer(to("Cy", letters), "Yes!")
    assert (service.game.names, service.asked, len(letters)) == (("Ada", "Benny", "Cy"), [0, 1, 2], 3)
    assert len(service.game.table.dealing.entropy) == 3
    assert service.game.created.commitment in waiting.words
    service.answer(to("Ben", letters), "dig a1")
    assert service.audit().game.position == 3


@pytest.mark.parametrize(("example", "names"), [(0, ("Ada", "Ben", "Dee")), (1, ("Ada", "Ben", "Bot"))])
def test_the_organiser_fills_a_seat_that_was_declined(service, example, names):
    letters = start(service)
    service.answer(to("Ben", letters), "accept")
    told = to("Ada", service.answer(to("Cy", letters), "decline"))
    letters = service.answer(told, told.examples[example].replace("NAME@", "dee@"))
    if not example:
        service.answer(to("Dee", letters), "accept")
    assert (service.game.status, service.game.names) == ("playing", names)


def test_an_invitation_has_one_reminder_and_then_expires(service):
    letters = start(service)
    service.answer(to("Ben", letters), "accept")
    [reminder] = service.wait(6 * 24, 24)
    assert (reminder.to, "Reminder" in reminder.subject) == ("cy@example.org", True)
    assert ["Cy had not accepted" in letter.words for letter in service.wait(48, 24)] == [True] * 3
    assert "called off" in service.answer(reminder, "accept")[0].words
    assert (service.store.links(service.id), service.store.game(service.id).due) == ([], None)


def test_only_the_organiser_can_extend_or_cancel(service):
    letters = start(service)
    assert "Only the organiser" in service.answer(to("Ben", letters), "cancel game")[0].words
    assert "run until Mon 25 Jan" in service.answer(to("Ada", letters), "extend by 3 days")[0].words
    assert "called the game off" in to("Cy", service.answer(to("Ada", letters), f"cancel game {service.id}")).words


def test_an_organiser_need_not_play_and_sees_no_secrets(service):
    letters = start(service, "new warlords with ben@example.org and a bot\nnot playing")
    service.answer(to("Ben", letters), "accept")
    service.play_on(2)
    service.letters()
    assert "Your hand" not in service.answer(to("Ada", letters), "show 5\nlog")[0].words
    assert "open only to the players" in service.answer(to("Ada", letters), "show 5 as Ben")[0].words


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
        ("new warlords with a bot\noption rules house", "rules"),
        ("new warlords with a bot\noption colour red", 'no option "colour"'),
    ],
)
def test_a_mistake_in_a_new_game_is_named_and_can_be_put_right_in_one_reply(service, text, words):
    [letter] = start(service, text)
    assert (words in letter.words, service.store.games()) == (True, [])
    service.answer(letter, "new warlords with a bot")
    assert len(service.store.games()) == 1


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
def test_addresses_are_read_as_mail_programs_write_them(service, seats):
    start(service, f"new treasure with {seats}")
    assert service.game.names == ("Ada", "Ben", "Cy")
    assert [row.email for row in service.store.seats(service.id)][1:] == ["ben@example.org", "cy@example.org"]


@pytest.mark.parametrize(("creators", "games"), [(("operator",), 0), (("@example.org",), 1), (("ben@example.org",), 0)])
def test_the_operator_chooses_who_may_create_games(service, creators, games):
    service.campaign.house = replace(service.house, creators=creators)
    letters = start(service)
    assert (len(service.store.games()), "has not allowed" in to("Ada", letters).words) == (games, not games)


def test_invitations_are_limited_for_the_sender_and_for_the_recipient(service):
    letter = to("Ada", start(service, "new treasure with ben@example.org"))
    for _ in range(invitations.RECEIVED_A_DAY - 1):
        assert len(service.answer(letter, "new treasure with ben@example.org")) == 2
    assert "cannot be invited again" in service.answer(letter, "new treasure with ben@example.org")[0].words
    service.campaign.house = replace(service.house, invitations_a_day=6)
    assert "6 invitations a day" in service.answer(letter, "new treasure with cy@example.org, di@example.org")[0].words
    service.wait(25, 25)
    assert len(service.answer(letter, "new treasure with ben@example.org")) == 2


@pytest.fixture
def begun(service):
    """Ada organises Warlords against Ben, with Sam as a substitute. Returns the first letters."""
    letters = start(service, "new warlords with ben@example.org\nsubstitute sam@example.org\noption misses 1")
    return service.answer(to("Ben", letters), "accept")


def test_the_organiser_extends_a_deadline(service, begun):
    letters = service.answer(to("Ada", begun), "Extend Ben's deadline by 2 days")
    assert ("gave more time" in to("Ben", letters).words, "Reply by Wed 20 Jan" in to("Ben", letters).words) == (
        True,
        True,
    )
    assert "Reply by Mon 18 Jan" in to("Ada", letters).words
    assert "Only the organiser" in service.answer(to("Ben", letters), "extend by 1 week")[0].words


def test_a_replaced_players_tokens_standing_orders_and_messages_are_gone(service, begun):
    service.answer(to("Ben", begun), "if enemy casts Kill then cast Counterspell\ntell Ada between us\nhold")
    service.play_on(3)
    old, before = to("Ben", service.letters()), service.game.position
    assert service.game.play.state.players[1].choices.standing
    asking = to("Ben", service.answer(to("Ada", begun), "replace Ben with Dee <dee@example.org>"))
    offer = to("Dee", service.answer(asking, "confirm"))
    assert ("take over Ben's seat" in offer.words, "Your hand" in offer.words) == (True, False)
    letters = service.answer(offer, "accept")
    assert "Another player has taken over Ben's seat" in to("Ada", letters).words
    assert "taken over your seat" in to("Ben", letters).words
    report = [letter for letter in letters if letter.to.startswith("dee")][-1]
    assert ("Your hand" in report.words, "between us" in report.words) == (True, False)
    assert "could not be matched" in service.answer(old, "status")[0].words
    assert not service.game.play.state.players[1].choices.standing
    service.send(0, f"rewind to {before - 1}")
    service.send(1, "yes")
    assert not service.game.play.state.players[1].choices.standing
    service.audit()


def test_nobody_gets_a_second_seat_by_replacing_an_opponent(service, begun):
    assert "has a seat" in service.answer(to("Ada", begun), "replace Ben with ada+2@example.org")[0].words


@pytest.mark.parametrize("answer", ["accept", "decline", None])
def test_a_dropouts_seat_is_played_by_a_bot_while_the_substitute_is_asked(service, begun, answer):
    service.send(0, "away for 20 days\nready")
    offer = to("Sam", service.wait(97))
    assert (service.game.table.bots, span(96) in offer.words) == ({1}, True)
    letters = service.answer(offer, answer) if answer else service.wait(97)
    assert service.game.table.bots == (set() if answer == "accept" else {1})
    assert any("You may name a new player" in letter.words for letter in letters) == (answer != "accept")


@pytest.mark.parametrize(("answer", "bots"), [("deny", set()), ("play", set()), ("silence", {1})])
def test_a_player_in_good_standing_loses_the_seat_only_by_silence(service, begun, answer, bots):
    service.send(0, "away for 10 days")
    asking = to("Ben", service.answer(to("Ada", begun), "replace Ben with bot\npropose abandon")[:2])
    assert (service.game.table.bots, service.game.status) == (set(), "playing")
    service.time += 60
    if answer != "silence":
        service.answer(asking if answer == "deny" else to("Ben", begun), "deny" if answer == "deny" else "ready")
    service.wait(73)
    assert service.game.table.bots == bots


def test_an_organiser_with_no_seat_hears_of_the_start_and_the_end(service):
    letters = start(
        service, "I'd like to start a game of treasure with ben@example.org\nand a bot\nturn 2 days\nnot playing"
    )
    assert "2 days for a turn" in to("Ben", letters).words
    assert "under way" in to("Ada", service.answer(to("Ben", letters), "Count me in")).words
    service.play_on()
    assert "It is over" in to("Ada", service.letters()).words


def test_chat_around_a_new_game_names_nobody_and_a_line_that_is_not_understood_is_said_to_be(service):
    letters = start(service, "new treasure with ben@example.org\n3 day turns\n\nCall me if anything is unclear.")
    assert (service.game.names[0], 'not acted on: "3 day turns"' in to("Ada", letters).words) == ("Ada", True)
    assert "your own game" in service.answer(to("Ada", letters), "No thanks")[0].words
    assert "start on Monday" in to("Ben", service.answer(to("Ada", letters), "say I can start on Monday")).words


def test_the_organiser_is_told_of_an_address_that_takes_no_mail(service):
    service.answer(to("Ben", start(service)), "stop mail")
    assert "gets no mail" in start(service)[0].words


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
def test_a_request_in_a_sentence_seats_the_same_people(service, text):
    assert {letter.to for letter in start(service, text)} == {"ada@example.org", "ben@example.org"}
    assert service.game.names == ("Ada", "Ben Ng")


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
def test_a_game_against_a_bot_may_be_asked_for_politely_and_with_its_options(service, text, options):
    start(service, text)
    assert service.game.names == ("Ada", "Bot")
    assert options.items() <= msgspec.to_builtins(service.game.play.setup.options).items()


def test_the_pace_may_follow_the_players_in_a_sentence_of_its_own(service):
    text = "I want to start a game of Treasure with my friend Ben (ben@example.org). We are busy, so a week per turn."
    assert "Turns are to last a week. Nothing else after" in to("Ada", start(service, text)).words
    assert (service.game.names[1], service.game.timing.turn_hours) == ("Ben", 168)


@pytest.mark.parametrize("text", ["Let's play treasure with Cy next", "Can we play chess with ben@example.org?"])
def test_talk_of_playing_starts_nothing(service, text):
    assert [letter.subject for letter in service.write(ADA, text)] == ["[pbem] Welcome"]
