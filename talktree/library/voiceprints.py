"""Know a voice again. A voiceprint is kept only for a name that a person confirmed, and goes with its recording."""

import logging
import math
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from talktree.errors import InputError, ModelError, NotFoundError
from talktree.library.store import Store
from talktree.results import Quote, Speaker
from talktree.results.audio import Voiceprint
from talktree.transcript.timeline import Span, unit

if TYPE_CHECKING:
    from talktree.library.library import Library
    from talktree.transcript.speech.voice_encoder import VoiceEncoder

_EVEN, _STEEPNESS = 0.6, 20.0
"""The cosine at which CAM++'s vectors are as likely one voice as two, and the log-odds for each unit above it."""
_SUREST = 0.8
"""A voice alone suggests a name, and never gives it."""
_NAMED = 0.85
_SAMPLES, _SAMPLE_SECONDS, _LEAST_SECONDS = 8, 5.0, 3.0


class _Voice(NamedTuple):
    vector: NDArray[np.float32]
    seconds: float
    at: float
    """When the most typical sentence starts."""


def update(library: "Library", id: str) -> None:
    """Make and drop the recording's voiceprints, so that they match the names that a person has given."""
    database, people = library.database, library.store.entry(id).roster.people
    confirmed = {row.label: row.given for row in people if row.given}
    stored = dict(database.run("SELECT label, name FROM voiceprints WHERE recording = ?", id))
    for label, name in stored.items() - confirmed.items():
        database.run("DELETE FROM voiceprints WHERE recording = ? AND label = ? AND name = ?", id, label, name)
    new = dict(confirmed.items() - stored.items())
    with _optional():
        if new and (media := _media(library, id)) and (encoder := _encoder(library)):
            for label, voice in _voices(library, id, media, new, encoder).items():
                database.run(  # The name may have been changed again meanwhile.
                    "INSERT OR IGNORE INTO voiceprints (recording, label, name, model, vector, seconds, at)"
                    " SELECT recording, label, given, ?, ?, ?, ? FROM speakers"
                    " WHERE recording = ? AND label = ? AND given = ?",
                    *(encoder.name, voice.vector.tobytes(), voice.seconds, voice.at, id, label, new[label]),
                )


def recognize(library: "Library", id: str) -> None:
    """Compare the recording's unnamed voices with the voiceprints. Their own vectors are not kept."""
    update(library, id)
    store, database = library.store, library.database
    labels = [row.label for row in store.entry(id).roster.people if row.given is None and not row.named]
    statement = "SELECT number, model, vector FROM voiceprints WHERE vector NOT NULL AND recording <> ?"
    with _optional():
        if not (labels and (rows := database.run(statement, id)) and (media := _media(library, id))):
            return
        if not (encoder := _encoder(library)) or not (rows := [row for row in rows if row[1] == encoder.name]):
            return
        known = np.array([np.frombuffer(vector, np.float32) for _, _, vector in rows])
        voices = _voices(library, id, media, labels, encoder)
        with store.changing(id):
            database.run("DELETE FROM voice_matches WHERE recording = ?", id)
            for label, voice in voices.items():
                if (cosines := known @ voice.vector).max() >= _EVEN:
                    chance = min(_SUREST, 1 / (1 + math.exp(_STEEPNESS * (_EVEN - cosines.max()))))
                    database.run(
                        "INSERT INTO voice_matches SELECT id, ?, number, ?, ?"
                        " FROM (SELECT id FROM recordings WHERE id = ?), voiceprints WHERE number = ?",
                        *(label, round(chance, 3), voice.at, id, rows[cosines.argmax()][0]),
                    )
            add_votes(store, id)


def add_votes(store: Store, id: str) -> None:
    """Where the voice agrees with a name that the talk only suggests, the two together may give it."""
    for label, name, chance, suggestion, confidence in store.database.run(
        "SELECT m.label, p.name, m.chance, s.suggestion, s.confidence FROM voice_matches m"
        " JOIN speakers s USING (recording, label) JOIN voiceprints p ON p.number = m.voiceprint"
        " WHERE m.recording = ? AND s.suggestion NOT NULL",
        id,
    ):
        together = 1 - (1 - chance) * (1 - (confidence or 0))
        if _agree(name, suggestion) and together >= _NAMED:
            store.set_speaker(id, label, voted=suggestion, suggestion=None, confidence=round(together, 3))


