"""Which files make up one recording. Their names suggest it, and their content decides."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from talktree.errors import InputError
from talktree.transcript.comparing import MediaFile, TranscriptFile, fullest, length_mismatch, lengths_agree
from talktree.transcript.file_names import TRANSCRIPT_SUFFIXES, format_rank, named_as_one, tag_of
from talktree.transcript.listing import Group, Unused, groups_in
from talktree.transcript.media import VIDEO_SUFFIXES, check_media, open_media

_OFTEN_METADATA = (".json", ".xml", ".csv")
_OFTEN_DOCUMENTS = (".xlsx", ".ods", ".html", ".htm", ".pdf")


@dataclass
class Source:
    """One recording's files. It has a transcript, media, or both."""

    transcript: TranscriptFile | None
    media: MediaFile | None
    folded: list[Unused] = field(default_factory=list)
    """Other files that hold the same."""
    doubts: list[str] = field(default_factory=list)

    @property
    def path(self) -> Path:
        main = self.transcript or self.media
        assert main
        return main.path


def read_file(path: Path, encoding: str | None = None) -> TranscriptFile:
    from talktree.transcript.readers.files import read_transcript

    doubts: list[str] = []
    return TranscriptFile(path, read_transcript(path, encoding, doubts.append), doubts)


def source_for(path: Path, encoding: str | None = None) -> Source:
    """`path`, with the transcript or the media that lies beside it."""
    first, *_ = sources_in([path], encoding)
    if isinstance(first, Unused):
        raise InputError(first.reason)
    return first


def sources_in(
    paths: Sequence[Path], encoding: str | None = None, is_own: Callable[[Path], bool] = lambda path: False
) -> Iterator[Source | Unused]:
    """Accounts for every file among `paths` and under them, but for those that `is_own` claims."""
    for found in groups_in(paths, is_own):
        yield from [found] if isinstance(found, Unused) else _sources(found, encoding)


def _sources(group: Group, encoding: str | None) -> Iterator[Source | Unused]:
    transcripts, media, errors = [], [], {}
    for path in (*sorted(group.transcripts, key=format_rank), *sorted(group.media, key=_media_rank)):
        try:
            if path in group.media:
                media.append(MediaFile(path, check_media(path)))
            else:
                transcripts.append(read_file(path, encoding))
        except InputError as error:
            errors[path] = str(error)
    sources = _paired(_talks(transcripts), _sounds(media))
    given = [source for source in sources if not group.neighbours.issuperset(_paths(source))]
    for source in given:
        source.folded = [each for each in source.folded if each.path not in group.neighbours]
        source.doubts += [f"{errors[path]} It was left out." for path in errors if _is_damaged_neighbour(path, group)]
    yield from given
    for path, reason in errors.items():
        suffix = path.suffix.lower()
        may_be_other = path not in group.media and (suffix in _OFTEN_METADATA or suffix not in TRANSCRIPT_SUFFIXES)
        is_other = (may_be_other and given) or (suffix in _OFTEN_DOCUMENTS and (given or group.in_folder))
        if path not in group.neighbours:
            yield Unused(path, reason, failed=not is_other)


def _paths(source: Source) -> list[Path]:
    return [file.path for file in (source.transcript, source.media) if file]


def _is_damaged_neighbour(path: Path, group: Group) -> bool:
    return path in group.neighbours and path.suffix.lower() not in (*_OFTEN_METADATA, *_OFTEN_DOCUMENTS)


def _media_rank(path: Path) -> tuple[bool, int]:
    return path.suffix.lower() not in VIDEO_SUFFIXES, len(path.name)


def _talks(transcripts: Sequence[TranscriptFile]) -> list[Source]:
    """One for each talk. The longest comes first, so that parts of it are known as such."""
    if len(transcripts) == 1:
        return [Source(transcripts[0], None)]
    talks: list[list[TranscriptFile]] = []
    for one in sorted(transcripts, key=lambda each: -len(each.phrases)):
        if exports := next((talk for talk in talks if talk[0].same_talk(one)), None):
            exports.append(one)
        else:
            talks.append([one])
    sources: dict[TranscriptFile, Source] = {}
    for best, exports in sorted(((fullest(talk), talk) for talk in talks), key=lambda pair: format_rank(pair[0].path)):
        if original := next((kept for kept in sources if best.translates(kept)), None):
            reason = f"It is a translation of {original.path.name}. To have it too, add it by itself."
            sources[original].folded += [Unused(each.path, reason) for each in exports]
        else:
            reason = f"It holds the same talk as {best.path.name}, which keeps as much or more."
            sources[best] = Source(best, None, [Unused(each.path, reason) for each in exports if each is not best])
    return list(sources.values())


def _sounds(media: Sequence[MediaFile]) -> list[Source]:
    """One for each different sound. A video without any gives way to a file that has some."""
    silent = [each for each in media if len(media) > 1 and not _has_sound(each.path)]
    sources: dict[MediaFile, Source] = {}
    for one in sorted(media, key=lambda each: each in silent):
        if sources and one in silent:
            next(iter(sources.values())).folded.append(Unused(one.path, "It has no sound."))
        elif same := next((kept for kept in sources if kept.same_sound(one)), None):
            sources[same].folded.append(Unused(one.path, f"It has the same sound as {same.path.name}."))
        else:
            sources[one] = Source(None, one)
    return list(sources.values())


def _has_sound(path: Path) -> bool:
    with open_media(path) as container:
        return bool(container.streams.audio)


def _paired(talks: list[Source], sounds: list[Source]) -> list[Source]:
    """Give each talk the sound that fits it best, if any may."""
    fits = [(fit, talk, sound) for talk in talks for sound in sounds if (fit := _fit(talk, sound))]
    for _, talk, sound in sorted(fits, key=lambda each: each[0], reverse=True):
        if not talk.media and sound in sounds:
            talk.media, talk.folded = sound.media, talk.folded + sound.folded
            sounds.remove(sound)
    for talk in talks:
        if sounds and not talk.media:
            talk.doubts.append(f"It was not paired with {sounds[0].path.name}: nothing shows that they go together.")
    return [*talks, *sounds]


def _fit(talk: Source, sound: Source) -> tuple[bool, bool, bool] | None:
    """Higher is better. None if nothing shows that they belong together."""
    transcript, media = talk.transcript, sound.media
    assert transcript
    assert media
    agree = lengths_agree(transcript.content, media.duration)
    if not (agree or named_as_one(transcript.path, media.path)):
        return None
    if tag_of(media.path) and tag_of(transcript.path) not in (None, tag_of(media.path)):
        return None
    alike = tag_of(transcript.path) == tag_of(media.path)
    return alike, not length_mismatch(transcript.content, media.duration), agree
