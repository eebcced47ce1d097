"""What the names of files say: which may be of one meeting, and its title and date."""

import datetime
import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from pathlib import Path

from talktree.transcript.media import MEDIA_SUFFIXES
from talktree.transcript.titles import date_in, says_nothing, tidy_title

# Where a meeting has several exports, the first of these tends to keep the most speakers and times.
TRANSCRIPT_SUFFIXES = (
    *".json .vtt .srt .json3 .sbv .ass .ssa .ttml .dfxp .srv3 .srv2 .srv1 .xml .jsonl .tsv .csv .xlsx .ods".split(),
    *".docx .odt .rtf .html .htm .md .markdown .txt .lrc .pdf".split(),
)
_TAG = re.compile(r"\.([a-z]{2})(?:-[A-Za-z0-9]{2,8}){0,2}$")
"""A language, or someone's initials."""
_VERSION = re.compile(
    rf"\.(?:transcript|cc|captions|f\d{{3}}|{'|'.join(suffix[1:] for suffix in MEDIA_SUFFIXES)})$"
    r"|(?:(?<=_Recording)(?:_(?:as|avo|gvo|gallery|speaker))?)?_\d{3,4}x\d{3,4}$|-[a-z]{2}-[A-Z]{2}$"
)
_ROLE = re.compile(r"[-–_ ]+(?:meeting )?(?:recording|transcript|captions|subtitles|audio|video)$|_otter[._]ai$")
_ZOOM_TRACK = re.compile(r"^(?:(?:audio|video)(?=\d{6,}$)|(?:audio_only|zoom_0)$)")
_ZOOM_FOLDER = re.compile(r"[\d-]{10} [\d.]{8} (.+?)(?: \d{9,11})?")
_TEAMS_STAMP = re.compile(r"-\d{8}_\d{6}(?:utc)?$")
_NOT_SPEECH = re.compile(r"(?:\.(?:info|chapters|live_chat)\.json|(?:^|[._]|new|saved_)chat\.txt|^readme\.\w+)$")
_ONLY_A_ROLE = re.compile(
    r"(?:meeting_saved_)?(?:transcript|captions?|closed_captions?|subtitles|recording|audio|video)(?:\d{6,})?"
)


def title_of(path: Path, language: str = "en") -> str:
    """Empty if the name says nothing about the meeting, as `audio1234.m4a` doesn't."""
    stem, tag = _stem_and_tag(path)
    title = tidy_title(stem)
    if says_nothing(title) and (folder := _ZOOM_FOLDER.fullmatch(path.parent.name)):
        title = folder[1]
    if says_nothing(title):
        return ""
    if " " not in title:
        title = re.sub(r"_+|(?<!\d)-|-(?!\d)", " ", title).strip()
    return title[:1].upper() + title[1:] + (f" {tag}" if tag not in (None, language) else "")


def date_of(path: Path) -> datetime.date | None:
    return date_in(path.name) or date_in(path.parent.name)


def tag_of(path: Path) -> str | None:
    """The `de` of `talk.de.vtt`."""
    return _stem_and_tag(path)[1]


def is_side_file(path: Path) -> bool:
    """Whether it is named like a chat log, a read-me or a downloader's metadata."""
    return bool(_NOT_SPEECH.search(path.name.lower()))


def meeting_name(path: Path) -> str:
    stem = _ZOOM_TRACK.sub("recording", _stem_and_tag(path)[0].casefold())
    return _ROLE.sub("", stem) or stem


def loose_name(path: Path) -> str:
    """Teams names a transcript without the recording's time stamp, and Zoom names each file only for its role."""
    return "" if _ONLY_A_ROLE.fullmatch(name := meeting_name(path)) else _TEAMS_STAMP.sub("", name)


def named_as_one(transcript: Path, media: Path) -> bool:
    """Whether names alone show that two files of one group belong together."""
    if transcript.parent == media.parent and _ZOOM_FOLDER.fullmatch(media.parent.name):
        return True
    return bool(loose_name(media)) or meeting_name(transcript) == meeting_name(media)


def groups_of(files: Sequence[Path], media: Collection[Path]) -> list[list[Path]]:
    """The files that may be of one meeting. Those of one name in different folders aren't, unless they pair."""
    groups: dict[tuple[Path, str], list[Path]] = defaultdict(list)
    for file in files:
        groups[file.parent, meeting_name(file)].append(file)
    halves: dict[str, list[list[Path]]] = defaultdict(list)
    for group in groups.values():
        if len({file in media for file in group}) == 1:
            halves[loose_name(group[0])].append(group)
    for pair in halves.values():
        if len(pair) == 2 and (pair[0][0] in media) != (pair[1][0] in media):
            pair[0] += pair[1]
            pair[1].clear()
    return [group for group in groups.values() if group]


def format_rank(path: Path) -> tuple[int, bool, bool, int]:
    """Lowest for the export that tends to keep the most, and for the original among translations."""
    suffix = path.suffix.lower()
    rank = TRANSCRIPT_SUFFIXES.index(suffix) if suffix in TRANSCRIPT_SUFFIXES else len(TRANSCRIPT_SUFFIXES)
    is_original = ".transcript" in path.suffixes or "-orig." in path.name
    return rank, not is_original, tag_of(path) not in (None, "en"), len(path.name)


def _stem_and_tag(path: Path) -> tuple[str, str | None]:
    """A file's name without what tells one meeting's files apart: their kind, language and resolution."""
    stem, tag = path.stem, None
    while found := (_VERSION.search(stem, 1) or _TAG.search(stem, 1)):
        stem, tag = stem[: found.start()], tag or (found[1] if found.lastindex else None)
    return stem, tag
