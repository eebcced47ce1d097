"""Transcriptions that are under way, and known voices."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Draft:
    """A transcription that is not finished."""

    id: str
    """The id that the recording will have."""
    source: str
    reached: float
    """How many seconds of it are transcribed."""
    duration: float | None
    running: bool
    """If it isn't, adding the file again goes on from where it stopped."""
    seconds_left: float | None


@dataclass(frozen=True)
class Voiceprint:
    name: str
    recording: str
    """The id of the recording in which the name was confirmed."""
    label: str
    seconds: float
    """How much speech it was made from."""
