"""The pages in Chromium, at a desktop's width and a phone's."""

import re

import pytest
from playwright.sync_api import expect

from pbem.engine.render.report import as_text
from tests.end_to_end.server import PATIENCE, Server
from tests.web.pages.browsing import fits, on_both_screens, press, settled, tap


@on_both_screens
def test_a_history_is_stepped_and_scrubbed(page, host, system):
    system.create()
    system.play_on(6)
    system.send(1, "resign confirm")
    last, heading = system.game.position, page.locator("#entry h2")

    def is_at(position):
        expect(heading).to_have_text(re.compile(rf"Position {position}\b"))
        expect(page).to_have_url(re.compile(rf"at={position}\b"))

    page.goto(host.link(0))
    page.get_by_role("link", name="History").click()
    is_at(last)
    for key, position in ("ArrowLeft", last - 1), ("Home", 1), ("ArrowLeft", 1), ("ArrowRight", 2), ("End", last):
        page.keyboard.press(key)
        is_at(position)
    board, slider = page.locator(".board").inner_html(), page.get_by_role("slider").bounding_box()
    middle = slider["y"] + slider["height"] / 2
    page.mouse.move(slider["x"] + slider["width"] - 8, middle)
    page.mouse.down()
    page.mouse.move(slider["x"] + 8 + (slider["width"] - 16) * 3 / (last - 1), middle, steps=4)
    page.mouse.up()
    is_at(4)
    assert (page.locator(".board").inner_html() != board, fits(page)) == (True, True)
    page.get_by_label("Whose view").select_option("Ben")
    expect(page.locator("#entry")).to_contain_text("As Ben saw it")
    page.get_by_role("link", name="Forward").click()
    is_at(5)
    page.reload()
    expect(page.locator("#entry")).to_contain_text(re.compile("Position 5.*As Ben saw it", re.S))
    page.locator('.timeline [data-at="4"]').click()
    is_at(4)
    press(page, "Propose the rewind")
    expect(page.locator(".vote")).to_contain_text("a rewind to position 4")


def test_completion_the_live_check_a_file_and_a_draft(page, host, system):
    system.create(copy_limit=False)
    page.goto(host.link(0))
    box, verdict = page.locator("#box"), page.locator("#verdict")
    box.press_sequentially("su")
    box.press("Tab")
    box.press_sequentially("zombie k")
    expect(page.locator("#usage")).to_contain_text("summon CARD")
    page.locator("#suggestions").get_by_text("Zombie Knight").click()
    expect(box).to_have_value("summon Zombie Knight ")
    box.fill("block ")
    tap(page, '[data-place="c11"]')
    expect(box).to_have_value(re.compile(r"block c11\s$"))
    box.fill("deck Crypt?")
    expect(verdict.locator(".bad")).to_contain_text("deck Crypt")
    settled(page)
    verdict.get_by_role("button", name="deck Crypt").click()
    expect(box).to_have_value("deck Crypt")
    box.fill("ready")
    page.locator("[type=file]").set_input_files(
        {"name": "deck.txt", "mimeType": "text/plain", "buffer": "25 Archer\r\n25 Pirate\r\n".encode("utf-16")}
    )
    expect(box).to_have_value("25 Archer\n25 Pirate\nready")
    expect(verdict.locator(".good")).to_contain_text("Would work")
    assert system.asked == [0, 1]
    system.send(1, "say are you there?")
    page.get_by_role("link", name="Show it").click()
    expect(page.locator("#messages")).to_contain_text("are you there?")
    expect(box).to_have_value("25 Archer\n25 Pirate\nready")


def test_the_page_follows_the_game(page, host, system):
    system.create()
    page.goto(host.link(0))
    press(page, "Just “ready”")
    expect(page.locator("h1")).to_contain_text("Waiting for Ben")
    system.send(1)
    expect(page.locator("main")).to_contain_text("What happened")


def test_orders_are_sent_with_scripts_off(browser, host, system):
    system.create()
    with browser.new_context(java_script_enabled=False) as context:
        page = context.new_page()
        page.goto(host.link(0))
        page.get_by_label("Your orders").fill("deck Crypt")
        press(page, "Send and finish")
        page.wait_for_url(re.compile("done="))
    assert system.asked == [1]


@pytest.mark.parametrize("page", ["phone"], indirect=True)
def test_the_reference_is_searched_while_typing(page, host):
    page.goto(f"{host.url}/rules/warlords")
    assert fits(page)
    page.get_by_role("link", name="Reference", exact=True).click()
    page.get_by_role("searchbox").fill("ZOMBIE kni")
    expect(page.locator("#catalog summary")).to_have_text(["Zombie Knight"])
    assert fits(page)


