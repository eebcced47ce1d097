"""Adding recordings."""

import os
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import TypedDict, Unpack

from talktree.api.base import FilePath
from talktree.api.notes import NotesApi
from talktree.errors import InputError, ModelError, StorageError, TalktreeError
from talktree.library import adding
from talktree.library.adding import Outcome
from talktree.library.details import Details, Progress
from talktree.library.fields import Day, well_formed
from talktree.results import Added, FileReport, FileStatus, Recording
from talktree.transcript.listing import Unused
from talktree.transcript.pairing import Source, sources_in

KNOWN = "The library had it already."
Remark = Callable[[str], None]
"""Told, a sentence at a time, what was doubtful or was changed. Without one, doubts are raised as warnings."""


class AddOptions(TypedDict, total=False):
    title: str | None
    date: Day | None
    collection: str | None
    url: str | None
    speakers: int | None
    """How many voices to find, when transcribing."""
    language: str | None
    """The spoken language, such as "fr", when transcribing. Otherwise it is detected."""
    attendees: Sequence[str]
    copy: bool
    """Keep a copy of the media, rather than play it from where it is."""
    encoding: str | None
    """The encoding of a text file, if it is read wrongly."""
    move: bool
    """False leaves a known recording in its collection, if it has one."""
    progress: Progress | None


class AddingApi(NotesApi):
    def add(
        self,
        path: FilePath,
        *,
        media: FilePath | None = None,
        upgrade: bool = True,
        remark: Remark | None = None,
        **options: Unpack[AddOptions],
    ) -> Recording:
        """Add a transcript, with the media beside it, or transcribe audio or video.

        A known one isn't added again, but takes the details, attendees and `media` that are given.
        """
        details = Details.of(**options)
        source = adding.source_of(Path(path), Path(media) if media else None, details.encoding)
        outcome = adding.add_source(self._library, source, details, replace_media=bool(media))
        beside = [f"{Path(other.path).name}: {other.reason}" for other in _others(source, outcome) if not media]
        tell(remark, outcome.doubts, [*_changes(outcome), *beside])
        return self._upgraded(outcome.id, upgrade, details.progress)

    def add_all(
        self, paths: FilePath | Iterable[FilePath], *, upgrade: bool = True, **options: Unpack[AddOptions]
    ) -> Iterator[Added]:
        """Add files and folders, going on past those that fail. Every file is accounted for."""
        details, is_empty = Details.of(**options), True
        given = [Path(path).expanduser() for path in ([paths] if isinstance(paths, str | os.PathLike) else paths)]
        for source in sources_in(given, details.encoding, self._library.is_own_file):
            is_empty = False
            if isinstance(source, Unused):
                path, status, reason = _shown(source.path), _status(source), well_formed(source.reason)
                yield Added(path, None, error=reason, status=status, reason=reason)
            else:
                yield self._add_source(source, details, upgrade)
        if is_empty:
            raise InputError(f"There are no files in {', '.join(map(str, given))}. Check the path.")

    def _add_source(self, source: Source, details: Details, upgrade: bool) -> Added:
        path = _shown(source.path)
        try:
            outcome = adding.add_source(self._library, source, details)
        except StorageError:
            raise
        except TalktreeError as error:
            reason, others = well_formed(str(error)), _others(source, None)
            return Added(path, None, False, reason, "failed", reason, others, not isinstance(error, InputError))
        return Added(
            path,
            self._upgraded(outcome.id, upgrade, details.progress),
            outcome.known,
            status="known" if outcome.known else "added",
            reason=well_formed(" ".join([*_changes(outcome), *outcome.doubts])),
            others=_others(source, outcome),
        )

    def add_text(
        self, text: str, *, upgrade: bool = True, remark: Remark | None = None, **options: Unpack[AddOptions]
    ) -> Recording:
        details = Details.of(**options)
        outcome = adding.add_pasted(self._library, text, details)
        tell(remark, outcome.doubts, _changes(outcome))
        return self._upgraded(outcome.id, upgrade, details.progress)

    def add_sample(
        self, *, upgrade: bool = True, remark: Remark | None = None, **options: Unpack[AddOptions]
    ) -> Recording:
        """Add the bundled meeting, which is synthetic."""
        options["copy"] = True
        return self.add(Path(__file__).parents[1] / "sample" / "meeting.vtt", upgrade=upgrade, remark=remark, **options)

    def check_text(self, text: str, **options: Unpack[AddOptions]) -> None:
        """Raise the InputError that `add_text` would, and add nothing."""
        from talktree.transcript.readers.files import read_text

        Details.of(**options)
        read_text(well_formed(text))

    def is_own_file(self, path: FilePath) -> bool:
        """Whether a file or folder is part of the library itself."""
        return self._library.is_own_file(Path(path))

    def _upgraded(self, id: str, upgrade: bool, progress: Progress) -> Recording:
        try:
            return self.upgrade(id, progress) if upgrade else self._library.recording(self._library.find(id))
        except ModelError as error:
            raise ModelError(f"The recording was added, but without the model's summaries. {error}") from error


def tell(remark: Remark | None, doubts: Sequence[str], changes: Sequence[str] = ()) -> None:
    for sentence in (*changes, *doubts) if remark else doubts:
        if remark:
            remark(sentence)
        else:
            warnings.warn(sentence, stacklevel=3)


def _changes(outcome: Outcome) -> list[str]:
    return [KNOWN, *outcome.changes] if outcome.known else []


def _others(source: Source, outcome: Outcome | None) -> list[FileReport]:
    others = [FileReport(_shown(each.path), _status(each), well_formed(each.reason)) for each in source.folded]
    if source.transcript and source.media:
        refused = outcome.media_refused if outcome else f"It goes with {source.path.name}, which failed."
        reason = well_formed(refused or f"It plays with {source.path.name}.")
        others.insert(0, FileReport(_shown(source.media.path), "skipped" if refused else "paired", reason))
    return others


def _status(unused: Unused) -> FileStatus:
    return "failed" if unused.failed else "skipped"


def _shown(path: Path) -> str:
    return well_formed(str(path))
