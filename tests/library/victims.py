"""Work that is killed or starved. Each try is forked from one process, so that imports are paid for once."""

import importlib
import os
import shutil
import signal
import sys
from pathlib import Path

from talktree.api import Talktree
from talktree.errors import StorageError
from tests.meetings import long_meeting

WORK = {
    "add": lambda app: app.add_sample(),
    "edit": lambda app: (app.rename_speaker("Harbor", "Maria", "Zofia"), app.split_chapter("Harbor", 1)),
    "remove": lambda app: app.remove("Harbor"),
}
TRIES = 9


def ask(home, question):
    print(Talktree(home).ask(question).text)


def forked(folder, name, work):
    """Do `work` on a copy of the library in a child process. Returns the copy and the exit status."""
    for module in ("chromadb", "onnxruntime", "wordfreq", "av"):
        importlib.import_module(module)
    home = shutil.copytree(Path(folder, "start"), Path(folder, name))
    if not (pid := os.fork()):
        try:
            work(home)
        finally:
            sys.stdout.flush()
            os._exit(0)
    return home, os.waitpid(pid, 0)[1]


def kill_at_each_point(folder, work):
    """The points are the calls that write: to SQLite, to Chroma and to files."""

    def dying_at(last):
        def run(home):
            app, seen = Talktree(home), 0

            def count(frame, event, _):
                nonlocal seen
                statement = frame.f_locals.get("statement", "") if frame.f_code.co_name == "run" else ""
                writes = frame.f_code.co_name in ("run_many", "upsert", "delete", "copyfile", "unlink", "keeping")
                writes |= str(statement).startswith(("INSERT", "UPDATE", "DELETE", "COMMIT"))
                if event == "return" and writes and (seen := seen + 1) == last:
                    os.kill(os.getpid(), signal.SIGKILL)

            sys.setprofile(count)
            WORK[work](app)
            Path(folder, "points").write_text(str(seen))

        return run

    forked(folder, "all", dying_at(0))
    points = int(Path(folder, "points").read_text())
    for point in sorted({1 + step * (points - 1) // (TRIES - 1) for step in range(TRIES)}):
        home, status = forked(folder, f"killed-{point}", dying_at(point))
        assert os.WIFSIGNALED(status)
        print(home, flush=True)


def fill_the_disk(folder):
    """A limit on the size of files makes writes fail as they do on a full disk."""
    import resource

    def starved(size):
        def run(home):
            app = Talktree(home)
            signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
            resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))
            try:
                app.add_text(long_meeting(20))
                print(home, "added")
            except StorageError as error:
                print(home, error)
            except Exception as error:
                print(home, repr(error))

        return run

    for kilobytes in (8, 120, 330):
        forked(folder, f"full-{kilobytes}", starved(kilobytes * 1000))
