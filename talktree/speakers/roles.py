"""Tell an interview's hosts from its guests by how they talk, since its words name past and future guests as well."""

from collections import Counter
from collections.abc import Sequence
from typing import Literal

from talktree.transcript.types import Sentence

Role = Literal["host", "guest"]
_LEAST_SHARE = 0.05
_LEAST_QUESTIONS = 3
_TAG_WORDS = 3
"""Shorter questions, such as "Right?", ask nothing."""
_HOST, _GUEST = 1 / 2, 1 / 3
"""Questions for each word spoken, as a share of those of the speaker who asks most."""


def roles_of(sentences: Sequence[Sentence]) -> dict[str, Role]:
    """For each label whose role is plain. Empty unless some ask and others answer at length."""
    words: Counter[str] = Counter()
    questions: Counter[str] = Counter()
    for said in sentences:
        if said.speaker is not None:
            words[said.speaker] += said.words
            questions[said.speaker] += said.text.endswith(("?", "？", "؟")) and said.words > _TAG_WORDS
    rates = {label: questions[label] / count for label, count in words.items() if count > _LEAST_SHARE * words.total()}
    most = max((rate for label, rate in rates.items() if questions[label] >= _LEAST_QUESTIONS), default=0)
    hosts: dict[str, Role] = {label: "host" for label, rate in rates.items() if rate >= _HOST * most > 0}
    guests: dict[str, Role] = {label: "guest" for label, rate in rates.items() if rate < _GUEST * most}
    return hosts | guests if guests else {}
