"""Searching, asking, and conversations."""

from collections.abc import Generator, Iterable
from typing import TYPE_CHECKING, Unpack

from talktree.api.base import Base
from talktree.errors import InputError
from talktree.library import exporting
from talktree.library.conversations import Asked, Conversations
from talktree.library.fields import question_text
from talktree.library.scoping import Filters, scope_of
from talktree.library.search import search
from talktree.results import (
    Answer,
    Conversation,
    Event,
    Passage,
    Suggestion,
    Turn,
)

if TYPE_CHECKING:
    from talktree.agent.asking import Asking

Recordings = str | Iterable[str] | None
"""None is the whole library."""
Playhead = float | tuple[str, float] | None
"""The time in the player, with its recording unless only one is in scope."""
_SUGGESTIONS = 6


class QuestionsApi(Base):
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
