"""Find the topic cues in a transcript. Each kind has one weight for all languages."""

import re
from functools import cache
from itertools import pairwise

import numpy as np

from talktree.chapters.treeseg import Floats
from talktree.language.topic_cues import ANNOUNCEMENT, CUES
from talktree.transcript.timeline import Timeline

KINDS = tuple(CUES)
_LEADING_IN = (KINDS.index("hesitating"), KINDS.index("okay"))
_WORD = re.compile(r"\w+(?:'\w+)?")


@cache
def _kinds(language: str) -> dict[str | tuple[str, ...], int]:
    """The kind of each cue: a word, or a pair of words."""
    cues = [
        (cue.split(), kind) for kind, lists in enumerate(CUES.values()) for cue in lists.get(language, "").split(",")
    ]
    return {words[0] if len(words) == 1 else tuple(words): kind for words, kind in cues if words}


def cues_in(timeline: Timeline) -> Floats:
    """For each of `KINDS`, which sentences hold such a cue. Other languages have none, and go by the other signals."""
    kinds, found = _kinds(timeline.language), np.zeros((len(KINDS), len(timeline)))
    for number, sentence in enumerate(timeline.sentences if kinds else ()):
        words = _WORD.findall(sentence.text.lower().replace("’", "'").replace(" '", "'"))
        held: list[str | tuple[str, ...]] = [*words, *pairwise(words)]
        for word, following in pairwise([*words[:4], ""]):
            held += ["^" + word, ("^" + word, following)]
            if kinds.get("^" + word) not in _LEADING_IN:
                break
        for cue in kinds.keys() & held:
            found[kinds[cue], number] = 1
    return found


def announcements(timeline: Timeline) -> Floats:
    """Which sentences say outright that a topic starts. Of several in a row, only the first counts."""
    found = np.array([bool(ANNOUNCEMENT.search(said.text[:120].lower())) for said in timeline.sentences], float)
    return np.maximum(np.diff(found, prepend=0), 0)
