import textwrap
from email.message import EmailMessage

import pytest

from pbem.history.events import Timing
from pbem.mail.inbound.correspondence import ANSWERS_AN_HOUR, STRANGER_NOTES_A_DAY
from pbem.mail.reading.formats.html import html_lines
from pbem.service.lobby import creating
from pbem.service.lobby.seat_specs import NewSeat
from tests.support.system import MAILBOX


@pytest.fixture
def opening(system):
    """Ada's first letter, in a game against Ben."""
    system.create()
    return system.letters()[0]


@pytest.fixture
def turn(system):
    """Ada's first turn letter, in a game against the bot."""
    system.create("warlords", "Ada", "Bot")
    [letter] = system.answer(system.letters()[0], "ready")
    return letter


def test_a_turn_letter_has_the_story_the_board_the_hand_and_legal_examples(system, turn):
    assert "is yours" in turn.subject
    assert all(part in turn.text for part in ("== What happened ==", "13 R@", "== Your hand", "Reply by"))
    state = system.game.play.state
    for card in state.mind_of(0).hand:
        assert card.name in turn.words
        assert state.figures(card.name).text in turn.words
    assert system.game.head in turn.text
    assert "monospace" in turn.html.split("<pre")[1].split(">")[0]
    assert [system.send(0, example, dry_run=True).status for example in turn.examples] == ["checked"] * len(
        turn.examples
    )
    assert len(turn.examples) >= 2


def test_the_receipt_and_the_bots_answer_come_in_one_letter(system, turn):
    [letter] = system.answer(turn, "Hello!\nMove warlord toward g7.\nEnd\n\nAda\nSent from my phone")
    assert 'Carried out: "move Warlord toward g7"' in letter.words
    assert ", Bot: - Bot" in letter.words


def test_a_reply_that_ends_nothing_is_told_first_that_the_turn_is_still_open(system, turn):
    [letter] = system.answer(turn, "move Warlord toward g7")
    assert "It is still open" in letter.words[:160]


def test_a_player_who_must_wait_gets_a_receipt_and_nobody_else_a_letter(system, opening):
    [letter] = system.answer(opening, "ready")
    assert (letter.to, "Waiting for Ben" in letter.subject) == ("ada@example.org", True)


def test_the_same_mail_delivered_twice_acts_and_is_answered_once(system, turn):
    reply = turn.reply("move Warlord toward g7")
    system.receive(reply)
    assert len(system.letters()) == 1
    position = system.game.position
    reply["Received"] = "from another.relay.example.org"
    system.start()
    system.receive(reply)
    assert (system.letters(), system.game.position) == ([], position)


def test_a_refusal_names_each_line_changes_nothing_and_can_be_answered(system, turn):
    position = system.game.position
    [letter] = system.answer(turn, "Hi\nsummon Dragon\nmove Warlord to a1\nend")
    assert "Nothing played yet" in letter.subject
    assert ('Number 1, "summon Dragon"' in letter.words, "There is no Dragon in your hand" in letter.words) == (
        True,
        True,
    )
    assert 'Number 2, "move Warlord to a1"' in letter.words
    assert system.game.position == position
    system.answer(letter, "end")
    assert system.game.position > position


def test_a_reply_to_an_outdated_letter_is_refused_and_the_refusal_can_be_answered(system, turn):
    system.answer(turn, "end")
    position = system.game.position
    [letter] = system.answer(turn, "end")
    assert ("has moved on" in letter.words, "== The board ==" in letter.text) == (True, False)
    assert system.game.position == position
    system.answer(letter, "end")
    assert system.game.position > position


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("help", 'Form "summon CARD'),
        ("hint", "What the bot would do"),
        ("status", "== The board =="),
        ("check\nmove Warlord toward g7\nend", "only checked"),
        ("resign", "Try: resign confirm"),
        ("Thanks, lovely game so far", "No orders were found"),
        ("", "No orders were found"),
    ],
)
def test_a_reply_that_moves_nothing_still_gets_an_answer(system, turn, typed, expected):
    position = system.game.position
    [letter] = system.answer(turn, typed)
    assert (expected in letter.words, system.game.position) == (True, position)


@pytest.mark.parametrize("headers", [{}, {"In_Reply_To": None}], ids=["threading header", "marker in the body"])
def test_the_token_is_found_when_a_client_ignores_reply_to(system, opening, headers):
    system.answer(opening, "ready", To=MAILBOX.address, **headers)
    assert system.asked == [1]


