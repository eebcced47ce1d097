"""Background work, and the built-in model's way of writing, against a server on loopback."""

import re
import threading

import pytest

from talktree.api import Talktree
from talktree.library.model_writing import BuiltinWriter
from talktree.summaries.rewording import relisted
from talktree.summaries.scorer import ACTS
from talktree.summaries.types import Item
from talktree.transcript.timeline import Span
from tests.fake_openai import Reply
from tests.meetings import GARDEN, JANUARY
from tests.summaries.models import diligent
from tests.summaries.recordings import bakery_text
from tests.web.site import wait_until


def connected(server, model="fake"):
    return Talktree(model=model, base_url=server.url, context_tokens=32_000)


def small(server):
    """The built-in model's writer, with the fake server in the model's place."""
    app = connected(server)
    app._writer = BuiltinWriter(app._library, app.chat_model)
    return app


def rewording(request):
    asked = request.json["messages"][-1]["content"]
    if not (key := re.search(r"(?s).*^>> \w+: ([^\n]*)", asked, re.M)):
        return "The new oven" if asked.startswith("Terms") else "Planning the oven\nThe meeting covered the new oven."
    return "The dealer wants 99 goats." if "dealer" in key[1] else key[1]


@pytest.fixture
def gate():
    """The server hangs until this is set."""
    opened = threading.Event()
    yield opened
    opened.set()


def settled(app):
    wait_until(lambda: not (status := app.upgrade_status()).recording and (status.error or not status.waiting))
    return app.upgrade_status()


def test_a_hung_model_holds_up_nothing_and_stops_at_once(server, gate):
    server.respond = lambda request: gate.wait() and diligent(request)
    with connected(server) as app:
        first, second = (app.add_text(text, upgrade=False).id for text in (bakery_text(), JANUARY))
        app.upgrade_later([first, second])
        wait_until(lambda: server.requests)
        assert (app.upgrade_status().recording, app.upgrade_status().waiting) == (first, (second,))
        assert app.add_text(GARDEN, upgrade=False) and app.summary(first) and app.minutes(first, upgrade=False)
        app.stop_upgrades()
        assert settled(app).error is None
    gate.set()
    with connected(server) as app:
        app.resume_upgrades()
        assert not settled(app).waiting
        assert (app.recording(first).written_by, len(server.requests)) == (None, 1)


def test_the_queue_outlasts_an_error_and_a_restart_but_goes_to_no_other_model(server):
    server.respond = lambda request: Reply("No such key.", status=401)
    with connected(server) as app:
        id = app.add_text(JANUARY, upgrade=False).id
        app.upgrade_later(id)
        status = settled(app)
        assert status.error and status.waiting == (id,)
    server.respond = diligent
    for model, written_by in (("other", None), ("fake", "fake")):
        with connected(server, model) as app:
            app.resume_upgrades()
            settled(app)
            assert app.recording(id).written_by == written_by


def test_a_small_models_words_show_as_they_come_give_way_to_questions_and_resume(server, gate):
    server.respond = lambda request: (len(server.requests) < 2 or gate.wait()) and rewording(request)
    with small(server) as app:
        id = app.add_text(bakery_text(), upgrade=False).id
        app.upgrade_later(id)
        wait_until(lambda: len(server.requests) == 2)
        minutes = app.minutes(id, upgrade=False)
        assert [item.source for item in minutes.decisions + minutes.actions].count("model") == 1
        assert 0 < app.upgrade_status().share < 1 and app.recording(id).written_by is None
        with app._writer.answering():
            assert app.search("the oven") and len(server.requests) == 2
        wait_until(lambda: len(server.requests) == 3)
        assert server.requests[2].prompt == server.requests[1].prompt
    gate.set()
    with small(server) as app:
        app.resume_upgrades()
        settled(app)
        assert [request.prompt for request in server.requests].count(server.requests[0].prompt) == 1
        assert (app.recording(id).written_by, app.recording(id).title) == ("fake", "Planning the oven")
        # The invented sentence has given way to the speaker's own.
        [task] = [item for item in app.minutes(id).actions if "dealer" in item.text]
        assert (task.source, task.speaker, "goats" in task.text) == ("transcript", "Ben", False)


def test_a_small_model_never_writes_over_an_abler_ones_minutes(server):
    server.respond = diligent
    with connected(server, "able") as app:
        id = app.add_text(JANUARY).id
    with small(server) as app:
        assert (app.upgrade(id).written_by, len(server.requests)) == ("able", 1)


@pytest.mark.parametrize(
    ("spoken", "act", "kind"),
    [(0.9, "other", "decisions"), (0.2, "decision", "decisions"), (0.2, "other", "points"), (0.2, "chatter", None)],
)
def test_a_doubtful_pick_is_listed_by_what_its_new_sentence_does(spoken, act, kind):
    item = Item("decisions", "A sentence.", Span(0, 1), "model")
    found = relisted(item, spoken, {each: float(each == act) for each in ACTS})
    assert (found and found.kind) == kind
