import av
import numpy as np
import pytest

from talktree.errors import InputError, NotFoundError
from talktree.transcript.media import is_media
from talktree.transcript.speech.channels import speech_sources
from talktree.transcript.speech.chunks import Chunk, Run, packed, runs_of
from talktree.transcript.tracks import RATE, Channel, decoded, excerpt
from talktree.transcript.types import Utterance, Word
from tests.audio.sounds import meeting, saved

SUBTITLES = """WEBVTT

00:01.200 --> 00:05.400
<v Hannah>Good morning, and welcome.

00:05.600 --> 00:08.100
<v Hannah>I run <operations> &amp; more.

00:08.400 --> 00:11.900
<v Maria>Today we have the new stations.
"""


def channel(sound):
    made = Channel(None)
    made.write(0, np.asarray(sound, np.int16))
    return made


def alike(one, other):
    length = min(len(one), len(other))
    return abs(np.corrcoef(one[:length], other[:length])[0, 1])


def added(app, media):
    (path := media.with_suffix(".vtt")).write_text(SUBTITLES)
    return app.add(path, media=media).id


@pytest.mark.parametrize(
    ("name", "container", "codec", "rate"),
    [
        ("a.ts", "mpegts", "mp2", RATE),
        ("a.3ga", "3gp", "aac", RATE),
        ("a.qta", "mov", "aac", RATE),
        ("a.mpga", "mp3", "libmp3lame", RATE),
        ("a.au", "au", "pcm_mulaw", 8000),
        ("no ending", "wav", "pcm_s16le", RATE),
    ],
)
def test_the_decoder_says_what_is_media(tmp_path, name, container, codec, rate):
    path = saved(tmp_path / name, meeting(0, 8), container=container, codec=codec, rate=rate)
    assert is_media(path)
    assert len(excerpt(path, 0, 99)) / RATE == pytest.approx(8, abs=0.3)


@pytest.mark.parametrize(
    "text", ["export const x = 1;\n" * 99, "#EXTM3U\n#EXT-X-TARGETDURATION:9\n#EXTINF:9,\nb.wav\n"]
)
def test_code_and_playlists_are_not_media(tmp_path, text):
    saved(tmp_path / "b.wav", meeting(0, 8))
    (path := tmp_path / "a.ts").write_text(text)
    assert not is_media(path)


def test_an_excerpt_is_the_same_sound_as_that_part_of_the_whole(tmp_path):
    path = saved(tmp_path / "a.flac", meeting(0, 12), codec="flac")
    assert np.array_equal(excerpt(path, 8.5, 10), meeting(0, 12)[round(8.5 * RATE) : 10 * RATE])


def test_channels_are_parted_only_where_they_hold_different_speech():
    one, other = meeting(0, 12) // 2, meeting(22, 34) // 2
    for channels, expected in [
        ([one, one], [one]),
        ([one, -one], [one]),
        ([one, one * 0], [one]),
        ([one, other], [one, other]),
        ([one + other, one + other, one, one, other, other], [one, other]),
        ([one + other * 0.6, other + one * 0.6], [one + other]),
    ]:
        with speech_sources(list(map(channel, channels)), None) as sources:
            found = [source.read(0, len(one)) for source in sources]
        assert [alike(*pair) > 0.95 for pair in zip(found, expected, strict=True)] == [True] * len(expected)


def test_an_echo_on_the_other_channel_is_not_heard_twice():
    quiet = np.zeros(8 * RATE)
    one, other = np.concatenate([meeting(0, 8), quiet]), np.concatenate([quiet, meeting(22, 30)])
    with speech_sources([channel(one), channel(other + np.roll(one, 2000) * 0.1)], None) as (_, second):
        assert np.abs(second.read(0, 7 * RATE)).sum() < 0.02 * np.abs(one).sum() * 0.1
        assert alike(second.read(9 * RATE, 16 * RATE), other[9 * RATE :]) > 0.99


