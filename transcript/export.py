"""Write a transcript as subtitles, text or Talktree's JSON."""

import html
import re
from collections.abc import Callable, Iterator

from talktree.errors import InputError
from talktree.transcript.clock import clock
from talktree.transcript.readers.native import write_native
from talktree.transcript.sentences import split_sentences
from talktree.transcript.types import Transcript

_LONGEST_CUE = 30
_SRT_MARKUP = re.compile(r"<(?=[/\w])|(?<=--)>|&(?=#?\w+;)")


def stamp(seconds: float, mark: str = ".") -> str:
    """`HH:MM:SS.mmm`, as subtitles write a time."""
    whole, milliseconds = divmod(round(seconds * 1000), 1000)
    return f"{whole // 3600:02}:{whole // 60 % 60:02}:{whole % 60:02}{mark}{milliseconds:03}"


def _line(text: str | None) -> str:
    return " ".join((text or "").split())


def _cues(transcript: Transcript, mark: str) -> Iterator[tuple[str, str, str]]:
    """The timing, speaker and text of each cue: the source's own if they make subtitles, and else sentences."""
    cues = [(u.start, u.end, u.speaker, u.text) for u in transcript.utterances]
    if any(start is None or end is None or end - start > _LONGEST_CUE for start, end, _, _ in cues):
        cues = [(s.start, s.end, s.speaker, s.text) for s in split_sentences(transcript) if not s.action]
    for start, end, speaker, text in cues:
        if start is None or end is None:
            raise InputError("This transcript has no times, which subtitles need. Export it as text or json.")
        yield f"{stamp(start, mark)} --> {stamp(max(end, start + 0.001), mark)}", _line(speaker), _line(text)


def _vtt(transcript: Transcript) -> str:
    blocks = ["WEBVTT"]
    for timing, speaker, text in _cues(transcript, "."):
        speaker, text = html.escape(speaker, quote=False), html.escape(text, quote=False)
        blocks.append(f"{timing}\n<v {speaker}>{text}</v>" if speaker else f"{timing}\n{text}")
    return "\n\n".join(blocks) + "\n"


def _srt(transcript: Transcript) -> str:
    blocks = []
    for number, (timing, speaker, text) in enumerate(_cues(transcript, ","), 1):
        line = _SRT_MARKUP.sub(lambda match: html.escape(match[0]), f"{speaker}: {text}" if speaker else text)
        blocks.append(f"{number}\n{timing}\n" + line.replace("{\\", "&#123;\\"))
    return "\n\n".join(blocks) + "\n"


def _text(transcript: Transcript) -> str:
    lines = []
    for utterance in transcript.utterances:
        time = "" if utterance.start is None else f"[{clock(utterance.start)}] "
        speaker = f"{_line(utterance.speaker)}: " if utterance.speaker else ""
        lines.append(f"{time}{speaker}{_line(utterance.text)}\n")
    return "".join(lines)


FORMATS: dict[str, Callable[[Transcript], str]] = {"vtt": _vtt, "srt": _srt, "text": _text, "json": write_native}
