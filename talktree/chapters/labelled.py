"""Transcripts whose chapters a person has published, as Podcasting 2.0 JSON beside them."""

from pathlib import Path
from typing import NamedTuple

from pydantic import BaseModel, Field, ValidationError

from talktree.chapters.metrics import utterances_at
from talktree.errors import InputError
from talktree.transcript.pairing import Source, sources_in
from talktree.transcript.readers.decoding import decode
from talktree.transcript.types import Transcript

_ENDINGS = (".chapters", "-chapters", "_chapters", " chapters")


class _Chapter(BaseModel):
    start: float = Field(alias="startTime", allow_inf_nan=False)
    toc: bool = True
    """False marks a change of picture or link, which is no chapter."""


class _Chapters(BaseModel):
    chapters: list[_Chapter]


class Labelled(NamedTuple):
    name: str
    transcript: Transcript
    starts: list[int]
    """The utterances at which a chapter other than the first starts."""


def labelled_in(folder: Path) -> list[Labelled]:
    """X.chapters.json, or X.json, labels the transcript X.vtt, X.en.srt or the like."""
    if not folder.is_dir():
        raise InputError(f"{folder} is not a folder. Give one that holds transcripts and their chapters.")
    files = sorted(path for path in folder.iterdir() if path.is_file())
    labels = {path: times for path in files if path.suffix.lower() == ".json" and (times := _times(path)) is not None}
    if not labels:
        raise InputError(f"{folder} holds no Podcasting 2.0 chapters. Put X.chapters.json beside each transcript X.")
    others = [file for file in files if file not in labels]
    return [_labelled(path, times, others) for path, times in labels.items()]


def _times(path: Path) -> list[float] | None:
    """None for a JSON file that holds something else, such as a transcript."""
    try:
        chapters = _Chapters.model_validate_json(decode(path.read_bytes())).chapters
    except (ValidationError, InputError):
        if path.stem.lower().endswith(_ENDINGS):
            raise InputError(f"{path} isn't Podcasting 2.0 JSON. It needs `chapters`, each with `startTime`.") from None
        return None
    return [chapter.start for chapter in chapters if chapter.toc]


def _labelled(labels: Path, times: list[float], others: list[Path]) -> Labelled:
    name = next((labels.stem[: -len(end)] for end in _ENDINGS if labels.stem.lower().endswith(end)), labels.stem)
    alike = [path for path in others if path.name.casefold().startswith(f"{name}.".casefold())]
    beside = sources_in([path for path in alike if path.stem.casefold() == name.casefold()] or alike)
    if not (found := next((s.transcript for s in beside if isinstance(s, Source) and s.transcript), None)):
        raise InputError(f"{labels} has no transcript beside it. Add {name}.vtt or the like, or move it away.")
    path, transcript = found.path, found.content
    if all(utterance.start is None for utterance in transcript.utterances):
        raise InputError(f"{path} has no times to match its chapters with. Use a timed transcript.")
    if not (starts := utterances_at(transcript.utterances, times)):
        raise InputError(f"{labels} has only one chapter, so there is no boundary to score. Move it away.")
    return Labelled(name, transcript, starts)
