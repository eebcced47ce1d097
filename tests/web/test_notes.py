"""The Notes tab in a browser."""

import threading

from playwright.sync_api import expect

from tests.summaries.models import diligent
from tests.summaries.recordings import bakery_text
from tests.web.site import clipboard


def test_minutes_are_edited_exported_and_written_in_the_background(start, visit, server):
    site, gate = start(model="fake", base_url=server.url, context_tokens=32_000), threading.Event()
    server.respond = lambda request: gate.wait(60) and diligent(request)
    id = site.app.add_text(bakery_text(), title="Bakery", upgrade=False).id
    page = visit(site, at=f"?recording={id}")
    page.click("#tab-notes")
    task = page.locator("#notes .entry", has_text="to the dealer")
    task.get_by_role("checkbox").check()
    expect(page.locator("#notes .done")).to_have_count(1)
    page.get_by_role("button", name="Add decision").click()
    page.fill("#note [name=text]", "Buy <i>more</i> yeast.")
    page.click("#note .primary")
    expect(page.locator("#notes [data-kind=decisions]")).to_contain_text("Buy <i>more</i> yeast.")
    page.select_option("#notes-template", "email")
    expect(page.locator("#notes-body")).to_contain_text("Hi all,")
    page.click("#notes-copy")
    expect(page.locator("#toast")).to_be_visible()
    assert "Hi all," in clipboard(page) and "- [x] " in clipboard(page)
    with page.expect_download() as download:
        page.get_by_role("button", name="Download as Word").click()
    assert download.value.suggested_filename == "Bakery.docx"

    page.get_by_role("button", name="Write them").click()
    expect(page.locator("#background-work")).to_contain_text("Bakery")
    gate.set()
    expect(page.locator("#notes-body")).to_contain_text("Written by fake")
    expect(page.locator("#background-work")).to_be_hidden()
    expect(page.locator("#notes .done")).to_have_count(1)
    task.locator(".moment").click()
    expect(page.locator("#lines .marked").last).to_contain_text("dealer")
