"""Transcript as a chat model sees it: numbered lines, so that it can point to them and need not copy them."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from talktree.agent.citations import merged
from talktree.library.library import Library
from talktree.library.search import Focus, Scope
from talktree.tools.phrasing import heading
from talktree.transcript.clock import clock
from talktree.transcript.timeline import Place, Span

_NAME_EVERY = 4
"""In a long turn, the speaker and the time are given again after this many lines."""


class NumberedTranscript:
    def __init__(self, library: Library, places: Sequence[Place]) -> None:
        self.places = merged(places)
        self.sentences: list[Place] = []
        """The line numbered n is at n - 1."""
        self.lines: list[str] = []
        previous = None
        for place in self.places:
            title = f"# {heading(library.store.entry(place.recording))}"
            self.lines.append("..." if place.recording == previous else title)
            previous = place.recording
            for sentence, text in zip(range(*place.span), spoken_lines(library, place), strict=True):
                self.sentences.append(Place(place.recording, Span(sentence, sentence + 1)))
                self.lines.append(f"[{len(self.sentences)}] {text}")

    @property
    def text(self) -> str:
        return "\n".join(self.lines)


def spoken_lines(library: Library, place: Place) -> Iterator[str]:
    loaded = library.load(place.recording)
    previous, since_named = None, _NAME_EVERY
    for number in range(*place.span):
        sentence = loaded.timeline.sentences[number]
        speaker = "On screen" if sentence.action else loaded.speaker(number)
        since_named = 0 if speaker != previous or since_named >= _NAME_EVERY else since_named + 1
        lead = " ".join(filter(None, [speaker, None if sentence.start is None else f"({clock(sentence.start)})"]))
        yield f"{lead}: {sentence.text}" if lead and not since_named else sentence.text
        previous = speaker


def places_in(library: Library, scope: Scope, most_words: int) -> list[Place] | None:
    """All that `scope` allows, or None if that is more than `most_words`."""
    entries = library.entries(scope.recordings)
    if sum(entry.words for entry in entries if entry.id not in scope.focus) > most_words:
        return None
    places: list[Place] = []
    for entry in entries:
        timeline, focus = library.load(entry.id).timeline, scope.focus.get(entry.id, Focus())
        numbers = np.arange(*(focus.span or timeline.whole))
        if focus.speakers is not None:
            numbers = numbers[np.isin(timeline.speaker_ids[numbers], list(focus.speakers))]
        if (most_words := most_words - int(timeline.words[numbers].sum())) < 0:
            return None
        places += merged([Place(entry.id, Span(number, number + 1)) for number in numbers.tolist()])
    return places


def widened(library: Library, scope: Scope, places: Iterable[Place], lines: int) -> list[Place]:
    """Each place with some `lines` on either side, as far as `scope` allows."""
    found: list[Place] = []
    for id, span in places:
        if not library.entries([id]) or (scope.recordings is not None and id not in scope.recordings):
            continue
        focus = scope.focus.get(id, Focus())
        edges = focus.span or library.load(id).timeline.whole
        around = Span(max(span.first - lines, edges.first), min(span.stop + lines, edges.stop))
        if around.first < around.stop:
            found += places_in(library, Scope((id,), {id: focus._replace(span=around)}), 10**9) or ()
    return found
