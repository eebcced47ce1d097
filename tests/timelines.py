"""Timelines for tests, made with the real embedder."""

from talktree.models.timelines import build_timeline
from talktree.settings import load_settings
from talktree.transcript.types import Transcript, Utterance
from talktree.transcript.words import count_words


def transcript_of(turns, timed=True):
    """From pairs of a speaker and a text, spoken at 2.5 words a second."""
    utterances, now = [], 0.0
    for speaker, text in turns:
        end = now + count_words(text) / 2.5
        utterances.append(Utterance(speaker, text, *((now, end) if timed else (None, None))))
        now = end + 0.2
    return Transcript(tuple(utterances))


def timeline_of(turns, timed=True):
    return build_timeline(transcript_of(turns, timed), load_settings())
