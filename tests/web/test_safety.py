"""What a visitor, another site or a hostile transcript can't do. `server` stands for any address outside."""

import http.client
import json
import re

import pytest
from playwright.sync_api import expect

from talktree.api import Talktree
from talktree.errors import InputError
from talktree.transcript.limits import MOST_TRANSCRIPT_BYTES
from talktree.web.guard import MOST_BODY_BYTES
from talktree.web.server import serve
from tests.web.site import GARDEN, ask, chat, choose, load, wait_until

PASSWORD = "correct hörse"


def test_a_busy_port_and_an_open_address_are_refused_in_one_line(site, tmp_path):
    with Talktree(tmp_path, port=site.port) as app, pytest.raises(InputError, match=f"Port {site.port} is in use"):
        serve(app)
    with Talktree(tmp_path, host="0.0.0.0") as app, pytest.raises(InputError, match="Set TALKTREE_PASSWORD"):
        serve(app)


def test_other_hosts_proxies_and_other_sites_are_refused(site, sample):
    client, path = site.client(), f"/page/recordings/{sample.id}"
    for headers in (
        {"host": "talktree.example"},
        {"host": f"localhost.example:{site.port}"},
        {"x-forwarded-for": "192.0.2.1"},
        {"origin": "http://talktree.example"},
        {"origin": "null"},
        {"origin": "http://127.0.0.1:1"},
        {"sec-fetch-site": "cross-site"},
        {"sec-fetch-site": "same-site"},
    ):
        assert client.get(f"{path}/media", headers=headers).status_code == 403, headers
        assert client.delete(path, headers=headers).status_code == 403, headers
    assert site.app.recordings()
    for headers in ({"host": f"localhost:{site.port}"}, {"host": "[::1]"}, {"sec-fetch-site": "cross-site"}):
        assert client.get("/", headers=headers).status_code == 200, headers


def test_the_password_covers_every_route(start):
    site = start(password=PASSWORD)
    id, client = site.app.add_sample().id, site.client()
    paths = ["/config", "/gradio_api/info", "/page/recordings", f"/page/recordings/{id}/media", "/page/static/main.js"]
    for path in [*paths, "/gradio_api/queue/join", "/gradio_api/upload", "/gradio_api/call/list", "/login/../config"]:
        assert (client.get(path).status_code, client.post(path).status_code) == (401, 401), path
    assert client.get("/").headers["location"] == "login"
    for ticket in ("", "99999999999-", f"99999999999-{'0' * 64}"):
        assert client.get("/config", headers={"cookie": f"talktree_pass={ticket}"}).status_code == 401

    assert client.post("/login", data={"password": PASSWORD}).is_success
    assert all(client.get(path).is_success for path in paths)
    assert client.get("/config", headers={"host": "talktree.example"}).is_success
    assert site.client(headers={"authorization": f"Bearer {PASSWORD}".encode()}).get("/config").is_success

    site.stop()
    site = start(password=PASSWORD, port=site.port)
    assert client.get("/config").is_success
    site.stop()
    start(password="another", port=site.port)
    assert client.get("/config").status_code == 401


def test_guessing_the_password_is_slowed(start):
    client = start(password=PASSWORD).client()
    assert [client.post("/login", data={"password": n}).status_code for n in range(11)] == [401] * 10 + [429]
    assert client.post("/login", data={"password": PASSWORD}).status_code == 429


def test_a_shared_page_signs_in_and_has_no_model_form(start, server, visit):
    site = start(password=PASSWORD)
    page = visit(site, ready=False)
    page.get_by_label("Password").fill("wrong")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_have_text("That isn't the password.")
    page.get_by_label("Password").fill(PASSWORD)
    page.keyboard.press("Enter")
    load(page).locator("#writing").click()
    expect(page.locator("#model-shared")).to_be_visible()
    expect(page.get_by_label("API key")).to_be_hidden()
    assert page.request.put(f"{site.url}/page/model", data={"model": "fake", "base_url": server.url}).status == 403
    assert not server.requests
    page.keyboard.press("Escape")
    page.get_by_role("button", name="Sign out").click()
    page.locator("#confirm-yes").click()
    expect(page.get_by_label("Password")).to_be_visible()
    assert page.request.get(f"{site.url}/page/recordings").status == 401


def test_a_conversation_belongs_to_its_visitor(site):
    site.app.add_text(GARDEN)
    site.app.ask("What about the heater?", conversation="shared")
    ana, ben = site.client(), site.client()
    assert len(chat(ana, conversation="shared", question="When does the compost come?")) == 2
    assert chat(ben, conversation="shared") == ben.get("/page/conversations").json() == []
    assert "compost" not in ben.get("/page/conversations/shared").text
    assert ben.get("/page/conversations", headers={"cookie": "talktree_visitor="}).json() == []
    ben.delete("/page/conversations/shared")
    assert len(chat(ana, conversation="shared")) == 2


