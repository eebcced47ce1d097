"""The JSON of speech services. Each shape is flattened to records, and those are read as any others are."""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any

import orjson

from talktree.errors import InputError
from talktree.transcript.readers.native import read_native
from talktree.transcript.readers.records import Fields, Record, join_words, nest_words, read_records, read_rows
from talktree.transcript.readers.tidy import tidy
from talktree.transcript.titles import date_in
from talktree.transcript.types import Transcript, Utterance

_OPENS = re.compile(r'\{\s*["}]|\[\s*(?:[{\["\]]|-?[\d.]+\s*,|\d+\s*\]\s*$)')
_LINE_END = re.compile(r"(?<=\})\s*\n(?=\{)")
_LISTS = (
    "utterances segments monologues speakers Transcript transcript transcription sentences paragraphs phrases chunks "
    "snippets captions subtitles cues entries turns lines items words results result data"
).split()
_BESIDE_TEXT = {"text", "task", "language", "duration", "usage", "logprobs", "segments", "words", "x_groq"}
# Comments, chats and posts have these too, so without times they don't make a transcript.
_LOOSE_SPEAKERS = {None, "name", "author", "role", "channel"}


def is_json(text: str) -> bool:
    return _OPENS.match(text) is not None


def read_json(text: str) -> Transcript:
    data = _parse(text)
    if isinstance(data, dict) and ("talktree" in data or {"utterances", "actions"} <= data.keys()):
        return read_native(data)
    try:
        utterances = _utterances(data)
    except (LookupError, TypeError, AttributeError, ValueError):  # It only resembled a service's shape.
        utterances = None
    if utterances is None:
        raise InputError("It is JSON, but no transcript that Talktree knows. Export it as WebVTT, SRT or text.")
    about = {key: data[key] for key in ("title", "date") if isinstance(data, dict) and isinstance(data.get(key), str)}
    return tidy(Transcript(tuple(utterances), title=about.get("title"), date=date_in(about.get("date", ""))))


def _parse(text: str) -> Any:
    try:
        return orjson.loads(text)
    except orjson.JSONDecodeError as error:
        try:  # JSON Lines; or Python's own JSON, in which WhisperX writes NaN for a time that it lacks.
            return orjson.loads(
                re.sub(r'(?<=": )NaN\b', "null", text) if "NaN" in text else f"[{_LINE_END.sub(',', text)}]"
            )
        except orjson.JSONDecodeError:
            raise InputError(f"Its JSON is damaged at line {error.lineno}. Export it again.") from None


def _utterances(data: Any) -> list[Utterance] | None:
    if isinstance(data, list):
        if not all(isinstance(record, dict) for record in data):
            return None
        fields = Fields.of(data)
        has_text = fields.text or any("words" in record or "elements" in record for record in data[:5])
        if has_text and (fields.start or fields.speaker not in _LOOSE_SPEAKERS):
            return read_records(data, fields) or None
        return _utterances(data[0]) if len(data) == 1 else None
    if not isinstance(data, dict):
        return None
    for (key, telltale), read in _SERVICES.items():
        if telltale in _first(data, key):
            return read(data)
    if "word" in _first(data, "words") and "start" in _first(data, "segments"):
        with suppress(KeyError, TypeError):  # Words that lack times are no reason to refuse the segments.
            return _utterances(nest_words(data["segments"], data["words"]))
    found = next(filter(None, (_utterances(data[key]) for key in _LISTS if key in data)), None)
    if found is None and isinstance(data.get("text"), str) and data.keys() <= _BESIDE_TEXT:
        return [Utterance(None, data["text"])]
    return found


def _aws(data: Record) -> list[Utterance]:
    segments = (data.get("speaker_labels") or {}).get("segments") or []
    speakers = {item["start_time"]: item["speaker_label"] for segment in segments for item in segment["items"]}
    channels = (data.get("channel_labels") or {}).get("channels") or []
    labelled = [(channel["channel_label"], channel["items"]) for channel in channels] or [(None, data["items"])]
    return _by_turn(
        [
            {
                "text": item["alternatives"][0]["content"],
                "start": item.get("start_time"),
                "end": item.get("end_time"),
                "speaker": item.get("speaker_label")
                or speakers.get(item.get("start_time"))
                or item.get("channel_label", channel),
            }
            for item in items
        ]
        for channel, items in labelled
    )


def _deepgram(data: Record) -> list[Utterance]:
    channels = [channel["alternatives"][0]["words"] for channel in data["channels"]]
    if len(channels) > 1:  # Each channel numbers its own speakers from 0.
        channels = [
            [
                word
                | {"speaker": f"Channel {number}" + (f", speaker {word['speaker']}" if word.get("speaker") else "")}
                for word in words
            ]
            for number, words in enumerate(channels)
        ]
    return _by_turn(channels)


def _google(data: Record) -> list[Utterance]:
    heard = [result["alternatives"][0] for result in data["results"] if result.get("alternatives")]
    if Fields.of(last := heard[-1].get("words", [])).speaker:  # With speakers, the last result has every word again.
        return _by_turn([last] if "speakerTag" in last[0] else (part.get("words", []) for part in heard))
    return read_records(heard, Fields.of(heard))


def _by_turn(channels: Iterable[list[Record]]) -> list[Utterance]:
    """Each channel's words as turns, so that people who talk at once aren't shuffled word by word."""
    return [turn for words in channels for turn in join_words(read_rows(words, Fields.of(words)))]


def _whisper_cpp(data: Record) -> list[Utterance]:
    records = [
        {
            "text": segment["text"].replace("[SPEAKER_TURN]", ""),
            "start_ms": segment["offsets"]["from"],
            "end_ms": segment["offsets"]["to"],
            "speaker": None if segment.get("speaker") == "?" else segment.get("speaker"),
            "words": _whisper_cpp_words(segment.get("tokens", ())),
        }
        for segment in data["transcription"]
    ]
    return read_records(records, Fields.of(records))


def _whisper_cpp_words(tokens: list[Record]) -> list[Record]:
    words: list[dict[str, Any]] = []
    for token in tokens:
        if "offsets" in token and not token["text"].startswith("[_"):
            if token["text"].startswith(" ") or not words:
                words.append({"text": "", "start_ms": token["offsets"]["from"]})
            words[-1] |= {"text": words[-1]["text"] + token["text"], "end_ms": token["offsets"]["to"]}
    return list(words)


def _youtube(data: Record) -> list[Utterance]:
    records = [
        {
            "text": "".join(part.get("utf8", "") for part in event["segs"]),
            "start_ms": event["tStartMs"],
            "duration_ms": event.get("dDurationMs"),
            "words": [
                {"text": part.get("utf8"), "start_ms": event["tStartMs"] + part.get("tOffsetMs", 0)}
                for part in event["segs"]
                if "tOffsetMs" in event["segs"][-1]
            ],
        }
        for event in data["events"]
        if event.get("segs")
    ]
    return read_records(records, Fields.of(records))


def _first(data: Record, key: str) -> Record:
    items = data.get(key)
    return items[0] if isinstance(items, list) and items and isinstance(items[0], dict) else {}


# Each is known by a key of the first item of one of its lists.
_SERVICES: dict[tuple[str, str], Callable[[Record], list[Utterance]]] = {
    ("items", "alternatives"): _aws,
    ("channels", "alternatives"): _deepgram,
    ("results", "alternatives"): _google,
    ("transcription", "offsets"): _whisper_cpp,
    ("events", "tStartMs"): _youtube,
}
