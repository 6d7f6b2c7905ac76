"""The game page and the form that starts a game, with scripts off."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from pbem.history.events import Timing
from pbem.history.formats import installed
from pbem.service.lobby import creating
from pbem.service.lobby.seat_specs import NewSeat
from pbem.service.scheduling import sweep
from pbem.web.pages.middleware import POLICY
from tests.support.system import to

DECK = "Card,Count\nArcher,20\nPirate,20\nWarrior,10\n"
MARKUP = '<img src=x id="in">\'{{7*7}}&amp;'


def asked(host, system):
    return host.seat(system.asked[0])


@pytest.mark.parametrize("ruleset", installed())
def test_the_hint_can_be_sent_move_after_move(host, system, ruleset):
    system.create(ruleset, "Ada", "Bot")
    system.work()
    page = host.seat(0)
    for _ in range(3):
        if system.game.status == "playing":
            prompt = system.game.prompt_for(0)
            # The button adds "end" itself.
            orders = page.press("Hint").box().removesuffix("end\n")
            page = page.press("Send and", orders=orders)
            assert (page.status, system.game.prompt_for(0) != prompt) == (200, True), page.text("#verdict")


def test_a_turn_stays_open_until_it_is_ended(host, system):
    system.create()
    system.play_on(2)
    [seat], page = system.asked, asked(host, system)
    page = page.press("Send and go on", orders="move my Warlord toward g7")
    assert ("It is still open" in page.words, page.box(), system.asked) == (True, "", [seat])
    for question in ("help", "say one moment", "card Archer"):
        assert (page.press("Send and end turn", orders=question).status, system.asked) == (200, [seat])
    assert "strength 1d4" in page.press("Send and go on", orders="card Archer").text("#verdict")
    page.press("Send and end turn")
    assert system.asked != [seat]


def test_a_check_plays_nothing_and_a_refusal_keeps_the_text(host, system):
    system.create()
    position, page = system.game.position, host.seat(0)
    checked = page.press("Check", orders="deck Crypt")
    assert ("Would work: deck Crypt" in checked.words, checked.box()) == (True, "deck Crypt")
    typed = "\ndeck Cript\n</textarea> é"
    refused = page.press("Send and finish", orders=typed)
    assert (refused.status, refused.box(), "deck Crypt" in refused.text("#verdict")) == (422, typed, True)
    assert page.press("Send and go on", orders=" ").status == 422
    assert system.game.position == position


def test_orders_from_an_outdated_page_are_kept_and_not_run(host, system):
    system.create()
    system.play_on(2)
    page, seat = asked(host, system), system.asked[0]
    system.send(seat, "move my Warlord toward g7")
    position, refused = system.game.position, page.press("Send and end turn", orders="end")
    assert (refused.status, refused.box(), system.game.position) == (409, "end", position)
    assert "The game has moved on" in refused.words
    assert refused.press("Send and end turn").status == 200


@pytest.mark.parametrize(
    ("button", "typed"),
    [
        ("Send and finish", {"orders": "deck Crypt"}),
        ("Send and go on", {"orders": "say hi"}),
        ("Send the", {"message": "hi"}),
    ],
)
def test_a_double_submit_acts_once(host, system, button, typed):
    system.create()
    page, position = host.seat(0), system.game.position
    with ThreadPoolExecutor(2) as pool:
        answers = list(pool.map(lambda _: page.press(button, **typed), range(3)))
    assert [answer.status for answer in answers] == [200] * 3
    assert system.game.position - position + len(system.service.directory.messages(system.id)) == 1


@pytest.mark.parametrize(
    "file", [None, DECK.encode(), DECK.encode("utf-16"), DECK.replace("\n", "\r").encode("utf-8-sig")]
)
def test_a_deck_is_pasted_or_uploaded(host, system, file):
    system.create(copy_limit=False)
    page = host.seat(0).press("Send and finish", file=file, orders="ready" if file else DECK)
    assert (page.status, system.asked) == (200, [1])
    system.send(1, "ready")
    assert {card.name for deck in system.game.play.state.decks[:1] for card in deck} == {"Archer", "Pirate", "Warrior"}


def test_a_file_that_cannot_be_used_is_refused_in_words(host, system):
    system.create()
    page = host.seat(0)
    refused = page.press("Send and finish", file=b"PK\x03\x04\x14\x01\x06", orders="ready")
    assert ("not plain text" in refused.words, refused.box()) == (True, "ready")
    assert (
        page.press("Send and finish", file=DECK.encode() + b"Zzzz,4\n", orders="ready").box() == f"{DECK}Zzzz,4\nready"
    )
    assert "That file is empty" in page.press("Send and finish", file=b"").words
    assert "more than the 256 kB" in page.press("Send and finish", file=b"Archer\n" * 40_000).words
    assert system.asked == [0, 1]


def test_standing_orders_are_set_out_of_turn(host, system):
    system.create()
    system.play_on(2)
    page = host.seat(1 - system.asked[0]).press("Send", orders="ask never")
    assert 'Your standing orders Set: "ask never"' in page.words


def test_messages_reach_only_their_addressee(host, system):
    system.create("warlords", "Ada", "Ben", "Cara")
    stamp = host.seat(2).get(f"/games/{system.id}/stamp").html
    page = host.seat(0).press("Send the message", message="Psst; end\nresign confirm", to="Ben")
    assert "to Ben alone" in page.text("#messages")
    assert "Psst; end resign confirm" in host.seat(1).text("#messages")
    assert ("Psst" in host.seat(2).html, host.seat(2).get(f"/games/{system.id}/stamp").html) == (False, stamp)
    refused = page.press("Send the message", message="x" * 2001)
    assert (refused.status, refused.box("message")) == (422, "x" * 2001)


def test_a_message_keeps_its_lines_and_the_form_its_addressee(host, system):
    system.create("warlords", "Ada", "Ben", "Cara")
    page = host.seat(0).press("Send the message", message=" One\n\n\n\n  two \x07 \n", to="Cara")
    page = page.press("Send the message", message="three")
    assert [node.text() for node in host.seat(2).tree.css(".said")] == ["One\n\ntwo", "three"]
    assert host.seat(1).tree.css(".said") == []


def test_a_message_is_unread_until_it_is_read_whatever_is_played(host, system):
    def count():
        return host.seat(0).text("#unread-count")

    def say(text):
        system.time += 60
        system.send(1, text)

    system.create()
    say("say one")
    system.play_on(4)
    old = host.seat(0)
    say("tell Ada: two")
    assert count() == "2 new messages"
    old.press("Mark as read")
    assert count() == "1 new message"
    host.seat(0).press("Send the message", message="Noted")
    assert count() == ""


@pytest.mark.parametrize("button", ["Propose to abandon", "Propose a draw", "Undo my last move"])
def test_what_no_other_player_could_refuse_is_confirmed_first(host, system, button):
    system.create("warlords", "Ada", "Bot")
    system.play_on(2)
    system.work()
    position, page = system.game.position, host.seat(0).press(button)
    assert ("takes effect at once" in page.words, system.game.position) == (True, position)
    assert "The proposal is carried" in page.press("Yes").words


def test_a_suggestion_mends_its_order_with_scripts_off(host, system):
    system.create()
    page = host.seat(0).press("Check", orders="ask never; deck Crypt?")
    assert page.press("deck Crypt").box() == "ask never; deck Crypt"


def test_names_and_messages_stay_text_under_a_strict_policy(host, system):
    seats = [NewSeat(MARKUP, "ada@example.org"), NewSeat("Ben", "ben@example.org")]
    system.id = creating.create(system.service, "warlords", seats, {}, Timing()).id
    system.play_on(4)
    host.seat(0).press("Send the message", message=MARKUP).follow("History").press("Propose", at="2", reason=MARKUP)
    game = host.seat(1)
    for page in game, game.follow("History"), game.get("/"), game.press("Check", orders=MARKUP):
        assert MARKUP in page.words
        assert page.tree.css("#in, style, [style], script:not([src])") == []
        assert not any(name.startswith("on") for node in page.tree.css("*") for name in node.attributes)
        assert page.headers["Content-Security-Policy"] == POLICY
    assert json.loads(game.tree.css_first("#orders").attributes["data-vocabulary"])["names"]
    assert "unsafe" not in POLICY


def test_going_away_and_coming_back(host, system):
    system.create()
    page = host.seat(0)
    assert "21 days away in all" in page.press("Stop my clock", until="2027-03-01").text(".bad")
    page = page.press("Stop my clock", until="2027-01-20")
    assert system.game.admin.away[0].day in (20, 21)
    assert "Your clock runs again" in page.press("I am back").words


def test_votes(host, system):
    system.create()
    system.play_on(2)
    host.seat(0).press("Propose a pause", pause="2027-01-25")
    stale = host.seat(1)
    assert "Ada proposes a pause" in stale.text(".vote")
    host.seat(0).press("Withdraw").press("Propose a draw")
    assert (stale.press("Vote yes").status, system.game.status) == (409, "playing")
    assert "refused" in host.seat(1).press("Vote no").words
    host.seat(1).press("Propose a pause", pause="2027-01-25")
    paused = host.seat(0).press("Vote yes")
    assert system.game.status == "paused"
    paused.press("Resume").press("Propose a ruling", correction="nonsense", reason="x")
    assert (system.game.status, system.game.admin.voting.open) == ("playing", None)
    host.seat(0).press("Propose to abandon")
    assert "Nobody has won" in host.seat(1).press("Vote yes").press("Yes, end the game").words


def test_starting_a_game_with_invitations(host, system):
    form = host.signed_in("ada@example.org").get("/new/warlords")
    choices = {
        "option.turn_limit": "50",
        "option.rules": "balanced",
        "timing.turn_hours": "48",
        "timing.weekends": "no",
    }
    others = "Ben <ben@example.org>\n\ncara@example.org, bot\n"
    page = form.press("Start the game", name="Queen Ada", others=others, **choices)
    assert form.press("Start the game", name="Queen Ada", others=others, **choices).url == page.url
    system.id = page.url[-8:]
    assert "Waiting for Ben and Cara to accept" in page.words
    assert "invites you" in to("Ben", system.letters()).subject
    host.seat(1).press("Accept", name="Benedict")
    assert "You have declined" in host.seat(2).press("Decline").press("Yes").words
    page.get(page.url).press("Replace", heir="bot").press("Yes")
    game = system.game
    assert (game.status, game.names[:2], game.timing.turn_hours) == ("playing", ("Queen Ada", "Benedict"), 48)
    assert (game.timing.weekends, game.play.setup.options.turn_limit) == (False, 50)


def test_an_organiser_without_a_seat_sees_no_secrets_and_can_call_a_game_off(host, system):
    home = host.signed_in("ada@example.org")
    page = home.get("/new/warlords").press("Start the game", others="ben@example.org\nbot", organise="on")
    assert page.get(f"{page.url}/history").status == 409
    assert "The game is called off" in page.press("Call the game off").press("Yes").text("h1")
    page = home.get("/new/warlords").press("Start the game", others="ben@example.org\nbot", organise="on")
    system.id = page.url[-8:]
    host.seat(0).press("Accept")
    system.play_on(2)
    while sweep.advance(system.service, system.id, deadlines=False):
        pass
    page, [deadline] = page.get(page.url), system.game.admin.deadlines.values()
    assert ("Your hand" in page.words, page.tree.css("#orders")) == (False, [])
    page.press("Extend", span="2 days")
    assert (system.game.admin.deadlines[deadline.prompt].at - deadline.at).days == 2


@pytest.mark.parametrize(
    ("typed", "why"),
    [
        ({"others": "Ben"}, "Ben needs a mail address"),
        ({"others": "5 bots"}, "takes 2 to 4 seats"),
        ({"option.turn_limit": "lots"}, "Turn limit must be a whole number"),
        ({"option.turn_limit": "0"}, "Turn limit must be a whole number from"),
        ({"timing.turn_hours": "0"}, 'Hours for a turn must be a whole number from 1 to 8760, not "0".'),
        ({"timing.zone": "Mars"}, "does not name one time zone"),
        ({"others": "ada@example.org"}, "ada@example.org is your own address"),
        ({"others": "Queen Ada <ADA@example.org>"}, "ada@example.org is your own address"),
        ({"others": "eve@example.org, eve@example.org"}, "Two seats have the same address, eve@example.org"),
    ],
)
def test_a_game_that_cannot_start_says_why_and_keeps_the_form(host, system, typed, why):
    typed = {"others": "bot", "name": "Queen Ada", **typed}
    page = host.signed_in("ada@example.org").get("/new/warlords").press("Start the game", **typed)
    assert (page.status, why in page.text(".bad"), page.box("others")) == (422, True, typed["others"])
    assert ('value="Queen Ada"' in page.html, system.store.games.newest()) == (True, [])


def test_an_organiser_changes_an_invitation_and_a_player_books_an_absence(host, system):
    page = host.signed_in("ada@example.org").get("/new/treasure").press("Start the game", others="ben@example.org")
    page = page.press("Invite", guest="bot").press("Change it", option="turn 2 days")
    assert ("Ben (ben@example.org)" in page.words, "2 days for a turn" in page.words) == (True, True)
    page = page.press("Remove the seat", leaver="Ben").press("Yes")
    system.id = system.store.games.newest()[0].id
    assert (system.game.names, system.game.timing.turn_hours) == (("Ada", "Bot"), 48)
    assert page.url.endswith(system.id)
    page = page.press("Book it", first="2027-02-01", last="2027-02-03")
    assert "You will be away from Mon 1 Feb 2027, 00:00 UTC until Wed 3 Feb" in page.words
    assert "You will be away" not in page.press("Cancel what is booked").words


@pytest.mark.parametrize(
    ("button", "typed", "played"),
    [
        ("Yes, play these", None, ["deck Crypt", "end"]),
        ("Send and finish", "yes", ["deck Crypt", "end"]),
        ("Send and finish", "2: ask never", ["deck Crypt", "ask never", "end"]),
        ("Send and go on", "drop 2", ["deck Crypt", "end"]),
        ("Send and go on", "deck Titans", ["deck Titans"]),
        ("Send and finish", "no", []),
    ],
)
def test_a_doubt_is_offered_back_and_can_be_agreed_to_or_mended(host, system, button, typed, played):
    system.create()
    page = host.seat(0).press("Send and finish", orders="deck Crypt\nsummon the <b>wibble")
    listed = [item.text() for item in page.tree.css("#verdict ol li")]
    assert (page.status, listed) == (422, ["deck Crypt", '(left out) "summon the <b>wibble"', "end"])
    assert (system.game.position, "Try: yes" in page.words, page.tree.css('[data-write="yes"]')) == (2, False, [])
    page.press(button, **({"orders": typed} if typed else {}))
    assert system.played(2) == played


def test_the_button_of_an_offer_that_was_replaced_plays_nothing(host, system):
    system.create()
    old, _ = (
        host.seat(0).press("Send and finish", orders=f"deck {deck}\nsummon wibble") for deck in ("Crypt", "Titans")
    )
    assert ("no longer open" in old.press("Yes, play these").text("#verdict"), system.game.position) == (True, 2)


def test_the_hint_in_the_box_says_why(host, system):
    system.create()
    reason, order = host.seat(0).press("Hint").box().splitlines()[:2]
    assert (reason.startswith("// Why: They keep missiles"), order.split()[0]) == (True, "block")
