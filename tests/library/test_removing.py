"""What is removed leaves the disk, what isn't stays, and nothing else breaks meanwhile."""

import socket
import sqlite3
from contextlib import closing

import pytest

from talktree.api import Talktree
from talktree.errors import StorageError
from talktree.library import chroma, erasing
from talktree.library.conversations import ERASED_QUESTION
from tests.library.test_faults import stored_bytes
from tests.meetings import GARDEN, JANUARY, add_meetings
from tests.web.site import wait_until


def test_turns_go_with_their_recording_and_leave_a_mark(app):
    january, _, garden = add_meetings(app)
    app.ask("When does the lease end?", january.id, "mixed", visitor="ben")
    app.ask("Who is speaking?", None, "mixed", visitor="ben")
    for question in ("Who is speaking?", "What colour is the submarine?"):
        app.ask(question, garden.id, "alone")
    assert app.turns_using(garden.id) == app.remove(garden.id).turns == 3
    kept, mark = app.turns("mixed", "ben")
    assert (kept.question, mark.question) == ("When does the lease end?", ERASED_QUESTION)
    assert "was removed" in mark.answer.text
    assert app.conversations() == []
    stored = stored_bytes(app.settings.home)
    assert [word for word in (b"Garden club", b"Lena", b"Okafor", b"slugs", b"submarine") if word in stored] == []

    assert app.ask("Who wants three drivers?", None, "mixed", visitor="ben").quotes
    app.delete_conversation("mixed", "ben")
    assert b"Who wants" not in stored_bytes(app.settings.home)


def test_a_reader_puts_off_the_wiping_and_that_is_said(app, monkeypatch):
    monkeypatch.setattr(erasing, "_RETRY_SECONDS", 0.05)
    garden = app.add_text(GARDEN)
    with closing(sqlite3.connect(app.settings.home / "library.sqlite")) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM recordings").fetchall()
        assert not app.remove(garden.id).erased
    wait_until(lambda: b"lettuce" not in stored_bytes(app.settings.home))


@pytest.mark.parametrize("work", ["search", "ask"])
def test_a_search_outlives_a_removal_in_its_midst(app, monkeypatch, work):
    january, february, _ = add_meetings(app)
    load = app._library.load

    def removing(id):
        if id == february.id and id in app.revisions():
            app.remove(id)
        return load(id)

    monkeypatch.setattr(app._library, "load", removing)
    found = getattr(app, work)("When does the warehouse lease in Porto end?")
    assert february.id not in app.revisions()
    assert getattr(found, "quotes", found)[0].recording == january.id


def test_a_silent_chroma_server_is_given_up_on_and_its_password_is_kept(monkeypatch):
    monkeypatch.setattr(chroma, "TIMEOUT_SECONDS", 0.2)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        address = f"127.0.0.1:{silent.getsockname()[1]}"
        with Talktree(chroma_url=f"http://me:sesame@{address}") as app:
            with pytest.raises(StorageError, match=f"Can't reach Chroma at http://{address}"):
                app.add_text(JANUARY)
            assert "sesame" not in str(app.destinations())
    assert b"sesame" not in stored_bytes(app.settings.home)
