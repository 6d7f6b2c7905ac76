"""Playing by taps and by keyboard, in Chromium."""

import re
from importlib import import_module
from types import SimpleNamespace

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from pbem.engine.choices import ChoiceGroup
from pbem.history.formats import Format, installed
from pbem.service.lobby import creating
from pbem.service.play.choices import choices
from tests.support.paths import ROOT
from tests.web.pages.browsing import answered, chip, fits, on_both_screens, press, settled, tap
from tests.web.pages.hosting import SHIPPED

WARLORD = '[data-piece="Red Warlord"]'
on_a_phone = pytest.mark.parametrize("page", ["phone"], indirect=True)


@pytest.fixture
def turn(page, host, system, monkeypatch):
    """Opens Ada's first real turn against the bot, with the same dice each time."""
    monkeypatch.setattr(creating, "secrets", SimpleNamespace(token_bytes=bytes))
    monkeypatch.syspath_prepend(ROOT / "examples/minefield")
    monkeypatch.setitem(installed(), "minefield", Format(import_module("pbem_minefield").Minefield()))

    def start(ruleset="warlords", moves=1):
        system.create(ruleset, "Ada", "Bot")
        system.play_on(moves)
        system.work()
        while system.game.prompt_for(0).question.pace != "turn":
            system.send(0, "pass")
            system.work()
        page.goto(host.link(0))
        answered(page)

    return start


def marked(page, mark, name="place"):
    return set(page.locator(f".board .{mark}").evaluate_all(f"all => all.map(each => each.dataset.{name})"))


def drafted(page):
    return page.locator("#box").input_value().splitlines()


def free_place(page):
    return min(marked(page, "reach") - marked(page, "paper [data-piece]"))


@on_both_screens
@pytest.mark.parametrize("ruleset", [*SHIPPED, "minefield"])
def test_a_turn_is_played_by_taps(page, system, turn, ruleset):
    turn(ruleset, moves=ruleset != "minefield")
    page.locator("#chips .piece").last.click()
    answered(page)
    place = free_place(page)
    tap(page, f'.reach[data-place="{place}"]')
    if not drafted(page):
        chip(page, place)
    [order] = drafted(page)
    expect(page.locator("#verdict .good")).to_contain_text(order)
    expect(page.locator("[value=finish]")).to_be_in_viewport()
    assert (place in order, fits(page), page.locator(".board .number").count() > 0) == (True, True, True)
    before = system.game.position
    settled(page)
    page.locator("[value=finish]").click()
    expect(page.locator("#story")).to_be_in_viewport()
    expect(page.locator("#box")).to_have_value("")
    assert system.played(before)[0] == order


@on_a_phone
def test_a_pieces_reach_is_marked_and_a_second_move_replaces_the_first(page, system, turn):
    turn()
    tap(page, WARLORD)
    reach = {choice.place for choice in choices(system.game, 0, piece="Red Warlord").choices if choice.place}
    assert (marked(page, "reach"), marked(page, "picked", "piece")) == (reach, {"Red Warlord"})
    first, second = min(reach), max(reach)
    tap(page, f'[data-place="{first}"]')
    expect(page.locator(WARLORD)).to_have_attribute("data-place", first)
    tap(page, WARLORD)
    tap(page, f'[data-place="{second}"]')
    assert drafted(page) == [f"move Red Warlord to {second}"]
    chip(page, "Undo")
    assert drafted(page) == [f"move Red Warlord to {first}"]
    tap(page, WARLORD)
    chip(page, "Remove")
    assert (drafted(page), page.locator(WARLORD).get_attribute("data-place")) == ([], "a13")


def test_a_tap_replaces_a_typed_move_and_works_beside_a_faulty_order(page, turn):
    turn()
    page.locator("#box").fill("summon Wibble\nask never; Warlord toward g7 // first\nend")
    tap(page, WARLORD)
    tap(page, '[data-place="b13"]')
    assert re.fullmatch(r"summon Wibble\|ask never; move Red Warlord to b13 // first\|end", "|".join(drafted(page)))
    expect(page.locator("#pointing")).to_contain_text("Your orders have a fault")


@on_a_phone
def test_a_tap_beyond_reach_says_why_and_a_place_is_named(page, turn):
    turn()
    tap(page, '[data-place="g7"]')
    expect(page.locator("#pointing")).to_have_text("g7: centre.")
    tap(page, WARLORD)
    tap(page, '[data-place="h13"]' if "h13" not in marked(page, "reach") else '[data-place="m8"]')
    assert (drafted(page), "can go" in page.locator("#pointing").inner_text()) == ([], True)


@on_a_phone
def test_a_card_is_played_from_the_tray_and_completion_offers_only_what_is_legal(page, system, turn):
    turn()
    summons = {choice.card for choice in choices(system.game, 0).choices if choice.verb == "summon"}
    page.locator("#box").press_sequentially("summon ")
    expect(page.locator("#suggestions button")).to_have_count(len(summons))
    assert set(page.locator("#suggestions button").all_inner_texts()) == summons
    page.locator("#box").fill("")
    page.locator("#box").blur()
    chip(page, card := min(summons))
    assert marked(page, "reach") == {"a12", "b13"}
    tap(page, '[data-place="b13"]')
    assert drafted(page) == [f"summon {card} at b13"]
    page.locator("#box").fill(f"summon {card} ")
    tap(page, WARLORD)
    assert (drafted(page), marked(page, "picked", "piece")) == ([f"summon {card} "], {"Red Warlord"})


