"""Find quotes for a chat model's answer. The model picks line numbers; words and times come from the transcript."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np
from pydantic import BaseModel

from talktree.agent.answer_context import AnswerContext
from talktree.agent.citations import merged
from talktree.agent.numbered import NumberedTranscript, widened
from talktree.agent.sentences import claim_text, sentences_of
from talktree.agent.state import Draft
from talktree.models.chat import ChatModel
from talktree.models.checking import supported
from talktree.prompts import render
from talktree.tools.phrasing import heading
from talktree.tools.read import turns
from talktree.tools.workspace import Workspace
from talktree.transcript.terms import term_id, terms
from talktree.transcript.timeline import Place, Span
from talktree.transcript.words import count_words

_MOST_LINES = 6
_CLOSEST = 3
_FEWEST_WORDS, _ON_TOPIC = 4, 0.6
_CONTEXT_LINES = 2
_LIKE_ENOUGH = 0.5
"""A line that the model didn't choose must be this like a claim. Any line "shows" that something wasn't said."""


class _Choice(BaseModel):
    sentence: int
    claim: Literal["yes", "partly", "no"]
    lines: list[int] = []


class _Choices(BaseModel):
    answered: bool = True
    sentences: list[_Choice]


class _Support(NamedTuple):
    """What the model says of one sentence."""

    claim: str = "yes"
    lines: list[Place] | None = None
    """None where its reply says nothing usable."""


def quoting_tokens(model: ChatModel) -> int:
    """How many tokens of sentences one quote prompt takes, and as many again for its reply."""
    return min(model.budget.context // 12, 1500)


def with_quotes(model: ChatModel, workspace: Workspace, context: AnswerContext, draft: Draft) -> Draft:
    pieces = list(sentences_of("\n".join(note.text for note in draft.notes)))
    notes = [note for note, _ in pieces]
    claims = {at: claim_text(note.text) for at, (note, may_be_claim) in enumerate(pieces) if may_be_claim}
    sources = [*context.transcript.places, *context.unseen]
    if model.builtin:  # It calls every sentence a claim, and is slow to say so.
        chosen, answered = {at: _Support("no") for at in claims if not _on_topic(workspace, claims[at], sources)}, True
    else:
        chosen, answered = _chosen_lines(model, workspace, context, claims)
    background = " ".join([workspace.question, *context.notes, context.transcript.text])
    for at, claim in claims.items():
        kind, lines = chosen.get(at, _Support())
        if kind == "no":
            continue
        if lines is None or len(lines) > _MOST_LINES:  # A weak model gives no usable choice, or chooses every line.
            closest = _closest(workspace, claim, lines or sources, _LIKE_ENOUGH)
            options = [closest[:count] for count in range(1, len(closest) + 1)]
        else:
            options = [lines] if lines else []
        lines = next(
            (option for option in options if _bears_out(workspace, claim, option, background, kind == "partly")), []
        )
        quotes = [Place(id, turn) for id, span in merged(lines) for turn in turns(workspace.library.load(id), span)]
        notes[at] = notes[at]._replace(quotes=quotes, unsupported=not quotes)
    return draft._replace(notes=notes, found=answered)


def _chosen_lines(
    model: ChatModel, workspace: Workspace, context: AnswerContext, claims: dict[int, str]
) -> tuple[dict[int, _Support], bool]:
    """The support for each sentence, and whether the question was answered."""
    keys, texts, tokens = list(claims), list(claims.values()), quoting_tokens(model)

    def ask(part: range) -> tuple[dict[int, _Support], bool]:
        transcript = context.transcript
        if context.unseen:
            transcript = _nearby(model, workspace, [texts[at] for at in part], [*transcript.places, *context.unseen])
        sentences = "\n".join(f"{number}. {texts[at]}" for number, at in enumerate(part, 1))
        question = model.budget.clip(workspace.question, 100)
        chat = [
            {"role": "system", "content": render("transcript", transcript=transcript.text)},
            {"role": "user", "content": render("quote", question=question, sentences=sentences)},
        ]
        reply, known = model.ask(chat, _Choices, tokens) or _Choices(sentences=[]), transcript.sentences
        return {
            keys[part[choice.sentence - 1]]: _Support(choice.claim, [known[n - 1] for n in choice.lines])
            for choice in reply.sentences
            if 0 < choice.sentence <= len(part) and all(0 < n <= len(known) for n in choice.lines)
        }, reply.answered

    # The reply takes about 30 tokens for each sentence, however short that is.
    parts = list(model.budget.parts([text if len(text) > 150 else " a" * 30 for text in texts], tokens))
    replies = model.map(ask, parts)
    chosen = {at: support for choices, _ in replies for at, support in choices.items()}
    return chosen, not replies or replies[0][1]


def _nearby(
    model: ChatModel, workspace: Workspace, claims: Sequence[str], sources: Sequence[Place]
) -> NumberedTranscript:
    """The lines most like `claims`, for an answer that rests on more transcript than fits."""
    room = model.budget.room(render("quote", question="", sentences=""), 2 * quoting_tokens(model) + 200)
    closest = [_closest(workspace, claim, sources) for claim in claims]
    for count, neighbours in ((_CLOSEST, 1), (_CLOSEST, 0), (1, 0)):
        places = widened(
            workspace.library, workspace.scope, [p for lines in closest for p in lines[:count]], neighbours
        )
        if model.budget.count((transcript := NumberedTranscript(workspace.library, places)).text) <= room:
            break
    return transcript


def _closest(workspace: Workspace, claim: str, sources: Sequence[Place], least: float = -1) -> list[Place]:
    """The lines of `sources` that are most like `claim` in meaning and in words, best first."""
    library, scored = workspace.library, []
    ids = list(dict.fromkeys(place.recording for place in sources))
    vectors = {name: embedder.embed([claim])[0] for name, embedder in library.embedders(ids).items()}
    for loaded in map(library.load, ids):
        timeline = loaded.timeline
        numbers = np.array([n for place in sources if place.recording == loaded.id for n in range(*place.span)])
        wanted = list({term_id(term) for term in terms(claim, timeline.language)})
        holders = timeline.postings.sentences[np.isin(timeline.postings.terms, wanted)]
        shared = np.minimum(np.bincount(holders, minlength=len(timeline)) / max(len(wanted), 1), 1)
        scores = timeline.vectors[numbers] @ vectors[loaded.embedder] + 0.5 * shared[numbers]
        scored += [(scores[at], loaded.id, int(numbers[at])) for at in np.argsort(-scores)[:_CLOSEST]]
    best = sorted(scored, reverse=True)[:_CLOSEST]
    return [Place(id, Span(number, number + 1)) for score, id, number in best if score >= least]


def _on_topic(workspace: Workspace, sentence: str, sources: Sequence[Place]) -> bool:
    """Whether it has a figure, or is a whole sentence that is like something that was said, as greetings aren't."""
    is_whole = count_words(sentence) >= _FEWEST_WORDS and sentence[-1] in ".!"
    return any(map(str.isdigit, sentence)) or (is_whole and bool(_closest(workspace, sentence, sources, _ON_TOPIC)))


def _bears_out(workspace: Workspace, claim: str, lines: Sequence[Place], background: str, partly: bool) -> bool:
    """A line often leaves its subject to the lines before it, so those are read if it doesn't do alone."""
    library = workspace.library
    entries = library.entries(list(dict.fromkeys(line.recording for line in lines)))
    speakers = {name for entry in entries for name in entry.roster.shown}
    headings = " ".join(map(heading, entries))
    for places in (lines, widened(library, workspace.scope, lines, _CONTEXT_LINES)):
        spoken = [library.load(id).line(number) for id, span in merged(places) for number in range(*span)]
        if supported(
            claim,
            [(line.speaker, line.text) for line in spoken],
            entries[0].language,
            speakers,
            background,
            heading=headings,
            partly=partly,
        ):
            return True
    return False
