"""No test here ticks a provider while it has its real address: that would ask it for its models."""

import threading
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from talktree.models.providers import PROVIDERS
from tests.fake_openai import Reply
from tests.models.test_builtin import TINY
from tests.web.site import wait_until

KEY = "sk-a-secret-key"


@pytest.fixture(autouse=True)
def ollama(server, monkeypatch):
    monkeypatch.setitem(PROVIDERS, "ollama", replace(PROVIDERS["ollama"], url=server.url))
    server.pages["/v1/models"] = {"data": [{"id": "small"}, {"id": "large", "max_model_len": 32_000}]}


def choose_large(page):
    page.locator("#writing").click()
    page.get_by_label("Ollama").check()
    page.locator("#model-list").get_by_role("button", name="large").click()


def test_the_owner_connects_a_listed_model_and_its_key_is_never_shown(start, server, visit, caplog):
    site = start()
    page, other_tab = visit(site), visit(site)
    expect(page.locator("#writing")).to_contain_text("Nothing leaves this machine")
    choose_large(page)
    expect(page.locator("#model-where")).to_contain_text(server.url.split("/")[2])
    page.get_by_label("API key").fill(KEY)

    server.respond = lambda request: Reply(f"{KEY} is wrong", status=401)
    page.get_by_role("button", name="Test and connect").click()
    expect(page.locator("#model .problem")).to_have_text(f"{server.url} refused the key. Enter a valid one.")
    assert site.app.model is None

    server.respond = lambda request: "OK"
    page.get_by_role("button", name="Test and connect").click()
    expect(other_tab.locator("#writing")).to_contain_text(f"Text is sent to {server.url.split('/')[2]}")
    assert server.requests[-1].headers["authorization"] == f"Bearer {KEY}"
    page.locator("#writing").click()
    expect(page.get_by_label("Ollama")).to_be_checked()
    expect(page.locator("#destinations")).to_contain_text("32,000 tokens, as its server reports")
    expect(page.get_by_label("API key")).to_have_value("")
    assert KEY not in page.content() + site.client().get("/page/model").text + caplog.text
    assert start().client().get("/page/model").json()["awaits_key"]

    page.get_by_role("button", name="Use no model").click()
    expect(other_tab.locator("#writing")).to_contain_text("No chat model")


def test_closing_the_dialog_gives_up_on_a_hung_server(site, server, visit):
    page, release = visit(site), threading.Event()
    server.respond = lambda request: release.wait(60) and "OK"
    choose_large(page)
    page.get_by_role("button", name="Test and connect").click()
    expect(page.locator("#model-stage")).to_have_text("Waiting for large to reply")
    wait_until(lambda: server.requests)
    attempt = site.app._connecting._connection
    page.keyboard.press("Escape")
    wait_until(attempt.closed.is_set)
    release.set()
    assert site.app.model is None


def test_the_built_in_model_is_offered_and_runs_on_llama_cpp(start, visit):
    site = start(builtin_model=TINY)
    page = visit(site)
    page.locator("#empty").get_by_role("button", name="Use the built-in model").click()
    page.locator("#model-connect").click()
    expect(page.locator("#writing-name")).to_have_text("SmolLM2-135M-Instruct", timeout=180_000)
    expect(page.locator("#writing-where")).to_have_text("Nothing leaves this machine")
    assert start(builtin_model=TINY).app.chat_model.builtin
