"""What waits for a person, on their home page; and the organiser's forms."""

import re
import secrets
from datetime import timedelta

import pytest

from pbem.service import paging
from pbem.service.lobby import creating
from pbem.service.lobby.seat_specs import NewSeat
from pbem.service.transactions.actor import OPERATOR
from pbem.service.transactions.committing import transact
from tests.support.club import beats
from tests.support.system import HOUR, to

ADA, BEN, CY, DEE = (f"{name}@example.org" for name in ("ada", "ben", "cy", "dee"))


@pytest.fixture
def inviting(host, system):
    page = host.signed_in(ADA).get("/new/warlords").press("Start the game", others=f"{BEN}\n{CY}")
    system.id = page.url[-8:]
    return page


@pytest.fixture
def running(host, system, inviting):
    for email in (BEN, CY):
        host.signed_in(email).press("Accept")
    system.play_on(4)
    system.letters()
    return inviting.get(inviting.url)


def test_an_invitation_is_declined_and_then_accepted_at_home(host, system, inviting):
    home = host.signed_in(BEN).press("Decline").press("Yes").get("/")
    assert "You are in" in home.press("Accept after all").words


def test_a_declined_seat_waits_for_the_organiser_and_is_preselected(host, system, inviting):
    assert "Choose the seat first" in inviting.press("Replace", heir=DEE).text(".bad")
    host.signed_in(CY).press("Decline").press("Yes")
    assert inviting.get(inviting.url).text("[name=leaver] [selected]") == "Cy (declined) Cy (declined)"
    home = inviting.get("/")
    assert re.search("Waiting for you .* Cy has declined", home.words)
    assert "Dee is invited" in home.press("Invite them", heir=DEE).words


def test_a_seat_that_somebody_holds_is_not_given_away_at_one_press(host, system, inviting):
    host.signed_in(CY).press("Decline").press("Yes")
    stale = inviting.get("/")
    host.signed_in(CY).press("Accept after all")
    assert "Cy has accepted" in stale.press("Invite them", heir=DEE).words
    assert "That is your own seat" in inviting.press("Replace", leaver="Ada", heir=DEE).words
    assert [row.email for row in system.store.games.seats(system.id)] == [ADA, BEN, CY]


def test_a_seat_is_asked_for_given_up_and_taken_with_no_mail(host, system, running):
    running.press("Replace", leaver="Ben", heir=DEE).press("Yes")
    asked = host.signed_in(BEN)
    assert "wants to give your seat as Ben to dee@example.org" in asked.text(".request")
    assert "has 4 days to accept" in asked.press("Give up my seat").press("Yes").text(".good")
    assert asked.press("Keep my seat").status == 409
    page = host.signed_in(DEE).press("Take the seat")
    assert (page.url.endswith(system.id), system.store.games.seats(system.id)[1].email) == (True, DEE)


def test_nobody_answers_for_another(host, system, running):
    running.press("Replace", leaver="Ben", heir="bot").press("Yes")
    id = host.signed_in(BEN).tree.css_first("[name=request]").attributes["value"]
    own = running.get("/settings").press("Change my address", address=DEE)
    assert (own.press("Confirm the change", request=id, sure="yes").status, system.game.admin.bots) == (409, {})


def test_a_vote_is_cast_at_home(host, system, running):
    running.press("Propose a pause", pause="2027-02-01")
    for email in (BEN, CY):
        home = host.signed_in(email)
        assert "Ada proposed a pause until Mon 1 Feb" in home.words
        home.press("Vote yes")
    assert system.game.status == "paused"


def test_a_held_mail_is_shown_before_it_is_confirmed(host, system):
    system.create()
    system.answer(to("Ada", system.letters()), "say: <b>hello</b>", From="ada@work.example")
    home = host.signed_in(ADA)
    assert re.search("ada@work.example.* say: <b>hello</b>", home.text(".request"))
    home.press("It was me")
    assert "<b>hello</b>" in to("Ben", system.letters()).words


def test_an_address_is_changed_on_the_pages(host, system):
    system.create()
    host.signed_in(ADA).get("/settings").press("Change my address", address=DEE).press("Confirm the change")
    host.signed_in(DEE).press("Move them here").press("Yes")
    assert system.store.games.seats(system.id)[0].email == DEE


def test_a_browser_that_was_left_open_cannot_erase(host, system):
    settings = host.signed_in(ADA).get("/settings")
    system.time += 2 * HOUR
    assert "sign in afresh" in settings.press("Ask to be erased").press("Erase my details").text(".bad")
    assert system.store.directory.person(ADA)
    assert "Your details are erased" in host.signed_in(ADA).press("Erase my details").press("Yes").words
    assert not system.store.directory.person(ADA)


@pytest.mark.parametrize("where", ["home", "seat"])
def test_a_finished_game_offers_a_rematch(host, system, where):
    system.create()
    system.send(1, "resign confirm")
    page = (host.signed_in(ADA) if where == "home" else host.seat(0)).press("Offer a rematch")
    assert ("Waiting for Ben to accept" in page.words, system.id in page.url) == (True, False)


