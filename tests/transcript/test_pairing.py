from pathlib import Path

import pytest

from talktree.transcript.pairing import Source, date_of, source_for, sources_in, title_of

TALK = "Ana: The tiles came on Monday, so we can start.\n"
ZOOM = "GMT20240503-090000_Recording"


def make(folder, *names, text=TALK):
    paths = [folder / name for name in names]
    for path in paths:
        path.parent.mkdir(exist_ok=True)
        path.write_text(text)
    return paths


@pytest.mark.parametrize(
    "names",
    [
        ("roof.vtt", "roof.mp3"),
        ("Roof.SRT", "roof.MP4"),
        (f"{ZOOM}.transcript.vtt", f"{ZOOM}_1920x1080.mp4", f"{ZOOM}.m4a", f"{ZOOM}.cc.vtt", f"{ZOOM}newChat.txt"),
        ("closed_caption.txt", "video1234567.mp4", "audio1234567.m4a", "chat.txt"),
        ("Roof call.vtt", "Roof call-20240503_090000-Meeting Recording.mp4", "Roof call.txt"),
        ("Roof [abcdefghijk].en.vtt", "Roof [abcdefghijk].webm", "Roof [abcdefghijk].info.json"),
        ("roof.wav.srt", "roof.wav", ".roof.wav.srt", "roof.png"),
    ],
)
def test_one_meeting_is_one_source(tmp_path, names):
    transcript, media, *_ = make(tmp_path, *names)
    meeting = Source(transcript, media)
    assert sources_in([tmp_path]) == sources_in([media, transcript]) == sources_in([media]) == [meeting]
    assert source_for(transcript) == source_for(media) == meeting


def test_numbered_meetings_stay_apart(tmp_path):
    paths = make(tmp_path, "part.1.vtt", "part.2.mp3", "a/roof.vtt", "b/roof.vtt", "Fireside chat.txt")
    assert sorted(path for source in sources_in([tmp_path]) for path in source if path) == sorted(paths)
    assert not any(all(source) for source in sources_in([tmp_path]))


def test_another_talk_of_the_same_name_is_kept_but_a_translation_is_not(tmp_path):
    (first,) = make(tmp_path, "roof.en.vtt")
    (other,) = make(tmp_path, "roof.txt", text="Ben: Lunch is in the garden today.")
    make(tmp_path, "roof.de.vtt", text="Ana: Die Ziegel kamen am Montag.")
    assert sources_in([tmp_path]) == [Source(first, None), Source(other, None)]


def test_metadata_is_not_taken_for_the_transcript(tmp_path):
    transcript, media = make(tmp_path, "roof.vtt", "wall.mp3")
    *_, alone = make(tmp_path, "roof.json", "wall.json", "zoo.json", text='{"views": 3}')
    assert sources_in([tmp_path]) == [Source(transcript, None), Source(None, media), Source(alone, None)]


def test_uploads_pair_across_their_folders(tmp_path):
    paths = make(tmp_path, "1/roof.vtt", "2/roof.mp3")
    assert sources_in(paths) == [Source(*paths)]


def test_a_missing_file_is_left_for_its_reader_to_report(tmp_path):
    assert sources_in([missing := tmp_path / "no/such.vtt"]) == [Source(missing, None)]


@pytest.mark.parametrize(
    ("name", "title"),
    [
        ("roof_call-two.en.vtt", "Roof call two"),
        ("Roof call-20240503_090000-Meeting Recording.mp4", "Roof call"),
        ("New video codecs [abcdefghijk].webm", "New video codecs"),
        ("2024-05-03 09.00.00 Roof call 81234567890/audio1234567.m4a", "Roof call"),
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
