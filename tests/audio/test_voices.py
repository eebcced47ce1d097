"""Voices, with a tiny speaker model that hears which bands of pitch come and go."""

import numpy as np
import pytest

from talktree.api import Talktree
from talktree.errors import NotFoundError
from talktree.library.speakers import store_votes
from talktree.speakers.naming import Naming
from talktree.transcript.speech.clustering import cluster
from talktree.transcript.speech.stretches import Stretch
from talktree.transcript.timeline import unit
from talktree.transcript.tracks import RATE
from tests.audio.sounds import saved

LOW, MIDDLE, HIGH, SHRILL = 300, 1200, 3000, 6000


def proto(*fields):
    """A protocol buffer of pairs: a field's number, and a small integer or short bytes."""
    return b"".join(
        bytes([number << 3, value]) if isinstance(value, int) else bytes([number << 3 | 2, len(value)]) + value
        for number, value in fields
    )


@pytest.fixture
def app(tmp_path):
    axes = proto((1, b"axes"), (8, 1)) + b"\xa0\x01\x07"  # The last says that it is a list of integers.
    node = proto((1, b"x"), (2, b"y"), (4, b"ReduceL1"), (5, axes))
    given, made = (proto((1, name), (2, proto((1, proto((1, 1)))))) for name in (b"x", b"y"))
    graph = proto((1, node), (2, b"bands"), (11, given), (12, made))
    (model := tmp_path / "bands.onnx").write_bytes(proto((1, 7), (7, graph), (8, proto((2, 13)))))
    with Talktree(voice_model=str(model)) as opened:
        yield opened


def call(app, folder, name, pitches):
    """Each speaker talks for five seconds, at their own pitch."""
    times = np.arange(5 * RATE) / RATE
    voices = [3000 * np.sin(2 * np.pi * pitch * times) * np.sin(2 * np.pi * times).clip(0) for pitch in pitches]
    sound = np.concatenate(voices) + np.random.default_rng(len(name)).normal(0, 100, len(times) * len(pitches))
    cues = [f"00:{5 * n:02}.000 --> 00:{5 * n + 5:02}.000\n<v Speaker {n + 1}>The {name} item {n}." for n in range(3)]
    (path := folder / f"{name}.vtt").write_text("\n\n".join(["WEBVTT", *cues]))
    return app.add(path, media=saved(folder / f"{name}.wav", sound)).id


@pytest.fixture
def first(app, tmp_path):
    id = call(app, tmp_path, "first", [LOW, MIDDLE, HIGH])
    assert app.voiceprints() == []
    app.rename_speaker(id, "Speaker 1", "Ana Ruiz")
    app.rename_speaker(id, "Speaker 2", "Ben")
    return id


def suggestions(app, id):
    return [speaker.suggestion for speaker in app.speakers(id)]


def test_a_confirmed_voice_is_suggested_with_evidence_from_both_recordings(app, first, tmp_path):
    assert [(each.name, each.recording) for each in app.voiceprints()] == [("Ana Ruiz", first), ("Ben", first)]
    later = call(app, tmp_path, "later", [HIGH, SHRILL, LOW])
    assert suggestions(app, later) == [None, None, "Ana Ruiz"]
    ana = app.speakers(later)[2]
    assert (ana.name, [(quote.recording, quote.start) for quote in ana.evidence]) == (None, [(later, 10), (first, 0)])
    app.remove(first)
    assert (suggestions(app, later), app.voiceprints()) == ([None] * 3, [])


def test_a_voice_settles_a_name_that_the_talk_suggests(app, first, tmp_path):
    later = call(app, tmp_path, "later", [LOW, MIDDLE, SHRILL])
    votes = {"Speaker 1": Naming(None, "Ana", 0.5, (1,)), "Speaker 2": Naming(None, "Cy", 0.5, (0,))}
    with app._library.store.changing(later):
        store_votes(app._library.store, later, votes)
    assert [(each.name, each.suggestion) for each in app.speakers(later)[:2]] == [("Ana", None), (None, "Ben")]


def test_voiceprints_follow_edits_and_stay_forgotten(app, first, tmp_path):
    later = call(app, tmp_path, "later", [LOW, MIDDLE, HIGH])
    assert [each.name for each in app.forget_voice("ben")] == ["Ben"]
    assert suggestions(app, later) == ["Ana Ruiz", None, None]
    app.rename_speaker(first, "Speaker 3", "Cy")
    app.clear_speaker(first, "Speaker 1")
    assert [each.name for each in app.voiceprints()] == ["Cy"]
    assert suggestions(app, later) == [None] * 3
    app.undo(first)
    assert [each.name for each in app.forget_all_voices()] == ["Ana Ruiz", "Cy"]
    with pytest.raises(NotFoundError):
        app.forget_voice("Cy")


@pytest.mark.parametrize(("people", "count", "alike"), [(1, 40, 0), (2, 30, 1), (5, 80, 0.3), (8, 2000, 0.3)])
def test_clustering_finds_each_voice_whether_or_not_they_share_a_room(people, count, alike):
    random = np.random.default_rng(people)
    voices = unit(random.normal(size=(people, 192)) + alike * random.normal(size=192))
    who, seconds = np.arange(count) * people // count, random.uniform(0.8, 3, count)
    vectors = unit(voices[who] + random.normal(size=(count, 192)) / np.sqrt(192 * seconds[:, None]))
    stretches = [Stretch(0, 0, at, 0, np.zeros(round(length * 59)), None) for at, length in enumerate(seconds)]
    found = cluster(stretches, vectors, None)
    assert len(set(found)) == len(set(zip(found, who, strict=True))) == people
    assert len(set(cluster(stretches, vectors, 2))) == min(2, people)
