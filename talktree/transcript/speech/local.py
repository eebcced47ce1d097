"""Transcribe on this machine, each part in its own language."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from faster_whisper.vad import VadOptions, get_speech_timestamps

from talktree.errors import InputError
from talktree.transcript.speech.chunks import Chunk
from talktree.transcript.speech.loading import SIDE_BY_SIDE
from talktree.transcript.speech.phrases import glossary, utterances_of
from talktree.transcript.speech.types import Heard, Hints
from talktree.transcript.speech.whisper import SECONDS, Decoded, Encoded, Whisper
from talktree.transcript.tracks import as_float

_CONTEXT_TOKENS = 200
_JUDGED_SECONDS = 3.0
"""How much speech it takes to tell its language."""
_SURE, _UNLIKELY = 0.7, 0.1


class LocalTranscriber:
    chunk_seconds, batch, side_by_side = SECONDS, 4, SIDE_BY_SIDE

    def __init__(self, model: str | None, hints: Hints) -> None:
        self._whisper, self._language = Whisper(model), hints.language
        if hints.language and hints.language not in self._whisper.languages:
            raise InputError(f"{model or 'This Whisper'} doesn't know the language {hints.language}. Choose another.")
        encode = self._whisper.tokenizer("en").encode
        terms = glossary(hints.terms, lambda text: len(encode(text)) <= _CONTEXT_TOKENS)
        self._context = encode(f" {terms}") if terms else []
        self._spoken: Counter[str] = Counter()
        """The seconds heard in each language so far."""

    def hear(self, chunks: Sequence[Chunk]) -> list[Heard]:
        parts = [(number, *part) for number, chunk in enumerate(chunks) for part in self._by_language(chunk)]
        decoded = self._whisper.decode([part[1] for part in parts], [part[2] for part in parts], self._context)
        heard: list[list[Heard]] = [[] for _ in chunks]
        for (number, encoded, language), text in zip(parts, decoded, strict=True):
            heard[number].append(self._checked(encoded, language, text))
        return list(map(Heard.joined, heard))

    def _checked(self, encoded: Encoded, language: str, text: Decoded) -> Heard:
        chunk = encoded.chunk
        if text.repeats and (middle := len(chunk.runs) // 2):  # It seldom gets stuck again on other cuts.
            return Heard.joined(self.hear([chunk.part(0, middle), chunk.part(middle, len(chunk.runs))]))
        if (text.no_speech > 0.6 or text.log_chance < -0.8 or len(text.tokens) < chunk.seconds) and _is_noise(chunk):
            return Heard([], None)
        words = self._whisper.align(encoded, text.tokens, language)
        if text.repeats:  # What it made up has no sound to be aligned with.
            words = [word for word in words if (word.end or 0) - (word.start or 0) > 0.05]
        return Heard(list(utterances_of(words)), language)

    def _by_language(self, chunk: Chunk) -> Iterator[tuple[Encoded, str]]:
        """Whisper writes one language for all that it hears at once, and drops or translates the rest."""
        encoded = self._whisper.encode(chunk)
        if self._language:
            yield encoded, self._language
            return
        spans = _judged_spans(chunk)
        times = [(chunk.speech[first][0], chunk.speech[stop - 1][1]) for first, stop in spans]
        chances = [self._whisper.language_chances(encoded, *span) for span in times]
        totals: Counter[str] = Counter()
        for (start, end), each in zip(times, chances, strict=True):
            totals.update({language: chance * (end - start) for language, chance in each.items()})
        main = totals.most_common(1)[0][0]
        foreign = [each[main] < 0.5 for each in chances]
        if len(set(foreign)) == 1:
            sure = not foreign[0] and chunk.seconds > 2 * _JUDGED_SECONDS
            yield encoded, self._counted(main, chunk) if sure else self._language_of(encoded, None)
            return
        groups = [
            (apart, [spans[at] for at in group]) for apart, group in groupby(range(len(spans)), foreign.__getitem__)
        ]
        parts = [(apart, chunk.part(group[0][0], group[-1][1])) for apart, group in groups]
        others = {at: self._whisper.encode(part) for at, (apart, part) in enumerate(parts) if apart}
        languages = {at: self._language_of(other, main) for at, other in others.items()}
        if set(languages.values()) == {main}:
            yield encoded, self._counted(main, chunk)
            return
        for at, (_, part) in enumerate(parts):
            yield others.get(at) or self._whisper.encode(part), languages.get(at, main)

    def _language_of(self, encoded: Encoded, around: str | None) -> str:
        """Short or noisy speech is often taken for a rare language, so a change needs clear evidence."""
        chances = self._whisper.language_chances(encoded)
        best = max(chances, key=chances.__getitem__)
        usual = around or next((language for language, _ in self._spoken.most_common(1)), best)
        clear = chances[best] >= _SURE or (chances[usual] < _UNLIKELY and encoded.chunk.seconds >= _JUDGED_SECONDS)
        return self._counted(best if clear else usual, encoded.chunk)

    def _counted(self, language: str, chunk: Chunk) -> str:
        self._spoken = self._spoken + Counter({language: round(chunk.seconds)})  # Other threads may be reading it.
        return language


def _judged_spans(chunk: Chunk) -> list[tuple[int, int]]:
    """Ranges of runs that are just long enough to tell their language. A longer pause is a likelier change."""
    spans = [(number, number + 1) for number in range(len(chunk.runs))]

    def seconds(span: tuple[int, int]) -> float:
        return sum(end - start for start, end in chunk.speech[slice(*span)])

    while joins := [
        (chunk.runs[b[0]].start - chunk.runs[a[1] - 1].stop, at)
        for at, (a, b) in enumerate(pairwise(spans))
        if min(seconds(a), seconds(b)) < _JUDGED_SECONDS
    ]:
        at = min(joins)[1]
        spans[at : at + 2] = [(spans[at][0], spans[at + 1][1])]
    return spans


def _is_noise(chunk: Chunk) -> bool:
    """A second opinion for doubtful text. Silero misses quiet speech, but doesn't take music for it."""
    return not get_speech_timestamps(as_float(chunk.sound()), VadOptions(threshold=0.3))
