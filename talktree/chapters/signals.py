"""Signals that predict whether a chapter starts at each sentence. None depends on which embedder gave the vectors."""

import numpy as np

from talktree.chapters.cues import KINDS, cues_in
from talktree.chapters.events import TERM_COLUMNS, voices
from talktree.chapters.treeseg import Cohesion, Floats, Places
from talktree.transcript.timeline import Timeline, Vectors

Signals = dict[str, Floats]
_CONTRAST_WORDS = (30, 100, 300, 900)
_CONTEXT_WORDS = 100
_TERM_MEMORY_WORDS = 400


def text_signals(timeline: Timeline, cohesion: Cohesion) -> Signals:
    """The signals that need no speakers."""
    length, asks, width = np.log(timeline.words), _questions(timeline), timeline.vectors.shape[1]
    return {
        **_contrasts(timeline, "meaning", cohesion.sums[:, :width].astype(np.float32)),
        **_contrasts(timeline, "terms", cohesion.sums[:, width : width + TERM_COLUMNS].astype(np.float32)),
        **_edges(timeline.offsets),
        **_sides(timeline, "length", length),
        **_sides(timeline, "question", asks),
        **_vocabulary(timeline),
        **_neighbours("length", length - length.mean()),
        **_neighbours("question", asks),
        **{
            name: row
            for kind, held in zip(KINDS, cues_in(timeline), strict=True)
            for name, row in _neighbours(kind, held).items()
        },
    }


def speaker_signals(timeline: Timeline) -> Signals:
    """How turns are taken, and who takes this one: chapters tend to be opened by a host or a chair."""
    speaker, offsets, asks = voices(timeline), timeline.offsets, _questions(timeline)
    change = np.concatenate([[True], speaker[1:] != speaker[:-1]])
    starts, turn = np.flatnonzero(change), np.cumsum(change) - 1
    stops = np.append(starts[1:], len(timeline))
    length = np.log(np.minimum(offsets[stops] - offsets[starts], 300))
    words, turns = np.bincount(speaker, timeline.words), np.bincount(speaker, change)
    usual = (asks.sum() + 1) / offsets[-1]
    asker = np.log((np.bincount(speaker, asks) / usual + 200) / (words + 200))[speaker]
    first_voice = speaker[min(int(np.searchsorted(offsets, 20)), len(speaker) - 1)]
    return {
        **_sides(timeline, "turns", change * 1.0),
        "new turn": change * 1.0,
        "new turn's length": change * length[turn],
        "new turn ends in a question": change * asks[stops - 1][turn],
        "last turn's length": change * _shifted(length, 1)[turn],
        "next turn's length": _shifted(length, -1)[turn],
        "words since the turn began": np.log1p(np.minimum(offsets[:-1] - offsets[starts][turn], 300)),
        "words left in the turn": np.log(np.minimum(offsets[stops][turn] - offsets[:-1], 300)),
        "speaker asks questions": asker,
        "last speaker asks questions": _shifted(asker, 1),
        "speaker's share of words": np.log(words[speaker] * offsets[-1] / (words @ words) + 0.05),
        "speaker's share of turns": np.log(turns[speaker] * turns.sum() / (turns @ turns) + 0.05),
        "speaker opened the recording": (speaker == first_voice) * 1.0,
    }


