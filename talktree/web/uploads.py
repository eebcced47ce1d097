"""Where uploaded files wait until they are added. Each upload has a folder, which goes when it is done with."""

import secrets
import shutil
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import anyio
from fastapi import Request
from gradio.route_utils import upload_fn
from gradio_client.utils import strip_invalid_filename_characters
from starlette.formparsers import MultiPartException

from talktree.errors import InputError, NotFoundError
from talktree.library.folders import own_folder
from talktree.transcript.file_names import TRANSCRIPT_SUFFIXES
from talktree.transcript.limits import MOST_MEDIA_BYTES, MOST_TRANSCRIPT_BYTES, check_size

_ABANDONED_SECONDS = 6 * 3600
_SPARE_BYTES = 256 * 2**20


class Uploads:
    def __init__(self, home: Path, port: int) -> None:
        folder = own_folder(home, "uploads")
        self.root = folder / str(port)
        """A port has one server at a time, so whatever lies here at the start was left by one that crashed."""
        self.jobs = folder / "jobs"
        """Where an upload moves once a job has it. That outlasts the server."""
        self._waiting: dict[str, float] = {}
        """When each upload that no one has taken yet last got a file."""

    def clear(self) -> None:
        shutil.rmtree(self.root, ignore_errors=True)

    def begin(self) -> str:
        for id, seen in list(self._waiting.items()):
            if time.monotonic() - seen > _ABANDONED_SECONDS:
                self.discard(id)
        self._waiting[id := secrets.token_hex(16)] = time.monotonic()
        return id

    def discard(self, id: str) -> None:
        if self._waiting.pop(id, None) is not None:
            shutil.rmtree(self.root / id, ignore_errors=True)

    def take(self, id: str) -> Path:
        """The folder of an upload, which the caller must remove."""
        if self._waiting.pop(id, None) is None:
            raise NotFoundError("That upload is gone. Send the files again.")
        return self.root / id

    def file_of(self, id: str) -> Path:
        """The one file of an upload that is still waiting."""
        if id not in self._waiting or not (path := next((self.root / id).glob("*"), None)):
            raise NotFoundError("That upload is gone. Send the file again.")
        return path

    def discard_holding(self, paths: Iterable[str]) -> None:
        for path in paths:
            with suppress(InputError):
                self.discard(self.holding(path))

    def holding(self, path: str) -> str:
        """The upload that a file belongs to. Any other path is refused."""
        file = Path(path)
        if ".." in file.parts or self.root not in file.parent.parents:
            raise InputError("Upload the file, with gradio_client.handle_file. Paths and addresses aren't read.")
        return file.relative_to(self.root).parts[0]

    async def receive(self, id: str, name: str, request: Request) -> None:
        """Stream one file to disk. Its `name` keeps the folders it was dropped in, which tell what belongs together."""
        parts = [strip_invalid_filename_characters(part) for part in name.split("/") if part.strip(". ")][-8:]
        if id not in self._waiting or not parts:
            raise NotFoundError("That upload is gone. Send the files again.")
        path = self.root.joinpath(id, *parts)
        while path.exists():  # Two files of one name, or of names that differ only in what was stripped.
            path = self.root.joinpath(id, str(secrets.randbelow(10**4)), *parts)
        most = MOST_TRANSCRIPT_BYTES if path.suffix.lower() in TRANSCRIPT_SUFFIXES else MOST_MEDIA_BYTES
        with self._storing(id, path.name, request, most):
            path.parent.mkdir(parents=True, exist_ok=True)
            async with await anyio.open_file(path, "wb") as file:
                async for chunk in request.stream():
                    await file.write(chunk)

    async def receive_form(self, request: Request) -> list[str]:
        """Gradio's upload, but into a folder of its own: there, two people who send one file would share it."""
        with self._storing(id := self.begin(), "the file", request, MOST_MEDIA_BYTES):
            paths: list[str] = (await upload_fn(request, self.root / id, MOST_MEDIA_BYTES, None))[0]
            return paths

    @contextmanager
    def _storing(self, id: str, name: str, request: Request, most: int) -> Iterator[None]:
        size = int(request.headers.get("content-length", 0))
        try:
            check_size(size, most)
            self.root.mkdir(parents=True, exist_ok=True)
            if 2 * size + _SPARE_BYTES > shutil.disk_usage(self.root).free:  # The library makes a copy.
                raise InputError("The server's disk is too full. Free some space.")
            yield
        except BaseException as error:
            self.discard(id)
            if isinstance(error, InputError | MultiPartException | OSError):
                reason = f"{error.strerror}." if isinstance(error, OSError) else error
                raise InputError(f"Can't take {name}. {reason}") from error
            raise
        if id in self._waiting:
            self._waiting[id] = time.monotonic()
