import textwrap
from email.message import EmailMessage

import pytest

from pbem.campaign import creation
from pbem.campaign.seating import NewSeat
from pbem.history.events import Timing
from pbem.mail.correspondence import ANSWERS_AN_HOUR, STRANGER_NOTES_A_DAY
from pbem.mail.reading.html import html_lines
from tests.service import MAILBOX


@pytest.fixture
def opening(service):
    """Ada's first letter, in a game against Ben."""
    service.create()
    return service.letters()[0]


@pytest.fixture
def turn(service):
    """Ada's first turn letter, in a game against the bot."""
    service.create("warlords", "Ada", "Bot")
    [letter] = service.answer(service.letters()[0], "ready")
    return letter


def test_a_turn_letter_has_the_story_the_board_the_hand_and_legal_examples(service, turn):
    assert "is yours" in turn.subject
    assert all(part in turn.text for part in ("== What happened ==", "13 R@", "== Your hand", "Reply by"))
    state = service.game.play.state
    for card in state.mind_of(0).hand:
        assert card.name in turn.words
        assert state.figures(card.name).text in turn.words
    assert service.game.head in turn.text
    assert "monospace" in turn.html.split("<pre")[1].split(">")[0]
    assert [service.send(0, example, dry_run=True).status for example in turn.examples] == ["checked"] * len(
        turn.examples
    )
    assert len(turn.examples) >= 2


def test_the_receipt_and_the_bots_answer_come_in_one_letter(service, turn):
    [letter] = service.answer(turn, "Hello!\nMove warlord toward g7.\nEnd\n\nAda\nSent from my phone")
    assert 'Carried out: "move Warlord toward g7"' in letter.words
    assert "Bot gained" in letter.words


def test_a_reply_that_ends_nothing_is_told_first_that_the_turn_is_still_open(service, turn):
    [letter] = service.answer(turn, "move Warlord toward g7")
    assert "It is still open" in letter.words[:160]


def test_a_player_who_must_wait_gets_a_receipt_and_nobody_else_a_letter(service, opening):
    [letter] = service.answer(opening, "ready")
    assert (letter.to, "Waiting for Ben" in letter.subject) == ("ada@example.org", True)


def test_the_same_mail_delivered_twice_acts_and_is_answered_once(service, turn):
    reply = turn.reply("move Warlord toward g7")
    service.receive(reply)
    assert len(service.letters()) == 1
    position = service.game.position
    reply["Received"] = "from another.relay.example.org"
    service.start()
    service.receive(reply)
    assert (service.letters(), service.game.position) == ([], position)


def test_a_refusal_names_each_line_changes_nothing_and_can_be_answered(service, turn):
    position = service.game.position
    [letter] = service.answer(turn, "Hi\nsummon Dragon\nmove Warlord to a1\nend")
    assert "Nothing played yet" in letter.subject
    assert ('Number 1, "summon Dragon"' in letter.words, "There is no Dragon in your hand" in letter.words) == (
        True,
        True,
    )
    assert 'Number 2, "move Warlord to a1"' in letter.words
    assert service.game.position == position
    service.answer(letter, "end")
    assert service.game.position > position


def test_a_reply_to_an_outdated_letter_is_refused_and_the_refusal_can_be_answered(service, turn):
    service.answer(turn, "end")
    position = service.game.position
    [letter] = service.answer(turn, "end")
    assert ("has moved on" in letter.words, "== The board ==" in letter.text) == (True, False)
    assert service.game.position == position
    service.answer(letter, "end")
    assert service.game.position > position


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
def test_a_reply_that_moves_nothing_still_gets_an_answer(service, turn, typed, expected):
    position = service.game.position
    [letter] = service.answer(turn, typed)
    assert (expected in letter.words, service.game.position) == (True, position)


@pytest.mark.parametrize("headers", [{}, {"In_Reply_To": None}], ids=["threading header", "marker in the body"])
def test_the_token_is_found_when_a_client_ignores_reply_to(service, opening, headers):
    service.answer(opening, "ready", To=MAILBOX.address, **headers)
    assert service.asked == [1]


def test_an_upper_case_reply_address_works(service, opening):
    message = EmailMessage()
    message["To"] = opening.reply_to.upper()
    message.set_content("ready")
    service.receive(message)
    service.work()
    assert service.asked == [1]


