"""The player, transcript, chapters and speakers, in a browser."""

import av
import numpy as np
from playwright.sync_api import expect

from tests.web.site import answered, ask, choose, clipboard, player


def test_the_transcript_seeks_follows_and_is_searched(site, sample, visit):
    lines = site.app.lines(sample.id)
    page = visit(site)
    choose(page, sample.title)
    page.get_by_role("tab", name="Transcript").click()
    page.get_by_label("Find in the transcript").fill("WARRANTY")
    hits = [line for line in lines if "warranty" in line.text.lower()]
    page.keyboard.press("Enter")
    expect(page.locator("#found")).to_have_text(f"2 of {len(hits)}")
    expect(page.locator("#lines .hit")).to_be_in_viewport()

    page.locator("#lines .hit").click()
    assert abs(player(page, "currentTime") - hits[1].start) < 5
    page.wait_for_function("n => document.querySelector('#lines .current').dataset.line > n", arg=hits[1].number)

    page.get_by_role("button", name="Pause").click()
    steel = next(line for line in lines if "price of steel" in line.text)
    page.evaluate("time => media.currentTime = time", steel.end - 0.5)
    expect(page.locator("#lines .current")).to_have_text(steel.text)
    expect(page.locator("#lines .current")).to_be_in_viewport()
    page.get_by_role("button", name="What was just said?").click()
    expect(page.locator(".answer")).to_contain_text("price of steel")


def test_eight_chapters_are_split_merged_renamed_and_exported(site, sample, visit):
    page = visit(site)
    choose(page, sample.title)
    rows, depths = page.locator(".chapter"), site.app.depths(sample.id)
    expect(rows).to_have_count(depths[site.app.natural_depth(sample.id)])
    expect(page.locator("#lanes > div")).to_have_count(3)
    page.get_by_label("Depth").fill("1")
    expect(rows).to_have_count(depths[1])
    expect(page.locator("#levels .shown i")).to_have_count(depths[1])

    page.get_by_label("Number of chapters").fill("8")
    expect(rows).to_have_count(8)
    rows.nth(1).locator(".title").click()
    second = site.app.summary(sample.id, count=8)[1]
    expect(page.locator(".summary")).to_contain_text(second.points[0].text)
    page.get_by_role("button", name="Split", exact=True).click()
    expect(rows).to_have_count(9)
    rows.nth(4).locator(".title").click()
    page.get_by_role("button", name="Merge with next").click()
    expect(rows).to_have_count(8)
    page.locator(".unfolded").get_by_role("button", name="Rename").click()
    page.get_by_label("Chapter title").fill("Cold batteries")
    page.keyboard.press("Enter")
    expect(rows.nth(4).locator(".title")).to_have_text("Cold batteries")

    page.get_by_role("button", name="Export").click()
    page.get_by_role("button", name="Copy YouTube description").click()
    assert clipboard(page) == site.app.export(sample.id, "youtube", count=8)
    assert " Cold batteries\n" in clipboard(page)
    with page.expect_download() as download:
        page.get_by_role("button", name="Download SRT").click()
    assert download.value.suggested_filename == f"{sample.title}.srt"
    assert download.value.path().read_text() == site.app.export(sample.id, "srt")
    page.keyboard.press("Escape")

    page.get_by_role("button", name="Reset all chapter edits").click()
    page.locator("#confirm-yes").click()
    expect(page.locator("#chapter-list")).not_to_contain_text("Cold batteries")


def test_a_chapter_plays_splits_at_the_playhead_and_scopes_the_chat(site, sample, visit):
    page = visit(site)
    choose(page, sample.title)
    chapters, lines = site.app.chapters(sample.id), site.app.lines(sample.id)
    last = page.locator(".chapter").nth(len(chapters) - 1)
    last.locator(".moment").click()
    expect(last).to_have_attribute("aria-current", "true")
    assert chapters[-1].start <= player(page, "currentTime")
    expect(page.locator("#caption")).not_to_be_empty()

    page.get_by_role("button", name="Pause").click()
    line = lines[-2]
    page.evaluate("time => media.currentTime = time", line.start + 0.2)
    expect(page.locator("#caption")).to_contain_text(line.text)
    last.locator(".title").click()
    page.get_by_role("button", name="Split at playhead").click()
    expect(page.locator(".chapter")).to_have_count(len(chapters) + 1)
    assert site.app.chapters(sample.id)[-1].lines[0] == line.number

    page.locator(".unfolded").get_by_role("button", name="Ask", exact=True).click()
    expect(page.locator("#narrow")).to_be_visible()
    expect(ask(page, "Why did the price of steel matter?")).not_to_contain_text("216,000")
    page.get_by_role("button", name="Ask about the whole recording").click()
    expect(ask(page, "Why did the price of steel matter?")).to_contain_text("216,000")


