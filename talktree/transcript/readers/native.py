"""Talktree's own JSON, which holds all of a transcript."""

import math
from functools import cache
from typing import Any

import orjson
from pydantic import TypeAdapter, ValidationError

from talktree.errors import InputError
from talktree.transcript.links import check_url
from talktree.transcript.readers.tidy import without_controls
from talktree.transcript.types import Transcript

VERSION = 1


@cache
def _adapter() -> TypeAdapter[Transcript]:
    return TypeAdapter(Transcript)


def write_native(transcript: Transcript) -> str:
    return orjson.dumps({"talktree": VERSION, **_adapter().dump_python(transcript, mode="json")}).decode() + "\n"


def read_native(data: dict[str, Any]) -> Transcript:
    if data.get("talktree", VERSION) != VERSION:
        raise InputError(f"It isn't version {VERSION} of Talktree's JSON. Upgrade Talktree.")
    if isinstance(utterances := data.get("utterances"), list):
        data = data | {"utterances": [{"speaker": None} | u if isinstance(u, dict) else u for u in utterances]}
    try:
        transcript = _adapter().validate_python(data)
    except ValidationError as error:
        first = error.errors()[0]
        raise InputError(f"Correct {'.'.join(map(str, first['loc']))} in it: {first['msg']}.") from None
    times = [action.start for action in transcript.actions]
    for utterance in transcript.utterances:
        spans = [(utterance.start, utterance.end), *((word.start, word.end) for word in utterance.words)]
        times += [time for span in spans for time in span if time is not None]
    if not all(0 <= time < math.inf for time in times):
        raise InputError("Correct its times: each is a number of seconds from 0.")
    if transcript.url is not None:
        check_url(transcript.url)
    return without_controls(transcript)
