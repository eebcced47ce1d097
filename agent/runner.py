"""Run the graph for one question, with the memory of its conversation."""

import queue
import threading
from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass, replace
from typing import cast

from langchain_core.messages import HumanMessage
from langchain_core.runnables import RunnableConfig
from langsmith import tracing_context
from pydantic import TypeAdapter

from talktree.agent.extractive_backend import ExtractiveBackend
from talktree.agent.graph import graph
from talktree.agent.memory import remembered
from talktree.agent.state import Backend, Context, Result, State, tool_results
from talktree.library.conversations import Conversations
from talktree.models.connection import ContextError
from talktree.models.hub import download_progress
from talktree.results import Answer, Event, Step, Turn
from talktree.tools.evidence import Memory
from talktree.tools.workspace import Workspace

_MEMORY = TypeAdapter(Memory)
_RECALLED_TURNS = 20
_MOST_SEARCH_WORDS = 6000


class _StoppedError(Exception):
    pass


@dataclass(frozen=True)
class Runner:
    workspace: Workspace
    conversations: Conversations
    conversation: str | None
    recordings: Sequence[str] | None
    collection: str | None
    """These two are what the user chose, before any other filter. The conversation is listed under them."""

    def answer(
        self, listener: Callable[[Event], None] = lambda event: None, stop: threading.Event | None = None
    ) -> Answer:
        history, stored = (
            self.conversations.recall(self.conversation, _RECALLED_TURNS) if self.conversation else ([], {})
        )
        memory, steps = _MEMORY.validate_python(stored), list[str]()

        def emit(event: Event) -> None:
            if stop and stop.is_set():
                raise _StoppedError
            if isinstance(event, Step) and not event.is_progress:
                steps.append(event.text)
            listener(event)

        def run() -> tuple[Backend, State]:
            steps.clear()
            return _run(replace(self.workspace, memory=memory, emit=emit), history, stop or threading.Event())

        try:
            backend, state = self.workspace.library.despite_removals(run)
        except ContextError:  # The server has said what its context really is, so the prompts now fit.
            backend, state = self.workspace.library.despite_removals(run)
        answer, results = state["answer"], tool_results(state["messages"])
        if self.conversation and not (stop and stop.is_set()):
            memory = remembered(memory, results, answer)
            sources = backend.sources | _sources(self.workspace, results, answer) | {memory.recording or ""} - {""}
            turn = Turn(self.workspace.question, answer, steps)
            self.conversations.add(
                self.conversation,
                turn,
                sources,
                _MEMORY.dump_python(memory, mode="json"),
                self.recordings,
                self.collection,
            )
        return answer

    def events(self, stop: threading.Event) -> Generator[Event, None, None]:
        """The graph runs in a thread of its own, so that closing this doesn't wait for a slow model."""
        waiting: queue.SimpleQueue[Event | BaseException] = queue.SimpleQueue()

        def run() -> None:
            try:
                waiting.put(self.answer(waiting.put, stop))
            except BaseException as error:
                waiting.put(error)

        threading.Thread(target=run, daemon=True).start()
        try:
            while not isinstance(event := waiting.get(), Answer):
                if stop.is_set():
                    return
                if isinstance(event, BaseException):
                    raise event
                yield event
            yield event
        finally:
            stop.set()


def _run(workspace: Workspace, history: Sequence[Turn], stop: threading.Event) -> tuple[Backend, State]:
    backend = _backend(workspace, history, stop)
    # One tool at a time: each uses every core, and their steps are shown in order.
    config = RunnableConfig(configurable={"workspace": backend.workspace}, max_concurrency=1)
    downloads = download_progress(lambda text, share: workspace.emit(Step("download", f"{text}, once: {share:.0%}")))
    # LANGSMITH_TRACING in the environment is not consent to send text there.
    with tracing_context(enabled=False), workspace.writer.answering(), downloads:
        start = State(messages=[HumanMessage(workspace.question)])
        return backend, cast(State, graph().invoke(start, config, context=Context(backend)))


def _backend(workspace: Workspace, history: Sequence[Turn], stop: threading.Event) -> Backend:
    """The back end is chosen here, and nowhere else."""
    if not (model := workspace.writer.model) or not workspace.entries:
        return ExtractiveBackend(workspace)
    from talktree.agent.model_backend import BuiltinBackend, ModelBackend

    model = model.watched(stop, lambda what: workspace.emit(Step("model", what)))
    if model.builtin:
        return BuiltinBackend(workspace, model, history)
    return ModelBackend(replace(workspace, words=min(model.budget.context // 2, _MOST_SEARCH_WORDS)), model, history)


def _sources(workspace: Workspace, results: Sequence[Result], answer: Answer) -> set[str]:
    """The recordings whose title, names or words the turn may hold. It is removed with any of them."""
    sources = {quote.recording for quote in answer.quotes} | {moment.recording for moment in answer.moments}
    for evidence in (result.evidence for result in results):
        entries = workspace.within(evidence.scope or workspace.scope).entries
        if len(entries) == 1 or not evidence.searched:
            sources |= {entry.id for entry in entries}
        sources |= {place.recording for place in evidence.passages}
    return sources
