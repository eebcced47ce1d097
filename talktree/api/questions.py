"""Searching, asking, and conversations."""

import threading
from collections.abc import Generator, Iterable, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Unpack, cast, get_args

from talktree.api.base import Base
from talktree.errors import InputError, NotFoundError
from talktree.library import exporting
from talktree.library.conversations import Conversations
from talktree.library.fields import question_text
from talktree.library.scoping import Filters, scope_of
from talktree.library.search import search
from talktree.library.writing import Writer
from talktree.results import Answer, Conversation, EditAction, Event, Passage, Proposal, Suggestion, ToolResult, Turn
from talktree.tools.workspace import Workspace

if TYPE_CHECKING:
    from talktree.agent.runner import Runner

Recordings = str | Iterable[str] | None
"""None is the whole library."""
_SUGGESTIONS = 6


class AskOptions(Filters, total=False):
    visitor: str
    playhead: float | tuple[str, float] | None
    """The time in the player, with its recording unless only one is in scope."""
    chapters_shown: tuple[str, int] | None
    """The recording whose chapters are on screen, and how many they are, so that "chapter 4" is the fourth there."""


class QuestionsApi(Base):
    def search(
        self, query: str, recordings: Recordings = None, words: int = 1000, **filters: Unpack[Filters]
    ) -> list[Passage]:
        """Passages word for word, best first, of at most `words` words in all."""
        if words < 1:
            raise InputError("Ask for one word or more.")
        library, query = self._library, question_text(query)
        scope = scope_of(library, recordings, **filters)
        return library.despite_removals(
            lambda: [library.load(p.recording).passage(p.span) for p in search(library, query, scope, words).passages]
        )

    def ask(
        self,
        question: str,
        recordings: Recordings = None,
        conversation: str | None = None,
        **options: Unpack[AskOptions],
    ) -> Answer:
        """Questions with the same `conversation`, which is any name, are stored and can follow on from each other."""
        return self._runner(question, recordings, conversation, options).answer()

    def stream(
        self,
        question: str,
        recordings: Recordings = None,
        conversation: str | None = None,
        *,
        stop: threading.Event | None = None,
        **options: Unpack[AskOptions],
    ) -> Generator[Event, None, None]:
        """As `ask`, in events, of which the last is the `Answer`. Closing it, or setting `stop`, stops the answer."""
        return self._runner(question, recordings, conversation, options).events(stop or threading.Event())

    def _runner(self, question: str, recordings: Recordings, conversation: str | None, options: AskOptions) -> "Runner":
        from talktree.agent.runner import Runner

        given = dict(options)
        visitor, playhead, shown = (given.pop(name, None) for name in ("visitor", "playhead", "chapters_shown"))
        ids = scope_of(self._library, recordings).recordings
        workspace = Workspace(
            self._writer,
            scope_of(self._library, ids, **cast(Filters, given)),
            playhead=(None, playhead) if isinstance(playhead, int | float) else cast(Any, playhead),
            chapters_shown=cast(Any, shown),
            question=question_text(question),
        )
        return Runner(
            workspace, Conversations(self._library, str(visitor or "")), conversation, ids, options.get("collection")
        )

    def warm_up(self) -> None:
        """Load what the first question would wait for, by asking one of the latest recording with no chat model."""
        from talktree.models.answering import load_reader, load_reranker

        runner = self._runner("What was the price?", self._library.ids()[-1:], None, {})
        self._library.index.open()
        for language in self._library.languages(None):
            load_reranker(language)
            if language == "en":
                load_reader()
        replace(runner, workspace=replace(runner.workspace, writer=Writer(self._library))).answer()

    def apply(self, proposal: Proposal) -> None:
        """Make an edit that an answer has proposed."""
        if proposal.action not in get_args(EditAction):
            raise InputError(f"There is no edit named {proposal.action}.")
        edit = getattr(self, proposal.action)
        if len(proposal.arguments) != (1 if proposal.action in ("split_chapter", "merge_chapters") else 2):
            raise InputError(f"{proposal.action} takes another number of arguments.")
        edit(proposal.recording, *proposal.arguments)

    def tools(self) -> list[dict[str, Any]]:
        """The agent's read-only tools, as OpenAI describes functions, for another assistant to call."""
        from talktree.tools.catalog import TOOLS

        return [tool.schema() for tool in TOOLS.values() if not tool.in_chat_only]

    def run_tool(self, name: str, arguments: Mapping[str, Any]) -> ToolResult:
        """Call one of `tools` on the whole library."""
        from talktree.agent.citations import as_tool_result
        from talktree.tools.catalog import TOOLS

        if name not in TOOLS or TOOLS[name].in_chat_only:
            raise NotFoundError(f"There is no tool named {name}.")
        workspace = Workspace(self._writer, scope_of(self._library, None))
        return self._library.despite_removals(
            lambda: as_tool_result(self._library, TOOLS[name].run(workspace, arguments))
        )

    def suggestions(self, recordings: Recordings = None, collection: str | None = None) -> list[Suggestion]:
        """Questions that the latest recordings in scope answer."""
        library = self._library
        ids = scope_of(library, recordings, collection=collection).recordings
        latest = library.despite_removals(lambda: [library.load(entry.id) for entry in library.entries(ids)[:-4:-1]])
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
