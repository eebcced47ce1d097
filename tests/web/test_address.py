"""Links into a recording, reloading and Back, in a browser."""

import re

import pytest
from playwright.sync_api import Error, expect

from tests.web.site import ask, choose, clipboard, load, player, reload


def test_links_open_a_moment_a_line_and_a_chapter(long_site, visit):
    app, id = long_site.app, long_site.meeting.id
    lines, link = app.lines(id), f"{long_site.url}/?recording={id}"
    page = visit(long_site, at=f"?recording={id}&t={lines[700].start + 2}")
    expect(page.locator("#lines .marked")).to_have_text(lines[700].text)
    expect(page.locator("#lines .marked")).to_be_in_viewport()
    expect(page.locator("#scope")).to_have_text(long_site.meeting.title)
    page.get_by_role("button", name="Copy a link to this moment").click()
    assert clipboard(page) == f"{link}&t={lines[700].start:g}"

    chapter = app.chapters(id, count=37)[30]
    page.goto(f"{link}&chapter={chapter.id}")
    expect(page.locator(".chapter.unfolded .title")).to_have_text(re.compile(r"\w"))
    expect(page.locator(".chapter.unfolded")).to_be_in_viewport()
    expect(page.locator(".chapter.unfolded")).to_have_attribute("aria-current", "true")
    page.get_by_role("tab", name="Transcript").click()
    expect(page.locator("#lines .current")).to_have_attribute("data-line", str(chapter.lines[0]))

    for wrong, notice in (
        (f"{link}&t=99999", "time isn't in this recording"),
        (f"{link}&chapter=c1-2", "chapter has changed or is gone"),
        (f"{long_site.url}/?recording=gone", "isn't in this library"),
    ):
        page.goto(wrong)
        expect(page.locator("#toast")).to_contain_text(notice)


def test_a_link_cues_the_sound_and_a_phone_can_pause_it_from_the_chat(site, sample, visit):
    page = visit(site, at=f"?recording={sample.id}&t=2:05")
    page.wait_for_function("media.readyState > 0 && media.currentTime >= 125")
    assert player(page, "paused")
    assert player(page, "currentTime") < 126

    page.set_viewport_size({"width": 390, "height": 780})
    page.get_by_role("button", name="Play", exact=True).click()
    page.locator("#views").get_by_text("Chat").click()
    page.get_by_role("button", name="Stop playing").click()
    assert player(page, "paused")


def test_a_reload_keeps_the_depth_and_the_chapter_scope_and_back_stays_in_the_site(long_site, visit):
    app, meeting = long_site.app, long_site.meeting
    page = visit(long_site)
    choose(page, meeting.title)
    page.get_by_label("Number of chapters").fill("11")
    expect(page.locator(".chapter")).to_have_count(11)
    page.locator(".chapter .title").nth(2).click()
    page.locator(".unfolded").get_by_role("button", name="Ask", exact=True).click()
    page.wait_for_function("history.state.place.narrowed")
    expect(reload(page).locator(".chapter")).to_have_count(11)
    page.context.set_offline(True)
    with pytest.raises(Error, match="DISCONNECTED"):
        page.reload()
    page.context.set_offline(False)
    page.goto(f"{long_site.url}/?recording={meeting.id}")
    expect(load(page).locator(".chapter")).to_have_count(11)
    expect(page.locator("#narrow")).to_be_visible()

    app.rename_chapter(meeting.id, 7, "Another one", count=11)
    app.rename_chapter(meeting.id, 3, "This one", count=11)
    expect(page.locator("#narrow")).to_have_text("Only in “This one”")
    expect(ask(page, "Where is the spare key?")).not_to_contain_text("flowerpot")

    choose(page, "Budget")
    page.wait_for_url(re.compile(app.recording("Budget").id))
    page.go_back()
    expect(load(page).locator("#title")).to_have_text(meeting.title)
    expect(page.locator(".asked")).to_have_text("Where is the spare key?")
    expect(page.locator("#narrow")).to_have_text("Only in “This one”")
    expect(page.locator(".chapter")).to_have_count(11)

    app.move_chapter(meeting.id, 3, line=app.chapters(meeting.id, count=11)[2].lines[0] + 1, count=11)
    expect(page.locator("#narrow")).to_be_hidden()
    expect(page.locator("#toast")).to_contain_text("the chat is with the whole recording again")
    app.reset_chapters(meeting.id)
