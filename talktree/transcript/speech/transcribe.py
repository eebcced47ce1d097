"""From audio or video to a transcript with word times and speakers."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from talktree.errors import InputError
from talktree.settings import Settings
from talktree.transcript.readers.tidy import tidy
from talktree.transcript.speech.remote import RemoteTranscriber
from talktree.transcript.speech.sound import RATE, Sound, decode, pieces
from talktree.transcript.speech.voices import VoiceFinder, with_speakers
from talktree.transcript.speech.whisper import LocalTranscriber
from talktree.transcript.types import Transcript
from talktree.transcript.words import count_words

Progress = Callable[[str, float], None]


def transcribe(media: Path, settings: Settings, speakers: int | None, progress: Progress) -> Transcript:
    """`speakers` is how many people talk, if that is known."""
    if speakers is not None and speakers < 1:
        raise InputError("Give the number of speakers as 1 or more, or leave it out.")
    sound = decode(media)
    finder = VoiceFinder(settings.voice_model)  # Any failure to load it comes before the long wait.
    transcript = recognize(sound, settings, progress)
    if not transcript.utterances:
        raise InputError(f"No speech was heard in {' '.join(media.name.split())}. Check that it plays with sound.")
    turns = finder.turns(sound, speakers, lambda share: progress("Telling voices apart", share))
    return replace(transcript, utterances=tuple(with_speakers(transcript.utterances, turns)))


def recognize(sound: Sound, settings: Settings, progress: Progress) -> Transcript:
    """The words and their times, without speakers."""
    progress("Loading the speech model", 0.0)
    url = settings.transcription_base_url
    transcriber = RemoteTranscriber(url, settings) if url else LocalTranscriber(settings.transcription_model)
    utterances, length = [], len(sound) / RATE
    progress("Transcribing", 0.0)
    for offset, piece in pieces(sound):
        for utterance in transcriber.hear(piece, offset):
            if count_words(utterance.text):
                utterances.append(utterance)
            progress("Transcribing", min(1.0, (utterance.end or 0) / length))
    return tidy(Transcript(tuple(utterances), language=transcriber.language), sort=False)
