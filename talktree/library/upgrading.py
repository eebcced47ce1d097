"""The chat model's work on a recording that is already searchable."""

from collections.abc import Mapping, Sequence
from itertools import islice, pairwise

import numpy as np

from talktree.chapters.outline import Outline
from talktree.errors import ModelError
from talktree.library.adding import Progress, digest_columns
from talktree.library.indexing import SECTION_WORDS, index_rows, store_index_rows
from talktree.library.library import Library
from talktree.library.loaded import LoadedRecording
from talktree.library.notes import DRAFT
from talktree.library.speakers import store_votes
from talktree.library.store import Replies
from talktree.library.writing import extracted_draft, scores
from talktree.models.chat import ChatModel
from talktree.models.connection import ContextError
from talktree.results import Estimate
from talktree.speakers import naming
from talktree.speakers.decision import Naming
from talktree.summaries import claims, extractive, generative, rewording
from talktree.summaries.claims import Source
from talktree.summaries.full_reading import FullReading, Reply
from talktree.summaries.reading import reading_of
from talktree.summaries.scorer import TASKS, acts_of
from talktree.summaries.templates import DEFAULTS
from talktree.summaries.topics import distinct, topics
from talktree.summaries.types import Digest, Draft, Item, Point, Question, Section
from talktree.transcript.timeline import Span

_LEAST_CHAPTER_WORDS = 25
_TITLE_COST = 0.4
"""The time that a title takes the built-in model, as a share of an item's."""


class TextChangedError(Exception):
    """A person corrected the transcript while the model worked on it."""


class UnusableError(ModelError):
    """The model's replies about one recording were cut, unreadable or unsupported."""


def full_reading(loaded: LoadedRecording, model: ChatModel) -> FullReading:
    return FullReading(model, loaded.timeline, loaded.entry.roster.shown, loaded.outline.reset().cut())


def reading_estimate(loaded: LoadedRecording, model: ChatModel) -> Estimate:
    timeline, (calls, tokens) = loaded.timeline, full_reading(loaded, model).estimate()
    if calls == 1:
        return Estimate(calls, tokens)
    naming_calls, naming_tokens = naming.estimate(timeline.sentences, timeline.language, model)
    return Estimate(calls + naming_calls + 1, tokens + naming_tokens)


def read(library: Library, loaded: LoadedRecording, model: ChatModel, progress: Progress) -> bool:
    """Have an able model read the recording. Parts for which its reply was unusable keep their own words."""
    stage, timeline, shares = "Writing the minutes with the model", loaded.timeline, [0.0]

    def advance(share: float) -> None:
        shares.append(0.85 * share)
        progress(stage, shares[-1])

    advance(0)
    model = model.watched(None, lambda waiting: progress(waiting, shares[-1]))
    try:
        parts = full_reading(loaded, model).read(Replies(library.database, loaded.id), advance)
    except ContextError:  # The server has now said what its context is.
        parts = full_reading(loaded, model).read(Replies(library.database, loaded.id), advance)
    if not (replies := [part.reply for part in parts if part.reply]):
        return False
    progress("Naming speakers with the model", 0.85)
    attendees, known = library.transcript(loaded.id).attendees, library.store.confirmed_names()
    labels = {f"@S{number}": label for number, label in enumerate(timeline.labels, 1)}
    names = (name for reply in replies for name in reply.names if 0 <= name.line < len(timeline))
    proposed = [(labels[name.speaker], name.name, name.line) for name in names if name.speaker in labels]
    # A model that has read it all has named them. One that read it in parts is also asked about each name.
    voter = model if len(parts) > 1 else None
    votes = naming.name_speakers(
        timeline.sentences, timeline.language, model=voter, attendees=attendees, known=known, proposed=proposed
    )

    extracted, items = extracted_draft(loaded), []
    for span, reply, written in parts:
        items += written if reply else [item for item in extracted.items if span.first <= item.span.first < span.stop]
    items.sort(key=lambda item: item.span)
    whole = replies[0] if len(parts) == 1 else None
    outline = (whole and library.settings.chapter_method == "talktree" and _outline(loaded, whole)) or loaded.outline
    digest = _with_points(extractive.digest(timeline, outline.sections(SECTION_WORDS)), items)
    notes = [Point(item.text, item.span.first) for item in items if item.kind != "answered"]
    described = whole or generative.describe(model, timeline, notes)
    digest = _described(loaded, digest, described) if described else digest
    if whole:
        digest = digest._replace(titles=_titles(loaded, outline, whole))
    genre = replies[0].genre if replies[0].genre in DEFAULTS else extracted.genre
    draft = Draft(genre, [item for item in items if item.kind != "answered"], model.name)
    progress("Saving", 1.0)
    complete = len(replies) == len(parts)
    _store(library, loaded, digest, draft, outline, model.name if complete else None, votes)
    return complete


