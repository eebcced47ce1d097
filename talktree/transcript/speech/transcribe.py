"""From audio or video to a transcript with word times and speakers."""

import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from faster_whisper.tokenizer import _LANGUAGE_CODES

from talktree.errors import InputError
from talktree.settings import Settings
from talktree.transcript.readers.tidy import tidy
from talktree.transcript.speech.channels import speech_sources
from talktree.transcript.speech.local import LocalTranscriber
from talktree.transcript.speech.recognizing import Recognition
from talktree.transcript.speech.remote import RemoteTranscriber
from talktree.transcript.speech.stretches import Segmenter
from talktree.transcript.speech.types import Checkpoint, Heard, Hints, Progress, Transcriber
from talktree.transcript.speech.voice_encoder import MISSING, load_voice_encoder
from talktree.transcript.speech.voices import VoiceFinder, with_speakers
from talktree.transcript.tracks import Channel, decoded
from talktree.transcript.types import Transcript


def language_code(language: str | None) -> str | None:
    """Whisper's code for a tag such as `fr` or `pt-BR`. None stands for detecting it."""
    code = re.split(r"[-_]", (language or "").strip().lower())[0]
    if code in ("", "auto"):
        return None
    if (code := {"nb": "no", "jv": "jw", "fil": "tl"}.get(code, code)) not in _LANGUAGE_CODES:
        raise InputError(f"{language!r} is no language that can be transcribed. Give a code such as en, fr or zh.")
    return code


def transcribe(media: Path, settings: Settings, hints: Hints, checkpoint: Checkpoint, progress: Progress) -> Transcript:
    name = " ".join(media.name.split())
    with _sources(media, settings.home, progress) as sources:
        progress("Loading the speech model", 0.0)
        segmenter, encoder = Segmenter(), None if hints.speakers == 1 else load_voice_encoder(settings.voice_model)
        stage = "Telling voices apart"
        if not encoder and hints.speakers != 1:
            logging.getLogger(__name__).warning(MISSING)
            stage += ", less well: the speaker model couldn't be downloaded"
        recognition = Recognition(sources, _transcriber(settings, hints), checkpoint, progress)
        recognition.run(segmenter)
        heard = {source: Heard.joined(parts) for source, parts in recognition.heard.items()}
        if not (heard := {source: said for source, said in heard.items() if said.utterances}):
            raise InputError(f"No speech was heard in {name}. Check that it plays with sound.")
        # Each source has someone of its own, which leaves at most this many for any one of them.
        most = hints.speakers and max(1, hints.speakers - len(heard) + 1)
        finder = VoiceFinder(segmenter, encoder, lambda share: progress(stage, share))
        voiced = [
            (said.utterances, finder.turns(recognition.windows[source], most, exact=len(heard) == 1))
            for source, said in heard.items()
        ]
    language = Heard.joined([part for parts in recognition.heard.values() for part in parts]).language
    return tidy(Transcript(tuple(with_speakers(voiced)), language=language or hints.language), sort=False)


@contextmanager
def _sources(media: Path, folder: Path, progress: Progress) -> Iterator[list[Channel]]:
    with decoded(media, folder, progress=lambda share: progress("Reading the sound", share)) as channels:
        if not any(map(len, channels)):
            name = " ".join(media.name.split())
            raise InputError(f"{name} has no sound to transcribe. Put a transcript of the same name beside it.")
        with speech_sources(channels, folder) as sources:
            yield sources


def _transcriber(settings: Settings, hints: Hints) -> Transcriber:
    if url := settings.transcription_base_url:
        return RemoteTranscriber(url, settings, hints)
    return LocalTranscriber(settings.transcription_model, hints)
