"""The built-in model's real download, conversion and llama.cpp server, with a tiny model in place of the default."""

import shutil
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import httpx
import psutil
import pytest
from pydantic import BaseModel

from talktree.api import Talktree
from talktree.errors import ModelError
from talktree.models import hub
from talktree.models.builtin import connection, weights
from talktree.models.chat import ChatModel
from talktree.settings import load_settings
from tests.web.site import wait_until

TINY = "HuggingFaceTB/SmolLM2-135M-Instruct"
CAPITAL = "What is the capital of France?"


class Sure(BaseModel):
    sure: bool


def test_it_serves_behind_a_key_puts_questions_first_and_stops_when_idle(monkeypatch):
    monkeypatch.setattr(connection, "PAUSE_SECONDS", 0.1)
    with Talktree(model="builtin", builtin_model=TINY) as app:
        model, link = app.chat_model, app.chat_model._connection
        assert (app.destinations(), link.process) == ({}, None)
        assert "Paris" in "".join(model.stream(CAPITAL, 12))
        assert model.ask("Are you sure? Reply in JSON.", Sure, 30) is not None
        assert link.server.url.startswith("http://127.0.0.1:")
        assert httpx.post(f"{link.server.url}/chat/completions", json={}, trust_env=False).status_code == 401
        child = psutil.Process(link.process.pid)
        assert link.process.key not in " ".join([*child.cmdline(), *child.environ().values()])

        with ThreadPoolExecutor() as pool:
            story = pool.submit(model.in_background().write, "Write a long story about a cat.", 40)
            wait_until(lambda: link._calls)
            assert "Paris" in model.write(CAPITAL, 12)
            assert not story.done()
            assert len(story.result().split()) > 15

        monkeypatch.setattr(connection, "IDLE_SECONDS", 0)
        model.write(CAPITAL, 1)
        wait_until(lambda: not child.is_running())
        monkeypatch.setattr(connection, "IDLE_SECONDS", 300)
        assert model.write(CAPITAL, 2)
        child = psutil.Process(link.process.pid)
    wait_until(lambda: not child.is_running())


@pytest.mark.parametrize(("name", "problem"), [("broken.gguf", "couldn't load"), ("absent.gguf", "Can't find")])
def test_a_bad_file_is_named(tmp_path, name, problem):
    (tmp_path / "broken.gguf").write_text("Not a model.")
    model = ChatModel(load_settings(model="builtin", builtin_model=str(tmp_path / name)))
    with pytest.raises(ModelError, match=f"{problem} .*{name}"):
        model.check()


def test_too_little_memory_or_disk_is_said_before_any_download(monkeypatch):
    monkeypatch.setattr(weights, "local_gguf", lambda source: None)
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(available=2e9))
    monkeypatch.setattr(shutil, "disk_usage", lambda path: SimpleNamespace(free=1e9))
    with pytest.raises(ModelError, match=r"needs 3\.0 GB of memory, and 2\.0 GB is free"):
        weights.check_memory(None)
    with pytest.raises(ModelError, match=r"needs 1\.9 GB of disk space"):
        weights.fetch_gguf(None, print)


def test_a_download_reports_its_progress_and_can_be_cancelled(tmp_path, monkeypatch):
    monkeypatch.setattr(hub, "cached_file", lambda *_: None)
    monkeypatch.setattr(hub, "_REPORTED_BYTES", 0)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path / "cache"))
    told = []
    with hub.download_progress(lambda text, share: 1 / 0), pytest.raises(ZeroDivisionError):
        hub.model_file(TINY, "tokenizer.json")
    shutil.rmtree(tmp_path / "cache")
    with hub.download_progress(lambda *report: told.append(report)):
        path = hub.model_file(TINY, "tokenizer.json")
    assert told[-1] == ("Downloading SmolLM2-135M-Instruct (2 MB)", 1)
    assert path.parent.name == hub.REVISIONS[TINY]