def test_a_forged_token_or_a_bare_from_proves_nothing_and_reveals_nothing(service, opening):
    for author, to in (("ada", opening.reply_to.replace("-2a-", "-2b-")), ("ben", MAILBOX.address)):
        message = EmailMessage()
        message["From"], message["To"] = f"{author}@example.org", to
        message.set_content(f"ready\n{len(to)}")
        service.receive(message, sender="someone@example.org")
        [letter] = service.letters()
        assert (letter.to, "could not be matched" in letter.words) == ("someone@example.org", True)
        assert service.id not in letter.text
    assert service.asked == [0, 1]


def test_a_mail_that_cannot_be_read_is_answered_with_the_cause(service, opening):
    message = EmailMessage()
    message["To"] = opening.reply_to
    message.set_content(b"\x89PNG", "image", "png")
    service.receive(message)
    [letter] = service.letters()
    assert "could not be read, so nothing was done. The mail has no text" in letter.words


def test_bytes_that_are_no_mail_get_an_answer_too(service, opening):
    service.receive(bytes(range(256)))
    assert "could not be matched" in service.letters()[0].words


@pytest.mark.parametrize("headers", [{"Auto_Submitted": "auto-replied"}, {"From": "MAILER-DAEMON@example.org"}])
def test_robots_are_neither_run_nor_answered(service, opening, headers):
    assert (service.answer(opening, "ready", **headers), service.asked) == ([], [0, 1])


def test_a_loop_with_an_unmarked_robot_dies_out_but_orders_still_count(service):
    service.create("treasure", "Ada", "Ben")
    letter = service.letters()[0]
    answers = [service.answer(letter, "I am away") for _ in range(ANSWERS_AN_HOUR + 2)]
    assert sum(map(len, answers)) == ANSWERS_AN_HOUR
    assert len(service.answer(letter, "dig a1")) == 1
    for number in range(10):
        service.receive(f"Subject: hello\n\n{number}".encode())
    assert len(service.letters()) == STRANGER_NOTES_A_DAY


def test_a_letter_included_with_no_quote_marks_is_still_not_read(service, turn):
    [letter] = service.answer(turn, "end", quote="")
    assert "not carried out" not in letter.subject
    [letter] = service.answer(letter, "move Warlord toward g7", quote="")
    assert "It is still open" in letter.words


def test_an_order_typed_inside_an_unmarked_quote_is_reported_and_not_run(service, opening):
    opening.text = opening.text.replace("== The board ==", "ready")
    [letter] = service.answer(opening, "", quote="")
    assert ('"ready". It stood in the quoted part' in letter.words, service.asked) == (True, [0, 1])


def test_a_letter_sent_back_as_if_typed_plays_nothing_however_it_is_wrapped(service):
    seats = [NewSeat("end", "ada@example.org"), NewSeat("1. pass; resign confirm", bot=True)]
    service.id = creation.create(service.campaign, "warlords", seats, {}, Timing()).id
    letters = service.letters()
    for typed in ("ready", "help\nhint", "Hi; end; I said move Warlord to g7 then end", "ask never", "end", "end"):
        letters += service.answer(letters[-1], typed)
    for letter in letters:
        for text in (letter.text, "\n\n".join(html_lines(letter.html))):
            for width in (20, 31, 45, 72):
                pieces = text.splitlines()[1:-1]
                lines = [line for piece in pieces for line in textwrap.wrap(piece, width) or [""]]
                assert not service.would_act_on(lines), letter.subject


def test_an_example_copied_from_a_letter_is_played(service, turn):
    [letter] = service.answer(turn, f"Try: {turn.examples[0]}")
    assert f'Carried out: "{turn.examples[0]}"' in letter.words


def test_names_stay_text_in_headers_and_html(service):
    name = "<b>Zoë</b> =?utf-8?q?=0ABcc:_x@y?="
    seats = [NewSeat("Ada", "ada@example.org"), NewSeat(name, "ben@example.org")]
    creation.create(service.campaign, "warlords", seats, {}, Timing())
    [letter] = service.answer(service.letters()[0], "ready")
    assert "Waiting for <b>Zoë</b>" in letter.subject
    assert letter.message["Bcc"] is None
    assert ("&lt;b&gt;Zoë" in letter.html, "<b>Zoë" in letter.html) == (True, False)
