"""From a transcript to its timeline, in the one pass of the embedder that everything else reuses."""

from talktree.errors import InputError
from talktree.models.embedder import Progress, load_embedder
from talktree.settings import Settings
from talktree.transcript.sentences import split_sentences
from talktree.transcript.terms import detect_language
from talktree.transcript.timeline import Postings, Timeline
from talktree.transcript.types import Transcript


def build_timeline(transcript: Transcript, settings: Settings, progress: Progress | None = None) -> Timeline:
    sentences = split_sentences(transcript)
    if not sentences:
        raise InputError("The transcript holds no words. Check that it is the right file.")
    texts = [sentence.text for sentence in sentences]
    language = transcript.language or detect_language(texts)
    vectors = load_embedder(settings, language).embed(texts, progress)
    return Timeline(sentences, vectors, Postings.of(sentences, language), language)
