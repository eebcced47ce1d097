"""Find which of a recording's channels hold different speech, so that each is transcribed by itself."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from itertools import combinations, permutations
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from talktree.transcript.tracks import RATE, Channel, mixed

_FRAME = 512
_BLOCK = 1024 * _FRAME
_BANDS = np.unique(np.geomspace(6, 128, 17).astype(int))
"""The edges of bands from 190 Hz to 4 kHz, in bins."""
_MOST_DELAY = 12
"""In frames. A loudspeaker's sound reaches the microphone's track up to 0.4 s late."""
_ALIKE, _EXPLAINED, _ECHO = 0.4, 0.85, 0.75
_SPAN = RATE // _FRAME
Spectra = NDArray[np.float32]
"""For each channel, frame and band, how loud it is."""


@contextmanager
def speech_sources(channels: Sequence[Channel], folder: Path | None) -> Iterator[list[Channel]]:
    """Channels that hold the same sound become one. The others stay apart, without what leaks between them."""
    if len(channels) == 1:
        yield list(channels)
        return
    length = max(map(len, channels))
    blocks = [(at, min(length, at + _BLOCK)) for at in range(0, length, _BLOCK)]
    groups, delays = _compare(channels, blocks)
    with ExitStack() as stack:
        sources = [stack.enter_context(closing(Channel(folder))) for _ in groups]
        for start, stop in blocks:
            sounds = np.array([mixed([channels[number] for number in group], start, stop) for group in groups])
            if len(groups) > 1:
                sounds[_echoes(_spectra(sounds), delays).repeat(_FRAME, axis=1)[:, : stop - start]] = 0
            for source, sound in zip(sources, sounds, strict=True):
                source.write(start, sound)
        yield sources


def _spectra(sounds: NDArray[np.int16]) -> Spectra:
    frames = np.pad(sounds, ((0, 0), (0, -sounds.shape[1] % _FRAME))).reshape(len(sounds), -1, _FRAME)
    sizes = np.abs(np.fft.rfft(frames * np.hanning(_FRAME).astype(np.float32)))
    return np.asarray(np.add.reduceat(sizes, _BANDS, axis=2)[..., :-1], np.float32)


def _compare(channels: Sequence[Channel], blocks: list[tuple[int, int]]) -> tuple[list[list[int]], NDArray[np.intp]]:
    """Groups of channels that rise and fall together, and by how many frames each group lags each other one."""
    products = np.zeros((2 * _MOST_DELAY + 1, len(channels), len(channels)))
    for start, stop in blocks:
        spectra = _spectra(np.array([channel.read(start, stop) for channel in channels]))
        changes = np.diff(spectra, axis=1, prepend=spectra[:, :1])  # Unlike levels, these ignore who is silent when.
        for delay in range(-_MOST_DELAY, _MOST_DELAY + 1):
            products[delay + _MOST_DELAY] += np.einsum("afk,bfk->ab", changes, np.roll(changes, delay, axis=1))
    sizes = np.sqrt(products[_MOST_DELAY].diagonal())
    live = [number for number, size in enumerate(sizes) if size > 0] or [0]
    correlations = products / np.maximum(np.outer(sizes, sizes), 1e-9)
    alike = correlations.max(axis=0) >= _ALIKE
    for number in sorted(live, key=lambda number: -alike[number].sum()):
        if _is_mix(number, live, correlations[_MOST_DELAY], alike):
            live.remove(number)
    groups: list[list[int]] = []
    for number in live:
        joined = [group for group in groups if alike[number, group].any()]
        groups = [group for group in groups if group not in joined]
        groups.append([*(other for group in joined for other in group), number])
    firsts = [group[0] for group in groups]
    return groups, correlations.argmax(axis=0)[np.ix_(firsts, firsts)] - _MOST_DELAY


def _is_mix(number: int, live: list[int], correlations: NDArray[np.float64], alike: NDArray[np.bool_]) -> bool:
    """Whether the channel is only a sum of different others, as the first track that OBS records is."""
    parts = [other for other in live if correlations[number, other] < 0.98]
    heard = [other for other in parts if correlations[number, other] > 0.15]
    if all(alike[a, b] for a, b in combinations(heard, 2)):
        return False
    weights = np.linalg.lstsq(correlations[np.ix_(parts, parts)], correlations[parts, number], rcond=1e-3)[0]
    return bool(weights.min() > -0.1 and weights @ correlations[parts, number] >= _EXPLAINED)


def _echoes(spectra: Spectra, delays: NDArray[np.intp]) -> NDArray[np.bool_]:
    """For each source and frame, whether the second around it only repeats a louder source."""

    def around(values: Spectra) -> NDArray[np.float64]:
        return np.asarray(np.convolve(np.pad(values.sum(axis=1), _SPAN // 2), np.ones(_SPAN), "valid"))

    changes = np.diff(spectra, axis=1, prepend=spectra[:, :1])
    echoes = np.zeros(spectra.shape[:2], bool)
    for own, other in permutations(range(len(spectra)), 2):
        ours, theirs = changes[own], np.roll(changes[other], delays[own, other], axis=0)
        our_power, their_power = around(ours * ours), around(theirs * theirs)
        same = around(ours * theirs) > _ECHO * np.sqrt(our_power * their_power)
        # Of two that are about as loud, the earlier source keeps the speech.
        echoes[own] |= same & (our_power < their_power * (2 if other < own else 0.5))
    return echoes