def _outline(loaded: LoadedRecording, reply: Reply) -> Outline | None:
    """The tree with the model's chapters as its natural ones, unless their number is far from what was found."""
    outline, offsets, starts = loaded.outline, loaded.timeline.offsets, [0]
    for line in sorted(chapter.line for chapter in reply.chapters)[1:]:
        if 0 < line < len(loaded.timeline):
            sizes = offsets[line] - offsets[starts[-1]], offsets[-1] - offsets[line]
            starts += [line] * bool(min(sizes) >= _LEAST_CHAPTER_WORDS)
    natural, found = len(outline.cut()), np.array(outline.found.order)
    if outline.edited or len(starts) < 2 or not natural / 3 <= len(starts) <= 2 * natural + 4:
        return None
    # Each takes the strength of the strongest boundary near it, which keeps the coarser depths much as they were.
    apart = np.abs(offsets[found][:, None] - offsets[starts[1:]])
    ranks = np.argmax(apart <= np.maximum(apart.min(axis=0), offsets[-1] / natural / 5), axis=0)
    finer = found[apart.min(axis=1) >= 2 * _LEAST_CHAPTER_WORDS].tolist()
    return Outline.of([*(starts[1 + at] for at in np.argsort(ranks, kind="stable")), *finer], len(starts), offsets)


def _titles(loaded: LoadedRecording, outline: Outline, reply: Reply) -> list[tuple[Span, str]]:
    """Each natural chapter takes the title of the model's chapter that is much the same stretch."""
    timeline, chapters = loaded.timeline, sorted(reply.chapters, key=lambda chapter: chapter.line)
    edges = [0, *(chapter.line for chapter in chapters[1:]), len(timeline)]
    titles = []
    for span in outline.cut():
        for (first, stop), chapter in zip(pairwise(edges), chapters, strict=True):
            shared = min(stop, span.stop) - max(first, span.first)
            title = shared > 0.6 * max(stop - first, span.stop - span.first) and chapter.title
            if title and (title := claims.heading(title, timeline.text(timeline.whole), timeline.language) or False):
                titles.append((span, title))
    return titles


def _described(loaded: LoadedRecording, digest: Digest, reply: Reply | generative.Description) -> Digest:
    timeline = loaded.timeline
    source = Source(
        timeline, [Point(said.text, at) for at, said in enumerate(timeline.sentences)], loaded.entry.roster.shown
    )
    title, *keywords = (claims.heading(each, source.text, timeline.language) for each in (reply.title, *reply.keywords))
    synopsis = source.cleaned(reply.synopsis)
    return digest._replace(
        title=title or digest.title,
        synopsis=synopsis if source.sums_up(synopsis) else digest.synopsis,
        keywords=list(dict.fromkeys(filter(None, keywords)))[:8] or digest.keywords,
    )


def _with_points(digest: Digest, items: Sequence[Item]) -> Digest:
    """The digest with a model's words as the points of its sections, wherever it wrote any."""
    sound = [item for item in items if item.source == "model" and not item.doubtful]
    sections, asked = [], []
    for span, extracted in digest.sections:
        inside = [item for item in sound if span.first <= item.span.first < span.stop]
        written = [Point(item.text, item.span.first) for item in inside if item.kind != "answered"]
        sections.append(Section(span, written or extracted))
        asked += [Question(i.text, i.answer, span) for i in inside if i.answer and generative.is_question(i.text)]
    return digest._replace(sections=sections, questions=asked or digest.questions)


def rewording_estimate(loaded: LoadedRecording) -> Estimate:
    items, chapters = len(_to_reword(loaded).items), len(loaded.outline.cut())
    return Estimate(items + chapters + 1, 220 * items + 90 * chapters + 300)


