"""Which files make up one meeting, and what their names say about it."""

import datetime
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from talktree.transcript.media import MEDIA_SUFFIXES, VIDEO_SUFFIXES
from talktree.transcript.titles import date_in, tidy_title

# Where a meeting has several exports, the first of these tends to keep the most speakers and times.
TRANSCRIPT_SUFFIXES = tuple(
    ".json .vtt .srt .json3 .sbv .ass .ssa .ttml .dfxp .srv3 .srv1 .xml .jsonl .tsv .csv .docx .md .markdown .txt".split()
)
_LANGUAGE = r"[a-z]{2}(?:-[A-Za-z0-9]{2,8}){0,2}"
_VERSION = re.compile(
    rf"\.(?:transcript|cc|captions|{_LANGUAGE}|f\d{{3}}|{'|'.join(suffix[1:] for suffix in MEDIA_SUFFIXES)})$"
    r"|(?:(?<=_Recording)(?:_(?:as|avo|gvo|gallery|speaker))?)?_\d{3,4}x\d{3,4}$|-[a-z]{2}-[A-Z]{2}$"
)
_ROLE = re.compile(r"[-–_ ]+(?:meeting )?(?:recording|transcript|captions|subtitles|audio|video)$|_otter[._]ai$")
_TEAMS_STAMP = re.compile(r"-\d{8}_\d{6}(?:utc)?$")
_NOT_SPEECH = re.compile(r"(?:\.(?:info|chapters|live_chat)\.json|(?:^|[._ ]|new|saved_)chat\.txt|^readme\.\w+)$")
_GENERIC = re.compile(
    r"(?:meeting_saved_)?(?:transcript|captions?|closed_captions?|subtitles|recording|audio(?:_only)?|video|zoom_0)"
    r"(?:\d{6,})?"
)


class Source(NamedTuple):
    """One meeting's files. At least one of them is there."""

    transcript: Path | None
    media: Path | None


def source_for(path: Path) -> Source:
    """`path`, with the transcript or the media that lies beside it."""
    try:
        beside = _meeting_files(path.parent.iterdir()) if path.is_file() else []
    except OSError:
        beside = []
    for group in _meetings([*(file for file in beside if file != path), path]):
        if path in group:
            best = _best(group)
            return best._replace(media=path) if _is_media(path) else best._replace(transcript=path)
    raise AssertionError("Every file is in a group.")


def sources_in(paths: Sequence[Path]) -> list[Source]:
    """One source for each meeting among these files and under these folders."""
    files = list(dict.fromkeys(path for path in paths if not path.is_dir()))
    sources = [
        _best(group) if len(group) > 1 and all(_best(group)) else source_for(_best(group).transcript or group[0])
        for group in _meetings(files)
    ]
    for folder in (path for path in paths if path.is_dir()):
        shown = (
            file for file in folder.rglob("*") if not any(p.startswith(".") for p in file.relative_to(folder).parts)
        )
        by_folder = defaultdict(list)
        for file in _meeting_files(shown):
            by_folder[file.parent].append(file)
        sources += [_best(group) for found in by_folder.values() for group in _meetings(found)]
    return list(dict.fromkeys(sources))


def title_of(path: Path) -> str:
    stem = _stem(path)
    if _GENERIC.fullmatch(stem.lower()) and date_in(path.parent.name):
        stem = re.sub(r"^[\d-]{10} [\d.]{8} | \d{9,11}$", "", path.parent.name)  # Zoom's local folders.
    title = tidy_title(stem)
    if " " not in title:
        title = re.sub(r"_+|(?<!\d)-|-(?!\d)", " ", title).strip() or title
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
        stem = _stem(file).casefold()
        groups[file.parent, _ROLE.sub("", stem) or stem].append(file)
    # Teams names a transcript without the recording's time stamp, and each upload has a folder of its own.
    halves: dict[str, list[list[Path]]] = defaultdict(list)
    for (_, name), group in groups.items():
        if not all(_best(group)):
            halves["" if _GENERIC.fullmatch(name) else _TEAMS_STAMP.sub("", name)].append(group)
    for pair in halves.values():
        if len(pair) == 2 and _is_media(pair[0][0]) != _is_media(pair[1][0]):
            pair[0] += pair[1]
            pair[1].clear()
    return [group for group in groups.values() if group]


def _best(group: Sequence[Path]) -> Source:
    def richness(path: Path) -> tuple[int, bool, bool, int]:
        suffix, tags = path.suffix.lower(), [tag[:3] for tag in path.suffixes[:-1]]
        rank = TRANSCRIPT_SUFFIXES.index(suffix) if suffix in TRANSCRIPT_SUFFIXES else len(TRANSCRIPT_SUFFIXES)
        return rank, ".transcript" not in path.suffixes and "-orig." not in path.name, ".en" not in tags, len(path.name)

    transcripts = (path for path in group if not _is_media(path))
    media = sorted(
        filter(_is_media, group), key=lambda path: (path.suffix.lower() not in VIDEO_SUFFIXES, len(path.name))
    )
    return Source(min(transcripts, key=richness, default=None), next(iter(media), None))
