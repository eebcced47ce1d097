"""Lines and the cues that they come from stay in step through any edit."""

import random

import pytest

from talktree.transcript.matching import Replacement
from talktree.transcript.rewriting import rewrite
from talktree.transcript.sentences import split_sentences
from talktree.transcript.types import Transcript, Utterance, Word

WORDS = "yes yes. no, the boat Ana it's over? so well… 40 café".split()


def random_transcript(chance):
    cues, time = [], 0
    for _ in range(chance.randint(1, 12)):
        texts = chance.choices(WORDS, k=chance.randint(1, 9))
        words = tuple(Word(text, time + n, time + n + 1) for n, text in enumerate(texts)) * chance.randint(0, 1)
        cues.append(Utterance(chance.choice("AAB"), " ".join(texts), time, time + len(texts), words))
        time += len(texts)
    return Transcript(tuple(cues))


def spoken(said):
    return [(each.speaker, word) for each in said for word in each.text.split()]


@pytest.mark.parametrize("seed", range(60))
def test_cues_follow_their_lines(seed):
    chance = random.Random(seed)
    transcript = random_transcript(chance)
    lines = split_sentences(transcript)
    for _ in range(6):
        if not lines:
            break
        number = chance.randrange(len(lines))
        words = lines[number].text.split()
        at = chance.randint(0, len(words))
        words[at : at + chance.randint(0, 3)] = chance.choices(WORDS, k=chance.randint(0, 3))
        new = lines[number]._replace(text=" ".join(words), speaker=chance.choice([lines[number].speaker, "C"]))
        expected = spoken([*lines[:number], new, *lines[number + 1 :]])
        others = [line[:4] for n, line in enumerate(lines) if n != number]

        transcript, lines, origins = rewrite(transcript, lines, {number: new}, divide=True)
        assert spoken(lines) == spoken(transcript.utterances) == expected
        assert [line[:4] for line, origin in zip(lines, origins, strict=True) if origin != number] == others
        for cue in transcript.utterances:
            assert cue.start <= cue.end
            assert all(word.text in cue.text for word in cue.words)


def test_a_corrected_word_takes_the_time_of_the_misheard_ones():
    words = tuple(Word(text, n, n + 1) for n, text in enumerate(["Ask", "Dan", "Yell", "today."]))
    transcript = Transcript((Utterance("A", "Ask Dan Yell today.", 0, 4, words),))
    [line] = split_sentences(transcript)
    [cue] = rewrite(transcript, [line], {0: line._replace(text="Ask Daniel today.")}).transcript.utterances
    assert cue.words == (words[0], Word("Daniel", 1, 3), words[3])


@pytest.mark.parametrize(
    ("old", "new", "text", "expected"),
    [
        ("don", "Dom", "Don's plan: don't ask don, or Donna.", "Dom's plan: don't ask Dom, or Donna."),
        ("let's", "we will", "Let’s go, let's.", "We will go, we will."),
        ("Ana", "Ana Silva", "Ana Silva and Ana", "Ana Silva and Ana Silva"),
        ("the the", "the", "the the end", "the end"),
        ("c++", r"\1 $&", "Use C++ (c++).", r"Use \1 $& (\1 $&)."),
        ("s", "x", "it's s", "it's x"),
        ("iphone", "iPhone", "Iphone and iPhone", "iPhone and iPhone"),
        ("小王", "小汪", "请小王发言", "请小汪发言"),
        ("राम", "श्याम", "राम और रामायण", "श्याम और रामायण"),
    ],
)
def test_only_whole_words_match(old, new, text, expected):
    assert Replacement((old,), new).apply(text) == expected
