"""Regroup cues and turns of any size into sentences, each timed to its own words."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from heapq import merge
from itertools import accumulate, groupby

from talktree.transcript.timing import with_spans
from talktree.transcript.types import Sentence, Transcript, Utterance, Word
from talktree.transcript.words import WORD, count_words

MOST_WORDS = 60
"""Longer sentences are divided, so that each fits in a quote and in the embedder."""
_UNPUNCTUATED_WORDS = 25
_LONG_PAUSE = 3.0
_END = re.compile(r"""(?<![.?!…؟।])(?!(?<=\$)[?!])[.?!…؟।]++["'”’»)\]]*+(?=\s|$)|[。？！]+[”’」』）]*""")
_ABBREVIATION = re.compile(
    r"(?:\b(?:Mr|Mrs|Ms|Dr|Prof|Hon|Rt|St|Sr|Sra|Jr|vs?|Nr|bzw|ca|approx|e\.g|i\.e|z\.\s?B)|(?<![\w'’])(?!I$)[A-Z])$"
)
_LIST_ENDS = ("etc", "usw", " et al", "a.m", "p.m", " Inc", " Ltd")
"""Abbreviations that end a sentence as often as not."""
_CLAUSE_OPENERS = {"and", "but", "so", "because", "okay", "now", "then", "well", "if", "when", "which", "alright"}


def split_sentences(transcript: Transcript) -> list[Sentence]:
    """The timeline of a transcript: every word once and in order, with screen actions between sentences."""
    spoken = [sentence for run in _runs(with_spans(transcript.utterances)) for sentence in run.sentences()]
    if not transcript.actions:
        return spoken
    starts = list(accumulate((sentence.start or 0.0 for sentence in spoken), max))
    placed = []
    for action in sorted(transcript.actions, key=lambda action: action.start):
        at = bisect_left(starts, action.start)
        utterance = spoken[at].utterance if at < len(spoken) else len(transcript.utterances)
        if words := count_words(action.text):
            placed.append((at, Sentence(None, action.text, action.start, action.start, words, utterance, True)))
    return [sentence for _, sentence in merge(placed, enumerate(spoken), key=lambda pair: pair[0])]


def _runs(utterances: Sequence[Utterance]) -> Iterator["_Run"]:
    """Stretches within which a sentence may go on from one cue to the next."""
    run, keys = 0, []
    for before, after in zip([None, *utterances], utterances, strict=False):
        if before is not None:
            paused = before.end is not None and after.start is not None and after.start - before.end > _LONG_PAUSE
            run += paused or before.speaker != after.speaker
        keys.append(run)
    for _, group in groupby(range(len(utterances)), keys.__getitem__):
        numbers = list(group)
        yield _Run(utterances[numbers[0] : numbers[-1] + 1], numbers[0])


class _Run:
    def __init__(self, utterances: Sequence[Utterance], first: int) -> None:
        self.utterances, self.first = utterances, first
        texts = [" ".join(utterance.text.split()) for utterance in utterances]
        self.text = " ".join(texts)
        self.cue_starts = list(accumulate((len(text) + 1 for text in texts), initial=0))
        self.anchors = [anchors(utterance, text) for utterance, text in zip(utterances, texts, strict=True)]

    def sentences(self) -> Iterator[Sentence]:
        pieces: list[tuple[int, int, int]] = []
        start = 0
        for end in self._ends():
            if words := count_words(self.text[start:end]):
                pieces.extend(self._divide(start, end) if words > MOST_WORDS else [(start, end, words)])
                start = end
        for number, (start, end, words) in enumerate(pieces, 1):
            yield self._sentence(start, len(self.text) if number == len(pieces) else end, words)

    def _ends(self) -> Iterator[int]:
        for match in _END.finditer(self.text):
            at = match.start()
            may_go_on = match[0] in ("...", "…") or (match[0] == "." and self.text.endswith(_LIST_ENDS, 0, at))
            goes_on = may_go_on and self.text[match.end() + 1 : match.end() + 2].islower()
            if not goes_on and not (match[0] == "." and _ABBREVIATION.search(self.text, max(0, at - 8), at)):
                yield match.end()
        yield len(self.text)

    def _divide(self, start: int, end: int) -> Iterator[tuple[int, int, int]]:
        """Cut an overlong stretch where a sentence most likely ended."""
        words = [start + match.start() for match in WORD.finditer(self.text[start:end])]
        most = MOST_WORDS if len(words) <= 2 * MOST_WORDS else _UNPUNCTUATED_WORDS + 10
        done = 0
        while len(words) - done > most:
            choices = range(done + most // 3, min(done + most, len(words) - most // 4) + 1)
            cut = max(choices, key=lambda word: self._break_strength(words[word]))
            yield start, words[cut], cut - done
            start, done = words[cut], cut
        yield start, end, len(words) - done

    def _break_strength(self, at: int) -> float:
        before = self.text[max(0, at - 2) : at].rstrip()
        cue = bisect_right(self.cue_starts, at) - 1
        began, ended = self._time(at, closing=False), self._time(at - 2 + len(before), closing=True)
        pause = min(began - ended, 2.0) if began is not None and ended is not None else 0.0
        following = self.text[at : at + 9].split()[0]
        return (
            2 * max(pause, 0.0)
            + before.endswith((",", ";", ":", "，", "；", "—", "…"))
            + (following.lower().strip(",") in _CLAUSE_OPENERS)
            + (self.cue_starts[cue] == at) * (1.5 if following.istitle() else 0.6)
        )

    def _sentence(self, start: int, end: int, words: int) -> Sentence:
        start += self.text[start] == " "
        text = self.text[start:end].rstrip()
        began, ended = self._time(start, closing=False), self._time(start + len(text), closing=True)
        if began is not None and ended is not None:
            ended = max(began, ended)
        cue = bisect_right(self.cue_starts, start) - 1
        return Sentence(self.utterances[0].speaker, text, began, ended, words, self.first + cue)

    def _time(self, at: int, *, closing: bool) -> float | None:
        """When the character at `at` starts, or when the one before it ends."""
        cue = max(0, bisect_right(self.cue_starts, at - closing) - 1)
        places, times = self.anchors[cue]
        if not places:
            return None
        at -= self.cue_starts[cue]
        after = bisect_left(places, at) if closing else bisect_right(places, at)
        if after == len(places):
            return None if closing and self.utterances[cue].end is None else times[-1]
        if after == 0:
            return times[0]
        share = (at - places[after - 1]) / (places[after] - places[after - 1])
        return round(times[after - 1] + share * (times[after] - times[after - 1]), 3)


def place_words(text: str, words: Sequence[Word]) -> Iterator[int | None]:
    """Where each word starts in `text`, or None if it is spelled otherwise there."""
    at = 0
    for word in words:
        spelling = word.text.strip()
        found = text.find(spelling, at, at + len(spelling) + 40) if spelling else -1
        if found >= 0:
            at = found + len(spelling)
        yield found if found >= 0 else None


def anchors(utterance: Utterance, text: str) -> tuple[list[int], list[float]]:
    """Places in `text` whose times are known. Times between them are interpolated."""
    known: list[tuple[int, float | None]] = [(0, utterance.start)]
    for word, place in zip(utterance.words, place_words(text, utterance.words), strict=True):
        if place is not None:
            known += [(place, word.start), (place + len(word.text.strip()), word.end)]
    known.append((len(text), utterance.end))
    timed = [(place, time) for place, time in known if time is not None]
    return [place for place, _ in timed], [time for _, time in timed]
