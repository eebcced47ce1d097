"""Opening and closing a library, and what every part of the API shares."""

import os
from collections.abc import Callable
from typing import Any, Self

from talktree.library.library import Library
from talktree.library.loaded import LoadedRecording
from talktree.library.serving import JobTable, SessionTable
from talktree.library.writing import Writer, writer_for
from talktree.settings import Settings, load_settings

FilePath = str | os.PathLike[str]


class Base:
    def __init__(self, home: FilePath | None = None, **settings: Any) -> None:
        self.settings = load_settings(home=home, **settings)
        self._library = Library(self.settings)
        self._writer = choose_writer(self._library, self.settings)
        self.job_table = JobTable(self._library.database)
        self.session_table = SessionTable(self._library.database)

    def close(self) -> None:
        self._writer.close()
        self._library.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def checks(self) -> dict[str, Callable[[], str]]:
        """A check for each part of the set-up. It says what it found, or raises an error that says how to mend it."""
        from talktree.library.health import checks

        return checks(self._writer)

    def _id(self, name: str) -> str:
        return self._library.find(name).id

    def _load(self, name: str) -> LoadedRecording:
        return self._library.load(self._id(name))


def choose_writer(library: Library, settings: Settings) -> Writer:
    """The way of writing is chosen here, and nowhere else."""
    if not settings.model:
        return writer_for(library, None)
    from talktree.models.chat import ChatModel

    return writer_for(library, ChatModel(settings))
