import datetime

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from talktree.errors import InputError
from talktree.transcript.export import FORMATS
from talktree.transcript.links import check_url, moment_url
from talktree.transcript.readers.files import read_text
from talktree.transcript.types import Action, Transcript, Utterance, Word

TRICKY = [
    "a < b",
    "<i>x</i>",
    "&amp;",
    "-->",
    "Note:",
    "10:30",
    "42",
    "{\\an8}",
    "屋根",
    "café",
    '"so,"',
    "R&D",
    "[sic]",
]
SAID = st.lists(st.sampled_from(TRICKY), max_size=4).map(lambda parts: " ".join(["We said", *parts]))
NAMES = st.sampled_from(["Ana Ruiz", "Cole, Ben (he/him)", "Speaker 2", "李明", "R&D"])


@pytest.mark.parametrize("kind", FORMATS)
@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(st.tuples(NAMES, SAID), min_size=1, max_size=6))
def test_exports_read_back(kind, turns):
    assume(kind != "text" or "<i>" not in str(turns))  # Text is read as Markdown.
    utterances = tuple(Utterance(*turn, 3595 + 5 * n, 3599.25 + 5 * n) for n, turn in enumerate(turns))
    back = read_text(FORMATS[kind](Transcript(utterances))).utterances
    assert [(u.speaker, u.text, u.start) for u in back] == [(u.speaker, u.text, u.start) for u in utterances]
    assert kind == "text" or back == utterances


@pytest.mark.parametrize("kind", ["vtt", "srt", "json"])
def test_an_unknown_voice_does_not_take_the_name_before_it(kind):
    utterances = (Utterance("Ana", "Who?", 0, 1), Utterance(None, "Me.", 1, 2), Utterance("Ben", "Ah.", 2, 3))
    back = read_text(FORMATS[kind](Transcript(utterances, title="Roof call")))
    assert back.utterances == utterances
    assert kind == "srt" or back.title == "Roof call"


def test_json_loses_nothing():
    transcript = Transcript(
        (Utterance("Ana", "Hi  there", 1, 2, (Word("Hi", 1, 1.5), Word("there", None, None))), Utterance(None, "Bye")),
        (Action("url", "https://example.org", 1.25),),
        "Roof call",
        datetime.date(2024, 5, 3),
        "en",
        "https://example.org/roof.mp3",
        ("Ana", "Ben"),
    )
    assert read_text(FORMATS["json"](transcript)) == transcript


def test_turns_with_only_starts_become_cues_of_a_sentence():
    turns = (Utterance("Ana", "One two. Three four.", 0), Utterance("Ben", "Five.", 3))
    cues = read_text(FORMATS["srt"](Transcript(turns))).utterances
    assert [(cue.speaker, cue.text) for cue in cues] == [("Ana", "One two."), ("Ana", "Three four."), ("Ben", "Five.")]
    assert all(cue.start < cue.end for cue in cues)


def test_subtitles_need_times():
    with pytest.raises(InputError, match="no times"):
        FORMATS["vtt"](Transcript((Utterance("Ana", "Hello."),)))


@pytest.mark.parametrize(
    ("url", "moment"),
    [
        ("https://www.youtube.com/watch?v=abc&t=3s", "https://www.youtube.com/watch?v=abc&t=75s"),
        ("https://youtu.be/abc", "https://youtu.be/abc?t=75s"),
        ("https://vimeo.com/123", "https://vimeo.com/123#t=75s"),
        ("https://notyoutube.com/a (1).mp3", "https://notyoutube.com/a%20%281%29.mp3#t=75"),
    ],
)
def test_links_to_a_moment(url, moment):
    assert moment_url(check_url(url), 75.9) == moment


@pytest.mark.parametrize("url", ["javascript:alert(1)", "example.org", "https://", "http://[oops"])
def test_only_web_addresses_are_links(url):
    with pytest.raises(InputError):
        check_url(url)
