"""The two ways to write about a stored recording: in its own words, or with a chat model."""

import threading
from collections import defaultdict
from collections.abc import Callable
from typing import TYPE_CHECKING

from talktree.library.library import Library
from talktree.library.loaded import Loaded
from talktree.library.store import Replies
from talktree.results import Estimate
from talktree.summaries.extractive import ExtractiveWriter
from talktree.summaries.types import Writer

if TYPE_CHECKING:
    from talktree.models.chat import ChatModel


class Writing:
    """Writing in the recording's own words, all of which was done when it was added."""

    def __init__(self, library: Library) -> None:
        self.library = library

    def writer(self, id: str) -> Writer:
        return ExtractiveWriter()

    def ready_writer(self, loaded: Loaded) -> Writer:
        """The best writer that needs no upgrade first."""
        return ExtractiveWriter()

    def upgrade(self, id: str, progress: Callable[[str, float], None] | None = None) -> Loaded:
        """The recording, with its digest, boundaries and votes made in this way of writing."""
        return self.library.load(id)

    def estimate(self, id: str) -> Estimate:
        return Estimate(0, 0)


class ModelWriting(Writing):
    def __init__(self, library: Library, model: "ChatModel") -> None:
        super().__init__(library)
        self._model = model
        self._upgrading: defaultdict[str, threading.Lock] = defaultdict(threading.Lock)

    def _storing(self, id: str) -> "ChatModel":
        return self._model.storing(Replies(self.library.database, id))

    def _upgraded(self, id: str) -> bool:
        return self.library.store.entry(id).written_by == self._model.name

    def writer(self, id: str) -> Writer:
        from talktree.summaries.generative import ModelWriter

        return ModelWriter(self._storing(id))

    def ready_writer(self, loaded: Loaded) -> Writer:
        return self.writer(loaded.id) if self._upgraded(loaded.id) else ExtractiveWriter()

    def upgrade(self, id: str, progress: Callable[[str, float], None] | None = None) -> Loaded:
        """Each reply is stored as it comes, so after an interruption only the missing calls are made."""
        from talktree.library.upgrading import upgrade

        with self._upgrading[id]:
            if not self._upgraded(id):
                upgrade(self.library, id, self._storing(id), progress or (lambda stage, share: None))
        return self.library.load(id)

    def estimate(self, id: str) -> Estimate:
        from talktree.library.upgrading import estimate

        return Estimate(0, 0) if self._upgraded(id) else estimate(self.library.load(id), self._model)