def _contrasts(timeline: Timeline, name: str, sums: Vectors) -> Signals:
    """How the stretches before and after a sentence differ, and with which of the two the sentence belongs."""
    signals = {}
    for words in _CONTRAST_WORDS:
        firsts, stops = _windows(timeline, words)
        left, right = sums[:-1] - sums[firsts], sums[stops] - sums[:-1]
        cosine = _cosines(left, right)
        signals[f"{name} alike over {words} words"] = cosine
        signals[f"{name} dip over {words} words"] = cosine - _mean(cosine, *_windows(timeline, max(30, words // 3)))
        if words == _CONTEXT_WORDS:
            own = np.diff(sums, axis=0)
            lean = _cosines(own, right - own) - _cosines(own, left)
            signals |= _neighbours(f"{name} leans ahead", lean / (lean.std() + 1e-6))
    return signals


def _cosines(one: Vectors, other: Vectors) -> Floats:
    product, *squares = (
        np.einsum("ij,ij->i", a, b).astype(float) for a, b in ((one, other), (one, one), (other, other))
    )
    cosines: Floats = product / np.sqrt(squares[0] * squares[1] + 1e-3)
    return cosines


def _sides(timeline: Timeline, name: str, values: Floats) -> Signals:
    """A signal's mean over the talk that leads up to each sentence, and over what follows."""
    signals, here = {}, np.arange(len(timeline))
    for words in (60, 300):
        firsts, stops = _windows(timeline, words)
        signals[f"{name} in {words} words before"] = _mean(values - values.mean(), firsts, here)
        signals[f"{name} in {words} words after"] = _mean(values - values.mean(), here + 1, stops)
    return signals


def _edges(offsets: Places) -> Signals:
    """Openings and farewells are short chapters of their own."""
    distances = {"start": offsets[:-1], "end": offsets[-1] - offsets[:-1]}
    return {
        f"{words} words from the {edge}": np.exp(-far / words) for edge, far in distances.items() for words in (40, 300)
    }


def _vocabulary(timeline: Timeline) -> Signals:
    """The rates at which terms first occur, last occur and recur, just before each sentence and from it on."""
    order = np.argsort(timeline.postings.terms, kind="stable")
    terms, sentences = timeline.postings.terms[order], timeline.postings.sentences[order]
    far = (terms[1:] != terms[:-1]) | (np.diff(timeline.offsets[sentences]) > _TERM_MEMORY_WORDS)
    fresh, final = np.append(True, far)[: len(terms)], np.append(far, True)[: len(terms)]
    here, offsets, signals = np.arange(len(timeline)), timeline.offsets, {}
    for name, kind in {"entering": fresh & ~final, "leaving": final & ~fresh, "passing": fresh & final}.items():
        counts = np.bincount(sentences[kind], minlength=len(timeline))
        running = np.append(0, np.cumsum(counts)) * offsets[-1] / (counts.sum() + 1)
        for words in (20, 80):
            firsts, stops = _windows(timeline, words)
            for side, a, b in (("before", firsts, here), ("after", here, stops)):
                signals[f"terms {name} {words} words {side}"] = (running[b] - running[a] + 10) / (
                    offsets[b] - offsets[a] + 10
                )
    return signals


def _questions(timeline: Timeline) -> Floats:
    return np.array([any(mark in said.text[-3:] for mark in "?？؟") for said in timeline.sentences], float)


def _windows(timeline: Timeline, words: int) -> tuple[Places, Places]:
    """For each sentence, where the stretch of `words` words before it starts, and where the one from it stops."""
    offsets, here = timeline.offsets, np.arange(len(timeline))
    words = min(words, offsets[-1] // 6 + 1)  # A short recording has short chapters.
    firsts = np.minimum(np.searchsorted(offsets, offsets[:-1] - words), np.maximum(here - 1, 0))
    return firsts, np.minimum(np.searchsorted(offsets, offsets[:-1] + words), len(timeline))


def _mean(values: Floats, firsts: Places, stops: Places) -> Floats:
    running = np.append(0, np.cumsum(values))
    means: Floats = (running[stops] - running[firsts]) / np.maximum(stops - firsts, 1)
    return means


def _neighbours(name: str, values: Floats) -> Signals:
    """A signal at the sentence, and fading over the three before it and the three after it."""
    padded, count = np.concatenate([np.zeros(3), values, np.zeros(3)]), len(values)
    return {
        name: values,
        f"{name} before": np.convolve(padded, [1, 0.5, 0.25], "valid")[:count],
        f"{name} after": np.convolve(padded, [0.25, 0.5, 1], "valid")[-count:],
    }


def _shifted(values: Floats, by: int) -> Floats:
    return values.take(np.arange(len(values)) - by, mode="clip")