def with_suggestions(library: "Library", id: str, speakers: list[Speaker]) -> list[Speaker]:
    """`speakers` with the names of known voices. These are added when read, so that they go with the voiceprint."""
    statement = (
        "SELECT m.label, p.name, m.chance, m.at, p.recording, p.at FROM voice_matches m"
        " JOIN speakers s USING (recording, label) JOIN voiceprints p ON p.number = m.voiceprint"
        " WHERE m.recording = ? AND s.given IS NULL"
    )
    found = {speaker.label: speaker for speaker in speakers}
    for label, name, chance, at, source, source_at in library.database.run(statement, id):
        if not (speaker := found.get(label)):
            continue
        quotes = [_quote(library, id, at), _quote(library, source, source_at)]
        agreed = _agree(name, speaker.name or speaker.suggestion)
        if speaker.name:
            found[label] = replace(speaker, evidence=[*speaker.evidence, *quotes]) if agreed else speaker
        elif agreed or chance > (speaker.confidence or 0):
            evidence, confidence = [*speaker.evidence * agreed, *quotes], max(chance, speaker.confidence or 0)
            found[label] = replace(speaker, suggestion=name, confidence=confidence, evidence=evidence)
    return list(found.values())


def listing(library: "Library") -> list[Voiceprint]:
    statement = "SELECT name, recording, label, seconds FROM voiceprints WHERE vector NOT NULL ORDER BY name, number"
    return [Voiceprint(*row) for row in library.database.run(statement)]


def forget(library: "Library", name: str | None) -> list[Voiceprint]:
    """Erase the voiceprints of one name, or all of them, with the suggestions that they made."""
    database = library.database
    with database.transaction():
        gone = [each for each in listing(library) if name is None or each.name.casefold() == name.strip().casefold()]
        if name is not None and not gone:
            raise NotFoundError(f"There is no voiceprint of {name!r}. `talktree voices` lists them.")
        rows = [(each.recording, each.label) for each in gone]
        database.run_many("UPDATE voiceprints SET vector = NULL WHERE recording = ? AND label = ?", rows)
        database.run(
            "DELETE FROM voice_matches WHERE voiceprint IN (SELECT number FROM voiceprints WHERE vector IS NULL)"
        )
    database.run("PRAGMA wal_checkpoint(TRUNCATE)")
    return gone


def _agree(name: str, other: str | None) -> bool:
    from talktree.speakers.people import can_be

    return bool(other and can_be(other, name))


def _quote(library: "Library", id: str, at: float) -> Quote:
    loaded = library.load(id)
    line = loaded.sentence_at(min(at, loaded.entry.end))
    return loaded.quote(Span(line, line + 1))


@contextmanager
def _optional() -> Iterator[None]:
    """Damaged media or a missing model must not fail the edit or the adding that has just been stored."""
    try:
        yield
    except (InputError, ModelError) as error:
        logging.getLogger(__name__).warning("No voiceprint could be made. %s", error)


def _media(library: "Library", id: str) -> Path | None:
    media = library.recording(library.store.entry(id)).media
    return Path(media) if media and Path(media).is_file() else None


def _encoder(library: "Library") -> "VoiceEncoder | None":
    """An edit must be quick, so it tries the download only once for a library."""
    from talktree.transcript.speech.voice_encoder import is_downloaded, load_voice_encoder

    if not library.settings.voice_model and not is_downloaded():
        if library.database.fact("voice model tried"):
            return None
        library.database.set_fact("voice model tried", "yes")
    return load_voice_encoder(library.settings.voice_model)


def _voices(
    library: "Library", id: str, media: Path, labels: Collection[str], encoder: "VoiceEncoder"
) -> dict[str, _Voice]:
    """The voice of each of these speakers who says enough."""
    loaded = library.load(id)
    spans: dict[str | None, list[tuple[float, float]]] = {}
    for line in map(loaded.line, range(len(loaded.timeline))):
        if line.label in labels and line.start is not None and line.end is not None and line.end - line.start >= 1:
            spans.setdefault(line.label, []).append((line.start, line.end))
    return {label: voice for label in labels if (voice := _voice(media, spans.get(label, ()), encoder))}


def _voice(media: Path, spans: Sequence[tuple[float, float]], encoder: "VoiceEncoder") -> _Voice | None:
    from talktree.transcript.tracks import RATE, excerpt

    longest = sorted(spans, key=lambda span: span[0] - span[1])[:_SAMPLES]
    sounds = {start: excerpt(media, start, min(end, start + _SAMPLE_SECONDS)) for start, end in longest}
    sounds = {start: sound for start, sound in sounds.items() if sound.any()}
    seconds = np.array([len(sound) / RATE for sound in sounds.values()], np.float32)
    if seconds.sum() < _LEAST_SECONDS:
        return None
    vectors = np.array([encoder.encode(sound) for sound in sounds.values()])
    vector = unit(seconds @ vectors)
    return _Voice(vector, round(float(seconds.sum()), 1), list(sounds)[int((vectors @ vector).argmax())])
