"""Which files make up one meeting, and what their names say about it."""

import datetime
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from talktree.errors import InputError
from talktree.transcript.media import MEDIA_SUFFIXES, VIDEO_SUFFIXES
from talktree.transcript.titles import date_in, says_nothing, tidy_title
from talktree.transcript.words import WORD

# Where a meeting has several exports, the first of these tends to keep the most speakers and times.
TRANSCRIPT_SUFFIXES = (
    *".json .vtt .srt .json3 .sbv .ass .ssa .ttml .dfxp .srv3 .srv2 .srv1 .xml .jsonl .tsv .csv".split(),
    *".docx .md .markdown .txt".split(),
)
_OFTEN_METADATA = (".json", ".xml", ".csv")
_LANGUAGE = r"[a-z]{2}(?:-[A-Za-z0-9]{2,8}){0,2}"
_VERSION = re.compile(
    rf"\.(?:transcript|cc|captions|{_LANGUAGE}|f\d{{3}}|{'|'.join(suffix[1:] for suffix in MEDIA_SUFFIXES)})$"
    r"|(?:(?<=_Recording)(?:_(?:as|avo|gvo|gallery|speaker))?)?_\d{3,4}x\d{3,4}$|-[a-z]{2}-[A-Z]{2}$"
)
_TRANSLATED = re.compile(rf"\.{_LANGUAGE}$")
_ROLE = re.compile(r"[-–_ ]+(?:meeting )?(?:recording|transcript|captions|subtitles|audio|video)$|_otter[._]ai$")
_ZOOM_TRACK = re.compile(r"^(?:(?:audio|video)(?=\d{6,}$)|(?:audio_only|zoom_0)$)")
_ZOOM_FOLDER = re.compile(r"[\d-]{10} [\d.]{8} (.+?)(?: \d{9,11})?")
_TEAMS_STAMP = re.compile(r"-\d{8}_\d{6}(?:utc)?$")
_NOT_SPEECH = re.compile(r"(?:\.(?:info|chapters|live_chat)\.json|(?:^|[._]|new|saved_)chat\.txt|^readme\.\w+)$")
_ONLY_A_ROLE = re.compile(
    r"(?:meeting_saved_)?(?:transcript|captions?|closed_captions?|subtitles|recording|audio|video)(?:\d{6,})?"
)


class Source(NamedTuple):
    """One meeting's files. At least one of them is there."""

    transcript: Path | None
    media: Path | None


def source_for(path: Path) -> Source:
    """`path`, with the transcript or the media that lies beside it."""
    return _completed(path, _meetings_in(path.parent))


def sources_in(paths: Sequence[Path]) -> list[Source]:
    """One source for each meeting among these files and under these folders."""
    files = list(dict.fromkeys(path for path in paths if not path.is_dir()))
    beside = {folder: _meetings_in(folder) for folder in {file.parent for file in files}}
    sources = [
        source if all(source) else _completed(path, beside[path.parent])
        for group in _meetings(files)
        for source in _sources(group)
        if (path := source.transcript or source.media)
    ]
    for folder in (path for path in paths if path.is_dir()):
        shown = (
            file for file in folder.rglob("*") if not any(p.startswith(".") for p in file.relative_to(folder).parts)
        )
        by_folder = defaultdict(list)
        for file in _meeting_files(shown):
            by_folder[file.parent].append(file)
        sources += [source for found in by_folder.values() for group in _meetings(found) for source in _sources(group)]
    return list(dict.fromkeys(sources))


def title_of(path: Path) -> str:
    """Empty if the name says nothing about the meeting, as `audio1234.m4a` doesn't."""
    title = tidy_title(_stem(path))
    if says_nothing(title) and (folder := _ZOOM_FOLDER.fullmatch(path.parent.name)):
        title = folder[1]
    if says_nothing(title):
        return ""
    if " " not in title:
        title = re.sub(r"_+|(?<!\d)-|-(?!\d)", " ", title).strip()
    return title[:1].upper() + title[1:]


def date_of(path: Path) -> datetime.date | None:
    return date_in(path.name) or date_in(path.parent.name)


def _is_media(path: Path) -> bool:
    return path.suffix.lower() in MEDIA_SUFFIXES


