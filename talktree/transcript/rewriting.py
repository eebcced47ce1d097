"""Change the words or the speaker of some lines, both in the lines and in the cues that they were made from.

The other lines keep their bounds and their times, which splitting the cues afresh would not promise.
"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import accumulate, groupby, pairwise
from typing import NamedTuple

from talktree.errors import InputError
from talktree.transcript.alignment import places
from talktree.transcript.matching import inside_word
from talktree.transcript.sentences import place_words, split_sentences
from talktree.transcript.types import Sentence, Transcript, Utterance, Word
from talktree.transcript.words import WORD, count_words


class Rewritten(NamedTuple):
    transcript: Transcript
    sentences: list[Sentence]
    origins: list[int] | None = None
    """For each sentence, the line that it was before, where that is known."""


class _Piece(NamedTuple):
    """The part of a cue's text, from `start` to `stop`, that belongs to one line."""

    line: int
    cue: int
    start: int
    stop: int


def rewrite(
    transcript: Transcript, sentences: Sequence[Sentence], changed: Mapping[int, Sentence], *, divide: bool = False
) -> Rewritten:
    """A line left without words goes. With `divide`, one that now holds several sentences becomes several lines."""
    cues = transcript.utterances
    pieces = _locate(cues, sentences)
    texts: dict[_Piece, str] = {}
    for line, said in changed.items():
        if line not in pieces:
            raise InputError(f"Line {line + 1} isn't speech, so it can't be changed. Choose another.")
        olds = [cues[piece.cue].text[piece.start : piece.stop] for piece in pieces[line]]
        texts.update(zip(pieces[line], _shared_out(said.text if count_words(said.text) else "", olds), strict=True))
    in_cue = defaultdict(list)
    for piece in sorted(piece for mine in pieces.values() for piece in mine):
        in_cue[piece.cue].append(piece)

    lines = [changed.get(line, said) for line, said in enumerate(sentences)]
    touched = {piece.cue for piece in texts}
    written: list[Utterance] = []
    moved, starts_in = [], dict[int, int]()
    for number, cue in enumerate(cues):
        moved.append(len(written))
        mine = in_cue[number]
        for part, held in _rewritten(cue, mine, texts, lines) if number in touched else [(cue, mine)]:
            for piece in held:
                starts_in.setdefault(piece.line, len(written))
            written.append(part)
    moved.append(len(written))

    found = [
        (line, part._replace(utterance=starts_in.get(line, moved[said.utterance])))
        for line, said in enumerate(lines)
        for part in (_as_lines(said, divide) if line in changed else [said])
    ]
    return Rewritten(replace(transcript, utterances=tuple(written)), [s for _, s in found], [n for n, _ in found])


def _as_lines(said: Sentence, divide: bool) -> list[Sentence]:
    if not (words := count_words(said.text)):
        return []
    parts = split_sentences(Transcript((Utterance(said.speaker, said.text, said.start, said.end),))) if divide else []
    return parts if len(parts) > 1 else [said._replace(words=words)]


def _locate(cues: Sequence[Utterance], sentences: Sequence[Sentence]) -> dict[int, list[_Piece]]:
    """The pieces of each spoken line. Lines and cues spell the same text, apart from white space."""
    numbers = defaultdict(list)
    for number, utterance in enumerate(cues):
        numbers[utterance.speaker].append(number)
    bare = ["".join(cue.text.split()) for cue in cues]
    streams = {speaker: "".join(bare[n] for n in mine) for speaker, mine in numbers.items()}
    starts = {speaker: list(accumulate((len(bare[n]) for n in mine), initial=0)) for speaker, mine in numbers.items()}
    visible: dict[int, list[int]] = {}
    done: dict[str | None, int] = defaultdict(int)
    found: dict[int, list[_Piece]] = {}
    for line, said in enumerate(sentences):
        if said.action or said.speaker not in streams:
            continue
        mine, edges, text = numbers[said.speaker], starts[said.speaker], "".join(said.text.split())
        cue_start = edges[max(bisect_right(mine, said.utterance) - 1, 0)]
        stream = streams[said.speaker]
        at = stream.find(text, max(cue_start, done[said.speaker]))
        if at < 0 and (at := stream.find(text, cue_start)) < 0:
            continue
        done[said.speaker] = end = at + len(text)
        found[line] = []
        while at < end:
            index = bisect_right(edges, at) - 1
            cue, stop = mine[index], min(end, edges[index + 1])
            if cue not in visible:
                visible = {cue: [place for place, letter in enumerate(cues[cue].text) if not letter.isspace()]}
            first, last = visible[cue][at - edges[index]], visible[cue][stop - edges[index] - 1]
            found[line].append(_Piece(line, cue, first, last + 1))
            at = stop
    return found