def test_no_other_file_is_read_and_no_address_is_fetched(site, server, tmp_path):
    (secret := tmp_path / "secret.txt").write_text(GARDEN)
    client = site.client()
    [uploaded] = client.post("/gradio_api/upload", files={"files": ("mine.txt", GARDEN)}).json()
    for target in (secret, uploaded, server.url):
        for route in (
            "gradio_api/file=",
            "gradio_api/file/",
            "gradio_api/proxy=",
            "page/static/",
            "static/",
            "assets/",
        ):
            assert client.get(f"/{route}{target}").status_code in (403, 404), (route, target)
    assert client.get("/page/static/..%2Fserver.py").status_code == 404

    climbing = f"{uploaded}/../../../../../../secret.txt"
    for path in (str(secret), "secret.txt", climbing, server.url):
        for file in ({"path": path}, {"path": path, "url": server.url, "meta": {"_type": "gradio.FileData"}}):
            for name in ("add", "search"):
                reply = client.post(f"/gradio_api/call/{name}", json={"data": [file, None, None, None, None]})
                assert reply.status_code == 400, (name, file)
    assert not server.requests
    assert not site.app.recordings()


def test_an_upload_stays_in_its_folder_and_within_its_limit(site):
    client = site.client()
    id = client.post("/page/uploads").json()
    assert client.put(f"/page/uploads/{id}", params={"name": "/../../a/..\\../b.txt"}, content=GARDEN).is_success
    [file] = site.files("uploads")
    assert id in file.resolve().parts
    assert client.put("/page/uploads/other", params={"name": "b.txt"}, content=GARDEN).status_code == 404

    for method, path, size, reason in (
        ("PUT", f"/page/uploads/{id}?name=big.vtt", MOST_TRANSCRIPT_BYTES + 1, "more than the limit"),
        ("POST", "/gradio_api/upload", 2**40, "more than the limit"),
        ("POST", "/page/jobs/text", MOST_BODY_BYTES + 1, "too much"),
    ):
        connection = http.client.HTTPConnection("127.0.0.1", site.port)
        connection.request(method, path, headers={"content-length": str(size)})
        assert reason in json.load(connection.getresponse())["detail"]
        connection.close()
    assert client.post("/page/jobs/text", content=iter([b"{}"])).status_code == 411
    assert not site.files("uploads")


def test_media_is_served_in_ranges_and_never_as_a_page(site, sample, tmp_path):
    client = site.client()
    part = client.get(f"/page/recordings/{sample.id}/media", headers={"range": "bytes=1000-1099"})
    assert (part.status_code, part.content) == (206, site.files("media")[0].read_bytes()[1000:1100])
    assert str(tmp_path) not in client.get("/page/recordings").text

    (disguised := tmp_path / "sound.html").write_bytes(site.files("media")[0].read_bytes())
    site.app.update(sample.id, media=disguised)
    assert client.get(f"/page/recordings/{sample.id}/media").headers["content-type"] == "application/octet-stream"


def test_markup_stays_text_and_loads_nothing(start, server, visit):
    site = start(model="fake", base_url=server.url)
    markup = f"<img src='{server.url}/x' onerror=alert(1)> ![x]({server.url}/x) $$x$$ ${{1}} {{{{x}}}} \"><i id=leak>"
    said = [{"speaker": "<i id=leak>Ana", "start": 0, "end": 5, "text": f"The compost {markup} comes in June."}]
    recording = site.app.add_text(json.dumps(said), title=markup, collection=markup, upgrade=False)
    site.app.rename_speaker(recording.id, site.app.speakers(recording.id)[0].label, "<i id=leak>Ana")
    site.app.rename_chapter(recording.id, 1, markup)
    server.respond = lambda request: f"The compost comes in June {markup}" if request.json.get("stream") else ""

    page = visit(site)
    choose(page, markup)
    expect(page.locator(".chapter")).to_contain_text(markup)
    expect(ask(page, f"When does the compost come? {markup}").locator(".text")).to_contain_text("<img src=")
    page.get_by_role("tab", name="Transcript").click()
    expect(page.locator("#lines")).to_contain_text("<i id=leak>Ana")
    page.get_by_role("button", name="Earlier chats").click()
    expect(page.locator("#chats")).to_contain_text("<img")
    page.locator("#files").set_input_files({"name": "<i id=leak>.txt", "mimeType": "text/plain", "buffer": b""})
    expect(page.locator("li.job")).to_contain_text("<i id=leak>.txt")
    wait_until(lambda: not site.files("uploads"))

    assert page.locator("#leak, #talktree img:not([src$='logo.svg'])").count() == 0
    assert not [request for request in server.requests if request.path.endswith("/x")]
    assert "compost" not in page.evaluate("JSON.stringify(localStorage)")
    policy = page.request.get(site.url).headers["content-security-policy"]
    assert "default-src 'self'" in policy
    assert not re.search(r"https?:|\*", policy)
