"""Find quotes for a model's answer. The model picks line numbers; the words and times come from the transcript."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from pydantic import BaseModel

from talktree.agent.composing import merged
from talktree.agent.state import Draft
from talktree.library.library import Library
from talktree.models.chat import CUT_NOTICE, ChatModel
from talktree.prompts import render
from talktree.summaries.claims import supported
from talktree.tools.evidence import Note, Place
from talktree.tools.read import turns
from talktree.transcript.sentences import split_sentences
from talktree.transcript.terms import detect_language, term_id, terms
from talktree.transcript.timeline import Span, Vectors
from talktree.transcript.types import Transcript, Utterance

_MATCHES = 4
_MOST_LINES = 3
_REPLY_TOKENS = 400
_CLAIMS_A_PROMPT = 12
_CHOSEN_SHARE, _UNCHOSEN_SHARE = 0.25, 0.6
"""How many of a claim's terms its quotes must have: those that the model chose, and those found without it."""
_ALIKE = 0.6
_BULLET = re.compile(r"(?:- |\d{1,3}[.)] )?")


class _Choice(BaseModel):
    claim: int
    lines: list[int]


class _Choices(BaseModel):
    claims: list[_Choice]


class _Line(NamedTuple):
    recording: str
    number: int
    similarity: float


class _Claim(NamedTuple):
    text: str
    lines: list[_Line]
    """The transcript that is most like it, best first, each match followed by its neighbours."""


def with_quotes(model: ChatModel, draft: Draft, library: Library) -> Draft:
    notes = [part for note in draft.notes for part in _sentences(note.text)]
    places = [at for at, note in enumerate(notes) if _is_claim(note.text)]
    texts = [notes[at].text[len(_bullet(notes[at].text)) :] for at in places]
    claims = _claims(library, texts, draft.sources or ())
    chosen, language = _chosen(model, library, claims), detect_language(texts or [""])
    unsupported = []
    for at, claim, lines in zip(places, claims, chosen, strict=True):
        notes[at] = notes[at]._replace(quotes=_verified(library, claim, lines, language))
        if not notes[at].quotes:
            notes[at] = notes[at]._replace(unsupported=True)
            unsupported.append(claim.text)
    return draft._replace(notes=notes, unsupported=unsupported)


def _bullet(line: str) -> str:
    return match[0] if (match := _BULLET.match(line)) else ""


def _sentences(line: str) -> list[Note]:
    bullet = _bullet(line)
    texts = [sentence.text for sentence in split_sentences(Transcript((Utterance(None, line[len(bullet) :]),)))]
    return [Note(bullet * (not at) + text, joined=at > 0) for at, text in enumerate(texts)] or [Note(line)]


def _is_claim(text: str) -> bool:
    return bool(terms(text, "en")) and not text.rstrip().endswith((":", "：")) and text != CUT_NOTICE.strip()


def _claims(library: Library, texts: Sequence[str], sources: Sequence[Place]) -> list[_Claim]:
    ids = list(dict.fromkeys(place.recording for place in sources))
    vectors = {name: embedder.embed(texts) for name, embedder in library.embedders(ids).items() if texts}
    claims = []
    for at, text in enumerate(texts):
        found = (m for id in ids for m in _matches(library, id, text, vectors[library.load(id).embedder][at], sources))
        best = sorted(found, key=lambda match: -match[0])[:_MATCHES]
        claims.append(_Claim(text, list(dict.fromkeys(line for _, lines in best for line in lines))))
    return claims


def _matches(
    library: Library, id: str, text: str, vector: Vectors, sources: Sequence[Place]
) -> Iterator[tuple[float, list[_Line]]]:
    timeline = library.load(id).timeline
    allowed = np.zeros(len(timeline) + 1, bool)
    for place in sources:
        allowed[slice(*place.span)] |= place.recording == id
    wanted = {term_id(term) for term in terms(text, timeline.language)}
    holders = timeline.postings.sentences[np.isin(timeline.postings.terms, list(wanted))]
    similarity = timeline.vectors @ vector
    scores = similarity + 0.5 * np.minimum(np.bincount(holders, minlength=len(timeline)) / max(len(wanted), 1), 1)
    numbers = np.flatnonzero(allowed)
    for best in numbers[np.argsort(-scores[numbers])[:_MATCHES]].tolist():
        yield scores[best], [_Line(id, n, float(similarity[n])) for n in (best, best + 1, best - 1) if allowed[n]]


