"""Answering with a chat model: it picks the tools, writes the answer, and in a prompt apart picks the quotes."""

import re
from collections.abc import Iterable

from talktree.agent.context import Context
from talktree.agent.material import material_for
from talktree.agent.own_words import as_listed
from talktree.agent.planning import history_text, next_calls
from talktree.agent.quoting import with_quotes
from talktree.agent.state import Draft, Result, State
from talktree.errors import ModelError
from talktree.models.chat import CUT_NOTICE, ChatModel
from talktree.models.replies import Restart
from talktree.prompts import render
from talktree.results import Text
from talktree.tools.catalog import Call
from talktree.tools.evidence import Note
from talktree.tools.search import nothing_in
from talktree.transcript.terms import detect_language

NOT_FOUND = "NOT_FOUND"
_MOST_SEARCH_WORDS = 6000
_REFUSAL = re.compile(
    r"(?:I'm sorry[^.]{0,20}|unfortunately, )?the (?:\w+ ){0,2}(?:material|transcript|recording|text|excerpt)s? "
    r"(?:provided )?(?:does|do)(?: not|n't) (?:\w+ )?"
    r"(?:say|mention|answer|contain|provide|specify|include|discuss|state)[^.]*\.?",
    re.IGNORECASE,
)
_MARKDOWN = re.compile(r"\*\*|^#{1,6} +|^ +(?=[-*•] )", re.MULTILINE)


class WithModel:
    def __init__(self, model: ChatModel) -> None:
        self._model = model
        self._reply_tokens = min(model.budget.context // 7, 1500)
        self.search_words = min(model.budget.context // 2, _MOST_SEARCH_WORDS)

    def plan(self, state: State, context: Context) -> list[Call]:
        return next_calls(self._model, state, context)

    def answer(self, state: State, context: Context) -> Draft:
        results = state["results"]
        if results[0].failed or (state["plan"].plain and _in_english(results[0], context)):
            return as_listed(results[:1], context)
        model, question = self._model, state["question"]
        found = [result.evidence for result in results if not result.failed]
        history = history_text(model, context.history, model.budget.context // 8)
        fixed = {"question": question, "history": history, "marker": NOT_FOUND}
        room = model.budget.room(render("answer", summaries=" ", transcript=" ", **fixed), self._reply_tokens)
        if room < self._reply_tokens:
            raise ModelError("The question is too long for the model. Shorten it, or raise TALKTREE_CONTEXT_TOKENS.")
        material = material_for(model, question, found, room, context)
        prompt = render(
            "answer", summaries="\n".join(material.summaries), transcript="\n".join(material.transcript), **fixed
        )
        text = _streamed(model.stream(prompt, self._reply_tokens), context)
        if not text.removesuffix(CUT_NOTICE).strip():
            raise ModelError(f"{model.name} wrote no answer. If it reasons at length, raise TALKTREE_CONTEXT_TOKENS.")
        missing = Draft([Note(nothing_in(context.workspace))], False, material.basis)
        if text.lstrip('*`" ').startswith(NOT_FOUND) or _REFUSAL.fullmatch(text):
            said = text.partition(NOT_FOUND)[2].lstrip('*`".: \n-')
            draft = missing._replace(notes=[Note(said)]) if said and detect_language([question]) != "en" else missing
            context.emit(Text(draft.notes[0].text, replace=True))
            return draft
        text = re.sub(r"(?m)^[*•] ", "- ", _MARKDOWN.sub("", text.replace(NOT_FOUND, "")))
        doubtful = not any(evidence.found for evidence in found)
        notes = [Note(line) for line in text.splitlines()]
        return Draft(notes, True, material.basis, material.sources, unless_quoted=missing if doubtful else None)

    def quote(self, draft: Draft, context: Context) -> Draft:
        if draft.sources is None:
            return draft
        quoted = with_quotes(self._model, draft, context.workspace.library)
        if draft.unless_quoted and not any(note.quotes for note in quoted.notes):
            context.emit(Text(draft.unless_quoted.notes[0].text, replace=True))
            return draft.unless_quoted
        return quoted


def _in_english(result: Result, context: Context) -> bool:
    ids = list({place.recording for note in result.evidence.notes for place in note.quotes})
    return result.call.tool in ("speakers", "locate") or context.workspace.library.languages(ids) <= {"en"}


def _streamed(pieces: Iterable[str | Restart], context: Context) -> str:
    """Pass the text on as it comes, but not while it may be the marker."""
    text, shown = "", 0
    for piece in pieces:
        if isinstance(piece, Restart):
            text, shown = "", 0
            context.emit(Text("", replace=True))
        elif not NOT_FOUND.startswith((text := text + piece).lstrip('*`" ')[: len(NOT_FOUND)]):
            context.emit(Text(text[shown:]))
            shown = len(text)
    return text
