"""A question, taken apart: what it asks for, of whom, and where."""

import re
from typing import NamedTuple

from talktree.agent.router.classifier import Classifier, classifier
from talktree.agent.router.patterns import pattern, replaced
from talktree.agent.router.scope import Arguments, chapter_in, recordings_in, stretch_in
from talktree.models.embedder import ENGLISH, embedder_name
from talktree.retrieval.query import unmarked
from talktree.speakers.lookup import Mention, mentions
from talktree.tools.workspace import Workspace

_SEARCH_BONUS = 0.03
"""A question of fact that is sent elsewhere gets a wrong answer. A request that is searched for gets a near one."""
_UNSURE = 0.15
_LONGEST = 300
"""In characters. What is asked for shows by then."""
_CAPITALISED = re.compile(r"(?<=[\w,] )(?<!the )[A-ZÀ-Þ][a-zß-ÿ]+(?: [A-ZÀ-Þ][^\W\d_]+)*\b")


class Request(NamedTuple):
    intent: str
    text: str
    """The question without the words that say where to look."""
    people: list[str]
    where: Arguments


def understand(question: str, workspace: Workspace) -> Request:
    text, where = recordings_in(unmarked(" ".join(question.replace("’", "'").split())), workspace)
    shown = rest = text
    part: Arguments = {}
    if found := chapter_in(text, workspace) or stretch_in(text):
        match, part = found
        shown = replaced(text, match, "chapter 3" if "chapter" in part else "12:00")
        before = pattern(r"\b(?:in|of|from|for|during|at|around|within) $").sub("", text[: match.start()])
        rest = " ".join(f"{before} {text[match.end() :]}".split()).strip(" ,")
    settings = workspace.library.settings
    model = classifier(ENGLISH if settings.embedding_base_url else embedder_name(settings, "en"))
    intent, people = _intent(model, shown, workspace)
    if part and intent not in ("chapter", "stretch", "just_said", "edit"):
        intent, people = _intent(model, rest, workspace)
        if "start" in part and intent == "search" and _is_clock_time(text):
            rest, part = text, {}
    return Request(intent, rest or question, people, where | part)


def _is_clock_time(text: str) -> bool:
    """ "Is the launch at 10:30?" is not about that moment of the recording, as "what was said at 10:30?" is."""
    return bool(pattern(r"\d:\d\d").search(text)) and not pattern(r"\bsa(?:y|id)\b|mention|discuss|talk").search(text)


def _intent(model: Classifier, text: str, workspace: Workspace) -> tuple[str, list[str]]:
    if named := speakers_in(text, workspace):
        return _best(model, with_people(text, named, ["Alex", "Sam"])), [_name(text, each) for each in named]
    # A name that is no speaker's may be one that the user has got wrong. The tools tell that from a topic.
    if word := _CAPITALISED.search(text):
        intent = _best(model, f"{text[: word.start()]}Alex{text[word.end() :]}")
        if intent in ("said", "speaker_summary"):
            return intent, [word[0]]
    return _best(model, text), []


def _best(model: Classifier, text: str) -> str:
    scores = model.scores(text[:_LONGEST])
    scores["search"] = max(scores["search"] + _SEARCH_BONUS, _UNSURE)
    return max(scores, key=scores.__getitem__)


def speakers_in(text: str, workspace: Workspace) -> list[Mention]:
    return mentions(text, {name: None for entry in workspace.entries for name in entry.roster.known})


def _name(text: str, mention: Mention) -> str:
    """As it was typed, so that an ambiguous one can be asked about."""
    return re.sub(r"'[sS]?$", "", text[mention.start : mention.end])


def with_people(text: str, named: list[Mention], names: list[str]) -> str:
    """`text` with `names` in place of the first speakers that it names."""
    for mention, name in reversed(list(zip(named, names, strict=False))):
        text = text[: mention.start] + name + text[mention.start + len(_name(text, mention)) :]
    return text
