"""From the cues of any subtitle format to utterances: speakers found, markup and repeats removed."""

import html
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from talktree.transcript.readers.labels import carry_speakers, looks_named, speakers_among, split_label
from talktree.transcript.readers.notices import is_credit
from talktree.transcript.readers.tidy import spaced, unescape
from talktree.transcript.readers.times import STAMP, seconds
from talktree.transcript.types import Utterance, Word

_VOICE = re.compile(r"<v(?:\.[^\s<>]*)?(?:\s([^<>]*))?>")
_TIME_TAG = re.compile(rf"<({STAMP})>")
_MARKUP = re.compile(
    r"</?(?:[ibusv]|c|em|strong|font|span|lang|ruby|p)(?:[.\s][^<>]{0,200})?>|<rt>[^<]*(?:</rt>)?|\{\\[^{}]{0,200}\}",
    re.I,
)
_BREAK = re.compile(r"<br ?/?>|\\N(?![a-z])", re.I)
_CHEVRONS = r"(?:[-–] ?)?(?:>|&gt;){2,3} ?"
_CHANGE = re.compile(rf"(?:^|(?<=[.?!\]\"”] )){_CHEVRONS}")
_ANY_CHANGE = re.compile(rf"(?<!\S){_CHEVRONS}")
_LONGEST_GAP = 1.0
WORD_JOINER = "\u2060"


@dataclass(slots=True)
class Cue:
    start: float | None
    end: float | None
    lines: list[str]
    """As the file has them, with any markup."""
    speaker: str | None = None
    """Empty for a change to someone unnamed."""


def utterances_of(cues: Sequence[Cue]) -> list[Utterance]:
    cues = [replace(cue, lines=lines) for cue in cues if (lines := [x for x in cue.lines if _is_speech(x)])]
    # Within a sentence, ">>" is a change of speaker only in captions that use it at the start of a line too.
    change = _ANY_CHANGE if any(_ANY_CHANGE.match(cue.lines[0]) for cue in cues) else _CHANGE
    cues = [part for cue in _unrolled(_shown_once(cues)) for part in _by_voice(cue, change)]
    if not any(cue.speaker for cue in cues):
        cues = _by_name_line(cues) or _by_label(cues)
    utterances = (_utterance(cue) for cue in cues)
    return [utterance for utterance in carry_speakers(list(utterances)) if utterance.text]


def escape(text: str) -> str:
    """`text` as a cue in which nothing is markup."""
    return html.escape(text, quote=False).replace("{\\", "&#123;\\")


def plain(line: str) -> str:
    """`line` without its markup."""
    if "<" in line or "{" in line:
        line = _MARKUP.sub("", _TIME_TAG.sub("", line))
    return " ".join(unescape(line).replace(WORD_JOINER, "").split())


def _is_speech(line: str) -> bool:
    return bool(line.strip()) and not is_credit(line)


def _shown_once(cues: list[Cue]) -> list[Cue]:
    """Karaoke shows a line again for each word that it lights up, and live captions for each word that they add."""
    shown = [plain(" ".join(cue.lines)) for cue in cues]
    again = [False] + [
        bool(before) and after.startswith(before) and _goes_on(one, other)
        for (before, one), (after, other) in pairwise(zip(shown, cues, strict=True))
    ]
    grows = [repeats and shown[number] != shown[number - 1] for number, repeats in enumerate(again)]
    live = sum(grows) >= max(3, 0.5 * len(cues))
    kept: list[Cue] = []
    for number, cue in enumerate(cues):
        if again[number] and (live or (not grows[number] and _lights_up(cues[number - 1], cue))):
            kept[-1] = replace(cue, start=kept[-1].start)
        else:
            kept.append(cue)
    return kept


def _lights_up(one: Cue, other: Cue) -> bool:
    """Whether the same words differ in their styles. YouTube's rolling captions differ in their word times."""
    return one.lines != other.lines and not any(_TIME_TAG.search(line) for line in one.lines)


def _goes_on(one: Cue, other: Cue) -> bool:
    """Whether `other` follows at once, in the same voice and on the same lines."""
    first, second = ((cue.speaker, _VOICE.findall(cue.lines[0]), len(cue.lines)) for cue in (one, other))
    return first == second and other.start is not None and (one.end is None or other.start - one.end <= _LONGEST_GAP)


