"""What Talktree is timed against: the stock pipeline, and bare calls of the embedder and Chroma."""

import heapq
from pathlib import Path

import chromadb
import numpy as np
import onnxruntime
from tokenizers import Tokenizer

from talktree.models.embedder import ENGLISH, local_embedder
from talktree.models.hub import model_file
from talktree.transcript.readers.files import read_transcript
from talktree.transcript.sentences import split_sentences
from talktree.transcript.timeline import unit

CHUNK_WORDS = 150


def collection_in(folder: Path):
    client = chromadb.PersistentClient(str(folder), chromadb.Settings(anonymized_telemetry=False))
    return client.get_or_create_collection("all", configuration={"hnsw": {"space": "cosine"}}, embedding_function=None)


def chunks_of(path: Path) -> list[str]:
    words = " ".join(utterance.text for utterance in read_transcript(path).utterances).split()
    return [" ".join(words[at : at + CHUNK_WORDS]) for at in range(0, len(words), CHUNK_WORDS)]


class Stock:
    """Published TreeSeg's windows and 150-word chunks, by float32 MiniLM in padded batches of 32, into Chroma.

    It builds no tree, names no one and summarises nothing, so the comparison is in its favour.
    """

    def __init__(self, folder: Path) -> None:
        self.session = onnxruntime.InferenceSession(str(model_file(ENGLISH, "onnx/model.onnx")))
        self.tokenizer = Tokenizer.from_file(str(model_file(ENGLISH, "tokenizer.json")))
        self.tokenizer.enable_padding()
        self.tokenizer.enable_truncation(256)
        self.collection = collection_in(folder)
        self.embed(["Warm up."])

    def embed(self, texts: list[str]) -> np.ndarray:
        vectors = []
        for at in range(0, len(texts), 32):
            batch = self.tokenizer.encode_batch(texts[at : at + 32])
            ids, mask = np.array([e.ids for e in batch]), np.array([e.attention_mask for e in batch])
            [states] = self.session.run(None, {"input_ids": ids, "attention_mask": mask, "token_type_ids": 0 * ids})
            vectors.append(unit((states * mask[..., None]).sum(axis=1)))
        return np.vstack(vectors)

    def add(self, path: Path) -> None:
        texts, chunks = [utterance.text for utterance in read_transcript(path).utterances], chunks_of(path)
        self.embed([" ".join(texts[max(0, at - 4) : at + 1]) for at in range(len(texts))])
        self.collection.add([f"{path.name} {at}" for at in range(len(chunks))], self.embed(chunks), documents=chunks)


def plain_treeseg(vectors: np.ndarray, least: int) -> list[int]:
    """TreeSeg by a loop over the candidates, with running sums."""
    heap, order = [], []

    def offer(first: int, stop: int) -> None:
        total, left, best = vectors[first:stop].sum(axis=0), vectors[first : first + least - 1].sum(axis=0), []
        for at in range(first + least, stop - least + 1):
            left += vectors[at - 1]
            right = total - left
            best.append((left @ left / (at - first) + right @ right / (stop - at), at))
        if best:
            heapq.heappush(heap, (total @ total / (stop - first) - max(best)[0], max(best)[1], first, stop))

    offer(0, len(vectors))
    while heap:
        _, at, first, stop = heapq.heappop(heap)
        order.append(at)
        offer(first, at)
        offer(at, stop)
    return order


def sentences_of(path: Path) -> list[str]:
    return [sentence.text for sentence in split_sentences(read_transcript(path))]


class Bare:
    """A query's embedding and a Chroma query that is filtered to one recording."""

    def __init__(self, folder: Path, paths: list[Path]) -> None:
        self.collection, self.name = collection_in(folder), paths[0].name
        for path in paths:
            vectors = local_embedder().embed(chunks_of(path))
            ids = [f"{path.name} {at}" for at in range(len(vectors))]
            self.collection.add(ids, vectors, metadatas=[{"recording": path.name}] * len(ids))

    def query(self, question: str) -> None:
        self.collection.query(local_embedder().embed([question]), n_results=7, where={"recording": self.name})
