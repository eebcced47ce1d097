"""Transcribing through a server. It also stands in for Whisper where only the steps around that are tested."""

import threading
from itertools import pairwise

import numpy as np
import pytest

from talktree.api import Talktree
from talktree.errors import InputError, ModelError, NotFoundError
from talktree.transcript.speech.remote import RemoteTranscriber
from talktree.transcript.tracks import RATE
from tests.audio.sounds import meeting, music, saved, sent_sound, whole_piece
from tests.fake_openai import Reply


@pytest.fixture
def app(server, monkeypatch):
    monkeypatch.setattr(RemoteTranscriber, "chunk_seconds", 12)
    server.respond = whole_piece
    with Talktree(transcription_base_url=server.url, transcription_model="hears") as opened:
        yield opened


@pytest.fixture
def talk(tmp_path):
    return saved(tmp_path / "talk.wav", meeting(0, 40))


def field(request, name):
    return request.raw.partition(f'name="{name}"\r\n\r\n'.encode())[2].partition(b"\r\n")[0].decode()


def test_pieces_go_side_by_side_and_times_run_on(app, server, talk):
    together = threading.Barrier(2, timeout=30)

    def respond(request):
        if request in server.requests[:2]:
            together.wait()
        return whole_piece(request)

    server.respond = respond
    said = app.transcript(app.add(talk, speakers=1).id)
    assert len(said) == len(server.requests) > 2
    assert said[0].start < 1.3 and said[-1].end > 39
    assert all(0 <= after.start - before.end < 1.5 for before, after in pairwise(said))


def test_the_language_attendees_and_vocabulary_are_sent(app, server, talk):
    app.add_terms(["Harbor Bikes"])
    app.add_terms(["dockless", "Ferry Terminal"], "Board")
    app.add_terms(["unrelated"], "Other")
    assert app.remove_terms(["DOCKLESS"], "board") == ["Ferry Terminal"]
    with pytest.raises(NotFoundError):
        app.remove_terms(["dockless"])
    with pytest.raises(InputError, match="no language"):
        app.add(talk, language="klingon")
    app.add(talk, speakers=1, collection="Board", attendees=["Siobhán"], language="en-GB")
    sent = {(field(request, "prompt"), field(request, "language")) for request in server.requests}
    assert sent == {("Siobhán, Ferry Terminal, Harbor Bikes.", "en")}


def test_a_failing_server_is_no_refusal_of_word_times_and_the_work_is_resumed(app, server, talk):
    app.settings.parallel_calls = 1
    server.respond = lambda request: whole_piece(request) if len(server.requests) < 3 else Reply("Busy", status=503)
    with pytest.raises(ModelError, match="Busy"):
        app.add(talk, speakers=1)
    assert all(b"timestamp_granularities" in request.raw for request in server.requests)
    [draft] = app.drafts()
    assert (draft.source, draft.running, len(app.draft_transcript(draft.id))) == ("talk.wav", False, 2)
    assert 5 < draft.reached < 30
    heard = {sent_sound(request).tobytes() for request in server.requests[:2]}
    again = []
    server.respond = lambda request: again.append(sent_sound(request).tobytes()) or whole_piece(request)
    assert app.add(talk, speakers=1).id == draft.id
    assert not heard & set(again)
    assert len(app.transcript(draft.id)) == 2 + len(set(again))
    assert app.drafts() == []


def test_text_without_times_is_aligned_with_the_sound(app, server, tmp_path):
    text = (
        "Good morning, and welcome to the spring planning meeting for Harbor Bikes. I'm Hannah, and I run operations."
    )
    server.respond = lambda request: (
        Reply("No verbose_json", status=400) if b"verbose_json" in request.raw else Reply(body={"text": text})
    )
    sound = np.concatenate([meeting(0, 5.5), np.zeros(20 * RATE, np.int16), meeting(5.5, 8.2)])
    lines = app.lines(app.add(saved(tmp_path / "talk.wav", sound), speakers=1).id)
    assert " ".join(line.text for line in lines) == text
    assert [time for line in lines for time in (line.start, line.end)] == pytest.approx([1.2, 5.2, 25.7, 27.8], abs=0.3)


def test_the_model_comes_from_the_servers_list(app, server, talk):
    app.settings.transcription_model = None
    with pytest.raises(ModelError, match="TALKTREE_TRANSCRIPTION_MODEL"):
        app.add(talk, speakers=1)
    names = ["chat-9", "old-whisper", "new-transcribe", "new-transcribe-diarize", "speaks-tts"]
    server.pages["/v1/models"] = {"data": [{"id": name, "created": at} for at, name in enumerate(names)]}
    app.add(talk, speakers=1)
    assert {field(request, "model") for request in server.requests} == {"new-transcribe"}


def test_a_server_that_sends_no_transcript_is_named(app, server, talk):
    server.respond = lambda request: Reply(body={"hello": 1})
    with pytest.raises(ModelError, match="sent no transcript"):
        app.add(talk, speakers=1)
    assert app.drafts() == []


def test_music_is_not_added_as_what_a_server_makes_of_it(app, server, tmp_path):
    server.respond = lambda request: whole_piece(request, "you")
    with pytest.raises(InputError, match="No speech"):
        app.add(saved(tmp_path / "tune.wav", music(12)), speakers=1)
