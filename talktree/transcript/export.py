"""Write a transcript as subtitles, text or Talktree's JSON."""

import re
from collections.abc import Callable, Iterator

from talktree.errors import InputError
from talktree.transcript.clock import clock, stamp
from talktree.transcript.readers.captions import escape
from talktree.transcript.readers.native import write_native
from talktree.transcript.sentences import split_sentences
from talktree.transcript.types import Transcript

_LONGEST_CUE = 30
_SRT_MARKUP = re.compile(r"<(?=[/\w])|(?<=--)>|&(?=#?\w+;)|\{\\")


def _line(text: str | None) -> str:
    return " ".join((text or "").split())


def _cues(transcript: Transcript, mark: str) -> Iterator[tuple[str, str | None, str]]:
    """The timing, speaker and text of each cue: the source's own if they make subtitles, and else sentences.

    The speaker is empty where an unknown voice follows a known one, as readers would carry that name on.
    """
    cues = [(u.start, u.end, u.speaker, u.text) for u in transcript.utterances]
    if any(start is None or end is None or end - start > _LONGEST_CUE for start, end, _, _ in cues):
        cues = [(s.start, s.end, s.speaker, s.text) for s in split_sentences(transcript) if not s.action]
    before = None
    for start, end, speaker, text in cues:
        if start is None or end is None:
            raise InputError("This transcript has no times, which subtitles need. Export it as text or json.")
        timing = f"{stamp(start, mark)} --> {stamp(max(end, start + 0.001), mark)}"
        yield timing, _line(speaker) if speaker or before else None, _line(text)
        before = speaker


def _vtt(transcript: Transcript) -> str:
    title = _line(transcript.title).replace("-->", "→")
    blocks = [f"WEBVTT - {title}" if title else "WEBVTT"]
    for timing, speaker, text in _cues(transcript, "."):
        voice = "" if speaker is None else f"<v {escape(speaker)}>" if speaker else "&gt;&gt; "
        blocks.append(f"{timing}\n{voice}{escape(text)}{'</v>' if speaker else ''}")
    return "\n\n".join(blocks) + "\n"


def _srt(transcript: Transcript) -> str:
    blocks = []
    for number, (timing, speaker, text) in enumerate(_cues(transcript, ","), 1):
        label = "" if speaker is None else f"{speaker}: " if speaker else ">> "
        blocks.append(f"{number}\n{timing}\n" + _SRT_MARKUP.sub(lambda match: escape(match[0]), label + text))
    return "\n\n".join(blocks) + "\n"


def _text(transcript: Transcript) -> str:
    lines = []
    for utterance in transcript.utterances:
        time = "" if utterance.start is None else f"[{clock(utterance.start)}] "
        speaker = f"{_line(utterance.speaker)}: " if utterance.speaker else ""
        lines.append(f"{time}{speaker}{_line(utterance.text)}\n")
    return "".join(lines)


FORMATS: dict[str, Callable[[Transcript], str]] = {"vtt": _vtt, "srt": _srt, "text": _text, "json": write_native}
