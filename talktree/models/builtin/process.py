"""Start and stop the child process that serves the built-in model."""

import json
import os
import secrets
import subprocess
import sys
import tempfile
import threading
from contextlib import suppress
from typing import Any

from talktree.errors import ModelError
from talktree.models.waiting import POLL_SECONDS, Watch


class ServerProcess:
    """One run of the child. It ends when `stop` is called or this process ends, however that happens."""

    def __init__(self, source: str | None, context: int) -> None:
        self.key = secrets.token_urlsafe(32)
        self.state: dict[str, Any] = {}
        """The last that it reported: a `stage` and its `share`, its `url`, or an `error`."""
        self._log = tempfile.TemporaryFile()  # noqa: SIM115 (closed by `_read`)
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "talktree.models.builtin.serve"],
            # Threads that spin while they wait for each other crawl when other programs want the cores too.
            env={"GOMP_SPINCOUNT": "3000"} | os.environ,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._log,
            process_group=0,  # Ctrl-C in a terminal stops a question, and should leave the model loaded.
        )
        self.pid = self._process.pid
        assert self._process.stdin
        self._process.stdin.write(json.dumps({"source": source, "key": self.key, "context": context}).encode() + b"\n")
        self._process.stdin.flush()
        threading.Thread(target=self._read, daemon=True).start()

    @property
    def ended(self) -> bool:
        return "error" in self.state

    def url(self, watch: Watch) -> str:
        """Wait until it serves."""
        told = None
        while "url" not in (state := self.state):
            if "error" in state:
                raise ModelError(state["error"])
            if stage := state.get("stage"):
                text = stage if state["share"] is None else f"{stage}: {state['share']:.0%}"
                if watch.waiting and text != told:
                    watch.tell(told := text)
                elif not watch.waiting and state["share"] is not None and stage != told:
                    print(f"{(told := stage)}…", file=sys.stderr)  # Minutes of silence would look like a hang.
            watch.sleep(POLL_SECONDS)
        return str(state["url"])

    def stop(self) -> None:
        assert self._process.stdin
        with suppress(OSError):
            self._process.stdin.close()

    def _read(self) -> None:
        assert self._process.stdout
        with self._process.stdout, self._log:
            for line in self._process.stdout:
                if line.startswith(b'{"'):  # llama.cpp may print here too.
                    self.state = json.loads(line)
            code = self._process.wait()
            self.stop()
            self._log.seek(0)
            last = self._log.read().decode(errors="replace").strip().rpartition("\n")[2][:200]
        if not self.ended:
            advice = "If this machine is short of memory, close other programs."
            self.state = {"error": f"The built-in model stopped ({last or f'exit code {code}'}). {advice}"}
