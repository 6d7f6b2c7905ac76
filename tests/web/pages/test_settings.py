"""The settings page, dates in a reader's zone, and the way back after signing in."""

import re
from datetime import UTC, datetime

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.support.system import to
from tests.web.pages.browsing import fits, press

ADA = "ada@example.org"


@pytest.fixture
def settings(host, system):
    system.create()
    system.letters()
    return host.signed_in(ADA).follow("Settings")


def link_in(letter):
    return re.search(r"http\S+signin-\w+", letter.text)[0]


@pytest.mark.parametrize(("typed", "time"), [("Mumbai", "13:30 IST"), ("UTC+5:30", "13:30 UTC+05:30")])
def test_a_zone_is_shown_afterwards_and_used_in_letters(settings, system, typed, time):
    page = settings.press("Set the zone", zone=typed).get("/settings")
    assert time in page.text("#zone")
    system.play_on(3)
    assert time in [letter for letter in system.letters() if letter.to == ADA][-1].words


def test_the_zone_that_an_error_suggests_is_taken(settings):
    advice = re.search(r'Try "(.+?)"', settings.press("Set the zone", zone="Mumbay").text(".bad"))[1]
    assert "Asia/Kolkata" in settings.press("Set the zone", zone=advice).text(".good")


def test_the_digest_changes_only_when_asked_to(settings, system, host):
    box = host.signed_in(ADA).get(f"/games/{system.id}")
    assert "The digest is off" in box.press("Send and go on", orders="digest").words
    assert "The digest is on" in settings.press("Turn it on").text("#mail")
    assert "The digest is on" in box.press("Send and go on", orders="my settings").words


def test_stopped_mail_is_warned_of_everywhere_until_it_is_started(settings, system, host):
    page = settings.press("Stop my mail").press("Yes")
    pages = [page, page.get("/"), page.get(f"/games/{system.id}/history"), host.seat(0)]
    assert all("Your deadlines still run" in each.text("#mail-off") for each in pages)
    assert not host.seat(1).text("#mail-off")
    assert not page.get("/").press("Start my mail again").text("#mail-off")


def test_an_absence_covers_all_games_or_none(settings, system):
    first, second = system.id, system.create(timing={"away_days": 3})
    refused = settings.press("Stop my clock", last="2027-01-25")
    assert (f"In game {second}" in refused.text(".bad"), system.service.game(first).admin.away) == (True, {})
    page = settings.press("Stop my clock", last="2027-01-16")
    assert page.text("#absences").count("away until Sat 16 Jan") == 2
    assert page.press("I am back").text("#absences").count("away until") == 1


def test_an_absence_that_ends_before_it_starts_is_called_that(settings, host):
    for page in (
        settings.press("Stop my clock", first="2027-02-10", last="2027-02-05"),
        host.seat(0).press("Book it", first="2027-02-10", last="2027-02-05"),
        host.seat(0).press("Send and go on", orders="away from 10 to 5 February"),
    ):
        assert "would end on 5 February 2027, before it starts on 10 February 2027" in page.text(".bad")


def test_a_stale_button_ends_no_other_absence(settings, system, host):
    away = host.seat(0).press("Stop my clock", until="2027-01-16")
    booked = away.press("Book it", first="2027-01-18", last="2027-01-22")
    system.wait(4 * 24)
    assert "That absence has begun" in booked.press("Cancel what is booked").text(".bad")
    assert "has changed since that page" in away.press("I am back").text(".bad")
    assert system.game.admin.away[0] == datetime(2027, 1, 22, 23, 59, tzinfo=UTC)


def test_the_notice_of_a_booking_is_in_each_readers_zone(settings, system, host):
    settings.press("Set the zone", zone="Tokyo")
    host.seat(1).press("Book it", first="2027-01-18", last="2027-01-22")
    words = "Ben will be away from Mon 18 Jan 2027, 09:00 JST until Sat 23 Jan 2027, 08:59 JST."
    assert (words in host.seat(0).text("#messages"), words in to("Ada", system.letters()).words) == (True, True)
    assert "Mon 18 Jan 2027, 00:00 UTC" in host.seat(1).text("#messages")


@pytest.mark.parametrize("path", ["/settings", "/new/warlords?open=1", "/games/{}/history?at=1"])
def test_signing_in_leads_to_the_page_that_was_asked_for(settings, host, system, path):
    path = path.format(system.id)
    host.visitor().get(path).press("Mail me a link", email="typo@example.org").press("Mail me a link", email=ADA)
    page = host.visitor().get(link_in(to("Ada", system.letters()))).press("That is me")
    assert (page.status, page.url) == (200, host.url + path)


@pytest.mark.parametrize("path", ["//example.org/", "/\\example.org", "https://example.org/", "/\t/example.org"])
def test_signing_in_never_leads_to_another_site(host, system, path):
    host.visitor().get("/sign-in").press("Mail me a link", email=ADA, next=path)
    assert [row.label for row in system.store.directory.tokens_of(ADA)] == [""]


def test_a_webhook_is_added_and_removed(settings, system):
    assert settings.press("Add the webhook", url="ftp://x").status == 422
    page = settings.press("Add the webhook", url="https://hooks.example/ada")
    assert system.store.webhooks.of(ADA)[0].secret in page.text(".good")
    assert "hooks.example" not in page.press("Remove").words


def test_a_new_user_on_a_phone_gets_its_zone(browser, host, system):
    system.create()
    with browser.new_context(viewport={"width": 390, "height": 720}, timezone_id="Asia/Tokyo") as context:
        page = context.new_page()
        page.goto(host.sign_in_link(ADA))
        press(page, "That is me")
        page.get_by_role("link", name="Settings").click()
        expect(page.locator("#zone")).to_contain_text("Asia/Tokyo, where it is Fri 15 Jan 2027, 17:00 JST")
        assert (fits(page), Axe().run(page).generate_report().count("Rule Violated")) == (True, 0)