def test_one_player_gets_more_time_and_is_told_how_much(host, system, running):
    [(prompt, before)], name = system.game.admin.deadlines.items(), system.game.names[system.asked[0]]
    advice = re.search(r'Try "(.+?)"', running.press("Extend", late=name, span="2").text(".bad"))[1]
    running.press("Extend", late=name, span=advice)
    assert system.game.admin.deadlines[prompt].at - before.at == timedelta(days=2)
    assert f"The organiser gave {name} 2 days more." in host.signed_in(BEN).get(f"{running.url}/history").words
    running.press("Extend", date="2027-02-01")
    assert "The organiser gave everyone until Mon 1 Feb 2027, 23:59 UTC." in host.seat(1).words


@pytest.mark.parametrize(
    ("button", "typed", "why"),
    [
        ("Extend", {}, "Give a length of time or a date."),
        ("Extend", {"span": "2 days", "date": "2027-02-01"}, "and not both."),
        ("Extend", {"span": "0 days"}, 'is less than an hour. Try "5 days".'),
        ("Extend", {"date": "2027-01-01"}, "is in the past."),
        ("Change it", {"option": "turn 0 hours"}, 'must be a whole number from 1 to 8760, not "0".'),
        ("Change it", {"option": "fast"}, 'such as "turn 2 days".'),
        ("Change it", {"option": "rules easy"}, ', not "easy".'),
        ("Invite", {"guest": "Dee"}, '"an open seat".'),
        ("Invite", {"guest": ADA}, "Name only the other players."),
        ("Replace", {"leaver": "Ben", "heir": "Dee"}, "Give the new player's mail address."),
    ],
)
def test_errors_fit_the_form(inviting, button, typed, why):
    assert why in (said := inviting.press(button, **typed).text(".bad"))
    assert said.count("Try") == why.count("Try")


def test_a_player_proposes_a_pace_and_resigns_by_buttons(host, system, running):
    page = host.signed_in(BEN).get(running.url)
    assert "a new pace (turn 5 days" in page.press("Propose a new pace", pace="turn 5 days").text(".vote")
    asked = page.press("Resign")
    assert system.game.play.pending.out == ()
    asked.press("Yes, resign")
    assert system.game.play.pending.out == (1,)


def test_a_substitute_is_added_before_the_game_begins(system, inviting):
    inviting.press("Add a substitute", substitute=DEE)
    assert system.store.games.row(system.id).substitutes == DEE


def test_a_rematch_that_deals_the_seats_afresh_opens_ones_own(host, system, monkeypatch):
    monkeypatch.setattr(secrets.SystemRandom, "sample", lambda self, seats, count: list(reversed(seats)))
    spec = creating.GameSpec("treasure", [NewSeat("Ada"), NewSeat("Ben", BEN)], is_anonymous=True)
    system.id = transact(system.service, OPERATOR, lambda uow: creating.new_game(uow, spec)).row.id
    system.send(1, "resign confirm")
    assert "Player 2 (you)" in host.seat(0).press("Offer a rematch").text(".heading")


@pytest.mark.parametrize("is_operator", [False, True])
def test_the_button_for_a_game_against_the_bot_is_easy_the_first_time(host, system, is_operator):
    home = (host.visitor().get(host.operator_link) if is_operator else host.signed_in(ADA)).get("/")
    for level, chosen in (
        ("easy", {}),
        ("normal", {}),
        ("easy", {"others": "easy bot"}),
        ("hard", {"others": "hard bot"}),
    ):
        page = home.get("/").press("Play against the bot", **chosen)
        assert system.service.game(page.url[-8:]).admin.bots == {1: level}
    assert "The levels are" in home.get("/").press("Play against the bot", others="a brutal bot").words


def test_games_come_a_page_at_a_time_with_the_most_urgent_first(host, system, monkeypatch):
    def create(hours, is_asked):
        system.create("treasure", timing={"turn_hours": hours})
        if not is_asked:
            system.send(0)
        return system.id

    def ids(page):
        return [link.attributes["href"][-8:] for link in page.tree.css(".rows > li > a")]

    monkeypatch.setattr(paging, "SHORT_PAGE", 2)
    later, soonest, as_late = create(50, True), create(10, True), create(50, True)
    others = [create(5, False) for _ in range(3)][::-1]
    finished = [beats(system, "Ada", "Ben") for _ in range(3)][::-1]
    home = host.signed_in(ADA)
    second = home.follow("More unfinished")
    third, older = second.follow("More unfinished"), home.follow("Older finished")
    assert ids(home) == [soonest, later, *finished[:2]]
    assert (ids(second), ids(third), ids(older)) == ([as_late, others[0]], others[1:], finished[2:])
    assert "More unfinished" not in third.words
    assert "no place in a list" in home.get("/?after=x").words
