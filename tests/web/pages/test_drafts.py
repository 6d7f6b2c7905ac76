"""In a browser, nothing typed is lost and nothing happens twice."""

import pytest
from playwright.sync_api import expect

from tests.web.pages.browsing import press, settled

ORDERS, MESSAGE = "move my Warlord toward g7", "Shall we\ngang up?"


@pytest.fixture
def seat(system):
    system.create("warlords", "Ada", "Ben", "Cara")
    system.play_on(3)
    return system.asked[0]


@pytest.mark.parametrize("has_scripts", [True, False])
def test_a_second_click_that_lands_on_the_next_page_plays_nothing(browser, host, system, has_scripts):
    system.create("warlords", "Ada", "Bot")
    system.play_on(1)
    system.work()
    with browser.new_context(java_script_enabled=has_scripts) as context:
        page, before = context.new_page(), system.game.position
        page.goto(host.link(0))
        with page.expect_navigation(wait_until="commit"):
            page.locator("[value=finish]").click()
        button = page.locator("[value=finish]")
        button.click(force=True, no_wait_after=True)
        # A third, once the page takes clicks, shows whether the second was played.
        page.get_by_label("Your orders").fill("ask never")
        with page.expect_navigation():
            page.locator("[value=send]").click()
    assert system.played(before) == ["end", "ask never"]


def test_orders_and_a_message_outlive_the_tab_and_each_other(page, host, system, seat):
    other = system.game.names[(seat + 1) % 3]
    with page.context.new_page() as closed:
        closed.goto(host.link(seat))
        closed.locator("#box").fill(ORDERS)
        closed.get_by_label("Your message").fill(MESSAGE)
        closed.get_by_label("To whom").select_option(other)
    page.goto(host.link(seat))
    expect(page.locator("#box")).to_have_value(ORDERS)
    press(page, "Send and go on")
    expect(page.locator("main")).to_contain_text("Carried out")
    expect(page.get_by_label("Your message")).to_have_value(MESSAGE)
    expect(page.locator("#box")).to_have_value("")
    page.locator("#box").fill("ask never")
    press(page, "Send the message")
    expect(page.locator(".said")).to_have_js_property("innerText", MESSAGE)
    expect(page.locator("#box")).to_have_value("ask never")
    expect(page.get_by_label("Your message")).to_have_value("")
    expect(page.get_by_label("To whom")).to_have_value(other)
    assert "gang up" not in host.seat((seat + 2) % 3).words


@pytest.mark.parametrize("arrives", [True, False])
def test_a_draft_whose_answer_was_lost_comes_back_only_if_it_was_not_played(page, host, system, seat, arrives):
    page.goto(host.link(seat))
    here, before = page.url, system.game.position
    page.locator("#box").fill(ORDERS)
    page.get_by_label("Your message").fill(MESSAGE)

    def lose(route):
        if arrives:
            route.fetch(max_redirects=0)
        route.fulfill(status=502, body="Bad gateway")

    page.route(here, lose, times=1)
    press(page, "Send and go on")
    expect(page.locator("body")).to_have_text("Bad gateway")
    page.goto(here)
    page.wait_for_function("text => Object.values(localStorage).join().includes('toward') === !!text", arg=not arrives)
    expect(page.locator("#box")).to_have_value("" if arrives else ORDERS)
    assert len(system.played(before)) == arrives


def test_a_draft_that_is_sent_from_one_tab_leaves_the_other(page, host, seat):
    page.goto(host.link(seat))
    with page.context.new_page() as second:
        second.goto(page.url)
        second.get_by_label("Your message").fill(MESSAGE)
        expect(page.get_by_label("Your message")).to_have_value(MESSAGE)
        press(second, "Send the message")
        expect(page.get_by_label("Your message")).to_have_value("")


def test_signing_out_removes_the_drafts(page, host, seat):
    page.goto(host.link(seat))
    page.locator("#box").fill(ORDERS)
    page.goto(f"{host.url}/")
    assert ORDERS in page.evaluate("Object.values(localStorage).join()")
    with page.expect_navigation():
        press(page, "Forget my codes")
    assert ORDERS not in page.evaluate("Object.values(localStorage).join()")


def test_a_suggestion_keeps_the_rest_of_its_line(page, host, system, seat):
    page.goto(host.link(seat))
    page.locator("#box").fill("ask never, then move my Warlord to g7")
    fix = page.locator("#verdict [name=mend]")
    order = fix.inner_text()
    settled(page)
    fix.click()
    expect(page.locator("#box")).to_have_value(f"ask never, then {order}")


def test_messages_are_unread_until_they_have_been_on_the_screen(page, host, system, seat):
    system.send((seat + 1) % 3, "say hello")
    page.goto(host.link(seat))
    badge = page.get_by_role("link", name="1 new message")
    badge.click()
    expect(badge).to_have_count(0)
    assert "new message" not in host.seat(seat).text("h1")
