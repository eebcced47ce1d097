"""Transcripts written as documents: Teams, Meet, Otter, Zoom's captions, Markdown, "Name: text" and prose."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby, pairwise, takewhile

from talktree.transcript.readers.headers import describe, field_of, split_front_matter
from talktree.transcript.readers.inline import split_at_labels, split_at_times
from talktree.transcript.readers.labels import could_name, is_numbered, looks_named, speakers_among, split_label
from talktree.transcript.readers.lines import Line, parse_line
from talktree.transcript.readers.notices import ENDED, NOTES_HEADING, TRANSCRIPT_HEADING, is_notice, without_markers
from talktree.transcript.readers.times import seconds
from talktree.transcript.types import Transcript, Utterance
from talktree.transcript.words import count_words

_SENTENCE_END = re.compile(r"""[.?!…。？！]["'”’)]?$""")


@dataclass(slots=True)
class _Turn:
    speaker: str | None
    start: float | None
    end: float | None = None
    said: list[str] = field(default_factory=list)


def read_document(text: str) -> Transcript:
    header, text = split_front_matter(text)
    lines = [parse_line(without_markers(raw)) for raw in text.split("\n") if not is_notice(raw)]
    notes, lines = _split_notes(lines)
    filled = _resolve([line for line in lines if line.whole])
    first = next((n for n, line in enumerate(filled) if _opens_turn(line)), None)
    if first is None:
        return _prose(lines, header + notes)
    before, opening = _split_header(filled[:first])
    turns = [turn for turn in _turns(opening + _without_closing_notes(filled[first:])) if turn.said]
    if turns and turns[0].start is None and not opening and any(_is_time(line) for line in filled):
        turns[0].start = 0.0  # Meet marks every five minutes but the first.
    if turns and (ended := ENDED.search(text[-1000:])):
        turns[-1].end = seconds(ended[1])
    utterances = [Utterance(turn.speaker, " ".join(turn.said), turn.start, turn.end) for turn in turns]
    return replace(describe(header + notes + before), utterances=split_at_times(split_at_labels(utterances)))


def _split_notes(lines: list[Line]) -> tuple[list[str], list[Line]]:
    """The notes above a heading such as "Transcript", and the lines from there on."""
    at = next((n for n, line in enumerate(lines) if TRANSCRIPT_HEADING.fullmatch(line.whole)), 0)
    above, below = lines[:at], lines[at:]
    if not any(NOTES_HEADING.fullmatch(line.whole) for line in above) or sum(map(_opens_turn, below)) < 2:
        return [], lines
    return [line.whole for line in above if line.whole], below


def _without_closing_notes(lines: list[Line]) -> list[Line]:
    """Notes follow the talk if their heading comes after its last time, or after its last speaker if it has none."""
    timed = sum(line.start is not None for line in lines) > sum(line.label is not None for line in lines) / 2
    last = max(n for n, line in enumerate(lines) if (line.start is not None if timed else line.label))
    said = next((n for n in range(last, len(lines)) if lines[n].text), last)
    return lines[: next((n for n in range(said + 1, len(lines)) if NOTES_HEADING.fullmatch(lines[n].whole)), None)]


def _opens_turn(line: Line) -> bool:
    return line.label is not None or line.start is not None


def _is_time(line: Line) -> bool:
    return line.start is not None and not line.text and line.label is None


def _resolve(lines: list[Line]) -> list[Line]:
    """The lines with only those labels and times that the document as a whole bears out."""
    lines = _with_name_lines(_with_real_times(lines))
    timed = [line for line in lines if line.label and line.start is not None and not line.text]
    counts = Counter(line.label for line in timed)
    speakers = {line.label for line in timed if line.marked or counts[line.label] > 1 or looks_named(line.label or "")}
    if len(timed) < 2 or len(timed) < sum(bool(line.label and line.text) for line in lines) / 2:
        body = [line for line in lines if not (line.heading or field_of(line.whole) or _is_time(line))]
        first = next((n for n, line in enumerate(body[:12]) if line.label and looks_named(line.label)), 0)
        # A label on a line of its own counts with the line under it.
        labels = [
            after.label for before, after in pairwise([None, *body[first:]]) if after and (not before or before.text)
        ]
        speakers |= speakers_among(labels)
    return [line if line.label in speakers or line.label is None else _as_speech(line) for line in lines]


def _as_speech(line: Line) -> Line:
    if line.unlabelled == line.whole:
        aside = line.start is not None and not line.text and line.marked  # Such as "Break: [23:37]".
        return Line(line.whole, line.whole, heading=line.heading or aside)
    return line._replace(label=None, text=line.unlabelled)


