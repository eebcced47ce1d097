import pickle
import subprocess
import sys
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from talktree.models.embedder import ENGLISH
from talktree.summaries import extractive, questions
from talktree.summaries.points import point_count
from talktree.summaries.scorer import scores_of
from talktree.summaries.tidy import attributed
from talktree.summaries.types import Digest
from talktree.transcript.timeline import Span
from talktree.transcript.words import count_words
from tests.summaries.recordings import FLOUR, OVEN, PARTS, ROUTES, bakery, repeated, spoken
from tests.timelines import timeline_of


def summaries(timeline, digest, spans, embedder=ENGLISH):
    counts = (point_count(timeline.size(span), len(spans)) for span in spans)
    scores = scores_of(timeline, embedder)
    return [extractive.summary(timeline, digest, scores, *each) for each in zip(spans, counts, strict=True)]


def digest_of(timeline):
    return extractive.digest(timeline, [timeline.whole])


def test_the_overview_names_the_occasion_the_topics_and_the_purpose():
    digest = extractive.digest(*bakery())
    assert digest.title == "Autumn planning meeting for Elm Street Bakery"
    assert {"new oven", "flour supplier", "delivery routes"} <= set(digest.keywords)
    assert digest.synopsis.startswith("A conversation about the ")
    assert digest.synopsis.endswith("“Today we have the new oven, the flour supplier and the delivery routes.”")
    assert not {"Ana", "Ben", "Cleo"} & set(" ".join(digest.keywords).split())


def test_a_talk_that_names_no_occasion_is_titled_by_its_topic():
    digest = digest_of(timeline_of([("Ben", text) for _, text in OVEN]))
    assert digest.title.startswith("New oven")
    assert digest.synopsis.startswith("A talk about the new oven")
    assert "@S" not in digest.sections[0].points[0].text


def test_each_chapter_is_titled_by_its_own_topic():
    timeline, parts = bakery()
    titles = extractive.chapter_titles(timeline, digest_of(timeline), parts)
    wanted = ["Introduction", "New oven", "Flour supplier", "Delivery routes", "Wrap-up"]
    assert [title.partition(" and ")[0] for title in titles] == wanted


def test_one_word_alone_is_no_title():
    said = ["The code is slow, and the code has no tests.", "We read the code and the compiler rejects the code."]
    timeline = timeline_of([*OVEN, *(("Ana", text) for text in said), *FLOUR])
    [title] = extractive.chapter_titles(timeline, digest_of(timeline), [Span(len(OVEN), len(OVEN) + 2)])
    assert "code" in title.lower().split() and len(title.split()) > 1


def test_a_chapter_that_opens_with_its_question_takes_it_as_its_title():
    timeline = timeline_of([*OVEN, ("Ana", "So, how do cargo bikes save time?"), *ROUTES[2:], *FLOUR])
    [title] = extractive.chapter_titles(timeline, digest_of(timeline), [Span(len(OVEN), len(OVEN) + 4)])
    assert title == "How do cargo bikes save time?"


def test_chapters_with_the_same_words_get_different_titles():
    timeline, sections = repeated(15)
    assert len(set(extractive.chapter_titles(timeline, extractive.digest(timeline, sections), sections))) == 15


def test_captions_without_capitals_or_stops_get_the_same_topics():
    captions = [(None, text.lower().replace(",", "").rstrip(".?")) for part in PARTS for _, text in part]
    digest = digest_of(timeline_of(captions))
    assert {"new oven", "flour supplier", "delivery routes"} <= set(digest.keywords)
    assert digest.questions


def test_a_summary_covers_each_topic_and_skips_small_talk():
    timeline, parts = bakery()
    [points] = summaries(timeline, digest_of(timeline), [timeline.whole])
    assert all(any(first <= point.sentence < stop for point in points) for first, stop in parts[1:4])
    assert not any(word in point.text for point in points for word in ("hear me", "Thank", "Um", "?"))


def test_a_long_summary_reaches_both_ends():
    timeline, sections = repeated(40)
    [points] = summaries(timeline, extractive.digest(timeline, sections), [timeline.whole])
    assert points[0].sentence < len(timeline) * 0.15 < len(timeline) * 0.85 < points[-1].sentence
    assert len({point.text for point in points}) == len(points)


def test_a_section_keeps_a_fifth_of_its_words_with_its_numbers():
    timeline, _ = bakery()
    text = " ".join(point.text for point in digest_of(timeline).sections[0].points)
    assert 0.1 < count_words(text) / timeline.size(timeline.whole) < 0.3
    assert "14,000" in text or "9 percent" in text


def test_a_speakers_summary_is_in_their_own_words():
    timeline, parts = bakery()
    points = extractive.speaker_summary(timeline, digest_of(timeline), None, [2], timeline.whole)
    assert points
    assert all(point.text.startswith("@S3: ") and timeline.speaker_ids[point.sentence] == 2 for point in points)
    assert extractive.speaker_summary(timeline, digest_of(timeline), None, [2], parts[0]) == []


def test_suggested_questions_come_with_the_sentence_that_answers_them():
    answers = {question: answer for question, answer, _ in extractive.digest(*bakery()).questions}
    assert answers["What is emmer?"].startswith("@S3: Emmer is an ancient wheat")
    assert "strong enough" in answers["Does the new oven need a stronger cable?"]
    assert len(set(answers.values())) == len(answers) == 5


