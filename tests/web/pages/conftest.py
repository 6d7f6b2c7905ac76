from contextlib import suppress
from functools import cache

import pytest
from playwright.sync_api import sync_playwright

from tests.end_to_end.server import PATIENCE
from tests.support.needs import need_program
from tests.web.pages.browsing import FLAGS, SCREENS
from tests.web.pages.hosting import Host


@pytest.fixture
def host(system):
    with Host(system) as host:
        yield host


@pytest.fixture(scope="module")
def browser():
    path = need_program("chromium", "chromium")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=FLAGS)
        yield browser
        browser.close()


@pytest.fixture(scope="module")
def tab(browser):
    """One for each screen, since opening it is most of a test's cost."""
    return cache(lambda screen: browser.new_context(**SCREENS[screen]).new_page())


@pytest.fixture
def page(tab, request):
    """Fails on a script's error, and on whatever the content security policy refuses."""
    page, complaints = tab(getattr(request, "param", "desktop")), []
    page.set_default_timeout(PATIENCE * 1000)
    page.on("pageerror", lambda error: complaints.append(error.message))
    page.on("console", lambda message: "Content Security Policy" in message.text and complaints.append(message.text))
    yield page
    # The browser aborts this if the page is in the middle of a navigation of its own.
    with suppress(Exception):
        page.goto("about:blank")
    page.goto("about:blank")
    page.context.clear_cookies()
    assert complaints == []
