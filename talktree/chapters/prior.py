"""The learned prior: how likely a chapter is to start at each sentence, and how many a recording has."""

import json
import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import numpy as np

from talktree.chapters.cues import announcements
from talktree.chapters.events import voices
from talktree.chapters.signals import speaker_signals, text_signals
from talktree.chapters.treeseg import Cohesion, Floats
from talktree.transcript.timeline import Timeline

# These three are set, not fitted: the labelled recordings have too few announcements, screen actions and pauses.
_ANNOUNCEMENT_ODDS = 2.5
_ACTION_ODDS = 2.0
_PAUSE_ODDS = 0.5
_GENEROUS = 1.1
"""The fitted count is the mean of the genres, and a chapter too many does less harm than a topic with none."""
_DENSEST_WORDS, _SPARSEST_WORDS = 130, 2500
"""The limits on the mean length of the natural chapters."""


@dataclass(frozen=True)
class Prior:
    conversation: Mapping[str, float]
    """The weight of each signal."""
    one_voice: Mapping[str, float]
    """The same for a recording with one speaker, or with none labelled."""
    count: Mapping[str, float]

    def odds(self, timeline: Timeline, cohesion: Cohesion) -> Floats:
        """For each sentence, the log odds that a chapter starts there, relative to the recording's mean."""
        signals, weights = text_signals(timeline, cohesion), self.one_voice
        if len(timeline.labels) > 1:
            signals, weights = signals | speaker_signals(timeline), self.conversation
        odds = _breaks(timeline) + _ANNOUNCEMENT_ODDS * announcements(timeline)
        for name, values in signals.items():
            odds += weights[name] * values
        odds -= odds.mean()
        return odds

    def natural_count(self, timeline: Timeline, odds: Floats) -> int:
        words = int(timeline.offsets[-1])
        factor = math.exp(sum(self.count[name] * value for name, value in count_signals(timeline, odds).items()))
        return max(
            1, words // _SPARSEST_WORDS, min(round(_GENEROUS * factor * usual_count(words)), words // _DENSEST_WORDS)
        )


@cache
def learned() -> Prior:
    return Prior(**json.loads(files("talktree.chapters").joinpath("prior.json").read_bytes()))


def usual_count(words: int) -> float:
    """In labelled recordings, the length of chapters grows faster with duration than their number does."""
    return float(words**0.25)


def count_signals(timeline: Timeline, odds: Floats) -> dict[str, float]:
    turns = np.count_nonzero(np.diff(voices(timeline))) + 1
    return {
        "constant": 1.0,
        "turns for each word": math.log(turns / timeline.offsets[-1] + 0.002),
        "speakers": math.log(min(max(len(timeline.labels), 1), 8)),
        "how far boundaries stand out": min(math.log(np.exp(odds).mean()), 3.0),
    }


def _breaks(timeline: Timeline) -> Floats:
    """The odds from silence before a sentence, and from screen actions, which go with the talk that follows."""
    starts, ends, actions = np.array([(said.start, said.end, said.action) for said in timeline.sentences], float).T
    pauses = np.nan_to_num(np.append(0, starts[1:] - np.fmax.accumulate(ends[:-1])))
    odds: Floats = _PAUSE_ODDS * np.log(pauses.clip(1, 20)) + _ACTION_ODDS * np.diff(actions, prepend=0)
    return odds
