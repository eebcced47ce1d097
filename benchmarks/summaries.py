"""Score titles and summaries against those that people wrote, beside simple baselines.

python -m benchmarks.summaries DATA [--limit N]
"""

import argparse
import re
import time
from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np
from rouge_score.rouge_scorer import RougeScorer

from benchmarks.datasets import cached_vectors
from benchmarks.summaries_data import meetings, podcasts, tinyrec
from talktree.chapters.segment import build_outline
from talktree.library.indexing import SECTION_WORDS
from talktree.models.embedder import ENGLISH
from talktree.summaries import extractive
from talktree.summaries.points import point_count
from talktree.summaries.scorer import scores_of
from talktree.transcript.terms import TOKEN, terms, token_terms
from talktree.transcript.words import count_words, shorten

ROUGE = RougeScorer(["rouge1", "rouge2"], use_stemmer=True)
FACT = re.compile(r"(?<=[a-z,] )[A-Z][a-z]{2,}|\d+(?:[.,]\d+)*")


def title_scores(titles, headings, language):
    """Word F1 and cosine with the heading, and whether that is the recording's nearest heading to the title."""
    similar = cached_vectors(list(titles)) @ cached_vectors(list(headings)).T
    for at, (title, heading) in enumerate(zip(titles, headings, strict=True)):
        ours, theirs = set(terms(title, language)), set(terms(heading, language))
        yield 2 * len(ours & theirs) / max(len(ours) + len(theirs), 1), similar[at, at], similar[at].argmax() == at


def tf_idf_titles(timeline, spans):
    words = [[w for w in TOKEN.findall(timeline.text(s).lower()) if token_terms(w, timeline.language)] for s in spans]
    spread = Counter(word for row in words for word in set(row))
    for row in words:
        weights = {word: count * np.log(1 + len(spans) / spread[word]) for word, count in Counter(row).items()}
        yield " ".join(sorted(weights, key=weights.get, reverse=True)[:3])


def baseline_summaries(timeline, span, words):
    """Each has as many words as ours: whole sentences in its own order of merit, the last one cut."""
    vectors, lengths = timeline.vectors[span.first : span.stop], timeline.words[span.first : span.stop]
    orders = {
        "First sentences": np.arange(len(vectors)),
        "Longest sentences": np.argsort(-lengths),
        "Nearest to the mean": np.argsort(-vectors @ timeline.vector(span)),
    }
    for name, order in orders.items():
        yield name, shorten(" ".join(timeline.sentences[span.first + at].text for at in order[:words]), words)


def unattributed(points):
    return " ".join(re.sub(r"^@S\d+: ", "", point.text) for point in points)


def summary_scores(timeline, span, points, reference):
    ours = timeline.fill(unattributed(points), {})
    for name, text in [*baseline_summaries(timeline, span, count_words(ours)), ("Talktree", ours)]:
        yield name, [100 * score.fmeasure for score in ROUGE.score(reference, text).values()]


def section_scores(timeline, section):
    """The share of a section's words, and of its distinct names and numbers, that its summary keeps."""
    text, ours = timeline.text(section.span), unattributed(section.points)
    if facts := set(FACT.findall(text)):
        for name, kept in [("First sentences", shorten(text, count_words(ours))), ("Talktree", ours)]:
            yield name, [count_words(kept) / count_words(text), np.mean([fact in kept for fact in facts])]


def score(recording, results):
    timeline, genre = recording.timeline, recording.genre
    sections = build_outline(timeline).sections(SECTION_WORDS)
    started = time.process_time()
    digest = extractive.digest(timeline, sections)
    results["Digest: CPU ms for 9,000 words"]["Talktree"][genre].append(
        [(time.process_time() - started) * 9e6 / timeline.offsets[-1]]
    )
    spans, headings = zip(*recording.headings, strict=True)
    for name, titles in {
        "First words": [shorten(timeline.text(span), 6) for span in spans],
        "TF-IDF words": list(tf_idf_titles(timeline, spans)),
        "Talktree": extractive.chapter_titles(timeline, digest, spans),
    }.items():
        results["Titles: word F1, cosine, nearest"][name][genre] += title_scores(titles, headings, timeline.language)
    whole = [(timeline.whole, recording.overview)] if recording.overview else []
    for table, parts in {"Whole meeting: ROUGE-1, -2": whole, "One topic: ROUGE-1, -2": recording.parts}.items():
        for span, reference in parts:
            count = point_count(timeline.size(span))
            points = extractive.summary(timeline, digest, scores_of(timeline, ENGLISH), span, count)
            for name, scores in summary_scores(timeline, span, points, reference):
                results[table][name][genre].append(scores)
    for section in digest.sections:
        for name, scores in section_scores(timeline, section):
            results["Sections: words kept, names and numbers kept"][name][genre].append(scores)


def show(results):
    for table, methods in results.items():
        print(f"\n{table}\n{'':20}", *(f"{f'{g} ({len(rows)})':20}" for g, rows in methods["Talktree"].items()), "mean")
        for name, genres in methods.items():
            means = [np.mean(rows, axis=0) for rows in genres.values()]
            cells = (" ".join(f"{x:.3f}" if x < 1 else f"{x:.1f}" for x in m) for m in [*means, np.mean(means, axis=0)])
            print(f"{name:20}", *(f"{cell:20}" for cell in cells))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--limit", type=int, help="score only the first recordings")
    given = parser.parse_args()
    recordings = [*tinyrec(given.data), *meetings(given.data, "val"), *podcasts(given.data)]
    recordings = [recording for recording in recordings if recording.timeline.language == "en"][: given.limit]
    extractive.digest(recordings[-1].timeline, [recordings[-1].timeline.whole])  # Loads the word lists.
    results = defaultdict(lambda: defaultdict(lambda: defaultdict(list)))
    for recording in recordings:
        score(recording._replace(timeline=replace(recording.timeline)), results)
    show(results)


if __name__ == "__main__":
    main()
