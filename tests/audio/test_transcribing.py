import numpy as np
import pytest

from talktree.api import Talktree
from talktree.errors import InputError
from talktree.transcript.speech.loading import hub_name
from talktree.transcript.speech.voices import Turn, with_speakers
from talktree.transcript.tracks import RATE
from talktree.transcript.types import Utterance, Word
from tests.audio.sounds import TINY, meeting, music, saved


@pytest.fixture
def app():
    with Talktree(transcription_model=TINY) as opened:
        yield opened


def test_from_sound_to_speakers_and_a_passage_that_plays(app, tmp_path):
    path, stages = (
        saved(tmp_path / "talk.wav", np.concatenate([meeting(0, 18), meeting(21.6, 27), meeting(42.7, 48)])),
        set(),
    )
    recording = app.add(path, progress=lambda stage, share: stages.add(stage))
    assert (recording.language, recording.media) == ("en", str(path))
    assert [line.label for line in app.lines(recording.id) if "workshop" in line.text] == ["Speaker 2"]
    [quote, *_] = app.search("Who leads the workshop?")
    assert quote.start <= 21 < quote.end
    assert app.add(path).id == recording.id
    assert "Transcribing" in stages


@pytest.mark.parametrize("sound", [np.zeros(3 * RATE, np.int16), music(12), np.ones(10, np.int16)])
def test_silence_and_music_are_refused(app, tmp_path, sound):
    with pytest.raises(InputError, match="No speech"):
        app.add(saved(tmp_path / "talk.wav", sound))
    assert app.recordings() == []


def test_words_after_music_have_their_own_time_also_out_of_phase(app, tmp_path):
    sound = np.concatenate([music(12), meeting(0, 8)])
    [first, *_] = app.transcript(app.add(saved(tmp_path / "talk.wav", [sound, -sound])).id)
    assert first.text.startswith("Good morning")
    assert first.start == pytest.approx(13.2, abs=0.3)


def test_people_who_talk_at_once_on_two_channels_keep_their_words(app, tmp_path):
    said = app.transcript(app.add(saved(tmp_path / "call.wav", [meeting(0, 8), meeting(18, 26)])).id)
    [welcome], [finance] = ([each for each in said if word in each.text.lower()] for word in ("welcome", "finance"))
    assert welcome.speaker != finance.speaker
    assert "spring planning meeting" in welcome.text.lower()


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("turbo", "openai/whisper-large-v3-turbo"),
        ("large", "openai/whisper-large-v3"),
        ("large-v1", "openai/whisper-large"),
        ("small.en", "openai/whisper-small.en"),
        ("distil-large-v3", "distil-whisper/distil-large-v3"),
        ("someone/large", "someone/large"),
    ],
)
def test_short_names_of_models(name, expected):
    assert hub_name(name) == expected


def test_a_change_of_voice_divides_an_utterance_at_the_sentence():
    words = tuple(Word(text, at / 2, at / 2 + 0.5) for at, text in enumerate("Are you ready? Yes I am.".split()))
    said, turns = [Utterance(None, "Are you ready? Yes I am.", 0, 3, words)], [Turn(0, 1.8, 1), Turn(1.8, 3, 0)]
    assert [(part.speaker, part.text) for part in with_speakers([(said, turns)])] == [
        ("Speaker 1", "Are you ready?"),
        ("Speaker 2", "Yes I am."),
    ]
