"""Tell the voices of a recording apart, and give each of its words a speaker."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from itertools import accumulate, groupby
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from talktree.models.encoders import WORKERS
from talktree.transcript.sentences import place_words
from talktree.transcript.speech import clustering, splicing
from talktree.transcript.speech.stretches import Segmenter, Stretch, Window
from talktree.transcript.speech.voice_encoder import Vector, VoiceEncoder
from talktree.transcript.types import Utterance

_TICKS = 50
# The seconds of evidence that a change of speaker needs, since Whisper's word times are only roughly right.
_AT_A_STOP, _AT_A_COMMA, _WITHIN_A_PHRASE = 0.04, 0.2, 0.45
_CLEAR_MAJORITY = 0.7


class Turn(NamedTuple):
    start: float
    end: float
    voice: int


class VoiceFinder:
    def __init__(self, segmenter: Segmenter, encoder: VoiceEncoder | None, done: Callable[[float], None]) -> None:
        self._segmenter, self._encoder, self._done = segmenter, encoder, done

    def turns(self, windows: Sequence[Window], speakers: int | None, *, exact: bool = True) -> list[Turn]:
        """Who talks when in one source. Unless it is `exact`, the number of `speakers` is the most there can be."""
        length = (clustering if self._encoder else splicing).STRETCH_SECONDS
        stretches = [stretch for window in windows for stretch in window.stretches(length)]
        voices = [0] * len(stretches)
        if len(stretches) > 1 and speakers != 1:
            cluster = self._method(stretches)
            voices = cluster(speakers if exact else None)
            voices = cluster(speakers) if speakers and len(set(voices)) > speakers else voices
        return [Turn(stretch.start, stretch.end, voice) for stretch, voice in zip(stretches, voices, strict=True)]

    def _method(self, stretches: Sequence[Stretch]) -> Callable[[int | None], list[int]]:
        if not (encoder := self._encoder):
            likeness = splicing.Spliced(stretches, self._segmenter)
            return partial(splicing.cluster_by_splicing, stretches, likeness, done=self._done)
        vectors: list[Vector] = []
        with ThreadPoolExecutor(WORKERS) as pool:
            for first in range(0, len(stretches), 64):
                self._done(first / len(stretches))
                vectors += pool.map(lambda stretch: encoder.encode(stretch.sound()), stretches[first : first + 64])
        return partial(clustering.cluster, stretches, np.array(vectors))


def with_speakers(sources: Sequence[tuple[Sequence[Utterance], Sequence[Turn]]]) -> list[Utterance]:
    """Each source's utterances, divided where its voice changes. Speakers are numbered in the order of talking."""
    parts = [
        (None if voice is None else (source, voice), part)
        for source, (utterances, turns) in enumerate(sources)
        for voice, part in _by_voice(utterances, turns or [Turn(0, 0, 0)])
    ]
    parts.sort(key=lambda pair: pair[1].start or 0)
    order = dict.fromkeys(voice for voice, _ in parts if voice is not None)
    labels = {voice: f"Speaker {number}" for number, voice in enumerate(order, 1)}
    return [replace(part, speaker=labels[voice] if voice else None) for voice, part in parts]


def _by_voice(utterances: Sequence[Utterance], turns: Sequence[Turn]) -> list[tuple[int | None, Utterance]]:
    talking = np.zeros((round(max(turn.end for turn in turns) * _TICKS) + 1, max(t.voice for t in turns) + 1), bool)
    for turn in turns:
        talking[round(turn.start * _TICKS) : round(turn.end * _TICKS), turn.voice] = True

    def heard(start: float | None, end: float | None) -> NDArray[np.float64]:
        return np.asarray(talking[round((start or 0) * _TICKS) : round((end or 0) * _TICKS)].sum(axis=0) / _TICKS)

    evidence = [heard(word.start, word.end) for utterance in utterances for word in utterance.words]
    voices = iter(_likeliest(evidence, [cost for utterance in utterances for cost in _change_costs(utterance)]))
    parts: list[tuple[int | None, Utterance]] = []
    for utterance in utterances:
        if utterance.words:
            parts += _divide(utterance, [next(voices) for _ in utterance.words])
        else:
            seconds = heard(utterance.start, utterance.end)
            clear = seconds.max() > _CLEAR_MAJORITY * seconds.sum()
            parts.append((int(seconds.argmax()) if clear else None, utterance))
    return parts


def _starts(utterance: Utterance) -> list[int]:
    """Where each word starts in the text. One that isn't found there starts with the word before it."""
    return list(accumulate((place or 0 for place in place_words(utterance.text, utterance.words)), max))


def _change_costs(utterance: Utterance) -> Iterator[float]:
    for start in _starts(utterance):
        before = utterance.text[max(0, start - 3) : start].rstrip(" \"'”")[-1:]
        yield _AT_A_STOP if before in ".?!。？！" else _AT_A_COMMA if before in ",，、" else _WITHIN_A_PHRASE


def _likeliest(evidence: Sequence[NDArray[np.float64]], costs: Sequence[float]) -> list[int]:
    """Viterbi's path: the voices that have the most evidence, less the costs of their changes."""
    if not evidence:
        return []
    totals, steps = np.zeros_like(evidence[0]), []
    for seconds, cost in zip(evidence, costs, strict=True):
        changed = totals.max() - cost
        steps.append(np.where(totals >= changed, np.arange(len(totals)), totals.argmax()))
        totals = np.maximum(totals, changed) + seconds
    path = [int(totals.argmax())]
    for step in steps[:0:-1]:
        path.append(int(step[path[-1]]))
    return path[::-1]


def _divide(utterance: Utterance, voices: list[int]) -> Iterator[tuple[int, Utterance]]:
    places = [0, *_starts(utterance)[1:], len(utterance.text)]
    for voice, group in groupby(range(len(voices)), voices.__getitem__):
        numbers = list(group)
        words = utterance.words[numbers[0] : numbers[-1] + 1]
        if text := utterance.text[places[numbers[0]] : places[numbers[-1] + 1]].strip():
            yield voice, Utterance(None, text, words[0].start, words[-1].end, words)
