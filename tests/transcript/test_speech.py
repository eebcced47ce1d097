import io
import wave
from importlib.resources import files
from pathlib import Path

import numpy as np
import pytest

from talktree.api import Talktree
from talktree.errors import InputError, ModelError
from talktree.transcript.speech.sound import RATE, as_wav, decode, pieces
from talktree.transcript.speech.voices import Turn, with_speakers
from talktree.transcript.types import Utterance, Word
from tests.fake_openai import Reply

TINY = "openai/whisper-tiny"


@pytest.fixture(scope="module")
def sound():
    return decode(Path(str(files("talktree.sample") / "meeting.mp3")))


def saved(sound, tmp_path):
    (path := tmp_path / "talk.wav").write_bytes(as_wav(sound))
    return path


def test_from_sound_to_named_speakers_and_a_quote_that_plays(sound, tmp_path):
    path, stages = saved(sound[: 110 * RATE], tmp_path), set()
    with Talktree(transcription_model=TINY) as app:
        recording = app.add(path, progress=lambda stage, share: stages.add(stage))
        assert (recording.language, recording.media) == ("en", str(path))
        assert [speaker.name for speaker in app.speakers(recording.id)][:2] == ["Hannah", "Maria"]
        assert len(app.speakers(recording.id)) == 3
        [quote, *_] = app.ask("Who looks after finance?").quotes
        assert quote.speaker == "Maria"
        assert 10 < quote.start < quote.end < 25
        assert app.add(path).id == recording.id
    assert {"Transcribing", "Telling voices apart"} <= stages


def test_silence_is_refused(tmp_path):
    with Talktree(transcription_model=TINY) as app:
        with pytest.raises(InputError, match="No speech"):
            app.add(saved(np.zeros(3 * RATE, np.int16), tmp_path))
        assert app.recordings() == []


def test_pieces_hold_all_of_the_sound_within_their_limit(sound):
    found = list(pieces(sound, 60 * RATE))
    assert np.array_equal(np.concatenate([piece for _, piece in found]), sound)
    assert max(len(piece) for _, piece in found) <= 60 * RATE
    assert [start for start, _ in found[1:]] == pytest.approx(np.cumsum([len(p) for _, p in found[:-1]]) / RATE)


def test_a_server_gets_pieces_under_its_limit_and_times_run_on(sound, server, tmp_path):
    lengths = []

    def respond(request):
        assert len(request.raw) < 25_000_000
        with wave.open(io.BytesIO(request.raw[request.raw.index(b"RIFF") :])) as sent:
            lengths.append(sent.getnframes() / RATE)
        text = f"This is part {len(lengths)}."
        return Reply(body={"text": text, "segments": [{"text": text, "start": 1, "end": 3}]})

    server.respond, long = respond, np.tile(sound, 3)
    with Talktree(transcription_base_url=server.url) as app:
        said = app.transcript(app.add(saved(long, tmp_path), speakers=1).id)
    assert len(lengths) > 1
    assert sum(lengths) == pytest.approx(len(long) / RATE, abs=0.1)
    assert [utterance.start for utterance in said] == pytest.approx(np.cumsum([1, *lengths[:-1]]), abs=0.01)


def test_a_server_that_sends_no_transcript_is_named(sound, server, tmp_path):
    server.respond = lambda request: Reply(body={"hello": 1})
    with Talktree(transcription_base_url=server.url) as app, pytest.raises(ModelError, match="sent no transcript"):
        app.add(saved(sound[: 5 * RATE], tmp_path))


def test_a_change_of_voice_divides_an_utterance_at_the_sentence():
    words = tuple(Word(text, at / 2, at / 2 + 0.5) for at, text in enumerate("Are you ready? Yes I am.".split()))
    divided = with_speakers(
        [Utterance(None, "Are you ready? Yes I am.", 0, 3, words)], [Turn(0, 1.8, 1), Turn(1.8, 3, 0)]
    )
    assert [(part.speaker, part.text) for part in divided] == [
        ("Speaker 1", "Are you ready?"),
        ("Speaker 2", "Yes I am."),
    ]