@pytest.mark.parametrize("page", ["phone"], indirect=True)
def test_the_lists_of_cards_and_units_are_short_on_a_phone_and_nothing_is_off_its_edge(page, host):
    overflowing = "() => [...document.querySelectorAll('.scroll')].filter(e => e.scrollWidth > e.clientWidth).length"
    lists = "lshtg-units", "warleader-units", "warlords-cards"
    for path in ("rules/warlords/reference", *(f"manual/games/{name}.md" for name in lists)):
        page.goto(f"{host.url}/{path}")
        assert (fits(page), page.evaluate(overflowing)) == (True, 0), path
        assert page.evaluate("document.documentElement.scrollHeight") < 10 * 740, path
    page.locator("summary", has_text="Beholder").click()
    expect(page.locator("details[open] p")).to_contain_text("Cost 5 Life 15 Strength 5 Speed 1 Text Missile Attack.")


def test_a_newcomer_is_in_a_game_in_two_clicks_and_answers_its_letter(page, tmp_path):
    server = Server(tmp_path)
    del server.settings["PBEM_PICTURES"]
    with server:
        while "operator-link" not in (line := server.process.stdout.readline()):
            assert line and "/open/" not in line
        page.goto((tmp_path / "pbem-data/operator-link").read_text().strip())
        page.locator(".tiles section", has_text="Warlords").get_by_role("button", name="Play against the bot").click()
        expect(page.locator("h1")).to_contain_text("The game begins")
        game = page.url
        page.get_by_role("link", name="Letters").click()
        for _ in range(PATIENCE):
            if page.locator(".rows a[href*=letters]").count():
                break
            page.wait_for_timeout(500)
            page.reload()
        page.locator(".rows a").last.click()
        letter = page.url
        page.get_by_label("Your answer").fill("ready")
        press(page, "Send it")
        page.goto(letter)
        picture = page.frame_locator("iframe").locator("img")
        assert picture.evaluate("image => image.decode().then(() => image.naturalWidth)")
        page.frame_locator("iframe").get_by_role("link", name="Your page for this game").click()
        expect(page).to_have_url(game)
        expect(page.locator("main")).to_contain_text('Carried out: "ready"')


def test_an_offer_is_played_by_its_button(page, host, system):
    system.create()
    page.goto(host.link(0))
    page.locator("#box").fill("deck Crypt?")
    press(page, "Send and finish")
    assert not system.game.has_sealed_orders(0)
    press(page, "Yes, play these")
    expect(page.locator("main")).to_contain_text("Waiting for Ben")
    assert system.game.has_sealed_orders(0)


def sign_in(page, host, email):
    page.context.clear_cookies()
    page.goto(host.sign_in_link(email))
    press(page, "That is me")


def test_the_pages_commit_and_reveal_by_themselves_in_a_game_with_invitations(page, host, system):
    sign_in(page, host, "ada@example.org")
    page.goto(f"{host.url}/new/warlords")
    page.locator("[name=others]").fill("ben@example.org")
    page.locator("[data-commits]").click()
    page.wait_for_url("**/games/*")
    system.id, here = page.url.rpartition("/")[2], page.url
    sign_in(page, host, "ben@example.org")
    page.goto(here)
    press(page, "Accept")
    for email in ("ben@example.org", "ada@example.org"):
        expect(page.locator("#orders")).to_be_visible()
        sign_in(page, host, email)
        page.goto(here)
        page.locator("#box").fill("ready")
        press(page, "Check")
        expect(page.locator("#verdict")).to_contain_text("Would work")
        assert len(system.game.admin.dice_sources.revealed) == (email == "ada@example.org")
        with page.expect_navigation():
            press(page, "Send and go on")
        expect(page.get_by_text("The receipt for your move")).to_be_visible()
    report = as_text(system.audit().sections())
    assert ("Ada: safe" in report, "Ben: safe" in report) == (True, True)


def test_a_page_commits_on_opening_a_game_that_began_without_it(page, host, system):
    system.create()
    with page.expect_response("**/commit"):
        page.goto(host.link(0))
    page.locator("#box").fill("ready")
    with page.expect_navigation():
        press(page, "Send and go on")
    system.send(1, "ready", entropy="chosen to suit")
    dice_sources = system.game.admin.dice_sources
    assert (list(dice_sources.revealed), dice_sources.entropy) == ([0], {})