def _unrolled(cues: list[Cue]) -> list[Cue]:
    """Rolling captions show each line again above the next. Keep its first showing."""
    shown = [[text for line in cue.lines if (text := plain(line))] for cue in cues]
    repeats = [0] + [_overlap(before, after) for before, after in pairwise(shown)]
    if sum(0 < count < len(lines) for count, lines in zip(repeats, shown, strict=False)) < 0.2 * len(cues):
        return cues
    kept: list[Cue] = []
    for cue, count in zip(cues, repeats, strict=False):
        if lines := [line for line in cue.lines if plain(line)][count:]:
            kept.append(replace(cue, lines=lines))
        elif count:
            kept[-1].end = cue.end
    return kept


def _overlap(before: list[str], after: list[str]) -> int:
    return next(
        (count for count in range(min(len(before), len(after), 4), 0, -1) if before[-count:] == after[:count]), 0
    )


def _by_voice(cue: Cue, change: re.Pattern[str]) -> Iterator[Cue]:
    """A cue's parts between voice tags and `>>` marks."""
    pieces = _VOICE.split(_BREAK.sub("\n", "\n".join(cue.lines)))
    voices = [cue.speaker, *(plain(name or "") for name in pieces[1::2])]
    for voice, piece in zip(voices, pieces[::2], strict=True):
        part = Cue(cue.start, cue.end, [], voice)
        for line in _MARKUP.sub("", piece).split("\n"):
            for number, said in enumerate(change.split(line.strip())):
                if number and part.lines:
                    yield part
                if number:
                    part = Cue(cue.start, cue.end, [], voice or "")
                if said:
                    part.lines.append(said)
        if part.lines or part.speaker is not None:
            yield part


def _by_name_line(cues: Sequence[Cue]) -> list[Cue] | None:
    """Teams' documents and Premiere give each cue's speaker a line of their own."""
    names = [cue.lines[0] for cue in cues if len(cue.lines) > 1]
    known = {name for name in set(names) if looks_named(name) and name[-1] not in ".,:：" and ": " not in name}
    named = sum(name in known for name in names)
    if (
        named < 0.8 * len(cues)
        or len(known) > max(2, named * 0.6)
        or (len(known) == named and "".join(known).isupper())
    ):
        return None
    return [
        Cue(cue.start, cue.end, cue.lines[1:], plain(cue.lines[0])) if cue.lines[1:] and cue.lines[0] in known else cue
        for cue in cues
    ]


def _by_label(cues: list[Cue]) -> list[Cue]:
    openings = [split_label(unescape(cue.lines[0]) if cue.lines else "") for cue in cues]
    speakers = speakers_among([label for label, _ in openings])
    # Television sets "MAN:" above a voice that is off screen, and doesn't mark where that voice stops.
    off_screen = sum(label.isupper() and not rest and "SPEAKER" not in label for label, rest in openings if label)
    if not speakers or len(cues) / 2 > off_screen > sum(label in speakers for label, _ in openings) / 2:
        return cues
    parts = []
    for cue in cues:
        parts.append(Cue(cue.start, cue.end, [], cue.speaker))
        for line in cue.lines:
            label, rest = split_label(unescape(line))
            if label in speakers or (label and line[0] == "-" and looks_named(label)):
                if parts[-1].lines:
                    parts.append(Cue(cue.start, cue.end, []))
                parts[-1].speaker, line = label, escape(rest) if "&" in line else rest
            parts[-1].lines.append(line)
    return parts


def _utterance(cue: Cue) -> Utterance:
    marked = " ".join(cue.lines)
    pieces = _TIME_TAG.split(marked)
    words: tuple[Word, ...] = ()
    if len(pieces) > 1:
        times = pairwise([cue.start, *map(seconds, pieces[1::2]), cue.end])
        words = tuple(
            Word(text, *span) for piece, span in zip(pieces[::2], times, strict=True) if (text := plain(piece))
        )
        marked = spaced(pieces[::2])
    return Utterance(cue.speaker, plain(marked), cue.start, cue.end, words)
