"""Find the transcript in nested data, such as the JSON of any speech service.

Every list of records in the data is a candidate. Of those that hold the whole talk, the most detailed is read.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from talktree.errors import InputError
from talktree.transcript.readers.fields import Fields, Record, named_fields, words_of
from talktree.transcript.readers.flattening import flat_records, gather_words
from talktree.transcript.readers.records import are_words, as_turns, nest_words, read_rows
from talktree.transcript.readers.speaker_tables import speaker_timeline, with_names
from talktree.transcript.types import Utterance

# Comments, chats and posts have these too, so without times they don't make a transcript.
_LOOSE_SPEAKERS = {None, "name", "author", "role", "channel"}
_DEEPEST = 8
_WHOLE = 0.6
"""A list with less than this share of the longest one's text is a summary or a set of highlights."""


@dataclass
class _Candidate:
    """The records at one path, from all the lists that lie there."""

    records: Sequence[Record]

    @cached_property
    def fields(self) -> Fields:
        return Fields.of(self.records)

    @cached_property
    def word_fields(self) -> Fields:
        return Fields.of([word for record in self.records[:50] for word in words_of(record)])

    @cached_property
    def size(self) -> int:
        """The letters of its speech, or 0 if it is no transcript."""
        fields, named = self.fields, Fields.among(filter(None, self.fields))
        timed = named.start or self.word_fields.start or (fields.start and (named.text or fields.end or fields.speaker))
        if not timed and not (named.text and fields.speaker not in _LOOSE_SPEAKERS):
            return 0
        own = _letters(self.records, self.fields.text)
        return max(own, sum(_letters(words_of(record), self.word_fields.text) for record in self.records))

    @property
    def is_words(self) -> bool:
        return bool(self.fields.text) and are_words(str(r.get(self.fields.text or "", "")) for r in self.records[:200])


def find_utterances(data: Any) -> list[Utterance] | None:
    """None if no part of `data` is a transcript."""
    found = list(_candidates([(data, None)]))
    most = max((candidate.size for candidate in found), default=0)
    whole = sorted((each for each in found if each.size > _WHOLE * most), key=lambda each: each.is_words)
    speaker_at = speaker_timeline((each.records, each.fields) for each in found if not each.size)
    best: list[Utterance] = []
    failure = None
    for candidate in whole:
        if best and _detail(best)[0] > 1 and all(_detail(best)):
            break
        try:
            rows = as_turns(_once(read_rows(candidate.records, candidate.fields, speaker_at)))
        except InputError as error:
            failure = failure or error
        else:
            best = rows if _detail(rows) > _detail(best) or not best else best
    if failure and not best:
        raise failure
    return with_names(best, data) or None


def _detail(utterances: Sequence[Utterance]) -> tuple[int, bool, bool]:
    speakers = min(len({said.speaker for said in utterances} - {None}), 2)
    return speakers, any(said.start is not None for said in utterances), any(said.words for said in utterances)


def _once(rows: list[Utterance]) -> list[Utterance]:
    """Some services give the words once without speakers, and then all again with them."""
    attributed = {word for row in rows if row.speaker for word in row.words}
    return [row for row in rows if row.speaker or not row.words or not attributed.issuperset(row.words)]


def _letters(records: Sequence[Record], key: str | None) -> int:
    texts = (record.get(key or "") for record in records)
    return sum(len(text) - text.count(" ") for text in texts if isinstance(text, str))


def _candidates(parts: Sequence[tuple[Any, object]], name: str = "", depth: int = 0) -> Iterator[_Candidate]:
    """The lists of records at one path and below it. Each of `parts` comes with the speaker of what holds it."""
    lists = [(flat_records(data), speaker) for data, speaker in parts]
    records = [record for each, _ in lists for record in each]
    gather_words(records)
    below: dict[str, list[tuple[Any, object]]] = {}
    for (data, speaker), (each, _) in zip(parts, lists, strict=True):
        inner: list[tuple[str, Any, object]] = []
        if not each:
            items = _with_nested_words(data).items() if isinstance(data, dict) else (("", part) for part in data)
            inner = [(key, value, speaker) for key, value in items]
        for number, record in enumerate(each):
            if name == "channels" and len(each) > 1:
                _mark_channel(record, number)
            passed = _inherit(record, speaker)
            inner += [(key, value, passed) for key, value in record.items() if key != "words"]
        for key, value, passed in inner:
            if isinstance(value, list | dict) and depth < _DEEPEST:
                below.setdefault(key, []).append((value, passed))
    if records:
        yield _Candidate(records)
    for key, within in below.items():
        yield from _candidates(within, key, depth + 1)


def _inherit(record: dict[str, Any], speaker: object) -> object:
    """Give `record` the speaker if it has none, and return the one that its parts have."""
    own = named_fields(tuple(key for key, value in record.items() if isinstance(value, str | int))).speaker
    if speaker is not None and own is None:
        record["speaker"] = speaker
    return record[own] if own and own not in _LOOSE_SPEAKERS else speaker


def _with_nested_words(data: Record) -> Record:
    with suppress(KeyError, TypeError):  # Words that lack times are no reason to refuse the segments.
        if data["segments"] and data["words"] and not any("speaker" in word for word in data["words"]):
            return {**data, "segments": nest_words(data["segments"], data["words"]), "words": None}
    return data


def _mark_channel(channel: dict[str, Any], number: int) -> None:
    """Each channel numbers its own speakers from 0."""
    label = next((channel.pop(key) for key in [named_fields(tuple(channel)).speaker] if key), None)
    for word in words_of(channel):
        voice = word.get("speaker")
        word["speaker"] = label or f"Channel {number}" + (f", speaker {voice}" if voice else "")
