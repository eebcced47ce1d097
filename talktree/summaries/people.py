"""Tell the names of those present from the names of what they talk about."""

import re

import numpy as np

from talktree.summaries.parsed import Parsed
from talktree.summaries.tables import Flags

_ADDRESSED = re.compile(r"P(?:(?<![^.,]P)(?=,.{0,2}S)|(?<=,P)(?=,\.))")
_LEAST_SHARE = 1 / 6
"""A name is a person's if it is said to someone at least this often."""


def people(parsed: Parsed) -> Flags:
    """Which words are in the speakers' labels, or are names that are greeted, introduced or addressed."""
    labels = {form for label in parsed.timeline.labels for word in re.findall(r"\w+", label) for form in _forms(word)}
    labelled = parsed.where(labels.__contains__)
    names = parsed.are("NP" if parsed.language == "de" else "P") & parsed.where(str.istitle)
    called = np.zeros(len(names) + 1, bool)
    after = parsed.find(parsed.wording.introduction)[1]
    called[after + parsed.are(",")[after]] = True
    called[[match.start() for match in _ADDRESSED.finditer(parsed.tags)]] = True
    found = (called[:-1] | labelled) & names
    found |= (np.roll(found, 1) | np.roll(found & labelled, -1)) & names  # The rest of a full name.
    often = np.bincount(parsed.ids, found) >= _LEAST_SHARE * np.bincount(parsed.ids)
    return labelled | often[parsed.ids]


def _forms(word: str) -> set[str]:
    return {form for form in (word, word.title()) if not form.islower()}
