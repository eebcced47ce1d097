"""What is remembered of a turn, so that "she", "why?" and "the third" have a meaning in the next one."""

from collections.abc import Sequence
from dataclasses import replace

from talktree.agent.state import Result
from talktree.results import Answer
from talktree.tools.evidence import Memory
from talktree.transcript.timeline import Place, Span

_REMEMBERED_QUOTES = 40


def remembered(memory: Memory, results: Sequence[Result], answer: Answer) -> Memory:
    quoted = [Place(quote.recording, Span(*quote.lines)) for quote in answer.quotes][:_REMEMBERED_QUOTES]
    if not (results := [result for result in results if not result.evidence.failed]):
        return replace(memory, quoted=quoted or memory.quoted)
    tool, arguments, evidence = results[-1]
    recording = evidence.recording or next((place.recording for place in quoted), memory.recording)
    speaker = str(arguments.get("speaker") or "") or next((quote.speaker for quote in answer.quotes), memory.speaker)
    if recording != memory.recording or (evidence.chapters and "chapter" not in arguments):
        memory = replace(memory, chapters={}, listed=[])
    memory = replace(memory, recording=recording, speaker=speaker)
    if tool == "follow_up":
        return replace(memory, quoted=[*quoted, *memory.quoted][:_REMEMBERED_QUOTES])
    return replace(
        memory,
        tool=tool,
        arguments=arguments,
        topic=evidence.topic or str(arguments.get("query", "")),
        quoted=quoted,
        chapters=memory.chapters | evidence.chapters,
        listed=list(evidence.chapters) or memory.listed,
    )
