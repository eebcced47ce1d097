"""Transcripts in JSON and JSON Lines."""

import re
from typing import Any

import orjson

from talktree.errors import InputError
from talktree.transcript.readers.native import read_native
from talktree.transcript.readers.nested import find_utterances
from talktree.transcript.readers.tidy import tidy
from talktree.transcript.titles import date_in
from talktree.transcript.types import Transcript, Utterance

_OPENS = re.compile(r'\{\s*["}]|\[\s*(?:[{\["\]]|-?[\d.]+\s*,|\d+\s*\]\s*$)')
_LINE_END = re.compile(r"(?<=\})\s*\n(?=\s*\{)")
_BESIDE_TEXT = {"text", "task", "language", "duration", "usage", "logprobs", "segments", "words", "x_groq"}


def is_json(text: str) -> bool:
    return _OPENS.match(text) is not None


def read_json(text: str) -> Transcript:
    data = _parse(text)
    top = data if isinstance(data, dict) else {}
    if "talktree" in top or {"utterances", "actions"} <= top.keys():
        return read_native(top)
    try:
        utterances = find_utterances(_youtube(top["events"]) if "events" in top and '"tStartMs"' in text else data)
    except (LookupError, TypeError, AttributeError, ValueError, RecursionError):  # A key held something unexpected.
        utterances = None
    if utterances is None and isinstance(top.get("text"), str) and top.keys() <= _BESIDE_TEXT:
        utterances = [Utterance(None, top["text"])]
    if utterances is None:
        raise InputError("It is JSON, but no transcript that Talktree knows. Export it as WebVTT, SRT or text.")
    about = {key: top[key] for key in ("title", "date") if isinstance(top.get(key), str)}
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


def _youtube(events: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """YouTube times each word from the start of its line, which nothing in the data shows."""
    return [
        {
            "text": "".join(part.get("utf8", "") for part in event["segs"]),
            "start_ms": event["tStartMs"],
            "duration_ms": event.get("dDurationMs"),
            "words": [
                {"text": part.get("utf8", "").strip(), "start_ms": event["tStartMs"] + part.get("tOffsetMs", 0)}
                for part in event["segs"]
                if "tOffsetMs" in event["segs"][-1]
            ],
        }
        for event in events
        if event.get("segs")
    ]