@pytest.mark.parametrize(
    ("fact", "question"),
    [
        ("The dough mixer will cost 900 euros with its two hooks.", "How much will the dough mixer cost?"),
        ("Net income was $21 million in the spring, after all taxes.", "What was net income?"),
        ("Online orders grew 12% over the summer in both shops.", "How did online orders change?"),
        ("The delivery routes take 3 hours on a rainy winter morning.", "How long do the delivery routes take?"),
    ],
)
def test_a_figure_is_asked_for(fact, question):
    assert question in [asked.question for asked in digest_of(spoken([("Ana", fact), ("Ben", fact)])).questions]


def test_a_spoken_question_that_needs_its_context_is_not_suggested():
    timeline = spoken([("Ana", "Why do you like that new oven?"), *OVEN[1:3], *OVEN[4:]])
    assert not any("you" in asked.question for asked in digest_of(timeline).questions)


def test_related_questions_are_on_new_topics_and_name_speakers_as_they_are_shown():
    timeline, parts = bakery()
    candidates = [(timeline, digest_of(timeline), span) for span in parts[1:4]]
    names = [{"Ana": "Ana", "Ben": "Benno", "Cleo": "Cleopatra"}] * 3
    related = questions.related("What will the new oven cost?", "14,000 euros.", candidates, names)
    assert len(related) >= 2
    assert not any(
        word in question for question in related for word in ("cost", "about the new oven", "@S", "Ben ", "Cleo ")
    )


def test_a_related_question_is_not_answered_already():
    timeline, parts = bakery()
    candidates = [(timeline, digest_of(timeline), parts[2])]
    assert questions.related("Who spoke?", "Ana.", candidates, [{}])
    assert questions.related("Who spoke?", timeline.text(parts[2]), candidates, [{}]) == []


@pytest.mark.parametrize(
    ("language", "text", "topic", "question"),
    [
        ("de", "Der Backofen raucht. Wir brauchen für Brot und den Kuchen bald einen Backofen.", "Backofen", "Was"),
        ("es", "El horno de leña humea. La panadería necesita un horno de leña para su pan.", "horno de leña", "¿"),
        ("zh", "烤箱已经用了十年。我们面包店的师傅明年需要一台更大的烤箱来做蛋糕。", "烤箱", "关于"),
    ],
)
def test_other_languages_are_described_in_their_own_words(language, text, topic, question):
    digest = digest_of(spoken([(None, text)], language))
    assert topic in digest.keywords
    assert topic in digest.synopsis
    assert digest.questions[0].question.startswith(question)


def test_a_language_without_wording_gets_no_clumsy_questions():
    digest = digest_of(spoken([(None, "Il forno consuma troppa legna. Compriamo un forno.")], "it"))
    assert digest.keywords[0] == "forno"
    assert digest.questions == []


def test_a_stored_digest_gives_the_same_titles_and_one_without_its_reading_does_too():
    timeline, parts = bakery()
    digest = extractive.digest(timeline, parts)
    assert Digest.from_json(digest.to_json()) == digest
    for stored in (digest, digest._replace(reading=""), digest._replace(reading="0:an older layout")):
        assert extractive.chapter_titles(replace(timeline), stored, parts) == extractive.chapter_titles(
            timeline, digest, parts
        )
        assert summaries(replace(timeline), stored, parts) == summaries(timeline, digest, parts)


def test_a_new_process_needs_no_word_lists_for_titles_and_summaries(tmp_path):
    timeline, parts = bakery()
    (tmp_path / "stored").write_bytes(pickle.dumps((timeline, digest_of(timeline), parts)))
    script = """
import pickle, sys
from talktree.summaries import extractive
timeline, digest, parts = pickle.load(open("stored", "rb"))
assert extractive.chapter_titles(timeline, digest, parts) and extractive.summary(timeline, digest, None, parts[1], 2)
assert not {"wordfreq", "jinja2"} & set(sys.modules)
"""
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stderr == ""


WORDS = "the new oven of and is a I will send we decided um Ana 12 [music] building , . ? 烤箱 Ärger _ 's {topic} \\1"
TURNS = st.lists(
    st.tuples(
        st.sampled_from([None, "Ana", "Speaker 2"]),
        st.lists(st.sampled_from(WORDS.split()), min_size=1, max_size=12).map(" ".join).filter(count_words),
    ),
    min_size=1,
    max_size=6,
)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(TURNS, st.sampled_from(["en", "en", "de", "zh", "ja", "xx"]))
def test_any_talk_gets_distinct_titles_and_points_of_its_own(turns, language):
    timeline = spoken(turns, language)
    spans = [Span(at, at + 1) for at in range(len(timeline))]
    digest = extractive.digest(timeline, spans)
    titles = extractive.chapter_titles(timeline, digest, spans)
    assert digest.title and digest.synopsis and all(titles)
    assert len(set(titles)) == len(spans)
    for span, points in zip(spans, summaries(timeline, digest, spans, "random"), strict=True):
        assert points == [(attributed(timeline, span.first), span.first)]
    assert len(questions.related("Why?", "So.", [(timeline, digest, timeline.whole)], [{}])) <= questions.RELATED
    draft = extractive.draft(timeline, digest, scores_of(timeline, "random"), spans, timeline.labels)
    assert draft.scored == (language == "en")
    assert all(item.text and 0 <= item.span.first < item.span.stop <= len(timeline) for item in draft.items)
