"""Write a transcript as subtitles, text or Talktree's JSON."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace

from talktree.transcript.captioning import captions_of
from talktree.transcript.clock import clock, stamp
from talktree.transcript.readers.captions import WORD_JOINER, escape
from talktree.transcript.readers.native import write_native
from talktree.transcript.readers.tidy import one_line, tidy, without_controls
from talktree.transcript.timing import shifted
from talktree.transcript.types import Transcript

# SRT has no escapes. A word joiner, which can't be seen, keeps a player from taking speech for markup.
_SRT_MARKUP = re.compile(r"(?<=<)(?=/?[A-Za-z][^<>]*(?:>|$)|\d+:\d)|(?<=--)(?=>)|(?<=&)(?=#?\w+;)|(?<=\{)(?=\\)")


def write_transcript(transcript: Transcript, format: str, start: float = 0) -> str:
    """Subtitles count from `start`, which is the time of day at which the recording begins if its times are such."""
    return FORMATS[format](shifted(transcript, -start) if start and format in ("vtt", "srt") else transcript)


def _cues(transcript: Transcript, mark: str, *, labelled: bool) -> Iterator[tuple[str, str | None, list[str]]]:
    """The timing, speaker and lines of each cue.

    The speaker is empty where an unknown voice follows a known one, as readers would carry that name on.
    """
    before = None
    for start, end, speaker, lines in captions_of(tidy(replace(transcript, actions=()), sort=False), labelled=labelled):
        yield f"{stamp(start, mark)} --> {stamp(end, mark)}", speaker or ("" if before else None), lines
        before = speaker


def _vtt(transcript: Transcript) -> str:
    title = one_line(transcript.title).replace("-->", "→")
    blocks = [f"WEBVTT - {title}" if title else "WEBVTT"]
    for timing, speaker, lines in _cues(transcript, ".", labelled=False):
        voice = "" if speaker is None else f"<v {escape(speaker)}>" if speaker else "&gt;&gt; "
        blocks.append(f"{timing}\n{voice}" + "\n".join(map(escape, lines)) + ("</v>" if speaker else ""))
    return "\n\n".join(blocks) + "\n"


def _srt(transcript: Transcript) -> str:
    blocks = []
    for number, (timing, speaker, lines) in enumerate(_cues(transcript, ",", labelled=True), 1):
        label = "" if speaker is None else f"{speaker}: " if speaker else ">> "
        blocks.append(f"{number}\n{timing}\n" + _SRT_MARKUP.sub(WORD_JOINER, label + "\n".join(lines)))
    return "\n\n".join(blocks) + "\n"


def _text(transcript: Transcript) -> str:
    lines = []
    for utterance in transcript.utterances:
        time = "" if utterance.start is None else f"[{clock(utterance.start)}] "
        speaker = f"{one_line(utterance.speaker)}: " if utterance.speaker else ""
        lines.append(f"{time}{speaker}{one_line(utterance.text)}\n")
    return "".join(lines)


def _json(transcript: Transcript) -> str:
    return write_native(without_controls(transcript))


FORMATS: dict[str, Callable[[Transcript], str]] = {"vtt": _vtt, "srt": _srt, "text": _text, "json": _json}