def _shared_out(text: str, olds: Sequence[str]) -> list[str]:
    """A line's new text in as many parts as it had, each cut between words, as near as can be to where it was."""
    moved = places(" ".join(olds), text)
    cuts = [0]
    for end in accumulate(len(old) + 1 for old in olds[:-1]):
        cut = max(int(moved[end - 1]), cuts[-1])
        while 0 < cut < len(text) and (inside_word(text, cut) or _is_joined(text, cut)):
            cut += 1
        cuts.append(cut)
    return [text[start:stop].strip() for start, stop in pairwise([*cuts, len(text)])]


def _is_joined(text: str, at: int) -> bool:
    """Whether punctuation or an apostrophe holds the two sides together."""
    pair = text[at - 1 : at + 1]
    return " " not in pair and any(letter.isascii() or letter == "’" for letter in pair)


def _rewritten(
    cue: Utterance, pieces: Sequence[_Piece], texts: Mapping[_Piece, str], lines: Sequence[Sentence]
) -> Iterator[tuple[Utterance, list[_Piece]]]:
    """What a cue becomes, with the pieces of each part: nothing, one cue, or one for each speaker in turn."""
    said = {}
    for before, piece in zip([None, *pieces], pieces, strict=False):
        if text := texts.get(piece, cue.text[piece.start : piece.stop]):
            said[piece] = cue.text[before.stop if before else 0 : piece.start] + text
    if not said:
        return
    said[max(said)] += cue.text[pieces[-1].stop :]
    turns = [list(turn) for _, turn in groupby(said, lambda piece: lines[piece.line].speaker)]
    parts = ["".join(said[piece] for piece in turn) for turn in turns]
    words = _retimed(cue, "".join(parts))
    at = 0
    for turn, text in zip(turns, parts, strict=True):
        first, last = lines[turn[0].line], lines[turn[-1].line]
        start = cue.start if turn is turns[0] or cue.start is None else first.start
        end = cue.end if turn is turns[-1] or cue.end is None else last.end
        mine = tuple(word for place, word in words if at <= place < at + len(text))
        yield replace(cue, speaker=first.speaker, text=text.strip(), start=start, end=end, words=mine), turn
        at += len(text)


def _retimed(cue: Utterance, text: str) -> list[tuple[int, Word]]:
    """The timed words of a cue whose text is now `text`, each with its place. A new word takes the time of the old."""
    moved = places(cue.text, text)
    placed = [
        (at, word) for word, at in zip(cue.words, place_words(cue.text, cue.words), strict=True) if at is not None
    ]
    if not placed:
        return []
    tokens = list(WORD.finditer(text))
    starts = [token.start() for token in tokens]
    within = defaultdict(list)
    for at, word in placed:
        within[max(bisect_right(starts, moved[at]) - 1, 0)].append((int(moved[at]), word))
    found = []
    for number, token in enumerate(tokens):
        olds = within[number]
        if all(text.startswith(word.text.strip(), at) for at, word in olds) and len(olds) == len(dict(olds)):
            found += olds
        else:
            found.append((token.start(), Word(token[0], olds[0][1].start, olds[-1][1].end)))
    return found
