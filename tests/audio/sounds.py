"""Sound files for tests, cut from the bundled meeting and written with PyAV."""

import io
import wave
from functools import cache
from importlib.resources import files
from pathlib import Path

import av
import numpy as np

from talktree.transcript.tracks import RATE, excerpt
from tests.fake_openai import Reply

TINY = "openai/whisper-tiny"
MEETING = Path(str(files("talktree.sample") / "meeting.mp3"))


@cache
def meeting(start, end):
    return excerpt(MEETING, start, end)


def music(seconds):
    times = np.arange(seconds * RATE) / RATE
    chord = sum(np.sin(2 * np.pi * pitch * times) for pitch in (262, 330, 392))
    return (6000 * chord * (0.6 + 0.4 * np.sin(4 * np.pi * times))).astype(np.int16)


def saved(path, *tracks, codec="pcm_s16le", container=None, rate=RATE, picture=None):
    """Each track is a sound or a pair of them. A `picture` is a codec; its frames get brighter by 10 a second."""
    with av.open(str(path), "w", container) as output:
        tracks = [np.atleast_2d(track) for track in tracks]
        streams = [output.add_stream(codec, rate, layout=("mono", "stereo")[len(track) - 1]) for track in tracks]
        if picture:
            video = output.add_stream(picture, 25, width=64, height=48)
            for number in range(tracks[0].shape[1] * 25 // RATE):
                frame = av.VideoFrame.from_ndarray(np.full((48, 64, 3), number * 10 // 25, np.uint8), "rgb24")
                frame.pts = number
                output.mux(video.encode(frame))
            output.mux(video.encode(None))
        for stream, track in zip(streams, tracks, strict=True):
            frame = av.AudioFrame.from_ndarray(track.T.reshape(1, -1).astype(np.int16), "s16", stream.layout.name)
            frame.sample_rate, frame.pts = RATE, 0
            output.mux([*stream.encode(frame), *stream.encode(None)])
    return path


def sent_sound(request):
    with wave.open(io.BytesIO(request.raw[request.raw.index(b"RIFF") :])) as file:
        return np.frombuffer(file.readframes(file.getnframes()), np.int16)


def whole_piece(request, text="This is what was said."):
    """A transcription server's reply, with one segment as long as the sound."""
    return Reply(body={"text": text, "segments": [{"text": text, "start": 0, "end": len(sent_sound(request)) / RATE}]})
