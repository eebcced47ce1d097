"""`Talktree`: the one door to everything, for programs, the command line and the page.

A recording is named by its id or by a unique part of its title. The agent is imported on first use, so that listing
what is stored stays quick.
"""

import os
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypedDict, Unpack

from talktree.chapters.outline import Outline
from talktree.errors import InputError, ModelError, StorageError, TalktreeError
from talktree.library import adding, chapters, exporting, speakers
from talktree.library.adding import Details, Progress
from talktree.library.chapters import Change, ChapterName, View
from talktree.library.conversations import Asked, Conversations
from talktree.library.exporting import EXPORTS as EXPORTS
from talktree.library.fields import Day, one_line, question_text, recording_fields
from talktree.library.library import Library
from talktree.library.loaded import Loaded
from talktree.library.scoping import Filters as Filters
from talktree.library.scoping import scope_of
from talktree.library.search import search
from talktree.library.writing import ModelWriting, Writing
from talktree.results import (
    Added,
    Answer,
    Chapter,
    Conversation,
    Estimate,
    Event,
    Line,
    Passage,
    Recording,
    Speaker,
    Suggestion,
    Turn,
)
from talktree.settings import Settings, destinations, load_settings
from talktree.transcript.types import Utterance

if TYPE_CHECKING:
    from talktree.agent.asking import Asking
    from talktree.models.chat import ChatModel

FilePath = str | os.PathLike[str]
Recordings = str | Iterable[str] | None
"""None is the whole library."""
Playhead = float | tuple[str, float] | None
"""The time in the player, with its recording unless only one is in scope."""
_SUGGESTIONS = 6


class AddOptions(TypedDict, total=False):
    title: str | None
    date: Day | None
    collection: str | None
    url: str | None
    speakers: int | None
    """How many voices to find, when transcribing."""
    attendees: Sequence[str]
    copy: bool
    """Keep a copy of the media, rather than play it from where it is."""
    progress: Progress | None


