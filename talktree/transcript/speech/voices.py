"""Tell the voices of a recording apart, and give each of its words a speaker."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, groupby
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from talktree.transcript.sentences import place_words
from talktree.transcript.speech.clustering import cluster
from talktree.transcript.speech.likeness import Embedded, Likeness, Spliced, VoiceEncoder
from talktree.transcript.speech.sound import RATE, Sound
from talktree.transcript.speech.stretches import Segmenter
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
    def __init__(self, voice_model: str | None) -> None:
        self._segmenter = Segmenter()
        self._encoder = VoiceEncoder(voice_model) if voice_model else None

    def turns(self, sound: Sound, speakers: int | None, done: Callable[[float], None]) -> list[Turn]:
        stretches = []
        for stretch in self._segmenter.stretches(sound) if speakers != 1 else ():
            stretches.append(stretch)
            done(0.1 * stretch.window / len(sound))
        if not stretches:
            return [Turn(0, len(sound) / RATE, 0)]
        likeness: Likeness
        if self._encoder:
            likeness, share = Embedded(stretches, self._encoder, lambda part: done(0.1 + 0.8 * part)), 0.9
        else:
            likeness, share = Spliced(stretches, self._segmenter), 0.1
        voices = cluster(stretches, likeness, speakers, lambda part: done(share + (1 - share) * part))
        return [Turn(stretch.start, stretch.end, voice) for stretch, voice in zip(stretches, voices, strict=True)]


def with_speakers(utterances: Sequence[Utterance], turns: Sequence[Turn]) -> list[Utterance]:
    """`utterances`, divided where the voice changes, with speakers numbered in the order in which they talk."""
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
    order = dict.fromkeys(voice for voice, _ in parts if voice is not None)
    labels: dict[int | None, str] = {voice: f"Speaker {number}" for number, voice in enumerate(order, 1)}
    return [replace(part, speaker=labels.get(voice)) for voice, part in parts]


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
