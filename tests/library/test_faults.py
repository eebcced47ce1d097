"""Nothing is lost: killed processes, a full disk, two writers, a damaged index."""

import os
import random
import shutil
import socket
import sqlite3
import subprocess
import sys
import time
import urllib.request
from pathlib import Path

import pytest

from talktree.api import Talktree
from talktree.errors import StorageError
from talktree.library.library import Library
from talktree.library.parts import LEVELS
from tests.meetings import GARDEN, JANUARY, add_meetings, long_meeting

posix = pytest.mark.skipif(os.name != "posix", reason="needs fork and resource limits")
ROOT = Path(__file__).parents[2]


def child(function, *arguments):
    """Run a function of tests/library/victims.py in a process of its own."""
    code = f"import sys; from tests.library import victims; victims.{function}(*sys.argv[1:])"
    done = subprocess.run([sys.executable, "-c", code, *map(str, arguments)], cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def assert_whole(app):
    """Every recording opens, and the index holds each of its rows and no others."""
    library = Library(app.settings)
    for recording in app.recordings():
        assert app.transcript(recording.id)
        assert app.chapters(recording.id)
        loaded = library.load(recording.id)
        for row in (0, len(loaded.rows.places) // 2, -1):
            hits = library.index.query(loaded.embedder, loaded.rows.vectors[row], None, 20)
            level, *span = loaded.rows.places[row].tolist()
            assert (recording.id, LEVELS[level], tuple(span)) in [hit[:3] for hit in hits]
    assert all(check() for check in app.checks().values())
    library.database.close()


def stored_bytes(home):
    return b"".join(path.read_bytes() for path in Path(home).rglob("*") if path.is_file())


@posix
@pytest.mark.parametrize("work", ["add", "edit", "remove"])
def test_a_kill_at_any_point_leaves_each_recording_whole_or_absent(work, tmp_path):
    with Talktree(tmp_path / "start") as app:
        app.add_text(JANUARY, title="January")
        if work != "add":
            app.add_sample()
    homes = child("kill_at_each_point", tmp_path, work).split()
    assert len(homes) >= 4
    for home in homes:
        with Talktree(home) as app:
            assert_whole(app)
            there = len(app.recordings()) == 2
            assert there or not list(Path(home).rglob("media/*"))
            if work == "add":
                assert Path(app.add_sample().media).is_file()
            elif work == "edit":
                assert app.speakers("Harbor")[1].name in ("Maria", "Zofia")
            elif there:
                app.remove("Harbor")
            assert_whole(app)
        assert work != "remove" or b"warranty" not in stored_bytes(home)


@posix
def test_a_full_disk_is_reported_and_loses_nothing(tmp_path):
    with Talktree(tmp_path / "start") as app:
        app.add_text(JANUARY)
    outcomes = [line.split(" ", 1) for line in child("fill_the_disk", tmp_path).splitlines()]
    assert sum("free space" in said for _, said in outcomes) >= 2
    for home, said in outcomes:
        assert said == "added" or "free space" in said
        with Talktree(home) as app:
            assert_whole(app)
            app.add_text(long_meeting(20))
            assert len(app.recordings()) == 2
            assert_whole(app)


def test_two_processes_add_at_once_and_both_find_everything(app, tmp_path):
    app.add_text(JANUARY)
    # Sentences that repeat are embedded once, which makes a long recording quick to add.
    lines = [line.partition("] ")[2] for line in long_meeting(400).splitlines()]
    (tmp_path / "long.txt").write_text("\n".join([*lines * 3, "Ana Silva: The archive password is tangerine."]))
    other = subprocess.Popen([sys.executable, "-c", "from talktree.cli import main; main()", "add", "long.txt"])
    for seed in range(3):
        app.add_text(long_meeting(10, seed))
        assert app.search("warehouse lease")
    assert other.wait() == 0
    app.add_text(GARDEN)
    assert len(Library(app.settings).load(app.recording("long").id).passages) > 1000
    assert "tangerine" in app.ask("What is the archive password?").text
    assert_whole(app)
    assert "Copper" in child("ask", app.settings.home, "What keeps slugs away?")
    with Talktree() as again:
        assert_whole(again)


@pytest.mark.parametrize("damage", ["deleted", "garbled", "emptied", "vectors garbled", "vectors deleted"])
def test_a_damaged_index_is_rebuilt_with_every_edit_kept(damage):
    with Talktree() as app:
        sample = app.add_sample().id
        app.rename_speaker(sample, "Maria", "Zofia")
        chapters = app.rename_chapter(sample, 1, "Mine")
    index = app.settings.home / "index"
    for path in index.glob("*/*") if "vectors" in damage else index.glob("*.sqlite3"):
        path.write_bytes(b"garbage " * 900 * ("garbled" in damage))
    for path in {"deleted": [index], "vectors deleted": list(index.glob("*/"))}.get(damage, []):
        shutil.rmtree(path)
    assert "Zofia" in child("ask", app.settings.home, "What is the budget for this year?")
    with Talktree() as app:
        assert app.chapters(sample) == chapters
        assert_whole(app)


def test_a_library_from_a_newer_version_is_refused_untouched():
    with Talktree() as app:
        app.add_text(JANUARY)
    connection = sqlite3.connect(app.settings.home / "library.sqlite")
    connection.execute("PRAGMA user_version = 999")
    connection.close()
    before = stored_bytes(app.settings.home)
    with pytest.raises(StorageError, match="newer Talktree"):
        Talktree()
    assert stored_bytes(app.settings.home) == before


def test_remove_erases_the_text_from_the_data_folder(app, sample):
    add_meetings(app)
    app.ask("What about the warranty?", conversation="c")
    app.ask("What did Wolfgang say?", [sample], conversation="c")
    app.rename_speaker(sample, "Maria", "Zofia")
    app.remove(sample)
    stored = stored_bytes(app.settings.home)
    assert [word for word in (b"warrant", b"Harbor", b"Zofia", b"Hannah", b"mechanic") if word in stored] == []
    assert b"warehouse" in stored
    assert_whole(app)


@pytest.fixture
def chroma_server(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    command = [Path(sys.executable).with_name("chroma"), "run", "--path", tmp_path / "chroma", "--host", "127.0.0.1"]
    with subprocess.Popen([*command, "--port", str(port)], stdout=subprocess.DEVNULL) as process:
        process.url = f"http://127.0.0.1:{port}"
        for _ in range(600):
            try:
                urllib.request.urlopen(f"{process.url}/api/v2/heartbeat").close()
                break
            except OSError:
                time.sleep(0.1)
        yield process
        process.kill()


def test_the_index_can_move_to_a_chroma_server(chroma_server, tmp_path):
    with Talktree() as local:
        january = local.add_text(JANUARY)
    shutil.rmtree(local.settings.home / "index")
    with Talktree(chroma_url=chroma_server.url) as app, Talktree(tmp_path / "b", chroma_url=chroma_server.url) as other:
        garden = app.add_text(GARDEN)
        other.add_text(long_meeting(5))
        assert app.search("warehouse lease")[0].recording == january.id
        app.remove(january.id)
        assert {passage.recording for passage in app.search("warehouse lease")} == {garden.id}
        assert_whole(app)
        assert_whole(other)
        assert not (app.settings.home / "index").exists()
        assert b"warehouse" not in stored_bytes(tmp_path / "chroma")
        chroma_server.kill()
        chroma_server.wait()
        with pytest.raises(StorageError, match="Can't reach Chroma"):
            other.add_text(JANUARY)


def test_one_garbled_block_of_a_large_index_is_noticed_before_chroma_reads_it():
    lines = [line.partition("] ")[2] for line in long_meeting(100).splitlines()]
    with Talktree() as app:
        app.add_text("\n".join(lines * 10))  # Chroma writes its vector files only from 1,000 rows on.
        app.add_text(GARDEN)
    [vectors] = app.settings.home.glob("index/*/data_level0.bin")
    before = vectors.stat()
    with Talktree() as app:
        assert_whole(app)
    assert vectors.stat().st_mtime_ns == before.st_mtime_ns, "A sound index was rebuilt."
    with vectors.open("r+b") as file:
        file.write(random.Random(0).randbytes(4096))
    os.utime(vectors, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert "Copper" in child("ask", app.settings.home, "What keeps slugs away?")
    assert not vectors.exists()
