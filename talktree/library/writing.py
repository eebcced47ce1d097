"""Who writes about a recording: `Writer` uses its own words, and its subclasses use a chat model."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

from talktree.library.library import Library
from talktree.library.loaded import LoadedRecording
from talktree.library.notes import stored_draft
from talktree.results import Estimate, UpgradeStatus
from talktree.summaries import extractive, points, questions
from talktree.summaries.scorer import Scores, scores_of
from talktree.summaries.templates import Template
from talktree.summaries.types import Candidate, Draft, Item, Point
from talktree.transcript.timeline import Span

if TYPE_CHECKING:
    from talktree.models.chat import ChatModel


class Writer:
    """It calls no model, but shows what one has written before."""

    model: "ChatModel | None" = None

    def __init__(self, library: Library) -> None:
        self.library = library

    def titles(self, loaded: LoadedRecording, spans: Sequence[Span]) -> list[str]:
        """A title for each of `spans`, no two alike. They need no upgrade first."""
        return extractive.chapter_titles(loaded.timeline, loaded.digest, spans)

    def summaries(self, loaded: LoadedRecording, spans: Sequence[Span]) -> list[list[Point]]:
        """The points of each of `spans`, in order. The more spans, the fewer points each."""
        draft = stored_draft(self.library, loaded.id)
        counts = {span: points.point_count(loaded.timeline.size(span), len(spans)) for span in spans}
        found = {span: _written_points(draft, span, count) for span, count in counts.items()}
        missing = {span: count for span, count in counts.items() if not found[span]}
        found |= zip(missing, self._summarise(loaded, missing), strict=True) if missing else ()
        return [found[span] for span in spans]

    def _summarise(self, loaded: LoadedRecording, counts: Mapping[Span, int]) -> list[list[Point]]:
        return [extractive.summary(loaded.timeline, loaded.digest, scores(loaded), *each) for each in counts.items()]

    def speaker_summary(self, loaded: LoadedRecording, speakers: Collection[int], span: Span) -> list[Point]:
        """What the speakers, indexes into the timeline's labels, say within `span`."""
        return extractive.speaker_summary(loaded.timeline, loaded.digest, scores(loaded), speakers, span)

    def related(
        self, question: str, answer: str, candidates: Sequence[Candidate], names: Sequence[Mapping[str, str]]
    ) -> list[str]:
        """Questions that the candidates answer and `answer` doesn't, filled in with each candidate's `names`."""
        return questions.related(question, answer, candidates, names)

    def draft(self, loaded: LoadedRecording) -> Draft:
        """The best minutes that need no upgrade first."""
        return stored_draft(self.library, loaded.id) or extracted_draft(loaded)

    def sections(self, loaded: LoadedRecording, template: Template) -> list[Item] | None:
        """The items of a template's own sections, or None if they can't be written."""
        return None

    def upgrade(self, id: str, progress: Callable[[str, float], None] | None = None) -> LoadedRecording:
        """The recording, once the model has written its minutes, titles and summaries."""
        return self.library.load(id)

    def upgrade_unless_busy(self, id: str) -> LoadedRecording:
        """As `upgrade`, but it waits neither for work that is under way nor for the built-in model."""
        return self.library.load(id)

    def estimate(self, id: str) -> Estimate:
        return Estimate(0, 0)

    def upgrade_later(self, ids: Sequence[str]) -> None:
        """Upgrade these in the background, after those that are waiting from before."""

    def stop_upgrades(self) -> None:
        """Stop the background work at once, and forget what was waiting."""

    def status(self) -> UpgradeStatus:
        return UpgradeStatus()

    @contextmanager
    def answering(self) -> Iterator[None]:
        """While a question is answered, background work on this machine pauses."""
        yield

    def close(self) -> None:
        """Stop the background work at once. What was waiting is kept for the next time."""


def writer_for(library: Library, model: "ChatModel | None") -> Writer:
    """The writer is chosen here, and nowhere else."""
    if model is None:
        return Writer(library)
    from talktree.library.model_writing import AbleWriter, BuiltinWriter

    return (BuiltinWriter if model.builtin else AbleWriter)(library, model)


def scores(loaded: LoadedRecording) -> Scores | None:
    return scores_of(loaded.timeline, loaded.embedder)


def extracted_draft(loaded: LoadedRecording) -> Draft:
    """It rests on the chapters as they were found, so that editing them changes no item."""
    chapters = loaded.outline.reset().cut()
    return extractive.draft(loaded.timeline, loaded.digest, scores(loaded), chapters, loaded.entry.roster.shown)


def _written_points(draft: Draft | None, span: Span, count: int) -> list[Point]:
    """What a model has written about `span` for the minutes, if that is enough for a summary."""
    items = [item for item in draft.items if item.source == "model"] if draft else []
    inside = [item for item in items if span.first <= item.span.first < span.stop and not item.doubtful]
    ranked = sorted(
        (item for item in inside if item.kind in ("points", "decisions") or item.main),
        key=lambda item: item.kind != "decisions" and not item.main,
    )
    if len(ranked) < (count + 1) // 2:
        return []
    main = sorted(
        ranked[: max(count, sum(item.main or item.kind == "decisions" for item in ranked))], key=lambda i: i.span
    )
    # Where there are too many, they are thinned evenly, so that the summary reaches both ends.
    kept = main if len(main) <= count + 2 else [main[at * (len(main) - 1) // (count + 1)] for at in range(count + 2)]
    return [Point(item.text, item.span.first) for item in kept]
