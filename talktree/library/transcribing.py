"""Transcribe a file for the library: with its vocabulary, and from where an earlier try stopped."""

from pathlib import Path
from typing import TYPE_CHECKING

from talktree.library import drafts, vocabulary
from talktree.library.library import Library
from talktree.transcript.speech import transcribe as speech
from talktree.transcript.speech.types import Hints
from talktree.transcript.types import Transcript

if TYPE_CHECKING:
    from talktree.library.adding import Details


def transcribe(library: Library, id: str, media: Path, details: "Details") -> Transcript:
    settings, database, collection = library.settings, library.database, details.fields.get("collection")
    own_terms = vocabulary.terms(database, collection) if collection else []
    terms = tuple(dict.fromkeys([*details.attendees, *own_terms, *vocabulary.terms(database, None)]))
    language = speech.language_code(details.language or settings.transcription_language)
    method = f"{settings.transcription_model} {bool(settings.transcription_base_url)} {language}"
    with drafts.drafting(library, id, media, method, details.progress) as parts:
        return speech.transcribe(media, settings, Hints(language, terms, details.speakers), parts, details.progress)
