"""Run the graph for one question, with the memory of its conversation."""

import queue
import threading
from collections.abc import Callable, Generator
from dataclasses import dataclass, replace
from typing import cast

from langsmith import tracing_context
from pydantic import TypeAdapter

from talktree.agent.context import Context, Mind
from talktree.agent.graph import graph
from talktree.agent.own_words import OwnWords
from talktree.agent.state import State
from talktree.library.conversations import Asked, Conversations
from talktree.library.library import Library
from talktree.library.search import Scope
from talktree.library.writing import Writing
from talktree.results import Answer, Event, Step, Turn
from talktree.tools.evidence import Memory, Place
from talktree.tools.workspace import Workspace
from talktree.transcript.timeline import Span

_MEMORY = TypeAdapter(Memory)
_RECALLED_TURNS = 4
_REMEMBERED_QUOTES = 40


class _StoppedError(Exception):
    pass


@dataclass(frozen=True)
class Asking:
    writing: Writing
    question: str
    scope: Scope
    asked: Asked
    conversations: Conversations
    conversation: str | None
    playhead: tuple[str | None, float] | None

    def answer(self, listener: Callable[[Event], None] = lambda event: None) -> Answer:
        history, remembered = (
            self.conversations.recall(self.conversation, _RECALLED_TURNS) if self.conversation else ([], {})
        )
        memory = _MEMORY.validate_python(remembered)
        mind = _mind(self.writing)
        steps = []

        def emit(event: Event) -> None:
            if isinstance(event, Step):
                steps.append(event.text)
            listener(event)

        workspace = Workspace(self.writing, self.scope, memory, self.playhead, mind.search_words, self.question, emit)
        context = Context(mind, workspace, history, emit)
        # LANGSMITH_TRACING in the environment is not consent to send text there.
        with tracing_context(enabled=False):
            state = cast(State, graph().invoke(State(question=self.question), context=context))
        answer = state["answer"]
        listener(answer)
        if self.conversation:
            memory = _remembered(memory, state)
            sources = {quote.recording for quote in answer.quotes} | {moment.recording for moment in answer.moments}
            sources |= {place.recording for place in state["draft"].sources or ()} | set(
                filter(None, [memory.recording])
            )
            turn = Turn(self.question, answer, steps)
            self.conversations.add(
                self.conversation, turn, self.asked, sources, _MEMORY.dump_python(memory, mode="json")
            )
        return answer

    def events(self) -> Generator[Event, None, None]:
        """The graph runs in a thread of its own, so that closing this doesn't wait for a slow model."""
        waiting: queue.SimpleQueue[Event | BaseException] = queue.SimpleQueue()
        stopped = threading.Event()

        def listener(event: Event) -> None:
            if stopped.is_set():
                raise _StoppedError
            if not isinstance(event, Answer):  # That is sent once it is stored.
                waiting.put(event)

        def run() -> None:
            try:
                waiting.put(self.answer(listener))
            except BaseException as error:
                waiting.put(error)

        threading.Thread(target=run, daemon=True).start()
        try:
            while not isinstance(event := waiting.get(), Answer):
                if isinstance(event, BaseException):
                    raise event
                yield event
            yield event
        finally:
            stopped.set()


def _mind(writing: Writing) -> Mind:
    if not writing.model:
        return OwnWords()
    from talktree.agent.with_model import WithModel

    return WithModel(writing.model)


def warm_up(library: Library) -> None:
    """Ask a question of the latest recording, with no chat model, which loads everything that a question needs."""
    library.embedder("en")
    library.index.open()
    scope, conversations = Scope(tuple(library.ids()[-1:])), Conversations(library, "")
    Asking(Writing(library), "What was the result?", scope, Asked(None, None), conversations, None, None).answer()


def _remembered(memory: Memory, state: State) -> Memory:
    answer = state["answer"]
    if not (results := [result for result in state["results"] if not result.failed]):
        return memory
    (tool, arguments), evidence = results[0].call, results[0].evidence
    quoted = [Place(quote.recording, Span(*quote.lines)) for quote in answer.quotes]
    recording = evidence.recording or next((place.recording for place in quoted), memory.recording)
    speaker = arguments.get("speaker") or next((quote.speaker for quote in answer.quotes), memory.speaker)
    if recording != memory.recording or (evidence.chapters and "chapter" not in arguments):
        memory = replace(memory, chapters={}, listed=[])
    memory = replace(memory, recording=recording, speaker=speaker)
    if tool == "follow_up":
        return replace(memory, quoted=[*quoted, *memory.quoted][:_REMEMBERED_QUOTES])
    return replace(
        memory,
        tool=tool,
        arguments=arguments,
        topic=arguments.get("query", ""),
        quoted=quoted[:_REMEMBERED_QUOTES],
        chapters=memory.chapters | evidence.chapters,
        listed=list(evidence.chapters) or memory.listed,
    )
