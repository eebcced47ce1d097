"""From a timeline to its outline, by the chosen method."""

import math

from talktree.chapters.outline import Outline
from talktree.chapters.treeseg import split_order
from talktree.models.chat import ChatModel
from talktree.models.embedder import Embedder
from talktree.transcript.timeline import Timeline


def build_outline(
    timeline: Timeline, method: str = "talktree", model: ChatModel | None = None, embedder: Embedder | None = None
) -> Outline:
    order = split_order(timeline.vectors, timeline.words.astype(float), 50)
    natural = min(len(order) + 1, max(1, round(math.sqrt(timeline.offsets[-1]) / 10)))
    return Outline.of(order, natural, timeline.offsets)
