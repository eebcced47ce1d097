import os

import pytest

from talktree.api import Talktree
from talktree.models.chat import ChatModel
from talktree.settings import load_settings
from tests.fake_openai import FakeOpenAI


@pytest.fixture(autouse=True)
def own_settings(monkeypatch, tmp_path):
    """Each test has its own data folder, and sees neither the developer's settings nor their .env."""
    for name in [name for name in os.environ if name.startswith(("TALKTREE_", "OPENAI_"))]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("TALKTREE_HOME", str(tmp_path / "home"))
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def server():
    fake = FakeOpenAI()
    yield fake
    fake.close()


@pytest.fixture
def chat_model(server):
    return ChatModel(load_settings(model="fake", base_url=server.url))


@pytest.fixture
def app():
    with Talktree() as opened:
        yield opened


@pytest.fixture
def sample(app):
    """The id of the bundled meeting."""
    return app.add_sample().id
