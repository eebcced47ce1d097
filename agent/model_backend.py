"""Answering with a chat model: it picks the tools, writes the answer, and in a separate prompt picks the quotes."""

import math
from collections.abc import Sequence
from functools import cached_property

from langchain_core.messages import AIMessage, AnyMessage

from talktree.agent.answer_context import AnswerContext, answer_context, whole_transcript
from talktree.agent.extractive_backend import ExtractiveBackend, as_listed, needs_model, routed
from talktree.agent.history import history_messages
from talktree.agent.numbered import NumberedTranscript
from talktree.agent.planner import ANSWER, SHOW, named_recordings, next_plan, scope_text
from talktree.agent.quoting import quoting_tokens, with_quotes
from talktree.agent.state import Draft, tool_results
from talktree.errors import ModelError
from talktree.models.chat import CUT_NOTICE, ChatModel
from talktree.models.replies import Restart
from talktree.prompts import render
from talktree.results import Text, Turn
from talktree.tools.evidence import Note
from talktree.tools.search import nothing_in
from talktree.tools.workspace import Workspace

_MOST_HISTORY_TOKENS = 16_000
_MOST_REPLY_TOKENS = 4000


class ModelBackend(ExtractiveBackend):
    """One of these lasts for one question."""

    _most_room = math.inf

    def __init__(self, workspace: Workspace, model: ChatModel, history: Sequence[Turn]) -> None:
        super().__init__(workspace)
        self._model, self._history = model, history
        self._context: AnswerContext | None = None

    @property
    def sources(self) -> set[str]:
        shown = self._context.transcript.places if self._context else ()
        return {*named_recordings(self.workspace), *(place.recording for place in shown)}

    @property
    def _reply_tokens(self) -> int:
        return min(self._model.budget.context // 7, _MOST_REPLY_TOKENS)

    @cached_property
    def _earlier(self) -> list[dict[str, str]]:
        budget = self._model.budget
        return history_messages(self._history, budget, min(budget.context // 8, _MOST_HISTORY_TOKENS))

    @cached_property
    def _room(self) -> int:
        """For the transcript and the tools' notes, in the answer prompt and in the quote prompt."""
        budget, start = self._model.budget, render("transcript", transcript=" ")
        answering = budget.room(start + self._request([" "]) + str(self._earlier), self._reply_tokens)
        quoting = budget.room(start + render("quote", question="", sentences=""), 2 * quoting_tokens(self._model) + 100)
        if answering < self._reply_tokens // 2:
            raise ModelError("The question is too long for the model. Shorten it, or give the model a larger context.")
        return int(min(answering, quoting, self._most_room))

    @cached_property
    def _whole(self) -> NumberedTranscript | None:
        """Everything in scope, if it fits with room to spare for what the tools list."""
        return whole_transcript(self._model, self.workspace, [self.workspace.scope], self._room * 7 // 8)

    def plan(self, messages: Sequence[AnyMessage]) -> AIMessage:
        plan = next_plan(self._model, self.workspace, self._history, messages, all_fits=self._whole is not None)
        has_evidence = self._whole or any(not result.evidence.failed for result in tool_results(messages))
        # A weak model may neither call a tool rightly nor say that it needs none. The router then stands in, once.
        stuck = not (
            plan.tool_calls or has_evidence or plan.text == ANSWER or any(m.response_metadata for m in messages)
        )
        return routed(self.workspace) if stuck else plan

    def answer(self, messages: Sequence[AnyMessage]) -> Draft:
        found = [result.evidence for result in tool_results(messages)]
        if found and messages[-1].text == SHOW:
            return as_listed(found[-1], self.workspace)
        self._context = context = answer_context(self._model, self.workspace, found, self._whole, self._room)
        chat = [
            {"role": "system", "content": render("transcript", transcript=context.transcript.text)},
            *self._earlier,
            {"role": "user", "content": self._request(context.notes)},
        ]
        text = ""
        for piece in self._model.stream(chat, self._reply_tokens):
            restart = isinstance(piece, Restart)
            text = "" if restart else f"{text}{piece}"
            self.workspace.emit(Text("" if restart else str(piece), replace=restart, markdown=True))
        if not text.removesuffix(CUT_NOTICE).strip():
            raise ModelError(f"{self._model.name} wrote no answer. If it reasons at length, give it a larger context.")
        return Draft([Note(text)], True, context.basis, markdown=True)

    def quote(self, draft: Draft) -> Draft:
        if not self._context:
            return draft
        quoted = with_quotes(self._model, self.workspace, self._context, draft)
        if any(note.quotes for note in quoted.notes):
            return quoted
        if quoted.found and any(note.unsupported for note in quoted.notes):  # Nothing bears out any of its claims.
            return quoted._replace(found=False, notes=[*quoted.notes, Note(""), Note(nothing_in(self.workspace))])
        return quoted._replace(basis="") if quoted.found else quoted  # Small talk drew on nothing.

    def _request(self, notes: Sequence[str]) -> str:
        scope = self._model.budget.clip(scope_text(self.workspace), self._model.budget.context // 20)
        return render("answer", scope=scope, notes="\n".join(notes), question=self.workspace.question)


class BuiltinBackend(ModelBackend):
    """The small model that runs on this machine. The router and the reader do better than it, except at writing."""

    _most_room = 1200  # It reads about 30 tokens a second on two cores.

    def plan(self, messages: Sequence[AnyMessage]) -> AIMessage:
        return ExtractiveBackend.plan(self, messages)

    def answer(self, messages: Sequence[AnyMessage]) -> Draft:
        return super().answer(messages) if needs_model(messages) else ExtractiveBackend.answer(self, messages)
