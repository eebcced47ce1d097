"""Hear a recording's chunks side by side, and keep each result as it comes."""

import heapq
import math
import time
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from itertools import islice

from talktree.transcript.speech.chunks import Chunk, packed, runs_of
from talktree.transcript.speech.stretches import Segmenter, Window
from talktree.transcript.speech.types import Checkpoint, Heard, Progress, Transcriber
from talktree.transcript.tracks import RATE, Channel
from talktree.transcript.words import count_words

_STAGE = "Transcribing"
_FEW_WORDS = 6


class Recognition:
    def __init__(
        self, sources: Sequence[Channel], transcriber: Transcriber, checkpoint: Checkpoint, progress: Progress
    ) -> None:
        self._sources, self._transcriber, self._checkpoint, self._progress = sources, transcriber, checkpoint, progress
        self._length = max(map(len, sources)) / RATE
        self._reached, self._resumed_at, self._began = 0.0, 0.0, time.monotonic()
        self.heard: dict[Channel, list[Heard]] = {source: [] for source in sources}
        self.windows: dict[Channel, list[Window]] = {source: [] for source in sources}

    def run(self, segmenter: Segmenter) -> None:
        """Fills `heard` and `windows`. Only a few chunks are in memory at a time."""
        pool = ThreadPoolExecutor(self._transcriber.side_by_side, "transcribe")
        under_way: deque[tuple[list[Chunk], Future[list[Heard]]]] = deque()
        try:
            for batch in self._batches(self._unheard(segmenter)):
                under_way.append((batch, pool.submit(self._hear, batch)))
                while under_way and (under_way[0][1].done() or len(under_way) > self._transcriber.side_by_side + 1):
                    self._keep(*under_way.popleft())
            while under_way:
                self._keep(*under_way.popleft())
        finally:
            pool.shutdown(wait=False, cancel_futures=True)  # A cancel must not wait for a server that hangs.

    def _unheard(self, segmenter: Segmenter) -> Iterator[Chunk]:
        seconds = self._transcriber.chunk_seconds
        chunks = [packed(source, runs_of(source, self._speech(source, segmenter)), seconds) for source in self._sources]
        for chunk in heapq.merge(*chunks, key=lambda chunk: chunk.runs[0].first):
            if (heard := self._checkpoint.get(self._key(chunk))) is None:
                yield chunk
            else:
                self.heard[chunk.source].append(heard)
                self._reached = self._resumed_at = max(self._reached, chunk.runs[-1].last / RATE)
                self._began = time.monotonic()

    def _speech(self, source: Channel, segmenter: Segmenter) -> Iterator[tuple[int, int]]:
        for window in segmenter.windows(source):
            self._report()
            self.windows[source].append(window)
            yield from window.speech()

    def _batches(self, chunks: Iterator[Chunk]) -> Iterator[list[Chunk]]:
        """Small at first, so that there is soon something to read, and at the end, so that all threads end together."""
        threads, largest = self._transcriber.side_by_side, self._transcriber.batch
        ahead = list(islice(chunks, 1))
        size = 1
        while ahead:
            yield ahead[:size]
            ahead = ahead[size:] + list(islice(chunks, threads * largest - len(ahead[size:])))
            size = min(size + 1, largest, math.ceil(len(ahead) / threads))

    def _hear(self, batch: list[Chunk]) -> list[Heard]:
        """What was passed over gets a second hearing, together, since a short chunk takes as long as a full one."""
        found = self._spoken(batch)
        for source in {chunk.source for chunk in batch}:
            own = [number for number, chunk in enumerate(batch) if chunk.source is source]
            missed = [run for at in own if found[at].utterances for run in batch[at].missed(found[at].utterances)]
            again = list(packed(source, missed, self._transcriber.chunk_seconds))
            for said in Heard.joined(self._spoken(again)).utterances if again else ():
                at = max((at for at in own if batch[at].runs[0].first <= (said.start or 0) * RATE), default=own[0])
                found[at].utterances.append(said)
        return found

    def _spoken(self, chunks: list[Chunk]) -> list[Heard]:
        """Without the few words that a transcriber makes of music or noise."""
        found = []
        for chunk, (utterances, language) in zip(chunks, self._transcriber.hear(chunks), strict=True):
            words = sum(count_words(said.text) for said in utterances)
            made_up = 0 < words < max(_FEW_WORDS, chunk.seconds / 2) and chunk.is_noise()
            found.append(Heard([said for said in utterances if count_words(said.text) and not made_up], language))
        return found

    def _keep(self, batch: list[Chunk], future: Future[list[Heard]]) -> None:
        while not wait([future], timeout=0.25).done:
            self._report()
        for chunk, heard in zip(batch, future.result(), strict=True):
            self.heard[chunk.source].append(heard)
            self._reached = min(self._length, max(self._reached, chunk.runs[-1].last / RATE))
            pace = (time.monotonic() - self._began) / max(1.0, self._reached - self._resumed_at)
            left = pace * (self._length - self._reached)
            self._checkpoint.put(self._key(chunk), heard, self._reached, self._length, left)
        self._report()

    def _key(self, chunk: Chunk) -> str:
        return f"{self._sources.index(chunk.source)} {chunk.runs[0].first} {chunk.runs[-1].last}"

    def _report(self) -> None:
        self._progress(_STAGE, min(1.0, self._reached / self._length))
