"""Where Chroma runs: in this process on a folder, or on a server."""

import shutil
import threading
from functools import cache
from pathlib import Path
from typing import Any

from talktree.errors import StorageError


class Chroma:
    """A client that stays open. Hold `lock` to use it."""

    def __init__(self, location: str) -> None:
        self.location = location
        self.lock = threading.RLock()
        self.generation: str | None = None
        """The state of the index that the open client has seen."""
        self._client: Any = None
        self._collections: dict[str, Any] = {}

    @property
    def client(self) -> Any:
        if self._client is None:
            import chromadb

            self._client = self._open(chromadb, chromadb.config.Settings(anonymized_telemetry=False))
        return self._client

    def _open(self, chromadb: Any, options: Any) -> Any:
        try:
            return chromadb.PersistentClient(self.location, options)
        except BaseException:
            # Chroma keeps what failed to start, and would hand it to every later client of this folder.
            chromadb.api.client.SharedSystemClient._identifier_to_system.pop(self.location, None)
            raise

    def check_reachable(self) -> None:
        """Raise a StorageError if Chroma can't be reached."""

    def collection(self, name: str) -> Any:
        if name not in self._collections:
            self._collections[name] = self.client.get_or_create_collection(
                name, configuration={"hnsw": {"space": "cosine"}}, embedding_function=None
            )
        return self._collections[name]

    def names(self, prefix: str) -> list[str]:
        return [found.name for found in self.client.list_collections() if found.name.startswith(prefix)]

    def drop(self, name: str) -> None:
        self.client.delete_collection(name)
        self._collections.pop(name, None)

    def wipe(self, prefix: str) -> None:
        """Remove the collections whose names start with `prefix`, whatever state they are in."""
        self.close()
        shutil.rmtree(self.location, ignore_errors=True)

    def close(self) -> None:
        client, self._client, self._collections, self.generation = self._client, None, {}, None
        if client is not None:
            client.close()


class ChromaServer(Chroma):
    def _open(self, chromadb: Any, options: Any) -> Any:
        try:
            return chromadb.HttpClient(self.location, settings=options)
        except Exception as error:  # Chroma raises ValueError, and sometimes a plain Exception.
            raise StorageError(
                f"Can't reach Chroma at {self.location}. Start it with `chroma run`, or correct TALKTREE_CHROMA_URL."
            ) from error

    def check_reachable(self) -> None:
        self.close()
        self.client.heartbeat()

    def wipe(self, prefix: str) -> None:
        for name in self.names(prefix):
            self.drop(name)


@cache
def chroma_at(home: Path, url: str | None) -> Chroma:
    """One for each library in a process: Chroma's clients of a folder share their state, so all must reopen as one."""
    return ChromaServer(url) if url else Chroma(str(home / "index"))
