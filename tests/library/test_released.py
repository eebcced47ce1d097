"""A library that Talktree 0.1 made opens whole. `released/make.py` says what is in it."""

import shutil
from importlib.resources import files
from pathlib import Path

import orjson
import pytest

from talktree.api import Talktree
from talktree.library.conversations import ERASED_QUESTION
from tests.library.test_faults import assert_whole, stored_bytes


@pytest.fixture
def shown(tmp_path):
    """Unpacks it as the test's data folder, and gives what 0.1 showed of it."""
    shutil.unpack_archive(Path(__file__).with_name("released") / "0.1.zip", home := tmp_path / "home")
    shutil.copy(files("talktree.sample") / "meeting.mp3", next((home / "media").iterdir()))
    return orjson.loads((home / "shown.json").rename(tmp_path / "shown.json").read_bytes())


def as_then(now, then):
    """`now` as JSON, less the fields that have been added since."""
    if isinstance(now := orjson.loads(orjson.dumps(now, default=tuple)), dict):
        return {name: as_then(now[name], value) for name, value in then.items()}
    return [as_then(*pair) for pair in zip(now, then, strict=True)] if isinstance(now, list) else now


def test_it_shows_what_it_showed_and_goes_on_working(shown):
    with Talktree() as app:
        meeting, notes, _ = shown["recordings"]
        meeting["media"], notes["collection"] = str(app.settings.home / meeting["media"]), "Équipe"
        assert as_then(app.recordings(), shown["recordings"]) == shown["recordings"]
        for part in ("transcript", "lines", "speakers"):
            for id, then in shown[part].items():
                assert as_then(getattr(app, part)(id), then) == then, part
        chapters = app.chapters(id := meeting["id"])
        assert [list(chapter.lines) for chapter in chapters] == [chapter["lines"] for chapter in shown["chapters"]]
        assert chapters[0].title == "Our welcome"
        for visitor, conversation, turns in shown["conversations"]:
            [listed] = [each for each in app.conversations(visitor) if each.id == conversation["id"]]
            assert as_then(listed, conversation) == conversation
            assert as_then(app.turns(conversation["id"], visitor), turns) == turns

        assert app.ask("Why do the batteries fail?", id, "first").quotes
        assert all(chapter.summary for chapter in app.summary(id, depth=1))
        app.replace_text(id, "warranty", "guarantee")
        app.undo(id)
        assert "warranty" in app.search("warranty")[0].text
        assert app.add_sample().id == id
        assert_whole(app)
        assert [folder.name for folder in app.settings.home.glob("index*/")] == ["index"]


def test_removal_reaches_the_turns_that_named_no_source(shown):
    with Talktree() as app:
        app.remove("Spring planning")
        assert [turn.question for turn in app.turns("second", "other")] == [ERASED_QUESTION]
        assert "Copper tape" in app.turns("third", "other")[0].answer.text
        stored = stored_bytes(app.settings.home)
    assert [word for word in (b"Spring planning", b"Zofia", b"Hannah") if word in stored] == []