def _chosen(model: ChatModel, library: Library, claims: Sequence[_Claim]) -> list[list[_Line] | None]:
    """The lines that the model picks for each claim. None where its reply says nothing usable of that claim."""
    lines = sorted({line[:2] for claim in claims for line in claim.lines})
    numbers = {line: number for number, line in enumerate(lines, 1)}
    room = model.budget.room(render("quote", claims=""), _REPLY_TOKENS)

    def block(at: int) -> str:
        shown = [f"[{numbers[key]}] {_spoken(library, *key)}" for key in (line[:2] for line in claims[at].lines)]
        fitting = next(model.budget.parts([claims[at].text, *shown], room - 10))
        kept = sorted(shown[: fitting.stop - 1], key=lambda line: int(line[1 : line.index("]")]))
        return "\n".join([f"Claim {at + 1}: {claims[at].text}", *kept, ""])

    def ask(part: range) -> list[_Choice]:
        prompt = render("quote", claims="\n".join(blocks[part.start : part.stop]))
        reply = model.ask(prompt, _Choices, _REPLY_TOKENS)
        return reply.claims if reply else []

    blocks = [block(at) for at in range(len(claims))] if lines else []
    parts = [
        part[at : at + _CLAIMS_A_PROMPT]
        for part in model.budget.parts(blocks, room)
        for at in range(0, len(part), _CLAIMS_A_PROMPT)
    ]
    picks = {choice.claim - 1: choice.lines for choices in model.map(ask, parts) for choice in choices}
    return [
        [] if picks.get(at) == [] else [line for line in claim.lines if numbers[line[:2]] in picks.get(at, ())] or None
        for at, claim in enumerate(claims)
    ]


def _spoken(library: Library, id: str, number: int) -> str:
    loaded = library.load(id)
    return ": ".join(filter(None, [loaded.speaker(number), loaded.timeline.sentences[number].text]))


def _verified(library: Library, claim: _Claim, chosen: list[_Line] | None, language: str) -> list[Place]:
    """The model's choice if it bears the claim out, or else the best matches if they plainly do."""
    if chosen == []:
        return []
    for lines, share in _options(library, claim, chosen):
        entries = library.entries([line.recording for line in lines])
        known = [f"{entry.shown_title} {entry.date or ''}" for entry in entries]
        source = " ".join([*known, *(_spoken(library, *line[:2]) for line in lines)])
        # A translation or a close paraphrase shares few words with its source, and must still keep its numbers.
        reworded = share == _CHOSEN_SHARE and (language != entries[0].language or lines[0].similarity > _ALIKE)
        if supported(
            claim.text, source + f" {re.sub(r'[0-9]', '', claim.text)}" * reworded, entries[0].language, share
        ):
            return list(_quotes(library, sorted(lines)))
    return []


def _options(library: Library, claim: _Claim, chosen: list[_Line] | None) -> Iterator[tuple[list[_Line], float]]:
    """The lines to try, in order, each with the share of the claim's terms that they must have."""
    if chosen:
        if needed := _needed(library, claim, chosen):
            yield needed, _CHOSEN_SHARE
        yield chosen[:_MOST_LINES], _CHOSEN_SHARE
    matching = _needed(library, claim, claim.lines)
    yield from ((matching[:count], _UNCHOSEN_SHARE) for count in range(1, len(matching) + 1))


def _needed(library: Library, claim: _Claim, lines: Sequence[_Line]) -> list[_Line]:
    """The fewest of `lines` that hold the words which they share with the claim. Weak models choose every line."""
    shared = {}
    for line in lines:
        language = library.store.entry(line.recording).language
        shared[line] = set(terms(claim.text, language)).intersection(terms(_spoken(library, *line[:2]), language))
    needed: list[_Line] = []
    while len(needed) < _MOST_LINES and any(shared.values()):
        best = max(shared, key=lambda line: len(shared[line]))
        if needed and len(shared[best]) == 1 and min(shared[best]).isalpha():  # One more word is chance.
            break
        needed.append(best)
        shared = {line: words - shared[best] for line, words in shared.items()}
    return needed


def _quotes(library: Library, lines: Sequence[_Line]) -> Iterator[Place]:
    for id, span in merged([Place(line.recording, Span(line.number, line.number + 1)) for line in lines]):
        yield from (Place(id, turn) for turn in turns(library.load(id), span))
