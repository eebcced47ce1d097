"""Which files make one recording, and that none goes unmentioned."""

import random
import wave
from pathlib import Path

import numpy as np
import pytest

from talktree.transcript.file_names import date_of, title_of
from talktree.transcript.listing import Unused
from talktree.transcript.pairing import source_for, sources_in
from tests.meetings import FEBRUARY, GARDEN, GERMAN, JANUARY

ZOOM = "GMT20240503-090000_Recording"
SOUNDS = (".mp3", ".mp4", ".m4a", ".webm", ".wav", ".xyz")


def cues(text, step=2):
    lines = enumerate(text.splitlines())
    return "WEBVTT\n\n" + "".join(f"00:{n * step:02}.000 --> 00:{(n + 1) * step:02}.000\n{s}\n\n" for n, s in lines)


def write_sound(path, seed=0, seconds=12, rate=8000):
    """Tones that change five times a second. The decoder goes by content, so any ending will do."""
    pitches = np.repeat(np.random.default_rng(seed).uniform(150, 3000, seconds * 5), rate // 5)
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, rate, 0, "NONE", ""))
        file.writeframes((8000 * np.sin(2 * np.pi * np.cumsum(pitches) / rate)).astype("<i2").tobytes())
    return path


def make(folder, *names, text=None):
    paths = [folder / name for name in names]
    for path in paths:
        path.parent.mkdir(exist_ok=True)
        if text is None and path.suffix.lower() in SOUNDS:
            write_sound(path)
        else:
            path.write_text(cues(JANUARY) if text is None else text, encoding="utf-8")
    return paths


def pair(source):
    return tuple(file and file.path.name for file in (source.transcript, source.media))


def recordings(*paths):
    return {pair(source) for source in sources_in(paths) if not isinstance(source, Unused)}


def unused(*paths):
    found = [each for one in sources_in(paths) for each in ([one] if isinstance(one, Unused) else one.folded)]
    return {each.path.name: ("failed: " * each.failed) + each.reason for each in found}


@pytest.mark.parametrize(
    "names",
    [
        ("roof.vtt", "roof.mp3"),
        ("Roof.SRT", "roof.MP4"),
        ("roof.vtt", "roof.xyz"),
        (f"{ZOOM}.transcript.vtt", f"{ZOOM}_1920x1080.mp4", f"{ZOOM}.m4a", f"{ZOOM}.cc.vtt", f"{ZOOM}newChat.txt"),
        ("closed_caption.txt", "video1234567.mp4", "audio1234567.m4a", "chat.txt"),
        ("Roof call.vtt", "Roof call-20240503_090000-Meeting Recording.mp4", "Roof call.txt"),
        ("Roof [abcdefghijk].en.vtt", "Roof [abcdefghijk].webm", "Roof [abcdefghijk].info.json"),
        ("roof.wav.srt", "roof.wav", ".roof.wav.srt", "roof.png"),
    ],
)
def test_one_meeting_is_one_source(tmp_path, names):
    transcript, media, *_ = make(tmp_path, *names)
    assert recordings(tmp_path) == recordings(media, transcript) == recordings(media) == {names[:2]}
    assert pair(source_for(transcript)) == pair(source_for(media)) == names[:2]
    assert unused(tmp_path).keys() == set(names[2:])


def test_numbered_meetings_stay_apart(tmp_path):
    make(tmp_path, "part.1.vtt", "part.2.mp3", "a/roof.vtt", "b/roof.vtt", "Fireside chat.txt")
    assert [sum(map(bool, pair(source))) for source in sources_in([tmp_path])] == [1] * 5


def test_talks_named_for_their_guests_each_get_their_own_sound(tmp_path):
    make(tmp_path, "interview.jo.vtt")
    make(tmp_path, "interview.al.vtt", text=cues(FEBRUARY))
    write_sound(tmp_path / "interview.al.mp3", seed=1)
    assert recordings(tmp_path) == {("interview.jo.vtt", None), ("interview.al.vtt", "interview.al.mp3")}
    write_sound(tmp_path / "interview.jo.mp3", seed=2)
    assert recordings(tmp_path) == {(f"interview.{who}.vtt", f"interview.{who}.mp3") for who in ("jo", "al")}
    assert pair(source_for(tmp_path / "interview.jo.mp3")) == ("interview.jo.vtt", "interview.jo.mp3")


def test_interviews_with_the_same_questions_are_different_talks(tmp_path):
    for name, answers in {"a.vtt": FEBRUARY, "a.srt": GARDEN}.items():
        make(tmp_path, name, text=cues(JANUARY + answers))
    assert len(recordings(tmp_path)) == 2


def test_a_translation_has_another_language_and_the_same_times(tmp_path):
    make(tmp_path, "roof.en.vtt", text=cues(GARDEN))
    make(tmp_path, "roof.de.vtt", text=cues(GERMAN))
    assert "translation of roof.en.vtt" in unused(tmp_path)["roof.de.vtt"]
    make(tmp_path, "roof.de.vtt", text=cues(GERMAN, step=7))
    assert len(recordings(tmp_path)) == 2