class Talktree:
    """A library of recordings. It can be shared between threads, and its folder between processes."""

    def __init__(self, home: FilePath | None = None, **settings: Any) -> None:
        self.settings = load_settings(home=home, **settings)
        self._library = Library(self.settings)
        self._writing = _writing(self._library, self.settings)

    def close(self) -> None:
        self._library.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def warm_up(self) -> None:
        """Load what the first question would wait for."""
        from talktree.agent.asking import warm_up

        warm_up(self._library)

    def checks(self) -> dict[str, Callable[[], str]]:
        """A check for each part of the set-up. It says what it found, or raises an error that says how to mend it."""
        from talktree.library.health import checks

        return checks(self._writing)

    # The chat model

    @property
    def model(self) -> str | None:
        return self.settings.model

    @property
    def chat_model(self) -> "ChatModel | None":
        return self._writing.model

    def destinations(self) -> dict[str, str]:
        """What leaves this process, and where it goes."""
        return destinations(self.settings)

    def connect(
        self, model: str, base_url: str | None = None, api_key: str | None = None, context_tokens: int | None = None
    ) -> None:
        """Try a chat model, and use it from now on. The key of the last one is kept only for the same address."""
        if not model.strip():
            raise InputError("Give the name of a model, such as gpt-4.1-mini or llama3.2.")
        kept = self.settings.api_key if (base_url or None) == self.settings.base_url else None
        chat = {"model": model.strip(), "base_url": base_url or None, "api_key": api_key or kept}
        settings = self.settings.changed(**chat, context_tokens=context_tokens)
        writing = _writing(self._library, settings)
        assert writing.model
        writing.model.check()
        self.settings, self._writing = settings, writing

    def disconnect(self) -> None:
        self.settings, self._writing = self.settings.changed(model=None), Writing(self._library)

    def estimate(self, id: str) -> Estimate:
        """About how many model calls and tokens `upgrade` would take."""
        return self._writing.estimate(self._id(id))

    def upgrade(self, id: str, progress: Progress | None = None) -> Recording:
        """Have the chat model write a recording's summaries and vote on its names, unless it has."""
        return self._library.recording(self._writing.upgrade(self._id(id), progress).entry)

    # Recordings

    def add(
        self, path: FilePath, *, media: FilePath | None = None, upgrade: bool = True, **options: Unpack[AddOptions]
    ) -> Recording:
        """Add a transcript, with the media beside it, or transcribe audio or video. A known one isn't added again."""
        source = adding.source_of(Path(path), Path(media) if media else None)
        id, _ = adding.add_source(self._library, source, Details.of(**options))
        return self._added(id, upgrade, options)

    def add_all(
        self, paths: FilePath | Iterable[FilePath], *, upgrade: bool = True, **options: Unpack[AddOptions]
    ) -> Iterator[Added]:
        """Add files and folders, going on past those that fail."""
        details = Details.of(**options)
        for source in adding.sources_of(map(Path, [paths] if isinstance(paths, str | os.PathLike) else paths)):
            path = str(source.transcript or source.media)
            try:
                id, known = adding.add_source(self._library, source, details)
            except StorageError:
                raise
            except TalktreeError as error:
                yield Added(path, None, error=str(error))
            else:
                yield Added(path, self._added(id, upgrade, options), known)

    def add_text(self, text: str, *, upgrade: bool = True, **options: Unpack[AddOptions]) -> Recording:
        return self._added(adding.add_pasted(self._library, text, Details.of(**options)), upgrade, options)

    def add_sample(self, *, upgrade: bool = True, progress: Progress | None = None) -> Recording:
        """Add the bundled meeting, which is synthetic."""
        return self.add(Path(__file__).parent / "sample" / "meeting.vtt", copy=True, upgrade=upgrade, progress=progress)

    def _added(self, id: str, upgrade: bool, options: AddOptions) -> Recording:
        try:
            return self.upgrade(id, options.get("progress")) if upgrade else self.recording(id)
        except ModelError as error:
            raise ModelError(f"The recording was added as {id}, but without the model's summaries. {error}") from error

    def recordings(self, collection: str | None = None) -> list[Recording]:
        """In the order of adding."""
        ids = scope_of(self._library, None, collection=collection).recordings
        return [self._library.recording(entry) for entry in self._library.entries(ids)]

    def recording(self, id: str) -> Recording:
        return self._library.recording(self._library.find(id))

    def update(
        self,
        id: str,
        *,
        title: str | None = None,
        date: Day | None = None,
        collection: str | None = None,
        url: str | None = None,
        media: FilePath | None = None,
        copy: bool = False,
    ) -> Recording:
        """Change what is given. An empty text clears a field."""
        id, fields = self._id(id), recording_fields(title, date, collection, url)
        adding.update(self._library, id, fields, Path(media) if media else None, copy=copy)
        return self.recording(id)

    def remove(self, id: str) -> None:
        """Erase a recording, Talktree's copy of its media, and the answers that drew on it."""
        self._library.remove(self._id(id))

    def transcript(self, id: str) -> list[Utterance]:
        """The cues or turns of the source, with today's names."""
        return list(self._library.transcript(self._id(id)).utterances)

    def lines(self, id: str) -> list[Line]:
        """The sentences, which chapters and quotes refer to by number."""
        loaded = self._load(id)
        return list(map(loaded.line, range(len(loaded.timeline))))

    def export(self, id: str, format: str, depth: int | None = None, count: int | None = None) -> str:
        """The transcript, the chapters or notes, in one of `EXPORTS`."""
        return exporting.export(self._writing, self._id(id), format, View(depth, count))

    # Chapters

    def depths(self, id: str) -> list[int]:
        """How many chapters each depth has."""
        return self._load(id).outline.counts

    def natural_depth(self, id: str) -> int:
        return self._load(id).outline.natural_depth

    def boundaries(self, id: str) -> list[list[int]]:
        """For each depth, the lines at which its chapters start."""
        outline = self._load(id).outline
        return [[span.first for span in outline.cut(depth)] for depth in range(len(outline.counts))]

    def chapters(
        self, id: str, depth: int | None = None, count: int | None = None, within: ChapterName | None = None
    ) -> list[Chapter]:
        """The chapters at a depth, or so many of them, or else the natural ones; or those `within` one chapter."""
        loaded = self._load(id)
        span = None if within is None else chapters.span_of(loaded.outline, within, View())
        return chapters.titled(self._writing, loaded, loaded.outline.cut(depth, count, span))

    def summary(
        self, id: str, depth: int | None = 0, count: int | None = None, chapter: ChapterName | None = None
    ) -> list[Chapter]:
        """Chapters with their summaries. Depth 0 is the whole recording, or the whole of `chapter`."""
        loaded = self._writing.upgrade(self._id(id))
        span = None if chapter is None else chapters.span_of(loaded.outline, chapter, View())
        spans = loaded.outline.cut(None if count is not None and depth == 0 else depth, count, span)
        return chapters.summarised(self._writing, loaded, spans)

    def split_chapter(
        self,
        id: str,
        chapter: ChapterName,
        at: float | None = None,
        *,
        line: int | None = None,
        depth: int | None = None,
        count: int | None = None,
    ) -> list[Chapter]:
        """Divide a chapter at a time or a line, or else where it divides best."""
        place = chapters.line_at(self._load(id), at, line)
        return self._edit(id, chapter, View(depth, count), partial(Outline.split, at=place), grows=1)

    def merge_chapters(
        self, id: str, chapter: ChapterName, *, depth: int | None = None, count: int | None = None
    ) -> list[Chapter]:
        """Join a chapter with the next one."""
        return self._edit(id, chapter, View(depth, count), Outline.merge, grows=-1)

    def rename_chapter(
        self, id: str, chapter: ChapterName, title: str, *, depth: int | None = None, count: int | None = None
    ) -> list[Chapter]:
        title = one_line(title, "title")
        return self._edit(id, chapter, View(depth, count), lambda outline, spans, at: outline.rename(spans[at], title))

    def move_chapter(
        self,
        id: str,
        chapter: ChapterName,
        at: float | None = None,
        *,
        line: int | None = None,
        depth: int | None = None,
        count: int | None = None,
    ) -> list[Chapter]:
        """Start a chapter at another time or line."""
        if (place := chapters.line_at(self._load(id), at, line)) is None:
            raise InputError("Give the time or the line at which the chapter should start.")
        return self._edit(id, chapter, View(depth, count), partial(Outline.move, to=place))

    def reset_chapters(self, id: str) -> list[Chapter]:
        chapters.reset(self._library, id := self._id(id))
        return self.chapters(id)

    def _edit(self, id: str, chapter: ChapterName, view: View, change: Change, grows: int = 0) -> list[Chapter]:
        spans = chapters.edit(self._library, id := self._id(id), chapter, view, change, grows)
        return chapters.titled(self._writing, self._load(id), spans)

    # Speakers

    def speakers(self, id: str) -> list[Speaker]:
        return speakers.speakers_of(self._load(id))

    def rename_speaker(self, id: str, speaker: str, name: str) -> list[Speaker]:
        speakers.rename(self._library.store, id := self._id(id), speaker, name)
        return self.speakers(id)

    def merge_speakers(self, id: str, speaker: str, into: str) -> list[Speaker]:
        speakers.merge(self._library.store, id := self._id(id), speaker, into)
        return self.speakers(id)

    def clear_speaker(self, id: str, speaker: str) -> list[Speaker]:
        """Leave a speaker unnamed. A label that was merged into another is set apart again."""
        speakers.clear(self._library.store, id := self._id(id), speaker)
        return self.speakers(id)

    # Questions

    def search(
        self, query: str, recordings: Recordings = None, words: int = 1000, **filters: Unpack[Filters]
    ) -> list[Passage]:
        """Passages word for word, best first, of at most `words` words in all."""
        if words < 1:
            raise InputError("Ask for one word or more.")
        found = search(self._library, question_text(query), scope_of(self._library, recordings, **filters), words)
        return [self._library.load(id).passage(span) for id, span, _ in found.passages]

    def ask(
        self,
        question: str,
        recordings: Recordings = None,
        conversation: str | None = None,
        *,
        visitor: str = "",
        playhead: Playhead = None,
        **filters: Unpack[Filters],
    ) -> Answer:
        """Questions with the same `conversation`, which is any name, are stored and can follow on from each other."""
        return self._asking(question, recordings, conversation, visitor, playhead, filters).answer()

    def stream(
        self,
        question: str,
        recordings: Recordings = None,
        conversation: str | None = None,
        *,
        visitor: str = "",
        playhead: Playhead = None,
        **filters: Unpack[Filters],
    ) -> Generator[Event, None, None]:
        """As `ask`, in events, of which the last is the `Answer`. Closing it stops the answer."""
        return self._asking(question, recordings, conversation, visitor, playhead, filters).events()

    def _asking(
        self,
        question: str,
        recordings: Recordings,
        conversation: str | None,
        visitor: str,
        playhead: Playhead,
        filters: Filters,
    ) -> "Asking":
        from talktree.agent.asking import Asking

        ids = scope_of(self._library, recordings).recordings
        return Asking(
            self._writing,
            question_text(question),
            scope_of(self._library, ids, **filters),
            Asked(None if ids is None else list(ids), filters.get("collection")),
            Conversations(self._library, visitor),
            conversation,
            (None, playhead) if isinstance(playhead, int | float) else playhead and (playhead[0], playhead[1]),
        )

    def suggestions(self, recordings: Recordings = None, collection: str | None = None) -> list[Suggestion]:
        """Questions that the latest recordings in scope answer."""
        entries = self._library.entries(scope_of(self._library, recordings, collection=collection).recordings)
        latest = [self._library.load(entry.id) for entry in reversed(entries[-3:])]
        return [
            Suggestion(loaded.fill(question), loaded.fill(answer), loaded.id)
            for loaded in latest
            for question, answer, _ in loaded.digest.questions[: _SUGGESTIONS // len(latest)]
        ]

    def conversations(self, visitor: str = "") -> list[Conversation]:
        return Conversations(self._library, visitor).all()

    def turns(self, conversation: str, visitor: str = "") -> list[Turn]:
        return Conversations(self._library, visitor).recall(conversation)[0]

    def delete_conversation(self, conversation: str, visitor: str = "") -> None:
        Conversations(self._library, visitor).delete(conversation)

    def conversation_markdown(self, conversation: str, visitor: str = "") -> str:
        return exporting.conversation(self._library, self.turns(conversation, visitor))

    def _id(self, name: str) -> str:
        return self._library.find(name).id

    def _load(self, name: str) -> Loaded:
        return self._library.load(self._id(name))


def _writing(library: Library, settings: Settings) -> Writing:
    """The way of writing is chosen here, and nowhere else."""
    if not settings.model:
        return Writing(library)
    from talktree.models.chat import ChatModel

    return ModelWriting(library, ChatModel(settings))
