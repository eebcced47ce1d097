import random

import numpy as np
import pytest

from talktree.library.index import Index
from talktree.library.library import Library
from talktree.library.search import Focus, Scope, search
from talktree.retrieval.query import parse
from talktree.retrieval.quotes import quotes_in
from talktree.retrieval.topics import INSIDE_SCALE, stretch_chances
from talktree.transcript.timeline import Span
from talktree.transcript.words import count_words
from tests.meetings import GARDEN, GERMAN, long_meeting

SPANISH = """Lucía: Buenos días, hoy hablamos de la reforma del mercado municipal.
Mateo: El tejado nuevo cuesta ochenta mil euros y llegará en septiembre.
Lucía: Durante las obras, los puestos de pescado se trasladan a la plaza del puerto.
"""
CHINESE = """王芳: 大家好，今天我们讨论新仓库的搬迁计划。
李明: 新仓库的租金是每个月三万元，比现在便宜。
王芳: 我们还需要招聘两名司机，负责给客户送货。
"""


@pytest.mark.parametrize(
    ("question", "topic", "broad"),
    [
        ("What did they say about the budget?", "the budget", True),
        ("Please summarise the discussion on hiring in this meeting", "hiring", True),
        ("Take me to where they discuss batteries", "batteries", True),
        ("Was wurde über das Dach gesagt?", "das Dach", True),
        ("When is the launch?", "When is the launch", False),
        ("What's the latest on DevNet 3?", "DevNet 3", True),
        ("How did the plan for hiring change over time?", "hiring", True),
        ("What was said about $??", "$?", True),
    ],
)
def test_the_framing_words_are_set_aside(question, topic, broad):
    query = parse(question)
    assert (query.topic, query.broad) == (topic, broad)


@pytest.mark.parametrize("seed", range(5))
def test_a_cells_chance_is_the_sum_over_the_stretches_that_hold_it(seed):
    ratings = np.random.default_rng(seed).normal(size=(3, 9))
    inside, total = np.zeros(9), 0
    for first in range(9):
        for last in range(first, 9):
            odds = np.exp(ratings[0, first] + ratings[1, last] + INSIDE_SCALE * ratings[2, first : last + 1].sum())
            inside[first : last + 1] += odds
            total += odds
    assert stretch_chances(ratings)[2] == pytest.approx(inside / total)


def test_every_quote_is_one_speakers_own_words_at_their_time(app, sample):
    chance, lines = random.Random(0), app.lines(sample)
    spoken = " ".join(utterance.text for utterance in app.transcript(sample))
    questions = [" ".join(chance.choice(lines).text.split()[: chance.randint(3, 9)]) for _ in range(8)]
    quotes = [quote for question in questions for quote in app.ask(question).quotes]
    assert len(quotes) > 5
    for quote in quotes:
        own = lines[slice(*quote.lines)]
        assert quote.text in spoken
        assert count_words(quote.text) <= 80
        assert {line.speaker for line in own} == {quote.speaker}
        assert (quote.start, quote.end) == (own[0].start, own[-1].end)


def test_the_reply_is_quoted_rather_than_the_question(app):
    app.add_text(GARDEN)
    assert app.ask("How do I stop slugs?").quotes[0].text.startswith("Copper tape")


def test_one_remark_in_a_long_recording_is_found(app):
    app.add_text(long_meeting(60, last="The archive password is tangerine."))
    assert "tangerine" in app.ask("What is the archive password?").quotes[0].text


def test_candidates_come_from_the_vector_index(app, monkeypatch):
    id = app.add_text(long_meeting(60, last="My puppy chewed the sofa.")).id
    assert "puppy" in app.search("dog damaging furniture", id)[0].text
    monkeypatch.setattr(Index, "query", lambda *_: [])
    assert app.search("dog damaging furniture", id) == []
    assert "puppy" in app.search("puppy", id)[0].text


def test_candidates_come_from_the_keyword_index(app, monkeypatch):
    id = app.add_text(GARDEN).id
    monkeypatch.setattr(Index, "query", lambda *_: [])
    assert app.search("garlic", id)
    monkeypatch.setattr(Library, "keyword_hits", lambda *_: [])
    assert app.search("garlic", id) == []


@pytest.mark.parametrize("seed", range(3))
def test_passages_keep_to_the_budget_the_speaker_and_the_time(app, seed):
    chance, id = random.Random(seed), app.add_text(long_meeting(20, seed)).id
    lines = app.lines(id)
    for _ in range(10):
        words, start = chance.randint(30, 600), chance.randrange(0, 900, 6)
        passages = app.search(chance.choice(lines).text, id, words, speaker="Ana", start=start, end=start + 200)
        taken = [line for passage in passages for line in lines[slice(*passage.lines)]]
        assert 0 < sum(count_words(line.text) for line in taken) <= words
        assert all(line.speaker == "Ana Silva" and start <= line.start <= start + 200 for line in taken)


@pytest.mark.parametrize("seed", range(3))
def test_every_window_gives_a_quote_within_the_focus(app, sample, seed):
    chance, library = random.Random(seed), app._library
    timeline = library.load(sample).timeline
    for _ in range(10):
        first = chance.randrange(len(timeline) - 1)
        focus = Focus(
            chance.choice([None, frozenset({0}), frozenset({1, 2})]), Span(first, first + chance.randint(1, 30))
        )
        allowed = focus.mask(timeline)
        for each in search(
            library, chance.choice(timeline.sentences).text, Scope((sample,), {sample: focus})
        ).candidates:
            quotes = quotes_in(each.signals, each.window.span, chance.choice(timeline.sentences).text[:12])
            assert quotes
            assert all(allowed[slice(*quote)].all() for quote in quotes)
            assert all(len(set(timeline.speaker_ids[slice(*quote)])) == 1 for quote in quotes)


def test_a_library_of_four_languages_is_searched_as_one(app):
    cases = {
        GARDEN: ("When is the garlic harvested?", "July"),
        GERMAN: ("Wie teuer ist das Dach?", "achtzigtausend"),
        SPANISH: ("¿Adónde se trasladan los puestos de pescado?", "plaza del puerto"),
        CHINESE: ("仓库的租金是多少？", "三万元"),
    }
    assert [app.add_text(text).language for text in cases] == ["en", "de", "es", "zh"]
    for question, words in cases.values():
        assert words in app.ask(question).quotes[0].text
