import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.meetings import long_meeting
from tests.web.site import PATIENCE, Site, load


@pytest.fixture
def start(tmp_path, monkeypatch):
    """Starts a server on a free port of loopback. Those of one test share a data folder."""
    monkeypatch.setenv("GRADIO_TEMP_DIR", "")  # The server sets it, and this puts it back.
    sites = []

    def start(**settings):
        sites.append(Site(tmp_path / "home", **settings))
        return sites[-1]

    yield start
    for site in sites:
        site.stop()


@pytest.fixture
def site(start):
    return start()


@pytest.fixture
def sample(site):
    return site.app.add_sample()


@pytest.fixture(scope="package")
def long_site(tmp_path_factory):
    """One server for many tests, with a `meeting` of 90 minutes and four short ones. Leave it as you found it."""
    home = tmp_path_factory.mktemp("shared")
    with pytest.MonkeyPatch.context() as patch:  # It starts before the fixture that hides the developer's settings.
        for name in [name for name in os.environ if name.startswith(("TALKTREE_", "OPENAI_"))]:
            patch.delenv(name)
        patch.setenv("GRADIO_TEMP_DIR", "")
        patch.chdir(home)
        site = Site(home / "home")
    add, last = site.app.add_text, "The spare key is under the flowerpot. Noor paints the lighthouse in May."
    site.meeting = add(long_meeting(90, last=last), title="Town meeting", date="2026-01-12")
    add("Zoë O'Neill: We sing on Sunday.\nCy: I will bring the scores.", title="Choir")
    add("Dee: The roof costs more.\nEli: Then we wait.", title="Budget review", date="2026-03-12", collection="Board")
    add("Dee: The van is paid off.\nEli: That helps.", title="Budget", date="2026-03-01", collection="Board")
    add("Dee: Fees go up.\nEli: By how much?", title="The budget again", date="2026-06-01")
    yield site
    site.stop()


@pytest.fixture(scope="package")
def browser():
    names = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")
    path = next(filter(None, map(shutil.which, names)), None)
    if not path:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("Browser tests need Chromium on PATH.")
    expect.set_options(timeout=PATIENCE * 1000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def visit(browser):
    """Opens a site as a new visitor. The test fails if a script throws, or the page asks anything of another site."""
    contexts, faults = [], []

    def visit(site, *, at="", ready=True, width=1440, height=900, **options):
        contexts.append(browser.new_context(viewport={"width": width, "height": height}, **options))
        contexts[-1].grant_permissions(["clipboard-read", "clipboard-write"])
        page = contexts[-1].new_page()
        page.set_default_timeout(PATIENCE * 1000)
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on("console", lambda said: "Content Security Policy" in said.text and faults.append(said.text))
        page.on("request", lambda sent: site.url in sent.url or sent.url.startswith("data:") or faults.append(sent.url))
        page.goto(f"{site.url}/{at}")
        return load(page) if ready else page

    yield visit
    for context in contexts:
        context.close()
    assert not faults
