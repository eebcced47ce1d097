import os
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from talktree.api import Talktree
from talktree.errors import InputError, ModelError
from talktree.models.providers import api_address
from talktree.models.waiting import StoppedError
from talktree.settings import SavedModel, destinations, load_settings
from tests.fake_openai import Reply


@pytest.fixture(autouse=True)
def replies(server):
    server.respond = lambda request: "OK"


def test_a_choice_is_remembered_only_when_asked_and_settings_win(app, server):
    app.connect("one", server.url)
    assert load_settings().model is None
    app.connect("one", server.url, context_tokens=9000, remember=True)
    with Talktree() as again:
        assert (again.model, again.chat_model.budget.context) == ("one", 9000)
    assert load_settings(model="other").base_url is None
    app.disconnect(remember=True)
    assert load_settings().model is None


def test_a_key_is_kept_only_when_asked_and_for_its_owner_alone(app, server, monkeypatch):
    path = SavedModel.path(app.settings.home)
    app.connect("one", server.url, "secret", remember=True)
    assert "secret" not in path.read_text()
    monkeypatch.setenv("TALKTREE_API_KEY", "meant for another server")
    assert load_settings().model is None
    app.connect("two", server.url, remember=True, keep_key=True)
    assert load_settings().api_key.get_secret_value() == "secret"
    assert os.name == "nt" or path.stat().st_mode & 0o077 == 0


def test_a_slow_server_loses_to_a_later_choice(app, server):
    asked, release = threading.Event(), threading.Event()
    server.respond = lambda request: (asked.set(), release.wait(60), "OK")[-1]
    with ThreadPoolExecutor() as pool:
        attempt = pool.submit(app.connect, "slow", server.url)
        asked.wait(60)
        app.disconnect()
        release.set()
        assert isinstance(attempt.exception(), StoppedError)
    assert app.model is None


def test_a_servers_chat_models_are_listed_newest_first(app, server):
    with pytest.raises(ModelError, match="no list of models"):
        app.server_models(server.url)
    names = ["old", "text-embedding-9", "models/new"]
    server.pages["/v1/models"] = {"data": [{"id": name, "created": n} for n, name in enumerate(names)]}
    assert app.server_models(server.url) == ["new", "old"]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        (" http://host:8080/ ", "http://host:8080/v1"),
        ("https://host/api/v1/chat/completions", "https://host/api/v1"),
        ("https://ours.openai.azure.com/", "https://ours.openai.azure.com/openai/v1"),
    ],
)
def test_an_address_is_completed(typed, meant):
    assert api_address(typed) == meant


def test_a_password_in_an_address_is_never_shown():
    shown = destinations(load_settings(model="m", base_url="https://me:secret@host/v1"))
    assert list(shown.values()) == ["https://host/v1"]


def test_an_env_file_from_windows_is_read_or_refused(tmp_path):
    (tmp_path / ".env").write_text("TALKTREE_PORT=1", encoding="utf-8-sig")
    assert load_settings().port == 1
    (tmp_path / ".env").write_text("TALKTREE_PORT=1", encoding="utf-16")
    with pytest.raises(InputError, match="UTF-8"):
        load_settings()


def test_a_failed_attempt_changes_nothing_and_a_key_stays_with_its_server(app, server):
    app.connect("one", server.url, "secret")
    server.respond = lambda request: Reply(status=404)
    with pytest.raises(ModelError, match="has no model two"):
        app.connect("two", server.url)
    assert (app.model, server.requests[-1].headers["authorization"]) == ("one", "Bearer secret")
    server.respond = lambda request: "OK"
    app.connect("three", server.url.replace("/v1", "/other/v1"))
    assert "secret" not in server.requests[-1].headers["authorization"]
