import sys
import threading
from types import SimpleNamespace

import pytest

from talktree.errors import InputError
from talktree.library import watching
from talktree.library.watching import WatchedFolder

TALK = "Ana: Shall we start with the budget?\nBen: Yes, it is due on Friday.\n"


@pytest.fixture
def look(app, tmp_path, monkeypatch):
    """Lets some seconds pass, and gives the names of the files that are then found complete."""
    clock, folder = SimpleNamespace(now=0), WatchedFolder(app._library, tmp_path, 10)
    monkeypatch.setattr(watching, "time", SimpleNamespace(monotonic=lambda: clock.now))

    def after(seconds):
        clock.now += seconds
        return [path.name for paths in folder.complete() for path in paths]

    return after


def test_a_file_waits_until_it_and_its_companions_rest(look, tmp_path):
    (tmp_path / "call.vtt").write_text("WEBVTT")
    (download := tmp_path / "call.mp4.crdownload").write_text("half")
    assert look(0) == look(100) == []
    download.rename(tmp_path / "call.mp4")
    assert look(1) == look(9) == []
    assert look(2) == ["call.mp4", "call.vtt"]
    assert look(100) == []


def test_a_growing_file_holds_others_up_for_a_while_only(look, tmp_path):
    (tmp_path / "done.txt").write_text(TALK)
    found = []
    for size in range(1, 9):
        (tmp_path / "long.mkv").write_text("x" * size)
        found += look(10)
    assert found == ["done.txt"]


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux tells which files are open for writing.")
def test_a_paused_recorder_is_waited_for(look, tmp_path):
    with (tmp_path / "paused.wav").open("wb", buffering=0) as file:
        file.write(b"RIFF")
        assert look(0) == look(100) == []
    assert look(1) == ["paused.wav"]


def test_watching_adds_reports_and_leaves_a_removed_recording_removed(app, tmp_path):
    def watched(count):
        found, stop = [], threading.Event()
        for added in app.watch(tmp_path, settle=0.01, stop=stop, collection="Calls"):
            found.append(added)
            if len(found) == count:
                stop.set()
        return {added.status: added for added in found}

    (tmp_path / "talk.txt").write_text(TALK)
    (tmp_path / "broken.mp3").write_text("no sound")
    (tmp_path / "chat.txt").write_text(TALK.replace("budget", "link"))
    first = watched(3)
    assert (set(first), first["added"].recording.collection) == ({"added", "failed", "skipped"}, "Calls")
    app.remove(first["added"].recording.id)
    (tmp_path / "next.txt").write_text(TALK.replace("budget", "plan"))
    watched(1)
    assert [recording.source for recording in app.recordings()] == ["next.txt"]
    with pytest.raises(InputError, match="not a folder"):
        next(app.watch(tmp_path / "missing"))
