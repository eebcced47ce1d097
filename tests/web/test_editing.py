"""Correcting and undoing in a browser, on a recording long enough that only part of it is ever drawn."""

import pytest
from playwright.sync_api import expect

from tests.meetings import long_meeting
from tests.web.site import choose, reload

ENDING = "Let’s ask Marya about the crane. Her café opens in May. Mariah knows it."
TEXT = long_meeting(40, last=ENDING)


@pytest.fixture
def id(site):
    return site.app.add_text(TEXT, title="Town", collection="Council").id


@pytest.fixture
def page(site, id, visit):
    page = visit(site)
    choose(page, "Town")
    return page


def open_tab(page, name):
    page.get_by_role("tab", name=name).click()


def find(page, text):
    page.get_by_label("Find in the transcript").fill(text)
    return page.locator("#lines .hit")


def test_a_line_is_found_edited_given_away_and_undone_after_a_reload(site, id, page):
    open_tab(page, "Transcript")
    expect(find(page, "LET'S ask").locator("mark")).to_have_text("Let’s ask")
    expect(find(page, "the crane her cafe").locator("mark")).to_have_text(["the crane.", "Her café"])
    expect(page.locator("#found")).to_have_text("1 of 1")

    find(page, "opens in May").dblclick()
    page.get_by_label("Words").fill("Her <b>bakery</b> opens in June.")
    page.get_by_label("Said by").fill("Marya Nowak")
    page.get_by_label("Words").press("Enter")
    turn = page.locator(".turn", has_text="Her <b>bakery</b> opens in June.")
    expect(turn.locator("header b")).to_have_text("Marya Nowak")
    expect(turn).to_be_in_viewport()
    expect(page.locator("#lines")).to_be_focused()
    expect(page.locator("#found")).to_have_text("No match")

    reload(page)
    expect(page.locator("#undo")).to_have_attribute("title", "Undo: Edit a line")
    open_tab(page, "Transcript")
    page.keyboard.press("Control+z")
    page.keyboard.press("Control+z")
    expect(page.locator("#toast")).to_have_text("Undone: Give a line to Marya Nowak")
    assert (site.app.lines(id)[-2].speaker, site.app.lines(id)[-2].text) == ("Ana Silva", "Her café opens in May.")
    page.keyboard.press("Control+Shift+z")
    expect(page.locator("#toast")).to_have_text("Redone: Give a line to Marya Nowak")

    find(page, "opens in May")
    turn = page.locator(".turn", has_text="opens in May")
    turn.get_by_role("button", name="Edit a line of this turn").click()
    expect(page.get_by_label("Words")).to_have_value("Her café opens in May.")
    page.keyboard.press("Escape")
    find(page, "about the crane")
    page.locator("#lines").press("e")
    expect(page.get_by_label("Words")).to_have_value("Let’s ask Marya about the crane.")
    page.keyboard.press("Escape")

    find(page, "Marya")
    page.get_by_role("button", name="Find and replace").click()
    page.get_by_label("Replace with").fill("Maria")
    expect(page.locator("#replace-matches ins")).to_have_text("Maria")
    expect(page.locator("#replace-all")).to_have_text("Replace 1 match")
    page.get_by_role("checkbox", name="Mariah").check()
    page.get_by_label("Remember for later recordings in Council").check()
    page.get_by_role("button", name="Replace 2 matches").click()
    expect(page.locator("#lines")).to_contain_text("Maria knows it.")
    page.get_by_role("button", name="Find and replace").click()
    page.get_by_text("Remembered replacements").click()
    page.get_by_role("button", name="Forget Mariah").click()
    expect(page.locator("#remembered li")).to_have_count(1)


def test_edits_keep_the_focus_and_a_title_that_fails_to_save(site, id, page):
    open_tab(page, "Chapters")
    rows = page.locator(".chapter")
    page.get_by_label("Number of chapters").fill("8")
    expect(rows).to_have_count(8)
    rows.nth(6).locator(".title").click()
    page.get_by_role("button", name="Merge with next").press("Enter")
    expect(rows).to_have_count(7)
    expect(rows.nth(6).locator(".title")).to_be_focused()  # The last chapter has no such button.
    page.keyboard.press("Control+z")
    expect(rows).to_have_count(8)

    page.route("**/chapters", lambda route: route.abort())
    page.locator(".unfolded").get_by_role("button", name="Rename").click()
    page.get_by_label("Chapter title").fill("Late harvest")
    page.keyboard.press("Enter")
    expect(page.locator(".unsaved")).to_contain_text("Not saved")
    site.app.edit_line(id, 0, "Good morning.")  # Every chapter's id changes, and the list is due for a redraw.
    expect(page.locator("#undo")).to_have_attribute("title", "Undo: Edit a line")
    page.unroute("**/chapters")
    expect(page.get_by_label("Chapter title")).to_have_value("Late harvest")
    page.keyboard.press("Enter")
    expect(rows.nth(6).locator(".title")).to_have_text("Late harvest")
    expect(rows.nth(6).locator(".title")).to_be_focused()

    open_tab(page, "Speakers")
    page.get_by_label("Merge Tom Baker into").select_option("Ana Silva")
    page.locator("#confirm-yes").click()
    expect(page.locator(".speaker")).to_have_count(1)
    expect(page.locator(".speaker .title")).to_be_focused()
    page.get_by_role("button", name="Set Tom Baker apart").press("Enter")
    expect(page.locator(".speaker")).to_have_count(2)
    expect(page.locator(".speaker .title", has_text="Ana Silva")).to_be_focused()


def test_a_corrected_file_replaces_the_transcript_and_a_second_part_is_joined(site, id, page, tmp_path):
    site.app.rename_chapter(id, 2, "Boats")
    (corrected := tmp_path / "corrected.txt").write_text(TEXT.replace("Marya", "Maria"), encoding="utf-8")
    page.locator("#files").set_input_files(corrected)
    page.locator("#duplicate").get_by_role("button", name="Replace the transcript").click()
    expect(page.locator("#undo")).to_have_attribute("title", "Undo: Replace the transcript")
    assert [recording.id for recording in site.app.recordings()] == [id]
    assert site.app.chapters(id)[1].title == "Boats"

    corrected.write_text(TEXT.replace("Marya", "Mara"), encoding="utf-8")
    open_tab(page, "Transcript")
    page.get_by_role("button", name="Replace the transcript with a corrected file").click()
    page.get_by_label("Corrected transcript").set_input_files(corrected)
    page.locator("#new-transcript").get_by_role("button", name="Replace").click()
    expect(page.locator("#new-transcript")).to_be_hidden()
    expect(find(page, "ask Mara")).to_be_in_viewport()

    site.app.add_text(long_meeting(2, seed=1, last="That closes the second part."), title="Town, later")
    expect(page.locator("#shelf")).to_contain_text("Town, later")
    find(page, "")
    page.get_by_role("button", name="Join with another part").click()
    page.get_by_label("Then remove that part").check()
    page.locator("#join").get_by_role("button", name="Join").click()
    expect(page.locator("#join")).to_be_hidden()
    expect(find(page, "closes the second part")).to_be_in_viewport()
    assert len(site.app.recordings()) == 1


def test_an_export_format_may_be_in_capitals(site):
    reply = site.client().get(f"/page/recordings/{site.app.add_text(long_meeting(1)).id}/export/VTT")
    assert reply.text.startswith("WEBVTT")
    assert reply.headers["content-disposition"].endswith(".vtt")
