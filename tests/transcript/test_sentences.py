from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from talktree.transcript.sentences import MOST_WORDS, split_sentences
from talktree.transcript.types import Action, Transcript, Utterance, Word
from talktree.transcript.words import WORD, count_words


def split(*utterances, actions=()):
    return split_sentences(Transcript(utterances, actions))


def spans(*utterances):
    return [(sentence.start, sentence.end) for sentence in split(*utterances)]


@pytest.mark.parametrize(
    "parts",
    [
        ["Dr. Ruiz paid 3.5 million, e.g. for J. Cole.", "So did I.", "Why?"],
        ["Well... maybe not.", '"No!"', "She left."],
        ["屋根です。", "そうですか？"],
    ],
)
def test_where_sentences_end(parts):
    assert [sentence.text for sentence in split(Utterance(None, " ".join(parts)))] == parts


def test_a_sentence_runs_across_cues_but_not_across_speakers():
    found = split(Utterance("A", "We could", 0, 1), Utterance("A", "wait. Or", 1, 3), Utterance("B", "not", 3, 4))
    assert [(s.speaker, s.text, s.utterance) for s in found] == [
        ("A", "We could wait.", 0),
        ("A", "Or", 1),
        ("B", "not", 2),
    ]


def test_word_times_win():
    words = (Word("Yes", 1, 2), Word("No", 8, 9))
    assert spans(Utterance(None, "Yes. No", 1, 9, words))[1] == (8, 9)


def test_a_turn_with_only_a_start_lasts_until_the_next():
    first, second, third = spans(Utterance("A", "One two three. Four five six.", 10), Utterance("B", "Yes.", 14))
    assert (first[0], second[1], third[0]) == (10, 14, 14)
    assert second[0] == pytest.approx(12, abs=0.2)


def test_a_long_wait_is_silence():
    assert spans(Utterance("A", "One moment.", 10), Utterance("B", "Back.", 600))[0][1] < 14


def test_turns_between_time_marks_share_the_time():
    said = "word " * 9 + "end."
    found = spans(
        Utterance("A", said, 0), Utterance("B", said), Utterance("A", said, 10), Utterance("B", said, None, 18)
    )
    assert found == [(0, 5), (5, 10), (10, 14), (14, 18)]


def test_one_stray_time_does_not_time_a_whole_document():
    assert spans(Utterance("A", "Hello.", 0), *[Utterance("B", "word " * 20 + "end.")] * 50)[-1] == (None, None)


def test_lines_that_stay_on_screen_end_when_the_next_starts():
    assert spans(Utterance(None, "One.", 0, 4), Utterance(None, "Two.", 2, 6)) == [(0, 2), (2, 6)]


def test_untimed_talk_stays_untimed():
    assert spans(Utterance("A", "One. Two."), Utterance("B", "Three.")) == [(None, None)] * 3


def test_actions_fall_between_sentences():
    found = split(Utterance("A", "One.", 0, 1), Utterance("A", "Two.", 4, 5), actions=(Action("command", "ls", 2),))
    assert [(s.text, s.action) for s in found] == [("One.", False), ("ls", True), ("Two.", False)]


TEXTS = st.lists(st.sampled_from(["a ", "So ", "end. ", "Mr. ", "屋", "。 ", "- ", "? ", "word " * 40]), max_size=9)
TURNS = st.tuples(st.sampled_from("AB"), TEXTS.map("".join), st.none() | st.integers(0, 50), st.booleans())


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(TURNS, max_size=8))
def test_every_word_comes_once_in_order_with_times_that_make_sense(turns):
    utterances, now = [], 0
    for speaker, text, wait, ends in turns:
        now += wait or 0
        start = None if wait is None else now
        utterances.append(Utterance(speaker, text, start, now + 3 if ends and wait else None))
    found = split(*utterances)
    said = [word for utterance in utterances for word in WORD.findall(utterance.text)]
    assert [word.strip("。") for s in found for word in WORD.findall(s.text)] == [word.strip("。") for word in said]
    assert all(0 < s.words == count_words(s.text) <= MOST_WORDS for s in found)
    assert all(s.start <= s.end for s in found if s.start is not None and s.end is not None)
    if all(wait and wait > 3 for _, _, wait, _ in turns):
        assert all(before.start <= after.start for before, after in pairwise(found))


def test_marks_that_end_no_sentence():
    text = "Check how $? is set, the logs etc. before you go. Read Miller v. Carter, the notes etc. Then stop."
    found = split_sentences(Transcript((Utterance(None, text),)))
    assert [sentence.text.split()[0] for sentence in found] == ["Check", "Read", "Then"]
