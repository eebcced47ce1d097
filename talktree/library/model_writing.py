"""The writers that use a chat model."""

import hashlib
import logging
import threading
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager

from talktree.errors import ModelError
from talktree.library import upgrading
from talktree.library.adding import Progress
from talktree.library.background import Background
from talktree.library.library import Library
from talktree.library.loaded import LoadedRecording
from talktree.library.notes import stored_draft
from talktree.library.store import Replies
from talktree.library.writing import Writer
from talktree.models.chat import ChatModel
from talktree.results import Estimate, UpgradeStatus
from talktree.summaries import extractive, generative, points
from talktree.summaries.condensing import Condenser, Part
from talktree.summaries.templates import Template
from talktree.summaries.types import Candidate, Item, Point
from talktree.transcript.timeline import Span

UNUSABLE = "{model} gave no usable minutes for “{title}”. Give it a larger context, or choose another model."


class ModelWriter(Writer):
    """What both kinds of model share: each recording is upgraded once, now or in the background."""

    model: ChatModel

    def __init__(self, library: Library, model: ChatModel) -> None:
        super().__init__(library)
        self.model = model
        self._upgrading: defaultdict[str, threading.Lock] = defaultdict(threading.Lock)
        self._unusable: set[str] = set()
        self._background = Background(library, model.name, self._upgrade_in_background)

    def _write(self, loaded: LoadedRecording, model: ChatModel, progress: Progress) -> bool:
        """Write and store all that the model is to write, and say whether its replies were usable."""
        raise NotImplementedError

    def _estimate(self, loaded: LoadedRecording) -> Estimate:
        raise NotImplementedError

    def _storing(self, id: str) -> ChatModel:
        return self.model.storing(Replies(self.library.database, id))

    def _upgraded(self, id: str) -> bool:
        return self.library.store.entry(id).written_by == self.model.name and bool(stored_draft(self.library, id))

    def upgrade(self, id: str, progress: Progress | None = None) -> LoadedRecording:
        """Each reply is stored as it comes, so after an interruption only the missing calls are made."""
        if problem := self._upgrade(id, self._storing(id), progress or (lambda stage, share: None)):
            logging.getLogger(__name__).warning(problem)
        return self.library.load(id)

    def _upgrade(self, id: str, model: ChatModel, progress: Progress) -> str | None:
        """What was wrong with the model's replies, if anything."""
        while not self._upgrading[id].acquire(timeout=0.1):
            progress("Waiting for the model's work that is under way", 0.0)  # It raises to give up.
        try:
            while not self._upgraded(id):
                loaded = self.library.load(id)
                try:
                    if not self._write(loaded, model, progress):
                        self._unusable.add(id)
                        return UNUSABLE.format(model=model.name, title=loaded.entry.shown_title)
                except upgrading.TextChangedError:
                    continue
                break
        finally:
            self._upgrading[id].release()
        return None

    def _upgrade_in_background(self, id: str, stop: threading.Event, progress: Progress) -> None:
        if problem := self._upgrade(id, self._storing(id).in_background().watched(stop), progress):
            raise upgrading.UnusableError(problem)

    def estimate(self, id: str) -> Estimate:
        return Estimate(0, 0) if self._upgraded(id) else self._estimate(self.library.load(id))

    def upgrade_later(self, ids: Sequence[str]) -> None:
        self._background.add([id for id in ids if not self._upgraded(id)])

    def stop_upgrades(self) -> None:
        self._background.cancel()

    def status(self) -> UpgradeStatus:
        return self._background.status()

    def close(self) -> None:
        self._background.close()


class BuiltinWriter(ModelWriter):
    """The small model on this machine words what the scorer picks. It is too slow for anything to wait on it."""

    def _upgraded(self, id: str) -> bool:
        """It never writes over the minutes of an abler model."""
        return bool(self.library.store.entry(id).written_by and stored_draft(self.library, id))

    def _write(self, loaded: LoadedRecording, model: ChatModel, progress: Progress) -> bool:
        return upgrading.reword(self.library, loaded, model, progress)

    def _estimate(self, loaded: LoadedRecording) -> Estimate:
        return upgrading.rewording_estimate(loaded)

    @contextmanager
    def answering(self) -> Iterator[None]:
        with self._background.paused():
            yield


class AbleWriter(ModelWriter):
    """The model reads the whole recording once, and writes what is asked for beyond that on demand."""

    def _write(self, loaded: LoadedRecording, model: ChatModel, progress: Progress) -> bool:
        return upgrading.read(self.library, loaded, model, progress)

    def _estimate(self, loaded: LoadedRecording) -> Estimate:
        return upgrading.reading_estimate(loaded, self.model)

    def upgrade_unless_busy(self, id: str) -> LoadedRecording:
        return self.library.load(id) if self._upgrading[id].locked() or id in self._unusable else self.upgrade(id)

    def titles(self, loaded: LoadedRecording, spans: Sequence[Span]) -> list[str]:
        """Each is stored by its chapter's text, so that editing one chapter leaves the titles of the others alone."""
        timeline, digest = loaded.timeline, loaded.digest
        if not self._upgraded(loaded.id) or list(spans) == [timeline.whole]:
            return super().titles(loaded, spans)
        replies, titles = Replies(self.library.database, loaded.id), dict(digest.titles)
        marks = {s: hashlib.sha256(timeline.text(s).encode()).hexdigest() for s in spans if s not in titles}
        keys = {span: f"title of {mark} by {self.model.name}" for span, mark in marks.items()}
        titles |= {span: title for span, key in keys.items() if (title := replies.get(key))}
        if asked := [span for span in spans if span not in titles]:
            written = generative.titles(self._storing(loaded.id), timeline, digest, asked)
            for span, title in zip(asked, written, strict=True):
                if title:
                    titles[span] = title
                    replies.put(keys[span], title)
        return extractive.chapter_titles(timeline, digest._replace(titles=list(titles.items())), spans)

    def _summarise(self, loaded: LoadedRecording, counts: Mapping[Span, int]) -> list[list[Point]]:
        if not self._upgraded(loaded.id):
            return super()._summarise(loaded, counts)
        work = Condenser(self._storing(loaded.id), loaded.timeline)
        return work.condense([Part(work.transcript(range(*span)), count) for span, count in counts.items()])

    def speaker_summary(self, loaded: LoadedRecording, speakers: Collection[int], span: Span) -> list[Point]:
        work = Condenser(self._storing(loaded.id), loaded.timeline)
        numbers = points.spoken_by(loaded.timeline, speakers, span)
        count = points.point_count(int(loaded.timeline.words[numbers].sum()))
        return work.condense([Part(work.transcript(numbers.tolist()), count)])[0]

    def related(
        self, question: str, answer: str, candidates: Sequence[Candidate], names: Sequence[Mapping[str, str]]
    ) -> list[str]:
        written = generative.related(self.model, question, answer, candidates, names) if candidates else []
        return super().related(question, answer, candidates, names) if written is None else written

    def sections(self, loaded: LoadedRecording, template: Template) -> list[Item] | None:
        if not self._upgraded(loaded.id):
            return None
        try:
            return upgrading.full_reading(loaded, self._storing(loaded.id)).sections(template)
        except ModelError as error:  # The rest of the minutes is stored, and their notice names what is missing.
            logging.getLogger(__name__).warning(error)
            return None
