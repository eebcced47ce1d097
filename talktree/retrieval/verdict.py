"""Whether a recording answers a question at all: what speaks for it, and what the question asks that is never said."""

import re

import numpy as np

from talktree.retrieval.answer_kinds import COUNTED, gives
from talktree.retrieval.keywords import Keyword, Keywords, asked_in, match
from talktree.retrieval.network import predict
from talktree.retrieval.signals import Signals
from talktree.transcript.timeline import Vectors

# People put abstract words and verbs in their own way, but they call a thing by its name.
_ABSTRACT = re.compile(
    r"(?:[ts]ions?|ments?|it(?:y|ies)|ness|[ae]n(?:ces?|t)|ive|al|ic|ly|ed|ing|i[sz]e|able|ous|ful|ate)$"
)
_FULL_NAME = re.compile(r"(?<=\s)[A-Z][a-z]+(?: [A-Z][a-z]*)+")


def answer_odds(signals: Signals) -> float:
    """Log odds, which are comparable between recordings. Above 0, the recording answers."""
    return float(predict("verdict", verdict_features(signals)[:, None])[0, 0])


def verdict_features(signals: Signals) -> Vectors:
    query, timeline, allowed = signals.query, signals.timeline, signals.allowed
    near = signals.keywords.near * allowed
    weights = np.array([word.weight for word in signals.keywords.words], np.float32)
    fit = np.where(allowed, signals.similarity + weights @ near / max(weights.sum(), 1e-9), -np.inf)
    context = [
        np.log(np.clip(timeline.words[allowed].sum(), 300, 10_000) / 3000) / 2,
        np.log1p(weights.sum()),
        query.broad,
        bool(query.setting),
        bool(signals.people),
        asked_in(query.topic, timeline.language) != timeline.language,
    ]
    gaps = _gaps(signals, _unsaid(signals, signals.keywords._replace(counts=near)))
    return np.array([fit.max(), *_support(signals), _lacks_fact(signals, fit), *gaps, *context], np.float32)


def _support(signals: Signals) -> list[float]:
    allowed, setting = signals.allowed, signals.setting_keywords
    similarity = np.sort(signals.similarity[allowed])
    distinctive = np.sort(signals.meaning.scaled(signals.apart(signals.query.topic)[allowed]))
    of_setting = sum(word.weight for word, row in zip(setting.words, setting.counts, strict=True) if row.any())
    return [
        float(similarity[-5:].mean()),
        float(distinctive[-3:].mean()),
        float(signals.flow.cells.means((signals.similarity * allowed)[None])[0, :, 1].mean(axis=0).max()),
        float(signals.meaning.similarity(signals.flow.centre, signals.query.topic)),
        float(np.log1p(of_setting)) * bool(signals.query.setting),
    ]


def _lacks_fact(signals: Signals, fit: Vectors) -> bool:
    """Whether it asks for a time or an amount, and the places that fit best give none."""
    kind, sentences = signals.query.kind, signals.timeline.sentences
    if kind not in COUNTED:
        return False
    texts = (said.text for best in np.argsort(-fit)[:3].tolist() for said in sentences[best : best + 2])
    return not any(gives(kind, text, signals.query.topic) for text in texts)


def _gaps(signals: Signals, unsaid: list[Keyword]) -> list[float]:
    query, timeline = signals.query, signals.timeline
    last = max(signals.keywords.words, key=lambda word: query.topic.rfind(word.word), default=None)
    capitals_tell = asked_in(query.topic, timeline.language) != "de"
    names = _FULL_NAME.findall(f"{query.asked}, {query.setting}") if capitals_tell else []
    groups = [
        unsaid,
        [word for word in unsaid if not _ABSTRACT.search(word.word)],
        [word for word in unsaid if word == last],
        [word for word in unsaid if capitals_tell and word.word[0].isupper() and not query.asked.startswith(word.word)],
        _unsaid(signals, match(timeline, query.who)),
        _unsaid(signals, signals.setting_keywords) if query.setting else [],
    ]
    stranger = any(not _labelled(signals, n) and not len(signals.flow.find(re.compile(n.lower()))) for n in names)
    return [*(max((word.weight for word in group), default=0) for group in groups), stranger]


def _unsaid(signals: Signals, keywords: Keywords) -> list[Keyword]:
    rows = zip(keywords.words, keywords.counts, strict=True)
    return [word for word, row in rows if not row.any() and not _labelled(signals, word.word)]


def _labelled(signals: Signals, word: str) -> bool:
    """Whether a speaker is called so: "the customer", "the professor"."""
    return f" {word.lower()} " in f" {' '.join(signals.timeline.labels).lower()} "
