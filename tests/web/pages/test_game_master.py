"""The organiser's page, with scripts off."""

from tests.support.mastering import OLGA, mastered
from tests.support.system import to


def organising(host):
    return host.signed_in(OLGA).get(f"/games/{host.system.id}").follow("Organise")


def test_the_form_for_a_new_game_names_her_and_her_power(host, system):
    form = host.signed_in(OLGA).get("/new/warlords")
    form.press("Start the game", name="Olga K", others="ada@example.org\nbot", organise="on", decides="on")
    letter = to("Ada", system.letters())
    assert ("Olga K invites you" in letter.subject, "with no vote" in letter.words) == (True, True)


def test_only_the_organiser_has_the_page(host, system):
    mastered(system)
    player = host.seat(0)
    assert ("Organise" in player.text(".tabs"), player.get(f"/games/{system.id}/organise").status) == (False, 403)


def test_she_sees_who_is_late_and_nudges_them(host, system):
    mastered(system)
    name = system.game.names[system.asked[0]]
    system.wait(78)
    page = organising(host)
    assert (f"{name} Late" in page.text("#waiting"), f"{name} is late" in page.get("/").words) == (True, True)
    assert "they are reminded" in page.press(f"Nudge {name}").words
    assert f"The organiser nudged {name}" in to(name, system.letters()).words


def test_she_proposes_and_the_players_vote(host, system):
    mastered(system)
    page = organising(host).press("Propose this pace", turn="5 days")
    assert "once Ada and Ben agree" in page.words
    assert "5 days for a turn" in host.seat(0).text(".vote")
    page.press("Withdraw the proposal").follow("its history").press("Propose the rewind")
    for seat in (0, 1):
        host.seat(seat).press("Vote yes")
    assert (len(system.game.admin.rewinds), system.game.timing.turn_hours) == (1, 72)


def test_she_runs_a_game_to_its_end_and_its_rematch(host, system):
    mastered(system, "option master decides")
    page = organising(host).press("Announce it", announcement="<b>Last</b> round")
    assert "<b>Last</b> round" in host.seat(1).text("#messages")
    refused = page.press("Change the pace", turn="soon")
    assert (refused.status, 'value="soon"' in refused.html) == (422, True)
    page = page.press("Pause the game", until="2027-02-01")
    assert (system.game.status, "Resume the game" in host.seat(0).words) == ("paused", False)
    page = page.press("Resume the game").press(
        "Make the ruling", correction="set life of Ada's Warlord to 7", ruling_reason="x"
    )
    page = page.press("Yes, make it")
    assert system.game.play.state.warlord_of(0).life == 7
    asked = page.press("End the game", result="1")
    assert ("Ben as the winner" in asked.words, system.game.status) == (True, "playing")
    page = asked.press("Yes, end the game")
    assert page.follow("Download the export").raw.count(b"\n") == system.game.position + 1
    assert "The organiser exported" in page.follow("Verify the game").words
    assert "Waiting for Ada and Ben to accept" in page.press("Invite them to a rematch").words
    assert any("Olga K invites you" in letter.subject for letter in system.letters())
