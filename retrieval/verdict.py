"""Whether a recording answers a question at all."""

import numpy as np

from talktree.retrieval.answer_kinds import COUNTED, gives
from talktree.retrieval.flow import after, before
from talktree.retrieval.keywords import asked_in, match
from talktree.retrieval.network import predict
from talktree.retrieval.signals import Signals
from talktree.transcript.timeline import Vectors


def answer_odds(signals: Signals) -> float:
    """Log odds, which are comparable between recordings. Above 0, the recording answers."""
    return float(predict("verdict", verdict_features(signals)[:, None])[0, 0])


def verdict_dict(signals):
    allowed, keywords, q, t = signals.allowed, signals.keywords, signals.query, signals.timeline
    weights = np.array([word.weight for word in keywords.words], np.float32)
    shares = weights / max(weights.sum(), 1e-9)
    said = np.minimum(keywords.counts, 1) * allowed
    near = np.maximum.reduce([said, before(said), after(said)])
    cells = signals.flow.cells
    wide = np.minimum(cells.sides(cells.gather(said))[:, :, 1].sum(axis=1), 1)
    absent = 1 - said.max(axis=1)
    sim = np.where(allowed, signals.similarity, -1)
    top = np.sort(sim)[::-1]
    both = sim + shares @ near
    best = np.argsort(-both)[:3]
    foreign = asked_in(q.topic, t.language) != t.language
    F = dict(top=top[0], top5=top[:min(5, allowed.sum())].mean(), own=(shares @ said).max(), near=(shares @ near).max(), wide=(shares @ wide).max(), both=both.max(),
        absent=shares @ absent, worst=(weights * absent).max(initial=0), total=np.log1p(weights.sum()), broad=q.broad,
        apart=(weights * (1 - near[:, best[0]])).max(initial=0), apartw=(weights @ (1-wide)).min(), matched=np.log1p((weights @ near).max()),
        size=np.log(np.clip(t.words[allowed].sum(), 300, 10000) / 3000), foreign=foreign, fabs=foreign * (shares @ absent), people=bool(signals.people),
        summ=signals.summary_similarity.max(), none=len(weights) == 0)
    F["nokind"] = q.kind in COUNTED and not any(gives(q.kind, t.sentences[n].text, q.topic) for b in best[:2] for n in range(b, min(b + 2, len(t))))
    for name, text in (("who", q.who), ("set", q.setting)):
        k = match(t, text); w = np.array([x.weight for x in k.words]); a = k.counts.max(axis=1) == 0
        F[name] = (w * a).max(initial=0); F[name + "p"] = np.log1p((w * ~a).sum())
    soft = np.array([signals.meaning.similarity(t.vectors, w.word)[allowed].max() if a else 1 for w, a in zip(keywords.words, absent)])
    gap = weights * absent * np.clip(1 - soft, 0, 1)
    F["softworst"] = gap.max(initial=0); F["softsum"] = gap.sum() / max(weights.sum(), 1e-9)
    soft = np.array([signals.meaning.similarity(t.vectors[best], w.word).max() if not a else 1 for w, a in zip(keywords.words, near[:, best[0]])])
    gap = weights * np.clip(1 - soft, 0, 1)
    F["locworst"] = gap.max(initial=0); F["locsum"] = gap.sum() / max(weights.sum(), 1e-9)
    F["proper"] = max([w.weight for w, a in zip(keywords.words, absent) if a and w.word[0].isupper() and t.language != "de" and not q.topic.startswith(w.word)], default=0)
    return F

def verdict_features(signals):
    return np.array(list(verdict_dict(signals).values()), np.float32)
