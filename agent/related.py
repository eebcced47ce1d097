"""What to ask next: questions from the passages that are most like the answer, and that it didn't quote."""

import numpy as np

from talktree.errors import ModelError
from talktree.results import Answer
from talktree.tools.workspace import Workspace
from talktree.transcript.timeline import Place, Span, unit

_PASSAGES = 4
_MOST = 3
_ON_TOPIC = 0.75
"""How like the answer a passage must be, as a share of the likest."""


def related_questions(workspace: Workspace, answer: Answer) -> list[str]:
    if not answer.quotes or not answer.found:
        return []
    loaded = workspace.library.load(answer.quotes[0].recording)
    quoted = [Span(*quote.lines) for quote in answer.quotes if quote.recording == loaded.id]
    within = Place(loaded.id, workspace.span(loaded))
    similarity = loaded.rows.vectors[: len(loaded.passages)] @ unit(
        np.sum([loaded.timeline.vector(span) for span in quoted], axis=0)
    )
    least = _ON_TOPIC * similarity.max()
    ranked = (loaded.passages[at] for at in np.argsort(-similarity) if similarity[at] >= least)
    near = [span for span in ranked if within.overlaps(Place(loaded.id, span))][:_PASSAGES]
    candidates = [(loaded.timeline, loaded.digest, span) for span in near]
    try:
        return workspace.writer.related(workspace.question, answer.text, candidates, [loaded.names] * len(near))[:_MOST]
    except ModelError:  # The answer is complete without them.
        return []
