"""What the tests in a browser share."""

import pytest
from playwright.sync_api import expect

from tests.end_to_end.server import PATIENCE

SCREENS = {
    "desktop": {"viewport": {"width": 1280, "height": 800}},
    "phone": {"viewport": {"width": 360, "height": 720}, "is_mobile": True, "has_touch": True, "color_scheme": "dark"},
}
# Tests follow one another on new ports, and need no process for each.
FLAGS = ["--disable-gpu", "--disable-quic", "--disable-site-isolation-trials"]
on_both_screens = pytest.mark.parametrize("page", SCREENS, indirect=True)
expect.set_options(timeout=PATIENCE * 1000)


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]


def settled(page):
    """Skips the moment in which a new page's forms take no click."""
    page.wait_for_load_state()
    page.evaluate("document.getAnimations().forEach(animation => animation.finish())")


def press(page, name):
    settled(page)
    page.get_by_role("button", name=name).click()


def answered(page):
    """Waits until the game page has dealt with every tap."""
    expect(page.locator("#chips")).to_have_attribute("aria-busy", "false")


def tap(page, selector):
    """On whatever is drawn at its centre, as a finger would."""
    answered(page)
    target = page.locator(f".board {selector}").first
    target.evaluate("element => element.scrollIntoView({block: 'nearest', inline: 'nearest'})")
    box = target.bounding_box()
    page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    answered(page)


def chip(page, words):
    answered(page)
    page.locator("#chips").get_by_role("button", name=words).first.click()
    answered(page)
