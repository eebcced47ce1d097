"""Read the public data sets, and keep their embeddings between runs."""

import hashlib
import json
import re
from pathlib import Path

import numpy as np
from filelock import FileLock
from platformdirs import user_cache_path

from talktree.models.embedder import ENGLISH, MULTILINGUAL, local_embedder
from talktree.transcript.sentences import split_sentences
from talktree.transcript.terms import detect_language
from talktree.transcript.timeline import Postings, Timeline
from talktree.transcript.types import Transcript, Utterance
from talktree.transcript.words import count_words

QMSUM_SETS = {"Product": "AMI", "Academic": "ICSI", "Committee": "Committee"}


def qmsum(data: Path, split: str):
    """Yield each meeting's set, name, raw JSON, transcript, and for each utterance its turn number in the JSON."""
    for folder, name in QMSUM_SETS.items():
        for path in sorted((data / "qmsum" / folder / split).glob("*.json")):
            meeting = json.loads(path.read_bytes())
            turns = [
                (number, turn["speaker"], " ".join(re.sub(r"\{[^}]*\}", " ", turn["content"]).split()))
                for number, turn in enumerate(meeting["meeting_transcripts"])
            ]
            turns = [turn for turn in turns if count_words(turn[2])]
            transcript = Transcript(tuple(Utterance(speaker, text) for _, speaker, text in turns))
            yield name, path.stem, meeting, transcript, [number for number, _, _ in turns]


def cached_vectors(texts: list[str], model: str = ENGLISH) -> np.ndarray:
    folder = user_cache_path("talktree-benchmarks", ensure_exists=True)
    path = folder / f"{hashlib.sha256(json.dumps([model, texts]).encode()).hexdigest()[:24]}.npy"
    with FileLock(path.with_suffix(".lock")):
        if not path.exists():
            np.save(path, local_embedder(model).embed(texts))
    return np.load(path)


def cached_timeline(transcript: Transcript) -> Timeline:
    sentences = split_sentences(transcript)
    texts = [sentence.text for sentence in sentences]
    language = transcript.language or detect_language(texts)
    vectors = cached_vectors(texts, ENGLISH if language == "en" else MULTILINGUAL)
    return Timeline(sentences, vectors, Postings.of(sentences, language), language)
