"""The text that goes to a transcriber, and the utterances that its words make."""

import logging
import math
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence

from talktree.transcript.types import Utterance, Word

_SHORT_PAUSE, _LONG_PAUSE = 0.1, 1.2


def glossary(terms: Sequence[str], fits: Callable[[str], bool]) -> str:
    """As many of `terms` as fit. It ends in a full stop, since Whisper copies the style of what it is given."""

    def written(count: int) -> str:
        return f"{', '.join(terms[:count])}." if count else ""

    count = bisect_left(range(1, len(terms) + 1), True, key=lambda count: not fits(written(count)))
    if count < len(terms):
        logging.getLogger(__name__).warning(
            "The transcriber has room for %d of the %d names and terms, so the oldest are left out.", count, len(terms)
        )
    return written(count)


def utterances_of(words: Sequence[Word]) -> Iterator[Utterance]:
    """Divided at a pause after a sentence, and at any long one. A word's text has any space before it."""
    first = 0
    for stop, word in enumerate(words, 1):
        pause = (words[stop].start or 0) - (word.end or 0) if stop < len(words) else math.inf
        if pause > (_SHORT_PAUSE if word.text.endswith(tuple(".?!。？！")) else _LONG_PAUSE):
            said, first = words[first:stop], stop
            bare = tuple(each._replace(text=each.text.strip()) for each in said)
            yield Utterance(None, "".join(each.text for each in said).strip(), said[0].start, word.end, bare)
