"""The public API, and many visitors at once."""

import json
import threading
from concurrent.futures import ThreadPoolExecutor
from importlib.resources import files

import pytest
from gradio_client import Client, handle_file
from gradio_client.exceptions import AppError

from tests.web.site import GARDEN, PATIENCE, chat, wait_until

SAMPLE = files("talktree.sample")
VISITORS = 20


def connect(site, **options):
    return Client(site.url, verbose=False, analytics_enabled=False, **options)


def test_the_endpoints(site):
    client = connect(site)
    info = client.view_api(return_format="dict")
    assert set(info["named_endpoints"]) == {
        f"/{name}" for name in "add list ask search chapters summary minutes speakers".split()
    }
    assert not info["unnamed_endpoints"]

    transcript, media = handle_file(SAMPLE / "meeting.vtt"), handle_file(SAMPLE / "meeting.mp3")
    added = client.predict(transcript, media, title="Spring", date="2026-03-02", api_name="/add")
    assert (added["title"], added["date"]) == ("Spring", "2026-03-02")
    assert site.client().get(added["media"]).content == (SAMPLE / "meeting.mp3").read_bytes()
    assert not site.files("uploads")
    assert client.predict(api_name="/list") == [added]

    assert len(client.predict("Spring", count=4, api_name="/chapters")) == 4
    assert client.predict("Spring", api_name="/summary")[0]["summary"] == site.app.summary("Spring")[0].summary
    assert {one["name"] for one in client.predict("Spring", api_name="/speakers")} == {"Hannah", "Maria", "Daniel"}
    assert "warranty" in client.predict("warranty", words=100, api_name="/search")[0]["text"]
    assert (
        client.predict("How much is the grant?", ["Spring"], api_name="/ask")["quotes"][0]["recording"] == added["id"]
    )

    client.predict("Summarise it in 5 chapters", conversation="mine", api_name="/ask")
    deeper = client.predict("go deeper on the third", conversation="mine", api_name="/ask")
    third = site.app.chapters("Spring", count=5)[2]
    assert all(third.start <= moment["start"] < third.end for moment in deeper["moments"])
    assert deeper["moments"]


def test_bad_calls_get_one_line(site, tmp_path):
    client = connect(site)
    (empty := tmp_path / "empty.vtt").touch()
    with pytest.raises(AppError, match=r"Can't read empty\.vtt\. It is empty"):
        client.predict(handle_file(empty), api_name="/add")
    assert not site.files("uploads")
    with pytest.raises(AppError, match="Nowhere"):
        client.predict("Nowhere", api_name="/chapters")
    with pytest.raises(AppError, match="Change the argument 'many'"):
        client.predict("Nowhere", count="many", api_name="/chapters")


def test_clients_sign_in_with_the_password(start):
    site = start(password="sesame")
    with pytest.raises(ValueError, match="credentials"):
        connect(site)
    assert connect(site, auth=("", "sesame")).predict(api_name="/list") == []

    curl = site.client(headers={"authorization": "Bearer sesame"})
    event = curl.post("/gradio_api/call/list", json={"data": [None]}).json()["event_id"]
    assert json.loads(curl.get(f"/gradio_api/call/list/{event}").text.partition("data:")[2]) == [[]]


def test_twenty_visitors_keep_their_own_conversations(site):
    site.app.add_text(GARDEN)
    together = threading.Barrier(VISITORS)

    def visit(n):
        client, questions = site.client(), [f"Does visitor{n}x get {thing}?" for thing in ("compost", "a heater")]
        together.wait(PATIENCE)
        for question in questions:
            shown = chat(client, conversation="same", question=question)
        assert [question in message for question, message in zip(questions, shown[::2], strict=True)] == [True, True]
        assert not any("problem" in message or "working" in message for message in shown)
        return [conversation["title"] for conversation in client.get("/page/conversations").json()]

    with ThreadPoolExecutor(VISITORS) as pool:
        assert list(pool.map(visit, range(VISITORS))) == [[f"Does visitor{n}x get compost?"] for n in range(VISITORS)]


def test_a_slow_answer_holds_up_no_one_else(start, server):
    site, release = start(model="fake", base_url=server.url), threading.Event()
    site.app.add_text(GARDEN, upgrade=False)

    def respond(request):
        if "slowly" in request.prompt:
            release.wait(PATIENCE)
        return "In June." if request.json.get("stream") else ""

    server.respond = respond
    with ThreadPoolExecutor() as pool:
        slow = pool.submit(chat, site.client(), conversation="a", question="When does the compost slowly come?")
        wait_until(lambda: server.requests)
        assert "In June." in chat(site.client(), conversation="b", question="When does the compost come?")[1]
        assert not slow.done()
        release.set()
        assert "In June." in slow.result()[1]
