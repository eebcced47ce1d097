"""Earlier turns, as the messages of a chat."""

import re
from collections.abc import Sequence

from talktree.models.budget import Budget
from talktree.results import Turn

_CITATION = re.compile(r" \[(?:\d+|no quote)\]")


def history_messages(turns: Sequence[Turn], budget: Budget, room: int) -> list[dict[str, str]]:
    """As many whole turns as fit `room` tokens, counting back from the last. That one is shortened if it has to be."""
    messages: list[dict[str, str]] = []
    for turn in reversed(turns):
        question, answer = turn.question, _CITATION.sub("", turn.answer.text)
        if (size := budget.count(question) + budget.count(answer) + 10) > room:
            if messages:
                break
            question, answer = budget.clip(question, room // 3), budget.clip(answer, room // 2)
        messages = [{"role": "user", "content": question}, {"role": "assistant", "content": answer}, *messages]
        room -= size
    return messages
