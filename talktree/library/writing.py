"""The two ways to write about a stored recording: in its own words, or with a chat model."""

import threading
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from talktree.library.library import Library
from talktree.library.loaded import LoadedRecording
from talktree.library.store import Replies
from talktree.results import Estimate
from talktree.summaries.extractive import ExtractiveWriter
from talktree.summaries.types import Writer
from talktree.transcript.timeline import Span

if TYPE_CHECKING:
    from talktree.models.chat import ChatModel


class Writing:
    """Writing in the recording's own words, all of which was done when it was added."""

    model: "ChatModel | None" = None

    def __init__(self, library: Library) -> None:
        self.library = library

    def writer(self, id: str) -> Writer:
        return ExtractiveWriter()

    def titles(self, loaded: LoadedRecording, spans: Sequence[Span]) -> list[str]:
        """The best titles that need no upgrade first."""
        return ExtractiveWriter().titles(loaded.timeline, loaded.digest, spans)

    def upgrade(self, id: str, progress: Callable[[str, float], None] | None = None) -> LoadedRecording:
        """The recording, with its digest, boundaries and votes made in this way of writing."""
        return self.library.load(id)

    def upgrade_unless_busy(self, id: str) -> LoadedRecording:
        """As `upgrade`, but it doesn't wait for one that is under way."""
        return self.upgrade(id)

    def estimate(self, id: str) -> Estimate:
        return Estimate(0, 0)


class ModelWriting(Writing):
    model: "ChatModel"

    def __init__(self, library: Library, model: "ChatModel") -> None:
        super().__init__(library)
        self.model = model
        self._upgrading: defaultdict[str, threading.Lock] = defaultdict(threading.Lock)

    def _storing(self, id: str) -> "ChatModel":
        return self.model.storing(Replies(self.library.database, id))

    def _upgraded(self, id: str) -> bool:
        return self.library.store.entry(id).written_by == self.model.name

    def writer(self, id: str) -> Writer:
        from talktree.summaries.generative import ModelWriter

        return ModelWriter(self._storing(id))

    def titles(self, loaded: LoadedRecording, spans: Sequence[Span]) -> list[str]:
        """Each is stored by its chapter, so that editing one chapter leaves the titles of the others alone."""
        if not self._upgraded(loaded.id):
            return super().titles(loaded, spans)
        replies = Replies(self.library.database, loaded.id)
        keys = {span: f"title of {loaded.outline.id(span)} by {self.model.name}" for span in spans}
        titles = {span: title for span in spans if (title := replies.get(keys[span]))}
        for asked in ([span for span in spans if span not in titles], spans):
            if len(set(titles.values())) < len(spans) and asked:
                written = self.writer(loaded.id).titles(loaded.timeline, loaded.digest, asked)
                for span, title in zip(asked, written, strict=True):
                    titles[span] = title
                    replies.put(keys[span], title)
        return [titles[span] for span in spans]

    def upgrade(self, id: str, progress: Callable[[str, float], None] | None = None) -> LoadedRecording:
        """Each reply is stored as it comes, so after an interruption only the missing calls are made."""
        from talktree.library.upgrading import upgrade

        with self._upgrading[id]:
            if not self._upgraded(id):
                upgrade(self.library, id, self._storing(id), progress or (lambda stage, share: None))
        return self.library.load(id)

    def upgrade_unless_busy(self, id: str) -> LoadedRecording:
        return self.library.load(id) if self._upgrading[id].locked() else self.upgrade(id)

    def estimate(self, id: str) -> Estimate:
        from talktree.library.upgrading import estimate

        return Estimate(0, 0) if self._upgraded(id) else estimate(self.library, id, self.model)