def _with_real_times(lines: list[Line]) -> list[Line]:
    """A line may start with "10:30" or end in "at 10:30" by chance. A transcript's times come all the way through."""

    def form(line: Line) -> tuple[bool, bool]:
        return line.unlabelled == line.whole, bool(line.text)

    forms = Counter(form(line) for line in lines if line.start is not None)
    labelled = sum(line.label is not None for line in lines)
    few = forms.total() < 0.3 * labelled
    markers = not few or 2 * sum(map(_is_time, lines)) >= forms.total()
    kept = []
    for line in lines:
        least = 1 if line is lines[0] and len(lines) < 4 else 2
        rare = forms[form(line)] < max(least, 0.1 * forms.total(), 0.02 * len(lines))
        if line.start is None or (markers and _is_time(line)) or not (few or (rare and not line.marked)):
            kept.append(line)
        elif line.marked:
            kept.append(
                line._replace(start=None, end=None, heading=not line.text and not looks_named(line.label or ""))
            )
        else:
            label, text = split_label(line.whole)
            kept.append(Line(line.whole, text, label, heading=line.heading, unlabelled=line.whole))
    return kept


def _with_name_lines(lines: list[Line]) -> list[Line]:
    """Find the names that stand alone on a line, above or below a time or above what was said."""

    def bare(line: Line) -> str | None:
        name = line.text.strip("[]") if line.text.istitle() else line.text
        return name if line.label is None and len(name) < 81 and name[-1:] not in ".,…" and could_name(name) else None

    known = {line.label for line in lines if line.label and line.start is not None and not line.text}
    counts = Counter(name for line in lines if (name := bare(line)))
    alone = {name for name in counts if looks_named(name) and not field_of(name)}
    recurring = {name for name in alone if counts[name] > 1}
    times = sum(line.start is not None for line in lines)
    named = sum(counts[name] for name in recurring)
    if (
        recurring
        and named >= max(0.3 * times, 0.05 * len(lines), sum(line.label is not None for line in lines))
        and (times or len(recurring) > 1)
    ):
        known |= recurring
    elif times > 1 and not known and sum(counts[name] for name in alone) >= times and len(lines) >= 2 * times:
        recurring = alone
    else:
        recurring = set()
    # Above lines that each have their time and their speech, a name is neither, however long the turns are.
    above = [
        name
        for line, after in pairwise(lines)
        if (name := bare(line)) in alone and name and line.start is None and not line.heading
        if after.start is not None and after.text and after.label is None
    ]
    if len(set(above)) < len(above) or any(map(is_numbered, above)):
        known |= set(above[above.index(next(n for n in above if counts[n] > 1 or is_numbered(n))) :])
    found: list[Line] = []
    for before, line, after in zip([None, *lines], lines, [*lines[1:], None], strict=False):
        name = bare(line)
        by_time = line.start is not None or any(other and _is_time(other) for other in (before, after))
        once = (
            recurring and name in alone and (by_time if times else found and len(name.split()) > 1 and not line.heading)
        )
        if name and (name in known or once):
            line = Line(line.whole, "", name, line.start, line.end, marked=True, unlabelled=line.whole)
        found.append(line)
    return found


def _split_header(lines: Sequence[Line]) -> tuple[list[str], list[Line]]:
    """What comes before the first turn: the lines that are about the recording, and any that are speech."""
    stop = max((n + 1 for n, line in enumerate(lines) if TRANSCRIPT_HEADING.fullmatch(line.whole)), default=0)
    if any(NOTES_HEADING.fullmatch(line.whole) for line in lines[stop:]):
        stop = len(lines)
    for number, line in enumerate(lines[stop:], stop):
        spoken = _SENTENCE_END.search(line.whole) or (count_words(line.whole) > 25 and line.whole.count(",") < 5)
        if spoken and not line.heading and not field_of(line.whole):
            return [line.whole for line in lines[:number]], list(lines[number:])
    return [line.whole for line in lines], []


def _turns(lines: Sequence[Line]) -> Iterator[_Turn]:
    turn = _Turn(None, None)
    for line in lines:
        if _opens_turn(line):
            if turn.said:
                yield turn
                turn = _Turn(turn.speaker, None)
            turn.speaker = line.label or turn.speaker
            if line.start is not None:
                turn.start, turn.end = line.start, line.end
        if line.text and (_opens_turn(line) or not line.heading):
            turn.said.append(line.text)
    yield turn


def _prose(lines: Sequence[Line], header: list[str]) -> Transcript:
    """An utterance for each paragraph, or for each line if nothing sets paragraphs apart."""
    about = list(takewhile(lambda line: line.heading or not line.whole or (line.label and field_of(line.whole)), lines))
    spoken = ["" if line.heading else line.whole for line in lines[len(about) :]]
    paragraphs = [list(group) for filled, group in groupby(spoken, bool) if filled]
    texts = paragraphs[0] if len(paragraphs) == 1 else [" ".join(paragraph) for paragraph in paragraphs]
    described = describe(header + [line.whole for line in about if line.whole])
    return replace(described, utterances=split_at_times([Utterance(None, text) for text in texts]))