def _to_reword(loaded: LoadedRecording) -> Draft:
    """The outcomes, the main points, and a point for each chapter that would have none."""
    draft = extracted_draft(loaded)
    kept = [item for item in draft.items if item.kind != "points" or item.main]
    for chapter in loaded.outline.cut():
        inside = [item for item in draft.items if item.kind == "points" and item.span.overlaps(chapter)]
        kept += inside[:1] if not any(item in kept for item in inside) else []
    return draft._replace(items=sorted(kept, key=lambda item: item.span))


def reword(library: Library, loaded: LoadedRecording, model: ChatModel, progress: Progress) -> bool:
    """Have the built-in model word the minutes and titles. Each result is stored, and so shown, as it comes."""
    timeline, digest, chapters = loaded.timeline, loaded.digest, loaded.outline.cut()
    if timeline.language not in rewording.LANGUAGES:
        _store(library, loaded, digest, extracted_draft(loaded), loaded.outline, model.name)
        return True
    draft = _to_reword(loaded)._replace(written_by=model.name)
    items, total, done = draft.items, len(draft.items) + _TITLE_COST * len(chapters) + 2, 0.0
    watched = model.watched(None, lambda waiting: None if done else progress(waiting, 0))
    work = rewording.Rewording(watched, timeline, loaded.entry.roster.shown)
    for item in sorted(items, key=lambda item: item.kind == "points"):
        progress("Writing the minutes", done / total)
        at, done = items.index(item), done + 1
        items[at : at + 1] = filter(None, [_relisted(library, loaded, work.item(item))])
        _publish(library, loaded, {DRAFT: draft.to_json()})
    titles = []
    for span in chapters if len(chapters) > 1 else []:
        progress("Writing the chapters' titles", done / total)
        terms = [topic.text for topic in islice(distinct(topics(timeline, reading_of(timeline, digest), span)), 4)]
        notes = sorted((item for item in items if item.span.overlaps(span)), key=lambda item: not item.main)
        if notes and (title := work.title(terms, notes)):
            titles.append((span, title))
            _publish(library, loaded, {"digest": digest._replace(titles=titles).to_json()})
        done += _TITLE_COST
    progress("Writing the overview", done / total)
    main = [item for item in items if item.main and item.source == "model"]
    title, synopsis = work.description(draft.genre, [title for _, title in titles], main[::2] + main[1::2])
    digest = digest._replace(title=title or digest.title, synopsis=synopsis or digest.synopsis, titles=titles)
    progress("Saving", 1.0)
    usable = bool(not items or titles or title or any(item.source == "model" for item in items))
    _store(library, loaded, digest, draft, loaded.outline, model.name if usable else None)
    return usable


def _relisted(library: Library, loaded: LoadedRecording, item: Item) -> Item | None:
    language, text, spoken = loaded.timeline.language, loaded.fill(item.text), scores(loaded)
    written = acts_of(text, library.embedder(language).embed([text])[0], language, loaded.embedder)
    if not (spoken and written):
        return item
    return rewording.relisted(item, sum(spoken.acts[act][item.key] for act in ("decision", *TASKS)), written)


def _publish(library: Library, loaded: LoadedRecording, parts: dict[str, str]) -> None:
    with library.store.changing(loaded.id):
        if library.store.entry(loaded.id).text_version != loaded.entry.text_version:
            raise TextChangedError
        library.store.set_parts(loaded.id, {name: text.encode() for name, text in parts.items()})


def _store(
    library: Library,
    loaded: LoadedRecording,
    digest: Digest,
    draft: Draft,
    outline: Outline,
    written_by: str | None,
    votes: Mapping[str, Naming] | None = None,
) -> None:
    id, store, timeline = loaded.id, library.store, loaded.timeline
    [embedder] = library.embedders([id]).values()
    texts = [" ".join(point.text for point in section.points) for section in digest.sections]
    timeline = library.load(id).timeline if library.store.entry(id).embedder != loaded.embedder else timeline
    rows = index_rows(timeline, outline, digest, embedder.embed([*map(loaded.fill, [*texts, digest.synopsis])]))
    with library.database.transaction():
        before = library.load(id)
        parts = {"digest": digest.to_json(), DRAFT: draft.to_json()}
        if not before.outline.edited:  # A person may have edited it while the model worked.
            parts["outline"] = outline.reset().to_json()
        _publish(library, loaded, parts)
        with store.changing(id):
            store.set(id, written_by=written_by, **digest_columns(digest))
            if votes is not None:
                store_votes(store, id, votes)
            store_index_rows(store, id, timeline, rows, replaces=before.embedder)
    library.index.update()