@pytest.mark.parametrize("kept", [slice(2), slice(-1), slice(1, None)])
def test_a_whole_export_beats_one_that_is_cut(tmp_path, kept):
    talk = JANUARY + FEBRUARY + GARDEN
    make(tmp_path, "call.vtt", text=cues("\n".join(talk.splitlines()[kept])))
    make(tmp_path, "call.srt", text=cues(talk))
    assert recordings(tmp_path) == {("call.srt", None)}


def test_media_of_one_name_is_one_recording_only_if_it_sounds_the_same(tmp_path):
    write_sound(tmp_path / "x.mp3", seconds=40)
    write_sound(tmp_path / "x.m4a", seconds=40, rate=22_050)
    write_sound(tmp_path / "x.wav", seed=1, seconds=40)
    assert recordings(tmp_path) == {(None, "x.m4a"), (None, "x.wav")}
    assert unused(tmp_path) == {"x.mp3": "It has the same sound as x.m4a."}


@pytest.mark.parametrize("text", [JANUARY, cues(JANUARY, step=9), cues(JANUARY, step=1)])
def test_names_that_say_nothing_pair_only_if_the_lengths_agree(tmp_path, text):
    transcript, *_ = make(tmp_path, "transcript.txt", text=text) + make(tmp_path, "audio1234567.m4a")
    assert recordings(tmp_path) == {("transcript.txt", None), (None, "audio1234567.m4a")}
    assert pair(source_for(transcript)) == ("transcript.txt", None)


def test_damaged_files_are_named_and_stop_no_others(tmp_path):
    transcript, _ = make(tmp_path, "roof.vtt", "wall.mp3")
    make(tmp_path, "roof.mp4", "roof.srt", text="")
    make(tmp_path, "roof.json", "wall.json", "zoo.json", text='{"views": 3}')
    assert recordings(tmp_path) == {("roof.vtt", None), (None, "wall.mp3")}
    failed = {name: reason.startswith("failed") for name, reason in unused(tmp_path).items()}
    assert failed == {"roof.mp4": True, "roof.srt": True, "zoo.json": True, "roof.json": False, "wall.json": False}
    assert "roof.mp4" in source_for(transcript).doubts[0]


def test_uploads_pair_across_their_folders(tmp_path):
    assert recordings(*make(tmp_path, "1/roof.vtt", "2/roof.mp3")) == {("roof.vtt", "roof.mp3")}


def test_a_missing_file_fails(tmp_path):
    assert unused(tmp_path / "no/such.vtt")["such.vtt"].startswith("failed")


@pytest.mark.parametrize("seed", range(12))
def test_every_file_is_accounted_for_once(tmp_path, seed):
    chance = random.Random(seed)
    stems = "a a.de a.jo transcript audio1234567 .hidden sub/a sub/chat".split()
    names = [stem + ending for stem in stems for ending in ".vtt .txt .json .mp3 .mp4 .png".split()]
    texts = [None, None, "", cues(GARDEN), cues(GERMAN)]
    paths = [make(tmp_path, name, text=chance.choice(texts))[0] for name in chance.sample(names, 12)]
    some = chance.sample(paths, 5)
    for given, expected in (([tmp_path], paths), (paths, paths), ([*some, tmp_path], paths)):
        seen = []
        for one in sources_in(given):
            files = [one] if isinstance(one, Unused) else [one.transcript, one.media, *one.folded]
            seen += [file.path for file in files if file]
        assert sorted(seen) == sorted(expected)


@pytest.mark.parametrize(
    ("name", "title"),
    [
        ("roof_call-two.en.vtt", "Roof call two"),
        ("Roof call-20240503_090000-Meeting Recording.mp4", "Roof call"),
        ("New video codecs [abcdefghijk].webm", "New video codecs"),
        ("2024-05-03 09.00.00 Roof call 81234567890/audio1234567.m4a", "Roof call"),
        ("interview.jo.vtt", "Interview jo"),
        ("meeting 2.txt", "Meeting 2"),
        ("屋根.srt", "屋根"),
        *(
            (name, "")
            for name in (
                "transcript.vtt|audio1234.m4a|Transcript (2).docx|New Recording 7.m4a|IMG_0042.MOV|2024-05-03.txt"
                f"|{ZOOM}.transcript.vtt|{ZOOM}_640x360.mp4|meeting_saved_closed_caption.txt"
                "|3f2a9c1e-7b4d-4e2a-9c1e-7b4d4e2a9c1e.json"
            ).split("|")
        ),
    ],
)
def test_titles(name, title):
    assert title_of(Path(name)) == title


@pytest.mark.parametrize(
    ("name", "date"),
    [
        (f"{ZOOM}.mp4", "2024-05-03"),
        ("Roof 3 May 2024.txt", "2024-05-03"),
        ("03-05-2024.txt", "None"),
        ("a.txt", "None"),
    ],
)
def test_dates(name, date):
    assert str(date_of(Path(name))) == date
