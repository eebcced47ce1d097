"""The chat model's work on a recording that is already searchable."""

from talktree.chapters import settling
from talktree.library.adding import Progress, digest_columns, outline_of
from talktree.library.indexing import SECTION_WORDS, index_rows, store_index_rows
from talktree.library.library import Library
from talktree.library.speakers import store_votes
from talktree.models.chat import ChatModel
from talktree.results import Estimate
from talktree.speakers import naming
from talktree.summaries.generative import ModelWriter


def upgrade(library: Library, id: str, model: ChatModel, progress: Progress) -> None:
    [embedder] = library.embedders([id]).values()
    loaded, store = library.load(id), library.store
    timeline, outline = loaded.timeline, loaded.outline
    progress("Naming speakers with the model", 0.0)
    attendees, known = library.transcript(id).attendees, store.confirmed_names()
    votes = naming.name_speakers(timeline.sentences, timeline.language, model=model, attendees=attendees, known=known)
    progress("Settling chapters with the model", 0.2)
    if not outline.edited:
        outline = outline_of(library, timeline, model)
    progress("Writing summaries with the model", 0.3)
    digest = ModelWriter(model).digest(timeline, outline.sections(SECTION_WORDS))
    texts = [" ".join(point.text for point in section.points) for section in digest.sections]
    rows = index_rows(timeline, outline, digest, embedder.embed([*map(loaded.fill, [*texts, digest.synopsis])]))
    progress("Saving", 1.0)
    with store.changing(id):
        if not library.load(id).outline.edited:  # A person may have edited it while the model worked.
            store.set_parts(id, {"outline": outline.to_json().encode()})
        store.set_parts(id, {"digest": digest.to_json().encode()})
        store.set(id, written_by=model.name, **digest_columns(digest))
        store_votes(store, id, votes)
        store_index_rows(store, id, timeline, rows, replaces=loaded.embedder)
    library.index.update()


def estimate(library: Library, id: str, model: ChatModel) -> Estimate:
    loaded = library.load(id)
    timeline = loaded.timeline
    costs = [
        naming.estimate(timeline.sentences, timeline.language, model),
        ModelWriter(model).estimate(timeline, loaded.outline.sections(SECTION_WORDS)),
    ]
    if library.settings.chapter_method == "talktree" and not loaded.outline.edited:
        costs.append(settling.estimate(timeline, loaded.outline, model))
    return Estimate(*map(sum, zip(*costs, strict=True)))
