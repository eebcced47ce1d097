"""Adding on the page loses nothing: not to a reload, a restart, a refusal or a wrong file."""

import threading
from importlib.resources import files

import pytest
from gradio_client import Client, handle_file
from gradio_client.exceptions import AppError
from playwright.sync_api import expect

from talktree.errors import ModelError
from talktree.library import adding
from tests.meetings import FEBRUARY, JANUARY, long_meeting
from tests.web.site import GARDEN, choose, load, wait_until

SAMPLE = files("talktree.sample")
JSON = {"content-type": "application/json"}


def send_files(client, texts, **options):
    upload = client.post("/page/uploads").json()
    for name, text in texts.items():
        client.put(f"/page/uploads/{upload}", params={"name": name}, content=text).raise_for_status()
    client.post("/page/jobs/files", json={"name": "Batch", "upload": upload, "options": options}).raise_for_status()


def finished(client):
    return wait_until(lambda: next((job for job in client.get("/page/jobs").json() if job["done"]), None))


@pytest.fixture
def garden_waits(monkeypatch):
    """Holds the adding of GARDEN at a point where it reports progress, until the event is set."""
    build, released = adding.build_timeline, threading.Event()

    def slowly(transcript, settings, progress):
        while "garden" in transcript.utterances[0].text and not released.wait(0.02):
            progress(0.5)
        return build(transcript, settings, progress)

    monkeypatch.setattr(adding, "build_timeline", slowly)
    yield released
    released.set()


def test_a_job_goes_on_after_a_restart(start, garden_waits):
    site = start()
    client = site.client()
    send_files(client, {"a.txt": JANUARY, "b.txt": GARDEN, "c.vtt": ""}, collection="Spring")
    wait_until(lambda: client.get("/page/jobs").json()[0]["share"] == 0.5 and site.app.recordings())
    site.stop()
    garden_waits.set()
    site = start(port=site.port)
    job = finished(client)
    assert {name: file["status"] for name, file in job["files"].items()} == {
        "a.txt": "added",
        "b.txt": "added",
        "c.vtt": "failed",
    }
    assert len(site.app.recordings("Spring")) == len(job["new"]) == 2
    assert site.client().get("/page/jobs").json() == site.files("uploads") == []

    site.app.remove(job["new"][0])
    assert client.get("/page/jobs").json() == []


def test_files_outlast_a_failure_that_is_not_theirs(site, monkeypatch):
    def fail(*_):
        raise ModelError("Can't download the model.")

    client = site.client()
    with monkeypatch.context() as patch:
        patch.setattr(adding, "build_timeline", fail)
        send_files(client, {"a.txt": JANUARY})
        job = finished(client)
    assert (job["retryable"], job["files"]["a.txt"]["reason"]) == (True, "Can't download the model.")
    client.post(f"/page/jobs/{job['id']}/retry").raise_for_status()
    assert finished(client)["files"]["a.txt"]["status"] == "added"
    assert not site.files("uploads")


def test_the_api_leaves_no_refused_upload_and_follows_on_without_cookies(start, tmp_path):
    site, headers = start(password="sesame"), {"authorization": "Bearer sesame"}
    client = Client(site.url, verbose=False, analytics_enabled=False, headers=headers)
    (good := tmp_path / "good.txt").write_text(GARDEN)
    for wrong in ({"title": ["a list"]}, {"date": "soon"}, {"media": handle_file(good)}):
        with pytest.raises(AppError):
            client.predict(handle_file(good), **wrong, api_name="/add")
        assert not site.files("uploads"), wrong

    id, curl = site.app.add_text(GARDEN).id, site.client(headers=headers)
    curl.cookies.clear()
    for question in ("When does the compost come?", "Who said that?"):
        event = curl.post("/gradio_api/call/ask", json={"data": [question, None, "mine", None]}).json()["event_id"]
        reply = curl.get(f"/gradio_api/call/ask/{event}").text
    assert "Ana" in reply
    assert len(site.app.turns("mine", visitor="api")) == 2

    halved = curl.patch(f"/page/recordings/{id}", content=rb'{"title": "A \ud83d b"}', headers=JSON)
    assert (halved.status_code, curl.get("/page/recordings").json()[0]["title"]) == (200, "A � b")


def test_the_page_says_what_became_of_everything(site, visit, garden_waits):
    site.app.add_text(FEBRUARY, title="February", collection="Board")
    meeting = site.app.add_text(long_meeting(20), title="Long", collection="Staff")
    page = visit(site)

    page.get_by_role("button", name="Paste", exact=True).click()
    page.locator("#paste textarea").fill("{}")
    page.locator("#paste").get_by_role("button", name="Add").click()
    expect(page.locator("#paste .problem")).to_contain_text("Can't read the pasted text")
    expect(page.locator("#paste textarea")).to_have_value("{}")
    page.keyboard.press("Escape")

    page.locator("#shelf .group", has_text="Staff").click()
    texts = {"a.txt": JANUARY, "b.txt": FEBRUARY, "c.txt": GARDEN}
    page.locator("#files").set_input_files(
        [{"name": name, "mimeType": "text/plain", "buffer": text.encode()} for name, text in texts.items()]
    )
    page.wait_for_function("document.querySelector('.job progress')?.value === 0.5")
    wait_until(lambda: "b.txt" in page.request.get(f"{site.url}/page/jobs").json()[0]["files"])
    with page.expect_event("requestfailed"):
        page.route("**/page/jobs", lambda route: route.abort(), times=1)
    page.get_by_role("button", name="Cancel 3 files").click()
    expect(page.locator("li.job")).to_contain_text("Cancelled. 1 recording was added and stays.")
    expect(page.locator("li.job")).to_contain_text("It stays in the collection “Board”.")
    page.get_by_role("button", name="Dismiss 3 files").click()

    choose(page, "Long")
    page.locator("#media-file").set_input_files(SAMPLE / "meeting.mp3")
    expect(page.locator("#confirm")).to_contain_text("lasts 5:41, but the transcript 19:54")
    assert not site.app.recording(meeting.id).media
    page.get_by_role("button", name="Use it anyway").click()
    expect(page.locator("#play")).to_be_visible()
    page.get_by_role("button", name="Edit details").click()
    page.get_by_role("button", name="Detach it").click()
    page.get_by_role("button", name="Detach", exact=True).click()
    expect(page.locator("#play")).to_be_hidden()
    assert site.files("media") == site.files("uploads") == []

    warnings = []
    page.on("dialog", lambda dialog: (warnings.append(dialog.type), dialog.accept()))
    page.evaluate("XMLHttpRequest.prototype.send = () => {}; null")  # An upload that never ends.
    page.locator("#files").set_input_files(SAMPLE / "meeting.vtt")
    expect(page.locator("li.job progress")).to_be_visible()
    page.reload()
    expect(load(page).locator("li.job")).to_contain_text("The page was left during this upload")
    assert warnings == ["beforeunload"]
