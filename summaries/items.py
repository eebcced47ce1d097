from talktree.summaries.types import Item, Kind
from talktree.transcript.timeline import Span, Timeline


def find_items(timeline: Timeline, kind: Kind, span: Span) -> list[Item]:
    return []