def _meeting_files(paths: Iterable[Path]) -> list[Path]:
    return sorted(
        path
        for path in paths
        if (_is_media(path) or path.suffix.lower() in TRANSCRIPT_SUFFIXES)
        and not path.name.startswith((".", "~$"))
        and not _NOT_SPEECH.search(path.name.lower())
        and path.is_file()
    )


def _stem(path: Path) -> str:
    """A file's name without what tells one meeting's files apart: their kind, language and resolution."""
    stem = path.stem
    while (shorter := _VERSION.sub("", stem)) not in (stem, ""):
        stem = shorter
    return stem


def _meetings(files: Sequence[Path]) -> list[list[Path]]:
    """Group files by meeting. Files of one name in different folders are different meetings, unless they pair."""
    groups: dict[tuple[Path, str], list[Path]] = defaultdict(list)
    for file in files:
        stem = _ZOOM_TRACK.sub("recording", _stem(file).casefold())
        groups[file.parent, _ROLE.sub("", stem) or stem].append(file)
    # Teams names a transcript without the recording's time stamp, and each upload has a folder of its own.
    halves: dict[str, list[list[Path]]] = defaultdict(list)
    for (_, name), group in groups.items():
        if len(set(map(_is_media, group))) == 1:
            halves["" if _ONLY_A_ROLE.fullmatch(name) else _TEAMS_STAMP.sub("", name)].append(group)
    for pair in halves.values():
        if len(pair) == 2 and _is_media(pair[0][0]) != _is_media(pair[1][0]):
            pair[0] += pair[1]
            pair[1].clear()
    return [group for group in groups.values() if group]


def _meetings_in(folder: Path) -> dict[Path, list[Path]]:
    """For each file in `folder`, all the files of its meeting."""
    with suppress(OSError):
        return {file: group for group in _meetings(_meeting_files(folder.iterdir())) for file in group}
    return {}


def _completed(path: Path, meetings: dict[Path, list[Path]]) -> Source:
    group = meetings.get(path, [path])
    return next(_sources(group))._replace(media=path) if _is_media(path) else Source(path, _best_media(group))


def _best_media(group: Sequence[Path]) -> Path | None:
    media = filter(_is_media, group)
    return min(media, key=lambda path: (path.suffix.lower() not in VIDEO_SUFFIXES, len(path.name)), default=None)


def _richness(path: Path) -> tuple[int, bool, bool, int]:
    suffix, tags = path.suffix.lower(), [tag[:3] for tag in path.suffixes[:-1]]
    rank = TRANSCRIPT_SUFFIXES.index(suffix) if suffix in TRANSCRIPT_SUFFIXES else len(TRANSCRIPT_SUFFIXES)
    return rank, ".transcript" not in path.suffixes and "-orig." not in path.name, ".en" not in tags, len(path.name)


def _sources(group: Sequence[Path]) -> Iterator[Source]:
    """The richest transcript with the media, and then any file of that name that holds another talk."""
    media = _best_media(group)
    transcripts = sorted((path for path in group if not _is_media(path)), key=_richness)
    if len(transcripts) > 1 or (media and transcripts and transcripts[0].suffix.lower() in _OFTEN_METADATA):
        transcripts = _distinct(transcripts) or ([] if media else transcripts)
    yield Source(next(iter(transcripts), None), media)
    yield from (Source(other, None) for other in transcripts[1:])


def _distinct(transcripts: Sequence[Path]) -> list[Path]:
    """Without metadata, translations and further exports of one talk. Damaged files go last, to be reported."""
    kept: dict[Path, set[tuple[str, str]]] = {}
    damaged = []
    for path in transcripts:
        if kept and _TRANSLATED.search(path.stem):
            continue
        try:
            said = _word_pairs(path)
        except InputError:
            damaged += [] if path.suffix.lower() in _OFTEN_METADATA else [path]
            continue
        if not any(len(said & other) >= 0.4 * min(len(said), len(other)) for other in kept.values()):
            kept[path] = said
    return [*kept, *damaged]


def _word_pairs(path: Path) -> set[tuple[str, str]]:
    from talktree.transcript.readers.files import read_transcript

    text = " ".join(utterance.text for utterance in read_transcript(path).utterances)
    return set(pairwise(["", *WORD.findall(re.sub(r"[^\w\s]", "", text.casefold()))]))