def test_an_upper_case_reply_address_works(system, opening):
    message = EmailMessage()
    message["To"] = opening.reply_to.upper()
    message.set_content("ready")
    system.receive(message)
    system.work()
    assert system.asked == [1]


def test_a_forged_token_or_a_bare_from_proves_nothing_and_reveals_nothing(system, opening):
    for author, to in (("ada", opening.reply_to.replace("-2a-", "-2b-")), ("ben", MAILBOX.address)):
        message = EmailMessage()
        message["From"], message["To"] = f"{author}@example.org", to
        message.set_content(f"ready\n{len(to)}")
        system.receive(message, sender="someone@example.org")
        [letter] = system.letters()
        assert (letter.to, "could not be matched" in letter.words) == ("someone@example.org", True)
        assert system.id not in letter.text
    assert system.asked == [0, 1]


def test_a_mail_that_cannot_be_read_is_answered_with_the_cause(system, opening):
    message = EmailMessage()
    message["To"] = opening.reply_to
    message.set_content(b"\x89PNG", "image", "png")
    system.receive(message)
    [letter] = system.letters()
    assert "could not be read, so nothing was done. The mail has no text" in letter.words


def test_bytes_that_are_no_mail_get_an_answer_too(system, opening):
    system.receive(bytes(range(256)))
    assert "could not be matched" in system.letters()[0].words


@pytest.mark.parametrize("headers", [{"Auto_Submitted": "auto-replied"}, {"From": "MAILER-DAEMON@example.org"}])
def test_robots_are_neither_run_nor_answered(system, opening, headers):
    assert (system.answer(opening, "ready", **headers), system.asked) == ([], [0, 1])


def test_a_loop_with_an_unmarked_robot_dies_out_but_orders_still_count(system):
    system.create("treasure", "Ada", "Ben")
    letter = system.letters()[0]
    answers = [system.answer(letter, "I am away") for _ in range(ANSWERS_AN_HOUR + 2)]
    assert sum(map(len, answers)) == ANSWERS_AN_HOUR
    assert len(system.answer(letter, "dig a1")) == 1
    for number in range(10):
        system.receive(f"Subject: hello\n\n{number}".encode())
    assert len(system.letters()) == STRANGER_NOTES_A_DAY


def test_a_letter_included_with_no_quote_marks_is_still_not_read(system, turn):
    [letter] = system.answer(turn, "end", quote="")
    assert "not carried out" not in letter.subject
    [letter] = system.answer(letter, "move Warlord toward g7", quote="")
    assert "It is still open" in letter.words


def test_an_order_typed_inside_an_unmarked_quote_is_reported_and_not_run(system, opening):
    opening.text = opening.text.replace("== The board ==", "ready")
    [letter] = system.answer(opening, "", quote="")
    assert ('"ready". It stood in the quoted part' in letter.words, system.asked) == (True, [0, 1])


def test_a_letter_sent_back_as_if_typed_plays_nothing_however_it_is_wrapped(system):
    seats = [NewSeat("end", "ada@example.org"), NewSeat("1. pass; resign confirm", bot=True)]
    system.id = creating.create(system.service, "warlords", seats, {}, Timing()).id
    letters = system.letters()
    for typed in ("ready", "help\nhint", "Hi; end; I said move Warlord to g7 then end", "ask never", "end", "end"):
        letters += system.answer(letters[-1], typed)
    for letter in letters:
        for text in (letter.text, "\n\n".join(html_lines(letter.html))):
            for width in (20, 31, 45, 72):
                pieces = text.splitlines()[1:-1]
                lines = [line for piece in pieces for line in textwrap.wrap(piece, width) or [""]]
                assert not system.would_act_on(lines), letter.subject


def test_an_example_copied_from_a_letter_is_played(system, turn):
    [letter] = system.answer(turn, f"Try: {turn.examples[0]}")
    assert f'Carried out: "{turn.examples[0]}"' in letter.words


def test_names_stay_text_in_headers_and_html(system):
    name = "<b>Zoë</b> =?utf-8?q?=0ABcc:_x@y?="
    seats = [NewSeat("Ada", "ada@example.org"), NewSeat(name, "ben@example.org")]
    creating.create(system.service, "warlords", seats, {}, Timing())
    [letter] = system.answer(system.letters()[0], "ready")
    assert "Waiting for <b>Zoë</b>" in letter.subject
    assert letter.message["Bcc"] is None
    assert ("&lt;b&gt;Zoë" in letter.html, "<b>Zoë" in letter.html) == (True, False)
