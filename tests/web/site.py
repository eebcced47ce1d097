"""A served page, and what its visitors do."""

import json
import threading
import time

import httpx
from playwright.sync_api import expect

from talktree.api import Talktree
from talktree.web.server import address, create_server, listen

PATIENCE = 60
"""Seconds. Nothing should take so long, but the machine may be busy."""

GARDEN = """Ana: Welcome to the garden club. Today is about the tomato seedlings.
Ben: The tomato seedlings need a warmer greenhouse, so I will buy a paraffin heater on Saturday.
Ana: Good. The compost delivery comes in June.
"""


class Site:
    def __init__(self, home, port=0, **settings):
        self.app = Talktree(home, port=port, **settings)
        listener = listen(self.app)
        self.url, self.port = address(listener), listener.getsockname()[1]
        self._server = create_server(self.app, listener)
        self._thread = threading.Thread(target=self._server.run, args=([listener],), daemon=True)
        self._thread.start()
        wait_until(lambda: self._server.started)

    def stop(self):
        if self._thread.is_alive():
            self._server.should_exit = True
            self._thread.join(PATIENCE)
            self.app.close()

    def client(self, **options):
        """A visitor without a browser."""
        client = httpx.Client(base_url=self.url, timeout=PATIENCE, trust_env=False, verify=False, **options)
        client.get("/config")
        return client

    def files(self, folder):
        return [path for path in (self.app.settings.home / folder).rglob("*") if path.is_file()]


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.02)
    return result


def chat(client, **view):
    """Show a conversation, or ask in it, as the page does. Returns the HTML of each message."""
    shown = {}
    for line in client.post("/page/chat", json=view).raise_for_status().content.splitlines():
        shown |= json.loads(line)
    assert shown["end"]
    return [message["content"] for turn in (*shown["history"], shown["reply"]) for message in turn]


def load(page):
    page.wait_for_selector("#talktree[data-ready] #chat:not([data-busy])", state="attached")
    return page


def reload(page):
    page.reload()
    return load(page)


def sign_in(page, password):
    page.get_by_label("Password").fill(password)
    page.keyboard.press("Enter")
    return load(page)


def choose(page, title):
    page.locator("#shelf .name").get_by_text(title, exact=True).click()
    expect(page.locator("#recording")).to_have_attribute("data-state", "open")
    expect(page.locator("#title")).to_have_text(title)


def send(page, question):
    page.get_by_label("Question", exact=True).fill(question)
    page.keyboard.press("Enter")
    expect(page.locator(".asked").last).to_have_text(question)


def answered(page):
    expect(page.locator("#chat")).not_to_have_attribute("data-busy", "")
    expect(page.locator(".working")).to_have_count(0)
    return page.locator(".answer").last


def ask(page, question):
    send(page, question)
    return answered(page)


def player(page, name):
    return page.evaluate(f"document.getElementById('media').{name}")


def clipboard(page):
    expect(page.locator("#toast")).to_have_text("Copied")
    return page.evaluate("navigator.clipboard.readText()")
