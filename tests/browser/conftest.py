"""Browser fixtures. A console error or an external request on any page fails the test."""

import os
from urllib.parse import urlsplit

import pytest
from support.pages import render_page

from . import launchers
from .dependencies import MISSING_MODULE
from .firefox import FIREFOX_PATH, FirefoxTab, launch_firefox
from .page_helpers import PROJECTOR


def skip_or_fail(reason):
    """Skip the test, or fail it if METRICWISE_REQUIRE_BROWSER is set."""
    if os.environ.get("METRICWISE_REQUIRE_BROWSER"):
        pytest.fail(f"METRICWISE_REQUIRE_BROWSER is set. {reason}", pytrace=False)
    pytest.skip(reason)


def require_executable(path, name):
    if not path:
        skip_or_fail(f"This test requires `{name}` on PATH.")


# Session-scoped, so that it runs before the slow `site` and `handouts` fixtures.
@pytest.fixture(scope="session", autouse=True)
def browser_dependencies():
    if MISSING_MODULE:
        skip_or_fail(f"{MISSING_MODULE} is not installed. Run `uv run --group browser pytest`.")


# Not session-scoped: Playwright's event loop would conflict with the kernels of other tests.
@pytest.fixture(scope="module")
def browser():
    require_executable(launchers.CHROMIUM_PATH, "chromium")
    with launchers.launch_chromium() as browser:
        yield browser


@pytest.fixture(scope="session")
def firefox_connection(tmp_path_factory):
    require_executable(FIREFOX_PATH, "firefox-esr")
    with launch_firefox(tmp_path_factory.mktemp("firefox")) as connection:
        yield connection


@pytest.fixture
def open_cells(open_page, tmp_path):
    """Provide a function that renders cells as a page and opens it with the given options."""

    def render_and_open(context_options, *cells):
        path = tmp_path / "page.html"
        path.write_text(render_page(*cells), encoding="utf-8")
        return open_page(path.as_uri(), **context_options)

    return render_and_open


@pytest.fixture(params=["chromium", "firefox"])
def tab(request):
    """Provide a blank 1280 by 720 tab, parametrized over both browsers."""
    if request.param == "chromium":
        page = request.getfixturevalue("open_page")("about:blank", **PROJECTOR)
        page.on("dialog", lambda dialog: dialog.accept())
        yield page
        return
    connection = request.getfixturevalue("firefox_connection")
    connection.errors.clear()
    page = FirefoxTab(connection)
    page.set_viewport_size(PROJECTOR["viewport"])
    yield page
    page.close()
    # Firefox may lay out a partially parsed MathML formula and log a spurious error.
    assert not [error for error in connection.errors if "number of children" not in error]


@pytest.fixture
def open_page(browser):
    """Provide a function that opens a URL in a new context, with Playwright's context options."""
    pages, errors = [], []

    def record_request(request):
        target = urlsplit(request.url)
        if target.scheme not in {"file", "data", "blob"} and target.hostname != "127.0.0.1":
            errors.append(f"External request: {request.url}")

    def record_console_message(message):
        if message.type == "error":
            errors.append(f"Console error: {message.text} {message.location['url']}")

    def open_url(url, **options):
        page = browser.new_page(**{"viewport": {"width": 1280, "height": 1000}, **options})
        pages.append(page)
        page.set_default_timeout(launchers.TIMEOUT_SECONDS * 1000)
        page.on("request", record_request)
        page.on("console", record_console_message)
        page.on("pageerror", lambda error: errors.append(f"Script error: {error}"))
        page.goto(url)
        return page

    yield open_url
    errors_before_close = errors.copy()
    for page in pages:
        page.close()
    assert not errors_before_close
