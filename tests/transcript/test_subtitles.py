"""Exported subtitles, as a player needs them."""

import io
import json
import re
from itertools import pairwise
from types import SimpleNamespace

import av
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from talktree.chapters.export import youtube, youtube_notice
from talktree.transcript.captioning import LINE_WIDTH
from talktree.transcript.export import FORMATS, write_transcript
from talktree.transcript.readers.files import read_text
from talktree.transcript.readers.times import seconds
from talktree.transcript.types import Transcript, Utterance, Word


def cues_of(*utterances, start=0):
    blocks = (
        block.split("\n") for block in write_transcript(Transcript(utterances), "srt", start).strip().split("\n\n")
    )
    return [(*map(seconds, timing.split(" --> ")), lines) for _, timing, *lines in blocks]


WORDS = st.lists(
    st.sampled_from(["so", "the", "gutter,", "leaks.", "scaffolding", "屋根を直す", "x" * 50]), min_size=1, max_size=50
)
TURNS = st.tuples(st.sampled_from(["Ana", "Ben Cole"]), WORDS, st.integers(0, 60), st.none() | st.integers(0, 40))


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.lists(TURNS, min_size=1, max_size=6))
def test_cues_are_short_in_order_and_apart_and_keep_every_word(turns):
    utterances = [Utterance(who, " ".join(words), at, lasts and at + lasts) for who, words, at, lasts in turns]
    cues = cues_of(*utterances)
    assert all(start < end and len(lines) <= 2 and max(map(len, lines)) <= LINE_WIDTH for start, end, lines in cues)
    assert all(before[1] <= after[0] for before, after in pairwise(cues))
    shown = "".join(re.sub(r"^(Ana|Ben Cole):| ", "", line) for *_, lines in cues for line in lines)
    assert sorted(shown) == sorted("".join(said.text for said in utterances).replace(" ", ""))


def test_a_long_cue_is_divided_at_a_sentence_and_timed_by_its_words():
    text = "The tiles for the north side came on Monday. We will lay them as soon as the scaffold has been checked."
    words = tuple(Word(word, at + 20 * (at > 8), at + 20 * (at > 8) + 0.5) for at, word in enumerate(text.split()))
    words = tuple(Word(word.text, word.start / 2, word.end / 2) for word in words)
    first, second, *_ = cues_of(Utterance(None, text, 0, words[-1].end, words))
    assert (first[:2], " ".join(first[2])) == ((0, 4.25), "The tiles for the north side came on Monday.")
    assert second[0] == 14.5


def test_times_of_day_count_from_the_start():
    assert cues_of(Utterance(None, "Hello.", 50_403, 50_405), start=50_400) == [(3, 5, ["Hello."])]


def test_a_player_shows_signs_and_tags_as_they_were_said():
    said = "If a < b & c, use <div> or <i>"
    srt = write_transcript(Transcript((Utterance(None, said, 1, 2),)), "srt")
    assert "a < b & c" in srt
    with av.open(io.BytesIO(srt.encode()), format="srt") as file:
        (shown,) = (cue.dialogue.decode() for cue in file.decode(subtitles=0))
    assert shown.replace("\u2060", "") == said


@pytest.mark.parametrize("kind", FORMATS)
def test_terminal_escapes_are_neither_read_nor_written(kind):
    said, name = "Hi\x1b]0;owned\x07 \x1b[2Jthere\x9b31m", "A\x1b[1mna"
    read = read_text(json.dumps({"talktree": 1, "title": said, "utterances": [{"speaker": name, "text": said}]}))
    assert (read.title, read.utterances) == ("Hi there", (Utterance("Ana", "Hi there"),))
    written = write_transcript(Transcript((Utterance(name, said, 1, 2),), title=said), kind)
    assert "Hi there" in written and not re.search(r"[\x1b\x07\x9b]|\\u001b", written)


def test_the_youtube_export_tells_what_it_leaves_out():
    recording = SimpleNamespace(title="Roof call", start=0, duration=100)
    spans = {"Hello": (0, 4), "Tiles": (4, 40), "Gutters": (40, 70), "Costs": (70, 100)}
    chapters = [SimpleNamespace(title=title, start=start, end=end) for title, (start, end) in spans.items()]
    assert youtube(recording, chapters) == "0:00 Tiles\n0:40 Gutters\n1:10 Costs\n"
    assert youtube_notice(recording, chapters).endswith("1 was joined to its neighbour: “Hello”.")
    assert youtube_notice(recording, chapters[1:]) == ""
