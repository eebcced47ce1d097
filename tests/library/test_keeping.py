"""Backups, the user's own files and the only copy of media are all kept."""

import re
import shutil
import signal
import sqlite3
import subprocess
import sys
import zipfile
from contextlib import closing
from pathlib import Path

import httpx
import pytest

from talktree.api import Talktree
from talktree.cli import main
from talktree.errors import InputError, StorageError
from tests.library.test_faults import assert_whole, posix, stored_bytes
from tests.meetings import FEBRUARY, GARDEN, JANUARY, long_meeting
from tests.transcript.test_pairing import cues, write_sound


@pytest.fixture
def talks(tmp_path):
    """Two transcripts, and two sounds that don't lie beside them."""
    for name, text in {"january": JANUARY, "garden": GARDEN}.items():
        (tmp_path / f"{name}.vtt").write_text(cues(text))
    return write_sound(tmp_path / "one.wav"), write_sound(tmp_path / "two.wav", seed=1)


@posix
def test_after_sigterm_the_database_file_holds_everything(tmp_path):
    command = [sys.executable, "-u", "-c", "from talktree.cli import main; main()", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            httpx.get(re.search(r"http\S+", server.stdout.readline())[0] + "/page/jobs", trust_env=False, timeout=60)
            with Talktree() as app:
                app.add_text(JANUARY)
        finally:
            server.send_signal(signal.SIGTERM)
    assert server.returncode == 0
    assert [path.name for path in app.settings.home.glob("library.*")] == ["library.sqlite"]
    with closing(sqlite3.connect(app.settings.home / "library.sqlite")) as connection:
        assert connection.execute("SELECT count(*) FROM recordings").fetchone() == (1,)


def test_a_backup_is_restored_under_a_library_that_is_open(app, talks, tmp_path):
    january = app.add("january.vtt", media=talks[0], copy=True)
    garden = app.add("garden.vtt", media=talks[1])
    app.replace_text(january.id, "Porto", "Faro")
    app.ask("Where is the warehouse?", january.id, "chat")
    assert app.backup("small.zip").left_out == [garden.media]
    assert app.backup("all.zip", all_media=True).media == 2
    before = app.recordings(), app.lines(january.id), app.turns("chat")

    app.undo(january.id)
    app.update(january.id, media=talks[1], copy=True)
    (tmp_path / "february.vtt").write_text(cues(FEBRUARY))
    app.add("february.vtt", media=talks[0], copy=True)
    app.remove(garden.id)
    with pytest.raises(SystemExit, match="--replace"):
        main(["restore", "small.zip"])
    main(["restore", "small.zip", "--replace"])
    assert (app.recordings(), app.lines(january.id), app.turns("chat")) == before
    assert Path(january.media).read_bytes() == talks[0].read_bytes()
    assert b"landlord" not in stored_bytes(app.settings.home)
    assert [path.name for path in (app.settings.home / "media").iterdir()] == [Path(january.media).name]
    assert_whole(app)

    sound = talks[1].read_bytes()
    talks[1].unlink()
    with Talktree(tmp_path / "elsewhere") as other:
        other.restore("all.zip")
        assert Path(other.recording(garden.id).media).read_bytes() == sound
        assert_whole(other)


def test_a_bad_backup_changes_nothing_and_a_damaged_library_is_kept(tmp_path, capsys):
    with Talktree() as app:
        app.add_text(long_meeting(5), title="Kept")
        whole = Path(app.backup("good.zip").path).read_bytes()
        with zipfile.ZipFile("mine.zip", "w") as mine:
            mine.writestr("notes.txt", "Mine.")
        with pytest.raises(InputError, match="exists"):
            app.backup("mine.zip")
        Path("cut.zip").write_bytes(whole[:-99])
        Path("garbled.zip").write_bytes(whole[:999] + bytes(99) + whole[1098:])
        for name in ("mine.zip", "cut.zip", "garbled.zip", "missing.zip"):
            with pytest.raises(InputError, match=name):
                app.restore(name, replace=True)
    file = app.settings.home / "library.sqlite"
    with closing(sqlite3.connect(file)) as connection:
        (page,) = connection.execute("SELECT rootpage FROM sqlite_master WHERE name LIKE '%index_speakers%'").fetchone()
    stored = bytearray(file.read_bytes())
    stored[page * 4096 - 8] ^= 1  # An entry of an index, which SQLite's quick check doesn't compare with its table.
    file.write_bytes(stored)
    with pytest.raises(SystemExit):
        main(["doctor", "--port", "0"])
    assert "FAIL  Library: library.sqlite is damaged" in capsys.readouterr().out
    main(["restore", "good.zip"])
    assert [path.read_bytes() != b"" for path in app.settings.home.glob("library-damaged-*.sqlite")] == [True]
    with Talktree() as app:
        assert app.recording("Kept")
        assert_whole(app)


def test_the_users_files_in_the_data_folder_are_left_alone(talks, tmp_path):
    names = "index/chroma.sqlite3 index/mine.bin index.lock media.lock migration.lock media/cover.png scratch/tmp1/a"
    for path in (own := [tmp_path / name for name in names.split()]):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("Mine.")
    with Talktree(tmp_path) as app:
        january = app.add("january.vtt", media=talks[0], copy=True)
        for sound in talks:
            sound.unlink()
        found = {Path(each.path): each.status for each in app.add_all(tmp_path)}
        assert found == dict.fromkeys(own, "skipped") | {
            tmp_path / "january.vtt": "known",
            tmp_path / "garden.vtt": "added",
        }
        app.backup("backup.zip")
        app.remove(january.id)
        assert_whole(app)
    assert [path.read_text() for path in own] == ["Mine."] * len(own)

    with closing(sqlite3.connect(tmp_path / "index" / "library.sqlite")) as connection:
        connection.execute("CREATE TABLE books (title)")
    with pytest.raises(StorageError, match="another program"):
        Talktree(tmp_path / "index")


def test_the_only_copy_of_media_outlives_updates_and_other_recordings(app, talks, tmp_path):
    january, sound = app.add("january.vtt", media=talks[0], copy=True), talks[0].read_bytes()
    for copy in (False, True):
        assert app.update(january.id, media=january.media, copy=copy) == january
    garden = app.add("garden.vtt", media=january.media)
    pasted = app.add_text(FEBRUARY)
    with app._library.store.changing(pasted.id):  # As 0.1 stored it.
        app._library.store.set(pasted.id, media=january.media)
    app.remove(january.id)
    assert [Path(each.media).read_bytes() for each in app.recordings()] == [sound, sound]
    assert app.update(garden.id, media="").media is None
    assert len(list((app.settings.home / "media").iterdir())) == 1


def test_a_known_file_takes_what_is_new_and_says_so(app, talks, tmp_path):
    first = app.add("january.vtt", media=talks[0], collection="Board")
    shutil.copy(talks[1], "january.wav")
    [again] = app.add_all("january.vtt", collection="Staff", move=False)
    assert (again.recording, [file.status for file in again.files]) == (first, ["known", "skipped"])
    remarks = []
    moved = app.add("january.vtt", media=talks[1], collection="Staff", attendees=["Eve Low"], remark=remarks.append)
    assert (moved.media, app._library.transcript(first.id).attendees) == (str(talks[1]), ("Eve Low",))
    assert remarks[1:] == [
        "It was moved from “Board” to the collection “Staff”.",
        "It now plays two.wav.",
        "Its attendees now include Eve Low.",
    ]
    assert app.add("garden.vtt", collection="STAFF").collection == "Staff"


def test_media_of_another_length_warns_and_leaves_no_trace_once_detached(app, talks, tmp_path):
    january = app.add("january.vtt")
    with pytest.warns(UserWarning, match="lasts 5:00, but the transcript 0:10"):
        assert app.update(january.id, media=write_sound(tmp_path / "long.wav", seconds=300)).duration == 300
    assert app.update(january.id, media="") == january
    assert (tmp_path / "long.wav").exists()
