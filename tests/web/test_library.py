"""Adding, finding, editing and removing recordings, in a browser."""

import datetime
from importlib.resources import files

from playwright.sync_api import expect

from tests.meetings import JANUARY
from tests.web.site import GARDEN, ask, player, wait_until

SAMPLE = files("talktree.sample")


def test_add_a_transcript_ask_and_play_a_quote_then_remove_it_without_a_trace(site, visit):
    page = visit(site)
    page.locator("#files").set_input_files([SAMPLE / "meeting.vtt", SAMPLE / "meeting.mp3"])
    expect(page.locator("#intro-title")).to_contain_text("Harbor Bikes")
    [recording] = site.app.recordings()

    card = ask(page, "Why do the batteries fail?").locator(".quote").first
    quote = site.app.ask("Why do the batteries fail?").quotes[0]
    expect(card).to_contain_text(quote.text)
    expect(card).to_contain_text(quote.speaker)
    expect(card).to_contain_text(recording.title)
    page.evaluate(
        "media.addEventListener('playing', () => "
        "window.startedAt ??= media.played.length ? media.played.start(0) : media.currentTime)"
    )
    card.click()
    expect(page.locator("#lines .marked").first).to_be_in_viewport()
    assert abs(page.wait_for_function("window.startedAt").json_value() - quote.start) < 0.5
    page.evaluate("media.playbackRate = 4")
    page.wait_for_function("media.paused")
    assert quote.end - 0.5 < player(page, "currentTime") < quote.end + 1

    assert len(site.files("media")) == 1
    page.get_by_role("button", name="Edit details").click()
    page.get_by_role("button", name="Remove").click()
    page.get_by_role("button", name="Cancel").click()
    assert site.app.recordings()
    page.get_by_role("button", name="Edit details").click()
    page.get_by_role("button", name="Remove").click()
    page.locator("#confirm").get_by_role("button", name="Remove").click()
    expect(page.get_by_role("button", name="Try the sample")).to_be_visible()
    assert not site.app.recordings() + site.files("media") + site.files("uploads")


def test_paste_edit_search_and_collect(site, sample, visit):
    page = visit(site)
    page.get_by_role("button", name="Paste", exact=True).click()
    page.locator("#paste textarea").fill(GARDEN)
    page.locator("#paste").get_by_label("Title").fill("Garden")
    page.locator("#paste").get_by_role("button", name="Add").click()
    expect(page.locator("#scope")).to_have_text("Garden")

    page.get_by_role("button", name="Edit details").click()
    page.locator("#details").get_by_label("Title").fill("Garden café")
    page.locator("#details").get_by_label("Date").fill("2026-05-04")
    page.locator("#details").get_by_label("Collection").fill("Clubs")
    page.locator("#details").get_by_role("button", name="Save").click()
    expect(page.locator("#title")).to_have_text("Garden café")
    garden = site.app.recording("Garden")
    assert (garden.date, garden.collection) == (datetime.date(2026, 5, 4), "Clubs")

    page.get_by_label("Search the library").fill("CAFE")
    expect(page.locator("#shelf .name span")).to_have_text(["Garden café"])
    page.get_by_label("Search the library").fill("")

    page.locator("#shelf .group", has_text="Clubs").click()
    expect(ask(page, "What is the warranty on the batteries?")).not_to_contain_text("supplier")
    page.locator("#shelf .group", has_text="All recordings").click()
    expect(ask(page, "Are the batteries under warranty?")).to_contain_text("supplier")

    page.get_by_label("Include Garden café").check()
    page.get_by_label(f"Include {sample.title}").check()
    expect(page.locator("#scope")).to_have_text("2 recordings")
    page.get_by_role("button", name="Put in a collection").click()
    page.locator("#collect input").fill("Spring")
    page.keyboard.press("Enter")
    expect(page.locator("#scope")).to_have_text("Spring")
    assert len(site.app.recordings("Spring")) == 2


def test_a_drop_adds_the_good_files_and_names_the_bad_and_media_can_follow(site, visit):
    page = visit(site)
    talk = "WEBVTT\n\n00:01.000 --> 00:04.000\n<v Ana>The compost delivery comes in June.\n"
    page.evaluate(
        """talk => {
          const dataTransfer = new DataTransfer();
          dataTransfer.items.add(new File([talk], "Compost & co.vtt"));
          dataTransfer.items.add(new File([], "hollow.srt"));
          document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
        }""",
        talk,
    )
    expect(page.locator("li.job .problem")).to_contain_text("Can't read hollow.srt. It is empty.")
    expect(page.locator("#title")).to_have_text("Compost & co")
    expect(page.locator("#play")).to_be_hidden()

    page.locator("#media-file").set_input_files(SAMPLE / "meeting.mp3")
    page.get_by_role("button", name="Use it anyway").click()
    expect(page.locator("#play")).to_be_visible()
    assert len(site.files("media")) == 1
    wait_until(lambda: not site.files("uploads"))

    playing = player(page, "src")
    site.app.update("Compost", media=SAMPLE / "meeting.mp3", remark=lambda warning: None)
    expect(page.locator("#media")).not_to_have_js_property("src", playing)


def test_model_work_on_several_files_waits_for_a_word(start, server, visit):
    site = start(model="fake", base_url=server.url)
    page = visit(site)
    texts = {"a.txt": GARDEN, "b.txt": JANUARY}
    page.locator("#files").set_input_files(
        [{"name": name, "mimeType": "text/plain", "buffer": text.encode()} for name, text in texts.items()]
    )
    expect(page.locator("li.job")).to_contain_text("calls and")
    assert not server.requests
    page.get_by_role("button", name="Go ahead").click()
    wait_until(lambda: all(any(word in sent.prompt for sent in server.requests) for word in ("tomato", "Porto")))
