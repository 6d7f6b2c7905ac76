"""The page that `pbem replay` writes, opened from a file in Chromium."""

import re

import pytest
from click.testing import CliRunner
from playwright.sync_api import expect

from pbem.cli import main
from pbem.engine.render.report import lines_of
from pbem.history import events
from pbem.history.reports.seen import Reader
from pbem.history.reports.story import UNSEEN
from pbem.service.audit import histories, past
from pbem.service.lobby import creating
from pbem.service.lobby.seat_specs import NewSeat
from pbem.service.play import reports
from pbem.service.play.voting import votes
from tests.web.pages.browsing import (
    fits,
    on_both_screens,
    press,
)
from tests.web.pages.hosting import SHIPPED

NAMES = "<img src=x onerror=alert(1)>", '</script><b id="x">&amp;'
REASON = "</script><script>alert(2)</script> {{ 7*7 }} <!-- " + "w" * 200


def written(system, folder):
    (folder / "game.jsonl").write_bytes(system.export())
    arguments = ["replay", str(folder / "game.jsonl"), "-o", str(folder / "game.html")]
    assert CliRunner().invoke(main, arguments, catch_exceptions=False).exit_code == 0
    return (folder / "game.html").as_uri()


@pytest.fixture
def rewound(system, tmp_path):
    """Positions 5 and 6 are undone by 7."""
    seats = [NewSeat(name) for name in NAMES]
    system.id = creating.create(system.service, "warlords", seats, {"pace": "express"}, events.Timing()).id
    system.play_on(4)
    system.as_operator(lambda update: votes.propose(update, events.Rewind(4), REASON))
    system.play_on(1)
    return written(system, tmp_path)


def is_at(page, position):
    expect(page.locator("#entry h2")).to_have_text(re.compile(rf"^Position {position}\b"))
    expect(page.locator("#number")).to_have_text(str(position))


@on_both_screens
def test_keys_buttons_the_slider_and_the_list_step_through_the_game(page, rewound):
    page.goto(rewound)
    is_at(page, 2)
    for key, position in ("ArrowRight", 3), ("End", 8), ("ArrowRight", 8), ("ArrowLeft", 7), ("Home", 1):
        page.keyboard.press(key)
        is_at(page, position)
    for name, position in ("Back", 1), ("Forward", 2), ("The end", 8), ("Back", 7), ("The beginning", 1):
        press(page, name)
        is_at(page, position)
    page.get_by_role("slider").fill("5")
    is_at(page, 5)
    expect(page.get_by_text("Undone by a rewind")).to_be_visible()
    page.get_by_role("slider").press("ArrowLeft")
    is_at(page, 4)
    expect(page.get_by_text("Undone by a rewind")).to_have_count(0)
    page.get_by_text("Every move").click()
    expect(page.locator("#timeline .undone b")).to_have_text(["5", "6"])
    page.locator("#timeline a").nth(6).click()
    is_at(page, 7)
    assert fits(page)
    expect(page.locator("#report")).not_to_contain_text("Your hand")
    page.keyboard.press("v")
    expect(page.locator("#report")).to_contain_text("Your hand")
    page.wait_for_url(re.compile("#at=7&view=1$"))
    page.reload()
    is_at(page, 7)
    assert (page.get_by_label("Whose view").input_value(), fits(page)) == (f"As {NAMES[0]}", True)


def test_names_and_reasons_stay_text_and_nothing_is_fetched(page, rewound):
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    page.goto(f"{rewound}#at=7")
    page.get_by_text("Every move").click()
    for view in range(4):
        page.get_by_label("Whose view").select_option(index=view)
        expect(page.locator("#entry")).to_contain_text(REASON)
        expect(page.locator("#report")).to_contain_text(NAMES[view == 1])
        assert (page.locator("img, #x").count(), page.locator("script").count()) == (0, 2)
    assert (page.title(), set(asked)) == (f"Warlords: {NAMES[0]} and {NAMES[1]}", {rewound})


@pytest.mark.parametrize("ruleset", SHIPPED)
def test_each_view_is_what_the_server_shows_that_seat(page, system, tmp_path, ruleset):
    system.create(ruleset)
    system.play_on(4)
    page.goto(written(system, tmp_path))
    is_at(page, 2)
    parsed = "svg => Object.assign(document.createElement('div'), {innerHTML: svg}).innerHTML"
    for view, reader in enumerate(map(Reader, (None, 0, 1))):
        page.get_by_label("Whose view").select_option(index=view)
        for at in range(2, system.game.position + 1):
            page.get_by_role("slider").fill(str(at))
            then, [entry] = system.as_operator(lambda update, a=at, r=reader: histories.step(update, a, [r]))
            orders = [f'Orders: "{"; ".join(entry.orders)}"'] * bool(entry.orders)
            told = [*orders, *entry.lines] or [UNSEEN]
            assert page.locator("#entry li").all_text_contents() == [*told, *(line.text for line in entry.dice)]
            blocks = [block for section in past.described(then, reader) for block in section.blocks]
            report = page.locator("#report").text_content()
            assert [line for line in lines_of(b for b in blocks if not hasattr(b, "rows")) if line not in report] == []
            if system.service.seen(then, reader, at - 1)[0].facts:
                picture = reports.picture(system.service, then, reader, at - 1)
                assert page.locator("#picture").inner_html() == page.evaluate(parsed, picture.svg if picture else "")
