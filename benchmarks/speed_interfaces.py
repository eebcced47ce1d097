"""The same features through the Python API, the command line and the page's server."""

import json
import os
import re
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import httpx2

from talktree.api import Talktree

TALKTREE = str(Path(sys.executable).with_name("talktree"))


class Api:
    def __init__(self, app: Talktree) -> None:
        self.app = app

    def add(self, path: Path) -> str:
        return self.app.add(path).id

    def features(self, id: str) -> dict:
        return {
            "chapters": lambda _: self.app.chapters(id),
            "summary": lambda _: self.app.summary(id, depth=1),
            "speakers": lambda _: self.app.speakers(id),
            "rename a speaker": lambda text: self.app.rename_speaker(id, "Speaker 1", text[:40]),
            "search": lambda question: self.app.search(question, [id]),
            "ask": lambda question: self.app.ask(question, [id], conversation="timed"),
            "minutes": lambda _: self.app.minutes(id),
            "replace a word": lambda _: self.app.replace_text(id, "and", "and so"),
            "export": lambda _: self.app.export(id, "vtt"),
        }


class CommandLine:
    def __init__(self, home: Path) -> None:
        self.home, self.most_memory = home, 0

    def run(self, *words: object) -> bytes:
        with subprocess.Popen([TALKTREE, *map(str, words), "--home", self.home], stdout=subprocess.PIPE) as process:
            printed = process.stdout.read()
            _, status, usage = os.wait4(process.pid, 0)
        assert status == 0, words
        self.most_memory = max(self.most_memory, usage.ru_maxrss * 1024)
        return printed

    def add(self, path: Path) -> str:
        return json.loads(self.run("add", path, "--json"))["id"]

    def features(self, id: str) -> dict:
        return {
            "chapters": lambda _: self.run("chapters", id),
            "summary": lambda _: self.run("summary", id, "--depth", 1),
            "speakers": lambda _: self.run("speakers", id),
            "rename a speaker": lambda text: self.run("speakers", id, "--rename", "Speaker 1", text[:40]),
            "search": lambda question: self.run("search", question, "--in", id),
            "ask": lambda question: self.run("ask", question, "--in", id),
            "minutes": lambda _: self.run("minutes", id),
            "replace a word": lambda _: self.run("replace", "and", "and so", "--in", id),
            "export": lambda _: self.run("export", id, "-f", "vtt"),
        }


class Page:
    """One visitor, who makes the requests that the page's script makes, and asks through Gradio's queue."""

    def __init__(self, url: str) -> None:
        self.http = httpx2.Client(
            base_url=url, timeout=600, event_hooks={"response": [httpx2.Response.raise_for_status]}
        )
        self.http.get("/")

    def call(self, endpoint: str, *data: object):
        event = self.http.post(f"/gradio_api/call/{endpoint}", json={"data": data}).json()["event_id"]
        sent = self.http.get(f"/gradio_api/call/{endpoint}/{event}").text
        return json.loads(re.search(r"event: complete\ndata: (.*)", sent)[1])[0]

    def add(self, path: Path) -> str:
        upload = self.http.post("/page/uploads").json()
        self.http.put(f"/page/uploads/{upload}", params={"name": path.name}, content=path.read_bytes())
        self.http.post("/page/jobs/files", json={"name": path.name, "upload": upload})
        while not (job := self.http.get("/page/jobs").json()[-1])["done"]:
            time.sleep(0.02)
        return job["added"][0]

    def features(self, id: str) -> dict:
        base = f"/page/recordings/{id}"
        return {
            "chapters": lambda _: self.http.get(f"{base}/chapters"),
            "summary": lambda _: self.call("summary", id, 1, None),
            "speakers": lambda _: self.http.get(f"{base}/speakers"),
            "rename a speaker": lambda text: self.http.post(
                f"{base}/speakers", json={"edit": "rename", "speaker": "Speaker 1", "to": text[:40]}
            ),
            "search": lambda question: self.call("search", question, [id], 1000),
            "ask": lambda question: self.call("ask", question, [id], "timed", None),
            "minutes": lambda _: self.http.get(f"{base}/minutes"),
            "replace a word": lambda _: self.http.post(f"{base}/replace", json={"old": ["and"], "new": "and so"}),
            "export": lambda _: self.http.get(f"{base}/export/vtt"),
        }


@contextmanager
def serving(home: Path) -> Iterator[str]:
    with subprocess.Popen([TALKTREE, "--home", home, "--port", "0"], stdout=subprocess.PIPE, text=True) as server:
        try:
            yield re.search(r"http://\S+", server.stdout.readline())[0]
        finally:
            server.terminate()
