"""Find the files to add among paths and under folders, in groups that may each be one meeting."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from talktree.transcript.file_names import TRANSCRIPT_SUFFIXES, groups_of, is_side_file, loose_name
from talktree.transcript.media import is_media


class Group(NamedTuple):
    transcripts: list[Path]
    media: list[Path]
    neighbours: frozenset[Path] = frozenset()
    """Those that weren't given, but lie beside one that was. They are used only to complete it."""
    in_folder: bool = False


class Unused(NamedTuple):
    """A file that gives no recording."""

    path: Path
    reason: str
    failed: bool = False


def groups_in(paths: Sequence[Path], is_own: Callable[[Path], bool]) -> Iterator[Group | Unused]:
    """Every file that was given, or that lies under a folder that was, is in just one of these."""
    paths = list(dict.fromkeys(paths))
    visited: set[Path] = set()
    walked = [found for path in paths if path.is_dir() for found in _walk(path, is_own, visited)]
    # A file that was also given by itself is tried, whatever its name.
    files = [
        path for path in paths if not path.is_dir() and (path.parent.resolve() not in visited or passed_over(path))
    ]
    given = {file.absolute() for file in files}
    siblings: dict[Path, dict[str, list[Path]]] = {}
    for group in _grouped(files):
        is_whole = (group.transcripts and group.media) or (group.transcripts or group.media)[
            0
        ].parent.resolve() in visited
        yield group if is_whole else _completed(group, siblings, given)
    yield from (found for found in walked if isinstance(found, Group) or found.path.absolute() not in given)


def _holds_sound(path: Path) -> bool:
    return path.suffix.lower() not in TRANSCRIPT_SUFFIXES and is_media(path)


def _grouped(files: Sequence[Path]) -> list[Group]:
    media = set(filter(_holds_sound, files))
    return [
        Group([file for file in group if file not in media], [file for file in group if file in media])
        for group in groups_of(files, media)
    ]


def _completed(group: Group, siblings: dict[Path, dict[str, list[Path]]], given: set[Path]) -> Group:
    """With the transcripts or the media that it lacks, if they lie beside it."""
    first = (group.transcripts or group.media)[0]
    if first.parent not in siblings:
        siblings[first.parent] = {}
        with suppress(OSError):
            for path in sorted(first.parent.iterdir()):
                siblings[first.parent].setdefault(loose_name(path), []).append(path)
    similar = [path for path in siblings[first.parent].get(loose_name(first), []) if not passed_over(path)]
    for beside in _grouped(similar):
        if first in (*beside.transcripts, *beside.media):
            lacking = [
                p for p in (beside.media if group.transcripts else beside.transcripts) if p.absolute() not in given
            ]
            return Group(group.transcripts or lacking, group.media or lacking, frozenset(lacking))
    return group


def passed_over(path: Path) -> str | None:
    """Why a file in a folder isn't tried."""
    if path.name.startswith((".", "~$")):
        return "It is hidden."
    if not path.is_file():
        return "It is not a regular file."
    if is_side_file(path):
        return "It is named like a chat log or notes on other files. If it is a transcript, add it by itself."
    if path.suffix.lower() not in TRANSCRIPT_SUFFIXES and not is_media(path):
        return "It is no audio or video, and has no transcript's ending. If it is a transcript, add it by itself."
    return None


def _walk(folder: Path, is_own: Callable[[Path], bool], visited: set[Path]) -> Iterator[Group | Unused]:
    if folder.resolve() in visited:  # Through a link, or because it was also given.
        return
    visited.add(folder.resolve())
    try:
        children = [child for child in sorted(folder.iterdir()) if not is_own(child)]
    except OSError as error:
        yield Unused(folder, f"Can't read {folder.name}: {error.strerror}. Check its permissions.", failed=True)
        return
    folders = {child: None for child in children if child.is_dir() and not child.name.startswith(".")}
    reasons = {child: passed_over(child) for child in children if child not in folders}
    for group in _grouped([file for file, reason in reasons.items() if not reason]):
        yield group._replace(in_folder=True)
    yield from (Unused(file, reason) for file, reason in reasons.items() if reason)
    for child in folders:
        yield from _walk(child, is_own, visited)