@on_a_phone
def test_a_card_that_cannot_be_played_says_why(page, system, turn):
    turn()
    for square in ("a12", "b13"):
        card = next(c.card for c in choices(system.game, 0).choices if (c.verb, c.place) == ("summon", square))
        assert system.send(0, f"summon {card} at {square}").status == "accepted"
    page.reload()
    answered(page)
    card = page.locator("#chips .idle").first.inner_text()
    [problem] = system.send(0, f"play {card}", dry_run=True).problems
    chip(page, card)
    expect(page.locator("#pointing")).to_contain_text(problem.reason)


@on_a_phone
def test_citizens_tapped_onto_a_mine_work_it_and_can_be_sent_to_another(page, system, turn):
    turn("lshtg")
    page.locator("#box").focus()
    expect(page.locator("#suggestions").get_by_text("build", exact=True)).to_be_visible()
    system.send(0, "build 10 Citizen in Home\nend")
    system.work()
    page.reload()
    tap(page, "[data-on-place]")
    chip(page, re.compile(r"^\d+ Citizen$"))
    grounds = system.game.desk(0).imagine().grounds
    first, second = sorted(
        place for place in marked(page, "reach") if place in grounds and grounds[place].site == "mine"
    )[:2]
    tap(page, f'.reach[data-place="{first}"]')
    assert drafted(page)[0].startswith(f"work {first} with")
    home = page.locator('[data-piece="Home"]').get_attribute("data-place")
    tap(page, f'[data-on-place]:not([data-place="{home}"])')
    tap(page, f'.reach[data-place="{second}"]')
    assert [order.split()[:2] for order in drafted(page)] == [["work", second]]


@on_a_phone
def test_shooters_tapped_onto_an_enemy_fire(page, system, turn):
    turn("warleader")
    while not (shot := next((c for c in choices(system.game, 0).choices if c.verb == "fire"), None)):
        system.send(0, "end")
        system.work()
    page.reload()
    chip(page, shot.piece)
    assert shot.target in marked(page, "target", "piece")
    tap(page, f'[data-piece="{shot.target}"]')
    assert drafted(page) == [str(shot.order)]


@on_a_phone
def test_a_skipped_order_is_on_the_first_screen(page, turn):
    turn()
    page.locator("#box").fill("if my Warlord life < 2 then move my Warlord to b12")
    press(page, "Send and go on")
    expect(page.locator("#skipped")).to_be_in_viewport(ratio=1)
    expect(page.locator("#skipped")).to_contain_text("move my Warlord to b12")


def test_a_game_that_lists_no_choices_is_played_by_its_pictures_orders(page, system, turn, monkeypatch):
    turn("minefield", moves=0)
    reach = {choice.place for choice in choices(system.game, 0).choices if choice.place}
    monkeypatch.setattr(type(system.game.play.ruleset), "choices", lambda *_: [ChoiceGroup((), (), partial=True)])
    page.reload()
    tap(page, "[data-on-place]")
    assert marked(page, "reach") >= reach
    tap(page, f'[data-place="{(place := free_place(page))}"]')
    assert drafted(page) == [f"move to {place}"]


def test_a_game_with_no_picture_is_played_by_buttons(page, system, turn):
    turn("treasure", moves=0)
    chip(page, "dig b2")
    assert drafted(page) == ["dig b2"]


def test_a_tap_that_is_still_on_its_way_is_sent_with_the_turn(page, system, turn):
    turn()
    tap(page, WARLORD)
    before, place = system.game.position, free_place(page)
    with page.expect_navigation():
        page.evaluate(
            """place => {
                document.querySelector(`[data-place=${place}]`).dispatchEvent(new MouseEvent("click", {bubbles: true}));
                document.querySelector("[value=finish]").click();
            }""",
            place,
        )
    assert system.played(before) == [f"move Red Warlord to {place}", "end"]


def test_a_piece_is_moved_by_keyboard(page, turn):
    turn()
    page.get_by_role("application").focus()
    said = page.locator("#pointing")
    page.keyboard.press("ArrowDown")
    expect(said).to_contain_text("Warlord on a13")
    page.keyboard.press("Enter")
    answered(page)
    page.keyboard.press("ArrowRight")
    expect(said).to_have_text("b13: summoning square. Enter: move Red Warlord to b13.")
    page.keyboard.press("Enter")
    expect(page.locator("#box")).to_have_value("move Red Warlord to b13\n")
    expect(page.get_by_role("application")).to_be_focused()


@pytest.mark.parametrize(
    ("page", "ruleset"), [*zip(["phone", "desktop", "phone"], SHIPPED, strict=True)], indirect=["page"]
)
def test_axe_finds_nothing_wrong(page, system, turn, ruleset):
    turn(ruleset)
    page.locator("#box").fill("wibble the wobble")
    page.locator("#box").blur()
    page.locator("#chips .piece").last.click()
    answered(page)
    expect(page.locator("#verdict .bad")).to_be_visible()
    found = Axe().run(page)
    assert found.violations_count == 0, found.generate_report()
