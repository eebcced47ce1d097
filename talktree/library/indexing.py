"""What is indexed of a recording: passages, summaries and the whole, each aligned to the chapter tree."""

from collections.abc import Sequence

import numpy as np

from talktree.chapters.outline import Outline
from talktree.library import keywords
from talktree.library.parts import LEVELS, IndexRows, pack_index_rows
from talktree.library.store import Store
from talktree.summaries.types import Digest
from talktree.transcript.timeline import Timeline, Vectors, unit

PASSAGE_WORDS = 150
SECTION_WORDS = 500


def index_rows(timeline: Timeline, outline: Outline, digest: Digest, written: Vectors | None = None) -> IndexRows:
    """`written` embeds what a model wrote: each section, then the whole. The rest is pooled from the sentences."""
    passages = outline.sections(PASSAGE_WORDS)
    if written is None:
        chosen = [
            [point.sentence for point in section.points] or list(range(*section.span)) for section in digest.sections
        ]
        written = np.stack([_pooled(timeline, each) for each in [*chosen, [n for each in chosen for n in each]]])
    levels = [passages, [section.span for section in digest.sections], [timeline.whole]]
    places = [(level, *span) for level in range(len(LEVELS)) for span in levels[level]]
    return IndexRows(np.array(places, np.uint32), np.vstack([*map(timeline.vector, passages), written]))


def _pooled(timeline: Timeline, sentences: Sequence[int]) -> Vectors:
    return unit(timeline.words[sentences].astype(np.float32) @ timeline.vectors[sentences])


def store_index_rows(store: Store, id: str, timeline: Timeline, rows: IndexRows, replaces: str | None) -> None:
    """Within a transaction. `replaces` is the embedder of the rows that the index has now, if it has any."""
    store.set_parts(id, pack_index_rows(rows))
    store.set(id, index_rows=len(rows.places))
    number = store.database.value("SELECT number FROM recordings WHERE id = ?", id)
    keywords.write(store.database, number, timeline.postings, rows.passages)
    store.database.run("INSERT INTO to_index (recording, replaces) VALUES (?, ?)", id, replaces)
