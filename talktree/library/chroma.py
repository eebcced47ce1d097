"""Where Chroma runs: in this process on a folder, or on a server."""

import re
import shutil
import sqlite3
import threading
import time
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import closing, contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from talktree.errors import StorageError
from talktree.library.checksums import Checksums
from talktree.library.folders import own_folder

_SEGMENT = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")
TIMEOUT_SECONDS = 10.0
_WRITE_TIMEOUT_SECONDS = 120.0
_RETRY_SECONDS = 2.0


class Chroma:
    """A client that stays open. Hold `lock` to use it."""

    place: str
    """Where the index is, in words that may be stored and shown."""

    def __init__(self, prefix: str) -> None:
        self.lock = threading.RLock()
        self.generation: str | None = None
        """The state of the index that the open client has seen."""
        self._prefix = prefix
        self._client: Any = None
        self._collections: dict[str, Any] = {}

    @property
    def client(self) -> Any:
        if self._client is None:
            import chromadb

            self._client = self._open(chromadb, chromadb.config.Settings(anonymized_telemetry=False))
        return self._client

    def _open(self, chromadb: Any, options: Any) -> Any:
        raise NotImplementedError

    def wipe(self) -> None:
        """Remove this library's collections, whatever state they are in."""
        raise NotImplementedError

    @contextmanager
    def using(self) -> Iterator[None]:
        """Every use of the client lies within this."""
        yield

    @contextmanager
    def writing(self) -> Iterator[None]:
        yield

    def is_damaged(self) -> bool:
        """Whether it would be unsafe to let Chroma read the index."""
        return False

    def collection(self, name: str) -> Any:
        if name not in self._collections:
            self._collections[name] = self.client.get_or_create_collection(
                self._prefix + name, configuration={"hnsw": {"space": "cosine"}}, embedding_function=None
            )
        return self._collections[name]

    def names(self) -> list[str]:
        names = (found.name for found in self.client.list_collections())
        return [name.removeprefix(self._prefix) for name in names if name.startswith(self._prefix)]

    def drop(self, name: str) -> None:
        self.client.delete_collection(self._prefix + name)
        self._collections.pop(name, None)

    def forget(self) -> None:
        """Close, and trust nothing that was seen of the index so far."""
        self.close()

    def close(self) -> None:
        client, self._client, self._collections, self.generation = self._client, None, {}, None
        if client is not None:
            client.close()


class ChromaFolder(Chroma):
    """Chroma trusts its vector files, and garbled ones crash the process. So they are checked before it reads them."""

    place = "folder"

    def __init__(self, prefix: str, home: Path) -> None:
        super().__init__(prefix)
        self._home = home
        self._checksums: Checksums | None = None

    def _folder(self) -> Path:
        return own_folder(self._home, "index", self._holds_this_library)

    def _holds_this_library(self, folder: Path) -> bool:
        address = f"{(folder / 'chroma.sqlite3').as_uri()}?immutable=1"
        with suppress(sqlite3.Error), closing(sqlite3.connect(address + "&mode=ro", uri=True)) as connection:
            names = [name for (name,) in connection.execute("SELECT name FROM collections")]
            return bool(names) and all(name.startswith(self._prefix) for name in names)
        return False

    def _open(self, chromadb: Any, options: Any) -> Any:
        folder = str(self._folder())
        try:
            return chromadb.PersistentClient(folder, options)
        except BaseException:
            # Chroma keeps what failed to start, and would hand it to every later client of this folder.
            chromadb.api.client.SharedSystemClient._identifier_to_system.pop(folder, None)
            raise

    def is_damaged(self) -> bool:
        if self._checksums and self._checksums.untouched():
            return False
        self.close()
        checksums = Checksums(self._folder(), _SEGMENT)
        self._checksums = checksums if checksums.verify() else None
        return self._checksums is None

    @contextmanager
    def using(self) -> Iterator[None]:
        yield
        if self._checksums:  # Chroma may write its files during a query too.
            self._checksums.record()

    def wipe(self) -> None:
        self.close()
        folder = self._folder()
        for path in folder.iterdir():
            if _SEGMENT.fullmatch(path.name):
                shutil.rmtree(path)
            elif path.name.startswith("chroma.sqlite3"):
                path.unlink()
        self._checksums = Checksums(folder, _SEGMENT)

    def forget(self) -> None:
        super().forget()
        self._checksums = None


class ChromaServer(Chroma):
    def __init__(self, prefix: str, url: str) -> None:
        super().__init__(prefix)
        parts = urlsplit(url)
        self._url, self.place = url, parts._replace(netloc=parts.netloc.rpartition("@")[2], query="").geturl()
        self._failed = -_RETRY_SECONDS

    def _open(self, chromadb: Any, options: Any) -> Any:
        """Chroma's client has no time-out, and calls the server before it can be given one."""
        opened: Future[Any] = Future()

        def connect() -> None:
            try:
                opened.set_result(chromadb.HttpClient(self._url, settings=options))
            except Exception as error:  # Chroma raises ValueError, and sometimes a plain Exception.
                opened.set_exception(error)

        threading.Thread(target=connect, daemon=True).start()
        try:
            client = opened.result(TIMEOUT_SECONDS)
        except Exception:
            raise self._unreachable() from None  # The cause may quote the address with its password.
        client._server._session.timeout = TIMEOUT_SECONDS
        return client

    def _unreachable(self) -> StorageError:
        self._failed = time.monotonic()
        return StorageError(
            f"Can't reach Chroma at {self.place}. Start it with `chroma run`, or correct TALKTREE_CHROMA_URL."
        )

    @contextmanager
    def using(self) -> Iterator[None]:
        import httpx

        if time.monotonic() - (failed := self._failed) < _RETRY_SECONDS:  # Or each waiting search would time out.
            error, self._failed = self._unreachable(), failed
            raise error
        try:
            yield
        except httpx.TransportError:
            self.close()
            raise self._unreachable() from None

    @contextmanager
    def writing(self) -> Iterator[None]:
        self._collections.clear()  # After a failure, they may be gone.
        self.client.heartbeat()  # A server that is down must not cost a rebuild.
        session = self.client._server._session
        session.timeout = _WRITE_TIMEOUT_SECONDS
        try:
            yield
        finally:
            session.timeout = TIMEOUT_SECONDS

    def wipe(self) -> None:
        for name in self.names():
            self.drop(name)


@cache
def chroma_at(home: Path, url: str | None, library: str) -> Chroma:
    """One for each library in a process: Chroma's clients of a folder share their state, so all must reopen as one."""
    prefix = f"talktree-{library}-"
    return ChromaServer(prefix, url) if url else ChromaFolder(prefix, home)
