"""Give a corrected transcript the times and speakers that it lost on the way, as plain text does."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from rapidfuzz.distance import Levenshtein

from talktree.transcript.alignment import Words
from talktree.transcript.types import Sentence, Transcript, Utterance

_LEAST_SHARED = 0.5
_ROUNDING = 1.5
"""Seconds by which a time may be off and still be the old one, written without its fraction."""


class Borrowing:
    def __init__(self, old: Sequence[Sentence], new: Sequence[Sentence]) -> None:
        self._old, self._new = old, new
        self._old_words, self._new_words = Words(old), Words(new)
        self._sources = np.full(len(self._new_words.texts), -1)
        """For each new word, the old one that it is or stands for."""
        self._same = np.zeros(len(self._sources), bool)
        for step in Levenshtein.opcodes(self._old_words.folded, self._new_words.folded):
            if step.tag in ("equal", "replace"):
                self._sources[step.dest_start : step.dest_end] = range(step.src_start, step.src_end)
                self._same[step.dest_start : step.dest_end] = step.tag == "equal"

    def shared_words(self) -> Counter[tuple[str, str]]:
        """How many words each new label has in common with each old one."""
        lines = zip(self._new_words.lines[self._same], self._old_words.lines[self._sources[self._same]], strict=True)
        pairs = ((self._new[new].speaker, self._old[old].speaker) for new, old in lines)
        return Counter((new, old) for new, old in pairs if new is not None and old is not None)

    def completed(self, transcript: Transcript) -> Transcript:
        """`transcript` has the new sentences, under any labels. If it takes anything, each sentence becomes a cue."""
        cues = transcript.utterances
        takes_speakers = not any(cue.speaker for cue in cues) and any(said.speaker for said in self._old)
        takes_times = any(said.start is not None for said in self._old) and self._has_no_better_times(cues)
        if not (takes_speakers or takes_times) or self._same.mean() < _LEAST_SHARED:
            return transcript
        firsts, found = self._new_words.firsts, [Utterance(None, "")]
        labels = [cues[said.utterance].speaker if not said.action else None for said in self._new]
        for line, said in enumerate(self._new):
            if said.action:
                continue
            sources = [word for word in self._sources[firsts[line] : firsts[line + 1]].tolist() if word >= 0]
            cue = Utterance(labels[line], said.text, said.start, said.end)
            if takes_speakers:
                speakers = Counter(self._old[self._old_words.lines[word]].speaker for word in sources)
                cue = replace(cue, speaker=speakers.most_common(1)[0][0] if speakers else found[-1].speaker)
            if takes_times and sources:
                cue = replace(cue, start=self._time(sources[0], 0), end=self._time(sources[-1], 1))
            elif takes_times:
                cue = replace(cue, start=found[-1].end or self._old[0].start, end=found[-1].end or self._old[0].start)
            found.append(cue)
        return replace(transcript, utterances=tuple(found[1:]))

    def _has_no_better_times(self, cues: Sequence[Utterance]) -> bool:
        """Whether the cues have no times, or only starts that are the old ones, rounded."""
        if any(cue.end is not None or cue.words for cue in cues):
            return False
        starts = {cue.start for cue in cues} - {None}
        gaps = [
            abs(said.start - old)
            for said, word in zip(self._new, self._sources[self._new_words.firsts[:-1]], strict=True)
            if said.start is not None and said.start in starts and word >= 0
            if (old := self._time(word, 0)) is not None
        ]
        return not gaps or float(np.median(gaps)) <= _ROUNDING

    def _time(self, word: int, edge: int) -> float | None:
        """When an old word starts, for `edge` 0, or ends, for 1."""
        said = self._old[int(self._old_words.lines[word])]
        if said.start is None or said.end is None:
            return (said.start, said.end)[edge]
        share = self._old_words.spans[word][edge] / len(said.text)
        return round(said.start + share * (said.end - said.start), 3)
