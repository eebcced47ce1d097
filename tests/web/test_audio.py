import threading

import av
from playwright.sync_api import expect

from talktree.transcript.speech.remote import RemoteTranscriber
from tests.audio.sounds import meeting, saved, whole_piece
from tests.web.site import PATIENCE, load, reload, wait_until


def test_the_first_minutes_can_be_read_played_and_searched(start, visit, server, tmp_path, monkeypatch):
    monkeypatch.setattr(RemoteTranscriber, "chunk_seconds", 12)
    texts, go_on = ["The ferry leaves at noon.", "The café opens in May."], threading.Event()
    server.respond = lambda request: (
        whole_piece(request, texts.pop(0)) if texts else go_on.wait(3 * PATIENCE) and whole_piece(request)
    )
    site = start(transcription_base_url=server.url, transcription_model="hears", parallel_calls=1)
    page = visit(site)
    page.locator("#files").set_input_files(saved(tmp_path / "talk.au", meeting(0, 30), codec="pcm_s16be"))
    page.get_by_role("button", name="Read it so far").click()
    expect(page.locator("#draft li")).to_have_count(2)
    expect(page.locator("#draft .note")).to_contain_text("of 0:30")
    page.get_by_label("Search what is transcribed").fill("cafe")
    expect(page.locator("#draft li:visible")).to_have_count(1)
    page.locator("#draft li:visible .moment").click()
    page.wait_for_function("() => document.querySelector('#draft audio').currentTime > 8")
    go_on.set()
    page.get_by_role("button", name="Open it").click()
    expect(page.locator("#title")).to_have_text("Talk")


def test_a_recording_from_the_microphone_outlives_the_tab(start, visit, server, tmp_path):
    server.respond = whole_piece
    site = start(transcription_base_url=server.url, transcription_model="hears")
    page, voice = visit(site), saved(tmp_path / "voice.wav", meeting(1, 9)).read_bytes()
    page.route("**/voice.wav", lambda route: route.fulfill(body=voice))
    page.evaluate(
        """() => void (navigator.mediaDevices.getUserMedia = async () => {
          const context = new AudioContext(), source = context.createBufferSource();
          const microphone = source.connect(context.createMediaStreamDestination());
          source.buffer = await context.decodeAudioData(await (await fetch("voice.wav")).arrayBuffer());
          source.start();
          return microphone.stream;
        })"""
    )
    page.get_by_role("button", name="Record").first.click()
    wait_until(lambda: page.evaluate("caches.match('piece-2').then(Boolean)"))
    page.on("dialog", lambda dialog: dialog.accept())
    reload(page).get_by_role("button", name="Add it").click()
    [recording] = wait_until(site.app.recordings)
    assert recording.source.startswith("Recording 20") and recording.duration > 2
    with av.open(site.app.playable(recording.id)) as container:
        assert container.duration > 2e6
    wait_until(lambda: page.evaluate("caches.keys()") == [])


def test_the_vocabulary_and_a_clip(site, sample, visit):
    page = load(visit(site, at=f"?recording={sample.id}"))
    page.get_by_role("button", name="Vocabulary and voices").click()
    page.get_by_role("textbox", name="Names and terms").fill("Siobhán, <b>Q3</b>")
    page.keyboard.press("Enter")
    expect(page.locator(".terms li")).to_have_text(["Siobhán", "<b>Q3</b>"])
    page.get_by_role("button", name="Remove Siobhán").click()
    wait_until(lambda: site.app.vocabulary() == ["<b>Q3</b>"])
    with page.expect_download() as clip:
        page.evaluate("id => import('./page/static/clips.js').then(({ saveClip }) => saveClip(id, 1, 5))", sample.id)
    assert clip.value.suggested_filename.endswith(" 0.01 to 0.05.m4a")