def test_speakers_show_evidence_and_are_confirmed_renamed_and_merged(site, sample, visit):
    page = visit(site)
    choose(page, sample.title)
    page.get_by_role("tab", name="Speakers").click()
    maria = page.locator(".speaker", has=page.locator(".title", has_text="Maria"))
    expect(maria).to_contain_text("% confidence")
    maria.locator("summary").click()
    maria.locator(".quote").last.click()
    evidence = next(one for one in site.app.speakers(sample.id) if one.name == "Maria").evidence[-1]
    assert evidence.start <= player(page, "currentTime") < evidence.end + 1
    maria.get_by_role("button", name="Confirm").click()
    expect(maria).to_contain_text("Confirmed")

    page.locator(".speaker .title", has_text="Daniel").click()
    page.get_by_label("Speaker's name").fill("Dan Okafor")
    page.keyboard.press("Enter")
    expect(page.locator(".speaker .title", has_text="Dan Okafor")).to_be_visible()
    page.get_by_label("Merge Dan Okafor into").select_option("Maria")
    page.locator("#confirm-yes").click()
    expect(page.locator(".speaker")).to_have_count(2)
    page.get_by_role("button", name="Set Speaker 3 apart").click()
    expect(page.locator(".speaker")).to_have_count(3)


def test_video_plays_with_captions(site, visit, tmp_path):
    with av.open(tmp_path / "talk.webm", "w") as container:
        stream = container.add_stream("libvpx", rate=2, width=64, height=36)
        for shade in range(40):
            container.mux(stream.encode(av.VideoFrame.from_ndarray(np.full((36, 64, 3), shade, np.uint8))))
        container.mux(stream.encode())
    (tmp_path / "talk.srt").write_text("1\n00:00:01,000 --> 00:00:19,000\nAna: Rain is less than 3 < 4 inches.\n")
    page = visit(site)
    page.locator("#files").set_input_files([tmp_path / "talk.srt", tmp_path / "talk.webm"])
    page.locator(".chapter .moment").click()
    expect(page.locator("video")).to_be_visible()
    cue = page.wait_for_function("media.textTracks[0].activeCues[0]?.getCueAsHTML().textContent").json_value()
    assert "less than 3 < 4 inches" in cue


def test_a_phone_shows_one_pane_at_a_time(site, sample, visit):
    page = visit(site, width=390, height=780, has_touch=True, color_scheme="dark")
    expect(page.locator("#shelf")).to_be_hidden()
    page.locator("#views").get_by_text("Library").click()
    page.locator("#shelf .name").click()
    ask(page, "How much is the grant?").locator(".quote").first.click()
    expect(page.locator("#lines .marked").first).to_be_in_viewport()
    expect(page.locator("#messages")).to_be_hidden()
    assert page.evaluate("document.documentElement.scrollWidth") == 390


def test_the_keyboard_is_enough(site, sample, visit):
    page = visit(site)

    def tab_to(selector):
        passed = []
        for _ in range(60):
            page.keyboard.press("Tab")
            passed.append(page.evaluate("document.activeElement.id || document.activeElement.className"))
            if page.evaluate("selector => document.activeElement.matches(selector)", selector):
                return
        raise AssertionError(f"Tab never reaches {selector}, only {passed}.")

    tab_to("#shelf .name")
    page.keyboard.press("Enter")
    page.keyboard.press("/")
    page.keyboard.type("How much is the grant?\n")
    expect(page.locator(".asked")).to_have_text("How much is the grant?")
    answered(page)
    tab_to("#tab-chapters")
    page.keyboard.press("ArrowRight")
    tab_to("#lines")
    for key in ("ArrowDown", "ArrowDown", "ArrowDown"):
        page.keyboard.press(key)
    expect(page.locator("#lines .current")).to_have_text(site.app.lines(sample.id)[2].text)
    page.keyboard.press("Enter")
    page.wait_for_function("!media.paused")
    page.keyboard.press("Space")
    page.wait_for_function("media.paused")
    tab_to(".quote")
    page.keyboard.press("Enter")
    page.wait_for_function("media.currentTime > 60")
