"""A recording in memory, and the public types that point into it."""

from dataclasses import dataclass

from talktree.chapters.outline import Outline
from talktree.library.store import Entry
from talktree.results import Line, Passage, Quote
from talktree.summaries.types import Digest
from talktree.transcript.links import moment_url
from talktree.transcript.timeline import Span, Timeline


@dataclass(frozen=True, eq=False)
class Loaded:
    entry: Entry
    timeline: Timeline
    outline: Outline
    digest: Digest
    passages: list[Span]

    @property
    def id(self) -> str:
        return self.entry.id

    @property
    def embedder(self) -> str:
        return self.entry.embedder

    @property
    def names(self) -> dict[str, str]:
        return self.entry.roster.names

    def fill(self, text: str) -> str:
        return self.entry.roster.fill(text)

    def speaker(self, sentence: int) -> str | None:
        label = self.timeline.sentences[sentence].speaker
        return None if label is None else self.names[label]

    def line(self, number: int) -> Line:
        said = self.timeline.sentences[number]
        label = None if said.speaker is None else self.entry.roster.speaker(self.timeline.speaker_ids[number]).label
        return Line(number, self.speaker(number), label, said.text, said.start, said.end, said.action)

    def quote(self, span: Span) -> Quote:
        start, end = self.timeline.times(span)
        url = moment_url(self.entry.url, start) if self.entry.url and start is not None else None
        return Quote(self.id, self.speaker(span.first), self.timeline.text(span), start, end, _pair(span), url)

    def passage(self, span: Span) -> Passage:
        speakers = list(dict.fromkeys(filter(None, map(self.speaker, range(*span)))))
        return Passage(self.id, self.timeline.text(span), *self.timeline.times(span), _pair(span), speakers)

    def sentence_at(self, seconds: float) -> int | None:
        """The last sentence that starts by `seconds`, or the first if none does. None if there are no times."""
        timed = [(number, s.start) for number, s in enumerate(self.timeline.sentences) if s.start is not None]
        return next((number for number, start in reversed(timed) if start <= seconds), 0) if timed else None


def _pair(span: Span) -> tuple[int, int]:
    return int(span.first), int(span.stop)