@pytest.mark.parametrize("seed", range(20))
def test_chunks_hold_all_speech_once_and_words_get_its_times(seed):
    random = np.random.default_rng(seed)
    edges = np.cumsum(random.choice([0.05, 0.3, 1, 4, 37], 30) * RATE).astype(int).tolist()
    speech, source = list(zip(edges[::2], edges[1::2], strict=True)), Channel(None)
    source.write(edges[-1], np.zeros(RATE, np.int16))
    chunks = list(packed(source, runs_of(source, speech), 30))
    held = np.zeros(len(source), np.int8)
    for chunk in chunks:
        assert chunk.seconds <= 30
        for run, (start, end) in zip(chunk.runs, chunk.speech, strict=True):
            held[run.first : run.last] += 1
            assert chunk.place(Word("a", max(start, end - 0.3), end)).end == pytest.approx(run.stop / RATE, abs=0.002)
    assert held.max() == 1
    assert all(held[start:stop].all() for start, stop in speech)


def test_speech_without_words_is_found():
    runs = tuple(Run(*(round(at * RATE) for at in (start - 0.2, start, start + 2, start + 2.2))) for start in (1, 5, 9))
    said = [Utterance(None, "a b", at, at + 1.8, (Word("a", at, at + 1), Word("b", at + 1, at + 1.8))) for at in (1, 9)]
    assert Chunk(channel([]), runs).missed(said) == [runs[1]]


def test_a_browser_gets_the_file_itself_or_a_copy_with_every_track(app, tmp_path):
    one, other = meeting(0, 12), meeting(22, 34)
    id = added(app, plain := saved(tmp_path / "a.wav", one))
    assert app.playable(id) == plain
    assert app.playable(id, sound=True).suffix == ".mp3"
    app.update(id, media=saved(tmp_path / "b.mkv", one, other, codec="flac", picture="libx264"))
    with av.open(copy := app.playable(id)) as container:
        assert [stream.codec_context.name for stream in container.streams] == ["h264", "aac"]
    assert alike(excerpt(copy, 0, 12), one // 2 + other // 2) > 0.9
    app.remove(id)
    assert not copy.exists()


@pytest.mark.parametrize(("name", "codec"), [("a.mp4", "aac"), ("a.ts", "mp2")])
def test_a_clip_holds_that_picture_sound_and_text(app, tmp_path, name, codec):
    id = added(app, media := saved(tmp_path / name, meeting(0, 12), codec=codec, picture="libx264"))
    path = app.clip(id, 5.6, 8.1, tmp_path)
    with av.open(path) as container:
        assert container.duration / 1e6 == pytest.approx(2.8, abs=0.15)
        assert next(container.decode(video=0)).to_ndarray(format="rgb24").mean() == pytest.approx(54, abs=4)
    with av.open(path) as container:
        texts = [bytes(packet)[2:] for packet in container.demux(subtitles=0)]
    assert [text.split()[:3] for text in texts if text] == [[b"Hannah:", b"I", b"run"]]
    assert alike(excerpt(path, 0, 2.5), excerpt(media, 5.45, 8)) > 0.9


def test_a_clip_as_mp3_has_its_subtitles_beside_it_and_overwrites_nothing(app, tmp_path):
    id = added(app, media := saved(tmp_path / "a.wav", meeting(0, 12)))
    path = app.clip(id, 8.4, 99, tmp_path / "end.mp3")
    assert "00:00:00,150 --> " in (text := path.with_suffix(".srt").read_text())
    assert "Maria: Today" in text and "Hannah" not in text
    with decoded(path) as [sound]:
        assert len(sound) / RATE == pytest.approx(3.75, abs=0.1)
    for start, end, target in [
        (0, 1, media),
        (5, 4, "b.mp3"),
        (50, 60, "b.mp3"),
        (np.nan, 1, "b.mp3"),
        (0, 1, "b.gif"),
    ]:
        with pytest.raises(InputError):
            app.clip(id, start, end, target)
    media.unlink()
    with pytest.raises(NotFoundError):
        app.clip(id, 0, 1)
